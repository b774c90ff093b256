//! How a row differs from the library entry that it was taken from.

use super::{Edit, Place, Prop, State};
use crate::formula::{RowId, Value};

/// A cell that the player has set, with its text as it would be otherwise and as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Departure {
    pub place: Place,
    pub usual: String,
    pub own: String,
}

impl State {
    /// In the order of the columns.
    pub fn departures(&self, row: RowId) -> Vec<Departure> {
        let departure = |place: Place| {
            let field = &self.program()[place.field];
            let word = |item: &Value| match field.chooser.as_ref().and_then(|chooser| chooser.find(&item.to_string())) {
                Some(option) => option.label.to_string(),
                None => self.format(item, &field.format),
            };
            let text = |value: &Value| value.items().iter().map(word).collect::<Vec<_>>().join(", ");
            let usual = self.brought_value(place).or_else(|| self.program().default(place.field, Prop::Value));
            let usual = match usual {
                Some(value) => text(value),
                None if field.kind.is_computed() => "computed".to_owned(),
                None => String::new(),
            };
            Departure { place, usual, own: self.stored(place).map(text).unwrap_or_default() }
        };
        self.set_cells(row).map(departure).collect()
    }

    /// Takes away the player's values and modifiers. The row keeps its place, switch, notes and choices.
    pub(super) fn row_reset(&self, row: RowId) -> Edit {
        let cleared = self.set_cells(row).map(|place| Edit::set(place, Value::Blank));
        Edit::Batch(cleared.chain([Edit::SetModifiers { row: Some(row), modifiers: Vec::new() }]).collect())
    }

    fn set_cells(&self, row: RowId) -> impl Iterator<Item = Place> {
        self.sheet.cells(row).filter(|&place| self.sheet.stored(place).is_some_and(|stored| stored.value.is_some()))
    }
}
