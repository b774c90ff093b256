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
        let (siblings, index) = among_siblings(state, row)?;
        let (label, parent, index) = match self {
            Self::Up => ("Move up".to_owned(), parent, index.checked_sub(1)?),
            Self::Down => ("Move down".to_owned(), parent, siblings.get(index + 1).map(|_| index + 1)?),
            Self::In => {
                let above = siblings[index.checked_sub(1)?];
                (format!("Move into {}", name(above)), Some(above), state.row(above).children.len())
            }
            Self::Out => {
                let around = parent?;
                (
                    format!("Move out of {}", name(around)),
                    state.row(around).parent,
                    among_siblings(state, around)?.1 + 1,
                )
            }
        };
        Some((label, Edit::MoveRow { row, parent, index }))
    }
}

/// Where a dragged row is let go, by another row.
#[derive(Clone, Copy)]
pub(super) enum Landing {
    Before,
    Inside,
    After,
}

/// `None` where the row cannot go.
pub(super) fn land(state: &State, row: RowId, landing: Landing, other: RowId) -> Option<Edit> {
    let is_within = std::iter::successors(Some(other), |inner| state.row(*inner).parent).any(|around| around == row);
    if is_within || state.row(other).list != state.row(row).list || !is_movable(state, other) {
        return None;
    }
    let (siblings, index) = among_siblings(state, other)?;
    let index = siblings[..index].iter().filter(|sibling| **sibling != row).count();
    let inside = state.row(other).children.iter().filter(|child| **child != row).count();
    let (parent, index) = match landing {
        Landing::Before => (state.row(other).parent, index),
        Landing::Inside => (Some(other), inside),
        // The line under a row that holds others is above the first of them.
        Landing::After if inside > 0 => (Some(other), 0),
        Landing::After => (state.row(other).parent, index + 1),
    };
    Some(Edit::MoveRow { row, parent, index })
}

/// The list that the place is, or is in.
pub(super) fn list_at(state: &State, place: Place) -> Option<FieldId> {
    let own = (state.program()[place.field].kind == FieldKind::List).then_some(place.field);
    place.row.map(|row| state.row(row).list).or(own)
}

/// Whether the player may move or remove the row.
pub(super) fn is_movable(state: &State, row: RowId) -> bool {
    state.row(row).origin == RowOrigin::Own && !state.is_locked(state.row(row).list)
}

/// The player's rows that have the same parent, and this row's place among them.
fn among_siblings(state: &State, row: RowId) -> Option<(Vec<RowId>, usize)> {
    let info = state.row(row);
    let mut siblings = state.rows(info.list);
    siblings.retain(|other| (state.row(*other).origin, state.row(*other).parent) == (RowOrigin::Own, info.parent));
    let index = siblings.iter().position(|other| *other == row)?;
    Some((siblings, index))
}
