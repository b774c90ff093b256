//! `behaviour.json`: actions, what starts them, named dice and one-time situations.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, OptionSpec, RowSpec, Sourced, ValueType};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Behaviour {
    pub dice: IndexMap<String, Sourced<String>>,
    pub actions: Vec<ActionSpec>,
    pub situations: Vec<SituationSpec>,
    #[schemars(with = "Vec<super::FillSpec>")]
    pub autofill: Json,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ActionSpec {
    pub id: Sourced<String>,
    pub label: Option<String>,
    #[serde(default)]
    pub help: String,
    /// The list on whose rows it is offered.
    #[serde(rename = "for")]
    pub list: Option<Sourced<String>>,
    pub when: Option<Json>,
    #[serde(default)]
    pub on: Vec<Sourced<EventSpec>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub menu_only: bool,
    #[serde(default)]
    pub steps: Vec<Sourced<StepSpec>>,
}

/// One of its keys names the event, and holds a field, a column or a `@tag`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct EventSpec {
    pub click: Option<Sourced<String>>,
    pub ctrl_click: Option<Sourced<String>>,
    pub alt_click: Option<Sourced<String>>,
    pub change: Option<Sourced<String>>,
    pub choose: Option<Sourced<String>>,
    pub add: Option<Sourced<String>>,
    pub remove: Option<Sourced<String>>,
    pub take: Option<Sourced<String>>,
    pub option: Option<Sourced<String>>,
}

/// One of the keys up to `stop` says what the step does; the rest are its particulars.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StepSpec {
    pub roll: Option<Json>,
    #[serde(rename = "let")]
    pub name: Option<Json>,
    #[serde(rename = "if")]
    pub test: Option<Json>,
    pub branch: Option<Json>,
    pub ask: Option<Sourced<String>>,
    pub set: Option<Json>,
    pub change: Option<Json>,
    pub reset: Option<Json>,
    pub add: Option<Sourced<String>>,
    pub remove: Option<Json>,
    pub each: Option<Json>,
    pub repeat: Option<Json>,
    pub apply: Option<Json>,
    #[serde(rename = "do")]
    pub run: Option<Sourced<String>>,
    pub say: Option<Sourced<String>>,
    pub stop: Option<Sourced<String>>,

    pub when: Option<Json>,
    #[serde(rename = "as")]
    pub result: Option<Sourced<String>>,
    pub label: Option<Sourced<String>>,
    pub then: Vec<Sourced<StepSpec>>,
    #[serde(rename = "else")]
    pub otherwise: Vec<Sourced<StepSpec>>,
    pub steps: Vec<Sourced<StepSpec>>,
    pub bands: Vec<BandSpec>,
    #[serde(rename = "type")]
    pub value_type: Option<ValueType>,
    pub min: Option<Json>,
    pub max: Option<Json>,
    pub default: Option<Json>,
    pub options: Vec<OptionSpec>,
    pub from: Option<Json>,
    #[serde(rename = "where")]
    pub filter: Option<Json>,
    pub to: Option<Json>,
    pub by: Option<Json>,
    pub entry: Option<Sourced<String>>,
    pub row: Option<Sourced<RowSpec>>,
    pub values: Json,
    pub list: Option<Sourced<String>>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BandSpec {
    /// What this outcome is called where its chance is shown.
    pub label: Option<String>,
    pub from: Option<Json>,
    pub steps: Vec<Sourced<StepSpec>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SituationSpec {
    pub id: Sourced<String>,
    pub label: Option<String>,
    pub when: Option<Json>,
    /// An object from a property of the clicked field to its value.
    #[serde(default)]
    pub set: Json,
    pub add: Option<Json>,
}

/// Where an action says something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    #[default]
    Output,
    Chat,
}
