//! Writing down the [recipe](super::recipe) of a field that has just been computed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    Base, CellId, Eval, Frame, Glance, Graph, Key, Look,
    recipe::{DEEPEST, MOST_TYPES, Move, Operand, Step},
    stacking::same_type,
};
use crate::{
    engine::{
        FieldId, Place, Prop,
        program::{Amount, CellRef, Expr, Modifier, Op},
        sheet::Sheet,
    },
    formula::{BinaryOp, Function, UnaryOp, Value},
    model::{FieldKind, Operation, ValueType},
};

/// A field that reads fewer cells is computed about as quickly without a recipe.
const FEWEST_SOURCES: usize = 6;

impl Eval<'_> {
    /// To be called once the field's cell has been computed again.
    #[inline]
    pub(super) fn consider_recipe(&mut self, cell: CellId, field: FieldId) {
        if self.graph.sources(cell).len() >= FEWEST_SOURCES
            && self.graph[cell].value.is_whole()
            && self.graph.recipes.miss(field)
        {
            let mark = self.graph.reads.len();
            let steps = self.write_recipe(cell, field.into());
            self.graph.reads.truncate(mark);
            steps.into_iter().for_each(|steps| self.graph.recipes.keep(field, steps));
        }
    }

    #[inline(never)]
    fn write_recipe(&mut self, cell: CellId, place: Place) -> Option<Vec<Step>> {
        let (sheet, field) = (self.sheet, &self.program[place.field]);
        let is_number = matches!(field.value_type, None | Some(ValueType::Number | ValueType::Integer));
        if !(is_number && matches!(field.kind, FieldKind::Basic | FieldKind::Summary))
            || self.hand_override(place.into()).is_some()
        {
            return None;
        }
        let (base, mut owned) = (self.base_source(place, Prop::Value).ok()?, Vec::new());
        let aims = self.aims_at(place.into());
        for (id, _) in self.candidates(aims.iter().flat_map(|aim| sheet.filed(aim))) {
            let instance = sheet.instance(id).filter(|instance| instance.modifier.is_settled)?;
            owned.extend(self.is_owner_active(&instance.owner).ok()?.then_some(&*instance.modifier));
        }
        let mut writer = Writer { sheet, graph: self.graph, steps: Vec::new(), types: Vec::new(), depth: 0 };
        let base = match base {
            Base::Formula(formula) => writer.number(&formula.expr, Kinds::Numbers),
            Base::Stored(value) => constant(value, Kinds::Numbers),
            Base::Given(value) => constant(&value, Kinds::Numbers),
        };
        writer.take(Move::Begin, base?)?;
        owned.into_iter().try_for_each(|modifier| writer.modifier(modifier))?;
        let steps = writer.finish(cell);
        let whole = self.cook(&steps, self.graph.revision).ok()?;
        (self.graph[cell].value == whole.into()).then_some(steps)
    }
}

/// What may stand in the place of a number.
#[derive(Clone, Copy, PartialEq)]
enum Kinds {
    Numbers,
    /// Also a blank, true and false, as in arithmetic.
    Amounts,
}

fn constant(value: &Value, kinds: Kinds) -> Option<Operand> {
    let fits = matches!((value, kinds), (Value::Number(_), _) | (Value::Blank | Value::Bool(_), Kinds::Amounts));
    let whole = fits.then(|| value.number().ok()?.to_integer())??;
    whole.try_into().ok().map(Operand::Whole)
}

fn arithmetic(op: BinaryOp) -> Option<Move> {
    match op {
        BinaryOp::Add => Some(Move::Add),
        BinaryOp::Subtract => Some(Move::Subtract),
        BinaryOp::Multiply => Some(Move::Multiply),
        BinaryOp::Remainder => Some(Move::Remainder),
        _ => None,
    }
}

/// Each method gives `None` for what no recipe can hold.
struct Writer<'a> {
    sheet: &'a Sheet,
    graph: &'a Graph,
    steps: Vec<Step>,
    /// The stacking types met so far.
    types: Vec<&'a Arc<str>>,
    /// How many results are begun.
    depth: usize,
}

impl<'a> Writer<'a> {
    /// Puts first all that the cell read for other reasons than its formulas.
    fn finish(self, cell: CellId) -> Vec<Step> {
        let read = self.steps.iter().filter_map(|step| match *step {
            Step::Same(cell) | Step::Take(_, Operand::Cell(cell)) => Some(cell),
            _ => None,
        });
        let mut known: FxHashSet<CellId> = read.collect();
        let others = self.graph.sources(cell).iter().copied().filter(|source| known.insert(*source));
        others.map(Step::Untouched).chain(self.steps).collect()
    }

    fn take(&mut self, how: Move, operand: Operand) -> Option<()> {
        if !matches!((how, operand), (Move::Begin, Operand::Inner)) {
            self.depth += usize::from(matches!(how, Move::Begin));
            self.depth -= usize::from(matches!(operand, Operand::Inner)) + usize::from(matches!(how, Move::Expect(..)));
            self.steps.push(Step::Take(how, operand));
        }
        (self.depth <= DEEPEST).then_some(())
    }

    fn take_number(&mut self, how: Move, expr: &Expr, kinds: Kinds) -> Option<()> {
        let operand = self.number(expr, kinds)?;
        self.take(how, operand)
    }

