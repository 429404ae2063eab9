//! The reference speakers: who they are, and the calibration that they give for a pair of conditions.

mod board;
mod doubts;
mod generic;
mod layout;
mod panel;
mod sources;

use std::collections::BTreeSet;

use unguise_audio::Line;
use unguise_features::Disguise;
use unguise_report::{Estimator, Exhibit, PopulationFacts, Refusal};

use crate::recording::{Content, Filter, speakers};
use crate::speech::{Clip, Condition, Representations, Take, Wanted, halve, represent, survey, takes, without_copies};
use crate::{Context, Error, Recording, Result, System};
pub(crate) use panel::{Means, Panel, Subjects, enrolment};

/// Fewer speakers with same-speaker trials than this are refused.
pub const MIN_SPEAKERS: usize = 15;
/// Trials grow with the square of this.
pub const MAX_RECORDINGS: usize = 4_000;

/// One reference speaker.
struct Person {
    sex: Option<String>,
    /// In the normal voice.
    takes: Vec<Take>,
    /// Those that were really spoken in a disguise.
    disguised: Vec<Take>,
}

impl Person {
    /// Whether every recording's day is known.
    fn is_dated(&self) -> bool {
        self.takes.iter().flat_map(|take| &take.clips).all(|clip| clip.recording.label("session").is_some())
    }

    fn has_days(&self) -> bool {
        self.takes.iter().any(|take| take.day != self.takes[0].day)
    }
}

pub struct Population {
    name: String,
    /// What it is and why it is relevant, in the examiner's words.
    pub description: Option<String>,
    filters: Vec<Filter>,
    /// Ordered by content, as are the people.
    clips: Vec<Clip>,
    people: Vec<Person>,
    /// The line that most of its speech has been through.
    line: Option<Line>,
    notes: Vec<String>,
    /// The generic population has no audio, only these.
    stored: Option<Representations>,
}

/// A recording with no `speaker` is the one speaker of its file.
pub(crate) fn speaker_of(recording: &Recording) -> String {
    let own = || if recording.content == Content::File { recording.path.display().to_string() } else { recording.id() };
    recording.label("speaker").map_or_else(own, String::from)
}

impl Population {
    /// Measures the `recordings` that pass the `filters`.
    pub fn read(
        name: &str,
        recordings: Vec<Recording>,
        filters: &[Filter],
        system: &System,
        context: &Context,
    ) -> Result<Self> {
        let recordings = Filter::apply(filters, recordings, |recording| recording)?;
        if recordings.len() > MAX_RECORDINGS {
            let cause = format!(
                "has {} recordings, and at most {MAX_RECORDINGS} are used\n  narrow it with --where",
                recordings.len()
            );
            return Err(Error::input(name, cause));
        }
        if let Some(other) = recordings.iter().find(|recording| recording.is_audio() != system.takes_audio()) {
            return Err(crate::system::other_kind(other));
        }
        let (clips, copies) =
            without_copies(survey("reading the population", &recordings, system.detector(), context)?, speaker_of)?;
        let mut population = Self::arrange(name, clips, filters)?;
        population.notes.extend(copies);
        Ok(population)
    }

    /// Groups clips into speakers and takes.
    fn arrange(name: &str, clips: Vec<Clip>, filters: &[Filter]) -> Result<Self> {
        let (mut people, mut notes) = (Vec::new(), Vec::new());
        for (_, members) in speakers(clips.iter().map(|clip| &clip.recording), speaker_of) {
            let own: Vec<&Clip> = members.iter().map(|&index| &clips[index]).collect();
            let in_voice =
                |voice| takes(&own.iter().copied().filter(|clip| clip.disguise() == voice).collect::<Vec<_>>());
            let (disguised, scraps): (Vec<_>, Vec<_>) =
                Disguise::ALL.into_iter().map(|voice| in_voice(Some(voice))).unzip();
            let (mut takes, left_out) = in_voice(None);
            if takes.is_empty() && disguised.iter().any(|takes| !takes.is_empty()) {
                notes.push(format!("{} was left out for having no normal speech.", speaker_of(&own[0].recording)));
            }
            notes.extend(left_out.into_iter().chain(scraps.concat()));
            if let [only] = &takes[..] {
                takes = halve(only).map_or(takes.clone(), Vec::from);
            }
            let sexes: BTreeSet<&str> = own.iter().filter_map(|clip| clip.recording.label("sex")).collect();
            if sexes.len() > 1 {
                return Err(own[0].recording.error("is of a speaker whose rows give different values of `sex`"));
            }
            people.extend((!takes.is_empty()).then(|| Person {
                sex: sexes.first().map(|&sex| sex.into()),
                takes,
                disguised: disguised.concat(),
            }));
        }
        people.sort_by_cached_key(|person| person.takes[0].key());
        let line = Condition::of(clips.iter()).line;
        Ok(Population {
            name: name.into(),
            description: None,
            filters: filters.into(),
            clips,
            people,
            line,
            notes,
            stored: None,
        })
    }

    pub fn is_generic(&self) -> bool {
        self.stored.is_some()
    }

    pub fn recordings(&self) -> impl Iterator<Item = &Recording> {
        self.clips.iter().map(|clip| &clip.recording)
    }

    pub(crate) fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The conditions to calibrate in, given those of the questioned and the known speech.
    ///
    /// A case is never compared in a wider band than the population's, since that alone would make its two
    /// recordings look alike.
    pub(crate) fn conditions(&self, sides: [Condition; 2]) -> [Condition; 2] {
        sides.map(|side| Condition { line: side.line.max(self.line), ..side })
    }

