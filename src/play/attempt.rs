//! What a player asks for, and trying it: it ends done, refused, or with a question.

use std::ops::Deref;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{
    Ability, Action, Actions, Click, Event, Message, Question, Setting, Target, Troupe,
    halt::{Flow, Halt, refuse},
    run::Run,
    step::WAS,
    time::Values,
};
use crate::{
    engine::{Bindings, Edit, FieldId, Name, Place, Point, Prop, Refusal, State, Undo, label_from},
    formula::{BinaryOp, Num, Outcome, RowId, Value},
    model::{Json, ModifierSpec, Operation},
};

#[derive(Clone, Debug)]
pub enum Request {
    /// An edit, with the actions that it starts.
    Edit(Edit),
    /// An action by its id, on a field or a row if it needs one.
    Do {
        action: String,
        place: Option<Place>,
    },
    /// The actions bound to the click or, without any, the field's plain roll.
    Click {
        place: Place,
        click: Click,
        situation: Situational,
    },
    /// Adds a library entry, and runs on it one of [`Actions::ways_to_take`].
    Take {
        list: FieldId,
        entry: String,
        action: String,
    },
    /// Lets time pass for every actor.
    Wait(Num),
    Use {
        ability: Ability,
        target: Target,
    },
    /// One of [`Actions::event`], to another actor or else to this one.
    Send {
        event: Name,
        to: Option<usize>,
        values: Box<Values>,
    },
    /// Heads for a point or an actor's name, until so near. A blank stops.
    Go {
        goal: Value,
        within: Num,
    },
    Place(Point),
}

/// What holds for one click only.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Situational {
    /// Ids from [`Actions::situations`].
    pub chosen: Vec<String>,
    /// A formula to add to the roll, or nothing.
    pub bonus: String,
}

impl Situational {
    /// The bonus as a number or as dice.
    pub fn amount(&self, state: &State, place: Place) -> Outcome {
        match self.bonus.trim() {
            "" => Ok(Value::from(0)),
            text => state.as_amount(state.evaluate_for(text, place).checked()?),
        }
    }
}

/// Try it again with each answer added; the seed keeps its dice the same.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub request: Request,
    pub seed: u64,
    pub answers: Vec<String>,
    /// Enforced trackers may not refuse it.
    pub anyway: bool,
    /// Even if it is done, nothing is changed.
    pub is_rehearsal: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Nothing has changed. The messages are those that led up to the question.
    Asks(Question, Vec<Message>),
    Done(Done),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Done {
    /// What the action is called; empty for an edit.
    pub title: String,
    pub messages: Vec<Message>,
    pub added: Option<RowId>,
}

impl Action {
    /// Its label, with the row that it is done on.
    pub(super) fn title(&self, state: &State, target: Option<Place>) -> String {
        let row = self.row_at(state, target).map(|row| state.row_place(row));
        row.map_or_else(|| self.label.clone(), |row| format!("{}: {}", self.label, state.label(row)))
    }
}

impl Attempt {
    pub fn new(request: Request, seed: u64) -> Self {
        Self { request, seed, answers: Vec::new(), anyway: false, is_rehearsal: false }
    }

    /// Leaves the state changed only if it is done, and then returns the undoing of it all.
    pub fn make(&self, state: &mut State, actions: &Actions) -> Result<(Progress, Undo), Refusal> {
        let mut troupe = Troupe::default();
        troupe.join(&name_of(state), std::mem::take(state), actions);
        let progress = self.make_among(&mut troupe, 0);
        let undo;
        (*state, undo) = troupe.disband().next().unwrap_or_default();
        Ok((progress?, undo))
    }

