//! What rows, packages and options bring with them, compiled: modifiers, grants, choices and prerequisites.

use std::sync::Arc;

use super::{
    expr::{Aiming, Formula},
    field::Chooser,
    path::Group,
};
use crate::{
    engine::{FieldId, Name},
    formula::Value,
    model::{ModifierSpec, Operation, RowSpec, Sourced},
};

#[derive(Debug, Default)]
pub struct Kit {
    pub modifiers: Vec<Arc<Modifier>>,
    pub grants: Vec<Arc<Grant>>,
    pub choices: Vec<Arc<Choice>>,
    pub requires: Vec<Prerequisite>,
}

impl Kit {
    pub fn is_empty(&self) -> bool {
        self.modifiers.is_empty() && self.grants.is_empty() && self.choices.is_empty() && self.requires.is_empty()
    }
}

#[derive(Debug)]
pub struct Prerequisite {
    pub when: Formula,
    pub reason: Arc<str>,
}

#[derive(Debug)]
pub struct Modifier {
    pub spec: Arc<Sourced<ModifierSpec>>,
    /// The spec's, at hand.
    pub op: Option<Operation>,
    pub priority: i32,
    /// It is active, has a fixed target and a formula, and has no id or tag by which anything could change it.
    pub is_settled: bool,
    /// Its id and tags, by which other modifiers reach it.
    pub groups: Vec<Group>,
    pub aiming: Aiming,
    pub value: Amount,
    pub stacking_type: Option<Arc<Formula>>,
    pub when: Option<Arc<Formula>>,
}

#[derive(Debug)]
pub enum Amount {
    Formula(Arc<Formula>),
    /// The new target that it gives to other modifiers.
    Target(Box<Aiming>),
}

#[derive(Debug)]
pub struct Grant {
    pub list: FieldId,
    pub row: Arc<str>,
    /// The entry's index in its list's library.
    pub entry: usize,
    pub values: Vec<(FieldId, Value)>,
    pub when: Option<Formula>,
    /// Granted rows stand in this order.
    pub rank: u32,
}

#[derive(Debug)]
pub struct Choice {
    pub id: Name,
    pub label: Arc<str>,
    pub chooser: Arc<Chooser>,
    pub count: Formula,
    pub options: Vec<Arc<OptionKit>>,
}

/// An option that brings or requires something, or is offered only with a package.
#[derive(Debug)]
pub struct OptionKit {
    pub id: Arc<str>,
    pub label: Arc<str>,
    pub with: Option<With>,
    pub kit: Kit,
}

/// The package on which something depends, and the fields in which it may be chosen.
#[derive(Clone, Debug)]
pub struct With {
    pub package: Arc<str>,
    pub fields: Vec<FieldId>,
}

/// A package as compiled for one field.
#[derive(Debug)]
pub struct Package {
    pub id: Arc<str>,
    pub name: Arc<str>,
    /// Whether it is meant for this field, rather than merely allowed in it.
    pub offered: bool,
    pub with: Option<With>,
    /// The package itself and all that it includes, each with its name.
    pub parts: Vec<(Arc<str>, Kit)>,
}

/// A row of a library.
#[derive(Debug)]
pub struct Entry {
    pub id: Arc<str>,
    /// Its id as it is compared.
    pub key: Name,
    pub name: Arc<str>,
    pub spec: Sourced<RowSpec>,
    pub tags: Vec<Name>,
    pub values: Vec<(FieldId, Value)>,
    pub(in crate::engine) with: Option<With>,
    pub(in crate::engine) kit: Kit,
}
