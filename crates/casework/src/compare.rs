//! The main job: questioned recordings against suspects, each pair to a likelihood ratio or a reasoned refusal.

use unguise_corpus::{Context, Result};
use unguise_report::Findings;

use crate::admit::admit;
use crate::calibrate::calibrate;
use crate::describe::describe;
use crate::findings::findings;
use crate::phonetics::phonetics;
use crate::reference::Reference;
use crate::weigh::{Weighing, weigh};
use crate::{Checks, Method, Request, clones, estimator, series};

/// Compares every questioned recording with every suspect. No pair's result depends on the other pairs.
pub fn compare(request: &Request, method: &Method, checks: Checks, context: &Context) -> Result<Findings> {
    let estimator = estimator::named(request.estimator, method)?;
    let mut admitted = admit(request, method, checks, context)?;
    clones::check(&mut admitted, request, method);
    let sides = describe(admitted, request, method, context)?;
    let reference = Reference::for_case(&sides, method, estimator, context)?;
    let calibrations = calibrate(&reference, context)?;
    let mut comparisons = weigh(&sides, &reference, &calibrations, checks, &request.scale, context)?;
    let clones = clones::weigh(&mut comparisons, &reference, request, context)?;
    let phonetics = phonetics(&sides, method, context)?;
    let weighing =
        Weighing { sides: &sides, reference: &reference, calibrations: &calibrations, scale: &request.scale };
    let series = series::pool(request, &comparisons, &weighing, context)?;
    Ok(Findings { clones, phonetics, series, ..findings(request, &sides, &reference, calibrations, comparisons) })
}
