//! What is being typed in the inspector. It is checked at every key, and applied on leaving its box.

use egui::{Key, Ui};
use indexmap::IndexMap;

use super::Form;
use crate::{
    app::{
        formula_box::{FormulaBox, Remark, Tone, entered, has_error},
        tab::Request,
    },
    bundle::Amendment,
    engine::{Edit, Refusal, State},
};

/// By the field's path and the box's name. A faulty draft stays, with its error, until it is mended or dropped.
#[derive(Default)]
pub struct Drafts(IndexMap<(String, String), (String, Checked)>);

/// What typed text would change, and what there is to say about it.
#[derive(Default)]
pub struct Checked {
    pub amendments: Vec<Amendment>,
    pub remarks: Vec<Remark>,
}

impl Checked {
    pub fn fine(amendment: Amendment) -> Self {
        Self { amendments: vec![amendment], remarks: Vec::new() }
    }

    pub fn faulty(remarks: Vec<Remark>) -> Self {
        Self { amendments: Vec::new(), remarks }
    }

    /// Tries the change on a copy of the sheet, which it returns. Errors that the change brings are remarked on.
    pub fn try_out(&mut self, state: &State) -> Option<State> {
        let mut trial = state.clone();
        if let Err(refusal) = trial.apply(Edit::Amend(self.amendments.clone())) {
            self.remarks.push(match refusal {
                Refusal::Invalid(problem) => Remark::of_problem(&problem),
                over => Remark::new(Tone::Error, over.to_string()),
            });
            return None;
        }
        let known = &state.program().problems;
        let new = trial.program().problems.iter().filter(|new| known.iter().all(|old| old.message != new.message));
        self.remarks.extend(new.take(3).map(Remark::of_problem));
        (!has_error(&self.remarks)).then_some(trial)
    }
}

impl Drafts {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn take_valid(&mut self) -> Vec<Amendment> {
        let valid = self.0.extract_if(.., |_, (_, checked)| !has_error(&checked.remarks));
        valid.flat_map(|(_, (_, checked))| checked.amendments).collect()
    }
}

/// A text box of the inspector.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub hint: &'a str,
    pub is_code: bool,
    /// What the template says now.
    pub current: &'a str,
}

impl Form<'_> {
    /// `at_rest` is said while nothing has been typed.
    pub(super) fn input(
        &mut self,
        ui: &mut Ui,
        input: Input,
        at_rest: &[Remark],
        check: impl FnOnce(&Self, &str) -> Checked,
    ) {
        let key = (self.path(), input.name.to_owned());
        let draft = self.drafts.0.get(&key);
        let mut text = draft.map_or(input.current, |(text, _)| text).to_owned();
        let remarks = draft.map_or(at_rest, |(_, checked)| &checked.remarks);
        let (id, Input { name, hint, is_code, .. }) = (ui.make_persistent_id(input.name), input);
        let response = FormulaBox { id, name, hint, is_code, remarks }.show(ui, &mut text);

        let is_dropped = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if is_dropped || (response.changed() && text == input.current) {
            self.drafts.0.shift_remove(&key);
            ui.ctx().request_repaint();
        } else if response.changed() {
            let checked = check(self, &text);
            self.drafts.0.insert(key.clone(), (text, checked));
            ui.ctx().request_repaint();
        }
        let is_valid = self.drafts.0.get(&key).is_some_and(|(_, checked)| !has_error(&checked.remarks));
        if is_valid && (response.lost_focus() || entered(ui, &response)) {
            let amendments = self.drafts.0.shift_remove(&key).into_iter().flat_map(|(_, checked)| checked.amendments);
            self.requests.extend(amendments.map(Request::Amend));
        }
    }
}
