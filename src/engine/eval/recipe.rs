//! The arithmetic that a field's last computation came to, as a flat list of steps in whole numbers.
//!
//! A recipe holds while its conditions come out the same and all else that the field read is unchanged. It thus reads
//! the same cells as that computation did. Otherwise it is dropped, and the field is computed in full.

use super::{CellId, Eval, Freshness, Stop};
use crate::{
    engine::FieldId,
    formula::{BinaryOp, Value},
};

/// How many results may wait for an inner one.
pub(super) const DEEPEST: usize = 8;
pub(super) const MOST_TYPES: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Nothing has changed this cell, or even cast doubt on it.
    Untouched(CellId),
    /// It is worked out, and has not changed.
    Same(CellId),
    Take(Move, Operand),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operand {
    Whole(i32),
    Cell(CellId),
    /// The result begun last, which is thereby ended.
    Inner,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    /// Sets the result so far aside.
    Begin,
    Add,
    Subtract,
    Multiply,
    Remainder,
    DivideDown,
    Min,
    Max,
    /// Ends a result with a comparison, which must come out so.
    Expect(BinaryOp, bool),
    /// Adds as much as it beats the others of the stacking type with this number.
    AddOfType(u8),
    /// These two bound the final result.
    AtLeast,
    AtMost,
}

/// By field.
#[derive(Clone, Debug, Default)]
pub struct Recipes(Vec<Recipe>);

#[derive(Clone, Debug, Default)]
struct Recipe {
    steps: Box<[Step]>,
    /// How often in a row the field was computed again in full.
    misses: u32,
}

impl Recipes {
    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|recipe| recipe.steps.is_empty())
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(|recipe| recipe.steps = Box::default());
    }

    /// Notes a computation in full, and says whether to try a recipe. Where none helps, that is done ever more seldom.
    pub(super) fn miss(&mut self, field: FieldId) -> bool {
        self.0.resize_with(self.0.len().max(field.index() + 1), Recipe::default);
        let misses = &mut self.0[field.index()].misses;
        *misses = misses.saturating_add(1);
        misses.is_power_of_two()
    }

    pub(super) fn keep(&mut self, field: FieldId, steps: Vec<Step>) {
        self.0[field.index()].steps = steps.into();
    }
}

/// Why a recipe gave no number.
pub(super) enum Halt {
    Outdated,
    Waiting(CellId),
}

impl Eval<'_> {
    /// Brings the cell on top of the stack up to date, or stacks the one that it must wait for. False if it has no recipe for that.
    #[inline]
    pub(super) fn refresh_by_recipe(&mut self, cell: CellId, field: FieldId) -> bool {
        let Some(recipe) = self.graph.recipes.0.get_mut(field.index()).filter(|it| !it.steps.is_empty()) else {
            return false;
        };
        let steps = std::mem::take(&mut recipe.steps);
        match self.cook(&steps, self.graph[cell].verified_at) {
            Ok(whole) => self.graph.renew(cell, whole.into()),
            Err(Halt::Waiting(other)) => self.graph.enter(other),
            Err(Halt::Outdated) => return false,
        }
        self.graph.recipes.0[field.index()] = Recipe { steps, misses: 0 };
        true
    }

    /// `since` is the revision at which the steps were last known to hold.
    pub(super) fn cook(&mut self, steps: &[Step], since: u64) -> Result<i64, Halt> {
        let (mut result, mut aside, mut depth) = (0_i64, [0; DEEPEST], 0_usize);
        let (mut of_type, mut least, mut most) = ([[0_i64; 2]; MOST_TYPES], i64::MIN, i64::MAX);
        for step in steps {
            let (how, operand) = match *step {
                Step::Take(how, operand) => (how, operand),
                Step::Untouched(cell) | Step::Same(cell) => {
                    if matches!(step, Step::Same(_)) {
                        self.freshen(cell)?;
                    }
                    if self.graph[cell].is_suspect(since) {
                        return Err(Halt::Outdated);
                    }
                    continue;
                }
            };
            let mut outer = || {
                depth -= 1;
                aside[depth % DEEPEST]
            };
            let number = match operand {
                Operand::Whole(whole) => whole.into(),
                Operand::Cell(cell) => match self.freshen(cell)? {
                    Value::Number(number) if let Some(whole) = number.to_integer() => whole,
                    _ => return Err(Halt::Outdated),
                },
                Operand::Inner => std::mem::replace(&mut result, outer()),
            };
            let next = match how {
                Move::Begin => {
                    aside[depth % DEEPEST] = result;
                    depth += 1;
                    Some(number)
                }
                Move::Add => result.checked_add(number),
                Move::Subtract => result.checked_sub(number),
                Move::Multiply => result.checked_mul(number),
                Move::Remainder => (number > 0).then(|| result.rem_euclid(number)),
                Move::DivideDown => (number > 0).then(|| result.div_euclid(number)),
                Move::Min => Some(result.min(number)),
                Move::Max => Some(result.max(number)),
                Move::Expect(op, holds) => (op.holds(result.cmp(&number)) == holds).then(outer),
                Move::AddOfType(kind) => {
                    let best = &mut of_type[usize::from(kind) % MOST_TYPES][usize::from(number < 0)];
                    let before = *best;
                    *best = if number < 0 { before.min(number) } else { before.max(number) };
                    result.checked_add(*best - before)
                }
                Move::AtLeast => {
                    least = least.max(number);
                    Some(result)
                }
                Move::AtMost => {
                    most = most.min(number);
                    Some(result)
                }
            };
            result = next.ok_or(Halt::Outdated)?;
        }
        Ok(result.max(least).min(most))
    }

    #[inline(always)]
    fn freshen(&mut self, cell: CellId) -> Result<&Value, Halt> {
        if self.graph[cell].freshness != Freshness::Fresh {
            self.wait_for(cell).map_err(|stop| match stop {
                Stop::Waiting(cell) => Halt::Waiting(cell),
                Stop::Fault(_) => Halt::Outdated,
            })?;
        }
        Ok(&self.graph[cell].value)
    }
}
