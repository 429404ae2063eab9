//! What can be asked on the command line.

use std::path::PathBuf;

use unguise_casework::DisguiseChoice;
use unguise_corpus::recording::Filter;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use serde::de::DeserializeOwned;
use unguise_audio::{Line, RATES_HZ};
use unguise_evidence::calibration::Kind;
use unguise_features::Disguise;
use unguise_report::Estimator;

use super::stationery::{Heading, Stationery};
use super::validation::Document;

/// Forensic voice comparison with validated likelihood ratios.
///
/// Wherever recordings are asked for, give an audio file, a folder (one subfolder a speaker) or a manifest.
#[derive(Parser)]
#[command(name = "unguise", version)]
#[command(
    after_help = "Exit status: 0 done, 1 error, 2 wrong usage, 3 the only comparison asked for was refused, 4 a replay disagrees or a validation misses its criteria."
)]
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
    /// Check a comparison's files, run it again, and say whether it agrees
    Replay(Replay),
    /// Measure a system on a population, as a comparison would calibrate on it, or write a validation document
    Validate(Validate),
    /// Weigh every pair of some recordings, and propose which are one person's
    Group(super::archive::Group),
    /// Look for mistakes in a population or an archive: wrong names and sexes, copies, too little speech
    Audit(super::archive::Audit),
    /// Show each recording's format, repairs, net speech, quality, F0 and disguise screening
    Inspect(Recordings),
    /// Find who speaks when, as a TextGrid or RTTM to check and correct
    Speakers(Speakers),
    /// Cut a session into one file for each labelled turn, with a manifest
    Segment(Segment),
    /// Write the samples that an analysis would take in, as a float WAV file
    Convert(Convert),
    /// Write a recording in a simulated disguise, room, noise or line, as a float WAV file
    Simulate(Simulate),
    /// Give the F0 every 10 ms, as time,f0 with 0 where unvoiced
    Pitch(Pitch),
    /// Give F1 to F4 every 10 ms, as time,f1,f2,f3,f4, empty where not measured
    Formants(super::formants::Formants),
    /// Write the MFCCs or filterbanks of every frame to a Kaldi archive
    Features(Features),
    /// Train a system; run the same command again to resume
    Train(Train),
    /// Teach CAM++ that a changed voice is the same person, and install the result as the default system
    Adapt(super::adapt::Adapt),
    /// Write one embedding for each recording
    Embed(Embed),
    /// Write uncalibrated scores of enrolled speakers against test recordings
    Score(Score),
    /// Give the EER, Cllr, detection costs and plots of any system's scores
    Evaluate(Evaluate),
    /// Fit a calibration or a fusion to any systems' scores, and apply it
    Calibrate(Calibrate),
    /// Run a whole experiment, from training to its report; run it again to resume
    Study(Study),
    /// Open the workbench, and print its address
    Serve(Serve),
    /// List or install systems
    #[command(subcommand)]
    Systems(Systems),
    /// List or download open corpora to train on
    #[command(subcommand)]
    Corpora(super::corpora::Corpora),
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
    pub part: Part,
}

#[derive(Args, Default)]
pub struct Part {
    /// The track to read, from 1, where no manifest says
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub channel: Option<u16>,
    /// A TextGrid, an ELAN file, Audacity labels, RTTM or a table, to take one speaker's regions from
    #[arg(long, value_name = "FILE")]
    pub annotation: Option<PathBuf>,
    /// That speaker's label, or the name of that speaker's tier
    #[arg(long, requires = "annotation")]
    pub label: Option<String>,
    /// The annotation's tier, if several could be meant
    #[arg(long, requires = "annotation")]
    pub tier: Option<String>,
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
    /// A TextGrid, an ELAN file, Audacity labels, RTTM or a table that marks the speakers of the questioned recording
    #[arg(long, value_name = "FILE")]
    pub annotation: Option<PathBuf>,
    /// The questioned speaker's label there, or the name of that speaker's tier
    #[arg(long, requires = "annotation")]
    pub label: Option<String>,
    /// The annotation's tier, if several could be meant
    #[arg(long, requires = "annotation")]
    pub tier: Option<String>,
    /// The known recordings' track, from 1, where no manifest says
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub suspect_channel: Option<u16>,
    /// An annotation that marks the speakers of the known recording
    #[arg(long, value_name = "FILE")]
    pub suspect_annotation: Option<PathBuf>,
    /// The suspect's label there, or the name of the suspect's tier
    #[arg(long, value_name = "LABEL", requires = "suspect_annotation")]
    pub suspect_label: Option<String>,
    /// That annotation's tier, if several could be meant
    #[arg(long, value_name = "TIER", requires = "suspect_annotation")]
    pub suspect_tier: Option<String>,
    /// The questioned voice, where the examiner overrules the screening [default: auto]
    #[arg(long, value_name = "KIND", value_parser = disguise_choice())]
    pub disguise: Option<DisguiseChoice>,
    /// The known voice, likewise [default: auto]
    #[arg(long, value_name = "KIND", value_parser = disguise_choice())]
    pub suspect_disguise: Option<DisguiseChoice>,
    /// Take each recording to hold one speaker, and a suspect's recordings one person, whatever the checks find
    #[arg(long)]
    pub one_speaker: bool,
    /// A machine may have imitated the suspect: refuse unless the population has clones to weigh that with
    #[arg(long)]
    pub clone_possible: bool,
    /// Take the questioned recordings to be one person's, and give one ratio a suspect
    #[arg(long)]
    pub series: bool,
    /// What gives the ratio: logistic calibration, or the 2004 paper's estimator [default: logistic]
    #[arg(long, value_parser = named::<Estimator>(&["logistic", "2004"]))]
    pub estimator: Option<Estimator>,
    /// A verbal scale to use in place of ENFSI's
    #[arg(long, value_name = "F.toml")]
    pub scale: Option<PathBuf>,
    #[command(flatten)]
    pub stationery: Stationery,
    #[command(flatten)]
    pub heading: Heading,
    /// The folder for report.html, findings.json and lrs.csv [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Compare {
    pub fn questioned_part(&self) -> Part {
        Part {
            channel: self.channel,
            annotation: self.annotation.clone(),
            label: self.label.clone(),
            tier: self.tier.clone(),
        }
    }

