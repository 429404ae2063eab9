//! Starting and watching a task, and fetching what it left.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;
use unguise_corpus::Context;
use unguise_corpus::recording::resolve;

use crate::bench::{Bench, CasePath};
use crate::reply::{Failure, Reply, file};
use crate::results::{Kept, Kind};
use crate::runs::Status;
use crate::tasks::Task;

#[derive(Deserialize)]
pub struct Run {
    case: CasePath,
    task: Task,
    /// A file that the task takes, named as the case file would name it.
    given: Option<String>,
}

pub fn run(bench: &Bench, Run { case, task, given }: Run, context: &Context) -> Reply<Json<()>> {
    let folder = case.folder(context)?;
    bench.runs.start(case.file(context)?, task, given.map(|given| resolve(folder, &given)), bench.context(&()));
    Ok(Json(()))
}

#[derive(Deserialize)]
pub struct Watched {
    case: CasePath,
}

pub fn cancel(bench: &Bench, Watched { case }: Watched, context: &Context) -> Reply<Json<()>> {
    bench.runs.cancel(case.file(context)?);
    Ok(Json(()))
}

pub fn status(bench: &Bench, Watched { case }: Watched, context: &Context) -> Reply<Json<Status>> {
    Ok(Json(bench.runs.status(case.file(context)?, context)?))
}

#[derive(Deserialize)]
pub struct Wanted {
    case: CasePath,
    kind: Kind,
    number: u32,
    name: String,
}

pub async fn result(State(bench): State<Arc<Bench>>, Query(wanted): Query<Wanted>) -> Reply<Response> {
    if !wanted.kind.files().contains(&wanted.name.as_str()) {
        return Err(Failure::Missing);
    }
    let read = move |_: &Bench, context: &Context| {
        let kept = Kept::numbered(wanted.case.file(context)?, wanted.kind, wanted.number);
        Ok(file(&wanted.name, kept.read(&wanted.name, context)?))
    };
    bench.work(read).await
}
