//! `template.json` and `structure.json`: what a template is, and which fields it has.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Json, OptionSpec, Sourced};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TemplateHead {
    /// Checked before anything else is read, so that a newer file is refused by name.
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub id: String,
    pub name: String,
    pub description: String,
    /// Such as `"1.10"`. A `.sheet` is never offered an installed version that is older than its own copy.
    pub version: String,
    /// The credit that its game data asks for; it is shown in the window and printed.
    pub attribution: String,
    /// The id or the path of the template that this one changes.
    pub extends: Option<Sourced<String>>,
    /// The skin that its characters start with.
    pub skin: Option<String>,
    /// The layout that its characters start with.
    pub layout: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Structure {
    /// Further properties that every field has, with their defaults.
    pub properties: IndexMap<String, Json>,
    pub fields: Vec<FieldSpec>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FieldSpec {
    /// What formulas call it: letters, digits and `_`.
    pub id: Sourced<String>,
    /// The ids that it had before, under which characters saved earlier hold its value.
    pub formerly: Vec<FormerId>,
    /// `basic` unless given.
    pub kind: FieldKind,
    /// What it holds. A basic field holds a number unless this says otherwise.
    #[serde(rename = "type")]
    pub value_type: Option<ValueType>,
    pub label: Option<String>,
    pub help: String,
    /// Its value until one is typed.
    pub default: Option<Json>,
    /// Words by which `@tag` reaches it.
    pub tags: Vec<String>,
    /// How its value is written, such as `+0` or `#,##0 gp`.
    pub format: String,
    /// Applied after all modifiers.
    pub round: Option<Rounding>,
    /// An inactive field is greyed, and reads as blank.
    pub active: Option<bool>,
    pub visible: Option<bool>,
    /// The window does not let it be edited.
    pub locked: Option<bool>,
    /// Its `.problem` says so while it is blank.
    pub required: bool,
    /// This field's own defaults for declared properties.
    pub properties: IndexMap<String, Json>,
    /// What a click rolls; the same as a formula for `ID.roll`.
    pub roll: Option<Json>,
    pub options: Vec<OptionSpec>,
    /// Several options can be chosen at once.
    pub multiple: bool,
    /// The list or `@tag` that an option chooses from, or the list that a derived list follows.
    pub from: Option<Sourced<String>>,
    /// A formula that picks the rows of a derived list.
    #[serde(rename = "where")]
    pub filter: Option<Json>,
    /// What an alias stands for, or what a column of a linked list reads on the other sheet.
    pub of: Option<Sourced<String>>,
    /// Each row of this list stands for another sheet.
    pub linked: bool,
    /// How a counter is drawn.
    pub show: CounterLook,
    /// What each point is drawn as. Giving one shows the counter as `icons`.
    pub icon: Option<CounterIcon>,
    /// On screen, the greatest height of a container, list or text, unless its layout gives another.
    pub max_height: Option<Sourced<f32>>,
    /// A tracker refuses changes that would take it over its maximum.
    pub enforced: bool,
    /// Those of a list, which has `name` anyway.
    pub columns: Vec<FieldSpec>,
    /// Those of a container.
    pub fields: Vec<FieldSpec>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct FormerId {
    pub id: String,
    /// Numbers a template's renames in the order in which they were made, so that two fields can swap their ids.
    #[serde(default)]
    pub step: u32,
}

impl FormerId {
    /// How a character notes that it has followed this rename.
    pub fn mark(&self) -> String {
        format!("{}:{}", self.step, self.id)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    Basic,
    Summary,
    Option,
    Counter,
    Tracker,
    List,
    Package,
    Container,
    Alias,
    Text,
    Media,
    Button,
}

impl FieldKind {
    /// Its value comes from a formula, and setting it is a hand override.
    pub fn is_computed(self) -> bool {
        matches!(self, Self::Summary | Self::Tracker)
    }

    /// It holds or computes a value of its own.
    pub fn has_value(self) -> bool {
        !matches!(self, Self::List | Self::Container | Self::Button)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    Number,
    Integer,
    Text,
    Bool,
    Date,
    Dice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rounding {
    Down,
    Up,
    Nearest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CounterLook {
    #[default]
    Text,
    Boxes,
    Bar,
    Icons,
}

/// The picture of one point of a counter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CounterIcon {
    #[default]
    Star,
    Heart,
    Drop,
    Bolt,
    Skull,
    Coin,
    Shield,
    Flame,
}
