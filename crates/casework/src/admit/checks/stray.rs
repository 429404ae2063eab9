//! A suspect's recordings must have one voice, by the rule that an audit finds a stray file with.
//!
//! Where most agree, the others are left out. Where there is no majority nobody can say which is the suspect, and a
//! clear difference is refused. Recordings that seem disguised differ for that reason, and are not judged.

use std::collections::{BTreeMap, BTreeSet};

use unguise_corpus::{Backgrounds, Context, Result, Take};
use unguise_evidence::allowance::Change;
use unguise_report::{Argument, Refusal, phrase};

use crate::admit::Side;
use crate::conditions::Conditions;
use crate::likeness::{Heard, Hearing, Likeness};
use crate::{Method, Setting};

/// The takes of one suspect that are judged.
struct Judged {
    suspect: usize,
    takes: Vec<Take>,
    /// One group of them for each voice, the largest first.
    voices: Vec<Vec<usize>>,
    /// Whether they differ by enough to be refused.
    is_clear: bool,
}

fn is_normal(take: &Take, method: &Method, context: &Context) -> Result<bool> {
    let rules = method.policy.screening();
    // A stray file may be of either sex.
    let screening = method.screener.screen(&take.clips[0], rules.women([None]), &rules, context)?;
    Ok(take.clips[0].disguise().is_none() && screening.is_none_or(|screening| screening.voices[0].0 == "none"))
}

/// The conditions of all the takes together, to which a comparison brings the population in any case.
fn together(takes: &[Take], method: &Method, context: &Context) -> Result<Conditions> {
    Conditions::of(takes, &method.system.detector, &method.policy, context)
}

/// The worst of each condition in any take.
fn hardest(takes: &[Take], method: &Method, context: &Context) -> Result<Conditions> {
    let mut hardest = together(takes, method, context)?;
    for take in takes.chunks(1) {
        let own = together(take, method, context)?;
        hardest = Conditions {
            line: hardest.line.max(own.line),
            snr_db: hardest.snr_db.min(own.snr_db),
            background: hardest.background.or(own.background),
            reverberation_s: hardest.reverberation_s.max(own.reverberation_s),
            speech_s: hardest.speech_s.min(own.speech_s),
        };
    }
    Ok(hardest)
}

/// Finds the voices of some `suspects`, by the population in one `setting`.
fn part(
    suspects: &mut [Judged],
    setting: Setting,
    backgrounds: &Backgrounds,
    method: &Method,
    context: &Context,
) -> Result<()> {
    let Method { system, population, policy, .. } = method;
    let member = &system.members[0];
    let treated = Vec::from_iter(
        (population.people.iter())
            .map(|person| Vec::from_iter(person.takes.iter().map(|take| (take, setting.treatment(take, policy))))),
    );
    let hearing;
    let people: Option<Vec<Heard>> = if population.is_generic() {
        let stored = |&(take, treatment): &(&Take, _)| population.stored(member, take, treatment);
        treated.iter().map(|takes| takes.iter().map(stored).collect()).collect()
    } else {
        hearing = Hearing::of(treated, member, backgrounds, &system.detector, context)?;
        Some(hearing.people())
    };
    // The comparison itself says that the generic population lacks this system.
    let Some(people) = people else { return Ok(()) };
    let own = suspects.iter().map(|one| one.takes.iter().map(|take| (take, setting.case_treatment(take))).collect());
    let own = Hearing::of(own.collect(), member, backgrounds, &system.detector, context)?;
    let likeness = Likeness::among(people, member, policy);
    let change = if population.spans_days() { Change::default() } else { method.allowances.same_day };
    let judge = |takes: Heard| {
        let within = likeness.within_outsider(&takes);
        let voices = likeness.voices(within.clone(), change, policy.stray_odds(takes.len()));
        (voices, likeness.voices(within, change, policy.two_suspects_odds).len() > 1)
    };
    let found = Vec::from_iter(own.people().into_iter().map(judge));
    for (suspect, (voices, is_clear)) in suspects.iter_mut().zip(found) {
        suspect.voices = voices;
        suspect.is_clear = is_clear;
    }
    Ok(())
}

/// Those of the `suspects` who have several voices, by the population in some `conditions` of their takes.
fn divided(
    suspects: Vec<Judged>,
    conditions: fn(&[Take], &Method, &Context) -> Result<Conditions>,
    method: &Method,
    context: &Context,
) -> Result<Vec<Judged>> {
    let mut by_setting = BTreeMap::<Setting, Vec<Judged>>::new();
    let mut backgrounds = Backgrounds::default();
    for suspect in suspects {
        let conditions = conditions(&suspect.takes, method, context)?;
        if let Some(setting) = method.population.setting(&conditions, Default::default(), &method.policy) {
            backgrounds.extend(conditions.background);
            by_setting.entry(setting).or_default().push(suspect);
        }
    }
    for (&setting, suspects) in &mut by_setting {
        part(suspects, setting, &backgrounds, method, context)?;
    }
    Ok(by_setting.into_values().flatten().filter(|suspect| suspect.voices.len() > 1).collect())
}

fn settle(side: &mut Side, Judged { takes, voices, is_clear, .. }: &Judged) {
    let names = |voices: &[Vec<usize>]| {
        let clips = voices.iter().flatten().flat_map(|&index| &takes[index].clips);
        Argument::list(BTreeSet::from_iter(clips.map(|clip| clip.recording.id())))
    };
    let [most, others] = [&voices[..1], &voices[1..]].map(names);
    let strays = Vec::from_iter(voices[1..].iter().flatten().map(|&index| takes[index].key));
    if voices[0].len() > strays.len() && !side.one_speaker {
        side.takes.retain(|take| !strays.contains(&take.key));
        side.notes.push(phrase!("strays-left-out", names = others));
        side.cautions.extend(side.notes.last().cloned());
    } else if *is_clear && !side.one_speaker {
        let reason = phrase!("strays-refusal", names = most, others = others);
        side.refusal = Some(Refusal::new(reason, phrase!("strays-remedy")));
    } else {
        side.cautions.push(phrase!("strays-kept", names = most, others = others));
    }
}

pub fn check(sides: &mut [Side], method: &Method, context: &Context) -> Result<()> {
    let several =
        Vec::from_iter((0..sides.len()).filter(|&one| sides[one].refusal.is_none() && sides[one].takes.len() > 1));
    let normal_takes = |&suspect: &usize| {
        let mut takes = Vec::new();
        for take in &sides[suspect].takes {
            takes.extend(is_normal(take, method, context)?.then(|| take.clone()));
        }
        Ok(Judged { suspect, takes, voices: Vec::new(), is_clear: false })
    };
    let mut suspects = context.map("checking the suspects", &several, normal_takes)?;
    suspects.retain(|suspect| suspect.takes.len() > 1);
    // The hardest conditions cost a pass over the population, so they only confirm.
    let doubtful = divided(suspects, together, method, context)?;
    for judged in divided(doubtful, hardest, method, context)? {
        settle(&mut sides[judged.suspect], &judged);
    }
    Ok(())
}
