//! The web and mail addresses in a text.

use std::ops::Range;

/// A sheet may come from anyone, so no other kind of address becomes a link.
const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Their bytes, without the brackets and the punctuation around them.
pub(crate) fn addresses(text: &str) -> Vec<Range<usize>> {
    if !text.contains(':') {
        return Vec::new();
    }
    let words = text.split(|letter: char| letter.is_whitespace() || "<>[]\"`".contains(letter));
    let bytes = |address: &str| {
        let start = address.as_ptr().addr() - text.as_ptr().addr();
        start..start + address.len()
    };
    words.filter_map(address_in).map(bytes).collect()
}

fn address_in(word: &str) -> Option<&str> {
    let mut address = word.trim_start_matches(['(', '*', '_', '\'']);
    let scheme = SCHEMES.into_iter().find(|scheme| address.starts_with(scheme))?;
    loop {
        address = address.trim_end_matches(['.', ',', ';', '!', '?', '*', '_', '\'']);
        match address.strip_suffix(')').filter(|_| address.matches(')').count() > address.matches('(').count()) {
            Some(shorter) => address = shorter,
            None => return (address.len() > scheme.len()).then_some(address),
        }
    }
}
