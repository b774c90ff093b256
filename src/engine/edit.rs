//! The one way to change a sheet. An edit is checked, applied whole or not at all, and returns its undoing.

use std::{fmt, sync::Arc};

use super::{
    FieldId, ModProp, Name, Place, Program, Prop, RowOrigin, State,
    program::{ChoiceSource, Chooser},
    sheet::{DEEPEST_ROW, Own, RowImage, Stored},
};
use crate::{
    bundle::Amendment,
    formula::{Fault, Num, Outcome, RowId, Value},
    model::{Diagnostic, FieldKind, ModifierSpec, RowSpec, Sourced},
};

#[derive(Clone, Debug)]
pub enum Edit {
    /// Types a value, overrides a computed one, or sets a property's base. A blank clears it.
    Set { place: Place, prop: Prop, value: Value },
    /// Makes a choice of a package or a row.
    Choose { holder: Place, choice: Name, picks: Vec<String> },
    /// Sets the base of a property of every modifier with this id. A blank clears it.
    Switch { id: Name, prop: ModProp, value: Value },
    /// Adds a row last in the list or in `parent`. A spec with only an `entry` takes it from the library.
    AddRow { list: FieldId, parent: Option<RowId>, row: Box<Sourced<RowSpec>> },
    /// With the rows inside it.
    RemoveRow(RowId),
    /// `index` counts the new siblings without the row itself.
    MoveRow { row: RowId, parent: Option<RowId>, index: usize },
    /// Replaces the modifiers that the player gave to a row, or to the character itself.
    SetModifiers { row: Option<RowId>, modifiers: Vec<Sourced<ModifierSpec>> },
    /// Keeps a file with the character, as the value of a media field.
    Attach { place: Place, name: String, bytes: Arc<[u8]> },
    /// Chooses the character's layout and skin; `None` is the template's own.
    Present { layout: Option<String>, skin: Option<String> },
    /// Changes the template. This alone compiles anew, and ends the life of every handle.
    Amend(Vec<Amendment>),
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

/// The steps that take an edit back. They fit only the state that the edit left.
#[derive(Clone, Debug, Default)]
pub struct Undo(Vec<Step>);

impl Undo {
    /// The edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The row that the edit added, the last if there were several.
    pub fn added_row(&self) -> Option<RowId> {
        self.0.iter().rev().find_map(|step| if let Step::Remove(row) = step { Some(*row) } else { None })
    }

    /// Whether the template changes, so that no place or row kept from before is valid after.
    pub fn swaps_program(&self) -> bool {
        self.0.iter().any(|step| matches!(step, Step::Swap(_)))
    }
}

/// A change that cannot fail, and whose opposite is another.
#[derive(Clone, Debug)]
enum Step {
    Store(Place, Box<Stored>),
    Switch(Name, ModProp, Option<Value>),
    Insert(Box<RowImage>, Option<RowId>, usize),
    Remove(RowId),
    Move(RowId, Option<RowId>, usize),
    Own(Option<RowId>, Arc<Own>),
    Present(Option<String>, Option<String>),
    Swap(Box<State>),
}

impl State {
    pub fn apply(&mut self, edit: Edit) -> Result<Undo, Refusal> {
        let limited = !matches!(edit, Edit::Anyway(_) | Edit::Amend(_));
        let before = if limited { self.excesses() } else { Vec::new() };
        let mut undo = Undo::default();
        let refusal = self.carry_out(edit, &mut undo).err().or_else(|| {
            let is_worse = |(place, used, max): &(Place, Num, Num)| {
                !before.iter().any(|(known, was, limit)| known == place && *was - *limit >= *used - *max)
            };
            let (place, used, max) =
                (limited && !undo.swaps_program()).then(|| self.excesses())?.into_iter().find(is_worse)?;
            Some(Refusal::OverLimit { tracker: self.subject_label(place.into()), used, max })
        });
        match refusal {
            Some(refusal) => Err((self.revert(undo), refusal).1),
            None => Ok(undo),
        }
    }

