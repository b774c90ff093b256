//! A box in which a paper size or margins are written.

use std::{fmt::Display, str::FromStr};

use egui::{Key, Label, RichText, TextEdit, Ui};

use crate::app::{
    theme::tokens,
    widgets::{left_by, sentence},
};

/// What is being typed, until it is taken or given up.
#[derive(Default)]
pub(super) struct Written {
    draft: Option<String>,
    problem: Option<String>,
    pub wants_focus: bool,
}

impl Written {
    /// Shows `current`. Once the box is left with other text that makes sense, returns that.
    pub fn show<T: FromStr<Err: Display>>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        current: String,
        hint: &str,
    ) -> Option<T> {
        let mut text = self.draft.take().unwrap_or_else(|| current.clone());
        let input = ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(f32::INFINITY));
        let input = input.accessible_name(name);
        if std::mem::take(&mut self.wants_focus) {
            input.request_focus();
        }
        let is_given_up = left_by(ui, &input, Key::Escape);
        let mut taken = None;
        if text == current || is_given_up {
            self.problem = None;
        } else if input.lost_focus() {
            let parsed = text.parse::<T>();
            self.problem = parsed.as_ref().err().map(ToString::to_string);
            taken = parsed.ok();
        }
        self.draft = (text != current && !is_given_up && taken.is_none()).then_some(text);
        self.problem.iter().for_each(|problem| complain(ui, problem));
        taken
    }
}

pub(super) fn complain(ui: &mut Ui, problem: &str) {
    ui.add(Label::new(RichText::new(sentence(problem)).size(11.5).color(tokens(ui).error)).wrap());
}
