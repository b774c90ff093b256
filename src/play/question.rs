//! What an action asks, and reading the answer.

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
