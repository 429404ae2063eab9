//! Step 1: recordings to sides, each with the reason for refusing it if there is one.

mod checks;
mod side;

use unguise_corpus::recording::speakers;
use unguise_corpus::{Clip, Context, Error, Result, survey};

use crate::sides::Role;
use crate::{Method, Request, Sides};
pub use checks::Checks;
pub use side::Side;

/// More pairs than this are refused: their findings would not fit in memory.
const MAX_PAIRS: usize = 2_000_000;

/// The name of a side, and the indexes of its recordings.
type Listed = (String, Vec<usize>);

fn admit_all(
    role: Role,
    listed: &[Listed],
    request: &Request,
    method: &Method,
    checks: Checks,
    context: &Context,
) -> Result<Vec<Side>> {
    let recordings = Sides { questioned: &request.questioned, known: &request.known }[role];
    method.system.check_kind(recordings)?;
    let clips = survey("reading the case", recordings, &method.system.detector, context)?;
    context.map("checking the recordings", listed, |(name, own)| {
        let own: Vec<Clip> = own.iter().map(|&index| clips[index].clone()).collect();
        let side = Side { one_speaker: request.one_speaker, ..Side::new(role, name, own, &method.policy)? };
        checks.apply(side, method, context)
    })
}

/// Each questioned recording is a side.
pub fn admit_questioned(request: &Request, method: &Method, checks: Checks, context: &Context) -> Result<Vec<Side>> {
    let listed = Vec::from_iter(request.questioned.iter().enumerate().map(|(index, one)| (one.id(), vec![index])));
    admit_all(Role::Questioned, &listed, request, method, checks, context)
}

/// Each questioned recording is a side, and so is each suspect.
pub fn admit(request: &Request, method: &Method, checks: Checks, context: &Context) -> Result<Sides<Vec<Side>>> {
    request.scale.check().map_err(|cause| Error::Request(cause.to_string()))?;
    crate::series::check(request, method)?;
    let suspects = speakers(&request.known, |_| "suspect".into());
    match request.questioned.len() * suspects.len() {
        0 => return Err(Error::Request("a comparison needs a questioned recording and a suspect's recording".into())),
        1..=MAX_PAIRS => {}
        pairs => {
            return Err(Error::Request(format!("{pairs} pairs are more than the {MAX_PAIRS} that one run compares")));
        }
    }
    let questioned = admit_questioned(request, method, checks, context)?;
    let mut known = admit_all(Role::Known, &suspects, request, method, checks, context)?;
    checks.apply_to_suspects(&mut known, method, context)?;
    Ok(Sides { questioned, known })
}
