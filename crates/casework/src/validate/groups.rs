//! A validation's trials by the sex and the age of the speaker on the known side.

use std::collections::BTreeMap;

use unguise_evidence::validation::{Judged, Summary, speakers_tried};
use unguise_report::{Phrase, SpeakerGroup, phrase};

use crate::population::Person;

/// Groups are listed in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// The number of bands' lowest ages that have been reached.
    Band(usize),
    /// A sex, or an age that is no number, such as "adult".
    Named(String),
    NotGiven,
}

fn sex(person: &Person) -> Group {
    person.sex.clone().map_or(Group::NotGiven, Group::Named)
}

/// A speaker who was recorded at several ages counts at the youngest.
fn age(person: &Person, bands: &[u8]) -> Group {
    let of_label = |label: &str| match label.replacen(',', ".", 1).parse::<f64>() {
        Ok(years) if years.is_finite() => Group::Band(bands.partition_point(|&lowest| f64::from(lowest) <= years)),
        _ => Group::Named(label.to_lowercase()),
    };
    let clips = person.takes.iter().flat_map(|take| &take.clips);
    clips.filter_map(|clip| clip.recording.label("age")).map(of_label).min().unwrap_or(Group::NotGiven)
}

fn name(group: &Group, bands: &[u8]) -> Phrase {
    let lowest = |band: usize| usize::from(bands[band - 1]);
    match *group {
        Group::Band(0) => phrase!("validity-age-under", age = lowest(1)),
        Group::Band(band) if band == bands.len() => phrase!("validity-age-from", age = lowest(band)),
        Group::Band(band) => phrase!("from-to", low = lowest(band), high = lowest(band + 1) - 1),
        Group::Named(ref name) => phrase!("sex", sex = name.as_str()),
        Group::NotGiven => phrase!("stock-not-given"),
    }
}

/// The groups of each column that some of the `people` have.
pub fn groups(judged: &[Judged], people: &[Person], bands: &[u8]) -> Vec<SpeakerGroup> {
    let by = |column: &'static str, of_people: Vec<Group>| {
        let mut members = BTreeMap::<&Group, Vec<Judged>>::new();
        if of_people.iter().any(|group| *group != Group::NotGiven) {
            judged.iter().for_each(|one| members.entry(&of_people[one.trial.speakers[1]]).or_default().push(*one));
        }
        let figures = |(group, own): (&Group, Vec<Judged>)| SpeakerGroup {
            column,
            name: name(group, bands),
            speakers: speakers_tried(&own),
            summary: Summary::of(&own),
        };
        Vec::from_iter(members.into_iter().map(figures))
    };
    let sexes = by("sex", people.iter().map(sex).collect());
    let ages = by("age", people.iter().map(|person| age(person, bands)).collect());
    [sexes, ages].concat()
}
