//! One reference speaker.

use std::collections::{BTreeMap, BTreeSet};

use unguise_corpus::recording::speaker_of;
use unguise_corpus::{Clip, Result, Take, takes};
use unguise_features::Disguise;
use unguise_report::Phrase;

use super::condition::generator;
use crate::Policy;

pub struct Person {
    pub sex: Option<String>,
    /// In the normal voice.
    pub takes: Vec<Take>,
    /// Those that were really spoken in a disguise.
    pub disguised: Vec<Take>,
    /// Machines' imitations of the person, by generator.
    pub clones: BTreeMap<String, Vec<Take>>,
}

impl Person {
    /// The person whose `clips` these are, if they have normal speech. What is left out goes into the `notes`.
    pub fn of(clips: &[&Clip], policy: &Policy, notes: &mut Vec<Phrase>) -> Result<Option<Self>> {
        let sexes: BTreeSet<&str> = clips.iter().filter_map(|clip| clip.recording.label("sex")).collect();
        if sexes.len() > 1 {
            return Err(clips[0].recording.error("is of a speaker whose rows give different values of `sex`"));
        }
        Ok(Self::of_sex(sexes.first().copied(), clips, policy, notes))
    }

    /// The same, whatever sex the `clips` declare.
    pub fn of_sex(sex: Option<&str>, clips: &[&Clip], policy: &Policy, notes: &mut Vec<Phrase>) -> Option<Self> {
        let mut takes_of = |is_kind: &dyn Fn(&Clip) -> bool| {
            let own = Vec::from_iter(clips.iter().copied().filter(|clip| is_kind(clip)));
            let (takes, left_out) = takes(&own, &policy.joining());
            notes.extend(left_out);
            takes
        };
        let made_by = |clip: &Clip| clip.recording.is_clone().then(|| generator(&clip.recording));
        let mut clones = BTreeMap::new();
        for name in BTreeSet::from_iter(clips.iter().filter_map(|clip| made_by(clip))) {
            let own = takes_of(&|clip| made_by(clip).as_ref() == Some(&name));
            clones.extend((!own.is_empty()).then_some((name, own)));
        }
        let mut in_voice = |voice| takes_of(&|clip| clip.disguise() == voice && !clip.recording.is_clone());
        let mut takes = in_voice(None);
        let disguised = Disguise::ALL.map(|disguise| in_voice(Some(disguise))).concat();
        if takes.is_empty() && !(disguised.is_empty() && clones.is_empty()) {
            notes.push(format!("{} was left out for having no normal speech.", speaker_of(&clips[0].recording)).into());
        }
        if let [only] = &takes[..] {
            takes = only.halves(policy.min_speech_s).map_or(takes.clone(), Vec::from);
        }
        (!takes.is_empty()).then(|| Person { sex: sex.map(String::from), takes, disguised, clones })
    }

    /// Whether some of the takes are declared to be from different days.
    pub fn has_days(&self) -> bool {
        let dated = self.takes.iter().find(|take| take.session.is_some());
        dated.is_some_and(|dated| self.takes.iter().any(|take| take.is_apart_from(dated)))
    }

    /// The takes that were really spoken in a `disguise`.
    pub fn takes_in(&self, disguise: Option<Disguise>) -> impl Iterator<Item = &Take> {
        self.disguised.iter().filter(move |take| take.clips[0].disguise() == disguise)
    }
}
