//! The second alternative: that a machine imitated the suspect.

use serde_json::{Value, json};
use unguise_audio::{Signal, noise};
use unguise_casework::record::read_findings;
use unguise_features::Alteration;
use unguise_report::{Language, render};

use crate::lab::{Lab, corpus};
use crate::systems::onnx;
use crate::voices::speak;

const SPEAKERS: u64 = 24;
const SYSTEM: &str = "--population population.csv --system CORPUS/small.system --disguise none --suspect-disguise none";
const A_PERSON: &str = "is a person using their own vocal organs";

type Generator = (&'static str, fn(Signal) -> Signal);
const BREATHY: Generator = ("Breathy", |signal| Alteration { breath: 0.4, ..Default::default() }.apply(&signal, 1));
const ROUGH: Generator = ("rough", |signal| Alteration { jitter: 0.06, ..Default::default() }.apply(&signal, 2));

/// The tests' population, with so many of its speakers `cloned` by each generator, and then some `more` rows.
fn lab(cloned: u64, generators: &[Generator], more: &str) -> Lab {
    let lab = Lab::new();
    let mut rows = "path,speaker,condition,generator\n".to_owned();
    for speaker in 0..SPEAKERS {
        rows.extend(
            (0..2).map(|file| format!("{},{speaker},,\n", corpus(&format!("population/{speaker}/{file}.wav")))),
        );
        for ((name, make), utterance) in generators.iter().zip(5..).filter(|_| speaker < cloned) {
            lab.audio(&format!("{name}{speaker}.wav"), &make(speak(speaker, utterance, 6.0)));
            rows += &format!("{name}{speaker}.wav,{speaker},Clone,{name}\n");
        }
    }
    lab.text("population.csv", &(rows + more));
    lab
}

fn validate(lab: &Lab) -> Value {
    lab.json("validate population.csv --system CORPUS/small.system --duration 3")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn a_clone_points_at_its_victim_only_against_another_person() {
    let lab = lab(SPEAKERS, &[BREATHY, ROUGH], "");
    lab.audio("real.wav", &speak(100, 9, 6.0));
    lab.audio("clone.wav", &ROUGH.1(speak(100, 8, 6.0)));
    let compare = |files: &str, out: &str| {
        lab.json(&format!("compare {files} --suspect CORPUS/suspects/100 {SYSTEM} --clone-possible --out {out}"))
    };
    let findings = compare("real.wav clone.wav", "out");
    let [real, clone] = [0, 1].map(|pair| &findings["comparisons"][pair]);
    let ratio = |pair: &Value, against: &str| number(&pair["ratios"][against]["log10_lr"]);
    assert!(ratio(real, "person") > 0.3 && ratio(real, "clone") > 1.0, "{real}");
    assert!(ratio(clone, "person") > 0.0 && ratio(clone, "clone") < -0.5, "{clone}");
    for (pair, row) in [real, clone].into_iter().zip(lab.rows("out/lrs.csv")) {
        assert_eq!(number(&pair["log10_lr"]), ratio(pair, "person").min(ratio(pair, "clone")));
        assert_eq!(row[14], format!("{:.6}", ratio(pair, "clone")));
        // One more clone than there are speakers could have passed.
        assert!(ratio(pair, "clone").abs() <= (SPEAKERS as f64 + 1.0).log10());
    }
    assert!(clone["verbal"].as_str().unwrap().ends_with("for the clone proposition"));
    assert_eq!(findings["clones"]["generators"], json!({ "breathy": SPEAKERS, "rough": SPEAKERS }));
    let calibration = &findings["clones"]["calibrations"][0];
    assert_eq!(calibration["guard"], "passed");
    assert_eq!(calibration["validation"]["units"], json!({ "same": SPEAKERS, "different": SPEAKERS }));
    assert_eq!(calibration["validation"]["trials"], json!({ "same": 2 * SPEAKERS, "different": 4 * SPEAKERS }));
    assert!(calibration["spoofed"][1]["unseen_at_least_10"].is_number());

    let report = lab.page("out/report.html");
    for text in ["only these generators: breathy, rough", "This is the lower of two ratios", "Calibration C1"] {
        assert!(report.contains(text), "{text}");
    }
    assert!(!report.contains("is not detected"));
    let mut stored = read_findings(&lab.path("out/findings.json")).unwrap();
    for (code, text) in [("de", "eine Maschine die Stimme"), ("es", "órganos fonadores"), ("fr", "face à un clone")] {
        stored.details.language = Language::built_in(code).unwrap();
        let report = render(&stored);
        assert!(report.contains(text) && !report.contains("machine imitated") && !report.contains(A_PERSON), "{code}");
    }
    assert_eq!(compare("clone.wav", "alone")["comparisons"][0]["ratios"]["clone"], clone["ratios"]["clone"]);
    lab.ok("replay alone");
}

#[test]
fn with_too_few_clones_the_other_speaker_is_a_person_and_a_possible_clone_is_refused() {
    let lab = lab(3, &[ROUGH], "");
    let line = format!("compare CORPUS/calls/100.wav --suspect CORPUS/suspects/100 {SYSTEM}");
    let findings = lab.json(&format!("{line} --out out"));
    assert!(findings["details"]["propositions"]["different"].as_str().unwrap().contains(A_PERSON));
    assert!(findings["clones"]["proposition"].is_null() && findings["comparisons"][0]["ratios"].is_null());
    assert_eq!(findings["calibrations"][0]["trials"]["same"], 2 * SPEAKERS);
    let report = lab.page("out/report.html");
    let first_page = report.split_once("<div class=\"new-page\">").unwrap().0;
    assert!(first_page.contains(A_PERSON) && first_page.contains("clones of too few speakers (3)"));

    let case = format!(
        "clone_possible = true\n[[questioned]]\npath = '{}'\n[[known]]\npath = '{}'\n",
        corpus("calls/100.wav"),
        corpus("suspects/100")
    );
    lab.text("case.toml", &case);
    for (line, count) in
        [(format!("{line} --clone-possible --out flag"), 3), ("compare case.toml --out file".into(), 0)]
    {
        let run = lab.run(&line);
        assert!(run.status == 3 && run.out.contains(&format!("clones of {count} speakers where 15")), "{}", run.out);
        assert!(run.out.contains("with their consent"));
    }
    lab.ok("replay file");
}

#[test]
fn an_unknown_condition_never_passes_for_normal_speech() {
    let lab = lab(0, &[], "shout.wav,0,Shout,\nplain.wav,1,Neutral,\n");
    lab.audio("shout.wav", &speak(0, 5, 6.0));
    lab.audio("plain.wav", &speak(1, 5, 6.0));
    let line = "validate population.csv --system CORPUS/small.system";
    let run = lab.ok(&format!("{line} --json"));
    assert!(run.err.contains("shout.wav") && run.err.contains("unknown `condition` (shout)"), "{}", run.err);
    let validity: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(validity["trials"]["same"], 2 * SPEAKERS + 4);
    assert!(validity["population"]["notes"].to_string().contains("nor a clone: 1"));
    lab.fails(&format!("{line} --where condition=shout"), "has no normal speech");

    lab.text("population.csv", "path,condition\nplain.wav,\nshout.wav,clone\n");
    lab.fails(line, "is a clone, and has no `speaker`");
    lab.text("population.csv", "path,speaker,generator\nplain.wav,1,-\nshout.wav,1,rough\n");
    lab.fails(line, "shout.wav\" has a `generator` and no `condition`");
    lab.audio("copy.wav", &speak(1, 5, 6.0));
    lab.text("population.csv", "path,speaker,condition\nplain.wav,1,\ncopy.wav,1,clone\n");
    lab.fails(line, "is listed as a clone, and is the same sound as");
}

#[test]
fn the_guard_notices_clones_that_are_only_another_microphone() {
    fn hissing(mut signal: Signal) -> Signal {
        let hiss = noise(signal.rate_hz, signal.samples.len(), 0.0, signal.samples.len() as u64);
        signal.samples.iter_mut().zip(hiss.samples).for_each(|(sample, hiss)| *sample += 0.02 * hiss);
        signal
    }
    let lab = lab(SPEAKERS, &[("microphone", hissing)], "");
    let findings = lab.json(&format!("compare CORPUS/calls/100.wav --suspect CORPUS/suspects/100 {SYSTEM} --out out"));
    let pair = &findings["comparisons"][0];
    assert_eq!(findings["clones"]["calibrations"][0]["guard"], "pauses");
    assert!(number(&pair["ratios"]["person"]["log10_lr"]) > 0.3 && pair["log10_lr"] == 0.0, "{pair}");
    assert!(lab.page("out/report.html").contains("The pauses alone tell"));
}

#[test]
fn a_detector_counts_only_where_the_population_shows_that_it_helps() {
    // Nothing that is built in hears a waveform turned upside down, and the mean of its signs does.
    let upside_down = |mut signal: Signal| {
        signal.scale(-1.0);
        signal
    };
    let lab = lab(SPEAKERS, &[("inverted", upside_down)], "");
    let import = |model: Vec<u8>| {
        std::fs::write(lab.path("detector.onnx"), model).unwrap();
        "systems import clone-detector detector.onnx --force"
    };
    lab.fails(import(onnx("x", &[0, 0], "Abs", false)), "it gives 64000 numbers");
    lab.fails(import(onnx("x", &[0, 0, 80], "Abs", true)), "is not a detector from batch × samples");
    lab.ok(import(onnx("x", &[0, 0], "Abs", true)));
    assert_eq!(validate(&lab)["clones"]["calibrations"][0]["guard"], "indistinct");

    lab.ok(import(onnx("x", &[0, 0], "Sign", true)));
    let clones = &validate(&lab)["clones"];
    assert!(lab.json("systems list").to_string().contains(clones["detector"].as_str().unwrap()));
    assert!(number(&clones["calibrations"][0]["weights"]["detector"]) > 0.5, "{clones}");
    assert!(number(&clones["calibrations"][0]["validation"]["eer"]) < 0.15, "{clones}");
    lab.run("validate population.csv --system CORPUS/small.system --duration 3 --out document");
    let page = lab.page("document/report.html");
    assert!(page.contains("<td>inverted</td>") && page.contains(clones["detector"].as_str().unwrap()));
}

#[test]
fn spoofed_trials_are_evaluated_apart() {
    let lab = Lab::new();
    lab.text("scores.txt", "bonafide target 2\nbonafide target 4\nbonafide nontarget -1\nA01 spoof 0\nA02 spoof 3\n");
    lab.text("scores.csv", "enrol,test,score\na,1,2\na,2,4\na,3,-1\na,4,0\na,5,3\n");
    lab.text(
        "key.txt",
        "a 5 A02 spoof\na 4 A01 spoof\na 3 bonafide nontarget\na 2 bonafide target\na 1 bonafide target",
    );
    for list in ["scores.txt", "scores.csv --key key.txt"] {
        let figures = lab.json(&format!("evaluate {list}"));
        let spoofs = &figures["spoofs"];
        let eers = [&figures, spoofs, &spoofs["attacks"]["A01"], &spoofs["attacks"]["A02"], &spoofs["pooled"]];
        for (found, eer) in eers.into_iter().zip([0.0, 0.25, 0.0, 1.0 / 3.0, 0.2]) {
            assert!((number(&found["eer"]) - eer).abs() < 1e-12, "{list}: {found}");
        }
    }
    lab.ok("evaluate scores.txt --out out");
    assert_eq!(lab.rows("out/spoofs.csv")[2][..3], ["spoofs by A02", "2", "1"]);
}
