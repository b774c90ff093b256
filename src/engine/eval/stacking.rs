//! From a base and its live modifiers to a value: which of them count, and in what order.

use std::{borrow::Cow, cmp::Ordering, ops::Range};

use smallvec::SmallVec;

use crate::{
    engine::{ModifierId, Name},
    formula::{BinaryOp, Function, Num, Outcome, Value, compare, dice::mean, same_text},
    model::{Multipliers, Operation},
};

/// Whether a modifier counts and, if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Applied,
    Inactive,
    OwnerInactive,
    ConditionFalse,
    Outstacked,
    Overridden,
    /// One of its formulas is in error, and so is its target.
    Error,
}

/// One modifier as it comes out for one target.
#[derive(Clone, Debug)]
pub struct Line {
    pub modifier: ModifierId,
    pub status: Status,
    pub op: Operation,
    pub value: Value,
    pub stacking_type: Value,
    pub priority: i32,
    /// The line that outstacked or overrode it.
    pub beaten_by: Option<usize>,
    /// Its stretch of the computation's reads.
    pub reads: Range<usize>,
}

impl Line {
    /// One that counts, and has no amount or type yet.
    #[inline]
    pub fn of(modifier: ModifierId, op: Operation, priority: i32) -> Self {
        let (status, value, stacking_type) = (Status::Applied, Value::Blank, Value::Blank);
        Self { modifier, status, op, value, stacking_type, priority, beaten_by: None, reads: 0..0 }
    }

    /// Its type, if only the best of that counts.
    #[inline]
    pub fn rival_type(&self, stacks: &[Name]) -> Option<Cow<'_, str>> {
        let name = self.stacking_type.truthy().then(|| self.stacking_type.as_words())?;
        (!stacks.iter().any(|stacking| same_type(stacking, &name))).then_some(name)
    }
}

pub fn same_type(one: &str, other: &str) -> bool {
    one == other || same_text(one.trim(), other.trim())
}

fn beat(lines: &mut [Line], loser: usize, status: Status, winner: Option<usize>) {
    (lines[loser].status, lines[loser].beaten_by) = (status, winner);
}

/// Of each type, leaves only the best bonus and the worst penalty, and the strongest factor on each side of 1.
pub fn outstack(lines: &mut [Line], stacks: &[Name]) -> Outcome<()> {
    let mut best = SmallVec::<[(Operation, bool, usize, Num); 4]>::new();
    for index in 0..lines.len() {
        let Line { status: Status::Applied, op: op @ (Operation::Add | Operation::Multiply), .. } = lines[index] else {
            continue;
        };
        let Some(name) = lines[index].rival_type(stacks) else { continue };
        let is_its_type = |other: &str| same_type(other, &name);
        let size = if let Value::Number(number) = lines[index].value { number } else { mean(&lines[index].value)? };
        let raises = size >= if op == Operation::Add { Num::ZERO } else { Num::ONE };
        let rival = best
            .iter_mut()
            .find(|known| (known.0, known.1) == (op, raises) && is_its_type(&lines[known.2].stacking_type.as_words()));
        match rival {
            None => best.push((op, raises, index, size)),
            Some((.., leader, most)) if size != *most && (size > *most) == raises => {
                beat(lines, *leader, Status::Outstacked, Some(index));
                (*leader, *most) = (index, size);
            }
            Some((.., leader, _)) => beat(lines, index, Status::Outstacked, Some(*leader)),
        }
    }
    // Name the winner, not one that was itself beaten later.
    for index in (0..lines.len()).rev() {
        while let Some(further) = lines[index].beaten_by.and_then(|winner| lines[winner].beaten_by) {
            lines[index].beaten_by = Some(further);
        }
    }
    Ok(())
}

