//! The page's own files, which are part of the program.

use axum::Router;
use axum::routing::get;

use crate::reply::file;

macro_rules! assets {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}
const ASSETS: &[(&str, &str)] = &assets!(
    "address.js",
    "api.js",
    "app.js",
    "case/history.js",
    "case/merge.js",
    "case/results.js",
    "case/runs.js",
    "case/saving.js",
    "case/selection.js",
    "case/store.js",
    "index.html",
    "query.js",
    "signal/lanes.js",
    "signal/paint.js",
    "signal/player.js",
    "signal/pointer.js",
    "signal/tiles.js",
    "signal/timeline.js",
    "steps/cases.js",
    "steps/compare.js",
    "steps/disguise.js",
    "steps/laboratory.js",
    "steps/listen.js",
    "steps/one-at-a-time.js",
    "steps/population.js",
    "steps/recordings.js",
    "steps/side-by-side.js",
    "steps/systems.js",
    "style.css",
    "turns/editor.js",
    "turns/panel.js",
    "turns/table.js",
    "turns/turns.js",
    "ui/alerts.js",
    "ui/browse.js",
    "ui/controls.js",
    "ui/dom.js",
    "ui/format.js",
    "ui/keys.js",
);

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |router, &(name, text)| {
        router.route(&format!("/{}", name.trim_end_matches("index.html")), get(async move || file(name, text)))
    })
}
