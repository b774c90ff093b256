//! The lines at which pages break, and moving them by pointer or keyboard.

use egui::{
    Align2, CursorIcon, EventFilter, Id, Key, Modifiers, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};

use super::paint::{Inks, Placement};
use crate::{
    app::{
        theme::{Icon, icon_font, strong_font},
        widgets::in_display_order,
    },
    layout::{BreakLine, Point, Stop},
    model::first_words,
};

const ADVICE: &str = "Drag it, or press Up or Down and then Enter. Delete leaves it to the layout again.";
/// How near to the edge of the view a drag scrolls it.
const EDGE: f32 = 30.0;

pub(super) enum Change<'a> {
    Move(&'a Stop),
    Reset,
}

/// Draws a page's break. `pages` are the places of all pages, each with its box.
pub(super) fn show<'a>(
    ui: &mut Ui,
    id: Id,
    line: &'a BreakLine,
    pages: &[(Placement, Rect)],
    inks: Inks,
    is_movable: bool,
) -> Option<Change<'a>> {
    let height_of = |page: usize, y: f32| pages[page - 1].0.point(Point::new(0.0, y)).y;
    let (page, y) = (pages[line.page - 1].1, height_of(line.page, line.room.bottom() + 2.5));
    let is_movable = is_movable && !line.stops.is_empty();
    let strip = Rect::from_x_y_ranges(page.x_range(), y - 8.0..=y + 8.0);
    let handle = ui.interact(strip, id, if is_movable { Sense::click_and_drag() } else { Sense::hover() });
    let name = format!("Page break after page {}{}", line.page, if line.moved.is_some() { ", moved" } else { "" });
    handle.widget_info(|| WidgetInfo::labeled(Role::Splitter, is_movable, &name));

    let was_aimed = ui.data(|data| data.get_temp::<Option<usize>>(id)).flatten().filter(|it| *it < line.stops.len());
    let (mut aimed, mut change) = (None, None);
    if handle.drag_stopped() {
        change = was_aimed
            .filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)))
            .map(|it| Change::Move(&line.stops[it]));
    } else if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
        let distance = |page: Rect, y: f32| Rect::from_x_y_ranges(page.x_range(), y..=y).distance_to_pos(pointer);
        let stops = line.stops.iter().map(|stop| distance(pages[stop.page - 1].1, height_of(stop.page, stop.y)));
        let nearest = stops.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        aimed = nearest.filter(|(_, away)| *away < distance(page, y)).map(|(index, _)| index);
        scroll_near_edge(ui, pointer);
    } else if handle.has_focus() {
        (aimed, change) = by_keys(ui, &handle, line, was_aimed);
    }
    if handle.clicked() {
        handle.request_focus();
    }
    if handle.double_clicked() && line.moved.is_some() {
        change = Some(Change::Reset);
    }
    ui.data_mut(|data| data.insert_temp(id, aimed));

    let is_in_hand = is_movable && (handle.hovered() || handle.has_focus() || handle.dragged());
    if is_movable || !line.is_last {
        draw(ui, page, y, Stroke::new(if is_in_hand { 2.0 } else { 1.0 }, inks.focus), line.moved.is_none());
    }
    if is_movable {
        // In the margin, where it covers nothing.
        let grip = Rect::from_center_size(pos2(page.left() + 4.0, y), vec2(22.0, 14.0));
        ui.painter().rect_filled(grip, 4, inks.focus);
        ui.painter().text(
            grip.center(),
            Align2::CENTER_CENTER,
            Icon::GripHorizontal.unicode(),
            icon_font(13.0),
            inks.field,
        );
    }
    if is_in_hand && aimed.is_none() {
        let words = match &line.moved {
            Some(_) => "Moved page break",
            None if line.is_last => "Move up to add a page break",
            None => "Page break",
        };
        tag(ui, pos2(page.center().x, y), words, inks);
    }
    if let Some(stop) = aimed.map(|index| &line.stops[index]) {
        let (page, y) = (pages[stop.page - 1].1, height_of(stop.page, stop.y - 1.0));
        let fitted = if stop.page > line.page { format!(", fitted on page {}", line.page) } else { String::new() };
        let words = format!("Break {}{fitted}", first_words(&stop.words, 48));
        draw(ui, page, y, Stroke::new(2.0, inks.focus), false);
        let tag = tag(ui, pos2(page.center().x, y), &words, inks);
        ui.interact(tag, id.with("aim"), Sense::hover()).widget_info(|| WidgetInfo::labeled(Role::Label, true, &words));
        if aimed != was_aimed && !handle.dragged() {
            ui.scroll_to_rect(tag.expand(EDGE), None);
        }
    }
    if handle.gained_focus() {
        handle.scroll_to_me(None);
    }
    if is_movable {
        handle.on_hover_and_drag_cursor(CursorIcon::ResizeVertical).on_hover_text_at_pointer(ADVICE);
    }
    change
}

/// The arrows aim at a stop, and Enter moves the break there.
fn by_keys<'a>(
    ui: &Ui,
    handle: &Response,
    line: &'a BreakLine,
    aimed: Option<usize>,
) -> (Option<usize>, Option<Change<'a>>) {
    let filter = EventFilter { vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(handle.id, filter));
    let count = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    // The break itself has its place among the stops.
    let own = line.stops.partition_point(|stop| stop.page == line.page);
    let from = aimed.map_or(own, |index| index + usize::from(index >= own));
    let to = (from + count(Key::ArrowDown)).saturating_sub(count(Key::ArrowUp)).min(line.stops.len());
    let aimed = (to != own).then(|| to - usize::from(to > own));
    match aimed {
        Some(index) if count(Key::Enter) > 0 => (None, Some(Change::Move(&line.stops[index]))),
        _ if count(Key::Delete) + count(Key::Backspace) > 0 => (None, line.moved.as_ref().map(|_| Change::Reset)),
        _ => (aimed, None),
    }
}

fn scroll_near_edge(ui: &Ui, pointer: Pos2) {
    let view = ui.clip_rect().shrink(EDGE);
    let beyond = pointer.y - pointer.y.clamp(view.top(), view.bottom().max(view.top()));
    if beyond != 0.0 {
        ui.scroll_with_delta_animation(
            vec2(0.0, -beyond.clamp(-EDGE, EDGE) / 2.0),
            egui::style::ScrollAnimation::none(),
        );
        ui.ctx().request_repaint();
    }
}

fn draw(ui: &Ui, page: Rect, y: f32, stroke: Stroke, is_dashed: bool) {
    let ends = [pos2(page.left(), y), pos2(page.right(), y)];
    if is_dashed {
        ui.painter().extend(Shape::dashed_line(&ends, stroke, 6.0, 4.0));
    } else {
        ui.painter().line_segment(ends, stroke);
    }
}

/// Words that stand on a line. Returns their box.
fn tag(ui: &Ui, at: Pos2, words: &str, inks: Inks) -> Rect {
    let text = ui.painter().layout_no_wrap(in_display_order(words), strong_font(11.0), inks.field);
    let tag = Align2::CENTER_BOTTOM.anchor_size(at, text.size() + vec2(14.0, 4.0));
    ui.painter().rect_filled(tag, 4, inks.focus);
    ui.painter().galley(tag.center() - text.size() / 2.0, text, inks.field);
    tag
}
