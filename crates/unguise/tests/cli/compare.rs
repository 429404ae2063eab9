//! The main job, and the rules of evidence.

use serde_json::Value;
use unguise_audio::{Line, Signal, telephone_band};
use unguise_report::Findings;

use crate::lab::{EXAMPLES, Lab, corpus};
use crate::voices::speak;

const METHOD: &str =
    "--population CORPUS/population --system CORPUS/small.system --disguise none --suspect-disguise none";

/// Rows of a manifest of the population's first `speakers`, each ending in `rest`.
fn population_rows(speakers: u64, files: u64, rest: &str) -> Vec<String> {
    let row = |index: u64| {
        format!("{},s{}{rest}", corpus(&format!("population/{}/{}.wav", index / files, index % files)), index / files)
    };
    (0..speakers * files).map(row).collect()
}

/// Asserts that the one comparison of `line` is refused for `reason`, with no number anywhere.
#[track_caller]
fn refused(lab: &Lab, line: &str, reason: &str) {
    let run = lab.run(&format!("{line} --out refused --force"));
    assert!(
        run.status == 3 && run.out.contains(reason) && !run.out.contains("Likelihood ratio"),
        "{line}\n{}{}",
        run.out,
        run.err
    );
    let row = &lab.rows("refused/lrs.csv")[0];
    assert!(row[2].is_empty() && row[3].is_empty() && row[5].contains(reason));
    assert!(String::from_utf8(lab.read("refused/report.html")).unwrap().contains("No likelihood ratio can be given"));
}

#[test]
fn the_example_gives_a_ratio_and_a_report() {
    let lab = Lab::new();
    let run = lab.ok("compare EXAMPLES/case.toml");
    assert!(
        run.out.contains("support for the same-speaker proposition") && run.out.contains("for screening only"),
        "{}",
        run.out
    );
    assert_eq!(run.err.lines().collect::<Vec<_>>(), [unguise_systems::installed::CAMPPLUS_HINT]);
    let findings: Findings = serde_json::from_slice(&lab.read("results/case-1/findings.json")).unwrap();
    let (evidence, report) = (
        findings.comparisons[0].weighed().unwrap().0,
        String::from_utf8(lab.read("results/case-1/report.html")).unwrap(),
    );
    let hash =
        unguise_corpus::Digest::of_bytes(&std::fs::read(format!("{EXAMPLES}/synthetic-call.wav")).unwrap()).to_string();
    for text in [
        &format!("Likelihood ratio {} ", evidence.log10_lr),
        &hash,
        "The caller is the man",
        "cloned or converted voice",
        "This case",
    ] {
        assert!(report.contains(text), "{text}");
    }
    let row = &lab.rows("results/case-1/lrs.csv")[0];
    assert_eq!(row[..3], ["synthetic-call.wav", "suspect", &format!("{:.6}", evidence.log10_lr.log10())]);
    lab.fails("compare EXAMPLES/case.toml --out results/case-1", "already holds something");
    lab.fails("compare EXAMPLES/case.toml --system CORPUS/small.system", "give --population");
}

#[test]
fn true_speakers_are_supported_within_the_bounds_and_others_are_not() {
    let lab = Lab::new();
    lab.ok(&format!("compare CORPUS/calls --suspect CORPUS/suspects {METHOD} --out all"));
    let rows = lab.rows("all/lrs.csv");
    assert_eq!(rows.len(), 16);
    for row in rows {
        let (same, lr) = (row[0].ends_with(&format!("{}.wav", row[1])), 10f64.powf(row[2].parse().unwrap()));
        assert!(if same { 1.0 < lr && lr <= 277.0 } else { (1.0 / 25.0..=1.0).contains(&lr) }, "{row:?}");
    }
}

#[test]
fn order_threads_cache_and_batch_change_no_digit() {
    let (lab, other) = (Lab::new(), Lab::new());
    let evidence = |findings: &Value, call: &str, suspect: &str| {
        let named = |pair: &&Value| {
            let name = |list: &str, index: &str| {
                findings[list][pair[index].as_u64().unwrap() as usize]["name"].as_str().unwrap()
            };
            name("questioned", "questioned").ends_with(call) && name("suspects", "suspect") == suspect
        };
        let pair = findings["comparisons"].as_array().unwrap().iter().find(named).unwrap();
        ["log10_lr", "log10_lr_unbounded", "interval", "score", "atypicality"]
            .map(|field| pair.get(field).unwrap().clone())
    };
    let batch = lab.json(&format!("compare CORPUS/calls --suspect CORPUS/suspects {METHOD} --threads 3"));
    assert_eq!(lab.json(&format!("compare CORPUS/calls --suspect CORPUS/suspects {METHOD} --threads 2")), batch);
    let mut rows = population_rows(24, 2, "");
    rows.reverse();
    rows.swap(3, 30);
    other.text("shuffled.csv", &format!("path,speaker\n{}", rows.join("\n")));
    for (call, suspect) in [("101.wav", "101"), ("102.wav", "103")] {
        let line = format!(
            "compare CORPUS/calls/{call} --suspect CORPUS/suspects/{suspect} --population shuffled.csv --system CORPUS/small.system --disguise none --suspect-disguise none"
        );
        assert_eq!(
            evidence(&other.json(&format!("{line} --threads 1")), call, "suspect"),
            evidence(&batch, call, suspect)
        );
    }
    for entry in
        walkdir::WalkDir::new(lab.path("home/cache")).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        std::fs::write(entry.path(), "damaged").unwrap();
    }
    assert_eq!(lab.json(&format!("compare CORPUS/calls --suspect CORPUS/suspects {METHOD}")), batch);
    assert!(lab.json("cache clear")["files"].as_u64() > Some(50) && lab.json("cache show")["files"] == 0);
}

