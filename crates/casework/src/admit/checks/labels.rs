//! The language and the sex that a side declares must be common in the population.

use unguise_corpus::{Context, Result};
use unguise_report::{Argument, Refusal, phrase};

use crate::Method;
use crate::admit::Side;

pub fn check(side: &mut Side, method: &Method, _: &Context) -> Result<Option<Refusal>> {
    Ok(method.population.declared.iter().find_map(|(column, counts)| {
        let least = method.policy.min_label_share * counts.values().sum::<usize>() as f64;
        let value =
            side.declared(column).filter(|value| (counts.get(value).copied().unwrap_or(0) as f64) < least).min()?;
        let values = Argument::list(counts.keys().cloned());
        let reason =
            phrase!("refusal-label", side = side.role.name(), column = *column, value = value, values = values);
        Some(Refusal::new(reason, phrase!("remedy-label", column = *column)))
    }))
}
