//! How full the rows around a row are. A row's capacity is any tracker column of it that has a maximum.

use std::fmt;

use crate::{
    app::reading,
    engine::{Place, Prop, State},
    formula::{RowId, Value},
    model::FieldKind,
};

pub(super) struct Fill {
    /// "Sack: Holds 12 / 30".
    words: String,
    pub is_over: bool,
}

impl fmt::Display for Fill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.words, if self.is_over { " is over the limit" } else { "" })
    }
}

/// The innermost first.
pub(super) fn around(state: &State, row: RowId) -> Vec<Fill> {
    let mut trackers = state.program().columns(state.row(row).list);
    trackers.retain(|column| state.program()[*column].kind == FieldKind::Tracker);
    let holders = std::iter::successors(state.row(row).parent, |row| state.row(*row).parent);
    let cells = holders.flat_map(|holder| trackers.iter().map(move |column| Place::in_row(*column, holder)));
    let fill = |place: Place| {
        let words = format!("{} {}", state.subject_label(place.into()), reading::text(state, place).ok()?);
        Some(Fill { words, is_over: state.property(place, Prop::Over).truthy() })
    };
    cells.filter(|place| matches!(state.property(*place, Prop::Max), Value::Number(_))).filter_map(fill).collect()
}