#[test]
fn calibration_follows_the_conditions_of_the_case() {
    let lab = Lab::new();
    let mut call = telephone_band(&speak(100, 5, 6.0));
    Line::Gsm.code(&mut call);
    lab.audio("call.wav", &call.at_rate(44_100));
    let calibration = &lab.json(&format!("compare call.wav --suspect CORPUS/suspects/100 {METHOD}"))["calibrations"][0];
    assert_eq!(calibration["questioned"]["condition"], "simulated gsm line, no added noise, about 3 s of speech");
    assert_eq!(calibration["known"]["condition"], "no line, no added noise, all the speech");
}

#[test]
fn what_cannot_be_weighed_is_refused() {
    let lab = Lab::new();
    let tone = (0..80_000).map(|i| 0.3 * (i as f32 * 0.2).sin()).collect();
    lab.audio("silence.wav", &Signal { rate_hz: 16_000, samples: vec![0.0; 80_000] });
    lab.audio("tone.wav", &Signal { rate_hz: 16_000, samples: tone });
    lab.audio("second.wav", &speak(100, 5, 1.0));
    for (name, reason) in
        [("silence", "no speech was found"), ("tone", "no speech was found"), ("second", "3 s are needed")]
    {
        refused(&lab, &format!("compare {name}.wav --suspect CORPUS/suspects/100 {METHOD}"), reason);
        refused(&lab, &format!("compare CORPUS/calls/100.wav --suspect {name}.wav {METHOD}"), reason);
    }
    let pair = "compare CORPUS/calls/100.wav --system CORPUS/small.system --suspect";
    lab.text("five.csv", &format!("path,speaker\n{}", population_rows(5, 2, "").join("\n")));
    refused(
        &lab,
        &format!("{pair} CORPUS/suspects/100 --population five.csv"),
        "the population has 5 speakers, and 15 are needed",
    );
    assert_eq!(lab.run("validate five.csv").status, 3);
    lab.text("men.csv", &format!("path,speaker,sex,language\n{}", population_rows(24, 2, ",Male,English").join("\n")));
    for (labels, reason) in [("F,en", "has sex “f”"), ("m,de", "has language “de”")] {
        lab.text("suspect.csv", &format!("path,sex,language\n{},{labels}", corpus("suspects/100/0.wav")));
        refused(&lab, &format!("{pair} suspect.csv --population men.csv"), reason);
    }
    let hiss = unguise_audio::noise(16_000, 160_000, 0.0, 1).samples;
    let noisy = speak(100, 5, 10.0).samples.iter().zip(hiss).map(|(x, hiss)| x + 0.06 * hiss).collect();
    lab.audio("noisy.wav", &Signal { rate_hz: 16_000, samples: noisy });
    refused(&lab, &format!("compare noisy.wav --suspect CORPUS/suspects/100 {METHOD}"), "signal-to-noise ratio");
}

#[test]
fn copies_are_caught_and_never_counted_twice() {
    let lab = Lab::new();
    lab.audio("copy.wav", &speak(7, 1, 9.0).region(1.234, 8.0).unwrap().at_rate(22_050));
    refused(&lab, &format!("compare CORPUS/calls/100.wav --suspect copy.wav {METHOD}"), "is also in the population");
    refused(
        &lab,
        &format!("compare CORPUS/calls/100.wav --suspect CORPUS/calls/100.wav {METHOD}"),
        "also in the suspect's recording",
    );
    let validate = |extra: &str| {
        lab.text("population.csv", &format!("path,speaker\n{}\n{extra}", population_rows(24, 2, "").join("\n")));
        "validate population.csv --system CORPUS/small.system"
    };
    let (plain, doubled) = (lab.json(validate("")), lab.json(validate("copy.wav,s7")));
    assert_eq!(
        [&plain["cllr"], &plain["bounds"], &plain["trials"]],
        [&doubled["cllr"], &doubled["bounds"], &doubled["trials"]]
    );
    assert!(doubled["population"]["notes"][0].as_str().unwrap().starts_with("1 recording or speaker was left out"));
    assert!(lab.ok(validate("copy.wav,s7")).err.contains("copy.wav was left out as a copy of"));
    lab.fails(validate("copy.wav,s99"), "population.csv, row 50: \"copy.wav\" holds the same speech as");
}

