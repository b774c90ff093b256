//! What an action asks, and reading the answer.

use super::{
    halt::{Flow, Halt, refuse},
    run::{Frame, Run},
    step::{Ask, Source, Subject},
};
use crate::{
    engine::{accept_as, not_among},
    formula::{Fault, Num, Outcome, Value, same_text},
    model::ValueType,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The label of the action that asks.
    pub action: String,
    pub prompt: String,
    pub wanted: Wanted,
    /// An answer that [`Self::read`] takes.
    pub default: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Value {
        value_type: ValueType,
        min: Option<Num>,
        max: Option<Num>,
    },
    /// Never empty.
    OneOf(Vec<Answer>),
}

/// One of the answers on offer. It is given by its id or its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub id: String,
    pub label: String,
    pub(super) value: Value,
}

impl Question {
    /// What an answer means, or why it will not do.
    pub fn read(&self, answer: &str) -> Outcome {
        match &self.wanted {
            Wanted::OneOf(offers) => {
                let by_label = || offers.iter().find(|offer| same_text(&offer.label, answer.trim()));
                let found = offers.iter().find(|offer| same_text(&offer.id, answer.trim())).or_else(by_label);
                found
                    .map(|offer| offer.value.clone())
                    .ok_or_else(|| not_among(answer, "answers", offers.iter().map(|offer| &*offer.id)))
            }
            Wanted::Value { value_type, min, max } => match accept_as(*value_type, answer.into())? {
                Value::Blank => Err(Fault::new("an answer is needed")),
                Value::Number(number) if let Some(min) = min.filter(|min| number < *min) => {
                    Err(Fault::new(format!("{number} is too little: the least is {min}")))
                }
                Value::Number(number) if let Some(max) = max.filter(|max| number > *max) => {
                    Err(Fault::new(format!("{number} is too much: the most is {max}")))
                }
                value => Ok(value),
            },
        }
    }
}

impl Run<'_> {
    pub(super) fn ask(&mut self, ask: &Ask, frame: &mut Frame) -> Flow<Value> {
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
            .map(|value| value.as_row().map_or_else(|| value.to_string(), |row| self.state().row(row).id.to_owned()));
        question.default = default.filter(|default| question.read(default).is_ok());
        let given = if self.is_in_time { None } else { self.answers.next() };
        let usual = match (&question.default, &question.wanted) {
            _ if self.is_attended && !self.is_in_time => None,
            (None, Wanted::OneOf(offers)) => offers.first().map(|offer| &offer.id),
            (default, _) => default.as_ref(),
        };
        match given.or(usual) {
            Some(answer) => Ok(question.read(answer)?),
            None if self.is_in_time => Err(Fault::new("time asks nothing, so this question needs a `default`").into()),
            None => Err(Halt::Asks(question.into())),
        }
    }

    fn answer(&self, value: Value, source: &Source) -> Answer {
        let state = self.state();
        let id = value.as_row().map_or_else(|| value.to_string(), |row| state.row(row).id.to_owned());
        let field = state.program().find(&id).filter(|_| matches!(source, Source::Fields(_)));
        Answer { label: field.map_or_else(|| state.format(&value, ""), |field| state.label(field)), id, value }
    }
}
