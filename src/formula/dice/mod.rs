//! Formulas with dice, held unrolled.
//!
//! Evaluating a formula never rolls. Whatever does not depend on chance is worked out, and the rest
//! is kept as a [`Dice`] tree that no longer refers to any sheet. It can be printed, rolled, or
//! given exact odds.

mod odds;
mod pool;
mod print;
mod roll;
mod simple;
mod term;

use std::sync::Arc;

pub use odds::{Odds, mean};
pub use roll::{Die, Roll};
use smallvec::{SmallVec, smallvec};
pub use term::{Condition, End, Explode, Faces, Reroll, Select, Term};

use super::{Aggregate, BinaryOp, Fault, Function, Num, Outcome, Table, Value, bulk::ITEM};
use crate::limits::{DEEPEST_DICE, LARGEST_DICE};

/// A formula whose dice have not been rolled.
#[derive(Clone, Debug, PartialEq)]
pub struct Dice(Arc<Tree>);

#[derive(Debug, PartialEq)]
struct Tree {
    chance: Chance,
    size: u32,
    depth: u32,
    /// The lowest slot that is read here and bound further out.
    open: Option<u32>,
    /// The count and the sides, if it is a term with nothing else to it.
    plain: Option<(u32, u32)>,
    /// Its rules, if it is a term whose numbers are all known.
    pool: Option<Box<pool::Pool>>,
    /// What it comes to, if it can be rolled in whole numbers alone.
    simple: Option<simple::Yield>,
}

/// One step of an unrolled formula. Operands are plain values or further [`Value::Dice`].
#[derive(Clone, Debug, PartialEq)]
pub enum Chance {
    Term(Term<Value>),
    Sum(Vec<Part>, Num),
    Not(Value),
    Binary(BinaryOp, Value, Value),
    Call(Function, Vec<Value>),
    If(Value, Value, Value),
    Lookup(Arc<Table>, Value, Option<Value>),
    Label(Value, Arc<str>),
    /// Rolls the first value once, for the second to read as often as it likes.
    Let(Variable, Value, Value),
    Variable(Variable),
    Fold(Box<FaceFold>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub negative: bool,
    pub value: Value,
}

/// A name bound by `let` or by an aggregate. Inner names have higher slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub slot: u32,
    pub name: Arc<str>,
}

/// An aggregate over a list that is known only once the dice are rolled.
#[derive(Clone, Debug, PartialEq)]
pub struct FaceFold {
    pub aggregate: Aggregate,
    pub list: Value,
    pub item: Variable,
    pub value: Value,
    pub filter: Value,
    pub separator: Value,
    pub default: Option<Value>,
}

impl Dice {
    /// Limits keep a chain of fields from growing a tree that no stack could walk.
    pub(crate) fn of(chance: Chance) -> Outcome {
        let (mut size, mut depth) = (1 + parts_for(chance.own_bulk()), 0);
        let mut open = if let Chance::Variable(variable) = &chance { Some(variable.slot) } else { None };
        for operand in chance.operands() {
            if let Value::Dice(Self(tree)) = operand {
                size = size.saturating_add(tree.size);
                depth = depth.max(tree.depth + 1);
                open = open.into_iter().chain(tree.open).min();
            } else {
                size = size.saturating_add(parts_for(operand.bulk()));
            }
        }
        if size > LARGEST_DICE || depth > DEEPEST_DICE {
            return Err(Fault::new("the dice formula has grown too large"));
        }
        let bound = match &chance {
            Chance::Let(variable, ..) => variable.slot,
            Chance::Fold(fold) => fold.item.slot,
            _ => u32::MAX,
        };
        let open = open.filter(|&slot| slot < bound);
        let pool = match &chance {
            Chance::Term(term) if depth == 0 => pool::Pool::new(term).ok().map(Box::new),
            _ => None,
        };
        let plain = pool.as_ref().filter(|pool| pool.only_selects() && pool.selects.is_empty());
        let plain = plain.map(|pool| (pool.count as u32, pool.sides()));
        let simple = simple::Yield::of(&chance, pool.as_deref());
        Ok(Value::Dice(Self(Arc::new(Tree { chance, size, depth, open, plain, pool, simple }))))
    }

    /// A dice term, checked now if all its numbers are known. No dice at all are simply 0.
    pub(crate) fn term(term: Term<Value>) -> Outcome {
        if !term.numbers().any(Value::is_dice) && pool::Pool::new(&term)?.count == 0 {
            return Ok(0.into());
        }
        let plain = |value: &Value| if value.is_dice() { Ok(value.clone()) } else { value.integer().map(Value::from) };
        Self::of(Chance::Term(term.try_map(plain)?))
    }

    pub(crate) fn chance(&self) -> &Chance {
        &self.0.chance
    }

    pub(super) fn size(&self) -> u32 {
        self.0.size
    }

    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn plain(&self) -> Option<(u32, u32)> {
        self.0.plain
    }

    /// Whether it reads a roll that an enclosing `let` makes.
    pub(crate) fn is_open(&self) -> bool {
        self.0.open.is_some()
    }

