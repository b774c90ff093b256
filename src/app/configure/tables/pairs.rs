//! An object of keys and values as the cells of a grid: a lookup table, or the named dice.

use crate::{
    app::configure::{
        drafts::Checked,
        form::{Cells, Column, SpecForm, Typed, plain_text, read_plain},
    },
    bundle::{Amendment, Part},
    engine::State,
    formula::{Num, same_text},
    model::{Json, JsonPath, Member},
};

pub struct Pairs<'a> {
    state: &'a State,
    part: Part,
    at: JsonPath,
    json: Json,
    columns: [Column; 2],
    holds_dice: bool,
}

impl<'a> Pairs<'a> {
    pub fn table(form: &SpecForm<'a>) -> Self {
        Self::new(form, ["Key", "Value"], false)
    }

    pub fn dice(form: &SpecForm<'a>) -> Self {
        Self::new(form, ["Name", "Dice"], true)
    }

    fn new(form: &SpecForm<'a>, titles: [&str; 2], holds_dice: bool) -> Self {
        let columns =
            titles.map(|title| Column { id: title.to_lowercase(), title: title.into(), width: 190.0, is_tick: false });
        Self { state: form.state, part: form.part.clone(), at: form.at.clone(), json: form.json(), columns, holds_dice }
    }

    fn put(&self, members: Vec<Member>) -> Amendment {
        Amendment::Put { part: self.part.clone(), at: self.at.clone(), value: Some(Json::object(members)) }
    }
}

impl Cells for Pairs<'_> {
    fn noun(&self) -> &str {
        if self.holds_dice { "name" } else { "key" }
    }

    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn count(&self) -> usize {
        self.json.members().len()
    }

    fn text(&self, row: usize, column: usize) -> String {
        let member = &self.json.members()[row];
        match (column, member.value.as_text()) {
            (0, _) => member.key.to_string(),
            (_, Some(dice)) if self.holds_dice => dice.to_owned(),
            _ => plain_text(&member.value),
        }
    }

    fn is_faulty(&self, row: usize) -> bool {
        self.json.members()[row].value.to_value().is_none()
    }

    fn write(&self, row: usize, lines: &[Typed]) -> Checked {
        let mut members = self.json.members().to_vec();
        for (row, typed) in (row..).zip(lines) {
            if row == members.len() {
                members.push(Member::new("", if self.holds_dice { "1d6".into() } else { read_plain("0") }));
            }
            for (column, text) in typed {
                match column {
                    0 => members[row] = Member::new(text, members[row].value.clone()),
                    _ if self.holds_dice => members[row].value = text.as_str().into(),
                    _ => members[row].value = read_plain(text),
                }
            }
            if members[row].key.is_empty() {
                return Checked::refused(format!("Each line needs a {}", self.noun()));
            } else if members[row].value.to_value().is_none() {
                return Checked::refused("A table holds one value for each key; use a table for each column");
            }
        }
        let is_same = |a: &str, b: &str| same_text(a, b) || Num::parse(a).is_some_and(|a| Some(a) == Num::parse(b));
        let is_twice = |new: &&Member| members.iter().filter(|other| is_same(&other.key, &new.key)).count() > 1;
        match members[row..row + lines.len()].iter().find(is_twice) {
            Some(twice) => Checked::refused(format!("The {} `{}` is there already", self.noun(), *twice.key)),
            None if self.holds_dice => Checked::tried(vec![self.put(members)], self.state),
            None => Checked::fine(self.put(members)),
        }
    }

    fn remove(&self, row: usize) -> Vec<Amendment> {
        let at = self.at.key(&self.json.members()[row].key);
        vec![Amendment::Put { part: self.part.clone(), at, value: None }]
    }
}

/// The key keeps its place among the others.
pub fn with_key_renamed(object: &Json, old: &str, new: &str) -> Json {
    let rename = |member: &Member| {
        Member::new(if same_text(&member.key, old) { new } else { &member.key }, member.value.clone())
    };
    Json::object(object.members().iter().map(rename).collect())
}
