//! The keys of a field in the structure.

use egui::{ComboBox, Ui};

use super::{
    Form,
    drafts::{Checked, Input},
};
use crate::{
    app::{
        formula_box::{Remark, Tone},
        selection::example_cell,
        widgets::{combo_arrow, labelled, section},
    },
    formula::{Value, is_word_char},
    model::{CounterLook, FieldKind, Json, JsonKind, Rounding, ValueType},
};

const TYPES: [(ValueType, &str); 6] = [
    (ValueType::Number, "Number"),
    (ValueType::Integer, "Whole number"),
    (ValueType::Text, "Text"),
    (ValueType::Bool, "Yes or no"),
    (ValueType::Date, "Date"),
    (ValueType::Dice, "Dice"),
];

const ROUNDINGS: [(Option<Rounding>, &str); 4] = [
    (None, "None"),
    (Some(Rounding::Down), "Down"),
    (Some(Rounding::Up), "Up"),
    (Some(Rounding::Nearest), "To the nearest"),
];

const LOOKS: [(CounterLook, &str); 4] = [
    (CounterLook::Text, "Number"),
    (CounterLook::Boxes, "Boxes"),
    (CounterLook::Bar, "Bar"),
    (CounterLook::Icons, "Icons"),
];

impl Form<'_> {
    pub(super) fn properties(&mut self, ui: &mut Ui) {
        use FieldKind::{Alias, Basic, Counter, Media, Summary, Tracker};
        let (field, spec) = (self.field, self.spec);
        section(ui, "Properties");
        self.text(ui, "Label", &field.label, spec.label.as_deref().unwrap_or_default(), |form, text| {
            form.words("label", text)
        });
        self.text(ui, "Help", "Shown on hovering", &spec.help, |form, text| form.words("help", text));
        if field.kind == Basic {
            self.pick(ui, "Type", "type", field.value_type.unwrap_or(ValueType::Number), &TYPES);
        }
        if field.kind.has_value() && !field.kind.is_computed() && !matches!(field.kind, Alias | Media) {
            let default = spec.default.as_ref().and_then(Json::to_value).unwrap_or_default();
            self.text(ui, "Default", "None", &self.state.format(&default, ""), Self::check_default);
        }
        let is_worded = matches!(field.value_type, Some(ValueType::Text | ValueType::Bool | ValueType::Dice));
        if matches!(field.kind, Basic | Summary | Counter | Tracker | Alias) && !is_worded {
            self.text(ui, "Format", "+0, 0.00 or a unit", &spec.format, Self::check_format);
            if field.kind != Alias && field.value_type != Some(ValueType::Date) {
                self.pick(ui, "Rounding", "round", field.round, &ROUNDINGS);
            }
        }
        if matches!(field.kind, Counter | Tracker) {
            self.pick(ui, "Shown as", "show", field.show, &LOOKS);
        }
        self.text(ui, "Tags", "Separated by commas", &spec.tags.join(", "), Self::check_tags);
        labelled(ui, "Starts", |ui| {
            ui.horizontal_wrapped(|ui| {
                self.flag(ui, "Active", "active", spec.active.unwrap_or(true));
                self.flag(ui, "Visible", "visible", spec.visible.unwrap_or(true));
                self.flag(ui, "Locked", "locked", spec.locked.unwrap_or(field.kind.is_computed()));
            });
        });
        if matches!(field.kind, Basic | Media | FieldKind::Option | FieldKind::Package | FieldKind::Text) {
            labelled(ui, "", |ui| self.flag(ui, "Required", "required", spec.required));
        }
        match field.kind {
            Tracker => labelled(ui, "", |ui| self.flag(ui, "Refuses to go over", "enforced", field.enforced)),
            FieldKind::Option => labelled(ui, "", |ui| self.flag(ui, "Holds several", "multiple", spec.multiple)),
            _ => {}
        }
    }

    fn text(&mut self, ui: &mut Ui, name: &str, hint: &str, current: &str, check: impl FnOnce(&Self, &str) -> Checked) {
        let input = Input { name: &format!("Field {}", name.to_lowercase()), hint, is_code: false, current };
        labelled(ui, name, |ui| self.input(ui, input, &[], check));
    }

    fn pick<T: Copy + PartialEq + serde::Serialize>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        key: &'static str,
        current: T,
        choices: &[(T, &str)],
    ) {
        let shown = choices.iter().find(|(choice, _)| *choice == current).map_or("", |(_, name)| name);
        labelled(ui, name, |ui| {
            let list = ComboBox::from_id_salt(key)
                .width(ui.available_width())
                .icon(combo_arrow)
                .selected_text(shown)
                .show_ui(ui, |ui| {
                    for (choice, name) in choices {
                        if ui.selectable_label(*choice == current, *name).clicked() {
                            ui.close();
                            if *choice != current {
                                self.amend(key, Some(Json::of(choice)).filter(|json| !json.is_null()));
                            }
                        }
                    }
                });
            list.response.accessible_name(format!("Field {}", name.to_lowercase()));
        });
    }

    fn flag(&mut self, ui: &mut Ui, name: &str, key: &'static str, mut on: bool) {
        if ui.checkbox(&mut on, name).changed() {
            self.amend(key, Some(JsonKind::Bool(on).into()));
        }
    }

    fn words(&self, key: &'static str, text: &str) -> Checked {
        Checked::fine(self.amendment(key, Some(text.trim()).filter(|text| !text.is_empty()).map(Json::from)))
    }

    fn check_format(&self, text: &str) -> Checked {
        let value = example_cell(self.state, self.place).map(|cell| self.state.shown(cell));
        let value = value.filter(|value| matches!(value, Value::Number(_) | Value::Date(_))).unwrap_or(12.into());
        let example = Remark::new(Tone::Fine, format!("Shows as {}", self.state.format(&value, text.trim())));
        Checked { remarks: vec![example], ..self.words("format", text) }
    }

    fn check_default(&self, text: &str) -> Checked {
        if text.trim().is_empty() {
            return Checked::fine(self.amendment("default", None));
        }
        match self.state.program().accept_stored(self.place.field, text.trim().into()) {
            Ok(value) => Checked::fine(self.amendment("default", Some(Json::from(&value)))),
            Err(fault) => Checked::faulty(vec![Remark::of_fault(Tone::Error, &fault, text)]),
        }
    }

    fn check_tags(&self, text: &str) -> Checked {
        let tags: Vec<_> =
            text.split(',').map(|tag| tag.trim().trim_start_matches('@')).filter(|tag| !tag.is_empty()).collect();
        if let Some(tag) = tags.iter().find(|tag| !tag.chars().all(is_word_char)) {
            let cause = format!("`{tag}` is no tag: a tag has only letters, digits and `_`");
            return Checked::faulty(vec![Remark::new(Tone::Error, cause)]);
        }
        let json = (!tags.is_empty()).then(|| Json::array(tags.into_iter().map(Json::from).collect()));
        let mut checked = Checked::fine(self.amendment("tags", json));
        checked.try_out(self.state);
        checked
    }
}
