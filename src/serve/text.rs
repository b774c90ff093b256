//! Text for a terminal. Whatever a sheet holds, the only control codes sent are our own.

use crate::formula::{Shade, bar_shades};

/// With telnet's line ends, and a stand-in for each control code.
pub fn plain(text: &str) -> String {
    let is_unsafe = |letter: char| letter.is_control() && letter != '\n' && letter != '\t';
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}").replace('\n', "\r\n")
}

/// The same, with its bars in ANSI colours.
pub fn coloured(text: &str) -> String {
    let text = plain(text);
    let colour = |shade| match shade {
        Shade::Good => 32,
        Shade::Fair => 33,
        Shade::Bad => 31,
        Shade::Empty => 90,
    };
    let stretches = bar_shades(&text).into_iter().map(|(range, shade)| match shade {
        Some(shade) => format!("\x1b[{}m{}\x1b[0m", colour(shade), &text[range]),
        None => text[range].to_owned(),
    });
    stretches.collect()
}

/// A client's line, in UTF-8 or else Latin-1, without control codes.
pub fn typed(bytes: &[u8]) -> String {
    let text = str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned);
    text.replace('\t', " ").replace(char::is_control, "")
}
