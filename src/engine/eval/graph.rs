//! The cache of cells, and who read whom.
//!
//! An edit only marks the cells downstream of it as doubtful. A doubtful cell that is read looks at what
//! it read last time, in order, and recomputes only if one of those has really changed.

use smallvec::SmallVec;

use super::key::{Aside, CellId, Index, Key};
use crate::{
    engine::{Place, Prop, sheet::Input},
    formula::{Num, Value},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    Doubtful,
    Stale,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    pub freshness: Freshness,
    /// It is on the stack of cells being worked out, so to read it is a loop.
    pub busy: bool,
    /// It is among the graph's `altered`.
    is_altered: bool,
    changed_at: u64,
    pub verified_at: u64,
}

impl Cell {
    #[inline(always)]
    fn alter(&mut self, id: CellId, altered: &mut Vec<CellId>) -> &mut Self {
        if !std::mem::replace(&mut self.is_altered, true) {
            altered.push(id);
        }
        self
    }

    /// Whether it may have changed after this revision.
    #[inline]
    pub fn is_suspect(&self, since: u64) -> bool {
        self.freshness != Freshness::Fresh || self.changed_at > since
    }
}

type Links = SmallVec<[CellId; 6]>;

/// Among so few readers it is cheaper to look for one than to list it twice.
const FEW_READERS: usize = 16;

/// The first four lists have an item for each cell. They are apart, as most work needs only one or two.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    cells: Vec<Cell>,
    keys: Vec<Key>,
    /// What each read when it was last computed, in order.
    sources: Vec<Links>,
    /// These never shrink. A cell that no longer reads pays only with a second look.
    readers: Vec<Links>,
    pub index: Index,
    pub revision: u64,
    pub holdings: super::holdings::Holdings,
    pub recipes: super::recipe::Recipes,
    /// The reads of all computations under way, innermost last.
    pub reads: Vec<CellId>,
    /// The cells being worked out, each with how many of its sources have proved unchanged.
    pub stack: Vec<(CellId, u32)>,
    /// The cells whose readers are yet to be doubted. It is kept only for its room.
    open: Vec<CellId>,
    /// The cells that have changed in any way since the last [`Self::restore`], or else ever.
    altered: Vec<CellId>,
    /// How many times a cell has been computed.
    #[cfg(test)]
    pub computations: u64,
    #[cfg(test)]
    pub all_reads: usize,
}

impl std::ops::Index<CellId> for Graph {
    type Output = Cell;
    #[inline]
    fn index(&self, id: CellId) -> &Cell {
        &self.cells[id.index()]
    }
}

/// An input has no value to work out, so it is always fresh.
fn unread(key: Key) -> Freshness {
    if matches!(key, Key::Input(_)) { Freshness::Fresh } else { Freshness::Stale }
}

impl Graph {
    pub fn new(fields: usize) -> Self {
        // Growing would copy them, and leave the old room unused.
        let room = 4 * fields;
        Self {
            cells: Vec::with_capacity(room),
            keys: Vec::with_capacity(room),
            sources: Vec::with_capacity(room),
            readers: Vec::with_capacity(room),
            index: Index::new(fields),
            ..Self::default()
        }
    }

    /// A cell with its value, if it is up to date.
    #[inline(always)]
    pub fn fresh_cell(&self, key: Key) -> Option<(CellId, &Value)> {
        let id = self.index.find(key)?;
        (self[id].freshness == Freshness::Fresh).then_some((id, &self[id].value))
    }

    #[inline(always)]
    pub fn known(&self, key: Key) -> Option<&Value> {
        self.fresh_cell(key).map(|(_, value)| value)
    }

    /// A counter's minimum and maximum, if it has both and they are up to date.
    #[inline(always)]
    pub fn bounds(&self, place: Place) -> Option<(Num, Num)> {
        match (self.known(Key::Prop(place, Prop::Min))?, self.known(Key::Prop(place, Prop::Max))?) {
            (Value::Number(min), Value::Number(max)) => Some((*min, *max)),
            _ => None,
        }
    }

    /// The cell for a key, made if it is new.
    #[inline(always)]
    pub fn cell(&mut self, key: Key) -> CellId {
        match self.index.find(key) {
            Some(id) => id,
            None => self.add(Aside(key)),
        }
    }

    #[cold]
    fn add(&mut self, Aside(key): Aside) -> CellId {
        let id = CellId::new(self.cells.len());
        self.index.insert(key, id);
        let (value, freshness) = (Value::Blank, unread(key));
        self.cells.push(Cell { value, freshness, busy: false, is_altered: false, changed_at: 0, verified_at: 0 });
        self.keys.push(key);
        self.sources.push(Links::new());
        self.readers.push(Links::new());
        id
    }

    pub fn key(&self, id: CellId) -> Key {
        self.keys[id.index()]
    }

    /// What it read when it was last computed.
    pub fn sources(&self, id: CellId) -> &[CellId] {
        &self.sources[id.index()]
    }

    /// The cells whose values, and so whose sources, are up to date.
    pub fn fresh(&self) -> impl Iterator<Item = CellId> {
        (0..self.cells.len()).map(CellId::new).filter(|id| self[*id].freshness == Freshness::Fresh)
    }

    /// What the other cells are the answers to.
    pub fn unsettled(&self) -> impl Iterator<Item = Key> {
        self.keys.iter().zip(&self.cells).filter(|(_, cell)| cell.freshness != Freshness::Fresh).map(|(key, _)| *key)
    }

    /// The fresh cells that read this one.
    pub fn readers(&self, id: CellId) -> impl Iterator<Item = CellId> {
        let still_reads =
            move |reader: &CellId| self[*reader].freshness == Freshness::Fresh && self.sources(*reader).contains(&id);
        self.readers[id.index()].iter().copied().filter(still_reads)
    }

