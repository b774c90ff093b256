//! What counts as a name, and when two names are the same.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{Fault, parser::reads_as_dice};

pub(super) const KEYWORDS: [&str; 5] = ["and", "or", "not", "true", "false"];

#[inline]
pub fn is_word_char(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { c.is_alphanumeric() || is_combining_mark(c) }
}

/// The form in which names and text are compared: lower case, with accents composed.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        Cow::Borrowed(text)
    } else if text.is_ascii() {
        Cow::Owned(text.to_ascii_lowercase())
    } else {
        // Letter by letter, so that a final sigma folds like any other.
        let lower = text.nfc().flat_map(char::to_lowercase);
        Cow::Owned(lower.map(|c| if c == 'ς' { 'σ' } else { c }).collect())
    }
}

#[inline]
pub fn same_text(a: &str, b: &str) -> bool {
    // Most texts that differ do so at once.
    if let (Some(a), Some(b)) = (a.bytes().next(), b.bytes().next())
        && (a | b).is_ascii()
        && !a.eq_ignore_ascii_case(&b)
    {
        return false;
    }
    std::ptr::eq(a, b) || same_letters(a, b)
}

fn same_letters(a: &str, b: &str) -> bool {
    a == b || a.eq_ignore_ascii_case(b) || (!(a.is_ascii() && b.is_ascii()) && fold(a) == fold(b))
}

/// An id made from a name: "Bag of Holding" gives `bag_of_holding`.
pub fn slug(name: &str) -> String {
    let name = fold(name).replace(['\'', '’'], "");
    let words: Vec<_> = name.split(|c| !is_word_char(c)).filter(|word| !word.is_empty()).collect();
    words.join("_")
}

/// Refuses an id that a formula could not name.
pub fn check_id(id: &str) -> Result<(), Fault> {
    let folded = fold(id);
    let cause = if id.is_empty() {
        return Err(Fault::new("an id cannot be empty"));
    } else if !id.chars().all(is_word_char) {
        let fault = Fault::new(format!("the id `{id}` may hold only letters, digits and `_`"));
        return Err(fault.hint(format!("try `{}`", slug(id))));
    } else if id.bytes().all(|b| b.is_ascii_digit()) {
        "reads as a number"
    } else if KEYWORDS.contains(&&*folded) {
        "is a word of the formula language"
    } else if reads_as_dice(&folded, None) {
        "reads as dice"
    } else {
        return Ok(());
    };
    Err(Fault::new(format!("the id `{id}` {cause}")).hint(format!("try `{id}_value`")))
}
