//! What can be asked on the command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use unguise::recording::Filter;
use unguise::screening::DisguiseChoice;
use unguise_audio::{Line, RATES_HZ};
use unguise_features::Disguise;

/// Forensic voice comparison with validated likelihood ratios.
///
/// Wherever recordings are asked for, give an audio file, a folder (one subfolder a speaker) or a manifest.
#[derive(Parser)]
#[command(name = "unguise", version)]
#[command(after_help = "Exit status: 0 done, 1 error, 2 wrong usage, 3 the only comparison asked for was refused.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use [default: all]. Results never depend on it
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Replace an output that is already there
    #[arg(long, global = true)]
    pub force: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare questioned recordings with suspects, and write the report
    Compare(Compare),
    /// Measure a system on a population, as a comparison would calibrate on it
    Validate(Validate),
    /// Show each recording's format, repairs, net speech, quality, F0 and disguise screening
    Inspect(Recordings),
    /// Write the samples that an analysis would take in, as a float WAV file
    Convert(Convert),
    /// Write a recording in a simulated disguise, room, noise or line, as a float WAV file
    Simulate(Simulate),
    /// Give the F0 every 10 ms, as time,f0 with 0 where unvoiced
    Pitch(Pitch),
    /// Write the MFCCs or filterbanks of every frame to a Kaldi archive
    Features(Features),
    /// Train a system; run the same command again to resume
    Train(Train),
    /// Write one embedding for each recording
    Embed(Embed),
    /// Write uncalibrated scores of enrolled speakers against test recordings
    Score(Score),
    /// Give the EER, Cllr and minimum Cllr of any system's scores
    Evaluate(Evaluate),
    /// List or install systems
    #[command(subcommand)]
    Systems(Systems),
    /// Show or empty the cache, which holds voice data
    #[command(subcommand)]
    Cache(Cache),
}

#[derive(Args)]
pub struct Recordings {
    /// Audio files, folders or manifests
    #[arg(required = true, value_name = "RECORDINGS")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub channel: Channel,
}

#[derive(Args, Clone, Copy)]
pub struct Channel {
    /// The track to read, from 1, where no manifest says
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub channel: Option<u16>,
}

#[derive(Args)]
pub struct SystemName {
    /// `builtin`, an installed system's name, or a system file [default: the best for the job]
    #[arg(long)]
    pub system: Option<String>,
}

#[derive(Args)]
pub struct Filters {
    /// Keep only the population's recordings that pass, such as sex=m or age>=18; may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    pub filters: Vec<Filter>,
}

#[derive(Args)]
pub struct Compare {
    /// The questioned recordings, or one CASE.toml
    #[arg(required = true)]
    pub questioned: Vec<PathBuf>,
    /// Known recordings: files or a flat folder are one person; a manifest or a folder of folders names several
    #[arg(long, num_args = 1.., value_name = "KNOWN")]
    pub suspect: Vec<PathBuf>,
    /// The reference speakers [default: the generic population, for screening]
    #[arg(long)]
    pub population: Option<PathBuf>,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub system: SystemName,
    /// The questioned recordings' track, from 1, where no manifest says
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub channel: Option<u16>,
    /// The known recordings' track, from 1, where no manifest says
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub suspect_channel: Option<u16>,
    /// The questioned voice, where the examiner overrules the screening [default: auto]
    #[arg(long, value_name = "KIND", value_parser = disguise_choice())]
    pub disguise: Option<DisguiseChoice>,
    /// A verbal scale to use in place of ENFSI's
    #[arg(long, value_name = "F.toml")]
    pub scale: Option<PathBuf>,
    /// The folder for report.html, findings.json and lrs.csv [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

fn line() -> impl TypedValueParser<Value = Line> {
    let named = |name: String| Line::ALL.into_iter().find(|line| line.name() == name).expect("clap checked the name");
    PossibleValuesParser::new(Line::ALL.map(Line::name)).map(named)
}

fn disguise() -> impl TypedValueParser<Value = Disguise> {
    PossibleValuesParser::new(Disguise::ALL.map(Disguise::name))
        .map(|name| Disguise::named(&name).expect("clap checked the name"))
}

fn disguise_choice() -> impl TypedValueParser<Value = DisguiseChoice> {
    PossibleValuesParser::new(DisguiseChoice::names()).try_map(DisguiseChoice::try_from)
}

fn between(low: f32, high: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|value| (low..=high).contains(value))
            .ok_or(format!("must be a number from {low} to {high}"))
    }
}

fn rate() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(i64::from(*RATES_HZ.start())..=i64::from(*RATES_HZ.end()))
}

#[derive(Args)]
pub struct Validate {
    /// A folder or a manifest
    pub population: PathBuf,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub system: SystemName,
    /// Put the questioned side in a disguise
    #[arg(long, value_name = "KIND", value_parser = disguise())]
    pub disguise: Option<Disguise>,
    /// Pass the questioned side through a simulated line
    #[arg(long, value_parser = line())]
    pub line: Option<Line>,
    /// Add noise to the questioned side, down to this signal-to-noise ratio
    #[arg(long, value_name = "DB", value_parser = value_parser!(u8).range(6..=60))]
    pub snr: Option<u8>,
    /// Cut the questioned side to about this much speech
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u16).range(3..))]
    pub duration: Option<u16>,
}

