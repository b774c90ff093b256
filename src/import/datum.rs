//! What a conversion's paths and formulas yield: parts of the source, plain values, or lists of both.

use std::rc::Rc;

use crate::{
    formula::{Value, same_text},
    model::{Json, JsonKind},
};

#[derive(Clone, Debug)]
pub enum Datum<'s> {
    /// It stays a part of the source until its value is needed, so that what was never needed can be told.
    Node(&'s Json),
    Plain(Value),
    Many(Rc<[Item<'s>]>),
}

/// One of several, with its key in an object or its place in a list.
#[derive(Clone, Debug)]
pub struct Item<'s> {
    pub key: Value,
    pub datum: Datum<'s>,
}

impl<'s> From<Datum<'s>> for Item<'s> {
    fn from(datum: Datum<'s>) -> Self {
        Self { key: Value::Blank, datum }
    }
}

impl<'s> FromIterator<Item<'s>> for Datum<'s> {
    fn from_iter<I: IntoIterator<Item = Item<'s>>>(items: I) -> Self {
        Self::Many(items.into_iter().collect())
    }
}

impl<'s> Datum<'s> {
    pub const BLANK: Self = Self::Plain(Value::Blank);

    /// Nothing, empty text, or a list or an object with nothing else in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Node(json) => is_empty(json),
            Self::Plain(value) => value.items().iter().all(is_nothing),
            Self::Many(items) => items.iter().all(|item| item.datum.is_empty()),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Many(_) | Self::Plain(Value::List(_)) | Self::Node(Json { kind: JsonKind::Array(_), .. }))
    }

    /// A list's items. A blank has none, and anything else is its own only item.
    pub fn items(&self) -> Vec<Item<'s>> {
        let numbered = |(place, datum)| Item { key: Value::from(place as i64), datum };
        match self {
            Self::Node(json) => json.as_list().iter().map(Self::Node).enumerate().map(numbered).collect(),
            Self::Plain(value) => value.items().iter().cloned().map(Self::Plain).enumerate().map(numbered).collect(),
            Self::Many(items) => items.to_vec(),
        }
    }

    /// An object's values, or a list's items.
    pub fn members(&self) -> Vec<Item<'s>> {
        match self {
            Self::Node(json) if matches!(json.kind, JsonKind::Object(_)) => {
                let members = json.members().iter();
                members
                    .map(|it| Item { key: Value::Text(it.key.value.clone()), datum: Self::Node(&it.value) })
                    .collect()
            }
            _ if self.is_list() => self.items(),
            _ => Vec::new(),
        }
    }

    /// An object's value; a list's item by its number from 0; or, in one list, what each item has under the key.
    pub fn member(&self, key: &str) -> Self {
        match (self, key.parse::<usize>()) {
            (Self::Node(json), _) if !self.is_list() => under(json, key).map_or(Self::BLANK, Self::Node),
            (Self::Node(json), Ok(place)) => json.items().get(place).map_or(Self::BLANK, Self::Node),
            _ if !self.is_list() => Self::BLANK,
            (_, Ok(place)) => self.items().into_iter().nth(place).map_or(Self::BLANK, |item| item.datum),
            _ => self.items().iter().flat_map(|item| item.datum.member(key).items()).collect(),
        }
    }

    /// What a path leads to: keys and numbers between dots, `*` for every member, and `**` for all at any depth.
    pub fn follow(&self, path: &str) -> Self {
        let (mut datum, mut rest, mut is_spread, mut went_deep) = (self.clone(), Some(path), false, false);
        while let Some(path) = rest {
            let step = &path[..datum.step_length(path)];
            let each = if is_spread { datum.items() } else { vec![datum.clone().into()] };
            datum = match step {
                "*" if !datum.has_key(step) => each.iter().flat_map(|item| item.datum.members()).collect(),
                // A second one would find nothing new, and all of it many times over.
                "**" if went_deep => datum,
                "**" => each.into_iter().flat_map(Item::with_all_inside).collect(),
                _ if is_spread => {
                    each.iter().map(|item| Item { datum: item.datum.member(step), ..item.clone() }).collect()
                }
                _ => datum.member(step),
            };
            is_spread |= step.starts_with('*') && matches!(datum, Self::Many(_));
            went_deep |= step == "**";
            rest = path[step.len()..].strip_prefix('.');
        }
        datum
    }

    /// Headers and the names of a form's fields have dots of their own, so the longest key that is there counts.
    fn step_length(&self, path: &str) -> usize {
        const MOST_DOTS: usize = 32;
        let ends = || path.match_indices('.').map(|(at, _)| at).take(MOST_DOTS);
        let is_key = |&end: &usize| self.has_key(&path[..end]);
        let longest = Some(path.len()).filter(is_key).or_else(|| ends().filter(is_key).last());
        longest.or_else(|| ends().next()).unwrap_or(path.len())
    }

    fn has_key(&self, key: &str) -> bool {
        matches!(self, Self::Node(json) if json.as_list().iter().any(|item| under(item, key).is_some()))
    }
}

impl Item<'_> {
    fn with_all_inside(self) -> Vec<Self> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(item) = found.get(next) {
            let inner = item.datum.members();
            found.extend(inner);
            next += 1;
        }
        found
    }
}

/// A key as it is written, else whatever its case and the spaces around it.
fn under<'s>(object: &'s Json, key: &str) -> Option<&'s Json> {
    let loosely = || object.members().iter().find(|member| same_text(member.key.trim(), key.trim()));
    object.get(key).or_else(|| loosely().map(|member| &member.value))
}

pub fn is_empty(json: &Json) -> bool {
    match &json.kind {
        JsonKind::Null => true,
        JsonKind::Text(text) => text.trim().is_empty(),
        JsonKind::Array(items) => items.iter().all(is_empty),
        JsonKind::Object(members) => members.iter().all(|member| is_empty(&member.value)),
        JsonKind::Bool(_) | JsonKind::Number(_) => false,
    }
}

fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.trim().is_empty(),
        Value::List(items) => items.iter().all(is_nothing),
        value => value.is_blank(),
    }
}

/// The single values in one, however its lists nest, without the empty ones.
pub fn singles(value: &Value) -> Vec<Value> {
    match value {
        Value::List(items) => items.iter().flat_map(singles).collect(),
        value if is_nothing(value) => Vec::new(),
        value => vec![value.clone()],
    }
}
