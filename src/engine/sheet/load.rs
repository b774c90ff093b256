//! A character's content into a sheet. What fits no field is reported, and kept for the next save.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashSet;

use super::{Own, RowImage, Sheet, Stored};
use crate::{
    bundle::{Media, read},
    engine::{
        Entry, FieldId, Name, Place, Program, Prop,
        program::{Aliased, NAME, Numbering, Path, RowPick, Scope, Sigil, tags, wanted_id},
    },
    formula::{Fault, Outcome, RowId, Value, fold},
    limits::DEEPEST_ROW,
    model::{
        Content, Diagnostic, FieldKind, Json, JsonKind, Location, Member, PackageChoice, RowSpec, Severity, Sourced,
    },
};

/// How a row comes to a sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// From a file: what does not fit is kept, and an id used twice is reported.
    Loaded,
    /// Written out whole, as in a file, but its id may well be taken.
    Pasted,
    /// Just now: what does not fit is an error, and a library entry's rows come along.
    Added,
}

impl Sheet {
    pub fn new(program: Arc<Program>, mut content: Content, media: Media, problems: &mut Vec<Diagnostic>) -> Self {
        program.follow_renames(&mut content);
        let unusual = program.ids().map(|field| super::Unusual::of(&program, field)).collect();
        let mut sheet = Self { program: program.clone(), media, unusual, ..Self::default() };
        let mut loader = Loader::new(&mut sheet, problems);
        content.values = loader.keep_unread(&content.values, Loader::value);
        content.row_changes.retain(|list, rows| match program.list(list) {
            Ok(list) => {
                rows.retain(|row| !loader.changes(list, row));
                !rows.is_empty()
            }
            Err(fault) => {
                rows.first().iter().for_each(|row| loader.kept(&row.at, &fault));
                true
            }
        });
        content.overrides = loader.keep_unread(&content.overrides, |loader, member| loader.by_path(member, true));
        content.switches = loader.keep_unread(&content.switches, |loader, member| loader.by_path(member, false));
        content.notes = loader.keep_unread(&content.notes, Loader::note);
        loader.key_by_list(&mut content.order);
        loader.key_by_list(&mut content.configurations);
        let loose = RowSpec { modifiers: std::mem::take(&mut content.modifiers), ..RowSpec::default() };
        sheet.loose = Own::new(&program, None, loose, problems).into();
        sheet.rest = content;
        sheet.mount_rules();
        sheet.remount(None);
        let holders = program.ids().filter(|&field| program[field].list.is_none() && program.logic(field).is_holder());
        sheet.stale_holders.extend(holders.map(Place::from));
        sheet.settle();
        sheet.touched.clear();
        sheet
    }

    /// A new row for a list, ready to be inserted.
    ///
    /// Of the granted rows, only those in `granted` keep their ids from it: one not granted yet is not there.
    pub fn new_row(
        &mut self,
        list: FieldId,
        spec: &Sourced<RowSpec>,
        arrival: Arrival,
        granted: FxHashSet<RowId>,
        problems: &mut Vec<Diagnostic>,
    ) -> RowImage {
        let mut loader = Loader::new(self, problems);
        (loader.arrival, loader.claimed) = (arrival, granted);
        loader.image(list, spec, 1)
    }

    /// The same for a row that is only a library entry, unless that holds rows or a brought row may want its id.
    pub fn bare_row(&mut self, list: FieldId, entry: &Entry) -> Option<RowImage> {
        let is_used = |row| self.row(row).placed || self.has_changes(row);
        let id = Numbering::default().free_id(&entry.id, |id| self.find_row(list, id).is_some_and(is_used));
        let row = self.slot(list, &id);
        if self.row(row).exists() || !entry.spec.rows.is_empty() {
            return None;
        }
        let own = self.bare_entries.entry((list, entry.key.clone())).or_insert_with(|| {
            let spec = RowSpec { entry: Some(entry.id.to_string().into()), ..RowSpec::default() };
            Own::new(&self.program, Some(list), spec, &mut Vec::new()).into()
        });
        Some(RowImage { row, id: id.into(), own: own.clone(), stored: Vec::new(), children: Vec::new() })
    }

    /// What a row has of its own and stores, if it is written so.
    pub(super) fn parts_of(&mut self, list: FieldId, spec: &Sourced<RowSpec>) -> (Arc<Own>, Vec<(FieldId, Stored)>) {
        Loader::new(self, &mut Vec::new()).row_parts(list, spec)
    }
}

