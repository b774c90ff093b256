//! The player's note on a field, a cell or a row: its lines in the menu, and the pop-up that it is written in.

use egui::{EventFilter, Key, Modifiers, Popup, PopupCloseBehavior, Rect, RichText, ScrollArea, TextEdit, Ui};

use super::{action::Action, control::Control, lists::Line};
use crate::{
    app::{
        theme::{Icon, strong_font},
        widgets::{self, from_right, primary_button},
    },
    engine::{Edit, Place, State},
};

const WIDTH: f32 = 300.0;

pub(super) fn menu(state: &State, place: Place) -> Vec<Line> {
    let line = |place: Place, whose: &str| {
        let verb = if state.note(place).is_some() { "Edit" } else { "Add" };
        Line::new(format!("{verb} {whose}note…"), Action::Note(place))
    };
    let row = place.row.map(|row| state.row_place(row));
    let own = line(place, if row == Some(place) { "row " } else { "" }).key(Modifiers::SHIFT, Key::F2);
    [own].into_iter().chain(row.filter(|row| *row != place).map(|row| line(row, "row "))).collect()
}

/// However it is closed, what was written is kept.
pub(super) struct NotePad {
    /// The control that it was opened from.
    pub owner: Control,
    place: Place,
    text: String,
    is_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Closed {
    Done,
    /// By a click elsewhere, which has taken the focus.
    Left,
}

impl NotePad {
    pub fn new(state: &State, place: Place, owner: Control) -> Self {
        Self { owner, place, text: state.note(place).unwrap_or_default().to_owned(), is_new: true }
    }

    /// `None` if nothing was changed, or its row is gone.
    pub fn finish(&self, state: &State) -> Option<Edit> {
        let is_changed = self.has_subject(state) && state.note(self.place).unwrap_or_default() != self.text;
        is_changed.then(|| Edit::Note { place: self.place, text: self.text.clone() })
    }

    fn has_subject(&self, state: &State) -> bool {
        self.place.row.is_none_or(|row| state.is_present(row))
    }

    pub fn show(&mut self, ui: &Ui, state: &State, anchor: Rect) -> Option<Closed> {
        if !self.has_subject(state) {
            return Some(Closed::Left);
        }
        let is_dismissed = ui.input_mut(|input| {
            input.consume_key(Modifiers::NONE, Key::Escape) | input.consume_key(Modifiers::COMMAND, Key::Enter)
        });
        let mut is_open = true;
        let popup = Popup::new(self.owner.id.with("note"), ui.ctx().clone(), anchor, ui.layer_id());
        let popup = popup.open_bool(&mut is_open).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let is_done = popup.gap(4.0).width(WIDTH).show(|ui| self.contents(ui, state)).is_some_and(|shown| shown.inner);
        if is_open { (is_done || is_dismissed).then_some(Closed::Done) } else { Some(Closed::Left) }
    }

    /// True once a button has closed it.
    fn contents(&mut self, ui: &mut Ui, state: &State) -> bool {
        ui.set_width(WIDTH);
        let title = format!("Note on {}", state.subject_label(self.place.into()));
        ui.label(RichText::new(title).font(strong_font(13.0)));
        let keys = EventFilter { horizontal_arrows: true, vertical_arrows: true, escape: true, tab: false };
        let edit = TextEdit::multiline(&mut self.text).hint_text("Anything to remember about it").event_filter(keys);
        let edit = edit.id(self.owner.id.with("note text")).desired_rows(4).desired_width(f32::INFINITY);
        let response = ScrollArea::vertical().max_height(220.0).show(ui, |ui| ui.add(edit)).inner;
        // A popup's first frame only measures it, and cannot hold the focus.
        if self.is_new {
            self.is_new = !response.has_focus();
            response.request_focus();
        }
        response.accessible_name("Text of the note");
        let buttons = |ui: &mut Ui| {
            let is_done = primary_button(ui, "Done").clicked();
            let is_removed = state.note(self.place).is_some() && widgets::button(ui, Icon::X, "Remove note").clicked();
            if is_removed {
                self.text.clear();
            }
            is_done || is_removed
        };
        ui.horizontal(|ui| from_right(ui, buttons)).inner
    }
}
