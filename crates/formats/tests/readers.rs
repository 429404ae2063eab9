//! Every reader on files as people save them, on what it writes itself, and on damaged bytes.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use unguise_formats::annotation::{Annotation, Turn, alone, write_rttm, write_textgrid};
use unguise_formats::kaldi::{ArkWriter, ark_vectors, keyed};
use unguise_formats::table::Table;
use unguise_formats::trials::{Label, Listed, Reading, read_from};

fn path() -> &'static Path {
    Path::new("file")
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

const FIXTURES: [&str; 8] = [
    "long.TextGrid",
    "short.TextGrid",
    "binary.TextGrid",
    "chronological.TextGrid",
    "elan.eaf",
    "workbook.xlsx",
    "workbook.xls",
    "workbook.ods",
];

fn annotations() -> Vec<Vec<u8>> {
    let texts = [
        "0.5\t2.5\tZoë\r\n\\\t100\t3000\r\n2,5\t3,25\tofficer\r\n3.25\t5.75\tZoe\u{308}\r\n4\t4\tpoint\r\n",
        "0.5\t2.5\tZoë\r3.25\t5.75\tZoë\r",
        "\"0.5\"\t\"2.5\"\t\"Zoë.\"\n\"3.25\"\t\"5.75\"\t\"Ｚｏë\"",
        ";; note\nSPKR-INFO a 1 <NA> <NA> <NA> unknown Zoë <NA>\nSPEAKER a 1 0.5 2.75 <NA> <NA> Zoë <NA> <NA>\nSPEAKER a 1 2.5 0.75 <NA> <NA> b <NA>\nSPEAKER a 1 3.25 2.5 <NA> <NA> Zoë <NA> <NA>",
        "\u{feff}Title;;\n;;\nSpeaker;Start;End\nZOË ;0,5;0:00:02,5\nZoë;0:03.25;5.75\n",
    ];
    let latin = b"File type = \"ooTextFile\"\n\"TextGrid\" 0 6 <exists> 1 \"IntervalTier\" \"speaker\" 0 6 2\n0.5 2.5 \"Zo\xEB\" 3.25 5.75 \"Zo\xEB\"";
    FIXTURES.map(fixture).into_iter().chain(texts.map(Vec::from)).chain([latin.into()]).collect()
}

#[test]
fn every_annotation_selects_the_same_speech() {
    for (index, bytes) in annotations().iter().enumerate() {
        let annotation = Annotation::parse(path(), bytes).unwrap();
        assert_eq!(annotation.select(None, Some("zoë")).unwrap(), [(0.5, 2.5), (3.25, 5.75)], "{index}");
        assert!(
            index >= FIXTURES.len() || annotation.select(None, Some("The \"officer\" 𝄞")).unwrap() == [(2.5, 3.25)]
        );
    }
}

