//! The i-vector pipeline against Kaldi's, with 60 features. Both sides read files, and use the same models.

use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use unguise_audio::Signal;
use unguise_corpus::recording::list;
use unguise_corpus::{Context, Recording};
use unguise_engines::Tensors;
use unguise_engines::gmm::{self, Gmm};
use unguise_engines::ivector::{self, TotalVariability};
use unguise_engines::shards::Source;
use unguise_features::{FrontEnd, MeanNormalisation, Speech};
use unguise_formats::kaldi::read_vectors;
use unguise_research::score;
use unguise_systems::train::{Store, Writer};
use unguise_systems::{Recipe, System, embed};

use super::kaldi_models;
use super::timing::{largest_gap, print_row, run_peer, timed};
use crate::corpora::read;

const MFCC: &str = "compute-mfcc-feats --sample-frequency=8000 --low-freq=200 --high-freq=3500 --num-ceps=20 --dither=0 scp:wav.scp ark:mfcc.ark";
const ALIGN: &str = "gmm-global-get-post --n=20 --min-post=0.025 ubm ark:feats.ark ark:post.ark";

struct Bench<'a> {
    folder: &'a Path,
    context: &'a Context<'a>,
    recordings: Vec<Recording>,
    front_end: FrontEnd,
}

/// Writes 16-bit WAV, which is all that Kaldi reads.
pub fn write_pcm(signal: &Signal, path: &Path) -> Result<()> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec)?;
    signal.at_rate(8_000).samples.iter().try_for_each(|sample| writer.write_sample((sample * 32_768.0) as i16))?;
    Ok(writer.finalize()?)
}

