//! What is in a source that no link has read.

use rustc_hash::FxHashSet;

use super::datum::{Datum, is_empty};
use crate::model::{Json, JsonKind, Member};

/// Parts of the source are told apart by where they lie in memory, as a table's cells may have no other place.
#[derive(Default)]
pub struct Ledger {
    taken: FxHashSet<*const Json>,
    ignored: FxHashSet<*const Json>,
}

impl Ledger {
    pub fn take(&mut self, part: &Json) {
        self.taken.insert(part);
    }

    pub fn has_taken_any(&self) -> bool {
        !self.taken.is_empty()
    }

    pub fn ignore(&mut self, datum: &Datum) {
        match datum {
            Datum::Node(part) => drop(self.ignored.insert(*part)),
            Datum::Many(items) => items.iter().for_each(|item| self.ignore(&item.datum)),
            Datum::Plain(_) => {}
        }
    }

    /// By their paths, in the shapes that fields can take: plain values, lists of those, and rows.
    pub fn leftovers(&self, record: &Json) -> Vec<Member> {
        let mut found = Vec::new();
        self.gather(record, "", &mut found);
        found
    }

    fn is_in(set: &FxHashSet<*const Json>, part: &Json) -> bool {
        set.contains(&std::ptr::from_ref(part))
    }

    fn is_touched(&self, part: &Json) -> bool {
        let mut inner = part.items().iter().chain(part.members().iter().map(|member| &member.value));
        Self::is_in(&self.taken, part) || inner.any(|inner| self.is_touched(inner))
    }

    fn is_done_with(&self, part: &Json) -> bool {
        Self::is_in(&self.taken, part) || Self::is_in(&self.ignored, part) || is_empty(part)
    }

    fn gather(&self, part: &Json, path: &str, found: &mut Vec<Member>) {
        let below = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        let here = if path.is_empty() { "source" } else { path };
        match &part.kind {
            _ if self.is_done_with(part) => {}
            JsonKind::Object(members) => members.iter().for_each(|it| self.gather(&it.value, &below(&it.key), found)),
            JsonKind::Array(items) => {
                let mut left = Vec::new();
                for (place, item) in items.iter().enumerate().filter(|(_, item)| !self.is_done_with(item)) {
                    match item.kind {
                        _ if self.is_touched(item) => self.gather(item, &below(&place.to_string()), found),
                        JsonKind::Object(_) | JsonKind::Array(_) => left.extend(self.as_row(item)),
                        _ => left.push(item.clone()),
                    }
                }
                found.extend((!left.is_empty()).then(|| Member::new(here, Json::array(left))));
            }
            _ => found.push(Member::new(here, part.clone())),
        }
    }

    /// It keeps its name even where that is ignored, so that the log can tell that it was there.
    fn as_row(&self, item: &Json) -> Option<Json> {
        let name =
            item.get("name").filter(|name| name.as_text().is_some()).map(|name| Member::new("name", name.clone()));
        let mut values = self.leftovers(item);
        values.retain(|member| name.as_ref() != Some(member));
        let values = (!values.is_empty()).then(|| Member::new("values", Json::object(values)));
        let row: Vec<_> = name.into_iter().chain(values).collect();
        (!row.is_empty()).then(|| Json::object(row))
    }
}
