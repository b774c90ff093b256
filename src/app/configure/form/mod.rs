//! A form for one object of a template: each line shows a key, and changing it amends the template.

mod cards;
mod grid;
mod ids;
mod kind;
pub mod kit;
mod lists;
mod master;
mod modifiers;
mod naming;
pub mod offers;
mod page;
mod results;
#[cfg(test)]
mod tests;
mod values;

pub use cards::{menu, menu_item, summary_line};
pub use grid::{Cells, Column, Grid, Typed};
pub use kind::{Control, KIND, Key, Kind, key};
pub use lists::card;
pub use master::{Addition, Item, Master, duplicate};
pub use modifiers::LineBox;
pub use naming::{each_text, focus_soon};
pub use page::{Faults, heading, page, scrolled};
pub use values::{Held, plain_text, read_cell, read_plain};

use egui::{ComboBox, Label, RichText, Ui, vec2};

use super::drafts::{Checked, Drafts, Input};
use crate::{
    app::{
        formula_box::{Remark, Tone, in_scope},
        tab::Request,
        theme::{ROW, tokens},
        widgets::combo_arrow,
    },
    bundle::{Amendment, Part},
    engine::State,
    formula::{Num, Value, fold, same_text},
    model::{Json, JsonKind, JsonPath},
};

/// The words that layouts and skins share, with their labels.
pub const ALIGNS: &[(&str, &str)] = &[("start", "Start"), ("center", "Centre"), ("end", "End")];
pub const SHAPES: &[(&str, &str)] = &[
    ("rectangle", "Rectangle"),
    ("bevel", "Cut corners"),
    ("oval", "Oval"),
    ("hexagon", "Hexagon"),
    ("diamond", "Diamond"),
    ("shield", "Shield"),
];

/// The width of the column of labels.
const LABELS: f32 = 92.0;
/// A drop-down list with more lines than this can be searched.
const LONG_LIST: usize = 12;

pub struct SpecForm<'a> {
    pub state: &'a State,
    pub part: Part,
    pub at: JsonPath,
    /// What the object is called. Screen readers say it before each line's label: "Rule 2 target".
    pub subject: String,
    pub drafts: &'a mut Drafts,
    pub requests: &'a mut Vec<Request>,
}

/// A line of a form: the key, its label, and what its box says while it is empty.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub key: &'a str,
    /// Without one, the control takes the whole width.
    pub label: &'a str,
    pub hint: &'a str,
}

pub const fn line<'a>(key: &'a str, label: &'a str, hint: &'a str) -> Line<'a> {
    Line { key, label, hint }
}

impl SpecForm<'_> {
    /// The form of an object further in.
    pub fn inner(&mut self, at: JsonPath, subject: String) -> SpecForm<'_> {
        let part = self.part.clone();
        SpecForm { state: self.state, part, at, subject, drafts: self.drafts, requests: self.requests }
    }

    /// The object, written out if a bare word stands for it.
    pub fn json(&self) -> Json {
        let list = self.at.keys_outward().next();
        let json = self.state.program().template.json(&self.part).find(&self.at);
        json.map(|json| json.written_out(list.unwrap_or_default())).unwrap_or_default()
    }

    /// `null` if the key is not there.
    pub fn get(&self, key: &str) -> Json {
        self.json().member(key).cloned().unwrap_or_default()
    }

    /// A key's value as its box shows it.
    pub fn written(&self, key: &str) -> String {
        written(&self.get(key))
    }

    pub fn amendment(&self, key: &str, value: Option<Json>) -> Amendment {
        Amendment::Put { part: self.part.clone(), at: self.at.key(key), value }
    }

    /// Sets a key or takes it away, as a step of its own.
    pub fn put(&mut self, line: Line, value: Option<Json>) {
        let (title, amendments) = (format!("Change {}", self.name(line)), vec![self.amendment(line.key, value)]);
        self.requests.push(Request::Design { title, amendments });
    }

    /// Changes the template, as one step of the history.
    pub fn design(&mut self, title: String, amendments: Vec<Amendment>) {
        self.requests.push(Request::Design { title, amendments });
    }

    fn name(&self, line: Line) -> String {
        let label = if line.label.trim().is_empty() { line.key } else { line.label };
        format!("{} {}", self.subject, label.to_lowercase())
    }

    /// A box whose text `read` turns into the key's value. Empty text takes the key away.
    pub fn typed(
        &mut self,
        ui: &mut Ui,
        line: Line,
        is_code: bool,
        read: impl FnOnce(&str) -> Result<Json, Vec<Remark>>,
    ) {
        let (name, current) = (self.name(line), self.written(line.key));
        let (state, part, at) = (self.state, self.part.clone(), self.at.key(line.key));
        let key = (format!("{part}: {at}"), name.clone());
        let check = |text: &str| match (!text.trim().is_empty()).then(|| read(text.trim())).transpose() {
            Ok(value) => {
                let mut checked = Checked::fine(Amendment::Put { part, at, value });
                checked.try_out(state);
                checked
            }
            Err(remarks) => Checked::faulty(remarks),
        };
        let input = Input { name: &name, hint: line.hint, is_code, current: &current };
        let scope = is_code.then(|| state.program().field_at(&self.part, &self.at)).flatten();
        let entered = form_line(ui, line.label, |ui| {
            naming::take_focus(ui, ui.make_persistent_id(&key), input);
            in_scope(ui, scope, |ui| self.drafts.input(ui, key, input, &[], check))
        });
        if let Some(amendments) = entered {
            self.requests.push(Request::Design { title: format!("Change {name}"), amendments });
        }
    }

    pub fn text(&mut self, ui: &mut Ui, line: Line) {
        self.typed(ui, line, false, |text| Ok(text.into()));
    }

    /// A formula or a path. Its faults are found by trying the change out.
    pub fn formula(&mut self, ui: &mut Ui, line: Line) {
        self.typed(ui, line, true, |text| Ok(text.into()));
    }

    pub fn number(&mut self, ui: &mut Ui, line: Line) {
        let no_number = |text: &str| vec![Remark::new(Tone::Error, format!("`{text}` is not a number"))];
        self.typed(ui, line, false, |text| {
            Ok(JsonKind::Number(Num::parse(text).ok_or_else(|| no_number(text))?).into())
        });
    }

    /// A list of words, typed with commas between them.
    pub fn words(&mut self, ui: &mut Ui, line: Line) {
        self.typed(ui, line, false, |text| {
            Ok(Json::array(text.split(',').map(str::trim).filter(|word| !word.is_empty()).map(Json::from).collect()))
        });
    }

    /// A box to tick, named by the line's hint. The key is written only while it is not as `usual`.
    pub fn flag(&mut self, ui: &mut Ui, line: Line, usual: bool) {
        let mut on =
            self.get(line.key).to_value().filter(|value| !value.is_blank()).map_or(usual, |value| value.truthy());
        if form_line(ui, line.label, |ui| ui.checkbox(&mut on, line.hint).changed()) {
            self.put(line, (on != usual).then(|| on.into()));
        }
    }

    /// One of some words, each with its label. If the line has a hint, that is the choice of none.
    pub fn pick<W: AsRef<str>>(&mut self, ui: &mut Ui, line: Line, choices: &[(W, W)]) {
        let (current, name) = (self.written(line.key), self.name(line));
        let none = (!line.hint.is_empty()).then_some(("", line.hint));
        let choices: Vec<_> =
            none.into_iter().chain(choices.iter().map(|(word, label)| (word.as_ref(), label.as_ref()))).collect();
        let chosen = form_line(ui, line.label, |ui| combo(ui, &name, &current, &choices));
        if let Some(word) = chosen {
            self.put(line, (!word.is_empty()).then(|| word.into()));
        }
    }
}

