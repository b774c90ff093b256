//! Reading a simple formula off the cells that are up to date, without copying a value or making one.
//!
//! Most formulas are a little arithmetic or logic on fields. At anything else (a stale cell, an error, dice, text as
//! a number) a glance gives up, having changed nothing, and the formula is evaluated in full.

use std::sync::Arc;

use super::{CellId, Frame, Graph, Key};
use crate::{
    engine::{
        FieldId, Place, Prop,
        program::{CellRef, Expr, FoldExpr, Op},
        sheet::Sheet,
    },
    formula::{Aggregate, BinaryOp, Function, Num, RowId, UnaryOp, Value},
    model::FieldKind,
};

/// A longer list is walked in full, which counts towards the work that a formula may do.
const MOST_ITEMS: usize = 16;

/// What a glance is for: a value, or a truth.
pub type Look<T> = for<'a> fn(&mut Glance<'a>, &'a Expr) -> Option<T>;

pub struct Glance<'a> {
    sheet: &'a Sheet,
    graph: &'a Graph,
    frame: &'a Frame<'a>,
    /// The item of the aggregate that it is inside.
    item: Option<&'a Value>,
    /// Where its reads are noted, if they are a cell's.
    reads: Option<&'a mut Vec<CellId>>,
    /// The cell at which it gave up, for not being up to date.
    pub missed: Option<Key>,
}

impl<'a> Glance<'a> {
    #[inline]
    pub fn new(sheet: &'a Sheet, graph: &'a Graph, frame: &'a Frame<'a>, reads: Option<&'a mut Vec<CellId>>) -> Self {
        Self { sheet, graph, frame, item: None, reads, missed: None }
    }

    pub fn value(&mut self, mut expr: &'a Expr) -> Option<Value> {
        while let Op::If(parts) = &expr.op {
            expr = self.branch(parts)?;
        }
        match &expr.op {
            Op::Unary(UnaryOp::Not, _) | Op::Fold(_) => self.truth(expr).map(Value::Bool),
            Op::Chain(_, rest) if rest.first()?.0.is_test() => self.truth(expr).map(Value::Bool),
            Op::Chain(..) | Op::Unary(..) | Op::Call(..) => self.calculate(expr).map(Value::Number),
            _ => self.held(expr).cloned(),
        }
    }

    pub fn truth(&mut self, expr: &'a Expr) -> Option<bool> {
        match &expr.op {
            Op::Unary(UnaryOp::Not, operand) => Some(!self.is_true(operand)?),
            Op::Chain(first, rest) => match rest[..] {
                [(op @ (BinaryOp::And | BinaryOp::Or), _), ..] => {
                    let mut holds = self.is_true(first)?;
                    for (_, next) in rest {
                        if holds == (op == BinaryOp::Or) {
                            break;
                        }
                        holds = self.is_true(next)?;
                    }
                    Some(holds)
                }
                [(op, ref right)] if op.is_comparison() => self.compare(first, op, right),
                _ => Some(self.calculate(expr)? != Num::ZERO),
            },
            Op::If(parts) => self.branch(parts).and_then(|branch| self.truth(branch)),
            Op::Fold(fold) => self.any(fold),
            Op::Abroad(actor, _, None, Some(field)) => self.abroad(actor, *field),
            _ => certainly(self.held(expr)?),
        }
    }

    /// The same, with no call for a mere name.
    #[inline(always)]
    fn is_true(&mut self, expr: &'a Expr) -> Option<bool> {
        if is_held(expr) { certainly(self.held(expr)?) } else { self.truth(expr) }
    }