    pub fn known_part(&self) -> Part {
        Part {
            channel: self.suspect_channel,
            annotation: self.suspect_annotation.clone(),
            label: self.suspect_label.clone(),
            tier: self.suspect_tier.clone(),
        }
    }
}

/// One of the `names` that a value has in files.
fn named<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn line() -> impl TypedValueParser<Value = Line> {
    let named = |name: String| Line::ALL.into_iter().find(|line| line.name() == name).expect("clap checked the name");
    PossibleValuesParser::new(Line::ALL.map(Line::name)).map(named)
}

fn disguise() -> impl TypedValueParser<Value = Disguise> {
    PossibleValuesParser::new(Disguise::ALL.map(Disguise::name))
        .map(|name| Disguise::named(&name).expect("clap checked the name"))
}

pub fn disguise_choice() -> impl TypedValueParser<Value = DisguiseChoice> {
    PossibleValuesParser::new(DisguiseChoice::names()).try_map(DisguiseChoice::try_from)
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
    /// Put the questioned side in a typical room with this reverberation time
    #[arg(long, value_name = "SECONDS")]
    pub reverb: Option<f64>,
    /// Add the sound of this recording's pauses to the questioned side, at its own level unless --snr is given
    #[arg(long, value_name = "FILE")]
    pub background: Option<PathBuf>,
    /// As --disguise, for the known side
    #[arg(long, value_name = "KIND", value_parser = disguise())]
    pub suspect_disguise: Option<Disguise>,
    /// As --line, for the known side
    #[arg(long, value_name = "LINE", value_parser = line())]
    pub suspect_line: Option<Line>,
    /// As --snr, for the known side
    #[arg(long, value_name = "DB", value_parser = value_parser!(u8).range(6..=60))]
    pub suspect_snr: Option<u8>,
    /// As --duration, for the known side
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u16).range(3..))]
    pub suspect_duration: Option<u16>,
    /// As --reverb, for the known side
    #[arg(long, value_name = "SECONDS")]
    pub suspect_reverb: Option<f64>,
    /// As --background, for the known side
    #[arg(long, value_name = "FILE")]
    pub suspect_background: Option<PathBuf>,
    /// Validate for a case whose two sides are from one session
    #[arg(long)]
    pub same_day: bool,
    #[command(flatten)]
    pub document: Document,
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
    pub part: Part,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Simulate {
    #[command(flatten)]
    pub files: Convert,
    #[arg(long, value_name = "KIND", value_parser = disguise())]
    pub disguise: Option<Disguise>,
    /// From 0, the mildest that calibrations use, to 1, the strongest
    #[arg(long, default_value_t = 0.5, requires = "disguise")]
    pub strength: f32,
    /// Move the pitch by this much, whatever the disguise would
    #[arg(long, value_name = "SEMITONES")]
    pub pitch: Option<f32>,
    /// Move the formants by this much, whatever the disguise would
    #[arg(long, value_name = "SEMITONES")]
    pub formants: Option<f32>,
    /// Add a room with this reverberation time
    #[arg(long, value_name = "SECONDS")]
    pub reverb: Option<f32>,
    /// Add pink noise, down to this signal-to-noise ratio
    #[arg(long, value_name = "DB")]
    pub snr: Option<f32>,
    #[arg(long, value_parser = line())]
    pub line: Option<Line>,
}

