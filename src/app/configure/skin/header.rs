//! The chosen skin's name, and what can be done with it as a whole.

use egui::{Label, Layout, RichText, Ui, vec2};

use super::{
    controls::word_box,
    restyling::{Restyling, name_fault},
    words::label,
};
use crate::{
    app::{
        configure::where_kept,
        execute::Wish,
        theme::{Icon, ROW, tokens},
        widgets::icon_button,
    },
    engine::State,
    formula::same_text,
    layout::Skin,
};

pub fn show(ui: &mut Ui, state: &State, name: &str, wishes: &mut Vec<Wish>) {
    let (template, shown) = (&state.program().template, label(name));
    let own = template.own_skin(name);
    let is_usual = same_text(template.head.skin.as_deref().unwrap_or(Skin::DEFAULT), name);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let size = vec2(ui.available_width() - 3.0 * (ROW + 2.0), ROW + 2.0);
        ui.allocate_ui_with_layout(size, Layout::top_down(egui::Align::Min), |ui| {
            ui.set_min_size(size);
            let Some(own) = own else {
                ui.add_space(3.0);
                return drop(ui.add(Label::new(RichText::new(&shown).heading()).truncate()));
            };
            let fault = |new: &str| name_fault(state, new).filter(|_| !same_text(new, own));
            if let Some(new) = word_box(ui, "Skin name", "", own, fault) {
                wishes.push(Wish::Restyle(format!("Rename the skin {shown}"), Restyling::Rename(new)));
            }
        });
        for (icon, title, restyling, is_enabled) in [
            (Icon::Star, "Make this the template's usual skin", Restyling::MakeUsual, !is_usual),
            (Icon::Copy, "Duplicate the skin", Restyling::Duplicate, true),
            (Icon::Trash2, "Delete the skin", Restyling::Delete, own.is_some()),
        ] {
            if ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, title)).inner.clicked() {
                wishes.push(Wish::Restyle(title.to_owned(), restyling));
            }
        }
    });
    let usual = if is_usual { "The template's usual skin. " } else { "" };
    let advice = if own.is_some() { "Yours to change." } else { "A change makes a copy." };
    let words = RichText::new(format!("{usual}{advice}")).size(11.5).color(tokens(ui).text_faint);
    ui.add(Label::new(words).truncate()).on_hover_text(where_kept(state));
    ui.add_space(4.0);
}
