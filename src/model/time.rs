//! The parts of `behaviour.json` that concern time: the clock, events, effects, abilities and encounters.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Json, Sourced};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ClockSpec {
    /// The number field that holds the time.
    pub field: Sourced<String>,
    /// What 1 is called; `second` unless given.
    pub unit: Option<String>,
    /// The time from one stride of those who move to the next; 1 unless given.
    pub step: Option<Json>,
    /// Number fields, columns and `@tags` that count down to 0.
    #[serde(default)]
    pub timers: Vec<Sourced<String>>,
    /// The number field that holds the time left of the ability being cast.
    pub cast_left: Option<Sourced<String>>,
    /// The option or text field that shows the ability being cast.
    pub casting: Option<Sourced<String>>,
}

/// Something that one actor can send to another, and that actions can alter or answer.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct NamedEventSpec {
    pub id: Sourced<String>,
    /// An object from the name of each of its values to a plain default.
    #[serde(default)]
    pub values: Json,
}

/// A list whose rows are timed effects, with the columns that time needs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct EffectsSpec {
    /// The list.
    pub id: Sourced<String>,
    /// The column of the time left. Blank lasts for ever.
    pub left: Option<Sourced<String>>,
    /// The column that ends the effect when it comes to 0.
    pub charges: Option<Sourced<String>>,
    /// The column that counts up, and times the row's `every` actions.
    pub age: Option<Sourced<String>>,
    /// The column for the name of the actor that gave it.
    pub caster: Option<Sourced<String>>,
    #[serde(default)]
    pub again: Again,
    /// A row that ends is switched off, not removed.
    #[serde(default)]
    pub keep: bool,
}

/// What becomes of an effect that is given to one who has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Again {
    /// It starts anew.
    #[default]
    Refresh,
    /// It starts anew if it is from the same caster, and else stacks.
    RefreshOwn,
    /// The new time is added to what is left.
    Extend,
    /// It is there twice.
    Stack,
    /// The old one stays as it is.
    Ignore,
}

/// What is checked, paid and aimed before an action's steps run.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AbilitySpec {
    pub needs: Vec<NeedSpec>,
    pub costs: Vec<CostSpec>,
    pub cooldowns: Vec<CooldownSpec>,
    pub cast_time: Option<Json>,
    /// A formula for `self`, `enemy`, `ally`, `anyone` or `point`.
    pub aim: Option<Json>,
    pub range: Option<Json>,
    /// A formula for the radius round the aim.
    pub area: Option<Json>,
    /// A formula for who in the area is touched: `side`, `enemies`, `allies`, `others` or `all`.
    pub touches: Option<Json>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct NeedSpec {
    pub when: Json,
    /// The refusal, with formulas in braces.
    pub reason: Sourced<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct CostSpec {
    /// The field or cell that is paid from.
    pub pay: Json,
    pub amount: Json,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct CooldownSpec {
    /// One of the clock's timers.
    pub timer: Json,
    /// At 0 the timer neither hinders the ability nor is set by it.
    pub time: Json,
    /// It starts with the cast, not when the ability goes off.
    #[serde(default)]
    pub at_start: bool,
}

/// The fields by which a sheet takes part in an encounter.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EncounterSpec {
    pub x: Option<Sourced<String>>,
    pub y: Option<Sourced<String>>,
    /// How far it moves in one unit of time.
    pub speed: Option<Sourced<String>>,
    pub side: Option<Sourced<String>>,
    /// While this is true it takes no part.
    pub out: Option<Sourced<String>>,
    /// The linked list that gets a row for each other actor.
    pub others: Option<Sourced<String>>,
}
