//! What a field's id or a formula comes to on each open sheet.

use std::cmp::Reverse;

use crate::{
    app::{
        fuzzy, reading,
        selection::Bookmark,
        tab::{Tab, TabId},
    },
    engine::{Place, Prop, State},
    formula::{Fault, Outcome, dice::Roll, same_text},
    model::FieldKind,
    play::{Click, Event, Message, Request},
};

const MOST_SUGGESTIONS: usize = 6;

pub enum Cell {
    /// The sheet lacks a field that the formula names.
    Lacking,
    Faulty(Fault),
    /// With the field that it is the value of.
    Shown(String, Option<Bookmark>),
}

pub struct Column {
    pub formula: String,
    pub title: String,
    /// One for each tab.
    pub cells: Vec<Cell>,
}

impl Column {
    pub fn new(tabs: &[Tab], formula: &str) -> Self {
        let cell = |state: &State| {
            let place = reading::place(state, formula);
            let text = match place {
                _ if misfit(state, formula).is_some() => return Cell::Lacking,
                Some(place) => reading::text(state, place),
                None => state.evaluate(formula).checked().map(|value| state.format(&value, "")),
            };
            text.map_or_else(Cell::Faulty, |text| Cell::Shown(text, place.map(|place| Bookmark::new(state, place))))
        };
        Self { formula: formula.to_owned(), title: title(tabs, formula), cells: states(tabs).map(cell).collect() }
    }
}

fn states(tabs: &[Tab]) -> impl Iterator<Item = &State> {
    tabs.iter().map(|tab| tab.document.state())
}

/// A field's label, or else the formula.
pub fn title(tabs: &[Tab], formula: &str) -> String {
    let label = |state: &State| {
        let place = reading::place(state, formula)?;
        let row = place.row.map(|row| state.row_place(row)).filter(|row| *row != place);
        Some(row.map_or_else(|| state.label(place), |row| format!("{}: {}", state.label(row), state.label(place))))
    };
    states(tabs).find_map(label).unwrap_or_else(|| formula.to_owned())
}

/// Why the formula makes no sense on this sheet's template.
fn misfit(state: &State, formula: &str) -> Option<Fault> {
    state.program().check_formula(*state.program().roots.first()?, formula).into_iter().next()
}

/// Why the formula makes sense on none of the sheets.
pub fn objection(tabs: &[Tab], formula: &str) -> Option<Fault> {
    states(tabs).map(|state| misfit(state, formula)).collect::<Option<Vec<_>>>()?.into_iter().next()
}

/// One roll for each sheet that has the fields for it. They are written to Output as well.
pub struct Throw {
    pub formula: String,
    pub rolls: Vec<(TabId, Outcome<Roll>)>,
    /// The sheets whose actions wait for an answer.
    waiting: Vec<TabId>,
}

impl Throw {
    /// A field with an action bound to its click runs that, and the action's first roll counts.
    pub fn new(tabs: &mut [Tab], formula: String) -> Self {
        let (label, mut rolls, mut waiting) = (title(tabs, &formula), Vec::new(), Vec::new());
        for tab in tabs.iter_mut().filter(|tab| misfit(tab.document.state(), &formula).is_none()) {
            let (state, actions) = (tab.document.state(), tab.document.actions());
            let click = reading::place(state, &formula)
                .filter(|place| {
                    state.is_active(*place)
                        && actions.started_by(state, Event::Click(Click::Plain), *place).next().is_some()
                })
                .map(|place| (place, Request::Click { place, click: Click::Plain, situation: Default::default() }));
            // One that only spends or resets something must not be set off by a request for a roll.
            let may_roll = |(place, click): &(Place, Request)| {
                state.roll_of(*place).is_some() || actions.forecast(state, click).is_some()
            };
            let Some((_, click)) = click.filter(may_roll) else {
                let roll = reading::rollable(state, &formula).and_then(|dice| tab.output.console.roll(&dice));
                tab.output.tell(
                    roll.iter().map(|roll| Message::Rolled { label: label.clone(), roll: roll.clone() }).collect(),
                );
                rolls.push((tab.id, roll));
                continue;
            };
            tab.output.resumed = None;
            match tab.play(click) {
                Some(done) => rolls.extend(first_roll(tab.id, done.messages)),
                None => waiting.push(tab.id),
            }
        }
        Self { formula, rolls, waiting }
    }

    /// Takes in the rolls that have been made since. True once none is left to wait for.
    pub fn gather(&mut self, tabs: &mut [Tab]) -> bool {
        self.waiting.retain(|id| {
            let Some(tab) = tabs.iter_mut().find(|tab| tab.id == *id) else { return false };
            tab.output.resumed.take().map(|messages| self.rolls.extend(first_roll(*id, messages))).is_none()
        });
        self.waiting.is_empty()
    }
}

fn first_roll(tab: TabId, messages: Vec<Message>) -> Option<(TabId, Outcome<Roll>)> {
    messages.into_iter().find_map(|message| match message {
        Message::Rolled { roll, .. } => Some((tab, Ok(roll))),
        _ => None,
    })
}

/// Labels and paths of the fields that the typed letters may mean or, without any, of those that are selected.
pub fn suggestions(tabs: &[Tab], typed: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for tab in tabs {
        let (state, program) = (tab.document.state(), tab.document.state().program());
        let places = match typed {
            "" => Vec::from_iter(tab.selected()),
            _ => program.ids().map(Place::from).collect(),
        };
        for place in places {
            let field = &program[place.field];
            let is_whole_list = field.kind == FieldKind::List && place.row.is_none();
            if field.list.is_some() == place.row.is_some() && (field.kind.has_value() || is_whole_list) {
                let (label, path) = (state.label(place), state.path(place, Prop::Value));
                let ranks = [&label, &path].map(|name| Some((Reverse(fuzzy::find(typed, name)?.score), name.len())));
                found.extend(ranks.into_iter().flatten().min().map(|rank| (rank, label, path)));
            }
        }
    }
    found.sort();
    let mut best: Vec<(String, String)> = Vec::new();
    for (_, label, path) in found {
        if best.len() < MOST_SUGGESTIONS && !best.iter().any(|(_, known)| same_text(known, &path)) {
            best.push((label, path));
        }
    }
    best
}
