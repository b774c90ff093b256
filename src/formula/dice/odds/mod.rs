//! Exact odds: every outcome of an unrolled formula with its probability. Calculated, never sampled.

mod pools;

use std::{cmp::Ordering, collections::BTreeMap};

use super::{
    Chance, Term, Variable,
    pool::Pool,
    reads,
    roll::{Made, Roller},
};
use crate::{
    formula::{BinaryOp, Fault, Function, Num, Outcome, UnaryOp, Value},
    limits::MOST_ODDS_STEPS,
};

/// The outcomes of a formula: numbers in rising order (true is 1, false 0), then named ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    pub outcomes: Vec<(Value, f64)>,
}

impl Odds {
    pub fn of(formula: &Value) -> Outcome<Self> {
        Self::within(formula, MOST_ODDS_STEPS)
    }

    /// Refuses a formula that takes more than these steps of work.
    pub fn within(formula: &Value, steps: u64) -> Outcome<Self> {
        let mut calculator = Calculator { roller: Roller::new(None), budget: Budget(steps) };
        let mut outcomes = calculator.spread(formula, Detail::Totals)?;
        let truths = outcomes.extract_if(.., |Key(made), _| matches!(made.total, Value::Bool(_) | Value::Blank));
        for (Key(made), chance) in Vec::from_iter(truths) {
            add(&mut outcomes, made.total.number()?.into(), Vec::new(), chance);
        }
        Ok(Self { outcomes: outcomes.into_iter().map(|(Key(made), chance)| (made.total, chance)).collect() })
    }

    /// The mean, if every outcome is a number.
    pub fn mean(&self) -> Outcome<f64> {
        self.outcomes.iter().map(|(value, chance)| Ok(value.number()?.to_f64() * chance)).sum()
    }
}

/// The mean of a formula; exact for sums of plain dice, so that `floor(mean(2d6))` is 7.
pub fn mean(formula: &Value) -> Outcome<Num> {
    let Value::Dice(dice) = formula else { return formula.number() };
    match dice.chance() {
        Chance::Sum(parts, constant) => parts.iter().try_fold(*constant, |sum, part| {
            let part_mean = mean(&part.value)?;
            Ok(if part.negative { sum - part_mean } else { sum + part_mean })
        }),
        Chance::Label(value, _) => mean(value),
        Chance::Binary(BinaryOp::Multiply, left, right) if !dice.is_open() => Ok(mean(left)? * mean(right)?),
        Chance::Binary(BinaryOp::Divide, left, Value::Number(divisor)) => mean(left)?.divide(*divisor),
        Chance::Term(term @ Term { faces: super::Faces::Sides(sides), .. })
            if *term == Term::plain(term.count.clone(), term.faces.clone()) && !term.numbers().any(Value::is_dice) =>
        {
            (term.count.number()? * (sides.number()? + Num::ONE)).divide(2.into())
        }
        // Rounding takes off the dust of floating point, so that equal means compare as equal.
        _ => Ok(Num::float(Odds::of(formula)?.mean()?).round(11)),
    }
}

/// Whether outcomes with the same total but other dice are told apart, as `faces` needs.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Totals,
    Faces,
}

type Spread = BTreeMap<Key, f64>;

#[derive(Clone)]
struct Key(Made);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        order(&self.0.total, &other.0.total).then_with(|| self.0.faces.cmp(&other.0.faces))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

fn order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.cmp(b),
        (Value::Number(_), _) => Ordering::Less,
        (_, Value::Number(_)) => Ordering::Greater,
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::Text(_), _) => Ordering::Less,
        (_, Value::Text(_)) => Ordering::Greater,
        (Value::List(a), Value::List(b)) => {
            let differing = a.iter().zip(b.iter()).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
            differing.unwrap_or(a.len().cmp(&b.len()))
        }
        (Value::List(_), _) => Ordering::Less,
        (_, Value::List(_)) => Ordering::Greater,
        _ => a.to_string().cmp(&b.to_string()),
    }
}

fn add(spread: &mut Spread, total: Value, faces: Vec<i64>, chance: f64) {
    *spread.entry(Key(Made { total, faces })).or_default() += chance;
}

/// Steps of work left, so that what is too large is refused quickly and alike on every machine.
struct Budget(u64);

impl Budget {
    /// What one step through a map of values costs, in steps through a vector of floats.
    const SLOW: usize = 200;

    /// An outcome that is a long text or list takes memory, and time whenever it is compared.
    fn keep(&mut self, outcome: &Value) -> Outcome<()> {
        self.spend(4 * outcome.bulk().saturating_sub(Self::SLOW))
    }

