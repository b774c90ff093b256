//! The codes that `fill` puts into a text.

use egui::{TextEdit, Ui};

use super::CODES;
use crate::{
    app::{
        configure::form::{Control, KIND, Key, Kind, SpecForm, form_line, key, scrolled},
        formula_box::{Remark, Tone, show_remarks},
        theme::Icon,
        widgets::note,
    },
    engine::State,
    formula::Value,
    model::JsonPath,
};

const LIST: Key = key(CODES, "Codes", "There are none yet.", Control::Cards("Code", &CODE));

static CODE: [Kind; 1] = [Kind {
    icon: Icon::Percent,
    says: &[("", "code"), ("gives", "value")],
    usual: &[
        key("code", "Code", "A letter or a word; several with spaces", Control::Message),
        key("value", "Gives", "A formula, such as a field or a bar()", Control::Formula),
    ],
    rare: &[key("id", "Id", "", Control::Id)],
    new: r#"{"id": "$new_code", "code": "$new_code", "value": "$field"}"#,
    ..KIND
}];

/// The text that is being tried, and what it came to at a revision of the sheet.
#[derive(Default)]
pub struct CodesPage {
    text: String,
    result: Option<(u64, Remark)>,
}

impl CodesPage {
    pub fn forget_result(&mut self) {
        self.result = None;
    }

    pub fn show(&mut self, ui: &mut Ui, rules: &mut SpecForm) {
        note(
            ui,
            "`fill(text)` puts these in for `%x` and `%{word}`, and case counts. `bar(value, max, width, label)` draws a bar.",
        );
        form_line(ui, "Try a text", |ui| {
            let edit = TextEdit::singleline(&mut self.text).hint_text("Words with codes in them");
            let is_changed = ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Try a text").changed();
            let revision = rules.state.revision();
            self.result.take_if(|(seen, _)| is_changed || *seen != revision);
            if !self.text.is_empty() {
                let (_, remark) = self.result.get_or_insert_with(|| (revision, tried(rules.state, &self.text)));
                show_remarks(ui, std::slice::from_ref(remark));
            }
        });
        scrolled(ui, &JsonPath::of(CODES), |ui| rules.key(ui, &LIST));
    }
}

fn tried(state: &State, text: &str) -> Remark {
    match state.evaluate(&format!("fill('{}')", text.replace('\'', "''"))) {
        Value::Error(fault) => Remark { marked: None, ..Remark::of_fault(Tone::Warning, &fault, "") },
        value => Remark::new(Tone::Fine, format!("Gives {value}")),
    }
}
