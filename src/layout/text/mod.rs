//! Text as glyphs: shaping, bidi, line breaking and font fallback, behind a cache.

mod address;
mod shape;

use std::{hash::BuildHasher, ops::Range, sync::Arc};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Face;
use crate::{formula::Shade, model::skin::Caps};
pub(crate) use address::addresses;
use shape::Shaper;

/// Glyphs of one face, size and direction, on one line.
#[derive(Debug)]
pub struct GlyphRun {
    pub face: Arc<Face>,
    pub size: f32,
    pub width: f32,
    /// From left to right.
    pub glyphs: Vec<Glyph>,
    /// What was typed, in the order it was typed.
    pub text: String,
    pub right_to_left: bool,
    /// If it is a stretch of a bar.
    pub(crate) shade: Option<Shade>,
}

/// A glyph, placed from its run's origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Glyph {
    pub id: u16,
    pub x: f32,
    pub y: f32,
    pub advance: f32,
    /// The bytes of the run's text that it shows. The glyphs of one cluster have the same range.
    pub source: Range<usize>,
}

/// A skin's font role.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Font {
    /// `serif`, `sans`, or the name of an installed family.
    pub family: String,
    pub weight: u16,
    pub italic: bool,
    pub caps: Caps,
    /// Extra space between letters, as a fraction of the size.
    pub tracking: f32,
}

impl Default for Font {
    fn default() -> Self {
        Self { family: "serif".into(), weight: 400, italic: false, caps: Caps::None, tracking: 0.0 }
    }
}

/// Everything that decides where glyphs go.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TextStyle {
    pub font: Arc<Font>,
    pub size: f32,
    /// The height of a line, as a multiple of the size.
    pub leading: f32,
}

impl TextStyle {
    pub fn line_height(&self) -> f32 {
        self.size * self.leading
    }

    /// From the top of a line to its baseline, such that capitals and digits look centred.
    pub fn baseline(&self) -> f32 {
        self.line_height() / 2.0 + self.size * 0.32
    }
}

/// A stretch of text that stands out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub range: Range<usize>,
    pub emphasis: Emphasis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Emphasis {
    Bold,
    Italic,
}

/// Text broken into lines. There is always at least one.
#[derive(Debug)]
pub(crate) struct Paragraph {
    pub lines: Vec<Line>,
    /// Of the widest line.
    pub width: f32,
    pub right_to_left: bool,
    /// Letters that no font has.
    pub missing: Vec<char>,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub width: f32,
    pub height: f32,
    pub baseline: f32,
    /// Each run with its distance from the line's left end.
    pub runs: Vec<(f32, Arc<GlyphRun>)>,
    /// The stretches that are an address or a part of one, with all of that address.
    pub links: Vec<(Range<f32>, Arc<str>)>,
}

/// Sets text, and remembers it: the window lays the whole sheet out again on every edit.
pub(crate) struct Typesetter {
    shaper: Shaper,
    cache: FxHashMap<u64, Cached>,
    pass: u64,
}

struct Cached {
    text: String,
    spans: Vec<Span>,
    style: TextStyle,
    width: Option<f32>,
    paragraph: Arc<Paragraph>,
    last_used: u64,
}

impl Typesetter {
    pub fn new(system_fonts: bool) -> Self {
        Self { shaper: Shaper::new(system_fonts), cache: FxHashMap::default(), pass: 0 }
    }

    /// Sets `text` in lines no wider than `width`, breaking inside a word only if it has to.
    pub fn set(&mut self, text: &str, spans: &[Span], style: &TextStyle, width: f32) -> Arc<Paragraph> {
        // Most text fits as it is, and that result serves every width.
        let unbroken = self.cached(text, spans, style, None);
        if unbroken.width <= width + 0.01 {
            return unbroken;
        }
        self.cached(text, spans, style, Some(width.max(1.0)))
    }

    /// The width of `text` with no line broken.
    pub fn measure(&mut self, text: &str, style: &TextStyle) -> f32 {
        self.cached(text, &[], style, None).width
    }

