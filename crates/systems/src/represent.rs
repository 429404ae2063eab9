//! Treats takes and has engines represent them, through the cache.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;
use unguise_corpus::cache::Entry;
use unguise_corpus::{
    Backgrounds, Context, Digest, Error, MIN_PIECE_STEPS, Recording, Result, Take, Treatment, tracked,
};
use unguise_engines::{Measurement, Representation, Tensors};
use unguise_features::{Detector, Speech};

use crate::SOURCE_DIGEST;

/// Representations made in one batch, for each thread.
const BATCH: usize = 96;

/// What makes numbers of treated speech, in the steps of an engine: a system's member, or the screener.
pub trait Representer: Sync {
    /// Covers all its models.
    fn id(&self) -> Digest;
    fn needs_pitch(&self) -> bool;
    fn measure(&self, speech: &Speech) -> unguise_engines::Result<Measurement>;
    fn merge(&self, parts: Vec<(Measurement, usize)>) -> Measurement;
    fn represent(&self, measurements: Vec<Measurement>) -> unguise_engines::Result<Vec<Representation>>;
    /// Of a recording that is only an embedding.
    fn given(&self, recording: &Recording) -> Result<Measurement>;
}

/// For one take, the treatments that each representer is asked for, by its id.
struct Order<'a> {
    take: &'a Take,
    treatments: BTreeMap<Digest, BTreeSet<Treatment>>,
}

/// The representations to make.
#[derive(Default)]
pub struct Wanted<'a> {
    orders: BTreeMap<Digest, Order<'a>>,
    representers: BTreeMap<Digest, &'a dyn Representer>,
}

impl<'a> Wanted<'a> {
    pub fn add(&mut self, representer: &'a dyn Representer, take: &'a Take, treatment: Treatment) {
        let id = representer.id();
        self.representers.insert(id, representer);
        let order = self.orders.entry(take.key).or_insert(Order { take, treatments: BTreeMap::new() });
        order.treatments.entry(id).or_default().insert(treatment);
    }
}

/// By representer, take and treatment.
#[derive(Default)]
pub struct Representations(HashMap<(Digest, Digest, Treatment), Representation>);

impl Representations {
    pub fn find(&self, representer: &dyn Representer, take: &Take, treatment: Treatment) -> Option<&Representation> {
        self.0.get(&(representer.id(), take.key, treatment))
    }

    /// One that was asked for.
    pub fn get(&self, representer: &dyn Representer, take: &Take, treatment: Treatment) -> &Representation {
        self.find(representer, take, treatment).expect("it was wanted")
    }

    /// `id` is the representer's.
    pub fn insert(&mut self, id: Digest, take: &Take, treatment: Treatment, representation: Representation) {
        self.0.insert((id, take.key, treatment), representation);
    }

    /// Adds all that is `wanted`.
    pub fn make(
        &mut self,
        wanted: Wanted,
        backgrounds: &Backgrounds,
        detector: &Detector,
        context: &Context,
    ) -> Result<()> {
        let Wanted { orders, representers } = wanted;
        let (orders, given): (Vec<Order>, Vec<Order>) =
            orders.into_values().partition(|order| order.take.clips[0].recording.is_audio());
        for Order { take, treatments } in given {
            for (id, treatments) in treatments {
                let Measurement(vector) = representers[&id].given(&take.clips[0].recording)?;
                treatments
                    .into_iter()
                    .for_each(|treatment| self.insert(id, take, treatment, Representation(vector.clone())));
            }
        }
        let count: usize = orders.iter().flat_map(|order| order.treatments.values()).map(BTreeSet::len).sum();
        let takes_a_thread = (BATCH * orders.len() / count.max(1)).max(8);
        let work = |order: &Order| {
            let open = |(id, treatments)| Job::open(representers[id], order.take, treatments, detector, context);
            let mut jobs = Vec::from_iter(order.treatments.iter().map(open));
            measure(order.take, &mut jobs, backgrounds, detector, context).map(|()| jobs)
        };
        context.monitor.start("representing", orders.len() as u64);
        context.in_waves(takes_a_thread, &orders, work, |orders, mut jobs| {
            for (&id, &representer) in &representers {
                finish(representer, jobs.iter_mut().flatten().filter(|job| job.representer.id() == id).collect())?;
            }
            for (order, jobs) in orders.iter().zip(&jobs) {
                for ((&id, treatments), Job { tensors, .. }) in order.treatments.iter().zip(jobs) {
                    for &treatment in treatments {
                        let name = name(treatment);
                        self.insert(
                            id,
                            order.take,
                            treatment,
                            Representation(tensors.get(&name, tensors.shape(&name)?)?),
                        );
                    }
                }
            }
            Ok(())
        })
    }
}

