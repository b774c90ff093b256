//! What an action asks of a sheet before it changes it.

use super::{Edit, FieldId, Name, Place, Prop, State, eval::Key};
use crate::{
    formula::{Num, Outcome, RowId, Value},
    model::{FieldKind, ValueType},
};

impl State {
    /// The active rows of a list, as one value that is shared and not built anew.
    #[inline]
    pub fn active_rows(&self, list: FieldId) -> Outcome {
        self.read(Key::ActiveRows(list))
    }

    /// The same one by one. `visit` may ask nothing that has to be worked out.
    #[inline]
    pub fn visit_active_rows(&self, list: FieldId, visit: impl FnMut(RowId)) -> Outcome<()> {
        self.peek(Key::ActiveRows(list), |rows| rows.items().iter().filter_map(Value::as_row).for_each(visit))
    }

    /// Whether the row, or one that it is derived from, has the tag.
    pub fn is_tagged(&self, row: RowId, tag: &Name) -> bool {
        self.sheet.sources(row).any(|row| self.sheet.row_tags(row).any(|known| known == tag))
    }

    /// Whether the row or its library entry has the id.
    #[inline(always)]
    pub fn goes_by(&self, row: RowId, id: &Name) -> bool {
        let own = self.sheet.row(row);
        own.digests.contains(&id.digest())
            && (own.key == *id || self.sheet.entry(row).is_some_and(|entry| entry.key == *id))
    }

    /// [`Self::changeable`] as a number.
    #[inline(always)]
    pub fn changeable_number(&self, place: Place) -> Outcome<Num> {
        let field = &self.program()[place.field];
        if field.kind == FieldKind::Basic && place.row.map(|row| self.sheet.row(row).list) == field.list {
            if let Some(Value::Number(number)) = self.sheet.stored(place).and_then(|stored| stored.value.as_ref()) {
                return Ok(*number);
            }
            if let Some(Value::Blank) = self.graph.borrow().known(Key::Prop(place, Prop::Base)) {
                return Ok(Num::ZERO);
            }
        }
        self.changeable(place, Prop::Value).number()
    }

    /// What a change is added to: the base, lest modifiers be written into it; but a counter's value as it stands.
    pub fn changeable(&self, place: Place, prop: Prop) -> Value {
        let (place, prop) = self.behind(place, prop);
        let kind = self.program()[place.field].kind;
        let stored = self.sheet.stored(place).and_then(|stored| stored.value.as_ref());
        match prop {
            // A counter takes no modifiers, so only its bounds stand between what it stores and what it shows.
            Prop::Value
                if kind == FieldKind::Counter
                    && self.program()[place.field].round.is_none()
                    && let Some(&Value::Number(number)) = stored
                    && let Ok(number) = self.bounded(place, number) =>
            {
                number.into()
            }
            Prop::Value if kind == FieldKind::Counter || kind.is_computed() => self.shown(place),
            Prop::Value if let Some(number @ Value::Number(_)) = stored => number.clone(),
            Prop::Value => self.property(place, Prop::Base),
            _ => self.ask(|eval| eval.base(place, if prop == Prop::Base { Prop::Value } else { prop })).into(),
        }
    }

    /// Whether it shows a number that is not above 0.
    #[inline(always)]
    pub fn has_run_out(&self, place: Place) -> bool {
        let is_out = |value: &Value| matches!(value, Value::Number(number) if *number <= Num::ZERO);
        if let Some(shown) = self.graph.borrow().known(Key::Prop(place, Prop::Value)) {
            return is_out(shown);
        }
        // A stored number that nothing can change need not be worked out.
        let field = &self.program()[place.field];
        let is_plain = field.kind == FieldKind::Basic && field.round.is_none();
        match self.sheet.stored(place).and_then(|stored| stored.value.as_ref()) {
            Some(number @ Value::Number(_)) if is_plain && !self.sheet.may_be_aimed_at(place.field, Prop::Value) => {
                is_out(number)
            }
            _ => is_out(&self.shown(place)),
        }
    }

    /// The edit that takes a counter back to its `.reset`, and anything else to its default.
    pub fn reset(&self, place: Place, prop: Prop) -> Edit {
        let (place, prop) = self.behind(place, prop);
        let is_counter = prop == Prop::Value && self.program()[place.field].kind == FieldKind::Counter;
        // Left blank, a counter goes on following its `.reset`, unless a default comes first.
        let has_default = self.program().default(place.field, prop).or(self.brought_value(place)).is_some()
            || self.program().formula(place.field, prop).is_some();
        let value = if is_counter && has_default { self.property(place, Prop::Reset) } else { Value::Blank };
        Edit::Set { place, prop, value }
    }

    pub fn holds_dice(&self, place: Place, prop: Prop) -> bool {
        let (place, prop) = self.behind(place, prop);
        prop == Prop::Roll || (prop == Prop::Value && self.program()[place.field].value_type == Some(ValueType::Dice))
    }

    /// Text that reads as dice, such as a table's, as those dice.
    pub fn as_amount(&self, value: Value) -> Outcome {
        self.ask(|eval| eval.amount(value.clone()))
    }
}
