//! Help for the formula box that has the focus: completion, its live value, and names picked from the sheet.
//!
//! A box knows no sheet. It leaves what it holds in egui's memory, [`assist`] answers there once everything has been
//! drawn, and the box acts on the answer in the next frame.

use std::ops::Range;

use egui::{
    Align2, Area, Context, Event, FontId, Frame, Id, Key, Modifiers, Order, Rect, Response, Role, Sense, TextEdit, Ui,
    WidgetInfo,
    text::{CCursor, CCursorRange},
    text_edit::TextEditOutput,
    vec2,
};

use super::complete::{Offer, Typed, list_of};
use crate::{
    app::{
        selection::example_cell,
        tab::Request,
        theme::tokens,
        widgets::{note, paint_state},
    },
    console::show,
    engine::{FieldId, Place, Prop, State},
    formula::{Node, Value, parse, same_text},
    model::first_words,
};

#[derive(Clone, Default)]
struct Shared {
    /// The field whose formulas are being drawn just now.
    scope: Option<FieldId>,
    /// Those boxes name a place, and hold a formula only after `=`.
    holds_paths: bool,
    /// Left by the box in this frame.
    focused: Option<Focused>,
    session: Option<Session>,
}

#[derive(Clone)]
struct Focused {
    rect: Rect,
    scope: Option<FieldId>,
    holds_path: bool,
}

