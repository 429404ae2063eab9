//! Runs the real binary, on the example and on voices that the tests synthesise.

mod adapt;
mod audit;
mod clones;
mod compare;
mod corpora;
mod disguise;
mod exhibits;
mod hearing;
mod lab;
mod lists;
mod outputs;
mod phonetics;
mod replay;
mod reports;
mod research;
mod series;
mod sides;
mod studies;
mod systems;
mod validation;
#[path = "../../../casework/tests/laws/voices.rs"]
mod voices;
mod workbench;
