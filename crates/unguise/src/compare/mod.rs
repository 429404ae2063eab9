//! The main job: questioned recordings against suspects, each pair to a likelihood ratio or a reasoned refusal.

mod case;
mod files;
mod party;
mod weighing;

use rayon::prelude::*;
use unguise_evidence::VerbalScale;
use unguise_evidence::allowance::Allowances;
use unguise_report::{Comparison, Details, FORMAT, Findings, Outcome, Suspect};

use crate::recording::speakers;
use crate::screening::{DisguiseChoice, Screener};
use crate::speech::{Clip, Copies, survey, without_copies};
use crate::{Context, Error, Population, Recording, Result, System};
pub use case::{Case, PopulationChoice, read_scale};
pub use files::write;
use party::Party;
use weighing::Weighing;

/// More pairs than this are refused: their findings would not fit in memory.
pub const MAX_PAIRS: usize = 2_000_000;

/// What evidence is weighed with.
pub struct Method<'a> {
    pub system: &'a System,
    pub population: &'a Population,
    pub allowances: &'a Allowances,
    pub screener: &'a Screener,
}

/// The recordings of a case, and the words that go around its result.
#[derive(Clone, Default)]
pub struct Request {
    pub questioned: Vec<Recording>,
    /// Those with no `speaker` are one person, named `suspect`.
    pub known: Vec<Recording>,
    pub disguise: DisguiseChoice,
    pub details: Details,
    pub scale: VerbalScale,
}

/// Compares every questioned recording with every suspect. No pair's result depends on the other pairs.
pub fn compare(request: &Request, method: &Method, context: &Context) -> Result<Findings> {
    request.scale.check().map_err(|cause| Error::Request(cause.to_string()))?;
    let people = speakers(&request.known, |_| "suspect".into());
    match request.questioned.len() * people.len() {
        0 => return Err(Error::Request("a comparison needs a questioned recording and a suspect's recording".into())),
        1..=MAX_PAIRS => {}
        pairs => {
            return Err(Error::Request(format!("{pairs} pairs are more than the {MAX_PAIRS} that one run compares")));
        }
    }
    let clips = survey(
        "reading the case",
        &[&request.questioned[..], &request.known].concat(),
        method.system.detector(),
        context,
    )?;
    let (questioned_clips, known_clips) = clips.split_at(request.questioned.len());
    let (in_population, in_known) =
        rayon::join(|| Copies::among(method.population.clips()), || Copies::among(known_clips));
    let party = |role: &str, clips: Vec<Clip>| {
        let exhibits = clips.iter().map(Clip::exhibit).collect();
        let (clips, notes) = without_copies(clips, |_| String::new())?;
        Ok(Party::new(role, exhibits, &clips, notes, method.population, &in_population))
    };
    let questioned = questioned_clips.par_iter().map(|clip| party("the questioned recording", vec![clip.clone()]));
    let mut questioned: Vec<Party> = questioned.collect::<Result<_>>()?;
    let suspects = people
        .par_iter()
        .map(|(_, own)| party("the suspect", own.iter().map(|&index| known_clips[index].clone()).collect()));
    let suspects: Vec<Party> = suspects.collect::<Result<_>>()?;

    let screenings = method.screener.screen_all(&request.questioned, method.population.women(), context)?;
    for (party, screening) in questioned.iter_mut().zip(&screenings) {
        party.voices = request.disguise.voices(screening.as_ref());
    }
    let weighing = Weighing::new(&questioned, &suspects, method, context)?;
    let compare_row = |(row, one): (usize, &Party)| {
        let copies = in_known.of(&questioned_clips[row]);
        let compare_pair = |(column, other): (usize, &Party)| {
            let copy = copies.iter().find(|copy| people[column].1.contains(copy)).map(|&copy| &known_clips[copy]);
            let outcome = match one.refusal_with(other, copy) {
                Some(refusal) => Outcome::Refused { refusal },
                None => weighing.outcome(row, column, &request.scale),
            };
            Comparison { questioned: row, suspect: column, outcome }
        };
        suspects.iter().enumerate().map(compare_pair).collect::<Vec<_>>()
    };
    let comparisons = questioned.par_iter().enumerate().flat_map_iter(compare_row).collect();
    let calibrations = weighing.into_calibrations();
    Ok(Findings {
        disguise: request.disguise.into(),
        screenings,
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        details: request.details.clone(),
        scale: request.scale.clone(),
        system: method.system.facts(),
        allowances: method.allowances.clone(),
        population: method.population.facts(),
        questioned: questioned.into_iter().flat_map(|party| party.exhibits).collect(),
        suspects: (people.into_iter().zip(suspects))
            .map(|((name, _), party)| Suspect { name, recordings: party.exhibits, notes: party.notes })
            .collect(),
        calibrations,
        comparisons,
    })
}
