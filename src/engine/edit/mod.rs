//! Changing a sheet. An edit is checked, applied whole or not at all, and returns its undoing.

mod clipboard;
mod libraries;
mod order;
mod rows;
mod saved;
mod step;
mod strays;
mod time;
mod values;

use std::{fmt, sync::Arc};

pub use order::Direction;
use step::Step;
pub use step::Undo;
pub use strays::Stray;

use super::{FieldId, ModProp, Name, Place, Program, Prop, State};
use crate::{
    bundle::{Amendment, LibraryFile, Loaded, Template},
    formula::{Fault, Num, RowId, Value},
    model::{Clipping, Content, Diagnostic, Location, ModifierSpec, PrintOptions, RowSpec, SavedSearch, Sourced},
};

#[derive(Clone, Debug)]
pub enum Edit {
    /// Types a value, overrides a computed one, or sets a property's base. A blank clears it.
    Set {
        place: Place,
        prop: Prop,
        value: Value,
    },
    /// Makes a choice of a package or a row.
    Choose {
        holder: Place,
        choice: Name,
        picks: Vec<String>,
    },
    /// Sets the base of a property of every modifier with this id. A blank clears it.
    Switch {
        id: Name,
        prop: ModProp,
        value: Value,
    },
    /// Adds a row last in the list or in `parent`. A spec with only an `entry` takes it from the library.
    AddRow {
        list: FieldId,
        parent: Option<RowId>,
        row: Box<Sourced<RowSpec>>,
    },
    /// Adds copied rows last in the list or in `parent`; [`State::paste_rows`] makes it from text.
    Paste {
        list: FieldId,
        parent: Option<RowId>,
        clipping: Box<Clipping>,
    },
    /// Drops the values and modifiers that the player gave a row, so that it is as its library entry says.
    ResetRow(RowId),
    /// With the rows inside it.
    RemoveRow(RowId),
    /// `index` counts the new siblings without the row itself.
    MoveRow {
        row: RowId,
        parent: Option<RowId>,
        index: usize,
    },
    /// Puts a row just before another, and in that one's parent; without one, last in its list.
    /// Granted and derived rows can be moved so too, among the rows that stand in no other.
    PutBefore {
        row: RowId,
        next: Option<RowId>,
    },
    /// Sorts the rows by what they show in a column now, siblings among themselves.
    Sort {
        list: FieldId,
        column: FieldId,
        direction: Direction,
    },
    /// Keeps the order, nesting and active states of a list's rows, in place of any kept under this name.
    SaveConfiguration {
        list: FieldId,
        name: String,
    },
    /// Rows that it does not know go to the bottom; those that are no longer there are passed over.
    ApplyConfiguration {
        list: FieldId,
        name: String,
    },
    DeleteConfiguration {
        list: FieldId,
        name: String,
    },
    /// Writes the note on a field, cell or row. Empty text takes it away.
    Note {
        place: Place,
        text: String,
    },
    /// Keeps a search with the character, in place of any of this name. `None` deletes it.
    SaveSearch {
        name: String,
        search: Option<SavedSearch>,
    },
    /// Replaces the modifiers that the player gave to a row, or to the character itself.
    SetModifiers {
        row: Option<RowId>,
        modifiers: Vec<Sourced<ModifierSpec>>,
    },
    /// Keeps a file with the character, as the value of a media field.
    Attach {
        place: Place,
        name: String,
        bytes: Arc<[u8]>,
    },
    /// Chooses the character's layout and skin; `None` is the template's own.
    Present {
        layout: Option<String>,
        skin: Option<String>,
    },
    /// Replaces the page setup.
    Print(Arc<PrintOptions>),
    /// Keeps the hash of a password, or drops it. It is a `Document` that heeds the lock.
    Lock(Option<String>),
    /// Changes the template. This compiles anew, and ends the life of every handle.
    Amend(Vec<Amendment>),
    /// Loads a library into the character, in place of any of its name. Like an amendment, it compiles anew.
    AddLibrary(LibraryFile),
    /// Rows that were taken from it stay, with their entries written into them.
    RemoveLibrary(String),
    /// Gives a value whose field is gone to another field, or else discards it. It compiles anew.
    Recover {
        stray: Stray,
        into: Option<FieldId>,
    },
    /// Replaces all that the character holds. Like an amendment, it ends the life of every handle.
    Become(Box<Content>),
    /// Several edits as one.
    Batch(Vec<Edit>),
    /// An edit that enforced trackers may not refuse.
    Anyway(Box<Edit>),
}

