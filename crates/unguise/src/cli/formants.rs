//! The command that tracks formants.

use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use unguise_corpus::formants::{Tracks, stream, write_row};
use unguise_corpus::output::Draft;
use unguise_corpus::{Error, Recording};

use super::arguments::Part;
use super::session::{Session, only};

#[derive(clap::Args)]
pub struct Formants {
    pub file: PathBuf,
    #[command(flatten)]
    pub part: Part,
    /// [default: standard output]
    #[arg(long, value_name = "F.csv")]
    pub out: Option<PathBuf>,
}

impl Session<'_> {
    pub fn formants(&self, Formants { file, part, out }: Formants) -> Result<()> {
        let recording = only(self.inputs_for(out.as_deref(), &[file], &part)?)?;
        match out {
            Some(out) => {
                let mut draft = Draft::new(&out)?;
                let frames = stream(&recording, &self.context, |frame, hz| draft.put(|out| write_row(out, frame, hz)))?;
                draft.finish()?;
                self.wrote(&out, format!("{frames} frames"))
            }
            None if self.json => self.print(&Tracks::of(&recording, &self.context)?, String::new),
            None => self.print_formants(&recording),
        }
    }

    fn print_formants(&self, recording: &Recording) -> Result<()> {
        // A reader that has seen enough, such as `head`, ends the work.
        let failed = |cause: std::io::Error| match cause.kind() {
            ErrorKind::BrokenPipe => Error::Cancelled,
            _ => Error::io(Path::new("standard output"))(cause),
        };
        let mut out = BufWriter::new(std::io::stdout());
        let printed = stream(recording, &self.context, |frame, hz| write_row(&mut out, frame, hz).map_err(failed));
        match printed.and_then(|_| out.flush().map_err(failed)) {
            Err(Error::Cancelled) => Ok(()),
            printed => Ok(printed?),
        }
    }
}
