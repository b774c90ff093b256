//! The form in which a scenario is written: what each actor does, when a run ends, and what is measured and swept.

use egui::{ComboBox, Frame, Popup, Response, RichText, ScrollArea, Stroke, TextEdit, Ui, vec2};

use super::{Deed, draft::USUAL_LIMIT, orders, table::Table};
use crate::{
    app::{
        bar::{item, roomy},
        formula_box::{FormulaBox, Remark, Tone},
        theme::{Icon, RADIUS, ROW, tokens},
        widgets::{button, combo_arrow, icon_button, labelled, note, section, segments},
    },
    engine::FieldId,
    formula::{Num, Value},
    model::{FieldKind, Json, Scenario, Sourced, SweepSpec, TurnOrder, ValueType},
    sim::Encounter,
};

/// Boxes whose formulas are one actor's.
pub struct Form<'a> {
    pub actors: &'a Encounter,
    pub actor: usize,
}

impl Form<'_> {
    pub fn formula(&self, ui: &mut Ui, name: &str, hint: &str, formula: &mut Option<Sourced<String>>) {
        let mut text = formula.as_ref().map(|formula| formula.value.clone()).unwrap_or_default();
        let fault = formula.as_ref().and_then(|_| self.actors.compile(self.actor, &text).err());
        let remarks = Vec::from_iter(fault.map(|fault| Remark::of_fault(Tone::Error, &fault, &text)));
        let input = FormulaBox { id: ui.make_persistent_id(name), name, hint, is_code: true, remarks: &remarks };
        if input.show(ui, &mut text).changed() {
            *formula = (!text.trim().is_empty()).then(|| text.into());
        }
    }
}

pub fn text_box(ui: &mut Ui, name: &str, hint: &str, width: f32, text: &mut String) -> Response {
    let edit = TextEdit::singleline(text).id_salt(name).hint_text(hint.to_owned()).desired_width(width);
    ui.add(edit).accessible_name(name)
}

/// A box for what is not kept as text. What is typed stays as it is until the box is left.
pub fn reading_box(ui: &mut Ui, name: &str, hint: &str, width: f32, shown: String) -> Option<String> {
    let id = ui.make_persistent_id((name, "typed"));
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(shown);
    let input = text_box(ui, name, hint, width, &mut text);
    if input.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    input.changed().then_some(text)
}

fn plain(json: &Json) -> String {
    json.to_value().map(|value| value.to_string()).unwrap_or_default()
}

fn read(text: &str) -> Json {
    match (text.trim(), Num::parse(text)) {
        (_, Some(number)) => Json::from(&Value::from(number)),
        ("", _) => Json::default(),
        (word, _) => word.parse::<bool>().map_or_else(|_| word.into(), Json::from),
    }
}

pub fn number_box(ui: &mut Ui, name: &str, hint: &str, json: &mut Json) {
    if let Some(text) = reading_box(ui, name, hint, 64.0, plain(json)) {
        *json = read(&text);
    }
}

pub fn aside(ui: &mut Ui, words: &str) {
    ui.label(RichText::new(words).size(12.5).color(tokens(ui).text_soft));
}

/// Draws each item in a box of its own, with buttons that move and remove it.
pub fn items<T>(ui: &mut Ui, noun: &str, list: &mut Vec<T>, mut contents: impl FnMut(&mut Ui, &str, &mut T)) {
    let (mut raised, mut removed) = (None, None);
    let frame = Frame::new().fill(tokens(ui).bar).stroke(Stroke::new(1.0, tokens(ui).border.gamma_multiply(0.6)));
    for (index, item) in list.iter_mut().enumerate() {
        let name = format!("{noun} {}", index + 1);
        let line = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - ROW * 2.0 - 4.0);
                ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
                contents(ui, &name, item);
            });
            ui.add_space(4.0);
            let raise = ui.add_enabled_ui(index > 0, |ui| icon_button(ui, Icon::ArrowUp, &format!("Move {name} up")));
            raised = raised.or(raise.inner.clicked().then_some(index));
            removed = removed.or(icon_button(ui, Icon::X, &format!("Remove {name}")).clicked().then_some(index));
        };
        ui.push_id(&name, |ui| frame.corner_radius(RADIUS + 1).inner_margin(5).show(ui, |ui| ui.horizontal_top(line)));
    }
    raised.into_iter().for_each(|index| list.swap(index - 1, index));
    removed.into_iter().for_each(|index| drop(list.remove(index)));
}

pub fn show(ui: &mut Ui, table: &mut Table, actor: usize, deeds: &mut Vec<Deed>) {
    let unit = table.clock().map(|clock| format!("{}s", clock.unit)).unwrap_or_default();
    let (actors, draft) = (&table.start, &mut table.draft);
    let (before, scenario) = ((draft.file.scenario.clone(), draft.measures.clone()), &mut draft.file.scenario);
    section(ui, "Actors");
    ui.horizontal_wrapped(|ui| {
        for (index, other) in actors.actors().iter().enumerate() {
            let chip =
                ui.selectable_label(index == actor, &*other.name).accessible_name(format!("Instruct {}", other.name));
            deeds.extend(chip.clicked().then_some(Deed::Select(index)));
        }
    });
    let (own, first) = (Form { actors, actor }, Form { actors, actor: 0 });
    ui.push_id(actor, |ui| orders::show(ui, &own, &unit, &mut scenario.actors[actor].value));
    ending(ui, &first, &unit, scenario);

    section(ui, "Measures");
    items(ui, "measure", &mut draft.measures, |ui, item, (name, formula)| {
        ui.horizontal_top(|ui| {
            text_box(ui, &format!("Name of {item}"), "Name", 100.0, name);
            let mut typed = Some(formula.clone()).filter(|formula| !formula.is_empty());
            ui.vertical(|ui| first.formula(ui, &format!("Formula of {item}"), "A formula", &mut typed));
            *formula = typed.unwrap_or_default();
        });
    });
    note(
        ui,
        &format!(
            "Each is worked out for {} when a run ends. Another's field is `of('Name', field)`.",
            actors.actors()[0].name
        ),
    );
    if button(ui, Icon::Plus, "Add a measure").clicked() {
        draft.measures.push(Default::default());
    }
    sweeps(
        ui,
        &own,
        scenario,
        draft.measures.iter().map(|(name, formula)| if name.trim().is_empty() { formula.trim() } else { name.trim() }),
    );
    about(ui, scenario);
    deeds.extend(((&before.0, &before.1) != (&draft.file.scenario, &draft.measures)).then_some(Deed::Revise));
}

