//! What a field or a row is worked out from, and what is worked out from it: the reads that really happened.

use std::collections::BTreeSet;

use super::{
    Place, State,
    eval::{CellId, Graph, Key},
};

/// How many rows of one list are named one by one.
const MOST_ROWS: usize = 4;

/// The direct links of a place, in the order of the structure. A modifier links its owner to its target.
#[derive(Debug, Default)]
pub struct Dependence {
    pub sources: Vec<Place>,
    pub dependents: Vec<Place>,
}

impl State {
    /// A row stands for all its cells, and a list or a container for all that is in it.
    pub fn dependence(&self, place: Place) -> Dependence {
        // Only a cell that has been asked for knows what it reads.
        let places = self.places();
        for (_, prop) in self.program().properties() {
            places.iter().for_each(|place| drop(self.property(*place, prop)));
        }
        let place = self.sheet.locate(place);
        let (sources, dependents) = {
            let graph = self.graph.borrow();
            let sources = self.nearest(&graph, place, |cell| graph.sources(cell).to_vec());
            (sources, self.nearest(&graph, place, |cell| graph.readers(cell).collect()))
        };
        // That a thing is active only while its container is goes without saying.
        let is_news = |other: &Place| {
            other.row.is_none_or(|row| self.is_present(row)) && self.around(place).all(|around| around != *other)
        };
        let tidy = |places: BTreeSet<Place>| self.summed_up(place, places.into_iter().filter(is_news).collect());
        Dependence { sources: tidy(sources), dependents: tidy(dependents) }
    }

    /// Another row stands for its cells, and a list for more than a few of its rows.
    fn summed_up(&self, place: Place, others: Vec<Place>) -> Vec<Place> {
        let row_of = |other: &Place| other.row.filter(|_| other.row != place.row).map(|row| self.row_place(row));
        let rows: BTreeSet<Place> = others.iter().filter_map(row_of).collect();
        let is_many = |list| rows.iter().filter(|row| row.field == list).nth(MOST_ROWS).is_some();
        let whole =
            |other: &Place| row_of(other).map_or(*other, |row| if is_many(row.field) { row.field.into() } else { row });
        others.iter().map(whole).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The first other places that are met on the way from the cells of `place`.
    fn nearest(&self, graph: &Graph, place: Place, next: impl Fn(CellId) -> Vec<CellId>) -> BTreeSet<Place> {
        let home = |cell: CellId| match graph.key(cell) {
            Key::Enabled(field) => Some(field.into()),
            Key::Seen(place) | Key::Prop(place, _) | Key::Picks(place, _) | Key::ByType(_, place, ..) => Some(place),
            Key::Present(row) => Some(self.row_place(row)),
            Key::Input(_) | Key::PresentRows(_) | Key::ActiveRows(_) | Key::Modifier(..) | Key::Batch(_) => None,
            Key::HiddenRows(_) | Key::Standing(_) | Key::Suspect(_) | Key::SuspectRows(_) => None,
        };
        let is_own = |other: Place| self.around(other).any(|around| around == place);
        let mut open: Vec<_> = graph.fresh().filter(|cell| home(*cell).is_some_and(is_own)).collect();
        let (mut seen, mut found) = (BTreeSet::from_iter(open.clone()), BTreeSet::new());
        while let Some(cell) = open.pop() {
            for cell in next(cell).into_iter().filter(|cell| seen.insert(*cell)) {
                match home(cell) {
                    Some(other) => drop(found.insert(other)),
                    None => open.push(cell),
                }
            }
        }
        found
    }
}
