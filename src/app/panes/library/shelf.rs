//! The lists and package fields that the libraries have something for, and what is found for them.

use crate::{
    engine::{Edit, Listing, Place, Prop, State},
    formula::same_text,
    model::FieldKind,
};

pub struct Shelf {
    /// A list, or a package field or cell.
    pub place: Place,
    pub label: String,
    pub is_list: bool,
}

/// Something on offer, with the shelf that it stands on.
pub struct Found {
    pub shelf: usize,
    pub listing: Listing,
    /// How many rows of the sheet come from it; 1 for the package that is chosen.
    pub held: usize,
}

/// In the order of the sheet. What the player cannot see or change has none.
pub fn shelves(state: &State) -> Vec<Shelf> {
    let program = state.program();
    let shelf = |place: Place| {
        let field = &program[place.field];
        let is_stocked = match field.kind {
            FieldKind::List => state.offered_entries(place.field).next().is_some(),
            FieldKind::Package => state.behind(place, Prop::Value).0 == place && !state.offers(place).is_empty(),
            _ => false,
        };
        (is_stocked && state.is_shown(place) && !state.is_locked(place)).then(|| Shelf {
            place,
            label: state.subject_label(place.into()),
            is_list: field.kind == FieldKind::List,
        })
    };
    state.places_of(&[FieldKind::List, FieldKind::Package]).into_iter().filter_map(shelf).collect()
}

/// The shelf of a selected package, or of the list in which the selection lies.
pub fn shelf_of<'a>(state: &State, shelves: &'a [Shelf], selected: Place) -> Option<&'a Shelf> {
    let behind = state.behind(selected, Prop::Value).0;
    let list = selected.row.map(|row| state.row(row).list).or(state.program()[selected.field].list);
    let at = |place: Place| shelves.iter().find(|shelf| shelf.place == place);
    at(behind).or_else(|| at(list?.into()))
}

/// What matches on one shelf or on all, the best first. Among equals, what the sheet qualifies for leads,
/// and then what is on the `favoured` shelf.
pub fn search(
    state: &State,
    shelves: &[Shelf],
    only: Option<usize>,
    words: &str,
    favoured: Option<usize>,
) -> Vec<Found> {
    let mut found = Vec::new();
    for (index, shelf) in shelves.iter().enumerate().filter(|(index, _)| only.is_none_or(|only| only == *index)) {
        let held = shelf.held(state);
        found.extend(state.browse(shelf.place, words).into_iter().map(|listing| Found {
            shelf: index,
            held: held.iter().filter(|id| same_text(id, &listing.id)).count(),
            listing,
        }));
    }
    found.sort_by_key(|found| (found.listing.rank, !found.is_met(), Some(found.shelf) != favoured));
    found
}

impl Found {
    pub fn is_met(&self) -> bool {
        self.listing.requirements.iter().all(|requirement| requirement.is_met)
    }
}

impl Shelf {
    /// The ids of the entries or the package that it has just now.
    pub fn held(&self, state: &State) -> Vec<String> {
        if !self.is_list {
            return state.chosen(self.place).into_iter().filter(|id| !id.is_empty()).collect();
        }
        let rows = state.rows(self.place.field).into_iter();
        rows.filter_map(|row| Some(state.row(row).entry?.id.to_string())).collect()
    }

    pub fn verb(&self) -> &'static str {
        if self.is_list { "Add" } else { "Choose" }
    }

    pub fn take(&self, id: &str) -> Edit {
        if self.is_list { Edit::add_entry(self.place.field, id) } else { Edit::set(self.place, id) }
    }
}
