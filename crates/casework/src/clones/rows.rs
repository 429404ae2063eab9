//! The recordings on the questioned side of a cell: real speech, clones and the case.

use unguise_evidence::discriminant::{Example, Realness};
use unguise_evidence::metrics::Metrics;
use unguise_evidence::{Classes, Weighted};

use crate::reference::Unit;
use crate::{Population, Setting};

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub unit: Unit<'a>,
    /// Its index among the population's generators, if it is a clone.
    pub generator: Option<usize>,
}

/// The population's clones in a `setting`. Screening can take a machine's own faults for a disguise, so in a
/// disguised setting each is there twice: as it was made, and in the disguise.
pub fn clones(population: &Population, setting: Setting) -> Vec<Row<'_>> {
    let generators = Vec::from_iter(population.generators().into_keys());
    let mut settings = vec![Setting { voice: Default::default(), ..setting }];
    settings.extend((setting != settings[0] && population.has_audio()).then_some(setting));
    let mut rows = Vec::new();
    for (speaker, person) in population.people.iter().enumerate() {
        for (name, takes) in &person.clones {
            let generator = generators.binary_search(name).ok();
            for (takes, &setting) in takes.chunks(1).flat_map(|take| settings.iter().map(move |one| (take, one))) {
                rows.push(Row { unit: Unit { takes, setting, speaker: Some(speaker) }, generator });
            }
        }
    }
    rows
}

/// What one listener makes of each row.
pub type Heard = Vec<Vec<f64>>;

/// Realness as learnt from the population's rows, of the real ones and those whose generator is `kept`.
pub fn learn(rows: &[Row], heard: &Heard, kept: impl Fn(usize) -> bool) -> Realness {
    let examples = rows.iter().zip(heard).filter(|(row, _)| row.generator.is_none_or(&kept));
    let examples = examples.filter_map(|(row, values)| {
        // A generator's clones in a disguise are as unlike its plain ones as another's are.
        let is_disguised = row.unit.setting.voice.disguise.is_some();
        let generator = row.generator.map(|generator| 2 * generator + usize::from(is_disguised));
        Some(Example { values, speaker: row.unit.speaker?, generator })
    });
    Realness::fit(&Vec::from_iter(examples))
}

/// The equal error rate of one generator's clones against the real speech of the same speakers, each judged by what
/// the other speakers teach.
pub fn equal_error_rate(rows: &[Row], heard: &Heard, generator: usize) -> f64 {
    let realness = learn(rows, heard, |one| one == generator);
    let cloned = rows.iter().filter(|row| row.generator == Some(generator)).map(|row| row.unit.speaker);
    let cloned = std::collections::BTreeSet::from_iter(cloned);
    let mut scores = Classes::<Vec<Weighted>>::default();
    for (row, values) in rows.iter().zip(heard) {
        if cloned.contains(&row.unit.speaker) && row.generator.is_none_or(|one| one == generator) {
            scores.of_mut(row.generator.is_none()).push(realness.of(values, row.unit.speaker).into());
        }
    }
    Metrics::of(scores).map_or(0.5, |metrics| metrics.eer)
}
