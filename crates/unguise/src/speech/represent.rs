//! Treats takes and has a system's engines represent them, through the cache.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;
use unguise_audio::Signal;
use unguise_engines::{Measurement, Representation, Tensors};
use unguise_features::{Degradation, STEPS_PER_S, Speech, degrade, restore};

use super::{Clip, Condition, Take};
use crate::cache::Entry;
use crate::system::Member;
use crate::{Context, Digest, Result, System};

/// Representations made in one batch.
const BATCH: usize = 96;
/// A piece of a long recording with less speech than this is a pause.
pub const MIN_PIECE_STEPS: usize = STEPS_PER_S / 4;
/// Added noise is pink, midway between hiss and rumble.
const NOISE_SLOPE_DB: f32 = 3.0;

/// The treatments needed of each take.
#[derive(Default)]
pub struct Wanted<'a>(BTreeMap<Digest, (&'a Take, BTreeSet<Condition>)>);

impl<'a> Wanted<'a> {
    pub fn add(&mut self, take: &'a Take, conditions: impl IntoIterator<Item = Condition>) {
        let treatments = &mut self.0.entry(take.key()).or_insert((take, BTreeSet::new())).1;
        treatments.extend(conditions.into_iter().map(|condition| take.treatment(condition)));
    }
}

/// By engine, take and treatment.
#[derive(Default)]
pub struct Representations(pub HashMap<(Digest, Digest, Condition), Representation>);

impl Representations {
    /// One that was asked for.
    pub fn get(&self, member: &Member, take: &Take, condition: Condition) -> &Representation {
        &self.0[&(member.id, take.key(), take.treatment(condition))]
    }
}

/// One engine's work on one take.
struct Job<'a> {
    entry: Entry<'a>,
    tensors: Tensors,
    /// Treatments that the cache lacked, and their measurements.
    fresh: Vec<(Condition, Measurement)>,
}

/// Hands a take's audio to `use_part`, as one signal for each of some clips, for as long as that wants more.
/// The clips of most takes come together, and only a long one piece by piece.
fn for_parts(
    take: &Take,
    context: &Context,
    mut use_part: impl FnMut(Vec<(&Clip, Signal)>, bool) -> Result<bool>,
) -> Result<()> {
    let (mut part, mut more, mut is_whole) = (Vec::new(), true, true);
    for clip in &take.clips {
        let mut recording = clip.recording.clone();
        recording.channel = Some(clip.survey.source.reading.channel);
        if let Some(region_s) = take.region_s {
            recording.regions_s = recording.regions().locate(&[region_s]);
        }
        let mut is_first = true;
        recording.stream(context, |piece| {
            if !std::mem::take(&mut is_first) {
                is_whole = false;
                more = use_part(std::mem::take(&mut part), false)?;
            }
            part.push((clip, piece));
            Ok(more)
        })?;
        if recording.sha256(context)? != clip.survey.source.sha256 {
            return Err(clip.recording.error("changed while it was being analysed"));
        }
        if !more {
            return Ok(());
        }
    }
    use_part(part, is_whole).map(drop)
}

/// The take's clips through the treatment's disguise, noise and line, joined.
fn transmit(
    take: &Take,
    signals: Vec<(&Clip, Signal)>,
    treatment: Condition,
    is_whole: bool,
    system: &System,
) -> Speech {
    let parts = signals.into_iter().map(|(clip, signal)| {
        let seed = Digest::of(&(clip.survey.content, take.region_s)).seed();
        // One strength for the whole take, drawn so that the population covers the range.
        let disguised = treatment
            .voice
            .map(|voice| voice.draw(treatment.extreme, Digest::of(&(take.key(), voice)).seed()).apply(&signal, seed));
        let degradation = Degradation {
            line: treatment.line.filter(|&line| clip.survey.line() < Some(line)),
            snr_db: treatment.snr_db.map(f32::from),
            noise_slope_db: NOISE_SLOPE_DB,
            seed,
        };
        let mut speech = system.detector().mark(degrade(disguised.unwrap_or(signal), &degradation, system.detector()));
        // Should noise hide all the speech from the detector, the engine gets every frame, and the trial is a hard one.
        if is_whole && speech.net_steps() < MIN_PIECE_STEPS {
            speech.steps.fill(true);
        }
        speech
    });
    parts.reduce(Speech::join).expect("a take has a clip")
}

/// The first `steps` of speech, or the treatment's quarter of them, through its restoration.
fn excerpt<'a>(whole: &'a Speech, steps: usize, treatment: &Condition) -> Cow<'a, Speech> {
    let mut speech = match (treatment.quarter.map(usize::from), treatment.speech_s) {
        (Some(quarter), _) => Cow::Owned(whole.excerpt(quarter * steps / 4..(quarter + 1) * steps / 4)),
        (None, Some(_)) => Cow::Owned(whole.excerpt(0..steps)),
        (None, None) => Cow::Borrowed(whole),
    };
    if treatment.restoration != 0 {
        speech.to_mut().signal = restore(&speech.signal, treatment.restoration);
    }
    speech
}

