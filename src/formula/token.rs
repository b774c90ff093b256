//! Text cut into pieces without parsing it, for editors: it may be half typed, or no formula at all.

use std::ops::Range;

use super::{is_word_char, parser::reads_as_dice, word::KEYWORDS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// `and`, `or`, `not`.
    Connective,
    /// A number, dice, `true` or `false`.
    Literal,
    /// In quotes, which may still be open.
    Text,
    /// `@tag` or `#modifier`.
    Group,
    /// A row's id or a label, with its brackets.
    Bracketed,
    Open,
    Close,
    Comma,
    Dot,
    Sign,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
}

impl TokenKind {
    /// Whether a formula could end with it. A name that follows is then no part of the formula.
    pub fn ends_value(self) -> bool {
        matches!(self, Self::Name | Self::Literal | Self::Text | Self::Group | Self::Bracketed | Self::Close)
    }
}

/// Everything but the spaces.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let (start, (kind, length)) = (text.len() - rest.len(), first_token(rest)?);
        at = start + length;
        Some(Token { kind, bytes: start..at })
    })
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let word_from = |start: usize| text[start..].find(|c| !is_word_char(c)).map_or(text.len(), |end| start + end);
    let up_to = |closer: char| text[1..].find(closer).map_or(text.len(), |end| end + 2);
    Some(match text.chars().next()? {
        quote @ ('"' | '\'') => (TokenKind::Text, up_to(quote)),
        '[' => (TokenKind::Bracketed, up_to(']')),
        '@' | '#' => (TokenKind::Group, word_from(1)),
        '(' | '{' => (TokenKind::Open, 1),
        ')' | '}' => (TokenKind::Close, 1),
        ',' => (TokenKind::Comma, 1),
        '.' => (TokenKind::Dot, 1),
        sign if !is_word_char(sign) => (TokenKind::Sign, sign.len_utf8()),
        _ => {
            let (word, rest) = text.split_at(word_from(0));
            let (folded, next) = (word.to_ascii_lowercase(), rest.chars().next());
            let is_dice = (word.len() > 1 || next == Some('%')) && reads_as_dice(&folded, next);
            match &*folded {
                _ if is_dice => (TokenKind::Literal, text.len() - rest.trim_start_matches(['!', '%']).len()),
                _ if word.bytes().all(|byte| byte.is_ascii_digit()) => (TokenKind::Literal, word.len()),
                "true" | "false" => (TokenKind::Literal, word.len()),
                _ if KEYWORDS.contains(&&*folded) => (TokenKind::Connective, word.len()),
                _ => (TokenKind::Name, word.len()),
            }
        }
    })
}
