//! Controls for plain values: alone, in a list, by name, and by a row's columns.

use egui::{Button, Ui};

use super::{
    Line, SpecForm, combo, focus_soon, form_line, line,
    offers::{self, Offers},
    written,
};
use crate::{
    app::{
        configure::drafts::Checked,
        formula_box::{Remark, Tone},
        theme::{self, Icon, tokens},
        widgets::{beside_button, icon_button, note, section},
    },
    engine::{FieldId, Prop, State},
    formula::{Num, Value, same_text},
    model::{Json, JsonKind, ValueType},
};

/// What the keys of an object hold.
#[derive(Clone, Copy)]
pub enum Held {
    Formula,
    Plain,
    /// A value of the column with that id.
    Cell,
}

/// What typed text means: yes or no, a number, JSON if it starts like that, or else itself.
pub fn read_plain(text: &str) -> Json {
    let as_json = || serde_json::from_str::<serde_json::Value>(text).ok().map(Json::from);
    match text {
        "true" | "false" => (text == "true").into(),
        _ if text.starts_with(['"', '[', '{']) => as_json().unwrap_or_else(|| text.into()),
        _ => Num::parse(text).map_or_else(|| text.into(), |number| JsonKind::Number(number).into()),
    }
}

/// The text that [`read_plain`] turns back into this value.
pub fn plain_text(json: &Json) -> String {
    let text = written(json);
    if json.is_null() || read_plain(text.trim()) == *json { text } else { json.to_string() }
}

/// Commas inside quotes or brackets part nothing.
fn split_values(text: &str) -> Vec<Json> {
    let (mut is_quoted, mut is_escaped, mut depth) = (false, false, 0);
    let parts = text.split(|letter| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        depth += i32::from(!is_quoted && "([{".contains(letter)) - i32::from(!is_quoted && ")]}".contains(letter));
        letter == ',' && !is_quoted && depth <= 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).map(read_plain).collect()
}

