//! Finding typed letters in a name, in order but not side by side.

use egui::{Color32, FontId, TextFormat, text::LayoutJob};

use super::theme::strong_font;
use crate::engine::plain;

const AT_WORD_START: i32 = 8;
const AFTER_ANOTHER: i32 = 10;
const AFTER_A_GAP: i32 = -4;

#[derive(Debug, Default, PartialEq)]
pub struct Match {
    /// The higher the better.
    pub score: i32,
    /// Which letters of the name, counted in chars.
    pub letters: Vec<usize>,
}

/// The best way to find `typed` in `name`, blind to case, accents and typed spaces.
pub fn find(typed: &str, name: &str) -> Option<Match> {
    let typed: Vec<_> = plain(typed).chars().filter(|letter| !letter.is_whitespace()).collect();
    // One letter may stand for several plain ones, or for none.
    let (mut origins, mut letters) = (Vec::new(), Vec::new());
    for (at, letter) in name.chars().enumerate() {
        letters.extend(plain(letter.encode_utf8(&mut [0; 4])).chars());
        origins.resize(letters.len(), at);
    }
    let name = letters;
    let mut rest = name.iter();
    if !typed.iter().all(|letter| rest.any(|own| own == letter)) {
        return None;
    }
    // The best way for each place at which the letters so far can end.
    let mut ways = vec![Match::default()];
    for letter in typed {
        let ending_at = |at: usize| {
            let start = if at == 0 || !name[at - 1].is_alphanumeric() { AT_WORD_START } else { 0 };
            let score = |way: &Match| match way.letters.last() {
                None => Some(start + i32::from(at == 0) * 2),
                Some(&last) if last + 1 == at => Some(way.score + start.max(AFTER_ANOTHER)),
                Some(&last) => (last < at).then_some(way.score + start + AFTER_A_GAP),
            };
            let (score, way) = ways.iter().rev().filter_map(|way| Some((score(way)?, way))).max_by_key(|way| way.0)?;
            Some(Match { score, letters: [&way.letters[..], &[at]].concat() })
        };
        ways = (0..name.len()).filter(|&at| name[at] == letter).filter_map(ending_at).collect();
    }
    let best = ways.into_iter().rev().max_by_key(|way| way.score)?;
    Some(Match { letters: best.letters.iter().map(|at| origins[*at]).collect(), ..best })
}

/// Adds a name to a line, with these letters bold and in the colour `mark`.
pub fn append_marked(job: &mut LayoutJob, name: &str, letters: &[usize], size: f32, [ink, mark]: [Color32; 2]) {
    let marked: Vec<_> = name.chars().enumerate().map(|(at, letter)| (letter, letters.contains(&at))).collect();
    for run in marked.chunk_by(|a, b| a.1 == b.1) {
        let (font, color) = if run[0].1 { (strong_font(size), mark) } else { (FontId::proportional(size), ink) };
        let format = TextFormat { valign: egui::Align::Center, ..TextFormat::simple(font, color) };
        job.append(&run.iter().map(|(letter, _)| letter).collect::<String>(), 0.0, format);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_of_words_and_runs_are_preferred() {
        let letters = |typed, name| find(typed, name).map(|found| found.letters);
        assert_eq!(letters("ep", "Export PDF"), Some(vec![0, 7]));
        assert_eq!(letters("pane", "Open the pane"), Some(vec![9, 10, 11, 12]));
        assert_eq!(letters("e C", "Écologie"), Some(vec![0, 1]));
        assert_eq!(letters("oek", "Œuvre ké"), Some(vec![0, 0, 6]));
        assert_eq!(letters("fp", "Export PDF"), None);
        let score = |name| find("save", name).unwrap().score;
        assert!(score("Save as") > score("Quick save") && score("Quick save") > score("Shake a vine"));
    }
}
