//! Rewriting what names a field, from a schema with its old id to one with its new id.
//!
//! The two schemas differ in nothing else, so a handle means the same field in both. Each text is compiled under the
//! old one to find its mentions, and under the new one to see that they still mean the same.

mod behaviour;
mod carriers;
mod content;
mod kits;
mod scripts;
mod tables;
mod template;

use std::ops::Range;

pub use behaviour::WrittenFormula;
pub use tables::with_table_renamed;

use super::{
    Program, Schema, Scope,
    mentions::{Mention, Reading},
};
use crate::{
    engine::{FieldId, Prop},
    formula::{fold, is_word_char, same_text},
    model::{Diagnostic, Json, JsonKind, Location, Member},
};

pub struct Renaming<'a> {
    program: &'a Program,
    old: Schema,
    new: Schema,
    /// The old and new ids that differ, folded. A text with none of them needs no look.
    ids: Vec<String>,
    /// Each text whose meaning cannot be kept.
    pub obstacles: Vec<Diagnostic>,
}

/// Where each word of a text is.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find(is_word_char)?;
        from = text[start..].find(|letter| !is_word_char(letter)).map_or(text.len(), |length| start + length);
        Some(start..from)
    })
}

/// The stretches are in order and apart.
fn spliced(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in edits {
        result.extend([&text[done..range.start], &new]);
        done = range.end;
    }
    result + &text[done..]
}

/// The text with one word in place of another, whatever it stands for.
pub fn with_word_replaced(text: &str, old: &str, new: &str) -> String {
    spliced(text, words(text).filter(|word| same_text(&text[word.clone()], old)).map(|word| (word, new.to_owned())))
}

/// The value under a key, without adding it.
fn under<'j>(json: &'j mut Json, key: &str) -> Option<&'j mut Json> {
    json.get(key)?;
    json.members_mut().iter_mut().find(|member| **member.key == *key).map(|member| &mut member.value)
}

/// The items of a list, or the one that stands in place of it.
fn items(json: &mut Json) -> &mut [Json] {
    match json.kind {
        JsonKind::Array(_) => json.list_mut(),
        JsonKind::Null => &mut [],
        _ => std::slice::from_mut(json),
    }
}

fn items_under<'j>(json: &'j mut Json, key: &str) -> &'j mut [Json] {
    under(json, key).map(items).unwrap_or_default()
}

fn members(json: &mut Json) -> &mut [Member] {
    if json.members().is_empty() { &mut [] } else { json.members_mut() }
}

fn members_under<'j>(json: &'j mut Json, key: &str) -> &'j mut [Member] {
    under(json, key).map(members).unwrap_or_default()
}

fn text_under<'j>(json: &'j Json, key: &str) -> Option<&'j str> {
    json.get(key)?.as_text()
}

/// Changes a text, or each in a list.
fn change_texts(json: Option<&mut Json>, mut change: impl FnMut(&str, &Location) -> Option<String>) {
    for item in json.map(items).unwrap_or_default() {
        if let Some(new) = item.as_text().and_then(|text| change(text, &item.at)) {
            item.kind = JsonKind::Text(new.into());
        }
    }
}

/// Changes an object's keys. What lay unused under a new key gives way, to `key_2`.
fn change_keys(json: &mut Json, mut change: impl FnMut(&str, &Location) -> Option<String>) {
    let new: Vec<_> = json.members().iter().map(|member| change(&member.key, &member.key.at)).collect();
    if new.iter().all(Option::is_none) {
        return;
    }
    let old = std::mem::take(json.members_mut());
    let is_new = |key: &str| new.iter().flatten().any(|new| same_text(new, key));
    for (member, key) in old.iter().zip(&new) {
        let mut member = member.clone();
        if let Some(key) = key {
            member.key.value = key.as_str().into();
        } else if is_new(&member.key) {
            if member.value.as_list().is_empty() {
                continue;
            }
            let is_free = |key: &String| !is_new(key) && !old.iter().any(|other| same_text(&other.key, key));
            let free = (2..).map(|number| format!("{}_{number}", *member.key)).find(is_free);
            member.key.value = free.unwrap_or_default().into();
        }
        json.members_mut().push(member);
    }
}

impl<'a> Renaming<'a> {
    /// Gives these fields these ids, which no other field or column of the same list may have.
    pub fn new(program: &'a Program, ids: &[(FieldId, String)]) -> Self {
        let mut new = program.schema.clone();
        ids.iter().for_each(|(field, id)| new.give_id(*field, id));
        Self::between(program, program.schema.clone(), new)
    }

    fn between(program: &'a Program, mut old: Schema, mut new: Schema) -> Self {
        old.carriers = carriers::carriers(program);
        new.carriers.clone_from(&old.carriers);
        let changed = old.ids().filter(|&field| old[field].id != new[field].id);
        let ids = changed.flat_map(|field| [&old, &new].map(|schema| fold(&schema[field].id).into_owned())).collect();
        Self { program, old, new, ids, obstacles: Vec::new() }
    }

    fn new_id(&self, field: FieldId) -> Option<String> {
        (self.old[field].id != self.new[field].id).then(|| self.new[field].id.to_string())
    }

    /// The new id of the field, or the column of `list`, that had this one.
    fn id(&self, list: Option<FieldId>, id: &str) -> Option<String> {
        self.new_id(list.map_or_else(|| self.old.find(id), |list| self.old.column(list, id))?)
    }

