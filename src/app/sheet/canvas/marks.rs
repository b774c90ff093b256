//! What is drawn over the sheet to show what can be done, what is selected, and where the focus is.

use egui::{CursorIcon, Painter, Rect, Response, Shape, Stroke, StrokeKind, Ui, vec2};
use rustc_hash::FxHashSet;

use crate::{
    app::sheet::{
        SheetMode, bound,
        control::{Control, Entry, Look},
        paint::{Inks, Placement},
    },
    engine::Place,
    layout::{Frame, Part},
};

const RADIUS: f32 = 3.0;

pub(super) fn selection(painter: &Painter, rect: Rect, inks: Inks, mode: SheetMode) {
    // In Use the focus is what matters, and the selection only says whose modifiers are shown.
    let (fill, stroke) = match mode {
        SheetMode::Configure => (0.08, Stroke::new(2.0, inks.focus)),
        _ => (0.0, Stroke::new(1.0, inks.focus.gamma_multiply(0.6))),
    };
    painter.rect(rect.expand(2.0), RADIUS + 1.0, inks.focus.gamma_multiply(fill), stroke, StrokeKind::Outside);
}

/// Washes what a search has found, as a highlighter would.
pub(super) fn matches(ui: &Ui, frame: &Frame, at: Placement, found: &FxHashSet<Place>, inks: Inks) {
    if found.is_empty() {
        return;
    }
    for spot in frame.spots.iter().filter(|spot| ui.is_rect_visible(at.rect(spot.rect))) {
        let shows =
            matches!(spot.part, Part::Row(_) | Part::Label | Part::Value | Part::Check(_) | Part::Mark | Part::Button);
        if shows && super::subject(spot).is_some_and(|place| found.contains(&place)) {
            ui.painter().with_clip_rect(at.clip(frame, spot.within)).rect_filled(
                at.rect(spot.rect),
                RADIUS,
                inks.focus.gamma_multiply(0.18),
            );
        }
    }
}

/// The tint of an input. All are painted before any editor, which may reach over its neighbours.
pub(super) fn well(ui: &Ui, control: &Control, response: &Response, rect: Rect, inks: Inks) -> Option<Shape> {
    let line = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
    let opacity = match control.look {
        _ if !ui.is_rect_visible(rect) => return None,
        Look::Well | Look::Cell if response.hovered() => 0.17,
        Look::Cell if !ui.rect_contains_pointer(line) => 0.04,
        Look::Well | Look::Cell => 0.085,
        _ => return None,
    };
    // A small value often has a rounded box of its own, whose corners a square tint would cross.
    let is_small = control.look == Look::Well && rect.width() < 2.2 * rect.height() && rect.height() < 26.0;
    let radius = if is_small { rect.height() / 2.0 } else { RADIUS };
    Some(Shape::rect_filled(
        rect.expand2(vec2(1.5, -0.5)).intersect(ui.clip_rect()),
        radius,
        inks.well.gamma_multiply(opacity),
    ))
}

pub(super) fn control(ui: &Ui, control: &Control, response: &Response, rect: Rect, inks: Inks) {
    if !ui.is_rect_visible(rect) {
        return;
    }
    let (painter, around) = (ui.painter(), rect.expand2(vec2(1.5, 0.0)));
    let is_live = response.hovered() && control.press.is_some();
    match control.look {
        Look::Button if is_live => {
            let opacity = if response.is_pointer_button_down_on() { 0.26 } else { 0.14 };
            painter.rect_filled(rect.expand(1.5), RADIUS, inks.accent.gamma_multiply(opacity));
        }
        Look::Idle => drop(painter.rect_filled(rect.expand(1.0), RADIUS, inks.field.gamma_multiply(0.65))),
        Look::Die => die(ui, rect, inks, is_live),
        Look::Chip | Look::More => {
            let line = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range().expand(2.0));
            let is_near = ui.rect_contains_pointer(line);
            if is_near || control.look == Look::Chip {
                chip(ui, control, rect, inks, is_near, is_live);
            }
        }
        Look::Link => {
            let stroke = Stroke::new(if is_live { 2.0 } else { 1.0 }, inks.focus);
            painter.hline(rect.x_range(), rect.bottom() - 1.0, stroke);
        }
        Look::Note => {
            let corners = vec![rect.left_top(), rect.right_top(), rect.right_bottom()];
            painter.add(Shape::convex_polygon(corners, inks.focus, Stroke::NONE));
        }
        Look::Complaint => {
            let (along, width) = (|y| rect.lerp_inside(vec2(0.5, y)), rect.width());
            painter.circle_filled(rect.center(), width / 2.0, inks.error);
            painter.line_segment([along(0.2), along(0.58)], Stroke::new(width * 0.16, inks.error_fill));
            painter.circle_filled(along(0.76), width * 0.09, inks.error_fill);
        }
        Look::Handle if response.hovered() => {
            let stroke = Stroke::new(1.0, inks.focus.gamma_multiply(0.7));
            painter.rect(rect.expand(2.0), RADIUS + 1.0, inks.focus.gamma_multiply(0.05), stroke, StrokeKind::Outside);
        }
        _ => {}
    }
    if response.has_focus() {
        // The pale edge keeps the ring visible on a dark title band.
        for stroke in [Stroke::new(3.0, inks.field), Stroke::new(2.0, inks.focus)] {
            painter.rect_stroke(around.expand(0.5), RADIUS, stroke, StrokeKind::Outside);
        }
    }
    if is_live {
        ui.set_cursor_icon(if control.entry == Entry::Input { CursorIcon::Text } else { CursorIcon::PointingHand });
    }
}

fn chip(ui: &Ui, control: &Control, rect: Rect, inks: Inks, is_near: bool, is_lit: bool) {
    let (fill, ink) = if is_lit { (inks.accent, inks.field) } else { (inks.field, inks.accent) };
    let ink = ink.gamma_multiply(if is_near { 1.0 } else { 0.7 });
    let edge = Stroke::new(1.0, inks.accent.gamma_multiply(if is_near { 1.0 } else { 0.22 }));
    let (painter, scale) = (ui.painter(), rect.height() / control.rect.height);
    painter.rect(rect, rect.height() / 2.0, fill, edge, StrokeKind::Inside);
    match &control.value {
        Some(label) => {
            let font = crate::app::theme::strong_font(bound::CHIP_TEXT * scale);
            painter.with_clip_rect(rect).text(rect.center(), egui::Align2::CENTER_CENTER, label, font, ink);
        }
        None if control.look == Look::More => {
            for along in [0.28, 0.5, 0.72] {
                painter.circle_filled(rect.lerp_inside(vec2(along, 0.5)), rect.width() * 0.075, ink);
            }
        }
        None => {
            let corners = [vec2(0.38, 0.28), vec2(0.74, 0.5), vec2(0.38, 0.72)].map(|at| rect.lerp_inside(at));
            painter.add(egui::Shape::convex_polygon(corners.to_vec(), ink, Stroke::NONE));
        }
    }
}

fn die(ui: &Ui, rect: Rect, inks: Inks, is_lit: bool) {
    let (rect, ink) = (rect.shrink(rect.width() * 0.14), inks.accent);
    let (fill, dots) = if is_lit { (ink, inks.field) } else { (inks.field, ink) };
    ui.painter().rect(rect, rect.width() * 0.22, fill, Stroke::new(1.0, ink), StrokeKind::Inside);
    for along in [0.29, 0.5, 0.71] {
        ui.painter().circle_filled(rect.lerp_inside(vec2(along, 1.0 - along)), rect.width() * 0.085, dots);
    }
}
