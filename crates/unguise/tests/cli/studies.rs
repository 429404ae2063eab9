//! Both experiments, at a tiny size.

use unguise_features::Disguise;

use crate::lab::{FRONT_END, IVECTORS, Lab, corpus};
use crate::voices::speak;

fn system(name: &str, recipe: &str, train: &str) -> String {
    format!("[[system]]\nname = '{name}'\nrecipe = '{recipe}'\ntrain = ['{train}']\n")
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn the_2016_study_runs_resumes_and_checks_its_speakers() {
    let (lab, mut manifest) = (Lab::new(), "path,speaker,sex,age,session,phrase,condition\n".to_owned());
    for (speaker, session, phrase) in
        (0..12).flat_map(|speaker| [(speaker, 1, 0), (speaker, 1, 1), (speaker, 2, 0), (speaker, 2, 1)])
    {
        let normal = speak(speaker, 2 * session + phrase, 2.0);
        for (condition, signal) in
            [("Young", Disguise::ChangerUp.draw(false, speaker).apply(&normal, 1)), ("natural", normal)]
        {
            lab.audio(&format!("{speaker}-{session}-{phrase}-{condition}.wav"), &signal);
            manifest += &format!(
                "{speaker}-{session}-{phrase}-{condition}.wav,{speaker},{},{},{session},{phrase},{condition}\n",
                ["m", "f"][speaker as usize % 2],
                20 + speaker * 3
            );
        }
    }
    lab.text("test.csv", &manifest);
    lab.text("gmm.toml", &format!("{FRONT_END}[map]"));
    lab.text("ivector.toml", &format!("{FRONT_END}{IVECTORS}"));
    let test = "[test]\nrecordings = ['test.csv']\nnormal = 'natural'\ndisguises = ['young']\n[verification]\nlines = ['gsm']\nfactors = ['sex', 'age']\n";
    let study = format!(
        "title = '<T>'\n{}{}{test}",
        system("A", "gmm.toml", &corpus("train")),
        system("B", "ivector.toml", &corpus("train"))
    );
    lab.text("study.toml", &study);
    lab.ok("study study.toml --out out");
    assert!(
        lab.rows("out/table-1.csv").len() == 8
            && lab.rows("out/table-1.csv").iter().all(|row| row[3..] == ["12", "120"])
    );
    let eers = lab.rows("out/table-3.csv");
    assert!(
        eers[0][2] == "normal"
            && [3, 4].iter().all(|&system| number(&eers[0][system]) + 10.0 < number(&eers[1][system])),
        "{eers:?}"
    );
    let f0s = lab.rows("out/f0.csv");
    assert!(number(&f0s[1][3]) > 1.1 * number(&f0s[0][3]));
    assert_eq!(
        Vec::from_iter(lab.rows("out/factors.csv").iter().map(|row| row[2].clone()))[4..],
        ["intercept", "sex: m against f", "age"]
    );
    assert!(lab.page("out/report.html").contains("&lt;T&gt;") && lab.page("out/det-1.svg").contains("young"));

    let report = lab.read("out/report.html");
    std::fs::remove_file(lab.path("out/report.html")).unwrap();
    assert!(
        lab.ok("study study.toml --out out").err.contains("B is already trained")
            && lab.read("out/report.html") == report
    );

    lab.text("trials.txt", "0-1-0-natural.wav 1-2-0-Young.wav\n0-1-0-natural.wav lost.wav\ngone.wav 0-2-0-Young.wav\n");
    lab.text("listed.toml", &format!("{study}trials = 'trials.txt'"));
    lab.fails("study listed.toml --out none", "not among the recordings: \"gone.wav\", \"lost.wav\"");
    lab.text("train.csv", "path,speaker\n3-1-0-natural.wav,3\n4-1-0-natural.wav,renamed\n");
    lab.text("overlap.toml", &format!("title = ''\n{}{test}", system("A", "gmm.toml", "train.csv")));
    lab.fails("study overlap.toml --out none", "A would be trained on speakers that it is tested on: 3, 4 (whose");
    lab.fails("study listed.toml --out out", "already holds something");
}

#[test]
fn the_2004_study_holds_its_speakers_out_and_tries_impostors() {
    let lab = Lab::new();
    lab.text("gmm.toml", &format!("{FRONT_END}adapt_to = ['speaker>=220']\n[map]\n[normalisation]\nmethod = 'z'"));
    let test =
        format!("[test]\nrecordings = ['{}']\ndisguises = ['young']\n[forensic]\nhold_out = 32\n", corpus("train"));
    lab.text("study.toml", &format!("title = ''\n{}{test}", system("A", "gmm.toml", &corpus("train"))));
    lab.ok("study study.toml --out out");
    assert!(lab.rows("out/systems.csv")[0][1].ends_with("56 recordings of 28 speakers"));
    let levels = lab.rows("out/table-1.csv");
    assert_eq!(
        Vec::from_iter(levels.iter().map(|row| row[..3].join(" "))),
        ["undisguised normal 16", "young normal 16", "young disguised 16"]
    );
    assert!(number(&levels[0][5]) <= 25.0 && number(&levels[1][5]) >= 75.0, "{levels:?}");
    assert!(lab.rows("out/impostors.csv").iter().all(|row| row[2] == "480"));
    // The corpus names no sessions, so the default calibration allows for another day.
    assert!(number(&lab.rows("out/cllr.csv")[0][6]) < 0.6, "{:?}", lab.rows("out/cllr.csv"));
    lab.text("all.toml", &lab.page("study.toml").replace("hold_out = 32", ""));
    lab.fails("study all.toml --out none", "A would be trained on speakers that it is tested on: 200, 201");
}
