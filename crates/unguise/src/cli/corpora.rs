//! `corpora`: the open corpora that a network is adapted on.

use anyhow::Result;
use clap::Subcommand;
use unguise_corpus::recording::{speaker_of, speakers};
use unguise_systems::corpora::{self, Listed};

use super::session::Session;

#[derive(Subcommand)]
pub enum Corpora {
    /// Show each corpus, its licence, and whether it is here
    List,
    /// Download `crema`, `emodb`, `speechocean` or `librispeech`, and write its manifest; run it again to resume
    Pull {
        name: String,
        /// A folder that mirrors the same files, in place of the publisher's
        #[arg(long, value_name = "URL")]
        from: Option<String>,
    },
}

fn render(Listed { about, manifest }: &Listed) -> String {
    match manifest {
        Some(manifest) => format!("{about}\n  Here:    {}\n\n", manifest.display()),
        None => format!("{about}\n  Get it:  unguise corpora pull {}\n\n", about.name),
    }
}

impl Session<'_> {
    pub fn corpora(&self, action: Corpora) -> Result<()> {
        match action {
            Corpora::List => {
                let listed = corpora::list(&self.context);
                self.print(&listed, || listed.iter().map(render).collect())
            }
            Corpora::Pull { name, from } => {
                let corpus = corpora::find(&name)?;
                let recordings = corpus.pull(from.as_deref(), &self.context)?;
                let speakers = speakers(&recordings, speaker_of).len();
                self.print(&corpus.listed(&self.context), || {
                    let manifest = corpus.manifest(&self.context);
                    format!("{} lists {} recordings of {speakers} speakers", manifest.display(), recordings.len())
                })
            }
        }
    }
}