/// For each engine, what the cache holds of a take and the measurements of the rest.
fn measure<'a>(
    key: Digest,
    take: &Take,
    treatments: &BTreeSet<Condition>,
    system: &System,
    context: &'a Context,
) -> Result<Vec<Job<'a>>> {
    let open = |member: &Member| {
        let entry = Entry::new(context, "representations", &(member.id, system.detector(), key));
        Job { tensors: entry.read().unwrap_or_default().0, entry, fresh: Vec::new() }
    };
    let mut jobs: Vec<Job> = system.members.iter().map(open).collect();
    let lacks = |job: &Job, treatment: &Condition| job.tensors.shape(&treatment.to_string()).is_err();
    let missing: Vec<Condition> =
        treatments.iter().filter(|treatment| jobs.iter().any(|job| lacks(job, treatment))).copied().collect();
    if missing.is_empty() {
        return Ok(jobs);
    }
    // For each treatment: the steps of speech that it still needs, and each engine's measurements of the parts.
    let wanted =
        |treatment: &Condition| treatment.speech_s.map_or(usize::MAX, |speech_s| usize::from(speech_s) * STEPS_PER_S);
    let mut states: Vec<_> = missing
        .iter()
        .map(|treatment| (*treatment, wanted(treatment), Vec::from_iter(jobs.iter().map(|_| Vec::new()))))
        .collect();
    let unusable = |cause: &dyn std::fmt::Display| take.clips[0].recording.error(format!("cannot be used: {cause}"));
    for_parts(take, context, |signals, is_whole| {
        let route = |treatment: &Condition| (treatment.voice, treatment.extreme, treatment.line, treatment.snr_db);
        for durations in states
            .chunk_by_mut(|a, b| route(&a.0) == route(&b.0))
            .filter(|states| states.iter().any(|state| state.1 > 0))
        {
            let whole = transmit(take, signals.clone(), durations[0].0, is_whole, system);
            for (treatment, needed, parts) in durations {
                let steps = whole.net_steps().min(*needed);
                *needed -= steps;
                if steps < MIN_PIECE_STEPS && !is_whole {
                    continue;
                }
                let speech = excerpt(&whole, steps, treatment);
                for ((member, _), parts) in
                    system.members.iter().zip(&jobs).zip(parts).filter(|((_, job), _)| lacks(job, treatment))
                {
                    context.check()?;
                    parts.push((member.engine.measure(&speech).map_err(|cause| unusable(&cause))?, steps));
                }
            }
        }
        Ok(states.iter().any(|state| state.1 > 0))
    })?;
    for (treatment, _, parts) in states {
        for ((member, job), parts) in
            system.members.iter().zip(&mut jobs).zip(parts).filter(|((_, job), _)| lacks(job, &treatment))
        {
            let parts =
                Some(parts).filter(|parts| !parts.is_empty()).ok_or_else(|| unusable(&"no speech is left of it"))?;
            job.fresh.push((treatment, member.engine.merge(parts)));
        }
    }
    Ok(jobs)
}

/// Makes every representation that is `wanted`.
pub fn represent(wanted: Wanted, system: &System, context: &Context) -> Result<Representations> {
    let (takes, given): (Vec<_>, Vec<_>) =
        wanted.0.iter().partition(|(_, (take, _))| take.clips[0].recording.is_audio());
    let treatments: usize = takes.iter().map(|(_, (_, treatments))| treatments.len()).sum();
    let batch =
        (BATCH * rayon::current_num_threads() * takes.len() / treatments.max(1)).max(4 * rayon::current_num_threads());
    let mut all = Representations::default();
    for (key, (take, treatments)) in given {
        let Measurement(vector) = system.members[0].given(&take.clips[0].recording)?;
        all.0.extend(
            treatments
                .iter()
                .map(|&treatment| ((system.members[0].id, *key, treatment), Representation(vector.clone()))),
        );
    }
    context.monitor.start("representing", takes.len() as u64);
    for batch in takes.chunks(batch) {
        let work = |(key, (take, treatments)): &(&Digest, &(&Take, _))| {
            measure(**key, take, treatments, system, context).inspect(|_| context.monitor.advance(1))
        };
        let jobs: Vec<Result<_>> = batch.par_iter().with_max_len(1).map(work).collect();
        let mut jobs: Vec<Vec<Job>> = jobs.into_iter().collect::<Result<_>>()?;
        for (index, member) in system.members.iter().enumerate() {
            let (mut places, mut measurements) = (Vec::new(), Vec::new());
            for (take, jobs) in jobs.iter_mut().enumerate() {
                for (treatment, measurement) in jobs[index].fresh.drain(..) {
                    places.push((take, treatment));
                    measurements.push(measurement);
                }
            }
            for ((take, treatment), representation) in places.iter().zip(member.engine.represent(measurements)?) {
                jobs[*take][index].tensors.put(&treatment.to_string(), 1, &representation.0);
            }
            places.dedup_by_key(|place| place.0);
            places
                .par_iter()
                .map(|place| &jobs[place.0][index])
                .for_each(|job| job.entry.write(&job.tensors, serde_json::json!({})));
            for ((key, (_, treatments)), jobs) in batch.iter().zip(&jobs) {
                for &treatment in treatments {
                    let (tensors, name) = (&jobs[index].tensors, treatment.to_string());
                    all.0.insert(
                        (member.id, **key, treatment),
                        Representation(tensors.get(&name, tensors.shape(&name)?)?),
                    );
                }
            }
        }
    }
    Ok(all)
}
