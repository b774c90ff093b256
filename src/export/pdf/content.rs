//! A frame's items as the operators of a PDF page.

use std::sync::Arc;

use indexmap::IndexMap;
use lopdf::content::Operation;
use lopdf::{Object, StringFormat, dictionary};

use super::font::{EM, Subset};
use crate::layout::{
    Backdrop, Color, Frame, Glyph, GlyphRun, Item, Path, Picture, Point, Segment, Stroke, rounded_rectangle,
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

pub(super) fn page(frame: &Frame, resources: &mut Resources) -> Vec<Operation> {
    let round_joins = Operation::new("j", vec![1.into()]);
    let mut page = Page { ops: vec![round_joins], height: frame.height, fill: None, stroke: None };
    let in_fields = |index: &usize| frame.form.as_ref().is_some_and(|form| form.items.contains(index));
    for (_, item) in frame.items.iter().enumerate().filter(|(index, _)| !in_fields(index)) {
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
                page.raw("j", vec![0.into()]);
                page.numbers("cm", &[rect.width, 0.0, 0.0, rect.height, rect.x, page.height - rect.bottom()]);
                page.raw("Do", vec![backdrop_name(index).into()]);
                page.numbers("Q", &[]);
            }
            Item::Image { rect, picture } => {
                let (index, _) = resources.pictures.insert_full(picture.id(), picture.clone());
                page.numbers("q", &[]);
                page.numbers("cm", &[rect.width, 0.0, 0.0, rect.height, rect.x, page.height - rect.bottom()]);
                page.raw("Do", vec![picture_name(index).into()]);
                page.numbers("Q", &[]);
            }
        }
    }
    page.ops
}

/// A page being written. PDF's y grows upward, so every y is taken from the height.
struct Page {
    ops: Vec<Operation>,
    height: f32,
    fill: Option<Color>,
    stroke: Option<Stroke>,
}

/// Glyphs waiting to be shown by one operator, and where they leave the pen.
#[derive(Default)]
struct Pending {
    parts: Vec<Object>,
    pen: Option<Point>,
}

impl Page {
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
        self.raw("Tf", vec![font.into(), number(run.size)]);
        let (mut pending, mut accents) = (Pending::default(), Vec::new());
        for cluster in run.glyphs.chunk_by(|a, b| a.source == b.source) {
            let (mut letters, mut marks): (Vec<&Glyph>, _) = cluster.iter().partition(|glyph| glyph.advance != 0.0);
            if letters.is_empty() {
                letters.push(marks.remove(0));
            }
            accents.append(&mut marks);

            let typed = &run.text[cluster[0].source.clone()];
            // Readers reverse right-to-left text letter by letter, ligatures included.
            let text: String = if run.right_to_left { typed.chars().rev().collect() } else { typed.into() };
            let is_mapped = matches!(letters[..], [only] if subset.stands_for(only.id, &text));
            if !is_mapped {
                self.flush(&mut pending);
                self.raw("BDC", vec!["Span".into(), dictionary! { "ActualText" => utf16(&text) }.into()]);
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
                    pending.parts.push(number(back));
                }
                pen.x - back * size / EM
            }
            _ => {
                self.flush(pending);
                self.numbers("Tm", &[1.0, 0.0, 0.0, 1.0, at.x, self.height - at.y]);
                at.x
            }
        };
        match pending.parts.last_mut() {
            Some(Object::String(codes, _)) => codes.extend(code.to_be_bytes()),
            _ => pending.parts.push(Object::String(code.to_be_bytes().into(), StringFormat::Hexadecimal)),
        }
        pending.pen = Some(Point::new(x + width * size / EM, at.y));
    }

    fn flush(&mut self, pending: &mut Pending) {
        if !pending.parts.is_empty() {
            self.raw("TJ", vec![Object::Array(std::mem::take(&mut pending.parts))]);
        }
    }

    fn set_fill(&mut self, color: Color) {
        if self.fill.replace(color) != Some(color) {
            self.numbers("rg", &rgb(color));
        }
    }

    fn numbers(&mut self, operator: &str, operands: &[f32]) {
        self.raw(operator, operands.iter().copied().map(number).collect());
    }

    fn raw(&mut self, operator: &str, operands: Vec<Object>) {
        self.ops.push(Operation::new(operator, operands));
    }
}

/// Rounded to a thousandth of a point, which keeps files small.
fn number(value: f32) -> Object {
    Object::Real((value * 1000.0).round() / 1000.0)
}

pub(super) fn utf16(text: &str) -> Object {
    let byte_order_mark = std::iter::once(0xFEFF);
    let bytes = byte_order_mark.chain(text.encode_utf16()).flat_map(u16::to_be_bytes).collect();
    Object::String(bytes, StringFormat::Hexadecimal)
}

fn rgb(color: Color) -> [f32; 3] {
    [color.r, color.g, color.b].map(|channel| f32::from(channel) / 255.0)
}