/// One representer's work on one take.
struct Job<'a> {
    representer: &'a dyn Representer,
    entry: Entry<'a>,
    /// What the cache holds, each under the [`name`] of its treatment.
    tensors: Tensors,
    /// For each treatment that the cache lacked, the measurement and the steps of speech of each part so far.
    parts: BTreeMap<Treatment, Vec<(Measurement, usize)>>,
}

fn name(treatment: Treatment) -> String {
    Digest::of(&treatment).to_string()
}

fn unusable(take: &Take, cause: impl std::fmt::Display) -> Error {
    take.clips[0].recording.error(format!("cannot be used: {cause}"))
}

impl<'a> Job<'a> {
    fn open(
        representer: &'a dyn Representer,
        take: &Take,
        treatments: &BTreeSet<Treatment>,
        detector: &Detector,
        context: &'a Context,
    ) -> Self {
        let lines = Vec::from_iter(take.clips.iter().map(|clip| clip.survey.line()));
        let entry =
            Entry::new(context, "representations", &(SOURCE_DIGEST, representer.id(), detector, take.key, lines));
        let tensors = entry.read().unwrap_or_default().0;
        let lacking = treatments.iter().filter(|&&treatment| tensors.shape(&name(treatment)).is_err());
        let parts = lacking.map(|&treatment| (treatment, Vec::new())).collect();
        Job { representer, entry, tensors, parts }
    }
}

/// Has each job measure the treatments that it lacks. Treatments with one transmission share it.
fn measure(
    take: &Take,
    jobs: &mut [Job],
    backgrounds: &Backgrounds,
    detector: &Detector,
    context: &Context,
) -> Result<()> {
    // By transmission, the steps of speech that each treatment still needs.
    let mut needs = BTreeMap::<Treatment, BTreeMap<Treatment, usize>>::new();
    for &treatment in jobs.iter().flat_map(|job| job.parts.keys()) {
        needs.entry(treatment.transmission(take)).or_default().insert(treatment, treatment.max_steps());
    }
    if needs.is_empty() {
        return Ok(());
    }
    let needs_pitch = jobs.iter().any(|job| job.representer.needs_pitch());
    take.stream(context, |mut part| {
        for (transmission, needs) in needs.iter_mut().filter(|(_, needs)| needs.values().any(|&steps| steps > 0)) {
            let transmitted = transmission.transmit(take, &mut part, backgrounds, detector);
            for (&treatment, needed) in needs {
                let steps = transmitted.net_steps().min(*needed);
                *needed -= steps;
                if steps < MIN_PIECE_STEPS && !part.is_whole {
                    continue;
                }
                let mut speech = treatment.finish(&transmitted, steps);
                if needs_pitch && treatment == Treatment::default() {
                    speech = Cow::Owned(tracked(speech.into_owned(), context)?);
                }
                for job in jobs.iter_mut() {
                    let Some(parts) = job.parts.get_mut(&treatment) else { continue };
                    context.check()?;
                    parts.push((job.representer.measure(&speech).map_err(|cause| unusable(take, cause))?, steps));
                }
            }
        }
        Ok(needs.values().flat_map(BTreeMap::values).any(|&steps| steps > 0))
    })?;
    let is_empty = jobs.iter().flat_map(|job| job.parts.values()).any(Vec::is_empty);
    if is_empty { Err(unusable(take, "no speech is left of it")) } else { Ok(()) }
}

/// Turns what one representer's `jobs` measured into representations, all in one batch, and keeps those in the cache.
fn finish(representer: &dyn Representer, mut jobs: Vec<&mut Job>) -> Result<()> {
    jobs.retain(|job| !job.parts.is_empty());
    let parts = jobs.iter_mut().flat_map(|job| job.parts.values_mut());
    let measurements = parts.map(|parts| representer.merge(std::mem::take(parts))).collect();
    let mut representations = representer.represent(measurements)?.into_iter();
    for job in &mut jobs {
        for (&treatment, representation) in job.parts.keys().zip(&mut representations) {
            job.tensors.put(&name(treatment), 1, &representation.0);
        }
    }
    jobs.par_iter().for_each(|job| job.entry.write(&job.tensors, serde_json::json!({})));
    Ok(())
}
