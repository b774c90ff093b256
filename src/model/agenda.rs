//! What a character has under way while time passes, where no field could hold it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Json, is_default};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Agenda {
    /// The ability being cast. The time left of it is in the clock's `cast_left` field.
    #[serde(skip_serializing_if = "is_default")]
    pub cast: Option<Box<Errand>>,
    /// The point that it moves toward, or the name of the actor that it follows.
    #[serde(skip_serializing_if = "is_default")]
    pub heading: Json,
    /// How near to that it stops.
    #[serde(skip_serializing_if = "is_default")]
    pub within: Json,
    /// Delayed actions, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub later: Vec<Errand>,
    /// By name, objects from field id to what the field held.
    #[serde(skip_serializing_if = "is_default")]
    pub remembered: IndexMap<String, Json>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// An action that has yet to be done.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Errand {
    pub action: String,
    /// The id of its row.
    #[serde(skip_serializing_if = "is_default")]
    pub row: Option<String>,
    /// An actor's name, or a point.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Json,
    /// What the clock will show.
    #[serde(skip_serializing_if = "is_default")]
    pub due: Json,
    /// An object from the name of each value that it is given to that value.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Json,
}