    /// Takes an edit back, and returns what makes it again.
    pub fn revert(&mut self, undo: Undo) -> Undo {
        let redo = undo.0.into_iter().rev().map(|step| self.step(step)).collect();
        Undo(redo)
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
                self.plan_set(place, prop, value).map_err(|fault| fault.arose_in(|| self.path(place, prop)))?
            }
            Edit::Choose { holder, choice, picks } => self.plan_choice(holder, &choice, picks)?,
            Edit::Switch { id, prop, value } => {
                let value = Some(self.program().accept_for_modifier(prop, value)?).filter(|value| !value.is_blank());
                (self.sheet.modifier_switch(&id, prop) != value.as_ref()).then_some(Step::Switch(id, prop, value))
            }
            Edit::AddRow { list, parent, row } => Some(self.plan_row(list, parent, &row)?),
            Edit::RemoveRow(row) => Some(self.check_own(row).map(|()| Step::Remove(row))?),
            Edit::MoveRow { row, parent, index } => Some(self.plan_move(row, parent, index)?),
            Edit::SetModifiers { row, modifiers } => self.plan_modifiers(row, modifiers)?,
            Edit::Attach { place, name, bytes } => {
                let name = self.keep_file(&name, bytes);
                self.plan_set(place, Prop::Value, name.into())?
            }
            Edit::Present { layout, skin } => ((&layout, &skin) != (&self.sheet.rest.layout, &self.sheet.rest.skin))
                .then_some(Step::Present(layout, skin)),
            Edit::Amend(amendments) => {
                let program = Program::new(self.program().template.amended(&amendments)?.into())?;
                Some(Step::Swap(
                    Self::new(program.into(), self.content(), self.sheet.media.clone(), &mut Vec::new()).into(),
                ))
            }
        };
        undo.0.extend(step.map(|step| self.step(step)));
        Ok(())
    }

    fn step(&mut self, step: Step) -> Step {
        let sheet = &mut self.sheet;
        let opposite = match step {
            Step::Store(place, stored) => Step::Store(place, sheet.store(place, *stored).into()),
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
            Step::Swap(mut other) => {
                let revision = self.revision().max(other.revision());
                std::mem::swap(self, &mut other);
                self.graph.get_mut().revision = revision;
                Step::Swap(other)
            }
        };
        self.commit();
        opposite
    }

    fn check_present(&self, row: Option<RowId>) -> Outcome<()> {
        if row.is_none_or(|row| self.is_present(row)) { Ok(()) } else { Err(Fault::new("the row is no longer there")) }
    }

    fn check_own(&self, row: RowId) -> Outcome<()> {
        self.check_present(Some(row))?;
        let name = self.label(self.sheet.row_place(row));
        match self.row(row).origin {
            RowOrigin::Own => Ok(()),
            RowOrigin::Granted => {
                let by = self.granted_by(row).unwrap_or_default();
                Err(Fault::new(format!("{name} is granted by {by}, and comes and goes with it"))
                    .hint("it can be made inactive"))
            }
            RowOrigin::Derived(source) => {
                let list = self.label(self.row(source).list);
                Err(Fault::new(format!("{name} follows a row of {list}")).hint("change it there"))
            }
        }
    }

    fn plan_store(&self, place: Place, change: impl FnOnce(&mut Stored)) -> Option<Step> {
        let old = self.sheet.stored(place).cloned().unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        (new != old).then(|| Step::Store(place, new.into()))
    }

    fn plan_set(&self, place: Place, prop: Prop, value: Value) -> Outcome<Option<Step>> {
        self.check_present(place.row)?;
        let program = self.program();
        program[place.field].alias.clone().filter(|_| !prop.is_own()).transpose()?;
        let (place, prop) =
            self.behind(place, if matches!(prop, Prop::Base | Prop::Choice) { Prop::Value } else { prop });
        self.check_present(place.row)?;
        let field = &program[place.field];
        let given = |value: Value| Some(value).filter(|value| !value.is_blank());
        if prop != Prop::Value {
            let value = given(program.accept_switch(prop, value)?);
            return Ok(self.plan_store(place, |stored| stored.set_switch(prop, value)));
        }
        if !field.kind.has_value() || field.kind == FieldKind::Alias {
            let hint =
                if field.kind == FieldKind::List { "add or remove its rows" } else { "set one of its properties" };
            return Err(Fault::new("it has no value to set").hint(hint));
        }
        let mut value = program.accept_stored(place.field, value)?;
        if let Some(chooser) = &field.chooser {
            value = self.with_row_ids(chooser, value)?;
        }
        if let (FieldKind::Counter, Value::Number(number)) = (field.kind, &value) {
            value = self.ask(|eval| eval.bounded(place, *number)).unwrap_or(*number).into();
        }
        // Empty text needs storing only where there is a default for it to hide.
        let hides = self.sheet.brought_value(place).is_some() || program.default(place.field, Prop::Value).is_some();
        let value = given(value).filter(|value| {
            hides || field.kind.is_computed() || value.truthy() || !matches!(value, Value::Text(_) | Value::List(_))
        });
        Ok(self.plan_store(place, |stored| {
            if stored.value != value {
                // A package's choices go with it.
                *stored = Stored { value, switches: std::mem::take(&mut stored.switches), ..Stored::default() };
            }
        }))
    }

    /// Rows may be chosen by name; what is stored is their id.
    fn with_row_ids(&self, chooser: &Chooser, chosen: Value) -> Outcome {
        let ChoiceSource::Rows(list) = chooser.from else { return Ok(chosen) };
        let id = |word: &Value| Ok(Value::from(self.row(self.find_row(list, &word.to_string())?).id));
        match &chosen {
            Value::List(words) => words.iter().map(id).collect(),
            word if word.truthy() => id(word),
            _ => Ok(chosen),
        }
    }

    fn plan_choice(&self, holder: Place, name: &Name, picks: Vec<String>) -> Outcome<Option<Step>> {
        self.check_present(holder.row)?;
        let found = self.ask(|eval| {
            let Some((choice, owner)) = eval.choice(holder, name)? else { return Ok(None) };
            Ok(Some((choice.clone(), eval.choice_count(choice, owner)?)))
        })?;
        let (choice, count) = found.ok_or_else(|| Fault::new(format!("there is no choice `{name}` to make")))?;
        let ids =
            self.with_row_ids(&choice.chooser, choice.chooser.accept(&picks.into_iter().map(Value::from).collect())?)?;
        let ids: Vec<String> = ids.items().iter().filter(|id| id.truthy()).map(Value::to_string).collect();
        if ids.len() > count {
            return Err(Fault::new(format!("{} allows {count}, not {}", choice.label, ids.len())));
        }
        let package = (!self.sheet.is_row(holder)).then(|| self.property(holder, Prop::Base));
        Ok(self.plan_store(holder, |stored| {
            stored.chosen.retain(|id, _| Name::new(id) != *name);
            if !ids.is_empty() {
                stored.chosen.insert_sorted(name.to_string(), ids);
                // Choices are saved with their package, even if that was only the default.
                stored.value = stored.value.take().or(package.filter(Value::truthy));
            }
        }))
    }

    fn check_parent(&self, list: FieldId, parent: Option<RowId>, height: usize) -> Outcome<()> {
        let Some(parent) = parent else { return Ok(()) };
        self.check_own(parent)?;
        if self.row(parent).list != list {
            return Err(Fault::new("a row can stand only in a row of its own list"));
        }
        let too_deep = self.row(parent).depth + 1 + height > DEEPEST_ROW;
        if too_deep { Err(Fault::new(format!("rows nest at most {DEEPEST_ROW} deep"))) } else { Ok(()) }
    }

    fn plan_row(&mut self, list: FieldId, parent: Option<RowId>, spec: &Sourced<RowSpec>) -> Result<Step, Refusal> {
        fn height(image: &RowImage) -> usize {
            1 + image.children.iter().map(height).max().unwrap_or(0)
        }
        if self.program()[list].kind != FieldKind::List {
            return Err(Fault::new(format!("`{}` is not a list", self.program()[list].id)).into());
        }
        let mut problems = Vec::new();
        let brought = self.sheet.order(list).iter().copied().take_while(|&row| !self.sheet.row(row).placed);
        let granted = brought.filter(|&row| self.is_present(row)).collect();
        let image = self.sheet.new_row(list, spec, granted, &mut problems);
        problems.into_iter().find(Diagnostic::is_error).map_or(Ok(()), Err)?;
        self.check_parent(list, parent, height(&image))?;
        Ok(Step::Insert(image.into(), parent, usize::MAX))
    }

    fn plan_move(&self, row: RowId, parent: Option<RowId>, index: usize) -> Outcome<Step> {
        fn height(state: &State, row: RowId) -> usize {
            1 + state.row(row).children.iter().map(|&child| height(state, child)).max().unwrap_or(0)
        }
        self.check_own(row)?;
        self.check_parent(self.row(row).list, parent, height(self, row))?;
        if std::iter::successors(parent, |&above| self.row(above).parent).any(|above| above == row) {
            return Err(Fault::new("a row cannot be put inside itself"));
        }
        Ok(Step::Move(row, parent, index))
    }

    /// A modifier whose formulas are at fault is taken all the same: it shows its error, and can be mended.
    fn plan_modifiers(&self, row: Option<RowId>, modifiers: Vec<Sourced<ModifierSpec>>) -> Outcome<Option<Step>> {
        self.check_present(row)?;
        let old = row.map_or(&self.sheet.loose, |row| &self.sheet.row(row).own);
        if old.spec.modifiers == modifiers {
            return Ok(None);
        }
        let spec = RowSpec { modifiers, ..old.spec.clone() };
        Ok(Some(Step::Own(
            row,
            Own::new(self.program(), row.map(|row| self.row(row).list), spec, &mut Vec::new()).into(),
        )))
    }

    /// Keeps a file under a name that no other file has. Files that nothing names are dropped on saving.
    fn keep_file(&mut self, name: &str, bytes: Arc<[u8]>) -> String {
        let name = name.rsplit(['/', '\\']).next().filter(|name| !name.trim_matches('.').is_empty()).unwrap_or("file");
        let numbered = (2..).map(|number| format!("{number}-{name}"));
        let is_free = |name: &String| self.sheet.media.get(name).is_none_or(|kept| *kept == bytes);
        let name = [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.sheet.media.insert(name.clone(), bytes);
        name
    }
}
