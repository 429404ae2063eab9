//! The phonetic picture: both sides' voices beside the population's. It has no part in any ratio.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Messages;
use crate::chart::{Axis, Chart, MAX_COLOURS, Mark, SIZE, Series};

/// The last colour, which is the population's.
const GREY: usize = MAX_COLOURS - 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phonetics {
    pub sides: Vec<Profile>,
    /// Absent if it has no audio, or too few speakers.
    pub population: Option<PopulationProfile>,
    /// The width of a spectrum's bands, of which the first starts at 0 Hz.
    pub band_hz: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The median, in hertz.
    F0,
    /// Between the quartiles, in semitones.
    F0Range,
    /// Means over the vowels, in hertz.
    F1,
    F2,
    F3,
    F4,
}

/// Why a measure may show something other than the speaker's usual voice, or does not compare with the population's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caveat {
    Line,
    Noise,
    Room,
    Disguise,
    Short,
}

/// One side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Whether it is a suspect, and not a questioned recording.
    pub known: bool,
    pub name: String,
    /// The speech that was measured.
    pub speech_s: f64,
    pub measures: Vec<Measured>,
    /// As far as its band goes. The mean power of 500 to 3,000 Hz is 0 dB.
    pub spectrum_db: Vec<f64>,
    pub spectrum_caveats: Vec<Caveat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub measure: Measure,
    pub value: Option<f64>,
    /// Of the population's speakers, those with a lower value.
    pub share_below: Option<f64>,
    pub caveats: Vec<Caveat>,
}

/// The middle 80 % of the speakers. Each number lies between two speakers', and is no volunteer's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PopulationProfile {
    pub speakers: usize,
    /// In the order of a side's. One is absent unless enough speakers show it.
    pub measures: Vec<Option<Spread>>,
    pub spectrum_db: Vec<Spread>,
    /// What its own recordings make unreliable, for each measure and for the spectrum.
    pub caveats: Vec<Vec<Caveat>>,
    pub spectrum_caveats: Vec<Caveat>,
}

impl Phonetics {
    /// All that hold for any measure. Whatever spoils one spoils the spectrum too.
    pub(crate) fn caveats(&self) -> BTreeSet<Caveat> {
        let population = self.population.iter().map(|population| &population.spectrum_caveats);
        self.sides.iter().map(|side| &side.spectrum_caveats).chain(population).flatten().copied().collect()
    }

    /// Each side's long-term spectrum, over the population's.
    pub(crate) fn figure(&self, messages: &Messages) -> String {
        let points =
            |levels: Vec<f64>| (0..).map(|band| (f64::from(band) + 0.5) * self.band_hz / 1e3).zip(levels).collect();
        let side = |(index, side): (usize, &Profile)| Series {
            name: if side.known { messages.stock(&side.name) } else { side.name.clone() },
            points: points(side.spectrum_db.clone()),
            colour: Some(index % GREY),
            mark: Mark::Line,
        };
        let mut series = Vec::new();
        if let Some(population) = &self.population {
            let curve = |name: String, mark, level: fn(&Spread) -> f64| Series {
                name,
                points: points(population.spectrum_db.iter().map(level).collect()),
                colour: Some(GREY),
                mark,
            };
            series.push(curve(messages.word("phonetics-median"), Mark::Line, |spread| spread.median));
            series.push(curve(messages.word("phonetics-middle"), Mark::Dashes, |spread| spread.low));
            series.push(curve(String::new(), Mark::Dashes, |spread| spread.high));
        }
        series.extend(self.sides.iter().enumerate().map(side));
        let points = || series.iter().flat_map(|series| &series.points);
        let top_khz = points().map(|point| point.0.ceil()).fold(4.0, f64::max);
        let x = Axis::new(messages.word("phonetics-frequency"), 0.0..top_khz);
        let y = Axis::around(messages.word("phonetics-level"), points().map(|point| point.1));
        Chart { size: (2 * SIZE.0, SIZE.1), x, y, series }.svg_in(messages)
    }
}
