//! The Behaviour desk: actions and their steps, situations, auto-fill guidance, and time.

mod changes;
mod dry_run;
pub(super) mod kinds;
pub(super) mod starters;
pub(super) mod step_kinds;
mod steps;

use egui::{Frame, Margin, Panel, Ui};

use super::form::{
    Addition, Faults, Item, KIND, Kind, Master, SpecForm, focus_soon, heading, offers::named, page, scrolled,
};
use crate::{
    app::{
        tab::{Request, Tab},
        theme::{Icon, tokens},
        widgets::{button, icon_button, note, section},
    },
    bundle::{Amendment, Part},
    document::Document,
    model::{Json, JsonPath},
    play::guidance_problems,
};
use dry_run::DryRun;
use kinds::{ACTION, FILLS, SITUATION, TIME};
use starters::STARTERS;
use steps::StepEditor;

const ACTIONS: &str = "actions";
const SITUATIONS: &str = "situations";
const AUTOFILL: &str = "autofill";

#[derive(Default)]
pub struct ActionsDesk {
    master: Master,
    steps: StepEditor,
    dry_run: Option<DryRun>,
}

pub fn show(ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>) {
    let (document, desk, drafts) = (&tab.document, &mut tab.inspector.actions, &mut tab.inspector.drafts);
    let (state, subject) = (document.state(), "behaviour".to_owned());
    desk.master.refresh(state.program(), || listing(document));
    let mut form = SpecForm { state, part: Part::Behaviour, at: JsonPath::default(), subject, drafts, requests };
    let Some(item) = desk.master.show(ui, &mut form, adding) else { return };
    let list = item.at.keys_outward().next().unwrap_or_default();
    if list == ACTIONS && !item.is_fixed {
        return desk.action(ui, document, &mut form.inner(item.at.clone(), "Action".to_owned()), &item);
    }
    page(ui, |ui| {
        scrolled(ui, &item.at, |ui| {
            heading(ui, item.icon, &item.label, |_| {});
            desk.master.faults.show(ui, &item.at, &[]);
            match list {
                ACTIONS => desk.first_action(ui, &mut form),
                SITUATIONS => {
                    note(ui, "A Shift-click on anything that rolls offers it, for that roll only.");
                    form.inner(item.at.clone(), "Situation".to_owned()).kind(ui, &SITUATION);
                }
                AUTOFILL => {
                    note(
                        ui,
                        "Auto-fill follows its guidance from the top down, and then picks evenly for what is left.",
                    );
                    let mut fill = form.inner(item.at.clone(), "Guidance".to_owned());
                    fill.kind(ui, Kind::of(&FILLS, &fill.json()).unwrap_or(&KIND));
                }
                _ => TIME.iter().filter(|(_, key)| key.line.key == list).for_each(|(_, key)| form.key(ui, key)),
            }
        });
    });
}

fn listing(document: &Document) -> (Vec<Item>, Faults) {
    let (state, template) = (document.state(), &document.state().program().template);
    let json = template.json(&Part::Behaviour);
    let all = |list: &'static str| {
        let items = json.member(list).into_iter().flat_map(Json::as_list).enumerate();
        items.map(move |(index, item)| (JsonPath::of(list).index(index), item))
    };
    let labelled = |at, item: &Json, group, icon| {
        let (id, label) = named(item.id().unwrap_or_default(), item.get("label").and_then(Json::as_text));
        Item::new(at, &id, &label, group, icon)
    };
    let action = |(at, action): (JsonPath, &Json)| {
        let is_hidden = action.get("hidden").is_some_and(|hidden| *hidden == true.into());
        let aside = action.get("for").and_then(Json::as_text).unwrap_or_default().to_owned();
        Item { aside, ..labelled(at, action, "Actions", if is_hidden { Icon::EyeOff } else { Icon::Zap }) }
    };
    let mut items: Vec<_> = all(ACTIONS).map(action).collect();
    if items.is_empty() {
        items.push(Item {
            is_fixed: true,
            ..Item::new(JsonPath::of(ACTIONS), "", "The first action", "Actions", Icon::Plus)
        });
    }
    items.extend(all(SITUATIONS).map(|(at, situation)| labelled(at, situation, "Situations", SITUATION.icon)));
    items.extend(all(AUTOFILL).map(|(at, fill)| {
        let kind = Kind::of(&FILLS, fill).unwrap_or(&KIND);
        Item::new(at, fill.id().unwrap_or("guidance"), &kind.summary(fill).replace('`', ""), "Auto-fill", kind.icon)
    }));
    items.extend(TIME.iter().map(|(icon, key)| Item {
        is_fixed: true,
        ..Item::new(JsonPath::of(key.line.key), key.line.key, key.line.label, "Time and encounters", *icon)
    }));
    let guidance = guidance_problems(state);
    let problems = document.actions().problems.iter().chain(&guidance).chain(&template.warnings);
    (items, Faults::new(json, problems))
}