impl Edit {
    pub fn set(place: impl Into<Place>, value: impl Into<Value>) -> Self {
        Self::Set { place: place.into(), prop: Prop::Value, value: value.into() }
    }

    pub fn add_row(list: FieldId, row: RowSpec) -> Self {
        Self::AddRow { list, parent: None, row: Box::new(row.into()) }
    }

    /// Adds the library entry with this id or name.
    pub fn add_entry(list: FieldId, entry: &str) -> Self {
        Self::add_row(list, RowSpec { entry: Some(entry.to_owned().into()), ..RowSpec::default() })
    }
}

/// Why an edit was not made.
#[derive(Clone, Debug)]
pub enum Refusal {
    Invalid(Diagnostic),
    /// It would take this enforced tracker over its maximum; [`Edit::Anyway`] gets past it.
    OverLimit {
        tracker: String,
        used: Num,
        max: Num,
    },
}

impl Refusal {
    /// As a problem. One that has no place in a file takes this one.
    pub fn placed(self, at: &Location) -> Diagnostic {
        match self {
            Self::Invalid(problem) if problem.at.is_somewhere() => problem,
            Self::Invalid(problem) => Diagnostic { at: at.clone(), ..problem },
            over => Diagnostic::error(at, over.to_string()),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(problem) => problem.fmt(f),
            Self::OverLimit { tracker, used, max } => {
                write!(f, "{tracker} would come to {used}, and the limit is {max}")
            }
        }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Invalid(Diagnostic::from_fault(&Default::default(), &fault))
    }
}

impl From<Diagnostic> for Refusal {
    fn from(problem: Diagnostic) -> Self {
        Self::Invalid(problem)
    }
}

impl State {
    pub fn apply(&mut self, edit: Edit) -> Result<Undo, Refusal> {
        let mut undo = Undo::default();
        self.apply_onto(edit, false, &mut undo).map(|()| undo)
    }

    /// The same as a part of a longer change. With `anyway`, enforced trackers may not refuse it.
    pub fn apply_onto(&mut self, edit: Edit, anyway: bool, undo: &mut Undo) -> Result<(), Refusal> {
        let is_free = anyway || self.program().enforced.is_empty() || matches!(edit, Edit::Anyway(_) | Edit::Amend(_));
        let (before, length) = (if is_free { Vec::new() } else { self.excesses() }, undo.len());
        let refusal = self.carry_out(edit, undo).err().or_else(|| {
            let is_worse = |(place, used, max): &(Place, Num, Num)| {
                !before.iter().any(|(known, was, limit)| known == place && *was - *limit >= *used - *max)
            };
            let is_limited = !(is_free || undo.swaps_program_since(length));
            let (place, used, max) = is_limited.then(|| self.excesses())?.into_iter().find(is_worse)?;
            Some(Refusal::OverLimit { tracker: self.subject_label(place.into()), used, max })
        });
        refusal.map_or(Ok(()), |refusal| Err((self.revert(undo.since(length)), refusal).1))
    }

    /// Takes an edit back, and returns what makes it again.
    pub fn revert(&mut self, undo: Undo) -> Undo {
        let redo = undo.0.into_iter().rev().map(|step| self.step(step)).collect();
        Undo(redo)
    }

    /// The program is a new one even for the same template, which tells whoever holds handles that they are dead.
    fn plan_swap(&self, template: Arc<Template>, content: Content) -> Loaded<Step> {
        let program = Program::new(template)?;
        Ok(Step::Swap(Self::new(program.into(), content, self.sheet.media.clone(), &mut Vec::new()).into()))
    }