/// A value as one would type it; a list with commas.
pub fn written(json: &Json) -> String {
    match (&json.kind, json.to_value()) {
        (JsonKind::Array(items), _) => items.iter().map(written).collect::<Vec<_>>().join(", "),
        (JsonKind::Number(number), _) => number.exact_text(),
        (_, Some(Value::Blank)) => String::new(),
        (_, Some(value)) => value.to_string(),
        (_, None) => json.to_string(),
    }
}

/// A drop-down list of words with their labels. Returns the word if another one is picked.
pub fn combo<'w>(ui: &mut Ui, name: &str, current: &str, choices: &[(&'w str, &str)]) -> Option<&'w str> {
    let shown = choices.iter().find(|(word, _)| same_text(word, current)).map_or(current, |(_, label)| label);
    let list =
        ComboBox::from_id_salt(name).width(ui.available_width()).truncate().icon(combo_arrow).selected_text(shown);
    let list = list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let mut picked = None;
        let (words, mut is_entered) = if choices.len() > LONG_LIST { search(ui, name) } else { Default::default() };
        let is_found = |(word, label): &&(&str, &str)| fold(label).contains(&words) || fold(word).contains(&words);
        for &(word, label) in choices.iter().filter(is_found) {
            if ui.selectable_label(same_text(word, current), label).clicked() | std::mem::take(&mut is_entered) {
                ui.close();
                picked = Some(word).filter(|word| !same_text(word, current));
            }
        }
        picked
    });
    list.response.accessible_name(name);
    list.inner.flatten()
}

/// The box at the top of a long list: what it holds, folded, and whether Enter has asked for the first match.
fn search(ui: &mut Ui, name: &str) -> (String, bool) {
    let (id, now) = (ui.make_persistent_id("search"), ui.ctx().cumulative_pass_nr());
    // What was typed before the list was last closed is forgotten.
    let kept = ui.data(|data| data.get_temp::<(String, u64)>(id)).filter(|(_, seen)| seen + 1 >= now);
    let mut words = kept.map(|(words, _)| words).unwrap_or_default();
    let edit = egui::TextEdit::singleline(&mut words).id(id).hint_text("Type to search").return_key(None);
    let input = ui.add(edit.desired_width(f32::INFINITY)).accessible_name(format!("Search {name}"));
    let has_keys = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    if has_keys.is_none_or(|focused| focused.layer_id != ui.layer_id()) {
        input.request_focus();
    }
    let found = fold(words.trim()).into_owned();
    let is_entered = !found.is_empty() && crate::app::formula_box::entered(ui, &input);
    ui.data_mut(|data| data.insert_temp(id, (words, now)));
    (found, is_entered)
}

/// The label in a column of its own, then the controls.
pub fn form_line<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let line = |ui: &mut Ui| {
        if !label.is_empty() {
            ui.allocate_ui_with_layout(vec2(LABELS, ROW), egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_min_size(vec2(LABELS, ROW));
                ui.add(Label::new(RichText::new(label).size(12.5).color(tokens(ui).text_soft)).wrap());
            });
        }
        ui.vertical(contents).inner
    };
    ui.horizontal_top(line).inner
}