    /// The same for one of several. The troupe holds each sheet's undoing.
    pub fn make_among(
        &self,
        troupe: &mut Troupe<impl Deref<Target = Actions>>,
        actor: usize,
    ) -> Result<Progress, Refusal> {
        let (mut rng, mut log, mut time) = (ChaCha8Rng::seed_from_u64(self.seed), Vec::new(), Num::ZERO);
        let setting = Setting { rng: &mut rng, answers: &self.answers, log: Some(&mut log), time: &mut time };
        let result = troupe.run(actor, setting, |run| {
            (run.is_attended, run.keeps_undo, run.anyway) = (true, true, self.anyway);
            let done = run.request(&self.request)?;
            if self.is_rehearsal {
                run.take_back(std::iter::repeat(0));
            }
            Ok(done)
        });
        let messages = log.into_iter().map(|entry| entry.message).collect();
        match result {
            Ok(done) => Ok(Progress::Done(Done { messages, ..done })),
            Err(Halt::Asks(question)) => Ok(Progress::Asks(*question, messages)),
            Err(halt) => Err(halt.refusal()),
        }
    }
}

/// What a sheet is called as an actor, until an encounter names it.
pub fn name_of(state: &State) -> String {
    match state.program().find("name").map(|field| state.shown(field)) {
        Some(Value::Text(name)) if !name.trim().is_empty() => name.trim().to_owned(),
        _ => "Me".to_owned(),
    }
}

/// A `cancel` with no event to cancel only ends its action.
fn uncancelled(result: Flow) -> Flow {
    if matches!(result, Err(Halt::Cancelled)) { Ok(()) } else { result }
}

