//! A template, compiled once and shared by all its sheets.

mod accept;
mod actors;
mod aiming;
mod builder;
mod calls;
mod catalogue;
mod codes;
mod compile;
mod expr;
mod extent;
mod field;
mod kit;
mod linker;
mod members;
mod mentions;
mod path;
mod renaming;
mod repeats;
mod schema;
mod written;

use std::{ops::Deref, sync::Arc};

pub use accept::accept_as;
pub(super) use accept::operation;
pub(super) use builder::Builder;
pub(super) use catalogue::{Catalogue, Numbering, wanted_id};
pub(super) use compile::Scope;
pub use compile::Shape;
pub(super) use expr::{Aiming, CellRef, Expr, FoldExpr, Formula, Op, Relation, Survey, TypeQuery};
pub use field::Field;
pub(super) use field::{Aliased, ChoiceSource, Chooser, OptionHead, RowPick};
pub use field::{label_from, not_among};
pub use kit::Entry;
pub(super) use kit::{Amount, Choice, Grant, Kit, Modifier, OptionKit, Package, Prerequisite, With};
pub(super) use path::{Aim, Group, Path, Sigil, Target, row_name};
pub use renaming::{Renaming, WrittenFormula, with_table_renamed, with_word_replaced};
pub(super) use schema::{NAME, Schema, tags};

use super::{FieldId, Name, Prop};
use crate::{
    bundle::{Loaded, Template},
    formula::{Outcome, Value, same_text},
    model::{Diagnostic, ModifierSpec, Multipliers, Sourced},
};

#[derive(Debug, Default)]
pub struct Program {
    pub template: Arc<Template>,
    schema: Schema,
    pub(super) catalogue: Catalogue,
    logic: Vec<Logic>,
    /// The rules that no field owns.
    pub(super) rules: Vec<Arc<Modifier>>,
    pub(super) codes: codes::Codes,
    pub(super) stacks: Vec<Name>,
    pub(super) multipliers: Multipliers,
    /// The trackers that refuse to go over.
    pub(super) enforced: Vec<FieldId>,
    pub(super) package_fields: Vec<FieldId>,
    pub(super) lists: Vec<FieldId>,
    /// All that is wrong in the template without stopping it from opening.
    pub problems: Vec<Diagnostic>,
}

/// What is compiled for one field.
#[derive(Debug, Default)]
pub(super) struct Logic {
    pub formulas: Vec<(Prop, Formula)>,
    pub defaults: Vec<(Prop, Value)>,
    /// The rules that it owns or, for a list, that each of its rows owns.
    pub rules: Vec<Arc<Modifier>>,
    pub options: Vec<Arc<OptionKit>>,
    pub packages: Vec<Arc<Package>>,
    pub entries: Vec<Arc<Entry>>,
    /// Which rows of its source a derived list has.
    pub filter: Option<Box<Formula>>,
    /// What a column of a linked list reads, compiled for the sheets of this same template.
    pub linked: Option<Box<Formula>>,
    /// The lists derived from this one.
    pub followers: Vec<FieldId>,
    /// A list's columns that may own modifiers.
    pub holders: Vec<FieldId>,
    /// Until a modifier or the player says otherwise, its value is just what it is given or its formula yields.
    pub is_direct: bool,
}

impl Logic {
    pub fn formula(&self, prop: Prop) -> Option<&Formula> {
        self.formulas.iter().find(|(known, _)| *known == prop).map(|(_, formula)| formula)
    }

    pub fn default(&self, prop: Prop) -> Option<&Value> {
        self.defaults.iter().find(|(known, _)| *known == prop).map(|(_, value)| value)
    }

    pub fn is_holder(&self) -> bool {
        !(self.rules.is_empty() && self.options.is_empty() && self.packages.is_empty())
    }
}

/// A program is first of all its fields: `program[field]`, `program.find(id)`, `program.columns(list)`.
impl Deref for Program {
    type Target = Schema;
    fn deref(&self) -> &Schema {
        &self.schema
    }
}

