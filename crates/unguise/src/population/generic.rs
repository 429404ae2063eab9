//! The generic population: measurements and embeddings in every condition of the grid, with no audio.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use unguise_engines::{Representation, Tensors};
use unguise_features::Fingerprint;

use super::Population;
use crate::recording::Filter;
use crate::speech::{Clip, Condition, Representations, Take, Wanted};
use crate::{Context, Digest, Error, Result, System};

#[derive(Serialize, Deserialize)]
struct Header {
    description: Option<String>,
    /// The engine that made the embeddings.
    engine: Digest,
    clips: Vec<Clip>,
}

/// The distinct treatments that the grid asks of a take: the order of its rows in the file.
fn treatments(take: &Take) -> BTreeSet<Condition> {
    Condition::grid().into_iter().map(|condition| take.treatment(condition)).collect()
}

impl Population {
    /// The bytes that stand for this population in every condition, for a `system` of one embedding engine.
    pub fn encode_generic(&self, system: &System, context: &Context) -> Result<Vec<u8>> {
        let representations =
            self.represent(&Condition::grid().into_iter().collect(), Wanted::default(), system, context)?;
        let (member, mut tensors, mut clips) = (&system.members[0], Tensors::default(), self.clips.clone());
        for take in self.takes() {
            let rows: Vec<&[f32]> = treatments(take)
                .into_iter()
                .map(|treatment| &representations.get(member, take, treatment).0[..])
                .collect();
            tensors.put_quantised(&take.key().seed().to_string(), rows[0].len(), &rows.concat());
        }
        for (index, clip) in clips.iter_mut().enumerate() {
            tensors.put_bytes(&format!("fingerprint{index}"), &clip.survey.fingerprint.to_bytes());
            clip.recording.path = clip.recording.name.clone().into();
            clip.survey.spans_s.clear();
        }
        let header = Header { description: self.description.clone(), engine: member.id, clips };
        Ok(tensors.encode(serde_json::to_value(header).expect("keys are strings")))
    }

    pub fn decode_generic(bytes: &[u8]) -> Result<Self> {
        let (tensors, header) = Tensors::decode(bytes)?;
        let mut header: Header =
            serde_json::from_value(header).map_err(|cause| Error::input("the generic population", cause))?;
        for (index, clip) in header.clips.iter_mut().enumerate() {
            clip.survey.fingerprint =
                Fingerprint::from_bytes(tensors.bytes(&format!("fingerprint{index}")).unwrap_or_default());
        }
        let (population, mut stored) = (Self::arrange("generic", header.clips, &[])?, Representations::default());
        for take in population.takes() {
            let (key, name, treatments) = (take.key(), take.key().seed().to_string(), treatments(take));
            let dim = tensors.shape(&name)?[1];
            let rows = tensors.get(&name, [treatments.len(), dim])?;
            let entry =
                |(treatment, row): (Condition, &[f32])| ((header.engine, key, treatment), Representation(row.into()));
            stored.0.extend(treatments.into_iter().zip(rows.chunks_exact(dim)).map(entry));
        }
        Ok(Population { description: header.description, stored: Some(stored), ..population })
    }

    /// The part of the generic population that passes the `filters`.
    pub fn narrowed(self, filters: &[Filter]) -> Result<Self> {
        let clips = Filter::apply(filters, self.clips, |clip| &clip.recording)?;
        Ok(Population {
            description: self.description,
            stored: self.stored,
            ..Self::arrange(&self.name, clips, filters)?
        })
    }

    pub(super) fn stored_for(&self, conditions: &BTreeSet<Condition>, system: &System) -> Result<Representations> {
        let mut found = Representations::default();
        for (member, take) in system.members.iter().flat_map(|member| self.takes().map(move |take| (member, take))) {
            for &condition in conditions {
                let key = (member.id, take.key(), take.treatment(condition));
                let stored = self.stored.as_ref().and_then(|stored| stored.0.get(&key)).ok_or_else(|| {
                    Error::Request(format!(
                        "the generic population exists only for the built-in system, not for {}\n  give --population",
                        system.name
                    ))
                })?;
                found.0.insert(key, stored.clone());
            }
        }
        Ok(found)
    }
}
