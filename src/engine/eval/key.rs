//! What a cell is the answer to, and finding the cell for a question.

use std::{num::NonZeroU32, sync::Arc};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    engine::{FieldId, ModProp, ModifierId, Name, Place, Prop, program::TypeQuery, sheet::Input},
    formula::RowId,
};

/// Counted from 1, so that an empty place in the index takes no more room than a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(NonZeroU32);

impl CellId {
    pub(super) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// What a cell is the answer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Input(Input),
    /// A value as formulas see it: blank while the field is inactive. Its row's activity is asked apart.
    Seen(Place),
    /// Whether a field and the containers round it are active. Being a cell, it outlasts changes of the value.
    Enabled(FieldId),
    /// A property, or the value as the sheet shows it.
    Prop(Place, Prop),
    /// Whether a granted or derived row is in its list just now.
    Present(RowId),
    PresentRows(FieldId),
    ActiveRows(FieldId),
    /// The rows whose own `.visible` says no.
    HiddenRows(FieldId),
    /// A formula that no field has, but that is asked again and again.
    Standing(Wording),
    /// Whether a field, or any cell of a row, may have a fault or a complaint.
    Suspect(Place),
    SuspectRows(FieldId),
    /// The ids picked in a choice.
    Picks(Place, Words),
    Modifier(ModifierId, ModProp, Option<Place>),
    ByType(TypeQuery, Place, Prop, Words),
    Batch(super::batches::Batch),
}

/// A key on its way to a call that is seldom made. As a copy, it lets the compiler go on knowing the original's kind.
#[derive(Clone, Copy)]
pub struct Aside(pub Key);

/// Some names that the [`Index`] keeps, so that a key owns nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Words(u32);

/// The same for the text of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wording(u32);

/// The commonest cells of one place.
type Shelf = [Option<CellId>; 16];

/// The cells of fields and rows are found without hashing.
#[derive(Clone, Debug, Default)]
pub struct Index {
    fields: Vec<Shelf>,
    rows: Vec<RowShelves>,
    others: FxHashMap<Key, CellId>,
    words: IndexSet<Arc<[Name]>, FxBuildHasher>,
    wordings: IndexSet<Arc<str>, FxBuildHasher>,
}

#[derive(Clone, Debug, Default)]
struct RowShelves {
    own: [Option<CellId>; 2],
    /// One for each field from `first` on, as a list and its columns have ids next to each other.
    columns: Vec<Shelf>,
    first: usize,
}

/// Where a key is looked up.
enum Spot {
    Place(Place, usize),
    Row(RowId, usize),
    Other,
}

/// Most callers know the kind of key, so that all but the lookup itself is compiled away.
#[inline(always)]
fn spot(key: Key) -> Spot {
    match key {
        Key::Input(Input::Row(row)) => Spot::Row(row, 0),
        Key::Present(row) => Spot::Row(row, 1),
        Key::Input(Input::Field(field)) => Spot::Place(field.into(), 0),
        Key::Input(Input::Rows(list)) => Spot::Place(list.into(), 1),
        Key::PresentRows(list) => Spot::Place(list.into(), 2),
        Key::ActiveRows(list) => Spot::Place(list.into(), 3),
        Key::Input(Input::Value(place)) => Spot::Place(place, 4),
        Key::Seen(place) => Spot::Place(place, 5),
        Key::Enabled(field) => Spot::Place(field.into(), 6),
        Key::Prop(place, Prop::Value) => Spot::Place(place, 7),
        Key::Prop(place, Prop::Base) => Spot::Place(place, 8),
        Key::Prop(place, Prop::Active) => Spot::Place(place, 9),
        Key::Prop(place, Prop::Max) => Spot::Place(place, 10),
        Key::Prop(place, Prop::Min) => Spot::Place(place, 11),
        Key::Prop(place, Prop::Text) => Spot::Place(place, 12),
        Key::Prop(place, Prop::Label) => Spot::Place(place, 13),
        Key::Prop(place, Prop::Roll) => Spot::Place(place, 14),
        Key::Suspect(place) => Spot::Place(place, 15),
        _ => Spot::Other,
    }
}

impl Index {
    pub fn new(fields: usize) -> Self {
        Self { fields: vec![Shelf::default(); fields], ..Self::default() }
    }

    #[inline(always)]
    pub fn find(&self, key: Key) -> Option<CellId> {
        match spot(key) {
            Spot::Place(Place { field, row: None }, which) => self.fields[field.index()][which],
            Spot::Place(Place { field, row: Some(row) }, which) => {
                let shelves = self.rows.get(row.index())?;
                shelves.columns.get(field.index().wrapping_sub(shelves.first))?[which]
            }
            Spot::Row(row, which) => self.rows.get(row.index())?.own[which],
            Spot::Other => self.find_other(Aside(key)),
        }
    }

    #[inline(never)]
    fn find_other(&self, Aside(key): Aside) -> Option<CellId> {
        self.others.get(&key).copied()
    }

    pub fn insert(&mut self, key: Key, id: CellId) {
        match spot(key) {
            Spot::Place(Place { field, row: None }, which) => self.fields[field.index()][which] = Some(id),
            Spot::Place(Place { field, row: Some(row) }, which) => self.row(row).shelf(field.index())[which] = Some(id),
            Spot::Row(row, which) => self.row(row).own[which] = Some(id),
            Spot::Other => drop(self.others.insert(key, id)),
        }
    }

    pub fn words(&mut self, names: &[Name]) -> Words {
        Words(self.words.get_index_of(names).unwrap_or_else(|| self.words.insert_full(names.into()).0) as u32)
    }

    pub fn names(&self, words: Words) -> Arc<[Name]> {
        self.words[words.0 as usize].clone()
    }

    pub fn wording(&mut self, text: &str) -> Wording {
        Wording(self.wordings.get_index_of(text).unwrap_or_else(|| self.wordings.insert_full(text.into()).0) as u32)
    }

    pub fn text(&self, wording: Wording) -> Arc<str> {
        self.wordings[wording.0 as usize].clone()
    }

    fn row(&mut self, row: RowId) -> &mut RowShelves {
        let index = row.index();
        self.rows.resize_with(self.rows.len().max(index + 1), RowShelves::default);
        &mut self.rows[index]
    }
}

impl RowShelves {
    fn shelf(&mut self, field: usize) -> &mut Shelf {
        if self.columns.is_empty() {
            self.first = field;
        } else if field < self.first {
            self.columns.splice(0..0, (field..self.first).map(|_| Shelf::default()));
            self.first = field;
        }
        let index = field - self.first;
        self.columns.resize(self.columns.len().max(index + 1), Shelf::default());
        &mut self.columns[index]
    }
}
