//! One language's messages, ready to be written.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::types::{FluentNumber, FluentNumberOptions};
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use super::{Argument, ENGLISH, Language, Message, NumberFormat, built_in_files};
use crate::clones::before_a_person;
use crate::message;

/// The messages for words that the program puts where an examiner could have put others, such as the propositions.
const STOCK: [&str; 15] = [
    "stock-same",
    "stock-different",
    "stock-clone",
    "stock-weak",
    "stock-moderate",
    "stock-moderately-strong",
    "stock-strong",
    "stock-very-strong",
    "stock-extremely-strong",
    "stock-suspect",
    "stock-generic",
    "stock-generic-description",
    "stock-as-given",
    "stock-some-left-out",
    "stock-not-given",
];

pub struct Messages {
    bundle: FluentBundle<FluentResource>,
    pub numbers: NumberFormat,
}

/// Fluent's formatter can hold no state, so a number brings its written form along, in an option that has no other use.
fn number(value: f64, written: String) -> FluentValue<'static> {
    let currency = Some(written).filter(|written| *written != value.to_string());
    FluentNumber::new(value, FluentNumberOptions { currency, ..Default::default() }).into()
}

fn written<M>(value: &FluentValue, _: &M) -> Option<String> {
    if let FluentValue::Number(number) = value { number.options.currency.clone() } else { None }
}

impl Messages {
    /// English lies under every language, for findings whose laboratory's files are older than the program.
    pub fn new(language: &Language) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![language.code.parse().unwrap_or_default()]);
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(written));
        let built_in = [ENGLISH, &language.code].into_iter().flat_map(built_in_files).map(|file| file.text);
        for text in built_in.chain(language.own.clone()) {
            bundle.add_resource_overriding(FluentResource::try_new(text).unwrap_or_else(|(readable, _)| readable));
        }
        let mut messages = Messages { bundle, numbers: NumberFormat::default() };
        messages.numbers = NumberFormat {
            decimal_mark: messages.word("number-decimal-mark"),
            group_mark: messages.word("number-group-mark"),
            grouped_from: messages.word("number-grouped-from").parse().unwrap_or_default(),
        };
        messages
    }

    pub fn english() -> &'static Messages {
        static MESSAGES: LazyLock<Messages> = LazyLock::new(|| Messages::new(&Language::default()));
        &MESSAGES
    }

    fn value(&self, argument: &Argument) -> Option<FluentValue<'static>> {
        Some(match argument {
            Argument::Text(text) => text.clone().into(),
            Argument::Number(value) => number(*value, self.numbers.plain(*value)),
            Argument::Fixed { value, digits } => self.numbers.fixed(*value, *digits).into(),
            Argument::Message(message) => self.find(message)?.into(),
            Argument::List(items) => {
                let item = |item: &Argument| self.find(&message!("list-item", item = item.clone()));
                items.iter().map(item).collect::<Option<Vec<_>>>()?.join(", ").into()
            }
        })
    }

    /// `None` if there is no such message, or it lacks a variable.
    pub fn find(&self, message: &Message) -> Option<String> {
        let pattern = self.bundle.get_message(&message.id)?.value()?;
        let values = message.arguments.iter().map(|(name, argument)| Some((name.as_str(), self.value(argument)?)));
        let arguments: FluentArgs = values.collect::<Option<_>>()?;
        let mut errors = Vec::new();
        let text = self.bundle.format_pattern(pattern, Some(&arguments), &mut errors);
        // A long message is broken over the lines of its file. Line breaks mean nothing in HTML, SVG or a sentence.
        errors.is_empty().then(|| text.replace('\n', " "))
    }

    /// A message that the program itself names.
    pub fn text(&self, message: &Message) -> String {
        self.find(message).unwrap_or_else(|| panic!("the tests write every message, but not {message:?}"))
    }

    /// A message that has no variables.
    pub fn word(&self, id: &str) -> String {
        self.text(&message!(id))
    }

    /// A share that is not zero is never written as zero.
    pub fn percent(&self, share: f64, digits: usize) -> String {
        let least = 0.1f64.powi(digits as i32);
        let write = |percent: f64| self.text(&message!("number-percent", number = Argument::fixed(percent, digits)));
        if share > 0.0 && 100.0 * share <= least / 2.0 {
            format!("<\u{a0}{}", write(least))
        } else {
            write(100.0 * share)
        }
    }

    /// The examiner's `words` as they are, but the program's stand-ins for them in this language.
    pub fn stock(&self, words: &str) -> String {
        static TEXTS: LazyLock<[String; STOCK.len()]> = LazyLock::new(|| STOCK.map(|id| Messages::english().word(id)));
        if let Some(own) = before_a_person(words) {
            return format!("{} {}", self.stock(own), self.word("stock-a-person"));
        }
        TEXTS.iter().position(|text| text == words).map_or(words.into(), |index| self.word(STOCK[index]))
    }
}
