//! JSON Schemas of the files: the model's own, widened by the shorthands of reading and the keys of merging.

use rustc_hash::FxHashSet;
use schemars::{Schema, schema_for};
use serde_json::{Map, Value, json};

use super::merge::{BY_ID, PUT_BEFORE, PUT_IN, REMOVE, REPLACE};
use crate::model::{
    Behaviour, Content, Conversion, Library, Rules, Scenario, Structure, TemplateHead, UNKNOWN_KEYS,
    layout::LayoutFile, skin::SkinFile,
};

type Keywords = Map<String, Value>;

/// The models of the files that lie over those of an extended template.
const MERGED: [&str; 5] = ["Structure", "Rules", "Behaviour", "Library", "LayoutFile"];

/// A kind of file.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum FileKind {
    Template,
    Structure,
    Rules,
    Behaviour,
    Library,
    Layout,
    Skin,
    Character,
    Scenario,
    Conversion,
}

impl FileKind {
    pub fn schema(self) -> Value {
        let mut root = self.model().to_value();
        let Some(keywords) = root.as_object_mut() else { return root };
        let mut types = keywords.shift_remove("$defs").unwrap_or_else(|| json!({}));
        let mut items = FxHashSet::default();
        widen(keywords, "", &mut items);
        if keywords.get("title").and_then(Value::as_str).is_some_and(|model| MERGED.contains(&model)) {
            add_file_marks(keywords);
        }
        objects(&mut types).for_each(|(_, model)| widen(model, "", &mut items));
        for (name, model) in objects(&mut types) {
            allow_null(model);
            if items.contains(name) {
                add_item_marks(model);
            } else if MERGED.contains(&name.as_str()) {
                add_file_marks(model);
            }
        }
        if let Self::Character = self {
            keywords.insert("required".into(), json!(["template"]));
        }
        keywords.insert("title".into(), format!("Sheetwright {self:?}").into());
        keywords.insert("$defs".into(), types);
        root
    }

    fn model(self) -> Schema {
        match self {
            Self::Template => schema_for!(TemplateHead),
            Self::Structure => schema_for!(Structure),
            Self::Rules => schema_for!(Rules),
            Self::Behaviour => schema_for!(Behaviour),
            Self::Library => schema_for!(Library),
            Self::Layout => schema_for!(LayoutFile),
            Self::Skin => schema_for!(SkinFile),
            Self::Character => schema_for!(Content),
            Self::Scenario => schema_for!(Scenario),
            Self::Conversion => schema_for!(Conversion),
        }
    }
}

/// The members of an object that are objects themselves.
fn objects(map: &mut Value) -> impl Iterator<Item = (&String, &mut Keywords)> {
    map.as_object_mut().into_iter().flatten().filter_map(|(key, value)| Some((key, value.as_object_mut()?)))
}

/// Widens the schema of what stands under `key`, and adds the types that merge by id to `items`.
fn widen(schema: &mut Keywords, key: &str, items: &mut FxHashSet<String>) {
    // These describe Rust's types, and would only mislead an editor.
    schema.retain(|keyword, _| keyword != "default" && keyword != "format");
    // Every named type takes `null`, and editors explain a plain reference better than a choice.
    if let Some([some, none]) = schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && none["type"] == "null"
        && let Some(some) = some.as_object().cloned()
    {
        schema.shift_remove("anyOf");
        schema.extend(some);
    }
    for inner in ["items", "additionalProperties"] {
        if let Some(inner) = schema.get_mut(inner).and_then(Value::as_object_mut) {
            widen(inner, key, items);
        }
    }
    if has_type(schema, "array") {
        widen_list(schema, key, items);
    } else if schema.contains_key("properties") {
        widen_struct(schema, items);
    } else if has_type(schema, "string") && !schema.contains_key("enum") {
        allow(schema, "number");
    }
    if let Some(entry) = schema.get_mut("additionalProperties").and_then(Value::as_object_mut) {
        allow_null(entry);
    }
}

fn widen_struct(schema: &mut Keywords, items: &mut FxHashSet<String>) {
    for (key, property) in objects(&mut schema["properties"]) {
        widen(property, key, items);
        allow_null(property);
    }
    let Some(keys) = schema["properties"].as_object_mut() else { return };
    keys.shift_remove(UNKNOWN_KEYS);
    if keys.contains_key("id") || keys.keys().next().is_some_and(|first| first == "field") {
        allow(schema, "string");
        allow(schema, "number");
    }
    schema.insert("patternProperties".into(), json!({"^[$_]": {}}));
    schema.insert("additionalProperties".into(), false.into());
}