impl Bench<'_> {
    /// The seconds that some of Kaldi's commands take, and the log of the first.
    fn kaldi(&self, lines: &[&str]) -> Result<(f64, String)> {
        let run = |line: &&str| {
            let mut words = line.split(' ');
            Ok(run_peer(Command::new(words.next().unwrap_or_default()).args(words).current_dir(self.folder))?.1)
        };
        timed(|| Ok(lines.iter().map(run).collect::<Result<Vec<_>>>()?.swap_remove(0)))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(std::fs::write(self.folder.join(name), text)?)
    }

    fn mfcc(&self) -> Result<()> {
        let plain = FrontEnd { deltas: 0, mean: MeanNormalisation::None, ..self.front_end.clone() };
        let ours = timed(|| {
            Ok(unguise_corpus::features::write(
                &self.recordings,
                &plain,
                false,
                &self.folder.join("ours.ark"),
                self.context,
            )?)
        })?
        .0;
        print_row(&format!("MFCC, {} recordings", self.recordings.len()), ours, self.kaldi(&[MFCC])?.0);
        // The two archives have one layout, and the first matrix starts after its key and its sizes.
        let [ours, theirs] = ["ours.ark", "mfcc.ark"].map(|name| std::fs::read(self.folder.join(name)));
        let (ours, theirs, start) = (ours?, theirs?, self.recordings[0].name.len() + 16);
        let numbers = |bytes: &[u8]| {
            Vec::from_iter(
                bytes[start..].as_chunks().0.iter().take(100 * plain.dim()).map(|&bytes| f32::from_le_bytes(bytes)),
            )
        };
        let gap = largest_gap(numbers(&ours).into_iter().zip(numbers(&theirs)));
        println!("  the first second's MFCCs differ by up to {gap:.0e}");
        ensure!(ours.len() == theirs.len() && gap < 0.01, "the MFCCs disagree");
        Ok(())
    }

    fn store(&self, name: &str, arrays: impl Iterator<Item = Result<Vec<f32>>>) -> Result<Store> {
        let mut writer = Writer::new(&self.folder.join(name).join("0"))?;
        arrays.into_iter().try_for_each(|values| anyhow::Ok(writer.push(0, &values?)?))?;
        writer.finish()?;
        Ok(Store::open(&self.folder.join(name), 1)?)
    }

    /// Gives the mixture with twice the components.
    fn ubm_pass(&self, ubm: &Gmm, features: &Store) -> Result<Gmm> {
        let (mut tensors, frames) = (Tensors::default(), features.size() / ubm.dim());
        ubm.store(&mut tensors);
        self.write("pass.txt", &kaldi_models::ubm(&tensors)?)?;
        let (theirs, log) =
            self.kaldi(&["gmm-global-acc-stats pass.txt ark:feats.ark acc", "gmm-global-est pass.txt acc pass"])?;
        let (ours, sums) = timed(|| {
            Ok(gmm::Accumulator::gather(ubm, features, 1)
                .and_then(|sums| sums.update(ubm.components()).map(|_| sums))?)
        })?;
        print_row(&format!("UBM EM pass, {} × {frames} frames", ubm.components()), ours, theirs);
        let their_objective: f64 = log
            .split("likelihood per frame = ")
            .nth(1)
            .and_then(|rest| rest.split(' ').next()?.parse().ok())
            .context("Kaldi gave no likelihood")?;
        let speed = (4 * ubm.dim() * ubm.components() * frames) as f64 / ours / 1e9;
        println!(
            "  log-likelihood {:.3} against {their_objective:.3}; {speed:.0} GFLOP/s, counting the likelihoods alone",
            sums.objective()
        );
        ensure!((sums.objective() - their_objective).abs() < 0.02, "the likelihoods disagree");
        Ok(sums.update(2 * ubm.components())?)
    }

    /// Kaldi keeps each frame's posteriors, and unguise their sums, so neither aligns again in a pass.
    fn variability_passes(&self, ubm: &Gmm, features: &Store) -> Result<()> {
        let statistics = self.store(
            "statistics",
            (0..features.count()).map(|index| Ok(ivector::statistics(ubm, &features.read(index)?, 1.0))),
        )?;
        self.kaldi(&[ALIGN, "gmm-global-to-fgmm ubm full.ubm"])?;
        for rank in [200, 400] {
            self.kaldi(&[&format!("ivector-extractor-init --ivector-dim={rank} --use-weights=false full.ubm seed")])?;
            let pass = [
                "ivector-extractor-acc-stats --num-threads=1 --update-variances=false --compute-auxf=false seed ark:feats.ark ark,s,cs:post.ark acc",
                "ivector-extractor-est --num-threads=1 seed acc next",
            ];
            let model = TotalVariability::seed(ubm, rank);
            let ours = timed(|| Ok(ivector::Accumulator::gather(&model, &statistics)?.update(&model)?))?.0;
            print_row(&format!("Total-variability EM pass, rank {rank}"), ours, self.kaldi(&pass)?.0);
        }
        Ok(())
    }

    /// On every frame, since the two detect speech differently.
    fn ivectors(&self, bytes: &[u8], tensors: &Tensors) -> Result<()> {
        self.write("extractor.txt", &kaldi_models::extractor(tensors)?)?;
        self.kaldi(&["ivector-extractor-copy extractor.txt extractor"])?;
        let steps = [
            MFCC,
            "add-deltas --delta-window=2 ark:mfcc.ark ark:deltas.ark",
            "apply-cmvn-sliding --center=true --cmn-window=300 ark:deltas.ark ark:feats.ark",
            ALIGN,
            "ivector-extract --compute-objf-change=false extractor ark:feats.ark ark,s,cs:post.ark ark:theirs.ark",
        ];
        let ours = timed(|| {
            Ok(embed::write(
                &self.recordings,
                &System::decode("bench", bytes)?,
                true,
                &self.folder.join("ivectors.ark"),
                self.context,
            )?)
        })?
        .0;
        print_row("Audio to i-vectors", ours, self.kaldi(&steps)?.0);
        let cosine = |(ours, theirs): ((_, Vec<f32>), (_, Vec<f32>))| {
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            dot(&ours.1, &theirs.1[1..]) / (dot(&ours.1, &ours.1) * dot(&theirs.1[1..], &theirs.1[1..])).sqrt()
        };
        let pairs = read_vectors(&self.folder.join("ivectors.ark"))?
            .entries
            .into_iter()
            .zip(read_vectors(&self.folder.join("theirs.ark"))?.entries);
        let least = pairs.map(cosine).fold(1.0, f32::min);
        println!("  the least cosine between the two sides' i-vectors is {least:.4}");
        ensure!(least > 0.98, "the i-vectors disagree");
        Ok(())
    }

    fn plda(&self, tensors: &Tensors, mut recipe: Recipe) -> Result<()> {
        let mut vectors = read_vectors(&self.folder.join("ivectors.ark"))?.entries;
        vectors = (0..1_000).map(|index| (format!("v{index:03}"), vectors[index % vectors.len()].1.clone())).collect();
        let mut archive = unguise_corpus::output::Archive::new(&self.folder.join("thousand.ark"), self.context)?;
        vectors.iter().try_for_each(|(key, vector)| archive.push(key, &[vector.len()], vector))?;
        archive.finish()?;
        self.write(
            "trials",
            &String::from_iter(
                vectors.iter().flat_map(|test| vectors.iter().map(move |enrol| format!("{} {}\n", enrol.0, test.0))),
            ),
        )?;
        ["centre", "projection", "plda"]
            .iter()
            .zip(kaldi_models::back_end(tensors)?)
            .try_for_each(|(name, text)| self.write(name, &text))?;
        let steps = [
            "ivector-subtract-global-mean centre ark:thousand.ark ark:centred.ark",
            "transform-vec projection ark:centred.ark ark:projected.ark",
            "ivector-normalize-length --scaleup=false ark:projected.ark ark:unit.ark",
            "ivector-plda-scoring --normalize-length=false plda ark:unit.ark ark:unit.ark trials theirs.txt",
        ];
        (recipe.network, recipe.ivector) = (Some(unguise_systems::recipe::NetworkKind::External), None);
        let system = System::decode(
            "bench",
            &System::encode(vec![(unguise_systems::Design { recipe, training: String::new() }, tensors.clone())]),
        )?;
        let (ours, _) = timed(|| {
            let (all, trials) = (list(&[self.folder.join("thousand.ark")], self.context)?, self.folder.join("trials"));
            Ok(score::write(
                &score::Request { enrol: &all, test: &all, cohort: &[], trials: Some(&trials) },
                &system,
                &self.folder.join("ours.csv"),
                self.context,
            )?)
        })?;
        print_row("PLDA scoring, a million listed trials", ours, self.kaldi(&steps)?.0);
        let scores = |name: &str| {
            anyhow::Ok(
                unguise_research::evaluate::Trials::read(&self.folder.join(name), true, false, None)?
                    .scores
                    .into_iter()
                    .map(|score| score as f32),
            )
        };
        let gap = largest_gap(scores("ours.csv")?.zip(scores("theirs.txt")?));
        println!("  the scores differ by up to {gap:.0e}");
        ensure!(gap < 0.05, "the scores disagree");
        Ok(())
    }
}

