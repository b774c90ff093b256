//! `autofill` in `behaviour.json`: how a template wants its blanks filled at random.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, Sourced};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FillSpec {
    /// Only merging reads it.
    #[serde(rename = "id")]
    _id: Option<String>,
    pub when: Option<Json>,
    /// A path or a list of them, as is `leave`.
    pub fill: Option<Json>,
    pub choice: Option<Sourced<String>>,
    pub leave: Option<Json>,
    #[serde(rename = "value")]
    pub formula: Option<Json>,
    pub among: Option<Vec<Json>>,
    pub deal: Option<Vec<Json>>,
    pub spend: Option<Json>,
    pub max: Option<Json>,
    /// An object from column to formula.
    pub values: Json,
    pub count: Option<Json>,
    pub until: Option<Json>,
    #[serde(rename = "where")]
    pub filter: Option<Json>,
    pub weight: Option<Json>,
    /// An object from id to formula.
    pub weights: Json,
}
