//! A conversion file: how another program's data becomes characters or a library.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FORMAT, Json, Sourced, is_default};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Conversion {
    pub format: u32,
    /// What `--conversion` calls it.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// The id or the path of the template whose fields the links name.
    #[serde(skip_serializing_if = "is_default")]
    pub template: Option<Sourced<String>>,
    /// A formula on the source, or on its first item. Where it holds, this conversion is used without being named.
    #[serde(skip_serializing_if = "is_default")]
    pub recognise: Option<Sourced<String>>,
    pub makes: Makes,
    /// Formulas by name, which the later ones and the links can read.
    #[serde(rename = "let", skip_serializing_if = "is_default")]
    pub named: IndexMap<String, Sourced<String>>,
    /// For `lookup` and `map`: by name, each an object from key to value.
    #[serde(skip_serializing_if = "is_default")]
    pub tables: IndexMap<String, Json>,
    /// The paths of what is not worth keeping if no link takes it.
    #[serde(skip_serializing_if = "is_default")]
    pub ignore: Vec<String>,
    /// They are carried out in order.
    pub links: Vec<Link>,
    /// For printing on a PDF form: by the name of its field, a formula on the sheet that is shown there.
    #[serde(skip_serializing_if = "is_default")]
    pub print: IndexMap<String, Sourced<String>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

impl Default for Conversion {
    fn default() -> Self {
        Self {
            format: FORMAT,
            id: String::new(),
            name: String::new(),
            description: String::new(),
            template: None,
            recognise: None,
            makes: Makes::default(),
            named: IndexMap::new(),
            tables: IndexMap::new(),
            ignore: Vec::new(),
            links: Vec::new(),
            print: IndexMap::new(),
            unknown: Json::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Makes {
    /// One of the whole source.
    #[default]
    Character,
    /// One of each item of the source.
    Characters,
    Library,
}

/// Gives a field its value, or a list its rows.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Link {
    /// Paths in the source, such as `stats.might`. What several give is joined.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Vec<Sourced<String>>,
    /// A field, a property, a choice or a list; among a list's links, a column. After `=`, a formula that names one.
    pub to: Sourced<String>,
    /// Works the value out. `it` is what `from` gave.
    #[serde(skip_serializing_if = "is_default")]
    pub formula: Option<Sourced<String>>,
    /// An object from the source's values to ours, with `*` for all others; or the name of a table.
    #[serde(skip_serializing_if = "is_default")]
    pub map: Json,
    /// What stands between several values in one field; a comma and a space without it.
    #[serde(skip_serializing_if = "is_default")]
    pub join: Option<String>,
    /// A formula that gives items. The link is carried out for each, and a list gets a row of each.
    #[serde(skip_serializing_if = "is_default")]
    pub each: Option<Sourced<String>>,
    /// A formula; where it does not hold, the link or the item is passed over.
    #[serde(rename = "where", skip_serializing_if = "is_default")]
    pub filter: Option<Sourced<String>>,
    #[serde(rename = "as", skip_serializing_if = "is_default")]
    pub taking: Taking,
    /// For a list: the links of its columns. One to the list itself makes inner rows.
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<Link>,
    /// For a list: a formula that gives the ids or names to look up in the library. The first found counts.
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Option<Sourced<String>>,
    /// For a list: a formula for the id of a row that has no entry.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<Sourced<String>>,
    /// For a list: a formula for the tags of a row that has no entry.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Option<Sourced<String>>,
    /// For a list: a formula for what the source calls a row.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<Sourced<String>>,
    /// For a list: a formula for the `key` of the row that a row stands in.
    #[serde(skip_serializing_if = "is_default")]
    pub inside: Option<Sourced<String>>,
    /// For a list: the modifiers of a row that has no entry.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<ModifierLink>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

impl Link {
    pub fn new(from: &str, to: &str) -> Self {
        Self { from: vec![from.to_owned().into()], to: to.to_owned().into(), ..Self::default() }
    }
}

/// What a link does with its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Taking {
    /// It is typed in. A computed field is overridden, if it comes to something else.
    #[default]
    Value,
    /// It has the sheet's modifiers in it already, so they are taken out again.
    Total,
    /// It is compared with what the sheet works out; a difference is logged and noted.
    Check,
    /// It becomes the field's note.
    Note,
    /// In a row: it is typed in unless the row has a library entry.
    Fallback,
}

/// Makes modifiers. Each key is a formula on the source, whose result is written under that key of the modifier.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ModifierLink {
    /// A formula that gives items, of which each makes a modifier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub each: Option<Sourced<String>>,
    /// Where it comes to a blank, no modifier is made.
    pub target: Sourced<String>,
    pub value: Sourced<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub op: Option<Sourced<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Sourced<String>>,
}