#[derive(Args)]
pub struct Convert {
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    #[arg(value_name = "OUT.wav")]
    pub out: PathBuf,
    /// Resample to this rate [default: the file's own]
    #[arg(long, value_name = "HZ", value_parser = rate())]
    pub rate: Option<u32>,
    #[command(flatten)]
    pub channel: Channel,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Simulate {
    #[command(flatten)]
    pub files: Convert,
    #[arg(long, value_name = "KIND", value_parser = disguise())]
    pub disguise: Option<Disguise>,
    /// From 0, the mildest that calibrations use, to 1, the strongest
    #[arg(long, default_value_t = 0.5, requires = "disguise", value_parser = between(0.0, 1.0))]
    pub strength: f32,
    /// Move the pitch by this much, whatever the disguise would
    #[arg(long, value_name = "SEMITONES", value_parser = between(-24.0, 24.0))]
    pub pitch: Option<f32>,
    /// Move the formants by this much, whatever the disguise would
    #[arg(long, value_name = "SEMITONES", value_parser = between(-12.0, 12.0))]
    pub formants: Option<f32>,
    /// Add a room with this reverberation time
    #[arg(long, value_name = "SECONDS", value_parser = between(0.05, 5.0))]
    pub reverb: Option<f32>,
    /// Add pink noise, down to this signal-to-noise ratio
    #[arg(long, value_name = "DB", value_parser = between(0.0, 60.0))]
    pub snr: Option<f32>,
    #[arg(long, value_parser = line())]
    pub line: Option<Line>,
}

#[derive(Args)]
pub struct Pitch {
    pub file: PathBuf,
    #[arg(long, value_name = "HZ", default_value_t = 75.0)]
    pub floor: f64,
    /// Raise it to about 1000 for falsetto
    #[arg(long, value_name = "HZ", default_value_t = 600.0)]
    pub ceiling: f64,
    #[command(flatten)]
    pub channel: Channel,
    /// [default: standard output]
    #[arg(long, value_name = "F.csv")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Features {
    #[command(flatten)]
    pub recordings: Recordings,
    /// Use this recipe's front end [default: Kaldi's 13 MFCCs at the recordings' own rate]
    #[arg(long, value_name = "NAME|F.toml")]
    pub recipe: Option<String>,
    /// Write this many log mel filterbanks in place of MFCCs
    #[arg(long, value_name = "BANDS", conflicts_with = "recipe", value_parser = value_parser!(u16).range(3..=256))]
    pub fbank: Option<u16>,
    /// Resample to this rate first
    #[arg(long, value_name = "HZ", conflicts_with = "recipe", value_parser = rate())]
    pub rate: Option<u32>,
    #[arg(long, value_name = "F.ark")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Train {
    #[command(flatten)]
    pub recordings: Recordings,
    /// `ivector`, `gmm-ubm`, `builtin`, or a recipe file
    #[arg(long, value_name = "NAME|F.toml")]
    pub recipe: String,
    #[arg(long, value_name = "F.system")]
    pub out: PathBuf,
    /// Keep the features and checkpoints, so that a changed recipe redoes only what changed
    #[arg(long)]
    pub keep_cache: bool,
}

#[derive(Args)]
pub struct Embed {
    #[command(flatten)]
    pub recordings: Recordings,
    #[command(flatten)]
    pub system: SystemName,
    /// Use every frame, with no speech detection
    #[arg(long)]
    pub all_frames: bool,
    #[arg(long, value_name = "F.ark|F.npy")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Score {
    /// Recordings to enrol: one model for each speaker, or for each recording that names none
    #[arg(long, required = true, num_args = 1.., value_name = "RECORDINGS")]
    pub enrol: Vec<PathBuf>,
    #[arg(long, required = true, num_args = 1.., value_name = "RECORDINGS")]
    pub test: Vec<PathBuf>,
    /// Normalise the scores by these recordings, as the system's recipe says
    #[arg(long, num_args = 1.., value_name = "RECORDINGS")]
    pub cohort: Vec<PathBuf>,
    /// Score only the pairs in this list [default: all pairs]
    #[arg(long)]
    pub trials: Option<PathBuf>,
    #[command(flatten)]
    pub system: SystemName,
    #[command(flatten)]
    pub channel: Channel,
    #[arg(long, value_name = "F.csv")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Evaluate {
    /// A table with a `score`, `llr` or `log10_lr` column, or a space-separated list
    pub scores: PathBuf,
    /// The labels, if the scores have none
    #[arg(long)]
    pub key: Option<PathBuf>,
    /// Also give the figures for each value of this column
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
    /// Write metrics.csv and tippett.svg here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Systems {
    /// Show the built-in and the installed systems
    List,
    /// Download and install `campplus`; run it again to resume
    Pull {
        name: String,
        /// A mirror of the same file, in place of the official source
        #[arg(long, value_name = "URL")]
        from: Option<String>,
    },
    /// Install the CAM++ checkpoint as `campplus`, or a .system file or an ONNX network under any other name
    Import {
        name: String,
        file: PathBuf,
        /// An ONNX network's features: `wespeaker`, `3d-speaker` or a recipe file [default: by its input's name]
        #[arg(long, value_name = "NAME|F.toml")]
        recipe: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum Cache {
    /// Say where it is and how much it holds
    Show,
    /// Remove everything in it
    Clear,
}
