//! The EER and the Cllr of ten million trials in a CSV file, against pandas and llreval.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use unguise_evidence::calibration::Kind;
use unguise_research::calibrate::Labelled;
use unguise_research::evaluate::{DEFAULT_PRIOR, Trials, evaluate};

use super::timing::{print_row, processor_timed, run_peer};

pub fn run(python: &Path, folder: &Path) -> Result<()> {
    let path = folder.join("scores.csv");
    let mut file = std::io::BufWriter::new(std::fs::File::create(&path)?);
    writeln!(file, "enrol,test,score,label")?;
    for speaker in 0..500 {
        for (test, noise) in unguise_audio::noise(16_000, 20_000, 0.0, speaker).samples.into_iter().enumerate() {
            let (mean, label) = if test as u64 % 50 == speaker % 50 { (4.5, "target") } else { (-4.5, "nontarget") };
            writeln!(file, "s{speaker},t{test},{},{label}", mean + 3.0 * noise)?;
        }
    }
    file.flush()?;
    let (ours_s, evaluation) =
        processor_timed(|| Ok(evaluate(Trials::labelled(&path, None, None)?, DEFAULT_PRIOR, false)?))?;
    let printed =
        run_peer(Command::new(python).arg(crate::places::root().join("xtask/peers/llreval_metrics.py")).arg(&path))?.0;
    let [theirs_s, eer, cllr, min_cllr] =
        printed.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?[..]
    else {
        anyhow::bail!("the peer printed {printed:?}")
    };
    print_row("EER and Cllr, ten million trials", ours_s, theirs_s);
    let ours = evaluation.all.metrics.context("both kinds are there")?;
    let gap =
        [ours.eer - eer, ours.cllr - cllr, ours.min_cllr - min_cllr].map(f64::abs).into_iter().fold(0.0, f64::max);
    println!("  the figures differ by up to {gap:.0e}");
    ensure!(gap < 1e-6, "the figures disagree");
    let (calibrate_s, _) = processor_timed(|| Ok(Labelled::read(&[path], None)?.fit(Kind::Logistic, 0.5)?))?;
    println!("  `calibrate`, with its cross-validation, takes {calibrate_s:.2} s");
    Ok(())
}
