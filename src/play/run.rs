//! Carrying out steps.

use std::sync::Arc;

use rand_chacha::ChaCha8Rng;

use super::{
    Ability, Action, Actions, Entry, Message,
    halt::{Flow, Halt, endless, refuse, too_bulky},
    step::{Add, FIRST_TAKEN, Items, OTHER, Slot, Source, Step, Text, Work},
    time::{Gift, Values},
};
use crate::{
    engine::{Actor, Bindings, Edit, Place, Prop, StepFormula, Undo},
    formula::{BinaryOp, Fault, Num, Outcome, RowId, Value, dice::Roll},
    limits::{DEEPEST_ACTION, MOST_ACTION_BYTES, MOST_ACTION_STEPS},
    model::Diagnostic,
};

/// One request being carried out. See [`super::Troupe`] for what it borrows.
pub struct Run<'a> {
    pub actors: &'a mut [Actor],
    pub scripts: &'a [&'a Actions],
    pub undo: &'a mut [Undo],
    pub told: &'a mut [Option<u64>],
    pub swept: &'a mut [Option<u64>],
    pub turns: &'a [usize],
    /// The actor whose steps these are.
    pub me: usize,
    pub rng: &'a mut ChaCha8Rng,
    pub answers: std::slice::Iter<'a, String>,
    pub log: Option<&'a mut Vec<Entry>>,
    pub time: Num,
    /// The time, and the length of the log, that a failure goes back to.
    pub settled: (Num, usize),
    /// Some sheet lists the others, and must be told of their changes.
    pub is_linked: bool,
    /// Someone can answer a question.
    pub is_attended: bool,
    /// Without this, a moment that has passed is not taken back.
    pub keeps_undo: bool,
    /// Enforced trackers may not refuse.
    pub anyway: bool,
    pub is_in_time: bool,
    /// Periodic actions are running, and no effect ends until they all have.
    pub is_ticking: bool,
    /// The effects whose last actions are running, each with its actor.
    pub ending: Vec<(usize, RowId)>,
    pub steps: u32,
    /// The bytes that it has said, rolled and stored.
    pub bulk: usize,
    pub depth: u32,
}

/// One action's own part of a run.
pub struct Frame<'a> {
    pub action: &'a Action,
    pub bindings: Bindings,
}

