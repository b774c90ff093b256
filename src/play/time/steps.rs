//! The steps that reach other actors, or other times.

use smallvec::{SmallVec, smallvec};

use super::{Ability, Cargo, Moment, Target, Values};
use crate::{
    engine::{FieldId, Name, Place, Point, StepFormula},
    formula::{Num, Outcome, RowId, Value},
    model::{Errand, Json, Member},
    play::{
        Action,
        halt::{Flow, Halt, refuse},
        run::{Frame, Run},
        step::{OTHER, Slot, Text},
    },
};

#[derive(Debug)]
pub enum Timed {
    Send {
        event: Name,
        to: Option<StepFormula>,
        from: Option<StepFormula>,
        parcel: Parcel,
        cancelled: Option<Slot>,
    },
    Cancel,
    Dispel {
        rows: StepFormula,
        tag: Option<Text>,
    },
    /// The same on other sheets, where the list is known by its id.
    DispelOn {
        actors: StepFormula,
        list: FieldId,
        tag: Option<Text>,
    },
    Interrupt(StepFormula, Option<Slot>),
    Move {
        goal: StepFormula,
        within: Option<StepFormula>,
    },
    Place(StepFormula),
    Remember(Text, Vec<FieldId>),
    Restore(Text),
    Forget(Text),
    Wait(StepFormula),
}

/// The values that go with an event or a `do`, defaults included.
#[derive(Debug)]
pub struct Parcel {
    pub names: Vec<Name>,
    /// One for each name.
    pub formulas: Vec<StepFormula>,
    /// Where each is put afterwards; empty if the step has no `as`.
    pub into: Vec<Slot>,
}

/// A `do` step.
#[derive(Debug)]
pub struct Call {
    pub action: usize,
    pub parcel: Parcel,
    pub rows: Option<StepFormula>,
    pub to: Option<StepFormula>,
    pub actors: Option<StepFormula>,
    pub after: Option<StepFormula>,
}

impl Parcel {
    /// With several outcomes, their numbers add up.
    fn unpack<T>(&self, outcomes: &[T], value: fn(&T, usize) -> &Value, frame: &mut Frame) {
        for (index, slot) in self.into.iter().enumerate() {
            let sum =
                outcomes.iter().map(|outcome| value(outcome, index).clone()).reduce(|sum, next| match (sum, next) {
                    (Value::Number(sum), Value::Number(next)) => Value::Number(sum + next),
                    (_, last) => last,
                });
            frame.bindings.put(*slot, sum.unwrap_or_default());
        }
    }
}

