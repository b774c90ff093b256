//! The form in which a rule or a player's own modifier is written.

mod draft;

use egui::{Checkbox, ComboBox, DragValue, Id, ScrollArea, Ui};

use super::{
    configure::where_kept,
    formula_box::{FormulaBox, Remark, Tone, entered, has_error, show_remarks},
    prompt::{Verdict, focus_first, heading, modal},
    selection::Bookmark,
    tab::Request,
    theme::Icon,
    widgets::{button, combo_arrow, from_right, labelled, note, primary_button},
};
use crate::{
    bundle::Amendment,
    engine::{Address, Edit, Place, Prop, State, Status},
    formula::{Value, same_text},
    model::{FieldKind, ModifierSpec, Operation, Sourced},
};
use draft::{Draft, Part};

/// Where a modifier is written, or is to be.
#[derive(Clone, Debug)]
pub enum Slot {
    /// In the template; `None` is a new rule.
    Rule(Option<Box<Sourced<ModifierSpec>>>),
    /// On a row or else on the character; without an index, a new one.
    Own { row: Option<Bookmark>, index: Option<usize> },
}

impl Slot {
    /// The request that puts this modifier in the slot, or that empties it. `None` if its row is gone.
    pub fn write(&self, state: &State, spec: Option<ModifierSpec>) -> Option<Request> {
        let (row, index) = match self {
            Self::Rule(old) => {
                return Some(Request::Amend(Amendment::Rule { old: old.clone(), new: spec.map(Box::new) }));
            }
            Self::Own { row: Some(row), index } => (row.find(state)?.row, *index),
            Self::Own { row: None, index } => (None, *index),
        };
        let mut modifiers = state.own_modifiers(row).to_vec();
        let replaced = match index {
            Some(index) => modifiers.get(index).map(|_| index..index + 1)?,
            None => modifiers.len()..modifiers.len(),
        };
        modifiers.splice(replaced, spec.map(Sourced::from));
        Some(Request::Edit(Edit::SetModifiers { row, modifiers }))
    }

    fn row(&self, state: &State) -> Option<Place> {
        if let Self::Own { row: Some(row), .. } = self { row.find(state) } else { None }
    }
}

pub struct ModifierForm {
    slot: Slot,
    is_new: bool,
    draft: Draft,
    /// By [`Part`].
    remarks: [Vec<Remark>; Part::ALL.len()],
    outcome: Vec<Remark>,
}

impl ModifierForm {
    /// A new modifier starts out aimed at the `selected` place.
    pub fn new(state: &State, slot: Slot, selected: Option<Place>) -> Option<Self> {
        let old = match &slot {
            Slot::Rule(old) => old.as_deref(),
            Slot::Own { index: Some(index), .. } => {
                Some(state.own_modifiers(slot.row(state).and_then(|place| place.row)).get(*index)?)
            }
            Slot::Own { index: None, .. } => None,
        };
        let mut draft = old.map(|old| Draft::of(old)).unwrap_or_default();
        if let Some(place) = selected.filter(|_| old.is_none()) {
            let (place, prop) = state.behind(place, Prop::Value);
            // A rule is for every character, and another character has other rows.
            let place = if matches!(slot, Slot::Rule(_)) { place.field.into() } else { place };
            draft[Part::Target] = match state.program()[place.field].kind {
                FieldKind::Counter if prop == Prop::Value => state.path(place, Prop::Max),
                kind if kind.has_value() => state.path(place, prop),
                _ => String::new(),
            };
        }
        let mut form = Self { is_new: old.is_none(), slot, draft, remarks: Default::default(), outcome: Vec::new() };
        form.check(state);
        Some(form)
    }

    fn is_rule(&self) -> bool {
        matches!(self.slot, Slot::Rule(_))
    }

    fn is_complete(&self) -> bool {
        [Part::Target, Part::Value].into_iter().all(|part| !self.draft[part].trim().is_empty())
    }

    fn is_valid(&self) -> bool {
        self.is_complete() && !self.remarks.iter().chain([&self.outcome]).any(|remarks| has_error(remarks))
    }

    /// A new rule gets an id, by which house rules can reach it and players can switch it.
    fn spec(&self, state: &State) -> ModifierSpec {
        let mut spec = self.draft.spec();
        if self.is_rule() && self.is_new && spec.id.is_none() {
            spec.id = Some(self.draft.free_id(state));
        }
        spec
    }

    fn check(&mut self, state: &State) {
        let list = self.slot.row(state).map(|place| place.field);
        (self.remarks, self.outcome) = self.draft.check(state.program(), list);
        if let (Slot::Rule(old), id) = (&self.slot, self.draft[Part::Id].trim()) {
            let is_it = |rule: &Sourced<ModifierSpec>| rule.id.as_ref().is_some_and(|known| same_text(known, id));
            if !old.as_deref().is_some_and(is_it) && state.program().template.rules.modifiers.iter().any(is_it) {
                self.remarks[Part::Id as usize].push(Remark::new(Tone::Error, "Another rule has this id"));
            }
        }
        if self.is_valid() {
            self.outcome.extend(self.try_out(state));
        }
    }

