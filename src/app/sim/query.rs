//! What the simulation asks in a dialog. Its clock stands still meanwhile.

use std::path::PathBuf;

use egui::{Key, TextEdit, Ui};

use crate::{
    app::{
        play::{Asking, lead_up},
        prompt::{Verdict, body, buttons, focus_first, heading},
        tab::TabId,
        widgets::{labelled, note, sentence},
    },
    play::{Attempt, Message},
};

pub enum Query {
    Asks {
        actor: usize,
        attempt: Attempt,
        asking: Asking,
        messages: Vec<Message>,
    },
    /// A tracker would go over its limit.
    Over {
        actor: usize,
        attempt: Attempt,
        cause: String,
    },
    /// There is no side if the template has none.
    Describe {
        actor: usize,
        name: String,
        side: Option<String>,
        has_begun: bool,
    },
    /// The titles of the sheets that have changed since they were copied.
    Keep(Vec<String>),
    /// A sheet that is not at the table is to be simulated.
    Newcomer(TabId, String),
    Unsaved(Next),
}

/// What takes the place of a simulation.
pub enum Next {
    Nothing,
    Sheet(TabId),
    Scenario(PathBuf),
    Quit,
}

const CANCEL: (&str, Verdict) = ("Cancel", Verdict::Cancel);

impl Query {
    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        match self {
            Self::Asks { attempt, asking, messages, .. } => {
                heading(ui, asking.title());
                lead_up(ui, messages);
                ui.push_id(attempt.answers.len(), |ui| asking.show(ui)).inner
            }
            Self::Over { cause, .. } => {
                heading(ui, "That is over the limit");
                body(ui, &format!("{}.", sentence(cause)));
                buttons(ui, "Leave it as it was", &[("Do it anyway", Verdict::No)])
            }
            Self::Describe { name, side, has_begun, .. } => describe(ui, name, side.as_mut(), *has_begun),
            Self::Keep(changed) => {
                heading(ui, "Replace what has changed meanwhile?");
                for title in changed {
                    body(ui, &format!("{title} has changed since the simulation copied it."));
                }
                body(ui, "The result replaces those changes. Undo on the sheet brings them back.");
                buttons(ui, "Leave the sheets", &[("Keep it anyway", Verdict::No)])
            }
            Self::Newcomer(_, title) => {
                heading(ui, "A simulation is open already");
                body(ui, &format!("{title} can join it, or have a new one in its place."));
                buttons(ui, "Join it", &[CANCEL, ("Start a new one", Verdict::No)])
            }
            Self::Unsaved(_) => {
                heading(ui, "The scenario is not saved");
                body(ui, "Its priorities, scripts and measures will be lost.");
                buttons(ui, "Save it…", &[CANCEL, ("Don't save", Verdict::No)])
            }
        }
    }
}

fn describe(ui: &mut Ui, name: &mut String, side: Option<&mut String>, has_begun: bool) -> Option<Verdict> {
    heading(ui, "Name and side");
    let line = |ui: &mut Ui, label: &str, text: &mut String| {
        let edit = TextEdit::singleline(text).return_key(None).desired_width(f32::INFINITY);
        labelled(ui, label, |ui| ui.add(edit)).accessible_name(format!("{label} of the actor"))
    };
    let first = line(ui, "Name", name);
    focus_first(ui, &first);
    if has_begun {
        note(ui, "A new name starts the run again.");
    }
    let mut is_typing = first.has_focus();
    if let Some(side) = side {
        is_typing |= line(ui, "Side", side).has_focus();
        note(ui, "Actors of one side are allies. Without one, everyone else is an enemy.");
    }
    let is_entered = is_typing && ui.input(|input| input.key_pressed(Key::Enter));
    buttons(ui, "OK", &[CANCEL]).or(is_entered.then_some(Verdict::Yes))
}
