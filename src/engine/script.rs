//! Formulas for those who act on a sheet: they see named results, a row and a target, and may name cells to change.

use smallvec::SmallVec;

use super::{
    Company, FieldId, Name, Place, Program, Prop, State,
    eval::{Aside, Frame, Glance, Key, Look},
    program::{CellRef, Formula, Op, Path, Shape, Sigil},
};
use crate::formula::{Fault, Outcome, Value};

/// Room for so many variables is made at once.
const USUAL_SLOTS: usize = 12;
const MOST_GLANCES: usize = 3;

/// What a step's formulas can name, beside the sheet's fields.
#[derive(Clone, Debug, Default)]
pub struct StepScope {
    pub list: Option<FieldId>,
    /// In the order of their slots.
    pub variables: Vec<(Name, Shape)>,
}

#[derive(Debug)]
pub struct StepFormula {
    formula: Formula,
    /// How many variables there were when it was compiled; its own `let`s take the slots after those.
    variables: usize,
    pub shape: Shape,
}

/// What a [`StepScope`] stands for in one run.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub row: Option<Place>,
    pub target: Option<Place>,
    pub values: Vec<Value>,
}

impl StepFormula {
    pub fn constant(value: Value) -> Self {
        Self { formula: Formula::constant(value), variables: 0, shape: Shape::Any }
    }

    pub fn text(&self) -> &str {
        &self.formula.text
    }

    /// Whether [`Company::cells`] can find cells in it.
    pub fn names_cells(&self) -> bool {
        use Op::{Fail, FieldsProp, List, Map, Read, TargetColumn, TargetProp};
        matches!(
            self.formula.expr.op,
            Read(..) | Map(_) | List(_) | FieldsProp(..) | TargetProp(_) | TargetColumn(_) | Fail(_)
        )
    }

    /// The field or column that it reads, if it is no more than that.
    pub fn field(&self) -> Option<FieldId> {
        if let Op::Read(cell, Prop::Value) = &self.formula.expr.op { Some(cell.field) } else { None }
    }

    /// The cell that it reads, if it is only a field, or a column of the step's own row.
    #[inline]
    pub fn own_cell(&self, bindings: &Bindings) -> Option<(Place, Prop)> {
        let Op::Read(CellRef { field, row }, prop) = &self.formula.expr.op else { return None };
        let row = match row.as_deref().map(|row| &row.op) {
            None => None,
            Some(Op::This) => Some(bindings.row?.row?),
            Some(_) => return None,
        };
        Some((Place { field: *field, row }, *prop))
    }

    pub(super) fn value(&self, state: &State, bindings: &Bindings, company: Option<Company>) -> Outcome {
        match self.glimpse(state, bindings, Value::clone) {
            Some(value) => value,
            None => self.evaluate(state, &mut Frame::of_step(bindings, self.variables, company)),
        }
    }

    /// Looks at its value where it stands, if it is only a constant or the name of a cell, as many are.
    #[inline(always)]
    pub fn glimpse<T>(&self, state: &State, bindings: &Bindings, look: impl FnOnce(&Value) -> T) -> Option<Outcome<T>> {
        match (&self.formula.expr.op, self.own_cell(bindings)) {
            (_, Some((place, Prop::Value))) => Some(state.peek(Key::Seen(state.sheet.locate(place)), look)),
            (Op::Constant(value), _) if !matches!(value, Value::Error(_)) => Some(Ok(look(value))),
            _ => None,
        }
    }

    #[inline(never)]
    fn evaluate(&self, state: &State, frame: &mut Frame) -> Outcome {
        match self.glance(state, frame, |glance, expr| glance.value(expr)) {
            Some(value) => Ok(value),
            None => state.ask(|eval| eval.in_full(&self.formula, frame)),
        }
    }

    #[inline]
    pub(super) fn test(&self, state: &State, bindings: &Bindings, company: Option<Company>) -> Outcome {
        let frame = &mut Frame::of_step(bindings, self.variables, company);
        match self.glance(state, frame, |glance, expr| glance.truth(expr)) {
            Some(holds) => Ok(holds.into()),
            None => self.test_in_full(state, frame),
        }
    }

