//! Rolling an unrolled formula, and the record of what each die showed.

use std::{fmt, sync::Arc};

use rand::{Rng, RngExt};
use smallvec::SmallVec;

use super::{
    Chance, Dice, FaceFold, Term, Variable,
    pool::{EXTRA_THROWS, Pool},
};
use crate::{
    formula::{BinaryOp, Fault, Fold, Function, Num, Outcome, UnaryOp, Value},
    limits::MOST_THROWS,
};

/// The result of a formula, with every die that was thrown for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    /// What was rolled, with the sheet's numbers filled in.
    pub formula: Value,
    pub total: Value,
    pub terms: Vec<TermRoll>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TermRoll {
    pub term: Dice,
    pub label: Option<Arc<str>>,
    pub dice: Vec<Die>,
    pub total: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Die {
    pub value: i64,
    pub kept: bool,
    pub exploded: bool,
    /// Throws that a reroll set aside.
    pub rerolled: Vec<i64>,
}

impl Roll {
    /// Rolls with the given generator. A value without dice is its own total.
    pub fn new(formula: &Value, rng: &mut dyn Rng) -> Outcome<Self> {
        let mut roller = Roller::new(Some(rng));
        roller.terms = Some(Vec::new());
        let total = roller.value(formula)?;
        Ok(Self { formula: formula.clone(), total, terms: roller.terms.unwrap_or_default() })
    }

    /// The same throws, where nobody will look at the dice.
    #[inline]
    pub fn total(formula: &Value, rng: &mut impl Rng) -> Outcome {
        match formula {
            Value::Dice(dice) if let Some(total) = dice.roll_simply(rng) => Ok(total),
            Value::Dice(dice) => Self::any_total(dice, rng),
            value => value.clone().checked(),
        }
    }

    #[inline(never)]
    fn any_total(dice: &Dice, rng: &mut dyn Rng) -> Outcome {
        Roller::new(Some(rng)).dice(dice)
    }

    /// What each kept die shows, in the order thrown.
    pub fn kept(&self) -> impl Iterator<Item = i64> {
        self.terms.iter().flat_map(|term| &term.dice).filter(|die| die.kept).map(|die| die.value)
    }
}

/// `2d20kh1+5: [17, (4)] = 22`, with dropped dice in brackets.
impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.terms.is_empty() {
            return self.total.fmt(f);
        }
        write!(f, "{}:", self.formula)?;
        for term in &self.terms {
            write!(f, " [{}]", term.dice.iter().map(Die::to_string).collect::<Vec<_>>().join(", "))?;
        }
        write!(f, " = {}", self.total)
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rerolled.iter().try_for_each(|throw| write!(f, "{throw}→"))?;
        let mark = if self.exploded { "!" } else { "" };
        if self.kept { write!(f, "{}{mark}", self.value) } else { write!(f, "({}{mark})", self.value) }
    }
}

/// A roll that has been made: its result and its kept dice.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Made {
    pub total: Value,
    pub faces: Vec<i64>,
}

pub(super) struct Roller<'a> {
    /// The odds use a roller without a generator, for formulas that read only rolls already made.
    rng: Option<&'a mut dyn Rng>,
    pub bound: Vec<(u32, Made)>,
    /// The kept dice of what has been evaluated so far.
    faces: SmallVec<[i64; 8]>,
    /// The record, if one is kept.
    terms: Option<Vec<TermRoll>>,
    throws: u32,
}

impl<'a> Roller<'a> {
    pub fn new(rng: Option<&'a mut dyn Rng>) -> Self {
        Self { rng, bound: Vec::new(), faces: SmallVec::new(), terms: None, throws: 0 }
    }

    pub fn made(&mut self, value: &Value) -> Outcome<Made> {
        let start = self.faces.len();
        let total = self.value(value)?;
        Ok(Made { total, faces: self.faces.drain(start..).collect() })
    }

    /// A value that steers the roll; its dice are not among the result's faces.
    fn aside(&mut self, value: &Value) -> Outcome {
        let start = self.faces.len();
        self.value(value).inspect(|_| self.faces.truncate(start))
    }

    #[inline]
    fn value(&mut self, value: &Value) -> Outcome {
        match value {
            Value::Dice(dice) => self.dice(dice),
            Value::Number(number) => Ok((*number).into()),
            value => value.clone().checked(),
        }
    }

    fn dice(&mut self, dice: &Dice) -> Outcome {
        match dice.chance() {
            Chance::Term(term) => match dice.plain().filter(|_| self.terms.is_none()) {
                Some((count, sides)) => self.plain(count, sides),
                None => self.term(dice, term),
            },
            Chance::Sum(parts, constant) => parts.iter().try_fold(Value::from(*constant), |sum, part| {
                let op = if part.negative { BinaryOp::Subtract } else { BinaryOp::Add };
                op.apply(sum, self.value(&part.value)?)
            }),
            Chance::Binary(op, left, right) => {
                let left = self.value(left)?;
                op.settled_by(&left).map_or_else(|| op.apply(left, self.value(right)?), Ok)
            }
            Chance::If(test, then, otherwise) => {
                let branch = if self.aside(test)?.truthy() { then } else { otherwise };
                self.value(branch)
            }
            chance => self.rarer(chance),
        }
    }