/// Applies the lines that count, one pass for each priority, and marks those that are overridden.
pub fn apply(base: Value, lines: &mut [Line], multipliers: Multipliers) -> Outcome {
    let mut order = SmallVec::<[(i32, Operation, usize); 8]>::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.status == Status::Applied) {
        order.push((line.priority, line.op, index));
    }
    order.sort_unstable();
    let (mut value, mut order) = (base, &order[..]);
    // Whatever comes before the last `set` leaves no trace.
    if let Some(at) = order.iter().rposition(|(_, op, _)| *op == Operation::Set) {
        let (.., winner) = order[at];
        order[..at].iter().for_each(|&(.., loser)| beat(lines, loser, Status::Overridden, Some(winner)));
        (value, order) = (lines[winner].value.clone(), &order[at + 1..]);
    }
    for step in order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let indexes = step.iter().map(|(.., index)| *index);
        let amounts = indexes.clone().map(|index| lines[index].value.clone());
        value = match step[0].1 {
            Operation::Add => amounts.into_iter().try_fold(value, |sum, amount| BinaryOp::Add.apply(sum, amount))?,
            Operation::Multiply => BinaryOp::Multiply.apply(value, factor(amounts, multipliers)?)?,
            Operation::AtLeast => bound(value, lines, indexes, Ordering::Greater)?,
            Operation::AtMost => bound(value, lines, indexes, Ordering::Less)?,
            Operation::Append => amounts.into_iter().try_fold(value, append)?,
            Operation::Remove => amounts.fold(value, remove),
            Operation::Set => value,
        };
    }
    Ok(value)
}

fn factor(factors: impl Iterator<Item = Value>, multipliers: Multipliers) -> Outcome {
    let (mut added, mut product) = (Value::from(1), Value::from(1));
    for factor in factors {
        if multipliers == Multipliers::Add && mean(&factor)? > Num::ONE {
            added = BinaryOp::Add.apply(added, BinaryOp::Subtract.apply(factor, 1.into())?)?;
        } else {
            product = BinaryOp::Multiply.apply(factor, product)?;
        }
    }
    if added == Value::from(1) { Ok(product) } else { BinaryOp::Multiply.apply(added, product) }
}

/// The tightest bound counts if the value is beyond it. Against dice, every bound may matter.
fn bound(
    mut value: Value,
    lines: &mut [Line],
    bounds: impl Iterator<Item = usize> + Clone,
    tighter: Ordering,
) -> Outcome {
    let function = if tighter == Ordering::Greater { Function::Max } else { Function::Min };
    if value.is_dice() || bounds.clone().any(|index| lines[index].value.is_dice()) {
        return function
            .apply(&[value].into_iter().chain(bounds.map(|index| lines[index].value.clone())).collect::<Vec<_>>());
    }
    let mut winner = None;
    for index in bounds.clone() {
        if compare(&lines[index].value, &value)? == tighter {
            (value, winner) = (function.apply(std::slice::from_ref(&lines[index].value))?, Some(index));
        }
    }
    bounds.filter(|index| Some(*index) != winner).for_each(|loser| beat(lines, loser, Status::Overridden, winner));
    Ok(value)
}

fn same(a: &Value, b: &Value) -> bool {
    same_text(&a.as_words(), &b.as_words())
}

fn append(value: Value, more: Value) -> Outcome {
    let Value::List(items) = &value else { return BinaryOp::Join.apply(value, more) };
    let new = more.items().iter().filter(|item| !items.iter().any(|known| same(known, item)));
    Ok(items.iter().chain(new).cloned().collect())
}

fn remove(value: Value, unwanted: Value) -> Value {
    match &value {
        Value::List(items) => {
            items.iter().filter(|item| !unwanted.items().iter().any(|gone| same(gone, item))).cloned().collect()
        }
        _ => unwanted.items().iter().fold(value.to_string(), |text, gone| without(&text, &gone.to_string())).into(),
    }
}

/// The text without any stretch that equals `gone`, whatever its case.
fn without(text: &str, gone: &str) -> String {
    let (mut kept, mut rest, letters) = (String::new(), text, gone.chars().count());
    while let Some(first) = rest.chars().next() {
        let end = rest.char_indices().nth(letters).map_or(rest.len(), |(end, _)| end);
        let skipped =
            if letters > 0 && same_text(&rest[..end], gone) { end } else { (kept.push(first), first.len_utf8()).1 };
        rest = &rest[skipped..];
    }
    kept
}
