//! Text on its way into a field: the editor that covers the value, and what is kept when it is refused.

use egui::{
    Align, Align2, Context, EventFilter, FontId, Frame, Key, Modifiers, Rect, Response, Stroke, TextEdit, Ui,
    UiBuilder,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
    vec2,
};

use super::{
    action::rehearse,
    cell::Cell,
    control::Control,
    notice::Problem,
    paint::{Inks, Placement},
};
use crate::{
    engine::{Edit, Place, Prop, State},
    layout,
    model::FieldKind,
};

pub(super) struct Draft {
    pub place: Place,
    /// The value, or a counter's maximum.
    prop: Prop,
    /// What its box is called.
    name: String,
    pub text: String,
    /// What the editor opened with. Leaving that as it is changes nothing.
    original: String,
    pub problem: Option<Problem>,
    is_long: bool,
}

/// How the user left an editor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Enter,
    Escape,
    Elsewhere,
}

impl Draft {
    pub fn open(ctx: &Context, state: &State, control: &Control, place: Place, prop: Prop) -> Self {
        let text = as_typed(state, place, prop);
        let name = if prop == control.prop() { control.name.clone() } else { format!("{} maximum", control.name) };
        let is_long = control.lettering.is_some_and(|lettering| lettering.multiline)
            || Cell::new(state, place).kind == FieldKind::Text
            || text.contains('\n');
        // A short value is usually replaced, and a long one added to.
        let end = CCursor::new(text.chars().count());
        let mut editor = TextEditState::default();
        editor.cursor.set_char_range(Some(CCursorRange::two(if is_long { end } else { CCursor::new(0) }, end)));
        editor.store(ctx, control.id);
        Self { place, prop, name, original: text.clone(), text, problem: None, is_long }
    }

    /// Whether nothing has been typed, while the field has changed underneath.
    pub fn is_outdated(&self, state: &State) -> bool {
        self.text == self.original && self.original != as_typed(state, self.place, self.prop)
    }

    /// Says which text was refused and why, for where its box cannot be seen.
    pub fn refusal(&self) -> Option<String> {
        let why = self.problem.as_ref()?.message();
        Some(format!("{} did not take “{}”: {why}", self.name, self.text))
    }

    /// The edit that the text stands for, and the sheet after it; `None` if it is to change nothing.
    pub fn read(&self, state: &State, exit: Exit) -> Result<Option<(Edit, State)>, Problem> {
        // Enter on a computed value as it stands holds it there.
        let pins = exit == Exit::Enter && self.prop == Prop::Value && Cell::new(state, self.place).may_override();
        // Escape must not throw away a page of writing.
        if exit == Exit::Escape && !self.is_long || self.text == self.original && !pins {
            return Ok(None);
        }
        let (place, prop) = (self.place, self.prop);
        let edit = Edit::Set { place, prop, value: state.read_typed(place, prop, &self.text)? };
        let (after, _) = rehearse(state, &edit)?;
        Ok(Some((edit, after)))
    }

    /// Also returns where the text cursor is.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        control: &Control,
        at: Placement,
        paper: Rect,
        inks: Inks,
    ) -> (Response, Rect, Option<Exit>) {
        let had_focus = ui.memory(|memory| memory.has_focus(control.id));
        let enter = if self.is_long { Modifiers::COMMAND } else { Modifiers::NONE };
        let exit = ui.input_mut(|input| {
            let mut pressed = |modifiers, key| had_focus && input.consume_key(modifiers, key);
            let escape = pressed(Modifiers::NONE, Key::Escape).then_some(Exit::Escape);
            escape.or(pressed(enter, Key::Enter).then_some(Exit::Enter))
        });

        // The window's face is larger than most skins' at the same size.
        let size = (control.lettering.map_or(9.0, |lettering| lettering.size) * at.scale * 0.92).max(12.0).round();
        let font = FontId::proportional(size);
        let align = match control.lettering.map(|lettering| lettering.align) {
            _ if self.is_long => Align2::LEFT_TOP,
            Some(layout::Align::Start) => Align2::LEFT_CENTER,
            Some(layout::Align::End) => Align2::RIGHT_CENTER,
            _ => Align2::CENTER_CENTER,
        };
        let rect = self.room(ui, at.rect(control.rect), &font, align.x(), paper);
        let (fill, edge) =
            if self.problem.is_some() { (inks.error_fill, inks.error) } else { (inks.field, inks.focus) };
        let frame =
            Frame::new().fill(fill).stroke(Stroke::new(2.0, edge)).corner_radius(3).inner_margin(vec2(2.0, 0.0));
        let keys = EventFilter { tab: false, horizontal_arrows: true, vertical_arrows: self.is_long, escape: true };
        let editor = match self.is_long {
            true => TextEdit::multiline(&mut self.text).desired_rows(2),
            false => TextEdit::singleline(&mut self.text).return_key(None),
        };
        let editor = editor.id(control.id).font(font).text_color(inks.text).frame(frame).event_filter(keys);

        let mut child = ui.new_child(UiBuilder::new().id_salt(control.id).max_rect(rect));
        let visuals = child.visuals_mut();
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (inks.focus.gamma_multiply(0.25), inks.text);
        visuals.text_cursor.stroke.color = inks.text;
        let hint = if self.prop == Prop::Max { "Max" } else { "" };
        let shown =
            editor.hint_text(hint).align(align).desired_width(rect.width()).min_size(rect.size()).show(&mut child);
        let cursor = shown.cursor_range.map(|range| shown.galley.pos_from_cursor(range.primary));
        let cursor = cursor.map_or(rect, |cursor| cursor.translate(shown.galley_pos.to_vec2()));
        let response = shown.response.response;
        if control.within.is_none() {
            ui.expand_to_include_y(response.rect.bottom());
        }
        if response.changed() {
            self.problem = None;
        }
        (response.accessible_name(&self.name), cursor, exit)
    }

    /// The value's box, grown to hold what is typed and kept on the paper.
    fn room(&self, ui: &Ui, value: Rect, font: &FontId, align: Align, paper: Rect) -> Rect {
        let value = value.expand2(vec2(3.0, 1.0));
        let wanted = match self.is_long {
            true => 160.0,
            false => {
                let line = ui.painter().layout_no_wrap(self.text.clone(), font.clone(), egui::Color32::PLACEHOLDER);
                (line.size().x + 16.0).clamp(36.0, 420.0)
            }
        };
        let size = vec2(wanted.max(value.width()).min(paper.width()), value.height().max(font.size * 1.25 + 4.0));
        let rect = Align2([align, Align::Center]).align_size_within_rect(size, value);
        rect.translate(vec2((paper.left() - rect.left()).max(0.0) + (paper.right() - rect.right()).min(0.0), 0.0))
    }
}

/// What the player would type to get the field as it is: its base, without modifiers or format.
fn as_typed(state: &State, place: Place, prop: Prop) -> String {
    if prop != Prop::Value {
        return state.format(&state.changeable(place, prop).checked().unwrap_or_default(), "");
    }
    let kind = Cell::new(state, place).kind;
    let value = match state.written(place) {
        Some(written) if kind != FieldKind::Counter && !kind.is_computed() => written.clone(),
        _ if kind == FieldKind::Counter || kind.is_computed() => state.shown(place),
        _ => state.explain(place).base,
    };
    match value.checked().map(|value| state.format(&value, "")).unwrap_or_default() {
        // In a counter, a bare minus would take that much off.
        negative if kind == FieldKind::Counter && negative.starts_with('-') => format!("={negative}"),
        text => text,
    }
}
