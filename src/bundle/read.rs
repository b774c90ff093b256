//! [`Json`] to model types, with errors at their place and a warning for each unknown key.
//!
//! It is lenient where the meaning is plain: a number in quotes, a word in another case, one item
//! in place of a list, `null` for a key left out, and a bare word for `{"id": word}`.

use std::{cell::RefCell, fmt};

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor,
    value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
};

use super::Loaded;
use crate::{
    formula::{
        Num, did_you_mean,
        loose::{written_bool, written_number},
    },
    model::{Diagnostic, Json, JsonKind, Location, Member, UNKNOWN_KEYS, side_channel},
};

pub fn read<T: DeserializeOwned>(json: &Json, warnings: &mut Vec<Diagnostic>) -> Loaded<T> {
    let warnings = RefCell::new(warnings);
    Reader { json, warnings: &warnings }
        .seed(std::marker::PhantomData)
        .map_err(|error| Diagnostic::error(&error.at.unwrap_or_default(), error.message).maybe_hint(error.hint))
}

#[derive(Debug)]
struct ReadError {
    message: String,
    hint: Option<String>,
    at: Option<Location>,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), hint: None, at: None }
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        let hint = did_you_mean(word, known);
        Self { hint, ..Self::custom(format!("`{word}` is not one of {}", known.join(", "))) }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("the key `{key}` is missing"))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a, 'w> {
    json: &'a Json,
    warnings: &'a RefCell<&'w mut Vec<Diagnostic>>,
}

type Read<T> = Result<T, ReadError>;

impl<'w> Reader<'_, 'w> {
    fn at<'b>(&'b self, json: &'b Json) -> Reader<'b, 'w> {
        Reader { json, warnings: self.warnings }
    }

    fn seed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Read<S::Value> {
        self.placed(seed.deserialize(self))
    }

    /// An error belongs to the innermost value that was being read.
    fn placed<T>(self, result: Read<T>) -> Read<T> {
        result.map_err(|error| ReadError { at: error.at.or_else(|| Some(self.json.at.clone())), ..error })
    }

    fn expected<T>(self, wanted: &str) -> Read<T> {
        let found = match &self.json.kind {
            JsonKind::Array(_) => "a list".to_owned(),
            JsonKind::Object(_) => "an object".to_owned(),
            _ => self.json.to_string(),
        };
        self.placed(Err(de::Error::custom(format!("expected {wanted}, found {found}"))))
    }

    fn number(self) -> Option<Num> {
        match &self.json.kind {
            JsonKind::Number(number) => Some(*number),
            JsonKind::Text(text) => written_number(text, None).ok(),
            _ => None,
        }
    }

    fn map<'de, V: Visitor<'de>>(self, members: &[Member], visitor: V) -> Read<V::Value> {
        let entries = members.iter().map(|member| (&**member.key, self.at(&member.value)));
        self.placed(visitor.visit_map(MapDeserializer::new(entries)))
    }

    fn warn_unknown(self, member: &Member, known: &[&str]) {
        let known = || known.iter().copied().filter(|key| *key != UNKNOWN_KEYS);
        let hint = did_you_mean(&member.key, known())
            .unwrap_or_else(|| format!("the keys here are {}", known().collect::<Vec<_>>().join(", ")));
        let warning = Diagnostic::warning(&member.key.at, format!("unknown key `{}`", *member.key));
        self.warnings.borrow_mut().push(warning.hint(hint));
    }
}

