//! The choices that packages and rows ask for, made and still to be made.

use egui::{Button, Label, RichText, Ui};

use crate::{
    app::{
        tab::Request,
        theme::{Icon, strong_font, tokens},
        widgets::{empty, glyph, note},
    },
    engine::{Edit, Offer, OpenChoice},
};

pub fn show(ui: &mut Ui, choices: &[OpenChoice], requests: &mut Vec<Request>) {
    if choices.is_empty() {
        return empty(
            ui,
            Icon::ListChecks,
            "Nothing to choose",
            "When something on the sheet leaves you a choice, it is listed here.",
        );
    }
    // The order is the sheet's, so that a choice does not jump away as it is completed.
    for choice in choices {
        ui.push_id((choice.holder, &choice.id), |ui| one(ui, choice, requests));
        ui.add_space(12.0);
    }
}

fn one(ui: &mut Ui, choice: &OpenChoice, requests: &mut Vec<Request>) {
    let tokens = tokens(ui);
    let (icon, color) =
        if choice.is_complete() { (Icon::CircleCheck, tokens.good) } else { (Icon::CircleDashed, tokens.warning) };
    ui.horizontal_top(|ui| {
        glyph(ui, icon, 15.0, color);
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(&choice.label).font(strong_font(13.0))).wrap());
            note(ui, &format!("{} · {} of {} chosen", choice.owner, choice.picked.len(), choice.count));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                // A finished choice shows only its picks; dropping one brings the rest back.
                let shown = if choice.is_complete() && choice.count > 1 { &choice.picked } else { &choice.offers };
                for offer in shown {
                    let is_picked = choice.picked.contains(offer);
                    let button = Button::new(RichText::new(&offer.label).size(12.0)).selected(is_picked);
                    let button = if is_picked { button.stroke(egui::Stroke::new(1.0, tokens.accent)) } else { button };
                    if ui.add(button).accessible_name(format!("{}: {}", choice.label, offer.label)).clicked() {
                        let (holder, picks) = (choice.holder, toggled(choice, offer));
                        requests.push(Request::Edit(Edit::Choose { holder, choice: choice.id.clone(), picks }));
                    }
                }
            });
        });
    });
}

/// In a choice of one, a new pick takes the place of the old.
fn toggled(choice: &OpenChoice, offer: &Offer) -> Vec<String> {
    let kept = choice.picked.iter().filter(|picked| *picked != offer && choice.count > 1);
    kept.chain((!choice.picked.contains(offer)).then_some(offer)).map(|picked| picked.id.to_string()).collect()
}
