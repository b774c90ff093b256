//! The steps that edits are made of, and undone by.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::{
    engine::{
        FieldId, ModProp, Name, Place, State,
        sheet::{Configurations, Nesting, Own, RowImage, Stored},
    },
    formula::{RowId, Value},
    model::{Agenda, Errand, PrintOptions, SavedSearch},
};

/// The steps that take an edit back. They fit only the state that the edit left.
#[derive(Clone, Debug, Default)]
pub struct Undo(pub(super) Vec<Step>);

impl Undo {
    /// The edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Grows with each change that is taken in.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Takes in a later edit's, so that both are undone as one.
    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// Takes out the undoing of all that came after it had this length.
    pub fn since(&mut self, length: usize) -> Self {
        Self(self.0.split_off(length))
    }

    /// Lets what was done stand.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The row that the edit added, the last if there were several.
    pub fn added_row(&self) -> Option<RowId> {
        self.added_since(0)
    }

    /// The same of all that came after it had this length.
    pub fn added_since(&self, length: usize) -> Option<RowId> {
        self.0[length..].iter().rev().find_map(|step| if let Step::Remove(row) = step { Some(*row) } else { None })
    }

    /// Whether the template changes, so that no place or row kept from before is valid after.
    pub fn swaps_program(&self) -> bool {
        self.swaps_program_since(0)
    }

    pub(super) fn swaps_program_since(&self, length: usize) -> bool {
        self.0[length..].iter().any(|step| matches!(step, Step::Swap(_)))
    }
}

/// A change that cannot fail, and whose opposite is another.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Store(Place, Box<Stored>),
    Value(Place, Option<Value>),
    /// All of it but the delayed actions.
    Agenda(Box<Agenda>),
    Cast(Option<Box<Errand>>),
    Delay(usize, Box<Errand>),
    Undelay(usize),
    Switch(Name, ModProp, Option<Value>),
    Insert(Box<RowImage>, Option<RowId>, usize),
    Remove(RowId),
    Move(RowId, Option<RowId>, usize),
    Nest(FieldId, Nesting),
    Order(FieldId, Vec<String>),
    Configurations(FieldId, Configurations),
    Searches(IndexMap<String, SavedSearch>),
    Own(Option<RowId>, Arc<Own>),
    Present(Option<String>, Option<String>),
    Print(Arc<PrintOptions>),
    Lock(Option<String>),
    Swap(Box<State>),
}

impl State {
    /// Takes another sheet's place, whatever its template. This ends the life of every handle.
    pub fn become_other(&mut self, other: Self) -> Undo {
        Undo(vec![self.step(Step::Swap(other.into()))])
    }

    /// Takes a step, if there is one to take, as part of an edit.
    pub(super) fn take_step(&mut self, step: impl Into<Option<Step>>, undo: &mut Undo) {
        if let Some(step) = step.into() {
            undo.0.push(self.step(step));
        }
    }

    pub(super) fn step(&mut self, step: Step) -> Step {
        let sheet = &mut self.sheet;
        let opposite = match step {
            Step::Store(place, stored) => Step::Store(place, sheet.store(place, *stored).into()),
            Step::Value(place, value) => Step::Value(place, sheet.store_value(place, value)),
            Step::Agenda(mut agenda) => {
                std::mem::swap(&mut sheet.rest.agenda, &mut *agenda);
                sheet.rest.agenda.later = std::mem::take(&mut agenda.later);
                Step::Agenda(agenda)
            }
            Step::Cast(cast) => Step::Cast(std::mem::replace(&mut sheet.rest.agenda.cast, cast)),
            Step::Delay(at, errand) => {
                sheet.rest.agenda.later.insert(at, *errand);
                Step::Undelay(at)
            }
            Step::Undelay(at) => Step::Delay(at, sheet.rest.agenda.later.remove(at).into()),
            Step::Switch(id, prop, value) => Step::Switch(id.clone(), prop, sheet.switch_modifier(id, prop, value)),
            Step::Insert(image, parent, index) => {
                let row = image.row;
                sheet.insert(*image, parent, index);
                Step::Remove(row)
            }
            Step::Remove(row) => {
                let (parent, index) = sheet.detach(row);
                Step::Insert(sheet.take(row).into(), parent, index)
            }
            Step::Move(row, parent, index) => {
                let (old_parent, old_index) = sheet.detach(row);
                sheet.attach(row, parent, index);
                Step::Move(row, old_parent, old_index)
            }
            Step::Nest(list, nesting) => Step::Nest(list, sheet.nest(list, nesting)),
            Step::Order(list, ids) => Step::Order(list, sheet.store_order(list, ids)),
            Step::Configurations(list, saved) => Step::Configurations(list, sheet.store_configurations(list, saved)),
            Step::Searches(saved) => Step::Searches(std::mem::replace(&mut sheet.rest.searches, saved)),
            Step::Own(Some(row), own) => Step::Own(Some(row), sheet.set_own(row, own)),
            Step::Own(None, own) => {
                let old = std::mem::replace(&mut sheet.loose, own);
                sheet.remount(None);
                Step::Own(None, old)
            }
            Step::Present(layout, skin) => Step::Present(
                std::mem::replace(&mut sheet.rest.layout, layout),
                std::mem::replace(&mut sheet.rest.skin, skin),
            ),
            Step::Print(setup) => Step::Print(std::mem::replace(&mut sheet.rest.print, setup)),
            Step::Lock(hash) => Step::Lock(std::mem::replace(&mut sheet.rest.lock, hash)),
            Step::Swap(mut other) => {
                let revision = self.revision().max(other.revision());
                other.set_view(self.view().clone());
                std::mem::swap(self, &mut other);
                self.graph.get_mut().revision = revision;
                Step::Swap(other)
            }
        };
        self.commit();
        opposite
    }
}
