//! What a file holds, as an analysis would find it.

use unguise_features::Detector;
use unguise_report::Exhibit;

use crate::speech::{Clip, Survey};
use crate::{Context, Recording, Result};

/// One file. With several different channels, the facts are those of the one with most speech.
#[derive(Debug, serde::Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    pub exhibit: Exhibit,
    /// Every channel, where a comparison would need one to be named.
    pub different_channels: Vec<Exhibit>,
}

pub fn inspect(recordings: &[Recording], context: &Context) -> Result<Vec<Inspection>> {
    context.map("inspecting", recordings, |recording| {
        let describe =
            |audio| Clip { recording: recording.clone(), survey: Survey::of(audio, &Detector::default()) }.exhibit();
        let mut channels: Vec<Exhibit> = recording.load_channels()?.into_iter().map(describe).collect();
        let exhibit = channels
            .iter()
            .rev()
            .max_by(|a, b| a.net_speech_s.total_cmp(&b.net_speech_s))
            .expect("a file has a channel")
            .clone();
        if channels.len() == 1 {
            channels.clear();
        }
        Ok(Inspection { exhibit, different_channels: channels })
    })
}
