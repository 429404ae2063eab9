//! What a laboratory keeps for all its documents: its letterhead, and perhaps a language of its own.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use unguise_corpus::recording::resolve;
use unguise_corpus::{Context, Error, Result};
use unguise_formats::text::{read_text, read_toml};
use unguise_report::{Language, Letterhead, MessageFile};

/// A logo goes into every report and its findings.
const MAX_LOGO_BYTES: u64 = 2_000_000;

fn message_files(folder: &Path, context: &Context) -> Result<Vec<MessageFile>> {
    let entries = folder.read_dir().map_err(Error::io(folder))?;
    let mut paths: Vec<_> = entries.map(|entry| Ok(entry.map_err(Error::io(folder))?.path())).collect::<Result<_>>()?;
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("ftl")) && !is_hidden(path));
    paths.sort();
    let file = |path: &Path| {
        context.permit(path)?;
        Ok(MessageFile { name: path.display().to_string(), text: read_text(path)? })
    };
    paths.iter().map(|path| file(path)).collect()
}

/// `name` is the code of a built-in language, or else a folder of Fluent files as seen from `folder`.
pub fn language(name: &str, folder: &Path, context: &Context) -> Result<Language> {
    if let Some(language) = Language::built_in(name) {
        return Ok(language);
    }
    let own = resolve(folder, name);
    context.permit(&own)?;
    let files = if own.is_dir() { message_files(&own, context)? } else { Vec::new() };
    if files.is_empty() {
        let codes = Vec::from_iter(Language::codes()).join(", ");
        return Err(Error::input(name, format!("is neither a report language ({codes}) nor a folder of .ftl files")));
    }
    Language::own(files).map_err(|fault| Error::input(fault.place.unwrap_or(own.display().to_string()), fault.cause))
}

/// A picture as a `data:` address.
fn logo(path: &Path, context: &Context) -> Result<String> {
    context.permit(path)?;
    if path.metadata().map_err(Error::io(path))?.len() > MAX_LOGO_BYTES {
        return Err(Error::input(
            path.display(),
            format!("is larger than the {} MB that a logo may be", MAX_LOGO_BYTES / 1_000_000),
        ));
    }
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let kind = match bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xff, 0xd8, 0xff, ..] => "jpeg",
        _ if String::from_utf8_lossy(&bytes).contains("<svg") => "svg+xml",
        _ => return Err(Error::input(path.display(), "is not a PNG, JPEG or SVG picture")),
    };
    Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
}

/// From a TOML file with a `name`, and perhaps an `address` and the path of a `logo`.
pub fn letterhead(path: &Path, context: &Context) -> Result<Letterhead> {
    context.permit(path)?;
    let file: Letterhead = read_toml(path)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let logo = file.logo.as_ref().map(|name| logo(&resolve(folder, name), context)).transpose()?;
    Ok(Letterhead { logo, ..file })
}

/// The language and the letterhead that a file in `folder` names, if it does.
pub(crate) fn named(
    language_name: Option<&str>,
    letterhead_name: Option<&str>,
    folder: &Path,
    context: &Context,
) -> Result<(Language, Option<Letterhead>)> {
    Ok((
        language_name.map(|name| language(name, folder, context)).transpose()?.unwrap_or_default(),
        letterhead_name.map(|name| letterhead(&resolve(folder, name), context)).transpose()?,
    ))
}
