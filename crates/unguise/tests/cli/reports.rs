//! Reports in each language, and what makes them fit to be filed.

use std::path::Path;

use unguise_casework::record::read_findings;
use unguise_report::{Findings, Language, render};

use crate::lab::{EXAMPLES, Lab};

const LOGO: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><circle r='1'/></svg>";

/// The example, with some more `keys`, as `case.toml`.
fn example(keys: &str) -> Lab {
    let lab = Lab::new();
    let case = std::fs::read_to_string(format!("{EXAMPLES}/case.toml")).unwrap();
    lab.text("case.toml", &format!("{keys}\n{}", case.replace("path = \"", &format!("path = \"{EXAMPLES}/"))));
    lab
}

fn in_language(findings: &Findings, code: &str) -> String {
    let mut findings = findings.clone();
    findings.details.language = Language::built_in(code).unwrap();
    render(&findings)
}

#[test]
fn a_report_is_ready_to_be_filed() {
    let lab = example("reviewer = 'R'\nexaminer_findings = 'A <lisp>.'\nletterhead = 'lab.toml'");
    lab.text("lab.toml", "name = 'Labor & Co'\naddress = 'Weg 1'\nlogo = 'logo.svg'");
    lab.text("logo.svg", LOGO);
    lab.ok("compare case.toml --report-language de --examiner Sachverständige --out out");
    let findings = read_findings(&lab.path("out/findings.json")).unwrap();
    let report = lab.page("out/report.html");
    let (first_page, rest) = report.split_once("<div class=\"new-page\">").unwrap();
    let (body, annex) = rest.split_once("<h2 class=\"annex\">").unwrap();
    for text in ["Labor &amp; Co", "base64,", "counter(pages)", "\"Seite", "EXAMPLE", "Nur zur Vorprüfung"] {
        assert!(first_page.contains(text), "{text}");
    }
    assert!(first_page.contains("own-words\">The caller is the man who was interviewed.</blockquote>"));
    let log10 = format!("{:.2}", findings.comparisons[0].outcome.log10_lr().unwrap().log10()).replace('.', ",");
    for text in [
        "A &lt;lisp&gt;.",
        "<br>Sachverständige</p>",
        "Geprüft von",
        "Dieser Fall",
        "Vierzig Erwachsene",
        "simulierte Leitung",
        &log10,
    ] {
        assert!(body.contains(text), "{text}");
    }
    let hash = &findings.questioned[0].sha256;
    assert!(annex.contains(hash) && !body.contains(hash) && !body.contains("Originaltext"));
    assert!(in_language(&findings, "es").contains("línea simulada (gsm)"));
    assert!(in_language(&findings, "fr").contains("ligne simulée (gsm)"));
}

#[test]
fn a_refusal_is_in_the_reports_language_and_names_no_option() {
    let lab = example("report_language = 'fr'");
    let run = lab.run("compare case.toml --disguise high --out out");
    assert!(run.status == 3 && run.out.contains("give --population"), "{}", run.out);
    let report = lab.page("out/report.html");
    assert!(report.contains("semble contenir une voix déguisée (voix aiguë)") && !report.contains("--population"));
    assert!(lab.page("out/lrs.csv").contains("seems disguised (high)"));
}

#[test]
fn a_laboratorys_own_messages_travel_with_the_findings() {
    let lab = example("report_language = 'words'\ndisguise = 'high'");
    lab.fails("compare case.toml", "words: is neither a report language (de, en, es, fr) nor a folder");
    std::fs::create_dir(lab.path("words")).unwrap();
    lab.text("words/own.ftl", "language-code = it\nreport-title = Confronto");
    lab.fails("compare case.toml", "of the English messages");
    lab.text("words/own.ftl", "\u{feff}language-code = es\r\nreport-title = Cotejo <de> voces\r\n");
    lab.run("compare case.toml --out out");
    assert!(lab.page("out/report.html").contains("<h1>Cotejo &lt;de&gt; voces</h1>"));
    std::fs::remove_dir_all(lab.path("words")).unwrap();
    lab.ok("replay out");
}

#[test]
fn blank_propositions_are_refused() {
    let lab = example("");
    let case = lab.page("case.toml");
    lab.text("case.toml", &case.replace("The caller is the man who was interviewed.", " "));
    lab.fails("compare case.toml", "case.toml, [propositions]: the same-speaker proposition is blank");
    lab.text("case.toml", &case.replace("some other adult man who speaks English", "the man who was interviewed"));
    lab.fails("compare case.toml", "the two propositions are the same");
}

fn of_format_2() -> Findings {
    read_findings(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/findings-2.json"))).unwrap()
}

#[test]
fn a_ratio_under_one_puts_the_different_speaker_proposition_first() {
    let mut findings = serde_json::to_value(of_format_2()).unwrap();
    findings["comparisons"][0]["log10_lr"] = (-3.5).into();
    findings["comparisons"][0]["interval"] = serde_json::json!([-4.0, -0.5]);
    findings["details"]["reference"] = "\"}</style><b>".into();
    let report = in_language(&serde_json::from_value(findings).unwrap(), "de").replace("&#x2f;", "/");
    let (_, statement) = report.split_once("etwa 3.100-mal so wahrscheinlich").unwrap();
    assert!(statement.find("some other adult man").unwrap() < statement.find("the man who was interviewed").unwrap());
    assert!(statement.contains("starke Unterstützung für die Gegenhypothese"));
    assert!(report.contains("Intervall 1/10.000 bis 1/3,1") && !report.contains("<b>"));
}

#[test]
fn findings_of_format_2_make_a_whole_report_in_every_language() {
    let findings = of_format_2();
    for code in Language::codes() {
        let report = in_language(&findings, code);
        assert!(report.contains(findings.calibrations[0].questioned.condition.as_str()), "{code}");
        assert!(report.contains(&findings.suspects[0].recordings[0].sha256), "{code}");
    }
}
