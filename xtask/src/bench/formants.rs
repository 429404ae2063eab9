//! Formants against Praat's Burg method at its advised ceilings: on vowels that are made from Peterson and Barney's
//! table, on read speech, and on real vowels beside that table's means.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use unguise_audio::Signal;
use unguise_corpus::recording::list;
use unguise_corpus::{Context, Recording};
use unguise_features::{Formants, STEPS_PER_S};

use super::timing::{print_row, processor_timed, run_peer};
use crate::corpora::{first_of_each, read};

/// A value further than this from the truth is a gross error.
const GROSS: f32 = 0.15;
const TRACKERS: [&str; 2] = ["unguise", "Praat"];

/// F1 to F3 every 10 ms.
type Track = Vec<[Option<f32>; 3]>;

/// A signal, with the ceiling that Praat is given for it.
type Input = (Signal, u32);

/// A row that `vowels.py` prints.
#[derive(serde::Deserialize)]
struct Vowel {
    file: PathBuf,
    ceiling_hz: u32,
    group: String,
    name: String,
    noise: String,
    f0_hz: u32,
    frames: (usize, usize),
    formants_hz: [f32; 3],
}

struct Bench<'a> {
    python: &'a Path,
    folder: &'a Path,
    context: &'a Context<'a>,
}

fn praat_track(path: &Path, frames: usize) -> Result<Track> {
    let numbers = std::fs::read_to_string(path)?.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let mut track = vec![[None; 3]; frames];
    for &[time_s, ref formants @ ..] in numbers.as_chunks::<4>().0 {
        track[(time_s * STEPS_PER_S as f32 + 0.501) as usize] = formants.map(|hz| Some(hz).filter(|&hz| hz > 0.0));
    }
    Ok(track)
}

fn is_off(hz: f32, from_hz: f32) -> bool {
    (hz / from_hz - 1.0).abs() > GROSS
}

