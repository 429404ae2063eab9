//! The words of a document, from Fluent files: `messages/LANGUAGE/TOPIC.ftl`, or a laboratory's own.

mod check;
mod messages;
mod numbers;
mod phrase;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

pub use check::{Fault, MessageFile};
pub use messages::Messages;
pub use numbers::NumberFormat;
pub use phrase::{Argument, Message, Phrase, Phrases};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/messages");
/// The language that the others are checked against, and that findings and the terminal use.
const ENGLISH: &str = "en";

/// The language of a document, with all that it takes to write that document again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Language {
    code: String,
    /// The text of each of a laboratory's own files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    own: Vec<String>,
}

impl Default for Language {
    fn default() -> Self {
        Language { code: ENGLISH.into(), own: Vec::new() }
    }
}

impl Language {
    /// The codes of the built-in languages.
    pub fn codes() -> impl Iterator<Item = &'static str> {
        BUILT_IN.dirs().filter_map(|folder| folder.path().to_str())
    }

    pub fn built_in(code: &str) -> Option<Self> {
        let code = Self::codes().find(|known| known.eq_ignore_ascii_case(code))?;
        Some(Language { code: code.into(), own: Vec::new() })
    }

    /// A laboratory's own files. They must hold every message, unless they only reword a built-in language.
    pub fn own(files: Vec<MessageFile>) -> Result<Self, Fault> {
        let code = check::check(&files)?;
        Ok(Language { code, own: files.into_iter().map(|file| file.text).collect() })
    }
}

/// The built-in files for a language's `code`, whatever its region. There are none for most.
fn built_in_files(code: &str) -> Vec<MessageFile> {
    let folder = BUILT_IN.get_dir(code.split('-').next().unwrap_or(code).to_lowercase());
    let file = |file: &include_dir::File| MessageFile {
        name: file.path().display().to_string(),
        text: String::from_utf8_lossy(file.contents()).into(),
    };
    folder.into_iter().flat_map(Dir::files).map(file).collect()
}
