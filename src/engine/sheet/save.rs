//! A sheet back into content, in an order that depends only on what it stores.

use super::{Own, Sheet, Stored};
use crate::{
    bundle::Media,
    engine::{FieldId, Place, Prop},
    formula::{RowId, Value},
    model::{Content, FieldKind, Json, Member, PackageChoice, RowSpec, Sourced, numbered},
};

impl Sheet {
    pub fn content(&self) -> Content {
        let (program, mut content) = (&self.program, self.rest.clone());
        let mut values = Vec::new();
        for field in program.ids().filter(|&field| program[field].list.is_none()) {
            if program[field].kind != FieldKind::List {
                values.extend(self.value_member(field.into()));
                continue;
            }
            if let Some(rows) = self.list(field).filter(|rows| !rows.roots.is_empty()) {
                values.push(Member::new(&program[field].id, Json::of(&self.row_specs(&rows.roots))));
            }
            let changes = self.changes(field);
            if !changes.is_empty() {
                content.row_changes.entry(program[field].id.to_string()).or_default().splice(0..0, changes);
            }
        }
        content.values = beside_unread(values, &content.values);
        content.modifiers = self.loose.spec.modifiers.clone();

        let (mut overrides, mut switches, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (&place, stored) in &self.stored {
            let member = |prop, value: &Value| Member::new(&self.path(place, prop), value.into());
            overrides.extend(
                stored.value.iter().filter(|_| program[place.field].kind.is_computed()).map(|v| member(Prop::Value, v)),
            );
            notes.extend(stored.note.clone().map(|note| member(Prop::Value, &Value::Text(note))));
            // A row's own file entry says whether it is active.
            let apart = stored.switches.iter().filter(|(prop, _)| !(self.is_row(place) && *prop == Prop::Active));
            switches.extend(apart.map(|(prop, value)| member(*prop, value)));
        }
        let of_modifiers = self.modifier_switches.iter();
        switches.extend(
            of_modifiers.map(|((id, prop), value)| Member::new(&format!("#{id}.{}", prop.name()), value.into())),
        );
        for (saved, mut members) in
            [(&mut content.overrides, overrides), (&mut content.switches, switches), (&mut content.notes, notes)]
        {
            members.sort_by(|a, b| a.key.value.cmp(&b.key.value));
            if !members.is_empty() {
                *saved = with_unread(members, saved);
            }
        }
        content
    }

    /// The content with each linked row's file named anew, for a copy in another folder.
    pub fn content_relinked(&self, rename: impl Fn(&str) -> String) -> Content {
        if self.rows.iter().all(|row| row.own.spec.sheet.is_none()) {
            return self.content();
        }
        let mut copy = self.clone();
        for row in copy.rows.iter_mut().filter(|row| row.own.spec.sheet.is_some()) {
            let spec = RowSpec { sheet: row.own.spec.sheet.as_deref().map(&rename), ..row.own.spec.clone() };
            row.own = Own { spec, ..Own::default() }.into();
        }
        copy.content()
    }

    /// The attached files that the content still names.
    pub fn used_media(&self) -> Media {
        // Searching the text also keeps the pictures of fields that the template has lost.
        let text = if self.media.is_empty() { String::new() } else { Json::of(&self.content()).to_string() };
        let is_used = |name: &str| text.contains(&Json::from(name).to_string());
        self.media.iter().filter(|(name, _)| is_used(name)).map(|(name, bytes)| (name.clone(), bytes.clone())).collect()
    }

    /// What rows hold for columns that their list does not have, each with that list.
    pub fn unread_cells(&self) -> impl Iterator<Item = (FieldId, &Member)> {
        self.rows.iter().flat_map(|row| row.own.spec.values.members().iter().map(|member| (row.list, member)))
    }

    pub(super) fn value_member(&self, place: Place) -> Option<Member> {
        let field = &self.program[place.field];
        let json = match self.stored(place).filter(|_| !field.kind.is_computed())? {
            Stored { unread: Some(json), .. } => json.clone(),
            Stored { value, chosen, unknown, .. } if !chosen.is_empty() || !unknown.is_null() => {
                let id =
                    value.as_ref().or(self.brought_value(place)).or(self.program.default(place.field, Prop::Value));
                let id = id.map(Value::to_string).unwrap_or_default();
                Json::of(&PackageChoice { id, chosen: chosen.clone(), unknown: unknown.clone() })
            }
            Stored { value, .. } => value.as_ref()?.into(),
        };
        Some(Member::new(&field.id, json))
    }

    fn row_specs(&self, rows: &[RowId]) -> Vec<Sourced<RowSpec>> {
        rows.iter().map(|&row| self.row_spec(row).into()).collect()
    }

    pub fn row_spec(&self, id: RowId) -> RowSpec {
        let row = self.row(id);
        let whole = self.stored(self.row_place(id));
        let name_column = self.program.name_column(row.list);
        let mut name = None;
        let mut values = Vec::new();
        for (place, member) in self.cells(id).skip(1).filter_map(|place| Some((place, self.value_member(place)?))) {
            match member.value.as_text() {
                Some(text) if place.field == name_column => name = Some(text.to_owned()),
                _ => values.push(member),
            }
        }
        let unread = &row.own.spec.values;
        RowSpec {
            id: Some(row.id.to_string()),
            name,
            active: whole.and_then(|stored| stored.switch(Prop::Active)).map(Value::truthy),
            values: if values.is_empty() { unread.clone() } else { beside_unread(values, unread) },
            chosen: whole.map(|stored| stored.chosen.clone()).unwrap_or_default(),
            rows: self.row_specs(&row.children),
            ..row.own.spec.clone()
        }
    }

    fn changes(&self, list: FieldId) -> Vec<Sourced<RowSpec>> {
        let mut slots: Vec<_> =
            self.slots.get(&list).into_iter().flatten().filter(|(_, row)| !self.row(**row).placed).collect();
        slots.sort();
        let specs = slots.into_iter().map(|(id, &row)| RowSpec { id: Some(id.to_string()), ..self.row_spec(row) });
        specs.filter(|spec| *spec != RowSpec { id: spec.id.clone(), ..RowSpec::default() }).map(Sourced::from).collect()
    }
}

/// What could not be read goes last, unless something that could has taken its key.
fn with_unread(mut members: Vec<Member>, unread: &Json) -> Json {
    let free = unread.members().iter().filter(|old| !members.iter().any(|member| member.key == old.key));
    members.extend(free.cloned().collect::<Vec<_>>());
    Json::object(members)
}

/// The same for values, of which none may be lost: one whose key is taken gets another.
fn beside_unread(mut members: Vec<Member>, unread: &Json) -> Json {
    let read = members.len();
    for old in unread.members() {
        let is_taken = |key: &str| members[..read].iter().any(|member| **member.key == *key);
        let mut keys = numbered(format!("{}_unread", *old.key), '_');
        let free = is_taken(&old.key).then(|| keys.find(|key| !is_taken(key) && unread.get(key).is_none())).flatten();
        members.push(free.map_or_else(|| old.clone(), |key| Member::new(&key, old.value.clone())));
    }
    Json::object(members)
}
