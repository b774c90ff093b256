//! View/Print: the pages on a desk.

use egui::{Id, Key, Rect, Role, Sense, Ui, WidgetInfo, emath::GuiRounding as _, vec2};

use super::{
    MARGIN,
    breaks::{self, Change},
    paint::{Inks, Paints, Placement},
};
use crate::{
    app::{
        theme::{Icon, tokens},
        widgets::empty,
    },
    engine::{Edit, State},
    layout::Pages,
    model::PageRanges,
};

/// How the pages are shown.
pub(super) struct Desk<'a> {
    pub id: Id,
    pub width: f32,
    pub scale: f32,
    pub inks: Inks,
    /// The pages outside them are veiled.
    pub ranges: Option<&'a PageRanges>,
}

/// The scale at which a page fills a window of this width, short of looking enlarged.
pub(super) fn fitting_scale(width: f32, pages: &Pages) -> f32 {
    let widest = pages.frames.iter().map(|frame| frame.width).fold(1.0, f32::max);
    ((width - 3.0 * MARGIN) / widest).clamp(0.2, 1.5)
}

/// Returns the edit that moves a page break, if one was moved.
pub(super) fn show(ui: &mut Ui, state: &State, pages: &Pages, desk: &Desk, paints: &mut Paints) -> Option<Edit> {
    let Desk { id, width: window_width, scale, inks, ranges } = *desk;
    let sizes = pages.frames.iter().map(|frame| vec2(frame.width, frame.height));
    let Some(largest) = sizes.reduce(egui::Vec2::max) else {
        empty(ui, Icon::FileX, "Nothing to print", "Tick a section, or a list of cards that has rows.");
        return None;
    };
    let pitch = largest * scale + vec2(MARGIN, MARGIN);
    let count = pages.frames.len();
    let across = (((window_width - MARGIN) / pitch.x) as usize).clamp(1, count);
    let size = vec2(across as f32, count.div_ceil(across) as f32) * pitch + vec2(MARGIN, MARGIN);
    let (_, desk) = ui.allocate_space(vec2(size.x.max(window_width), size.y));
    let corner = desk.min + vec2((desk.width() - size.x) / 2.0 + MARGIN, MARGIN);

    paints.trim(ui.ctx());
    let mut places = Vec::new();
    for (index, frame) in pages.frames.iter().enumerate() {
        let origin = corner + vec2((index % across) as f32, (index / across) as f32) * pitch;
        let origin = origin.round_to_pixels(ui.pixels_per_point());
        paints.frame(ui, frame, Placement { origin, scale }, &[]);
        let rect = Rect::from_min_size(origin, vec2(frame.width, frame.height) * scale);
        let page = ui.interact(rect, id.with(("page", index)), Sense::hover());
        let is_printed = ranges.is_none_or(|ranges| ranges.contains(frame.number));
        let name = || format!("Page {} of {count}{}", index + 1, if is_printed { "" } else { ", not printed" });
        page.widget_info(|| WidgetInfo::labeled(Role::Image, true, name()));
        if !is_printed {
            ui.painter().rect_filled(rect, 0, tokens(ui).backdrop.gamma_multiply(0.75));
        }
        places.push((Placement { origin, scale }, rect));
    }
    let mut edit = None;
    for line in &pages.breaks {
        if let Some(change) =
            breaks::show(ui, id.with(("break", line.page)), line, &places, inks, state.lock().is_none())
        {
            let to = if let Change::Move(stop) = change { Some(stop) } else { None };
            edit = Some(Edit::Print(pages.move_break(state.print_setup().clone(), line, to).into()));
        }
    }
    if ui.memory(|memory| memory.focused().is_none()) {
        scroll_by_keys(ui, true);
    }
    edit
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
