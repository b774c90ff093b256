//! The boxes in which a modifier is written, and what is said of it at each key.

use egui::{Checkbox, ComboBox, DragValue, Id, Ui};

use super::{
    Slot,
    draft::{Draft, Part},
    trial::{free_id, try_out},
};
use crate::{
    app::{
        configure::where_kept,
        formula_box::{FormulaBox, Remark, entered, for_paths, has_error, in_scope, show_remarks},
        tab::Request,
        widgets::{combo_arrow, labelled, left_by},
    },
    engine::{Place, Prop, State},
    model::{FieldKind, ModifierSpec, Operation},
};

pub struct Editor {
    pub slot: Slot,
    draft: Draft,
    /// The draft as it was last applied.
    settled: Draft,
    /// By [`Part`].
    remarks: [Vec<Remark>; Part::ALL.len()],
    outcome: Vec<Remark>,
    /// The box that is to get the focus.
    pub wanted: Option<Part>,
}

/// What was done in the boxes in one frame.
#[derive(Default)]
pub struct Touched {
    pub is_entered: bool,
    /// A box was left, or a control without text was used.
    pub is_left: bool,
}

impl Editor {
    /// A new modifier starts out aimed at the `selected` place. `None` if an old one is no longer there.
    pub fn new(state: &State, slot: Slot, selected: Option<Place>) -> Option<Self> {
        let mut draft = if slot.is_new() { Draft::default() } else { Draft::of(&slot.read(state)?.value) };
        if let Some(place) = selected.filter(|_| slot.is_new()) {
            let (place, prop) = state.behind(place, Prop::Value);
            // A template is for every character, and another character has other rows.
            let place = if matches!(slot, Slot::Own { .. }) { place } else { place.field.into() };
            draft[Part::Target] = match state.program()[place.field].kind {
                FieldKind::Counter if prop == Prop::Value => state.path(place, Prop::Max),
                kind if kind.has_value() => state.path(place, prop),
                _ => String::new(),
            };
        }
        let (remarks, outcome) = draft.check(state, &slot);
        Some(Self { slot, settled: draft.clone(), draft, remarks, outcome, wanted: None })
    }

    pub fn is_changed(&self) -> bool {
        self.draft != self.settled
    }

    pub fn is_valid(&self) -> bool {
        [Part::Target, Part::Value].into_iter().all(|part| !self.draft[part].trim().is_empty())
            && !self.remarks.iter().chain([&self.outcome]).any(|remarks| has_error(remarks))
    }

    /// The first box that a new one still needs.
    pub fn first_gap(&self) -> Part {
        if self.draft[Part::Target].is_empty() { Part::Target } else { Part::Value }
    }

    /// A new rule gets an id, by which house rules can reach it and players can switch it.
    pub fn spec(&self, state: &State) -> ModifierSpec {
        let mut spec = self.draft.spec();
        if self.slot == Slot::Rule(None) && spec.id.is_none() {
            spec.id = Some(free_id(state, &spec, &[]));
        }
        spec
    }

    /// The request that writes what has been typed, which from then on counts as applied.
    pub fn apply(&mut self, state: &State) -> Option<Request> {
        self.settled = self.draft.clone();
        self.slot.write(state, Some(self.spec(state)))
    }

    /// Where it is kept, in a sentence.
    pub fn home(&self, state: &State) -> String {
        match (&self.slot, self.slot.row(state)) {
            (_, Some(row)) => format!("Kept with {}. It counts while that row is active.", state.label(row)),
            (Slot::Own { .. }, None) => "Kept with this character.".to_owned(),
            _ => where_kept(state),
        }
    }

    fn check(&mut self, state: &State) {
        (self.remarks, self.outcome) = self.draft.check(state, &self.slot);
        if self.is_valid() {
            self.outcome.extend(try_out(state, &self.slot, &self.spec(state)));
        }
    }

    pub fn show_outcome(&self, ui: &mut Ui) {
        show_remarks(ui, &self.outcome);
    }

    /// Shows these of the boxes, less those that the slot has no use for. `id` tells apart forms shown at once.
    pub fn inputs(&mut self, ui: &mut Ui, state: &State, id: Id, parts: &[Part]) -> Touched {
        ui.spacing_mut().item_spacing.y = 6.0;
        let (mut touched, before) = (Touched::default(), self.draft.clone());
        let (is_formula, is_rule) = (self.slot.is_formula(), self.slot.is_rule());
        let scope = self.slot.scope(state, &self.draft.spec());
        let is_of_use = |part: &&Part| match part {
            Part::Target | Part::Value => true,
            Part::Source => is_rule,
            _ => !is_formula,
        };
        for &part in parts.iter().filter(is_of_use) {
            if part == Part::Value && !is_formula {
                labelled(ui, "Operation", |ui| operation(ui, &mut self.draft.op));
            }
            in_scope(ui, scope, |ui| self.input(ui, state, id, part, &mut touched));
            if part == Part::When {
                touched.is_left |= labelled(ui, "Priority", |ui| self.priority(ui));
            }
        }
        touched.is_left |= (self.draft.op, self.draft.active) != (before.op, before.active);
        if self.draft != before {
            self.check(state);
            ui.ctx().request_repaint();
        }
        touched
    }

    fn input(&mut self, ui: &mut Ui, state: &State, id: Id, part: Part, touched: &mut Touched) {
        let (name, label, hint) = match (self.slot.is_formula(), part) {
            (true, Part::Target) => ("Formula for".to_owned(), "For", "field, field.max, list.column or @tag"),
            (true, _) => ("Formula text".to_owned(), "Formula", "What it comes to"),
            _ => (format!("Modifier {}", part.name().to_lowercase()), part.name(), part.hint()),
        };
        let made_id = (part == Part::Id).then(|| self.spec(state).id).flatten();
        labelled(ui, label, |ui| {
            let input = FormulaBox {
                id: id.with(part),
                name: &name,
                hint: made_id.as_deref().unwrap_or(hint),
                is_code: matches!(part, Part::Target | Part::Value | Part::When | Part::Source),
                remarks: &self.remarks[part as usize],
            };
            let is_path = matches!(part, Part::Target | Part::Source);
            let response = for_paths(ui, is_path, |ui| input.show(ui, &mut self.draft[part]));
            let is_dropped = left_by(ui, &response, egui::Key::Escape);
            if is_dropped && !self.slot.is_new() {
                self.draft[part] = self.settled[part].clone();
            }
            touched.is_entered |= entered(ui, &response);
            touched.is_left |= response.lost_focus();
            if !ui.is_sizing_pass() && self.wanted.take_if(|wanted| *wanted == part).is_some() {
                response.request_focus();
                response.scroll_to_me(None);
            }
        });
    }

    /// True once a change of the number is complete.
    fn priority(&mut self, ui: &mut Ui) -> bool {
        let line = ui.horizontal(|ui| {
            let number = ui.add(DragValue::new(&mut self.draft.priority).speed(0.1));
            let number = number.accessible_name("Modifier priority").on_hover_text("Lower ones are applied first");
            ui.add_space(8.0);
            ui.add(Checkbox::new(&mut self.draft.active, "Switched on"));
            number.drag_stopped() || number.lost_focus()
        });
        line.inner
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
