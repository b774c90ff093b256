//! The modifiers that the player has written for the character, and for the selected row.

use egui::{Label, RichText, Ui};

use crate::{
    app::{
        modifier_form::Slot,
        selection::Bookmark,
        tab::Request,
        theme::{Icon, tokens},
        widgets::{button, icon_button, section},
    },
    engine::{Place, State},
    formula::RowId,
    model::{ModifierSpec, Operation},
};

pub fn show(ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
    if let Some(row) = selected.and_then(|place| place.row) {
        let name = state.label(state.row_place(row));
        section(ui, &format!("Your modifiers on {name}"));
        list(ui, state, Some(row), "Add a modifier to this row", requests);
    }
    section(ui, "Your own modifiers");
    list(ui, state, None, "Add a modifier", requests);
}

pub fn slot(state: &State, row: Option<RowId>, index: Option<usize>) -> Slot {
    Slot::Own { row: row.map(|row| Bookmark::new(state, state.row_place(row))), index }
}

fn list(ui: &mut Ui, state: &State, row: Option<RowId>, add: &str, requests: &mut Vec<Request>) {
    for (index, spec) in state.own_modifiers(row).iter().enumerate() {
        modifier_line(ui, state, spec, &slot(state, row, Some(index)), requests);
    }
    if button(ui, Icon::Plus, add).clicked() {
        requests.push(Request::EditModifier(slot(state, row, None)));
    }
}

/// A modifier as it is written, with buttons to edit and remove it.
pub fn modifier_line(ui: &mut Ui, state: &State, spec: &ModifierSpec, slot: &Slot, requests: &mut Vec<Request>) {
    let name = spec.label.as_ref().or(spec.id.as_ref()).cloned().unwrap_or_else(|| format!("On {}", *spec.target));
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 1.0);
        ui.vertical(|ui| {
            ui.set_width(ui.available_width() - 54.0);
            let color = if spec.active == Some(false) { tokens(ui).text_faint } else { tokens(ui).text };
            ui.add(Label::new(RichText::new(&name).color(color)).truncate());
            ui.add(Label::new(RichText::new(summary(spec)).monospace().size(11.0).weak()).truncate());
        });
        if icon_button(ui, Icon::Pencil, &format!("Edit {name}")).clicked() {
            requests.push(Request::EditModifier(slot.clone()));
        }
        if icon_button(ui, Icon::Trash, &format!("Remove {name}")).clicked() {
            requests.extend(slot.write(state, None));
        }
    });
    ui.add_space(2.0);
}

fn summary(spec: &ModifierSpec) -> String {
    let text = |json: &crate::model::Json| json.as_text().map_or_else(|| json.to_string(), str::to_owned);
    let sign = match spec.op {
        None => ":",
        Some(Operation::Add | Operation::Append) => " +",
        Some(Operation::Set) => " =",
        Some(Operation::Multiply) => " ×",
        Some(Operation::AtLeast) => " ≥",
        Some(Operation::AtMost) => " ≤",
        Some(Operation::Remove) => " without",
    };
    let when = spec.when.as_ref().map(|when| format!(" when {}", text(when))).unwrap_or_default();
    format!("{}{sign} {}{when}", *spec.target, text(&spec.amount))
}