impl<'a> Run<'a> {
    pub(in crate::play) fn timed(&mut self, work: &Timed, frame: &mut Frame) -> Flow {
        match work {
            Timed::Send { event, to, from, parcel, cancelled } => {
                let receivers = self.actors_in(to.as_ref(), frame)?;
                let mut cargo = Cargo::new(&parcel.names);
                for formula in &parcel.formulas {
                    cargo.push(self.portable(formula, frame)?);
                }
                let sender = match from {
                    Some(from) => self.portable(from, frame)?,
                    None => self.company().name(self.me),
                };
                let mut is_cancelled = false;
                if let [only] = receivers[..] {
                    is_cancelled = self.send(event, &sender, only, &mut cargo)?;
                    parcel.unpack(std::slice::from_ref(&cargo), Cargo::get, frame);
                } else {
                    let mut outcomes = vec![cargo; receivers.len()];
                    for (&receiver, cargo) in receivers.iter().zip(&mut outcomes) {
                        is_cancelled |= self.send(event, &sender, receiver, cargo)?;
                    }
                    parcel.unpack(&outcomes, Cargo::get, frame);
                }
                cancelled.iter().for_each(|slot| frame.bindings.put(*slot, is_cancelled.into()));
            }
            Timed::Cancel => return Err(Halt::Cancelled),
            Timed::Dispel { rows, tag } => {
                let (rows, tag) = (self.value(rows, frame)?, self.tag(tag.as_ref(), frame)?);
                self.dispel(&rows, tag.as_ref())?;
            }
            Timed::DispelOn { actors, list, tag } => {
                let (tag, id) = (self.tag(tag.as_ref(), frame)?, self.state().program()[*list].id.clone());
                for actor in self.actors_in(Some(actors), frame)? {
                    self.as_actor(actor, |run| {
                        let rows = run.state().active_rows(run.state().program().list(&id)?)?;
                        run.dispel(&rows, tag.as_ref())
                    })?;
                }
            }
            Timed::Interrupt(actors, into) => {
                let (mut any, by) = (false, self.company().name(self.me));
                for actor in self.actors_in(Some(actors), frame)? {
                    any |= self.as_actor(actor, |run| run.interrupt(by.clone()))?;
                }
                into.iter().for_each(|slot| frame.bindings.put(*slot, any.into()));
            }
            Timed::Move { goal, within } => {
                let (goal, within) = (self.value(goal, frame)?, self.bound(within.as_ref(), frame)?);
                self.head_for(goal, within.unwrap_or(Num::ZERO))?;
            }
            Timed::Place(point) => {
                let point = self.value(point, frame)?;
                self.company().point(&point)?.map_or(Ok(()), |point| self.place(point))?;
            }
            Timed::Remember(name, fields) => {
                let (name, memory) = (self.text(name, frame)?, self.state().memory(fields));
                self.change_agenda(|agenda| drop(agenda.remembered.insert(name, memory)));
            }
            Timed::Restore(name) | Timed::Forget(name) => {
                let (name, mut memory) = (self.text(name, frame)?, None);
                self.change_agenda(|agenda| memory = agenda.remembered.shift_remove(&name));
                if let (Timed::Restore(_), Some(memory)) = (work, memory) {
                    self.actors[self.me].state.recall(&memory, &mut self.undo[self.me])?;
                }
            }
            Timed::Wait(time) => {
                let time = self.value(time, frame)?.number()?;
                self.wait(time)?;
            }
        }
        Ok(())
    }

    /// Without a formula, this actor.
    pub(in crate::play) fn actors_in(
        &mut self,
        actors: Option<&StepFormula>,
        frame: &Frame,
    ) -> Outcome<SmallVec<[usize; 4]>> {
        let Some(actors) = actors else { return Ok(smallvec![self.me]) };
        let actors = self.value(actors, frame)?;
        self.company().find_all(&actors)
    }

    fn tag(&self, tag: Option<&Text>, frame: &Frame) -> Outcome<Option<Name>> {
        tag.map(|tag| Ok(Name::new(tag.share(self.company(), &frame.bindings)?.trim_start_matches('@')))).transpose()
    }

    fn dispel(&mut self, rows: &Value, tag: Option<&Name>) -> Flow {
        for row in rows.items() {
            let row = row.as_row().ok_or_else(|| row.is_not("a row"))?;
            if self.state().is_present(row) && tag.is_none_or(|tag| self.state().is_tagged(row, tag)) {
                self.end_effect(row, Moment::Dispel)?;
            }
        }
        Ok(())
    }

    /// A value as another sheet can take it.
    #[inline]
    fn portable(&mut self, formula: &StepFormula, frame: &Frame) -> Outcome {
        self.value(formula, frame).map(|value| self.state().portable(value))
    }

    fn pack(&mut self, parcel: &Parcel, frame: &Frame) -> Outcome<Values> {
        let named = parcel.names.iter().zip(&parcel.formulas);
        named.map(|(name, formula)| Ok((name.clone(), self.portable(formula, frame)?))).collect()
    }