#[test]
fn a_population_without_sessions_is_of_one_day_and_gets_the_allowance() {
    let lab = Lab::new();
    let validate = |header: &str, rows: Vec<String>, options: &str| {
        lab.text("population.csv", &format!("{header}\n{}", rows.join("\n")));
        let validity = lab.json(&format!("validate population.csv --system CORPUS/small.system{options}"));
        (validity["scores"]["same"]["mean"].as_f64().unwrap(), validity["population"]["days"].to_string())
    };
    let dated = population_rows(24, 2, "").into_iter().enumerate().map(|(index, row)| format!("{row},{}", index % 2));
    let two_days = validate("path,speaker,session", dated.collect(), "");
    let one_day = validate("path,speaker,session", population_rows(24, 2, ",monday"), "");
    assert_eq!(validate("path,speaker", population_rows(24, 2, ""), ""), one_day);
    assert!(two_days.1.contains("across different sessions") && one_day.1.contains("count as recorded on one day"));
    assert!((one_day.0 / two_days.0 - (1.0 - unguise_casework::builtin::allowances().same_day.loss)).abs() < 0.01);
    assert!((validate("path,speaker", population_rows(24, 2, ""), " --same-day").0 / two_days.0 - 1.0).abs() < 0.01);
    assert!(validate("path,speaker", population_rows(24, 1, ""), "").0 < 0.8 * two_days.0);
}

#[test]
fn files_of_one_voice_in_a_flat_folder_are_one_speaker() {
    let lab = Lab::new();
    for index in 0..48 {
        lab.audio(&format!("flat/{index}.wav"), &speak(index / 2, index % 2, 9.0));
    }
    let population = &lab.json("validate flat --system CORPUS/small.system")["population"];
    assert!((24..=32).contains(&population["speakers"].as_u64().unwrap()), "{}", population["speakers"]);
    assert!(population["notes"].to_string().contains("have the voice of another file"));
}

#[test]
fn another_population_keeps_the_filters_of_the_case() {
    let lab = Lab::new();
    let rows = population_rows(24, 2, "").into_iter().enumerate().map(|(index, row)| format!("{row},{}", index / 2));
    lab.text("other.csv", &format!("path,speaker,age\n{}", Vec::from_iter(rows).join("\n")));
    let [call, known] = ["calls/100.wav", "suspects/100/0.wav"].map(corpus);
    lab.text(
        "case.toml",
        &format!("[[questioned]]\npath = '{call}'\n[[known]]\npath = '{known}'\n[population]\npath = 'gone.csv'\nwhere = ['age>=4']"),
    );
    let findings = lab.json(
        "compare case.toml --population other.csv --system CORPUS/small.system --disguise none --suspect-disguise none",
    );
    assert_eq!(findings["population"]["speakers"], 20);
}

#[test]
fn bad_input_names_the_place_and_writes_nothing() {
    let lab = Lab::new();
    let known = "--suspect EXAMPLES/synthetic-interview-1.opus --out out";
    lab.text("text.wav", "this is not sound");
    lab.fails(&format!("compare text.wav {known}"), "\"text.wav\" is not audio");
    lab.fails(&format!("compare missing.wav {known}"), "missing.wav");
    lab.text("list.csv", "path\n\ntext.wav\nmissing.wav\n");
    lab.fails(&format!("compare list.csv {known}"), "list.csv, row 4: \"missing.wav\" cannot be read");
    let mut system = std::fs::read(corpus("small.system")).unwrap();
    *system.last_mut().unwrap() ^= 1;
    std::fs::write(lab.path("damaged.system"), system).unwrap();
    lab.fails(
        "compare EXAMPLES/case.toml --system damaged.system",
        "damaged.system: is not a usable system: it is damaged",
    );
    lab.fails("compare EXAMPLES/case.toml --where height>2", "no recording has a `height` column");
    lab.text("case.toml", "format = 2\nnovelty = true");
    lab.fails("compare case.toml", "its format 2 is newer");
    lab.text("case.toml", "known = []\n[[questioned]]\npath = 'text.wav'\nchanel = 2");
    lab.fails("compare case.toml", "line 4");
    assert_eq!(lab.run("compare text.wav").status, 2);
}

#[test]
fn users_text_stays_text_and_the_scale_can_be_replaced() {
    let lab = Lab::new();
    let case = format!(
        "reference = '<script>1</script>'\ndate = 2027-01-02\n[[questioned]]\npath = '{EXAMPLES}/synthetic-call.wav'\n[[known]]\n\
         path = '{EXAMPLES}/synthetic-interview-1.opus'\nspeaker = '=1+<b>'\n[scale]\nname = 'Ours'\ngrades = [{{ from = 1.01, words = 'some help' }}]"
    );
    lab.text("case.toml", &case);
    assert!(lab.ok("compare case.toml --out out").out.contains("some help for the same-speaker proposition"));
    let report = String::from_utf8(lab.read("out/report.html")).unwrap();
    assert!(
        report.contains("&lt;script&gt;")
            && report.contains("2027-01-02")
            && !report.contains("<script")
            && !report.contains("<b>")
    );
    assert_eq!(lab.rows("out/lrs.csv")[0][1], "'=1+<b>");
}
