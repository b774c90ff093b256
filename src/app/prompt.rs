//! The questions and reports that need an answer before work goes on.

use std::path::PathBuf;

use egui::{Frame, Id, Key, Label, Modal, Response, RichText, ScrollArea, TextEdit, Ui, Vec2, vec2};

use super::{
    App,
    attachment::Attachment,
    autofill::Preview,
    files::{AfterSave, Purpose, file_name},
    help,
    play::Held,
    tab::TabId,
    theme::tokens,
    visit::Visit,
    widgets::{self, from_right, left_by, primary_button},
};
use crate::model::Diagnostic;

pub enum Prompt {
    Unsaved(TabId, AfterSave),
    /// With a title that says what was being done.
    Problems(String, Vec<Diagnostic>),
    Held(TabId, Box<Held>),
    Replace(Purpose, PathBuf),
    AutoFill(Box<Preview>),
    Attachment(Attachment),
    Visit(Visit),
    /// Stands in for a file dialog: its title, and the path as typed so far.
    TypePath(Purpose, &'static str, String),
    Template(Box<super::configure::Dialog>),
    Simulation(Box<super::sim::Query>),
    Saving(Box<super::saving::Dialog>),
    Password(super::print::PasswordForm),
    Import(Box<super::importing::Importing>),
    About,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Yes,
    No,
    Cancel,
}

impl App {
    pub(super) fn show_prompt(&mut self, ui: &Ui) {
        for tab in &mut self.tabs {
            self.prompts.extend(tab.held.drain(..).map(|held| Prompt::Held(tab.id, held.into())));
        }
        self.prompts.extend(Visit::hold_all(ui.ctx()).into_iter().map(Prompt::Visit));
        let Some(mut prompt) = self.prompts.pop_front() else { return self.give_focus_back() };
        let (name, size) = match &prompt {
            Prompt::Template(dialog) => dialog.name_and_size(),
            Prompt::Saving(dialog) => dialog.name_and_size(),
            Prompt::AutoFill(_) => ("auto-fill", vec2(560.0, 600.0)),
            Prompt::Import(_) => ("import", vec2(460.0, 460.0)),
            Prompt::About => ("about", vec2(560.0, 580.0)),
            Prompt::Held(..) | Prompt::Simulation(_) => ("held", vec2(440.0, 380.0)),
            _ => ("prompt", vec2(440.0, 280.0)),
        };
        match modal(ui, name, size, |ui| self.prompt_contents(ui, &mut prompt)) {
            Some(verdict) => {
                self.follow(prompt, verdict);
                self.ctx.request_repaint();
            }
            None => self.prompts.push_front(prompt),
        }
    }

    /// A prompt keeps the keyboard from the rest of the window for a frame after it has gone.
    fn give_focus_back(&mut self) {
        let Some(id) = self.refocus else { return };
        self.ctx.request_repaint();
        if self.ctx.memory(|memory| memory.top_modal_layer().is_none()) {
            self.ctx.memory_mut(|memory| memory.request_focus(id));
            self.refocus = None;
        }
    }

