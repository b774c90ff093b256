//! Drives parley, and copies its result into glyph runs that know their source text.

use std::{borrow::Cow, ops::Range, sync::Arc};

use parley::{
    FontContext, FontFamily, FontFamilyName, FontFeatures, FontStyle, FontWeight, Layout, LayoutContext, OverflowWrap,
    Run, StyleProperty,
};
use rustc_hash::FxHashMap;

use super::{Emphasis, Glyph, GlyphRun, Line, Paragraph, Span, TextStyle, addresses};
use crate::{
    formula::bar_shades,
    layout::{Face, fonts},
    model::skin::Caps,
};

pub(super) struct Shaper {
    embedded: FontContext,
    /// Opened when first needed: listing the system's fonts is slow, and most sheets need none.
    installed: Option<FontContext>,
    system_fonts: bool,
    scratch: LayoutContext<()>,
    /// `None` for a face that cannot be drawn.
    faces: FxHashMap<(u64, u32, Vec<i16>), Option<Arc<Face>>>,
}

/// How far to look for a letter.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Embedded,
    Installed,
    LastResort,
}

impl Shaper {
    pub fn new(system_fonts: bool) -> Self {
        Self {
            embedded: fonts::context(false),
            installed: None,
            system_fonts,
            scratch: LayoutContext::new(),
            faces: FxHashMap::default(),
        }
    }

    pub fn shape(&mut self, text: &str, spans: &[Span], style: &TextStyle, width: Option<f32>) -> Paragraph {
        let shown = displayed(text, style.font.caps);
        let mut reach = match style.font.family.as_str() {
            "serif" | "sans" => Reach::Embedded,
            _ => Reach::Installed,
        };
        loop {
            let mut layout = self.build(&shown, spans, style, reach);
            layout.break_all_lines(width);
            let paragraph = self.paragraph(&layout, text, style);
            reach = match reach {
                _ if paragraph.missing.is_empty() => return paragraph,
                Reach::Embedded => Reach::Installed,
                Reach::Installed => Reach::LastResort,
                Reach::LastResort => return paragraph,
            };
        }
    }

    fn build(&mut self, text: &str, spans: &[Span], style: &TextStyle, reach: Reach) -> Layout<()> {
        let font = &style.font;
        let mut families = match font.family.as_str() {
            "serif" => vec![fonts::SERIF, fonts::SANS],
            "sans" => vec![fonts::SANS, fonts::SERIF],
            other => vec![other, fonts::SERIF, fonts::SANS],
        };
        if reach >= Reach::Installed {
            families.extend(fonts::PREFERRED_FALLBACKS);
        }
        if reach == Reach::LastResort {
            families.push(fonts::LAST_RESORT);
            families.extend(fonts::SYMBOL_FALLBACKS);
        }
        let families: Vec<_> = families.into_iter().map(FontFamilyName::named).collect();
        let context = match reach {
            Reach::Embedded => &mut self.embedded,
            _ => self.installed.get_or_insert_with(|| fonts::context(self.system_fonts)),
        };

        let mut builder = self.scratch.ranged_builder(context, text, 1.0, false);
        builder.push_default(StyleProperty::FontFamily(FontFamily::from(&families[..])));
        builder.push_default(StyleProperty::FontSize(style.size));
        builder.push_default(StyleProperty::FontWeight(FontWeight::new(font.weight.into())));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        if font.italic {
            builder.push_default(StyleProperty::FontStyle(FontStyle::Italic));
        }
        if font.caps == Caps::Small {
            builder.push_default(StyleProperty::FontFeatures(FontFeatures::from("'smcp', 'liga' 0")));
        }
        // Spacing would tear joined scripts apart, and those all come from fallback fonts.
        if reach == Reach::Embedded || text.is_ascii() {
            builder.push_default(StyleProperty::LetterSpacing(font.tracking * style.size));
        }
        for span in spans {
            let property = match span.emphasis {
                Emphasis::Bold => StyleProperty::FontWeight(FontWeight::BOLD),
                Emphasis::Italic if font.italic => StyleProperty::FontStyle(FontStyle::Normal),
                Emphasis::Italic => StyleProperty::FontStyle(FontStyle::Italic),
            };
            builder.push(property, span.range.clone());
        }
        builder.build(text)
    }

