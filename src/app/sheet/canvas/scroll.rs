//! The boxes that scroll inside the sheet: their bars, the wheel and keys, and bringing things into view.

use egui::{Key, Modifiers, Rangef, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::{Canvas, Pass};
use crate::layout::{self, Part, Scroll, Spot};

const SHORTEST_HANDLE: f32 = 18.0;

impl Canvas {
    /// Draws the bars, and takes the wheel and the page keys for the innermost box that can still go that way.
    pub(super) fn scroll_boxes(&mut self, ui: &mut Ui, pass: &Pass<'_>) {
        let (frame, outer) = (&pass.scene.screen.frame, ui.clip_rect());
        let boxes = frame.spots.iter().enumerate().filter_map(|(index, spot)| match &spot.part {
            Part::Scroll(scroll) => Some((index, spot, scroll)),
            _ => None,
        });
        let focused = pass.scene.controls.iter().find(|control| Some(control.id) == self.focused);
        for (number, (index, spot, scroll)) in boxes.rev().enumerate() {
            ui.set_clip_rect(outer.intersect(pass.at.clip(frame, Some(index))));
            let (mut by, has_focus) = bar(ui, pass, (number, index), spot, scroll);
            let can_go = |by: f32| by < 0.0 && scroll.offset > 0.0 || by > 0.0 && scroll.offset < scroll.most;
            if ui.rect_contains_pointer(pass.at.rect(spot.rect))
                && ui.input(|input| can_go(-input.smooth_scroll_delta.y))
            {
                by -= ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y)) / pass.at.scale;
            }
            let mut around_focus = frame.scrollers(focused.and_then(|control| control.within));
            if has_focus || self.picker.is_none() && around_focus.any(|(_, other)| other == scroll) {
                for (key, page) in [(Key::PageUp, -0.9), (Key::PageDown, 0.9)] {
                    if can_go(page) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) {
                        by += page * spot.rect.height;
                    }
                }
            }
            self.scroll_by(ui, scroll, by);
        }
        ui.set_clip_rect(outer);
    }

    /// Returns how far the box has really gone.
    pub(super) fn scroll_by(&mut self, ui: &Ui, scroll: &Scroll, by: f32) -> f32 {
        let offset = (scroll.offset + by).clamp(0.0, scroll.most);
        if offset != scroll.offset {
            self.viewport.scrolled.insert(scroll.key.clone(), offset);
            ui.ctx().request_repaint();
        }
        offset - scroll.offset
    }

    /// Scrolls the boxes around a rectangle until it shows, and returns where in the window it will then be.
    pub(super) fn scroll_into_box(
        &mut self,
        ui: &Ui,
        pass: &Pass<'_>,
        within: Option<usize>,
        mut rect: layout::Rect,
    ) -> Rect {
        for (spot, scroll) in pass.scene.screen.frame.scrollers(within) {
            rect.height = rect.height.min(spot.rect.height);
            let air = ((spot.rect.height - rect.height) / 2.0).min(4.0);
            let (above, below) = (rect.y - air - spot.rect.y, rect.bottom() + air - spot.rect.bottom());
            rect.y -= self.scroll_by(ui, scroll, above.min(0.0) + below.max(0.0));
        }
        pass.at.rect(rect)
    }
}

/// Returns how far the bar was moved, and whether it has the focus.
fn bar(ui: &Ui, pass: &Pass<'_>, (number, index): (usize, usize), spot: &Spot, scroll: &Scroll) -> (f32, bool) {
    let (rect, scale) = (pass.at.rect(spot.rect), pass.at.scale);
    let track = rect.with_min_x(rect.right() - Scroll::GUTTER * scale);
    // The keyboard scrolls a box by moving through its controls, so only one without any needs a stop.
    let has_stops = pass.scene.controls.iter().any(|control| control.is_tab_stop && control.within == Some(index));
    let sense = if has_stops { Sense::CLICK | Sense::DRAG } else { Sense::click_and_drag() };
    let response = ui.interact(track, pass.view.id.with(("scroll", number)), sense);
    response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, format!("Scroll {}", spot.label).trim_end()));

    let length = (track.height() * spot.rect.height / (spot.rect.height + scroll.most)).max(SHORTEST_HANDLE);
    let travel = (track.height() - length).max(1.0);
    let top = track.top() + travel * scroll.offset / scroll.most;
    let handle = Rangef::new(top, top + length);
    let is_lit = response.hovered() || response.dragged() || response.has_focus();
    let ink = if response.has_focus() { pass.inks.focus } else { pass.inks.well };
    let groove = track.shrink2(vec2(scale * if is_lit { 1.0 } else { 1.5 }, 0.0)).translate(vec2(scale, 0.0));
    ui.painter().rect_filled(groove, 4.0, ink.gamma_multiply(0.12));
    let opacity = if is_lit { 0.9 } else { 0.55 };
    ui.painter().rect_filled(Rect::from_x_y_ranges(groove.x_range(), handle), 4.0, ink.gamma_multiply(opacity));
    if response.gained_focus() {
        ui.scroll_to_rect(rect, None);
    }

    let moved = match response.interact_pointer_pos() {
        // A press beside the handle brings it under the pointer.
        Some(pointer) if !handle.contains(pointer.y - response.drag_delta().y) => pointer.y - handle.center(),
        _ => response.drag_delta().y,
    };
    (moved * scroll.most / travel, response.has_focus())
}
