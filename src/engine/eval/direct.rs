//! The short way to the value of a place that nothing modifies, switches or overrides, as most are.

use super::Eval;
use crate::{
    engine::{Place, Prop, program::Formula, sheet::Input},
    formula::{Num, Value},
    model::{FieldKind, ValueType},
};

/// All that is left to do of [`Eval::resolve`].
pub enum Direct<'a> {
    Final(&'a Value),
    /// A counter's number, before its bounds.
    Counted(Num),
    Formula(&'a Formula),
}

impl<'a> Eval<'a> {
    /// A column for which there is a short way is always active.
    #[inline]
    pub(super) fn direct(&mut self, place: Place) -> Option<Direct<'a>> {
        let (sheet, field, logic) = (self.sheet, &self.program[place.field], self.program.logic(place.field));
        // No modifier changes a counter, and whether a field that is no column is active has a cell of its own.
        let is_aimed_at = || {
            field.kind != FieldKind::Counter && sheet.may_be_aimed_at(place.field, Prop::Value)
                || place.row.is_some() && sheet.may_be_aimed_at(place.field, Prop::Active)
        };
        if !logic.is_direct
            || is_aimed_at()
            || place.row.is_some_and(|row| sheet.row(row).visits || sheet.row(row).grants.len() > 1)
        {
            return None;
        }
        let typed = match sheet.stored(place) {
            Some(stored) if !stored.switches.is_empty() => return None,
            stored => stored.and_then(|stored| stored.value.as_ref()),
        };
        let direct = match (typed.or_else(|| sheet.brought_value(place)), logic.formula(Prop::Value)) {
            (None, Some(formula)) => Direct::Formula(formula),
            _ if field.kind.is_computed() || field.round.is_some() => return None,
            (given, _) => {
                match (given.or_else(|| logic.default(Prop::Value)).unwrap_or(&Value::Blank), field.value_type) {
                    (Value::Number(number), Some(ValueType::Number | ValueType::Integer))
                        if field.kind == FieldKind::Counter =>
                    {
                        Direct::Counted(*number)
                    }
                    _ if field.kind == FieldKind::Counter => return None,
                    (value @ Value::Blank, _)
                    | (value @ Value::Number(_), Some(ValueType::Number | ValueType::Integer))
                    | (value @ Value::Bool(_), Some(ValueType::Bool)) => Direct::Final(value),
                    (value @ Value::Text(text), Some(ValueType::Text)) if !text.trim_start().is_empty() => {
                        Direct::Final(value)
                    }
                    _ => return None,
                }
            }
        };
        self.depend(Input::Field(place.field));
        if let Some(row) = place.row {
            self.depend(Input::Row(row));
        }
        if !field.kind.is_computed() {
            self.depend(Input::Value(place));
        }
        Some(direct)
    }
}