impl Run<'_> {
    pub(super) fn request(&mut self, request: &Request) -> Flow<Done> {
        let mut done = Done::default();
        done.title = match request {
            // An effect whose numbers are being typed is left alone until something else happens.
            Request::Edit(edit) => return Ok(Done { added: self.edit_with_events(edit)?, ..done }),
            Request::Click { place, click, situation } => self.click(*place, *click, situation)?,
            Request::Do { action, place } => {
                let action = self.actions().find(action)?;
                self.asked_for(action, self.actions().usual_target(action, *place))?
            }
            Request::Take { list, entry, action } => {
                done.added = self.edit_with_events(&Edit::add_entry(*list, entry))?;
                self.asked_for(self.actions().find(action)?, Some(Place { field: *list, row: done.added }))?
            }
            Request::Wait(time) => {
                self.wait(*time)?;
                format!("Wait {}", self.actions().clock().map_or_else(|| time.to_string(), |clock| clock.span(*time)))
            }
            Request::Use { ability, target } => {
                let title = self.actions().ability_label(self.state(), *ability);
                uncancelled(self.insist(*ability, *target)).map(|()| title)?
            }
            Request::Send { event, to, values } => {
                let names: Vec<_> = values.iter().map(|(name, _)| name.clone()).collect();
                let mut cargo = super::time::Cargo::new(&names);
                values.iter().for_each(|(_, value)| cargo.push(value.clone()));
                self.send(event, &self.company().name(self.me), to.unwrap_or(self.me), &mut cargo)?;
                label_from(event).to_string()
            }
            Request::Go { goal, within } => self.head_for(goal.clone(), *within).map(|()| "Set out".to_owned())?,
            Request::Place(point) => self.place(*point).map(|()| "Move".to_owned())?,
        };
        self.sweep().map(|()| done)
    }

    /// Returns its title.
    fn asked_for(&mut self, action: &Action, place: Option<Place>) -> Flow<String> {
        self.check_there(place)?;
        let title = action.title(self.state(), place);
        uncancelled(self.action(action, place, &[], &mut Values::new())).map(|()| title)
    }

    fn check_there(&self, place: Option<Place>) -> Flow {
        let is_there = place.and_then(|place| place.row).is_none_or(|row| self.state().is_present(row));
        if is_there { Ok(()) } else { refuse("the row is no longer there".to_owned()) }
    }

    /// Says whether the event started anything.
    fn fire(&mut self, event: Event, place: Place, was: &Value) -> Flow<Option<String>> {
        let started: Vec<&Action> = self.actions().started_by(self.state(), event, place).collect();
        let mut title = None;
        for action in started {
            title.get_or_insert_with(|| action.title(self.state(), Some(place)));
            uncancelled(self.action(action, Some(place), &[(WAS, was.clone())], &mut Values::new()))?;
        }
        Ok(title)
    }

    fn edit_with_events(&mut self, edit: &Edit) -> Flow<Option<RowId>> {
        match *edit {
            Edit::Set { place, prop: Prop::Value, .. } => {
                self.check_there(Some(place))?;
                let (was, chosen) = (self.state().shown(place), self.state().chosen(place));
                self.edit(edit.clone())?;
                for id in self.state().chosen(place).into_iter().filter(|id| !chosen.contains(id)) {
                    self.fire(Event::Choose(id), place, &was)?;
                }
                if self.state().shown(place) != was {
                    self.fire(Event::Change, place, &was)?;
                }
                Ok(None)
            }
            Edit::AddRow { .. } => {
                let added = self.edit(edit.clone())?;
                added.map(|row| self.fire(Event::Add, self.state().row_place(row), &Value::Blank)).transpose()?;
                Ok(added)
            }
            Edit::RemoveRow(row) if self.state().is_present(row) => {
                self.fire(Event::Remove, self.state().row_place(row), &Value::Blank)?;
                if self.state().is_present(row) { self.edit(edit.clone()) } else { Ok(None) }
            }
            _ => self.edit(edit.clone()),
        }
    }

    fn click(&mut self, place: Place, click: Click, situation: &Situational) -> Flow<String> {
        self.check_there(Some(place))?;
        let (set_up, take_down) = self.situation_edits(place, situation)?;
        self.edit(set_up)?;
        let changes = |run: &Self| run.undo.iter().map(Undo::len).sum::<usize>();
        let before = changes(self);
        let title = match self.fire(Event::Click(click), place, &Value::Blank)? {
            Some(title) => title,
            None => {
                let label = self.state().subject_label(place.into());
                let Some(formula) = self.state().roll_of(place) else {
                    return refuse(format!("{label} has nothing to roll"));
                };
                self.roll(label.clone(), &formula)?;
                label
            }
        };
        // A mere roll is no step of the history, whatever was switched for it.
        if changes(self) == before {
            self.take_back(std::iter::repeat(0));
        } else {
            take_down.into_iter().filter(|_| before > 0).try_for_each(|edit| self.edit_if_there(edit))?;
        }
        Ok(title)
    }

    fn edit_if_there(&mut self, edit: Edit) -> Flow {
        let is_gone = matches!(edit, Edit::Set { place, .. } if self.check_there(Some(place)).is_err());
        if is_gone { Ok(()) } else { self.edit(Edit::Anyway(edit.into())).map(drop) }
    }

    /// The edit that makes a situation hold, and those that end it.
    fn situation_edits(&self, place: Place, situation: &Situational) -> Flow<(Edit, Vec<Edit>)> {
        let (state, mut set_up, mut take_down) = (self.state(), Vec::new(), Vec::new());
        let mut bonus = situation.amount(state, place)?;
        let bindings = Bindings { target: Some(place), ..Bindings::default() };
        for chosen in self.actions().situations.iter().filter(|known| situation.chosen.contains(&known.id)) {
            for (prop, value) in &chosen.set {
                set_up.push(Edit::Set { place, prop: *prop, value: value.clone() });
                take_down.push(Edit::Set {
                    place,
                    prop: *prop,
                    value: state.switch(place, *prop).cloned().unwrap_or_default(),
                });
            }
            let more = chosen.add.as_ref().map_or(Ok(Value::Blank), |add| state.step_value(add, &bindings))?;
            bonus = BinaryOp::Add.apply(bonus, more)?;
        }
        if BinaryOp::Add.apply(bonus.clone(), Value::Blank)? != Value::from(0) {
            let rolled = if state.property(place, Prop::Roll).is_blank() { Prop::Value } else { Prop::Roll };
            let modifiers = state.own_modifiers(None).to_vec();
            let extra = ModifierSpec {
                target: state.path(place, rolled).into(),
                op: Some(Operation::Add),
                amount: Json::from(&bonus),
                priority: i32::MAX,
                ..ModifierSpec::default()
            };
            set_up.push(Edit::SetModifiers { row: None, modifiers: [&modifiers[..], &[extra.into()]].concat() });
            take_down.push(Edit::SetModifiers { row: None, modifiers });
        }
        Ok((Edit::Anyway(Edit::Batch(set_up).into()), take_down))
    }
}
