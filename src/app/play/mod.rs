//! Carrying out what the player asks of a sheet, and the dialogs in which that waits for them.

mod asking;
mod menu;
mod situation;

use std::sync::Arc;

use egui::{Id, ScrollArea, Ui};

use super::{
    panes::show_message,
    prompt::{Verdict, body, buttons, heading},
    tab::Tab,
    theme::tokens,
    widgets::{self, sentence},
};
use crate::{
    document::Document,
    engine::{Edit, Place, Program, Refusal},
    play::{Attempt, Click, Done, Message, Progress, Request},
};
pub use asking::Asking;
pub use menu::menu;
use situation::SituationForm;

/// A request that has changed nothing yet, and waits for the player.
pub struct Held {
    attempt: Attempt,
    /// The one that its handles belong to.
    program: Arc<Program>,
    stage: Stage,
    /// What had the keyboard before, and gets it back.
    focus: Option<Id>,
}

enum Stage {
    /// With the rolls and words that led up to the question.
    Asks(Asking, Vec<Message>),
    Situation(SituationForm),
    Refused(Refusal),
}

impl Tab {
    /// Carries out a request as one step of the history, and writes its rolls and words to Output and Chat.
    ///
    /// `None` if it asks a question or is refused: the window then takes it up in a dialog.
    pub fn play(&mut self, request: Request) -> Option<Done> {
        let attempt = self.output.console.attempt(request);
        self.attempt(attempt, None)
    }

    /// Makes an edit that starts no actions, under a title of the caller's. A refusal is taken up in a dialog.
    pub fn apply_as(&mut self, title: &str, edit: Edit) -> bool {
        let Err(refusal) = self.document.apply_as(title, edit.clone()) else { return true };
        let attempt = self.output.console.attempt(Request::Edit(edit));
        self.hold(attempt, Stage::Refused(refusal), None);
        false
    }

    pub fn ask_situation(&mut self, place: Place, click: Click) {
        let form = SituationForm::new(&self.document, place, click);
        let attempt = self.output.console.attempt(form.request());
        self.hold(attempt, Stage::Situation(form), None);
    }

    fn attempt(&mut self, attempt: Attempt, focus: Option<Id>) -> Option<Done> {
        let stage = match self.document.attempt(&attempt) {
            Ok(Progress::Done(done)) => {
                if done.messages.is_empty() && !done.title.is_empty() {
                    self.report(format!("Done: {}", done.title));
                }
                self.output.tell(done.messages.clone());
                return Some(done);
            }
            Ok(Progress::Asks(question, messages)) => Stage::Asks(Asking::new(question), messages),
            Err(refusal) => Stage::Refused(refusal),
        };
        self.hold(attempt, stage, focus);
        None
    }

    fn hold(&mut self, attempt: Attempt, stage: Stage, focus: Option<Id>) {
        self.held.push(Held { attempt, program: self.document.state().program().clone(), stage, focus });
    }

    /// Goes on with a request, or drops it, as the player has decided. Returns what is to have the keyboard.
    pub fn resume(&mut self, held: Held, verdict: Verdict) -> Option<Id> {
        let Held { mut attempt, program, stage, focus } = held;
        match (stage, verdict) {
            _ if !Arc::ptr_eq(&program, self.document.state().program()) => return None,
            (Stage::Asks(asking, _), Verdict::Yes) => attempt.answers.push(asking.into_answer()),
            (Stage::Situation(form), Verdict::Yes) => attempt.request = form.request(),
            (Stage::Refused(Refusal::OverLimit { .. }), Verdict::No) => attempt.anyway = true,
            _ => {
                self.output.resumed = Some(Vec::new());
                return focus;
            }
        }
        self.output.resumed = Some(self.attempt(attempt, focus)?.messages);
        focus
    }
}

impl Held {
    pub fn show(&mut self, ui: &mut Ui, document: &Document) -> Option<Verdict> {
        if self.focus.is_none() {
            let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
            self.focus = focused.filter(|focused| focused.layer_id != ui.layer_id()).map(|focused| focused.id);
        }
        match &mut self.stage {
            Stage::Asks(asking, messages) => {
                heading(ui, asking.title());
                lead_up(ui, messages);
                ui.push_id(self.attempt.answers.len(), |ui| asking.show(ui)).inner
            }
            Stage::Situation(form) => form.show(ui, document),
            Stage::Refused(Refusal::Invalid(problem)) => {
                let is_edit = matches!(self.attempt.request, Request::Edit(_));
                heading(ui, if is_edit { "That change cannot be made" } else { "That cannot be done" });
                widgets::problem(ui, problem);
                ui.add_space(4.0);
                widgets::note(ui, "Nothing was changed.");
                buttons(ui, "OK", &[])
            }
            Stage::Refused(over @ Refusal::OverLimit { .. }) => {
                heading(ui, "That is over the limit");
                body(ui, &format!("{}.", sentence(&over.to_string())));
                buttons(ui, "Leave it as it was", &[("Do it anyway", Verdict::No)])
            }
        }
    }
}

pub fn lead_up(ui: &mut Ui, messages: &[Message]) {
    /// An action may have rolled thousands of times before it asks.
    const MOST: usize = 30;
    if messages.is_empty() {
        return;
    }
    widgets::banner(ui, tokens(ui).bar, |ui| {
        let area = ScrollArea::vertical().id_salt("lead-up").max_height(150.0).auto_shrink([false, true]);
        area.min_scrolled_height(150.0).stick_to_bottom(true).show(ui, |ui| {
            messages[messages.len().saturating_sub(MOST)..].iter().for_each(|message| show_message(ui, message));
        });
    });
    ui.add_space(8.0);
}
