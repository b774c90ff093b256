//! The cache of cells, and who read whom.
//!
//! An edit only marks the cells downstream of it as doubtful. A doubtful cell that is read looks at what
//! it read last time, in order, and recomputes only if one of those has really changed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    engine::{FieldId, ModProp, ModifierId, Name, Place, Prop, program::TypeQuery, sheet::Input},
    formula::{RowId, Value},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(u32);

/// What a cell is the answer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// The ids picked in a choice.
    Picks(Place, Name),
    Modifier(ModifierId, ModProp, Option<Place>),
    ByType(Box<(TypeQuery, Place, Prop, Vec<Name>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    Doubtful,
    Stale,
}

#[derive(Debug)]
pub struct Cell {
    pub key: Key,
    pub value: Value,
    pub freshness: Freshness,
    /// It is on the stack of cells being worked out, so to read it is a loop.
    pub busy: bool,
    pub changed_at: u64,
    pub verified_at: u64,
    pub reads: Links,
    /// May list cells that no longer read it, which costs them only a second look.
    readers: Links,
}

type Links = SmallVec<[CellId; 6]>;

/// Every run of a simulation copies every cell, and a derived clone would copy its links one by one.
impl Clone for Cell {
    fn clone(&self) -> Self {
        let (reads, readers) = (Links::from_slice(&self.reads), Links::from_slice(&self.readers));
        Self { key: self.key.clone(), value: self.value.clone(), reads, readers, ..*self }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    cells: Vec<Cell>,
    /// The commonest cells of each field and row, found without hashing.
    by_field: Vec<[Option<CellId>; OF_A_FIELD]>,
    by_row: Vec<[Option<CellId>; 2]>,
    by_place: FxHashMap<(Place, u32), CellId>,
    by_key: FxHashMap<Key, CellId>,
    pub revision: u64,
    pub holdings: super::holdings::Holdings,
    /// The reads of all computations under way, innermost last.
    pub reads: Vec<CellId>,
    /// The cells being worked out, each with how many of its old reads have proved unchanged.
    pub stack: Vec<(CellId, usize)>,
    /// The cells whose readers are yet to be doubted. It is kept only for its room.
    open: Vec<CellId>,
    /// How many times a cell has been computed.
    pub computations: u64,
}

impl std::ops::Index<CellId> for Graph {
    type Output = Cell;
    #[inline]
    fn index(&self, id: CellId) -> &Cell {
        &self.cells[id.0 as usize]
    }
}

impl std::ops::IndexMut<CellId> for Graph {
    #[inline]
    fn index_mut(&mut self, id: CellId) -> &mut Cell {
        &mut self.cells[id.0 as usize]
    }
}

const OF_A_FIELD: usize = 12;

/// Where a key is looked up.
enum Shelf {
    Field(usize, usize),
    Row(usize, usize),
    Place(Place, u32),
    Other,
}

/// Most callers know the kind of key, so that all but the lookup itself is compiled away.
#[inline(always)]
fn shelf(key: &Key) -> Shelf {
    let (place, which) = match *key {
        Key::Input(Input::Row(row)) => return Shelf::Row(row.0 as usize, 0),
        Key::Present(row) => return Shelf::Row(row.0 as usize, 1),
        Key::Input(Input::Field(field)) => (field.into(), 0),
        Key::Input(Input::Rows(list)) => (list.into(), 1),
        Key::PresentRows(list) => (list.into(), 2),
        Key::ActiveRows(list) => (list.into(), 3),
        Key::Input(Input::Value(place)) => (place, 4),
        Key::Seen(place) => (place, 5),
        Key::Enabled(field) => (field.into(), 6),
        Key::Prop(place, Prop::Value) => (place, 7),
        Key::Prop(place, Prop::Base) => (place, 8),
        Key::Prop(place, Prop::Active) => (place, 9),
        Key::Prop(place, Prop::Max) => (place, 10),
        Key::Prop(place, Prop::Min) => (place, 11),
        _ => return Shelf::Other,
    };
    if place.row.is_none() { Shelf::Field(place.field.index(), which) } else { Shelf::Place(place, which as u32) }
}

impl Graph {
    pub fn new(fields: usize) -> Self {
        Self { by_field: vec![[None; OF_A_FIELD]; fields], ..Self::default() }
    }

    #[inline(always)]
    fn find(&self, key: &Key) -> Option<CellId> {
        match shelf(key) {
            Shelf::Field(field, which) => self.by_field[field][which],
            Shelf::Row(row, which) => self.by_row.get(row)?[which],
            Shelf::Place(place, which) => self.find_in_row(place, which),
            Shelf::Other => self.find_other(key),
        }
    }

    #[inline(never)]
    fn find_in_row(&self, place: Place, which: u32) -> Option<CellId> {
        self.by_place.get(&(place, which)).copied()
    }

    #[inline(never)]
    fn find_other(&self, key: &Key) -> Option<CellId> {
        self.by_key.get(key).copied()
    }

    /// A cell's value, if it is up to date.
    #[inline(always)]
    pub fn known(&self, key: &Key) -> Option<&Value> {
        let cell = &self[self.find(key)?];
        (cell.freshness == Freshness::Fresh).then_some(&cell.value)
    }

    /// The cell for a key, made if it is new.
    #[inline(always)]
    pub fn cell(&mut self, key: Key) -> CellId {
        match self.find(&key) {
            Some(id) => id,
            None => self.add(key),
        }
    }

    #[cold]
    fn add(&mut self, key: Key) -> CellId {
        let id = CellId(self.cells.len() as u32);
        match shelf(&key) {
            Shelf::Field(field, which) => self.by_field[field][which] = Some(id),
            Shelf::Row(row, which) => {
                self.by_row.resize(self.by_row.len().max(row + 1), [None; 2]);
                self.by_row[row][which] = Some(id);
            }
            Shelf::Place(place, which) => drop(self.by_place.insert((place, which), id)),
            Shelf::Other => drop(self.by_key.insert(key.clone(), id)),
        }
        self.cells.push(Cell {
            freshness: if matches!(key, Key::Input(_)) { Freshness::Fresh } else { Freshness::Stale },
            key,
            value: Value::Blank,
            busy: false,
            changed_at: 0,
            verified_at: 0,
            reads: SmallVec::new(),
            readers: SmallVec::new(),
        });
        id
    }

    /// What each cell is the answer to.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.cells.iter().map(|cell| &cell.key)
    }

    /// The cells whose values, and so whose reads, are up to date.
    pub fn fresh(&self) -> impl Iterator<Item = CellId> {
        (0..self.cells.len() as u32).map(CellId).filter(|id| self[*id].freshness == Freshness::Fresh)
    }

    /// The fresh cells that read this one.
    pub fn readers(&self, id: CellId) -> impl Iterator<Item = CellId> {
        let still_reads =
            move |reader: &CellId| self[*reader].freshness == Freshness::Fresh && self[*reader].reads.contains(&id);
        self[id].readers.iter().copied().filter(still_reads)
    }

    /// Records a change to some inputs, and casts doubt on all that is downstream of them.
    pub fn touch(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.revision += 1;
        let revision = self.revision;
        for input in inputs {
            if let Some(id) = self.find(&Key::Input(input))
                && std::mem::replace(&mut self[id].changed_at, revision) != revision
            {
                self.open.push(id);
            }
        }
        while let Some(id) = self.open.pop() {
            for at in 0..self[id].readers.len() {
                let reader = self[id].readers[at];
                if self[reader].freshness == Freshness::Fresh {
                    self[reader].freshness = Freshness::Doubtful;
                    self.open.push(reader);
                }
            }
        }
    }

    /// Stores a cell's new value, with the reads made since `mark`.
    pub fn finish(&mut self, id: CellId, value: Value, mark: usize) {
        let mut end = mark;
        for at in mark..self.reads.len() {
            if end == mark || self.reads[end - 1] != self.reads[at] {
                self.reads[end] = self.reads[at];
                end += 1;
            }
        }
        if self[id].reads[..] != self.reads[mark..end] {
            self.rewire(id, SmallVec::from_slice(&self.reads[mark..end]));
        }
        self.reads.truncate(mark);
        self.computations += 1;
        let (revision, cell) = (self.revision, &mut self[id]);
        if cell.value != value {
            (cell.value, cell.changed_at) = (value, revision);
        }
        (cell.verified_at, cell.freshness) = (revision, Freshness::Fresh);
    }

    fn rewire(&mut self, id: CellId, reads: Links) {
        let old = std::mem::take(&mut self[id].reads);
        // One row more or less shifts the rest, so what is common is looked for from both ends.
        let head = reads.iter().zip(&old).take_while(|(new, old)| new == old).count();
        let tail = reads[head..].iter().rev().zip(old.iter().rev()).take_while(|(new, old)| new == old).count();
        for &read in &reads[head..reads.len() - tail] {
            let readers = &mut self[read].readers;
            if readers.last() == Some(&id) {
                continue;
            }
            if readers.len() == readers.capacity() {
                readers.sort_unstable();
                readers.dedup();
                readers.reserve(readers.len() / 2);
            }
            readers.push(id);
        }
        self[id].reads = reads;
    }
}
