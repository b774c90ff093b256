//! The prompts that lock and unlock a sheet.

use egui::{Key, Response, TextEdit, Ui};

use crate::{
    app::{
        App,
        prompt::{Prompt, Verdict, body, buttons, focus_first, heading},
        tab::{Mode, TabId},
        widgets::{self, in_display_order, labelled, left_by},
    },
    model::{Diagnostic, Location},
};

pub struct PasswordForm {
    tab: TabId,
    title: String,
    password: String,
    /// A new password is typed twice.
    again: Option<String>,
    problem: Option<Diagnostic>,
    wants_focus: bool,
}

impl PasswordForm {
    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        let verb = if self.again.is_some() { "Lock" } else { "Unlock" };
        heading(ui, &format!("{verb} {}", in_display_order(&self.title)));
        if self.again.is_some() {
            body(ui, "It stays in View/Print, where it can be read and printed, until the password is given.");
            widgets::note(
                ui,
                "This is a latch, not encryption: anyone who has the file can read it, and take the lock out.",
            );
            ui.add_space(6.0);
        }
        let first = secret(ui, "Password", &mut self.password);
        let second = self.again.as_mut().map(|again| secret(ui, "Again", again));
        if std::mem::take(&mut self.wants_focus) {
            first.request_focus();
        }
        focus_first(ui, &first);
        let is_entered = |input: &Response| left_by(ui, input, Key::Enter);
        if let Some(second) = second.as_ref().filter(|_| is_entered(&first)) {
            second.request_focus();
        }
        let entered = is_entered(second.as_ref().unwrap_or(&first));
        if let Some(problem) = &self.problem {
            ui.add_space(6.0);
            widgets::problem(ui, problem);
        }
        buttons(ui, verb, &[("Cancel", Verdict::Cancel)]).or(entered.then_some(Verdict::Yes))
    }
}

fn secret(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    labelled(ui, name, |ui| ui.add(TextEdit::singleline(text).password(true).desired_width(f32::INFINITY)))
        .accessible_name(name)
}

impl App {
    /// To lock the sheet in front, or to unlock it.
    pub(in crate::app) fn ask_password(&mut self) {
        let Some(tab) = self.current() else { return };
        let (title, again) = (tab.document.title(), (!tab.document.is_locked()).then(String::new));
        let form =
            PasswordForm { tab: tab.id, title, password: String::new(), again, problem: None, wants_focus: false };
        self.prompts.push_back(Prompt::Password(form));
    }

    pub(in crate::app) fn follow_password(&mut self, form: PasswordForm) {
        let Some(tab) = self.tab_mut(form.tab) else { return };
        let done = match &form.again {
            None => tab.document.unlock(&form.password),
            Some(again) if *again == form.password => tab.document.lock(again).map(|()| tab.set_mode(Mode::Print)),
            Some(_) => Err(Diagnostic::error(&Location::default(), "the two passwords differ")),
        };
        if let Err(problem) = done {
            let (password, again, problem) = (String::new(), form.again.map(|_| String::new()), Some(problem));
            self.prompts.push_front(Prompt::Password(PasswordForm {
                password,
                again,
                problem,
                wants_focus: true,
                ..form
            }));
        }
    }
}
