//! A cell's trials, and its guests and the case observed beside them: by every engine, under every restoration.

use std::borrow::Cow;

use rayon::prelude::*;
use unguise_corpus::{Take, Treatment};
use unguise_engines::Representation;
use unguise_evidence::Score;
use unguise_evidence::fusion::Fusion;
use unguise_evidence::validation::{FOLDS, Observation, Observed, Trial, fold, fold_pairs};
use unguise_systems::Member;
use unguise_systems::represent::Representations;

use super::layout::Layout;
use super::scores::{Block, ScoreMatrix};
use super::units::{Unit, trials};
use crate::Sides;
use crate::estimator::Material;
use crate::sides::{Role, pairs};

const UNSEEN: Observation = Observation { score: Score(f64::NEG_INFINITY), atypicality: 0.0 };

pub struct Observations {
    /// Each of the population's units and guests against each, row by row, without the folds of their two speakers.
    pub population: Vec<Observation>,
    /// The number of columns in that.
    pub width: usize,
    /// Each questioned side of the cell against each suspect, row by row.
    pub case: Vec<Observed>,
    /// The shifts that gave each of those its score, in half semitones.
    pub restorations: Vec<Sides<i8>>,
}

pub struct Trials {
    pub trials: Vec<Trial>,
    /// Where each lies among the population's observations.
    pub places: Vec<usize>,
    pub observations: Observations,
    /// Of each engine, summing to 1.
    pub engine_weights: Vec<f64>,
}

/// The speaker of each unit of the population and each guest.
fn speakers(layout: &Layout) -> Sides<Vec<usize>> {
    layout.units.map(|units| units.iter().map_while(|unit| unit.speaker).collect())
}

impl Observations {
    /// Of a questioned and a known unit of the population or its guests.
    pub fn at(&self, pair: Sides<usize>) -> Observation {
        self.population[pair.questioned * self.width + pair.known]
    }

    /// `observe` gives the observations of some blocks with a cohort.
    fn cross_validated(
        layout: &Layout,
        shifts: Sides<i8>,
        matrix: &ScoreMatrix,
        observe: impl Fn(&[&Block], &Block) -> Vec<Vec<Observation>> + Sync,
    ) -> Self {
        let speakers = speakers(layout);
        let case: Block = Sides::from_fn(|role| (speakers[role].len()..layout.units[role].len()).collect());
        let of_folds = |folds: [usize; 2]| {
            let is_inside = |speaker: usize| folds.contains(&fold(speaker));
            let block: Block =
                speakers.map(|speakers| (0..speakers.len()).filter(|&index| is_inside(speakers[index])).collect());
            let blocks = [&block, &case];
            let observed = observe(
                &blocks[..if folds[0] == folds[1] { 2 } else { 1 }],
                &matrix.cohort(|speaker| !is_inside(speaker)),
            );
            (folds, block, observed)
        };
        let whole = observe(&[&case], &matrix.cohort(|_| true)).remove(0);
        let width = speakers.known.len();
        let mut all = Observations {
            population: vec![UNSEEN; speakers.questioned.len() * width],
            width,
            restorations: vec![shifts; whole.len()],
            case: whole.into_iter().map(|whole| Observed { whole, without_fold: [UNSEEN; FOLDS] }).collect(),
        };
        for (folds, block, observed) in fold_pairs().into_par_iter().map(of_folds).collect::<Vec<_>>() {
            for (pair, &observation) in pairs(block.map(Vec::as_slice)).zip(&observed[0]) {
                if folds[0] == folds[1]
                    || fold(speakers.questioned[pair.questioned]) != fold(speakers.known[pair.known])
                {
                    all.population[pair.questioned * width + pair.known] = observation;
                }
            }
            for (pair, &observation) in all.case.iter_mut().zip(observed.get(1).into_iter().flatten()) {
                pair.without_fold[folds[0]] = observation;
            }
        }
        all
    }

