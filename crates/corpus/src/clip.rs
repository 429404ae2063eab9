//! Measures a recording once, so that its audio can be let go until an engine needs it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_audio::{Line, PIECE_S, Signal, TELEPHONE_RATE_HZ};
use unguise_engines::Tensors;
use unguise_features::reverberation::reverberation_s;
use unguise_features::{
    Background, Detector, Disguise, Exclusion, Fingerprint, STEPS_PER_S, Speech, bandwidth_hz, clipped_share,
};
use unguise_report::{Exhibit, Selection};

use crate::cache::Entry;
use crate::exclusions::{detect, outside, total_s};
use crate::recording::{Content, Reading};
use crate::{Context, Digest, Recording, Result};

/// Speech with nothing above this has been through a telephone, whatever the file's rate.
const NARROW_HZ: f64 = 4_200.0;

/// The speech that a given embedding is counted as: enough for a take, and too little to be cut or halved.
const EMBEDDING_S: f64 = 3.0;

/// The facts about a file that a report states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub sha256: Digest,
    #[serde(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    pub source: Source,
    /// Of the samples, so the same sound in another lossless format has the same.
    pub content: Digest,
    pub net_speech_s: f64,
    pub snr_db: f64,
    pub bandwidth_hz: f64,
    pub clipped_share: f64,
    /// Of the typical room that would blur speech as much. The generic population was stored without this and the next.
    #[serde(default)]
    pub reverberation_s: f64,
    /// How far the sound of its pauses is from plain noise, from about 0 to 1.
    #[serde(default)]
    pub background_structure: f64,
    /// Start and end of each run of speech, in the recording's regions as they are joined.
    pub spans_s: Vec<(f64, f64)>,
    /// What would pass for speech and is not counted, ordered by its start in the same time.
    #[serde(default)]
    pub exclusions: Vec<Exclusion>,
    #[serde(skip)]
    pub fingerprint: Fingerprint,
}

impl Survey {
    fn of_piece(signal: &Signal, sha256: Digest, detector: &Detector) -> Self {
        let (exclusions, detection) = detect(&signal.at_rate(TELEPHONE_RATE_HZ), detector);
        Survey {
            source: Source { sha256, reading: Reading { duration_s: signal.duration_s(), ..Default::default() } },
            content: Digest::of_signal(signal),
            net_speech_s: detection.net_steps() as f64 / STEPS_PER_S as f64,
            snr_db: detection.levels.snr_db().into(),
            bandwidth_hz: bandwidth_hz(signal, &detection.steps),
            clipped_share: clipped_share(signal),
            reverberation_s: reverberation_s(&detection),
            background_structure: Background::of(signal, &detection).map_or(0.0, |background| background.structure()),
            spans_s: detection.spans_s(),
            exclusions,
            fingerprint: Fingerprint::of(&detection),
        }
    }

    fn of(recording: &Recording, sha256: Digest, detector: &Detector, context: &Context) -> Result<Self> {
        let (pieces, reading) = recording.scan(context, |signal| Ok(Survey::of_piece(&signal, sha256, detector)))?;
        let mut survey = Survey::joined(pieces, Source { sha256, reading });
        survey.exclude(survey.fingerprint.repeats());
        Ok(survey)
    }

    fn exclude(&mut self, more: Vec<Exclusion>) {
        if more.is_empty() {
            return;
        }
        self.spans_s = outside(&self.spans_s, &more);
        self.net_speech_s = (total_s(&self.spans_s) * STEPS_PER_S as f64).round() / STEPS_PER_S as f64;
        self.exclusions.extend(more);
        self.exclusions.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    }

