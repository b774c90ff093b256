//! All that a name in a formula can mean: fields, columns, properties and tables.

mod build;

use std::{ops::Index, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::field::Field;
use crate::{
    engine::{FieldId, Name, Prop},
    formula::{Fault, Outcome, Table, Value, did_you_mean, fold, same_text},
    model::{FieldKind, ValueType},
};

/// The column that every list has.
pub const NAME: &str = "name";

#[derive(Clone, Debug, Default)]
pub struct Schema {
    fields: Vec<Field>,
    /// The fields that stand in no container or list.
    pub roots: Vec<FieldId>,
    by_id: FxHashMap<Name, FieldId>,
    by_tag: FxHashMap<Name, Vec<FieldId>>,
    /// Declared properties with their defaults.
    pub properties: Vec<(Arc<str>, Value)>,
    pub(super) tables: FxHashMap<Name, Arc<Table>>,
    pub(super) dice: FxHashMap<Name, Value>,
    /// The ids of all choices in the libraries.
    pub(super) choices: FxHashSet<Name>,
    /// The fields that hold the ids of fields without being options that pick them. Known only while renaming.
    pub(super) carriers: Vec<FieldId>,
}

impl Index<FieldId> for Schema {
    type Output = Field;
    #[inline]
    fn index(&self, field: FieldId) -> &Field {
        &self.fields[field.index()]
    }
}

impl Schema {
    /// Changes nothing but what the field is found by. Another that has the id is left with one that no text can name.
    pub(super) fn give_id(&mut self, field: FieldId, id: &str) {
        let old = std::mem::replace(&mut self.fields[field.index()].id, id.into());
        let names = self[field].list.map_or(&mut self.by_id, |list| &mut self.fields[list.index()].columns);
        names.remove(&*fold(&old));
        if let Some(other) = names.insert(Name::new(id), field) {
            let nameless = format!("?{}", other.index());
            names.insert(Name::new(&nameless), other);
            self.fields[other.index()].id = nameless.into();
        }
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = FieldId> + Clone + use<> {
        (0..self.fields.len() as u32).map(FieldId)
    }

    /// A field that is no column, by its id in any case.
    pub fn find(&self, id: &str) -> Option<FieldId> {
        // Most are written as they are compared.
        self.by_id.get(id).or_else(|| self.by_id.get(&*fold(id.trim()))).copied()
    }

    pub fn require(&self, id: &str) -> Outcome<FieldId> {
        self.find(id)
            .ok_or_else(|| Fault::new(format!("no field named `{id}`")).maybe_hint(did_you_mean(id, self.field_ids())))
    }

    pub(super) fn field_ids(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(|field| field.list.is_none()).map(|field| &*field.id)
    }

    pub fn list(&self, id: &str) -> Outcome<FieldId> {
        let found = self.require(id)?;
        let found = self[found].stands_for().unwrap_or(found);
        if self[found].kind == FieldKind::List { Ok(found) } else { Err(Fault::new(format!("`{id}` is not a list"))) }
    }

    /// A list, the list it is derived from, and so on.
    pub fn lineage(&self, list: FieldId) -> impl Iterator<Item = FieldId> + Clone {
        std::iter::successors(Some(list), |&list| self[list].follows)
    }

    /// One of the list's own columns or, for a derived list, one of its source's.
    pub fn column(&self, list: FieldId, id: &str) -> Option<FieldId> {
        let id = fold(id.trim());
        self.lineage(list).find_map(|list| self[list].columns.get(&*id).copied())
    }

    /// All that [`Self::column`] finds, those of the source first.
    pub fn columns(&self, list: FieldId) -> Vec<FieldId> {
        self.few_columns(list).into_vec()
    }

    /// The same, off the heap unless they are many.
    pub(in crate::engine) fn few_columns(&self, list: FieldId) -> smallvec::SmallVec<[FieldId; 16]> {
        let own = |list: FieldId| (list.0 + 1..list.0 + 1 + self[list].columns.len() as u32).map(FieldId);
        if self[list].follows.is_none() {
            return own(list).collect();
        }
        let mut lists: Vec<_> = self.lineage(list).collect();
        lists.reverse();
        let all = lists.into_iter().flat_map(own);
        all.filter(|&column| self.column(list, &self[column].id) == Some(column)).collect()
    }

    pub fn root_ids(&self) -> Vec<&str> {
        self.roots.iter().map(|&field| &*self[field].id).collect()
    }

    pub fn name_column(&self, list: FieldId) -> FieldId {
        self.column(list, NAME).expect("every list has a name column, or follows one that has")
    }

    /// The text field in which an actor's name is written.
    pub fn name_field(&self) -> Option<FieldId> {
        self.find(NAME).filter(|&field| self[field].value_type == Some(ValueType::Text))
    }

    /// The fields and the columns that have a tag.
    pub fn tagged_anywhere(&self, tag: &str) -> Outcome<Vec<FieldId>> {
        let found = self.with_tag(&Name::new(tag));
        if found.is_empty() { self.tagged(tag) } else { Ok(found.to_vec()) }
    }

    pub(in crate::engine) fn with_tag(&self, tag: &Name) -> &[FieldId] {
        self.by_tag.get(tag).map_or(&[], Vec::as_slice)
    }

    pub fn tagged(&self, tag: &str) -> Outcome<Vec<FieldId>> {
        let fields = self.with_tag(&Name::new(tag)).iter().copied();
        let fields: Vec<_> = fields.filter(|&field| self[field].list.is_none()).collect();
        if fields.is_empty() {
            let known = self.fields.iter().flat_map(|field| &field.tags).map(|tag| &**tag);
            return Err(Fault::new(format!("no field has the tag `{tag}`")).maybe_hint(did_you_mean(tag, known)));
        }
        Ok(fields)
    }

    pub fn property(&self, name: &str) -> Option<Prop> {
        self.properties().find(|(known, _)| same_text(known, name)).map(|(_, prop)| prop)
    }

    /// The built-in properties, then the declared ones.
    pub fn properties(&self) -> impl Iterator<Item = (&str, Prop)> + Clone {
        let declared = (0..).zip(&self.properties).map(|(index, (name, _))| (&**name, Prop::Declared(index)));
        Prop::BUILT_IN.into_iter().chain(declared)
    }

    pub fn property_name(&self, prop: Prop) -> &str {
        self.properties().find(|(_, known)| *known == prop).map_or("", |(name, _)| name)
    }

    /// The path under which the Rules layer holds its formula: `ac`, `hp.max`, `gear.total`.
    pub fn formula_path(&self, field: FieldId, prop: Prop) -> String {
        let list = self[field].list.map(|list| &*self[list].id);
        let prop = (prop != Prop::Value).then(|| self.property_name(prop));
        list.into_iter().chain([&*self[field].id]).chain(prop).collect::<Vec<_>>().join(".")
    }
}

pub fn tags(words: &[String]) -> Vec<Name> {
    words.iter().map(|tag| Name::new(tag.trim_start_matches('@'))).collect()
}
