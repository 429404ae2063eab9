//! One side of a comparison, and the reasons for refusing it before any score is computed.

use std::collections::{BTreeMap, BTreeSet};

use unguise_features::Disguise;
use unguise_report::{Exhibit, Refusal};

use crate::Population;
use crate::recording::canonical;
use crate::speech::{Clip, Condition, Copies, MIN_SNR_DB, MIN_SPEECH_S, Take, mean_snr_db, takes};

/// A declared sex or language must be that of at least this share of the population's recordings that declare one.
const MIN_SHARE: f64 = 0.25;

/// A questioned recording, or a suspect.
pub struct Party {
    pub exhibits: Vec<Exhibit>,
    pub takes: Vec<Take>,
    pub condition: Condition,
    /// The voices that it may be in, most probable first.
    pub voices: Vec<(Option<Disguise>, f64)>,
    /// Whether its pitch is that of a shout or a falsetto.
    pub extreme: bool,
    pub refusal: Option<Refusal>,
    pub notes: Vec<String>,
    pub languages: BTreeSet<String>,
}

fn refusal(reason: String, remedy: &str) -> Option<Refusal> {
    Some(Refusal { reason, remedy: remedy.into() })
}

fn declared<'a>(clips: &'a [Clip], column: &'a str) -> impl Iterator<Item = String> + 'a {
    clips.iter().filter_map(move |clip| clip.recording.label(column)).map(move |value| canonical(column, value))
}

fn too_poor(role: &str, clips: &[Clip], takes: &[Take]) -> Option<Refusal> {
    let snr_db = mean_snr_db(takes.iter().flat_map(|take| &take.clips));
    let speech_s: f64 = clips.iter().map(|clip| clip.survey.net_speech_s).sum();
    if speech_s == 0.0 {
        refusal(
            format!("no speech was found for {role}"),
            "check the file, its channel and its region with `unguise inspect`",
        )
    } else if takes.is_empty() {
        let place = if speech_s < MIN_SPEECH_S { "" } else { " in one session" };
        refusal(
            format!("{role} has {speech_s:.2} s of speech, and {MIN_SPEECH_S} s{place} are needed"),
            "give a longer recording",
        )
    } else if snr_db < MIN_SNR_DB {
        let reason = format!("{role} has a signal-to-noise ratio of {snr_db:.1} dB, and {MIN_SNR_DB} dB are needed");
        refusal(reason, "choose a quieter region or another recording")
    } else {
        None
    }
}

/// What a party is checked against.
pub struct Reference<'a> {
    population: &'a Population,
    copies: Copies<'a>,
    /// For language and sex, how many of the population's recordings declare each value.
    declared: [(&'static str, BTreeMap<String, usize>); 2],
}

impl<'a> Reference<'a> {
    pub fn new(population: &'a Population) -> Self {
        let count = |column| {
            let mut counts = BTreeMap::new();
            declared(population.clips(), column).for_each(|value| *counts.entry(value).or_default() += 1);
            (column, counts)
        };
        Reference { population, copies: Copies::among(population.clips()), declared: ["language", "sex"].map(count) }
    }

    fn unlike(&self, role: &str, clips: &[Clip]) -> Option<Refusal> {
        self.declared.iter().find_map(|(column, counts)| {
            let least = MIN_SHARE * counts.values().sum::<usize>() as f64;
            let value = declared(clips, column)
                .filter(|value| (counts.get(value).copied().unwrap_or(0) as f64) < least)
                .min()?;
            let values = Vec::from_iter(counts.keys().cloned()).join(", ");
            let reason = format!("{role} has {column} “{value}”, which few or none in the population have ({values})");
            refusal(reason, &format!("give a population of that {column}, spelt the same way"))
        })
    }
}

impl Party {
    /// `role` names the party in refusals.
    pub fn new(
        role: &str,
        exhibits: Vec<Exhibit>,
        clips: &[Clip],
        mut notes: Vec<String>,
        reference: &Reference,
    ) -> Self {
        let Reference { population, copies, .. } = reference;
        let (takes, left_out) = takes(&clips.iter().collect::<Vec<_>>());
        notes.extend(left_out);
        let inside = |clip: &Clip| {
            let copy = population.clips()[*copies.of(clip).first()?].recording.id();
            let reason = format!("the speech of \"{}\" is also in the population, as \"{copy}\"", clip.recording.id());
            refusal(reason, "take that speaker out of the population, for instance with --where speaker!=NAME")
        };
        let refusal = too_poor(role, clips, &takes)
            .or_else(|| population.refusal())
            .or_else(|| clips.iter().find_map(inside))
            .or_else(|| reference.unlike(role, clips));
        let condition = Condition::of(takes.iter().flat_map(|take| &take.clips));
        Party {
            exhibits,
            takes,
            condition,
            voices: vec![(None, 1.0)],
            extreme: false,
            refusal,
            notes,
            languages: declared(clips, "language").collect(),
        }
    }

    /// Refuses it if one of its recordings holds a second voice that the examiner has not marked off.
    pub fn refuse_second_voice(&mut self, clips: &[Clip]) {
        let mixed = clips.iter().zip(&self.exhibits).find_map(|(clip, exhibit)| {
            Some((exhibit, exhibit.second_voice_s.filter(|_| !clip.recording.has_regions())?))
        });
        if let Some((exhibit, seconds)) = mixed.filter(|_| self.refusal.is_none()) {
            let remedy =
                "mark the speaker's regions, which `unguise speakers` proposes, or overrule this with --one-speaker";
            self.refusal = refusal(format!("\"{}\" holds a second voice for about {seconds:.0} s", exhibit.id), remedy);
        }
    }

    /// Why this questioned recording cannot be compared with `suspect`, one of whose recordings may be a `copy` of it.
    pub fn refusal_with(&self, suspect: &Party, copy: Option<&Clip>) -> Option<Refusal> {
        let same_speech = |copy: &Clip| {
            let reason =
                format!("the questioned speech is also in the suspect's recording \"{}\"", copy.recording.id());
            refusal(reason, "compare different utterances")
        };
        let other_language = || {
            let (own, theirs) = self
                .languages
                .first()
                .zip(suspect.languages.first())
                .filter(|_| self.languages.is_disjoint(&suspect.languages))?;
            let reason = format!("the questioned recording has language “{own}” and the suspect's has “{theirs}”");
            refusal(reason, "record the suspect in the language of the questioned recording")
        };
        self.refusal
            .clone()
            .or_else(|| suspect.refusal.clone())
            .or_else(|| copy.and_then(same_speech))
            .or_else(other_language)
    }
}
