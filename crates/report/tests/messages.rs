//! No language lacks a message, and a laboratory's own files are held to the same.

use std::path::Path;

use unguise_report::{Language, MessageFile, Messages, message};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn files_under(path: &Path) -> Vec<MessageFile> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|kind| ["ftl", "html", "rs"].iter().any(|source| kind == *source)) => {
            vec![MessageFile { name: path.display().to_string(), text: std::fs::read_to_string(path).unwrap() }]
        }
        Err(_) => Vec::new(),
    }
}

/// A built-in language's files under a new code, which nothing else fills in for.
fn copy_of(code: &str) -> Vec<MessageFile> {
    let mut files = files_under(&Path::new(CRATE).join("messages").join(code));
    for file in &mut files {
        file.text = file.text.replace(&format!("language-code = {code}"), "language-code = it");
    }
    files
}

fn own(text: &str) -> Result<Language, String> {
    let file = MessageFile { name: "own.ftl".into(), text: text.into() };
    Language::own(vec![file]).map_err(|fault| format!("{}: {fault}", fault.place.as_deref().unwrap_or("all")))
}

#[test]
fn every_language_has_every_message_with_the_same_variables() {
    assert_eq!(Vec::from_iter(Language::codes()), ["de", "en", "es", "fr"]);
    for code in Language::codes() {
        Language::own(copy_of(code)).unwrap_or_else(|fault| panic!("{code}: {fault:?}"));
    }
}

#[test]
fn a_missing_message_is_named() {
    let mut files = copy_of("fr");
    files.iter_mut().for_each(|file| file.text = file.text.replace("\nlimit-casework =", "\n# "));
    assert_eq!(Language::own(files).unwrap_err().cause, "lacks 1 of the English messages: limit-casework");
}

/// So none is missing even from a branch that no other test takes.
#[test]
fn every_message_that_the_source_names_is_there() {
    let english: String = copy_of("en").into_iter().map(|file| format!("\n{}", file.text)).collect();
    let source: String = files_under(&Path::new(CRATE).join("..")).into_iter().map(|file| file.text).collect();
    let mut named = 0;
    for opening in [" t(", "(t(", "=t(", "phrase!(", "message!(", ".word("] {
        let calls = source.split(opening).skip(1);
        let ids = calls.filter_map(|rest| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0));
        for id in ids.filter(|id| id.ends_with(|sign: char| sign.is_ascii_alphanumeric())) {
            assert!(english.contains(&format!("\n{id} =")), "there is no message `{id}`");
            named += 1;
        }
    }
    assert!(named > 200, "{named}");
}

#[test]
fn no_message_names_a_command_or_an_option() {
    for file in Language::codes().flat_map(copy_of) {
        assert!(!file.text.contains(" --") && !file.text.contains("`unguise"), "{}", file.name);
    }
}

#[test]
fn each_language_writes_numbers_in_its_own_way() {
    let written = |code: &str| {
        let numbers = Messages::new(&Language::built_in(code).unwrap()).numbers;
        ["1234.5", "-123456", "1/12000", "-0.00"].map(|number| numbers.write(number)).join(" ")
    };
    assert_eq!(written("en"), "1,234.5 -123,456 1/12,000 0.00");
    assert_eq!(written("de"), "1.234,5 -123.456 1/12.000 0,00");
    assert_eq!(written("es"), "1234,5 -123\u{202f}456 1/12\u{202f}000 0,00");
    assert_eq!(written("fr"), "1\u{202f}234,5 -123\u{202f}456 1/12\u{202f}000 0,00");
}

#[test]
fn a_built_in_language_may_be_reworded_in_part() {
    let swiss = Messages::new(&own("language-code = de-CH\r\nnumber-group-mark = '\r\n").unwrap());
    let more = |count: usize| swiss.text(&message!("caution-more", count = count));
    assert_eq!(more(1), "Es gibt 1 weitere solche Abweichung.");
    assert_eq!(more(1200), "Es gibt 1'200 weitere solche Abweichungen.");
}

#[test]
fn a_fault_in_a_laboratorys_file_is_placed() {
    for (line, fault) in [
        ("ratio-is = LR { $ratio", "own.ftl, line 2: is not valid Fluent"),
        ("ratio-is = LR", "own.ftl, line 2: `ratio-is` leaves out $ratio"),
        ("ratio-is = LR { $rate }", "own.ftl, line 2: `ratio-is` has no variable $rate"),
        ("ration = LR", "own.ftl, line 2: `ration` is not one of the program's messages"),
        ("ratio = { ratio }", "own.ftl, line 2: `ratio` refers to a message"),
        ("ratio = a\nratio = b", "own.ftl, line 3: `ratio` is also in own.ftl, line 2"),
    ] {
        let found = own(&format!("language-code = de\n{line}")).unwrap_err();
        assert!(found.starts_with(fault), "{found}");
    }
    assert!(own("ratio = LR").unwrap_err().starts_with("all: has no `language-code`"));
}

#[test]
fn a_rare_event_is_not_written_as_none() {
    let written = [0.0, 0.0004, 0.0006].map(|share| Messages::english().percent(share, 1).replace('\u{a0}', " "));
    assert_eq!(written, ["0.0 %", "< 0.1 %", "0.1 %"]);
}
