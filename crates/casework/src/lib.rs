//! A case to its findings.
//!
//! [`compare`] takes a case once through five steps, each a module: `admit`, `describe`, `reference`, `calibrate` and
//! `weigh`. What they work with is a [`Method`], and every number that was chosen for them is in its [`Policy`].

mod admit;
pub mod audit;
pub mod builtin;
mod calibrate;
mod case;
mod clones;
mod compare;
mod conditions;
mod describe;
mod estimator;
mod findings;
pub mod group;
pub mod inspect;
mod likeness;
mod method;
pub mod phonetics;
mod policy;
mod population;
pub mod record;
mod reference;
mod request;
mod series;
mod setting;
mod sides;
pub mod stationery;
mod trained_on;
pub mod validate;
mod voices;
mod weigh;

pub use admit::Checks;
pub use case::{Case, CaseFile, Item, PopulationChoice, Screened, SystemChoice, read_scale};
pub use compare::compare;
pub use method::Method;
pub use policy::Policy;
pub use population::Population;
pub use request::Request;
use setting::Setting;
pub use sides::Sides;
pub use voices::DisguiseChoice;
