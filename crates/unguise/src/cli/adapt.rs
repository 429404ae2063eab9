//! The command that adapts the network.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use unguise_corpus::output::write_files;
use unguise_formats::text::read_toml;
use unguise_systems::adapt::{AdaptOptions, Adaptation, CallVoice, Measured, adapt, adaptable};
use unguise_systems::{corpora, installed};

use super::arguments::Part;
use super::session::Session;

#[derive(Args)]
pub struct Adapt {
    /// Folders or manifests that name speakers [default: the open corpora, which are downloaded]
    #[arg(value_name = "RECORDINGS")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub part: Part,
    /// The CAM++ to start from
    #[arg(long, default_value = installed::CAMPPLUS)]
    pub system: String,
    /// Write the system here, and do not install it
    #[arg(long, value_name = "F.system")]
    pub out: Option<PathBuf>,
    /// Options of the training
    #[arg(long, value_name = "F.toml")]
    pub recipe: Option<String>,
    /// [default: enough to hear all the speech twice]
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// Keep the speech and the checkpoint, so that a changed recipe redoes only what changed
    #[arg(long)]
    pub keep_cache: bool,
}

fn row(Measured { voice, speakers, before, after }: &Measured) -> String {
    let voice = match voice {
        CallVoice::Normal => "normal",
        CallVoice::Simulated => "simulated disguise",
        CallVoice::Real => "really changed",
    };
    let [old, new] = [before, after].map(|figures| format!("{:.1} % / {:.3}", 100.0 * figures.eer, figures.min_cllr));
    format!("{voice:20}{speakers:>8}{old:>18}{new:>18}\n")
}

fn table(adaptation: &Adaptation) -> String {
    let rows: String = adaptation.assessment.measured.iter().map(row).collect();
    let verdict = if adaptation.assessment.got_worse() { "The network got worse.\n" } else { "" };
    let head = format!("{:20}{:>8}{:>18}{:>18}", "voice", "speakers", "before", "after");
    format!("EER / minimum Cllr on speakers that were held out\n{head}\n{rows}{verdict}")
}

impl Session<'_> {
    pub fn adapt(&self, arguments: Adapt) -> Result<()> {
        let context = &self.context;
        let mut options = AdaptOptions::default();
        if let Some(recipe) = &arguments.recipe {
            options = read_toml(recipe.as_ref())?;
            options.check().map_err(|cause| unguise_corpus::Error::input(recipe, cause))?;
        }
        options.steps = arguments.steps.or(options.steps);
        let original = installed::find(Some(&arguments.system), context)?;
        adaptable(&original)?;
        let mut recordings = self.inputs_for(arguments.out.as_deref(), &arguments.paths, &arguments.part)?;
        if arguments.paths.is_empty() {
            recordings = corpora::default_recordings(context)?;
        }
        let adapted = adapt(&recordings, &original, &options, context)?;
        let stored = match &arguments.out {
            Some(out) => write_files([(out, &adapted.trained.bytes)]).map(|()| format!("Wrote {}", out.display())),
            None => {
                installed::install_adapted(&adapted, context).map(|it| format!("Installed {} as the default", it.name))
            }
        };
        let outcome = stored.as_ref().map(|stored| format!("{stored}: adapted on {}", adapted.trained.summary));
        self.print(&adapted.adaptation, || table(&adapted.adaptation) + &outcome.unwrap_or_default())?;
        stored?;
        Ok(if arguments.keep_cache { Ok(()) } else { adapted.trained.clear_cache() }?)
    }
}
