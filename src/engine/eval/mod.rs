//! Working cells out on demand.
//!
//! Cells wait for each other on an explicit stack, so a chain of any length is safe. As a shortcut, a
//! shallow read works its cell out on the spot; a deep one gives up, and is tried again afterwards.
//!
//! The first error that a cell reads is its own value. Each cell thus has one cause, and a loop is the
//! same loop whichever of its cells is asked first.

mod actors;
mod batches;
mod cells;
mod codes;
mod direct;
mod formula;
mod glance;
mod graph;
mod holdings;
mod key;
mod modifiers;
mod owners;
mod paths;
mod recipe;
mod recipe_writer;
mod stacking;
mod suspects;

pub(super) use cells::Base;
pub(super) use formula::Frame;
pub(super) use glance::{Glance, Look};
use graph::Freshness;
pub(super) use graph::Graph;
pub(super) use key::{Aside, CellId, Key};
pub(super) use modifiers::Trace;
pub(super) use stacking::Line;
pub use stacking::Status;

use super::{
    FieldId, ModifierId, Name, Place, Program, Prop,
    program::Expr,
    sheet::{Input, Sheet},
};
use crate::formula::{Fault, Outcome, Value};

/// Past this depth, counted in nested expressions, a read no longer works its cell out on the spot.
const SHALLOW: u32 = 100;
/// What working out a cell adds to the depth.
const CELL_DEPTH: u32 = 6;

/// Why a computation has no value yet, or none at all.
pub enum Stop {
    Fault(Fault),
    /// This cell must be worked out first.
    Waiting(CellId),
}

pub type Flow<T = Value> = Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Stop {
    fn map(self, change: impl FnOnce(Fault) -> Fault) -> Self {
        match self {
            Self::Fault(fault) => Self::Fault(change(fault)),
            waiting => waiting,
        }
    }
}

pub struct Eval<'a> {
    pub sheet: &'a Sheet,
    pub program: &'a Program,
    pub graph: &'a mut Graph,
    depth: u32,
}

impl<'a> Eval<'a> {
    /// Answers a question from outside the graph.
    #[inline]
    pub fn run<T>(
        sheet: &'a Sheet,
        graph: &'a mut Graph,
        mut question: impl FnMut(&mut Self) -> Flow<T>,
    ) -> Outcome<T> {
        let mut eval = Self { sheet, program: &sheet.program, graph, depth: 0 };
        loop {
            let answer = question(&mut eval);
            eval.graph.reads.clear();
            match answer {
                Ok(answer) => return Ok(answer),
                Err(Stop::Fault(fault)) => return Err(fault),
                Err(Stop::Waiting(cell)) => eval.settle(cell),
            }
        }
    }