    /// What the modifier would do to its target, found by applying it to a copy of the sheet.
    fn try_out(&self, state: &State) -> Option<Remark> {
        let (spec, mut trial) = (self.spec(state), state.clone());
        let edit = match self.slot.write(state, Some(spec.clone()))? {
            Request::Amend(amendment) => Edit::Amend(vec![amendment]),
            Request::Edit(edit) => Edit::Anyway(edit.into()),
            _ => return None,
        };
        if let Err(refusal) = trial.apply(edit) {
            return Some(Remark::new(Tone::Error, refusal.to_string()));
        }
        let cell = |state: &State| match state.address(&spec.target) {
            Ok(Address::Cell(place, prop)) => Some((place, prop)),
            _ => None,
        };
        let ((was, prop), (place, _)) = (cell(state)?, cell(&trial)?);
        let tree = trial.explain(crate::engine::Subject::Cell(place, prop));
        if let Value::Error(fault) = &tree.value {
            let is_new = !matches!(state.property(was, prop), Value::Error(_));
            let is_loop = fault.kind() == crate::formula::FaultKind::Loop;
            return Some(Remark::of_fault(if is_new && is_loop { Tone::Error } else { Tone::Warning }, fault, ""));
        }
        let show = crate::console::show;
        let change =
            format!("{}: {} → {}", tree.label, show(state, &state.property(was, prop)), show(&trial, &tree.value));
        Some(
            match tree.modifiers.iter().rfind(|line| *line.spec == spec).filter(|line| line.status != Status::Applied) {
                Some(line) => {
                    Remark::new(Tone::Warning, format!("{change}. It does not count just now: {}", line.reason))
                }
                None => Remark::new(Tone::Fine, change),
            },
        )
    }

    /// False once it has been closed.
    pub fn show(&mut self, ui: &Ui, state: &State, requests: &mut Vec<Request>) -> bool {
        match modal(ui, "modifier", egui::vec2(500.0, 560.0), |ui| self.contents(ui, state)) {
            None => return true,
            Some(Verdict::Yes) => requests.extend(self.slot.write(state, Some(self.spec(state)))),
            Some(Verdict::No) => requests.extend(self.slot.write(state, None)),
            Some(Verdict::Cancel) => ui.ctx().request_repaint(),
        }
        false
    }

    fn contents(&mut self, ui: &mut Ui, state: &State) -> Option<Verdict> {
        let noun = if self.is_rule() { "rule" } else { "modifier" };
        heading(ui, &format!("{} {noun}", if self.is_new { "New" } else { "Edit the" }));
        let home = match self.slot.row(state) {
            _ if self.is_rule() => where_kept(state),
            Some(row) => format!("Kept with {}. It counts while that row is active.", state.label(row)),
            None => "Kept with this character.".to_owned(),
        };
        note(ui, &home);
        ui.add_space(8.0);

        let (before, height) = (self.draft.clone(), ui.ctx().content_rect().height() - 220.0);
        let inputs = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let is_entered = inputs.show(ui, |ui| self.inputs(ui, state)).inner;
        if self.draft != before {
            self.check(state);
            ui.ctx().request_repaint();
        }
        ui.add_space(8.0);
        show_remarks(ui, &self.outcome);
        ui.add_space(8.0);

        let mut verdict = (is_entered && self.is_valid()).then_some(Verdict::Yes);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 14.0;
            if !self.is_new && button(ui, Icon::Trash, &format!("Remove {noun}")).clicked() {
                verdict = Some(Verdict::No);
            }
            from_right(ui, |ui| {
                let name = if self.is_new { "Add" } else { "Apply" };
                if ui.add_enabled_ui(self.is_valid(), |ui| primary_button(ui, name)).inner.clicked() {
                    verdict = Some(Verdict::Yes);
                }
                if ui.button("Cancel").clicked() {
                    verdict = Some(Verdict::Cancel);
                }
            });
        });
        verdict
    }

    /// True if Enter was pressed in one of them.
    fn inputs(&mut self, ui: &mut Ui, state: &State) -> bool {
        ui.spacing_mut().item_spacing.y = 6.0;
        let (mut is_entered, is_rule) = (false, self.is_rule());
        let free_id = (is_rule && self.is_new).then(|| self.draft.free_id(state));
        for part in Part::ALL.into_iter().filter(|part| is_rule || *part != Part::Source) {
            if part == Part::Value {
                labelled(ui, "Operation", |ui| operation(ui, &mut self.draft.op));
            }
            labelled(ui, part.name(), |ui| {
                let input = FormulaBox {
                    id: Id::unique(("modifier", part)),
                    name: &format!("Modifier {}", part.name().to_lowercase()),
                    hint: free_id.as_deref().filter(|_| part == Part::Id).unwrap_or(part.hint()),
                    is_code: !matches!(part, Part::Label | Part::Type),
                    remarks: &self.remarks[part as usize],
                };
                let response = input.show(ui, &mut self.draft[part]);
                is_entered |= entered(ui, &response);
                if part == Part::Label {
                    focus_first(ui, &response);
                }
            });
        }
        labelled(ui, "Priority", |ui| {
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut self.draft.priority).speed(0.1)).accessible_name("Modifier priority");
                ui.weak("lower ones are applied first");
                from_right(ui, |ui| ui.add(Checkbox::new(&mut self.draft.active, "Switched on")));
            });
        });
        is_entered
    }
}

fn operation(ui: &mut Ui, op: &mut Option<Operation>) {
    let name = |op| match op {
        None => "Add to a number, set anything else",
        Some(Operation::Add) => "Add",
        Some(Operation::Set) => "Set to",
        Some(Operation::Multiply) => "Multiply by",
        Some(Operation::AtLeast) => "At least",
        Some(Operation::AtMost) => "At most",
        Some(Operation::Append) => "Append (choices and text)",
        Some(Operation::Remove) => "Remove (choices and text)",
    };
    let list = ComboBox::from_id_salt("op")
        .width(ui.available_width())
        .icon(combo_arrow)
        .selected_text(name(*op))
        .show_ui(ui, |ui| {
            for choice in [None].into_iter().chain(Operation::ALL.map(Some)) {
                if ui.selectable_value(op, choice, name(choice)).clicked() {
                    ui.close();
                }
            }
        });
    list.response.accessible_name("Modifier operation");
}
