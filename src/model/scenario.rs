//! A scenario: who takes part, what they do, when it ends and what is measured.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Content, FORMAT, Json, Sourced, is_default};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Scenario {
    pub format: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    pub actors: Vec<Sourced<ActorSpec>>,
    /// The time at which a run ends, if nothing ends it sooner.
    pub limit: Json,
    /// A formula of the first actor's that ends a run.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<Sourced<String>>,
    /// A formula for each actor at the end; the highest wins. Without it, the last side standing does.
    #[serde(skip_serializing_if = "is_default")]
    pub score: Option<Sourced<String>>,
    /// The longest time between two tries of the priorities; the clock's `step` unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Json,
    #[serde(skip_serializing_if = "is_default")]
    pub order: TurnOrder,
    /// By name, formulas of the first actor's that are worked out at the end of each run.
    #[serde(skip_serializing_if = "is_default")]
    pub measures: IndexMap<String, Sourced<String>>,
    /// Every combination of these fields' values is run.
    #[serde(skip_serializing_if = "is_default")]
    pub sweep: Vec<Sourced<SweepSpec>>,
    /// What a sweep is ranked by: `wins`, `time` or a measure.
    #[serde(skip_serializing_if = "is_default")]
    pub rank_by: Option<Sourced<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub lowest_first: bool,
    /// How many runs, of each combination if there is a sweep; 1,000 unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub runs: Option<Sourced<u64>>,
    /// Makes chance repeatable.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: String::new(),
            description: String::new(),
            actors: Vec::new(),
            limit: Json::default(),
            until: None,
            score: None,
            step: Json::default(),
            order: TurnOrder::default(),
            measures: IndexMap::new(),
            sweep: Vec::new(),
            rank_by: None,
            lowest_first: false,
            runs: None,
            seed: None,
            unknown: Json::default(),
        }
    }
}

/// Who goes first within a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TurnOrder {
    /// It is drawn anew for each moment.
    #[default]
    Shuffled,
    Listed,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct ActorSpec {
    /// The sheet's own name unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<Sourced<String>>,
    /// A path from this file's folder, a shipped sample, or a template's id.
    #[serde(skip_serializing_if = "is_default")]
    pub sheet: Option<Sourced<String>>,
    /// A whole character, in place of `sheet`.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Content")]
    pub content: Json,
    /// An object from path to the value that it starts with.
    #[serde(skip_serializing_if = "is_default")]
    pub set: Json,
    /// Two numbers or formulas. Their dice are rolled anew in each run.
    #[serde(skip_serializing_if = "is_default")]
    pub place: Vec<Json>,
    #[serde(skip_serializing_if = "is_default")]
    pub side: Option<Sourced<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub script: Vec<Sourced<CueSpec>>,
    /// At each moment, it does the first of these that it can.
    #[serde(skip_serializing_if = "is_default")]
    pub priorities: Vec<Sourced<PrioritySpec>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// Console lines with their time.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct CueSpec {
    /// The time since the start; 0 unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Json,
    /// From then on, they are run again so often.
    #[serde(skip_serializing_if = "is_default")]
    pub every: Json,
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Sourced<String>>,
    pub lines: Vec<Sourced<String>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct PrioritySpec {
    /// An ability, by the id or name of its row or action.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<Sourced<String>>,
    /// A console line, in place of an ability.
    #[serde(skip_serializing_if = "is_default")]
    pub line: Option<Sourced<String>>,
    /// It can read `other`: the actor that `on` gives, else the nearest enemy.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<Sourced<String>>,
    /// A formula for the actor or point that the ability is aimed at.
    #[serde(skip_serializing_if = "is_default")]
    pub on: Option<Sourced<String>>,
    /// For the ability's questions.
    #[serde(skip_serializing_if = "is_default")]
    pub answers: Vec<String>,
    /// The list goes on after it.
    #[serde(skip_serializing_if = "is_default")]
    pub free: bool,
    /// The actor does not close in when it is out of range.
    #[serde(skip_serializing_if = "is_default")]
    pub stay: bool,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct SweepSpec {
    /// The path of a field or a cell.
    pub field: Sourced<String>,
    /// The first actor unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub actor: Option<Sourced<String>>,
    /// All of the field's options unless given.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<Json>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}
