//! The stretches of a clip that are set aside, and what is left of it.

use unguise_audio::Signal;
use unguise_features::{Detection, Detector, Exclusion, NotSpeech, SoundNetwork};
use unguise_report::{Argument, Phrase, message, phrase};

use crate::{Clip, Recording};

/// A stretch in which the detector marks less than this is a pause or a tone, and can stay.
const MIN_MARKED_S: f64 = 0.3;
/// A note names no more stretches than this.
const NAMED: usize = 8;

type Span = (f64, f64);

pub(crate) fn total_s(spans_s: &[Span]) -> f64 {
    spans_s.iter().fold(0.0, |total_s, (start_s, end_s)| total_s + end_s - start_s)
}

/// The parts of some ordered spans that lie within another.
fn within(spans_s: &[Span], (start_s, end_s): Span) -> Vec<Span> {
    let later = spans_s[spans_s.partition_point(|span| span.1 <= start_s)..].iter();
    later.take_while(|span| span.0 < end_s).map(|span| (span.0.max(start_s), span.1.min(end_s))).collect()
}

/// What some ordered `exclusions`, which may overlap, leave of the time from zero on.
fn gaps(exclusions: &[Exclusion]) -> Vec<Span> {
    let mut gaps = Vec::new();
    let mut start_s = 0.0;
    for exclusion in exclusions {
        gaps.extend(Some((start_s, exclusion.start_s)).filter(|gap| gap.0 < gap.1));
        start_s = exclusion.end_s.max(start_s);
    }
    gaps.push((start_s, f64::INFINITY));
    gaps
}

/// The parts of some ordered spans that no exclusion covers.
pub(crate) fn outside(spans_s: &[Span], exclusions: &[Exclusion]) -> Vec<Span> {
    gaps(exclusions).into_iter().flat_map(|gap| within(spans_s, gap)).collect()
}

/// The music and crowds that would pass for speech, and the speech of the rest.
pub(crate) fn detect(signal: &Signal, detector: &Detector) -> (Vec<Exclusion>, Detection) {
    let detection = detector.detect(signal);
    let spans_s = detection.spans_s();
    let mut exclusions = SoundNetwork::builtin().exclusions(signal);
    exclusions.retain(|one| total_s(&within(&spans_s, (one.start_s, one.end_s))) >= MIN_MARKED_S);
    if exclusions.is_empty() {
        return (exclusions, detection);
    }
    // Digital silence is neither speech nor noise to the detector.
    let mut muted = signal.clone();
    let index = |time_s: f64| ((time_s * f64::from(signal.rate_hz)) as usize).min(signal.samples.len());
    exclusions.iter().for_each(|one| muted.samples[index(one.start_s)..index(one.end_s)].fill(0.0));
    (exclusions, detector.detect(&muted))
}

impl Clip {
    /// The recording less its exclusions, or only `part_s` of that, in the time of its regions as they are joined.
    /// `None` if they leave no speech.
    pub fn kept(&self, part_s: Option<Span>) -> Option<Recording> {
        let mut recording = Recording { channel: Some(self.survey.source.reading.channel), ..self.recording.clone() };
        if self.survey.exclusions.is_empty() && part_s.is_none() {
            return Some(recording);
        }
        let part_s = part_s.unwrap_or((0.0, self.survey.source.reading.duration_s));
        let mut kept_s = outside(&[part_s], &self.survey.exclusions);
        kept_s.retain(|&span| !within(&self.survey.spans_s, span).is_empty());
        recording.regions_s = recording.regions().locate(&kept_s);
        // Rounding can leave a region of no length at a join.
        recording.regions_s.retain(|(start_s, end_s)| end_s - start_s > 1e-3);
        (!recording.regions_s.is_empty()).then_some(recording)
    }

    /// A sentence on each kind of sound that is left out, with the times in the file.
    pub fn exclusion_notes(&self) -> Vec<Phrase> {
        let note = |sound: NotSpeech| {
            let own = self.survey.exclusions.iter().filter(|one| one.sound == sound);
            let spans_s = self.recording.regions().locate(&Vec::from_iter(own.map(|one| (one.start_s, one.end_s))));
            let span = |&(start_s, end_s): &Span| {
                message!("span", start = Argument::fixed(start_s, 1), end = Argument::fixed(end_s, 1))
            };
            let seconds = total_s(&spans_s);
            (seconds > 0.0).then(|| {
                phrase!(
                    "note-excluded",
                    seconds = Argument::fixed(seconds, 1),
                    sound = ["music", "crowd", "repeat"][sound as usize],
                    places = Argument::list(spans_s.iter().take(NAMED).map(span)),
                    more = spans_s.len().saturating_sub(NAMED),
                )
            })
        };
        NotSpeech::ALL.into_iter().filter_map(note).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_may_cut_cover_and_overlap() {
        let exclusions = [(0.0, 1.0), (3.0, 8.0), (4.0, 5.0), (9.0, 9.5)];
        let exclusions = exclusions.map(|(start_s, end_s)| Exclusion { start_s, end_s, sound: NotSpeech::Music });
        let left = outside(&[(0.5, 2.0), (2.5, 3.0), (6.0, 7.0), (7.5, 10.0)], &exclusions);
        assert_eq!(left, [(1.0, 2.0), (2.5, 3.0), (8.0, 9.0), (9.5, 10.0)]);
    }
}
