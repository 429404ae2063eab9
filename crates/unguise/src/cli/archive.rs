//! The commands for many recordings whose speakers are in question: `audit` and `group`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use unguise_casework::audit::{Fault, Finding, audit};
use unguise_casework::group::{Archive, Grouping, group};
use unguise_casework::{DisguiseChoice, PopulationChoice};
use unguise_corpus::output::new_results_folder;
use unguise_corpus::recording::Filter;
use unguise_corpus::some_of;

use super::arguments::{Filters, Recordings, SystemName, disguise_choice};
use super::session::Session;

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    recordings: Recordings,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    system: SystemName,
}

#[derive(Args)]
pub struct Group {
    #[command(flatten)]
    recordings: Recordings,
    /// The reference speakers
    #[arg(long)]
    population: PathBuf,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    system: SystemName,
    /// The voice of every recording, where the examiner overrules the screening [default: auto]
    #[arg(long, value_name = "KIND", value_parser = disguise_choice())]
    disguise: Option<DisguiseChoice>,
    /// Take each recording to hold one speaker, even if a second voice is found in it
    #[arg(long)]
    one_speaker: bool,
    /// The folder for report.html, lrs.csv and groups.csv [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn finding(Finding { fault, paths, speakers }: &Finding) -> String {
    let names = some_of(speakers.iter().cloned());
    let heading = match fault {
        Fault::Unreadable { cause } => return format!("Cannot be read: {cause}\n"),
        Fault::Copy => "The same speech twice".into(),
        Fault::LittleSpeech { speech_s } => format!("Too little speech ({speech_s:.1} s)"),
        Fault::Stray => format!("Unlike the other recordings of {names}"),
        Fault::TwoPeople { .. } => format!("Several voices under the name {names}"),
        Fault::TwoNames if speakers.len() > 1 => format!("One voice under the names {names}"),
        Fault::TwoNames => "One voice in files that count as different speakers".into(),
        Fault::WrongSex { declared } => format!("The sex “{declared}” seems wrong"),
    };
    let lists = if let Fault::TwoPeople { voices } = fault { &voices[..] } else { std::slice::from_ref(paths) };
    lists.iter().fold(heading + "\n", |text, paths| format!("{text}  {}\n", some_of(paths.iter().cloned())))
}

fn groups(grouping: &Grouping) -> String {
    let names = |members: &[usize]| some_of(members.iter().map(|&one| grouping.recordings[one].id.clone()));
    let (joined, alone) = grouping.groups.split_at(grouping.groups.partition_point(|group| group.len() > 1));
    let mut text: String =
        joined.iter().zip(1..).map(|(group, number)| format!("Group {number}: {}\n", names(group))).collect();
    if !alone.is_empty() {
        text += &format!("In no group: {}\n", names(&alone.concat()));
    }
    let refused = grouping.pairs.iter().filter(|pair| pair.log10_lr().is_none()).count();
    format!("{text}{} pairs, {refused} refused. The groups are proposals to check.\n", grouping.pairs.len())
}

impl Session<'_> {
    pub fn audit(&self, arguments: Audit) -> Result<()> {
        let recordings = self.list(&arguments.recordings.paths, &arguments.recordings.part)?;
        let recordings = Filter::apply(&arguments.filters.filters, recordings, |recording| recording)?;
        let findings = audit(&recordings, &arguments.system.system.into(), &self.context)?;
        self.print(&findings, || {
            let text: String = findings.iter().map(finding).collect();
            format!("{text}{} finding(s) in {} recording(s).", findings.len(), recordings.len())
        })
    }

    pub fn group(&self, arguments: Group) -> Result<()> {
        let Group { recordings, population, filters, system, disguise, one_speaker, out } = arguments;
        let archive = Archive {
            recordings: self.list(&recordings.paths, &recordings.part)?,
            population: PopulationChoice { path: Some(population), filters: filters.filters, ..Default::default() },
            system: system.system.into(),
            disguise: disguise.unwrap_or_default(),
            one_speaker,
        };
        out.iter().try_for_each(|out| self.claim_folder(out))?;
        let grouping = group(&archive, &self.context)?;
        let out = out.map_or_else(|| new_results_folder("group"), Ok)?;
        grouping.write(&out, &self.context)?;
        let report = format!("Report: {}", out.join("report.html").display());
        if self.json {
            self.context.monitor.note(&report);
        }
        self.print(&grouping, || groups(&grouping) + &report)
    }
}
