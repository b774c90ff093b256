//! An action's steps, compiled.

use crate::{
    engine::{FieldId, StepFormula},
    model::{Channel, Location, RowSpec, Sourced, ValueType},
};

/// A variable, by its index in the bindings.
pub type Slot = usize;

/// Every action starts with two variables: today's date, and the value before a change.
pub const WAS: Slot = 1;

#[derive(Debug)]
pub struct Step {
    pub at: Location,
    pub when: Option<StepFormula>,
    pub work: Work,
}

#[derive(Debug)]
pub enum Work {
    /// The slots are those of the total and of the kept dice.
    Roll {
        formula: StepFormula,
        label: Option<Text>,
        into: Option<[Slot; 2]>,
    },
    Let(StepFormula, Slot),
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
    Add {
        list: FieldId,
        entry: Option<Text>,
        row: Box<Sourced<RowSpec>>,
        values: Vec<(FieldId, StepFormula)>,
        into: Option<Slot>,
    },
    Remove(StepFormula),
    Each(Items, Vec<Step>),
    Repeat(StepFormula, Vec<Step>),
    Apply {
        list: FieldId,
        name: StepFormula,
    },
    /// Another action, by its index.
    Do(usize),
    Say(Text, Channel),
    Stop(Text),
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
