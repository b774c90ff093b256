//! What house rules change, one thing at a time and in words, and taking one of them back.

use super::{
    Layer, Loaded, Origin, Part, Template,
    merge::{PUT_BEFORE, PUT_IN, REMOVE, REPLACE},
};
use crate::{
    formula::same_text,
    model::{Json, JsonKind, JsonPath, first_words},
};

const LONGEST: usize = 90;

#[derive(Clone, Debug)]
pub struct HouseRule {
    /// "Changed the formula of `ac`"
    pub title: String,
    /// "10 + dex → 10 + wits"
    pub detail: String,
    file: String,
    /// The default is the whole file.
    at: JsonPath,
}

impl Template {
    /// The layer whose changes [`Self::house_rules`] lists: the character's own, else a folder that extends another.
    pub fn house_layer(&self) -> Option<&Layer> {
        let top = self.layers.last().filter(|_| self.layers.len() > 1);
        top.filter(|top| matches!(top.origin, Origin::Character | Origin::Folder(_)))
    }

    pub fn house_rules(&self) -> Vec<HouseRule> {
        let Some(layer) = self.house_layer() else { return Vec::new() };
        let (below, mut rules) = (&self.layers[..self.layers.len() - 1], Vec::new());
        for file in layer.files.keys() {
            let part = Part::of_file(file).filter(|part| *part != Part::Head || layer.origin == Origin::Character);
            let Some((part, Ok(Some(patch)))) = part.map(|part| (part, layer.json(file, &mut Vec::new()))) else {
                continue;
            };
            let base = part.merge(below, &mut Vec::new()).unwrap_or_default();
            let lines = lines(&part, file, &base, &patch).into_iter();
            rules.extend(lines.map(|(at, title, detail)| HouseRule { title, detail, file: file.clone(), at }));
        }
        rules
    }

    pub fn without_house_rule(&self, rule: &HouseRule) -> Loaded<Self> {
        let mut layers = self.layers.clone();
        let Some(layer) = layers.last_mut() else { return Ok(self.clone()) };
        let old = layer.json(&rule.file, &mut Vec::new())?.unwrap_or_default();
        let (mut new, mut at) = (old.clone(), rule.at.clone());
        new.take(&at);
        let is_empty = |json: &Json| json.items().is_empty() && json.members().is_empty();
        while at.0.pop().is_some() && new.find(&at).is_some_and(is_empty) {
            new.take(&at);
        }
        match (new.is_null(), Part::of_file(&rule.file)) {
            (true, Some(Part::Skin(name))) => {
                layer.files.retain(|file, _| !file.starts_with(&format!("skins/{name}/")))
            }
            (true, _) => layer.put_file(&rule.file, None),
            (false, _) => layer.rewrite(&rule.file, &old, &new)?,
        }
        layers.retain(|layer| !layer.files.is_empty());
        Self::new(layers)
    }
}

/// A place in a patch, what it does, and how.
type Line = (JsonPath, String, String);

fn lines(part: &Part, file: &str, base: &Json, patch: &Json) -> Vec<Line> {
    let whole = |title: String| vec![(JsonPath::default(), title, String::new())];
    match part {
        _ if patch.get(REMOVE).is_some() => return whole(format!("Removed the {part}")),
        _ if patch.get(REPLACE).is_some() => return whole(format!("Replaced the {part}")),
        Part::Layout(_) | Part::Skin(_) if base.is_null() => return whole(format!("Added the {part}")),
        Part::Layout(_) | Part::Skin(_) => return whole(format!("Changed the {part}")),
        Part::Library if file != part.new_file(&Origin::Character) => return whole(format!("Added `{file}`")),
        _ => {}
    }
    let mut lines = Vec::new();
    for section in patch.members().iter().filter(|member| !member.key.starts_with(['$', '_'])) {
        let (key, at, old) = (&**section.key, JsonPath::of(&section.key), base.member(&section.key));
        let of_items = |at: JsonPath, items: &[Json], old: Option<&Json>| -> Vec<Line> {
            items.iter().enumerate().map(|(index, item)| of_item(at.index(index), noun(key), item, old)).collect()
        };
        match &section.value.kind {
            _ if key == "format" => {}
            JsonKind::Array(items) if items.iter().any(|item| !item.members().is_empty()) => {
                lines.extend(of_items(at, items, old));
            }
            JsonKind::Object(members) if section.value.get(REPLACE).is_none() => {
                for member in members.iter() {
                    let (at, old) = (at.key(&member.key), old.and_then(|old| old.member(&member.key)));
                    match &member.value.kind {
                        JsonKind::Array(items) if key == "rows" => lines.extend(of_items(at, items, old)),
                        _ => lines.push(of_value(at, &format!("{} `{}`", noun(key), *member.key), old, &member.value)),
                    }
                }
            }
            _ => lines.push(of_value(at, &format!("`{key}`"), old, &section.value)),
        }
    }
    lines
}

