//! What a request would roll first, and which way its action would then go, without doing any of it.

use super::{Action, Actions, Attempt, Event, Message, Progress, Request, step::Work};
use crate::{
    engine::{Place, State, StepFormula},
    formula::{
        BinaryOp, Function, Num, Value,
        dice::{Chance, Dice, Variable},
    },
};

/// How many questions are answered with their defaults on the way to a roll.
const MOST_ANSWERS: usize = 4;

#[derive(Clone, Debug)]
pub struct Forecast {
    pub label: String,
    pub formula: Value,
    /// The same roll, as a formula that yields the name of the band which it leads to.
    pub outcomes: Option<Value>,
    /// Questions come first, and their defaults were taken.
    pub assumes_answers: bool,
}

impl Actions {
    /// `None` if it rolls nothing, is refused, or first asks something that has no default.
    pub fn forecast(&self, state: &State, request: &Request) -> Option<Forecast> {
        let mut attempt = Attempt { anyway: true, ..Attempt::new(request.clone(), 0) };
        while attempt.answers.len() <= MOST_ANSWERS {
            let (messages, default) = match attempt.make(&mut state.clone(), self).ok()?.0 {
                Progress::Asks(question, messages) => (messages, question.default),
                Progress::Done(done) => (done.messages, None),
            };
            for message in messages {
                if let Message::Rolled { label, roll } = message
                    && roll.formula.is_dice()
                {
                    let started = self.started(state, request);
                    let outcomes = started.and_then(|(action, target)| outcomes(state, action, target, &roll.formula));
                    let assumes_answers = !attempt.answers.is_empty();
                    return Some(Forecast { label, formula: roll.formula, outcomes, assumes_answers });
                }
            }
            attempt.answers.push(default?);
        }
        None
    }

    fn started(&self, state: &State, request: &Request) -> Option<(&Action, Option<Place>)> {
        match request {
            Request::Click { place, click, .. } => {
                Some((self.started_by(state, Event::Click(*click), *place).next()?, Some(*place)))
            }
            Request::Do { action, place } => self.find(action).ok().map(|it| (it, self.usual_target(it, *place))),
            _ => None,
        }
    }
}

/// Follows the action's own steps to a `branch` on its first roll, for as long as what they read is certain.
fn outcomes(state: &State, action: &Action, target: Option<Place>, first: &Value) -> Option<Value> {
    let (mut bindings, mut rolled) = (action.frame(state, target, &[], &[]).bindings, None);
    for step in action.steps.as_ref().ok()? {
        let value = |formula: &StepFormula| state.step_value(formula, &bindings).ok();
        let applies = step.when.as_ref().map_or(Some(true.into()), |when| state.step_test(when, &bindings).ok());
        if !applies.filter(|applies| !applies.is_dice())?.truthy() {
            continue;
        }
        match &step.work {
            Work::Let(formula, slot) => {
                let value = value(formula)?;
                bindings.put(*slot, value);
            }
            Work::Roll { formula, into: Some([total, faces]), .. } if rolled.is_none() => {
                value(formula).and_then(|own| state.as_amount(own).ok()).filter(|own| own == first)?;
                let variable = Variable { slot: *total as u32, name: "roll".into() };
                let roll = Dice::of(Chance::Variable(variable.clone())).ok()?;
                bindings.put(*faces, Function::Faces.apply(std::slice::from_ref(&roll)).ok()?);
                bindings.put(*total, roll);
                rolled = Some(variable);
            }
            Work::Branch { value: measure, bands, labels } => {
                let measure =
                    value(measure).filter(|measure| rolled.is_some() && measure.is_dice() || measure == first)?;
                let from =
                    |from: Option<&StepFormula>| from.map_or(Some(None), |from| value(from)?.number().ok().map(Some));
                let bands =
                    bands.iter().zip(labels).map(|((own, _), label)| Some((from(own.as_ref())?, label.clone())));
                let named = named(measure, bands.collect::<Option<_>>()?)?;
                return match rolled {
                    Some(variable) => Dice::of(Chance::Let(variable, first.clone(), named)).ok(),
                    None => Some(named),
                };
            }
            Work::Say(..) => {}
            // A cost paid before the roll is taken not to move the thresholds.
            Work::If { .. } | Work::Change { .. } if rolled.is_none() => {}
            _ => return None,
        }
    }
    None
}

/// The name of the highest band that the measure reaches. One without a label is called by its range.
fn named(measure: Value, mut bands: Vec<(Option<Num>, Option<String>)>) -> Option<Value> {
    bands.push((None, None));
    bands.sort_by_key(|(from, _)| *from);
    bands.dedup_by_key(|(from, _)| *from);
    let variable = Variable { slot: u32::MAX - 2, name: "measure".into() };
    let (reached, mut formula) = (Dice::of(Chance::Variable(variable.clone())).ok()?, Value::Blank);
    for (index, (from, label)) in bands.iter().enumerate() {
        let range = match (from, bands.get(index + 1).and_then(|(next, _)| *next)) {
            (Some(from), Some(next)) => format!("from {from}, under {next}"),
            (Some(from), None) => format!("{from} or more"),
            (None, next) => format!("under {}", next?),
        };
        let name = Value::from(label.as_deref().unwrap_or(&range));
        formula = match from {
            Some(from) => {
                let test = BinaryOp::GreaterOrEqual.apply(reached.clone(), (*from).into()).ok()?;
                Dice::of(Chance::If(test, name, formula)).ok()?
            }
            None => name,
        };
    }
    Dice::of(Chance::Let(variable, measure, formula)).ok()
}
