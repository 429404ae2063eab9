//! Sentences that findings store.
//!
//! A [`Phrase`] is stored as its English text, which scripts and the terminal read. Findings also keep a table of
//! [`Phrases`], from each such text to its message, by which a report says it in another language.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Messages;

pub type Phrases = BTreeMap<String, Message>;

/// A message's id, and the values of its variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, Argument>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Argument {
    Text(String),
    Number(f64),
    /// Written with commas between.
    List(Vec<Argument>),
    Fixed {
        value: f64,
        digits: usize,
    },
    Message(Message),
}

/// English text, with the message that it was made from, if any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Phrase {
    text: String,
    #[serde(skip)]
    message: Option<Arc<Message>>,
}

/// A [`Message`]: `message!("span", start = Argument::fixed(start_s, 1), end = Argument::fixed(end_s, 1))`.
#[macro_export]
macro_rules! message {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Message { id: $id.into(), arguments: [$((stringify!($name).into(), $value.into())),*].into() }
    };
}

/// A [`Phrase`], from what [`message!`] takes.
#[macro_export]
macro_rules! phrase {
    ($($message:tt)*) => {
        $crate::Phrase::from($crate::message!($($message)*))
    };
}

impl Phrase {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn message(&self) -> Option<&Message> {
        self.message.as_deref()
    }

    /// The table for some `phrases`.
    pub fn table<'a>(phrases: impl Iterator<Item = &'a Phrase>) -> Phrases {
        let mut table = BTreeMap::new();
        table.extend(phrases.filter_map(|phrase| Some((&phrase.text, phrase.message()?))));
        table.into_iter().map(|(text, message)| (text.clone(), message.clone())).collect()
    }
}

impl From<Message> for Phrase {
    fn from(message: Message) -> Self {
        Phrase { text: Messages::english().text(&message), message: Some(message.into()) }
    }
}

/// Text that has no message stays in English.
impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Phrase { text, message: None }
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl PartialEq for Phrase {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl std::ops::Deref for Phrase {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl std::borrow::Borrow<str> for Phrase {
    fn borrow(&self) -> &str {
        &self.text
    }
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.text.fmt(formatter)
    }
}

impl Argument {
    /// A number that is written with so many decimals.
    pub fn fixed(value: f64, digits: usize) -> Self {
        if value.is_finite() { Argument::Fixed { value, digits } } else { value.into() }
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Argument>>) -> Self {
        Argument::List(items.into_iter().map(Into::into).collect())
    }
}

/// JSON holds only finite numbers.
impl From<f64> for Argument {
    fn from(value: f64) -> Self {
        if value.is_finite() { Argument::Number(value) } else { Argument::Text(value.to_string()) }
    }
}

impl From<usize> for Argument {
    fn from(count: usize) -> Self {
        Argument::Number(count as f64)
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Argument::Text(text)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Argument::Text(text.into())
    }
}

impl From<Message> for Argument {
    fn from(message: Message) -> Self {
        Argument::Message(message)
    }
}

impl From<Phrase> for Argument {
    fn from(phrase: Phrase) -> Self {
        phrase.message.map_or(Argument::Text(phrase.text), |message| Arc::unwrap_or_clone(message).into())
    }
}
