//! The keys of a field in the structure, each shown to the kinds that read it.

use egui::Ui;

use crate::{
    app::{
        configure::{
            drafts::Checked,
            form::{Control, Held, SpecForm, combo, form_line, key, line, offers, read_cell},
        },
        formula_box::{Remark, Tone},
        selection::example_cell,
        widgets::{note, section},
    },
    engine::{Field, FieldId, Place},
    formula::{Value, is_word_char},
    model::{
        FieldKind::{self, Alias, Basic, Button, Container, Counter, List, Media, Summary, Tracker},
        Json, ValueType,
    },
};

const TYPES: [(&str, &str); 6] = [
    ("number", "Number"),
    ("integer", "Whole number"),
    ("text", "Text"),
    ("bool", "Yes or no"),
    ("date", "Date"),
    ("dice", "Dice"),
];
const ROUNDINGS: [(&str, &str); 3] = [("down", "Down"), ("up", "Up"), ("nearest", "To the nearest")];
const LOOKS: [(&str, &str); 3] = [("bar", "Bar"), ("boxes", "Boxes"), ("icons", "Icons")];
const ICONS: [(&str, &str); 8] = [
    ("star", "Star"),
    ("heart", "Heart"),
    ("drop", "Drop"),
    ("bolt", "Bolt"),
    ("skull", "Skull"),
    ("coin", "Coin"),
    ("shield", "Shield"),
    ("flame", "Flame"),
];

/// What makes a field of its kind work.
pub fn usual(ui: &mut Ui, form: &mut SpecForm, place: Place) {
    let (program, field) = (form.state.program(), &form.state.program()[place.field]);
    match field.kind {
        Basic => form.pick(
            ui,
            line("type", "Type", if is_name(field) { "Text" } else { "Number" }),
            &TYPES[usize::from(!is_name(field))..],
        ),
        Summary => form.pick(ui, line("type", "Type", "Whatever it comes to"), &TYPES),
        Counter | Tracker => look(ui, form, if field.kind == Counter { "Number" } else { "As usual" }),
        Alias => form.formula(ui, line("of", "Stands for", "A field, or a property such as hp.max")),
        FieldKind::Option => {
            let lists = offers::lists(form).into_iter();
            let saved =
                lists.map(|(id, label)| (format!("{id}.configurations"), format!("{label}: its configurations")));
            let sources: Vec<_> = offers::tags_and_lists(form).into_iter().chain(saved).collect();
            form.pick(ui, line("from", "Picks from", "Its own options"), &sources);
            form.flag(ui, line("multiple", " ", "Holds several"), false);
        }
        List => {
            let mut sources = offers::lists(form);
            sources
                .retain(|(id, _)| program.list(id).is_ok_and(|list| program.lineage(list).all(|it| it != place.field)));
            form.pick(ui, line("from", "Rows from", "Only its own"), &sources);
            if field.follows.is_some() {
                form.formula(ui, line("where", "Only where", "Every active row"));
            }
            form.flag(ui, line("linked", " ", "Rows are other sheets"), false);
        }
        _ => {}
    }
    if field.kind == Tracker {
        form.flag(ui, line("enforced", " ", "Refuses to go over"), false);
    }
    if field.kind != Alias && field.list.is_some_and(|list| program[list].linked) {
        form.text(ui, line("of", "Reads", "A formula on the other sheet"));
    }
    if field.kind.has_value() && !field.kind.is_computed() && !matches!(field.kind, Alias | Media) {
        form.checked(ui, line("default", "Default", "None"), &form.written("default"), |form, text| {
            match (!text.is_empty()).then(|| read_cell(form.state, place.field, text)).transpose() {
                Ok(value) => Checked::fine(form.amendment("default", value)),
                Err(remarks) => Checked::faulty(remarks),
            }
        });
    }
    if is_formatted(field) {
        form.checked(ui, line("format", "Format", "+0, 0.00 or a unit"), &field.format, |form, text| {
            check_format(form, place, text)
        });
    }
    form.checked(ui, line("tags", "Tags", "Separated by commas"), &form.written("tags"), check_tags);
    if field.kind == FieldKind::Option && form.written("from").chars().next().is_none_or(|first| first == '@') {
        form.options(ui);
    }
}

