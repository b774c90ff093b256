//! The way to a value inside [`Json`], and changing what is there.

use std::{fmt, sync::Arc};

use super::{Json, JsonKind, Location, Member};
use crate::formula::same_text;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum JsonStep {
    /// It is matched without regard to case.
    Key(Arc<str>),
    Index(usize),
}

/// The default is the whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct JsonPath(pub Vec<JsonStep>);

impl JsonPath {
    /// Its first steps, or all of them if it has fewer.
    pub fn first(&self, steps: usize) -> Self {
        Self(self.0.iter().take(steps).cloned().collect())
    }

    /// The path of one key at the top.
    pub fn of(key: &str) -> Self {
        Self::default().key(key)
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(JsonStep::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(JsonStep::Index(index))
    }

    fn then(&self, step: JsonStep) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// For an item of a list: the list, and the item's index.
    pub fn in_list(&self) -> Option<(Self, usize)> {
        match self.0.split_last()? {
            (JsonStep::Index(index), list) => Some((Self(list.to_vec()), *index)),
            (JsonStep::Key(_), _) => None,
        }
    }

    /// Its keys, the innermost first.
    pub fn keys_outward(&self) -> impl Iterator<Item = &str> {
        self.0.iter().rev().filter_map(|step| if let JsonStep::Key(key) = step { Some(&**key) } else { None })
    }

    /// Whether it is `other`, or leads into it.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    /// Where what it leads to is once the item at `gone` has left its list.
    pub fn after_removing(&self, gone: &Self) -> Self {
        let mut path = self.clone();
        if let Some((list, gone)) = gone.in_list().filter(|(list, _)| self.starts_with(list))
            && let Some(JsonStep::Index(index)) = path.0.get_mut(list.0.len())
            && *index > gone
        {
            *index -= 1;
        }
        path
    }
}

/// `actions[2].label`
impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, step)| match step {
            JsonStep::Key(key) => write!(f, "{}{key}", if at == 0 { "" } else { "." }),
            JsonStep::Index(index) => write!(f, "[{index}]"),
        })
    }
}

impl Json {
    /// The id of an item, which may be all that is written of it.
    pub fn id(&self) -> Option<&str> {
        self.as_text().or_else(|| self.get("id")?.as_text())
    }

    pub fn find(&self, path: &JsonPath) -> Option<&Self> {
        path.0.iter().try_fold(self, |json, step| match step {
            JsonStep::Key(key) => json.member(key),
            JsonStep::Index(index) => json.as_list().get(*index),
        })
    }

    /// Like [`Self::get`], without regard to case.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.members().iter().find(|member| same_text(&member.key, key)).map(|member| &member.value)
    }

    /// Its items, where one item may stand in place of a list of it.
    pub fn as_list(&self) -> &[Self] {
        match &self.kind {
            JsonKind::Array(items) => items,
            JsonKind::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// An item of the list under this key, with the bare word that may stand for it written out.
    pub fn written_out(&self, list: &str) -> Self {
        let key = if matches!(list, "children" | "marks") { "field" } else { "id" };
        match self.kind {
            JsonKind::Text(_) | JsonKind::Number(_) => {
                Self { at: self.at.clone(), ..Self::object(vec![Member::new(key, self.clone())]) }
            }
            _ => self.clone(),
        }
    }

    /// The way to the innermost value that was read from around this place.
    pub fn path_to(&self, place: &Location) -> Option<JsonPath> {
        let members = self.members().iter().map(|member| (JsonStep::Key(member.key.value.clone()), &member.value));
        let items = self.items().iter().enumerate().map(|(index, item)| (JsonStep::Index(index), item));
        let inner = members.chain(items).find_map(|(step, json)| Some([vec![step], json.path_to(place)?.0].concat()));
        inner.map(JsonPath).or_else(|| self.at.holds(place).then(JsonPath::default))
    }

    /// The value at a path, with the objects on the way to it made if need be. `None` past the end of a list.
    pub fn reach(&mut self, path: &JsonPath) -> Option<&mut Self> {
        let (mut json, mut list) = (self, "");
        for step in &path.0 {
            json = match step {
                JsonStep::Key(key) => {
                    *json = std::mem::take(json).into_object(list);
                    list = key;
                    json.entry(&Member::new(key, Self::default()))
                }
                JsonStep::Index(index) => json.list_mut().get_mut(*index)?,
            };
        }
        Some(json)
    }

    fn into_object(self, list: &str) -> Self {
        if matches!(self.kind, JsonKind::Object(_)) { self } else { self.written_out(list) }
    }

    /// Takes out the key or the item at a path.
    pub fn take(&mut self, path: &JsonPath) -> Option<Self> {
        let taken = self.find(path)?.clone();
        match path.0.split_last() {
            None => *self = Self::default(),
            Some((last, above)) => match (last, self.reach(&JsonPath(above.to_vec()))?) {
                (JsonStep::Key(key), object) => object.members_mut().retain(|member| !same_text(&member.key, key)),
                (JsonStep::Index(index), list) => drop(list.list_mut().remove(*index)),
            },
        }
        Some(taken)
    }

    /// The value under this member's key, which is added as `null` if it is new.
    pub fn entry(&mut self, like: &Member) -> &mut Self {
        let members = self.members_mut();
        let at = members.iter().position(|member| same_text(&member.key, &like.key)).unwrap_or(members.len());
        if at == members.len() {
            let value = Self { kind: JsonKind::Null, at: like.value.at.clone() };
            members.push(Member { key: like.key.clone(), value });
        }
        &mut members[at].value
    }

    /// Anything but an object becomes an empty one.
    pub fn members_mut(&mut self) -> &mut Vec<Member> {
        if !matches!(self.kind, JsonKind::Object(_)) {
            self.kind = JsonKind::Object(Arc::default());
        }
        let JsonKind::Object(members) = &mut self.kind else { unreachable!("it was just made an object") };
        Arc::make_mut(members)
    }

    /// The items of [`Self::as_list`].
    pub fn list_mut(&mut self) -> &mut Vec<Self> {
        if !matches!(self.kind, JsonKind::Array(_)) {
            self.kind = JsonKind::Array(self.as_list().to_vec().into());
        }
        let JsonKind::Array(items) = &mut self.kind else { unreachable!("it was just made a list") };
        Arc::make_mut(items)
    }
}
