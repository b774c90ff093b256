//! An action's steps, compiled.

use std::sync::Arc;

use super::time::{Call, Timed};
use crate::{
    engine::{Bindings, Company, FieldId, Name, Shape, StepFormula, StepScope},
    formula::{Outcome, Value},
    model::{Again, Channel, Location, RowSpec, Sourced, ValueType},
};

/// A variable, by its index in the bindings.
pub type Slot = usize;

// The variables that every action starts with. The values that it takes come next.
pub const OTHER: Slot = 0;
pub const ROW: Slot = 1;
pub const AIM: Slot = 2;
pub const TARGETS: Slot = 3;
pub const WAS: Slot = 4;
pub const TODAY: Slot = 5;
pub const FIRST_TAKEN: Slot = 6;

/// Those variables, for an action on rows of `list` that hears of rows of `about`. A name in brackets hides no field.
pub fn scope(list: Option<FieldId>, about: Option<FieldId>) -> StepScope {
    let variables = [
        ("(other)", Shape::Actor),
        ("(row)", about.map_or(Shape::Any, Shape::Row)),
        ("(aim)", Shape::Any),
        ("(targets)", Shape::Actors),
        ("was", Shape::Any),
        ("today()", Shape::Any),
    ];
    StepScope { list, variables: variables.map(|(name, shape)| (Name::new(name), shape)).into() }
}

#[derive(Debug)]
pub struct Step {
    pub at: Location,
    pub when: Option<StepFormula>,
    pub work: Work,
}

#[derive(Debug)]
#[repr(u8)]
pub enum Work {
    /// The slots are those of the total and of the kept dice.
    Roll {
        formula: StepFormula,
        label: Option<Text>,
        into: Option<[Slot; 2]>,
    },
    Let(StepFormula, Slot),
    /// A `set` of a variable or, if it `adds`, a `change`.
    Assign {
        slot: Slot,
        value: StepFormula,
        adds: bool,
    },
    If {
        test: StepFormula,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    Branch {
        value: StepFormula,
        bands: Vec<(Option<StepFormula>, Vec<Step>)>,
        /// One for each band.
        labels: Vec<Option<String>>,
    },
    Ask(Box<Ask>),
    Set {
        cells: StepFormula,
        to: StepFormula,
    },
    Change {
        cells: StepFormula,
        by: StepFormula,
    },
    Reset(StepFormula),
    Add(Box<Add>),
    Remove(StepFormula),
    Each(Items, Vec<Step>),
    Repeat(StepFormula, Vec<Step>),
    Apply {
        list: FieldId,
        name: StepFormula,
    },
    Do(Box<Call>),
    Timed(Box<Timed>),
    Say(Text, Channel),
    Stop(Text),
}

#[derive(Debug)]
pub struct Add {
    pub list: FieldId,
    pub entry: Option<Text>,
    pub row: Option<Sourced<RowSpec>>,
    pub values: Vec<(FieldId, StepFormula)>,
    pub actors: Option<StepFormula>,
    pub again: Option<Again>,
    pub into: Option<Slot>,
}

#[derive(Debug)]
pub struct Ask {
    pub prompt: Text,
    pub about: Subject,
    pub default: Option<StepFormula>,
    pub into: Slot,
}

#[derive(Debug)]
pub enum Subject {
    Value {
        value_type: ValueType,
        min: Option<StepFormula>,
        max: Option<StepFormula>,
    },
    /// Ids with their labels.
    Words(Vec<(String, String)>),
    Items(Items),
}

/// Rows, fields or values, each put in a slot in turn.
#[derive(Debug)]
pub struct Items {
    pub source: Source,
    pub slot: Slot,
    pub filter: Option<StepFormula>,
}

#[derive(Debug)]
pub enum Source {
    Fields(Vec<FieldId>),
    Formula(StepFormula),
}

/// Words with formulas among them.
#[derive(Debug)]
pub struct Text(pub Vec<StepFormula>);

impl Text {
    /// Dice in text are shown as they are written.
    pub fn write(&self, company: Company, bindings: &Bindings) -> Outcome<String> {
        self.0.iter().try_fold(String::new(), |text, part| {
            let text = text + &company.state().format(&company.value(part, bindings)?, "");
            crate::formula::check_text(text.len()).map(|()| text)
        })
    }

    /// The same, which a text of one piece need not be copied for.
    pub fn share(&self, company: Company, bindings: &Bindings) -> Outcome<Arc<str>> {
        match &self.0[..] {
            [only] if let Value::Text(text) = company.value(only, bindings)? => Ok(text),
            _ => self.write(company, bindings).map(Arc::from),
        }
    }
}
