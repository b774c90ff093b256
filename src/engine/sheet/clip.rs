//! Rows as they travel between characters, and rows that no longer lean on their library entry.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Arrival, Own, RowImage, Sheet, Stored};
use crate::{
    bundle::read,
    engine::{Entry, FieldId, Place, Program, Prop, program::NAME},
    formula::{RowId, Value, same_text},
    model::{Diagnostic, FieldKind, Json, JsonKind, Member, RowSpec, Sourced},
};

/// What a character keeps by path travels among the row's `values`: `total#override`, `uses.max`, `weight#note`.
/// A template with no place for it then keeps it with the row, like any unknown value.
const OVERRIDE: &str = "#override";
const NOTE: &str = "#note";

impl Sheet {
    /// All that makes a row what it is, whether it is the player's own, granted or derived. `giving` says which of
    /// its grants gives a cell its value.
    pub fn clipped(&self, row: RowId, giving: &impl Fn(Place) -> usize) -> RowSpec {
        let sources = self.sources(row);
        let base = sources.last().unwrap_or(row);
        let mut spec = self.row_spec(base);
        let granted = |cell: Place| {
            Some(Member::new(&self.program[cell.field].id, self.granted_value(cell, giving(cell))?.into()))
        };
        let mut values = Vec::new();
        if self.row(base).grant().is_some() {
            values.extend(self.cells(base).filter_map(granted));
        }
        lay_over(&mut values, spec.values.members());
        for place in self.cells(row).map(|place| self.locate(place)) {
            if place.row != Some(base) {
                lay_over(&mut values, self.value_member(place).as_slice());
            }
            let whole = if self.is_row(place) { self.row_place(base) } else { place };
            lay_over(&mut values, &self.by_path_members(whole));
            lay_over(&mut values, &self.by_path_members(place));
        }
        spec.values = if values.is_empty() { Json::default() } else { Json::object(values) };
        spec.entry = self.entry(base).map(|entry| entry.id.to_string().into()).or(spec.entry);
        spec.rows = self.row(row).children.iter().map(|&child| self.clipped(child, giving).into()).collect();
        spec
    }

    fn by_path_members(&self, place: Place) -> Vec<Member> {
        let Some(stored) = self.stored(place) else { return Vec::new() };
        let (field, is_row) = (&self.program[place.field], self.is_row(place));
        let member = |suffix: &str, value: &Value| {
            Member::new(&format!("{}{suffix}", if is_row { "" } else { &field.id }), value.into())
        };
        let by_hand = stored.value.iter().filter(|_| field.kind.is_computed()).map(|value| member(OVERRIDE, value));
        let switches = stored.switches.iter().filter(|(prop, _)| !(is_row && *prop == Prop::Active));
        let switches = switches.map(|(prop, value)| member(&format!(".{}", self.program.property_name(*prop)), value));
        by_hand.chain(switches).chain(stored.note.clone().map(|note| member(NOTE, &Value::Text(note)))).collect()
    }

    /// A clipped row, ready to be inserted. What does not fit the list is reported and kept.
    pub fn pasted_row(
        &mut self,
        list: FieldId,
        spec: &Sourced<RowSpec>,
        granted: FxHashSet<RowId>,
        problems: &mut Vec<Diagnostic>,
    ) -> RowImage {
        let (program, mut spec) = (self.program.clone(), spec.clone());
        let mut lifted = Vec::new();
        lift(&program, list, &mut spec.value, &mut lifted);
        let mut image = self.new_row(list, &spec, Arrival::Pasted, granted, problems);
        lower(&mut image, &mut lifted.into_iter());
        image
    }
}

/// One of the things that a character keeps by path.
enum ByPath {
    Value(Value),
    Switch(Prop, Value),
    Note(Arc<str>),
}

/// Takes those that this list has a place for out of each row's `values`, depth first.
fn lift(program: &Program, list: FieldId, spec: &mut RowSpec, lifted: &mut Vec<Vec<(FieldId, ByPath)>>) {
    let (mut left, mut taken) = (Vec::new(), Vec::new());
    for member in spec.values.members() {
        match by_path(program, list, member) {
            Some(found) => taken.push(found),
            None => left.push(member.clone()),
        }
    }
    if !taken.is_empty() {
        spec.values = Json::object(left);
    }
    lifted.push(taken);
    spec.rows.iter_mut().for_each(|inner| lift(program, list, &mut inner.value, lifted));
}

