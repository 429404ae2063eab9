//! Holds a language's files against the English ones, so that no document is written with a gap or half in English.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use fluent_syntax::parser::parse;

use super::{ENGLISH, built_in_files};

/// The message that gives the language's code.
const CODE: &str = "language-code";
/// An error names this many missing messages.
const NAMED: usize = 10;

pub struct MessageFile {
    pub name: String,
    pub text: String,
}

/// What is wrong with some message files.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// A file and a line, unless the fault is in all of them together.
    pub place: Option<String>,
    pub cause: String,
}

/// A message as it stands in a file.
struct Found<'a> {
    place: String,
    pattern: Pattern<&'a str>,
}

fn place(file: &MessageFile, offset: usize) -> String {
    let line = file.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    format!("{}, line {line}", file.name)
}

fn read(files: &[MessageFile]) -> Result<BTreeMap<&str, Found<'_>>, Fault> {
    let mut messages = BTreeMap::new();
    for file in files {
        let resource = parse(file.text.as_str()).map_err(|(_, errors)| Fault {
            place: Some(place(file, errors[0].pos.start)),
            cause: format!("is not valid Fluent: {}", errors[0]),
        })?;
        for entry in resource.body {
            let Entry::Message(message) = entry else { continue };
            let Some(pattern) = message.value else { continue };
            let id = message.id.name;
            let place = place(file, id.as_ptr().addr() - file.text.as_ptr().addr());
            if let Some(first) = messages.insert(id, Found { place: place.clone(), pattern }) {
                return Err(Fault { place: Some(place), cause: format!("`{id}` is also in {}", first.place) });
            }
        }
    }
    Ok(messages)
}

/// Adds the variables of an `expression`. `None` if it refers to a message, a term or a function.
fn add_variables<'a>(expression: &Expression<&'a str>, found: &mut BTreeSet<&'a str>) -> Option<()> {
    let inline = match expression {
        Expression::Inline(inline) => inline,
        Expression::Select { selector, variants } => {
            for variant in variants {
                found.extend(variables(&variant.value)?);
            }
            selector
        }
    };
    match inline {
        InlineExpression::VariableReference { id } => drop(found.insert(id.name)),
        InlineExpression::StringLiteral { .. } | InlineExpression::NumberLiteral { .. } => {}
        _ => return None,
    }
    Some(())
}

fn variables<'a>(pattern: &Pattern<&'a str>) -> Option<BTreeSet<&'a str>> {
    let mut found = BTreeSet::new();
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            add_variables(expression, &mut found)?;
        }
    }
    Some(found)
}

/// Why a message cannot stand for the English one with its `id`, if so.
fn mismatch(id: &str, own: &Found, english: Option<&Found>) -> Option<String> {
    let Some(english) = english else { return Some(format!("`{id}` is not one of the program's messages")) };
    let Some(found) = variables(&own.pattern) else {
        return Some(format!(
            "`{id}` refers to a message, a term or a function\n  use only text, variables and choices"
        ));
    };
    let wanted = variables(&english.pattern).unwrap_or_default();
    let lacking = wanted.difference(&found).map(|name| format!("`{id}` leaves out ${name}"));
    found.difference(&wanted).map(|name| format!("`{id}` has no variable ${name}")).chain(lacking).next()
}

fn code(messages: &BTreeMap<&str, Found>) -> Result<String, Fault> {
    let lacking = || Fault { place: None, cause: format!("has no `{CODE}`\n  add a line such as `{CODE} = it`") };
    let found = messages.get(CODE).ok_or_else(lacking)?;
    let is_code = |text: &str| text.len() <= 16 && text.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '-');
    match found.pattern.elements[..] {
        [PatternElement::TextElement { value }] if is_code(value) => Ok(value.into()),
        _ => Err(Fault { place: Some(found.place.clone()), cause: format!("`{CODE}` is not a code such as `pt-BR`") }),
    }
}

/// Fails unless `own` has every message of `english`.
fn check_whole(own: &BTreeMap<&str, Found>, english: &BTreeMap<&str, Found>) -> Result<(), Fault> {
    let missing = Vec::from_iter(english.keys().copied().filter(|id| !own.contains_key(id)));
    let named = missing[..missing.len().min(NAMED)].join(", ");
    let more = if missing.len() > NAMED { ", …" } else { "" };
    let cause = format!("lacks {} of the English messages: {named}{more}", missing.len());
    if missing.is_empty() { Ok(()) } else { Err(Fault { place: None, cause }) }
}

/// The code of the language that some `files` are in, if documents can be written with them.
pub fn check(files: &[MessageFile]) -> Result<String, Fault> {
    let english_files = built_in_files(ENGLISH);
    let english = read(&english_files)?;
    let own = read(files)?;
    for (id, found) in &own {
        if let Some(cause) = mismatch(id, found, english.get(id)) {
            return Err(Fault { place: Some(found.place.clone()), cause });
        }
    }
    let code = code(&own)?;
    if built_in_files(&code).is_empty() {
        check_whole(&own, &english)?;
    }
    Ok(code)
}
