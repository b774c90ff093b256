//! A field as one line of plain text, or as one roll, for the views that show no skin.

use crate::{
    engine::{Address, Place, Prop, State},
    formula::{Outcome, Value},
    model::FieldKind,
};

/// Its value in its format; a counter or tracker with its maximum, and a list by the names of its rows.
pub fn text(state: &State, place: Place) -> Outcome<String> {
    let (behind, prop) = state.behind(place, Prop::Value);
    let field = &state.program()[behind.field];
    if prop == Prop::Value && field.kind == FieldKind::List && behind.row.is_none() {
        let names = state.rows(behind.field).into_iter().map(|row| state.label(Place::in_row(behind.field, row)));
        return Ok(names.collect::<Vec<_>>().join(", "));
    }
    let text = state.property(place, Prop::Text).checked()?.to_string();
    let has_limit = prop == Prop::Value && matches!(field.kind, FieldKind::Counter | FieldKind::Tracker);
    let max = if has_limit { state.property(place, Prop::Max).checked()? } else { Value::Blank };
    Ok(match max {
        Value::Blank => text.split_whitespace().collect::<Vec<_>>().join(" "),
        max => format!("{text} / {}", state.format(&max, &field.format)),
    })
}

/// The place whose value a formula is, if it is no more than a path.
pub fn place(state: &State, formula: &str) -> Option<Place> {
    match state.address(formula) {
        Ok(Address::Cell(place, Prop::Value)) => Some(place),
        _ => None,
    }
}

/// For a field's path, what a click on it rolls; else the formula itself.
pub fn rollable(state: &State, formula: &str) -> Outcome {
    let roll = place(state, formula).and_then(|place| state.roll_of(place));
    roll.map_or_else(|| state.rollable(formula), Value::checked)
}