fn by_path(program: &Program, list: FieldId, member: &Member) -> Option<(FieldId, ByPath)> {
    let (column, suffix) = member.key.split_at(member.key.find(['#', '.'])?);
    let field = if column.is_empty() { list } else { program.column(list, column)? };
    let (kind, value) = (program[field].kind, member.value.to_value().filter(|value| !value.is_blank())?);
    let found = match suffix {
        NOTE => ByPath::Note(member.value.as_text()?.into()),
        OVERRIDE if kind.has_value() && kind != FieldKind::Alias => {
            ByPath::Value(program.accept_stored(field, value).ok()?)
        }
        _ => {
            let prop = program.property(suffix.strip_prefix('.')?).filter(|prop| *prop != Prop::Value)?;
            (kind != FieldKind::Alias || prop.is_own()).then_some(())?;
            ByPath::Switch(prop, program.accept_switch(prop, value).ok()?)
        }
    };
    Some((field, found))
}

fn lower(image: &mut RowImage, lifted: &mut impl Iterator<Item = Vec<(FieldId, ByPath)>>) {
    for (field, found) in lifted.next().unwrap_or_default() {
        let index = image.stored.iter().position(|(known, _)| *known == field).unwrap_or_else(|| {
            image.stored.push((field, Stored::default()));
            image.stored.len() - 1
        });
        let stored = &mut image.stored[index].1;
        match found {
            ByPath::Value(value) => (stored.value, stored.unread) = (Some(value), None),
            ByPath::Switch(prop, value) => stored.set_switch(prop, Some(value)),
            ByPath::Note(note) => stored.note = Some(note),
        }
    }
    image.children.iter_mut().for_each(|child| lower(child, lifted));
}

fn lay_over(base: &mut Vec<Member>, over: &[Member]) {
    for member in over {
        match base.iter_mut().find(|old| same_text(&old.key, &member.key)) {
            Some(old) => *old = member.clone(),
            None => base.push(member.clone()),
        }
    }
}

/// The row with all that it takes from its entry written into it.
pub fn written_out(row: &RowSpec, entry: &RowSpec) -> RowSpec {
    // Going through JSON brings along every key that a row can have, those unknown to this program too.
    let entry = Json::of(&RowSpec { id: None, with: None, rows: Vec::new(), ..entry.clone() });
    let is_named = row.values.members().iter().any(|member| same_text(&member.key, NAME));
    let mut members: Vec<Member> =
        entry.members().iter().filter(|m| !(is_named && **m.key == *NAME)).cloned().collect();
    for member in Json::of(&RowSpec { rows: Vec::new(), ..row.clone() }).members() {
        let value = match (entry.get(&member.key), &member.value.kind) {
            (Some(old), JsonKind::Array(items)) => Json::array([old.items(), items].concat()),
            (Some(old), JsonKind::Object(over)) => {
                let mut merged = old.members().to_vec();
                lay_over(&mut merged, over);
                Json::object(merged)
            }
            _ => member.value.clone(),
        };
        lay_over(&mut members, &[Member::new(&member.key, value)]);
    }
    match read::<RowSpec>(&Json::object(members), &mut Vec::new()) {
        Ok(whole) => RowSpec { entry: None, rows: row.rows.clone(), ..whole },
        Err(_) => row.clone(),
    }
}

impl Sheet {
    /// A copy in which the player's rows stand on their own wherever `is_lost` says that their entry is going.
    pub fn without_entries(&self, is_lost: impl Fn(FieldId, &Entry) -> bool) -> Self {
        let mut copy = self.clone();
        for row in (0..self.rows.len()).map(RowId::new).filter(|&row| self.row(row).placed) {
            let list = self.row(row).list;
            let Some(entry) = self.entry(row).filter(|entry| is_lost(list, entry)) else { continue };
            let spec = written_out(&RowSpec { rows: Vec::new(), ..self.row_spec(row) }, &entry.spec);
            let (own, parts): (Arc<Own>, _) = copy.parts_of(list, &spec.into());
            copy.set_own(row, own);
            for (field, new) in parts {
                let place = Place::in_row(field, row);
                let old = self.stored(place).cloned().unwrap_or_default();
                let mut new = Stored { note: old.note, ..new };
                old.switches.into_iter().for_each(|(prop, value)| new.set_switch(prop, Some(value)));
                copy.store(place, new);
            }
        }
        copy
    }
}
