//! Treats takes and has a system's engines represent them, through the cache.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;
use unguise_audio::Signal;
use unguise_engines::{Measurement, Representation, Tensors};
use unguise_features::{Degradation, STEPS_PER_S, Speech, degrade, restore};

use super::{Condition, Take};
use crate::cache::Entry;
use crate::system::Member;
use crate::{Context, Digest, Result, System};

/// Representations made in one batch.
const BATCH: usize = 96;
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

fn load(take: &Take) -> Result<Vec<Signal>> {
    let load = |clip: &super::Clip| {
        let audio = clip.recording.load()?;
        if audio.source.sha256 != clip.survey.source.sha256 {
            return Err(clip.recording.error("changed while it was being analysed"));
        }
        let region = take.region_s.map(|(start_s, end_s)| audio.signal.region(start_s, end_s));
        region.unwrap_or(Ok(audio.signal)).map_err(|cause| clip.recording.error(cause))
    };
    take.clips.iter().map(load).collect()
}

/// The take's clips through the treatment's disguise, noise and line, joined.
fn transmit(take: &Take, signals: Vec<Signal>, treatment: Condition, system: &System) -> Speech {
    let parts = take.clips.iter().zip(signals).map(|(clip, signal)| {
        let seed = Digest::of(&(clip.survey.content, take.region_s)).seed();
        // One strength for the whole take, drawn so that the population covers the range.
        let disguised =
            treatment.voice.map(|voice| voice.draw(Digest::of(&(take.key(), voice)).seed()).apply(&signal, seed));
        let degradation = Degradation {
            line: treatment.line.filter(|&line| clip.survey.line() < Some(line)),
            snr_db: treatment.snr_db.map(f32::from),
            noise_slope_db: NOISE_SLOPE_DB,
            seed,
        };
        let mut speech = system.detector().mark(degrade(disguised.unwrap_or(signal), &degradation, system.detector()));
        // Should noise hide all the speech from the detector, the engine gets every frame, and the trial is a hard one.
        if speech.net_steps() < STEPS_PER_S / 4 {
            speech.steps.fill(true);
        }
        speech
    });
    parts.reduce(Speech::join).expect("a take has a clip")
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
    let mut signals = if missing.is_empty() { Vec::new() } else { load(take)? };
    for durations in missing.chunk_by(|a, b| (a.voice, a.line, a.snr_db) == (b.voice, b.line, b.snr_db)) {
        // The last use takes the audio itself, so that a long recording is never held twice.
        let signals = if durations.last() == missing.last() { std::mem::take(&mut signals) } else { signals.clone() };
        let whole = transmit(take, signals, durations[0], system);
        for treatment in durations {
            let cut = treatment.speech_s.map(|speech_s| whole.excerpt(0..usize::from(speech_s) * STEPS_PER_S));
            let restored = |speech: &Speech| Speech {
                signal: restore(&speech.signal, treatment.restoration),
                steps: speech.steps.clone(),
            };
            let cut = if treatment.restoration == 0 { cut } else { Some(restored(cut.as_ref().unwrap_or(&whole))) };
            for (member, job) in system.members.iter().zip(&mut jobs).filter(|(_, job)| lacks(job, treatment)) {
                let measurement = member.engine.measure(cut.as_ref().unwrap_or(&whole));
                job.fresh.push((
                    *treatment,
                    measurement.map_err(|cause| take.clips[0].recording.error(format!("cannot be used: {cause}")))?,
                ));
            }
        }
    }
    Ok(jobs)
}

/// Makes every representation that is `wanted`.
pub fn represent(wanted: Wanted, system: &System, context: &Context) -> Result<Representations> {
    let takes: Vec<_> = wanted.0.iter().collect();
    let treatments: usize = takes.iter().map(|(_, (_, treatments))| treatments.len()).sum();
    let batch =
        (BATCH * rayon::current_num_threads() * takes.len() / treatments.max(1)).max(4 * rayon::current_num_threads());
    let mut all = Representations::default();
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