fn ending(ui: &mut Ui, first: &Form, unit: &str, scenario: &mut Scenario) {
    section(ui, "The end of a run");
    labelled(ui, "At latest", |ui| {
        ui.horizontal(|ui| {
            number_box(ui, "Time limit", &USUAL_LIMIT.to_string(), &mut scenario.limit);
            aside(ui, unit);
        })
    });
    labelled(ui, "Or when", |ui| first.formula(ui, "End condition", "One side is left", &mut scenario.until));
    if scenario.actors.len() > 1 {
        labelled(ui, "Score", |ui| first.formula(ui, "Score", "The last side standing wins", &mut scenario.score));
        let ways = [(TurnOrder::Shuffled, "Shuffled"), (TurnOrder::Listed, "As listed")];
        scenario.order =
            labelled(ui, "Turn order", |ui| segments(ui, scenario.order, &ways, 84.0)).unwrap_or(scenario.order);
    }
}

fn sweeps<'a>(ui: &mut Ui, own: &Form, scenario: &mut Scenario, measures: impl Iterator<Item = &'a str>) {
    section(ui, "Sweep");
    items(ui, "sweep", &mut scenario.sweep, |ui, item, sweep| {
        let sweep = &mut sweep.value;
        ui.horizontal(|ui| {
            let field = text_box(ui, &format!("Field of {item}"), "A field", 110.0, &mut sweep.field.value);
            field.on_hover_text(format!(
                "Of {}",
                sweep.actor.as_ref().map_or(&*own.actors.actors()[0].name, |name| name.as_str())
            ));
            let (name, shown) = (format!("Values of {item}"), sweep.values.iter().map(plain).collect::<Vec<_>>());
            if let Some(text) = reading_box(ui, &name, "All options, or 1, 2, 3", f32::INFINITY, shown.join(", ")) {
                sweep.values = text.split(',').map(read).filter(|value| !value.is_null()).collect();
            }
        });
        sweep.actor.iter().for_each(|name| drop(note(ui, &format!("Of {}", name.value))));
    });
    note(ui, "Every combination of these fields' values is run, and they are ranked.");
    let actor = &own.actors.actors()[own.actor];
    let add = button(ui, Icon::Plus, &format!("Sweep a field of {}", actor.name));
    Popup::menu(&add).show(|ui| {
        let program = actor.state.program();
        let has_options = |field: &FieldId| {
            let field = &program[*field];
            let is_switch = field.kind == FieldKind::Basic && field.value_type == Some(ValueType::Bool);
            field.list.is_none() && (is_switch || field.kind == FieldKind::Package || field.option_count() > 0)
        };
        let fields = program.ids().filter(has_options).map(|field| (&*program[field].label, &*program[field].id));
        let menu = |ui: &mut Ui| {
            for (label, id) in fields.chain([("Another field, with its values", "")]) {
                if item(ui, label, id, false).clicked() {
                    let actor = (own.actor > 0).then(|| actor.name.to_string().into());
                    scenario
                        .sweep
                        .push(SweepSpec { field: id.to_owned().into(), actor, ..SweepSpec::default() }.into());
                }
            }
        };
        roomy(ui, 240.0, |ui| _ = ScrollArea::vertical().max_height(320.0).show(ui, menu));
    });
    if scenario.sweep.is_empty() && scenario.rank_by.is_none() {
        return;
    }
    let ranking = |ui: &mut Ui| {
        let shown = scenario.rank_by.as_ref().map_or("the usual".to_owned(), |word| word.value.clone());
        let list = ComboBox::from_id_salt("rank").icon(combo_arrow).width(140.0).truncate().selected_text(&shown);
        let list = list.show_ui(ui, |ui| {
            for word in ["wins", "time"].into_iter().chain(measures).filter(|word| !word.is_empty()) {
                if ui.selectable_label(word == shown, word).clicked() {
                    scenario.rank_by = Some(word.to_owned().into());
                }
            }
        });
        list.response.accessible_name("What to rank by");
        ui.checkbox(&mut scenario.lowest_first, "Lowest first");
    };
    labelled(ui, "Rank by", |ui| ui.horizontal(ranking));
}

fn about(ui: &mut Ui, scenario: &mut Scenario) {
    section(ui, "The scenario");
    labelled(ui, "Name", |ui| text_box(ui, "Name of the scenario", "", f32::INFINITY, &mut scenario.name));
    labelled(ui, "About", |ui| text_box(ui, "About the scenario", "", f32::INFINITY, &mut scenario.description));
    labelled(ui, "Seed", |ui| {
        let shown = scenario.seed.map(|seed| seed.to_string()).unwrap_or_default();
        if let Some(text) = reading_box(ui, "Seed of the dice", "New dice each time", 160.0, shown) {
            // What is no whole number gives way to the last that was.
            scenario.seed = text.trim().parse().ok().or(scenario.seed.filter(|_| !text.trim().is_empty()));
        }
    });
}
