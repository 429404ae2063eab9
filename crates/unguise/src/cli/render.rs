//! Results as text for a terminal.

use std::path::Path;

use unguise_casework::inspect::{Channel, Inspection};
use unguise_casework::record::Replay;
use unguise_casework::validate::Validity;
use unguise_evidence::metrics::Metrics;
use unguise_evidence::validation::{Performance, Validation};
use unguise_formats::annotation::Turn;
use unguise_research::calibrate::Calibrator;
use unguise_research::evaluate::Evaluation;

use unguise_report::{
    Calibrated, Comparison, Exhibit, Findings, Hypothesis, Outcome, PopulationFacts, Refusal, Screening,
};

use super::clones;

/// More pairs than this are left to `lrs.csv`.
const SHOWN_PAIRS: usize = 20;

/// How the command line does what a remedy asks, by the remedy's message.
const REMEDIES: [(&str, &str); 6] = [
    ("remedy-filter-speaker", "--where speaker!=NAME"),
    ("remedy-mark-speaker", "`unguise speakers` proposes regions, and --one-speaker overrules"),
    ("strays-remedy", "--one-speaker overrules"),
    ("remedy-check-file", "`unguise inspect` shows them"),
    ("remedy-population-disguise", "give --population"),
    ("remedy-population-room", "give --population"),
];

/// Lines of a label and a text, with the texts aligned.
pub fn labelled<const N: usize>(lines: [(&str, String); N]) -> String {
    lines.iter().filter(|line| !line.1.is_empty()).map(|(label, text)| format!("{label:19}{text}\n")).collect()
}

pub fn percent(share: f64) -> String {
    format!("{:.2} %", 100.0 * share)
}

fn population(population: &PopulationFacts) -> String {
    let filters: String = population.filters.iter().map(|filter| format!(", {filter}")).collect();
    let caution = if population.generic { " of English readers, for screening only" } else { "" };
    format!("{}{caution}{filters} ({} speakers)", population.name, population.speakers)
}

pub fn refusal(refusal: &Refusal) -> String {
    let remedy = refusal.remedy.message().map(|message| message.id.as_str());
    let how = REMEDIES.iter().find(|known| Some(known.0) == remedy).map(|known| format!(" ({})", known.1));
    format!("Refused: {}\n  {}{}\n", refusal.reason, refusal.remedy, how.unwrap_or_default())
}

fn hypothesis(findings: &Findings, hypothesis: &Hypothesis) -> String {
    let simulated = hypothesis.calibration.is_some_and(|index| findings.calibrations[index].simulated);
    let ratio = hypothesis.log10_lr.map_or("not weighed".into(), |ratio| format!("LR {ratio}"));
    format!(
        "{}{} {:.0} % ({ratio}{})",
        hypothesis.disguise,
        if hypothesis.suspect_disguise == "none" {
            String::new()
        } else {
            format!(" against the suspect's {}", hypothesis.suspect_disguise)
        },
        100.0 * hypothesis.probability,
        if simulated { ", simulated" } else { "" }
    )
}

fn comparison(findings: &Findings, pair: &Comparison) -> String {
    let title = format!("{} against {}", findings.questioned_name(pair), findings.suspects[pair.suspect].name);
    match &pair.outcome {
        Outcome::Refused { refusal: reason } => format!("{title}\n{}\n", refusal(reason)),
        Outcome::Weighed { evidence, verbal, calibration, hypotheses } => {
            let (lr, interval) = (evidence.log10_lr, evidence.interval);
            let interval = interval
                .map(|[low, high]| format!("; 95 % interval {low} to {high}"))
                .unwrap_or("; no interval".into());
            let validation = &findings.validation(*calibration).performance;
            let limits = [
                (evidence.bounded, "held at the validation's bound"),
                (evidence.mismatch_chance >= 0.5, "allows for a population that may not fit"),
            ];
            let lines = labelled([
                ("Likelihood ratio", format!("{lr} (log10 {:.2}{interval})", lr.log10())),
                ("In words", verbal.clone()),
                ("Disguise", hypotheses.iter().map(|one| hypothesis(findings, one)).collect::<Vec<_>>().join("; ")),
                ("Limited", limits.iter().filter(|limit| limit.0).map(|limit| limit.1).collect::<Vec<_>>().join("; ")),
                ("Validation", format!("Cllr {:.3}, EER {}", validation.metrics.cllr, percent(validation.metrics.eer))),
            ]);
            format!("{title}\n{lines}{}\n", clones::ratios(&findings.clones, pair))
        }
    }
}