    fn spend(&mut self, steps: usize) -> Outcome<()> {
        let too_large =
            || Fault::new("the formula has too many outcomes for exact odds").hint("use fewer or smaller dice");
        self.0 = self.0.checked_sub(steps as u64).ok_or_else(too_large)?;
        Ok(())
    }
}

struct Calculator {
    /// Holds the rolls that enclosing `let`s have made.
    roller: Roller<'static>,
    budget: Budget,
}

impl Calculator {
    fn spread(&mut self, formula: &Value, detail: Detail) -> Outcome<Spread> {
        self.budget.spend(Budget::SLOW)?;
        let dice = match formula {
            Value::Dice(dice) if throws(formula) => dice,
            _ => {
                let made = self.roller.made(formula)?;
                self.budget.keep(&made.total)?;
                let faces = if detail == Detail::Faces { made.faces } else { Vec::new() };
                return Ok(Spread::from([(Key(Made { total: made.total, faces }), 1.0)]));
            }
        };
        match dice.chance() {
            Chance::Term(term) if !term.numbers().any(Value::is_dice) => self.pool(&Pool::new(term)?, detail),
            Chance::Term(term) => {
                self.given_all(&term.numbers().collect::<Vec<_>>(), Detail::Totals, |this, numbers| {
                    let mut numbers = numbers.iter();
                    let term = term.try_map(|_| numbers.next().cloned().unwrap_or_default().checked())?;
                    this.pool(&Pool::new(&term)?, detail)
                })
            }
            Chance::Sum(parts, constant) => parts.iter().try_fold(certain((*constant).into()), |sum, part| {
                let op = if part.negative { BinaryOp::Subtract } else { BinaryOp::Add };
                let part = self.spread(&part.value, detail)?;
                self.pairs(&sum, |_| Ok(&part), |a, b| op.apply(a, b))
            }),
            Chance::Not(value) => {
                self.given_all(&[value], detail, |_, value| Ok(certain(UnaryOp::Not.apply(value[0].clone())?)))
            }
            Chance::Binary(op, left, right) => {
                let (left, right) = (self.spread(left, detail)?, self.spread(right, detail));
                // A right side that is never read cannot spoil the odds.
                let unread = certain(Value::Blank);
                let right = |left: &Value| match op.settled_by(left) {
                    Some(_) => Ok(&unread),
                    None => right.as_ref().map_err(Fault::clone),
                };
                self.pairs(&left, right, |a, b| op.apply(a, b))
            }
            Chance::Call(Function::Faces, args) => self.given(&args[0], Detail::Faces, |_, made| {
                Ok(certain(made.faces.iter().copied().map(Value::from).collect()))
            }),
            Chance::Call(function @ (Function::Min | Function::Max), args) if args.len() > 1 => {
                args[1..].iter().try_fold(self.spread(&args[0], detail)?, |best, arg| {
                    let arg = self.spread(arg, detail)?;
                    self.pairs(&best, |_| Ok(&arg), |a, b| function.apply(&[a, b]))
                })
            }
            Chance::Call(function, args) => {
                self.given_all(&args.iter().collect::<Vec<_>>(), detail, |_, args| Ok(certain(function.apply(args)?)))
            }
            Chance::If(test, then, otherwise) => self.given(test, Detail::Totals, |this, test| {
                this.spread(if test.total.truthy() { then } else { otherwise }, detail)
            }),
            Chance::Lookup(table, key, default) => {
                self.given(key, Detail::Totals, |this, key| match (table.find(&key.total), default) {
                    (None, Some(default)) => this.spread(default, detail),
                    _ => this.spread(&table.lookup(&key.total)?, detail),
                })
            }
            Chance::Label(value, _) => self.spread(value, detail),
            Chance::Let(variable, roll, body) => {
                let needed = if reads_faces(body, variable) { Detail::Faces } else { detail };
                self.given(roll, needed, |this, made| this.with(variable, made, body, detail))
            }
            Chance::Fold(fold) => {
                // Name the rolled list, and what is left throws nothing, unless its items throw dice of their own.
                let list = Variable { slot: u32::MAX - 1, name: "list".into() };
                let mut rest = fold.clone();
                rest.list = super::Dice::of(Chance::Variable(list.clone()))?;
                let rest = super::Dice::of(Chance::Fold(rest))?;
                if throws(&rest) {
                    return Err(Fault::new("no exact odds for an aggregate that rolls again for each face"));
                }
                self.given(&fold.list, Detail::Totals, |this, made| this.with(&list, made, &rest, detail))
            }
            Chance::Variable(_) => Ok(certain(self.roller.made(formula)?.total)),
        }
    }

