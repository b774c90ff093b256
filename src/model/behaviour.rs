//! `behaviour.json`: actions, what starts them, named dice and one-time situations.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    AbilitySpec, Again, ClockSpec, EffectsSpec, EncounterSpec, Json, NamedEventSpec, OptionSpec, RowSpec, Sourced,
    ValueType,
};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Behaviour {
    pub dice: IndexMap<String, Sourced<String>>,
    pub actions: Vec<ActionSpec>,
    pub situations: Vec<SituationSpec>,
    #[schemars(with = "Vec<super::FillSpec>")]
    pub autofill: Json,
    pub clock: Option<ClockSpec>,
    pub events: Vec<NamedEventSpec>,
    pub effects: Vec<EffectsSpec>,
    pub encounter: EncounterSpec,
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
    /// The id, library entry or `@tag` of the rows that it is for, if not for all.
    pub only: Option<Sourced<String>>,
    pub when: Option<Json>,
    /// An object from the name of each value that `do` may give it to a plain default.
    #[serde(default)]
    pub takes: Json,
    pub ability: Option<AbilitySpec>,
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

    /// A formula for the time from one run to the next.
    pub every: Option<Json>,
    /// A timer that has counted down to 0.
    pub timeout: Option<Sourced<String>>,
    /// One of the template's events, sent to this sheet.
    pub event: Option<Sourced<String>>,
    /// One of the template's events, sent by this sheet.
    pub sent: Option<Sourced<String>>,
    /// A list of effects, in which a row was added or renewed.
    pub gain: Option<Sourced<String>>,
    /// A list of effects, in which a row has run out.
    pub expire: Option<Sourced<String>>,
    /// A list of effects, in which a row is dispelled.
    pub dispel: Option<Sourced<String>>,
    /// A list of abilities, or an ability's action, that is begun.
    pub start: Option<Sourced<String>>,
    /// The same, once its steps are done.
    pub finish: Option<Sourced<String>>,
    /// The same, when its cast is broken off.
    pub interrupt: Option<Sourced<String>>,
    /// Of the actions that one of these starts, the lowest run first.
    #[serde(default)]
    pub order: i32,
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
    pub send: Option<Sourced<String>>,
    pub cancel: Option<bool>,
    pub dispel: Option<Json>,
    pub interrupt: Option<Json>,
    #[serde(rename = "move")]
    pub head_for: Option<Json>,
    pub place: Option<Json>,
    pub remember: Option<Sourced<String>>,
    pub restore: Option<Sourced<String>>,
    pub forget: Option<Sourced<String>>,
    pub wait: Option<Json>,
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
    /// An object from the name of a value of the event or action to its formula.
    pub with: Json,
    /// The row on which an action is done.
    #[serde(rename = "for")]
    pub for_row: Option<Json>,
    /// The actors on whose sheets it is done.
    pub actor: Option<Json>,
    pub after: Option<Json>,
    pub again: Option<Again>,
    pub tag: Option<Sourced<String>>,
    pub within: Option<Json>,
    pub fields: Vec<Sourced<String>>,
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
