//! The words that are printed on a page, and where.

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache, SoftMask,
        font::{Glyph, GlyphRun},
        hayro_cmap::BfString,
        interpret_page,
    },
    kurbo::{self, BezPath, Point},
};

use crate::layout::{Backdrop, Rect, guarded};

/// Glyphs are drawn in thousandths of their size.
const EM: f64 = 1000.0;

/// Words that stand together on one line.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    /// From the baseline up to the height of a capital.
    pub rect: Rect,
}

/// Those that read from left to right on the upright page. A page that cannot be read has none.
pub fn phrases(backdrop: &Backdrop) -> Vec<Phrase> {
    let ((width, height), mut letters) = (backdrop.size(), Letters::default());
    let read = guarded(|| {
        let (page, bounds) = (backdrop.page(), kurbo::Rect::new(0.0, 0.0, width.into(), height.into()));
        let cache = InterpreterCache::new();
        let mut context = Context::new(backdrop.transform(), bounds, &cache, page.xref(), Backdrop::settings());
        interpret_page(page, &mut context, &mut letters);
    });
    read.map_or_else(|_| Vec::new(), |()| letters.phrases)
}

#[derive(Default)]
struct Letters {
    phrases: Vec<Phrase>,
    follows_space: bool,
}

impl Letters {
    fn add(&mut self, text: &str, rect: Rect, size: f32) {
        // Leaders and ruled lines of dots or underscores are no words.
        if text.trim_matches(['_', '…']).trim().is_empty() {
            self.follows_space = true;
            return;
        }
        let follows_space = std::mem::take(&mut self.follows_space);
        match self.phrases.last_mut() {
            // Text that is both filled and outlined comes twice.
            Some(last) if last.text.ends_with(text) && (last.rect.right() - rect.right()).abs() < 0.01 => {}
            Some(last)
                if (last.rect.bottom() - rect.bottom()).abs() < size * 0.3
                    && (-0.4 * size..0.9 * size).contains(&(rect.x - last.rect.right())) =>
            {
                if follows_space || rect.x - last.rect.right() > size * 0.22 {
                    last.text.push(' ');
                }
                last.text.push_str(text);
                last.rect.width = rect.right() - last.rect.x;
            }
            _ => self.phrases.push(Phrase { text: text.to_owned(), rect }),
        }
    }
}

impl<'a> Device<'a> for Letters {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let to_page = props.transform * glyph.transform();
            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let [start, end, top] = [(0.0, 0.0), (advance.map_or(EM / 2.0, f64::from), 0.0), (0.0, EM)]
                .map(|point| to_page * Point::from(point));
            let size = (start.y - top.y) as f32;
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => continue,
            };
            if size > 1.0 && end.x >= start.x && (end.y - start.y).abs() < 0.5 && !text.contains(char::is_control) {
                let rect = Rect::new(start.x as f32, start.y as f32 - size * 0.7, (end.x - start.x) as f32, size * 0.7);
                self.add(&text, rect, size);
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
