//! How much room values take, and how much work one formula may do.

use std::sync::Arc;

use super::{Fault, Outcome, Value};
use crate::limits::{DEEPEST_LIST, LONGEST_TEXT, MOST_EFFORT};

/// About the bytes of one item of a list, or one part of a dice formula.
pub(super) const ITEM: usize = 32;

impl Value {
    /// About the bytes that it takes once written out. Shared parts count each time.
    pub(crate) fn bulk(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::List(items) => items.iter().map(|item| ITEM + item.bulk()).sum(),
            Self::Dice(dice) => ITEM * dice.size() as usize,
            _ => 0,
        }
    }

    /// The bytes that nothing else holds, so that a formula must just have built them.
    #[inline]
    pub(crate) fn own_bulk(&self) -> usize {
        match self {
            Self::Text(text) if Arc::strong_count(text) == 1 => text.len(),
            Self::List(items) if Arc::strong_count(items) == 1 => items.iter().map(|it| ITEM + it.own_bulk()).sum(),
            Self::Dice(dice) if !dice.is_shared() => self.bulk(),
            _ => 0,
        }
    }

    /// How many values it holds that are no lists.
    pub(super) fn leaves(&self) -> usize {
        if let Self::List(items) = self { items.iter().map(Self::leaves).sum() } else { 1 }
    }

    fn nesting(&self) -> usize {
        let Self::List(items) = self else { return 0 };
        1 + items.iter().map(Self::nesting).max().unwrap_or(0)
    }
}

/// Refuses a text of this many bytes if no formula may build it.
pub fn check_text(length: usize) -> Outcome<()> {
    if length > LONGEST_TEXT { Err(Fault::new("the text is longer than a million letters")) } else { Ok(()) }
}

/// The work that one formula has done. Aggregates inside aggregates multiply it.
#[derive(Clone, Copy, Default)]
pub struct Effort(usize);

impl Effort {
    #[inline]
    pub fn visit(&mut self, items: usize) -> Outcome<()> {
        self.0 += items;
        if self.0 > MOST_EFFORT { Err(too_much()) } else { Ok(()) }
    }

    /// Counts a value that the formula has built.
    #[inline]
    pub fn built(&mut self, value: Value) -> Outcome {
        if matches!(value, Value::Text(_) | Value::List(_) | Value::Dice(_)) {
            self.weigh(&value)?;
        }
        Ok(value)
    }

    fn weigh(&mut self, value: &Value) -> Outcome<()> {
        self.visit(value.bulk() / ITEM)?;
        match value {
            Value::Text(text) => check_text(text.len()),
            _ if value.nesting() > DEEPEST_LIST => Err(Fault::new(format!("lists nest at most {DEEPEST_LIST} deep"))),
            _ => Ok(()),
        }
    }
}

#[cold]
fn too_much() -> Fault {
    Fault::new(format!("the formula takes more than {MOST_EFFORT} steps"))
        .hint("move an aggregate that stands inside another to a field of its own")
}
