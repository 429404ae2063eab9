//! The calibrations that a pair needs: one for each pair of voices that it may be in.

use unguise_corpus::Voice;

use crate::describe::Described;
use crate::sides::pairs;
use crate::{Policy, Setting, Sides};

/// What one calibration is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellId {
    pub settings: Sides<Setting>,
    /// Both sides declare one and the same session.
    pub same_day: bool,
}

/// A pair in one voice on each side.
#[derive(Clone, Copy)]
pub struct Supposition {
    pub voices: Sides<Voice>,
    pub probability: f64,
    /// Absent if the population cannot be brought to it.
    pub cell: Option<CellId>,
}

/// Most probable first, with probabilities that sum to 1. The sides' voices are taken to be independent.
pub fn suppositions(sides: Sides<&Described>, policy: &Policy) -> Vec<Supposition> {
    let mut sessions = sides.iter().flat_map(|described| &described.side.takes).map(|take| take.session.as_ref());
    let same_day = sessions.next().flatten().is_some_and(|first| sessions.all(|session| session == Some(first)));
    let indexes = sides.map(|described| Vec::from_iter(0..described.voices.len()));
    let suppose = |index: Sides<usize>| {
        let plausible = Sides::from_fn(|role| sides[role].voices[index[role]]);
        let settings = Sides::from_fn(|role| sides[role].settings[index[role]].ok_or(())).transpose().ok();
        Supposition {
            voices: plausible.map(|one| one.voice),
            probability: plausible.questioned.probability * plausible.known.probability,
            cell: settings.map(|settings| CellId { settings, same_day }),
        }
    };
    let mut all = Vec::from_iter(pairs(indexes.map(Vec::as_slice)).map(suppose));
    all.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    all.truncate(all.partition_point(|one| one.probability >= policy.min_voice_probability).max(1));
    let total: f64 = all.iter().map(|one| one.probability).sum();
    all.into_iter().map(|one| Supposition { probability: one.probability / total, ..one }).collect()
}

/// One cell of a mixture, and the share of the validation's trials that are truly in its voices, in steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub steps: u8,
    pub cell: CellId,
}

/// Several cells whose ratios are mixed, which is validated as a whole. The part with the largest share comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mixture(pub Vec<Part>);

impl Mixture {
    /// `None` unless several of the `suppositions` can be weighed.
    pub fn of(suppositions: &[Supposition], policy: &Policy) -> Option<Self> {
        let weighable = Vec::from_iter(suppositions.iter().filter_map(|one| Some((one.cell?, one.probability))));
        weighable.get(1)?;
        let total: f64 = weighable.iter().map(|one| one.1).sum();
        let part = |&(cell, probability): &(CellId, f64)| Part {
            steps: (probability / total * f64::from(policy.share_steps)).round() as u8,
            cell,
        };
        let mut parts = Vec::from_iter(weighable.iter().map(part));
        parts[0].steps = parts[0].steps.max(1);
        parts.sort_by(|a, b| b.cmp(a));
        Some(Mixture(parts))
    }

    /// One cell alone, as a mixture of one.
    pub fn only(cell: CellId) -> Self {
        Mixture(vec![Part { steps: 1, cell }])
    }

    /// The cells whose trials validate it, each with its share.
    pub fn truths(&self) -> impl Iterator<Item = (CellId, f64)> {
        let total: u8 = self.0.iter().map(|part| part.steps).sum();
        self.0
            .iter()
            .filter(|part| part.steps > 0)
            .map(move |part| (part.cell, f64::from(part.steps) / f64::from(total)))
    }
}
