//! Carrying out steps.

use rand_chacha::ChaCha8Rng;

use super::{
    Action, Actions, Answer, Question, Wanted,
    step::{Ask, Items, Slot, Source, Step, Subject, Text, Work},
};
use crate::{
    engine::{Bindings, Edit, Place, Prop, Refusal, State, StepFormula, Undo},
    formula::{BinaryOp, Fault, Num, Outcome, RowId, Value, dice::Roll},
    model::{Channel, Diagnostic, Location},
};

const MOST_STEPS: u32 = 10_000;
/// How deep steps and `do`s may nest.
const DEEPEST: u32 = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Said(Channel, String),
    Rolled { label: String, roll: Roll },
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Said(_, text) => f.write_str(text),
            Self::Rolled { label, roll } => write!(f, "{label}: {roll}"),
        }
    }
}

/// Why an action does not go on.
pub enum Halt {
    Asks(Box<Question>),
    Refused(Refusal),
    /// A formula failed; the step adds where.
    Fault(Fault),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Diagnostic> for Halt {
    fn from(problem: Diagnostic) -> Self {
        Self::Refused(problem.into())
    }
}

/// A refusal that is the game's own, and no fault of any file.
pub fn refuse<T>(reason: String) -> Flow<T> {
    Err(Diagnostic::error(&Location::default(), reason).into())
}

pub type Flow<T = ()> = Result<T, Halt>;

pub struct Run<'a> {
    pub state: &'a mut State,
    pub actions: &'a Actions,
    pub rng: ChaCha8Rng,
    pub answers: std::slice::Iter<'a, String>,
    /// Enforced trackers may not refuse.
    pub anyway: bool,
    pub undo: Undo,
    pub messages: Vec<Message>,
    pub steps: u32,
    pub depth: u32,
}

/// One action's own part of a run.
struct Frame<'a> {
    action: &'a Action,
    bindings: Bindings,
}

impl Frame<'_> {
    fn put(&mut self, slot: Slot, value: Value) {
        let values = &mut self.bindings.values;
        values.resize(values.len().max(slot + 1), Value::Blank);
        values[slot] = value;
    }
}

