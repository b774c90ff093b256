//! A modifier, or a field's formula, as one line of text.
//!
//! ```text
//! line   = target ("is" formula | sign formula clause*)
//! sign   = "+" | "-" | ":" | "=" | "*" | "add" | "at least" | "at most" | "append" | "remove"
//! clause = "as" type | "when" formula | "priority" number | "from" field | "named" label | "id" word
//!        | "tags" word ("," word)* | "off" | "extra" object
//! ```
//!
//! A clause begins only where a formula could end, so fields may have those names. What would not read back as
//! it stands is put between backticks.

mod parse;
mod print;
#[cfg(test)]
mod tests;

use super::{ModifierSpec, Operation};

#[derive(Clone, Debug, PartialEq)]
pub enum RuleLine {
    Modifier(ModifierSpec),
    /// Only its `target` and `amount` mean anything.
    Formula(ModifierSpec),
}

pub const CLAUSE_WORDS: [&str; 9] = ["as", "when", "priority", "from", "named", "id", "tags", "off", "extra"];
const IS: &str = "is";

/// The first spelling of an operation is the one that is printed.
const SIGNS: [(&str, Option<Operation>); 12] = [
    ("+", None),
    (":", None),
    ("add", Some(Operation::Add)),
    ("=", Some(Operation::Set)),
    ("*", Some(Operation::Multiply)),
    ("×", Some(Operation::Multiply)),
    ("at least", Some(Operation::AtLeast)),
    ("≥", Some(Operation::AtLeast)),
    ("at most", Some(Operation::AtMost)),
    ("≤", Some(Operation::AtMost)),
    ("append", Some(Operation::Append)),
    ("remove", Some(Operation::Remove)),
];

impl RuleLine {
    pub fn spec(&self) -> &ModifierSpec {
        let (Self::Modifier(spec) | Self::Formula(spec)) = self;
        spec
    }

    pub fn into_spec(self) -> ModifierSpec {
        let (Self::Modifier(spec) | Self::Formula(spec)) = self;
        spec
    }

    pub fn is_formula(&self) -> bool {
        matches!(self, Self::Formula(_))
    }
}