    /// By one engine, with one restoration of each side.
    fn restored(layout: &Layout, member: &Member, shifts: Sides<i8>, representations: &Representations) -> Self {
        let get = |(take, treatment): (&Take, Treatment)| representations.get(member, take, treatment);
        let versions = |role: Role, unit: &Unit<'_>| {
            Vec::from_iter(layout.versions(role, *unit, shifts[role]).into_iter().map(get))
        };
        let row = |unit| match &versions(Role::Questioned, unit)[..] {
            [only] => Cow::Borrowed(*only),
            several => Cow::Owned(Representation(member.engine.enrol(several).0)),
        };
        let rows = Vec::from_iter(layout.units.questioned.iter().map(row));
        let columns = layout.units.known.iter().map(|unit| member.engine.enrol(&versions(Role::Known, unit))).collect();
        let own = layout.own_units().map(|units| units.iter().filter_map(|unit| unit.speaker).collect());
        let matrix = ScoreMatrix::new(
            member,
            rows.iter().map(Cow::as_ref).collect(),
            columns,
            own,
            layout.disguised(),
            &layout.method.policy,
        );
        let sessions = |column: usize| {
            let versions = layout.versions(Role::Known, layout.units.known[column], shifts.known);
            let parts = |&(take, treatment): &(&Take, Treatment)| {
                Vec::from_iter(layout.estimator.parts(treatment).into_iter().map(|part| get((take, part))))
            };
            versions
                .chunk_by(|a, b| a.0.session == b.0.session)
                .map(|day| day.iter().flat_map(parts).collect())
                .collect()
        };
        let material = Material {
            engine: &*member.engine,
            rows: &matrix.rows,
            columns: &matrix.columns,
            speakers: &matrix.speakers,
            owners: &speakers(layout),
            sessions: &sessions,
        };
        let ratios = layout.estimator.ratios(material, layout.method);
        Self::cross_validated(layout, shifts, &matrix, |blocks, cohort| {
            let mut observed = matrix.observe(blocks, cohort);
            if let Some(ratio) = &ratios {
                let places = blocks.iter().flat_map(|block| pairs(block.map(Vec::as_slice)));
                observed.iter_mut().flatten().zip(places).for_each(|(one, pair)| one.score = ratio(pair));
            }
            observed
        })
    }

    /// The higher score of two restorations, pair by pair. An impostor gets the same second chance as a suspect.
    fn best(mut self, other: Self) -> Self {
        let keep_higher = |own: &mut Observation, other: Observation| {
            let is_higher = other.score > own.score;
            *own = if is_higher { other } else { *own };
            is_higher
        };
        for (own, other) in self.population.iter_mut().zip(other.population) {
            keep_higher(own, other);
        }
        for (place, (own, observed)) in self.case.iter_mut().zip(other.case).enumerate() {
            if keep_higher(&mut own.whole, observed.whole) {
                self.restorations[place] = other.restorations[place];
            }
            for (own, other) in own.without_fold.iter_mut().zip(observed.without_fold) {
                keep_higher(own, other);
            }
        }
        self
    }

    /// Each engine's observations as one, with the restorations of the engine that counts most.
    fn fused(layout: &Layout, engines: Vec<Self>, fusion: &Fusion) -> Self {
        let speakers = speakers(layout);
        let of_population = |(place, pair): (usize, Sides<usize>)| {
            fusion.apply(Some([pair.questioned, pair.known]), |engine| engines[engine].population[place])
        };
        let of_case = |place: usize| Observed {
            whole: fusion.apply(None, |engine| engines[engine].case[place].whole),
            without_fold: std::array::from_fn(|fold| {
                fusion.apply(Some([fold; 2]), |engine| engines[engine].case[place].without_fold[fold])
            }),
        };
        let (leading, _) =
            engines.iter().zip(&fusion.weights).max_by(|a, b| a.1.total_cmp(b.1)).expect("there is an engine");
        Observations {
            population: pairs(speakers.map(Vec::as_slice)).enumerate().map(of_population).collect(),
            width: leading.width,
            case: (0..leading.case.len()).map(of_case).collect(),
            restorations: leading.restorations.clone(),
        }
    }
}

impl Trials {
    pub fn of(layout: &Layout, members: &[Member], representations: &Representations) -> Self {
        let search = |member| {
            let shifts = pairs(layout.id.settings.map(|setting| setting.voice.restorations()));
            shifts
                .map(|shifts| Observations::restored(layout, member, shifts, representations))
                .reduce(Observations::best)
                .expect("zero is a shift")
        };
        let mut engines = Vec::from_iter(members.iter().map(search));
        let (trials, pairs) = trials(layout.own_units(), layout.id.same_day, layout.method.population);
        let width = speakers(layout).known.len();
        let places = Vec::from_iter(pairs.into_iter().map(|pair| pair.questioned * width + pair.known));
        if layout.estimator.gives_ratios() {
            return Trials { trials, places, observations: engines.remove(0), engine_weights: vec![1.0] };
        }
        let scores = |engine: &Observations| places.iter().map(|&place| engine.population[place].score.0).collect();
        let fusion =
            Fusion::fit(&trials, &Vec::from_iter(engines.iter().map(scores)), layout.method.policy.fusion_gain);
        Trials {
            trials,
            places,
            observations: Observations::fused(layout, engines, &fusion),
            engine_weights: fusion.weights,
        }
    }
}
