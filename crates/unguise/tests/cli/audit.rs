//! Mistakes in a list of recordings, and among a suspect's.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use unguise_casework::audit::{Fault, audit};
use unguise_casework::{Case, PopulationChoice, Request, SystemChoice};
use unguise_corpus::recording::Content;
use unguise_corpus::{Context, Recording};

use crate::lab::{EXAMPLES, Lab};
use crate::voices::speak;

/// A made-up embedding of a `voice`, listed under a `name`.
fn embedding(voice: u64, take: u64, name: &str) -> Recording {
    let mut own = ChaCha8Rng::seed_from_u64(voice);
    let mut chance = ChaCha8Rng::seed_from_u64(1_000 * (voice + 1) + take);
    let vector: Arc<[f32]> = (0..128).map(|_| own.random_range(-1.0..1.0) + chance.random_range(-0.7..0.7)).collect();
    let name_of_file = format!("{voice}-{take}");
    let mut recording =
        Recording { name: name_of_file, keyed: true, content: Content::Embedding(vector), ..Default::default() };
    recording.set_label("speaker", name);
    recording
}

fn population() -> Vec<Recording> {
    (0..30).flat_map(|voice| (0..4).map(move |take| embedding(voice, take, &voice.to_string()))).collect()
}

#[test]
fn voices_under_wrong_names_are_found_in_any_order() {
    let lab = Lab::new();
    let context = &Context::under(lab.path("home"), &());
    let mut recordings = population();
    assert_eq!(audit(&recordings, &SystemChoice::Best, context).unwrap(), []);
    let planted = [(50, 0, "1"), (51, 0, "2"), (51, 1, "2"), (3, 4, "again"), (3, 5, "again")];
    recordings.extend(planted.map(|(voice, take, name)| embedding(voice, take, name)));
    let findings = audit(&recordings, &SystemChoice::Best, context).unwrap();
    let [two_people, two_names, stray] = &findings[..] else { panic!("{findings:?}") };
    assert!(matches!(&two_people.fault, Fault::TwoPeople { voices } if voices[1] == ["51-0", "51-1"]));
    assert!(two_names.fault == Fault::TwoNames && two_names.speakers == ["3", "again"]);
    assert!(stray.fault == Fault::Stray && stray.paths == ["50-0"]);
    recordings.reverse();
    assert_eq!(audit(&recordings, &SystemChoice::Best, context).unwrap(), findings);
}

#[test]
fn a_stray_among_a_suspects_recordings_moves_no_ratio() {
    let lab = Lab::new();
    let compare = |known: &[(u64, u64)], one_speaker| {
        let known = known.iter().map(|&(voice, take)| embedding(voice, take, "suspect")).collect();
        let case = Case {
            request: Request { questioned: vec![embedding(60, 9, "")], known, one_speaker, ..Default::default() },
            population: PopulationChoice { recordings: population(), ..Default::default() },
            system: SystemChoice::Best,
        };
        case.run(&Context::under(lab.path("home"), &())).unwrap()
    };
    let clean = compare(&[(60, 0), (60, 1)], false);
    let stray = compare(&[(60, 0), (61, 0), (60, 1)], false);
    assert!(clean.cautions.is_empty() && stray.cautions[0].ends_with("other recordings: 61-0."));
    assert_eq!(stray.comparisons, clean.comparisons);
    let tied = compare(&[(60, 0), (61, 0)], false);
    assert!(tied.comparisons[0].outcome.refusal().unwrap().reason.contains("seem to be of different people"));
    let overruled = compare(&[(60, 0), (61, 0)], true);
    assert!(overruled.comparisons[0].weighed().is_some() && overruled.cautions[0].contains("All were used"));
}

#[test]
fn a_stray_among_the_calls_of_a_series_is_refused() {
    let lab = Lab::new();
    let questioned = vec![embedding(60, 9, ""), embedding(61, 9, "")];
    let case = Case {
        request: Request { questioned, known: vec![embedding(60, 0, "")], series: true, ..Default::default() },
        population: PopulationChoice { recordings: population(), ..Default::default() },
        system: SystemChoice::Best,
    };
    let findings = case.run(&Context::under(lab.path("home"), &())).unwrap();
    assert!(findings.results()[0].outcome.refusal().unwrap().reason.contains("contradict each other"));
}

#[test]
fn faulty_files_and_labels_are_found() {
    let lab = Lab::new();
    let speech = speak(1, 0, 9.0);
    lab.audio("a.wav", &speech);
    lab.audio("short.wav", &speak(1, 1, 1.5));
    lab.text("broken.wav", "no sound");
    std::fs::copy(format!("{EXAMPLES}/synthetic-interview-1.opus"), lab.path("man.opus")).unwrap();
    lab.text(
        "list.csv",
        "path,speaker,sex,start\na.wav,a,,\na.wav,a,,2\nshort.wav,a,,\nbroken.wav,a,,\nman.opus,b,female,\n",
    );
    let run = lab.ok("audit list.csv --json");
    let findings: Vec<Value> = serde_json::from_str(&run.out).unwrap();
    let found = Value::from_iter(findings.iter().map(|one| json!([one["kind"], one["paths"]])));
    let expected = json!([
        ["copy", ["a.wav", "a.wav@2-"]],
        ["unreadable", ["broken.wav"]],
        ["wrong_sex", ["man.opus"]],
        ["little_speech", ["short.wav"]]
    ]);
    assert_eq!(found, expected);
    assert!(run.err.contains("The voices were not compared"));
    assert!(lab.ok("audit list.csv").out.ends_with("4 finding(s) in 5 recording(s).\n"));
}