impl Own {
    pub fn new(program: &Program, list: Option<FieldId>, mut spec: RowSpec, problems: &mut Vec<Diagnostic>) -> Self {
        let mut builder = program.builder(problems);
        let entry =
            spec.entry.as_ref().zip(list).and_then(|(word, list)| builder.report(&word.at, program.entry(list, word)));
        if let Some((word, entry)) = spec.entry.as_mut().zip(entry) {
            word.value = entry.id.to_string();
        }
        let mut choices = builder.choice_heads(&spec.choices);
        choices.extend(
            entry.iter().flat_map(|entry| &entry.kit.choices).map(|choice| (choice.id.clone(), choice.chooser.clone())),
        );
        let mut kit = builder.kit(
            &spec.modifiers,
            &spec.grants,
            &spec.choices,
            Scope { list, choices: &choices, ..Scope::default() },
        );
        kit.requires = builder.prerequisites(&spec.requires, "a row", Scope::default());
        Self { entry: entry.cloned(), tags: tags(&spec.tags), kit, spec }
    }
}

struct Loader<'a> {
    sheet: &'a mut Sheet,
    program: Arc<Program>,
    problems: &'a mut Vec<Diagnostic>,
    arrival: Arrival,
    /// Slots promised to rows that are not inserted yet.
    claimed: FxHashSet<RowId>,
    /// The ids written in the file, which a row without one must not take.
    written: FxHashSet<Name>,
    numbering: Numbering,
}

impl<'a> Loader<'a> {
    fn new(sheet: &'a mut Sheet, problems: &'a mut Vec<Diagnostic>) -> Self {
        let program = sheet.program.clone();
        Self {
            sheet,
            program,
            problems,
            arrival: Arrival::Loaded,
            claimed: FxHashSet::default(),
            written: FxHashSet::default(),
            numbering: Numbering::default(),
        }
    }

    fn kept(&mut self, at: &Location, fault: &Fault) {
        let problem = Diagnostic::from_fault(at, fault);
        self.problems.push(match self.arrival == Arrival::Added {
            true => problem,
            false => Diagnostic {
                severity: Severity::Warning,
                message: problem.message + "; it is kept, but not used",
                ..problem
            },
        });
    }

    /// Reads each member of an object, and returns the object of those that could not be read.
    fn keep_unread(&mut self, object: &Json, mut load: impl FnMut(&mut Self, &Member) -> Outcome<()>) -> Json {
        if !matches!(object.kind, JsonKind::Object(_) | JsonKind::Null) {
            self.problems.push(Diagnostic::error(&object.at, "expected an object in { }"));
            return Json::object(vec![Member::new("unread", object.clone())]);
        }
        let mut is_unread =
            |member: &&Member| load(self, member).map_err(|fault| self.kept(&member.key.at, &fault)).is_err();
        let unread: Vec<Member> = object.members().iter().filter(&mut is_unread).cloned().collect();
        if unread.is_empty() { Json::default() } else { Json::object(unread) }
    }

    fn value(&mut self, member: &Member) -> Outcome<()> {
        let program = self.program.clone();
        let field = program.require(&member.key)?;
        let plain = |aliased: &&Aliased| aliased.row == RowPick::Any && aliased.prop == Prop::Value;
        let field = program[field].aliased().filter(plain).map_or(field, |aliased| aliased.field);
        program.check_stored(field)?;
        let has_rows = self.sheet.list(field).is_some_and(|rows| !rows.roots.is_empty());
        if has_rows || self.sheet.stored(field.into()).is_some() {
            return Err(Fault::new(format!("`{}` has a value already", program[field].id)));
        }
        if program[field].kind != FieldKind::List {
            let stored = self.stored(field, &member.value);
            self.sheet.store(field.into(), stored);
            return Ok(());
        }
        let rows: Vec<Sourced<RowSpec>> = read(&member.value, self.problems).map_err(|error| {
            self.problems.push(error);
            Fault::new(format!("the rows of `{}` cannot be read", program[field].id))
        })?;
        (self.written, self.numbering) = Default::default();
        self.note_ids(&rows);
        for row in &rows {
            let image = self.image(field, row, 1);
            self.sheet.insert(image, None, usize::MAX);
        }
        Ok(())
    }

    fn note_ids(&mut self, rows: &[Sourced<RowSpec>]) {
        for row in rows {
            self.written.extend(row.id.as_deref().map(Name::new));
            self.note_ids(&row.rows);
        }
    }

