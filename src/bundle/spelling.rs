//! The keys of the formats in any case: `"Label"` is `"label"`. The names that users give stay as they are.

use std::sync::{LazyLock, OnceLock};

use clap::ValueEnum;
use serde_json::Value;

use super::{FileKind, Loaded, Part, parse_json};
use crate::model::{Diagnostic, Json, JsonKind};

impl FileKind {
    pub(super) fn of(part: &Part) -> Self {
        match part {
            Part::Head => Self::Template,
            Part::Structure => Self::Structure,
            Part::Rules => Self::Rules,
            Part::Behaviour => Self::Behaviour,
            Part::Library => Self::Library,
            Part::Layout(_) => Self::Layout,
            Part::Skin(_) => Self::Skin,
        }
    }

    /// Reads a whole file of this kind, with its keys spelled as the schema has them.
    pub fn parse(self, name: &str, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Loaded<Json> {
        static SCHEMAS: LazyLock<Vec<OnceLock<Value>>> =
            LazyLock::new(|| FileKind::value_variants().iter().map(|_| OnceLock::new()).collect());
        let mut json = parse_json(name, bytes, warnings)?;
        if has_capitals(&json) {
            let schema = SCHEMAS[self as usize].get_or_init(|| self.schema());
            respell(&mut json, schema, schema);
        }
        Ok(json)
    }
}

fn has_capitals(json: &Json) -> bool {
    let in_key = |key: &str| key.bytes().any(|byte| byte.is_ascii_uppercase());
    json.members().iter().any(|member| in_key(&member.key) || has_capitals(&member.value))
        || json.items().iter().any(has_capitals)
}

fn respell(json: &mut Json, schema: &Value, root: &Value) {
    if !schema.is_object() || !has_capitals(json) {
        return;
    }
    let named = schema["$ref"].as_str().and_then(|name| root.pointer(name.strip_prefix('#')?));
    let forms = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    named.into_iter().chain(forms).for_each(|form| respell(json, form, root));
    if matches!(json.kind, JsonKind::Array(_)) {
        return json.list_mut().iter_mut().for_each(|item| respell(item, &schema["items"], root));
    }
    let (members, keys) = (json.members_mut(), schema["properties"].as_object());
    for index in 0..members.len() {
        let lower = members[index].key.to_ascii_lowercase();
        let known = keys.and_then(|keys| keys.get(&lower));
        // Beside the key itself it stays an unknown one, and is reported.
        if known.is_some() && members.iter().all(|member| **member.key != *lower) {
            members[index].key.value = lower.into();
        }
        respell(&mut members[index].value, known.unwrap_or(&schema["additionalProperties"]), root);
    }
}