#[test]
fn a_doubtful_annotation_names_the_place_and_the_cause() {
    let short = unguise_formats::text::decode(path(), &fixture("short.TextGrid")).unwrap();
    for (text, label, cause) in [
        ("0\t1\ta\n1\t2\tb", None, "has the labels \"a\", \"b\""),
        ("0\t1\ta", Some("b"), "has no label \"b\"; it has \"a\""),
        ("0\t1\ta\n3\t2\ta", None, "file, line 2: \"a\" runs from 3 s to 2 s"),
        ("start,end,label\n1:30,2:00,a", None, "file, row 2: `start` is \"1:30\", which may be minutes or hours"),
        ("SPEAKER a 1 0 1 - - x\nSPEAKER b 1 0 1 - - x", Some("x"), "several tiers that could be meant: \"a\", \"b\""),
        (&short[..short.len() / 2], None, "cut short"),
        (&short.replace("<exists>\n3", "<exists>\n2"), None, "more follows"),
    ] {
        let error = Annotation::parse(path(), text.as_bytes())
            .and_then(|annotation| annotation.select(None, label))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_workbook_keeps_its_text_and_its_row_numbers() {
    for name in ["workbook.xlsx", "workbook.xls", "workbook.ods"] {
        let table = Table::open(path(), &fixture(name), &["code"]).unwrap().unwrap();
        let mut found = Vec::new();
        table
            .for_each(|row| {
                found.push(format!("{}: {}", row.place(), row.cell(4)));
                Ok(())
            })
            .unwrap();
        assert_eq!(found, ["file, row 4: 007", "file, row 6: 7", "file, row 7: "], "{name}");
    }
}

#[test]
fn text_is_read_in_the_code_page_that_excel_saved_it_in() {
    for (code_page, names) in [
        (encoding_rs::WINDOWS_1252, &["Müller", "officière", "Zoë", "Peña", "José", "Søren", "O’Brien", "Groß"][..]),
        (encoding_rs::WINDOWS_1251, &["Иванов"]),
        (encoding_rs::WINDOWS_1250, &["Dvořák"]),
    ] {
        for name in names {
            let text = format!("enrol;test;score\r\na.wav;{name};1,5\r\n");
            let bytes = code_page.encode(&text).0;
            assert_eq!(unguise_formats::text::decode(path(), &bytes).unwrap(), text.replace('\r', ""));
            assert_eq!(scores(&bytes).unwrap(), [(name.to_string(), 1.5)]);
        }
    }
}

type Intervals<'a> = &'a [(f64, f64, &'a str)];

fn textgrid(tiers: &[(&str, Intervals)]) -> Annotation<'static> {
    let mut text = format!("File type = \"ooTextFile\" \"TextGrid\" 0 9 <exists> {}", tiers.len());
    for (name, intervals) in tiers {
        text += &format!(" \"IntervalTier\" {name:?} 0 9 {}", intervals.len());
        text.extend(intervals.iter().map(|(start, end, text)| format!(" {start} {end} {text:?}")));
    }
    Annotation::parse(path(), text.as_bytes()).unwrap()
}

#[test]
fn with_one_tier_a_speaker_the_tier_names_the_speaker_and_overlap_is_left_out() {
    let a: Intervals = &[(0.0, 3.0, "I was at home"), (3.0, 5.0, "sil"), (5.0, 6.0, "Yes")];
    let b: Intervals = &[(2.0, 4.0, "a")];
    let all: Intervals = &[(0.0, 9.0, "the whole interview")];
    let marks: Intervals = &[(0.0, 3.0, "x"), (5.0, 6.0, "x")];
    for (tiers, tier, label) in [
        (&[("A", a), ("B", b)][..], None, Some("a")),
        (&[("A", a), ("B", b)], Some("A"), None),
        (&[("A", a), ("B", b), ("notes", all)], Some("A"), Some("A")),
        (&[("A", a), ("B", b), ("topic", all)], Some("A, B"), Some("A")),
        (&[("A - words", a), ("A - phones", a), ("B - words", b)], None, Some("A")),
        (&[("A", marks), ("B", &[(2.0, 4.0, "x")])], Some("A"), Some("x")),
        (&[("first", marks), ("second", b), ("spelling", all)], None, Some("x")),
        (
            &[
                ("A", all),
                ("turns", &[(0.0, 2.0, "B"), (2.0, 9.0, "A")]),
                ("speaker", &[(0.0, 2.0, "A"), (5.0, 6.0, "A")]),
            ],
            None,
            Some("A"),
        ),
        (&[("A", &[(0.0, 2.0, "A"), (2.0, 5.0, "B"), (5.0, 6.0, "A")])], None, Some("A")),
    ] {
        assert_eq!(textgrid(tiers).select(tier, label).unwrap(), [(0.0, 2.0), (5.0, 6.0)], "{tiers:?}");
    }
    let turns = |tier| {
        let turns = textgrid(&[("A", a), ("B", b)]).turns_alone(tier).unwrap();
        Vec::from_iter(turns.iter().map(|turn| format!("{} {}-{}", turn.label, turn.start, turn.end)))
    };
    assert_eq!(turns(None), ["A 0-2", "B 3-4", "A 5-6"]);
    assert_eq!(turns(Some("B")), ["B 3-4"]);
    let error = |tiers, tier, label| textgrid(tiers).select(tier, label).unwrap_err().to_string();
    let with_topic = [("A", a), ("B", b), ("topic", all)];
    assert!(error(&with_topic, None, Some("A")).contains("beside the tiers \"B\", \"topic\""));
    let two_people = [("turns", &[(0.0, 1.0, "caller"), (1.0, 2.0, "officer")][..]), ("noises", b)];
    assert!(error(&two_people, Some("turns"), None).contains("name one as `label`"));
}

#[test]
fn only_a_recording_s_own_turns_and_channel_are_used() {
    let rttm = "SPEAKER other 1 0 1 - - x\nSPEAKER other 1 1 1 - - only\nSPEAKER my_call 2 3 2 - - x\nSPEAKER my_call 1 4 2 - - y";
    let table =
        "file,channel,start,end,label\nother,1,0,1,x\nother,1,1,2,only\nmy call.wav,B,3,5,x\nmy call.wav,A,4,6,y";
    for text in [rttm, table] {
        let select = |file: &str, tier, channel, label| {
            let mut annotation = Annotation::parse(path(), text.as_bytes())?;
            annotation.keep_recording(Path::new(file), tier)?;
            let channel =
                annotation.has_channels().then(|| annotation.keep_channel(channel, Some(label))).transpose()?;
            annotation.select(tier, Some(label)).map(|spans| (channel, spans))
        };
        assert_eq!(select("in/My call.wav", None, None, "x").unwrap(), (Some(2), vec![(3.0, 5.0)]));
        assert_eq!(select("renamed.wav", Some("other"), Some(2), "x").unwrap(), (None, vec![(0.0, 1.0)]));
        for (file, tier, channel, label, cause) in [
            ("my call.wav", None, Some(1), "only", "has no label \"only\""),
            ("my call.wav", None, Some(1), "x", "on channel 2, not 1"),
            ("my call.wav", Some("other"), None, "x", "\"other\" is another recording"),
            ("another.wav", None, None, "only", "and not \"another.wav\""),
        ] {
            let error = select(file, tier, channel, label).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn elan_s_times_count_from_each_linked_recording_s_origin() {
    let media = r#"<HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///x/a.mp4" TIME_ORIGIN="1000"/><MEDIA_DESCRIPTOR MEDIA_URL="file:///x/b.wav"/>"#;
    let text = String::from_utf8(fixture("elan.eaf")).unwrap().replace("<HEADER>", media);
    let first_span = |file: &str| {
        let mut annotation = Annotation::parse(path(), text.as_bytes())?;
        annotation.keep_recording(Path::new(file), None)?;
        annotation.select(None, Some("first")).map(|spans| spans[0])
    };
    assert_eq!(first_span("a.mp4").unwrap(), (1.5, 3.5));
    assert_eq!(first_span("b.wav").unwrap(), (0.5, 2.5));
    assert!(first_span("c.wav").unwrap_err().cause.contains("start at different times"));
    assert!(Annotation::parse(path(), format!("<ANNOTATION_DOCUMENT>{}", "<a>".repeat(200_000)).as_bytes()).is_err());
}

#[test]
fn any_turns_survive_a_textgrid_and_rttm() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let labels = ["a", "b \"!\" 3", "<é>\n="];
    for round in 0..300 {
        let turn = |_| {
            let start = f64::from(rng.random_range(0..80)) / 7.0;
            Turn {
                start,
                end: start + f64::from(rng.random_range(1..20)) / 4.0,
                label: labels[rng.random_range(0..3)].into(),
            }
        };
        let turns = Vec::from_iter((0..1 + round % 6).map(turn));
        let grid = Annotation::parse(path(), write_textgrid(&turns, 10.0).as_bytes()).unwrap();
        let rttm = Annotation::parse(path(), write_rttm(&turns, Path::new("my call.wav"), 1).as_bytes()).unwrap();
        let microseconds = |spans: Vec<(f64, f64)>| Vec::from_iter(spans.iter().map(|span| format!("{span:.6?}")));
        for label in labels {
            let want = alone(&turns, label);
            assert_eq!(grid.select(None, Some(label)).unwrap_or_default(), want, "{turns:?}");
            let read = rttm.select(Some("my_call"), Some(&label.replace([' ', '\n'], "_"))).unwrap_or_default();
            assert_eq!(microseconds(read), microseconds(want), "{turns:?}");
        }
    }
}

fn archive(vectors: &[(String, Vec<f32>)]) -> Vec<u8> {
    let (mut bytes, mut writer) = (Vec::new(), ArkWriter::new(path()));
    for (key, vector) in vectors {
        writer.start(&mut bytes, key, &[vector.len()]).unwrap();
        unguise_formats::npy::write_floats(&mut bytes, vector).unwrap();
    }
    bytes
}

#[test]
fn vectors_are_read_as_kaldi_writes_them() {
    let vectors = vec![("a".to_owned(), vec![1.0, -2.5]), ("b/c".to_owned(), vec![0.25, 4.0])];
    let double =
        [&b"a \0BDV \x04\x02\0\0\0"[..], &1f64.to_le_bytes(), &(-2.5f64).to_le_bytes(), &archive(&vectors[1..])]
            .concat();
    let row = [&b"a \0BFM \x04\x01\0\0\0\x04\x02\0\0\0"[..], &archive(&vectors)[12..]].concat();
    let texts = ["a  [ 1 -2.5 ]\nb/c  [ 0.25 4 ]\n", "a  [\n  1 -2.5 ]\nb/c  [\n  0.25 4 ] \n"].map(Vec::from);
    for bytes in [archive(&vectors), double, row].into_iter().chain(texts) {
        assert_eq!(ark_vectors(path(), &mut &bytes[..]).unwrap(), vectors);
    }
    for mut features in [&b"a \0BFM \x04\x02\0\0\0"[..], b"a  [\n 1 2\n 3 4 ]\n"] {
        let error = ark_vectors(path(), &mut features).unwrap_err().to_string();
        assert!(error.contains("entry 1 (\"a\"): is not a vector"), "{error}");
    }
}

#[test]
fn each_toolkit_s_list_is_read_as_it_writes_it() {
    let rows = |text: &str, scored| {
        let mut all = Vec::new();
        let visit = |rows: &mut Vec<String>, trial: Listed| {
            let label =
                trial.label.map(|label| [Label::Target, Label::Nontarget].iter().position(|kind| *kind == label));
            let label = label.map_or("", |kind| kind.map_or("spoof", |kind| ["yes", "no"][kind]));
            let score = trial.score.map(|score| score.to_string()).unwrap_or_default();
            rows.push(format!("{}|{score}|{label}", trial.names.join("|")));
            Ok(())
        };
        read_from(path(), text.as_bytes(), Reading { scored, by: None }, visit, |rows| all.extend(rows)).unwrap();
        all.join(" ")
    };
    let both = "a|x|1|yes b|y|-0.5|no";
    for (toolkit, text, want) in [
        ("SpeechBrain", "a x 1 1.000000\nb y 0 -0.500000", both),
        ("a number for a label", "a x 1 1\nb y -0.5 0", both),
        ("an old Mac", "a x 1 target\rb y -0.5 nontarget\r", both),
        ("a word processor", "enrol,test,score,label\na,x,1,target\nb,y,−0.5,nontarget", both),
        ("WeSpeaker", "a x 1.00000 target\nb y -0.50000 nontarget", both),
        ("WeSpeaker's AS-norm", "a x 1.0 target 9.1 8.2 0.3 0.2\nb y -0.5 nontarget 9.1 8.2 0.3 0.2", both),
        ("ASVspoof 2019", "bonafide target 1\nA01 spoof 2", "||1|yes ||2|spoof"),
        ("SASV", "# note\na x bonafide target 1\nb y bonafide nontarget -0.5", both),
        ("ASVspoof 5", "spk\tfilename\tcm-score\tasv-score\tsasv-score\na\tx\t3\t2\t1", "a|x|2|"),
        ("ASVspoof 5, one score", "filename\tcm-score\tasv-score\tsasv-score\nx\t-\t-\t1", "|x|1|"),
        ("a countermeasure", "x A07 spoof -0.5\ny - bonafide 1", "|x|-0.5|no |y|1|yes"),
        ("a countermeasure in 2021", "x -0.5\ny 1", "|x|-0.5| |y|1|"),
    ] {
        assert_eq!(rows(text, true), want, "{toolkit}");
    }
    for (key, want) in [
        ("a x bonafide target\nb y A01 spoof", "a|x||yes b|y||spoof"),
        ("a x alaw ita_tx bonafide nontarget notrim eval", "a|x||no"),
        ("a x alaw ita_tx A07 spoof notrim eval\nb y alaw ita_tx bonafide bonafide notrim eval", "|x||no |y||yes"),
        ("spk\tfilename\tcm-label\tasv-label\na\tx\tbonafide\tnontarget", "a|x||no"),
        ("filename\tcm-label\nx\tbonafide\ny\tspoof", "|x||yes |y||no"),
    ] {
        assert_eq!(rows(key, false), want, "{key}");
    }
}

fn scores(bytes: &[u8]) -> unguise_formats::Result<Vec<(String, f64)>> {
    let (mut all, reading) = (Vec::new(), Reading { scored: true, by: None });
    let visit = |rows: &mut Vec<_>, trial: Listed| {
        trial.score.map(|score| rows.push((trial.names[1].to_owned(), score))).ok_or(String::new())
    };
    read_from(path(), bytes, reading, visit, |rows| all.extend(rows)).map(|()| all)
}

#[test]
fn a_list_in_many_parts_keeps_its_order_its_quotes_and_its_line_numbers() {
    let rows = Vec::from_iter((0..300_000).map(|row| (format!("t,\n{row}"), f64::from(row))));
    let text = rows
        .iter()
        .fold("enrol,test,score\n".to_owned(), |text, (name, score)| text + &format!("e,\"{name}\",{score}\n"));
    assert!(scores(text.as_bytes()).unwrap() == rows);
    assert_eq!(scores(format!("{text}e,t,x").as_bytes()).unwrap_err().place, "file, row 600002");
    assert_eq!(
        scores(&Vec::from_iter("\u{feff}e é 2\n".encode_utf16().flat_map(u16::to_le_bytes))).unwrap(),
        [("é".into(), 2.0)]
    );
}

#[test]
fn damaged_files_give_an_error_or_sound_values() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut files = annotations();
    files.extend([
        archive(&[("a".into(), vec![1.0; 9])]),
        "a x 1.5 target\nb y -2 nontarget".into(),
        "enrol;test;llr\na;\"x\";1,5".into(),
    ]);
    for clean in files.iter().flat_map(|file| [file; 400]) {
        let mut bytes = clean.clone();
        for _ in 0..rng.random_range(1..4) {
            let from = rng.random_range(0..bytes.len());
            let to = rng.random_range(0..bytes.len());
            bytes[to] = if rng.random() { bytes[from] } else { rng.random() };
        }
        bytes.truncate(if rng.random_bool(0.2) { rng.random_range(0..bytes.len()) } else { bytes.len() });
        let turns = Annotation::parse(path(), &bytes)
            .into_iter()
            .flat_map(|annotation| annotation.tiers)
            .flat_map(|tier| tier.turns);
        assert!(turns.into_iter().all(|turn| 0.0 <= turn.start && turn.start < turn.end && turn.end.is_finite()));
        assert!(scores(&bytes).into_iter().flatten().all(|row| !row.1.is_nan()));
        assert!(ark_vectors(path(), &mut &bytes[..]).into_iter().flatten().all(|entry| !entry.1.is_empty()));
        assert!(keyed(path(), &String::from_utf8_lossy(&bytes)).into_iter().flatten().all(|line| !line.key.is_empty()));
    }
}