/// An icon makes a counter show as icons whatever `show` says, so it goes with that look.
fn look(ui: &mut Ui, form: &mut SpecForm, usual: &str) {
    let current = if form.get("icon").is_null() { form.written("show") } else { "icons".to_owned() };
    let choices: Vec<_> = [("", usual)].into_iter().chain(LOOKS).collect();
    if let Some(word) = form_line(ui, "Shown as", |ui| combo(ui, "Field shown as", &current, &choices)) {
        let show = form.amendment("show", (!word.is_empty()).then(|| word.into()));
        form.design("Change Field shown as".to_owned(), vec![show, form.amendment("icon", None)]);
    }
    if current == "icons" {
        let icon = form.get("icon");
        if let Some(word) =
            form_line(ui, "Icon", |ui| combo(ui, "Field icon", icon.as_text().unwrap_or("star"), &ICONS))
        {
            form.put(line("icon", "Icon", ""), Some(word.into()));
        }
    }
}

pub fn rest(ui: &mut Ui, form: &mut SpecForm, id: FieldId) {
    let (program, field) = (form.state.program(), &form.state.program()[id]);
    section(ui, "Properties");
    form.key(ui, &key("help", "Help", "Shown on hovering", Control::Text));
    if is_formatted(field) && field.kind != Alias && field.value_type != Some(ValueType::Date) {
        form.pick(ui, line("round", "Rounding", "None"), &ROUNDINGS);
    }
    if matches!(field.kind, Container | List | FieldKind::Text) || field.max_height.is_some() {
        form.number(ui, line("max_height", "Scrolls above", "A height, on screen"));
    }
    form.flag(ui, line("active", "Starts", "Active"), true);
    form.flag(ui, line("visible", " ", "Visible"), true);
    form.flag(ui, line("locked", " ", "Locked"), field.kind.is_computed());
    if !matches!(field.kind, Alias | Container | Button) {
        form.flag(ui, line("required", "Validation", "Required"), false);
    }
    if !program.properties.is_empty() || !form.get("properties").is_null() {
        form.key(
            ui,
            &key("properties", "Own defaults", "For a declared property…", Control::Map(Some(declared), Held::Plain)),
        );
    }
    let formerly = form.get("formerly");
    let former_ids: Vec<_> = formerly.as_list().iter().filter_map(Json::id).collect();
    if !former_ids.is_empty() {
        note(ui, &format!("Characters that know it as `{}` follow.", former_ids.join("` or `")));
    }
}

fn declared(form: &SpecForm) -> offers::Offered {
    form.state.program().properties.iter().map(|(name, _)| offers::named(name, None)).collect()
}

fn is_name(field: &Field) -> bool {
    field.list.is_some() && crate::formula::same_text(&field.id, "name")
}

fn is_formatted(field: &Field) -> bool {
    let is_worded = matches!(field.value_type, Some(ValueType::Text | ValueType::Bool | ValueType::Dice));
    matches!(field.kind, Basic | Summary | Counter | Tracker | Alias) && !is_worded
}

fn check_format(form: &SpecForm, place: Place, text: &str) -> Checked {
    let value = example_cell(form.state, place).map(|cell| form.state.shown(cell));
    let value = value.filter(|value| matches!(value, Value::Number(_) | Value::Date(_))).unwrap_or(12.into());
    let example = Remark::new(Tone::Fine, format!("Shows as {}", form.state.format(&value, text)));
    Checked {
        remarks: vec![example],
        ..Checked::fine(form.amendment("format", (!text.is_empty()).then(|| text.into())))
    }
}

fn check_tags(form: &SpecForm, text: &str) -> Checked {
    let tags: Vec<_> =
        text.split(',').map(|tag| tag.trim().trim_start_matches('@')).filter(|tag| !tag.is_empty()).collect();
    if let Some(tag) = tags.iter().find(|tag| !tag.chars().all(is_word_char)) {
        return Checked::refused(format!("`{tag}` is no tag: a tag has only letters, digits and `_`"));
    }
    let json = (!tags.is_empty()).then(|| Json::array(tags.into_iter().map(Json::from).collect()));
    Checked::tried(vec![form.amendment("tags", json)], form.state)
}
