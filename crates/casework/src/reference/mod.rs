//! Step 3: the population, brought to each side's state and scored as the case is.
//!
//! A *cell* is one setting for each side. A pair needs one for each pair of voices that it may be in. Where it needs
//! several, the population in each of them is screened too, so that their mixture can be validated.

mod layout;
mod plan;
mod scores;
mod trials;
mod units;

use std::collections::{BTreeMap, BTreeSet};

use unguise_corpus::{Backgrounds, Context, Error, Result, Take, Treatment};
use unguise_features::Disguise;
use unguise_systems::represent::{Representations, Wanted};
use unguise_systems::{Member, screening};

use crate::describe::Described;
use crate::estimator::Estimator;
use crate::sides::{Role, pairs};
use crate::{Method, Sides};
pub use layout::{Cell, Layout};
pub use plan::{CellId, Mixture, Supposition, suppositions};
pub use trials::{Observations, Trials};
pub use units::{Unit, UnitId, trials, units};

pub struct Reference<'a> {
    pub method: &'a Method<'a>,
    pub estimator: &'static dyn Estimator,
    /// The engines that score.
    pub members: Vec<Member>,
    /// Both are in order.
    pub cells: Vec<Cell<'a>>,
    pub mixtures: Vec<Mixture>,
    pub backgrounds: Backgrounds,
    representations: Representations,
}

impl<'a> Reference<'a> {
    /// For every pair of the sides that were admitted.
    pub fn for_case(
        sides: &'a Sides<Vec<Described>>,
        method: &'a Method,
        estimator: &'static dyn Estimator,
        context: &Context,
    ) -> Result<Self> {
        let admitted =
            sides.map(|sides| Vec::from_iter((0..sides.len()).filter(|&index| sides[index].side.refusal.is_none())));
        Self::for_pairs(sides, pairs(admitted.map(Vec::as_slice)), method, estimator, context)
    }

    /// For some `pairs` of admitted sides.
    pub fn for_pairs(
        sides: &'a Sides<Vec<Described>>,
        pairs: impl Iterator<Item = Sides<usize>>,
        method: &'a Method,
        estimator: &'static dyn Estimator,
        context: &Context,
    ) -> Result<Self> {
        let mut members = BTreeMap::<CellId, Sides<BTreeSet<usize>>>::new();
        let mut mixtures = BTreeSet::new();
        for pair in pairs {
            let suppositions = suppositions(Sides::from_fn(|role| &sides[role][pair[role]]), &method.policy);
            for cell in suppositions.iter().filter_map(|one| one.cell) {
                let own = members.entry(cell).or_default();
                own.questioned.insert(pair.questioned);
                own.known.insert(pair.known);
            }
            mixtures.extend(Mixture::of(&suppositions, &method.policy));
        }
        let cell = |(id, own): (CellId, Sides<BTreeSet<usize>>)| {
            let of_role = |role| own[role].iter().map(|&index| (index, &sides[role][index].side.takes[..])).collect();
            Cell { sides: Sides::from_fn(of_role), ..Cell::alone(id) }
        };
        let backgrounds =
            sides.iter().flatten().filter_map(|described| described.conditions.background.clone()).collect();
        Self::new(
            members.into_iter().map(cell).collect(),
            Vec::from_iter(mixtures),
            backgrounds,
            method,
            estimator,
            context,
        )
    }

    /// Represents all that the `cells` and their `mixtures` need, of the population and of the case.
    pub fn new(
        cells: Vec<Cell<'a>>,
        mixtures: Vec<Mixture>,
        backgrounds: Backgrounds,
        method: &'a Method,
        estimator: &'static dyn Estimator,
        context: &Context,
    ) -> Result<Self> {
        let members = method.members(!estimator.gives_ratios());
        let mut reference =
            Reference { method, estimator, members, cells, mixtures, backgrounds, representations: Default::default() };
        let visits = reference.visits();
        let visitors = visits
            .iter()
            .flat_map(|(&(_, role), from)| from.iter().flat_map(move |&cell| units(cell, method)[role].clone()));
        reference.represent(
            Vec::from_iter(BTreeMap::from_iter(visitors.map(|unit| (unit.id(), unit))).into_values()),
            context,
        )?;
        for ((host, role), from) in visits {
            let voice = host.settings[role].voice.disguise;
            let visitors = from.into_iter().flat_map(|cell| units(cell, method)[role].clone());
            let guests = BTreeMap::from_iter(visitors.map(|unit| (unit.id(), unit))).into_values();
            let guests = guests
                .filter(|unit| reference.probability(unit, voice) >= method.policy.min_voice_probability)
                .collect();
            let index = reference.find(host);
            reference.cells[index].guests[role] = guests;
        }
        reference.represent(Vec::new(), context)?;
        Ok(reference)
    }

