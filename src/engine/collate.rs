//! Comparing and matching text as people do: blind to case and accents, and with digits read as numbers.

use unicode_normalization::UnicodeNormalization;

use crate::formula::fold;

/// Text in lower case and without accents: "Écologie" gives `ecologie`, and "Straße" `strasse`.
pub fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::with_capacity(text.len());
    for letter in fold(text).nfkd().flat_map(char::to_lowercase) {
        // Only the accents of Latin, Greek and Cyrillic go: in other scripts a mark is a vowel or makes another letter.
        match letter {
            '\u{300}'..='\u{36f}' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            '’' | '‘' => plain.push('\''),
            letter => plain.push(letter),
        }
    }
    plain
}

/// Text that orders as astronomy, Biology, Écologie, Rank 2, Rank 10.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Natural(Vec<Piece>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Space,
    Sign(char),
    /// How many digits there are after any zeros, and those digits; so no number is too long.
    Number(usize, String),
    Letter(char),
}

impl Natural {
    pub fn new(text: &str) -> Self {
        let plain = plain(text.trim());
        let (mut pieces, mut letters) = (Vec::new(), plain.chars().peekable());
        while let Some(first) = letters.next() {
            pieces.push(if first.is_ascii_digit() {
                let run = [first].into_iter().chain(std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)));
                let digits: String = run.skip_while(|&digit| digit == '0').collect();
                Piece::Number(digits.len(), digits)
            } else if first.is_whitespace() {
                Piece::Space
            } else if first.is_alphanumeric() {
                Piece::Letter(first)
            } else {
                Piece::Sign(first)
            });
        }
        Self(pieces)
    }
}
