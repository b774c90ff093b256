//! Rows, packages and options: the things that own modifiers, grant rows and offer choices.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Json, ModifierSpec, Sourced, is_default};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Library {
    pub packages: Vec<PackageSpec>,
    /// Entries by the id of their list.
    pub rows: IndexMap<String, Vec<Sourced<RowSpec>>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PackageSpec {
    pub id: Sourced<String>,
    /// The ids that it had before, by which characters saved earlier name it.
    pub formerly: Vec<String>,
    /// The package field or column in which it can be chosen.
    #[serde(rename = "for")]
    pub field: Option<Sourced<String>>,
    pub name: Option<String>,
    /// It is offered, and counts, only while this other package is chosen.
    pub with: Option<Sourced<String>>,
    pub requires: Vec<RequirementSpec>,
    /// Further packages that come with it.
    pub includes: Vec<Sourced<String>>,
    pub modifiers: Vec<Sourced<ModifierSpec>>,
    pub grants: Vec<GrantSpec>,
    pub choices: Vec<ChoiceSpec>,
}

/// A library entry, or a row of a character.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct RowSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    /// The ids that an entry had before, by which characters saved earlier name it.
    #[serde(skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// The library entry it was taken from. The row then holds only what differs.
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Option<Sourced<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// An entry is offered only while this package is chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Option<Sourced<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Vec<RequirementSpec>,
    /// The file that a row of a linked list stands for.
    #[serde(skip_serializing_if = "is_default")]
    pub sheet: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub active: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// An object from column to value.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Json,
    /// What was picked, by the id of the choice.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: IndexMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<Sourced<ModifierSpec>>,
    #[serde(skip_serializing_if = "is_default")]
    pub grants: Vec<GrantSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub choices: Vec<ChoiceSpec>,
    /// The rows inside it.
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Vec<Sourced<RowSpec>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct OptionSpec {
    pub id: Sourced<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// It is offered, and counts, only while this package is chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Option<Sourced<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Vec<RequirementSpec>,
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<Sourced<ModifierSpec>>,
    #[serde(skip_serializing_if = "is_default")]
    pub grants: Vec<GrantSpec>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// A prerequisite. It is reported while unmet, and forbids nothing.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct RequirementSpec {
    pub when: Json,
    /// What the player reads; without it, the formula.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    #[serde(default, rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct GrantSpec {
    /// The granted row's id; without one, that of its entry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<String>,
    pub list: Sourced<String>,
    /// The library entry that is put in `list`.
    pub entry: Sourced<String>,
    /// A formula; the row is there only while that holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Json>,
    /// Values in place of the entry's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Json,
    #[serde(default, rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct ChoiceSpec {
    pub id: Sourced<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// A `@tag` or a list. With `options` too, only those are offered.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<Sourced<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<OptionSpec>,
    /// How many to pick, as a formula; 1 without it. At 0 the choice is not open yet.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<Json>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}
