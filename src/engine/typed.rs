//! What a player means by the text typed into a field.

use super::{Place, Prop, State};
use crate::{
    formula::{BinaryOp, Outcome, Value, loose::written_number},
    model::{FieldKind, ValueType},
};

impl State {
    /// A field's value as it was written, by the player, a library entry or the structure: dice still name fields.
    pub fn written(&self, place: Place) -> Option<&Value> {
        let (behind, prop) = self.behind(place, Prop::Value);
        let brought = || self.brought_value(behind).filter(|_| prop == Prop::Value);
        let default = || {
            let program = self.program();
            program.default(behind.field, prop).filter(|_| program.formula(behind.field, prop).is_none())
        };
        self.stored(place).or_else(brought).or_else(default)
    }

    /// Numbers may be written `+2`, `1,5` or `3*4`; in a counter, `-7` and `+5` adjust it and `=-7` sets it.
    /// Nothing at all clears the field.
    pub fn read_typed(&self, place: Place, prop: Prop, text: &str) -> Outcome {
        let (place, prop) = self.behind(place, prop);
        let (field, trimmed) = (&self.program()[place.field], text.trim());
        let value_type = if prop == Prop::Value { field.value_type } else { self.program().property_type(prop) };
        let number = || match written_number(trimmed, None) {
            Ok(number) => Ok(number.into()),
            Err(fault) if fault.advice().is_some() => Err(fault),
            Err(fault) => self.evaluate_for(trimmed, place).checked().map_err(|other| {
                match trimmed.contains(char::is_alphabetic) {
                    true => fault,
                    false => other,
                }
            }),
        };
        match value_type {
            Some(ValueType::Text) => Ok(text.into()),
            _ if trimmed.is_empty() => Ok(Value::Blank),
            _ if field.kind == FieldKind::Counter
                && prop == Prop::Value
                && trimmed.starts_with(['+', '-', '−', '–']) =>
            {
                BinaryOp::Add.apply(self.shown(place).checked()?, number()?)
            }
            Some(ValueType::Number | ValueType::Integer) => number(),
            // A summary without a type is overridden in the kind of value that it yields.
            None if field.kind.is_computed() => match self.property(place, Prop::Base) {
                Value::Number(_) => number().map(|value| if value.is_dice() { trimmed.into() } else { value }),
                Value::Bool(_) => super::program::accept_as(ValueType::Bool, trimmed.into()),
                Value::Date(_) => super::program::accept_as(ValueType::Date, trimmed.into()),
                _ => Ok(written_number(trimmed, None).map_or_else(|_| text.into(), Value::from)),
            },
            _ => Ok(trimmed.into()),
        }
    }
}