/// What lasts while one box keeps the focus.
#[derive(Clone)]
pub(super) struct Session {
    id: Id,
    text: String,
    /// The selected bytes.
    cursor: Range<usize>,
    /// The sheet's revision that the answers below are for; `None` once the text or the cursor has changed.
    answered: Option<u64>,
    /// Something has been typed since the list was last closed.
    wants_list: bool,
    /// The list was asked for by its key, and so is shown before anything is typed.
    is_asked: bool,
    offers: Vec<Offer>,
    /// Where the arrow keys have gone. Until they are used, Enter belongs to the form.
    chosen: Option<usize>,
    /// Tab came in one frame with letters, and so means the list that those will give.
    owes_completion: bool,
    list_rect: Rect,
    pub value: Option<String>,
    pub usage: Option<&'static str>,
    /// The pointer is down elsewhere, and the box keeps the focus until it is known whether a name was picked.
    pick: Option<Pick>,
    insertion: Option<(Range<usize>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pick {
    Awaited,
    Made,
}

fn shared<R>(ctx: &Context, work: impl FnOnce(&mut Shared) -> R) -> R {
    ctx.data_mut(|data| work(data.get_temp_mut_or_default(Id::unique("formula help"))))
}

/// Draws boxes that hold formulas of this field, and so can name the columns beside it.
pub fn in_scope<R>(ui: &mut Ui, field: Option<FieldId>, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let outer = shared(ui.ctx(), |shared| std::mem::replace(&mut shared.scope, field));
    let drawn = contents(ui);
    shared(ui.ctx(), |shared| shared.scope = outer);
    drawn
}

/// Draws boxes that name a place, and so are offered no functions.
pub fn for_paths<R>(ui: &mut Ui, holds_paths: bool, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let outer = shared(ui.ctx(), |shared| std::mem::replace(&mut shared.holds_paths, holds_paths));
    let drawn = contents(ui);
    shared(ui.ctx(), |shared| shared.holds_paths = outer);
    drawn
}

impl Session {
    /// Takes up the box's session, if it has the focus or has just been given a name.
    pub fn resume(ui: &Ui, id: Id) -> Option<Self> {
        let known = shared(ui.ctx(), |shared| shared.session.take_if(|session| session.id == id));
        let is_busy = known.as_ref().is_some_and(|known| known.pick.is_some() || known.insertion.is_some());
        (is_busy || ui.memory(|memory| memory.has_focus(id))).then(|| {
            known.unwrap_or(Self {
                id,
                text: String::new(),
                cursor: 0..0,
                answered: None,
                wants_list: false,
                is_asked: false,
                offers: Vec::new(),
                chosen: None,
                owes_completion: false,
                list_rect: Rect::NOTHING,
                value: None,
                usage: None,
                pick: None,
                insertion: None,
            })
        })
    }

    pub fn has_list(&self) -> bool {
        !self.offers.is_empty()
    }

    fn typed(&self) -> Typed<'_> {
        Typed::new(&self.text, self.cursor.start)
    }

    fn close_list(&mut self) {
        (self.wants_list, self.is_asked, self.chosen, self.list_rect) = (false, false, None, Rect::NOTHING);
        self.offers.clear();
    }

    fn accept(&mut self, offer: usize) {
        self.insertion = self.offers.get(offer).map(|offer| (self.typed().word, offer.text.clone()));
        self.close_list();
    }

    /// Takes the keys and clicks that are meant for the list or the sheet. True if that has changed the text.
    pub fn before_box(&mut self, ui: &Ui, text: &mut String) -> bool {
        let take = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let (count, pressed) = (self.offers.len(), |key| take(Modifiers::NONE, key));
        if take(Modifiers::CTRL, Key::Space) {
            (self.wants_list, self.is_asked, self.answered) = (true, true, None);
        } else if count > 0 && !ui.input(|input| input.modifiers.shift) {
            let at = self.chosen.unwrap_or_default();
            let has_letters = ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))));
            if pressed(Key::ArrowDown) {
                self.chosen = Some((at + 1) % count);
            } else if pressed(Key::ArrowUp) {
                self.chosen = Some((at + count - 1) % count);
            } else if has_letters && pressed(Key::Tab) {
                self.owes_completion = true;
            } else if pressed(Key::Tab) || (self.chosen.is_some() && pressed(Key::Enter)) {
                self.accept(at);
            } else if pressed(Key::Escape) || ui.input(|input| input.key_pressed(Key::Enter)) {
                self.close_list();
            }
        }
        let Some((bytes, name)) = self.insertion.take().filter(|_| *text == self.text) else { return false };
        text.replace_range(bytes.clone(), &name);
        let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
        let end = CCursor::new(text[..bytes.start + name.len()].chars().count());
        state.cursor.set_char_range(Some(CCursorRange::one(end)));
        state.store(ui.ctx(), self.id);
        ui.memory_mut(|memory| memory.request_focus(self.id));
        true
    }

    /// Notes what the box holds now, for [`assist`].
    pub fn after_box(mut self, ui: &Ui, text: &str, output: &TextEditOutput) {
        let response = &output.response.response;
        self.hold_focus(ui, response);
        if !response.has_focus() {
            return;
        }
        let byte = |letters: usize| text.char_indices().nth(letters).map_or(text.len(), |(byte, _)| byte);
        let letters = output.state.cursor.char_range().map(|range| range.as_sorted_char_range());
        let cursor = letters.map_or(text.len()..text.len(), |range| byte(range.start.0)..byte(range.end.0));
        if self.text != text || (self.cursor != cursor && self.pick.is_none()) {
            self.close_list();
            (self.text, self.cursor) = (text.to_owned(), cursor);
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            (self.wants_list, self.answered) = (response.changed() && !is_entered, None);
        }
        shared(ui.ctx(), |shared| {
            let holds_path = shared.holds_paths && !text.trim_start().starts_with('=');
            shared.focused = Some(Focused { rect: response.rect, scope: shared.scope, holds_path });
            shared.session = Some(self);
        });
    }

    /// As in a spreadsheet, a click picks a name only where the formula is waiting for one.
    fn hold_focus(&mut self, ui: &Ui, response: &Response) {
        let press = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed()));
        if let Some(press) = press.filter(|_| !response.contains_pointer() && self.answered.is_some()) {
            let typed = self.typed();
            let is_waiting = typed.start().is_empty() && typed.wants_value();
            let is_all_selected = self.cursor.len() == self.text.len() && !self.text.is_empty();
            if (is_waiting && !is_all_selected) || self.list_rect.contains(press) {
                self.pick = Some(Pick::Awaited);
            }
        }
        if self.pick.is_some() && !response.has_focus() {
            match ui.ctx().text_edit_focused() {
                true => self.pick = None,
                false => response.request_focus(),
            }
        }
    }

    fn answer(&mut self, state: &State, scope: Option<FieldId>, is_path: bool) {
        let typed = self.typed();
        let has_begun = !typed.start().is_empty() || self.text[..self.cursor.start].ends_with(['.', '(']);
        let wanted = self.wants_list && (has_begun || self.is_asked);
        let mut offers = if wanted { typed.offers(state, scope, is_path) } else { Vec::new() };
        // After a bracket only the few tables are worth showing unasked, and a finished word needs no list.
        let is_noise = typed.start().is_empty() && typed.wants_value() && offers.iter().any(|o| o.about != "table");
        let is_done = offers.split_first().is_some_and(|(first, rest)| {
            // A field's whole name is not taken for the start of a function's.
            let mut rivals = rest.iter().filter(|next| next.cell.is_some() || first.cell.is_none());
            same_text(&first.text, typed.start()) && !rivals.any(|next| next.text.starts_with(typed.start()))
        });
        if !self.is_asked && (is_noise || is_done) {
            offers.clear();
        }
        (self.usage, self.offers) = (typed.usage(), offers);
        self.value = live_value(state, &self.text, scope);
        if std::mem::take(&mut self.owes_completion) {
            self.accept(0);
        }
    }

    fn show_list(&mut self, ui: &Ui, under: Rect) {
        const LINE: f32 = 22.0;
        let (screen, height) = (ui.ctx().content_rect(), LINE * (self.offers.len() + 2) as f32);
        let (pivot, at) = match under.bottom() + height > screen.bottom() {
            true => (Align2::LEFT_BOTTOM, under.left_top() - vec2(0.0, 2.0)),
            false => (Align2::LEFT_TOP, under.left_bottom() + vec2(0.0, 2.0)),
        };
        let area = Area::new(Id::unique("completions")).order(Order::Tooltip).sense(Sense::CLICK).fade_in(false);
        let shown = area.pivot(pivot).fixed_pos(at).show(ui.ctx(), |ui| {
            let list = Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.set_width(340.0);
                let mut clicked = None;
                for (index, offer) in self.offers.iter().enumerate() {
                    let is_chosen = index == self.chosen.unwrap_or_default();
                    clicked = clicked.or(offer_line(ui, offer, LINE, is_chosen).then_some(index));
                }
                ui.add_space(3.0);
                note(ui, "  Tab completes · ↑ ↓ choose · Esc closes");
                clicked
            });
            list.inner
        });
        self.list_rect = shown.response.rect;
        if let Some(index) = shown.inner {
            self.accept(index);
            self.pick = Some(Pick::Made);
        }
    }
}

