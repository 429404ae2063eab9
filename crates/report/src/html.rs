//! The report of a case: the values that its templates are given.

use minijinja::value::Serde;
use minijinja::{Value, context};
use unguise_evidence::LogLr;

use crate::figures::{distributions, pitch, tippett};
use crate::limits::{Limits, POOR_FIT};
use crate::page::page;
use crate::{CloneCalibrated, Comparison, Findings, Messages, Phonetics, Screening};

/// Up to this many pairs each get a full statement and a mark in the figures. More are listed in a table.
pub const FEW_PAIRS: usize = 12;
/// The first page has room for this many pairs.
pub(crate) const FOREMOST_PAIRS: usize = 6;
/// The table lists this many pairs, strongest first; `lrs.csv` has them all.
pub(crate) const LISTED_PAIRS: usize = 2_000;
/// With many pairs, more calibrations than this are listed in a table, without their figures.
const DRAWN_CALIBRATIONS: usize = 12;

/// So many pairs, from the highest ratio down.
pub(crate) fn highest(mut pairs: Vec<&Comparison>, count: usize) -> Vec<&Comparison> {
    let strength = |pair: &Comparison| pair.outcome.log10_lr().map_or(f64::MIN, LogLr::log10);
    pairs.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    pairs.truncate(count);
    pairs
}

/// The whole report, as one HTML page that loads nothing.
pub fn render(findings: &Findings) -> String {
    let messages = Messages::new(&findings.details.language);
    let phrases = findings.all_phrases();
    let few = findings.comparisons.len() <= FEW_PAIRS;
    let all = Vec::from_iter(&findings.comparisons);
    let listed = if few { all } else { highest(all, LISTED_PAIRS) };
    let foremost =
        if listed.len() <= FOREMOST_PAIRS { listed.clone() } else { highest(listed.clone(), FOREMOST_PAIRS) };
    let scale = findings.scale.clone();
    let grade_of = move |ratio: Serde<LogLr>| scale.grade(ratio.0).map(|grade| grade.words.clone());
    let drawn = if findings.calibrations.len() <= DRAWN_CALIBRATIONS || few { &findings.calibrations[..] } else { &[] };
    let figures = drawn.iter().enumerate().map(|(index, calibrated)| {
        let marked =
            listed.iter().flat_map(|pair| pair.hypotheses()).filter(|one| few && one.calibration == Some(index));
        let (mut ratios, scores): (Vec<f64>, Vec<f64>) =
            marked.filter_map(|one| Some((one.log10_lr?.log10(), one.score?.0))).unzip();
        let mixed = listed.iter().filter_map(|pair| pair.against_a_person()).filter(|weighed| few && weighed.1 == index);
        ratios.extend(mixed.filter(|_| !calibrated.mixture.is_empty()).map(|weighed| weighed.0.log10_lr.log10()));
        context! {
            tippett => Value::from_safe_string(tippett(&calibrated.validation.performance.tippett, &ratios, &messages)),
            scores => Value::from_safe_string(if calibrated.mixture.is_empty() { distributions(&calibrated.validation.histogram, &scores, &messages) } else { String::new() }),
        }
    });
    let pitch_figure = |screening: &Option<Screening>| {
        Value::from_safe_string(
            screening.as_ref().map(|screening| pitch(&screening.f0_track, &messages)).unwrap_or_default(),
        )
    };
    let clone_figure = |(index, calibrated): (usize, &CloneCalibrated)| {
        let own = listed.iter().filter_map(|pair| pair.ratios.as_ref()).filter(|both| both.calibration == index);
        let marks = Vec::from_iter(own.map(|both| both.clone.log10_lr.log10()));
        let drawn = calibrated.validation.as_ref().map(|one| tippett(&one.performance.tippett, &marks, &messages));
        Value::from_safe_string(drawn.unwrap_or_default())
    };
    let values = context! {
        title => messages.word("report-title"),
        reference => Serde(&findings.details.reference),
        letterhead => Serde(&findings.details.letterhead),
        audio => findings.questioned.iter().any(|exhibit| exhibit.rate_hz > 0),
        limits => Serde(Limits::of(findings, &phrases)),
        poor_fit => POOR_FIT,
        foremost => Serde(&foremost),
        grade_of => Value::from_function(grade_of),
        version => &findings.version,
        details => Serde(&findings.details),
        scale => Serde(&findings.scale),
        policy => Serde(&findings.policy),
        system => Serde(&findings.system),
        population => Serde(&findings.population),
        questioned => Serde(&findings.questioned),
        suspects => Serde(&findings.suspects),
        known => Serde(findings.suspects.iter().flat_map(|suspect| &suspect.recordings).collect::<Vec<_>>()),
        calibrations => Serde(&findings.calibrations),
        figures => figures.collect::<Value>(),
        disguise => &findings.disguise,
        suspect_disguise => &findings.suspect_disguise,
        clones => Serde(&findings.clones),
        clone_figures => findings.clones.calibrations.iter().filter(|_| few).enumerate().map(clone_figure).collect::<Value>(),
        cautions => Serde(&findings.cautions),
        suspect_pitch_figures => findings.suspects.iter().filter(|_| few).map(|suspect| Value::from_iter(suspect.screenings.iter().map(pitch_figure))).collect::<Value>(),
        estimator => Serde(findings.estimator),
        one_speaker => findings.one_speaker,
        screenings => Serde(&findings.screenings),
        pitch_figures => findings.screenings.iter().filter(|_| few).map(pitch_figure).collect::<Value>(),
        phonetics => Serde(&findings.phonetics),
        phonetics_figure => findings.phonetics.as_ref().map(|phonetics| Value::from_safe_string(phonetics.figure(&messages))),
        phonetic_caveats => Serde(findings.phonetics.as_ref().map(Phonetics::caveats)),
        pairs => Serde(&listed),
        pair_count => findings.comparisons.len(),
        refused_count => findings.comparisons.iter().filter(|pair| pair.weighed().is_none()).count(),
        series => crate::series::values(findings, &messages),
        few,
    };
    page("report.html", values, messages, phrases)
}