pub fn findings(findings: &Findings, out: &Path) -> String {
    let propositions = &findings.details.propositions;
    let pairs = findings.results();
    let head = labelled([
        ("Same speaker", propositions.same.clone()),
        ("Different speaker", propositions.different.clone()),
        ("Clone", findings.clones.proposition.clone().unwrap_or_default()),
        ("Population", population(&findings.population)),
        ("Clones", clones::covered(&findings.clones)),
        ("System", findings.system.name.clone()),
    ]);
    let body = if pairs.len() <= SHOWN_PAIRS {
        pairs.iter().map(|pair| comparison(findings, pair)).collect()
    } else {
        let refused = pairs.iter().filter(|pair| pair.weighed().is_none()).count();
        format!("{} pairs, {refused} refused: {}\n\n", pairs.len(), out.join("lrs.csv").display())
    };
    let cautions: String = findings
        .cautions
        .iter()
        .map(ToString::to_string)
        .chain(super::series::caution(findings))
        .map(|caution| labelled([("Caution", caution)]))
        .collect();
    format!("{head}\n{body}{cautions}{}", labelled([("Report", out.join("report.html").display().to_string())]))
}

pub fn validity(validity: &Validity) -> String {
    let Calibrated { questioned, known, allowances, validation, .. } = &validity.calibrated;
    let Validation { trials, units, performance: Performance { metrics, bounds, .. }, .. } = validation;
    let [above_1, from_10, from_100] =
        [metrics.different_above_1, metrics.different_at_least_10, metrics.different_at_least_100].map(percent);
    labelled([
        ("Population", population(&validity.population)),
        ("Days", validity.population.days.join(" ")),
        ("Handling", validity.population.notes.join(" ")),
        ("System", validity.system.name.clone()),
        ("Questioned side", format!("{} (mean {:.1} s)", questioned.condition, questioned.mean_speech_s)),
        ("Known side", format!("{} (mean {:.1} s)", known.condition, known.mean_speech_s)),
        (
            "Trials",
            format!(
                "{} same-speaker from {} speakers, {} different-speaker from {} pairs",
                trials.same, units.same, trials.different, units.different
            ),
        ),
        ("Allowances", allowances.join(" ")),
        ("EER", percent(metrics.eer)),
        ("Cllr", format!("{:.3} (minimum {:.3})", metrics.cllr, metrics.min_cllr)),
        ("Different speakers", format!("{above_1} get LR > 1, {from_10} LR >= 10, {from_100} LR >= 100")),
        (
            "Same speaker",
            format!("{} get LR < 1, {} LR <= 1/10", percent(metrics.same_below_1), percent(metrics.same_at_most_tenth)),
        ),
        ("Bounds", format!("{} to {}", bounds.lower, bounds.upper)),
    ]) + &clones::validity(&validity.clones)
}

fn speech(exhibit: &Exhibit) -> String {
    let Some((snr_db, bandwidth_hz)) = exhibit.snr_db.zip(exhibit.bandwidth_hz) else { return "no speech".into() };
    let line = exhibit.line.as_ref().map(|line| format!(", treated as telephone speech ({line})")).unwrap_or_default();
    let (net_s, clipped) = (exhibit.net_speech_s, percent(exhibit.clipped_share));
    format!("{net_s:.2} s of speech, SNR {snr_db:.0} dB, up to {:.1} kHz, {clipped} clipped{line}", bandwidth_hz / 1e3)
}

fn surroundings(exhibit: &Exhibit) -> Option<String> {
    let policy = unguise_casework::Policy::default();
    let room = match exhibit.reverberation_s? {
        decay_s if decay_s > policy.dry_s => format!("as reverberant as a typical room of {decay_s:.1} s"),
        _ => "little reverberation".into(),
    };
    let is_plain = exhibit.background_structure? <= policy.plain_noise_structure;
    Some(format!("{room}; {} in the pauses", if is_plain { "plain noise" } else { "voices, music or a hum" }))
}

fn voice(screening: &Screening) -> String {
    let pitch = screening.median_f0_hz.zip(screening.semitones_above_typical);
    let pitch = pitch
        .map(|(f0_hz, rise)| format!("median F0 {f0_hz:.0} Hz ({rise:+.0} semitones from typical), "))
        .unwrap_or_default();
    let voices = screening
        .voices
        .iter()
        .filter(|voice| voice.1 >= 0.01)
        .map(|(name, probability)| format!("{name} {:.0} %", 100.0 * probability));
    format!("{pitch}{:.0} % voiced; disguise {}", 100.0 * screening.voiced_share, voices.collect::<Vec<_>>().join(", "))
}

