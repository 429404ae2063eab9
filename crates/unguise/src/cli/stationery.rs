//! The options of every command that writes a document to be filed.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use unguise_casework::stationery;
use unguise_corpus::Context;
use unguise_report::{Language, Letterhead};

#[derive(Args, Default, PartialEq)]
pub struct Stationery {
    /// en, de, es, fr, or a folder of the laboratory's own message files [default: en]
    #[arg(long, value_name = "LANGUAGE")]
    pub report_language: Option<String>,
    /// The laboratory's name, address and logo
    #[arg(long, value_name = "F.toml")]
    pub letterhead: Option<PathBuf>,
}

impl Stationery {
    /// Replaces whichever of the two was given.
    pub fn apply(&self, language: &mut Language, letterhead: &mut Option<Letterhead>, context: &Context) -> Result<()> {
        if let Some(name) = &self.report_language {
            *language = stationery::language(name, Path::new(""), context)?;
        }
        if let Some(path) = &self.letterhead {
            *letterhead = Some(stationery::letterhead(path, context)?);
        }
        Ok(())
    }
}

#[derive(Args, Default, PartialEq)]
pub struct Heading {
    /// The reference that stands on every page
    #[arg(long, value_name = "TEXT")]
    reference: Option<String>,
    /// Who signs
    #[arg(long, value_name = "NAME")]
    examiner: Option<String>,
}

impl Heading {
    /// Replaces whichever of the two was given.
    pub fn apply(&self, reference: &mut Option<String>, examiner: &mut Option<String>) {
        *reference = self.reference.clone().or(reference.take());
        *examiner = self.examiner.clone().or(examiner.take());
    }
}
