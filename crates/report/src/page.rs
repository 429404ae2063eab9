//! Templates to HTML. They escape every value and every message; only figures drawn here are inserted as markup.

use std::sync::Arc;

use include_dir::{Dir, include_dir};
use minijinja::value::{Kwargs, Serde, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use unguise_evidence::LogLr;

use crate::{Argument, Message, Messages, Phrases, message};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// What the filters and functions of a template write with.
struct Writer {
    messages: Messages,
    phrases: Phrases,
}

/// What a macro wrote is escaped already, and would be so twice within a message.
fn unescaped(html: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#x27;", "'"), ("&#x2f;", "/"), ("&amp;", "&")];
    entities.iter().fold(html.into(), |text, (entity, sign)| text.replace(entity, sign))
}

fn argument(value: Value) -> Result<Argument, Error> {
    Ok(match value.kind() {
        ValueKind::Number => f64::try_from(value)?.into(),
        ValueKind::Bool => value.is_true().to_string().into(),
        ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
        _ if value.is_safe() => unescaped(&value.to_string()).into(),
        _ => value.to_string().into(),
    })
}

/// Text as a CSS string, with nothing in it that could end the string or the style sheet.
fn css_string(text: &str) -> String {
    let escaped = |sign: char| if sign.is_alphanumeric() { sign.into() } else { format!("\\{:06x} ", u32::from(sign)) };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

impl Writer {
    fn message(&self, id: &str, named: Kwargs) -> Result<String, Error> {
        let arguments = named.args().map(|name| Ok((name.into(), argument(named.get(name)?)?)));
        let message = Message { id: id.into(), arguments: arguments.collect::<Result<_, Error>>()? };
        let missing = || Error::new(ErrorKind::InvalidOperation, format!("{message:?} cannot be written"));
        self.messages.find(&message).ok_or_else(missing)
    }

    /// A sentence of the findings. One that has no message is marked as English.
    fn say(&self, text: &str) -> String {
        let translated = self.phrases.get(text).and_then(|message| self.messages.find(message));
        translated.unwrap_or_else(|| self.messages.text(&message!("in-english", text = text)))
    }

    /// "Page n of m", as the `content` of a page's margin.
    fn page_numbers(&self) -> Value {
        let text = self.messages.text(&message!("page-of", page = "\0page\0", pages = "\0pages\0"));
        let part =
            |(index, part): (usize, &str)| if index % 2 == 0 { css_string(part) } else { format!("counter({part})") };
        Value::from_safe_string(Vec::from_iter(text.split('\0').enumerate().map(part)).join(" "))
    }
}

/// The `template` with its `values`, in the language of the `messages`. The `phrases` are those among the values.
pub(crate) fn page(template: &str, values: Value, messages: Messages, phrases: Phrases) -> String {
    let writer = Arc::new(Writer { messages, phrases });
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment
        .set_loader(|name: &str| Ok(TEMPLATES.get_file(name).and_then(|file| file.contents_utf8()).map(String::from)));
    environment.add_global("page_numbers", writer.page_numbers());
    environment.add_filter("css", |text: &str| Value::from_safe_string(css_string(text)));
    let own = writer.clone();
    environment.add_function("t", move |id: &str, named: Kwargs| own.message(id, named));
    let own = writer.clone();
    environment.add_filter("say", move |text: &str| own.say(text));
    let own = writer.clone();
    environment.add_filter("stock", move |words: &str| own.messages.stock(words));
    let own = writer.clone();
    environment.add_filter("ratio", move |ratio: Serde<LogLr>| own.messages.numbers.write(&ratio.0.to_string()));
    let own = writer.clone();
    environment.add_filter("fixed", move |value: f64, digits: usize| own.messages.numbers.fixed(value, digits));
    let own = writer.clone();
    environment.add_filter("plain", move |value: f64| own.messages.numbers.plain(value));
    environment.add_filter("percent", move |share: f64, digits: Option<usize>| {
        writer.messages.percent(share, digits.unwrap_or(1))
    });
    let page = environment.get_template(template).and_then(|template| template.render(values));
    page.unwrap_or_else(|error| panic!("the tests render the templates: {error:#}"))
}