    /// A value that the field cannot take becomes an error in its cell, and is saved as it was.
    fn stored(&mut self, field: FieldId, json: &Json) -> Stored {
        let mut stored = Stored::default();
        let value = match (self.program[field].kind, &json.kind) {
            (_, JsonKind::Null) => return stored,
            (FieldKind::Package, JsonKind::Object(_)) => match read::<PackageChoice>(json, self.problems) {
                Ok(package) => {
                    (stored.chosen, stored.unknown) = (package.chosen, package.unknown);
                    self.program.accept_stored(field, package.id.into())
                }
                Err(error) => Err(Fault::new(error.message)),
            },
            (FieldKind::Package, _) => {
                self.program.accept_json(field, json).and_then(|value| self.program.accept_stored(field, value))
            }
            _ => self.program.accept_json(field, json),
        };
        if let Err(fault) = &value {
            self.problems.push(Diagnostic::from_fault(
                &json.at,
                &fault.clone().arose_in(|| self.program.formula_path(field, Prop::Value)),
            ));
            stored = Stored { unread: Some(json.clone()), ..Stored::default() };
        }
        Stored { value: Some(value.into()).filter(|value: &Value| !value.is_blank()), ..stored }
    }

    fn image(&mut self, list: FieldId, spec: &Sourced<RowSpec>, depth: usize) -> RowImage {
        let program = self.program.clone();
        let entry = spec.entry.as_ref().and_then(|word| program.entry(list, word).ok());
        let wanted = match entry {
            Some(entry) if spec.id.is_none() => entry.id.to_string(),
            _ => wanted_id(spec),
        };
        let id = self.numbering.free_id(&wanted, |id| {
            let is_anothers = self.written.contains(&*fold(id)) && (spec.id.is_none() || id != wanted);
            let is_used = |row| {
                let slot = self.sheet.row(row);
                self.claimed.contains(&row) || slot.placed || slot.source().is_some() || self.sheet.has_changes(row)
            };
            is_anothers || self.sheet.find_row(list, id).is_some_and(is_used)
        });
        if id != wanted && spec.id.is_some() && self.arrival == Arrival::Loaded {
            self.problems.push(Diagnostic::warning(
                &spec.at,
                format!("the id `{wanted}` is used twice; this row is now `{id}`"),
            ));
        }
        let row = self.sheet.slot(list, &id);
        self.claimed.insert(row);
        let (own, stored) = self.row_parts(list, spec);
        let mut inside: Vec<_> = entry
            .iter()
            .filter(|_| self.arrival == Arrival::Added)
            .flat_map(|entry| &entry.spec.rows)
            .chain(&spec.rows)
            .collect();
        if self.arrival == Arrival::Added
            && (depth >= DEEPEST_ROW || self.claimed.len() > 100_000)
            && !inside.is_empty()
        {
            self.problems.push(
                Diagnostic::error(&spec.at, format!("rows nest at most {DEEPEST_ROW} deep"))
                    .hint("does an entry hold itself?"),
            );
            inside.clear();
        }
        let children = inside.into_iter().map(|child| self.image(list, child, depth + 1)).collect();
        RowImage { row, id: id.into(), own, stored, children }
    }

    fn row_parts(&mut self, list: FieldId, spec: &Sourced<RowSpec>) -> (Arc<Own>, Vec<(FieldId, Stored)>) {
        let mut whole = Stored { chosen: spec.chosen.clone(), ..Stored::default() };
        whole.set_switch(Prop::Active, spec.active.map(Value::from));
        let mut stored = vec![(list, whole)];
        let name = spec
            .name
            .as_deref()
            .map(|name| Member { key: Sourced { value: NAME.into(), at: spec.at.clone() }, value: name.into() });
        let values = match name {
            Some(name) if spec.values.members().is_empty() && spec.values.is_null() => Json::object(vec![name]),
            Some(name) if matches!(spec.values.kind, JsonKind::Object(_)) => {
                Json::object([spec.values.members(), &[name]].concat())
            }
            _ => spec.values.clone(),
        };
        let values = self.keep_unread(&values, |loader, member| {
            let column = loader.program.stored_column(list, &member.key)?;
            if stored.iter().any(|(known, _)| *known == column) {
                return Err(Fault::new(format!("`{}` has a value already", *member.key)));
            }
            stored.push((column, loader.stored(column, &member.value)));
            Ok(())
        });
        let RowSpec { entry, with, requires, sheet, tags, modifiers, grants, choices, unknown, .. } = &spec.value;
        let own = RowSpec {
            entry: entry.clone(),
            with: with.clone(),
            requires: requires.clone(),
            sheet: sheet.clone(),
            tags: tags.clone(),
            modifiers: modifiers.clone(),
            grants: grants.clone(),
            choices: choices.clone(),
            unknown: unknown.clone(),
            values,
            ..RowSpec::default()
        };
        (Own::new(&self.program, Some(list), own, self.problems).into(), stored)
    }

