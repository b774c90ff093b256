//! Values that fit no field. They are saved as they are, until they are given to another field or discarded.

use indexmap::IndexMap;

use super::Step;
use crate::{
    bundle::{Loaded, read},
    engine::{FieldId, Program, State},
    formula::{Fault, same_text},
    model::{Content, FieldKind, Json, JsonKind, JsonPath, Member, RowSpec, Sourced},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Stray {
    /// The id of the list whose rows hold it.
    pub list: Option<String>,
    /// The id that its field had.
    pub id: String,
    /// One, or that of each row.
    pub values: Vec<Json>,
}

impl Stray {
    pub fn path(&self) -> String {
        self.list.as_ref().map_or_else(|| self.id.clone(), |list| format!("{list}.{}", self.id))
    }

    /// The fields that can take it.
    pub fn homes(&self, program: &Program) -> Vec<FieldId> {
        let among = match self.list.as_ref().and_then(|list| program.find(list)) {
            Some(list) => program.columns(list),
            None => program.ids().filter(|&field| program[field].list.is_none()).collect(),
        };
        let takes = |field: FieldId, value: &Json| match program[field].kind {
            FieldKind::List => !value.items().is_empty() && value.items().iter().all(|row| !row.members().is_empty()),
            kind => {
                let plain = value.get("id").filter(|_| kind == FieldKind::Package).unwrap_or(value).to_value();
                kind != FieldKind::Media && plain.is_some_and(|plain| program.accept_stored(field, plain).is_ok())
            }
        };
        let takes_file = |field: FieldId, value: &Json| {
            program[field].kind == FieldKind::Media && value.as_text().is_some_and(|name| name.contains('.'))
        };
        let fits = |&field: &FieldId| {
            program.check_stored(field).is_ok()
                && self.values.iter().all(|it| takes(field, it) || takes_file(field, it))
        };
        among.into_iter().filter(fits).collect()
    }
}

impl State {
    pub fn strays(&self) -> Vec<Stray> {
        let (sheet, mut found) = (&self.sheet, IndexMap::<_, Vec<Json>>::new());
        let of_fields = sheet.rest.overrides.members().iter().filter(|member| !member.key.contains(['[', '.']));
        let of_fields = sheet.rest.values.members().iter().chain(of_fields).map(|member| (None, member));
        let of_rows = sheet.unread_cells().map(|(list, member)| (Some(self.program()[list].id.to_string()), member));
        for (list, member) in of_fields.chain(of_rows) {
            found.entry((list, member.key.to_string())).or_default().push(member.value.clone());
        }
        found.into_iter().map(|((list, id), values)| Stray { list, id, values }).collect()
    }

    /// It takes the place of what the field holds; but rows are added to a list's.
    pub(super) fn plan_recovery(&self, stray: &Stray, into: Option<FieldId>) -> Loaded<Step> {
        let (program, mut content) = (self.program(), self.content());
        if let Some(field) = into.filter(|field| !stray.homes(program).contains(field)) {
            return Err(
                Fault::new(format!("`{}` cannot take the value of `{}`", program[field].id, stray.path())).into()
            );
        }
        let new = into.map(|field| &*program[field].id);
        match &stray.list {
            Some(list) => in_rows(&mut content, list, &mut |values| move_value(values, &stray.id, new))?,
            None => {
                let by_hand = content.overrides.take(&JsonPath::of(&stray.id));
                content.values.members_mut().extend(by_hand.map(|value| Member::new(&stray.id, value)));
                move_value(&mut content.values, &stray.id, new);
                move_the_rest(&mut content, &stray.id, new);
            }
        }
        self.plan_swap(program.template.clone(), content)
    }
}

fn move_value(values: &mut Json, old: &str, new: Option<&str>) {
    let Some((value, new)) = values.take(&JsonPath::of(old)).zip(new) else { return };
    let held = values.entry(&Member::new(new, Json::default()));
    match held.items().first().map(|row| &row.kind) {
        Some(JsonKind::Object(_)) => held.list_mut().extend_from_slice(value.items()),
        _ => *held = value,
    }
}

/// The notes, switches and the like that were on the field, unless the new one has its own.
fn move_the_rest(content: &mut Content, old: &str, new: Option<&str>) {
    for by_path in [&mut content.overrides, &mut content.switches, &mut content.notes] {
        for member in by_path.members().to_vec() {
            let (head, rest) = member.key.split_at(member.key.find(['[', '.']).unwrap_or(member.key.len()));
            if same_text(head, old) {
                by_path.take(&JsonPath::of(&member.key));
                let key = new.map(|new| format!("{new}{rest}")).filter(|key| by_path.member(key).is_none());
                by_path.members_mut().extend(key.map(|key| Member::new(&key, member.value.clone())));
            }
        }
        *by_path = if by_path.members().is_empty() { Json::default() } else { by_path.clone() };
    }
    let (changes, order, configurations) =
        (content.row_changes.shift_remove(old), content.order.remove(old), content.configurations.remove(old));
    let Some(new) = new.map(str::to_owned) else { return };
    changes.into_iter().for_each(|rows| content.row_changes.entry(new.clone()).or_default().extend(rows));
    order.into_iter().for_each(|order| _ = content.order.entry(new.clone()).or_insert(order));
    configurations.into_iter().for_each(|saved| _ = content.configurations.entry(new.clone()).or_insert(saved));
}

/// Changes the values of each row that the character keeps for a list.
fn in_rows(content: &mut Content, list: &str, change: &mut dyn FnMut(&mut Json)) -> Loaded<()> {
    fn each(rows: &mut [Sourced<RowSpec>], change: &mut dyn FnMut(&mut Json)) {
        for Sourced { value: row, .. } in rows {
            change(&mut row.values);
            // A row keeps its name apart from its values.
            let name = row.values.take(&JsonPath::of("name"));
            row.name = name.and_then(|name| name.to_value()).map(|name| name.to_string()).or(row.name.take());
            each(&mut row.rows, change);
        }
    }
    content.row_changes.get_mut(list).into_iter().for_each(|rows| each(rows, change));
    if let Some(json) = content.values.member(list) {
        let mut rows: Vec<Sourced<RowSpec>> = read(json, &mut Vec::new())?;
        each(&mut rows, change);
        *content.values.entry(&Member::new(list, Json::default())) = Json::of(&rows);
    }
    Ok(())
}