    /// Whether it is a date and some rolled days, which no [`Chance::Sum`] could hold.
    pub(crate) fn is_date(&self) -> bool {
        matches!(self.chance(), Chance::Binary(BinaryOp::Add | BinaryOp::Subtract, ..))
    }

    pub(crate) fn is_whole(&self) -> bool {
        match self.chance() {
            Chance::Term(_) | Chance::Call(Function::Floor | Function::Ceil | Function::Trunc, _) => true,
            Chance::Sum(parts, constant) => {
                constant.to_integer().is_some() && parts.iter().all(|part| part.value.is_whole())
            }
            Chance::Binary(BinaryOp::Multiply, left, right) => left.is_whole() && right.is_whole(),
            Chance::Label(inner, _) => inner.is_whole(),
            _ => false,
        }
    }

    /// Whether it comes out as true or false, rather than as an amount.
    pub(crate) fn is_test(&self) -> bool {
        match self.chance() {
            Chance::Not(_) | Chance::Call(Function::Has, _) => true,
            Chance::Binary(op, ..) => op.is_test(),
            Chance::Fold(fold) => matches!(fold.aggregate, Aggregate::Any | Aggregate::All),
            Chance::Label(Value::Dice(inner), _) | Chance::Let(_, _, Value::Dice(inner)) => inner.is_test(),
            _ => false,
        }
    }
}

/// Long texts count towards a tree's size, as it prints them each time that they stand in it.
fn parts_for(bytes: usize) -> u32 {
    (bytes / ITEM).min(LARGEST_DICE as usize) as u32
}

impl Chance {
    /// The bytes that it has beside its operands.
    fn own_bulk(&self) -> usize {
        match self {
            Self::Term(Term { faces: Faces::Custom(faces), .. }) => faces.len(),
            Self::Label(_, name) | Self::Let(Variable { name, .. }, ..) | Self::Variable(Variable { name, .. }) => {
                name.len()
            }
            _ => 0,
        }
    }

    fn operands(&self) -> SmallVec<[&Value; 4]> {
        match self {
            Self::Term(term) => term.numbers().collect(),
            Self::Sum(parts, _) => parts.iter().map(|part| &part.value).collect(),
            Self::Not(value) | Self::Label(value, _) => smallvec![value],
            Self::Binary(_, a, b) | Self::Let(_, a, b) => smallvec![a, b],
            Self::Call(_, args) => args.iter().collect(),
            Self::If(test, then, otherwise) => smallvec![test, then, otherwise],
            Self::Lookup(_, key, default) => [key].into_iter().chain(default).collect(),
            Self::Variable(_) => SmallVec::new(),
            Self::Fold(fold) => {
                [&fold.list, &fold.value, &fold.filter, &fold.separator].into_iter().chain(&fold.default).collect()
            }
        }
    }
}

/// The same formula with every die thrown `factor` times as often, and its numbers as they were.
pub(super) fn times(value: &Value, factor: i64) -> Outcome {
    let Value::Dice(dice) = value else { return Ok(value.clone()) };
    let more = |value: &Value| times(value, factor);
    Dice::of(match dice.chance() {
        Chance::Term(term) => {
            let scale = |count: &mut Value| -> Outcome<()> {
                *count = BinaryOp::Multiply.apply(count.clone(), factor.into())?;
                Ok(())
            };
            let mut term = term.clone();
            scale(&mut term.count)?;
            term.selects.iter_mut().try_for_each(|select| scale(&mut select.count))?;
            return Dice::term(term);
        }
        Chance::Sum(parts, constant) => {
            let part = |part: &Part| Ok(Part { negative: part.negative, value: more(&part.value)? });
            Chance::Sum(parts.iter().map(part).collect::<Outcome<_>>()?, *constant)
        }
        Chance::Binary(op, left, right) => Chance::Binary(*op, more(left)?, more(right)?),
        Chance::Call(function, args) => Chance::Call(*function, args.iter().map(more).collect::<Outcome<_>>()?),
        Chance::If(test, then, otherwise) => Chance::If(test.clone(), more(then)?, more(otherwise)?),
        Chance::Label(inner, label) => Chance::Label(more(inner)?, label.clone()),
        Chance::Let(variable, roll, body) if !reads(body, variable) => {
            Chance::Let(variable.clone(), roll.clone(), more(body)?)
        }
        Chance::Not(_) | Chance::Lookup(..) | Chance::Let(..) | Chance::Variable(_) | Chance::Fold(_) => {
            let fault = Fault::new(format!("`dice_times` cannot multiply the dice of {dice}"));
            return Err(fault.hint("apply it to the dice themselves: let(r, dice_times(2d6, 2), ...)"));
        }
    })
}

/// Whether the variable is read anywhere in the value.
fn reads(value: &Value, variable: &Variable) -> bool {
    let Value::Dice(dice) = value else { return false };
    match dice.chance() {
        Chance::Variable(found) => found.slot == variable.slot,
        chance => dice.is_open() && chance.operands().into_iter().any(|operand| reads(operand, variable)),
    }
}
