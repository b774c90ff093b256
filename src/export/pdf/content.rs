//! A frame's items as the operators of a PDF page.

use std::{borrow::Cow, sync::Arc};

use indexmap::IndexMap;
use lopdf::{Object, StringFormat};
use smallvec::SmallVec;

use super::font::{EM, Subset};
use crate::layout::{
    Backdrop, Color, Frame, Glyph, GlyphRun, Item, Path, Picture, Point, Rect, Segment, Stroke, rounded_rectangle,
};

/// The fonts and pictures that pages have used so far, by their ids.
#[derive(Default)]
pub(super) struct Resources {
    pub fonts: IndexMap<u64, Subset>,
    pub pictures: IndexMap<u64, Arc<Picture>>,
    pub backdrops: IndexMap<(u64, usize), Backdrop>,
}

pub(super) fn font_name(index: usize) -> String {
    format!("F{index}")
}

pub(super) fn picture_name(index: usize) -> String {
    format!("P{index}")
}

pub(super) fn backdrop_name(index: usize) -> String {
    format!("B{index}")
}

/// What a form field shows: some items, seen from the corner of its box.
pub(super) fn appearance(items: &[Item], own: Rect, is_text: bool, resources: &mut Resources) -> Vec<u8> {
    let mut page = Page::new(own.bottom());
    page.ops.extend(if is_text { &b"/Tx BMC\nq\n"[..] } else { b"q\n" });
    page.numbers("cm", &[1.0, 0.0, 0.0, 1.0, -own.x, 0.0]);
    draw(&mut page, items.iter(), resources);
    page.ops.extend(if is_text { &b"Q\nEMC\n"[..] } else { b"Q\n" });
    page.ops
}

pub(super) fn page(frame: &Frame, resources: &mut Resources) -> Vec<u8> {
    let mut page = Page::new(frame.height);
    let in_fields = |index: &usize| frame.form.as_ref().is_some_and(|form| form.items.contains(index));
    let items = frame.items.iter().enumerate().filter(|(index, _)| !in_fields(index));
    draw(&mut page, items.map(|(_, item)| item), resources);
    page.ops
}

fn draw<'a>(page: &mut Page, items: impl Iterator<Item = &'a Item>, resources: &mut Resources) {
    // Corners are round.
    page.numbers("j", &[1.0]);
    for item in items {
        match item {
            Item::Text { origin, run, color } => {
                let font = resources.fonts.entry(run.face.id());
                let name = font_name(font.index());
                let subset = font.or_insert_with(|| Subset::new(run.face.clone()));
                page.text(*origin, run, *color, name, subset);
            }
            Item::Rect { rect, radius, fill, stroke } => {
                page.path(&rounded_rectangle(*rect, *radius), Point::default(), *fill, *stroke);
            }
            Item::Path { path, fill, stroke } => page.path(path, Point::default(), *fill, *stroke),
            Item::Backdrop { rect, backdrop } => {
                let (index, _) = resources.backdrops.insert_full(backdrop.id(), backdrop.clone());
                page.numbers("q", &[]);
                // The page was drawn for the graphics state that a page starts in.
                [("g", 0.0), ("G", 0.0), ("w", 1.0)].into_iter().for_each(|(key, usual)| page.numbers(key, &[usual]));
                page.numbers("j", &[0.0]);
                page.numbers("cm", &[rect.width, 0.0, 0.0, rect.height, rect.x, page.height - rect.bottom()]);
                page.name(&backdrop_name(index)).numbers("Do", &[]);
                page.numbers("Q", &[]);
            }
            Item::Image { rect, picture } => {
                let (index, _) = resources.pictures.insert_full(picture.id(), picture.clone());
                page.numbers("q", &[]);
                page.numbers("cm", &[rect.width, 0.0, 0.0, rect.height, rect.x, page.height - rect.bottom()]);
                page.name(&picture_name(index)).numbers("Do", &[]);
                page.numbers("Q", &[]);
            }
        }
    }
}

/// A page being written. PDF's y grows upward, so every y is taken from the height.
struct Page {
    ops: Vec<u8>,
    height: f32,
    fill: Option<Color>,
    stroke: Option<Stroke>,
}

/// Glyphs waiting to be shown by one operator, and where they leave the pen.
#[derive(Default)]
struct Pending {
    /// What stands in its array, with the last string still open.
    parts: Vec<u8>,
    pen: Option<Point>,
}

impl Page {
    fn new(height: f32) -> Self {
        Self { ops: Vec::new(), height, fill: None, stroke: None }
    }

    fn path(&mut self, path: &Path, origin: Point, fill: Option<Color>, stroke: Option<Stroke>) {
        let paint = match (fill, stroke) {
            _ if path.0.is_empty() => return,
            (None, None) => return,
            (Some(_), None) => "f",
            (None, Some(_)) => "S",
            (Some(_), Some(_)) => "B",
        };
        if let Some(fill) = fill {
            self.set_fill(fill);
        }
        if let Some(stroke) = stroke.filter(|stroke| self.stroke != Some(*stroke)) {
            self.stroke = Some(stroke);
            self.numbers("RG", &rgb(stroke.color));
            self.numbers("w", &[stroke.width]);
        }
        let height = self.height;
        let place = |point: Point| [origin.x + point.x, height - origin.y - point.y];
        for segment in &path.0 {
            match *segment {
                Segment::Move(to) => self.numbers("m", &place(to)),
                Segment::Line(to) => self.numbers("l", &place(to)),
                Segment::Curve(a, b, to) => self.numbers("c", [a, b, to].map(place).as_flattened()),
                Segment::Close => self.numbers("h", &[]),
            }
        }
        self.numbers(paint, &[]);
    }