fn percent(cases: impl Iterator<Item = bool>) -> f64 {
    let cases = Vec::from_iter(cases);
    100.0 * cases.iter().filter(|&&case| case).count() as f64 / cases.len() as f64
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The middle 40 ms of the first stretch of at least 60 ms that has formants, or of its first 200 ms.
fn first_vowel(track: &Track) -> Option<std::ops::Range<usize>> {
    let start = track.windows(6).position(|frames| frames.iter().all(|frame| frame[0].is_some()))?;
    let middle = start + track[start..].iter().take(20).take_while(|frame| frame[0].is_some()).count() / 2;
    Some(middle - 2..middle + 2)
}

impl Bench<'_> {
    fn peer(&self, script: &str) -> Command {
        let mut command = Command::new(self.python);
        command.arg(crate::places::root().join("xtask/peers").join(script));
        command
    }

    /// Both trackers' tracks of each input.
    fn track(&self, what: &str, inputs: &[Input]) -> Result<Vec<[Track; 2]>> {
        let path = |index: usize| self.folder.join(format!("input-{index}.wav"));
        let mut praat = self.peer("praat_formants.py");
        for (index, (signal, ceiling_hz)) in inputs.iter().enumerate() {
            std::fs::write(path(index), signal.to_wav())?;
            praat.arg(path(index)).arg(ceiling_hz.to_string());
        }
        let (ours_s, ours) = processor_timed(|| Ok(Vec::from_iter(inputs.iter().map(|input| Formants::of(&input.0)))))?;
        print_row(&format!("Formants, {what}"), ours_s, run_peer(&mut praat)?.0.trim().parse()?);
        let both = |(index, ours): (usize, Formants)| {
            let theirs = praat_track(&path(index).with_extension("formants"), ours.hz.len())?;
            Ok([ours.hz.iter().map(|&[f1, f2, f3, _]| [f1, f2, f3]).collect(), theirs])
        };
        ours.into_iter().enumerate().map(both).collect()
    }

    fn track_recordings(&self, what: &str, recordings: &[Recording]) -> Result<Vec<[Track; 2]>> {
        let input = |one: &Recording| {
            Ok((one.signal(self.context)?, if one.label("sex") == Some("m") { 5_000 } else { 5_500 }))
        };
        self.track(what, &recordings.iter().map(input).collect::<Result<Vec<_>>>()?)
    }

    fn synthetic(&self, vowels: &[Vowel]) -> Result<()> {
        let files = Vec::from_iter(vowels.chunk_by(|a, b| a.file == b.file));
        let input = |own: &&[Vowel]| {
            Ok((list(&[self.folder.join(&own[0].file)], self.context)?[0].signal(self.context)?, own[0].ceiling_hz))
        };
        let tracks = self.track("synthetic vowels", &files.iter().map(input).collect::<Result<Vec<_>>>()?)?;
        // For each part of the vowels and each tracker, whether each value is wrong, if there is one.
        let mut parts = BTreeMap::<String, [Vec<Option<bool>>; 2]>::new();
        for (vowel, tracks) in
            files.iter().zip(&tracks).flat_map(|(own, tracks)| own.iter().map(move |one| (one, tracks)))
        {
            for k in 0..3 {
                let names = match vowel.group.as_str() {
                    "c" => vec!["children".into()],
                    _ => vec![
                        "adults".into(),
                        format!("F{}", k + 1),
                        format!("at {:3} Hz", vowel.f0_hz),
                        vowel.noise.clone(),
                    ],
                };
                for name in names {
                    for (errors, track) in parts.entry(name).or_default().iter_mut().zip(tracks) {
                        let frames = &track[vowel.frames.0..vowel.frames.1];
                        errors.extend(frames.iter().map(|frame| frame[k].map(|hz| is_off(hz, vowel.formants_hz[k]))));
                    }
                }
            }
        }
        let failed = |errors: &Vec<Option<bool>>| percent(errors.iter().map(|&error| error != Some(false)));
        println!("  % more than 15 % off or empty: unguise (of which empty), Praat");
        for (name, [ours, theirs]) in &parts {
            println!(
                "  {name:12}{:6.1} ({:.1}){:6.1}",
                failed(ours),
                percent(ours.iter().map(Option::is_none)),
                failed(theirs)
            );
        }
        let [ours, theirs] = parts["adults"].each_ref().map(failed);
        ensure!(ours <= theirs / 2.0, "there are more than half as many gross errors as Praat makes");
        Ok(())
    }

    /// In the frames that both trackers measure.
    fn read_speech(&self, recordings: &[Recording]) -> Result<()> {
        let tracks = self.track_recordings("read speech", recordings)?;
        for k in 0..3 {
            let both = |[ours, theirs]: &[Track; 2]| {
                Vec::from_iter(ours.iter().zip(theirs).map(|(a, b)| Some([a[k]?, b[k]?])))
            };
            let frames = Vec::from_iter(tracks.iter().flat_map(both));
            let [ours, theirs] =
                [0, 1].map(|one| percent(frames.windows(2).filter_map(|two| Some(is_off(two[1]?[one], two[0]?[one])))));
            let apart = percent(frames.iter().flatten().map(|&[ours, theirs]| is_off(ours, theirs)));
            let ratio = median(frames.iter().flatten().map(|[ours, theirs]| ours / theirs)).context("no frames")?;
            println!(
                "  F{}: jumps of 15 % in {ours:.1} % of frames, Praat's in {theirs:.1} %; so far apart in {apart:.1} %; median ratio {ratio:.3}",
                k + 1
            );
        }
        Ok(())
    }

    /// The actors' sentences start with "kids" or "dogs".
    fn real_vowels(&self, recordings: &[Recording], published: &[Vowel]) -> Result<()> {
        let tracks = self.track_recordings("real vowels", recordings)?;
        for (phrase, name) in [("kids", "ih"), ("dogs", "aa")] {
            for (sex, group) in [("m", "m"), ("f", "w")] {
                let table = published.iter().filter(|vowel| vowel.name == name && vowel.group == group);
                let medians = [0, 1, 2].map(|k| median(table.clone().map(|vowel| vowel.formants_hz[k])).unwrap_or(0.0));
                print!("  {phrase}, {sex}: published {medians:.0?}");
                let is_one = |one: &Recording| one.label("phrase") == Some(phrase) && one.label("sex") == Some(sex);
                let own = recordings.iter().zip(&tracks).filter(|one| is_one(one.0)).map(|one| one.1);
                for (index, tracker) in TRACKERS.iter().enumerate() {
                    let frames =
                        own.clone().flat_map(|tracks| &tracks[index][first_vowel(&tracks[0]).unwrap_or_default()]);
                    let medians = [0, 1, 2].map(|k| median(frames.clone().filter_map(|frame| frame[k])).unwrap_or(0.0));
                    print!(", {tracker} {medians:.0?}");
                }
                println!(", of {} tokens", own.count());
            }
        }
        Ok(())
    }
}

pub fn run(data: &Path, python: &Path, folder: &Path, context: &Context) -> Result<()> {
    let bench = Bench { python, folder, context };
    let rows = run_peer(bench.peer("vowels.py").arg(folder))?.0;
    let vowels = rows.lines().map(serde_json::from_str).collect::<Result<Vec<Vowel>, _>>()?;
    bench.read_speech(&first_of_each(&read(data, "reference", context)?, &["speaker"], 1))?;
    let mut actors = read(data, "ravdess", context)?;
    actors.retain(|recording| recording.label("condition") == Some("neutral"));
    bench.real_vowels(&actors, &vowels)?;
    bench.synthetic(&vowels)
}