fn offer_line(ui: &mut Ui, offer: &Offer, height: f32, is_chosen: bool) -> bool {
    let (theme, (rect, response)) =
        (tokens(ui), ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK));
    let spoken = || format!("Complete {}: {} {}", offer.text, offer.about, offer.value).trim_end().to_owned();
    response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_chosen, spoken()));
    paint_state(ui, &response, is_chosen);
    let (rect, code) = (rect.shrink2(vec2(6.0, 0.0)), FontId::monospace(12.0));
    let value = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, &offer.value, code.clone(), theme.text);
    let painter = ui.painter_at(rect.with_max_x(value.left() - 8.0));
    let name = offer.text.trim_end_matches('(');
    let name = painter.text(rect.left_center(), Align2::LEFT_CENTER, name, code, theme.accent);
    let at = name.right_center() + vec2(10.0, 0.0);
    painter.text(at, Align2::LEFT_CENTER, &offer.about, FontId::proportional(12.0), theme.text_soft);
    response.clicked()
}

/// What a formula comes to, unless it is a bare value or cannot be worked out here.
fn live_value(state: &State, text: &str, scope: Option<FieldId>) -> Option<String> {
    parse(text).ok().filter(|syntax| !matches!(syntax.node, Node::Literal(_)))?;
    let program = state.program();
    let field =
        scope.map(|field| if list_of(program, field) == Some(field) { program.name_column(field) } else { field });
    let value = match field.and_then(|field| example_cell(state, field.into())) {
        Some(cell) => state.evaluate_for(text, cell),
        None => state.evaluate(text),
    };
    (!matches!(value, Value::Error(_))).then(|| first_words(&show(state, &value), 60))
}

/// How a formula of the field `scope` names a place.
fn name_of(state: &State, place: Place, scope: Option<FieldId>) -> String {
    let (program, field) = (state.program(), &state.program()[place.field]);
    let list = scope.and_then(|scope| list_of(program, scope));
    match list.and_then(|list| program.column(list, &field.id)) {
        Some(column) if column == place.field => field.id.to_string(),
        Some(_) if field.list.is_none() => format!("sheet.{}", field.id),
        // A template's formula is for every character, and another character has other rows.
        _ => program.formula_path(place.field, Prop::Value),
    }
}

/// Answers the focused formula box. A field that was clicked for its name is taken out of the `requests`.
///
/// `scope` is for a box that was drawn [`in_scope`] of no field.
pub fn assist(ui: &Ui, state: &State, scope: Option<FieldId>, requests: &mut Vec<Request>) {
    let taken = shared(ui.ctx(), |shared| shared.focused.take().zip(shared.session.take()));
    let Some((focused, mut session)) = taken else { return };
    let scope = focused.scope.or(scope);
    if session.answered.replace(state.revision()) != Some(state.revision()) {
        session.answer(state, scope, focused.holds_path);
        ui.ctx().request_repaint();
    }
    if session.has_list() {
        session.show_list(ui, focused.rect);
    }
    if session.pick.is_some() {
        for request in requests.extract_if(.., |request| matches!(request, Request::Select(_))) {
            if let (Request::Select(place), Some(Pick::Awaited)) = (request, session.pick) {
                let needs_space = session.text[..session.cursor.start].ends_with(char::is_alphanumeric);
                let name = format!("{}{}", if needs_space { " " } else { "" }, name_of(state, place, scope));
                (session.insertion, session.pick) = (Some((session.cursor.clone(), name)), Some(Pick::Made));
            }
        }
        if !ui.input(|input| input.pointer.any_down()) {
            if session.pick.take() == Some(Pick::Awaited) {
                ui.memory_mut(|memory| memory.surrender_focus(session.id));
            } else {
                ui.memory_mut(|memory| memory.request_focus(session.id));
            }
            ui.ctx().request_repaint();
        }
    }
    if session.insertion.is_some() {
        ui.ctx().request_repaint();
    }
    shared(ui.ctx(), |shared| shared.session = Some(session));
}
