//! A template's actions, and which of them are on offer where.

use std::sync::Arc;

use super::step::Step;
use crate::{
    engine::{Bindings, FieldId, Place, Program, Prop, State, StepFormula, WrittenFormula},
    formula::{Fault, Outcome, RowId, Value, did_you_mean, same_text},
    model::{Diagnostic, FieldKind},
};

#[derive(Debug, Default)]
pub struct Actions {
    pub(super) program: Arc<Program>,
    pub(super) all: Vec<Action>,
    pub(super) situations: Vec<Situation>,
    /// Where each formula stands and what it sees there, for renaming.
    pub formulas: Vec<WrittenFormula>,
    pub problems: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Action {
    pub id: String,
    pub label: String,
    pub help: String,
    /// The list on whose rows it runs.
    pub list: Option<FieldId>,
    pub(super) hidden: bool,
    /// It is wanted too seldom to have a button on every row.
    pub menu_only: bool,
    pub(super) when: Option<StepFormula>,
    pub(super) triggers: Vec<(Event, Vec<FieldId>)>,
    /// The first fault in it, if it has one. It then refuses to run, rather than run in part.
    pub(super) steps: Result<Vec<Step>, Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Plain,
    Ctrl,
    Alt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Click(Click),
    Change,
    Choose(String),
    Add,
    Remove,
    Take,
}

/// Something that may hold for a single roll.
#[derive(Debug)]
pub struct Situation {
    pub id: String,
    pub label: String,
    pub(super) when: Option<StepFormula>,
    pub(super) set: Vec<(Prop, Value)>,
    pub(super) add: Option<StepFormula>,
}

impl Action {
    /// The fields and columns on which an event of some kind starts it.
    pub fn bound_fields(&self, kind: impl Fn(&Event) -> bool) -> Vec<FieldId> {
        self.triggers.iter().filter(|(event, _)| kind(event)).flat_map(|(_, fields)| fields).copied().collect()
    }

    /// Its row is that of the place; for a derived row, the row it follows if that is of the action's list.
    pub(super) fn bindings(&self, state: &State, target: Option<Place>) -> Bindings {
        let mut rows = std::iter::successors(target.and_then(|place| place.row), |&row| state.row(row).origin.source());
        let row = self.list.and_then(|list| Some(Place::in_row(list, rows.find(|&row| state.row(row).list == list)?)));
        Bindings { row, target, values: vec![Value::Date(jiff::ZonedDateTime::now().date())] }
    }

    pub(super) fn is_available(&self, state: &State, target: Option<Place>) -> bool {
        let bindings = self.bindings(state, target);
        self.list.is_some() == bindings.row.is_some() && holds(self.when.as_ref(), state, &bindings)
    }
}

/// A condition in error counts as met, so that trying shows the error.
fn holds(when: Option<&StepFormula>, state: &State, bindings: &Bindings) -> bool {
    when.is_none_or(|when| state.step_test(when, bindings).map_or(true, |value| value.truthy()))
}

impl Actions {
    pub fn is_for(&self, program: &Arc<Program>) -> bool {
        Arc::ptr_eq(&self.program, program)
    }

    /// An action by its id or its label.
    pub fn find(&self, word: &str) -> Outcome<&Action> {
        let by_label = || self.all.iter().find(|action| same_text(&action.label, word));
        self.all.iter().find(|action| same_text(&action.id, word)).or_else(by_label).ok_or_else(|| {
            let hint = did_you_mean(word, self.all.iter().map(|action| &action.id));
            Fault::new(format!("no action is named `{word}`")).maybe_hint(hint)
        })
    }

    /// What can be done on a row or, without one, on the sheet.
    pub fn offered(&self, state: &State, row: Option<RowId>) -> Vec<&Action> {
        let place = row.map(|row| state.row_place(row));
        // One that needs to be started on some field, or from the library, makes no sense in a menu.
        let stands_alone = |action: &Action| {
            action
                .triggers
                .iter()
                .all(|(event, fields)| matches!(event, Event::Click(_)) && (fields.len() == 1 || action.list.is_some()))
        };
        let listed = self.all.iter().filter(|action| !action.hidden && action.list.is_some() == row.is_some());
        listed
            .filter(|action| stands_alone(action) && action.is_available(state, self.usual_target(action, place)))
            .collect()
    }

    /// The target of an action that is started by name: the one field that it is bound to, if there is one.
    pub(super) fn usual_target(&self, action: &Action, place: Option<Place>) -> Option<Place> {
        let is_whole_row = place.is_none_or(|place| self.program[place.field].kind == FieldKind::List);
        let row = place.and_then(|place| place.row);
        match action.bound_fields(|event| matches!(event, Event::Click(_) | Event::Change | Event::Choose(_)))[..] {
            [field, ..] if is_whole_row && self.program[field].list.is_some() == row.is_some() => {
                Some(Place { field, row })
            }
            _ => place,
        }
    }

    /// The actions that an event on a place starts, in order.
    pub fn started_by<'a>(&'a self, state: &State, event: Event, place: Place) -> impl Iterator<Item = &'a Action> {
        let field = state.behind(place, Prop::Value).0.field;
        let is_bound = move |action: &Action| {
            action.triggers.iter().any(|(known, fields)| *known == event && fields.contains(&field))
        };
        self.all.iter().filter(move |action| is_bound(action) && action.is_available(state, Some(place)))
    }

    /// What the library offers beside plain adding.
    pub fn ways_to_take(&self, list: FieldId) -> Vec<&Action> {
        self.all.iter().filter(|action| action.bound_fields(|event| *event == Event::Take).contains(&list)).collect()
    }

    /// The situations that can hold for a roll of this place.
    pub fn situations(&self, state: &State, place: Place) -> Vec<&Situation> {
        let bindings = Bindings { target: Some(place), ..Bindings::default() };
        self.situations.iter().filter(|situation| holds(situation.when.as_ref(), state, &bindings)).collect()
    }
}
