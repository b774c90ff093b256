//! One actor's part of a scenario's form: where it starts, its priorities and its timed script.

use egui::{ComboBox, FontId, Popup, TextEdit, Ui};

use super::editor::{Form, aside, items, number_box, reading_box};
use crate::{
    app::{
        formula_box::{Remark, show_remarks},
        theme::Icon,
        widgets::{button, combo_arrow, icon_button, labelled, note, section},
    },
    console::Line,
    formula::same_text,
    model::{ActorSpec, CueSpec, Json, PrioritySpec, Sourced},
    play::Ability,
};

/// The id and the name of each ability that the actor has, or could get from a library.
fn abilities(form: &Form) -> [Vec<(String, String)>; 2] {
    let (state, actions) = (&form.actors.actors()[form.actor].state, form.actors.actions(form.actor));
    let (own, mut lists) = (actions.abilities(state), Vec::new());
    lists.extend(own.iter().filter_map(|ability| Some(state.row(ability.row?).list)));
    lists.dedup();
    let named = |ability: &Ability| {
        let label = actions.ability_label(state, *ability);
        (ability.row.map_or_else(|| label.clone(), |row| state.row(row).id.to_owned()), label)
    };
    let own: Vec<_> = own.iter().map(named).collect();
    let entries = lists.into_iter().flat_map(|list| state.program().entries(list));
    let others = entries.filter(|entry| !own.iter().any(|(id, _)| same_text(id, &entry.id)));
    let others = others.map(|entry| (entry.id.to_string(), entry.name.to_string())).collect();
    [own, others]
}

fn check_lines<'a>(ui: &mut Ui, lines: impl IntoIterator<Item = &'a Sourced<String>>) {
    let fault = lines.into_iter().filter(|line| !line.trim().is_empty()).find_map(|line| Line::new(line).err());
    show_remarks(ui, fault.as_ref().map(Remark::of_problem).as_slice());
}

pub fn show(ui: &mut Ui, form: &Form, unit: &str, spec: &mut ActorSpec) {
    if form.actors.actors()[form.actor].stance.x.is_some() {
        let mut place = [0, 1].map(|axis| spec.place.get(axis).cloned().unwrap_or_default());
        let boxes = |ui: &mut Ui| {
            place
                .iter_mut()
                .zip(["x", "y"])
                .for_each(|(at, axis)| number_box(ui, &format!("Starting {axis}"), axis, at));
            aside(ui, "numbers or dice");
        };
        labelled(ui, "Starts at", |ui| ui.horizontal(boxes));
        spec.place = if place.iter().all(Json::is_null) { Vec::new() } else { place.to_vec() };
    }

    section(ui, "Priorities");
    let [own, others] = abilities(form);
    items(ui, "priority", &mut spec.priorities, |ui, item, it| {
        priority(ui, form, item, [&own, &others], &mut it.value)
    });
    note(ui, "At each moment it does the first of these that it can, and closes in if that is out of range.");
    ui.horizontal_wrapped(|ui| {
        let is_listed =
            |id: &str| spec.priorities.iter().any(|it| it.id.as_ref().is_some_and(|own| same_text(own, id)));
        let unlisted: Vec<_> = own.iter().map(|(id, _)| id).filter(|id| !is_listed(id)).collect();
        let using = |id: &String| PrioritySpec { id: Some(id.clone().into()), ..PrioritySpec::default() }.into();
        if let Some((first, _)) = own.first()
            && button(ui, Icon::Plus, "Add an ability").clicked()
        {
            spec.priorities.push(using(unlisted.first().copied().unwrap_or(first)));
        }
        if button(ui, Icon::Plus, "Add a line").clicked() {
            spec.priorities.push(Default::default());
        }
        if unlisted.len() > 1 && ui.button("Add them all").clicked() {
            spec.priorities.extend(unlisted.into_iter().map(using));
        }
    });

    section(ui, "Timed script");
    items(ui, "cue", &mut spec.script, |ui, item, it| cue(ui, form, item, unit, &mut it.value));
    if button(ui, Icon::Plus, "Add a cue").on_hover_text("Console lines to run at a given time").clicked() {
        spec.script.push(Default::default());
    }
}

