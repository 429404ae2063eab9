//! The i-vector pipeline against Kaldi: 60 features, 512 Gaussians, rank 200. Both sides read their input from files.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use unguise::train::Store;
use unguise::{Context, Recipe, Recording};
use unguise_engines::Measurement;
use unguise_engines::gmm::{self, Gmm};
use unguise_engines::ivector::{self, TotalVariability};
use unguise_engines::shards::Source;
use unguise_features::FrontEnd;

use super::{print_row, run_peer, timed};
use crate::corpora::read;

const GAUSSIANS: usize = 512;
const RANK: usize = 200;

/// Writes 16-bit WAV, which is all that Kaldi reads.
fn write_pcm(recording: &Recording, path: &Path) -> Result<()> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    recording
        .load()?
        .signal
        .at_rate(8_000)
        .samples
        .iter()
        .try_for_each(|sample| writer.write_sample((sample * 32_768.0) as i16))?;
    Ok(writer.finalize()?)
}

pub fn run(data: &Path, every: usize, folder: &Path, context: &Context) -> Result<()> {
    let (mut recordings, mut list) = (Vec::new(), String::new());
    for (index, recording) in read(data, "background", context)?.iter().step_by(every).enumerate() {
        let name = format!("{index:05}.wav");
        write_pcm(recording, &folder.join(&name))?;
        list += &format!("{name} {name}\n");
        recordings.push(Recording { name: name.clone(), ..Recording::file(&folder.join(&name)) });
    }
    std::fs::write(folder.join("wav.scp"), list)?;
    let kaldi = |line: &str| {
        let mut words = line.split(' ');
        timed(|| run_peer(Command::new(words.next().unwrap_or_default()).args(words).current_dir(folder)))
            .map(|(time_s, _)| time_s)
    };

    let front_end = Recipe::find("ivector")?.front_end;
    let plain = FrontEnd { deltas: 0, mean: unguise_features::MeanNormalisation::None, ..front_end.clone() };
    let write = |front_end: &FrontEnd, name: &str| {
        timed(|| Ok(unguise::features::write(&recordings, front_end, false, &folder.join(name), context)?))
    };
    let theirs = kaldi(
        "compute-mfcc-feats --sample-frequency=8000 --low-freq=200 --high-freq=3500 --num-ceps=20 --dither=0 scp:wav.scp ark:mfcc.ark",
    )?;
    print_row(&format!("MFCC, {} recordings", recordings.len()), write(&plain, "ours.ark")?.0, theirs);

    // From here on both sides work on the same frames.
    write(&front_end, "feats.ark")?;
    let parts: Vec<&[Recording]> = recordings.chunks(8).collect();
    let features = Store::build(&folder.join("features"), "", parts.len(), context, |part, writer| {
        parts[part].iter().try_for_each(|one| {
            writer.push(0, &front_end.extract(&unguise_features::Speech::throughout(one.load()?.signal)).values)
        })
    })?;
    let (frames, mut ubm) = (features.size() / front_end.dim(), Gmm::seed(front_end.dim()));
    for pass in 0..30 {
        ubm = gmm::Accumulator::gather(&ubm, &features, (frames / 200_000).max(1))?
            .update(GAUSSIANS.min(2 << (pass / 2)))?;
    }
    kaldi(
        "gmm-global-init-from-feats --num-threads=1 --num-frames=50000 --num-gauss=512 --num-gauss-init=256 --num-iters=10 ark:feats.ark ubm",
    )?;
    let theirs = kaldi("gmm-global-acc-stats ubm ark:feats.ark acc")? + kaldi("gmm-global-est ubm acc ubm")?;
    let (ours, ubm) = timed(|| Ok(gmm::Accumulator::gather(&ubm, &features, 1)?.update(GAUSSIANS)?))?;
    print_row(&format!("UBM EM pass, {frames} frames"), ours, theirs);

    // Kaldi keeps each frame's posteriors, and unguise their sums, so neither aligns again in a pass.
    let theirs_aligning = kaldi("gmm-global-get-post --n=20 --min-post=0.025 ubm ark:feats.ark ark:post.ark")?;
    let statistics = |frames: &[f32]| ivector::statistics(&ubm, frames, 1.0);
    let (ours_aligning, statistics) =
        timed(|| Ok(features.derive(&folder.join("statistics"), "", context, statistics)?))?;
    print_row("Alignment", ours_aligning, theirs_aligning);

    kaldi("gmm-global-to-fgmm ubm full.ubm")?;
    kaldi("ivector-extractor-init --ivector-dim=200 --use-weights=false full.ubm extractor")?;
    let theirs = kaldi("ivector-extractor-acc-stats --num-threads=1 extractor ark:feats.ark ark,s,cs:post.ark acc")?
        + kaldi("ivector-extractor-est --num-threads=1 extractor acc extractor")?;
    let model = TotalVariability::seed(&ubm, RANK);
    let (ours, model) = timed(|| Ok(ivector::Accumulator::gather(&model, &statistics)?.update(&model)?))?;
    print_row("Total-variability EM pass", ours, theirs);

    let theirs = kaldi("ivector-extract extractor ark:feats.ark ark,s,cs:post.ark ark:ivectors.ark")?;
    let extract = |start: usize| {
        let batch = (start..statistics.count().min(start + 96))
            .map(|index| statistics.read(index).map(|values| Measurement(values.into_owned())));
        anyhow::Ok(model.extract(&batch.collect::<Result<Vec<_>, _>>()?)?)
    };
    let (ours, _) = timed(|| (0..statistics.count()).step_by(96).map(extract).collect::<Result<Vec<_>>>())?;
    print_row("i-vector extraction, after alignment", ours, theirs);
    print_row("i-vector extraction, with alignment", ours + ours_aligning, theirs + theirs_aligning);
    Ok(())
}
