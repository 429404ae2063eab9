//! Runs the case benchmarks through the main job, and judges the likelihood ratios against their keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use unguise::compare::{Case, PopulationChoice, Request};
use unguise::recording::list;
use unguise::{Context, builtin};
use unguise_evidence::Classes;
use unguise_evidence::metrics::Metrics;
use unguise_evidence::validation::Evidence;

use crate::corpora::{label, reported};

#[derive(clap::Args)]
pub struct Options {
    /// The system to judge
    #[arg(long, default_value = builtin::NAME)]
    system: String,
    /// `auto`, or what the questioned voices are to be taken for
    #[arg(long, default_value = "auto")]
    disguise: String,
    /// Leave out the changed voices
    #[arg(long)]
    normal_only: bool,
    /// Where the cache and each benchmark's GROUP.csv go
    #[arg(long, default_value = "target/accuracy")]
    out: PathBuf,
}

const COLUMNS: [&str; 6] = ["eer", "cllr", "innocent_lr_10", "innocent_lr_100", "true_lr_tenth", "refused"];
const ANY: f64 = f64::INFINITY;

/// A system, a run, and the most that each column may be on normal voices.
const LIMITS: [(&str, &str, [f64; 6]); 5] = [
    ("builtin", "simulated", [2.5, 0.15, ANY, ANY, ANY, 2.0]),
    ("builtin", "acted", [ANY, 0.85, 5.0, 1.0, ANY, ANY]),
    ("builtin", "acted-generic", [ANY, 0.999, 5.0, 1.0, ANY, ANY]),
    ("campplus", "simulated", [ANY, 0.06, ANY, ANY, ANY, ANY]),
    ("campplus", "acted", [ANY, 0.22, 5.0, 1.0, ANY, ANY]),
];
/// The most Cllr that a population with one chapter a speaker may cost.
const MAX_DAY_LOSS: f64 = 0.05;

/// One row of [`COLUMNS`]. All but Cllr are percentages.
fn figures(evidence: &Classes<Vec<Option<Evidence>>>) -> Result<[f64; 6]> {
    let unbounded =
        evidence.map(|all| all.iter().map(|one| one.map_or(0.0, |one| one.log10_lr_unbounded.ln()).into()).collect());
    let (metrics, all) = (Metrics::of(reported(evidence))?, || evidence.same.iter().chain(&evidence.different));
    let refused = all().filter(|one| one.is_none()).count() as f64 / all().count() as f64;
    let rates = [metrics.different_at_least_10, metrics.different_at_least_100, metrics.same_at_most_tenth, refused]
        .map(|rate| 100.0 * rate);
    Ok([100.0 * Metrics::of(unbounded)?.eer, metrics.cllr, rates[0], rates[1], rates[2], rates[3]])
}

/// The figures of each condition of one benchmark.
fn judge(benchmark: &Path, run: &str, options: &Options, context: &Context) -> Result<BTreeMap<String, [f64; 6]>> {
    let mut conditions = BTreeMap::<String, Classes<Vec<_>>>::new();
    for group in benchmark.read_dir()? {
        let group = group?;
        let read = |name: &str| list(&[group.path().join(name)], context);
        let mut key = read("key.csv")?;
        key.retain(|answer| !options.normal_only || label(answer, "condition") == "normal");
        // The product gets the paths alone.
        let questioned =
            key.iter().map(|answer| unguise::Recording { labels: Default::default(), ..answer.clone() }).collect();
        let case = Case {
            request: Request { questioned, known: read("suspects.csv")?, disguise: options.disguise.clone().try_into().map_err(anyhow::Error::msg)?, ..Default::default() },
            population: PopulationChoice {
                path: (!run.ends_with("generic")).then(|| group.path().join("population.csv")),
                ..Default::default()
            },
            system: Some(options.system.clone()),
        };
        let (findings, out) = (case.run(context)?, options.out.join(run).join(group.file_name()));
        unguise::compare::write(&findings, &out)?;
        std::fs::copy(out.join("lrs.csv"), out.with_extension("csv"))?;
        for pair in &findings.comparisons {
            let answer = &key[pair.questioned];
            let classes = conditions.entry(label(answer, "condition").into()).or_default();
            classes
                .of_mut(label(answer, "speaker") == findings.suspects[pair.suspect].name)
                .push(pair.weighed().map(|weighed| *weighed.0));
        }
    }
    conditions.into_iter().map(|(condition, evidence)| Ok((condition, figures(&evidence)?))).collect()
}

fn print_row(name: &str, figures: &[f64; 6]) {
    println!("{name:16}{}", figures.map(|figure| format!("{figure:16.3}")).concat());
}

pub fn run(data: &Path, options: &Options) -> Result<()> {
    let (context, mut misses) =
        (Context { cache: options.out.join("cache"), ..Context::from_environment(&())? }, Vec::new());
    let is_builtin = options.system == builtin::NAME;
    for (benchmark, run) in [("simulated", "simulated"), ("acted", "acted")]
        .into_iter()
        .chain(is_builtin.then_some(("acted", "acted-generic")))
    {
        let mut changed = judge(&data.join("benchmarks").join(benchmark), run, options, &context)?;
        let normal = changed.remove("normal").unwrap_or([ANY; 6]);
        println!("\n{run:16}{}", COLUMNS.map(|column| format!("{column:>16}")).concat());
        print_row("normal", &normal);
        changed.iter().for_each(|(condition, figures)| print_row(condition, figures));
        if !changed.is_empty() {
            print_row(
                "mean of changed",
                &std::array::from_fn(|column| {
                    changed.values().map(|row| row[column]).sum::<f64>() / changed.len() as f64
                }),
            );
        }
        for (_, _, limits) in LIMITS.iter().filter(|limits| (limits.0, limits.1) == (options.system.as_str(), run)) {
            let missed = (0..COLUMNS.len()).filter(|&column| normal[column] > limits[column]);
            misses.extend(
                missed.map(|column| {
                    format!("{run} {} is {:.3}, over {}", COLUMNS[column], normal[column], limits[column])
                }),
            );
        }
    }
    if is_builtin {
        let [all, one_chapter, one_file] = crate::days::cllrs(data, &builtin::system()?, &context)?;
        println!(
            "\nCllr across chapters, calibrated on all chapters {all:.3}, on one chapter {one_chapter:.3}, on one file {one_file:.3}"
        );
        misses.extend(
            (one_chapter - all > MAX_DAY_LOSS)
                .then(|| format!("one chapter a speaker costs over {MAX_DAY_LOSS} of Cllr")),
        );
    }
    ensure!(misses.is_empty(), "{}", misses.join("\n"));
    Ok(())
}