    #[inline(never)]
    fn test_in_full(&self, state: &State, frame: &mut Frame) -> Outcome {
        state.ask(|eval| eval.test(&self.formula.expr, frame)).map_err(|fault| fault.in_formula(&self.formula.text))
    }

    /// A cell that is not up to date is worked out, and then there is another glance.
    #[inline(always)]
    fn glance<T>(&self, state: &State, frame: &Frame, look: Look<T>) -> Option<T> {
        for _ in 0..MOST_GLANCES {
            let missed = {
                let graph = state.graph.borrow();
                let mut glance = Glance::new(&state.sheet, &graph, frame, None);
                if let seen @ Some(_) = look(&mut glance, &self.formula.expr) {
                    return seen;
                }
                glance.missed?
            };
            state.work_out(Aside(missed)).ok()?;
        }
        None
    }

    #[inline]
    pub(super) fn cells(&self, company: Company, bindings: &Bindings) -> Outcome<SmallVec<[(Place, Prop); 1]>> {
        // One cell, by far the commonest, needs no list on the heap.
        if let Some(cell) = self.own_cell(bindings) {
            return Ok(SmallVec::from_buf([cell]));
        }
        let frame = || Frame::of_step(bindings, self.variables, Some(company));
        company.state().ask(|eval| Ok(eval.cells(&self.formula.expr, &mut frame())?.into()))
    }
}

impl Bindings {
    #[inline]
    pub fn get(&self, slot: usize) -> Value {
        self.values.get(slot).cloned().unwrap_or_default()
    }

    /// Gives values to the slots from `first` on, of which none has one yet.
    #[inline]
    pub fn fill(&mut self, first: usize, values: impl ExactSizeIterator<Item = Value>) {
        if self.values.capacity() == 0 {
            self.values = Vec::with_capacity(USUAL_SLOTS.max(first + values.len()));
        }
        self.values.resize_with(first, Value::default);
        self.values.extend(values);
    }

    /// Leaves a blank in its place.
    #[inline]
    pub fn take(&mut self, slot: usize) -> Value {
        self.values.get_mut(slot).map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    pub fn put(&mut self, slot: usize, value: Value) {
        match self.values.get_mut(slot) {
            Some(held) => *held = value,
            None => self.fill(slot, std::iter::once(value)),
        }
    }
}

impl Program {
    pub fn compile_step(&self, text: &str, scope: &StepScope) -> (StepFormula, Vec<Fault>) {
        let (formula, shape, faults) = self.compile_with(text, scope.list, &scope.variables);
        (StepFormula { formula, variables: scope.variables.len(), shape }, faults)
    }

    /// A formula that stands as the field's own would, and has `it` as its one variable.
    pub fn compile_about(&self, text: &str, field: Option<FieldId>) -> (StepFormula, Vec<Fault>) {
        let scope = field.map(|field| self.scope_of(field)).unwrap_or_default();
        let (formula, shape, faults) = self.compile_with_it(text, scope);
        (StepFormula { formula, variables: 1, shape }, faults)
    }

    /// The fields and columns that `id`, `list.column` or `@tag` names.
    pub fn fields_named(&self, text: &str) -> Outcome<Vec<FieldId>> {
        let named = || {
            let path = Path::parse(text)?;
            if path.sigil == Sigil::Tag && path.members.is_empty() {
                return self.tagged_anywhere(&path.head.text);
            }
            let cell = self.behind(self.cell(&path, None)?)?;
            let is_whole = cell.prop == Prop::Value && path.row.is_none();
            is_whole.then(|| vec![cell.field]).ok_or_else(|| Fault::new("name a field, a column or a `@tag`"))
        };
        named().map_err(|fault| fault.in_formula(&text.into()))
    }
}

impl State {
    /// Its dice stay unrolled.
    pub fn step_value(&self, step: &StepFormula, bindings: &Bindings) -> Outcome {
        step.value(self, bindings, None)
    }

    /// As a test, a field that holds dice is simply not blank.
    pub fn step_test(&self, step: &StepFormula, bindings: &Bindings) -> Outcome {
        step.test(self, bindings, None)
    }
}
