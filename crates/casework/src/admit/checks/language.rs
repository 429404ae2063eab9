//! Where both sides declare a language, they must share one.

use std::collections::BTreeSet;

use unguise_report::{Refusal, phrase};

use super::PairRefusal;
use crate::Sides;
use crate::admit::Side;

pub fn check<'a>(sides: &'a Sides<Vec<&'a Side>>) -> PairRefusal<'a> {
    let languages =
        sides.map(|sides| Vec::from_iter(sides.iter().map(|side| BTreeSet::from_iter(side.declared("language")))));
    Box::new(move |pair| {
        let Sides { questioned, known } = Sides::from_fn(|role| &languages[role][pair[role]]);
        let (own, theirs) = questioned.first().zip(known.first()).filter(|_| questioned.is_disjoint(known))?;
        let reason = phrase!("refusal-languages", questioned = own.as_str(), known = theirs.as_str());
        Some(Refusal::new(reason, phrase!("remedy-language")))
    })
}
