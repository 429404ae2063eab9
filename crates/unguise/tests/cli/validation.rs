//! Validation documents.

use serde_json::Value;

use crate::lab::{Lab, corpus};

const SYSTEM: &str = "--system CORPUS/small.system";

/// `population.csv` with the shared population's first 16 speakers, and `test.csv` with its other 8.
fn divided() -> Lab {
    let lab = Lab::new();
    for (name, speakers) in [("population.csv", 0..16), ("test.csv", 16..24)] {
        let row = |(speaker, file): (usize, usize)| {
            let age = if speaker % 8 < 6 { "25" } else { "\"61,5\"" };
            format!("{},{speaker},{file},m,{age}\n", corpus(&format!("population/{speaker}/{file}.wav")))
        };
        let rows: String = speakers.flat_map(|speaker| [(speaker, 0), (speaker, 1)]).map(row).collect();
        lab.text(name, &format!("path,speaker,session,sex,age\n{rows}"));
    }
    lab
}

fn stored(lab: &Lab, folder: &str) -> Value {
    serde_json::from_slice(&lab.read(&format!("{folder}/validation.json"))).unwrap()
}

#[test]
fn a_grid_is_judged_against_the_plans_criteria() {
    let lab = divided();
    let sides = "[[questioned]]\n[[questioned]]\nduration = 3\nsnr = 6\n[[known]]\n[[known]]\nduration = 4";
    lab.text("plan.toml", &format!("reference = 'V<1>'\n[criteria]\ngroup_cllr = 1\n{sides}"));
    lab.run(&format!("validate population.csv {SYSTEM} --plan plan.toml --out first"));
    let first = stored(&lab, "first");
    let cllr = |index: usize| first["conditions"][index]["cross_validation"]["cllr"].as_f64().unwrap();
    let alone = lab.json(&format!("validate population.csv {SYSTEM} --duration 3 --snr 6 --suspect-duration 4"));
    assert!((cllr(3) - alone["cllr"].as_f64().unwrap()).abs() < 1e-9 && cllr(0) < cllr(3));
    let rows = lab.rows("first/figures.csv");
    let groups = Vec::from_iter(rows[..4].iter().map(|row| (&*row[5], &*row[6], row[7].is_empty())));
    assert_eq!(
        groups,
        [("all", "16", false), ("male", "16", false), ("18 to 29", "12", false), ("60 or over", "4", true)]
    );

    lab.text("plan.toml", &format!("reference = 'V<1>'\n[criteria]\ncllr = {}\n{sides}", (cllr(0) + cllr(3)) / 2.0));
    for (code, failed) in [("en", "Fail"), ("de", "Nicht bestanden"), ("es", "No cumple"), ("fr", "Non conforme")] {
        let run = lab
            .run(&format!("validate population.csv {SYSTEM} --plan plan.toml --report-language {code} --out {code}"));
        assert!(
            run.status == 4 && run.out.contains("Condition 1 passes") && run.out.contains("Condition 4 fails"),
            "{}",
            run.err
        );
        let page = lab.page(&format!("{code}/report.html"));
        assert!(page.contains(&format!("<strong>{failed}</strong>")) && page.contains("V&lt;1&gt;"), "{code}");
        assert!(page.contains(stored(&lab, code)["plan"]["sha256"].as_str().unwrap()) && !page.contains(".wav"));
    }
}

#[test]
fn a_test_set_is_brought_to_the_condition_and_has_no_part_in_the_calibration() {
    let lab = divided();
    let document = lab.json(&format!("validate population.csv {SYSTEM} --test test.csv --duration 5 --out five"));
    let without = lab.json(&format!("validate population.csv {SYSTEM} --duration 5 --out plain"));
    let condition = &document["conditions"][0];
    assert_eq!(condition["calibration"], without["conditions"][0]["calibration"]);
    assert_eq!(condition["checks"][0]["value"], condition["test"]["cllr"]);
    assert_eq!(condition["test"]["trials"], serde_json::json!({ "same": 16, "different": 224 }));
    assert_eq!(condition["test"]["questioned"]["mean_speech_s"], 5.0);
    let highest = condition["test"]["tippett"]["same"][200].as_f64().unwrap();
    assert!(highest <= condition["calibration"]["bounds"]["upper"].as_f64().unwrap() + 1e-9);
    lab.run(&format!("validate population.csv {SYSTEM} --test test.csv --duration 3 --snr 6 --out noisy"));
    let cllr = |document: &Value| document["conditions"][0]["test"]["cllr"].as_f64().unwrap();
    assert!(cllr(&document) < cllr(&stored(&lab, "noisy")));
}

#[test]
fn a_bad_plan_or_test_set_is_an_error() {
    let lab = divided();
    for (plan, cause) in [
        ("[criteria]\neer = 5", "plan.toml, [criteria]: `eer` is 5, and must lie from 0 to 1"),
        ("[criteria]\ncllr = nan", "`cllr` is NaN"),
        ("[criteria]\naccuracy = 0.5", "unknown variant `accuracy`"),
        ("age_bands = [50, 30]", "must list rising ages"),
        ("[[known]]\n[[known]]\nsnr = 2", "plan.toml, [[known]] number 2: a validation needs"),
        ("[test]\nwhere = ['sex=m']", "[test]: has no `path`"),
        ("[test]\npath = 'population.csv'", "holds the same speech as"),
        ("[test]\npath = 'test.csv'\nwhere = ['speaker<19']", "test.csv: has 3 speakers with same-speaker trials"),
        ("[test]\npath = 'renamed.csv'", "is of speaker \"3\", who is in the population too"),
    ] {
        lab.text("renamed.csv", &lab.page("test.csv").replace(",17,", ",3,"));
        lab.text("plan.toml", plan);
        lab.fails(&format!("validate population.csv {SYSTEM} --plan plan.toml --out out"), cause);
    }
    lab.text("plan.toml", "[[questioned]]\nline = 'gsm'");
    assert_eq!(lab.run("validate population.csv --plan plan.toml --line amr --out out").status, 2);
}
