//! Words for likelihood ratios.

use serde::{Deserialize, Serialize};

use crate::{Error, LogLr, Result};

/// The words for ratios from `from` up to the next grade, and for their reciprocals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    pub from: f64,
    pub words: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerbalScale {
    pub name: String,
    pub grades: Vec<Grade>,
}

/// The example scale of the ENFSI Guideline for Evaluative Reporting in Forensic Science (2015).
impl Default for VerbalScale {
    fn default() -> Self {
        let grades = [
            (2.0, "weak"),
            (10.0, "moderate"),
            (1e2, "moderately strong"),
            (1e3, "strong"),
            (1e4, "very strong"),
            (1e6, "extremely strong"),
        ];
        VerbalScale {
            name: "ENFSI 2015".into(),
            grades: grades.map(|(from, words)| Grade { from, words: format!("{words} support") }).into(),
        }
    }
}

impl VerbalScale {
    pub fn check(&self) -> Result<()> {
        let rising = self.grades.first().is_some_and(|first| first.from > 1.0)
            && self.grades.is_sorted_by(|a, b| a.from < b.from);
        if rising { Ok(()) } else { Err(Error::Scale) }
    }

    /// `None` for a ratio too near 1 to support either proposition.
    pub fn grade(&self, log_lr: LogLr) -> Option<&Grade> {
        self.grades.iter().rfind(|grade| log_lr.log10().abs() >= grade.from.log10())
    }

    pub fn describe(&self, log_lr: LogLr) -> String {
        self.describe_against(log_lr, "different-speaker")
    }

    /// Where the other proposition is called `alternative`.
    pub fn describe_against(&self, log_lr: LogLr, alternative: &str) -> String {
        let favoured = if log_lr > LogLr::NEUTRAL { "same-speaker" } else { alternative };
        match self.grade(log_lr) {
            Some(grade) => format!("{} for the {favoured} proposition", grade.words),
            None => "no support for either proposition over the other".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_follow_the_size_and_the_direction() {
        let scale = VerbalScale::default();
        assert_eq!(scale.describe(LogLr(2.0)), "moderately strong support for the same-speaker proposition");
        assert_eq!(scale.describe(LogLr(-1.99)), "moderate support for the different-speaker proposition");
        assert!(scale.describe(LogLr(0.29)).starts_with("no support"));
        assert!(
            scale.check().is_ok()
                && VerbalScale { grades: scale.grades.into_iter().rev().collect(), ..scale }.check().is_err()
        );
    }
}
