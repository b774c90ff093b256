//! The small parts that bars, panes and prompts share.

use egui::{
    Align, Align2, Button, Color32, Context, Event, Frame, Id, Key, Label, Layout, Margin, Modifiers, Order, Popup,
    Response, RichText, Role, Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo,
    text::{CCursor, CCursorRange, LayoutJob},
    vec2,
};

use super::theme::{self, Icon, RADIUS, ROW, strong_font, tokens};
use crate::model::Diagnostic;

/// A button that shows only an icon; `name` is its tooltip and what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    glyph_button(ui, icon, name, ROW, tokens(ui).text_soft).on_hover_text(name)
}

/// The same at any size and in any colour, without the tooltip.
pub fn glyph_button(ui: &mut Ui, icon: Icon, name: &str, side: f32, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    paint_state(ui, &response, false);
    let font = theme::icon_font((side * 0.6).max(13.0));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon.unicode(), font, color);
    response
}

/// The fill of something hovered or selected, and the ring of something focused.
pub fn paint_state(ui: &Ui, response: &Response, selected: bool) {
    let tokens = tokens(ui);
    if selected || response.hovered() {
        ui.painter().rect_filled(response.rect, RADIUS, if selected { tokens.accent_wash } else { tokens.hover });
    }
    paint_focus(ui, response);
}

pub fn paint_focus(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, RADIUS, Stroke::new(1.5, tokens(ui).accent), StrokeKind::Inside);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

pub fn button(ui: &mut Ui, icon: Icon, text: &str) -> Response {
    ui.add(Button::new((theme::icon(icon).color(tokens(ui).text_soft), text))).accessible_name(text)
}

/// The one button of a page or prompt that most people want.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let tokens = tokens(ui);
    let label = RichText::new(text).font(strong_font(13.0)).color(tokens.on_accent);
    let response = ui.add(Button::new(label).fill(tokens.accent).stroke(Stroke::new(1.0, tokens.accent)));
    if response.has_focus() || response.hovered() {
        let strength = if response.has_focus() { 1.0 } else { 0.4 };
        let ring = Stroke::new(1.5, tokens.accent.gamma_multiply(strength));
        ui.painter().rect_stroke(response.rect.expand(1.5), RADIUS + 2, ring, StrokeKind::Outside);
    }
    response
}

/// An on/off switch, of this colour while it is on.
pub fn switch(ui: &mut Ui, on: bool, color: Color32, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(32.0, 22.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Switch, ui.is_enabled(), on, name));
    let (tokens, track) = (tokens(ui), rect.shrink2(vec2(3.0, 4.0)));
    ui.painter().rect_filled(track, 7, if on { color } else { tokens.border });
    let (knob, color) = match on {
        true => (track.right_center() - vec2(7.0, 0.0), tokens.on_accent),
        false => (track.left_center() + vec2(7.0, 0.0), tokens.text_faint),
    };
    ui.painter().circle_filled(knob, 4.5, color);
    paint_focus(ui, &response);
    response
}

/// One of a few choices side by side. Returns the one that was clicked.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[(T, &str)], width: f32) -> Option<T> {
    let tokens = tokens(ui);
    let (whole, _) = ui.allocate_exact_size(vec2(width * choices.len() as f32 + 4.0, ROW + 2.0), Sense::hover());
    ui.painter().rect_filled(whole, RADIUS + 2, tokens.backdrop);
    let mut clicked = None;
    for (index, &(choice, name)) in choices.iter().enumerate() {
        let rect = egui::Rect::from_min_size(whole.min + vec2(2.0 + width * index as f32, 2.0), vec2(width, ROW - 2.0));
        let (response, chosen) = (ui.interact(rect, ui.make_persistent_id(name), Sense::click()), choice == current);
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), chosen, name));
        if chosen {
            ui.painter().rect(rect, RADIUS, tokens.raised, Stroke::new(1.0, tokens.border), StrokeKind::Inside);
        }
        let (font, color) = match chosen {
            true => (strong_font(13.0), tokens.accent),
            false => {
                (egui::FontId::proportional(13.0), if response.hovered() { tokens.text } else { tokens.text_soft })
            }
        };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, name, font, color);
        paint_focus(ui, &response);
        clicked = clicked.or(response.clicked().then_some(choice));
    }
    clicked
}

