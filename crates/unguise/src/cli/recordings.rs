//! The commands that look at one recording, cut it or change it.

use std::path::Path;

use anyhow::Result;
use serde_json::json;
use unguise_corpus::output::{new_results_folder, write_files};
use unguise_corpus::simulate::Simulation;
use unguise_features::PitchTracker;
use unguise_formats::annotation::{write_rttm, write_textgrid};

use super::arguments::{Convert, Part, Pitch, Recordings, Segment, Simulate, Speakers};
use super::render;
use super::session::{Session, only, wrong_usage};

impl Session<'_> {
    pub fn inspect(&self, arguments: Recordings) -> Result<()> {
        let inspections =
            unguise_casework::inspect::inspect(&self.list(&arguments.paths, &arguments.part)?, &self.context)?;
        self.print(&inspections, || inspections.iter().map(render::inspection).collect())
    }

    pub fn speakers(&self, Speakers { file, count, part, out }: Speakers) -> Result<()> {
        let recording = only(self.inputs_for(out.as_deref(), &[file], &part)?)?;
        let found = unguise_systems::speakers::diarise(&recording, count.map(usize::from), &self.context)?;
        let text = |out: &Path| match out.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("rttm") => {
                write_rttm(&found.spoken, &recording.path, recording.channel.unwrap_or(1))
            }
            _ => write_textgrid(&found.turns, found.end_s),
        };
        write_files(out.iter().map(|out| (out, text(out))))?;
        let wrote =
            out.map(|out| format!("Wrote {}; check it by ear before using it.", out.display())).unwrap_or_default();
        self.print(&found.turns, || render::turns(&found.turns) + &wrote)
    }

    pub fn segment(
        &self,
        Segment { file, annotation, tier, parallel, column, set, channel, out }: Segment,
    ) -> Result<()> {
        let recording = only(self.list(&[file], &Part { channel, ..Default::default() })?)?;
        let parallel = self.list(&parallel, &Part::default())?;
        out.iter().try_for_each(|out| self.claim_folder(out))?;
        let out = out.map_or_else(|| new_results_folder("segments"), Ok)?;
        let request = unguise_corpus::segment::Request {
            recording: &recording,
            annotation: &annotation,
            tier: tier.as_deref(),
            parallel: &parallel,
            column: &column.to_lowercase(),
            constants: &set,
        };
        let cuts = unguise_corpus::segment::segment(&request, &out, &self.context)?;
        let offsets: String = cuts
            .offsets_s
            .iter()
            .map(|(name, offset_s)| format!("{name} has an offset of {offset_s:+.3} s\n"))
            .collect();
        self.print(&cuts, || {
            format!("{offsets}Wrote {} files, listed in {}", cuts.files, out.join("manifest.csv").display())
        })
    }

    pub fn simulate(&self, arguments: Simulate) -> Result<()> {
        let Simulate { files, disguise, strength, pitch, formants, reverb, snr, line } = arguments;
        let simulation = Simulation {
            disguise,
            strength,
            pitch_semitones: pitch,
            formant_semitones: formants,
            decay_s: reverb,
            snr_db: snr,
            line,
        };
        simulation.check().map_err(|cause| wrong_usage(&cause.to_string()))?;
        self.convert(files, Some(simulation))
    }

    pub fn pitch(&self, Pitch { file, floor, ceiling, part, out }: Pitch) -> Result<()> {
        let tracker = PitchTracker::given(floor, ceiling).map_err(|cause| wrong_usage(&cause.to_string()))?;
        let (times, f0s) = unguise_corpus::convert::pitch(
            &only(self.inputs_for(out.as_deref(), &[file], &part)?)?,
            tracker,
            &self.context,
        )?;
        let table = || {
            times
                .iter()
                .zip(&f0s)
                .fold("time,f0\n".to_owned(), |text, (time_s, f0_hz)| text + &format!("{time_s:.4},{f0_hz:.2}\n"))
        };
        let Some(out) = out else { return self.print(&json!({ "time": times, "f0": f0s }), table) };
        write_files([(&out, table())])?;
        self.wrote(&out, format!("{} frames", times.len()))
    }

    pub fn convert(&self, Convert { input, out, rate, part }: Convert, simulation: Option<Simulation>) -> Result<()> {
        let recording = only(self.inputs_for(Some(&out), &[input], &part)?)?;
        let (duration_s, rate_hz) =
            unguise_corpus::convert::write_wav(&recording, simulation, rate, &out, &self.context)?;
        self.wrote(&out, format!("{duration_s:.2} s at {rate_hz} Hz"))
    }
}