    /// The same for one cell.
    #[inline]
    pub fn answer<'g>(sheet: &Sheet, graph: &'g mut Graph, key: Key) -> &'g Value {
        let id = graph.cell(key);
        if graph[id].freshness != Freshness::Fresh {
            Eval { sheet, program: &sheet.program, graph, depth: 0 }.settle(id);
        }
        &graph[id].value
    }

    #[inline(always)]
    fn depend(&mut self, input: impl Into<Input>) {
        let cell = self.graph.cell(Key::Input(input.into()));
        self.graph.reads.push(cell);
    }

    #[inline(always)]
    pub fn read(&mut self, key: Key) -> Flow {
        Ok(self.peek(key)?.clone())
    }

    /// The ids picked in a choice.
    pub fn read_picks(&mut self, holder: Place, choice: &Name) -> Flow {
        let choice = self.graph.index.words(std::slice::from_ref(choice));
        self.read(Key::Picks(holder, choice))
    }

    /// What a glance sees, with its reads noted if it sees anything.
    #[inline]
    fn glance<T>(&mut self, expr: &Expr, frame: &Frame, look: Look<T>) -> Option<T> {
        let mut reads = std::mem::take(&mut self.graph.reads);
        let mark = reads.len();
        let seen = look(&mut Glance::new(self.sheet, self.graph, frame, Some(&mut reads)), expr);
        if seen.is_none() {
            reads.truncate(mark);
        }
        self.graph.reads = reads;
        seen
    }

    /// A read without a copy.
    #[inline(always)]
    fn peek(&mut self, key: Key) -> Flow<&Value> {
        let id = self.graph.cell(key);
        self.graph.reads.push(id);
        if self.graph[id].freshness != Freshness::Fresh {
            self.wait_for(id)?;
        }
        match &self.graph[id].value {
            Value::Error(fault) => Err(fault.clone().into()),
            value => Ok(value),
        }
    }

    #[inline(never)]
    fn wait_for(&mut self, id: CellId) -> Flow<()> {
        if self.graph[id].busy {
            return Err(self.name_loop(id).into());
        }
        if self.depth > SHALLOW {
            return Err(Stop::Waiting(id));
        }
        self.settle(id);
        Ok(())
    }

    /// Makes a cell fresh, and first all that it waits for.
    fn settle(&mut self, cell: CellId) {
        let floor = self.graph.stack.len();
        self.depth += CELL_DEPTH;
        self.graph.enter(cell);
        while let Some(stale) = self.graph.next_stale(floor) {
            self.refresh(stale);
        }
        self.depth -= CELL_DEPTH;
    }

    /// Computes the top of the stack, or puts on it the cell that it must wait for.
    #[inline]
    fn refresh(&mut self, id: CellId) {
        let field = if let Key::Seen(Place { field, row: None }) = self.graph.key(id) { Some(field) } else { None };
        let field = field.filter(|_| !self.graph[id].value.is_blank());
        if !field.is_some_and(|field| self.refresh_by_recipe(id, field)) {
            self.refresh_in_full(id, field);
        }
    }

    /// `field` is the one whose value it is, if it has had one before.
    #[inline(never)]
    fn refresh_in_full(&mut self, id: CellId, field: Option<FieldId>) {
        let mark = self.graph.reads.len();
        let mut value = match self.compute(id) {
            Ok(value) => value,
            Err(Stop::Fault(fault)) => Value::Error(fault.arose_in(|| self.describe(self.graph.key(id)))),
            Err(Stop::Waiting(cell)) => {
                self.graph.reads.truncate(mark);
                return self.graph.enter(cell);
            }
        };
        self.graph.holdings.admit(id, &mut value);
        self.graph.finish(id, value, mark);
        field.into_iter().for_each(|field| self.consider_recipe(id, field));
    }

    fn name_loop(&self, start: CellId) -> Fault {
        let members = self.graph.stack.iter().skip_while(|(cell, _)| *cell != start);
        let keys = members.map(|(cell, _)| self.graph.key(*cell)).filter(|key| !matches!(key, Key::Batch(_)));
        let mut path: Vec<String> = keys.map(|key| self.describe(key)).collect();
        path.dedup();
        if path.len() > 1 && path.first() == path.last() {
            path.pop();
        }
        // Start from the same name wherever the loop was entered.
        let least = path.iter().min().cloned();
        let rotation = |at: &usize| path[*at..].iter().chain(&path[..*at]).collect::<Vec<_>>();
        let first = (0..path.len()).filter(|&at| Some(&path[at]) == least.as_ref()).min_by_key(rotation);
        path.rotate_left(first.unwrap_or(0));
        Fault::looped(&path)
    }

    /// The path by which a user knows the cell.
    fn describe(&self, key: Key) -> String {
        let sheet = self.sheet;
        match key {
            Key::Input(_) | Key::Batch(_) => String::new(),
            Key::Standing(wording) => self.graph.index.text(wording).to_string(),
            Key::Seen(place) | Key::Prop(place, Prop::Choice) | Key::Suspect(place) => sheet.path(place, Prop::Value),
            Key::Prop(place, prop) | Key::ByType(_, place, prop, _) => sheet.path(place, prop),
            Key::Present(row) => sheet.path(sheet.row_place(row), Prop::Value),
            Key::PresentRows(field)
            | Key::ActiveRows(field)
            | Key::HiddenRows(field)
            | Key::SuspectRows(field)
            | Key::Enabled(field) => sheet.path(field.into(), Prop::Value),
            Key::Picks(holder, choice) => {
                format!("{}.{}", sheet.path(holder, Prop::Value), self.graph.index.names(choice)[0])
            }
            Key::Modifier(modifier, prop, _) => format!("{}.{}", self.describe_modifier(modifier), prop.name()),
        }
    }

    fn describe_modifier(&self, modifier: ModifierId) -> String {
        let Some(spec) = self.sheet.instance(modifier).map(|instance| &instance.modifier.spec) else {
            return String::new();
        };
        spec.id.as_ref().map_or_else(|| format!("(a modifier on {})", *spec.target), |id| format!("#{id}"))
    }
}
