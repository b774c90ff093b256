//! Asking what a new game, or a set of house rules, is to be called.

use egui::{Key, TextEdit, Ui};

use super::Dialog;
use crate::{
    app::{
        App,
        prompt::{Verdict, body, buttons, focus_first, heading},
        tab::TabId,
        widgets::{self, left_by},
    },
    bundle::installed,
    model::Diagnostic,
};

pub struct Naming {
    /// The character whose house rules are named; none for a new game.
    tab: Option<TabId>,
    name: String,
    problem: Option<Diagnostic>,
}

impl Naming {
    pub fn of_game() -> Self {
        Self { tab: None, name: String::new(), problem: None }
    }

    pub fn of_house_rules(tab: TabId) -> Self {
        Self { tab: Some(tab), ..Self::of_game() }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        let [title, words, hint, verb] = match self.tab {
            None => [
                "Design a new game",
                "It starts with only a name field, and is kept among your templates.",
                "What is the game called?",
                "Start designing",
            ],
            Some(_) => [
                "Save as house rules",
                "Your changes become a small template that lies over this one, which stays as it is.",
                "A name, such as Thursday table",
                "Save house rules",
            ],
        };
        heading(ui, title);
        body(ui, words);
        ui.add_space(6.0);
        let input = TextEdit::singleline(&mut self.name).hint_text(hint).margin(egui::Margin::symmetric(8, 6));
        let input = ui.add(input.desired_width(f32::INFINITY)).accessible_name("Name of the new template");
        let entered = left_by(ui, &input, Key::Enter);
        focus_first(ui, &input);
        self.problem.take_if(|_| input.changed());
        self.problem.iter().for_each(|problem| widgets::problem(ui, problem));
        buttons(ui, verb, &[("Cancel", Verdict::Cancel)]).or(entered.then_some(Verdict::Yes))
    }
}

impl App {
    pub(super) fn take_name(&mut self, naming: Naming) {
        let name = naming.name.trim();
        let done = match naming.tab.map(|tab| self.tab_mut(tab)) {
            None => installed::new_game(name).map(|folder| self.design(&folder)),
            Some(Some(tab)) => tab.document.save_house_rules(name).map(|()| self.put_up(Dialog::Saved(name.into()))),
            Some(None) => Ok(()),
        };
        self.start.forget_installed();
        if let Err(problem) = done {
            self.put_up(Dialog::Name(Naming { problem: Some(problem), ..naming }));
        }
    }
}
