//! A place kept by its names, so that it outlives the handles that a change to the template ends.

use crate::engine::{FieldId, Place, State};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bookmark {
    /// The list of which the field is a column.
    list: Option<String>,
    field: String,
    /// The row's list, which for an inherited column is not the column's, and the row's id.
    row: Option<(String, String)>,
}

impl Bookmark {
    pub fn new(state: &State, place: Place) -> Self {
        let id = |field: FieldId| state.program()[field].id.to_string();
        let row = place.row.map(|row| state.row(row)).map(|row| (id(row.list), row.id.to_owned()));
        Self { list: state.program()[place.field].list.map(id), field: id(place.field), row }
    }

    /// `None` while its field or row is not on the sheet.
    pub fn find(&self, state: &State) -> Option<Place> {
        let program = state.program();
        let field = match &self.list {
            Some(list) => program.column(program.find(list)?, &self.field)?,
            None => program.find(&self.field)?,
        };
        let Some((list, id)) = &self.row else { return Some(field.into()) };
        Some(Place::in_row(field, state.find_row(program.find(list)?, id).ok()?))
    }
}

/// The cell that shows what a place comes to: itself or, for a whole column, its cell in the first row.
pub fn example_cell(state: &State, place: Place) -> Option<Place> {
    match (state.program()[place.field].list, place.row) {
        (Some(list), None) => state.rows(list).first().map(|&row| Place::in_row(place.field, row)),
        _ => Some(place),
    }
}