fn adding(ui: &mut Ui, form: &SpecForm) -> Option<Addition> {
    let lists: [(_, &[Kind], _); 3] = [
        (ACTIONS, &STARTERS, "Action"),
        (SITUATIONS, std::slice::from_ref(&SITUATION), "Situation"),
        (AUTOFILL, &FILLS, "Guidance"),
    ];
    let mut picked = None;
    for (list, kinds, noun) in lists {
        if list != ACTIONS {
            ui.separator();
        }
        picked =
            form.kind_menu(ui, kinds, &JsonPath::of(list)).map(|(_, json)| addition(ui, list, noun, json)).or(picked);
    }
    picked
}

fn addition(ui: &Ui, list: &str, noun: &str, json: Json) -> Addition {
    focus_soon(ui, &format!("{noun} {}", if list == AUTOFILL { "fill" } else { "label" }));
    let id = json.id().unwrap_or_default().to_owned();
    Addition(
        format!("Add {}", noun.to_lowercase()),
        id,
        vec![Amendment::append(Part::Behaviour, JsonPath::of(list), json)],
    )
}

impl ActionsDesk {
    /// Shows the action, and opens the step, that holds this place.
    pub fn reveal(&mut self, at: &JsonPath) {
        self.master.reveal(at);
        self.steps.reveal(at);
    }

    fn first_action(&mut self, ui: &mut Ui, form: &mut SpecForm) {
        note(
            ui,
            "An action is what a button does: it rolls, asks, decides and changes the sheet. Start from one of these.",
        );
        ui.add_space(6.0);
        for starter in &STARTERS {
            let fresh = form.fresh(starter.new, &JsonPath::of(ACTIONS));
            ui.horizontal(|ui| {
                let button = ui.add_enabled_ui(fresh.is_ok(), |ui| button(ui, starter.icon, starter.name)).inner;
                match fresh {
                    Ok(json) if button.clicked() => self.master.add(form, addition(ui, ACTIONS, "Action", json)),
                    Ok(_) => {}
                    Err(lack) => drop(note(ui, &lack)),
                }
            });
        }
    }

    fn action(&mut self, ui: &mut Ui, document: &Document, form: &mut SpecForm, item: &Item) {
        let (program, action) = (document.state().program(), document.actions().find(&item.id).ok());
        if let Some((dry_run, action)) = self.dry_run.as_mut().zip(action) {
            let margin = Margin { left: 12, right: 2, top: 12, bottom: 0 };
            let panel = Panel::right("dry run").frame(Frame::new().fill(tokens(ui).surface).inner_margin(margin));
            let mut is_closed = false;
            panel.default_size((ui.available_width() * 0.3).max(260.0)).size_range(240.0..=480.0).show(ui, |ui| {
                scrolled(ui, &item.at, |ui| {
                    heading(ui, Icon::FlaskConical, "Dry run", |ui| {
                        is_closed = icon_button(ui, Icon::X, "Close the dry run").clicked()
                    });
                    dry_run.show(ui, document, action);
                });
            });
            self.dry_run.take_if(|_| is_closed);
        }
        page(ui, |ui| {
            scrolled(ui, &item.at, |ui| {
                heading(ui, item.icon, &item.label, |ui| {
                    if self.dry_run.is_none() && button(ui, Icon::FlaskConical, "Try it").clicked() {
                        self.dry_run = Some(DryRun::default());
                    }
                    let Some(action) = action else { return };
                    if starters::button_of(program, action).is_some() {
                        note(ui, "It has a button");
                    } else if button(ui, Icon::MousePointerClick, "Give it a button on the sheet").clicked() {
                        form.design(format!("Give {} a button", item.label), starters::new_button(form, action));
                    }
                });
                self.master.faults.show(ui, &item.at, &[item.at.key("steps")]);
                form.kind(ui, &ACTION);
                section(ui, "Steps");
                self.steps.show(ui, form, &self.master.faults);
            });
        });
    }
}