    fn joined(mut pieces: Vec<Survey>, source: Source) -> Self {
        if pieces.len() == 1 {
            return Survey { source, ..pieces.remove(0) };
        }
        let net_speech_s: f64 = pieces.iter().map(|piece| piece.net_speech_s).sum();
        let mean = |measurement: fn(&Survey) -> f64| {
            pieces.iter().map(|piece| piece.net_speech_s * measurement(piece)).sum::<f64>()
                / net_speech_s.max(f64::MIN_POSITIVE)
        };
        let mut survey = Survey {
            content: Digest::of(&pieces.iter().map(|piece| piece.content).collect::<Vec<_>>()),
            net_speech_s,
            snr_db: mean(|piece| piece.snr_db),
            reverberation_s: mean(|piece| piece.reverberation_s),
            background_structure: mean(|piece| piece.background_structure),
            bandwidth_hz: 0.0,
            clipped_share: pieces
                .iter()
                .map(|piece| piece.source.reading.duration_s * piece.clipped_share)
                .sum::<f64>()
                / source.reading.duration_s,
            spans_s: Vec::new(),
            exclusions: Vec::new(),
            fingerprint: Fingerprint::default(),
            source,
        };
        for (index, piece) in pieces.iter().enumerate() {
            let before_s = (index * PIECE_S) as f64;
            let moved =
                |one: &Exclusion| Exclusion { start_s: before_s + one.start_s, end_s: before_s + one.end_s, ..*one };
            survey.spans_s.extend(piece.spans_s.iter().map(|(start_s, end_s)| (before_s + start_s, before_s + end_s)));
            survey.exclusions.extend(piece.exclusions.iter().map(moved));
            survey.fingerprint.append(&piece.fingerprint, index * PIECE_S * STEPS_PER_S);
        }
        // The bandwidth that half of the speech reaches.
        pieces.sort_by(|a, b| a.bandwidth_hz.total_cmp(&b.bandwidth_hz));
        let mut below_s = 0.0;
        for piece in &pieces {
            survey.bandwidth_hz = if below_s < net_speech_s / 2.0 { piece.bandwidth_hz } else { survey.bandwidth_hz };
            below_s += piece.net_speech_s;
        }
        survey
    }

    /// Nothing is known of an embedding's audio. These values make it one take that needs no treatment.
    fn of_embedding(sha256: Digest, dim: usize) -> Self {
        Survey {
            source: Source {
                sha256,
                reading: Reading { format: format!("an embedding of {dim} numbers"), ..Default::default() },
            },
            content: sha256,
            net_speech_s: EMBEDDING_S,
            snr_db: f64::INFINITY,
            bandwidth_hz: f64::INFINITY,
            clipped_share: 0.0,
            reverberation_s: 0.0,
            background_structure: 0.0,
            spans_s: Vec::new(),
            exclusions: Vec::new(),
            fingerprint: Fingerprint::default(),
        }
    }

    /// The line that the speech has been through. Narrow speech whose file shows no codec is taken for the harshest.
    pub fn line(&self) -> Option<Line> {
        let narrow = self.net_speech_s > 0.0 && self.bandwidth_hz < NARROW_HZ;
        narrow.then_some(self.source.reading.codec.unwrap_or(Line::Gsm))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub recording: Recording,
    pub survey: Arc<Survey>,
}

impl Clip {
    /// Measures a recording, or finds its measurements in the cache.
    pub fn of(recording: &Recording, detector: &Detector, context: &Context) -> Result<Self> {
        let sha256 = recording.sha256(context)?;
        let clip = |survey| Ok(Clip { recording: recording.clone(), survey: Arc::new(survey) });
        if let Content::Embedding(vector) = &recording.content {
            return clip(Survey::of_embedding(sha256, vector.len()));
        }
        let entry = Entry::new(context, "surveys", &(recording.key(context)?, detector));
        let cached = entry.read().and_then(|(tensors, header)| {
            Some(Survey {
                fingerprint: Fingerprint::from_bytes(tensors.bytes("fingerprint")?),
                ..serde_json::from_value(header).ok()?
            })
        });
        if let Some(survey) = cached {
            return clip(survey);
        }
        let survey = Survey::of(recording, sha256, detector, context)?;
        let mut tensors = Tensors::default();
        tensors.put_bytes("fingerprint", &survey.fingerprint.to_bytes());
        entry.write(&tensors, serde_json::to_value(&survey).expect("keys are strings"));
        clip(survey)
    }

