//! The generic population: measurements, and embeddings in every setting of a grid of its own, with no audio.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unguise_audio::Line;
use unguise_corpus::recording::Filter;
use unguise_corpus::{Clip, Context, Digest, Error, Result, Take, Treatment};
use unguise_engines::{Representation, Tensors};
use unguise_features::Fingerprint;
use unguise_systems::represent::{Representations, Wanted};
use unguise_systems::{Member, System};

use super::Population;
use crate::conditions::Conditions;
use crate::setting::at_most;
use crate::{Policy, Setting, builtin};

/// The settings that it is stored in: these lines, these noise levels or none, and these durations.
const LINES: [Option<Line>; 3] = [None, Some(Line::G711), Some(Line::Gsm)];
const NOISE_LEVELS_DB: [u8; 3] = [10, 18, 27];
const DURATIONS_S: [u16; 8] = [3, 5, 8, 13, 25, 45, 85, 160];

pub struct Generic {
    /// Of its file.
    sha256: Digest,
    representations: Representations,
}

#[derive(Serialize, Deserialize)]
struct Header {
    description: Option<String>,
    /// The engine that made the embeddings.
    engine: Digest,
    clips: Vec<Clip>,
}

/// The stored setting for some `conditions`. It has none in a room, and stands only for the mildest.
pub fn setting(conditions: &Conditions, policy: &Policy) -> Option<Setting> {
    let wanted = Setting::of(conditions, Default::default(), policy);
    let setting = Setting {
        line: LINES.into_iter().find(|&line| line >= wanted.line)?,
        snr_db: wanted.snr_db.map(|_| at_most(&NOISE_LEVELS_DB, conditions.snr_db)),
        speech_s: wanted.speech_s.map(|_| at_most(&DURATIONS_S, conditions.speech_s)),
        ..Default::default()
    };
    (wanted.decay_ms <= policy.decays_ms.first().copied()).then_some(setting)
}

/// The distinct treatments that the grid asks of a take: the order of its rows in the file.
fn treatments(take: &Take, policy: &Policy) -> BTreeSet<Treatment> {
    let mut treatments = BTreeSet::new();
    for line in LINES {
        for snr_db in NOISE_LEVELS_DB.map(Some).into_iter().chain([None]) {
            let setting = |speech_s| Setting { line, snr_db, speech_s: Some(speech_s), ..Default::default() };
            treatments.extend(DURATIONS_S.map(|speech_s| setting(speech_s).treatment(take, policy)));
        }
    }
    treatments
}

impl Population {
    /// The bytes that stand for this population in every setting, for a `system` of one embedding engine.
    pub fn encode_generic(&self, system: &System, policy: &Policy, context: &Context) -> Result<Vec<u8>> {
        let member = system.only_member()?;
        let mut wanted = Wanted::default();
        for take in self.takes() {
            treatments(take, policy).into_iter().for_each(|treatment| wanted.add(member, take, treatment));
        }
        let mut representations = Representations::default();
        representations.make(wanted, &Default::default(), &system.detector, context)?;
        let mut tensors = Tensors::default();
        for take in self.takes() {
            let row = |treatment| &representations.get(member, take, treatment).0[..];
            let rows = Vec::from_iter(treatments(take, policy).into_iter().map(row));
            tensors.put_quantised(&take.key.seed().to_string(), rows[0].len(), &rows.concat());
        }
        let mut clips = self.clips.clone();
        for (index, clip) in clips.iter_mut().enumerate() {
            tensors.put_bytes(&format!("fingerprint{index}"), &clip.survey.fingerprint.to_bytes());
            clip.recording.path = clip.recording.name.clone().into();
            Arc::make_mut(&mut clip.survey).spans_s.clear();
        }
        let header = Header { description: self.description.clone(), engine: member.id, clips };
        Ok(tensors.encode(serde_json::to_value(header).expect("keys are strings")))
    }

    /// The part of the generic population that passes the `filters`.
    pub fn generic(filters: &[Filter], policy: &Policy) -> Result<Self> {
        let (tensors, header) = Tensors::decode(builtin::POPULATION)?;
        let Header { description, engine, mut clips } =
            serde_json::from_value(header).map_err(|cause| Error::input("the generic population", cause))?;
        for (index, clip) in clips.iter_mut().enumerate() {
            Arc::make_mut(&mut clip.survey).fingerprint =
                Fingerprint::from_bytes(tensors.bytes(&format!("fingerprint{index}")).unwrap_or_default());
        }
        let population =
            Self::arrange("generic", Filter::apply(filters, clips, |clip| &clip.recording)?, filters, policy)?;
        let mut representations = Representations::default();
        for take in population.takes() {
            let name = take.key.seed().to_string();
            let treatments = treatments(take, policy);
            let dim = tensors.shape(&name)?[1];
            let rows = tensors.get(&name, [treatments.len(), dim])?;
            for (treatment, row) in treatments.into_iter().zip(rows.chunks_exact(dim)) {
                representations.insert(engine, take, treatment, Representation(row.into()));
            }
        }
        let generic = Some(Generic { sha256: Digest::of_bytes(builtin::POPULATION), representations });
        let hashes = population.clips.iter().map(|clip| clip.survey.source.sha256).collect();
        Ok(Population { description, generic, hashes, ..population })
    }

    pub(crate) fn generic_sha256(&self) -> Option<Digest> {
        self.generic.as_ref().map(|generic| generic.sha256)
    }

    /// One of the representations that the generic population has in place of audio.
    pub(crate) fn stored(&self, member: &Member, take: &Take, treatment: Treatment) -> Option<&Representation> {
        self.generic.as_ref()?.representations.find(member, take, treatment)
    }
}
