//! Puts what the five steps found into one record.

use std::collections::BTreeMap;

use unguise_report::{Argument, Calibrated, Comparison, Details, FEW_PAIRS, FORMAT, Findings, Phrase, Suspect, phrase};
use unguise_systems::Member;

use crate::calibrate::Calibrations;
use crate::describe::Described;
use crate::reference::Reference;
use crate::{Request, Sides};

/// The `members` that have a share in some calibration. The others' weights are taken out of the `calibrations`.
pub fn with_a_share(members: &[Member], calibrations: &mut [Calibrated]) -> Vec<Member> {
    let has_share =
        |engine: &usize| calibrations.is_empty() || calibrations.iter().any(|one| one.engine_weights[*engine] > 0.0);
    let used = Vec::from_iter((0..members.len()).filter(has_share));
    for one in calibrations {
        one.engine_weights = used.iter().map(|&engine| one.engine_weights[engine]).collect();
    }
    used.into_iter().map(|engine| members[engine].clone()).collect()
}

/// A sentence on each side that the population could not quite be brought to.
fn cautions(sides: &Sides<Vec<Described>>, reference: &Reference, calibrations: &[Calibrated]) -> Vec<Phrase> {
    let method = reference.method;
    // The most speech that stands for each side in any of its calibrations.
    let mut most_s = BTreeMap::new();
    for (cell, facts) in reference.cells.iter().zip(calibrations).filter(|_| method.system.takes_audio()) {
        for (role, matched) in (Sides { questioned: &facts.questioned, known: &facts.known }).roles() {
            for &(index, _) in &cell.sides[role] {
                let most_s = most_s.entry((role, index)).or_insert(0.0);
                *most_s = matched.mean_speech_s.max(*most_s);
            }
        }
    }
    let mut cautions = Vec::new();
    for ((role, index), most_s) in most_s {
        let Described { side, conditions, .. } = &sides[role][index];
        let name = phrase!("side-named", name = side.name.as_str());
        if conditions.speech_s > method.policy.speech_shortfall * most_s {
            let seconds = Argument::fixed(conditions.speech_s, 0);
            cautions.push(phrase!(
                "caution-longer",
                name = name.clone(),
                seconds = seconds,
                most = Argument::fixed(most_s, 0)
            ));
        }
        if method.population.is_generic()
            && (conditions.background.is_some() || conditions.reverberation_s > method.policy.dry_s)
        {
            cautions.push(phrase!("caution-surroundings", name = name));
        }
    }
    if cautions.len() > FEW_PAIRS {
        let more = cautions.drain(FEW_PAIRS..).count();
        cautions.push(phrase!("caution-more", count = more));
    }
    cautions
}

pub fn findings(
    request: &Request,
    sides: &Sides<Vec<Described>>,
    reference: &Reference,
    calibrations: Calibrations,
    comparisons: Vec<Comparison>,
) -> Findings {
    let method = reference.method;
    let mut calibrations = calibrations.into_facts();
    let is_batch = comparisons.len() > FEW_PAIRS;
    // A large batch has thousands of mixtures, and its report draws none.
    for one in calibrations.iter_mut().filter(|one| is_batch && !one.mixture.is_empty()) {
        one.validation.performance.tippett = Default::default();
        one.validation.histogram.shares = Default::default();
    }
    let suspect = |Described { side, screenings, .. }: &Described| {
        let mut screenings = screenings.clone();
        // Nor does it draw the suspects' F0, which would be most of its findings.
        screenings.iter_mut().flatten().filter(|_| is_batch).for_each(|screening| screening.f0_track = Vec::new());
        Suspect { name: side.name.clone(), recordings: side.exhibits.clone(), screenings, notes: side.notes.clone() }
    };
    Findings {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        arithmetic: unguise_engines::Precision::FASTEST.name().into(),
        details: Details { propositions: request.details.propositions.of_people(), ..request.details.clone() },
        scale: request.scale.clone(),
        system: method.system_facts(&with_a_share(&reference.members, &mut calibrations)),
        policy: method.policy.record(),
        allowances: method.allowances.clone(),
        population: method.population.facts(),
        questioned: sides.questioned.iter().flat_map(|described| described.side.exhibits.clone()).collect(),
        disguise: request.disguise.into(),
        suspect_disguise: request.suspect_disguise.into(),
        estimator: request.estimator,
        one_speaker: request.one_speaker,
        places: Default::default(),
        audio: Default::default(),
        phrases: Default::default(),
        screenings: sides.questioned.iter().flat_map(|described| described.screenings.clone()).collect(),
        suspects: sides.known.iter().map(suspect).collect(),
        cautions: (sides.known.iter().flat_map(|described| described.side.cautions.clone()))
            .chain(cautions(sides, reference, &calibrations))
            .collect(),
        calibrations,
        clones: Default::default(),
        comparisons,
        phonetics: None,
        series: None,
    }
}
