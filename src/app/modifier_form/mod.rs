//! The form in which a rule or a modifier is written. It is a dialog here, and a pane of the rules desk.

mod draft;
mod editor;
mod lines;
mod slot;
mod trial;

pub use draft::Part as ModifierPart;
pub use editor::Editor;
use egui::{Id, ScrollArea, Ui};
pub use lines::read_lines;
pub use slot::{Rewrite, Slot};

use super::{
    prompt::{Verdict, heading, modal},
    tab::Request,
    theme::Icon,
    widgets::{button, from_right, note, primary_button},
};
use crate::engine::{Place, State};

pub struct ModifierForm(Editor);

impl ModifierForm {
    /// A new modifier starts out aimed at the `selected` place.
    pub fn new(state: &State, slot: Slot, selected: Option<Place>) -> Option<Self> {
        let mut editor = Editor::new(state, slot, selected)?;
        editor.wanted = Some(ModifierPart::Label);
        Some(Self(editor))
    }

    /// False once it has been closed.
    pub fn show(&mut self, ui: &Ui, state: &State, requests: &mut Vec<Request>) -> bool {
        match modal(ui, "modifier", egui::vec2(500.0, 560.0), |ui| self.contents(ui, state)) {
            None => return true,
            Some(Verdict::Yes) => requests.extend(self.0.apply(state)),
            Some(Verdict::No) => requests.extend(self.0.slot.write(state, None)),
            Some(Verdict::Cancel) => ui.ctx().request_repaint(),
        }
        false
    }

    fn contents(&mut self, ui: &mut Ui, state: &State) -> Option<Verdict> {
        let editor = &mut self.0;
        let (noun, is_new) = (editor.slot.noun(), editor.slot.is_new());
        heading(ui, &format!("{} {noun}", if is_new { "New" } else { "Edit the" }));
        note(ui, &editor.home(state));
        ui.add_space(8.0);

        let height = ui.ctx().content_rect().height() - 220.0;
        let inputs = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let touched = inputs.show(ui, |ui| editor.inputs(ui, state, Id::unique("modifier"), &ModifierPart::ALL)).inner;
        ui.add_space(8.0);
        editor.show_outcome(ui);
        ui.add_space(8.0);

        let mut verdict = (touched.is_entered && editor.is_valid()).then_some(Verdict::Yes);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 14.0;
            if !is_new && button(ui, Icon::Trash, &format!("Remove {noun}")).clicked() {
                verdict = Some(Verdict::No);
            }
            from_right(ui, |ui| {
                let name = if is_new { "Add" } else { "Apply" };
                if ui.add_enabled_ui(editor.is_valid(), |ui| primary_button(ui, name)).inner.clicked() {
                    verdict = Some(Verdict::Yes);
                }
                if ui.button("Cancel").clicked() {
                    verdict = Some(Verdict::Cancel);
                }
            });
        });
        verdict
    }
}
