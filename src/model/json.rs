//! JSON that remembers where each key and value was written, and keeps its decimals exact.

use std::{borrow::Cow, fmt, marker::PhantomData, ops::Deref, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Location;
use crate::formula::{Num, Value};

/// A struct with a field of this name is handed the keys it does not know, and gives them back when saved.
pub const UNKNOWN_KEYS: &str = "$unknown";

#[derive(Clone, Debug, Default)]
pub struct Json {
    pub kind: JsonKind,
    pub at: Location,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum JsonKind {
    #[default]
    Null,
    Bool(bool),
    Number(Num),
    Text(Arc<str>),
    Array(Arc<Vec<Json>>),
    Object(Arc<Vec<Member>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: Sourced<Arc<str>>,
    pub value: Json,
}

impl Member {
    pub fn new(key: &str, value: Json) -> Self {
        Self { key: Arc::<str>::from(key).into(), value }
    }
}

impl Json {
    pub fn array(items: Vec<Self>) -> Self {
        JsonKind::Array(items.into()).into()
    }

    pub fn object(members: Vec<Member>) -> Self {
        JsonKind::Object(members.into()).into()
    }

    /// A model type as JSON, with its unknown keys back among the others.
    pub fn of(value: &impl Serialize) -> Self {
        // Model types have text keys only, which is all that could make this fail.
        serde_json::to_value(value).unwrap_or_default().into()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, JsonKind::Null)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let JsonKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// An array's items; anything else has none.
    pub fn items(&self) -> &[Self] {
        if let JsonKind::Array(items) = &self.kind { items } else { &[] }
    }

    /// A formula as one would type it.
    pub fn formula_text(&self) -> String {
        match &self.kind {
            JsonKind::Null => String::new(),
            JsonKind::Text(text) => text.to_string(),
            JsonKind::Number(number) => number.exact_text(),
            _ => self.to_string(),
        }
    }

    /// A typed formula as a file has it: bare if it is a plain number, `true` or `false`.
    pub fn of_formula(text: &str) -> Self {
        let number = Num::parse(text).filter(|number| number.exact_decimal().as_deref() == Some(text));
        match (text, number) {
            ("", _) => Self::default(),
            ("true" | "false", _) => (text == "true").into(),
            (_, Some(number)) => JsonKind::Number(number).into(),
            _ => text.into(),
        }
    }

    /// An object's members; anything else has none.
    pub fn members(&self) -> &[Member] {
        if let JsonKind::Object(members) = &self.kind { members } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().find(|member| **member.key == *key).map(|member| &member.value)
    }

    /// The value of anything but an object.
    pub fn to_value(&self) -> Option<Value> {
        Some(match &self.kind {
            JsonKind::Null => Value::Blank,
            JsonKind::Bool(yes) => (*yes).into(),
            JsonKind::Number(number) => (*number).into(),
            JsonKind::Text(text) => Value::Text(text.clone()),
            JsonKind::Array(items) => items.iter().map(Self::to_value).collect::<Option<_>>()?,
            JsonKind::Object(_) => return None,
        })
    }

    /// Indented text in one stable order, so that a one-value change is a one-line diff.
    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl From<JsonKind> for Json {
    fn from(kind: JsonKind) -> Self {
        Self { kind, at: Location::default() }
    }
}

impl From<bool> for Json {
    fn from(yes: bool) -> Self {
        JsonKind::Bool(yes).into()
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        JsonKind::Text(text.into()).into()
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Blank => Self::default(),
            Value::Bool(yes) => JsonKind::Bool(*yes).into(),
            Value::Number(number) => JsonKind::Number(*number).into(),
            Value::List(items) => Self::array(items.iter().map(Self::from).collect()),
            value => value.to_string().as_str().into(),
        }
    }
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Self {
        use serde_json::Value as Plain;
        match value {
            Plain::Null => Self::default(),
            Plain::Bool(yes) => JsonKind::Bool(yes).into(),
            Plain::Number(number) => Num::parse(&number.to_string()).map_or(JsonKind::Null, JsonKind::Number).into(),
            Plain::String(text) => text.as_str().into(),
            Plain::Array(items) => Self::array(items.into_iter().map(Self::from).collect()),
            Plain::Object(members) => {
                let member = |(key, value): (String, Plain)| match Self::from(value) {
                    unknown if key == UNKNOWN_KEYS => unknown.members().to_vec(),
                    value => vec![Member::new(&key, value)],
                };
                Self::object(members.into_iter().flat_map(member).collect())
            }
        }
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            JsonKind::Null => serializer.serialize_unit(),
            JsonKind::Bool(yes) => serializer.serialize_bool(*yes),
            JsonKind::Number(number) => match (number.to_integer(), number.to_f64()) {
                (Some(whole), _) => serializer.serialize_i64(whole),
                (None, near) => {
                    // Dividing may miss the nearest float by a step, which reading the digits does not.
                    let float = number.exact_decimal().and_then(|digits| digits.parse().ok()).unwrap_or(near);
                    match Num::parse(&float.to_string()) == Some(*number) {
                        true => serializer.serialize_f64(float),
                        // A third, or more digits than a float holds, stays exact as text.
                        false => serializer.serialize_str(&number.exact_text()),
                    }
                }
            },
            JsonKind::Text(text) => serializer.serialize_str(text),
            JsonKind::Array(items) => serializer.collect_seq(items.iter()),
            JsonKind::Object(members) => serializer.collect_map(members.iter().map(|m| (&*m.key, &m.value))),
        }
    }
}

/// A value and the place it was read from.
#[derive(Clone, Debug, Default)]
pub struct Sourced<T> {
    pub value: T,
    pub at: Location,
}

impl<T> Deref for Sourced<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> From<T> for Sourced<T> {
    fn from(value: T) -> Self {
        Self { value, at: Location::default() }
    }
}

impl<T: PartialEq> PartialEq for Sourced<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Serialize> Serialize for Sourced<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

/// Serde has no way to hand a visitor a location, so the reader leaves the node it is at here.
pub mod side_channel {
    use std::cell::Cell;

    use super::Json;

    /// The newtype name by which a visitor asks for the node.
    pub const NAME: &str = "$node";

    thread_local!(static NODE: Cell<Option<Json>> = const { Cell::new(None) });

    pub fn put(node: Json) {
        NODE.set(Some(node));
    }

    pub(super) fn take() -> Option<Json> {
        NODE.take()
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Json;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("any value")
            }
            fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Json, D::Error> {
                side_channel::take().map_or_else(|| serde_json::Value::deserialize(inner).map(Json::from), Ok)
            }
        }
        deserializer.deserialize_newtype_struct(side_channel::NAME, Visitor)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Sourced<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
            type Value = Sourced<T>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("any value")
            }
            fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Sourced<T>, D::Error> {
                let at = side_channel::take().unwrap_or_default().at;
                Ok(Sourced { value: T::deserialize(inner)?, at })
            }
        }
        deserializer.deserialize_newtype_struct(side_channel::NAME, Visitor(PhantomData))
    }
}

impl JsonSchema for Json {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::default()
    }
}

impl<T: JsonSchema> JsonSchema for Sourced<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
