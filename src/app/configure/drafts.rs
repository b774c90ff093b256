//! What is being typed in the forms of Configure. It is checked at every key, and applied on leaving its box.

use egui::{Key, Ui};
use indexmap::{IndexMap, IndexSet};

use crate::{
    app::{
        formula_box::{FormulaBox, Remark, Tone, entered, has_error},
        widgets::left_by,
    },
    bundle::{Amendment, Part},
    engine::{Edit, Refusal, State},
    layout::Presentation,
    model::{Diagnostic, JsonPath},
    play::{Actions, guidance_problems},
};

/// By the place in the template and the box's name. A faulty draft stays, with its error, until it is mended or dropped.
#[derive(Default)]
pub struct Drafts(IndexMap<(String, String), (String, Checked)>, Option<Sought>);

/// The box that is to get the focus.
struct Sought {
    part: Part,
    at: JsonPath,
    /// The pass in which a form first looked for it.
    since: Option<u64>,
}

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

    pub fn refused(cause: impl Into<String>) -> Self {
        Self::faulty(vec![Remark::new(Tone::Error, cause)])
    }

    pub fn tried(amendments: Vec<Amendment>, state: &State) -> Self {
        let mut checked = Self { amendments, remarks: Vec::new() };
        checked.try_out(state);
        checked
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
        let parts: IndexSet<_> = self.amendments.iter().filter_map(Amendment::part).collect();
        let (known, now) = (problems(state, &parts), problems(&trial, &parts));
        let new = now.iter().filter(|new| known.iter().all(|old| old.message != new.message));
        let remark = |problem| Remark { marked: self.letters_of(problem, &trial), ..Remark::of_problem(problem) };
        let remarks: Vec<_> = new.take(3).map(remark).collect();
        self.remarks.extend(remarks);
        (!has_error(&self.remarks)).then_some(trial)
    }

    /// The letters of the typed text that a problem of the changed template lies in.
    fn letters_of(&self, problem: &Diagnostic, trial: &State) -> Option<std::ops::Range<usize>> {
        let [Amendment::Put { part, at, .. }] = &self.amendments[..] else { return None };
        let json = trial.program().template.json(part).find(at).filter(|json| json.at.holds(&problem.at))?;
        let before = json.at.text()?.get(..problem.at.range().start - json.at.range().start)?;
        // The file has the text in quotes, and with escapes.
        let start = serde_json::from_str::<String>(&format!("{before}\"")).ok()?.len();
        Some(start..start + problem.at.range().len())
    }
}

/// The faults that a change to these parts may bring.
fn problems(state: &State, parts: &IndexSet<Part>) -> Vec<Diagnostic> {
    let mut problems = state.program().problems.clone();
    if parts.contains(&Part::Behaviour) {
        problems.extend(Actions::new(state.program()).problems);
        problems.extend(guidance_problems(state));
    }
    if parts.iter().any(|part| matches!(part, Part::Layout(_) | Part::Skin(_))) {
        problems.extend_from_slice(Presentation::of(state).problems());
    }
    problems
}

impl Drafts {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Gives the keyboard to the box of a `SpecForm` for this key.
    pub fn focus(&mut self, part: &Part, at: &JsonPath) {
        self.1 = Some(Sought { part: part.clone(), at: at.clone(), since: None });
    }

    /// It is sought for some passes, in which what hides it opens, and a grid or the sheet may take the keyboard first.
    fn sought(&mut self, ui: &Ui) -> Option<&Sought> {
        const PASSES: u64 = 5;
        let now = ui.ctx().cumulative_pass_nr();
        self.1.take_if(|sought| *sought.since.get_or_insert(now) + PASSES < now);
        self.1.as_ref().inspect(|_| ui.ctx().request_repaint())
    }

    /// Whether that box lies in this object, which must then show it.
    pub fn seeks_in(&mut self, ui: &Ui, part: &Part, at: &JsonPath) -> bool {
        self.sought(ui).is_some_and(|sought| sought.part == *part && sought.at.starts_with(at))
    }

    /// For a box that is drawn by other means than [`Self::input`], as are [`Self::set`] and [`Self::take`].
    pub fn get(&self, key: &(String, String)) -> Option<&(String, Checked)> {
        self.0.get(key)
    }

    pub fn set(&mut self, key: (String, String), text: String, checked: Checked) {
        self.0.insert(key, (text, checked));
    }

    pub fn take(&mut self, key: &(String, String)) -> Option<Checked> {
        self.0.shift_remove(key).map(|(_, checked)| checked)
    }

    pub fn valid(&self) -> Vec<Amendment> {
        let valid = self.0.values().filter(|(_, checked)| !has_error(&checked.remarks));
        valid.flat_map(|(_, checked)| checked.amendments.clone()).collect()
    }

    pub fn take_valid(&mut self) -> Vec<Amendment> {
        let valid = self.0.extract_if(.., |_, (_, checked)| !has_error(&checked.remarks));
        valid.flat_map(|(_, (_, checked))| checked.amendments).collect()
    }
}

/// A text box of a form.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub hint: &'a str,
    pub is_code: bool,
    /// What the template says now.
    pub current: &'a str,
}

impl Drafts {
    /// Shows a box, and returns what its text changes once that is valid and has been entered or left.
    pub fn input(
        &mut self,
        ui: &mut Ui,
        key: (String, String),
        input: Input,
        at_rest: &[Remark],
        check: impl FnOnce(&str) -> Checked,
    ) -> Option<Vec<Amendment>> {
        let draft = self.0.get(&key);
        let mut text = draft.map_or(input.current, |(text, _)| text).to_owned();
        let remarks = draft.map_or(at_rest, |(_, checked)| &checked.remarks);
        let (id, Input { name, hint, is_code, .. }) = (ui.make_persistent_id(&key), input);
        let response = FormulaBox { id, name, hint, is_code, remarks }.show(ui, &mut text);
        if self.sought(ui).is_some_and(|Sought { part, at, .. }| format!("{part}: {at}") == key.0) {
            response.request_focus();
            response.scroll_to_me(None);
        }

        let is_dropped = left_by(ui, &response, Key::Escape);
        if is_dropped || (response.changed() && text == input.current) {
            self.0.shift_remove(&key);
            ui.ctx().request_repaint();
        } else if response.changed() {
            let checked = check(&text);
            self.0.insert(key.clone(), (text, checked));
            ui.ctx().request_repaint();
        }
        let is_valid = self.0.get(&key).is_some_and(|(_, checked)| !has_error(&checked.remarks));
        let is_done = is_valid && (response.lost_focus() || entered(ui, &response));
        is_done.then(|| self.0.shift_remove(&key)).flatten().map(|(_, checked)| checked.amendments)
    }
}
