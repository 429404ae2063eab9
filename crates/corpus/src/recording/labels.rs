//! What is known about a recording. Every source of labels goes through [`Recording::set_label`].

use std::collections::BTreeMap;

use unguise_formats::text::{composed, folded};

use super::Recording;

/// Columns of a manifest, by lower-case name. What is not known is left out.
pub type Labels = BTreeMap<String, String>;

/// The ways in which lists name a person's ordinary voice, beside an empty cell.
pub const NORMAL_CONDITIONS: [&str; 8] =
    ["normal", "none", "neutral", "modal", "natural", "real", "genuine", "bonafide"];
/// The ways in which lists say that a sex is not known.
const UNKNOWN: [&str; 6] = ["unknown", "u", "n/a", "na", "?", "-"];

/// A label's value in the one spelling that comparisons use: lower case, `m` or `f` for a sex, `en` for English.
pub fn canonical(column: &str, value: &str) -> String {
    match (column, folded(value).as_str()) {
        ("sex", "male" | "man") => "m".into(),
        ("sex", "female" | "woman") => "f".into(),
        ("language", "english" | "eng") => "en".into(),
        ("language", tag) if tag.starts_with("en-") || tag.starts_with("en_") => "en".into(),
        (_, other) => other.into(),
    }
}

impl Recording {
    pub fn label(&self, column: &str) -> Option<&str> {
        self.labels.get(column).map(String::as_str)
    }

    /// A label in its [`canonical`] spelling.
    pub fn declared(&self, column: &str) -> Option<String> {
        self.label(column).map(|value| canonical(column, value))
    }

    /// Whether it is of a speaker's normal voice.
    pub fn is_normal(&self) -> bool {
        self.declared("condition").is_none_or(|condition| NORMAL_CONDITIONS.contains(&condition.as_str()))
    }

    /// Whether it is a machine's imitation of its speaker.
    pub fn is_clone(&self) -> bool {
        self.declared("condition").as_deref() == Some("clone")
    }

    /// Sets a label, unless the `value` is empty or says that it is not known.
    pub fn set_label(&mut self, column: &str, value: &str) {
        let column = column.to_lowercase();
        let value = if column == "sex" { canonical(&column, value) } else { composed(value) };
        if !(value.is_empty() || (column == "sex" && UNKNOWN.contains(&value.as_str()))) {
            self.labels.insert(column, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sex_has_one_spelling_and_an_unknown_one_is_no_label() {
        let stored = ["Male", " woman", "F", "Unknown", "n/a", ""].map(|value| {
            let mut recording = Recording::default();
            recording.set_label("Sex", value);
            recording.label("sex").unwrap_or("absent").to_owned()
        });
        assert_eq!(stored, ["m", "f", "f", "absent", "absent", "absent"]);
    }
}