    fn modifier(&mut self, modifier: &'a Modifier) -> Option<()> {
        if !modifier.when.as_ref().map_or(Some(true), |when| self.truth(&when.expr))? {
            return Some(());
        }
        let stacking_type = modifier.stacking_type.as_ref().map_or(Some(&Value::Blank), |it| it.as_constant())?;
        let (Amount::Formula(formula), 0) = (&modifier.value, modifier.priority) else { return None };
        let (how, kinds) = match modifier.op {
            None | Some(Operation::Add) => (self.adding(stacking_type)?, Kinds::Amounts),
            Some(Operation::AtLeast) => (Move::AtLeast, Kinds::Numbers),
            Some(Operation::AtMost) => (Move::AtMost, Kinds::Numbers),
            Some(_) => return None,
        };
        self.take_number(how, &formula.expr, kinds)
    }

    fn adding(&mut self, stacking_type: &'a Value) -> Option<Move> {
        let Value::Text(name) = stacking_type else { return stacking_type.is_blank().then_some(Move::Add) };
        if name.is_empty() || self.sheet.program.stacks.iter().any(|stacking| same_type(stacking, name)) {
            return Some(Move::Add);
        }
        let kind = self.types.iter().position(|known| same_type(known, name)).unwrap_or(self.types.len());
        self.types.extend((kind == self.types.len()).then_some(name));
        (kind < MOST_TYPES).then_some(Move::AddOfType(kind as u8))
    }

    /// Tries one way, and takes back its steps if it fails.
    fn attempt<T>(&mut self, write: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (length, depth) = (self.steps.len(), self.depth);
        write(self).or_else(|| {
            self.steps.truncate(length);
            self.depth = depth;
            None
        })
    }

    /// With the cells that it read.
    fn glance<T>(&self, expr: &Expr, look: Look<T>) -> Option<(T, Vec<CellId>)> {
        let mut reads = Vec::new();
        look(&mut Glance::new(self.sheet, self.graph, &Frame::default(), Some(&mut reads)), expr).map(|it| (it, reads))
    }

    /// What is no arithmetic in whole numbers is a constant, for as long as its cells stay the same.
    fn number(&mut self, expr: &Expr, kinds: Kinds) -> Option<Operand> {
        self.attempt(|this| this.calculation(expr, kinds)).or_else(|| {
            let (value, reads) = self.glance(expr, |glance, expr| glance.value(expr))?;
            self.steps.extend(reads.into_iter().map(Step::Same));
            constant(&value, kinds)
        })
    }

    fn calculation(&mut self, expr: &Expr, kinds: Kinds) -> Option<Operand> {
        match &expr.op {
            Op::Read(CellRef { field, row: None }, Prop::Value) => {
                let (cell, value) = self.graph.fresh_cell(Key::Seen((*field).into()))?;
                return (value.is_whole() && !value.is_dice()).then_some(Operand::Cell(cell));
            }
            Op::If(parts) => {
                let holds = self.truth(&parts[0])?;
                return self.number(&parts[if holds { 1 } else { 2 }], kinds);
            }
            Op::Chain(first, rest) if !rest.is_empty() => self.chain(first, rest)?,
            Op::Unary(UnaryOp::Negate, operand) => {
                self.take(Move::Begin, Operand::Whole(0))?;
                self.take_number(Move::Subtract, operand, Kinds::Amounts)?;
            }
            Op::Call(Function::Floor, args) => {
                let [Expr { op: Op::Chain(first, rest), .. }] = &args[..] else { return None };
                let ((BinaryOp::Divide, divisor), rest) = rest.split_last()? else { return None };
                self.chain(first, rest)?;
                self.take_number(Move::DivideDown, divisor, Kinds::Amounts)?;
            }
            Op::Call(function @ (Function::Min | Function::Max), args) => {
                let (first, rest) = args.split_first()?;
                self.take_number(Move::Begin, first, Kinds::Numbers)?;
                let how = if *function == Function::Min { Move::Min } else { Move::Max };
                rest.iter().try_for_each(|arg| self.take_number(how, arg, Kinds::Numbers))?;
            }
            _ => return None,
        }
        Some(Operand::Inner)
    }

    fn chain(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Option<()> {
        self.take_number(Move::Begin, first, Kinds::Amounts)?;
        rest.iter().try_for_each(|(op, next)| self.take_number(arithmetic(*op)?, next, Kinds::Amounts))
    }

    /// How a condition comes out now. The steps see to it that it does again.
    fn truth(&mut self, test: &Expr) -> Option<bool> {
        let (holds, reads) = self.glance(test, |glance, expr| glance.truth(expr))?;
        let expected = self.attempt(|this| match &test.op {
            Op::Unary(UnaryOp::Not, inner) => this.truth(inner).map(drop),
            Op::Chain(first, rest) => match rest[..] {
                [(op, ref right)] if op.is_comparison() => {
                    this.take_number(Move::Begin, first, Kinds::Amounts)?;
                    this.take_number(Move::Expect(op, holds), right, Kinds::Amounts)
                }
                [(op @ (BinaryOp::And | BinaryOp::Or), _), ..] => {
                    for part in [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)) {
                        if this.truth(part)? == (op == BinaryOp::Or) {
                            break;
                        }
                    }
                    Some(())
                }
                _ => None,
            },
            _ => None,
        });
        if expected.is_none() {
            self.steps.extend(reads.into_iter().map(Step::Same));
        }
        Some(holds)
    }
}
