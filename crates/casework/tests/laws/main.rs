//! The laws of the method, each tried on seeded cases of made-up voices and a small synthetic engine.

mod bench;
mod ratios;
mod records;
mod simulation;
mod voices;