impl Run<'_> {
    /// Makes an edit, and returns the row that it added.
    pub fn edit(&mut self, edit: Edit) -> Flow<Option<RowId>> {
        let undo =
            self.state.apply(if self.anyway { Edit::Anyway(edit.into()) } else { edit }).map_err(Halt::Refused)?;
        let added = undo.added_row();
        self.undo.append(undo);
        Ok(added)
    }

    pub fn action(&mut self, action: &Action, target: Option<Place>, was: Value) -> Flow {
        let steps = action.steps.as_ref().map_err(Diagnostic::clone)?;
        let mut frame = Frame { action, bindings: action.bindings(self.state, target) };
        frame.put(super::step::WAS, was);
        if let Some(list) = action.list.filter(|_| frame.bindings.row.is_none()) {
            return refuse(format!("{} needs a row of {}", action.label, self.state.label(list)));
        }
        if let Some(when) = &action.when
            && !self.test(when, &frame)?
        {
            return refuse(format!("{} cannot be done now: only when {}", action.label, when.text()));
        }
        self.steps(steps, &mut frame)
    }

    fn spend(&mut self, frame: &Frame) -> Flow {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > DEEPEST {
            let fault = Fault::new(format!("{} was stopped, as it does not come to an end", frame.action.label));
            return Err(fault.hint("does it `do` itself, or `repeat` too often?").into());
        }
        Ok(())
    }

    fn steps(&mut self, steps: &[Step], frame: &mut Frame) -> Flow {
        self.depth += 1;
        let result = self.spend(frame).and_then(|()| steps.iter().try_for_each(|step| self.step(step, frame)));
        self.depth -= 1;
        result
    }

    fn step(&mut self, step: &Step, frame: &mut Frame) -> Flow {
        let mut work = || {
            self.spend(frame)?;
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

    fn work(&mut self, work: &Work, frame: &mut Frame) -> Flow {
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
                frame.put(items.slot, item);
                self.steps(steps, frame)
            }),
            Work::Repeat(times, steps) => {
                (0..self.value(times, frame)?.integer()?).try_for_each(|_| self.steps(steps, frame))
            }
            Work::Do(index) => self.action(&self.actions.all[*index], frame.bindings.target, Value::Blank),
            work => self.plain_work(work, frame),
        }
    }

    /// The steps that hold no others.
    fn plain_work(&mut self, work: &Work, frame: &mut Frame) -> Flow {
        match work {
            Work::Roll { formula, label, into } => {
                let label = label.as_ref().map_or_else(|| Ok(self.title(frame)), |label| self.text(label, frame))?;
                let roll =
                    self.roll(label, &self.state.as_amount(self.state.step_value(formula, &frame.bindings)?)?)?;
                if let Some([total, faces]) = *into {
                    frame.put(faces, roll.kept().map(Value::from).collect());
                    frame.put(total, roll.total);
                }
            }
            Work::Let(formula, slot) => frame.put(*slot, self.state.step_value(formula, &frame.bindings)?),
            Work::Ask(ask) => {
                let answer = self.ask(ask, frame)?;
                frame.put(ask.into, answer);
            }
            Work::Set { cells, to } => {
                let value = self.state.step_value(to, &frame.bindings)?;
                for (place, prop) in self.state.step_cells(cells, &frame.bindings)? {
                    self.set(place, prop, value.clone(), frame)?;
                }
            }
            Work::Change { cells, by } => {
                let amount = self.value(by, frame)?;
                for (place, prop) in self.state.step_cells(cells, &frame.bindings)? {
                    let value = BinaryOp::Add.apply(self.state.changeable(place, prop).checked()?, amount.clone())?;
                    self.edit(Edit::Set { place, prop, value })?;
                }
            }
            Work::Reset(cells) => {
                for (place, prop) in self.state.step_cells(cells, &frame.bindings)? {
                    self.edit(self.state.reset(place, prop))?;
                }
            }
            Work::Add { list, entry, row, values, into } => {
                let mut row = row.clone();
                if let Some(entry) = entry {
                    row.value.entry = Some(self.text(entry, frame)?.into());
                }
                let added = self.edit(Edit::AddRow { list: *list, parent: None, row })?;
                for (column, formula) in values {
                    let value = self.state.step_value(formula, &frame.bindings)?;
                    self.set(Place { field: *column, row: added }, Prop::Value, value, frame)?;
                }
                into.iter().for_each(|slot| frame.put(*slot, added.map_or(Value::Blank, Value::Row)));
            }
            Work::Remove(rows) => {
                for row in self.value(rows, frame)?.items() {
                    let row = row.as_row().ok_or_else(|| row.is_not("a row"))?;
                    // It may have gone with the row that held it.
                    if self.state.is_present(row) {
                        self.edit(Edit::RemoveRow(row))?;
                    }
                }
            }
            Work::Apply { list, name } => {
                let name = self.value(name, frame)?.to_string();
                self.edit(Edit::ApplyConfiguration { list: *list, name })?;
            }
            Work::Say(text, channel) => {
                let text = self.text(text, frame)?;
                self.messages.push(Message::Said(*channel, text));
            }
            Work::Stop(reason) => return refuse(self.text(reason, frame)?),
            Work::If { .. } | Work::Branch { .. } | Work::Each(..) | Work::Repeat(..) | Work::Do(_) => {
                self.work(work, frame)?
            }
        }
        Ok(())
    }

    /// "Drink: Potion of healing", "Long rest".
    fn title(&self, frame: &Frame) -> String {
        frame.action.title(self.state, frame.bindings.target)
    }

    pub fn roll(&mut self, label: String, formula: &Value) -> Outcome<Roll> {
        let roll = Roll::new(formula, &mut self.rng)?;
        self.messages.push(Message::Rolled { label, roll: roll.clone() });
        Ok(roll)
    }

    fn rolled(&mut self, value: Value, frame: &Frame) -> Outcome {
        if value.is_dice() { Ok(self.roll(self.title(frame), &value)?.total) } else { Ok(value) }
    }

    fn value(&mut self, formula: &StepFormula, frame: &Frame) -> Outcome {
        self.rolled(self.state.step_value(formula, &frame.bindings)?, frame)
    }

    fn test(&mut self, formula: &StepFormula, frame: &Frame) -> Outcome<bool> {
        Ok(self.rolled(self.state.step_test(formula, &frame.bindings)?, frame)?.truthy())
    }

    /// Dice in text are shown as they are written.
    fn text(&self, text: &Text, frame: &Frame) -> Outcome<String> {
        text.0.iter().map(|part| Ok(self.state.format(&self.state.step_value(part, &frame.bindings)?, ""))).collect()
    }

    /// Dice are rolled, unless the cell is one that holds dice.
    fn set(&mut self, place: Place, prop: Prop, value: Value, frame: &Frame) -> Flow {
        let value = match value {
            Value::Row(row) => self.state.row(row).id.into(),
            value if self.state.holds_dice(place, prop) => value,
            value => self.rolled(value, frame)?,
        };
        self.edit(Edit::Set { place, prop, value }).map(drop)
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

    fn bound(&mut self, formula: Option<&StepFormula>, frame: &Frame) -> Outcome<Option<Num>> {
        formula.map(|formula| self.value(formula, frame)?.number()).transpose()
    }

    fn items(&mut self, items: &Items, frame: &mut Frame) -> Outcome<Vec<Value>> {
        let program = self.state.program().clone();
        let all = match &items.source {
            Source::Fields(fields) => fields
                .iter()
                .filter(|&&field| self.state.is_active(field))
                .map(|&field| Value::Text(program[field].id.clone()))
                .collect(),
            Source::Formula(formula) => self.value(formula, frame)?,
        };
        let mut kept = Vec::new();
        for item in all.items() {
            frame.put(items.slot, item.clone());
            if items.filter.as_ref().map_or(Ok(true), |filter| self.test(filter, frame))? {
                kept.push(item.clone());
            }
        }
        Ok(kept)
    }

    fn ask(&mut self, ask: &Ask, frame: &mut Frame) -> Flow<Value> {
        let prompt = self.text(&ask.prompt, frame)?;
        let default = ask.default.as_ref().map(|default| self.value(default, frame)).transpose()?;
        let wanted = match &ask.about {
            Subject::Value { value_type, min, max } => Wanted::Value {
                value_type: *value_type,
                min: self.bound(min.as_ref(), frame)?,
                max: self.bound(max.as_ref(), frame)?,
            },
            Subject::Words(words) => Wanted::OneOf(
                words
                    .iter()
                    .map(|(id, label)| Answer { id: id.clone(), label: label.clone(), value: id.as_str().into() })
                    .collect(),
            ),
            Subject::Items(items) => {
                let offers: Vec<_> =
                    self.items(items, frame)?.into_iter().map(|value| self.answer(value, &items.source)).collect();
                if offers.is_empty() {
                    return refuse(format!("{prompt} There is nothing to choose from."));
                }
                Wanted::OneOf(offers)
            }
        };
        let mut question = Question { action: self.title(frame), prompt, wanted, default: None };
        let default = default
            .map(|value| value.as_row().map_or_else(|| value.to_string(), |row| self.state.row(row).id.to_owned()));
        question.default = default.filter(|default| question.read(default).is_ok());
        match self.answers.next() {
            Some(answer) => Ok(question.read(answer)?),
            None => Err(Halt::Asks(question.into())),
        }
    }

    fn answer(&self, value: Value, source: &Source) -> Answer {
        let state = &*self.state;
        let id = value.as_row().map_or_else(|| value.to_string(), |row| state.row(row).id.to_owned());
        let field = state.program().find(&id).filter(|_| matches!(source, Source::Fields(_)));
        Answer { label: field.map_or_else(|| state.format(&value, ""), |field| state.label(field)), id, value }
    }
}
