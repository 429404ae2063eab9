//! Some people's takes, as one engine represents them.

use unguise_corpus::{Backgrounds, Context, Result, Take, Treatment};
use unguise_features::Detector;
use unguise_systems::represent::{Representations, Representer, Wanted};

use super::Heard;

pub struct Hearing<'a> {
    representer: &'a dyn Representer,
    people: Vec<Vec<(&'a Take, Treatment)>>,
    representations: Representations,
}

impl<'a> Hearing<'a> {
    pub fn of(
        people: Vec<Vec<(&'a Take, Treatment)>>,
        representer: &'a dyn Representer,
        backgrounds: &Backgrounds,
        detector: &Detector,
        context: &Context,
    ) -> Result<Self> {
        let mut wanted = Wanted::default();
        people.iter().flatten().for_each(|&(take, treatment)| wanted.add(representer, take, treatment));
        let mut representations = Representations::default();
        representations.make(wanted, backgrounds, detector, context)?;
        Ok(Hearing { representer, people, representations })
    }

    /// Of each person's takes as they were recorded.
    pub fn untreated(
        people: impl Iterator<Item = &'a [Take]>,
        representer: &'a dyn Representer,
        detector: &Detector,
        context: &Context,
    ) -> Result<Self> {
        let people = people.map(|takes| takes.iter().map(|take| (take, Treatment::default())).collect());
        Self::of(people.collect(), representer, &Backgrounds::default(), detector, context)
    }

    pub fn people(&self) -> Vec<Heard<'_>> {
        let heard =
            |&(take, treatment): &(&Take, Treatment)| self.representations.get(self.representer, take, treatment);
        self.people.iter().map(|takes| takes.iter().map(heard).collect()).collect()
    }
}
