//! Runs cases with known answers through the main job, and holds the figures against their limits.

mod actors;
mod batch;
mod days;
mod judge;
mod limits;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use unguise_casework::Policy;
use unguise_corpus::Context;
use unguise_evidence::allowance::Allowances;
use unguise_systems::{builtin, installed};

use crate::corpora::label;
use batch::{Batch, Conditions, Weighing};
use judge::{COLUMNS, Figures, interval, mean};
use limits::{CHANGED, NORMAL, UNSCREENED};

const RUNS: &str = "simulated,acted,acted-generic,known-side,surroundings,small-population,swapped,days";

#[derive(clap::Args)]
pub struct Options {
    /// The system to judge
    #[arg(long, default_value = builtin::NAME)]
    system: String,
    /// There are also `sample`, a few minutes' part of the benchmarks, and the cases made from CREMA-D: `actors`,
    /// `actors-unfit`, `actors-known-side` and `actors-all-three`
    #[arg(long, value_delimiter = ',', default_value = RUNS)]
    runs: Vec<String>,
    /// Change one of the policy's allowances, to see what it costs and buys; may be repeated
    #[arg(long, value_name = "NAME=NUMBER")]
    set: Vec<String>,
    /// Where the cache and each run's GROUP.csv go
    #[arg(long, default_value = "target/accuracy")]
    out: PathBuf,
}

fn policy(changes: &[String]) -> Result<Policy> {
    let mut policy = Policy::default();
    for change in changes {
        let (name, value) = change.split_once('=').unwrap_or((change, ""));
        *match name {
            "regularisation_speakers" => &mut policy.regularisation_speakers,
            "mismatch_prior" => &mut policy.mismatch_prior,
            "gaussian_mismatch_prior" => &mut policy.gaussian_mismatch_prior,
            "unfit_prior" => &mut policy.unfit_prior,
            "gaussian_prior" => &mut policy.gaussian_prior,
            "real_voice_prior" => &mut policy.real_voice_prior,
            "real_behind_changer_prior" => &mut policy.real_behind_changer_prior,
            "unknown_change_prior" => &mut policy.unknown_change_prior,
            "normal_voice_prior" => &mut policy.normal_voice_prior,
            "min_voice_probability" => &mut policy.min_voice_probability,
            "plain_noise_structure" => &mut policy.plain_noise_structure,
            "dry_s" => &mut policy.dry_s,
            _ => bail!("{name} is no allowance"),
        } = value.parse()?;
    }
    Ok(policy)
}

struct Runner<'a> {
    data: &'a Path,
    options: &'a Options,
    weighing: Weighing<'a>,
    misses: Vec<String>,
}