    #[inline]
    fn branch(&mut self, [test, then, otherwise]: &'a [Expr; 3]) -> Option<&'a Expr> {
        Some(if self.is_true(test)? { then } else { otherwise })
    }

    #[inline(never)]
    fn compare(&mut self, left: &'a Expr, op: BinaryOp, right: &'a Expr) -> Option<bool> {
        if !(is_held(left) && is_held(right)) {
            let left = self.number(left)?;
            return Some(op.holds(left.cmp(&self.number(right)?)));
        }
        match (self.held(left)?, self.held(right)?) {
            (Value::Number(left), Value::Number(right)) => Some(op.holds(left.cmp(right))),
            (Value::Dice(_), _) | (_, Value::Dice(_)) => None,
            (left, right) => op.holds_between(left, right).ok(),
        }
    }

    /// An operand of arithmetic, in which a blank is 0.
    #[inline(always)]
    fn number(&mut self, expr: &'a Expr) -> Option<Num> {
        if !is_held(expr) {
            return self.calculate(expr);
        }
        match self.held(expr)? {
            Value::Number(number) => Some(*number),
            Value::Blank => Some(Num::ZERO),
            _ => None,
        }
    }

    fn calculate(&mut self, expr: &'a Expr) -> Option<Num> {
        match &expr.op {
            Op::Chain(first, rest) if !rest.is_empty() => {
                let mut result = self.number(first)?;
                for (op, next) in rest {
                    result = op.calculate(result, self.number(next)?)?.ok()?;
                }
                Some(result)
            }
            Op::Unary(UnaryOp::Negate, operand) => Some(-self.number(operand)?),
            Op::If(parts) => self.branch(parts).and_then(|branch| self.number(branch)),
            Op::Call(function, args) => match (function, &args[..]) {
                (Function::Floor, [only]) => Some(self.number(only)?.floor()),
                (Function::Min | Function::Max, [first, second]) => {
                    let (first, second) = (self.number(first)?, self.number(second)?);
                    let is_better = if *function == Function::Min { second < first } else { second > first };
                    Some(if is_better { second } else { first })
                }
                _ => None,
            },
            _ => None,
        }
    }

    #[inline(never)]
    fn any(&mut self, fold: &'a FoldExpr) -> Option<bool> {
        let FoldExpr { aggregate: Aggregate::Any, list, value, filter: None, separator: None, default: None } = fold
        else {
            return None;
        };
        let (Value::List(items), None) = (self.held(list)?, self.item) else { return None };
        if items.len() > MOST_ITEMS {
            return None;
        }
        let mut found = false;
        for item in items.iter() {
            self.item = Some(item);
            found = self.truth(value)?;
            if found {
                break;
            }
        }
        self.item = None;
        Some(found)
    }

    /// A field of an actor of the same template.
    #[inline(never)]
    fn abroad(&mut self, actor: &'a Expr, field: FieldId) -> Option<bool> {
        let (company, key) = (self.frame.company?, Key::Seen(field.into()));
        let actor = company.find(self.held(actor)?).ok()??;
        let state = &company.actors[actor].state;
        if !Arc::ptr_eq(state.program(), &self.sheet.program) || state.program()[field].kind == FieldKind::List {
            return None;
        }
        if actor == company.me { certainly(self.read(key)?) } else { certainly(&state.read(key).ok()?) }
    }

    /// A value that stands somewhere already: in the formula, a variable or a cell.
    #[inline(always)]
    fn held(&mut self, expr: &'a Expr) -> Option<&'a Value> {
        let value = match &expr.op {
            Op::Constant(value) => value,
            Op::Read(CellRef { field, row: None }, Prop::Value) => self.read(Key::Seen((*field).into()))?,
            Op::Local(slot) => self.frame.local(*slot).or(self.item)?,
            op => self.held_afar(op)?,
        };
        (!matches!(value, Value::Error(_))).then_some(value)
    }

    fn held_afar(&mut self, op: &'a Op) -> Option<&'a Value> {
        let (field, row, prop) = match op {
            Op::Rows(list) => return self.read(Key::ActiveRows(*list)),
            Op::Read(CellRef { field, row }, prop) if *prop != Prop::Choice => (*field, row.as_deref(), *prop),
            _ => return None,
        };
        let row = match row.map(|row| &row.op) {
            None => None,
            Some(Op::This) => Some(self.frame.holder?.row?),
            Some(Op::Local(slot)) => {
                let row = self.frame.local(*slot).or(self.item)?.as_row()?;
                if prop == Prop::Value && !self.is_active(row)? {
                    return Some(&Value::Blank);
                }
                Some(row)
            }
            Some(_) => return None,
        };
        if row.is_some_and(|row| Some(self.sheet.row(row).list) != self.sheet.program[field].list) {
            return None;
        }
        let place = Place { field, row };
        if prop == Prop::Value { self.read(Key::Seen(place)) } else { self.read(Key::Prop(place, prop)) }
    }

    fn is_active(&mut self, row: RowId) -> Option<bool> {
        certainly(self.read(Key::Prop(self.sheet.row_place(row), Prop::Active))?)
    }

    #[inline(always)]
    fn read(&mut self, key: Key) -> Option<&'a Value> {
        let graph = self.graph;
        let Some((id, value)) = graph.fresh_cell(key) else {
            self.missed = Some(key);
            return None;
        };
        if let Some(reads) = &mut self.reads {
            reads.push(id);
        }
        Some(value)
    }
}

#[inline(always)]
fn is_held(expr: &Expr) -> bool {
    matches!(expr.op, Op::Constant(_) | Op::Local(_) | Op::Read(..))
}

#[inline(always)]
fn certainly(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(yes) => Some(*yes),
        Value::Dice(_) | Value::Error(_) => None,
        value => Some(value.truthy()),
    }
}