    /// Whether enough speakers were recorded on several days for those trials to stand alone.
    fn spans_days(&self) -> bool {
        self.people.iter().filter(|person| person.has_days()).count() >= MIN_SPEAKERS
    }

    /// As [`spans_days`](Self::spans_days), by declared sessions alone.
    fn has_dated_days(&self) -> bool {
        self.people.iter().filter(|person| person.has_days() && person.is_dated()).count() >= MIN_SPEAKERS
    }

    /// The engines of `system` whose use it can justify. Within one sitting, a second engine that hears the room seems
    /// to help, and only other days can show that it does.
    pub(crate) fn trusted(&self, system: &System, estimator: Estimator) -> System {
        let count = if self.has_dated_days() && estimator == Estimator::Logistic { system.members.len() } else { 1 };
        System { members: system.members[..count].into(), ..system.clone() }
    }

    /// Why it can calibrate nothing, if so.
    pub fn refusal(&self) -> Option<Refusal> {
        let (all, usable) = (self.people.len(), self.people.iter().filter(|person| person.takes.len() > 1).count());
        let count = if usable < all {
            format!("{all} speakers, of whom {usable} have 6 s of speech")
        } else {
            format!("{all} speakers")
        };
        (usable < MIN_SPEAKERS).then(|| Refusal {
            reason: format!("the population has {count}, and {MIN_SPEAKERS} are needed"),
            remedy: "add speakers, ideally with two recordings from different days each".into(),
        })
    }

    /// The representations of all its takes in the given conditions, and of whatever else is `wanted`.
    pub(crate) fn represent<'a>(
        &'a self,
        conditions: &BTreeSet<Condition>,
        mut wanted: Wanted<'a>,
        system: &System,
        context: &Context,
    ) -> Result<Representations> {
        if self.is_generic() {
            let mut all = represent(wanted, system, context)?;
            all.0.extend(self.stored_for(conditions, system)?.0);
            return Ok(all);
        }
        for condition in conditions {
            self.takes_in(condition.voice).into_iter().for_each(|(_, take)| wanted.add(take, condition.searched()));
        }
        represent(wanted, system, context)
    }

    /// The takes that stand for a voice, each with its speaker's number: real ones if enough speakers have them, and
    /// otherwise the normal ones, to be disguised by simulation.
    fn takes_in(&self, voice: Option<Disguise>) -> Vec<(usize, &Take)> {
        let numbered = |takes: fn(&Person) -> &[Take]| {
            self.people
                .iter()
                .enumerate()
                .flat_map(move |(speaker, person)| takes(person).iter().map(move |take| (speaker, take)))
        };
        let real: Vec<_> =
            numbered(|person| &person.disguised).filter(|(_, take)| take.clips[0].disguise() == voice).collect();
        if real.chunk_by(|a, b| a.0 == b.0).count() >= MIN_SPEAKERS {
            real
        } else {
            numbered(|person| &person.takes).collect()
        }
    }

    /// Whether it can be put in a voice, which takes audio or real recordings of that voice.
    pub(crate) fn can_voice(&self, voice: Option<Disguise>) -> bool {
        let is_real = |(_, take): &(usize, &Take)| take.clips[0].disguise() == voice;
        voice.is_none()
            || (!self.is_generic() && (self.clips[0].recording.is_audio() || self.takes_in(voice).iter().all(is_real)))
    }

    pub(crate) fn women(&self) -> f64 {
        crate::screening::women(self.people.iter().map(|person| person.sex.as_deref()))
    }

    fn takes(&self) -> impl Iterator<Item = &Take> {
        self.people.iter().flat_map(|person| &person.takes)
    }

    /// How its same-speaker trials are made.
    fn days(&self) -> Vec<String> {
        let count = |test: &dyn Fn(&Person) -> bool| {
            self.people.iter().filter(|person| person.takes.len() > 1 && test(person)).count()
        };
        let assumed = count(&|person| person.has_days() && !person.is_dated());
        let (dated, single) = (count(&Person::has_days) - assumed, count(&|person| !person.has_days()));
        let single_use = if self.spans_days() {
            "they are used only in different-speaker trials"
        } else {
            "their same-speaker scores are lowered and spread by the day-to-day change measured on other speakers"
        };
        let lines = [
            (dated, "are compared with themselves across different sessions.".to_owned()),
            (assumed, "have no `session` given, so each file counts as its own day. If the files come from one sitting, the validation is too optimistic.".into()),
            (single, format!("were recorded on one day only; {single_use}.")),
        ];
        lines.into_iter().filter(|line| line.0 > 0).map(|(count, text)| format!("{count} speakers {text}")).collect()
    }

    pub fn facts(&self) -> PopulationFacts {
        let mut sexes = std::collections::BTreeMap::new();
        self.people
            .iter()
            .for_each(|person| *sexes.entry(person.sex.clone().unwrap_or("not given".into())).or_default() += 1);
        let mut recordings: Vec<Exhibit> =
            self.clips.iter().map(|clip| Exhibit { speech_s: Vec::new(), ..clip.exhibit() }).collect();
        recordings.sort_by(|a, b| a.id.cmp(&b.id));
        PopulationFacts {
            name: self.name.clone(),
            description: self.description.clone(),
            generic: self.is_generic(),
            filters: self.filters.iter().cloned().map(String::from).collect(),
            speakers: self.people.len(),
            sexes,
            speech_s: self.takes().filter(|take| take.clips[0].recording.is_audio()).map(|take| take.speech_s).sum(),
            days: self.days(),
            notes: self.notes.clone(),
            recordings,
        }
    }
}