    /// Ends a layout pass. Once the cache is large, text that recent passes did not use is dropped.
    pub fn end_pass(&mut self) {
        self.pass += 1;
        if self.cache.len() > 8192 {
            self.cache.retain(|_, cached| cached.last_used + 4 > self.pass);
        }
    }

    fn cached(&mut self, text: &str, spans: &[Span], style: &TextStyle, width: Option<f32>) -> Arc<Paragraph> {
        let font = &style.font;
        let lengths = [style.size, style.leading, font.tracking, width.unwrap_or(-1.0)];
        let face = (&font.family, font.weight, font.italic, font.caps);
        let key = FxBuildHasher.hash_one((text, spans, face, lengths.map(f32::to_bits)));
        if let Some(hit) = self.cache.get_mut(&key)
            && (hit.text.as_str(), &hit.spans[..], &hit.style, hit.width) == (text, spans, style, width)
        {
            hit.last_used = self.pass;
            return hit.paragraph.clone();
        }
        let paragraph = Arc::new(self.shaper.shape(text, spans, style, width));
        let cached = Cached {
            text: text.into(),
            spans: spans.into(),
            style: style.clone(),
            width,
            paragraph: paragraph.clone(),
            last_used: self.pass,
        };
        self.cache.insert(key, cached);
        paragraph
    }
}

#[cfg(test)]
mod tests {
    use skrifa::MetadataProvider;

    use super::*;

    fn style() -> TextStyle {
        TextStyle { font: Arc::default(), size: 10.0, leading: 1.2 }
    }

    fn set(text: &str, width: f32) -> Arc<Paragraph> {
        Typesetter::new(false).set(text, &[], &style(), width)
    }

    fn lines(paragraph: &Paragraph) -> Vec<String> {
        let text = |line: &Line| line.runs.iter().map(|(_, run)| run.text.as_str()).collect();
        paragraph.lines.iter().map(text).collect()
    }

    #[test]
    fn lines_break_between_words_and_inside_one_that_is_too_long() {
        assert_eq!(lines(&set("one two three\r\nfour", 36.0)), ["one two", "three", "four"]);
        let long = set(&"m".repeat(40), 50.0);
        assert!(long.width <= 50.0);
        assert_eq!(lines(&long).concat(), "m".repeat(40));
    }

    #[test]
    fn a_ligature_keeps_its_letters() {
        let paragraph = set("office", 100.0);
        let run = &paragraph.lines[0].runs[0].1;
        let sources: Vec<_> = run.glyphs.iter().map(|g| &run.text[g.source.clone()]).collect();
        assert!(sources.len() < 6, "{sources:?}");
        assert_eq!(sources.concat(), "office");
    }

    #[test]
    fn arabic_is_joined_and_runs_from_the_right_without_system_fonts() {
        let paragraph = set("محمد", 100.0);
        assert!(paragraph.right_to_left && paragraph.missing.is_empty());
        let run = &paragraph.lines[0].runs[0].1;
        let from_left: String = run.glyphs.iter().map(|g| &run.text[g.source.clone()]).collect();
        assert_eq!(from_left, "دمحم");
        let isolated = run.face.font().unwrap().charmap().map('م').unwrap().to_u32();
        assert!(run.glyphs.iter().all(|glyph| u32::from(glyph.id) != isolated));
    }

    #[test]
    fn letters_without_a_font_are_listed() {
        assert_eq!(set("a 龍 b\t龍\u{200d}", 100.0).missing, ['龍']);
    }

    #[test]
    fn empty_text_is_one_line_high() {
        assert_eq!(set("", 100.0).lines.iter().map(|line| line.height).collect::<Vec<_>>(), [12.0]);
    }

    #[test]
    fn text_that_fits_is_shaped_once_for_every_width() {
        let mut typesetter = Typesetter::new(false);
        let first = typesetter.set("Rope", &[], &style(), 100.0);
        assert!(Arc::ptr_eq(&first, &typesetter.set("Rope", &[], &style(), 200.0)));
    }
}
