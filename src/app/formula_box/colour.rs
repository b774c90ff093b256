//! The colours of a formula's pieces, and the marks on its faults.

use std::ops::Range;

use egui::{Color32, FontId, Stroke, TextFormat, text::LayoutJob};

use super::Remark;
use crate::{
    app::theme::Tokens,
    formula::{Token, TokenKind, tokens},
};

/// A formula, or a modifier's line, in its colours.
pub fn highlighted(text: &str, theme: &Tokens) -> LayoutJob {
    job(text, true, &[], theme)
}

pub(super) fn font(is_code: bool) -> FontId {
    if is_code { FontId::monospace(12.0) } else { FontId::proportional(13.0) }
}

pub(super) fn job(text: &str, is_code: bool, remarks: &[Remark], theme: &Tokens) -> LayoutJob {
    let (inks, marks) = (if is_code { inks(text, theme) } else { Vec::new() }, marks(text, remarks));
    let edges = inks.iter().map(|(bytes, _)| bytes).chain(&marks).flat_map(|bytes| [bytes.start, bytes.end]);
    let mut edges: Vec<_> = edges.chain([0, text.len()]).collect();
    edges.sort_unstable();
    edges.dedup();
    let (mut job, plain) = (LayoutJob::default(), TextFormat::simple(font(is_code), theme.text));
    for pair in edges.windows(2) {
        let ink = inks.get(inks.partition_point(|(bytes, _)| bytes.end <= pair[0]));
        let mut format = TextFormat { color: ink.map_or(theme.text, |(_, ink)| *ink), ..plain.clone() };
        if marks.iter().any(|mark| mark.contains(&pair[0])) {
            (format.color, format.background) = (theme.error, theme.error_wash);
            format.underline = Stroke::new(1.5, theme.error);
        }
        job.append(&text[pair[0]..pair[1]], 0.0, format);
    }
    if text.is_empty() {
        job.append("", 0.0, plain);
    }
    job
}

/// The pieces of a text. A name that follows a whole value is a word of a modifier's line, such as `when`.
pub(super) fn pieces(text: &str) -> Vec<Token> {
    let mut pieces: Vec<Token> = Vec::new();
    for mut token in tokens(text) {
        let goes_on = |last: &Token| last.kind.ends_value() || &text[last.bytes.clone()] == "at";
        if token.kind == TokenKind::Name && pieces.last().is_some_and(goes_on) {
            token.kind = TokenKind::Connective;
        }
        pieces.push(token);
    }
    pieces
}

fn inks(text: &str, theme: &Tokens) -> Vec<(Range<usize>, Color32)> {
    let ink = |token: &Token| match token.kind {
        TokenKind::Name if text[token.bytes.end..].starts_with('(') => theme.keyword,
        TokenKind::Connective => theme.keyword,
        TokenKind::Name | TokenKind::Group | TokenKind::Bracketed => theme.accent,
        TokenKind::Literal => theme.warning,
        TokenKind::Text => theme.good,
        _ => theme.text_soft,
    };
    pieces(text).iter().map(|token| (token.bytes.clone(), ink(token))).collect()
}

/// The marked stretches in order and apart. They may be a keystroke old, so they are fitted to the text.
fn marks(text: &str, remarks: &[Remark]) -> Vec<Range<usize>> {
    let mut wanted: Vec<_> = remarks.iter().filter_map(|remark| remark.marked.clone()).collect();
    wanted.sort_by_key(|mark| mark.start);
    let mut done = 0;
    let fit = |mark: Range<usize>| {
        // Something missing at the end has no letters of its own, so the last one is marked.
        let start = text.floor_char_boundary(mark.start.min(text.len().saturating_sub(1))).max(done);
        done = text.ceil_char_boundary(mark.end.max(start + 1).min(text.len())).max(start);
        start..done
    };
    wanted.into_iter().map(fit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::formula_box::Tone;

    #[test]
    fn marks_stay_on_whole_letters_inside_the_text() {
        let marked = |text: &'static str, ranges: &[(usize, usize)]| {
            let remark = |&(start, end)| Remark { marked: Some(start..end), ..Remark::new(Tone::Error, "") };
            let remarks: Vec<_> = ranges.iter().map(remark).collect();
            marks(text, &remarks).into_iter().map(|mark| &text[mark]).collect::<Vec<_>>()
        };
        assert_eq!(marked("1 + dex", &[(4, 7)]), ["dex"]);
        assert_eq!(marked("1 +", &[(3, 3)]), ["+"]);
        assert_eq!(marked("сила", &[(1, 3)]), ["си"]);
        assert_eq!(marked("abcd", &[(2, 9), (0, 3)]), ["abc", "d"]);
        assert_eq!(marked("", &[(4, 7)]), [""]);
    }
}
