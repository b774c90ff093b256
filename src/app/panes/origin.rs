//! Which library entry the selected row comes from, and what the player has made different.

use egui::{Label, RichText, Ui};

use crate::{
    app::{
        tab::Request,
        theme::{Icon, strong_font, tokens},
        widgets::{banner, button, glyph, icon_button, note},
    },
    engine::{Departure, Edit, Place, State},
    formula::Value,
    model::{counted, first_words},
};

pub fn show(ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
    let Some(row) = selected.and_then(|place| place.row) else { return };
    // A derived row has no entry of its own, but the row that it follows may.
    let mut rows = std::iter::successors(Some(row), |&row| state.row(row).origin.source());
    let Some((row, entry)) = rows.find_map(|row| Some((row, state.row(row).entry?))) else { return };
    let (departures, modifiers) = (state.departures(row), state.own_modifiers(Some(row)).len());
    ui.add_space(12.0);
    banner(ui, tokens(ui).bar, |ui| {
        ui.horizontal_top(|ui| {
            glyph(ui, Icon::BookOpen, 14.0, tokens(ui).accent);
            ui.add(
                Label::new(RichText::new(format!("From the library: {}", entry.name)).font(strong_font(12.5))).wrap(),
            );
        });
        if departures.is_empty() && modifiers == 0 {
            note(ui, "Unchanged. It follows any correction to the entry.");
            return;
        }
        departures.iter().for_each(|departure| line(ui, state, departure, requests));
        if modifiers > 0 {
            ui.label(format!("{} of your own", counted(modifiers, "modifier")));
        }
        note(ui, "The rest follows any correction to the entry.");
        if button(ui, Icon::RotateCcw, "Reset to the entry").clicked() {
            requests.push(Request::Edit(Edit::ResetRow(row)));
        }
    });
}

fn line(ui: &mut Ui, state: &State, Departure { place, usual, own }: &Departure, requests: &mut Vec<Request>) {
    let label = state.label(*place);
    ui.horizontal(|ui| {
        let text = format!("{label}: {} → {}", brief(usual), brief(own));
        ui.scope(|ui| {
            ui.set_width(ui.available_width() - 34.0);
            ui.add(Label::new(RichText::new(text).size(12.5)).truncate());
        });
        if icon_button(ui, Icon::Undo2, &format!("Reset {label}")).clicked() {
            requests.push(Request::Edit(Edit::set(*place, Value::Blank)));
        }
    });
}

fn brief(text: &str) -> String {
    const LONGEST: usize = 24;
    first_words(text, LONGEST)
}
