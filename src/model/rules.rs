//! `rules.json`: formulas, tables and modifiers.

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
    pub modifiers: Vec<Sourced<ModifierSpec>>,
    pub tables: IndexMap<String, IndexMap<String, Json>>,
    pub stacks: Vec<String>,
    pub multipliers: Multipliers,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// What its line in an explanation is called; without one, its owner's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Sourced<String>>,
    pub target: Sourced<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub op: Option<Operation>,
    #[serde(rename = "value")]
    pub amount: Json,
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    pub stacking_type: Option<Sourced<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Json>,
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