pub fn run(data: &Path, every: usize, folder: &Path, context: &Context) -> Result<()> {
    let (mut recordings, mut recipe) = (Vec::new(), Recipe::find("ivector")?);
    for (index, recording) in read(data, "background", context)?.iter().step_by(every).enumerate() {
        let name = format!("{index:05}.wav");
        write_pcm(&recording.signal(context)?, &folder.join(&name))?;
        recordings.push(Recording { path: folder.join(&name), name, ..recording.clone() });
    }
    let bench = Bench {
        folder,
        context: &Context::under(folder.join("home"), &()),
        recordings,
        front_end: recipe.front_end.clone(),
    };
    bench.write("wav.scp", &String::from_iter(bench.recordings.iter().map(|one| format!("{0} {0}\n", one.name))))?;
    bench.mfcc()?;

    // A quick training is enough for models to time with.
    (recipe.ubm.iterations, recipe.ubm.frames_per_gaussian, recipe.augmentation.segment_s) = (1, 500, 8.0);
    recipe.ivector.iter_mut().for_each(|options| options.iterations = 1);
    let bytes = unguise_systems::train::train(&bench.recordings, &recipe, bench.context)?.bytes;
    let tensors = Tensors::decode(&bytes)?.0.unnest("engine0.");
    let ubm = Gmm::load(&tensors, bench.front_end.dim())?;
    bench.write("ubm", &kaldi_models::ubm(&tensors)?)?;
    bench.ivectors(&bytes, &tensors)?;
    bench.plda(&tensors, recipe)?;

    let frames = |one: &Recording| Ok(bench.front_end.extract(&Speech::throughout(one.signal(context)?)).values);
    let features = bench.store("features", bench.recordings.iter().map(frames))?;
    bench.ubm_pass(&bench.ubm_pass(&ubm, &features)?, &features)?;
    bench.variability_passes(&ubm, &features)
}
