//! A template's actions, and which of them are on offer where.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    run::Frame,
    step::{FIRST_TAKEN, Slot, Step, TODAY},
    time::{AbilityRules, Clock, EffectList, Rules, Values},
};
use crate::{
    engine::{Bindings, FieldId, Name, Place, Program, Prop, State, StepFormula, WrittenFormula, not_among},
    formula::{Fault, Outcome, RowId, Value, did_you_mean, same_text},
    model::{Diagnostic, FieldKind},
};

#[derive(Debug, Default)]
pub struct Actions {
    pub(super) program: Arc<Program>,
    pub(super) all: Vec<Action>,
    /// By field, the indexes of those that an event on it may start.
    pub(super) bound: FxHashMap<FieldId, Vec<usize>>,
    pub(super) situations: Vec<Situation>,
    /// Where each formula stands and what it sees there, for renaming.
    pub formulas: Vec<WrittenFormula>,
    pub(super) time: Rules,
    pub problems: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Action {
    pub(super) index: usize,
    pub id: String,
    pub label: String,
    pub help: String,
    /// The list on whose rows it runs.
    pub list: Option<FieldId>,
    /// Which of them, if not all.
    pub(super) only: Option<Only>,
    pub(super) hidden: bool,
    /// The values that `do` or an event gives it, with their defaults.
    pub(super) takes: Values,
    pub(super) ability: Option<AbilityRules>,
    /// Only then is the system asked for the date.
    pub(super) reads_date: bool,
    /// It is wanted too seldom to have a button on every row.
    pub menu_only: bool,
    pub(super) when: Option<StepFormula>,
    pub(super) triggers: Vec<(Event, Vec<FieldId>)>,
    /// The first fault in it, if it has one. It then refuses to run, rather than run in part.
    pub(super) steps: Result<Vec<Step>, Diagnostic>,
}

#[derive(Debug)]
pub enum Only {
    /// That of a row or of its library entry.
    Id(Name),
    Tag(Name),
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
    #[inline]
    pub(super) fn row_at(&self, state: &State, target: Option<Place>) -> Option<RowId> {
        let (list, row) = (self.list?, target?.row);
        let is_of_list = |&row: &RowId| state.row_place(row).field == list;
        row.filter(is_of_list)
            .or_else(|| std::iter::successors(row, |&row| state.row(row).origin.source()).find(is_of_list))
    }

    #[inline]
    pub(super) fn bindings(&self, state: &State, target: Option<Place>) -> Bindings {
        self.bindings_in(Vec::new(), state, target)
    }

    /// The same, with slots that hold some values already.
    #[inline(always)]
    pub(super) fn bindings_in(&self, values: Vec<Value>, state: &State, target: Option<Place>) -> Bindings {
        let row = self.list.zip(self.row_at(state, target)).map(|(list, row)| Place::in_row(list, row));
        let mut bindings = Bindings { row, target, values };
        if self.reads_date {
            bindings.put(TODAY, Value::Date(jiff::ZonedDateTime::now().date()));
        }
        bindings
    }

    /// Its bindings with some variables given, and those of the named values that it takes.
    #[inline]
    pub(super) fn frame(
        &self,
        state: &State,
        target: Option<Place>,
        given: &[(Slot, Value)],
        values: &[(Name, Value)],
    ) -> Frame<'_> {
        let mut bindings = self.bindings(state, target);
        if !self.takes.is_empty() {
            let taken = self.takes.iter().map(|(name, default)| {
                values.iter().find(|(known, _)| known == name).map_or(default, |(_, value)| value).clone()
            });
            bindings.fill(FIRST_TAKEN, taken);
        }
        for (slot, value) in given.iter().filter(|(_, value)| !value.is_blank()) {
            bindings.put(*slot, value.clone());
        }
        Frame { action: self, bindings }
    }

    /// Names it in a fault of one of its formulas that is in no step.
    pub(super) fn blame(&self, fault: Fault) -> Fault {
        fault.arose_in(|| format!("the action `{}`", self.id))
    }

    /// Whether it is for this row of its list. The rows inside an ability are its parts, not abilities.
    #[inline(always)]
    pub(super) fn is_for(&self, state: &State, row: RowId) -> bool {
        let is_meant = match &self.only {
            None => true,
            Some(Only::Id(id)) => state.goes_by(row, id),
            Some(Only::Tag(tag)) => state.is_tagged(row, tag),
        };
        is_meant && (self.ability.is_none() || state.row(row).parent.is_none())
    }

    pub(super) fn is_available(&self, state: &State, target: Option<Place>) -> bool {
        let fits = self.list.is_none() || self.row_at(state, target).is_some_and(|row| self.is_for(state, row));
        fits && holds(self.when.as_ref(), state, &self.frame(state, target, &[], &[]).bindings)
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

    pub fn clock(&self) -> Option<&Clock> {
        self.time.clock.as_ref()
    }

    pub fn effects(&self) -> &[EffectList] {
        &self.time.effects
    }

    /// The list in which the sheet sees the other actors of an encounter.
    pub fn others(&self) -> Option<FieldId> {
        self.time.stance.others
    }

    /// One of the template's events, with the defaults of its values.
    pub fn event(&self, word: &str) -> Outcome<(Name, Values)> {
        let known = self.time.events.iter();
        let found = known.clone().find(|(name, _)| same_text(name, word));
        found.cloned().ok_or_else(|| not_among(word, "events", known.map(|(name, _)| &**name)))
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
        let is_in_reach = |action: &Action| match (action.list, row) {
            (Some(list), Some(row)) => self.program.lineage(state.row(row).list).any(|own| own == list),
            (list, row) => list.is_none() && row.is_none(),
        };
        let listed = self.all.iter().filter(|action| !action.hidden && is_in_reach(action));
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
        let bound = self.bound.get(&field).into_iter().flatten().map(|&index| &self.all[index]);
        bound.filter(move |action| is_bound(action) && action.is_available(state, Some(place)))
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