    /// For a side of each cell, the cells of a mixture whose trials are in another voice on that side.
    fn visits(&self) -> BTreeMap<(CellId, Role), BTreeSet<CellId>> {
        let mut visits = BTreeMap::<_, BTreeSet<_>>::new();
        for mixture in &self.mixtures {
            for (host, (truth, _)) in mixture.0.iter().flat_map(|part| mixture.truths().map(|truth| (part.cell, truth)))
            {
                for (role, _) in host.settings.roles().filter(|&(role, setting)| *setting != truth.settings[role]) {
                    visits.entry((host, role)).or_default().insert(truth);
                }
            }
        }
        visits
    }

    /// Represents what the cells still lack, and has the `screened` units screened.
    fn represent(&mut self, screened: Vec<Unit<'a>>, context: &Context) -> Result<()> {
        let Method { system, population, screener, policy, .. } = self.method;
        let mut needs = BTreeMap::<_, (&Take, bool)>::new();
        for layout in self.cells.iter().map(|cell| self.layout(cell)) {
            for (role, unit) in
                layout.units.roles().flat_map(|(role, units)| units.iter().map(move |&unit| (role, unit)))
            {
                let is_stored = unit.speaker.is_some() && population.is_generic();
                let lacking =
                    layout.needs(role, unit).into_iter().filter(|&(take, treatment)| self.lacks(take, treatment));
                needs.extend(lacking.map(|(take, treatment)| ((take.key, treatment), (take, is_stored))));
            }
        }
        let unknown = || {
            let cause = format!("the generic population exists only for the built-in system, not for {}", system.name);
            Error::Request(format!("{cause}\n  give --population"))
        };
        let mut wanted = Wanted::default();
        for (member, (&(_, treatment), &(take, is_stored))) in
            self.members.iter().flat_map(|member| needs.iter().map(move |need| (member, need)))
        {
            if is_stored {
                let found = population.stored(member, take, treatment).ok_or_else(unknown)?;
                self.representations.insert(member.id, take, treatment, found.clone());
            } else {
                wanted.add(member, take, treatment);
            }
        }
        for unit in screened {
            unit.takes.iter().for_each(|take| wanted.add(screener, take, unit.treatment(take, policy)));
        }
        self.representations.make(wanted, &self.backgrounds, &system.detector, context)
    }

    fn lacks(&self, take: &Take, treatment: Treatment) -> bool {
        self.members.iter().any(|member| self.representations.find(member, take, treatment).is_none())
    }

    /// The probability that screening gives a `voice` for a unit of the population. One that was not screened, or
    /// has too little speech for it, is taken to be in its own voice.
    pub fn probability(&self, unit: &Unit, voice: Option<Disguise>) -> f64 {
        let Method { population, screener, policy, .. } = self.method;
        let rules = policy.screening();
        let women = rules.women(unit.speaker.map(|speaker| population.people[speaker].sex.as_deref()));
        let of_take = |take: &Take| {
            let cues = self.representations.find(screener, take, unit.treatment(take, policy));
            let probabilities = cues.and_then(|cues| screener.probabilities_of(cues, women, &rules));
            probabilities.map_or((voice == unit.setting.voice.disguise).into(), |all| all[screening::index(voice)])
        };
        unit.takes.iter().map(of_take).sum::<f64>() / unit.takes.len() as f64
    }

    /// The index of one of its cells.
    pub fn find(&self, id: CellId) -> usize {
        self.cells.binary_search_by_key(&id, |cell| cell.id).expect("the cell was planned")
    }

    pub fn layout(&self, cell: &Cell<'a>) -> Layout<'a> {
        Layout::new(cell, self.method, self.estimator)
    }

    pub fn trials(&self, layout: &Layout) -> Trials {
        Trials::of(layout, &self.members, &self.representations)
    }
}
