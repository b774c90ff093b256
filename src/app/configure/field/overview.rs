//! What belongs to no one field: declared properties, formulas for tags, and values whose field is gone.

use egui::{Label, Ui};

use super::formulas::for_tag;
use crate::{
    app::{
        configure::{
            drafts::{Checked, Drafts},
            form::{SpecForm, card, combo, line, plain_text, read_plain, written},
        },
        formula_box::{Remark, Tone},
        tab::Request,
        theme::{Icon, tokens},
        widgets::{beside_button, icon_button, note, section, with_code},
    },
    bundle::Part,
    engine::{Edit, State, Stray},
    formula::check_id,
    model::{JsonPath, counted, first_words},
};

pub fn sheet_wide(ui: &mut Ui, state: &State, drafts: &mut Drafts, requests: &mut Vec<Request>) {
    let (template, at) = (&state.program().template, JsonPath::of("properties"));
    let mut form = SpecForm { state, part: Part::Structure, at, subject: "Property".to_owned(), drafts, requests };
    section(ui, "Declared properties");
    note(ui, "Every field has these, each with this default: a number, text, `true` or `false`.");
    for (name, default) in &template.structure.properties {
        let line = line(name, name, "");
        with_remover(ui, &mut form, name, |ui, form| {
            form.checked(ui, line, &plain_text(default), |form, text| {
                Checked::tried(vec![form.amendment(name, Some(read_plain(text)))], state)
            });
        });
    }
    form.checked(ui, line("to declare", "", "Type a new property, then Enter"), "", |form, name| {
        match check_id(name) {
            Err(fault) => Checked::faulty(vec![Remark::of_fault(Tone::Error, &fault, name)]),
            Ok(()) if state.program().property(name).is_some() => Checked::refused("There is such a property already"),
            Ok(()) => Checked::tried(vec![form.amendment(name, Some(false.into()))], state),
        }
    });

    let mut by_tag = template.rules.formulas.members().iter().filter(|member| member.key.starts_with('@')).peekable();
    if by_tag.peek().is_some() {
        section(ui, "Formulas for tags");
    }
    by_tag.for_each(|member| for_tag(ui, &mut form, &member.key));
}

fn with_remover(ui: &mut Ui, form: &mut SpecForm, name: &str, contents: impl FnOnce(&mut Ui, &mut SpecForm)) {
    ui.horizontal_top(|ui| {
        beside_button(ui, |ui| contents(ui, form));
        let title = format!("Remove the property {name}");
        if icon_button(ui, Icon::X, &title).clicked() {
            form.design(title, vec![form.amendment(name, None)]);
        }
    });
}

pub fn strays(ui: &mut Ui, state: &State, requests: &mut Vec<Request>) {
    let strays = state.strays();
    if strays.is_empty() {
        return;
    }
    section(ui, "Values without a field");
    note(ui, "They are saved with the character, and come back if a field has their id again.");
    for stray in strays {
        if let Some(into) = card(ui, |ui| stray_card(ui, state, &stray)) {
            requests.push(Request::Edit(Edit::Recover { stray, into }));
        }
    }
}

/// Returns the field that it is given to, or `Some(None)` if it is discarded.
fn stray_card(ui: &mut Ui, state: &State, stray: &Stray) -> Option<Option<crate::engine::FieldId>> {
    let (program, path) = (state.program(), stray.path());
    let shown = match &stray.values[..] {
        [rows] if rows.items().iter().any(|row| !row.members().is_empty()) => counted(rows.items().len(), "row"),
        values => {
            values.iter().take(20).map(|value| written(value.get("id").unwrap_or(value))).collect::<Vec<_>>().join(", ")
        }
    };
    ui.add(Label::new(with_code(&format!("`{path}` held {}", first_words(&shown, 80)), 13.0, tokens(ui).text)).wrap());
    let homes = stray.homes(program);
    let choices: Vec<_> = homes.iter().map(|&field| (&*program[field].id, &*program[field].label)).collect();
    let line = |ui: &mut Ui| {
        let hint = if homes.is_empty() { "No field can take it" } else { "Recover into…" };
        let picker = |ui: &mut Ui| combo(ui, &format!("Recover {path} into"), hint, &choices);
        let picked = beside_button(ui, |ui| ui.add_enabled_ui(!homes.is_empty(), picker).inner);
        let into = homes.iter().find(|&&field| Some(&*program[field].id) == picked).map(|&field| Some(field));
        into.or(icon_button(ui, Icon::Trash2, &format!("Discard {path}")).clicked().then_some(None))
    };
    ui.horizontal_top(line).inner
}
