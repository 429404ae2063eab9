//! The population in the conditions of a case: its calibration trials, and the case observed beside them.

use unguise_engines::Disguised;
use unguise_evidence::allowance::Allowances;
use unguise_evidence::fusion::{Fused, fuse};
use unguise_evidence::validation::{Observation, Trial, Validated};
use unguise_report::{Calibrated, Estimator, Side};

use super::Population;
use super::board::{Block, Board};
use super::doubts::doubts;
use super::layout::Layout;
use super::sources::{Material, Sources};
use crate::screening::voice_name;
use crate::speech::{Condition, Representations, Take};
use crate::system::Member;
use crate::{Digest, Error, Result, System};

/// The case's side of a panel: questioned takes, and each suspect's takes.
#[derive(Default)]
pub struct Subjects<'a> {
    pub questioned: Vec<&'a Take>,
    pub suspects: Vec<&'a [Take]>,
}

/// A calibration, and the observation of each questioned take against each suspect, row by row.
pub struct Panel {
    pub validated: Validated,
    pub facts: Calibrated,
    pub observations: Vec<Observation>,
    /// The shift that gave each observation under the first engine, in half semitones.
    pub restorations: Vec<i8>,
}

/// One engine's trials and case observations.
struct Observed {
    trials: Vec<Trial>,
    observations: Vec<Observation>,
    restorations: Vec<i8>,
}

impl Observed {
    /// The higher score of two restorations, pair by pair. An impostor gets the same second chance as a suspect.
    fn best(mut self, other: Observed) -> Observed {
        for (own, other) in self
            .trials
            .iter_mut()
            .zip(other.trials)
            .filter(|(own, other)| other.observation.score > own.observation.score)
        {
            *own = other;
        }
        for (place, (own, observation)) in self.observations.iter_mut().zip(other.observations).enumerate() {
            if observation.score > own.score {
                (*own, self.restorations[place]) = (observation, other.restorations[place]);
            }
        }
        self
    }
}

/// What every panel of a batch is made with.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub system: &'a System,
    pub representations: &'a Representations,
    pub allowances: &'a Allowances,
    pub estimator: Estimator,
}

/// The conditions in which a speaker is enrolled, given those of the questioned and the known speech.
///
/// Under disguise, a wideband system also hears the known speech through the questioned line. That version is more
/// like the questioned speech, the other holds more of the voice, and their mean does better than either.
pub fn enrolment([questioned, known]: [Condition; 2], system: &System, estimator: Estimator) -> Vec<Condition> {
    let gains = questioned.voice.is_some() && known.line.is_none() && system.is_wideband();
    let line = questioned.line.filter(|_| gains && estimator == Estimator::Logistic);
    [known].into_iter().chain(line.map(|_| Condition { line, ..known })).collect()
}

