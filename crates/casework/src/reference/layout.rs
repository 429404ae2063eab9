//! All that is scored in one cell, and what is done to each unit of it.
//!
//! On each side come the population in the cell's setting, then its *guests*, then the case. A guest is a unit of the
//! population in another voice that screening could take for this one. It is scored as a case would be.

use unguise_corpus::{Take, Treatment};
use unguise_engines::Disguised;
use unguise_report::{Matched, phrase};
use unguise_systems::Member;

use super::plan::CellId;
use super::units::{Unit, units};
use crate::estimator::Estimator;
use crate::sides::Role;
use crate::{Method, Setting, Sides};

/// One calibration's settings, with the sides of the case that may be in them.
pub struct Cell<'a> {
    pub id: CellId,
    /// The index of each such side, in order, and its takes.
    pub sides: Sides<Vec<(usize, &'a [Take])>>,
    pub guests: Sides<Vec<Unit<'a>>>,
    /// Its sides are a test set, which is brought to its settings as the population is.
    pub simulates_sides: bool,
}

impl Cell<'_> {
    /// With no case and no guests.
    pub fn alone(id: CellId) -> Self {
        Cell { id, sides: Sides::default(), guests: Sides::default(), simulates_sides: false }
    }

    /// Where a pair of its sides lies among the case's observations.
    pub fn place(&self, pair: Sides<usize>) -> usize {
        let places = Sides::from_fn(|role| {
            self.sides[role].binary_search_by_key(&pair[role], |side| side.0).expect("the side was admitted")
        });
        places.questioned * self.sides.known.len() + places.known
    }
}

pub struct Layout<'a> {
    pub method: &'a Method<'a>,
    pub estimator: &'static dyn Estimator,
    pub id: CellId,
    pub units: Sides<Vec<Unit<'a>>>,
    /// How many of those are the population in the cell's setting.
    own: Sides<usize>,
    /// Whether the engines' representations of one recording can be averaged over its versions: wideband, narrow and disguised.
    pools_versions: bool,
    simulates_sides: bool,
}

impl<'a> Layout<'a> {
    pub fn new(cell: &Cell<'a>, method: &'a Method, estimator: &'static dyn Estimator) -> Self {
        let own = units(cell.id, method);
        let all = |role: Role| {
            let case = cell.sides[role].iter().map(|&(_, takes)| Unit {
                takes,
                setting: cell.id.settings[role],
                speaker: None,
            });
            own[role].iter().chain(&cell.guests[role]).copied().chain(case).collect()
        };
        let can_pool = |member: &Member| member.is_wideband() && member.engine.embedding_dim().is_some();
        let pools_versions = method.system.members.iter().all(can_pool) && !estimator.gives_ratios();
        Layout {
            method,
            estimator,
            id: cell.id,
            units: Sides::from_fn(all),
            own: own.map(Vec::len),
            pools_versions,
            simulates_sides: cell.simulates_sides,
        }
    }

    /// The population in the cell's setting.
    pub fn own_units(&self) -> Sides<&[Unit<'a>]> {
        Sides::from_fn(|role| &self.units[role][..self.own[role]])
    }

    /// The disguises that have to be simulated.
    pub fn simulated(&self) -> impl Iterator<Item = unguise_corpus::Voice> + Clone {
        self.units.iter().filter(|units| units[0].is_simulated()).map(|units| units[0].setting.voice)
    }

    pub fn disguised(&self) -> Disguised {
        if self.simulated().any(|voice| voice.extreme) {
            Disguised::Roughly
        } else if self.id.settings.iter().any(|setting| setting.voice.disguise.is_some()) {
            Disguised::Alike
        } else {
            Disguised::No
        }
    }

    /// Under disguise, a wideband system also hears a wideband side through the other side's line. That version is
    /// more like the other side, the first holds more of the voice, and their mean does better than either.
    fn second_line(&self, role: Role) -> Option<unguise_audio::Line> {
        let gains = self.pools_versions && self.id.settings[role].line.is_none() && self.disguised() != Disguised::No;
        self.id.settings[role.other()].line.filter(|_| gains)
    }

    /// A side in its normal voice is heard once more in the other side's simulated disguise, which the population is
    /// put in anyway. That loses where the simulation is rough, and is not tried where a shift undoes the disguise.
    fn counterpart(&self, role: Role) -> Option<Setting> {
        let own = self.id.settings[role];
        let other = self.id.settings[role.other()];
        let is_apt =
            self.units[role.other()][0].is_simulated() && !other.voice.extreme && other.voice.restorations() == [0];
        (self.pools_versions && own.voice.disguise.is_none() && is_apt).then(|| other.no_easier_than(own))
    }

    /// The treated takes that a unit is made of, with a `restoration` of the cell's voice.
    pub fn versions(&self, role: Role, unit: Unit<'a>, restoration: i8) -> Vec<(&'a Take, Treatment)> {
        let policy = &self.method.policy;
        let treatment = |take| match self.simulates_sides {
            true => unit.setting.treatment(take, policy),
            false => unit.treatment(take, policy),
        };
        let through = |second_line| {
            unit.takes.iter().map(move |take| (take, Treatment { restoration, second_line, ..treatment(take) }))
        };
        let disguised = |setting: Setting| {
            let in_setting =
                move |take| (take, Treatment { first_voice: treatment(take).voice, ..setting.treatment(take, policy) });
            unit.takes.iter().map(in_setting)
        };
        let lines = [None].into_iter().chain(self.second_line(role).map(Some));
        lines.flat_map(through).chain(self.counterpart(role).into_iter().flat_map(disguised)).collect()
    }

    /// Every treated take that scoring one side's `unit` needs.
    pub fn needs(&self, role: Role, unit: Unit<'a>) -> Vec<(&'a Take, Treatment)> {
        let shifts = self.id.settings[role].voice.restorations();
        let mut needs = Vec::from_iter(shifts.iter().flat_map(|&shift| self.versions(role, unit, shift)));
        if role == Role::Known {
            let parts = |(take, treatment)| self.estimator.parts(treatment).into_iter().map(move |part| (take, part));
            needs.extend(needs.clone().into_iter().flat_map(parts));
        }
        needs
    }

    /// What the population was brought to on one side, as findings state it.
    pub fn matched(&self, role: Role) -> Matched {
        if !self.method.system.takes_audio() {
            return Matched { condition: phrase!("setting-embeddings"), mean_speech_s: 0.0 };
        }
        let units = self.own_units()[role];
        let setting = self.id.settings[role];
        let mut condition = setting.phrase(units[0].is_simulated());
        if let Some(line) = self.second_line(role) {
            condition = phrase!("setting-second-line", setting = condition, line = line.name());
        }
        if self.counterpart(role).is_some() {
            condition = phrase!("setting-counterpart", setting = condition);
        }
        let speech_s: f64 =
            units.iter().flat_map(|unit| unit.takes).map(|take| setting.speech_of(take, &self.method.policy)).sum();
        Matched { condition, mean_speech_s: speech_s / units.len() as f64 }
    }
}
