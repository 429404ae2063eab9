//! Many calls: their groups, and one ratio for a series.

use serde_json::Value;

use crate::lab::Lab;
use crate::voices::speak;

const METHOD: &str = "--population CORPUS/population --system CORPUS/small.system --disguise none --one-speaker";

/// Three calls by each of speakers 100 to 102, as `calls/100-0.wav` and so on.
fn calls() -> Lab {
    let lab = Lab::new();
    for (speaker, call) in (100..103).flat_map(|speaker| (0..3).map(move |call| (speaker, call))) {
        lab.audio(&format!("calls/{speaker}-{call}.wav"), &speak(speaker, 10 + call, 9.0));
    }
    lab
}

fn series(lab: &Lab, calls: &str, out: &str) -> Value {
    lab.json(&format!(
        "compare {calls} --series --suspect CORPUS/suspects {METHOD} --suspect-disguise none --out {out}"
    ))
}

fn ratios(comparisons: &Value) -> Vec<Option<f64>> {
    comparisons.as_array().unwrap().iter().map(|pair| pair["log10_lr"].as_f64()).collect()
}

#[test]
fn calls_are_grouped_by_speaker_with_the_ratios_of_a_comparison() {
    let lab = calls();
    lab.audio("calls/=<b>.wav", &speak(103, 10, 1.0));
    lab.ok(&format!("group calls {METHOD} --out out"));
    let groups = Vec::from_iter(lab.rows("out/groups.csv").into_iter().map(|row| row[1].clone()));
    assert_eq!(groups, ["1", "1", "1", "2", "2", "2", "3", "3", "3", "4"]);
    let pairs = lab.rows("out/lrs.csv");
    assert_eq!((pairs.len(), pairs.iter().filter(|row| row[6].contains("s of speech")).count()), (45, 9));
    let alone =
        lab.json(&format!("compare {} --suspect {} {METHOD} --suspect-disguise none", pairs[0][0], pairs[0][1]));
    assert!((ratios(&alone["comparisons"])[0].unwrap() - pairs[0][2].parse::<f64>().unwrap()).abs() < 0.01);
    let page = lab.page("out/report.html");
    assert!(page.contains("<svg") && page.contains("&lt;b&gt;") && !page.contains("<b>"));
    lab.fails(&format!("group calls/100-0.wav {METHOD}"), "takes 2 to 500 recordings");
}

#[test]
fn a_series_has_one_ratio_a_suspect_whatever_its_order_and_its_copies() {
    let lab = calls();
    let findings = series(&lab, "calls/100-0.wav calls/100-1.wav calls/100-2.wav", "out");
    let pooled = ratios(&findings["series"]["comparisons"]);
    assert!(pooled[0] > Some(1.0) && pooled[1..].iter().all(|ratio| *ratio < Some(0.0)), "{pooled:?}");
    let product: f64 = ratios(&findings["comparisons"]).into_iter().step_by(4).flatten().sum();
    assert!(pooled[0] < Some(product));
    let rows = lab.rows("out/lrs.csv");
    assert_eq!((rows.len(), rows[0][2].clone()), (4, format!("{:.6}", pooled[0].unwrap())));
    let report = lab.page("out/report.html");
    assert!(report.contains("must not be multiplied") && report.contains("take it as given that one person spoke"));

    std::fs::copy(lab.path("calls/100-1.wav"), lab.path("again.wav")).unwrap();
    let again = series(&lab, "calls/100-2.wav again.wav calls/100-1.wav calls/100-0.wav", "again");
    assert_eq!(ratios(&again["series"]["comparisons"]), pooled);
    assert!(lab.page("again/report.html").contains("or that repeat another, were left out"));
    assert!(lab.ok("replay out").out.starts_with("Agrees exactly"));
}

#[test]
fn groups_divide_the_calls_and_one_call_keeps_its_own_ratio() {
    let lab = calls();
    lab.text("calls.csv", "path,group\ncalls/100-0.wav,a\ncalls/101-0.wav,b\ncalls/100-1.wav,a\n");
    let findings = series(&lab, "calls.csv", "out");
    assert_eq!(findings["series"]["callers"][0]["calls"], serde_json::json!([0, 2]));
    assert_eq!(ratios(&findings["series"]["comparisons"])[4..], ratios(&findings["comparisons"])[4..8]);
    lab.text("some.csv", "path,group\ncalls/100-0.wav,a\ncalls/101-0.wav,\n");
    lab.fails(&format!("compare some.csv --series --suspect CORPUS/suspects {METHOD}"), "has no `group`");
}

#[test]
fn a_case_file_may_ask_for_a_series() {
    let lab = calls();
    let [population, suspect] = ["population", "suspects/100"].map(crate::lab::corpus);
    let calls = "[[questioned]]\npath = 'calls/100-0.wav'\n[[questioned]]\npath = 'calls/100-1.wav'";
    lab.text(
        "case.toml",
        &format!("series = true\n{calls}\n[[known]]\npath = '{suspect}'\n[population]\npath = '{population}'"),
    );
    let run = lab.ok(&format!("compare case.toml {METHOD} --suspect-disguise none --report-language de --out out"));
    assert!(run.out.contains("calls/100-0.wav + calls/100-1.wav against suspect"), "{}", run.out);
    assert!(lab.page("out/report.html").contains("Die Aufnahmen zusammengenommen"));
}
