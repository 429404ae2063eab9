//! Runs the real binary, on the example and on voices that the tests synthesise.

mod compare;
mod disguise;
mod lab;
mod research;
mod systems;
mod voices;