    pub(in crate::play) fn call(&mut self, call: &Call, frame: &mut Frame) -> Flow {
        let (caller, id) = (self.me, &self.actions().all[call.action].id);
        let (values, after) = (self.pack(&call.parcel, frame)?, self.bound(call.after.as_ref(), frame)?);
        let rows = call.rows.as_ref().map(|rows| self.value(rows, frame)).transpose()?;
        let other = match (&call.to, &call.actors) {
            (Some(to), _) => self.portable(to, frame)?,
            (_, Some(_)) => self.company().name(caller),
            _ => frame.bindings.get(OTHER),
        };
        let mut outcomes = SmallVec::<[Values; 1]>::new();
        for actor in self.actors_in(call.actors.as_ref(), frame)? {
            let is_home = actor == caller;
            let rows = rows.clone().map(|rows| if is_home { rows } else { self.state().portable(rows) });
            self.as_actor(actor, |run| {
                let action = if is_home { &run.actions().all[call.action] } else { run.actions().find(id)? };
                let targets: SmallVec<[Option<Place>; 1]> = match &rows {
                    Some(rows) => {
                        rows.items().iter().map(|row| run.row_of(action, row).map(Some)).collect::<Outcome<_>>()?
                    }
                    None => smallvec![frame.bindings.target.filter(|_| is_home)],
                };
                for target in targets {
                    let mut values = values.clone();
                    match after {
                        Some(delay) => run.put_off(action, target, &other, &values, delay)?,
                        None => run.action(action, target, &[(OTHER, other.clone())], &mut values)?,
                    }
                    outcomes.push(values);
                }
                Flow::Ok(())
            })?;
        }
        call.parcel.unpack(&outcomes, |values, index| &values[index].1, frame);
        Ok(())
    }

    /// A row, or the id or name of one in the action's list.
    fn row_of(&self, action: &Action, row: &Value) -> Outcome<Place> {
        let row: RowId = match (row, action.list) {
            (Value::Row(row), _) => *row,
            (Value::Text(word), Some(list)) => self.state().find_row(list, word)?,
            _ => return Err(row.is_not("a row")),
        };
        Ok(self.state().row_place(row))
    }

    fn put_off(&mut self, action: &Action, target: Option<Place>, other: &Value, values: &Values, delay: Num) -> Flow {
        let (state, due) = (self.state(), self.now(self.need_clock()?)? + delay.max(Num::ZERO));
        let with: Vec<_> = values.iter().map(|(name, value)| Member::new(name, value.into())).collect();
        let errand = Errand {
            action: action.id.clone(),
            row: action.row_at(state, target).map(|row| state.row(row).id.to_owned()),
            target: other.into(),
            due: Json::from(&Value::from(due)),
            with: if with.is_empty() { Json::default() } else { Json::object(with) },
        };
        Ok(self.actors[self.me].state.delay(errand, &mut self.undo[self.me])?)
    }

    /// The action and row that an errand names, if the sheet still has them.
    pub(super) fn ability_of(&self, errand: &Errand) -> Option<Ability> {
        let action = self.actions().find(&errand.action).ok()?;
        let row = action.list.zip(errand.row.as_ref()).map(|(list, id)| self.state().find_row(list, id));
        Some(Ability { action: action.index, row: row.transpose().ok()? })
    }

    pub(super) fn run_errand(&mut self, errand: &Errand) -> Flow {
        let Some(Ability { action, row }) = self.ability_of(errand) else { return Ok(()) };
        let (action, target) = (&self.actions().all[action], row.map(|row| self.state().row_place(row)));
        let given = |member: &Member| (Name::new(&member.key), member.value.to_value().unwrap_or_default());
        let mut values: Values = errand.with.members().iter().map(given).collect();
        self.action(action, target, &[(OTHER, errand.target.to_value().unwrap_or_default())], &mut values)
    }

    /// What a point or an actor's name is as a target.
    pub(in crate::play) fn target_of(&self, value: &Value) -> Flow<Target> {
        match (Point::of(value), value) {
            (Some(point), _) => Ok(Target::Point(point)),
            (_, Value::Blank) => Ok(Target::Usual),
            _ => self
                .company()
                .find(value)?
                .map(Target::Actor)
                .map_or_else(|| refuse(format!("{value} is not here")), Ok),
        }
    }
}