/// The heading of one page of a pane, with a count if there is anything to count.
pub fn page_tab(ui: &mut Ui, name: &str, count: usize, badge: Color32, shown: bool) -> Response {
    let tokens = tokens(ui);
    let color = if shown { tokens.text } else { tokens.text_faint };
    let text = ui.painter().layout_no_wrap(name.to_owned(), strong_font(12.5), color);
    let number = (count > 0).then(|| ui.painter().layout_no_wrap(count.to_string(), strong_font(11.0), tokens.surface));
    let extra = number.as_ref().map_or(0.0, |number| number.size().x + 16.0);
    let (rect, response) = ui.allocate_exact_size(vec2(text.size().x + 16.0 + extra, 32.0), Sense::click());
    let spoken = || if count > 0 { format!("{name} ({count})") } else { name.to_owned() };
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, shown, spoken()));
    if shown || response.hovered() {
        let line = Stroke::new(2.0, if shown { tokens.accent } else { tokens.border });
        ui.painter().hline(rect.x_range().shrink(6.0), rect.bottom() - 1.0, line);
    }
    ui.painter().galley(rect.left_center() + vec2(8.0, -text.size().y / 2.0), text, color);
    if let Some(number) = number {
        let pill = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(8.0, 0.0), vec2(extra - 6.0, 16.0));
        ui.painter().rect_filled(pill, 8, badge);
        ui.painter().galley(pill.center() - number.size() / 2.0, number, color);
    }
    paint_focus(ui, &response);
    response
}

/// An icon that only decorates, and that screen readers pass over.
pub fn glyph(ui: &mut Ui, icon: Icon, size: f32, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(size, size + 2.0), Sense::hover());
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon.unicode(), theme::icon_font(size), color);
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(12.0);
    let text = RichText::new(title.to_uppercase()).font(strong_font(10.5)).extra_letter_spacing(0.7);
    ui.label(text.color(tokens(ui).text_faint));
}

/// Small print.
pub fn note(ui: &mut Ui, text: &str) -> Response {
    ui.add(Label::new(with_code(text, 11.5, tokens(ui).text_faint)).wrap())
}

/// A message with its `quoted names` set as code.
pub fn with_code(text: &str, size: f32, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let is_paired = text.matches('`').count().is_multiple_of(2);
    for (index, part) in text.split(|letter| letter == '`' && is_paired).enumerate() {
        let font = if index % 2 == 0 { egui::FontId::proportional(size) } else { egui::FontId::monospace(size - 0.5) };
        job.append(part, 0.0, egui::TextFormat { valign: Align::Center, ..egui::TextFormat::simple(font, color) });
    }
    job
}

/// What a pane says while it has nothing to show.
pub fn empty(ui: &mut Ui, icon: Icon, title: &str, advice: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space(12.0);
        glyph(ui, icon, 22.0, tokens(ui).text_faint);
        ui.label(RichText::new(title).font(strong_font(13.0)).color(tokens(ui).text_soft));
        note(ui, advice);
    });
}

/// A tinted box across the pane.
pub fn banner(ui: &mut Ui, fill: Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(fill).corner_radius(RADIUS).inner_margin(Margin::symmetric(10, 8)).show(ui, |ui| {
        ui.take_available_width();
        contents(ui);
    });
}

/// A problem with its cause, its file and place, and its hint.
pub fn problem(ui: &mut Ui, problem: &Diagnostic) {
    let tokens = tokens(ui);
    let (icon, color) =
        if problem.is_error() { (Icon::CircleAlert, tokens.error) } else { (Icon::TriangleAlert, tokens.warning) };
    ui.horizontal_top(|ui| {
        glyph(ui, icon, 14.0, color);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(with_code(&sentence(&problem.message), 13.0, tokens.text)).wrap().selectable(true));
            if let Some(hint) = &problem.hint {
                ui.add(Label::new(with_code(&sentence(hint), 12.0, tokens.text_soft)).wrap().selectable(true));
            }
            let place = problem.at.to_string();
            if !place.is_empty() {
                let place = RichText::new(place).monospace().size(11.0).color(tokens.text_faint);
                ui.add(Label::new(place).wrap().selectable(true));
            }
        });
    });
}

/// A message with a capital, unless it starts with a path such as `hp.max:`.
pub fn sentence(text: &str) -> String {
    let is_word = text.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
    let mut letters = text.chars();
    match letters.next().filter(|_| is_word) {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => text.to_owned(),
    }
}