    fn paragraph(&mut self, layout: &Layout<()>, text: &str, style: &TextStyle) -> Paragraph {
        let empty_line = || Line {
            width: 0.0,
            height: style.line_height(),
            baseline: style.baseline(),
            runs: Vec::new(),
            links: Vec::new(),
        };
        let (mut lines, mut missing) = (Vec::new(), Vec::new());
        let (stretches, addresses) = (bar_shades(text), addresses(text));
        for source in layout.lines() {
            // Spaces at the end of a line take no room, whichever side that end is on.
            let range = source.text_range();
            let end = range.start + text.get(range).map_or(0, |line| line.trim_end().len());
            let mut line = empty_line();
            for run in source.runs() {
                // Each stretch of a bar is a run of its own, to have a colour of its own.
                let (whole, first) = (run.text_range(), line.runs.len());
                let from = stretches.partition_point(|(range, _)| range.end <= whole.start);
                for (range, shade) in stretches[from..].iter().take_while(|(range, _)| range.start < whole.end) {
                    let range = range.start.max(whole.start)..range.end.min(whole.end).min(end);
                    let part = self.glyph_run(&run, text, range.clone(), &mut missing);
                    if let Some(part) = &part {
                        let from = addresses.partition_point(|address| address.end <= range.start);
                        let own = addresses[from..].iter().take_while(|address| address.start < range.end);
                        own.for_each(|address| link(&mut line, part, range.start, address, text));
                    }
                    line.runs.extend(part.map(|part| (0.0, Arc::new(GlyphRun { shade: *shade, ..part }))));
                }
                if run.is_rtl() {
                    line.runs[first..].reverse();
                }
            }
            for (x, run) in &mut line.runs {
                *x = line.width;
                line.width += run.width;
            }
            // Right-to-left scripts reach further above and below the line than Latin does.
            if line.runs.iter().any(|(_, run)| run.right_to_left) {
                let extra = (style.size * 1.45 - line.height).max(0.0);
                line.height += extra;
                line.baseline += extra / 2.0;
            }
            lines.push(line);
        }
        if lines.is_empty() {
            lines.push(empty_line());
        }
        missing.sort_unstable();
        missing.dedup();
        let width = lines.iter().map(|line| line.width).fold(0.0, f32::max);
        Paragraph { lines, width, right_to_left: layout.is_rtl(), missing }
    }

    /// The glyphs of `run` for this part of the text, if there are any.
    fn glyph_run(
        &mut self,
        run: &Run<'_, ()>,
        text: &str,
        part: Range<usize>,
        missing: &mut Vec<char>,
    ) -> Option<GlyphRun> {
        let (start, typed) = (part.start, text.get(part.clone())?);
        let face = self.face(run);

        // A ligature's glyphs all belong to its first letter, so the others join that cluster.
        let mut clusters: Vec<(Range<usize>, Vec<parley::Glyph>)> = Vec::new();
        for cluster in run.clusters().filter(|cluster| part.contains(&cluster.text_range().start)) {
            let range = cluster.text_range();
            let range = range.start - start..(range.end - start).min(typed.len());
            let glyphs: Vec<_> = cluster.glyphs().collect();
            match clusters.last_mut() {
                Some((previous, _)) if glyphs.is_empty() => previous.end = range.end,
                _ => clusters.push((range, glyphs)),
            }
        }
        if run.is_rtl() {
            clusters.reverse();
        }

        let (mut glyphs, mut pen) = (Vec::new(), 0.0);
        for (source, shaped) in clusters {
            for glyph in shaped {
                let id = face.as_ref().and_then(|_| u16::try_from(glyph.id).ok()).unwrap_or(0);
                if id == 0 {
                    missing.extend(typed[source.clone()].chars().filter(|c| !is_invisible(*c)));
                }
                let (x, y, advance) = (pen + glyph.x, glyph.y, glyph.advance);
                glyphs.push(Glyph { id, x, y, advance, source: source.clone() });
                pen += advance;
            }
        }
        (!glyphs.is_empty()).then(|| GlyphRun {
            face: face.unwrap_or_else(|| Arc::new(Face::stand_in())),
            size: run.font_size(),
            width: pen,
            glyphs,
            text: typed.into(),
            right_to_left: run.is_rtl(),
            shade: None,
        })
    }

    fn face(&mut self, run: &Run<'_, ()>) -> Option<Arc<Face>> {
        let data = run.font();
        let coords: Vec<i16> = run.normalized_coords().iter().map(|c| c.to_bits()).collect();
        let face = self.faces.entry((data.data.id(), data.index, coords.clone())).or_insert_with(|| {
            let synthesis = run.synthesis();
            let axes = synthesis.variation_settings().iter();
            let variations = axes.map(|(tag, value)| (tag.to_be_bytes(), *value)).collect();
            let face = Face::new(data.clone(), &coords, variations);
            face.has_plain_outlines().then(|| Arc::new(face))
        });
        face.clone()
    }
}

/// Notes where an address is in the run that comes next on a line, and that starts at this byte of the text.
fn link(line: &mut Line, run: &GlyphRun, start: usize, address: &Range<usize>, text: &str) {
    let left: f32 = line.runs.iter().map(|(_, run)| run.width).sum();
    let mut glyphs = run.glyphs.iter().filter(|glyph| address.contains(&(start + glyph.source.start)));
    let Some(first) = glyphs.next() else { return };
    let last = glyphs.next_back().unwrap_or(first);
    line.links.push((left + first.x..left + last.x + last.advance, text[address.clone()].into()));
}

/// The text as it is shaped. Every letter keeps its byte offsets, so glyphs map to what was typed.
fn displayed(text: &str, caps: Caps) -> Cow<'_, str> {
    let is_unprintable = |c: char| c.is_ascii_control() && c != '\n';
    if caps != Caps::Upper && !text.contains(is_unprintable) {
        return text.into();
    }
    let show = |c: char| {
        let mut upper = c.to_uppercase();
        match (upper.next(), upper.next()) {
            _ if is_unprintable(c) => ' ',
            (Some(upper), None) if caps == Caps::Upper && upper.len_utf8() == c.len_utf8() => upper,
            _ => c,
        }
    };
    text.chars().map(show).collect()
}

/// Spaces, joiners and variation selectors, which are not worth a warning.
fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}')
}
