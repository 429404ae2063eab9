//! Finding, starting and saving cases, and bringing files into them.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, State};
use futures_util::StreamExt;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use unguise_audio::Line;
use unguise_casework::CaseFile;
use unguise_corpus::output::Draft;
use unguise_corpus::{Context, Digest, Error};
use unguise_features::Disguise;
use unguise_report::Language;

use crate::bench::{Bench, CasePath};
use crate::cases;
use crate::reply::{Failure, Reply};

#[derive(Serialize)]
pub struct Start {
    folders: Vec<PathBuf>,
    cases: Vec<cases::Listed>,
    languages: Vec<&'static str>,
    disguises: Vec<&'static str>,
    lines: Vec<Line>,
}

pub fn start(bench: &Bench, _: IgnoredAny, _: &Context) -> Reply<Json<Start>> {
    Ok(Json(Start {
        folders: bench.folders.clone(),
        cases: cases::find(&bench.folders),
        languages: Language::codes().collect(),
        disguises: Disguise::ALL.map(Disguise::name).into(),
        lines: Line::ALL.into(),
    }))
}

#[derive(Deserialize)]
pub struct Browse {
    path: PathBuf,
}

pub fn browse(_: &Bench, Browse { path }: Browse, context: &Context) -> Reply<Json<Vec<cases::Entry>>> {
    Ok(Json(cases::browse(&path, context)?))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Create {
    name: String,
    example: bool,
}

pub fn create(bench: &Bench, Create { name, example }: Create, _: &Context) -> Reply<Json<PathBuf>> {
    Ok(Json(cases::create(&bench.folders[0], &name, example)?))
}

#[derive(Deserialize)]
pub struct Open {
    case: CasePath,
}

pub fn open(bench: &Bench, Open { case }: Open, context: &Context) -> Reply<Json<cases::Opened>> {
    let _saving = bench.saving.lock();
    Ok(Json(cases::open(case.file(context)?)?))
}

#[derive(Deserialize)]
pub struct Save {
    case: CasePath,
    /// Of the file that was changed.
    revision: Digest,
    file: CaseFile,
}

pub fn save(bench: &Bench, Save { case, revision, file }: Save, context: &Context) -> Reply<Json<Digest>> {
    let _saving = bench.saving.lock();
    cases::save(case.file(context)?, revision, &file)?.map(Json).ok_or(Failure::Stale)
}

#[derive(Deserialize)]
pub struct Link {
    case: CasePath,
    path: PathBuf,
}

/// The path as the case file is to hold it.
pub fn link(_: &Bench, Link { case, path }: Link, context: &Context) -> Reply<Json<PathBuf>> {
    Ok(Json(pathdiff::diff_paths(&path, case.folder(context)?).unwrap_or(path)))
}

#[derive(Deserialize)]
pub struct Upload {
    case: CasePath,
    name: String,
}

/// A dropped file goes to the disk as it arrives.
pub async fn upload(State(bench): State<Arc<Bench>>, Query(upload): Query<Upload>, body: Body) -> Reply<Json<String>> {
    let begin = move |_: &Bench, context: &Context| {
        Ok(Draft::new(&cases::exhibit_path(upload.case.file(context)?, &upload.name, context)?)?)
    };
    let mut draft = bench.clone().work(begin).await?;
    let mut parts = body.into_data_stream();
    while let Some(part) = parts.next().await {
        let part = part.map_err(|cause| Error::Request(format!("the file did not arrive whole: {cause}")))?;
        draft.put(|out| out.write_all(&part))?;
    }
    bench.work(|_, _| Ok(Json(cases::keep_exhibit(draft)?))).await
}
