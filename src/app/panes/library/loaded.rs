//! The library files that were loaded into the character.

use egui::{Label, RichText, Ui};

use crate::{
    app::{
        command::Command,
        execute::Wish,
        theme::{Icon, tokens},
        widgets::{button, from_right, glyph, icon_button, note},
    },
    engine::State,
    model::counted,
};

pub fn show(ui: &mut Ui, state: &State, wishes: &mut Vec<Wish>) {
    let tokens = tokens(ui);
    for name in state.libraries() {
        ui.horizontal(|ui| {
            glyph(ui, Icon::BookOpen, 14.0, tokens.accent);
            from_right(ui, |ui| {
                if icon_button(ui, Icon::Trash, &format!("Remove the library {name}")).clicked() {
                    wishes.push(Wish::RemoveLibrary(name.to_owned()));
                }
                let faults = state.library_problems(name).len();
                let words = counted(faults, "problem");
                if faults > 0 && ui.link(RichText::new(words).size(12.0).color(tokens.warning)).clicked() {
                    wishes.push(Wish::Command(Command::ShowProblems));
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(Label::new(name).truncate());
                });
            });
        });
    }
    note(
        ui,
        match state.libraries().next() {
            Some(_) => "These are saved with the character. Rows taken from one stay when it is removed.",
            None => "Only the template's libraries are in use. Load a file of your own, or drop it on the window.",
        },
    );
    if button(ui, Icon::FolderOpen, Command::LoadLibrary.label()).clicked() {
        wishes.push(Wish::Command(Command::LoadLibrary));
    }
}
