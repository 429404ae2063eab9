//! Uncalibrated scores of enrolled speakers against test recordings, for research.

use std::collections::HashMap;
use std::path::Path;

use unguise_engines::{Representation, Speaker};
use unguise_evidence::Moments;

use crate::embed::represent;
use crate::evaluate::trials;
use crate::output::{Draft, text_cell};
use crate::population::MIN_SPEAKERS;
use crate::recording::speakers;
use crate::{Context, Error, Recording, Result, System};

/// Scores held at once.
const BLOCK_SCORES: usize = 1 << 22;

pub struct Request<'a> {
    /// Those with the same `speaker` are enrolled together; the others each alone.
    pub enrol: &'a [Recording],
    pub test: &'a [Recording],
    /// If there are any, scores are normalised by them as the system's recipe says.
    pub cohort: &'a [Recording],
    /// A list of the pairs wanted; all pairs if absent.
    pub trials: Option<&'a Path>,
}

/// An enrolled speaker, a test recording, and whether they are known to be the same person.
type Pair = (usize, usize, Option<bool>);

fn listed_pairs(path: &Path, names: [&[String]; 2]) -> Result<Vec<Pair>> {
    let numbers = names
        .map(|names| names.iter().enumerate().map(|(number, name)| (name.as_str(), number)).collect::<HashMap<_, _>>());
    let mut pairs = Vec::new();
    trials::read(path, None, |trial| {
        let find = |side: usize, role: &str| {
            numbers[side]
                .get(trial.names[side])
                .ok_or_else(|| format!("{:?} is not among the {role}", trial.names[side]))
        };
        pairs.push((*find(0, "enrolled speakers")?, *find(1, "test recordings")?, trial.same()));
        Ok(())
    })?;
    Ok(pairs)
}

/// Writes `enrol,test,score`, and `label` where it is known, and returns the number of trials.
pub fn write(request: &Request, system: &System, out: &Path, context: &Context) -> Result<usize> {
    let (member, people) = (&system.members[0], speakers(request.enrol, Recording::id));
    let names: [Vec<String>; 2] =
        [people.iter().map(|person| person.0.clone()).collect(), request.test.iter().map(Recording::id).collect()];
    let listed = request.trials.map(|path| listed_pairs(path, [&names[0], &names[1]])).transpose()?;
    if (1..MIN_SPEAKERS).contains(&request.cohort.len()) {
        return Err(Error::Request(format!("a cohort needs at least {MIN_SPEAKERS} recordings")));
    }
    let mut draft = Draft::new(out)?;
    let all = represent(&[request.enrol, request.test, request.cohort].concat(), system, false, context)?;
    let all: Vec<&Representation> = all.iter().collect();
    let (tests, cohort) = all[request.enrol.len()..].split_at(request.test.len());
    let enrolled: Vec<Speaker> = people
        .iter()
        .map(|(_, own)| member.engine.enrol(&own.iter().map(|&index| all[index]).collect::<Vec<_>>()))
        .collect();
    let cohort_speakers: Vec<Speaker> = cohort.iter().map(|&recording| member.engine.enrol(&[recording])).collect();
    let (enrolled, normalisation) = (enrolled.iter().collect::<Vec<_>>(), member.design.normalisation());
    let moments = (!cohort.is_empty()).then(|| {
        let (down, across) = (
            member.engine.score(&enrolled, cohort),
            member.engine.score(&cohort_speakers.iter().collect::<Vec<_>>(), tests),
        );
        let of_speaker =
            |speaker: usize| normalisation.moments(down[speaker..].iter().step_by(enrolled.len()).copied());
        let of_tests: Vec<Moments> =
            across.chunks_exact(cohort.len()).map(|row| normalisation.moments(row.iter().copied())).collect();
        ((0..enrolled.len()).map(of_speaker).collect::<Vec<_>>(), of_tests)
    });

    let named = request.enrol.iter().chain(request.test).all(|recording| recording.label("speaker").is_some());
    let labelled = named || listed.as_ref().is_some_and(|pairs| pairs.iter().all(|pair| pair.2.is_some()));
    let cells = names.each_ref().map(|names| names.iter().map(|name| quoted(&text_cell(name))).collect::<Vec<_>>());
    let write_row = |out: &mut dyn std::io::Write, (speaker, test, same): Pair, raw: f32| {
        let score = moments
            .as_ref()
            .map_or(raw, |(speakers, tests)| normalisation.apply(raw, &speakers[speaker], &tests[test]).0 as f32);
        let same = same.unwrap_or_else(|| request.test[test].label("speaker") == Some(&names[0][speaker]));
        let label = if !labelled {
            ""
        } else if same {
            ",target"
        } else {
            ",nontarget"
        };
        writeln!(out, "{},{},{score}{label}", cells[0][speaker], cells[1][test])
    };
    draft.put(|out| writeln!(out, "enrol,test,score{}", if labelled { ",label" } else { "" }))?;
    let (rows, mut picked) = ((BLOCK_SCORES / enrolled.len()).max(1), vec![0.0; listed.as_ref().map_or(0, Vec::len)]);
    for (block, tests) in tests.chunks(rows).enumerate() {
        let scores = member.engine.score(&enrolled, tests);
        match &listed {
            Some(pairs) => {
                let inside = pairs.iter().zip(&mut picked).filter(|(pair, _)| pair.1 / rows == block);
                inside.for_each(|(pair, raw)| *raw = scores[pair.1 % rows * enrolled.len() + pair.0]);
            }
            None => draft.put(|out| {
                let pair = |place: usize| (place % enrolled.len(), block * rows + place / enrolled.len(), None);
                scores.iter().enumerate().try_for_each(|(place, &raw)| write_row(out, pair(place), raw))
            })?,
        }
    }
    draft.put(|out| listed.iter().flatten().zip(picked).try_for_each(|(&pair, raw)| write_row(out, pair, raw)))?;
    draft.finish()?;
    Ok(listed.map_or(enrolled.len() * tests.len(), |pairs| pairs.len()))
}

/// One CSV cell. Each name is quoted once here rather than in each of its million rows.
fn quoted(text: &str) -> String {
    String::from_utf8_lossy(&crate::output::csv_bytes([text], [])).trim_end_matches('\n').into()
}