fn join_values(values: &[Json]) -> String {
    let text = |value: &Json| match plain_text(value) {
        text if split_values(&format!("{text},0")).first() == Some(value) => text,
        _ => value.to_string(),
    };
    values.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// Typed text as a column stores it.
pub fn read_cell(state: &State, column: FieldId, text: &str) -> Result<Json, Vec<Remark>> {
    let program = state.program();
    let value = match program[column].is_multiple() {
        true => text.split(',').map(|word| Value::from(word.trim())).collect(),
        false => Value::from(text),
    };
    let accepted = program.accept_stored(column, value);
    accepted.map(|value| Json::from(&value)).map_err(|fault| vec![Remark::of_fault(Tone::Error, &fault, text)])
}

impl SpecForm<'_> {
    /// A box for any JSON.
    pub fn plain(&mut self, ui: &mut Ui, line: Line) {
        let current = plain_text(&self.get(line.key));
        self.checked(ui, line, &current, |form, text| form.tried(line, (!text.is_empty()).then(|| read_plain(text))));
    }

    /// With `may_be_bare`, a single value is written without a list around it.
    pub(super) fn values(&mut self, ui: &mut Ui, line: Line, may_be_bare: bool) {
        let current = join_values(self.get(line.key).as_list());
        self.checked(ui, line, &current, |form, text| {
            let mut values = split_values(text);
            let is_bare = values.len() <= usize::from(may_be_bare);
            form.tried(line, if is_bare { values.pop() } else { Some(Json::array(values)) })
        });
    }

    /// Some of the offers, each as a chip that a click removes.
    pub(super) fn several(&mut self, ui: &mut Ui, line: Line, offers: Offers) {
        let (offered, name, before) = (offers(self), self.name(line), self.get(line.key).as_list().to_vec());
        self.chips(ui, line, &name, &offered, &before);
    }

    fn chips(&mut self, ui: &mut Ui, line: Line, name: &str, offered: &[(String, String)], before: &[Json]) {
        let mut chosen = before.to_vec();
        form_line(ui, line.label, |ui| {
            if !before.is_empty() {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    chosen.retain(|word| !chip(ui, &written(word), offered, name));
                });
            }
            let is_free = |word: &str| !before.iter().any(|own| same_text(&written(own), word));
            chosen.extend(adder(ui, &format!("Add to {name}"), line.hint, offered, is_free).map(Json::from));
        });
        if chosen != before {
            self.put(line, (!chosen.is_empty()).then(|| Json::array(chosen)));
        }
    }

    pub(super) fn map(&mut self, ui: &mut Ui, whole: Line, names: Option<Offers>, held: Held) {
        let (json, offered, name) = (self.get(whole.key), names.map(|names| names(self)), self.name(whole));
        let mut map = self.inner(self.at.key(whole.key), name.clone());
        for member in json.members() {
            let line = line(&member.key, &member.key, "");
            ui.horizontal_top(|ui| {
                beside_button(ui, |ui| match (held, map.column(line.key)) {
                    (Held::Formula, _) => map.formula(ui, line),
                    (Held::Cell, Some(column)) => map.cell(ui, line, column),
                    _ => map.plain(ui, line),
                });
                if icon_button(ui, Icon::X, &format!("Remove {}", map.name(line))).clicked() {
                    map.put(line, None);
                }
            });
        }
        let (title, is_free) = (format!("Add to {name}"), |word: &str| json.member(word).is_none());
        let Some(offered) = offered else {
            let new = Line { key: "new name", label: "", hint: whole.hint };
            return map.checked(ui, new, "", |map, text| match is_free(text) {
                true => map.tried(line(text, "", ""), (!text.is_empty()).then(|| read_plain("0"))),
                false => Checked::refused(format!("`{text}` is there already")),
            });
        };
        if let Some(word) = adder(ui, &title, whole.hint, &offered, is_free) {
            let value = match (held, map.column(word)) {
                (Held::Cell, Some(column)) => map.state.program().default(column, Prop::Value).map(Json::from),
                (Held::Plain, _) => Some(true.into()),
                _ => Some(read_plain("0")),
            };
            map.design(title, vec![map.amendment(word, Some(value.unwrap_or_else(|| "".into())))]);
            focus_soon(ui, &map.name(line(word, word, "")));
        }
    }

    fn column(&self, id: &str) -> Option<FieldId> {
        self.state.program().stored_column(self.list_concerned()?, id).ok()
    }

    pub(super) fn columns(&mut self, ui: &mut Ui, whole: Line) {
        section(ui, whole.label);
        let (json, mut columns) = (self.get(whole.key), offers::columns(self));
        columns.retain(|(id, _)| !same_text(id, "name"));
        let mut values = self.inner(self.at.key(whole.key), format!("{} value", self.subject));
        if columns.is_empty() {
            note(ui, whole.hint);
        }
        for (id, label) in &columns {
            if let Some(column) = values.column(id) {
                values.cell(ui, line(id, label, ""), column);
            }
        }
        for member in json.members().iter().filter(|member| !columns.iter().any(|(id, _)| same_text(id, &member.key))) {
            values.plain(ui, line(&member.key, &member.key, ""));
        }
    }

    /// The control that suits a column.
    fn cell(&mut self, ui: &mut Ui, line: Line, column: FieldId) {
        let (state, program) = (self.state, self.state.program());
        let (field, prop) = (&program[column], Prop::Value);
        let default = program.default(column, prop);
        let usual = program.formula(column, prop).map(str::to_owned);
        let usual = usual.or(default.map(|value| state.format(value, ""))).unwrap_or_default();
        let offered = offers::options(self, column);
        if field.value_type == Some(ValueType::Bool) && program.formula(column, prop).is_none() {
            let (usual, name) = (default.is_some_and(Value::truthy), self.name(line));
            let mut on =
                self.get(line.key).to_value().filter(|value| !value.is_blank()).map_or(usual, |on| on.truthy());
            if form_line(ui, line.label, |ui| ui.checkbox(&mut on, "").accessible_name(name).changed()) {
                self.put(line, (on != usual).then(|| on.into()));
            }
        } else if field.is_multiple() && !offered.is_empty() {
            let (name, before) = (self.name(line), self.get(line.key).as_list().to_vec());
            self.chips(ui, Line { hint: "Add…", ..line }, &name, &offered, &before);
        } else if !offered.is_empty() {
            let hint = if usual.is_empty() { "None".to_owned() } else { format!("As usual: {usual}") };
            self.pick(ui, Line { hint: &hint, ..line }, &offered);
        } else {
            self.checked(ui, Line { hint: &usual, ..line }, &self.written(line.key), |form, text| {
                match (!text.is_empty()).then(|| read_cell(state, column, text)).transpose() {
                    Ok(value) => Checked::fine(form.amendment(line.key, value)),
                    Err(remarks) => Checked::faulty(remarks),
                }
            });
        }
    }
}

/// True when clicked.
fn chip(ui: &mut Ui, word: &str, offered: &[(String, String)], of: &str) -> bool {
    let label = offered.iter().find(|(own, _)| same_text(own, word)).map_or(word, |(_, label)| label);
    let chip = Button::new((label, theme::icon(Icon::X).size(12.0).color(tokens(ui).text_faint)));
    ui.add(chip.fill(tokens(ui).bar)).accessible_name(format!("Remove {label} from {of}")).clicked()
}

/// A drop-down list that says `hint`, of the offers that are still free.
fn adder<'w>(
    ui: &mut Ui,
    name: &str,
    hint: &str,
    offered: &'w [(String, String)],
    is_free: impl Fn(&str) -> bool,
) -> Option<&'w str> {
    let free: Vec<_> =
        offered.iter().map(|(word, label)| (&**word, &**label)).filter(|(word, _)| is_free(word)).collect();
    ui.add_enabled_ui(!free.is_empty(), |ui| combo(ui, name, hint, &free)).inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_being_shown_and_typed_again() {
        let values =
            r#"[1, -0.5, "1", true, "true", "Ash, the Bold", "max(1, 2)", "a (b", "5\" nail", [1, 2], {"a": 1}]"#;
        let values = Json::from(serde_json::from_str::<serde_json::Value>(values).unwrap());
        assert_eq!(split_values(&join_values(values.items())), values.items());
        assert!(values.items().iter().all(|value| read_plain(&plain_text(value)) == *value));
        assert_eq!(join_values(&split_values("a,  2d6 ,,3")), "a, 2d6, 3");
    }
}
