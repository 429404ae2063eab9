//! Recipes: everything that decides what a trained system is, apart from its training speech.

use std::path::Path;

use serde::{Deserialize, Serialize};
use unguise_engines::backend::{BackendOptions, Scoring};
use unguise_engines::campplus;
use unguise_evidence::Normalisation;
use unguise_features::{Detector, FrontEnd, InvalidOption, require};

use unguise_corpus::recording::Filter;
use unguise_corpus::{Error, Result};
use unguise_formats::text::read_toml;

const NAMED: [(&str, &str); 11] = [
    ("2004-gmm-ubm", include_str!("../recipes/2004-gmm-ubm.toml")),
    ("2016-gmm-ubm", include_str!("../recipes/2016-gmm-ubm.toml")),
    ("2016-plda", include_str!("../recipes/2016-plda.toml")),
    ("2016-cosine", include_str!("../recipes/2016-cosine.toml")),
    ("embeddings", include_str!("../recipes/embeddings.toml")),
    ("campplus", include_str!("../recipes/campplus.toml")),
    ("wespeaker", include_str!("../recipes/wespeaker.toml")),
    ("3d-speaker", include_str!("../recipes/3d-speaker.toml")),
    ("builtin", include_str!("../recipes/builtin.toml")),
    ("ivector", include_str!("../recipes/ivector.toml")),
    ("gmm-ubm", include_str!("../recipes/gmm-ubm.toml")),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    pub front_end: FrontEnd,
    pub detector: Detector,
    pub augmentation: Augmentation,
    pub ubm: UbmOptions,
    /// Exactly one of `network`, `map` and `ivector` makes an engine.
    pub network: Option<NetworkKind>,
    pub map: Option<MapOptions>,
    pub ivector: Option<IvectorOptions>,
    pub backend: BackendOptions,
    pub normalisation: Normalisation,
}

/// A network that was trained elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NetworkKind {
    Campplus,
    Onnx,
    /// Any toolkit's, whose embeddings are given in place of audio.
    External,
}

/// How each training recording is multiplied and cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Augmentation {
    /// Playback speeds. Each one makes a new speaker.
    pub speeds: Vec<f64>,
    /// Copies at each speed, besides the clean one, through a random room, noise and line.
    pub degraded_copies: usize,
    /// The range that a copy's signal-to-noise ratio is drawn from.
    pub snr_db: [f32; 2],
    /// The share of the copies that are reverberated.
    pub room_share: f64,
    /// Speech is cut into equal segments no longer than this.
    pub segment_s: f64,
}

impl Augmentation {
    pub(crate) fn check(&self) -> std::result::Result<(), InvalidOption> {
        let Augmentation { speeds, degraded_copies, snr_db: [low_db, high_db], room_share, segment_s } = self;
        require(
            !speeds.is_empty() && speeds.iter().all(|speed| (0.5..=2.0).contains(speed)),
            "speeds",
            "numbers from 0.5 to 2",
        )?;
        require(*degraded_copies <= 100, "degraded_copies", "0 to 100")?;
        require(-5.0 <= *low_db && low_db <= high_db && *high_db <= 60.0, "snr_db", "a rising pair from -5 to 60")?;
        require((0.0..=1.0).contains(room_share), "room_share", "0 to 1")?;
        require(*segment_s >= 1.0, "segment_s", "at least 1")
    }
}

