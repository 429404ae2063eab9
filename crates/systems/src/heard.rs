//! Whom a system was trained on. It tells those people apart better than others, so they would flatter a validation.
//!
//! Their speech is known again by its fingerprint, and their other speech by the voice. A voice's *lead* is its cosine
//! with the nearest training voice, less its mean cosine with the next few: a shared room or language raises all of
//! those alike. Each training voice's lead among the others shows what a stranger's is. As a maximum it follows
//! Gumbel's law, which is fitted by the quartiles, so that one person under two names cannot widen it. A voice counts as
//! heard if its lead would be one stranger's in ten thousand.

use unguise_engines::Tensors;
use unguise_engines::backend::{centred, mean, unit};
use unguise_features::{Fingerprint, FingerprintIndex};

const RUNNERS_UP: usize = 10;
const FALSE_ALARMS: f64 = 1e-4;

pub struct Heard {
    fingerprints: Vec<Fingerprint>,
    /// The mean of the voices at unit length, and each one less that, at unit length again.
    centre: Vec<f32>,
    voices: Vec<Vec<f32>>,
    min_lead: f32,
}

/// The quantile of the standard distribution.
fn gumbel(share: f64) -> f64 {
    -(-share.ln()).ln()
}

fn lead<'a>(voice: &[f32], others: impl Iterator<Item = &'a Vec<f32>>) -> f32 {
    let mut cosines = Vec::from_iter(others.map(|other| other.iter().zip(voice).map(|(a, b)| a * b).sum::<f32>()));
    cosines.sort_unstable_by(|a, b| b.total_cmp(a));
    cosines.truncate(1 + RUNNERS_UP);
    cosines.split_first().map_or(0.0, |(nearest, next)| nearest - next.iter().sum::<f32>() / next.len().max(1) as f32)
}

impl Heard {
    /// From the `fingerprints` of the training speech, and an embedding of each speaker.
    pub fn new(fingerprints: Vec<Fingerprint>, embeddings: Vec<Vec<f32>>) -> Self {
        let embeddings = Vec::from_iter(embeddings.into_iter().map(unit));
        let centre = mean(embeddings.iter());
        let voices = Vec::from_iter(embeddings.iter().map(|embedding| centred(embedding, &centre)));
        let lead_of =
            |index: usize| f64::from(lead(&voices[index], voices[..index].iter().chain(&voices[index + 1..])));
        let mut leads = Vec::from_iter((0..voices.len()).map(lead_of));
        leads.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarters| leads[quarters * leads.len() / 4]);
        let scale = (high - low) / (gumbel(0.75) - gumbel(0.25));
        let min_lead = median + scale * (gumbel(1.0 - FALSE_ALARMS) - gumbel(0.5));
        Heard { fingerprints, centre, voices, min_lead: min_lead as f32 }
    }

    /// Finds the training speech in a recording.
    pub fn index(&self) -> FingerprintIndex<'_> {
        FingerprintIndex::new(&self.fingerprints)
    }

    /// Whether the system's own `embedding` of someone is that of a speaker it was trained on.
    pub fn knows_voice(&self, embedding: &[f32]) -> bool {
        lead(&centred(&unit(embedding.to_vec()), &self.centre), self.voices.iter()) > self.min_lead
    }

    pub(crate) fn store(&self) -> Tensors {
        let mut tensors = Tensors::default();
        let fingerprints = Vec::from_iter(self.fingerprints.iter().map(Fingerprint::to_bytes));
        tensors.put_bytes("fingerprints", &postcard::to_vec(&fingerprints).expect("every length is known"));
        tensors.put("centre", 1, &self.centre);
        tensors.put_quantised("voices", self.centre.len(), &self.voices.concat());
        tensors.put("min_lead", 1, &[self.min_lead]);
        tensors
    }

    pub(crate) fn load(tensors: &Tensors) -> unguise_engines::Result<Self> {
        let fingerprints: Vec<&[u8]> = postcard::from_bytes(tensors.bytes("fingerprints").unwrap_or_default())
            .map_err(|cause| unguise_engines::Error::Model(format!("its fingerprints cannot be read: {cause}")))?;
        let [speakers, dim] = tensors.shape("voices")?;
        Ok(Heard {
            fingerprints: fingerprints.into_iter().map(Fingerprint::from_bytes).collect(),
            centre: tensors.get("centre", [dim, 1])?,
            voices: tensors.get("voices", [speakers, dim])?.chunks(dim.max(1)).map(Vec::from).collect(),
            min_lead: tensors.get("min_lead", [1, 1])?[0],
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_training_voice_is_known_again_and_a_stranger_from_the_same_room_is_not() {
        let draw = |seed| ChaCha8Rng::seed_from_u64(seed).random::<[f32; 128]>().map(|x| x - 0.5);
        let embedding = |person: u64, take: u64| {
            let [voice, room, chance] = [person, 5_000 + person % 4, 10_000 * take + person].map(draw);
            Vec::from_iter((0..128).map(|d| voice[d] + 0.7 * room[d] + 0.5 * chance[d]))
        };
        let heard = Heard::new(Vec::new(), (0..200).map(|person| embedding(person, 1)).collect());
        let heard = Heard::load(&heard.store()).unwrap();
        let known = |people: std::ops::Range<u64>| people.filter(|&one| heard.knows_voice(&embedding(one, 2))).count();
        assert_eq!([known(0..200), known(200..700)], [200, 0]);
    }
}
