//! The figures of spoofed trials. As in ASVspoof, they are the nontargets, and the targets stay the same.

use std::collections::BTreeMap;

use serde::Serialize;
use unguise_evidence::Classes;
use unguise_evidence::resampling::Owned;
use unguise_formats::trials::Label;

use super::{Evaluation, Figures, Trials};

#[derive(Serialize)]
pub struct Spoofs {
    #[serde(flatten)]
    pub all: Figures,
    /// With the other speakers' trials as nontargets too.
    pub pooled: Figures,
    /// Each attack against all the targets, and each group against its own.
    pub attacks: BTreeMap<String, Figures>,
    pub groups: BTreeMap<String, Figures>,
}

impl Spoofs {
    pub(super) fn of(trials: &Trials, prior: f64) -> Self {
        let figures = |keeps: &dyn Fn(usize, Label) -> bool| {
            let mut classes = Classes::<Vec<Owned>>::default();
            for (row, &label) in trials.labels.iter().enumerate().filter(|&(row, &label)| keeps(row, label)) {
                classes
                    .of_mut(label == Label::Target)
                    .push(Owned { value: trials.scores[row], owner: trials.owner(row) });
            }
            Figures::of(classes, prior)
        };
        let of_attack = |(attack, name): (&u32, &String)| {
            let is_own = |row, label| label == Label::Spoof && trials.attacks.get(&row) == Some(attack);
            (name.clone(), figures(&|row, label| label == Label::Target || is_own(row, label)))
        };
        let of_group = |(&group, name): (&u32, &String)| {
            (name.clone(), figures(&|row, label| label != Label::Nontarget && trials.groups[row] == group))
        };
        Spoofs {
            all: figures(&|_, label| label != Label::Nontarget),
            pooled: figures(&|_, _| true),
            attacks: trials.attack_names.iter().map(of_attack).collect(),
            groups: trials.group_names.iter().map(of_group).filter(|(_, own)| own.nontargets > 0).collect(),
        }
    }
}

impl Evaluation {
    /// The figures of all the spoofs, of each attack and each group, and of spoofs and other speakers together.
    pub fn spoofed_rows(&self) -> Vec<(String, &Figures)> {
        let Some(Spoofs { all, pooled, attacks, groups }) = &self.spoofs else { return Vec::new() };
        let mut rows = vec![("spoofs".into(), all)];
        rows.extend(attacks.iter().map(|(name, figures)| (format!("spoofs by {name}"), figures)));
        rows.extend(groups.iter().map(|(name, figures)| (format!("spoofs in {name}"), figures)));
        rows.push(("spoofs + others".into(), pooled));
        rows
    }
}
