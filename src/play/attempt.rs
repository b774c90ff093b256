//! What a player asks for, and trying it: it ends done, refused, or with a question.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{
    Action, Actions, Click, Event, Message, Question,
    run::{Flow, Halt, Run, refuse},
};
use crate::{
    engine::{Bindings, Edit, FieldId, Place, Prop, Refusal, State, Undo},
    formula::{BinaryOp, Outcome, RowId, Value},
    model::{Json, ModifierSpec, Operation},
};

#[derive(Clone, Debug)]
pub enum Request {
    /// An edit, with the actions that it starts.
    Edit(Edit),
    /// An action by its id, on a field or a row if it needs one.
    Do { action: String, place: Option<Place> },
    /// The actions bound to the click or, without any, the field's plain roll.
    Click { place: Place, click: Click, situation: Situational },
    /// Adds a library entry, and runs on it one of [`Actions::ways_to_take`].
    Take { list: FieldId, entry: String, action: String },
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
        let row = self.bindings(state, target).row;
        row.map_or_else(|| self.label.clone(), |row| format!("{}: {}", self.label, state.label(row)))
    }
}

impl Attempt {
    pub fn new(request: Request, seed: u64) -> Self {
        Self { request, seed, answers: Vec::new(), anyway: false }
    }

    /// Leaves the state changed only if it is done, and then returns the undoing of it all.
    pub fn make(&self, state: &mut State, actions: &Actions) -> Result<(Progress, Undo), Refusal> {
        let mut run = Run {
            state,
            actions,
            rng: ChaCha8Rng::seed_from_u64(self.seed),
            answers: self.answers.iter(),
            anyway: self.anyway,
            undo: Undo::default(),
            messages: Vec::new(),
            steps: 0,
            depth: 0,
        };
        let result = run.request(&self.request);
        let Run { state, undo, messages, .. } = run;
        let halt = match result {
            Ok(done) => return Ok((Progress::Done(Done { messages, ..done }), undo)),
            Err(halt) => halt,
        };
        state.revert(undo);
        match halt {
            Halt::Asks(question) => Ok((Progress::Asks(*question, messages), Undo::default())),
            Halt::Refused(refusal) => Err(refusal),
            Halt::Fault(fault) => Err(fault.into()),
        }
    }
}

impl Run<'_> {
    fn request(&mut self, request: &Request) -> Flow<Done> {
        let actions = self.actions;
        let (action, place, added) = match request {
            Request::Edit(edit) => return Ok(Done { added: self.edit_with_events(edit)?, ..Done::default() }),
            Request::Click { place, click, situation } => return self.click(*place, *click, situation),
            Request::Do { action, place } => {
                let action = actions.find(action)?;
                (action, actions.usual_target(action, *place), None)
            }
            Request::Take { list, entry, action } => {
                let row = self.edit_with_events(&Edit::add_entry(*list, entry))?;
                (actions.find(action)?, Some(Place { field: *list, row }), row)
            }
        };
        self.check_there(place)?;
        let title = action.title(self.state, place);
        self.action(action, place, Value::Blank)?;
        Ok(Done { title, added, ..Done::default() })
    }

    fn check_there(&self, place: Option<Place>) -> Flow {
        let is_there = place.and_then(|place| place.row).is_none_or(|row| self.state.is_present(row));
        if is_there { Ok(()) } else { refuse("the row is no longer there".to_owned()) }
    }

    /// Says whether the event started anything.
    fn fire(&mut self, event: Event, place: Place, was: &Value) -> Flow<Option<String>> {
        let started: Vec<&Action> = self.actions.started_by(self.state, event, place).collect();
        let mut title = None;
        for action in started {
            title.get_or_insert_with(|| action.title(self.state, Some(place)));
            self.action(action, Some(place), was.clone())?;
        }
        Ok(title)
    }

    fn edit_with_events(&mut self, edit: &Edit) -> Flow<Option<RowId>> {
        match *edit {
            Edit::Set { place, prop: Prop::Value, .. } => {
                self.check_there(Some(place))?;
                let (was, chosen) = (self.state.shown(place), self.state.chosen(place));
                self.edit(edit.clone())?;
                for id in self.state.chosen(place).into_iter().filter(|id| !chosen.contains(id)) {
                    self.fire(Event::Choose(id), place, &was)?;
                }
                if self.state.shown(place) != was {
                    self.fire(Event::Change, place, &was)?;
                }
                Ok(None)
            }
            Edit::AddRow { .. } => {
                let added = self.edit(edit.clone())?;
                added.map(|row| self.fire(Event::Add, self.state.row_place(row), &Value::Blank)).transpose()?;
                Ok(added)
            }
            Edit::RemoveRow(row) if self.state.is_present(row) => {
                self.fire(Event::Remove, self.state.row_place(row), &Value::Blank)?;
                if self.state.is_present(row) { self.edit(edit.clone()) } else { Ok(None) }
            }
            _ => self.edit(edit.clone()),
        }
    }

    fn click(&mut self, place: Place, click: Click, situation: &Situational) -> Flow<Done> {
        self.check_there(Some(place))?;
        let (set_up, take_down) = self.situation_edits(place, situation)?;
        self.edit(set_up)?;
        let before = self.undo.len();
        let title = match self.fire(Event::Click(click), place, &Value::Blank)? {
            Some(title) => title,
            None => {
                let label = self.state.subject_label(place.into());
                let Some(formula) = self.state.roll_of(place) else {
                    return refuse(format!("{label} has nothing to roll"));
                };
                self.roll(label.clone(), &formula)?;
                label
            }
        };
        // A mere roll is no step of the history, whatever was switched for it.
        if self.undo.len() == before {
            self.state.revert(std::mem::take(&mut self.undo));
        } else {
            take_down.into_iter().filter(|_| before > 0).try_for_each(|edit| self.edit_if_there(edit))?;
        }
        Ok(Done { title, ..Done::default() })
    }

    fn edit_if_there(&mut self, edit: Edit) -> Flow {
        let is_gone = matches!(edit, Edit::Set { place, .. } if self.check_there(Some(place)).is_err());
        if is_gone { Ok(()) } else { self.edit(Edit::Anyway(edit.into())).map(drop) }
    }

    /// The edit that makes a situation hold, and those that end it.
    fn situation_edits(&self, place: Place, situation: &Situational) -> Flow<(Edit, Vec<Edit>)> {
        let (state, mut set_up, mut take_down) = (&*self.state, Vec::new(), Vec::new());
        let mut bonus = situation.amount(state, place)?;
        let bindings = Bindings { target: Some(place), ..Bindings::default() };
        for chosen in self.actions.situations.iter().filter(|known| situation.chosen.contains(&known.id)) {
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
