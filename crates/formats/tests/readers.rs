//! Every reader on files as people save them, on what it writes itself, and on damaged bytes.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use unguise_formats::annotation::{Annotation, Turn, alone, write_textgrid};
use unguise_formats::kaldi::{ArkWriter, ark_vectors, keyed};
use unguise_formats::table::Table;
use unguise_formats::trials::{Listed, Reading, read_from};

fn path() -> &'static Path {
    Path::new("file")
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn annotations() -> Vec<Vec<u8>> {
    let texts = [
        "0.5\t2.5\tZoë\r\n\\\t100\t3000\r\n2,5\t3,25\tofficer\r\n3.25\t5.75\tZoe\u{308}\r\n4\t4\tpoint\r\n",
        "0.5\t2.5\tZoë\r3.25\t5.75\tZoë\r",
        ";; note\nSPKR-INFO a 1 <NA> <NA> <NA> unknown Zoë <NA>\nSPEAKER a 1 0.5 2.75 <NA> <NA> Zoë <NA> <NA>\nSPEAKER a 1 2.5 0.75 <NA> <NA> b <NA>\nSPEAKER a 1 3.25 2.5 <NA> <NA> Zoë <NA> <NA>",
        "\u{feff}Title;;\n;;\nSpeaker;Start;End\nZOË ;0,5;0:00:02,5\nZoë;0:03.25;5.75\n",
    ];
    ["long.TextGrid", "short.TextGrid", "binary.TextGrid", "workbook.xlsx"]
        .map(fixture)
        .into_iter()
        .chain(texts.map(Vec::from))
        .collect()
}

#[test]
fn every_annotation_selects_the_same_speech() {
    for (index, bytes) in annotations().iter().enumerate() {
        let annotation = Annotation::parse(path(), bytes).unwrap();
        assert_eq!(annotation.select(None, Some("zoë")).unwrap(), [(0.5, 2.5), (3.25, 5.75)], "{index}");
        assert!(index > 3 || annotation.select(None, Some("The \"officer\" 𝄞")).unwrap() == [(2.5, 3.25)]);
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
    let (table, mut found) = (Table::open(path(), &fixture("workbook.xlsx"), &["code"]).unwrap().unwrap(), Vec::new());
    table
        .for_each(|row| {
            found.push(format!("{}: {}", row.place(), row.cell(4)));
            Ok(())
        })
        .unwrap();
    assert_eq!(found, ["file, row 4: 007", "file, row 6: 7", "file, row 7: "]);
}

#[test]
fn any_turns_survive_a_textgrid() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let labels = ["a", "b \"!\" 3", "<é>\n="];
    for _ in 0..300 {
        let turn = |_| {
            let start = f64::from(rng.random_range(0..80)) / 7.0;
            Turn {
                start,
                end: start + f64::from(rng.random_range(1..20)) / 4.0,
                label: labels[rng.random_range(0..3)].into(),
            }
        };
        let turns = Vec::from_iter((0..6).map(turn));
        let read = Annotation::parse(path(), write_textgrid(&turns, 10.0).as_bytes()).unwrap().tiers.remove(0).turns;
        assert!(labels.iter().all(|label| alone(&read, label) == alone(&turns, label)), "{turns:?}");
    }
}

fn archive(vectors: &[(String, Vec<f32>)]) -> Vec<u8> {
    let (mut bytes, mut writer) = (Vec::new(), ArkWriter::new(path()));
    vectors.iter().for_each(|(key, vector)| writer.write(&mut bytes, key, &[vector.len()], vector).unwrap());
    bytes
}

#[test]
fn vectors_are_read_as_kaldi_writes_them() {
    let vectors = vec![("a".to_owned(), vec![1.0, -2.5]), ("b/c".to_owned(), vec![0.25, 4.0])];
    let double =
        [&b"a \0BDV \x04\x02\0\0\0"[..], &1f64.to_le_bytes(), &(-2.5f64).to_le_bytes(), &archive(&vectors[1..])]
            .concat();
    for bytes in [archive(&vectors), double, b"a  [ 1 -2.5 ]\nb/c  [ 0.25 4 ]\n".into()] {
        assert_eq!(ark_vectors(path(), &mut &bytes[..]).unwrap(), vectors);
    }
    assert!(
        ark_vectors(path(), &mut &b"a \0BFM \x04"[..])
            .unwrap_err()
            .to_string()
            .contains("entry 1 (\"a\"): is not a vector")
    );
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
    let (mut rng, mut files) = (ChaCha8Rng::seed_from_u64(2), annotations());
    files.extend([
        archive(&[("a".into(), vec![1.0; 9])]),
        "a x 1.5 target\nb y -2 nontarget".into(),
        "enrol;test;llr\na;\"x\";1,5".into(),
    ]);
    for clean in files.iter().flat_map(|file| [file; 400]) {
        let mut bytes = clean.clone();
        for _ in 0..rng.random_range(1..4) {
            let (from, to) = (rng.random_range(0..bytes.len()), rng.random_range(0..bytes.len()));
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
