//! Adaptation, of a tiny network with random weights on made-up voices.

use std::process::Stdio;

use unguise_engines::campplus::untrained;
use unguise_systems::{Design, Recipe, System};

use crate::lab::{Lab, corpus};

/// Holds `tiny.system`, `short.toml`, and `corpus.csv` with some speakers of the corpus.
fn lab(speakers: std::ops::Range<u64>) -> Lab {
    let lab = Lab::new();
    let design = Design { recipe: Recipe::find("campplus").unwrap(), training: "nothing".into() };
    std::fs::write(lab.path("tiny.system"), System::encode(vec![(design, untrained([1, 0, 0]))])).unwrap();
    lab.text("short.toml", "batch = 4\nexample_s = 1\nspeeds = [1.0]\nnormal_share = 0.6\n");
    let rows = speakers.flat_map(|speaker| {
        [0, 1].map(|file| format!("{},{speaker}\n", corpus(&format!("train/{speaker}/{file}.wav"))))
    });
    lab.text("corpus.csv", &format!("path,speaker\n{}", String::from_iter(rows)));
    lab
}

const ADAPT: &str = "adapt corpus.csv --system tiny.system --recipe short.toml";

#[test]
fn the_bytes_depend_on_neither_threads_nor_order_nor_an_interruption() {
    let lab = lab(200..212);
    lab.ok(&format!("{ADAPT} --steps 70 --out whole.system --threads 1"));
    let list = lab.page("corpus.csv");
    lab.text(
        "corpus.csv",
        &String::from_iter(list.lines().take(1).chain(list.lines().rev().take(24)).map(|row| format!("{row}\n"))),
    );
    let line = format!("{ADAPT} --steps 70 --out resumed.system --threads 3");
    let mut stopped = lab.command(&line, "".as_ref()).stdout(Stdio::null()).spawn().unwrap();
    // Beside the folder of speech lie the centres, and then the checkpoint.
    let kept = || {
        let files =
            walkdir::WalkDir::new(lab.path("home/cache/training")).min_depth(2).max_depth(2).into_iter().flatten();
        files.filter(|entry| entry.file_name().len() == 64).count()
    };
    while kept() < 2 && stopped.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    stopped.kill().unwrap();
    stopped.wait().unwrap();
    assert!(lab.ok(&line).err.contains("resuming after step"));
    assert!(lab.read("whole.system") == lab.read("resumed.system"));
    assert_eq!(kept(), 0);
}

#[test]
fn a_network_that_is_no_worse_becomes_the_default_and_knows_whom_it_heard() {
    let lab = lab(200..230);
    // Random weights give no centres worth learning, so the one step is too small to change a rank.
    lab.text("short.toml", &(lab.page("short.toml") + "rate = 1e-6\nblend = 1\n"));
    let adaptation = lab.json(&format!("{ADAPT} --steps 1 --keep-cache"));
    assert_eq!([&adaptation["speakers"], &adaptation["assessment"]["held_out_speakers"]], [20, 10]);
    assert!(lab.ok("embed CORPUS/calls/100.wav --out call.npy").out.contains("by adapted"));
    lab.fails("adapt corpus.csv --system adapted", "is adapted already");

    let compare = "compare CORPUS/calls/100.wav --disguise none --suspect-disguise none";
    let run = lab.run(&format!("{compare} --suspect CORPUS/suspects/100 --population corpus.csv --out heard"));
    assert!(run.status == 3 && run.out.contains("besides the 20 that the system was adapted on"), "{}", run.out);
    let suspects = lab.page("corpus.csv").lines().take(25).collect::<Vec<_>>().join("\n");
    lab.text("suspects.csv", &suspects);
    lab.run(&format!("{compare} --suspect suspects.csv --population CORPUS/population --out suspects"));
    let refused = lab.page("suspects/lrs.csv").matches("was adapted on the speech").count();
    assert!((6..=10).contains(&refused), "{refused}");

    let installed = lab.read("home/systems/adapted.system");
    lab.text("short.toml", &lab.page("short.toml").replace("blend = 1", "blend = 0.5"));
    assert!(lab.ok(&format!("{ADAPT} --steps 1")).err.contains("stays installed as adapted-"));
    let systems = lab.path("home/systems").read_dir().unwrap().flatten();
    assert_eq!(systems.filter(|file| std::fs::read(file.path()).unwrap() == installed).count(), 1);
    lab.ok("replay suspects/findings.json");
}

#[test]
fn a_network_that_got_worse_is_not_installed() {
    let lab = lab(200..230);
    lab.text("short.toml", &(lab.page("short.toml").replace("batch = 4", "batch = 1") + "rate = 1\nblend = 1\n"));
    let run = lab.run(&format!("{ADAPT} --steps 20"));
    assert!(
        run.status == 1 && run.out.contains("got worse") && run.err.contains("not installed"),
        "{}{}",
        run.out,
        run.err
    );
    assert!(!lab.path("home/systems/adapted.system").exists());
}

#[test]
fn what_cannot_be_adapted_is_refused_with_the_cause() {
    let lab = lab(200..205);
    lab.fails(ADAPT, "5 speaker(s) have 8 s of speech in their normal voice, and adaptation needs 12");
    lab.fails("adapt corpus.csv --system builtin", "is not CAM++");
    lab.fails("adapt corpus.csv", "campplus: is not installed");
    lab.fails("adapt CORPUS/calls --system tiny.system", "has no speaker");
    std::fs::copy(corpus("train/200/0.wav"), lab.path("copy.wav")).unwrap();
    lab.text("corpus.csv", &(lab.page("corpus.csv") + "copy.wav,other\n"));
    lab.fails(ADAPT, "is also listed as the speech of 200");
    lab.text("short.toml", "blend = 2\n");
    lab.fails(ADAPT, "short.toml: `blend`");
}
