//! Formant tracks, and the report's phonetic picture.

use serde_json::Value;
use unguise_audio::Signal;

use crate::lab::Lab;
use crate::voices::speak;

#[test]
fn formants_have_a_row_every_10_ms_across_the_pieces_of_a_long_recording() {
    let lab = Lab::new();
    let speech = speak(1, 0, 4.0).at_rate(8_000).into_owned();
    let mut samples = vec![0.0; 8_000 * 460];
    for start_s in [10, 400] {
        samples[8_000 * start_s..][..speech.samples.len()].copy_from_slice(&speech.samples);
    }
    lab.audio("long.wav", &Signal { rate_hz: 8_000, samples });
    lab.ok("formants long.wav --out f.csv");
    let rows = lab.rows("f.csv");
    assert!(lab.page("f.csv").starts_with("time,f1,f2,f3,f4\n0.00,,,,\n0.01,,,,\n"));
    assert_eq!((rows.len(), rows[45_999][0].as_str()), (46_000, "459.99"));
    let f2s = |first: usize| rows[first..][..400].iter().map(|row| row[2].parse::<f64>().ok());
    let same = f2s(1_000).zip(f2s(40_000)).filter(|(a, b)| a.zip(*b).is_some_and(|(a, b)| (a - b).abs() < 20.0));
    assert!(same.count() > 150);
    lab.fails("formants long.wav --out f.csv", "f.csv");
}

#[test]
fn formants_are_printed_as_they_are_written() {
    let lab = Lab::new();
    lab.audio("a.wav", &speak(2, 0, 2.0));
    lab.ok("formants a.wav --out f.csv");
    assert_eq!(lab.ok("formants a.wav").out, lab.page("f.csv"));
    let cell = |hz: &Value| hz.as_f64().map_or(String::new(), |hz| hz.round().to_string());
    let printed = Vec::from_iter(lab.json("formants a.wav")["f3"].as_array().unwrap().iter().map(cell));
    assert_eq!(printed, Vec::from_iter(lab.rows("f.csv").into_iter().map(|row| row[3].clone())));
    lab.text("bad.wav", "no sound");
    lab.fails("formants bad.wav", "bad.wav");
}

fn picture(lab: &Lab, arguments: &str) -> Value {
    let method = "--population CORPUS/population --system CORPUS/small.system --suspect-disguise none";
    lab.json(&format!("compare {arguments} {method}"))["phonetics"].take()
}

fn caveats(side: &Value) -> Vec<String> {
    side["measures"].as_array().unwrap().iter().map(|one| one["caveats"].to_string().replace('"', "")).collect()
}

#[test]
fn the_picture_places_both_sides_and_marks_what_a_line_spoils() {
    let lab = Lab::new();
    lab.audio("known.wav", &speak(100, 0, 30.0));
    lab.audio("plain.wav", &speak(100, 1, 30.0));
    lab.ok("simulate plain.wav call.wav --line g711");
    let found = picture(&lab, "call.wav --suspect known.wav --disguise none --out case");
    let [call, known] = [0, 1].map(|side| &found["sides"][side]);
    assert_eq!(caveats(call)[..4], ["[]", "[]", "[line]", "[line]"]);
    assert_eq!(caveats(known), ["[]"; 6]);
    assert!(call["spectrum_db"].as_array().unwrap().len() <= 16);

    let mut f0s =
        Vec::from_iter(lab.json("pitch known.wav")["f0"].as_array().unwrap().iter().filter_map(Value::as_f64));
    f0s.retain(|&hz| hz > 0.0);
    f0s.sort_by(f64::total_cmp);
    let number = |value: &Value| value.as_f64().unwrap();
    for f0 in [call, known].map(|side| &side["measures"][0]) {
        assert!((number(&f0["value"]) / f0s[f0s.len() / 2] - 1.0).abs() < 0.05, "{f0}");
        let median = number(&found["population"]["measures"][0]["median"]);
        assert_eq!(number(&f0["share_below"]) > 0.5, number(&f0["value"]) > median);
    }
    assert_eq!(found["population"]["speakers"], 24);
    let report = lab.page("case/report.html");
    assert!(report.contains("none of it may be multiplied") && report.contains("A telephone line cuts off"));
    assert!(!report.contains("which can change every measure"));
}

#[test]
fn a_whisper_has_no_f0_and_every_measure_of_it_is_marked() {
    let lab = Lab::new();
    lab.ok("simulate CORPUS/calls/101.wav call.wav --disguise whisper");
    let found = picture(&lab, "call.wav --suspect CORPUS/suspects/101 --disguise whisper");
    assert!(found["sides"][0]["measures"][0]["value"].is_null());
    assert!(caveats(&found["sides"][0]).iter().all(|caveats| caveats.contains("disguise")));
    assert!(!caveats(&found["sides"][1]).concat().contains("disguise"));
}

#[test]
fn each_speaker_of_the_generic_population_has_a_stored_voice() {
    let findings = Lab::new().json("compare EXAMPLES/case.toml");
    assert_eq!(findings["phonetics"]["population"]["speakers"], findings["population"]["speakers"]);
}