    fn is_concerned(&self, text: &str) -> bool {
        words(text).any(|word| self.ids.iter().any(|id| same_text(id, &text[word.clone()])))
    }

    /// `None` if the text stays as it is.
    fn text(&mut self, text: &str, at: &Location, reading: Reading) -> Option<String> {
        if !self.is_concerned(text) && !matches!(reading, Reading::Target(_)) {
            return None;
        }
        let (mentions, was_faulty) = self.old.mentions(text, reading);
        let mut sites = Vec::new();
        for same_word in mentions.chunk_by(|a, b| a.span == b.span) {
            let Some(&Mention { span, field }) =
                same_word.iter().find(|it| self.new_id(it.field).is_some()).or(same_word.first())
            else {
                continue;
            };
            let (id, is_renamed) = (self.old[field].id.clone(), self.new_id(field).is_some());
            let is_it = |word: &Range<usize>| span.range().contains(&word.start) && same_text(&text[word.clone()], &id);
            match words(text).find(is_it) {
                Some(word) if same_word.len() == 1 => sites.push((word, field)),
                Some(word) if is_renamed => {
                    let cause = format!("in `{text}`, `{id}` stands for the columns of that name in several lists");
                    self.obstacles.push(Diagnostic::error(at, cause).hint("make it name one list first"));
                    sites.push((word, field));
                }
                None if is_renamed => {
                    let cause = format!("`{text}` finds `{id}` by the id of an option");
                    self.obstacles.push(Diagnostic::error(at, cause).hint("let that option choose among fields first"));
                }
                _ => {}
            }
        }
        // A field that a column or a named value would now hide is still reached through `sheet`.
        let written = |through_sheet: bool| {
            let edit = |(word, field): &(Range<usize>, FieldId)| {
                let id = self.new_id(*field).unwrap_or_else(|| text[word.clone()].to_owned());
                let is_bare = self.old[*field].list.is_none() && !text[..word.start].ends_with(['.', '\'', '"']);
                let sheet = if through_sheet && is_bare && self.is_concerned(&id) { "sheet." } else { "" };
                (word.clone(), format!("{sheet}{id}"))
            };
            spliced(text, sites.iter().map(edit))
        };
        let means_the_same = |new: &String| {
            let now = self.new.mentions(new, reading).0;
            let mut rest = now.iter();
            // A name that meant nothing may well come to mean the field.
            (was_faulty || now.len() == mentions.len())
                && mentions.iter().all(|old| rest.any(|it| it.field == old.field))
        };
        let (found, plain) = ([false, true].into_iter().map(written).find(means_the_same), written(false));
        if found.is_none() {
            let cause = format!("the new id means something else in `{text}`");
            self.obstacles.push(Diagnostic::error(at, cause).hint("choose another id"));
        }
        Some(found.unwrap_or(plain)).filter(|new| new != text)
    }

    fn read(&mut self, json: Option<&mut Json>, reading: Reading) {
        // A list in place of a formula is plain values.
        let json = json.filter(|json| json.items().is_empty() || matches!(reading, Reading::Path(_)));
        change_texts(json, |text, at| self.text(text, at, reading));
    }

    fn formula(&mut self, json: Option<&mut Json>, scope: Scope) {
        self.read(json, Reading::Formula(scope, &[]));
    }

    fn path(&mut self, json: Option<&mut Json>) {
        self.read(json, Reading::Path(None));
    }

    fn path_keys(&mut self, json: &mut Json) {
        change_keys(json, |key, at| self.text(key, at, Reading::Path(None)));
    }

    /// Texts that are each the id of a field, or of a column of `list`.
    fn plain_ids(&self, json: Option<&mut Json>, list: Option<FieldId>) {
        change_texts(json, |id, _| self.id(list, id));
    }

    /// For a formula that yields the ids of fields: those in quotes that can be picked, by a tag or from `among`.
    fn quoted_ids(&self, json: Option<&mut Json>, among: &[FieldId]) {
        let is_list = json.as_ref().is_some_and(|json| !json.items().is_empty());
        change_texts(json, |text, _| {
            let is_quoted = |word: &Range<usize>| {
                is_list || (text[..word.start].ends_with(['\'', '"']) && text[word.end..].starts_with(['\'', '"']))
            };
            let new_id = |id: &str| {
                self.new_id(
                    self.old.find(id).filter(|field| among.contains(field) || !self.old[*field].tags.is_empty())?,
                )
            };
            Some(spliced(
                text,
                words(text).filter(is_quoted).filter_map(|word| Some((word.clone(), new_id(&text[word])?))),
            ))
        });
    }

    fn holds_ids(&self, field: FieldId) -> bool {
        self.old[field].chooses_fields() || self.old.carriers.contains(&field)
    }

    /// Whether the path names a value that is the id of a field.
    fn holds_fields(&self, path: &str, own: Option<FieldId>) -> bool {
        let cell = self.old.cell_path(path, own, None).and_then(|cell| self.old.behind(cell));
        cell.is_ok_and(|cell| cell.prop == Prop::Value && self.holds_ids(cell.field))
    }

    fn list_under(&self, json: &Json, key: &str) -> Option<FieldId> {
        self.old.list(text_under(json, key)?).ok()
    }
}