    /// The enforced trackers that are over, each with its value and maximum.
    fn excesses(&self) -> Vec<(Place, Num, Num)> {
        let program = self.program();
        let places = program.enforced.iter().flat_map(|&field| match program[field].list {
            Some(list) => self.rows(list).into_iter().map(|row| Place::in_row(field, row)).collect(),
            None => vec![field.into()],
        });
        let excess =
            |place| Some((place, self.shown(place).number().ok()?, self.property(place, Prop::Max).number().ok()?));
        places
            .filter(|&place| self.is_active(place) && self.property(place, Prop::Over).truthy())
            .filter_map(excess)
            .collect()
    }

    fn carry_out(&mut self, edit: Edit, undo: &mut Undo) -> Result<(), Refusal> {
        let step = match edit {
            Edit::Batch(edits) => return edits.into_iter().try_for_each(|edit| self.carry_out(edit, undo)),
            Edit::Anyway(edit) => return self.carry_out(*edit, undo),
            Edit::Set { place, prop, value } => {
                let done = match self.configured_by(place, prop) {
                    Some(list) if value.truthy() => self.choose_configuration(place, list, &value, undo),
                    _ => self.plan_set(place, prop, value).map(|step| self.take_step(step, undo)),
                };
                return Ok(done.map_err(|fault| fault.arose_in(|| self.path(place, prop)))?);
            }
            Edit::Choose { holder, choice, picks } => self.plan_choice(holder, &choice, picks)?,
            Edit::Switch { id, prop, value } => {
                let value = Some(self.program().accept_for_modifier(prop, value)?).filter(|value| !value.is_blank());
                (self.sheet.modifier_switch(&id, prop) != value.as_ref()).then_some(Step::Switch(id, prop, value))
            }
            Edit::AddRow { list, parent, row } => {
                let (row, step) = self.plan_row(list, parent, &row)?;
                self.take_step(step, undo);
                self.plan_keeping_order(row)
            }
            Edit::ResetRow(row) => {
                self.check_present(Some(row))?;
                return self.carry_out(self.row_reset(row), undo);
            }
            Edit::RemoveRow(row) => {
                self.check_own(row)?;
                self.take_step(Step::Remove(row), undo);
                self.plan_keeping_order(row)
            }
            Edit::MoveRow { row, parent, index } => {
                self.take_step(self.plan_move(row, parent, index)?, undo);
                self.plan_keeping_order(row)
            }
            Edit::Paste { list, parent, clipping } => {
                return self.paste(list, parent, &clipping, &mut Vec::new(), undo);
            }
            Edit::AddLibrary(library) => Some(self.plan_library(&library)?),
            Edit::Recover { stray, into } => Some(self.plan_recovery(&stray, into)?),
            Edit::RemoveLibrary(name) => Some(self.plan_without_library(&name)?),
            Edit::PutBefore { row, next } => return Ok(self.put_before(row, next, undo)?),
            Edit::Sort { list, column, direction } => return Ok(self.sort(list, column, direction, undo)?),
            Edit::SaveConfiguration { list, name } => return Ok(self.save_configuration(list, &name, undo)?),
            Edit::ApplyConfiguration { list, name } => return Ok(self.apply_configuration(list, &name, undo)?),
            Edit::DeleteConfiguration { list, name } => return Ok(self.delete_configuration(list, &name, undo)?),
            Edit::Note { place, text } => self.plan_note(place, &text)?,
            Edit::SaveSearch { name, search } => self.plan_search(&name, search)?,
            Edit::SetModifiers { row, modifiers } => self.plan_modifiers(row, modifiers)?,
            Edit::Attach { place, name, bytes } => {
                let name = self.keep_file(&name, bytes);
                self.plan_set(place, Prop::Value, name.into())?
            }
            Edit::Present { layout, skin } => ((&layout, &skin) != (&self.sheet.rest.layout, &self.sheet.rest.skin))
                .then_some(Step::Present(layout, skin)),
            Edit::Print(setup) => (*setup != *self.print_setup()).then_some(Step::Print(setup)),
            Edit::Lock(hash) => Some(Step::Lock(hash)),
            Edit::Become(content) if *content == self.content() => None,
            Edit::Become(content) => Some(self.plan_swap(self.program().template.clone(), *content)?),
            Edit::Amend(amendments) => {
                Some(self.plan_swap(self.program().template.amended(&amendments)?.into(), self.content())?)
            }
        };
        self.take_step(step, undo);
        Ok(())
    }
}