fn priority(ui: &mut Ui, form: &Form, item: &str, known: [&[(String, String)]; 2], spec: &mut PrioritySpec) {
    ui.horizontal_top(|ui| {
        let width = ui.available_width() - 32.0;
        if let Some(chosen) = &mut spec.id {
            let name = known.into_iter().flatten().find(|(id, _)| same_text(id, chosen)).map(|(_, name)| name);
            let list = ComboBox::from_id_salt("ability").icon(combo_arrow).width(width).truncate();
            let list = list.selected_text(name.unwrap_or(&chosen.value).clone());
            let lines = |ui: &mut Ui| {
                for (group, abilities) in known.into_iter().enumerate() {
                    if group > 0 && !abilities.is_empty() {
                        note(ui, "If it comes to have them");
                    }
                    for (id, name) in abilities {
                        if ui.selectable_label(same_text(id, chosen), name).clicked() {
                            *chosen = id.clone().into();
                        }
                    }
                }
            };
            let list = ui.allocate_ui(egui::vec2(width, 26.0), |ui| list.show_ui(ui, lines)).inner;
            list.response.accessible_name(format!("Ability of {item}"));
        } else {
            let shown = spec.line.as_ref().map(|line| line.value.clone()).unwrap_or_default();
            if let Some(text) = reading_box(ui, &format!("Line of {item}"), "do, set, go…", width, shown) {
                spec.line = (!text.trim().is_empty()).then(|| text.into());
            }
        }
        let more = icon_button(ui, Icon::Ellipsis, &format!("More of {item}"));
        Popup::menu(&more).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(300.0);
            ui.checkbox(&mut spec.free, "Go on down the list after it");
            if spec.id.is_some() {
                ui.checkbox(&mut spec.stay, "Do not close in for it");
                labelled(ui, "Aimed at", |ui| form.formula(ui, "Aim", "The usual target", &mut spec.on));
                let shown = spec.answers.join(", ");
                if let Some(text) =
                    labelled(ui, "Answers", |ui| reading_box(ui, "Its answers", "The usual ones", 220.0, shown))
                {
                    spec.answers = text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect();
                }
            }
        });
    });
    form.formula(ui, &format!("Condition of {item}"), "Always, or only when…", &mut spec.when);
    let aim = spec.on.as_ref().map(|on| format!("at `{}`", on.value));
    let flags = [(spec.free, "then goes on"), (spec.stay, "stays put")].into_iter().filter(|(is_set, _)| *is_set);
    let extras: Vec<_> = aim.into_iter().chain(flags.map(|(_, words)| words.to_owned())).collect();
    if !extras.is_empty() {
        note(ui, &extras.join(" · "));
    }
    check_lines(ui, &spec.line);
}

fn cue(ui: &mut Ui, form: &Form, item: &str, unit: &str, spec: &mut CueSpec) {
    ui.horizontal(|ui| {
        aside(ui, "At");
        number_box(ui, &format!("Time of {item}"), "0", &mut spec.at);
        aside(ui, "and every");
        number_box(ui, &format!("Period of {item}"), "never", &mut spec.every);
        aside(ui, unit);
    });
    form.formula(ui, &format!("Condition of {item}"), "Always", &mut spec.when);
    let mut text = spec.lines.iter().map(|line| line.value.as_str()).collect::<Vec<_>>().join("\n");
    let edit = TextEdit::multiline(&mut text).id_salt("lines").font(FontId::monospace(12.0)).desired_rows(2);
    let input = ui.add(edit.hint_text("One console line to a line").desired_width(f32::INFINITY));
    if input.accessible_name(format!("Lines of {item}")).changed() {
        spec.lines = text.split('\n').map(|line| line.to_owned().into()).collect();
    }
    check_lines(ui, &spec.lines);
}