impl<'de> IntoDeserializer<'de, ReadError> for Reader<'_, '_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            self.$to(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = ReadError;

    forward!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32);
    forward!(deserialize_i64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_str: deserialize_string deserialize_char deserialize_identifier);
    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct tuple tuple_struct ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.placed(match &self.json.kind {
            JsonKind::Null => visitor.visit_unit(),
            JsonKind::Bool(yes) => visitor.visit_bool(*yes),
            JsonKind::Number(number) => match number.to_integer() {
                Some(whole) => visitor.visit_i64(whole),
                None => visitor.visit_f64(number.to_f64()),
            },
            JsonKind::Text(text) => visitor.visit_str(text),
            JsonKind::Array(_) => self.deserialize_seq(visitor),
            JsonKind::Object(members) => self.map(members, visitor),
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match &self.json.kind {
            JsonKind::Bool(yes) => visitor.visit_bool(*yes),
            JsonKind::Text(text) if let Some(yes) = written_bool(text) => visitor.visit_bool(yes),
            JsonKind::Number(number) if let Some(yes) = written_bool(&number.to_string()) => visitor.visit_bool(yes),
            _ => self.expected("true or false"),
        }
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.number().and_then(Num::to_integer) {
            Some(whole) => self.placed(visitor.visit_i64(whole)),
            None => self.expected("a whole number"),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.number() {
            Some(number) => self.placed(visitor.visit_f64(number.to_f64())),
            None => self.expected("a number"),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match &self.json.kind {
            JsonKind::Text(text) => self.placed(visitor.visit_str(text)),
            JsonKind::Number(number) => self.placed(visitor.visit_str(&number.exact_text())),
            _ => self.expected("text in quotes"),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.placed(if self.json.is_null() { visitor.visit_none() } else { visitor.visit_some(self) })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Read<V::Value> {
        if name == side_channel::NAME {
            side_channel::put(self.json.clone());
        }
        self.placed(visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let items = match &self.json.kind {
            JsonKind::Array(items) => items,
            JsonKind::Null => &[][..],
            JsonKind::Object(_) => return self.expected("a list in [ ]"),
            _ => std::slice::from_ref(self.json),
        };
        self.placed(SeqDeserializer::new(items.iter().map(|item| self.at(item))).deserialize_any(visitor))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match &self.json.kind {
            JsonKind::Object(_) | JsonKind::Null => self.map(self.json.members(), visitor),
            _ => self.expected("an object in { }"),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        let members = match (&self.json.kind, keys.first()) {
            (JsonKind::Object(members), _) => members,
            (JsonKind::Text(_) | JsonKind::Number(_), Some(first)) if *first == "field" || keys.contains(&"id") => {
                let key = if *first == "field" { first } else { "id" };
                return self.map(&[Member::new(key, self.json.clone())], visitor);
            }
            _ => return self.expected("an object in { }"),
        };
        let is_known = |member: &Member| keys.contains(&&**member.key) && **member.key != *UNKNOWN_KEYS;
        let is_given = |member: &Member| is_known(member) && !member.value.is_null();
        if members.iter().all(is_given) {
            return self.map(members, visitor);
        }
        let unknown: Vec<Member> = members.iter().filter(|member| !is_known(member)).cloned().collect();
        // `$schema` and `_comment` are for other readers, and no mistake.
        unknown.iter().filter(|member| !member.key.starts_with(['$', '_'])).for_each(|m| self.warn_unknown(m, keys));
        let mut given: Vec<Member> = members.iter().filter(|member| is_given(member)).cloned().collect();
        let near_miss = |error: ReadError| {
            let missing = keys.iter().filter(|key| error.message.contains(&format!("key `{key}` is missing")));
            let typo = unknown.iter().find(|member| did_you_mean(&member.key, missing.clone()).is_some());
            let hint = typo.map(|member| format!("is `{}` a misspelling of it?", *member.key));
            ReadError { hint: hint.or(error.hint), ..error }
        };
        if keys.contains(&UNKNOWN_KEYS) && !unknown.is_empty() {
            given.push(Member::new(UNKNOWN_KEYS, Json::object(unknown.clone())));
        }
        self.map(&given, visitor).map_err(near_miss)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Read<V::Value> {
        self.placed(match &self.json.kind {
            JsonKind::Text(text) => {
                let typed = text.trim().replace([' ', '-'], "_");
                let word = words.iter().copied().find(|word| word.eq_ignore_ascii_case(&typed));
                visitor.visit_enum(word.unwrap_or(text).into_deserializer())
            }
            JsonKind::Object(members) if members.len() == 1 => {
                let entries = members.iter().map(|member| (&**member.key, self.at(&member.value)));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries)))
            }
            _ => self.expected(&format!("one of {}", words.join(", "))),
        })
    }
}
