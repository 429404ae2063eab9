//! The speech must stand clear of the noise.

use unguise_corpus::{Context, Result, speech_weighted};
use unguise_report::{Argument, Refusal, phrase};

use crate::Method;
use crate::admit::Side;

pub fn check(side: &mut Side, method: &Method, _: &Context) -> Result<Option<Refusal>> {
    let snr_db = speech_weighted(side.used_clips(), |survey| survey.snr_db);
    let needed_db = method.policy.min_snr_db;
    let reason =
        || phrase!("refusal-noise", side = side.role.name(), snr = Argument::fixed(snr_db, 1), needed = needed_db);
    Ok((snr_db < needed_db).then(|| Refusal::new(reason(), phrase!("remedy-quieter"))))
}