    fn prompt_contents(&self, ui: &mut Ui, prompt: &mut Prompt) -> Option<Verdict> {
        match prompt {
            Prompt::Unsaved(tab, _) => {
                let Some(tab) = self.tab(*tab) else { return Some(Verdict::Cancel) };
                heading(ui, &format!("Save the changes to {}?", widgets::in_display_order(&tab.document.title())));
                body(ui, "They will be lost if you do not.");
                tab.view.refused().iter().for_each(|refusal| body(ui, &format!("{refusal}.")));
                buttons(ui, "Save", &[("Cancel", Verdict::Cancel), ("Don't save", Verdict::No)])
            }
            Prompt::Problems(title, problems) => {
                heading(ui, title);
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 8.0;
                    problems.iter().for_each(|problem| widgets::problem(ui, problem));
                });
                buttons(ui, "OK", &[])
            }
            Prompt::Held(tab, held) => self.tab(*tab).map_or(Some(Verdict::Cancel), |tab| held.show(ui, &tab.document)),
            Prompt::Simulation(query) => query.show(ui),
            Prompt::AutoFill(preview) => preview.show(ui),
            Prompt::Import(importing) => importing.show(ui),
            Prompt::Attachment(file) => file.ask(ui),
            Prompt::Password(form) => form.show(ui),
            Prompt::Visit(link) => link.ask(ui),
            Prompt::Template(dialog) => dialog.show(ui, self),
            Prompt::Saving(dialog) => dialog.show(ui, self),
            Prompt::Replace(_, path) => {
                heading(ui, &format!("Replace {}?", file_name(path)));
                body(ui, &format!("There is a file at {} already.", path.display()));
                buttons(ui, "Keep it", &[("Replace", Verdict::No)])
            }
            Prompt::TypePath(_, title, text) => {
                heading(ui, title);
                body(ui, "No file dialog could be shown. Install zenity or xdg-desktop-portal, or type the path here.");
                ui.add_space(6.0);
                let input = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)).accessible_name("Path");
                let entered = left_by(ui, &input, Key::Enter);
                focus_first(ui, &input);
                buttons(ui, "OK", &[("Cancel", Verdict::Cancel)]).or(entered.then_some(Verdict::Yes))
            }
            Prompt::About => {
                help::about(ui, &self.tabs, &self.start);
                buttons(ui, "Close", &[])
            }
        }
    }

    fn follow(&mut self, prompt: Prompt, verdict: Verdict) {
        match (prompt, verdict) {
            (Prompt::Unsaved(tab, then), Verdict::Yes) => self.save(tab, then),
            (Prompt::Unsaved(tab, then), Verdict::No) => self.go_on(tab, then),
            (Prompt::Held(tab, held), _) => {
                self.refocus = self.tab_mut(tab).and_then(|tab| tab.resume(*held, verdict));
                // Its next question comes before whatever else is waiting.
                for held in self.tab_mut(tab).map(|tab| std::mem::take(&mut tab.held)).unwrap_or_default() {
                    self.prompts.push_front(Prompt::Held(tab, held.into()));
                }
            }
            (Prompt::Template(dialog), _) => self.follow_dialog(*dialog, verdict),
            (Prompt::Saving(dialog), _) => self.follow_saving(*dialog, verdict),
            (Prompt::Simulation(query), _) => self.follow_query(*query, verdict),
            (Prompt::Import(importing), _) => self.follow_import(*importing, verdict),
            (Prompt::AutoFill(preview), _) => self.follow_preview(*preview, verdict),
            (Prompt::Attachment(file), _) => self.follow_attachment(file, verdict),
            (Prompt::Password(form), Verdict::Yes) => self.follow_password(form),
            (Prompt::Visit(link), Verdict::Yes) => link.open(&self.ctx),
            (Prompt::Replace(purpose, path), Verdict::No) => self.use_path(purpose, &path),
            (Prompt::TypePath(purpose, _, text), Verdict::Yes) if !text.trim().is_empty() => {
                let in_home = text.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
                self.take_path(purpose, in_home.unwrap_or_else(|| text.trim().into()), false);
            }
            _ => {}
        }
    }
}

/// A box over the window, of about this size. Escape cancels it; a stray click beside it does not.
pub fn modal(ui: &Ui, name: &str, size: Vec2, contents: impl FnOnce(&mut Ui) -> Option<Verdict>) -> Option<Verdict> {
    let frame = Frame::window(ui.style()).fill(tokens(ui).surface).inner_margin(20);
    // It hangs from its top, so that what is being typed stays put as remarks come and go.
    let (id, drop) = (Id::unique(name), ((ui.ctx().content_rect().height() - size.y) * 0.4).max(20.0));
    let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, drop]);
    let shown = Modal::new(id).area(area).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(size.x);
        contents(ui)
    });
    let escaped = || ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
    shown.inner.or_else(|| (shown.is_top_modal && !shown.any_popup_open && escaped()).then_some(Verdict::Cancel))
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).heading()).wrap());
    ui.add_space(6.0);
}

pub fn body(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).color(tokens(ui).text_soft)).wrap().selectable(true));
}

/// The main button, which Enter presses and which never destroys anything, then the others to its left.
pub fn buttons(ui: &mut Ui, main: &str, others: &[(&str, Verdict)]) -> Option<Verdict> {
    choices(ui, (main, Verdict::Yes), others)
}

/// The same for a question with more answers than a [`Verdict`] has.
pub fn choices<T: Copy>(ui: &mut Ui, (main, answer): (&str, T), others: &[(&str, T)]) -> Option<T> {
    ui.add_space(16.0);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 14.0;
        let main = primary_button(ui, main);
        focus_first(ui, &main);
        let clicked = others.iter().filter(|(name, _)| ui.button(*name).clicked()).last();
        clicked.map(|(_, verdict)| *verdict).or(main.clicked().then_some(answer))
    };
    ui.horizontal(|ui| from_right(ui, row)).inner
}

/// Gives the keyboard to a control of a prompt, unless another in that prompt has it.
pub fn focus_first(ui: &Ui, control: &Response) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    // The key that led here must not press the button as well.
    let is_quiet = ui.input(|input| !input.key_pressed(Key::Enter) && !input.key_pressed(Key::Tab));
    if is_quiet && focused.is_none_or(|focused| focused.layer_id.order < control.layer_id.order) {
        control.request_focus();
        ui.ctx().request_repaint();
    }
}