/// A line with each run of Hebrew or Arabic words turned round: egui shapes them, but sets words left to right.
pub fn in_display_order(line: &str) -> String {
    let is_leftward = |word: &str| word.starts_with(|letter| matches!(letter, '\u{590}'..='\u{8FF}'));
    let mut words: Vec<_> = line.split(' ').collect();
    words.chunk_by_mut(|a, b| is_leftward(a) && is_leftward(b)).for_each(<[_]>::reverse);
    words.join(" ")
}

/// Lays out `contents` from the right edge of the current line.
pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// A line of a form: the name in a column of its own, then the controls.
pub fn labelled<R>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let line = |ui: &mut Ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(70.0, ROW), Sense::hover());
        let font = egui::FontId::proportional(12.5);
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, font, tokens(ui).text_soft);
        ui.vertical(contents).inner
    };
    ui.horizontal_top(line).inner
}

/// The arrow that opens and closes a branch of a tree.
pub fn twisty(ui: &mut Ui, open: bool, name: &str) -> Response {
    let (icon, verb) = if open { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronRight, "Expand") };
    glyph_button(ui, icon, &format!("{verb} {name}"), 20.0, tokens(ui).text_faint)
}

pub fn is_unfolded(ui: &mut Ui, title: &str) -> bool {
    let id = ui.make_persistent_id(title);
    let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        open ^= twisty(ui, open, &title.to_lowercase()).clicked();
        open ^= ui.add(Label::new(RichText::new(title).weak()).truncate().sense(Sense::CLICK)).clicked();
    });
    ui.data_mut(|data| data.insert_temp(id, open));
    open
}

/// Opens that fold, before it is drawn.
pub fn unfold(ui: &Ui, title: &str) {
    let id = ui.make_persistent_id(title);
    ui.data_mut(|data| data.insert_temp(id, true));
}

pub fn combo_arrow(ui: &Ui, rect: egui::Rect, _: &egui::style::WidgetVisuals, _: bool) {
    let (arrow, font) = (Icon::ChevronDown.unicode(), theme::icon_font(15.0));
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, arrow, font, tokens(ui).text_faint);
}

/// Closes a list or a menu out of which Tab has taken the keyboard. egui would leave it open, over what has the focus.
pub fn close_list_left_behind(ctx: &Context) {
    let (id, pass) = (Id::unique("last tab"), ctx.cumulative_pass_nr());
    if ctx.input(|input| input.key_pressed(Key::Tab)) && Popup::is_any_open(ctx) {
        ctx.data_mut(|data| data.insert_temp(id, pass));
    }
    // Shift+Tab moves the focus only in the next pass.
    let has_tabbed = ctx.data(|data| data.get_temp::<u64>(id)).is_some_and(|tabbed| pass <= tabbed + 1);
    let focused = ctx.memory(|memory| memory.focused()).filter(|_| has_tabbed);
    let Some(layer) = focused.and_then(|id| ctx.read_response(id)).map(|response| response.layer_id) else { return };
    if layer.order != Order::Foreground || ctx.memory(|memory| memory.top_modal_layer()) == Some(layer) {
        Popup::close_all(ctx);
        ctx.request_repaint();
    }
}

/// Those of the click or key itself, which may have been let go by the end of the frame.
pub fn held_keys(ui: &Ui) -> Modifiers {
    let of_event = |event: &Event| match event {
        Event::PointerButton { modifiers, .. } | Event::Key { key: Key::Enter | Key::Space, modifiers, .. } => {
            Some(*modifiers)
        }
        _ => None,
    };
    ui.input(|input| input.events.iter().find_map(of_event).unwrap_or(input.modifiers))
}

/// Selects a box's text, so that what is typed next replaces it.
pub fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
}

pub fn search_box<'a>(ui: &Ui, text: &'a mut String) -> TextEdit<'a> {
    TextEdit::singleline(text).prefix(theme::icon(Icon::Search).size(13.0).color(tokens(ui).text_faint))
}

/// Whether this key has just taken the keyboard from the box.
pub fn left_by(ui: &Ui, input: &Response, key: Key) -> bool {
    input.lost_focus() && ui.input(|input| input.key_pressed(key))
}

/// Says how many of `count` lines are not among the first `shown`.
pub fn and_more(ui: &mut Ui, count: usize, shown: usize) {
    if count > shown {
        note(ui, &format!("And {} more.", count - shown));
    }
}

/// Leaves room for an icon at the end of the line.
pub fn beside_button<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.spacing_mut().item_spacing.x = 2.0;
    let narrower = |ui: &mut Ui| {
        ui.set_width((ui.available_width() - ROW - 2.0).max(0.0));
        contents(ui)
    };
    ui.vertical(narrower).inner
}