    /// Says whether the changes found their slot.
    fn changes(&mut self, list: FieldId, spec: &Sourced<RowSpec>) -> bool {
        let row = self.sheet.slot(list, &wanted_id(spec));
        if self.sheet.row(row).placed || self.sheet.has_changes(row) || !spec.rows.is_empty() {
            self.kept(&spec.at, &Fault::new("these changes fit no granted or derived row"));
            return false;
        }
        let (own, stored) = self.row_parts(list, spec);
        self.sheet.set_own(row, own);
        for (field, stored) in stored {
            self.sheet.store(Place::in_row(field, row), stored);
        }
        true
    }

    /// Spells each key as its list's id. One that names no list stays as it is.
    fn key_by_list<T>(&mut self, by_list: &mut BTreeMap<String, Sourced<T>>) {
        for key in by_list.keys().cloned().collect::<Vec<_>>() {
            match self.program.list(&key).map(|list| self.program[list].id.to_string()) {
                Ok(id) if id == key => {}
                Ok(id) if by_list.contains_key(&id) => {
                    self.kept(&by_list[&key].at, &Fault::new(format!("`{id}` is given twice")));
                }
                Ok(id) => {
                    let moved = by_list.remove(&key);
                    by_list.extend(moved.map(|value| (id, value)));
                }
                Err(fault) => self.kept(&by_list[&key].at, &fault),
            }
        }
    }

    fn place(&mut self, cell: &Aliased) -> Outcome<Place> {
        let row = match &cell.row {
            RowPick::Id(list, id) => Some(self.sheet.slot(*list, id)),
            _ if self.program[cell.field].list.is_some() => {
                return Err(Fault::new("this is a whole column").hint("name a row: list[row].column"));
            }
            _ => None,
        };
        Ok(Place { field: cell.field, row })
    }

    fn note(&mut self, member: &Member) -> Outcome<()> {
        let cell = self.program.cell(&Path::parse(&member.key)?, None)?;
        if cell.prop != Prop::Value {
            return Err(Fault::new("a note is on a field, a cell or a row, not on a property"));
        }
        let text = member.value.as_text().ok_or_else(|| Fault::new("a note is text in quotes"))?;
        let place = self.place(&cell)?;
        let stored = self.sheet.stored(place).cloned().unwrap_or_default();
        if stored.note.is_some() {
            return Err(Fault::new(format!("`{}` has a note already", *member.key)));
        }
        self.sheet.store(place, Stored { note: Some(text.into()), ..stored });
        Ok(())
    }

    fn by_path(&mut self, member: &Member, is_override: bool) -> Outcome<()> {
        let program = self.program.clone();
        let path = Path::parse(&member.key)?;
        let value = member.value.to_value().ok_or_else(|| Fault::new("expected a plain value, found an object"))?;
        if path.sigil == Sigil::Modifier && !is_override {
            let prop = path.modifier_prop()?;
            let value = Some(program.accept_for_modifier(prop, value)?).filter(|value| !value.is_blank());
            self.sheet.switch_modifier(Name::new(&path.head.text), prop, value);
            return Ok(());
        }
        let cell = program.behind(program.cell(&path, None)?)?;
        let place = self.place(&cell)?;
        let mut stored = self.sheet.stored(place).cloned().unwrap_or_default();
        match (cell.prop, program[cell.field].kind.is_computed()) {
            (Prop::Value, true) => {
                stored.value = Some(program.accept_stored(cell.field, value)?).filter(|value| !value.is_blank())
            }
            (Prop::Value, false) => {
                return Err(Fault::new(format!("`{}` is not computed", *member.key))
                    .hint("what is typed in belongs in `values`"));
            }
            (prop, _) => {
                stored.set_switch(prop, Some(program.accept_switch(prop, value)?).filter(|value| !value.is_blank()))
            }
        }
        self.sheet.store(place, stored);
        Ok(())
    }
}
