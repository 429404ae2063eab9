//! From a population's trials to a validated way of weighing a case.
//!
//! Each trial gets the likelihood ratio that it would get as a case, from calibrations fitted without its own
//! speakers. Those ratios give the validation figures and the bounds.

mod estimate;
mod guarded;
mod performance;
mod summary;
mod trials;
mod validated;

pub use estimate::{Estimate, Evidence};
pub use performance::{Judged, Limits, Performance};
pub use summary::{Summary, speakers_tried};
pub use trials::{FOLDS, Observation, Relation, Trial, Variant, Variants, fold, fold_pair, fold_pairs};
pub use validated::{Observed, Priors, Validated, Validation};
