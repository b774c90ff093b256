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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellId(u32);

/// What a cell is the answer to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Input(Input),
    /// A value as formulas see it: blank while the field is inactive. Its row's activity is asked apart.
    Seen(Place),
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

#[derive(Clone, Debug)]
pub struct Cell {
    pub key: Key,
    pub value: Value,
    pub freshness: Freshness,
    /// It is on the stack of cells being worked out, so to read it is a loop.
    pub busy: bool,
    pub changed_at: u64,
    pub verified_at: u64,
    pub reads: SmallVec<[CellId; 4]>,
    /// May list cells that no longer read it, which costs them only a second look.
    readers: SmallVec<[CellId; 4]>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    cells: Vec<Cell>,
    /// The inputs and the value of each field, found without hashing.
    by_field: Vec<[Option<CellId>; 3]>,
    by_key: FxHashMap<Key, CellId>,
    pub revision: u64,
    /// The reads of all computations under way, innermost last.
    pub reads: Vec<CellId>,
    /// The cells being worked out, each with how many of its old reads have proved unchanged.
    pub stack: Vec<(CellId, usize)>,
    /// How many times a cell has been computed.
    pub computations: u64,
}

impl std::ops::Index<CellId> for Graph {
    type Output = Cell;
    fn index(&self, id: CellId) -> &Cell {
        &self.cells[id.0 as usize]
    }
}

impl std::ops::IndexMut<CellId> for Graph {
    fn index_mut(&mut self, id: CellId) -> &mut Cell {
        &mut self.cells[id.0 as usize]
    }
}

fn dense(key: &Key) -> Option<(usize, usize)> {
    match key {
        Key::Input(Input::Field(field)) => Some((field.index(), 0)),
        Key::Seen(Place { field, row: None }) => Some((field.index(), 1)),
        Key::Input(Input::Value(Place { field, row: None })) => Some((field.index(), 2)),
        _ => None,
    }
}

impl Graph {
    pub fn new(fields: usize) -> Self {
        Self { by_field: vec![[None; 3]; fields], ..Self::default() }
    }

    fn find(&self, key: &Key) -> Option<CellId> {
        dense(key).map_or_else(|| self.by_key.get(key).copied(), |(field, which)| self.by_field[field][which])
    }

    /// The cell for a key, made if it is new.
    pub fn cell(&mut self, key: Key) -> CellId {
        if let Some(id) = self.find(&key) {
            return id;
        }
        let id = CellId(self.cells.len() as u32);
        match dense(&key) {
            Some((field, which)) => self.by_field[field][which] = Some(id),
            None => drop(self.by_key.insert(key.clone(), id)),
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
        let mut open: SmallVec<[CellId; 16]> =
            inputs.into_iter().filter_map(|input| self.find(&Key::Input(input))).collect();
        open.sort_unstable();
        open.dedup();
        open.iter().for_each(|&input| self[input].changed_at = self.revision);
        while let Some(id) = open.pop() {
            for at in 0..self[id].readers.len() {
                let reader = self[id].readers[at];
                if self[reader].freshness == Freshness::Fresh {
                    self[reader].freshness = Freshness::Doubtful;
                    open.push(reader);
                }
            }
        }
    }

    /// Stores a cell's new value, with the reads made since `mark`.
    pub fn finish(&mut self, id: CellId, value: Value, mark: usize) {
        let mut reads: SmallVec<[CellId; 4]> = self.reads.drain(mark..).collect();
        reads.dedup();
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
        self.computations += 1;
        let (revision, cell) = (self.revision, &mut self[id]);
        if cell.value != value {
            (cell.value, cell.changed_at) = (value, revision);
        }
        (cell.reads, cell.verified_at, cell.freshness) = (reads, revision, Freshness::Fresh);
    }
}
