//! The main job: questioned recordings against suspects, each pair to a likelihood ratio or a reasoned refusal.

mod case;
mod case_edit;
mod case_file;
mod files;
mod party;
mod sensitivity;
mod weighing;

use rayon::prelude::*;
use unguise_evidence::VerbalScale;
use unguise_evidence::allowance::Allowances;
use unguise_report::{Comparison, Details, Estimator, Exhibit, FEW_PAIRS, FORMAT, Findings, Outcome, Suspect};

use crate::recording::speakers;
use crate::screening::{DisguiseChoice, Screener, is_extreme};
use crate::speakers::second_voice_s;
use crate::speech::{Clip, Copies, survey, without_copies};
use crate::{Context, Error, Population, Recording, Result, System, builtin};
pub use case::{Case, PopulationChoice};
pub(crate) use case_file::check_format;
pub use case_file::{CaseFile, Item, read_scale};
pub use files::{restored_wav, table, write};
use party::{Party, Reference};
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

impl Method<'_> {
    /// Does `work` with the built-in allowances and screening.
    pub(crate) fn standard<T>(
        system: &System,
        population: &Population,
        work: impl FnOnce(&Method) -> Result<T>,
    ) -> Result<T> {
        work(&Method { system, population, allowances: &builtin::allowances(), screener: &builtin::screener()? })
    }
}

/// The recordings of a case, and the words that go around its result.
#[derive(Clone, Default)]
pub struct Request {
    pub questioned: Vec<Recording>,
    /// Those with no `speaker` are one person, named `suspect`.
    pub known: Vec<Recording>,
    pub disguise: DisguiseChoice,
    pub estimator: Estimator,
    /// The examiner has found that each recording holds one speaker, whatever the check for a second voice says.
    pub one_speaker: bool,
    /// For studies, never for cases: the population is used as it was recorded, and no pair is refused for a second
    /// voice, for shared speech or for being atypical.
    pub laboratory: bool,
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
    if let Some(other) = request
        .questioned
        .iter()
        .chain(&request.known)
        .find(|recording| recording.is_audio() != method.system.takes_audio())
    {
        return Err(crate::system::other_kind(other));
    }
    if request.estimator == Estimator::Sources && (method.population.is_generic() || !method.system.takes_audio()) {
        return Err(Error::Request(
            "the 2004 estimator needs the audio of the suspect and of the population\n  give --population".into(),
        ));
    }
    let clips = survey(
        "reading the case",
        &[&request.questioned[..], &request.known].concat(),
        method.system.detector(),
        context,
    )?;
    let (questioned_clips, known_clips) = clips.split_at(request.questioned.len());
    let (reference, in_questioned) = (Reference::new(method.population), Copies::among(questioned_clips));
    let party = |role: &str, clips: Vec<Clip>| {
        let exhibit = |clip: &Clip| {
            let second_voice_s =
                if request.laboratory { None } else { second_voice_s(clip, &method.screener.system, context)? };
            Ok(Exhibit { second_voice_s, ..clip.exhibit() })
        };
        let (exhibits, (distinct, notes)) =
            (clips.iter().map(exhibit).collect::<Result<_>>()?, without_copies(clips.clone(), |_| String::new())?);
        let mut party = Party::new(role, exhibits, &distinct, notes, &reference);
        if !request.one_speaker {
            party.refuse_second_voice(&clips);
        }
        Ok(if request.laboratory { Party { condition: Default::default(), ..party } } else { party })
    };
    let (screenings, questioned): (Vec<_>, Vec<_>) = (context.map("screening", questioned_clips, |clip| {
        let screening = method.screener.screen(clip, method.population.women(), context)?;
        let (voices, extreme) = (
            request.disguise.voices(screening.as_ref()),
            !request.laboratory && screening.as_ref().is_some_and(is_extreme),
        );
        Ok((screening, Party { voices, extreme, ..party("the questioned recording", vec![clip.clone()])? }))
    })?)
    .into_iter()
    .unzip();
    let suspects = context.map("listening for other voices", &people, |(_, own)| {
        party("the suspect", own.iter().map(|&index| known_clips[index].clone()).collect())
    })?;
    // For each known recording, the questioned ones that hold the same speech.
    let copies: Vec<Vec<usize>> = known_clips
        .par_iter()
        .map(|clip| if request.laboratory { Vec::new() } else { in_questioned.of(clip) })
        .collect();

    let mut weighing = Weighing::new(&questioned, &suspects, method, request.estimator, context)?;
    if request.laboratory {
        weighing.max_atypicality = f64::INFINITY;
    }
    let compare_pair = |place: usize| {
        let (row, column) = (place / suspects.len(), place % suspects.len());
        let copy =
            people[column].1.iter().find(|&&index| copies[index].contains(&row)).map(|&index| &known_clips[index]);
        let outcome = match questioned[row].refusal_with(&suspects[column], copy) {
            Some(refusal) => Outcome::Refused { refusal },
            None => weighing.outcome(row, column, &request.scale),
        };
        Comparison { questioned: row, suspect: column, outcome, sensitivity: None }
    };
    let mut comparisons: Vec<Comparison> =
        (0..questioned.len() * suspects.len()).into_par_iter().map(compare_pair).collect();
    if comparisons.len() <= FEW_PAIRS && !request.laboratory {
        sensitivity::add(&mut comparisons, &weighing, &reference, request, context)?;
    }
    let calibrations = weighing.into_calibrations();
    Ok(Findings {
        disguise: request.disguise.into(),
        estimator: request.estimator,
        one_speaker: request.one_speaker,
        places: Default::default(),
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
