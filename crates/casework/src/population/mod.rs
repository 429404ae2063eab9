//! The reference speakers: who they are, and what speech there is of each.

mod clones;
mod condition;
mod duplicates;
mod facts;
mod generic;
mod person;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use unguise_audio::Line;
use unguise_corpus::recording::{Filter, speaker_of, speakers};
use unguise_corpus::{
    Clip, Context, Digest, Error, Recording, Result, Take, Voice, line_of, some_of, survey, without_copies,
};
use unguise_features::Disguise;
use unguise_report::{Phrase, Refusal, phrase};
use unguise_systems::System;

use crate::conditions::Conditions;
use crate::trained_on::trained_on;
use crate::{Policy, Setting, builtin};
use condition::Sorted;
pub use facts::hash;
use generic::Generic;
pub use person::Person;

/// Trials grow with the square of this.
const MAX_RECORDINGS: usize = 4_000;

pub struct Population {
    pub(crate) name: String,
    /// Its manifest or folder, if it has one.
    pub(crate) path: Option<PathBuf>,
    /// What it is and why it is relevant, in the examiner's words.
    pub description: Option<String>,
    filters: Vec<Filter>,
    /// Ordered by content, as are the people.
    clips: Vec<Clip>,
    pub(crate) people: Vec<Person>,
    /// The line that most of its speech has been through.
    line: Option<Line>,
    /// For language and sex, how many of its recordings declare each value.
    pub(crate) declared: [(&'static str, BTreeMap<String, usize>); 2],
    /// The speakers that it takes to show anything.
    min_speakers: usize,
    /// Of each recording that was given, with its labels.
    hashes: BTreeSet<Digest>,
    /// A sentence on each recording or speaker that was left out. These name volunteers, so findings only count them.
    left_out: Vec<Phrase>,
    /// The recordings that were left out for a `condition` that is not known.
    unknown: usize,
    /// The files that were found to have the voice of another.
    doubles: usize,
    /// The speakers who were left out since the system was adapted on them.
    trained_on: usize,
    /// The generic population has no audio, only this.
    generic: Option<Generic>,
}

impl Population {
    /// Measures the `recordings` that pass the `filters`.
    pub fn read(
        name: &str,
        recordings: Vec<Recording>,
        filters: &[Filter],
        system: &System,
        policy: &Policy,
        context: &Context,
    ) -> Result<Self> {
        let sorted = Sorted::of(name, Filter::apply(filters, recordings, |recording| recording)?)?;
        sorted.note().iter().for_each(|note| context.monitor.note(note));
        let Sorted { known: recordings, unknown } = sorted;
        if recordings.len() > MAX_RECORDINGS {
            let count = recordings.len();
            let cause =
                format!("has {count} recordings, and at most {MAX_RECORDINGS} are used\n  narrow it with --where");
            return Err(Error::input(name, cause));
        }
        system.check_kind(&recordings)?;
        let clips = survey("reading the population", &recordings, &system.detector, context)?;
        let hashes = recordings.iter().chain(&unknown).map(|one| facts::hash(one, context)).collect::<Result<_>>()?;
        let (clones, clips) = clips.into_iter().partition(|clip| clip.recording.is_clone());
        let (mut clips, mut copies) = without_copies(clips, speaker_of)?;
        clones::add(clones, &mut clips, &mut copies)?;
        let all = Self::arrange(name, clips, filters, policy)?.without_doubles(system, policy, context)?;
        let mut population = all.without_trained(system, policy, context)?;
        population.hashes = hashes;
        population.unknown = unknown.len();
        population.left_out.extend(copies);
        population.left_out.iter().for_each(|note| context.monitor.note(note));
        Ok(population)
    }

    /// Itself, with the files that name no speaker and have one voice given one.
    fn without_doubles(self, system: &System, policy: &Policy, context: &Context) -> Result<Self> {
        fn first_recording(person: &Person) -> &Recording {
            &person.takes[0].clips[0].recording
        }
        let unnamed =
            Vec::from_iter(self.people.iter().filter(|person| first_recording(person).label("speaker").is_none()));
        let firsts = duplicates::doubles(&unnamed, builtin::allowances().same_recording, system, context)?;
        let name = |index: usize| speaker_of(first_recording(unnamed[index]));
        let doubles = (0..unnamed.len()).filter(|&index| firsts[index] != index);
        let names = BTreeMap::from_iter(doubles.map(|index| (name(index), name(firsts[index]))));
        if names.is_empty() {
            return Ok(self);
        }
        let mut clips = self.clips.clone();
        for Clip { recording, .. } in &mut clips {
            if let Some(first) = names.get(&speaker_of(recording)) {
                context
                    .monitor
                    .note(&format!("{} has the voice of {first}, and counts as that speaker", recording.id()));
                recording.labels.insert("speaker".into(), first.clone());
            }
        }
        Ok(Population { doubles: names.len(), ..Self::arrange(&self.name, clips, &self.filters, policy)? })
    }

    /// Itself, less the speakers that the `system` was adapted on.
    fn without_trained(self, system: &System, policy: &Policy, context: &Context) -> Result<Self> {
        let known = trained_on(&Vec::from_iter(self.people.iter().map(|person| &person.takes[..])), system, context)?;
        let trained = self.people.iter().zip(known).filter(|(_, is_known)| *is_known);
        let names = BTreeSet::from_iter(trained.map(|(person, _)| speaker_of(&person.takes[0].clips[0].recording)));
        if names.is_empty() {
            return Ok(self);
        }
        context.monitor.note(&format!("left out, since the system was adapted on them: {}", some_of(names.clone())));
        let clips = self.clips.into_iter().filter(|clip| !names.contains(&speaker_of(&clip.recording))).collect();
        let rest = Self::arrange(&self.name, clips, &self.filters, policy)?;
        Ok(Population { doubles: self.doubles, trained_on: names.len(), ..rest })
    }

    /// Groups clips into speakers and takes.
    fn arrange(name: &str, clips: Vec<Clip>, filters: &[Filter], policy: &Policy) -> Result<Self> {
        let mut people = Vec::new();
        let mut left_out = Vec::new();
        for (_, own) in speakers(clips.iter().map(|clip| &clip.recording), speaker_of) {
            people.extend(Person::of(&Vec::from_iter(own.iter().map(|&index| &clips[index])), policy, &mut left_out)?);
        }
        people.sort_by_key(|person| person.takes[0].key);
        let real = clips.iter().filter(|clip| !clip.recording.is_clone());
        let count = |column| {
            let mut counts = BTreeMap::new();
            let values = real.clone().filter_map(|clip| clip.recording.declared(column));
            values.for_each(|value| *counts.entry(value).or_default() += 1);
            (column, counts)
        };
        Ok(Population {
            name: name.into(),
            description: None,
            filters: filters.into(),
            people,
            line: line_of(real.clone()),
            declared: ["language", "sex"].map(count),
            min_speakers: policy.min_speakers,
            clips,
            path: None,
            hashes: BTreeSet::new(),
            left_out,
            unknown: 0,
            doubles: 0,
            trained_on: 0,
            generic: None,
        })
    }

    pub fn is_generic(&self) -> bool {
        self.generic.is_some()
    }

    pub fn recordings(&self) -> impl Iterator<Item = &Recording> {
        self.clips.iter().map(|clip| &clip.recording)
    }

    pub(crate) fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Those in the normal voice.
    pub(crate) fn takes(&self) -> impl Iterator<Item = &Take> {
        self.people.iter().flat_map(|person| &person.takes)
    }

    pub(crate) fn sexes(&self) -> impl Iterator<Item = Option<&str>> {
        self.people.iter().map(|person| person.sex.as_deref())
    }

    fn has_enough(&self, test: impl Fn(&Person) -> bool) -> bool {
        self.people.iter().filter(|person| test(person)).count() >= self.min_speakers
    }

    /// Whether enough speakers were recorded on several days for those trials to stand alone.
    pub(crate) fn spans_days(&self) -> bool {
        self.has_enough(Person::has_days)
    }

    /// Whether enough speakers were really recorded in a `disguise` for it to need no simulation.
    pub(crate) fn has_real(&self, disguise: Option<Disguise>) -> bool {
        self.has_enough(|person| person.takes_in(disguise).next().is_some())
    }

    /// Whether it can be put in a voice, which takes audio or real recordings of that voice.
    pub(crate) fn can_voice(&self, disguise: Option<Disguise>) -> bool {
        disguise.is_none() || self.has_audio() || self.has_real(disguise)
    }

    pub(crate) fn has_audio(&self) -> bool {
        !self.is_generic() && self.recordings().all(Recording::is_audio)
    }

    /// The part of a `setting` that makes a difference to it. A case is never compared in a wider band than the
    /// population's, since that alone would make its two recordings look alike.
    pub(crate) fn narrowed(&self, setting: Setting, policy: &Policy) -> Setting {
        let is_cut = |take: &Take| setting.treatment(take, policy).speech_s.is_some();
        let has_length = |person: &Person| {
            person.has_days()
                || person.takes.iter().chain(&person.disguised).chain(person.clones.values().flatten()).any(is_cut)
        };
        Setting {
            line: setting.line.max(self.line),
            speech_s: setting.speech_s.filter(|_| self.people.iter().any(has_length)),
            ..setting
        }
    }

    /// What it is brought to for a side in some `conditions` and a `voice`, if it can be.
    pub(crate) fn setting(&self, conditions: &Conditions, voice: Voice, policy: &Policy) -> Option<Setting> {
        let setting = if self.is_generic() {
            generic::setting(conditions, policy)?
        } else {
            Setting::of(conditions, voice, policy)
        };
        self.can_voice(voice.disguise).then(|| self.narrowed(setting, policy))
    }

    /// Why it can calibrate nothing, if so.
    pub fn refusal(&self) -> Option<Refusal> {
        let all = self.people.len();
        let usable = self.people.iter().filter(|person| person.takes.len() > 1).count();
        let needed = self.min_speakers;
        if usable < needed && self.trained_on > 0 {
            let reason =
                phrase!("refusal-population-trained-on", usable = usable, trained = self.trained_on, needed = needed);
            return Some(Refusal::new(reason, phrase!("remedy-unadapted")));
        }
        let reason = || match usable < all {
            true => phrase!("refusal-few-usable", speakers = all, usable = usable, needed = needed),
            false => phrase!("refusal-few-speakers", speakers = all, needed = needed),
        };
        (usable < needed).then(|| Refusal::new(reason(), phrase!("remedy-add-speakers")))
    }
}
