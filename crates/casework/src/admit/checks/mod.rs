//! The reasons for refusing a side or a pair before any score is computed. Each check is a file, listed here.

mod copy;
mod labels;
mod language;
mod noise;
mod population;
mod same_speech;
mod second_voice;
mod speech;
mod stray;
mod training;

use unguise_corpus::{Context, Result};
use unguise_report::Refusal;

use super::Side;
use crate::{Method, Sides};

/// It may also write what it finds into the side's exhibits.
type SideCheck = fn(&mut Side, &Method, &Context) -> Result<Option<Refusal>>;
/// It sees all the suspects at once, so that they can share its work on the population.
type SuspectsCheck = fn(&mut [Side], &Method, &Context) -> Result<()>;
/// Why the sides with these two indexes cannot be compared with each other.
pub type PairRefusal<'a> = Box<dyn Fn(Sides<usize>) -> Option<Refusal> + Sync + 'a>;
/// It sees all the sides at once, so that a large batch can be indexed.
type PairCheck = for<'a> fn(&'a Sides<Vec<&'a Side>>) -> PairRefusal<'a>;

/// The first check that fails gives the reason.
#[derive(Clone, Copy)]
pub struct Checks {
    sides: &'static [SideCheck],
    suspects: &'static [SuspectsCheck],
    pairs: &'static [PairCheck],
}

impl Checks {
    pub const CASEWORK: Checks = Checks {
        sides: &[speech::check, noise::check, population::check, copy::check, labels::check, second_voice::check],
        suspects: &[stray::check, training::check],
        pairs: &[same_speech::check, language::check],
    };
    /// The 2004 paper tests speakers on the speech that they were enrolled with, and its corpus has no second voices.
    pub const STUDY: Checks = Checks {
        sides: &[speech::check, noise::check, population::check, copy::check, labels::check],
        suspects: &[],
        pairs: &[language::check],
    };
    /// For a part of a side that has passed the others.
    pub(crate) const PART: Checks = Checks { sides: &[speech::check, noise::check], suspects: &[], pairs: &[] };

    pub(crate) fn apply(&self, mut side: Side, method: &Method, context: &Context) -> Result<Side> {
        for check in self.sides {
            let refusal = check(&mut side, method, context)?;
            side.refusal = side.refusal.or(refusal);
        }
        Ok(side)
    }

    pub(crate) fn apply_to_suspects(&self, suspects: &mut [Side], method: &Method, context: &Context) -> Result<()> {
        self.suspects.iter().try_for_each(|check| check(suspects, method, context))
    }

    /// Why a pair is refused, for the sake of either side or of both together.
    pub(crate) fn of_pairs<'a>(&self, sides: &'a Sides<Vec<&'a Side>>) -> PairRefusal<'a> {
        let checks = Vec::from_iter(self.pairs.iter().map(|check| check(sides)));
        Box::new(move |pair| {
            let own = sides.roles().find_map(|(role, sides)| sides[pair[role]].refusal.clone());
            own.or_else(|| checks.iter().find_map(|check| check(pair)))
        })
    }
}
