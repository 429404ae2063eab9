//! What is in a case's recordings, and in its population.

use axum::Json;
use serde::{Deserialize, Serialize};
use unguise_casework::inspect::{self, Inspection};
use unguise_casework::{CaseFile, Item, Screened};
use unguise_corpus::recording::{Census, Filter, census};
use unguise_corpus::{Context, Error, Recording, Result};

use crate::bench::{Bench, CasePath};
use crate::remedies::message;
use crate::reply::{Failure, Reply};

#[derive(Deserialize)]
pub struct One {
    case: CasePath,
    item: Item,
}

impl One {
    pub fn recording(&self, context: &Context) -> Result<Recording> {
        let path = &self.item.path;
        let recordings = self.item.recordings(path, self.case.folder(context)?, context)?;
        let several = |_| Error::input(path, "lists several recordings, and the workbench shows one at a time");
        <[Recording; 1]>::try_from(recordings).map(|[recording]| recording).map_err(several)
    }
}

pub fn inspect(_: &Bench, one: One, context: &Context) -> Reply<Json<Inspection>> {
    Ok(Json(inspect::inspect(&[one.recording(context)?], context)?.remove(0)))
}

#[derive(Deserialize)]
pub struct Screen {
    #[serde(flatten)]
    one: One,
    /// Whether it is one of the suspect's.
    #[serde(default)]
    known: bool,
    file: CaseFile,
}

#[derive(Serialize)]
pub struct Screening {
    #[serde(flatten)]
    screened: Screened,
    /// The rest of the case cannot be read yet, so the shifts that will be tried are not known.
    alone: bool,
}

/// One recording's screening, as a comparison of its case will find it.
pub fn screening(_: &Bench, Screen { one, known, file }: Screen, context: &Context) -> Reply<Json<Screening>> {
    let id = one.recording(context)?.id();
    // What only the report needs may be half written.
    let file = CaseFile { propositions: Default::default(), letterhead: None, report_language: None, ..file };
    let screen = |file: &CaseFile| file.case(one.case.file(context)?, context)?.screen(context);
    let whole = screen(&file);
    let alone = whole.is_err();
    let itself = vec![one.item.clone()];
    let sides = whole.or_else(|_| screen(&CaseFile { questioned: itself.clone(), known: itself, ..file }))?;
    let side = if known { sides.known } else { sides.questioned };
    let screened = side.into_iter().find(|screened| screened.id == id).ok_or(Failure::Missing)?;
    Ok(Json(Screening { screened, alone }))
}

/// A case as the page has it, which may not be saved yet.
#[derive(Deserialize)]
pub struct Stated {
    case: CasePath,
    file: CaseFile,
}

#[derive(Serialize)]
pub struct Filtered {
    all: Census,
    kept: Census,
    /// Why the filters keep nobody.
    problem: Option<String>,
}

pub fn population(_: &Bench, Stated { case, file }: Stated, context: &Context) -> Reply<Json<Filtered>> {
    let choice = file.population(case.file(context)?);
    let recordings = choice.list(context)?;
    let all = census(&recordings);
    let kept = Filter::apply(&choice.filters, recordings, |recording| recording);
    let problem = kept.as_ref().err().map(message);
    Ok(Json(Filtered { all, kept: census(&kept.unwrap_or_default()), problem }))
}

#[derive(Deserialize)]
pub struct Typed {
    text: String,
}

/// A filter as the case file spells it.
pub fn filter(_: &Bench, Typed { text }: Typed, _: &Context) -> Reply<Json<Filter>> {
    Ok(Json(text.parse().map_err(Error::Request)?))
}
