//! What the editor draws over the sheet. Boxes are given in the sheet's points.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, emath::TSTransform, vec2};

use super::snap::GRID;
use crate::app::theme::strong_font;

/// One grid line in this many is drawn.
const GRID_STEP: f32 = 4.0;

pub struct Marks<'a> {
    pub painter: &'a Painter,
    pub to_screen: TSTransform,
    /// The skin's colours for a selection, for guides, and for paper.
    pub ink: Color32,
    pub guide: Color32,
    pub paper: Color32,
}

impl Marks<'_> {
    fn outline(&self, rect: Rect, fill: f32, width: f32) {
        let stroke = Stroke::new(width, self.ink);
        self.painter.rect(rect, 4.0, self.ink.gamma_multiply(fill), stroke, StrokeKind::Outside);
    }

    pub fn picked(&self, rect: Rect) {
        self.outline((self.to_screen * rect).expand(2.0), 0.05, 2.0);
    }

    /// Where something that is being dragged would be.
    pub fn ghost(&self, rect: Rect) {
        self.outline(self.to_screen * rect, 0.16, 1.0);
    }

    /// Where it still is.
    pub fn lifted(&self, rect: Rect) {
        self.painter.rect_filled(self.to_screen * rect, 2.0, self.paper.gamma_multiply(0.6));
    }

    pub fn insertion(&self, rect: Rect) {
        self.painter.rect_stroke(self.to_screen * rect, 2.0, Stroke::new(2.0, self.guide), StrokeKind::Outside);
    }

    /// The extent of something that has no edge of its own.
    pub fn dashed(&self, rect: Rect, strength: f32) {
        let rect = (self.to_screen * rect).intersect(self.painter.clip_rect().expand(4.0));
        if rect.is_positive() {
            let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            self.painter.extend(Shape::dashed_line(
                &corners,
                Stroke::new(1.0, self.ink.gamma_multiply(strength)),
                4.0,
                4.0,
            ));
        }
    }

    pub fn grip(&self, at: Pos2) {
        let rect = Rect::from_center_size(self.to_screen * at, Vec2::splat(7.0));
        self.painter.rect(rect, 1.5, self.paper, Stroke::new(1.5, self.ink), StrokeKind::Middle);
    }

    /// A guide across an area, at this place on an axis.
    pub fn line(&self, area: Rect, axis: usize, at: f32) {
        self.rule(area, axis, at, self.guide.gamma_multiply(0.8));
    }

    fn rule(&self, mut area: Rect, axis: usize, at: f32, color: Color32) {
        (area.min[axis], area.max[axis]) = (at, at);
        self.painter.line_segment([self.to_screen * area.min, self.to_screen * area.max], Stroke::new(1.0, color));
    }

    pub fn grid(&self, area: Rect) {
        let (seen, pitch) = (area.intersect(self.to_screen.inverse() * self.painter.clip_rect()), GRID * GRID_STEP);
        for axis in 0..2 {
            let [first, last] = [seen.min, seen.max].map(|end| ((end[axis] - area.min[axis]) / pitch) as i32);
            for step in first + 1..=last {
                self.rule(seen, axis, area.min[axis] + step as f32 * pitch, self.ink.gamma_multiply(0.08));
            }
        }
    }

    /// A tag on the top left corner of a box.
    pub fn caption(&self, rect: Rect, text: &str) {
        let text = self.painter.layout_no_wrap(text.to_owned(), strong_font(11.0), self.paper);
        let tag =
            Align2::LEFT_BOTTOM.anchor_size(self.to_screen * rect.min - vec2(3.0, 5.0), text.size() + vec2(10.0, 4.0));
        self.painter.rect_filled(tag, 3.0, self.ink);
        self.painter.galley(tag.min + vec2(5.0, 2.0), text, self.paper);
    }

    /// What an empty area says.
    pub fn advice(&self, area: Rect, text: &str) {
        let at = self.to_screen * (area.center_top() + vec2(0.0, (area.height() / 2.0).min(110.0)));
        let words = self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), self.ink);
        let rect = Align2::CENTER_CENTER.anchor_size(at, words.size());
        // A background may have words of its own just there.
        self.painter.rect(rect.expand2(vec2(12.0, 8.0)), 6.0, self.paper, (1.0, self.ink), StrokeKind::Inside);
        self.painter.galley(rect.min, words, self.ink);
    }
}