impl Run<'_> {
    /// Runs an action that is asked for by name, and so refuses if it cannot be done. It hands back what its
    /// steps made of the values that it took.
    pub fn action(
        &mut self,
        action: &Action,
        target: Option<Place>,
        given: &[(Slot, Value)],
        values: &mut Values,
    ) -> Flow {
        action.steps.as_ref().map_err(Diagnostic::clone)?;
        let mut frame = action.frame(self.state(), target, given, values);
        let row = frame.bindings.row.and_then(|place| place.row);
        match (action.list, row) {
            (Some(list), None) => {
                return refuse(format!("{} needs a row of {}", action.label, self.state().label(list)));
            }
            (_, Some(row)) if !action.is_for(self.state(), row) => {
                return refuse(format!(
                    "{} is not for {}",
                    action.label,
                    self.state().label(self.state().row_place(row))
                ));
            }
            _ => {}
        }
        if action.ability.is_some() {
            let target = self.target_of(&frame.bindings.get(OTHER))?;
            return self.insist(Ability { action: action.index, row }, target);
        }
        match &action.when {
            Some(when) if !self.holds(&frame)? => {
                refuse(format!("{} cannot be done now: only when {}", action.label, when.text()))
            }
            _ => {
                let done = self.perform(&mut frame);
                for (name, value) in values {
                    if let Some(index) = action.takes.iter().position(|(known, _)| known == name) {
                        *value = self.state().portable(frame.bindings.take(FIRST_TAKEN + index));
                    }
                }
                done
            }
        }
    }

    pub fn holds(&mut self, frame: &Frame) -> Outcome<bool> {
        self.introduce();
        let holds = frame.action.when.as_ref().map_or(Ok(true), |when| self.test(when, frame));
        holds.map_err(|fault| frame.action.blame(fault))
    }

    #[inline]
    pub fn perform(&mut self, frame: &mut Frame) -> Flow {
        self.steps(frame.action.steps.as_ref().map_err(Diagnostic::clone)?, frame)
    }

    #[inline]
    pub fn spend(&mut self, what: &str) -> Flow {
        self.steps += 1;
        if self.steps > MOST_ACTION_STEPS || self.depth > DEEPEST_ACTION {
            return Err(endless(what));
        }
        if self.bulk > MOST_ACTION_BYTES {
            return Err(too_bulky(what));
        }
        Ok(())
    }

    fn steps(&mut self, steps: &[Step], frame: &mut Frame) -> Flow {
        self.depth += 1;
        let result =
            self.spend(&frame.action.label).and_then(|()| steps.iter().try_for_each(|step| self.step(step, frame)));
        self.depth -= 1;
        result
    }

    fn step(&mut self, step: &Step, frame: &mut Frame) -> Flow {
        let mut work = || {
            self.spend(&frame.action.label)?;
            self.introduce();
            if step.when.as_ref().map_or(Ok(true), |when| self.test(when, frame))? {
                self.work(&step.work, frame)
            } else {
                Ok(())
            }
        };
        work().map_err(|halt| match halt {
            Halt::Fault(fault) => Diagnostic::from_fault(&step.at, &fault).into(),
            halt => halt,
        })
    }

    #[inline]
    fn work(&mut self, work: &Work, frame: &mut Frame) -> Flow {
        let Work::Change { cells, by } = work else { return self.other_work(work, frame) };
        let amount = self.value(by, frame)?;
        match cells.own_cell(&frame.bindings) {
            Some((place, prop)) => self.change(place, prop, &amount),
            None => {
                let cells = self.company().cells(cells, &frame.bindings)?;
                cells.into_iter().try_for_each(|(place, prop)| self.change(place, prop, &amount))
            }
        }
    }

    /// Apart from the commonest step, to keep that one's frame small.
    #[inline(never)]
    fn other_work(&mut self, work: &Work, frame: &mut Frame) -> Flow {
        match work {
            Work::If { test, then, otherwise } => {
                let steps = if self.test(test, frame)? { then } else { otherwise };
                self.steps(steps, frame)
            }
            Work::Branch { value, bands, .. } => {
                let steps = self.band(value, bands, frame)?;
                self.steps(steps, frame)
            }
            Work::Each(items, steps) => self.items(items, frame)?.into_iter().try_for_each(|item| {
                frame.bindings.put(items.slot, item);
                self.steps(steps, frame)
            }),
            Work::Repeat(times, steps) => {
                (0..self.value(times, frame)?.integer()?).try_for_each(|_| self.steps(steps, frame))
            }
            Work::Do(call) => self.call(call, frame),
            Work::Timed(work) => self.timed(work, frame),
            Work::Add(add) => self.add(add, frame),
            work => self.plain_work(work, frame),
        }
    }

    /// The steps that hold no others.
    fn plain_work(&mut self, work: &Work, frame: &mut Frame) -> Flow {
        match work {
            Work::Roll { formula, label, into } => {
                let dice = self.state().as_amount(self.company().value(formula, &frame.bindings)?)?;
                let roll = self.roll_for(&dice, label.as_ref(), frame)?;
                if let Some([total, faces]) = *into {
                    frame.bindings.put(faces, self.weighed(roll.kept().map(Value::from).collect()));
                    frame.bindings.put(total, roll.total);
                }
            }
            Work::Let(formula, slot) => {
                let value = self.company().value(formula, &frame.bindings)?;
                frame.bindings.put(*slot, self.weighed(value));
            }
            Work::Ask(ask) => {
                let answer = self.ask(ask, frame)?;
                frame.bindings.put(ask.into, answer);
            }
            Work::Set { cells, to } => {
                let value = self.company().value(to, &frame.bindings)?;
                let value = self.weighed(value);
                for (place, prop) in self.company().cells(cells, &frame.bindings)? {
                    let value = self.storable(place, prop, value.clone(), frame)?;
                    self.put(place, prop, value)?;
                }
            }
            Work::Reset(cells) => {
                for (place, prop) in self.company().cells(cells, &frame.bindings)? {
                    self.edit(self.state().reset(place, prop))?;
                }
            }
            Work::Assign { slot, value, adds } => {
                let value = self.value(value, frame)?;
                let value = if *adds { BinaryOp::Add.apply(frame.bindings.get(*slot), value)? } else { value };
                frame.bindings.put(*slot, self.weighed(value));
            }
            Work::Remove(rows) => {
                for row in self.value(rows, frame)?.items() {
                    let row = row.as_row().ok_or_else(|| row.is_not("a row"))?;
                    // It may have gone with the row that held it.
                    if self.state().is_present(row) {
                        self.edit(Edit::RemoveRow(row))?;
                    }
                }
            }
            Work::Apply { list, name } => {
                let name = self.value(name, frame)?.to_string();
                self.edit(Edit::ApplyConfiguration { list: *list, name })?;
            }
            Work::Say(text, channel) if self.log.is_some() => {
                self.note(Message::Said(*channel, self.text(text, frame)?))
            }
            // Nobody would read it.
            Work::Say(..) => {}
            Work::Stop(reason) => return refuse(self.text(reason, frame)?),
            Work::If { .. }
            | Work::Branch { .. }
            | Work::Each(..)
            | Work::Repeat(..)
            | Work::Do(_)
            | Work::Timed(_)
            | Work::Change { .. }
            | Work::Add(_) => unreachable!("`work` and `other_work` do these"),
        }
        Ok(())
    }

    /// "Drink: Potion of healing", "Long rest".
    pub fn title(&self, frame: &Frame) -> String {
        frame.action.title(self.state(), frame.bindings.target)
    }

    fn add(&mut self, add: &Add, frame: &mut Frame) -> Flow {
        let (giver, program) = (self.me, &self.actions().program);
        let entry = add.entry.as_ref().map(|entry| entry.share(self.company(), &frame.bindings)).transpose()?;
        let mut values = Vec::with_capacity(add.values.len());
        for (column, formula) in &add.values {
            let value = self.company().value(formula, &frame.bindings)?;
            let value = self.weighed(value);
            values.push((*column, self.storable((*column).into(), Prop::Value, value, frame)?));
        }
        let mut own_row = None;
        for actor in self.actors_in(add.actors.as_ref(), frame)? {
            let (mut list, mut values, theirs) = (add.list, values.clone(), self.actors[actor].state.program());
            if !Arc::ptr_eq(theirs, program) {
                let on_their_sheet = |fault: Fault| fault.arose_in(|| self.actors[actor].name.to_string());
                list = theirs.list(&program[list].id).map_err(on_their_sheet)?;
                for (column, _) in &mut values {
                    *column = theirs.stored_column(list, &program[*column].id).map_err(on_their_sheet)?;
                }
            }
            let gift = Gift {
                list,
                entry: entry.as_deref(),
                row: add.row.as_ref(),
                values: &values,
                again: add.again,
                giver: self.company().name(giver),
            };
            let added = self.as_actor(actor, |run| run.give(gift))?;
            own_row = own_row.or(added.filter(|_| actor == giver));
        }
        add.into.iter().for_each(|slot| frame.bindings.put(*slot, own_row.map_or(Value::Blank, Value::Row)));
        Ok(())
    }

    /// Counts what it keeps of a value. Small ones are left out, or a long simulation would add up to the limit.
    #[inline]
    fn weighed(&mut self, value: Value) -> Value {
        self.bulk += value.own_bulk().saturating_sub(4096);
        value
    }

    pub fn roll(&mut self, label: String, formula: &Value) -> Outcome<Roll> {
        let roll = Roll::new(formula, self.rng)?;
        self.note(Message::Rolled { label, roll: roll.clone() });
        Ok(roll)
    }

    /// Time rolls too often for all of it to be shown.
    fn roll_for(&mut self, dice: &Value, label: Option<&Text>, frame: &Frame) -> Outcome<Roll> {
        match label {
            Some(label) if self.log.is_some() => self.roll(self.text(label, frame)?, dice),
            None if self.log.is_some() && !self.is_in_time => self.roll(self.title(frame), dice),
            _ => Roll::new(dice, self.rng),
        }
    }

    #[inline]
    fn rolled(&mut self, value: Value, frame: &Frame) -> Outcome {
        match value {
            Value::Dice(_) if self.log.is_none() || self.is_in_time => Roll::total(&value, self.rng),
            Value::Dice(_) => Ok(self.roll_for(&value, None, frame)?.total),
            value => Ok(value),
        }
    }

    pub fn value(&mut self, formula: &StepFormula, frame: &Frame) -> Outcome {
        let (state, is_unseen) = (&self.actors[self.me].state, self.log.is_none() || self.is_in_time);
        if is_unseen && let Some(total) = formula.glimpse(state, &frame.bindings, |value| Roll::total(value, self.rng))
        {
            return total?;
        }
        self.rolled(self.company().value(formula, &frame.bindings)?, frame)
    }

    fn test(&mut self, formula: &StepFormula, frame: &Frame) -> Outcome<bool> {
        match self.company().test(formula, &frame.bindings)? {
            Value::Bool(holds) => Ok(holds),
            value => Ok(self.rolled(value, frame)?.truthy()),
        }
    }

    pub fn text(&self, text: &Text, frame: &Frame) -> Outcome<String> {
        text.write(self.company(), &frame.bindings)
    }

    /// Dice are rolled, unless the cell is one that holds dice.
    fn storable(&mut self, place: Place, prop: Prop, value: Value, frame: &Frame) -> Outcome {
        match value {
            Value::Dice(_) if !self.state().holds_dice(place, prop) => self.rolled(value, frame),
            value => Ok(self.state().portable(value)),
        }
    }

    fn band<'s>(
        &mut self,
        value: &StepFormula,
        bands: &'s [(Option<StepFormula>, Vec<Step>)],
        frame: &Frame,
    ) -> Outcome<&'s [Step]> {
        let value = self.value(value, frame)?.number()?;
        let mut reached = Vec::new();
        for (from, steps) in bands {
            let from = self.bound(from.as_ref(), frame)?;
            reached.extend(from.is_none_or(|from| value >= from).then_some((from, &steps[..])));
        }
        Ok(reached.into_iter().rev().max_by_key(|(from, _)| *from).map_or(&[], |(_, steps)| steps))
    }

    pub fn bound(&mut self, formula: Option<&StepFormula>, frame: &Frame) -> Outcome<Option<Num>> {
        formula.map(|formula| self.value(formula, frame)?.number()).transpose()
    }

    pub fn items(&mut self, items: &Items, frame: &mut Frame) -> Outcome<Vec<Value>> {
        let all = match &items.source {
            Source::Fields(fields) => fields
                .iter()
                .filter(|&&field| self.state().is_active(field))
                .map(|&field| Value::Text(self.state().program()[field].id.clone()))
                .collect(),
            Source::Formula(formula) => self.value(formula, frame)?,
        };
        let mut kept = Vec::new();
        for item in all.items() {
            frame.bindings.put(items.slot, item.clone());
            if items.filter.as_ref().map_or(Ok(true), |filter| self.test(filter, frame))? {
                kept.push(item.clone());
            }
        }
        Ok(kept)
    }
}
