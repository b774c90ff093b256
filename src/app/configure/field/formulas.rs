//! The formulas behind a field's value and properties, and those that it shares through its tags.

use egui::{RichText, Ui};

use crate::{
    app::{
        configure::{
            drafts::{Checked, Input},
            form::{SpecForm, line},
        },
        formula_box::{Remark, Tone},
        selection::{Bookmark, example_cell},
        theme::tokens,
        widgets::{is_unfolded, note, section, sentence},
    },
    bundle::{Amendment, Part},
    console::show as shown,
    engine::{Field, Place, Prop, State},
    formula::{FaultKind, Value},
    model::{FieldKind, JsonPath, ValueType},
};

fn is_number(field: &Field) -> bool {
    matches!(field.value_type, None | Some(ValueType::Number | ValueType::Integer))
}

fn is_usual(field: &Field, prop: Prop) -> bool {
    match prop {
        Prop::Value => field.kind.is_computed(),
        Prop::Max => matches!(field.kind, FieldKind::Counter | FieldKind::Tracker),
        Prop::Min | Prop::Reset => field.kind == FieldKind::Counter,
        Prop::Roll => field.kind == FieldKind::Button || (field.kind == FieldKind::Summary && is_number(field)),
        _ => false,
    }
}

fn is_possible(field: &Field, prop: Prop) -> bool {
    match prop {
        _ if prop.is_derived() => false,
        Prop::Value => field.kind.has_value() && !matches!(field.kind, FieldKind::Alias | FieldKind::Media),
        Prop::Max | Prop::Min | Prop::Reset => {
            is_usual(field, prop) || (field.kind == FieldKind::Basic && is_number(field))
        }
        Prop::Roll | Prop::Declared(_) => field.kind != FieldKind::Alias,
        _ => true,
    }
}

pub fn show(ui: &mut Ui, form: &mut SpecForm, place: Place) {
    let (program, field) = (form.state.program(), &form.state.program()[place.field]);
    let is_given = |prop: Prop| program.formula(place.field, prop).is_some();
    let offered = program.properties().map(|(_, prop)| prop).filter(|&prop| is_possible(field, prop) || is_given(prop));
    let (mut first, more): (Vec<_>, Vec<_>) =
        offered.clone().partition(|&prop| is_usual(field, prop) || is_given(prop));
    first.sort_by_key(|prop| !matches!(prop, Prop::Value | Prop::Max));

    section(ui, "Formulas");
    first.into_iter().for_each(|prop| formula(ui, form, place, prop));
    if is_unfolded(ui, "Formulas for other properties") {
        more.into_iter().for_each(|prop| formula(ui, form, place, prop));
    }
    for tag in &field.tags {
        if is_unfolded(ui, &format!("Formulas for all tagged @{tag}")) {
            note(ui, "Each serves the tagged fields that have none of their own. The field is `self`.");
            for prop in offered.clone() {
                let property =
                    if prop == Prop::Value { String::new() } else { format!(".{}", program.property_name(prop)) };
                for_tag(ui, form, &format!("@{tag}{property}"));
            }
        }
    }
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(2.0);
    ui.label(RichText::new(text).size(12.5).color(tokens(ui).text_soft));
}

/// `path` is such as `@tag.roll`.
pub fn for_tag(ui: &mut Ui, form: &mut SpecForm, path: &str) {
    caption(ui, path);
    let mut formulas = SpecForm { part: Part::Rules, ..form.inner(JsonPath::of("formulas"), "Formula for".to_owned()) };
    formulas.formula(ui, line(path, "", "No formula"));
}

fn formula(ui: &mut Ui, form: &mut SpecForm, place: Place, prop: Prop) {
    let (state, program) = (form.state, form.state.program());
    let title = sentence(&program.property_name(prop).replace('_', " "));
    let current = program.formula(place.field, prop).unwrap_or_default();
    let mut at_rest = faults(state, place, current);
    if at_rest.is_empty() && !current.is_empty() {
        at_rest.extend(outcome(state, place, prop, current));
    }
    let hint = match prop {
        Prop::Roll => "What a click rolls, such as 1d20 + self",
        Prop::Value if !program[place.field].kind.is_computed() => "Its value until one is entered",
        Prop::Problem => "if(self < 0, 'Cannot be negative')",
        _ => "No formula",
    };
    caption(ui, if prop == Prop::Problem { "Problem: what is wrong with the value, if anything" } else { &title });
    let (name, path) = (format!("{title} formula"), program.formula_path(place.field, prop));
    let own_roll = (prop == Prop::Roll && !form.get("roll").is_null()).then(|| form.amendment("roll", None));
    let (key, input) =
        ((format!("{}: {}", form.part, form.at), name.clone()), Input { name: &name, hint, is_code: true, current });
    let check = |text: &str| check(state, place, prop, text, own_roll);
    if let Some(amendments) = form.drafts.input(ui, key, input, &at_rest, check) {
        form.design(format!("Change the formula of {path}"), amendments);
    }
}

fn faults(state: &State, place: Place, text: &str) -> Vec<Remark> {
    let faults = (!text.trim().is_empty()).then(|| state.program().check_formula(place.field, text));
    faults.iter().flatten().map(|fault| Remark::of_fault(Tone::Error, fault, text)).collect()
}

/// `own_roll` takes away a `roll` that the structure gives, which would otherwise outlast an emptied box.
fn check(state: &State, place: Place, prop: Prop, text: &str, own_roll: Option<Amendment>) -> Checked {
    let faults = faults(state, place, text);
    if !faults.is_empty() {
        return Checked::faulty(faults);
    }
    let path = state.program().formula_path(place.field, prop);
    let formula = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let mut checked = Checked::fine(Amendment::Formula { path, formula: formula.clone() });
    checked.amendments.extend(own_roll.filter(|_| formula.is_none()));
    // Only the changed template can tell whether the formula closes a loop.
    let Some(trial) = checked.try_out(state) else { return checked };
    let Some(place) = Bookmark::new(state, place).find(&trial) else { return checked };
    checked.remarks.extend(match (formula, trial.program().formula(place.field, prop)) {
        (Some(_), _) => outcome(&trial, place, prop, text),
        (None, Some(shared)) => Some(Remark::new(Tone::Warning, format!("Its tag still gives it `{shared}`"))),
        (None, None) => None,
    });
    checked
}

/// What a formula that is in place comes to on this sheet. Only a loop is sure to be the formula's own fault.
fn outcome(state: &State, place: Place, prop: Prop, formula: &str) -> Option<Remark> {
    let cell = example_cell(state, place)?;
    let (own, modified) = (state.evaluate_for(formula, cell), state.property(cell, prop));
    if let (Value::Error(fault), _) | (_, Value::Error(fault)) = (&own, &modified) {
        let tone = if fault.kind() == FaultKind::Loop { Tone::Error } else { Tone::Warning };
        return Some(Remark::of_fault(tone, fault, formula));
    }
    let (own, modified) = (shown(state, &own), shown(state, &modified));
    let row = cell.row.map(|row| format!(" for {}", state.label(state.row_place(row))));
    let on_sheet = if own == modified { String::new() } else { format!("; the sheet shows {modified}") };
    Some(Remark::new(Tone::Fine, format!("Comes to {own}{}{on_sheet}", row.unwrap_or_default())))
}