impl Default for Augmentation {
    fn default() -> Self {
        Augmentation { speeds: vec![1.0], degraded_copies: 0, snr_db: [6.0, 30.0], room_share: 0.0, segment_s: 600.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UbmOptions {
    pub gaussians: usize,
    /// EM passes at full size.
    pub iterations: usize,
    /// Those passes sample the corpus down to about this many frames a Gaussian.
    pub frames_per_gaussian: usize,
    /// The means are then adapted to the training recordings that pass these: those like the task.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adapt_to: Vec<Filter>,
}

impl Default for UbmOptions {
    fn default() -> Self {
        UbmOptions { gaussians: 512, iterations: 8, frames_per_gaussian: 5_000, adapt_to: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapOptions {
    pub relevance: f32,
    /// Gaussians scored for each frame.
    pub top: usize,
}

impl Default for MapOptions {
    fn default() -> Self {
        MapOptions { relevance: 16.0, top: 5 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IvectorOptions {
    pub rank: usize,
    pub iterations: usize,
    /// What one frame counts for. Neighbouring frames overlap, so they are worth less than one observation each.
    pub frame_weight: f32,
    /// Store the total-variability matrix in one byte a number.
    pub quantise: bool,
    /// Copies of each recording, at each speed, in a random simulated disguise. They teach the back end what resists it.
    #[serde(skip_serializing_if = "is_zero")]
    pub disguised_copies: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Default for IvectorOptions {
    fn default() -> Self {
        IvectorOptions { rank: 200, iterations: 5, frame_weight: 1.0, quantise: false, disguised_copies: 0 }
    }
}

impl Recipe {
    /// A recipe by its name, or from a TOML file.
    pub fn find(name: &str) -> Result<Self> {
        let recipe: Recipe = match NAMED.iter().find(|named| named.0 == name) {
            Some((_, text)) => toml::from_str(text).expect("the tests read every named recipe"),
            None if Path::new(name).exists() => read_toml(Path::new(name))?,
            None => {
                let names = NAMED.map(|named| named.0).join(", ");
                return Err(Error::input(name, format!("is neither a file nor one of the recipes {names}")));
            }
        };
        recipe.check().map_err(|cause| Error::input(name, cause))?;
        Ok(recipe)
    }

    /// Names the first option that cannot work.
    pub fn check(&self) -> std::result::Result<(), InvalidOption> {
        self.front_end.check()?;
        self.detector.check()?;
        self.augmentation.check()?;
        require((1..=8_192).contains(&self.ubm.gaussians), "gaussians", "1 to 8192")?;
        require((1..=1_000).contains(&self.ubm.iterations), "ubm.iterations", "1 to 1000")?;
        require((100..=1_000_000_000).contains(&self.ubm.frames_per_gaussian), "frames_per_gaussian", "100 to 1e9")?;
        require((0.0..=1.0).contains(&self.backend.shrinkage), "shrinkage", "0 to 1")?;
        require(
            self.normalisation.top_share.is_none_or(|share| share > 0.0 && share <= 1.0),
            "top_share",
            "above 0, up to 1",
        )?;
        require(self.map.is_none() || self.ivector.is_none(), "map", "left out when there is an `ivector` table")?;
        if let Some(network) = self.network {
            require(
                self.map.is_none() && self.ivector.is_none(),
                "network",
                "left out when there is a `map` or `ivector` table",
            )?;
            require(
                network == NetworkKind::External || self.backend.scoring == Scoring::Cosine,
                "scoring",
                "\"cosine\" for a network",
            )?;
            require(
                network != NetworkKind::Campplus || self.front_end.dim() == campplus::BANDS,
                "bands",
                "80 for CAM++",
            )?;
        }
        if let Some(map) = &self.map {
            require(map.relevance > 0.0 && map.relevance.is_finite(), "relevance", "above 0")?;
            require((1..=self.ubm.gaussians).contains(&map.top), "map.top", "from 1 to `gaussians`")?;
        }
        if let Some(ivector) = &self.ivector {
            require((2..=1_000).contains(&ivector.rank), "rank", "2 to 1000")?;
            require((1..=1_000).contains(&ivector.iterations), "ivector.iterations", "1 to 1000")?;
            require((0.01..=1.0).contains(&ivector.frame_weight), "frame_weight", "0.01 to 1")?;
            require(ivector.disguised_copies <= 100, "disguised_copies", "0 to 100")?;
            require(self.backend.lda <= ivector.rank, "lda", "at most `rank`")?;
            let projected = if self.backend.lda == 0 { ivector.rank } else { self.backend.lda };
            require(self.backend.plda_rank <= projected, "plda_rank", "at most `lda` and `rank`")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_recipe_is_valid() {
        for (name, _) in NAMED {
            assert!(Recipe::find(name).is_ok(), "{name}");
        }
    }
}