    fn pool(&mut self, pool: &Pool, detail: Detail) -> Outcome<Spread> {
        let key = |total: i64, faces| Key(Made { total: total.into(), faces });
        if detail == Detail::Faces {
            let scored =
                |(faces, chance): (Vec<i64>, _)| (key(faces.iter().map(|&die| pool.score(die)).sum(), faces), chance);
            return Ok(pools::kept_faces(pool, &mut self.budget)?.into_iter().map(scored).collect());
        }
        let totals = pools::totals(pool, &mut self.budget)?;
        self.budget.spend(totals.len() * Budget::SLOW)?;
        Ok(totals.into_iter().map(|(total, chance)| (key(total, Vec::new()), chance)).collect())
    }

    fn with(&mut self, variable: &Variable, made: &Made, body: &Value, detail: Detail) -> Outcome<Spread> {
        self.budget.spend(Budget::SLOW * made.faces.len())?;
        let bound = std::mem::take(&mut self.roller.bound);
        self.roller = Roller::new(None);
        self.roller.bound = bound;
        self.roller.bound.push((variable.slot, made.clone()));
        let spread = self.spread(body, detail);
        self.roller.bound.pop();
        spread
    }

    /// Mixes what follows from each outcome of a formula.
    fn given(
        &mut self,
        formula: &Value,
        detail: Detail,
        mut then: impl FnMut(&mut Self, &Made) -> Outcome<Spread>,
    ) -> Outcome<Spread> {
        let mut mixed = Spread::new();
        for (Key(made), chance) in self.spread(formula, detail)? {
            let spread = then(self, &made)?;
            self.budget.spend(spread.len() * Budget::SLOW)?;
            spread.into_iter().for_each(|(key, inner)| *mixed.entry(key).or_default() += chance * inner);
        }
        Ok(mixed)
    }

    /// Mixes what follows from each combination of the formulas' outcomes, and carries their faces on.
    fn given_all(
        &mut self,
        formulas: &[&Value],
        detail: Detail,
        mut then: impl FnMut(&mut Self, &[Value]) -> Outcome<Spread>,
    ) -> Outcome<Spread> {
        let mut lists = certain(Value::List([].into()));
        for formula in formulas {
            let next = self.spread(formula, detail)?;
            lists = self.pairs(
                &lists,
                |_| Ok(&next),
                |list, item| Ok(list.items().iter().cloned().chain([item]).collect()),
            )?;
        }
        let mut mixed = Spread::new();
        for (Key(list), chance) in lists {
            let spread = then(self, list.total.items())?;
            self.budget.spend(spread.len() * Budget::SLOW)?;
            for (Key(made), inner) in spread {
                self.budget.keep(&made.total)?;
                add(&mut mixed, made.total, [&list.faces[..], &made.faces].concat(), chance * inner);
            }
        }
        Ok(mixed)
    }

    fn pairs<'s>(
        &mut self,
        left: &Spread,
        right: impl Fn(&Value) -> Outcome<&'s Spread>,
        combine: impl Fn(Value, Value) -> Outcome,
    ) -> Outcome<Spread> {
        let mut combined = Spread::new();
        for (Key(a), first) in left {
            let right = right(&a.total)?;
            self.budget.spend(right.len() * Budget::SLOW)?;
            for (Key(b), second) in right {
                let total = combine(a.total.clone(), b.total.clone())?;
                self.budget.keep(&total)?;
                add(&mut combined, total, [&a.faces[..], &b.faces].concat(), first * second);
            }
        }
        Ok(combined)
    }
}

fn certain(total: Value) -> Spread {
    Spread::from([(Key(Made { total, faces: Vec::new() }), 1.0)])
}

/// Whether any die may be thrown for it, rather than only read from a roll already made.
fn throws(formula: &Value) -> bool {
    let Value::Dice(dice) = formula else { return false };
    matches!(dice.chance(), Chance::Term(_)) || dice.chance().operands().into_iter().any(throws)
}

/// Whether the variable's single dice may matter. A further `let` of it counts, to be safe.
fn reads_faces(formula: &Value, variable: &Variable) -> bool {
    let Value::Dice(dice) = formula else { return false };
    match dice.chance() {
        Chance::Call(Function::Faces, args) => args.iter().any(|arg| reads(arg, variable)),
        Chance::Let(inner, roll, body) if reads(roll, variable) && reads_faces(body, inner) => true,
        chance => chance.operands().into_iter().any(|operand| reads_faces(operand, variable)),
    }
}
