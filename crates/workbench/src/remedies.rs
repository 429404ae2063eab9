//! Some errors' remedies name commands and options. These are the page's own ways to do the same.

use unguise_corpus::Error;

/// The first whose words occur in a remedy replaces it.
const ON_THE_PAGE: [(&str, &str); 6] = [
    ("--where", "narrow it with a filter under “Population”"),
    ("--population", "choose a folder or a manifest of your own under “Population”"),
    ("`channel` column", "pick one under “Listen and mark”, or for a manifest's recording in a `channel` column"),
    ("--channel", "pick one under “Listen and mark”"),
    ("unguise systems pull campplus", "install it under “Laboratory”"),
    ("unguise systems list", "choose another system under “Compare”"),
];

fn remedy(remedy: &str) -> &str {
    ON_THE_PAGE.iter().find(|(words, _)| remedy.contains(words)).map_or(remedy, |found| found.1)
}

/// An error's text. Its second line, if any, is the remedy.
pub fn message(error: &Error) -> String {
    let text = error.to_string();
    text.split_once("\n  ").map_or(text.clone(), |(cause, way_out)| format!("{cause}\n  {}", remedy(way_out)))
}
