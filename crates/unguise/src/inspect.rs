//! What a file holds, as an analysis would find it.

use unguise_features::Detector;
use unguise_report::{Exhibit, Screening};

use crate::recording::Audio;
use crate::screening::women;
use crate::speech::{Clip, Survey};
use crate::{Context, Recording, Result};

/// One file. With several different channels, the facts are those of the one with most speech.
#[derive(Debug, serde::Serialize)]
pub struct Inspection {
    #[serde(flatten)]
    pub channel: Channel,
    /// Every channel, where a comparison would need one to be named.
    pub different_channels: Vec<Channel>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Channel {
    #[serde(flatten)]
    pub exhibit: Exhibit,
    /// Absent where there is too little speech to judge.
    pub screening: Option<Screening>,
}

/// Screening expects the sex that a recording declares, and otherwise either.
pub fn inspect(recordings: &[Recording], context: &Context) -> Result<Vec<Inspection>> {
    let screener = crate::builtin::screener()?;
    context.map("inspecting", recordings, |recording| {
        let describe = |audio: Audio| {
            let screening =
                screener.screen(&audio.signal, recording.start_s.unwrap_or(0.0), women([recording.label("sex")]));
            let exhibit =
                Clip { recording: recording.clone(), survey: Survey::of(audio, &Detector::default()) }.exhibit();
            Channel { exhibit, screening }
        };
        let mut channels: Vec<Channel> = recording.load_channels()?.into_iter().map(describe).collect();
        let fullest = channels.iter().rev().max_by(|a, b| a.exhibit.net_speech_s.total_cmp(&b.exhibit.net_speech_s));
        let channel = fullest.expect("a file has a channel").clone();
        if channels.len() == 1 {
            channels.clear();
        }
        Ok(Inspection { channel, different_channels: channels })
    })
}
