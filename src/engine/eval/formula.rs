//! Evaluating a compiled formula. Dice are never rolled here; they make the result an unrolled formula.

use std::sync::Arc;

use super::{Eval, Flow, Key, Stop};
use crate::{
    engine::{
        Bindings, Company, Place, Prop,
        program::{CellRef, Expr, FoldExpr, Formula, Op, Scope},
        sheet::Owner,
    },
    formula::{
        Aggregate, BinaryOp, Effort, Fault, FaultKind, Fold, Function, Num, RowId, Sum, Table, UnaryOp, Value,
        dice::{Chance, Dice, FaceFold, Variable},
        parse,
    },
};

/// The row, holder and target that a formula is being worked out for.
#[derive(Default)]
pub struct Frame<'a> {
    pub(super) holder: Option<Place>,
    pub(super) target: Option<Place>,
    pub(super) company: Option<Company<'a>>,
    /// The formula is one of the template's codes.
    pub(super) is_code: bool,
    pub(super) effort: Effort,
    /// A step's variables. They have the slots below `first_local`; those not yet given a value are blank.
    variables: &'a [Value],
    first_local: usize,
    locals: Vec<Value>,
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn of_step(bindings: &'a Bindings, first_local: usize, company: Option<Company<'a>>) -> Self {
        let Bindings { row, target, values } = bindings;
        Self { holder: *row, target: *target, company, variables: values, first_local, ..Self::default() }
    }

    pub(super) fn of_code() -> Self {
        Self { is_code: true, ..Self::default() }
    }

    /// `None` for a slot that is not bound yet.
    #[inline]
    pub(super) fn local(&self, slot: usize) -> Option<&Value> {
        match slot.checked_sub(self.first_local) {
            Some(index) => self.locals.get(index),
            None => Some(self.variables.get(slot).unwrap_or(&Value::Blank)),
        }
    }

    #[inline]
    pub fn of(place: Place) -> Self {
        Self { holder: Some(place), ..Self::default() }
    }

    pub fn owned_by(owner: &Owner, target: Option<Place>) -> Self {
        Self { holder: owner.place, target, ..Self::default() }
    }
}

pub(super) fn row_value(row: Option<RowId>) -> Value {
    row.map_or(Value::Blank, Value::Row)
}