#[derive(Args)]
pub struct Pitch {
    pub file: PathBuf,
    /// Use Praat's method, from this F0 up (75 if only the ceiling is given) [default: find the speaker's range]
    #[arg(long, value_name = "HZ")]
    pub floor: Option<f64>,
    /// Use Praat's method, up to this F0 (600 if only the floor is given)
    #[arg(long, value_name = "HZ")]
    pub ceiling: Option<f64>,
    #[command(flatten)]
    pub part: Part,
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
    /// `ivector`, `gmm-ubm`, `builtin`, `embeddings`, one of the papers' recipes, or a file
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
    pub part: Part,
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
    /// The share of target trials that the detection costs assume
    #[arg(long, default_value_t = unguise_research::evaluate::DEFAULT_PRIOR)]
    pub prior: f64,
    /// Write report.html here, with its tables and plots as files
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Replay {
    #[arg(value_name = "findings.json")]
    pub findings: PathBuf,
    /// A folder to search for files that have moved apart from the findings; may be repeated
    #[arg(long, value_name = "DIR")]
    pub from: Vec<PathBuf>,
    /// The population, in place of the manifest or folder that the findings name
    #[arg(long, num_args = 1.., value_name = "RECORDINGS")]
    pub population: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Speakers {
    pub file: PathBuf,
    /// How many people speak [default: as many as clearly differ]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=12))]
    pub count: Option<u16>,
    #[command(flatten)]
    pub part: Part,
    #[arg(long, value_name = "F.TextGrid|F.rttm")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Segment {
    pub file: PathBuf,
    /// A TextGrid, an ELAN file, Audacity labels, RTTM or a table
    pub annotation: PathBuf,
    /// The annotation's tier, if it has several
    #[arg(long)]
    pub tier: Option<String>,
    /// Other devices' recordings of the same session, to be cut alike once their offsets are found
    #[arg(long, num_args = 1.., value_name = "FILE")]
    pub parallel: Vec<PathBuf>,
    /// The manifest's column for the labels
    #[arg(long, default_value = "speaker")]
    pub column: String,
    /// A column with one value for all rows, such as session=2; may be repeated
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = |text: &str| text.split_once('=').map(|(column, value)| (column.to_lowercase(), value.to_owned())).ok_or("has no ="))]
    pub set: Vec<(String, String)>,
    /// The track to read of FILE, from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub channel: Option<u16>,
    /// [default: a new folder under results/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Calibrate {
    /// Labelled scores to fit on, or with --model those to apply it to. Several files, one a system, are fused
    #[arg(required = true)]
    pub scores: Vec<PathBuf>,
    /// The labels, if the scores have none
    #[arg(long)]
    pub key: Option<PathBuf>,
    #[arg(long, default_value = "logistic", value_parser = named::<Kind>(&["logistic", "pav", "bi-gaussian"]))]
    pub method: Kind,
    /// The weight of the target trials in the logistic fit
    #[arg(long, default_value_t = 0.5)]
    pub prior: f64,
    /// Keep the calibration in this file
    #[arg(long, value_name = "F.json")]
    pub save: Option<PathBuf>,
    /// Use a calibration that was kept, and fit none
    #[arg(long, value_name = "F.json", requires = "out", conflicts_with_all = ["key", "method", "prior", "save", "apply"])]
    pub model: Option<PathBuf>,
    /// The scores to turn into ratios, one file a system [default: those fitted on]
    #[arg(long, num_args = 1.., requires = "out", value_name = "SCORES")]
    pub apply: Vec<PathBuf>,
    /// Write the ratios here
    #[arg(long, value_name = "F.csv")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Study {
    #[arg(value_name = "STUDY.toml")]
    pub study: PathBuf,
    /// The folder that its corpora are in [default: the study's own `data`]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// [default: a new folder under results/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Serve {
    /// The only folders that it may read and write. New cases go into the first
    #[arg(default_value = ".")]
    pub folders: Vec<PathBuf>,
    /// [default: 7447, or any free one]
    #[arg(long)]
    pub port: Option<u16>,
}

#[derive(Subcommand)]
pub enum Systems {
    /// Show the built-in and the installed systems
    List,
    /// Download and install `campplus`, which brings `segmentation` along, or that alone; run it again to resume
    Pull {
        name: String,
        /// A mirror of the same file, in place of the official source
        #[arg(long, value_name = "URL")]
        from: Option<String>,
    },
    /// Install the CAM++ checkpoint as `campplus`, the segmentation network as `segmentation`, an ONNX detector of synthetic speech as `clone-detector`, or a .system file or an ONNX network under any other name
    Import {
        name: String,
        file: PathBuf,
        /// An ONNX network's features: `wespeaker`, `3d-speaker` or a recipe file [default: by its metadata or its input's name]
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
