//! The entries of one list as the cells of a grid.

use crate::{
    app::{
        configure::{
            drafts::Checked,
            form::{Cells, Column, Faults, Typed, offers::free_id, read_cell, written},
        },
        formula_box::Remark,
    },
    bundle::{Amendment, Part},
    engine::{FieldId, Prop, State, label_from},
    formula::{Value, fold, slug},
    model::{FieldKind, Json, JsonPath, ValueType},
};

pub struct Entries<'a> {
    state: &'a State,
    at: &'a JsonPath,
    /// The index of the entry on each line.
    shown: &'a [usize],
    faults: &'a Faults,
    /// The name, then one for each of `fields`.
    columns: Vec<Column>,
    fields: Vec<FieldId>,
    list: Option<FieldId>,
}

pub fn name_of(entry: &Json) -> String {
    let name = entry.get("name").or_else(|| entry.get("values")?.member("name"));
    name.map_or_else(|| label_from(entry.id().unwrap_or_default()).to_string(), written)
}

/// Folded, as ids are compared.
pub fn id_of(entry: &Json) -> String {
    entry.id().map_or_else(|| slug(&name_of(entry)), |id| fold(id).into_owned())
}

/// An id from a name, that none of `taken` has.
pub fn new_id(name: &str, taken: &[String]) -> String {
    let wanted = Some(slug(name)).filter(|id| !id.is_empty()).unwrap_or_else(|| "entry".to_owned());
    free_id(&wanted, |id| taken.iter().any(|own| own == id))
}

impl<'a> Entries<'a> {
    pub fn new(state: &'a State, at: &'a JsonPath, shown: &'a [usize], faults: &'a Faults) -> Self {
        let program = state.program();
        let list = at.keys_outward().next().and_then(|list| program.list(list).ok());
        let mut fields = list.map(|list| program.columns(list)).unwrap_or_default();
        fields.retain(|&column| {
            program.check_stored(column).is_ok() && list.map(|list| program.name_column(list)) != Some(column)
        });
        let column = |&column: &FieldId| {
            let field = &program[column];
            let least: f32 = match (field.kind, field.value_type) {
                (FieldKind::Text, _) => 200.0,
                (FieldKind::Option | FieldKind::Package, _) | (_, Some(ValueType::Text | ValueType::Date)) => 110.0,
                _ => 72.0,
            };
            let width = least.max(field.label.chars().count() as f32 * 7.0 + 14.0).min(200.0);
            let is_tick = field.value_type == Some(ValueType::Bool);
            Column { id: field.id.to_string(), title: field.label.to_string(), width, is_tick }
        };
        let name = Column { id: "name".to_owned(), title: "Name".to_owned(), width: 170.0, is_tick: false };
        let columns = [name].into_iter().chain(fields.iter().map(column)).collect();
        Self { state, at, shown, faults, columns, fields, list }
    }

    fn all(&self) -> &[Json] {
        self.state.program().template.json(&Part::Library).find(self.at).map_or(&[], Json::as_list)
    }

    /// The id that the engine has given to an entry that states none.
    fn implied_id(&self, index: usize) -> Option<Json> {
        let (entry, known) = (&self.all()[index], self.state.program().entries(self.list?));
        let known = known.iter().find(|known| entry.id().is_none() && known.spec.at.same_as(&entry.at))?;
        Some((*known.id).into())
    }
}

impl Cells for Entries<'_> {
    fn noun(&self) -> &str {
        "entry"
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn count(&self) -> usize {
        self.shown.len()
    }

    fn text(&self, row: usize, column: usize) -> String {
        let entry = &self.all()[self.shown[row]];
        let Some(field) = column.checked_sub(1).map(|at| self.fields[at]) else { return name_of(entry) };
        let value = entry.get("values").and_then(|values| values.member(&self.columns[column].id));
        if !self.columns[column].is_tick {
            return value.map(written).unwrap_or_default();
        }
        let program = self.state.program();
        let given = value.and_then(|value| program.accept_json(field, value).ok());
        match given.as_ref().or(program.default(field, Prop::Value)).map(Value::truthy) {
            Some(true) => "yes".to_owned(),
            Some(false) if given.is_some() => "no".to_owned(),
            _ => String::new(),
        }
    }

    fn is_faulty(&self, row: usize) -> bool {
        self.faults.any_in(&self.at.index(self.shown[row]))
    }

    fn write(&self, row: usize, lines: &[Typed]) -> Checked {
        let put = |at: JsonPath, value| Amendment::Put { part: Part::Library, at, value };
        let (mut amendments, mut ids) = (Vec::new(), self.all().iter().map(id_of).collect::<Vec<_>>());
        for (row, typed) in (row..).zip(lines) {
            let name = typed.iter().find(|(column, _)| *column == 0).map(|(_, name)| name.as_str());
            let at = self.at.index(self.shown.get(row).copied().unwrap_or(ids.len()));
            match (self.shown.get(row), name) {
                (_, Some("")) | (None, None) => return Checked::refused("An entry needs a name"),
                (Some(_), None) => {}
                (Some(&index), Some(name)) => {
                    amendments.extend(self.implied_id(index).map(|id| put(at.key("id"), Some(id))));
                    amendments
                        .extend([put(at.key("name"), Some(name.into())), put(at.key("values").key("name"), None)]);
                }
                (None, Some(name)) => {
                    let id = new_id(name, &ids);
                    let entry = serde_json::json!({"id": id, "name": name}).into();
                    amendments.push(Amendment::append(Part::Library, self.at.clone(), entry));
                    ids.push(id);
                }
            }
            for (column, text) in typed.iter().filter(|(column, _)| *column > 0) {
                let (about, field) = (&self.columns[*column], self.fields[column - 1]);
                match (!text.is_empty()).then(|| read_cell(self.state, field, text)).transpose() {
                    Ok(value) => amendments.push(put(at.key("values").key(&about.id), value)),
                    Err(remarks) => {
                        let cell = name.map_or_else(|| about.title.clone(), |name| format!("{name}, {}", about.title));
                        let placed = |remark: Remark| Remark { text: format!("{cell}: {}", remark.text), ..remark };
                        return Checked::faulty(remarks.into_iter().map(placed).collect());
                    }
                }
            }
        }
        Checked { amendments, remarks: Vec::new() }
    }

    fn remove(&self, row: usize) -> Vec<Amendment> {
        vec![Amendment::Put { part: Part::Library, at: self.at.index(self.shown[row]), value: None }]
    }
}
