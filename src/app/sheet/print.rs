//! View/Print: the pages on a desk.

use egui::{Id, Key, Rect, Role, Sense, Ui, WidgetInfo, emath::GuiRounding as _, vec2};

use super::{
    MARGIN,
    paint::{Paints, Placement},
};
use crate::layout::{Pages, Paper};

/// The scale at which a page fills a window of this width, short of looking enlarged.
pub(super) fn fitting_scale(width: f32, paper: Paper) -> f32 {
    ((width - 3.0 * MARGIN) / paper.size().0).clamp(0.5, 1.5)
}

pub(super) fn show(ui: &mut Ui, id: Id, pages: &Pages, window_width: f32, scale: f32, paints: &mut Paints) {
    let sizes = pages.frames.iter().map(|frame| vec2(frame.width, frame.height));
    let Some(largest) = sizes.reduce(egui::Vec2::max) else { return };
    let pitch = largest * scale + vec2(MARGIN, MARGIN);
    let count = pages.frames.len();
    let across = (((window_width - MARGIN) / pitch.x) as usize).clamp(1, count);
    let size = vec2(across as f32, count.div_ceil(across) as f32) * pitch + vec2(MARGIN, MARGIN);
    let (_, desk) = ui.allocate_space(vec2(size.x.max(window_width), size.y));
    let corner = desk.min + vec2((desk.width() - size.x) / 2.0 + MARGIN, MARGIN);

    paints.trim(ui.ctx());
    for (index, frame) in pages.frames.iter().enumerate() {
        let origin = corner + vec2((index % across) as f32, (index / across) as f32) * pitch;
        let origin = origin.round_to_pixels(ui.pixels_per_point());
        paints.frame(ui, frame, Placement { origin, scale }, &[]);
        let rect = Rect::from_min_size(origin, vec2(frame.width, frame.height) * scale);
        let page = ui.interact(rect, id.with(("page", index)), Sense::hover());
        page.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Page {} of {count}", index + 1)));
    }
    if ui.memory(|memory| memory.focused().is_none()) {
        scroll_by_keys(ui, true);
    }
}

/// Page Up and Page Down scroll the area around `ui`; with `all_keys`, so do the arrows, Home and End.
pub(super) fn scroll_by_keys(ui: &Ui, all_keys: bool) {
    let (page, whole) = (ui.clip_rect().height() * 0.9, ui.min_rect().height());
    let keys = [
        (Key::PageUp, page),
        (Key::PageDown, -page),
        (Key::ArrowUp, 48.0),
        (Key::ArrowDown, -48.0),
        (Key::Home, whole),
        (Key::End, -whole),
    ];
    for (key, distance) in keys.into_iter().take(if all_keys { keys.len() } else { 2 }) {
        if ui.input(|input| input.modifiers.is_none() && input.key_pressed(key)) {
            ui.scroll_with_delta(vec2(0.0, distance));
        }
    }
}
