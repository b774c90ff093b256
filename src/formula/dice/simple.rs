//! Rolling the commonest formulas in whole numbers alone: plain and kept dice, their sums, comparisons and `if`s.
//!
//! They make the same throws as the roller would, but can neither fail nor overflow, and keep no faces.

use rand::{Rng, RngExt};

use super::{Chance, Dice, pool::Pool};
use crate::formula::{Num, Value};

/// With these, the largest tree stays within an `i64` and within the throws that one roll may make.
const MOST_DICE: usize = 100;
const LARGEST_NUMBER: i64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yield {
    Number,
    Test,
}

fn is_small(number: Num) -> bool {
    number.to_integer().is_some_and(|whole| whole.abs() <= LARGEST_NUMBER)
}

fn is_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => is_small(*number),
        Value::Dice(dice) => dice.0.simple == Some(Yield::Number),
        _ => false,
    }
}

impl Yield {
    /// What a step comes to, if it is simple. A term has a `pool` if its numbers are known.
    pub fn of(chance: &Chance, pool: Option<&Pool>) -> Option<Self> {
        let (is_simple, kind) = match chance {
            Chance::Term(_) => (pool.is_some_and(|pool| pool.only_selects() && pool.count <= MOST_DICE), Self::Number),
            Chance::Sum(parts, constant) => (
                is_small(*constant) && parts.iter().all(|part| part.value.is_dice() && is_number(&part.value)),
                Self::Number,
            ),
            Chance::Binary(op, left, right) => (op.is_comparison() && is_number(left) && is_number(right), Self::Test),
            Chance::If(Value::Dice(test), then, otherwise) => {
                (test.0.simple.is_some() && is_number(then) && is_number(otherwise), Self::Number)
            }
            _ => return None,
        };
        is_simple.then_some(kind)
    }
}

impl Dice {
    /// Its total, if it is simple.
    #[inline]
    pub(super) fn roll_simply(&self, rng: &mut impl Rng) -> Option<Value> {
        Some(match self.0.simple? {
            Yield::Number => self.whole(rng).into(),
            Yield::Test => (self.whole(rng) != 0).into(),
        })
    }

    /// A test comes to 1 or 0.
    #[inline(always)]
    fn whole(&self, rng: &mut impl Rng) -> i64 {
        let Some((count, sides)) = self.plain() else { return self.compound(rng) };
        (0..count).map(|_| i64::from(rng.random_range(0..sides)) + 1).sum()
    }

    fn compound(&self, rng: &mut impl Rng) -> i64 {
        let (test, then, otherwise) = match self.chance() {
            Chance::Term(_) if let Some(pool) = &self.0.pool => return kept_total(pool, rng),
            Chance::Sum(parts, constant) => {
                return parts.iter().fold(integer(*constant), |sum, part| {
                    let total = whole(&part.value, rng);
                    if part.negative { sum - total } else { sum + total }
                });
            }
            Chance::If(Value::Dice(test), then, otherwise) => (test, then, otherwise),
            _ => return self.holds(rng).into(),
        };
        let branch = if test.holds(rng) { then } else { otherwise };
        whole(branch, rng)
    }

    #[inline(always)]
    fn holds(&self, rng: &mut impl Rng) -> bool {
        let Chance::Binary(op, left, right) = self.chance() else { return self.whole(rng) != 0 };
        let left = whole(left, rng);
        op.holds(left.cmp(&whole(right, rng)))
    }
}

fn kept_total(pool: &Pool, rng: &mut impl Rng) -> i64 {
    let (kept, sides) = (pool.kept(pool.count), pool.sides());
    let throws = (0..pool.count).map(|_| i64::from(rng.random_range(0..sides)) + 1);
    // Most often only one end is dropped, and nothing need be sorted.
    if kept.start <= 1 && kept.end + 1 >= pool.count && !kept.is_empty() {
        let (sum, lowest, highest) =
            throws.fold((0, i64::MAX, 0), |(sum, low, high), throw| (sum + throw, low.min(throw), high.max(throw)));
        return sum - lowest * i64::from(kept.start == 1) - highest * i64::from(kept.end < pool.count);
    }
    let mut throws: smallvec::SmallVec<[i64; 16]> = throws.collect();
    throws.sort_unstable();
    throws[kept].iter().sum()
}

#[inline(always)]
fn whole(value: &Value, rng: &mut impl Rng) -> i64 {
    match value {
        Value::Dice(dice) => dice.whole(rng),
        Value::Number(number) => integer(*number),
        _ => unreachable!("nothing else is simple"),
    }
}

#[inline]
fn integer(number: Num) -> i64 {
    number.to_integer().unwrap_or_default()
}
