//! The formulas behind a field's value and properties.

use egui::{RichText, Ui};

use super::{
    Form,
    drafts::{Checked, Input},
};
use crate::{
    app::{
        formula_box::{Remark, Tone},
        selection::{Bookmark, example_cell},
        theme::tokens,
        widgets::{section, sentence, twisty},
    },
    bundle::Amendment,
    console::show,
    engine::{Place, Prop, State},
    formula::{FaultKind, Value, same_text},
    model::{FieldKind, ValueType},
};

impl Form<'_> {
    pub(super) fn formulas(&mut self, ui: &mut Ui) {
        let (program, kind) = (self.state.program(), self.field.kind);
        let is_number = matches!(self.field.value_type, None | Some(ValueType::Number | ValueType::Integer));
        let is_usual = |prop| match prop {
            Prop::Value => kind.is_computed(),
            Prop::Max => matches!(kind, FieldKind::Counter | FieldKind::Tracker),
            Prop::Min | Prop::Reset => kind == FieldKind::Counter,
            Prop::Roll => kind == FieldKind::Button || (kind == FieldKind::Summary && is_number),
            _ => false,
        };
        let is_possible = |prop: &Prop| match prop {
            Prop::Base | Prop::Over | Prop::Choice | Prop::Text => false,
            Prop::Value => kind.has_value() && !matches!(kind, FieldKind::Alias | FieldKind::Media),
            Prop::Max | Prop::Min | Prop::Reset => is_usual(*prop) || (kind == FieldKind::Basic && is_number),
            Prop::Roll | Prop::Declared(_) => kind != FieldKind::Alias,
            _ => true,
        };
        let is_given = |prop: Prop| program.formula(self.place.field, prop).is_some();
        let offered = program.properties().map(|(_, prop)| prop).filter(|prop| is_possible(prop) || is_given(*prop));
        let (mut shown, more): (Vec<_>, Vec<_>) = offered.partition(|&prop| is_usual(prop) || is_given(prop));
        shown.sort_by_key(|prop| !matches!(prop, Prop::Value | Prop::Max));

        section(ui, "Formulas");
        shown.into_iter().for_each(|prop| self.formula(ui, prop));
        let id = ui.make_persistent_id("more");
        let mut open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            open ^= twisty(ui, open, "more formulas").clicked();
            let words = egui::Label::new(RichText::new("Formulas for other properties").weak());
            open ^= ui.add(words.sense(egui::Sense::CLICK)).clicked();
        });
        ui.data_mut(|data| data.insert_temp(id, open));
        if open {
            more.into_iter().for_each(|prop| self.formula(ui, prop));
        }
    }

    fn formula(&mut self, ui: &mut Ui, prop: Prop) {
        let (state, program) = (self.state, self.state.program());
        let name = sentence(&program.property_name(prop).replace('_', " "));
        let current = program.formula(self.place.field, prop).unwrap_or_default();
        let mut at_rest = self.faults(current);
        if at_rest.is_empty() && !current.is_empty() {
            at_rest.extend(outcome(state, self.place, prop, current));
        }
        let hint = match prop {
            Prop::Roll => "What a click rolls, such as 1d20 + self",
            Prop::Value if !self.field.kind.is_computed() => "Its value until one is entered",
            Prop::Problem => "A complaint, or blank if all is well",
            _ => "No formula",
        };
        ui.add_space(2.0);
        ui.label(RichText::new(&name).size(12.5).color(tokens(ui).text_soft));
        let input = Input { name: &format!("{name} formula"), hint, is_code: true, current };
        self.input(ui, input, &at_rest, |form, text| form.check_formula(prop, text));
    }

    fn faults(&self, text: &str) -> Vec<Remark> {
        let faults = (!text.trim().is_empty()).then(|| self.state.program().check_formula(self.place.field, text));
        faults.iter().flatten().map(|fault| Remark::of_fault(Tone::Error, fault, text)).collect()
    }

    fn check_formula(&self, prop: Prop, text: &str) -> Checked {
        let (program, faults) = (self.state.program(), self.faults(text));
        if !faults.is_empty() {
            return Checked::faulty(faults);
        }
        let path = program.formula_path(self.place.field, prop);
        let formula = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let is_written = program.template.rules.formulas.members().iter().any(|member| same_text(&member.key, &path));
        let mut checked = Checked::default();
        if formula.is_none() && prop == Prop::Roll && self.spec.roll.is_some() {
            checked.amendments.push(self.amendment("roll", None));
        }
        if formula.is_some() || is_written {
            checked.amendments.push(Amendment::Formula { path, formula: formula.clone() });
        }
        // Only the changed template can tell whether the formula closes a loop.
        let Some(trial) = checked.try_out(self.state) else { return checked };
        let Some(place) = Bookmark::new(self.state, self.place).find(&trial) else { return checked };
        checked.remarks.extend(match (formula, trial.program().formula(place.field, prop)) {
            (Some(_), _) => outcome(&trial, place, prop, text),
            (None, Some(shared)) => Some(Remark::new(Tone::Warning, format!("Its tag still gives it `{shared}`"))),
            (None, None) => None,
        });
        checked
    }
}

/// What a formula that is in place comes to on this sheet. Only a loop is sure to be the formula's own fault.
fn outcome(state: &State, place: Place, prop: Prop, formula: &str) -> Option<Remark> {
    let cell = example_cell(state, place)?;
    let (own, modified) = (state.evaluate_for(formula, cell), state.property(cell, prop));
    if let (Value::Error(fault), _) | (_, Value::Error(fault)) = (&own, &modified) {
        let tone = if fault.kind() == FaultKind::Loop { Tone::Error } else { Tone::Warning };
        return Some(Remark::of_fault(tone, fault, formula));
    }
    let (own, modified) = (show(state, &own), show(state, &modified));
    let row = cell.row.map(|row| format!(" for {}", state.label(state.row_place(row))));
    let on_sheet = if own == modified { String::new() } else { format!("; the sheet shows {modified}") };
    Some(Remark::new(Tone::Fine, format!("Comes to {own}{}{on_sheet}", row.unwrap_or_default())))
}
