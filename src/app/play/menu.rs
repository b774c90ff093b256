//! The Actions menu: what can be done on the sheet, and on the selected row.

use egui::{Response, ScrollArea, Ui};

use crate::{
    app::{tab::Tab, widgets::note},
    play::Request,
};

/// Draws each action with `item`, and returns the one that was picked.
pub fn menu(ui: &mut Ui, tab: Option<&Tab>, item: impl Fn(&mut Ui, &str) -> Response) -> Option<Request> {
    let advise = |ui: &mut Ui, advice| egui::Frame::new().inner_margin(8).show(ui, |ui| note(ui, advice));
    let Some(tab) = tab else {
        advise(ui, "Open a character to see what it can do.");
        return None;
    };
    if tab.document.is_locked() {
        advise(ui, "Unlock the sheet to play from it.");
        return None;
    }
    let (state, actions) = (tab.document.state(), tab.document.actions());
    let row = tab.selected().and_then(|place| place.row).map(|row| state.row_place(row));
    let groups = [None].into_iter().chain(row.map(Some));
    let groups = groups.map(|place| (place, actions.offered(state, place.and_then(|place| place.row))));
    let groups: Vec<_> = groups.filter(|(_, offered)| !offered.is_empty()).collect();
    if groups.is_empty() {
        advise(ui, "Nothing can be done just now. A template's actions are in its `behaviour.json`.");
    }
    let (mut picked, height) = (None, ui.ctx().content_rect().height() - 80.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (index, (place, offered)) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for action in offered {
                let of_row = |row| format!("{}: {}", action.label, state.label(row));
                let mut line = item(ui, &place.map_or_else(|| action.label.clone(), of_row));
                if line.gained_focus() {
                    line.scroll_to_me(None);
                }
                if line.has_focus() && !action.help.is_empty() {
                    line.show_tooltip_text(&action.help);
                } else if !action.help.is_empty() {
                    line = line.on_hover_text(&action.help);
                }
                if line.clicked() {
                    picked = Some(Request::Do { action: action.id.clone(), place: *place });
                }
            }
        }
    });
    picked
}