fn noun(section: &str) -> &str {
    match section {
        "formulas" => "formula of",
        "modifiers" => "rule",
        "rows" => "library entry",
        "properties" => "property",
        other => other.trim_end_matches('s'),
    }
}

fn of_value(at: JsonPath, what: &str, old: Option<&Json>, new: &Json) -> Line {
    let (verb, detail) = match old {
        _ if new.is_null() => ("Removed", old.map(brief).unwrap_or_default()),
        Some(old) => ("Changed", change(Some(old), new)),
        None => ("Added", brief(new)),
    };
    (at, format!("{verb} the {what}"), detail)
}

fn of_item(at: JsonPath, noun: &str, item: &Json, base: Option<&Json>) -> Line {
    let id = item.id().map(|id| id.trim_end_matches(".mod"));
    let old = id.zip(base).and_then(|(id, base)| find(base, id));
    let keys = item.members().iter().filter(|member| ![REMOVE, "id"].contains(&&**member.key));
    let keys = keys.map(|member| match &**member.key {
        PUT_BEFORE | PUT_IN => "moved".to_owned(),
        key => format!("{key}: {}", change(old.and_then(|old| old.get(key)), &member.value)),
    });
    let verb = match (item.get(REMOVE), old) {
        (Some(_), _) => "Removed",
        (None, Some(_)) => "Changed",
        (None, None) => "Added",
    };
    let title = match (id.or_else(|| item.get("name")?.as_text()), item.get("target")) {
        (Some(name), _) => format!("{verb} the {noun} `{name}`"),
        (None, Some(target)) => format!("{verb} a {noun} on `{}`", brief(target)),
        (None, None) => format!("{verb} one {noun}"),
    };
    (at, title, keys.collect::<Vec<_>>().join("; "))
}

fn find<'a>(list: &'a Json, id: &str) -> Option<&'a Json> {
    let is_it = |item: &&Json| item.id().is_some_and(|own| same_text(own, id));
    list.items().iter().find(is_it).or_else(|| list.items().iter().find_map(|item| find(item.get("fields")?, id)))
}

/// The patch of a list or an object is only a part of it, so only plain values are set side by side.
fn change(old: Option<&Json>, new: &Json) -> String {
    match old.filter(|old| old.items().is_empty() && old.members().is_empty()) {
        Some(old) => format!("{} → {}", brief(old), brief(new)),
        None => brief(new),
    }
}

fn brief(json: &Json) -> String {
    fn words(json: &Json) -> String {
        match &json.kind {
            JsonKind::Null => "nothing".to_owned(),
            JsonKind::Text(text) => text.to_string(),
            JsonKind::Array(items) => {
                let name = |item: &Json| item.id().map_or_else(|| words(item), str::to_owned);
                items.iter().map(name).collect::<Vec<_>>().join(", ")
            }
            JsonKind::Object(members) => {
                members.iter().map(|it| format!("{} {}", *it.key, words(&it.value))).collect::<Vec<_>>().join(", ")
            }
            _ => json.to_string(),
        }
    }
    first_words(&words(json), LONGEST)
}
