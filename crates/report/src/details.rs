//! What the examiner and the laboratory put around a result.

use serde::{Deserialize, Serialize};

use crate::{Language, Messages};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub reference: Option<String>,
    pub examiner: Option<String>,
    /// Who checks the report, and signs beside the examiner.
    pub reviewer: Option<String>,
    pub date: Option<String>,
    pub notes: Option<String>,
    /// What the examiner found by ear and by other methods.
    pub examiner_findings: Option<String>,
    pub propositions: Propositions,
    #[serde(default)]
    pub language: Language,
    pub letterhead: Option<Letterhead>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Letterhead {
    pub name: String,
    pub address: Option<String>,
    /// A `data:` address, so that a document loads nothing.
    pub logo: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Propositions {
    pub same: String,
    pub different: String,
}

impl Default for Propositions {
    fn default() -> Self {
        let english = Messages::english();
        Propositions { same: english.word("stock-same"), different: english.word("stock-different") }
    }
}

impl Propositions {
    /// Why no conclusion could be stated in them, if so.
    pub fn fault(&self) -> Option<String> {
        let named = [("same", &self.same), ("different", &self.different)];
        if let Some((name, _)) = named.iter().find(|(_, text)| !text.contains(char::is_alphanumeric)) {
            return Some(format!(
                "the {name}-speaker proposition is blank\n  write it out, since the conclusion quotes it"
            ));
        }
        let are_alike = self.same.split_whitespace().eq(self.different.split_whitespace());
        are_alike.then(|| "the two propositions are the same\n  write two that cannot both be true".into())
    }
}
