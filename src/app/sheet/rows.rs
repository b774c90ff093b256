//! Moving a row among its neighbours.

use egui::Key;

use crate::{
    engine::{Edit, FieldId, Place, RowOrigin, State},
    formula::RowId,
    model::FieldKind,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Up,
    Down,
    /// Into the row above it.
    In,
    /// Out of the row that it is in.
    Out,
}

impl Move {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::In, Self::Out];

    /// With Alt and Shift.
    pub fn key(self) -> Key {
        match self {
            Self::Up => Key::ArrowUp,
            Self::Down => Key::ArrowDown,
            Self::In => Key::ArrowRight,
            Self::Out => Key::ArrowLeft,
        }
    }

    /// What to call the move, and its edit; `None` where the row cannot go that way.
    pub fn of(self, state: &State, row: RowId) -> Option<(String, Edit)> {
        if !is_movable(state, row) {
            return None;
        }
        let (list, parent) = (state.row(row).list, state.row(row).parent);
        let name = |row| state.label(Place::in_row(list, row));
        let siblings = inside(state, list, parent);
        let index = siblings.iter().position(|other| *other == row)?;
        let (label, landing, other) = match self {
            Self::Up => ("Move up".to_owned(), Landing::Before, siblings[index.checked_sub(1)?]),
            Self::Down => ("Move down".to_owned(), Landing::Past, *siblings.get(index + 1)?),
            Self::In => {
                let above = siblings[index.checked_sub(1)?];
                (format!("Move into {}", name(above)), Landing::Inside, above)
            }
            Self::Out => (format!("Move out of {}", name(parent?)), Landing::Past, parent?),
        };
        Some((label, land(state, row, landing, other)?))
    }
}

/// Where a row is put, by another row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Landing {
    Before,
    /// Last in it.
    Inside,
    /// On the line under it, which is first in it if it holds any rows.
    After,
    /// After it and all that it holds.
    Past,
}

/// `None` where the row cannot go. Only the player's own rows nest.
pub(super) fn land(state: &State, row: RowId, landing: Landing, other: RowId) -> Option<Edit> {
    let is_within = std::iter::successors(Some(other), |inner| state.row(*inner).parent).any(|around| around == row);
    let (list, beside) = (state.row(row).list, state.row(other).parent);
    if is_within || state.row(other).list != list {
        return None;
    }
    let others = |parent| inside(state, list, parent).into_iter().filter(|sibling| *sibling != row);
    let (parent, next) = match (landing, others(Some(other)).next()) {
        (Landing::Before, _) => (beside, Some(other)),
        (Landing::Inside, _) => (Some(other), None),
        (Landing::After, Some(first)) => (Some(other), Some(first)),
        (Landing::After | Landing::Past, _) => (beside, others(beside).skip_while(|sibling| *sibling != other).nth(1)),
    };
    match (parent, next) {
        (Some(parent), _) if !is_own(state, row) || !is_own(state, parent) => None,
        (Some(_), None) => Some(Edit::MoveRow { row, parent, index: others(parent).count() }),
        _ => Some(Edit::PutBefore { row, next }),
    }
}

/// The list that the place is, or is in.
pub(super) fn list_at(state: &State, place: Place) -> Option<FieldId> {
    let own = (state.program()[place.field].kind == FieldKind::List).then_some(place.field);
    place.row.map(|row| state.row(row).list).or(own)
}

pub(super) fn is_movable(state: &State, row: RowId) -> bool {
    !state.is_locked(state.row(row).list)
}

pub(super) fn is_removable(state: &State, row: RowId) -> bool {
    is_own(state, row) && is_movable(state, row)
}

fn is_own(state: &State, row: RowId) -> bool {
    state.row(row).origin == RowOrigin::Own
}

/// The rows that stand right in `parent`, or in no other.
fn inside(state: &State, list: FieldId, parent: Option<RowId>) -> Vec<RowId> {
    state.rows(list).into_iter().filter(|row| state.row(*row).parent == parent).collect()
}
