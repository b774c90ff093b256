//! A dice term with all its numbers known and checked: the rules that the roller and the odds share.

use std::ops::Range;

use super::{Condition, End, Faces, Select, Term};
use crate::{
    formula::{BinaryOp, Fault, Outcome, Value},
    limits::{MOST_DICE, MOST_SIDES},
};

/// Each starting die gets at most this many extra throws.
pub const EXTRA_THROWS: usize = 9;

#[derive(Debug, PartialEq)]
pub struct Pool {
    pub count: usize,
    faces: Faces<i64>,
    /// What is thrown again, and whether only once.
    pub reroll: Option<(Condition<i64>, bool)>,
    pub explode: Option<Condition<i64>>,
    pub compound: bool,
    min: Option<i64>,
    max: Option<i64>,
    pub selects: Vec<Select<i64>>,
    pub successes: Option<Condition<i64>>,
}

impl Condition<i64> {
    pub fn holds(&self, face: i64) -> bool {
        self.op.holds(face.cmp(&self.than))
    }
}

impl Pool {
    pub fn new(term: &Term<Value>) -> Outcome<Self> {
        let term = term.try_map(Value::integer)?;
        let refuse = |cause: String| Err(Fault::new(cause));
        if !(0..=MOST_DICE).contains(&term.count) {
            return refuse(format!("the number of dice must be from 0 to {MOST_DICE}, not {}", term.count));
        }
        let (lowest, highest) = match &term.faces {
            Faces::Sides(sides) if !(1..=MOST_SIDES).contains(sides) => {
                return refuse(format!("a die must have from 1 to {MOST_SIDES} sides, not {sides}"));
            }
            Faces::Sides(sides) => (1, *sides),
            Faces::Fate => (-1, 1),
            Faces::Custom(faces) => {
                faces.iter().fold((i64::MAX, i64::MIN), |(low, high), &f| (low.min(f), high.max(f)))
            }
        };
        if let Some(select) = term.selects.iter().find(|select| select.count < 0) {
            return refuse(format!("cannot keep or drop {} dice", select.count));
        }
        if term.min.into_iter().chain(term.max).any(|bound| bound.abs() > MOST_SIDES * 10) {
            return refuse("the `min` or `max` of a die is too large".to_owned());
        }
        let face = |than| Condition { op: BinaryOp::Equal, than };
        let reroll = term.reroll.map(|reroll| (reroll.on.unwrap_or(face(lowest)), reroll.once));
        // A condition picks one stretch of the number line, so its ends tell whether it picks all.
        if reroll.is_some_and(|(on, once)| !once && on.holds(lowest) && on.holds(highest)) {
            return Err(Fault::new("the reroll matches every face, so it would never end").hint("`ro` rerolls once"));
        }
        Ok(Self {
            count: term.count as usize,
            faces: term.faces,
            reroll,
            compound: term.explode.as_ref().is_some_and(|explode| explode.compound),
            explode: term.explode.map(|explode| explode.on.unwrap_or(face(highest))),
            min: term.min,
            max: term.max,
            selects: term.selects,
            successes: term.successes,
        })
    }

    /// Whether its dice are numbered from 1, and nothing is done to them but keeping and dropping.
    pub fn only_selects(&self) -> bool {
        matches!(
            self,
            Self { faces: Faces::Sides(_), reroll: None, explode: None, min: None, max: None, successes: None, .. }
        )
    }

    pub fn sides(&self) -> u32 {
        match &self.faces {
            Faces::Sides(sides) => *sides as u32,
            Faces::Fate => 3,
            Faces::Custom(faces) => faces.len() as u32,
        }
    }

    pub fn face(&self, side: u32) -> i64 {
        match &self.faces {
            Faces::Sides(_) => i64::from(side) + 1,
            Faces::Fate => i64::from(side) - 1,
            Faces::Custom(faces) => faces[side as usize],
        }
    }

    pub fn explodes(&self, throw: i64) -> bool {
        self.explode.is_some_and(|on| on.holds(throw))
    }

    pub fn bounded(&self, die: i64) -> i64 {
        let die = self.min.map_or(die, |min| die.max(min));
        self.max.map_or(die, |max| die.min(max))
    }

    /// What a kept die adds to the result.
    pub fn score(&self, die: i64) -> i64 {
        self.successes.map_or(die, |on| on.holds(die).into())
    }

    /// Which of so many dice, in rising order, are left by the keeps and drops.
    pub fn kept(&self, dice: usize) -> Range<usize> {
        self.selects.iter().fold(0..dice, |left, select| {
            let count = usize::try_from(select.count).unwrap_or(usize::MAX).min(left.len());
            match (select.keep, select.end) {
                (true, End::Highest) => left.end - count..left.end,
                (true, End::Lowest) => left.start..left.start + count,
                (false, End::Highest) => left.start..left.end - count,
                (false, End::Lowest) => left.start + count..left.end,
            }
        })
    }
}
