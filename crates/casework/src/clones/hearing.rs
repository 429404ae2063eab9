//! Brings a cell's real speech, its clones and the case through one chain, and guards against learning that chain.

use unguise_audio::Line;
use unguise_corpus::{Context, Result, Treatment, line_of};
use unguise_systems::installed::clone_detector::CloneDetector;
use unguise_systems::represent::{Representations, Wanted};

use super::chain::Chain;
use super::listener::{Hears, Listener};
use super::rows::{Heard, Row, clones, equal_error_rate};
use crate::reference::{CellId, Reference, Unit, units};
use crate::{Population, Setting};

/// Wideband speech is kept up to the first of these that every class reaches. Above 7 kHz, resamplers differ.
const TOPS_HZ: [u32; 4] = [7_000, 6_000, 5_000, 4_000];

pub struct Hearing<'a> {
    reference: &'a Reference<'a>,
    /// The harshest of the cell's and of any generator's.
    line: Option<Line>,
    pub chain: Chain,
    /// Of each generator's pauses through that chain. Empty for embeddings.
    pub pause_eers: Vec<f64>,
}

/// The bandwidth that half of the narrowest class's recordings reach, on the grid.
fn top_hz(population: &Population) -> u32 {
    let median = |clips: Vec<&unguise_corpus::Clip>| {
        let mut bandwidths = Vec::from_iter(clips.iter().map(|clip| clip.survey.bandwidth_hz));
        bandwidths.sort_by(f64::total_cmp);
        bandwidths[bandwidths.len() / 2]
    };
    let narrowest = population.classes().into_iter().map(median).fold(f64::MAX, f64::min);
    TOPS_HZ.into_iter().find(|&top_hz| f64::from(top_hz) <= narrowest).unwrap_or(TOPS_HZ[TOPS_HZ.len() - 1])
}

impl<'a> Hearing<'a> {
    /// With the lowest noise floor at which the pauses give no generator away, or else the highest.
    pub fn of(cell: CellId, reference: &'a Reference<'a>, context: &Context) -> Result<Self> {
        let method = reference.method;
        let population = method.population;
        let lines = population.classes().into_iter().map(|clips| line_of(clips.into_iter()));
        let line = lines.fold(cell.settings.questioned.line, Option::max);
        let top_hz = line.is_none().then(|| top_hz(population));
        let chains = Vec::from_iter(method.policy.clone_floors_db.iter().map(|&floor_db| Chain { top_hz, floor_db }));
        let mut hearing = Hearing { reference, line, chain: chains[0], pause_eers: Vec::new() };
        if !population.has_audio() {
            return Ok(hearing);
        }
        // How the two classes were recorded does not depend on the voice that the case is in.
        let mut plain = cell;
        plain.settings.questioned.voice = Default::default();
        let real = units(plain, method).questioned.into_iter().map(|unit| Row { unit, generator: None });
        let rows = Vec::from_iter(real.chain(clones(population, plain.settings.questioned)));
        let listeners =
            Vec::from_iter(chains.iter().map(|&one| Listener::new(one, &method.system.detector, Hears::Pauses)));
        for (heard, chain) in hearing.hear(&rows, &listeners, context)?.iter().zip(chains) {
            let generators = 0..population.generators().len();
            hearing.pause_eers = generators.map(|generator| equal_error_rate(&rows, heard, generator)).collect();
            hearing.chain = chain;
            if !hearing.pauses_tell() {
                break;
            }
        }
        Ok(hearing)
    }

    pub fn pauses_tell(&self) -> bool {
        self.pause_eers.iter().any(|&eer| eer < self.reference.method.policy.telling_eer)
    }

    fn treatment(&self, unit: Unit) -> Treatment {
        let unit = Unit { setting: Setting { line: self.line, ..unit.setting }, ..unit };
        unit.treatment(&unit.takes[0], &self.reference.method.policy)
    }

    fn hear(&self, rows: &[Row], listeners: &[Listener], context: &Context) -> Result<Vec<Heard>> {
        let mut wanted = Wanted::default();
        for listener in listeners {
            rows.iter().for_each(|row| wanted.add(listener, &row.unit.takes[0], self.treatment(row.unit)));
        }
        let mut made = Representations::default();
        made.make(wanted, &self.reference.backgrounds, &self.reference.method.system.detector, context)?;
        let heard = |listener: &Listener, unit: Unit| {
            made.get(listener, &unit.takes[0], self.treatment(unit)).0.iter().map(|&x| f64::from(x)).collect()
        };
        Ok(listeners.iter().map(|listener| rows.iter().map(|row| heard(listener, row.unit)).collect()).collect())
    }

    /// The `rows` as all that can tell a clone hear them.
    pub fn voices(&self, rows: &[Row], detector: Option<&CloneDetector>, context: &Context) -> Result<Voices> {
        let method = self.reference.method;
        let texture = method.population.has_audio().then_some(Hears::Texture);
        let members = self.reference.members.iter().filter(|member| member.engine.embedding_dim().is_some());
        let engines = Vec::from_iter(texture.into_iter().chain(members.map(|member| Hears::Engine(member))));
        let all = engines.iter().copied().chain(detector.map(|one| Hears::Engine(one)));
        let listeners = Vec::from_iter(all.map(|hears| Listener::new(self.chain, &method.system.detector, hears)));
        let mut own = self.hear(rows, &listeners, context)?;
        let detector = own.split_off(engines.len()).pop();
        for embedding in own.iter_mut().skip(texture.iter().len()).flatten() {
            let length = embedding.iter().map(|x| x * x).sum::<f64>().sqrt();
            embedding.iter_mut().for_each(|x| *x /= length);
        }
        Ok(Voices { own, detector })
    }
}

pub struct Voices {
    /// The texture, where there is audio, and then each engine's embeddings at unit length.
    pub own: Vec<Heard>,
    pub detector: Option<Heard>,
}