    /// Apart from the common steps, to keep their frame small.
    #[inline(never)]
    fn rarer(&mut self, chance: &Chance) -> Outcome {
        match chance {
            Chance::Term(_) | Chance::Sum(..) | Chance::Binary(..) | Chance::If(..) => {
                unreachable!("`dice` rolls these")
            }
            Chance::Not(value) => UnaryOp::Not.apply(self.value(value)?),
            Chance::Call(Function::Faces, args) => {
                let faces = args.iter().map(|arg| Ok(self.made(arg)?.faces)).collect::<Outcome<Vec<_>>>()?;
                Ok(faces.into_iter().flatten().map(Value::from).collect())
            }
            Chance::Call(function, args) => {
                function.apply(&args.iter().map(|arg| self.value(arg)).collect::<Outcome<Vec<_>>>()?)
            }
            Chance::Lookup(table, key, default) => {
                let key = self.aside(key)?;
                match (table.find(&key), default) {
                    (None, Some(default)) => self.value(default),
                    _ => self.value(&table.lookup(&key)?),
                }
            }
            Chance::Label(value, label) => {
                let start = self.terms.as_ref().map_or(0, Vec::len);
                let total = self.value(value)?;
                for term in self.terms.iter_mut().flat_map(|terms| &mut terms[start..]) {
                    term.label.get_or_insert_with(|| label.clone());
                }
                Ok(total)
            }
            Chance::Let(variable, roll, body) => {
                let made = self.made(roll)?;
                self.with(variable, made, |roller| roller.value(body))
            }
            Chance::Variable(variable) => {
                let found = self.bound.iter().rfind(|(slot, _)| *slot == variable.slot);
                let (_, made) = found.ok_or_else(|| Fault::new(format!("`{}` has not been rolled", variable.name)))?;
                self.faces.extend_from_slice(&made.faces);
                Ok(made.total.clone())
            }
            Chance::Fold(fold) => self.fold(fold),
        }
    }

    fn with<T>(&mut self, variable: &Variable, made: Made, work: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.push((variable.slot, made));
        let result = work(self);
        self.bound.pop();
        result
    }

    fn fold(&mut self, over: &FaceFold) -> Outcome {
        let mut fold = Fold::new(over.aggregate, self.aside(&over.separator)?);
        for item in self.aside(&over.list)?.items() {
            self.spend()?;
            self.with(&over.item, Made { total: item.clone(), faces: Vec::new() }, |roller| {
                if roller.aside(&over.filter)?.truthy() { fold.push(roller.value(&over.value)?) } else { Ok(()) }
            })?;
            if fold.is_settled() {
                break;
            }
        }
        match &over.default {
            Some(default) if fold.is_empty() => self.value(default),
            _ => Ok(fold.finish()),
        }
    }

    fn plain(&mut self, count: u32, sides: u32) -> Outcome {
        let (start, mut total) = (self.faces.len(), 0);
        for _ in 0..count {
            let face = i64::from(self.side(sides)?) + 1;
            self.faces.push(face);
            total += face;
        }
        self.faces[start..].sort_unstable();
        Ok(total.into())
    }

    #[inline(never)]
    fn term(&mut self, whole: &Dice, term: &Term<Value>) -> Outcome {
        let pool = match &whole.0.pool {
            Some(known) => known,
            None => &Pool::new(&term.try_map(|number| self.aside(number))?)?,
        };
        let mut dice = Vec::with_capacity(pool.count);
        for _ in 0..pool.count {
            self.throw_die(pool, &mut dice)?;
        }
        dice.iter_mut().for_each(|die| die.value = pool.bounded(die.value));
        let mut rising: SmallVec<[&mut Die; 8]> = dice.iter_mut().collect();
        rising.sort_by_key(|die| die.value);
        let kept = pool.kept(rising.len());
        let mut total = 0;
        for die in &mut rising[kept] {
            die.kept = true;
            total += pool.score(die.value);
            self.faces.push(die.value);
        }
        drop(rising);
        if let Some(terms) = &mut self.terms {
            terms.push(TermRoll { term: whole.clone(), label: None, dice, total });
        }
        Ok(Num::from(total).into())
    }

    /// One starting die and whatever its explosions add.
    fn throw_die(&mut self, pool: &Pool, dice: &mut Vec<Die>) -> Outcome<()> {
        let mut die = Die::default();
        for extra in 0..=EXTRA_THROWS {
            let mut throw = self.throw(pool)?;
            while let Some((_, once)) = pool.reroll.filter(|(on, _)| on.holds(throw)) {
                die.rerolled.push(throw);
                throw = self.throw(pool)?;
                if once {
                    break;
                }
            }
            die.value += throw;
            if extra == EXTRA_THROWS || !pool.explodes(throw) {
                break;
            }
            die.exploded = true;
            if !pool.compound {
                dice.push(std::mem::take(&mut die));
            }
        }
        dice.push(die);
        Ok(())
    }

    fn throw(&mut self, pool: &Pool) -> Outcome<i64> {
        Ok(pool.face(self.side(pool.sides())?))
    }

    #[inline]
    fn side(&mut self, sides: u32) -> Outcome<u32> {
        self.spend()?;
        let rng = self.rng.as_mut().ok_or_else(|| Fault::new("the odds of this formula cannot be worked out"))?;
        Ok(rng.random_range(0..sides))
    }

    fn spend(&mut self) -> Outcome<()> {
        self.throws += 1;
        if self.throws > MOST_THROWS { Err(Fault::new("the roll needs too many throws")) } else { Ok(()) }
    }
}