    /// Writes a run so that readers can give its text back.
    ///
    /// A cluster of one glyph is found through the font's ToUnicode map; any other carries its own
    /// text. Accents that take no room are drawn as shapes, because readers take a glyph off the
    /// baseline for the start of a new word; their letters are in the cluster's text all the same.
    fn text(&mut self, origin: Point, run: &GlyphRun, color: Color, font: String, subset: &mut Subset) {
        self.set_fill(color);
        self.numbers("BT", &[]);
        self.name(&font).numbers("Tf", &[run.size]);
        let (mut pending, mut accents) = (Pending::default(), Vec::new());
        for cluster in run.glyphs.chunk_by(|a, b| a.source == b.source) {
            let (mut letters, mut marks): (SmallVec<[&Glyph; 2]>, Vec<_>) = Default::default();
            cluster.iter().for_each(|glyph| if glyph.advance == 0.0 { marks.push(glyph) } else { letters.push(glyph) });
            if letters.is_empty() {
                letters.push(marks.remove(0));
            }
            accents.append(&mut marks);

            let typed = &run.text[cluster[0].source.clone()];
            // Readers reverse right-to-left text letter by letter, ligatures included.
            let text: Cow<str> = if run.right_to_left { typed.chars().rev().collect() } else { typed.into() };
            let is_mapped = matches!(letters[..], [only] if subset.stands_for(only.id, &text));
            if !is_mapped {
                self.flush(&mut pending);
                self.ops.extend(b"/Span <</ActualText <FEFF");
                text.encode_utf16().for_each(|unit| self.ops.extend(hex(unit)));
                self.ops.extend(b">>> BDC\n");
            }
            for glyph in letters {
                let at = Point::new(origin.x + glyph.x, origin.y + glyph.y);
                self.glyph(&mut pending, at, run.size, subset.add(glyph.id));
            }
            if !is_mapped {
                self.flush(&mut pending);
                self.numbers("EMC", &[]);
            }
        }
        self.flush(&mut pending);
        self.numbers("ET", &[]);
        for accent in accents {
            let at = Point::new(origin.x + accent.x, origin.y + accent.y);
            self.path(&run.face.outline(accent.id, run.size), at, Some(color), None);
        }
    }

    fn glyph(&mut self, pending: &mut Pending, at: Point, size: f32, (code, width): (u16, f32)) {
        let x = match pending.pen {
            Some(pen) if pen.y == at.y => {
                let back = ((pen.x - at.x) * EM / size).round();
                if back != 0.0 {
                    pending.parts.push(b'>');
                    write_number(&mut pending.parts, back);
                    pending.parts.push(b'<');
                }
                pen.x - back * size / EM
            }
            _ => {
                self.flush(pending);
                self.numbers("Tm", &[1.0, 0.0, 0.0, 1.0, at.x, self.height - at.y]);
                at.x
            }
        };
        pending.parts.extend(hex(code));
        pending.pen = Some(Point::new(x + width * size / EM, at.y));
    }

    fn flush(&mut self, pending: &mut Pending) {
        if !pending.parts.is_empty() {
            self.ops.extend(b"[<");
            self.ops.append(&mut pending.parts);
            self.ops.extend(b">] TJ\n");
        }
    }

    fn set_fill(&mut self, color: Color) {
        if self.fill.replace(color) != Some(color) {
            self.numbers("rg", &rgb(color));
        }
    }

    fn numbers(&mut self, operator: &str, operands: &[f32]) {
        for operand in operands {
            write_number(&mut self.ops, *operand);
            self.ops.push(b' ');
        }
        self.ops.extend(operator.bytes().chain([b'\n']));
    }

    /// The first operand of what follows. It is one of our own names, which need no escapes.
    fn name(&mut self, name: &str) -> &mut Self {
        self.ops.extend([b'/'].into_iter().chain(name.bytes()).chain([b' ']));
        self
    }
}

/// Rounded to a thousandth of a point, which keeps files small. Writing it as a float would take most of a page's time.
fn write_number(out: &mut Vec<u8>, value: f32) {
    let thousandths = (value * 1000.0).round() as i32;
    let (whole, mut fraction) = (thousandths.unsigned_abs() / 1000, thousandths.unsigned_abs() % 1000);
    out.extend((thousandths < 0).then_some(b'-'));
    out.extend((0..=whole.max(1).ilog10()).rev().map(|place| b'0' + (whole / 10_u32.pow(place) % 10) as u8));
    out.extend((fraction > 0).then_some(b'.'));
    while fraction > 0 {
        out.push(b'0' + (fraction / 100) as u8);
        fraction = fraction % 100 * 10;
    }
}

fn hex(code: u16) -> [u8; 4] {
    [12, 8, 4, 0].map(|shift| b"0123456789ABCDEF"[usize::from(code >> shift & 15)])
}

pub(super) fn utf16(text: &str) -> Object {
    let byte_order_mark = std::iter::once(0xFEFF);
    let bytes = byte_order_mark.chain(text.encode_utf16()).flat_map(u16::to_be_bytes).collect();
    Object::String(bytes, StringFormat::Hexadecimal)
}

fn rgb(color: Color) -> [f32; 3] {
    [color.r, color.g, color.b].map(|channel| f32::from(channel) / 255.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_to_a_thousandth_and_no_longer_than_need_be() {
        let written = [0.0, -0.0004, 0.05, -0.5, 9.9996, 100.001, -14_400.25, f32::NAN].map(|number| {
            let mut out = Vec::new();
            super::write_number(&mut out, number);
            String::from_utf8(out).unwrap()
        });
        assert_eq!(written, ["0", "0", "0.05", "-0.5", "10", "100.001", "-14400.25", "0"]);
    }
}
