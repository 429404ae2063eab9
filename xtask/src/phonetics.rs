//! Measures the generic population's voices, and what each condition does to the measures of the phonetic picture.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use unguise_audio::Line;
use unguise_casework::phonetics::{MEASURES, SPEAKER_S, values};
use unguise_corpus::recording::{speaker_of, speakers};
use unguise_corpus::simulate::Simulation;
use unguise_corpus::{Clip, Context, long_term, survey};
use unguise_evidence::Moments;
use unguise_features::{Detector, LongTerm, LongTermSums, STEPS_PER_S, VOICE_HZ};

use crate::corpora::read;

/// What is done to a speaker's first seconds of speech, and how many of them are kept.
fn conditions() -> [(&'static str, Simulation, f64); 8] {
    let plain = Simulation::default();
    [
        ("as recorded", plain, SPEAKER_S),
        ("GSM line", Simulation { line: Some(Line::Gsm), ..plain }, SPEAKER_S),
        ("noise, 20 dB", Simulation { snr_db: Some(20.0), ..plain }, SPEAKER_S),
        ("noise, 10 dB", Simulation { snr_db: Some(10.0), ..plain }, SPEAKER_S),
        ("room, 0.4 s", Simulation { decay_s: Some(0.4), ..plain }, SPEAKER_S),
        ("room, 0.8 s", Simulation { decay_s: Some(0.8), ..plain }, SPEAKER_S),
        ("10 s of speech", plain, 10.0),
        ("5 s of speech", plain, 5.0),
    ]
}

fn in_each_condition(clip: &Clip, context: &Context) -> unguise_corpus::Result<Vec<Option<LongTerm>>> {
    let detector = Detector::default();
    let speech = detector.mark(clip.recording.signal(context)?);
    let measure = |(_, simulation, speech_s): (_, Simulation, f64)| {
        let start = speech.excerpt(0..speech_s as usize * STEPS_PER_S).signal;
        let mut sums = LongTermSums::default();
        sums.add(&detector.mark(simulation.apply(start)), &VOICE_HZ);
        sums.finish()
    };
    Ok(conditions().map(measure).into())
}

/// Each measure's root-mean-square change, in deviations between speakers of one sex, and how many speakers lose it.
fn print_changes(longest: &[&Clip], context: &Context) -> Result<()> {
    let measured = context.map("conditions", longest, |clip| in_each_condition(clip, context))?;
    let value = |speaker: usize, condition: usize, k: usize| values(measured[speaker][condition].as_ref()?)[k];
    let sex = |speaker: usize| longest[speaker].recording.label("sex");
    println!("{} speakers: {MEASURES:?}", longest.len());
    for (condition, (name, ..)) in conditions().into_iter().enumerate().skip(1) {
        print!("{name:16}");
        for k in 0..MEASURES.len() {
            let change = |speaker: usize| {
                let peers = (0..longest.len()).filter(|&other| sex(other) == sex(speaker));
                let deviation = Moments::of(peers.filter_map(|other| value(other, 0, k))).deviation;
                Some((value(speaker, condition, k)? - value(speaker, 0, k)?) / deviation)
            };
            let changes = Vec::from_iter((0..longest.len()).filter_map(change));
            let Moments { mean, deviation } = Moments::of(changes.iter().copied());
            print!("{:6.2} ({:2} lost)", mean.hypot(deviation), longest.len() - changes.len());
        }
        println!();
    }
    Ok(())
}

pub fn run(data: &Path, context: &Context) -> Result<()> {
    let detector = Detector::default();
    let clips = survey("reading", &read(data, "reference", context)?, &detector, context)?;
    let mut lines = BTreeMap::new();
    let mut longest = Vec::new();
    for (speaker, own) in speakers(clips.iter().map(|clip| &clip.recording), speaker_of) {
        let own = own.iter().map(|&index| &clips[index]);
        longest.extend(own.clone().max_by(|a, b| a.survey.net_speech_s.total_cmp(&b.survey.net_speech_s)));
        if let Some(mut voice) = long_term(own, SPEAKER_S, &detector, context)? {
            voice.spectrum_db.iter_mut().for_each(|level| *level = (10.0 * *level).round() / 10.0);
            lines.insert(serde_json::to_string(&speaker)?, serde_json::to_string(&voice)?);
        }
    }
    let lines = Vec::from_iter(lines.iter().map(|(speaker, voice)| format!("{speaker}: {voice}")));
    let path = crate::places::root().join("crates/casework/src/phonetics/generic.json");
    unguise_corpus::output::write_files([(path, format!("{{\n{}\n}}\n", lines.join(",\n")))])?;
    print_changes(&longest, context)
}
