//! `rules.json`: formulas, tables and modifiers.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Json, Sourced, is_default};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rules {
    /// An object from path to formula.
    // It stays JSON so that each key keeps its place in its file.
    #[schemars(with = "IndexMap<String, Json>")]
    pub formulas: Json,
    pub modifiers: Vec<Arc<Sourced<ModifierSpec>>>,
    /// For `lookup`: by name, each an object from key to value.
    pub tables: IndexMap<String, IndexMap<String, Json>>,
    /// For `fill`. A list, because `h` and `H` are two codes.
    pub codes: Vec<CodeSpec>,
    /// From each name that a table once had to its present one, for the formulas of characters saved earlier.
    pub renamed_tables: IndexMap<String, String>,
    /// The stacking types of which every modifier counts, and not only the best.
    pub stacks: Vec<String>,
    pub multipliers: Multipliers,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct CodeSpec {
    /// How house rules reach it.
    #[serde(default, rename = "id")]
    _id: Option<String>,
    /// What follows the `%`: a letter, or a word that is typed in braces. Several stand apart by spaces.
    pub code: Sourced<String>,
    /// The formula whose text is put in its place.
    pub value: Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Multipliers {
    /// Factors above 1 add up: x2 and x2 make x3.
    #[default]
    Add,
    Product,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ModifierSpec {
    /// How house rules, switches and other modifiers reach it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// What its line in an explanation is called; without one, its owner's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// The field that owns a rule. With a list, each row owns a copy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Sourced<String>>,
    /// What it changes: a path, a `@tag`, a `#modifier`, or `=` and a formula.
    pub target: Sourced<String>,
    /// Without it, `add`; `set` for text and true or false; `append` for a multiple option.
    #[serde(default, skip_serializing_if = "is_default")]
    pub op: Option<Operation>,
    /// A formula, a number, or true or false.
    #[serde(rename = "value")]
    pub amount: Json,
    /// Of one type only the best bonus and the worst penalty count. Without one it always stacks.
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    pub stacking_type: Option<Sourced<String>>,
    /// A formula; it counts only while that holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Json>,
    /// Passes run from the lowest up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub active: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(default, rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// In the order in which one pass applies them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Set,
    Add,
    Multiply,
    AtLeast,
    AtMost,
    Append,
    Remove,
}

impl Operation {
    pub const ALL: [Self; 7] =
        [Self::Set, Self::Add, Self::Multiply, Self::AtLeast, Self::AtMost, Self::Append, Self::Remove];

    /// What it does with an amount, in a few signs: `+2`, `×2`, `= 13`, `at least 19`.
    pub fn effect(self, amount: &str) -> String {
        match self {
            Self::Add if amount.starts_with('-') => amount.to_owned(),
            Self::Add | Self::Append => format!("+{amount}"),
            Self::Multiply => format!("×{amount}"),
            Self::Set => format!("= {amount}"),
            Self::AtLeast => format!("at least {amount}"),
            Self::AtMost => format!("at most {amount}"),
            Self::Remove => format!("without {amount}"),
        }
    }

    pub fn name(self) -> &'static str {
        ["set", "add", "multiply", "at_least", "at_most", "append", "remove"][self as usize]
    }
}