    /// Records a change to some inputs, and casts doubt on all that is downstream of them.
    #[inline(always)]
    pub fn touch(&mut self, inputs: impl IntoIterator<Item = Input>) {
        self.revision += 1;
        for input in inputs {
            if let Some(id) = self.index.find(Key::Input(input))
                && let cell = self.cells[id.index()].alter(id, &mut self.altered)
                && std::mem::replace(&mut cell.changed_at, self.revision) != self.revision
                && self.readers[id.index()].iter().any(|reader| self[*reader].freshness == Freshness::Fresh)
            {
                self.doubt_readers(id);
            }
        }
    }

    fn doubt_readers(&mut self, input: CellId) {
        let (cells, mut next) = (&mut self.cells[..], Some(input));
        while let Some(id) = next.take().or_else(|| self.open.pop()) {
            for &reader in &self.readers[id.index()] {
                let cell = &mut cells[reader.index()];
                if cell.freshness == Freshness::Fresh {
                    cell.alter(reader, &mut self.altered).freshness = Freshness::Doubtful;
                    if let Some(other) = next.replace(reader) {
                        self.open.push(other);
                    }
                }
            }
        }
    }

    /// Puts a cell that is not fresh on the stack.
    #[inline]
    pub fn enter(&mut self, id: CellId) {
        self.cells[id.index()].alter(id, &mut self.altered).busy = true;
        self.stack.push((id, 0));
    }

    #[inline]
    fn leave(&mut self, id: CellId) {
        let cell = &mut self.cells[id.index()];
        (cell.freshness, cell.busy, cell.verified_at) = (Freshness::Fresh, false, self.revision);
        self.stack.pop();
    }

    /// Clears the cells on the stack above `floor` of doubt, until the top one has to be computed.
    #[inline]
    pub fn next_stale(&mut self, floor: usize) -> Option<CellId> {
        loop {
            let (id, checked) = self.stack[floor..].last_mut()?;
            let (id, cells) = (*id, &self.cells[..]);
            if cells[id.index()].freshness == Freshness::Stale {
                return Some(id);
            }
            let (sources, since) = (&self.sources[id.index()][*checked as usize..], cells[id.index()].verified_at);
            let Some(offset) = sources.iter().position(|source| cells[source.index()].is_suspect(since)) else {
                self.leave(id);
                continue;
            };
            *checked += offset as u32;
            let source = sources[offset];
            if cells[source.index()].freshness == Freshness::Fresh || cells[source.index()].busy {
                self.cells[id.index()].freshness = Freshness::Stale;
                return Some(id);
            }
            self.enter(source);
        }
    }

    /// Stores the new value of the cell on top of the stack, with the reads made since `mark`.
    #[inline]
    pub fn finish(&mut self, id: CellId, value: Value, mark: usize) {
        let (reads, mut length) = (&mut self.reads[mark..], 0);
        for at in 0..reads.len() {
            if length == 0 || reads[length - 1] != reads[at] {
                reads[length] = reads[at];
                length += 1;
            }
        }
        self.reads.truncate(mark + length);
        #[cfg(test)]
        {
            self.all_reads += length;
        }
        if self.sources[id.index()][..] != self.reads[mark..] {
            self.rewire(id, mark);
        }
        self.reads.truncate(mark);
        self.renew(id, value);
    }

    /// The same for a value that came from the same reads as the last.
    #[inline]
    pub fn renew(&mut self, id: CellId, value: Value) {
        #[cfg(test)]
        {
            self.computations += 1;
        }
        let cell = &mut self.cells[id.index()];
        if cell.value != value {
            (cell.value, cell.changed_at) = (value, self.revision);
        }
        self.leave(id);
    }

    #[inline(never)]
    fn rewire(&mut self, id: CellId, mark: usize) {
        let (new, old) = (&self.reads[mark..], &mut self.sources[id.index()]);
        // One row more or less shifts the rest, so what is common is looked for from both ends.
        let head = new.iter().zip(old.iter()).take_while(|(new, old)| new == old).count();
        let tail = new[head..].iter().rev().zip(old.iter().rev()).take_while(|(new, old)| new == old).count();
        for source in &new[head..new.len() - tail] {
            let readers = &mut self.readers[source.index()];
            if readers[readers.len().saturating_sub(FEW_READERS)..].contains(&id) {
                continue;
            }
            if readers.len() == readers.capacity() {
                readers.sort_unstable();
                readers.dedup();
                readers.reserve(readers.len() / 2);
            }
            readers.push(id);
        }
        old.clear();
        old.extend_from_slice(new);
    }

    /// Knows again just what `start` does, of which it must be a clone. The cells made since stay, to be used again.
    pub fn restore(&mut self, start: &Self) {
        self.revision = start.revision;
        self.holdings.clone_from(&start.holdings);
        self.recipes.forget();
        for index in self.altered.drain(..).map(CellId::index) {
            let cell = &mut self.cells[index];
            cell.is_altered = false;
            let Some(was) = start.cells.get(index) else {
                (cell.freshness, cell.changed_at, cell.verified_at) = (unread(self.keys[index]), 0, 0);
                continue;
            };
            if cell.changed_at != was.changed_at {
                (cell.value, cell.changed_at) = (was.value.clone(), was.changed_at);
            }
            // A stale cell goes by no sources, and will most likely have the same again.
            if cell.verified_at != was.verified_at
                && was.freshness != Freshness::Stale
                && self.sources[index] != start.sources[index]
            {
                self.sources[index] = Links::from_slice(&start.sources[index]);
            }
            (cell.freshness, cell.verified_at) = (was.freshness, was.verified_at);
        }
    }
}