/// One engine's view of the population and the `subjects`, who keep their own voice, noise and length.
fn observe(
    layout: &Layout,
    subjects: &Subjects,
    member: &Member,
    [questioned, known]: [Condition; 2],
    means: Means,
) -> Observed {
    let get = |take: &Take, condition| means.representations.get(member, take, condition);
    let rows = layout.rows.iter().map(|row| get(row.1, questioned));
    let rows = Vec::from_iter(rows.chain(subjects.questioned.iter().map(|take| get(take, questioned.for_case()))));
    let enrolled = || {
        layout
            .columns
            .iter()
            .map(|column| (column.1, known))
            .chain(subjects.suspects.iter().map(|&takes| (takes, known.for_case())))
    };
    let enrol = |(takes, condition): (&[Take], _)| {
        let conditions = enrolment([questioned, condition], means.system, means.estimator);
        let versions = conditions.into_iter().flat_map(|condition| takes.iter().map(move |take| get(take, condition)));
        member.engine.enrol(&Vec::from_iter(versions))
    };
    let columns = Vec::from_iter(enrolled().map(enrol));
    let (row_owners, column_owners) = (
        Vec::from_iter(layout.rows.iter().map(|row| row.0)),
        Vec::from_iter(layout.columns.iter().map(|column| column.0)),
    );
    let owners = [&row_owners[..], &column_owners];
    let sources = (means.estimator == Estimator::Sources).then(|| {
        let sessions = |(takes, condition): (&'_ [Take], Condition)| {
            let quarters = |day: &[Take]| {
                day.iter()
                    .flat_map(|take| {
                        condition.quarters().map(|quarter| means.representations.get(member, take, quarter))
                    })
                    .collect()
            };
            takes.chunk_by(|a, b| a.day == b.day).map(quarters).collect()
        };
        let material = Material {
            engine: &*member.engine,
            rows: &rows,
            columns: &columns,
            owners,
            sessions: enrolled().map(sessions).collect(),
        };
        Sources::new(material, means.allowances)
    });
    let case = Block {
        rows: (layout.rows.len()..rows.len()).collect(),
        columns: (layout.columns.len()..columns.len()).collect(),
    };
    let disguised = match questioned.voice {
        None => Disguised::No,
        Some(_) if layout.rows[0].1.treatment(questioned).extreme => Disguised::Roughly,
        Some(_) => Disguised::Alike,
    };
    let board = Board::new(member, rows, columns, owners, disguised);
    let observe = |block: &Block, cohort: &Block| {
        let (mut observations, width) = (board.observe(block, cohort), block.columns.len());
        if let Some(sources) = &sources {
            (0..observations.len()).for_each(|place| {
                observations[place].score = sources.ratio(block.rows[place / width], block.columns[place % width])
            });
        }
        observations
    };
    let observations = observe(&case, &layout.block(|_| true));
    Observed {
        trials: layout.trials(observe),
        restorations: vec![questioned.restoration; observations.len()],
        observations,
    }
}

impl Population {
    /// Calibrates with the population's takes in `conditions`, questioned then known, and observes the `subjects`.
    pub(crate) fn panel(&self, conditions: [Condition; 2], subjects: &Subjects, means: Means) -> Result<Panel> {
        let ([questioned, known], layout) = (conditions, Layout::new(self, conditions));
        let search = |member| {
            let each =
                questioned.searched().into_iter().map(|one| observe(&layout, subjects, member, [one, known], means));
            each.reduce(Observed::best).expect("there is a condition")
        };
        let mut engines: Vec<Observed> = means.system.members.iter().map(search).collect();
        let restorations = std::mem::take(&mut engines[0].restorations);
        let (mut trials, mut observations): (Vec<_>, Vec<_>) =
            engines.into_iter().map(|engine| (engine.trials, engine.observations)).unzip();
        let fused = match means.estimator {
            Estimator::Logistic => fuse(trials, observations),
            Estimator::Sources => {
                Fused { weights: vec![1.0], trials: trials.remove(0), observations: observations.remove(0) }
            }
        };
        let treated = layout.rows[0].1.treatment(questioned);
        let seed = Digest::of(&self.takes().map(Take::key).collect::<Vec<_>>()).seed();
        let doubts = doubts(self.is_generic(), treated, means.system, means.estimator);
        let validated = Validated::new(&fused.trials, means.allowances, doubts, seed)
            .map_err(|cause| Error::input(&self.name, format!("cannot calibrate {}: {cause}", means.system.name)))?;

        let side = |conditions: &[Condition], units: Vec<&[Take]>| match means.system.takes_audio() {
            true => {
                let speech_s: f64 = units.iter().copied().flatten().map(|take| take.speech_in(conditions[0])).sum();
                let condition = Vec::from_iter(conditions.iter().map(Condition::to_string)).join("; and also ");
                Side { condition, mean_speech_s: speech_s / units.len() as f64 }
            }
            false => Side { condition: "embeddings as they were given".into(), mean_speech_s: 0.0 },
        };
        let facts = Calibrated {
            disguise: voice_name(questioned.voice).into(),
            simulated: treated.voice.is_some(),
            questioned: side(
                &[Condition { voice: treated.voice, ..questioned }],
                layout.rows.iter().map(|row| std::slice::from_ref(row.1)).collect(),
            ),
            known: side(
                &enrolment(conditions, means.system, means.estimator),
                layout.columns.iter().map(|column| column.1).collect(),
            ),
            engine_weights: fused.weights,
            validation: validated.validation.clone(),
        };
        Ok(Panel { validated, facts, observations: fused.observations, restorations })
    }
}
