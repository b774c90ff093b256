//! What a modifier would do, found by writing it into a copy of the sheet.

use super::{Rewrite, Slot};
use crate::{
    app::formula_box::{Remark, Tone},
    console::show,
    engine::{Address, Edit, ModProp, Name, State, Status, Subject},
    formula::{FaultKind, Value, same_text, slug},
    model::{ModifierSpec, RuleLine, numbered},
};

pub fn try_out(state: &State, slot: &Slot, spec: &ModifierSpec) -> Option<Remark> {
    let rewrite = Rewrite { writes: vec![(slot.clone(), Some(spec.clone()))], ..Rewrite::default() };
    let mut trial = state.clone();
    if let Err(refusal) = trial.apply(Edit::Anyway(rewrite.edit(state)?.into())) {
        return Some(Remark::new(Tone::Error, refusal.to_string()));
    }
    let cell = |state: &State| match state.address(&spec.target) {
        Ok(Address::Cell(place, prop)) => Some((place, prop)),
        _ => None,
    };
    let ((was, prop), (place, _)) = (cell(state)?, cell(&trial)?);
    let tree = trial.explain(Subject::Cell(place, prop));
    if let Value::Error(fault) = &tree.value {
        let is_new_loop = fault.kind() == FaultKind::Loop && !matches!(state.property(was, prop), Value::Error(_));
        return Some(Remark::of_fault(if is_new_loop { Tone::Error } else { Tone::Warning }, fault, ""));
    }
    let change = format!("{}: {} → {}", tree.label, show(state, &state.property(was, prop)), show(&trial, &tree.value));
    let text = |spec: &ModifierSpec| RuleLine::Modifier(spec.clone()).to_string();
    let line = tree.modifiers.iter().rfind(|line| text(&line.spec) == text(spec));
    Some(match line {
        Some(line) if line.status != Status::Applied => {
            Remark::new(Tone::Warning, format!("{change}. It does not count just now: {}", line.reason))
        }
        None if matches!(slot, Slot::Held { .. }) => Remark::new(Tone::Fine, "Valid. This character does not have it"),
        _ => Remark::new(Tone::Fine, change),
    })
}

/// An id made from the modifier's own, its label or else its target, that neither a modifier nor `taken` has yet.
pub fn free_id(state: &State, spec: &ModifierSpec, taken: &[String]) -> String {
    let stem = spec.id.as_ref().or(spec.label.as_ref()).map(|name| slug(name)).filter(|stem| !stem.is_empty());
    let stem = stem.unwrap_or_else(|| slug(&format!("{} rule", *spec.target)));
    let rules = &state.program().template.rules.modifiers;
    let is_free = |id: &String| {
        rules.iter().filter_map(|rule| rule.id.as_ref()).chain(taken).all(|known| !same_text(known, id))
            && state.modifier_subject(&Name::new(id), ModProp::Active).is_err()
    };
    numbered(&stem, '_').find(is_free).unwrap_or_default()
}