impl Eval<'_> {
    #[inline]
    pub fn formula(&mut self, formula: &Formula, frame: &mut Frame) -> Flow {
        if let Op::Constant(value @ (Value::Number(_) | Value::Bool(_) | Value::Text(_))) = &formula.expr.op {
            return Ok(value.clone());
        }
        match self.glance(&formula.expr, frame, |glance, expr| glance.value(expr)) {
            Some(value) => Ok(value),
            None => self.in_full(formula, frame),
        }
    }

    /// The same where a glance is not enough.
    pub fn in_full(&mut self, formula: &Formula, frame: &mut Frame) -> Flow {
        self.eval(&formula.expr, frame).map_err(|stop| stop.map(|fault| fault.in_formula(&formula.text)))
    }

    /// Whether a condition holds. Where there is none, it does.
    pub fn holds(&mut self, condition: Option<&Formula>, frame: &mut Frame) -> Flow<bool> {
        let Some(Formula { expr, text }) = condition else { return Ok(true) };
        self.certain(expr, frame).map_err(|stop| stop.map(|fault| fault.in_formula(text)))
    }

    pub(super) fn certain(&mut self, test: &Expr, frame: &mut Frame) -> Flow<bool> {
        if let Some(holds) = self.glance(test, frame, |glance, expr| glance.truth(expr)) {
            return Ok(holds);
        }
        match self.test(test, frame)? {
            Value::Dice(_) => {
                Err(Fault::new("a condition cannot depend on a roll").hint("use `mean`").at(test.span).into())
            }
            value => Ok(value.truthy()),
        }
    }

    /// A value in the place of a test. A field that holds dice is simply not blank: `worn and damage`.
    #[inline]
    pub fn test(&mut self, expr: &Expr, frame: &mut Frame) -> Flow {
        Ok(match (self.eval(expr, frame)?, &expr.op) {
            (Value::Dice(dice), Op::Read(..) | Op::TargetColumn(_) | Op::TargetProp(_) | Op::FieldsProp(..))
                if !dice.is_test() =>
            {
                true.into()
            }
            (value, _) => value,
        })
    }

    /// A value in the place of a number. Text that reads as dice, as a table may hold, is those dice.
    #[inline]
    pub fn amount(&mut self, value: Value) -> Flow {
        if matches!(value, Value::Text(_)) { self.written_amount(value) } else { Ok(value) }
    }

    fn written_amount(&mut self, value: Value) -> Flow {
        match &value {
            Value::Text(text)
                if text.len() < 200 && Num::parse(text).is_none() && parse(text).is_ok_and(|s| s.is_bare_dice()) =>
            {
                let (formula, _) = self.program.compile(text, Scope::default());
                self.formula(&formula, &mut Frame::default())
            }
            _ => Ok(value),
        }
    }

    /// Half of all expressions are a number or the name of a field, and need no call.
    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr, frame: &mut Frame) -> Flow {
        match expr.op {
            Op::Constant(Value::Number(number)) => Ok(number.into()),
            Op::Read(CellRef { field, row: None }, Prop::Value) => self.read(Key::Seen(field.into())),
            _ => self.op(expr, frame),
        }
    }

    /// Each arm that recurses is a call, to keep this frame small.
    fn op(&mut self, expr: &Expr, frame: &mut Frame) -> Flow {
        self.depth += 1;
        let mut result = match &expr.op {
            Op::Constant(value) => value.clone().checked().map_err(Stop::from),
            Op::Local(slot) => Ok(frame.local(*slot).cloned().unwrap_or_default()),
            Op::Read(cell, prop) => self.read_cell(cell, *prop, frame),
            Op::Chain(first, rest) => self.chain(first, rest, frame),
            Op::Unary(op, operand) => self.unary(*op, operand, frame),
            Op::Call(function, args) => self.call(*function, args, frame),
            Op::If(parts) => self.branch(parts, frame),
            Op::Let(name, parts) => self.bind(name, parts, frame),
            Op::Lookup(table, key, default) => self.lookup(table, key, default.as_deref(), frame),
            Op::Fold(fold) => self.fold(fold, frame),
            Op::Rows(list) => self.read(Key::ActiveRows(*list)),
            Op::Abroad(actor, id, prop, field) => self.abroad(actor, id, prop.as_ref(), *field, frame),
            op => self.rarer_op(op, frame),
        };
        self.depth -= 1;
        if let Err(Stop::Fault(fault)) = &mut result {
            fault.mark(expr.span);
        }
        result
    }

    #[inline(never)]
    fn rarer_op(&mut self, op: &Op, frame: &mut Frame) -> Flow {
        match op {
            Op::Fail(fault) => Err(fault.clone().into()),
            Op::This => Ok(row_value(frame.holder.and_then(|place| place.row))),
            Op::TargetRow => Ok(row_value(frame.target.and_then(|place| place.row))),
            Op::Row(list, id) => self.active_row(*list, id).map(row_value),
            Op::TargetProp(prop) => frame.target.map_or(Ok(Value::Blank), |place| self.read_place(place, *prop, true)),
            Op::TargetColumn(name) => {
                self.target_cell(name, frame).map_or(Ok(Value::Blank), |place| self.seen_inside(place))
            }
            Op::NamedDice(text) => self.amount(text.clone()),
            Op::FieldsProp(ids, prop) => {
                let ids = self.eval(ids, frame)?;
                let mut read =
                    |id: &Value| self.read_place(self.program.require(&id.to_string())?.into(), *prop, false);
                if let Value::List(ids) = &ids {
                    Ok(frame.effort.built(ids.iter().map(read).collect::<Flow>()?)?)
                } else {
                    ids.items().first().map_or(Ok(Value::Blank), &mut read)
                }
            }
            Op::Fill(text) => self.fill_codes(text, frame),
            Op::Survey(survey, args) => self.survey(*survey, args, frame),
            Op::Modifier(id, prop) => self.named_modifier(id, *prop),
            Op::Choice { holder, choice, ids } => self.picked(holder.as_ref(), choice, *ids, frame),
            Op::Related(relation, of) => self.related(*relation, of, frame),
            Op::HasRow(parts) => self.has_row(parts, frame),
            Op::Tagged(parts) => self.is_tagged(parts, frame),
            Op::List(parts) => {
                let mut items = Vec::new();
                for part in parts {
                    match (self.eval(part, frame)?, &part.op) {
                        (column, Op::Map(_)) => items.extend_from_slice(column.items()),
                        (value, _) => items.push(value),
                    }
                }
                Ok(frame.effort.built(Value::List(items.into()))?)
            }
            Op::Map(parts) => {
                let list = self.eval(&parts[0], frame)?;
                let each = |item: &Value| self.with(item.clone(), frame, |this, frame| this.eval(&parts[1], frame));
                let items = list.items().iter().map(each).collect::<Flow>()?;
                Ok(frame.effort.built(items)?)
            }
            Op::ByType(query, prop, cell, types) => self.by_type(*query, cell, *prop, types, frame),
            Op::Dice(term) => Ok(Dice::term(term.try_map(|number| self.eval(number, frame))?)?),
            Op::Label(inner, label) => match self.eval(inner, frame)? {
                dice @ Value::Dice(_) => Ok(Dice::of(Chance::Label(dice, label.clone()))?),
                value => Ok(value),
            },
            _ => unreachable!("`op` evaluates the common operations"),
        }
    }

    #[inline(never)]
    fn unary(&mut self, op: UnaryOp, operand: &Expr, frame: &mut Frame) -> Flow {
        let value = if op == UnaryOp::Not { self.test(operand, frame)? } else { self.number(operand, frame)? };
        Ok(op.apply(value)?)
    }

    #[inline]
    fn number(&mut self, expr: &Expr, frame: &mut Frame) -> Flow {
        let value = self.eval(expr, frame)?;
        self.amount(value)
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)], frame: &mut Frame) -> Flow {
        let level = rest.first().map_or(0, |(op, _)| op.precedence());
        if level <= BinaryOp::And.precedence() {
            return self.logic(first, rest, frame);
        }
        let is_arithmetic = level >= BinaryOp::Add.precedence();
        let mut left = self.eval(first, frame)?;
        if is_arithmetic && matches!(left, Value::Text(_)) {
            left = self.written_amount(left)?;
        }
        // Labelled numbers keep their labels if the sum turns out to hold dice.
        let mut labelled = Vec::new();
        let mut note = |op, expr: &Expr, value: &Value| {
            if let (Op::Label(_, label), Value::Number(_), true) =
                (&expr.op, value, level == BinaryOp::Add.precedence())
            {
                labelled.push((op, value.clone(), label.clone()));
            }
        };
        note(BinaryOp::Add, first, &left);
        for (op, next) in rest {
            let mut right = self.eval(next, frame)?;
            if is_arithmetic && matches!(right, Value::Text(_)) {
                right = self.written_amount(right)?;
            }
            note(*op, next, &right);
            left = op.apply(left, right).map_err(|fault| fault.at(first.span.to(next.span)))?;
            if *op == BinaryOp::Join {
                left = frame.effort.built(left)?;
            }
        }
        if labelled.is_empty() || !left.is_dice() {
            return Ok(left);
        }
        let mut sum = Sum::default();
        sum.push(BinaryOp::Add, left)?;
        for (op, number, label) in labelled {
            sum.push(op, UnaryOp::Negate.apply(number.clone())?)?;
            sum.push(op, Dice::of(Chance::Label(number, label))?)?;
        }
        Ok(sum.finish()?)
    }

    /// A chain of `and` or `or`.
    #[inline(never)]
    fn logic(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)], frame: &mut Frame) -> Flow {
        let mut left = self.test(first, frame)?;
        for (op, next) in rest {
            if let Some(settled) = op.settled_by(&left) {
                return Ok(settled);
            }
            let right = self.test(next, frame);
            let right = if left.is_dice() { deferred(right)? } else { right? };
            left = op.apply(left, right).map_err(|fault| fault.at(first.span.to(next.span)))?;
        }
        Ok(left)
    }

    #[inline(never)]
    fn call(&mut self, function: Function, args: &[Expr], frame: &mut Frame) -> Flow {
        let mut values = smallvec::SmallVec::<[Value; 3]>::new();
        for arg in args {
            match (function, self.eval(arg, frame)?) {
                (Function::Min | Function::Max, Value::List(items)) => {
                    frame.effort.visit(items.len())?;
                    values.extend(items.iter().cloned());
                }
                (Function::Mean | Function::DiceTimes | Function::Faces | Function::Min | Function::Max, value)
                | (Function::Floor | Function::Ceil | Function::Trunc | Function::Round, value)
                | (Function::Abs | Function::Clamp, value) => values.push(self.amount(value)?),
                (_, value) => values.push(value),
            }
        }
        Ok(frame.effort.built(function.apply(&values)?)?)
    }

    #[inline(never)]
    fn branch(&mut self, [test, then, otherwise]: &[Expr; 3], frame: &mut Frame) -> Flow {
        match self.test(test, frame)? {
            test @ Value::Dice(_) => {
                let then = deferred(self.eval(then, frame))?;
                Ok(Dice::of(Chance::If(test, then, deferred(self.eval(otherwise, frame))?))?)
            }
            test => self.eval(if test.truthy() { then } else { otherwise }, frame),
        }
    }

    pub(super) fn with<T>(
        &mut self,
        local: Value,
        frame: &mut Frame,
        work: impl FnOnce(&mut Self, &mut Frame) -> Flow<T>,
    ) -> Flow<T> {
        frame.locals.push(local);
        let result = work(self, frame);
        frame.locals.pop();
        result
    }

    #[inline(never)]
    fn bind(&mut self, name: &Arc<str>, [value, body]: &[Expr; 2], frame: &mut Frame) -> Flow {
        let value = self.eval(value, frame)?;
        if !value.is_dice() {
            return self.with(value, frame, |this, frame| this.eval(body, frame));
        }
        let variable = Variable { slot: (frame.first_local + frame.locals.len()) as u32, name: name.clone() };
        match self.with(Dice::of(Chance::Variable(variable.clone()))?, frame, |this, frame| this.eval(body, frame))? {
            Value::Dice(body) if body.is_open() => Ok(Dice::of(Chance::Let(variable, value, Value::Dice(body)))?),
            body => Ok(body),
        }
    }

    #[inline(never)]
    fn lookup(&mut self, table: &Arc<Table>, key: &Expr, default: Option<&Expr>, frame: &mut Frame) -> Flow {
        match (self.eval(key, frame)?, default) {
            (key @ Value::Dice(_), _) => {
                let default = default.map(|default| deferred(self.eval(default, frame))).transpose()?;
                Ok(Dice::of(Chance::Lookup(table.clone(), key, default))?)
            }
            (key, Some(default)) if table.find(&key).is_none() => self.eval(default, frame),
            (key, _) => Ok(table.lookup(&key)?.checked()?),
        }
    }

    #[inline(never)]
    fn fold(&mut self, over: &FoldExpr, frame: &mut Frame) -> Flow {
        if frame.first_local + frame.locals.len() == 0
            && let Some(sum) = self.sum_in_batches(over)?
        {
            return Ok(sum);
        }
        let list = self.eval(&over.list, frame)?;
        let separator = match &over.separator {
            Some(separator) => self.eval(separator, frame)?,
            None if over.aggregate == Aggregate::Join => ", ".into(),
            None => Value::Blank,
        };
        if matches!(&list, Value::Dice(dice) if dice.is_open() || matches!(dice.chance(), Chance::Call(Function::Faces, _)))
        {
            return self.fold_faces(over, list, separator, frame);
        }
        frame.effort.visit(list.items().len())?;
        let mut fold = Fold::new(over.aggregate, separator);
        for item in list.items() {
            self.with(item.clone(), frame, |this, frame| {
                if over.filter.as_ref().map_or(Ok(true), |filter| this.certain(filter, frame))? {
                    fold.push(this.item(over, frame)?)?;
                }
                Ok(())
            })?;
            if fold.is_settled() {
                break;
            }
        }
        match &over.default {
            Some(default) if fold.is_empty() => self.eval(default, frame),
            _ => Ok(frame.effort.built(fold.finish())?),
        }
    }

    fn item(&mut self, over: &FoldExpr, frame: &mut Frame) -> Flow {
        match over.aggregate {
            Aggregate::Sum | Aggregate::Min | Aggregate::Max => self.number(&over.value, frame),
            aggregate if aggregate.tests_items() => self.test(&over.value, frame),
            _ => self.eval(&over.value, frame),
        }
    }

    fn fold_faces(&mut self, over: &FoldExpr, list: Value, separator: Value, frame: &mut Frame) -> Flow {
        let item = Variable { slot: (frame.first_local + frame.locals.len()) as u32, name: "it".into() };
        let (value, filter) = self.with(Dice::of(Chance::Variable(item.clone()))?, frame, |this, frame| {
            let filter = over.filter.as_ref().map_or(Ok(true.into()), |filter| this.test(filter, frame))?;
            Ok((deferred(this.item(over, frame))?, filter))
        })?;
        let default = over.default.as_ref().map(|default| deferred(self.eval(default, frame))).transpose()?;
        Ok(Dice::of(Chance::Fold(
            FaceFold { aggregate: over.aggregate, list, item, value, filter, separator, default }.into(),
        ))?)
    }
}

/// An error in a branch that only some rolls reach is an error of those rolls alone. A loop cannot wait.
fn deferred(result: Flow) -> Flow {
    match result {
        Err(Stop::Fault(fault)) if fault.kind() != FaultKind::Loop => Ok(Value::Error(fault)),
        result => result,
    }
}