impl Runner<'_> {
    /// The groups of a benchmark, or of cases that are made here, each with its name.
    fn groups(&self, name: &str) -> Result<Vec<(PathBuf, Batch)>> {
        let context = self.weighing.context;
        let mut folder = self.data.join("benchmarks").join(name);
        if let Some(kind) = actors::KINDS.iter().find(|kind| kind.name == name) {
            folder = self.options.out.join("made").join(name);
            kind.make(self.data, &folder, context)?;
        }
        let mut groups = folder.read_dir()?.collect::<Result<Vec<_>, _>>()?;
        groups.sort_by_key(std::fs::DirEntry::file_name);
        groups.into_iter().map(|group| Ok((group.file_name().into(), Batch::read(&group.path(), context)?))).collect()
    }

    /// The pairs of some groups, each after a `change`. Their outputs are kept under the name of a `run`, if given.
    fn judge(
        &self,
        groups: &[(PathBuf, Batch)],
        run: Option<&str>,
        weighing: &Weighing,
        change: impl Fn(Batch) -> Batch,
    ) -> Result<Conditions> {
        let mut names = Vec::new();
        let mut conditions = Conditions::new();
        for (group, batch) in groups
            .iter()
            .map(|(group, batch)| (group, change(batch.clone())))
            .filter(|(_, batch)| !batch.key.is_empty())
        {
            let mut findings = batch.findings(weighing)?;
            batch.judge(&findings, &mut names, &mut conditions);
            if let Some(out) = run.map(|run| self.options.out.join(run).join(group)) {
                unguise_casework::record::write(&mut findings, &out, weighing.context)?;
                std::fs::copy(out.join("lrs.csv"), out.with_extension("csv"))?;
            }
        }
        Ok(conditions)
    }

    fn require(&mut self, holds: bool, miss: String) {
        self.misses.extend((!holds).then_some(miss));
    }

    /// Prints a run's table, and notes what it misses.
    fn table(&mut self, run: &str, groups: &[(PathBuf, Batch)]) -> Result<()> {
        let mut changed = self.judge(groups, Some(run), &self.weighing, |batch| batch)?;
        let mut rows: Vec<(&str, Figures)> = Vec::new();
        if let Some(normal) = changed.remove(NORMAL) {
            let unscreened = self.judge(groups, None, &self.weighing, |batch| normal_voices(batch).unscreened())?;
            rows.extend([(UNSCREENED, mean(&[&unscreened[NORMAL]])?), (NORMAL, mean(&[&normal])?)]);
            let loss = rows[1].1[1] - rows[0].1[1];
            self.require(
                loss <= limits::MAX_SCREENING_LOSS,
                format!("{run}: screening costs normal voices {loss:.3} of Cllr"),
            );
        }
        for (name, pairs) in &changed {
            rows.push((name, mean(&[pairs])?));
        }
        let changed = Vec::from_iter(changed.values().map(Vec::as_slice));
        rows.push((CHANGED, mean(&changed)?));
        self.misses
            .extend(rows.iter().flat_map(|(row, figures)| limits::misses(&self.options.system, run, row, figures)));
        rows.extend(["  95 % from", "  95 % to"].into_iter().zip(interval(&changed)?));
        println!("\n{run:18}{}", COLUMNS.map(|column| format!("{column:>17}")).concat());
        rows.iter().for_each(|(name, figures)| {
            println!("{name:18}{}", figures.map(|figure| format!("{figure:17.3}")).concat())
        });
        Ok(())
    }

    /// The normal voices with 22 speakers as the population, beside logistic calibration with nothing allowed for.
    fn small_population(&mut self) -> Result<()> {
        let groups = &self.groups("simulated")?;
        let small = |batch| normal_voices(batch).with_population(22);
        let plain = Weighing {
            policy: Policy { regularisation_speakers: 1e-4, ..Default::default() },
            allowances: Allowances::none(),
            ..self.weighing
        };
        let ours = mean(&[&self.judge(groups, None, &self.weighing, small)?[NORMAL]])?[1];
        let plain = mean(&[&self.judge(groups, None, &plain, |batch| small(batch).unscreened())?[NORMAL]])?[1];
        println!("\nCllr of normal voices with 22 speakers {ours:.3}, and by plain logistic calibration {plain:.3}");
        self.require(
            ours - plain <= limits::MAX_ALLOWANCE_LOSS,
            "the allowances cost a small population too much".into(),
        );
        Ok(())
    }

    /// The known side's benchmark, and the same with its sides swapped.
    fn swapped(&mut self) -> Result<()> {
        let (_, batch) = self.groups("known-side")?.remove(0);
        let [given, swapped] = [batch.findings(&self.weighing)?, batch.swapped().findings(&self.weighing)?];
        let log10_lr = |pair: &unguise_report::Comparison| pair.outcome.log10_lr().map_or(0.0, |ratio| ratio.log10());
        let moved = |pair| {
            (log10_lr(pair) - log10_lr(&swapped.comparisons[pair.suspect * given.questioned.len() + pair.questioned]))
                .abs()
        };
        let furthest = given.comparisons.iter().map(moved).fold(0.0, f64::max);
        println!("\nSwapping the sides of {} pairs moves log10 LR by at most {furthest:.3}", given.comparisons.len());
        self.require(furthest <= limits::MAX_SWAP, "swapping the sides moves a ratio too far".into());
        Ok(())
    }

    fn days(&mut self) -> Result<()> {
        let [all, one_chapter, one_file] = days::cllrs(self.data, self.weighing.system, self.weighing.context)?;
        println!(
            "\nCllr across chapters, calibrated on all chapters {all:.3}, on one chapter {one_chapter:.3}, on one file {one_file:.3}"
        );
        self.require(one_chapter - all <= limits::MAX_DAY_LOSS, "one chapter a speaker costs too much".into());
        Ok(())
    }

    /// Six men's calls in each kind of trouble, with sixteen speakers as the population.
    fn sample(&self) -> Result<Vec<(PathBuf, Batch)>> {
        let kept = [NORMAL, "high", "suspect changed", "room"];
        let of_benchmark = |name: &str| {
            let (_, men) = self.groups(name)?.pop().expect("a benchmark has a group");
            Ok((
                name.into(),
                men.with_suspects(6).with_population(16).such_that(|answer| kept.contains(&label(answer, "condition"))),
            ))
        };
        ["simulated", "known-side", "surroundings"].into_iter().map(of_benchmark).collect()
    }

    fn run(&mut self, run: &str) -> Result<()> {
        match run {
            "small-population" => self.small_population(),
            "swapped" => self.swapped(),
            "days" | "acted-generic" if self.options.system != builtin::NAME => Ok(()),
            "days" => self.days(),
            "acted-generic" => {
                let generic = |(name, batch)| (name, Batch { population: Vec::new(), ..batch });
                self.table(run, &Vec::from_iter(self.groups("acted")?.into_iter().map(generic)))
            }
            "sample" => self.table(run, &self.sample()?),
            _ => self.table(run, &self.groups(run)?),
        }
    }
}

fn normal_voices(batch: Batch) -> Batch {
    batch.such_that(|answer| label(answer, "condition") == NORMAL)
}

pub fn run(data: &Path, options: &Options) -> Result<()> {
    let context = &Context { cache: options.out.join("cache"), ..Context::from_environment(&())? };
    let system = &installed::find(Some(&options.system), context)?;
    let weighing = Weighing {
        system,
        policy: policy(&options.set)?,
        allowances: unguise_casework::builtin::allowances_for(system),
        context,
    };
    let mut runner = Runner { data, options, weighing, misses: Vec::new() };
    options.runs.iter().try_for_each(|run| runner.run(run))?;
    ensure!(runner.misses.is_empty(), "{}", runner.misses.join("\n"));
    Ok(())
}