fn widen_list(schema: &mut Keywords, key: &str, items: &mut FxHashSet<String>) {
    let item = schema.get("items").cloned().unwrap_or_else(|| json!({}));
    // One word or number may stand for a list of it.
    let single = ["string", "number", "boolean"];
    single.into_iter().for_each(|kind| allow(schema, kind));
    schema.insert("if".into(), json!({"type": single}));
    schema.insert("then".into(), item.clone());
    let Some(name) = item["$ref"].as_str().and_then(|reference| reference.rsplit('/').next()) else { return };
    if BY_ID.contains(&key) || key == "packages" {
        items.insert(name.to_owned());
    }
    if BY_ID.contains(&key) {
        let whole = json!({"description": "Stands in place of the extended list.", "type": "array", "items": item});
        allow(schema, "object");
        schema.insert("properties".into(), json!({REPLACE: whole}));
        schema.insert("required".into(), json!([REPLACE]));
        schema.insert("additionalProperties".into(), false.into());
    }
}

fn add_item_marks(model: &mut Keywords) {
    add_key(model, REMOVE, "boolean", "Takes the item with this id out of the extended template.");
    add_key(model, PUT_BEFORE, "string", "The id of the item that this one is moved in front of.");
    add_key(model, PUT_IN, "string", "The id of the item that this one is moved into; empty for the outermost list.");
    // With an id, it may be only a change to an item that has the rest.
    if let Some(required) = model.get("required").filter(|required| **required != json!(["id"])).cloned() {
        model.shift_remove("required");
        model.insert("if".into(), json!({"not": {"required": ["id"]}}));
        model.insert("then".into(), json!({"required": required}));
    }
}

fn add_file_marks(model: &mut Keywords) {
    add_key(model, REPLACE, "boolean", "This file stands in place of the extended template's.");
    add_key(model, REMOVE, "boolean", "Takes the extended template's file away.");
}

fn add_key(model: &mut Keywords, key: &str, kind: &str, description: &str) {
    if let Some(keys) = model.get_mut("properties").and_then(Value::as_object_mut) {
        keys.entry(key).or_insert(json!({"description": description, "type": kind}));
    }
}

fn has_type(schema: &Keywords, kind: &str) -> bool {
    schema.get("type").is_some_and(|own| own == kind || own.as_array().is_some_and(|all| all.contains(&kind.into())))
}

/// Adds a type to those of a schema that names any.
fn allow(schema: &mut Keywords, kind: &str) {
    match (has_type(schema, kind), schema.get_mut("type")) {
        (true, _) | (_, None) => {}
        (_, Some(Value::Array(all))) => all.push(kind.into()),
        (_, Some(one)) => *one = json!([one.take(), kind]),
    }
}

/// `null` is a key left out, or one that house rules take away.
fn allow_null(schema: &mut Keywords) {
    allow(schema, "null");
    for (keyword, null) in [("enum", Value::Null), ("oneOf", json!({"type": "null"}))] {
        if let Some(choices) = schema.get_mut(keyword).and_then(Value::as_array_mut)
            && !choices.contains(&null)
        {
            choices.push(null);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path};

    use clap::ValueEnum;

    use super::*;

    #[test]
    fn the_published_schemas_are_those_of_the_model() {
        for kind in FileKind::value_variants() {
            let file = format!("schemas/{kind:?}.json").to_lowercase();
            let (path, text) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(&file), format!("{:#}\n", kind.schema()));
            if env::var_os("REFRESH_SCHEMAS").is_some() {
                fs::write(&path, &text).unwrap();
            }
            let is_fresh = fs::read_to_string(path).is_ok_and(|published| published.lines().eq(text.lines()));
            assert!(is_fresh, "{file} is stale: run `REFRESH_SCHEMAS=1 cargo test schemas`");
        }
    }

    #[test]
    fn schemas_take_shorthands_and_house_rules_but_no_unknown_key() {
        let schema = FileKind::Structure.schema();
        let field = &schema["$defs"]["FieldSpec"];
        assert_eq!(field["type"], json!(["object", "string", "number", "null"]));
        assert_eq!(field["additionalProperties"], false);
        assert_eq!(field["properties"][PUT_BEFORE]["type"], "string");
        assert_eq!(schema["properties"]["fields"]["properties"][REPLACE]["items"]["$ref"], "#/$defs/FieldSpec");
        assert!(!schema.to_string().contains(UNKNOWN_KEYS));
    }
}