pub fn inspection(Inspection { channel, different_channels }: &Inspection) -> String {
    let exhibit = &channel.exhibit;
    let format = format!(
        "{}, {} Hz, {} channel(s), {:.2} s",
        exhibit.format, exhibit.rate_hz, exhibit.channels, exhibit.duration_s
    );
    let head = labelled([
        ("  Format", format),
        ("  SHA-256", exhibit.sha256.clone()),
        ("  Handling", exhibit.notes.join("; ")),
    ]);
    let channels = if different_channels.is_empty() { std::slice::from_ref(channel) } else { different_channels };
    let describe = |Channel { exhibit, screening }: &Channel| {
        labelled([
            (&format!("  Channel {}", exhibit.channel), speech(exhibit)),
            (
                "    Second voice",
                exhibit
                    .second_voice_s
                    .map(|seconds| format!("for about {seconds:.0} s; `unguise speakers` shows where"))
                    .unwrap_or_default(),
            ),
            ("    Surroundings", surroundings(exhibit).unwrap_or_default()),
            ("    Voice", screening.as_ref().map(voice).unwrap_or_default()),
        ])
    };
    let lines: String = channels.iter().map(describe).collect();
    format!("{}\n{head}{lines}", exhibit.id)
}

pub fn replay(replay: &Replay) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let versions = if replay.made_by == version || replay.made_by.is_empty() {
        String::new()
    } else {
        format!("\nThe findings were made by version {}, and this is {version}.", replay.made_by)
    };
    let exactly = if replay.rounding == 0.0 {
        "exactly".into()
    } else {
        format!("to within {:.0e}, as on another kind of CPU", replay.rounding)
    };
    let absent: String =
        replay.absent.iter().map(|name| format!("\n{name} is not beside the findings, and was not checked.")).collect();
    let agreement =
        || format!("Agrees {exactly}: {} file(s) unchanged, {} pair(s) compared again.", replay.files, replay.pairs);
    replay.difference.as_ref().map_or_else(agreement, |difference| format!("Disagrees: {difference}"))
        + &absent
        + &versions
}

pub fn turns(turns: &[Turn]) -> String {
    let mut speakers = std::collections::BTreeMap::<&str, (usize, f64)>::new();
    for turn in turns {
        let (count, seconds) = speakers.entry(&turn.label).or_default();
        (*count, *seconds) = (*count + 1, *seconds + turn.end - turn.start);
    }
    let lines: String = speakers
        .iter()
        .map(|(name, (count, seconds))| format!("{name}: {seconds:.1} s in {count} turn(s)\n"))
        .collect();
    if lines.is_empty() { "No speech was found.\n".into() } else { lines }
}

pub fn calibrator(Calibrator { model, cllr, cross_validated_cllr, .. }: &Calibrator) -> String {
    let terms: String =
        model.weights.iter().zip(1..).map(|(weight, system)| format!(" {weight:+.6} × score {system}")).collect();
    let figure = |cllr: &Option<f64>, how: &str| cllr.map(|cllr| format!("{cllr:.4} {how}")).unwrap_or_default();
    labelled([
        ("ln LR", format!("{:.6}{terms}{}", model.offset, if model.curve.is_some() { ", then a curve" } else { "" })),
        ("Cllr", figure(cllr, "on the trials fitted")),
        ("", figure(cross_validated_cllr, "cross-validated")),
    ])
}

pub fn evaluation(evaluation: &Evaluation) -> String {
    let heads = ["EER %", "Cllr", "min Cllr", "min DCF", "actual DCF"].map(|head| format!("{head:>12}")).concat();
    let mut text = format!("{:16}{:>10}{:>12}{heads}\n", "", "targets", "nontargets");
    for (name, figures) in
        evaluation.rows().map(|(name, figures)| (name.into(), figures)).chain(evaluation.spoofed_rows())
    {
        let numbers = |m: Metrics| {
            [100.0 * m.eer, m.cllr, m.min_cllr]
                .into_iter()
                .chain(figures.min_dcf)
                .chain(figures.actual_dcf)
                .map(|x| format!("{x:12.6}"))
                .collect()
        };
        let cells: String = figures.metrics.map_or("  one kind of trial only".into(), numbers);
        text += &format!("{name:16}{:10}{:12}{cells}\n", figures.targets, figures.nontargets);
        for (end, word) in figures.intervals.iter().flat_map(|intervals| {
            [0, 1].map(|end| ([intervals.eer_interval[end], intervals.cllr_interval[end]], ["from", "to"][end]))
        }) {
            text += &format!("  95 % {word:31}{:12.6}{:12.6}\n", 100.0 * end[0], end[1]);
        }
    }
    for (count, what) in [
        (evaluation.refused, "refused trials count as LR 1"),
        (evaluation.spoofed, "spoof trials stand apart, as the nontargets of the rows that name them"),
    ] {
        if count > 0 {
            text += &format!("{count} {what}\n");
        }
    }
    text
}