impl Program {
    /// Fails only if the fields themselves make no sense; any other fault is one of its [`Self::problems`].
    pub fn new(template: Arc<Template>) -> Loaded<Self> {
        linker::link(template)
    }

    pub(super) fn logic(&self, field: FieldId) -> &Logic {
        &self.logic[field.index()]
    }

    /// The text of the formula behind a field's value or property.
    pub fn formula(&self, field: FieldId, prop: Prop) -> Option<&str> {
        self.logic(field).formula(prop).map(|formula| &*formula.text)
    }

    /// The default that the structure gives to a field's value or property.
    pub fn default(&self, field: FieldId, prop: Prop) -> Option<&Value> {
        self.logic(field).default(prop)
    }

    /// The library's entries for a list.
    pub fn entries(&self, list: FieldId) -> &[Arc<Entry>] {
        &self.logic(list).entries
    }

    pub fn entry(&self, list: FieldId, word: &str) -> Outcome<&Arc<Entry>> {
        Ok(&self.entries(list)[self.catalogue.entry(list, word)?])
    }

    /// The same where there may well be none, and no hint is wanted.
    pub fn find_entry(&self, list: FieldId, word: &str) -> Option<&Arc<Entry>> {
        Some(&self.entries(list)[self.catalogue.find_entry(list, word.trim())?])
    }

    /// The id and name of each package that is meant for a field.
    pub fn packages_for(&self, field: FieldId) -> impl Iterator<Item = (&str, &str)> {
        let offered = self.logic(field).packages.iter().filter(|package| package.offered);
        offered.map(|package| (&*package.id, &*package.name))
    }

    /// A package by its id, its name or an id that it once had.
    pub(super) fn package(&self, field: FieldId, word: &str) -> Outcome<&Arc<Package>> {
        let packages = self.logic(field).packages.iter();
        let by_name = || packages.clone().find(|package| same_text(&package.name, word));
        let by_id = |id: &str| packages.clone().find(|package| same_text(&package.id, id));
        let mut renamed =
            self.template.library.packages.iter().filter(|spec| spec.formerly.iter().any(|id| same_text(id, word)));
        by_id(word).or_else(by_name).or_else(|| renamed.find_map(|spec| by_id(&spec.id))).ok_or_else(|| {
            let offered = packages.clone().filter(|package| package.offered).map(|package| &*package.id);
            not_among(word, &format!("packages for `{}`", self[field].id), offered)
        })
    }

    /// For compiling what a character brings of its own.
    pub(super) fn builder<'a>(&'a self, problems: &'a mut Vec<Diagnostic>) -> Builder<'a> {
        Builder {
            schema: self,
            catalogue: &self.catalogue,
            problems,
            rank: None,
            entry: None,
            shared: Default::default(),
        }
    }

    /// What is wrong with a formula meant for this field, with the letters at fault.
    pub fn check_formula(&self, field: FieldId, text: &str) -> Vec<crate::formula::Fault> {
        self.compile(text, self.scope_of(field)).1
    }

    /// What is wrong with a modifier: a rule, or one that a row of `list` is to hold.
    pub fn check_modifier(&self, spec: &ModifierSpec, list: Option<FieldId>) -> Vec<Diagnostic> {
        let (spec, mut problems) = (Arc::new(Sourced::from(spec.clone())), Vec::new());
        let mut builder = self.builder(&mut problems);
        match list {
            Some(_) => drop(builder.modifier(&spec, Scope { list, ..Scope::default() })),
            None => drop(builder.rule(&spec)),
        }
        problems
    }
}

impl Schema {
    /// The scope of a field's own formulas.
    pub(super) fn scope_of(&self, field: FieldId) -> Scope<'static> {
        Scope { list: self[field].list, subject: Some(field), ..Scope::default() }
    }
}
