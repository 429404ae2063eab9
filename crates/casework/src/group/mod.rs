//! Which of some recordings may be one person's: every pair's ratio, as a comparison gives it, and proposed groups.

mod files;
mod joining;

use rayon::prelude::*;
use serde::Serialize;
use unguise_corpus::{Context, Error, Recording, Result};
use unguise_report::{Exhibit, Outcome, PopulationFacts, Refusal, SystemFacts};

use crate::admit::admit_questioned;
use crate::calibrate::calibrate;
use crate::describe::{Described, describe};
use crate::estimator::Logistic;
use crate::findings::with_a_share;
use crate::likeness::Square;
use crate::reference::Reference;
use crate::weigh::Weighing;
use crate::{Checks, DisguiseChoice, Method, PopulationChoice, Request, Sides, SystemChoice};

/// The pairs grow with the square of this, and a larger heat map could not be read.
const MAX_RECORDINGS: usize = 500;

#[derive(Clone, Default)]
pub struct Archive {
    pub recordings: Vec<Recording>,
    pub population: PopulationChoice,
    pub system: SystemChoice,
    /// The voice of every recording.
    pub disguise: DisguiseChoice,
    pub one_speaker: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Grouping {
    pub system: SystemFacts,
    pub population: PopulationFacts,
    pub recordings: Vec<Exhibit>,
    /// The most probable voice of each.
    pub voices: Vec<String>,
    /// Each two recordings once, with the earlier as `questioned` and the later as `suspect`.
    pub pairs: Vec<Pair>,
    /// The ratio that two recordings need in order to be joined.
    pub needed_ratio: f64,
    /// Indexes in `recordings`. Each is in one group, which may have no other.
    pub groups: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    /// Indexes in `recordings`.
    pub questioned: usize,
    pub suspect: usize,
    #[serde(flatten)]
    pub outcome: PairOutcome,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum PairOutcome {
    Weighed(unguise_evidence::validation::Evidence),
    Refused { refusal: Refusal },
}

impl Pair {
    fn new(pair: Sides<usize>, outcome: Outcome) -> Self {
        let outcome = match outcome {
            Outcome::Weighed { evidence, .. } => PairOutcome::Weighed(evidence),
            Outcome::Refused { refusal } => PairOutcome::Refused { refusal },
        };
        Pair { questioned: pair.questioned.min(pair.known), suspect: pair.questioned.max(pair.known), outcome }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        if let PairOutcome::Refused { refusal } = &self.outcome { Some(refusal) } else { None }
    }

    pub fn log10_lr(&self) -> Option<f64> {
        if let PairOutcome::Weighed(evidence) = &self.outcome { Some(evidence.log10_lr.log10()) } else { None }
    }
}

/// The groups of the recordings, and the ratio that they were joined by. A refused pair counts as a ratio of 1.
fn joined(pairs: &[Pair], order: &[usize]) -> (Vec<Vec<usize>>, f64) {
    let count = order.len();
    let mut ranks = vec![0; count];
    order.iter().enumerate().for_each(|(rank, &recording)| ranks[recording] = rank);
    let mut values = vec![0.0; count * count];
    for pair in pairs {
        let [a, b] = [pair.questioned, pair.suspect].map(|recording| ranks[recording]);
        [a * count + b, b * count + a]
            .into_iter()
            .for_each(|place| values[place] = pair.log10_lr().unwrap_or(0.0) as f32);
    }
    let square = Square::new(count, values);
    let odds = joining::odds_against(&square);
    let mut groups = joining::groups(square, odds);
    for group in &mut groups {
        group.iter_mut().for_each(|member| *member = order[*member]);
        group.sort_unstable();
    }
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0]));
    (groups, odds)
}

fn weighed(sides: &Sides<Vec<Described>>, method: &Method, context: &Context) -> Result<Grouping> {
    let all = &sides.questioned;
    // Which of two recordings is taken as the known one follows from their content. That halves the calibrations.
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by_key(|&one| (all[one].settings.first(), all[one].side.clips[0].survey.content));
    let ordered = (0..all.len()).flat_map(|rank| (0..rank).map(move |before| [rank, before]));
    let ordered = Vec::from_iter(ordered.map(|[a, b]| Sides { questioned: order[a], known: order[b] }));
    let admitted = sides.map(|sides| Vec::from_iter(sides.iter().map(|described| &described.side)));
    let refusal = Checks::CASEWORK.of_pairs(&admitted);
    let sound = ordered.iter().copied().filter(|&pair| refusal(pair).is_none());
    let reference = Reference::for_pairs(sides, sound, method, &Logistic, context)?;
    let calibrations = calibrate(&reference, context)?;
    let weighing = Weighing { sides, reference: &reference, calibrations: &calibrations, scale: &Default::default() };
    let weigh = |&pair: &Sides<usize>| {
        Pair::new(pair, refusal(pair).map_or_else(|| weighing.outcome(pair), |refusal| Outcome::Refused { refusal }))
    };
    let mut pairs: Vec<Pair> = ordered.par_iter().map(weigh).collect();
    pairs.sort_by_key(|pair| (pair.questioned, pair.suspect));
    let (groups, needed_ratio) = joined(&pairs, &order);
    Ok(Grouping {
        system: method.system_facts(&with_a_share(&reference.members, &mut calibrations.into_facts())),
        population: method.population.facts(),
        recordings: all.iter().flat_map(|one| one.side.exhibits.clone()).collect(),
        voices: all.iter().map(|one| one.voices[0].voice.name().into()).collect(),
        pairs,
        needed_ratio,
        groups,
    })
}

/// Weighs each two recordings of an `archive`, whatever speakers they are said to be of, and proposes groups.
pub fn group(archive: &Archive, context: &Context) -> Result<Grouping> {
    let count = archive.recordings.len();
    if !(2..=MAX_RECORDINGS).contains(&count) {
        return Err(Error::Request(format!("grouping takes 2 to {MAX_RECORDINGS} recordings, and {count} were given")));
    }
    let (population, system) = archive.population.open(&archive.system, context)?;
    let method = &Method::standard(&system, &population)?;
    let Archive { disguise, one_speaker, .. } = *archive;
    let request = &Request { questioned: archive.recordings.clone(), disguise, one_speaker, ..Default::default() };
    let questioned = admit_questioned(request, method, Checks::CASEWORK, context)?;
    let described = describe(Sides { questioned, known: Vec::new() }, request, method, context)?.questioned;
    weighed(&Sides { questioned: described.clone(), known: described }, method, context)
}
