//! Measures a recording once, so that its audio can be let go until an engine needs it.

use serde::{Deserialize, Serialize};
use unguise_audio::Line;
use unguise_engines::Tensors;
use unguise_features::{Detector, Disguise, Fingerprint, STEPS_PER_S, bandwidth_hz, clipped_share};
use unguise_report::Exhibit;

use crate::cache::Entry;
use crate::recording::{Audio, Source};
use crate::{Context, Digest, Recording, Result};

/// Speech with nothing above this has been through a telephone, whatever the file's rate.
const NARROW_HZ: f64 = 4_200.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    pub source: Source,
    /// Of the samples, so the same sound in another lossless format has the same.
    pub content: Digest,
    pub net_speech_s: f64,
    pub snr_db: f64,
    pub bandwidth_hz: f64,
    pub clipped_share: f64,
    /// Start and end of each run of speech.
    pub spans_s: Vec<(f64, f64)>,
    #[serde(skip)]
    pub fingerprint: Fingerprint,
}

impl Survey {
    pub fn of(Audio { signal, source }: Audio, detector: &Detector) -> Self {
        let detection = detector.detect(&signal);
        Survey {
            source,
            content: Digest::of(&(Digest::of_bytes(bytemuck::cast_slice(&signal.samples)), signal.rate_hz)),
            net_speech_s: detection.net_steps() as f64 / STEPS_PER_S as f64,
            snr_db: detection.levels.snr_db().into(),
            bandwidth_hz: bandwidth_hz(&signal, &detection.steps),
            clipped_share: clipped_share(&signal),
            spans_s: detection.spans_s(),
            fingerprint: Fingerprint::of(&detection),
        }
    }

    /// The line that the speech has been through. Narrow speech of unknown history is taken for the harsher one.
    pub fn line(&self) -> Option<Line> {
        let narrow = self.net_speech_s > 0.0 && self.bandwidth_hz < NARROW_HZ;
        self.source.codec.or(Some(Line::Gsm)).filter(|_| narrow)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub recording: Recording,
    pub survey: Survey,
}

impl Clip {
    /// The disguise that its `condition` says it was spoken in.
    pub fn disguise(&self) -> Option<Disguise> {
        Disguise::named(self.recording.label("condition")?)
    }

    /// The clip as findings describe it.
    pub fn exhibit(&self) -> Exhibit {
        let Clip { recording, survey } = self;
        let (source, offset_s) = (&survey.source, recording.start_s.unwrap_or(0.0));
        let speech = |value: f64| Some(value).filter(|_| survey.net_speech_s > 0.0);
        Exhibit {
            name: recording.name.clone(),
            id: recording.id(),
            path: recording.path.display().to_string(),
            sha256: source.sha256.to_string(),
            format: source.format.clone(),
            rate_hz: source.rate_hz,
            channels: source.channels,
            channel: source.channel,
            start_s: offset_s,
            duration_s: source.duration_s,
            net_speech_s: survey.net_speech_s,
            snr_db: speech(survey.snr_db),
            bandwidth_hz: speech(survey.bandwidth_hz),
            clipped_share: survey.clipped_share,
            line: survey.line().map(|line| line.name().into()),
            speech_s: survey.spans_s.iter().map(|(start_s, end_s)| (offset_s + start_s, offset_s + end_s)).collect(),
            labels: recording.labels.clone(),
            notes: source.repairs.clone(),
        }
    }
}

/// Measures each recording, or finds its measurements in the cache.
pub fn survey(stage: &str, recordings: &[Recording], detector: &Detector, context: &Context) -> Result<Vec<Clip>> {
    context.map(stage, recordings, |recording| {
        let bytes = recording.bytes()?;
        let key = (Digest::of_bytes(&bytes), recording.channel, recording.start_s, recording.end_s, detector);
        let entry = Entry::new(context, "surveys", &key);
        let cached = entry.read().and_then(|(tensors, header)| {
            Some(Survey {
                fingerprint: Fingerprint::from_bytes(tensors.bytes("fingerprint")?),
                ..serde_json::from_value(header).ok()?
            })
        });
        let survey = match cached {
            Some(survey) => survey,
            None => {
                let audio = recording.decode(&bytes)?;
                drop(bytes);
                let (survey, mut tensors) = (Survey::of(audio, detector), Tensors::default());
                tensors.put_bytes("fingerprint", &survey.fingerprint.to_bytes());
                entry.write(&tensors, serde_json::to_value(&survey).expect("keys are strings"));
                survey
            }
        };
        Ok(Clip { recording: recording.clone(), survey })
    })
}
