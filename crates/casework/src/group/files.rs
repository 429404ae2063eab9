//! The files that a grouping leaves: its two tables, and a page with the heat map.

use std::collections::BTreeSet;
use std::path::Path;

use unguise_corpus::output::write_document;
use unguise_corpus::{Context, Result};
use unguise_report::heat_map::heat_map;
use unguise_report::{Cell, Document, Section};

use super::{Grouping, Pair, PairOutcome};

impl Grouping {
    /// Each recording's group, counted from 1.
    fn numbers(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.recordings.len()];
        for (group, number) in self.groups.iter().zip(1..) {
            group.iter().for_each(|&recording| numbers[recording] = number);
        }
        numbers
    }

    fn row(&self, pair: &Pair) -> Vec<Cell> {
        let (ratios, refusal) = match &pair.outcome {
            PairOutcome::Weighed(evidence) => {
                ([evidence.log10_lr, evidence.log10_lr_unbounded].map(|ratio| ratio.log10()), String::new())
            }
            PairOutcome::Refused { refusal } => ([f64::NAN; 2], refusal.to_string()),
        };
        let both = [pair.questioned, pair.suspect];
        let names = both.map(|one| Cell::from(&self.recordings[one].id));
        let voices = both.map(|one| Cell::from(&self.voices[one]));
        [&names[..], &ratios.map(|ratio| Cell::Number(ratio, 2)), &voices, &[refusal.into()]].concat()
    }

    fn groups_section(&self) -> Section {
        let joined = self.groups.iter().filter(|group| group.len() > 1);
        let text = format!(
            "{} of the {} recordings are joined, in {} group(s). Two recordings were joined from a likelihood ratio of \
             {:.0}, which is the estimated odds against any two of these being one person's. A larger group needs its \
             ratios to agree on average. The groups are proposals for an examiner to check, and no evidence: \
             recordings that stay apart may still be one person's, above all if they are disguised.",
            joined.clone().map(Vec::len).sum::<usize>(),
            self.recordings.len(),
            joined.count(),
            self.needed_ratio,
        );
        let row =
            |(exhibit, number): (&unguise_report::Exhibit, usize)| vec![(&exhibit.id).into(), Cell::count(number)];
        let rows = self.recordings.iter().zip(self.numbers()).map(row).collect();
        Section::new("Proposed groups", text).table("groups", "Each recording's group.", "path,group", rows)
    }

    fn ratios_section(&self) -> Section {
        let count = self.recordings.len();
        let mut ratios = vec![None; count * count];
        for pair in &self.pairs {
            ratios[pair.questioned * count + pair.suspect] = pair.log10_lr();
            ratios[pair.suspect * count + pair.questioned] = pair.log10_lr();
        }
        let names = Vec::from_iter(self.recordings.iter().map(|exhibit| exhibit.id.as_str()));
        let figure = heat_map(&names, &self.groups, |a, b| ratios[a * count + b]);
        let refused = self.pairs.iter().filter(|pair| pair.log10_lr().is_none()).count();
        let population = &self.population;
        let text = format!(
            "Each ratio says how much more probable two recordings are if one person spoke both than if two people of \
             the reference population did: {}, {} speakers{}. The system is {}. Disguises that the population lacks \
             are simulated on it. {refused} of the {} pairs were refused, and count as a ratio of 1. The ratios share \
             recordings, so they must not be multiplied. lrs.csv lists them.",
            population.name,
            population.speakers,
            if population.generic { ", generic and for screening only" } else { "" },
            self.system.name,
            self.pairs.len(),
        );
        let columns = "questioned,suspect,log10_lr,log10_lr_unbounded,disguise,suspect_disguise,refusal";
        let caption = "The log10 ratio of each pair. Frames mark the groups, and crosses refused pairs.";
        let mut section = Section::new("Every pair", text).figure("heat-map", caption, figure);
        let reasons = BTreeSet::from_iter(self.pairs.iter().filter_map(Pair::refusal).map(ToString::to_string));
        section.text.extend(reasons.into_iter().map(|reason| format!("Refused: {reason}.")));
        section.data("lrs", columns, self.pairs.iter().map(|pair| self.row(pair)).collect())
    }

    pub fn document(&self) -> Document {
        Document {
            title: "Recordings grouped by voice".into(),
            sections: vec![self.ratios_section(), self.groups_section()],
        }
    }

    /// Writes `lrs.csv`, `groups.csv`, `heat-map.svg` and `report.html` into `folder`.
    pub fn write(&self, folder: &Path, context: &Context) -> Result<()> {
        write_document(&self.document(), folder, context)
    }
}