    /// The sound of the pauses in its first piece that has enough of them.
    pub fn background(&self, detector: &Detector, context: &Context) -> Result<Option<Background>> {
        let Some(recording) = self.kept(None) else { return Ok(None) };
        let mut background = None;
        recording.stream(context, |piece| {
            background = Background::of(&piece, &detector.detect(&piece));
            Ok(background.is_none())
        })?;
        Ok(background)
    }

    /// Fails if its file is no longer the one that was measured.
    pub(crate) fn check_unchanged(&self, context: &Context) -> Result<()> {
        let is_same = self.recording.sha256(context)? == self.survey.source.sha256;
        if is_same { Ok(()) } else { Err(self.recording.error("changed while it was being analysed")) }
    }

    /// The disguise that its `condition` says it was spoken in.
    pub fn disguise(&self) -> Option<Disguise> {
        Disguise::named(self.recording.label("condition")?)
    }

    /// The clip as findings describe it.
    pub fn exhibit(&self) -> Exhibit {
        let Clip { recording, survey } = self;
        let reading = &survey.source.reading;
        let regions = recording.regions();
        let net_speech_s = if recording.is_audio() { survey.net_speech_s } else { 0.0 };
        let speech = |value: f64| (net_speech_s > 0.0).then_some(value);
        let Recording { channel, start_s, end_s, .. } = *recording;
        Exhibit {
            name: recording.name.clone(),
            id: recording.id(),
            path: recording.path.display().to_string(),
            sha256: survey.source.sha256.to_string(),
            format: reading.format.clone(),
            rate_hz: reading.rate_hz,
            channels: reading.channels,
            channel: reading.channel,
            start_s: regions.0[0].0,
            duration_s: reading.duration_s,
            net_speech_s,
            snr_db: speech(survey.snr_db),
            bandwidth_hz: speech(survey.bandwidth_hz),
            clipped_share: survey.clipped_share,
            reverberation_s: speech(survey.reverberation_s),
            background_structure: speech(survey.background_structure),
            line: survey.line().map(|line| line.name().into()),
            speech_s: regions.locate(&survey.spans_s),
            labels: recording.labels.clone(),
            notes: reading.repairs.iter().map(|repair| repair.as_str().into()).chain(self.exclusion_notes()).collect(),
            selection: Selection {
                channel,
                start_s,
                end_s,
                regions_s: recording.regions_s.clone(),
                annotation: recording.annotation.clone(),
            },
            second_voice_s: None,
        }
    }
}

/// The speech with its F0 track, which is kept in the cache, since every use of an untreated recording needs it.
pub fn tracked(speech: Speech, context: &Context) -> Result<Speech> {
    let signal = speech.signal.at_rate(TELEPHONE_RATE_HZ);
    let entry = Entry::new(context, "voices", &("pitch", Digest::of_signal(&signal)));
    let pitch = entry.or_make(|| Ok(Speech::track(&signal)))?;
    Ok(speech.with_pitch(pitch))
}

/// The harshest line that half of some speech has been through.
pub fn line_of<'a>(clips: impl Iterator<Item = &'a Clip> + Clone) -> Option<Line> {
    let through = |line| {
        clips.clone().filter(|clip| clip.survey.line() >= line).map(|clip| clip.survey.net_speech_s).sum::<f64>()
    };
    Line::ALL.into_iter().rfind(|&line| through(Some(line)) >= through(None) / 2.0)
}

/// The mean of a measurement over some clips, each weighted by its speech.
pub fn speech_weighted<'a>(clips: impl Iterator<Item = &'a Clip> + Clone, measurement: impl Fn(&Survey) -> f64) -> f64 {
    let weighted: f64 = clips.clone().map(|clip| clip.survey.net_speech_s * measurement(&clip.survey)).sum();
    weighted / clips.map(|clip| clip.survey.net_speech_s).sum::<f64>()
}

pub fn survey(stage: &str, recordings: &[Recording], detector: &Detector, context: &Context) -> Result<Vec<Clip>> {
    context.map(stage, recordings, |recording| Clip::of(recording, detector, context))
}
