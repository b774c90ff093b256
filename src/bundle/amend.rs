//! Changing a template. A change is made to a part as it is merged; the topmost writable layer takes the difference.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    Layer, Loaded, Origin, Part, Template,
    layer::{Files, is_plain},
};
use crate::{
    formula::same_text,
    model::{Diagnostic, Json, JsonPath, Location, ModifierSpec, Sourced},
};

/// One change to a template. `None` takes away what is there.
///
/// Paths lead into [`Template::json`], as the amendments before this one have left it.
#[derive(Clone, Debug)]
pub enum Amendment {
    /// With the default path, this makes, replaces or removes the whole part.
    Put {
        part: Part,
        at: JsonPath,
        value: Option<Json>,
    },
    /// Puts an item into a list, which is made if need be. An index past the end is the end.
    Insert {
        part: Part,
        list: JsonPath,
        index: usize,
        item: Json,
    },
    /// Moves an item to just before the one that has this index now, or else to the end.
    Move {
        part: Part,
        from: JsonPath,
        list: JsonPath,
        index: usize,
    },
    /// A file that is no JSON, such as a skin's picture.
    File {
        name: String,
        bytes: Option<Arc<[u8]>>,
    },
    /// Starts a new part with the text of another, so that its comments come along. A `Put` then says what it holds.
    Copy {
        from: Part,
        to: Part,
    },
    Formula {
        path: String,
        formula: Option<String>,
    },
    /// Adds, changes or removes a rule. `old` is the rule as the template has it now.
    Rule {
        old: Option<Box<Sourced<ModifierSpec>>>,
        new: Option<Box<ModifierSpec>>,
    },
}

impl Amendment {
    pub fn append(part: Part, list: JsonPath, item: Json) -> Self {
        Self::Insert { part, list, index: usize::MAX, item }
    }

    pub fn part(&self) -> Option<Part> {
        match self {
            Self::Put { part, .. } | Self::Insert { part, .. } | Self::Move { part, .. } => Some(part.clone()),
            Self::File { .. } | Self::Copy { .. } => None,
            Self::Formula { .. } | Self::Rule { .. } => Some(Part::Rules),
        }
    }

    /// Whether paths that were found before it may lead to other items after it.
    pub fn shifts_items(&self) -> bool {
        match self {
            Self::Put { at, value: None, .. } => at.in_list().is_some(),
            _ => matches!(self, Self::Insert { .. } | Self::Move { .. }),
        }
    }

    /// Makes the change in its part. `None` if what it names is not there.
    pub fn change(&self, json: &mut Json) -> Option<()> {
        match self {
            Self::Put { at, value, .. } => put(json, at, value.clone()),
            Self::Insert { list, index, item, .. } => insert(json, list, *index, item.clone()),
            Self::Move { from, list, index, .. } => {
                (!list.starts_with(from)).then_some(())?;
                let item = json.take(from)?;
                let (list, index) = list.index(*index).after_removing(from).in_list()?;
                insert(json, &list, index, item)
            }
            Self::File { .. } | Self::Copy { .. } => Some(()),
            Self::Formula { path, formula } => {
                put(json, &JsonPath::of("formulas").key(path), formula.as_deref().map(Json::from))
            }
            Self::Rule { old, new } => {
                let (rules, new) = (JsonPath::of("modifiers"), new.as_ref().map(Json::of));
                let Some(old) = old else { return insert(json, &rules, usize::MAX, new?) };
                let all = json.find(&rules)?.as_list();
                let same_id = |rule: &Json| rule.id().zip(old.id.as_ref()).is_some_and(|(a, b)| same_text(a, b));
                let index = all.iter().position(|rule| rule.at.same_as(&old.at));
                put(json, &rules.index(index.or_else(|| all.iter().position(same_id))?), new)
            }
        }
    }
}

fn put(json: &mut Json, at: &JsonPath, value: Option<Json>) -> Option<()> {
    match value.filter(|value| !value.is_null()) {
        Some(value) => *json.reach(at)? = value,
        None => drop(json.take(at)),
    }
    Some(())
}

fn insert(json: &mut Json, list: &JsonPath, index: usize, item: Json) -> Option<()> {
    let items = json.reach(list)?.list_mut();
    items.insert(index.min(items.len()), item);
    Some(())
}

/// Where a structure has a field, or a column of `list`.
pub fn field_path(structure: &Json, list: Option<&str>, id: &str) -> Option<JsonPath> {
    fn among(structure: &Json, list: &JsonPath, id: &str) -> Option<JsonPath> {
        structure.find(list)?.as_list().iter().enumerate().find_map(|(index, field)| {
            match field.id().is_some_and(|own| same_text(own, id)) {
                true => Some(list.index(index)),
                false => field.get("fields").and_then(|_| among(structure, &list.index(index).key("fields"), id)),
            }
        })
    }
    match list {
        Some(list) => among(structure, &field_path(structure, None, list)?.key("columns"), id),
        None => among(structure, &JsonPath::of("fields"), id),
    }
}

impl Template {
    /// The template with these changes: in its own folder if it has one, else in the character's house rules.
    pub fn amended(&self, amendments: &[Amendment]) -> Loaded<Self> {
        self.check_real()?;
        let mut layers = self.layers.clone();
        let index = self.amendable().unwrap_or_else(|| {
            layers.push(Layer::new(Origin::Character, Files::new()));
            layers.len() - 1
        });
        let (below, above) = layers.split_at_mut(index);
        let mut wanted = IndexMap::new();
        for amendment in amendments {
            if let Amendment::File { name, bytes } = amendment {
                check_name(name, Part::of_file(name).is_none())?;
                above[0].put_file(name, bytes.clone());
            }
            if let Amendment::Copy { from, to } = amendment {
                let text = |layer: &Layer| layer.files.get(layer.files_of(from).next()?).cloned();
                let file = to.new_file(&above[0].origin);
                above[0].put_file(&file, self.layers.iter().rev().find_map(text));
            }
            let Some(part) = amendment.part() else { continue };
            let file = part.new_file(&above[0].origin);
            check_name(&file, Part::of_file(&file).as_ref() == Some(&part))?;
            let json = wanted.entry(part.clone()).or_insert_with(|| self.json(&part).clone());
            amendment.change(json).ok_or_else(|| {
                Diagnostic::error(&Location::default(), format!("this change does not fit the {part} as it is now"))
            })?;
        }
        for (part, wanted) in wanted.iter().filter(|(part, wanted)| self.json(part) != *wanted) {
            // A character's loaded libraries lie above its template's folder, and are changed where they lie.
            let has_own_library = *part == Part::Library && above.len() > 1;
            match above {
                [folder, own] if has_own_library => {
                    own.write(part, &[&*below, std::slice::from_ref(folder)].concat(), wanted)?
                }
                _ => above[0].write(part, below, wanted)?,
            }
        }
        layers.retain(|layer| layer.origin != Origin::Character || !layer.files.is_empty());
        Self::new(layers)
    }
}

/// A name that a user chose becomes a file's name, on any system.
fn check_name(file: &str, fits: bool) -> Loaded<()> {
    if fits && is_plain(file) && !file.contains(['*', '?', '"', '<', '>', '|']) {
        return Ok(());
    }
    Err(Diagnostic::error(&Location::default(), format!("`{file}` cannot be a file of a template"))
        .hint("choose a name of letters, digits, spaces, `-` and `_`"))
}
