//! A character: all that a player has typed, chosen and switched.

use std::{collections::BTreeMap, sync::Arc};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agenda, FORMAT, Json, ModifierSpec, PrintOptions, RowSpec, Sourced, TemplateHead, is_default};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Content {
    pub format: u32,
    pub template: Sourced<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub layout: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub skin: Option<String>,
    /// The renames of its template's fields that it has followed.
    #[serde(skip_serializing_if = "is_default")]
    pub renamed: Vec<String>,
    /// An object from field id to value, or to rows.
    pub values: Json,
    /// The player's changes to granted and derived rows, by the id of their list.
    #[serde(skip_serializing_if = "is_default")]
    pub row_changes: IndexMap<String, Vec<Sourced<RowSpec>>>,
    /// An object from path to the value set by hand on a computed field.
    #[serde(skip_serializing_if = "is_default")]
    pub overrides: Json,
    /// An object from path to the base set for a property.
    #[serde(skip_serializing_if = "is_default")]
    pub switches: Json,
    /// An object from path to the note on it.
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Json,
    /// For each list in which granted or derived rows were moved, the ids of the rows that stand in no other.
    #[serde(skip_serializing_if = "is_default")]
    pub order: BTreeMap<String, Sourced<Vec<String>>>,
    /// By the id of their list, then by name.
    #[serde(skip_serializing_if = "is_default")]
    pub configurations: BTreeMap<String, Sourced<IndexMap<String, Vec<ConfiguredRow>>>>,
    #[serde(skip_serializing_if = "is_default")]
    pub searches: IndexMap<String, SavedSearch>,
    #[serde(skip_serializing_if = "is_default")]
    pub view: SavedView,
    /// The page setup.
    #[serde(skip_serializing_if = "is_default")]
    pub print: Arc<PrintOptions>,
    /// The Argon2 hash of the password without which it cannot be changed.
    #[serde(skip_serializing_if = "is_default")]
    pub lock: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<Sourced<ModifierSpec>>,
    #[serde(skip_serializing_if = "is_default")]
    pub agenda: Agenda,
    #[serde(skip_serializing_if = "is_default")]
    pub house_rules: HouseRules,
    /// Attached files by name, in base 64. A `.sheet` holds them as files instead.
    #[serde(skip_serializing_if = "is_default")]
    pub media: IndexMap<String, Sourced<String>>,
    /// The same for the files of a custom skin that came with the character.
    #[serde(skip_serializing_if = "is_default")]
    pub skin_files: IndexMap<String, Sourced<String>>,
    #[serde(skip)]
    pub carried_skin: Option<Arc<CarriedSkin>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

impl Default for Content {
    fn default() -> Self {
        Self {
            format: FORMAT,
            template: Sourced::default(),
            layout: None,
            skin: None,
            renamed: Vec::new(),
            values: Json::object(Vec::new()),
            row_changes: IndexMap::new(),
            overrides: Json::default(),
            switches: Json::default(),
            notes: Json::default(),
            order: BTreeMap::new(),
            configurations: BTreeMap::new(),
            searches: IndexMap::new(),
            view: SavedView::default(),
            print: Arc::default(),
            lock: None,
            modifiers: Vec::new(),
            agenda: Agenda::default(),
            house_rules: HouseRules::default(),
            media: IndexMap::new(),
            skin_files: IndexMap::new(),
            carried_skin: None,
            unknown: Json::default(),
        }
    }
}

/// The copy of a custom skin that came with a character.
#[derive(Debug, PartialEq)]
pub struct CarriedSkin {
    /// What the character or its template calls it.
    pub reference: String,
    pub files: BTreeMap<String, Arc<[u8]>>,
}

impl CarriedSkin {
    /// These files as the skin that the character asks for, if there are any.
    pub fn of(content: &Content, head: &TemplateHead, files: BTreeMap<String, Arc<[u8]>>) -> Option<Arc<Self>> {
        let reference = content.skin.clone().or_else(|| head.skin.clone()).filter(|_| !files.is_empty())?;
        Some(Self { reference, files }.into())
    }
}

/// Rows on their way from one character to another.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Clipping {
    pub format: u32,
    /// The ids of the template and the list that they come from.
    pub template: String,
    pub list: String,
    pub rows: Vec<Sourced<RowSpec>>,
    /// The library entries that they name, by id, for a library that lacks them.
    #[serde(skip_serializing_if = "is_default")]
    pub entries: IndexMap<String, RowSpec>,
    /// Attached files by name, in base 64.
    #[serde(skip_serializing_if = "is_default")]
    pub media: IndexMap<String, Sourced<String>>,
}

/// A row as a saved configuration has it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct ConfiguredRow {
    pub id: String,
    /// It is active unless this says otherwise.
    #[serde(skip_serializing_if = "is_default")]
    pub active: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub rows: Vec<ConfiguredRow>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct SavedSearch {
    pub query: String,
    /// It hides what does not match, rather than going from match to match.
    #[serde(skip_serializing_if = "is_default")]
    pub filter: bool,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// How the window shows the sheet. It changes no value, and nothing that is printed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct SavedView {
    /// The titles of the sections that are folded.
    #[serde(skip_serializing_if = "is_default")]
    pub folded_sections: Vec<String>,
    /// By the id of their list, the ids of the rows whose inner rows are hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub folded_rows: BTreeMap<String, Vec<String>>,
    /// The ids of the lists that show a form for each row.
    #[serde(skip_serializing_if = "is_default")]
    pub forms: Vec<String>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// Changes to a template that cannot be written, kept with the one character they were made on.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct HouseRules {
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "super::TemplateHead")]
    pub template: Json,
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "super::Structure")]
    pub structure: Json,
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "super::Rules")]
    pub rules: Json,
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "super::Behaviour")]
    pub behaviour: Json,
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "IndexMap<String, super::layout::LayoutFile>")]
    pub layouts: IndexMap<String, Json>,
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "IndexMap<String, super::skin::SkinFile>")]
    pub skins: IndexMap<String, Json>,
    /// Pictures and the like, in base 64, by their path in a template.
    #[serde(skip_serializing_if = "is_default")]
    pub files: IndexMap<String, Sourced<String>>,
    /// The libraries that were loaded into the character, by name.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "IndexMap<String, super::Library>")]
    pub libraries: IndexMap<String, Json>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}

/// The value of a package field once choices have been made; until then it is just the id.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct PackageChoice {
    pub id: String,
    pub chosen: IndexMap<String, Vec<String>>,
    #[serde(rename = "$unknown", skip_serializing_if = "is_default")]
    pub unknown: Json,
}
