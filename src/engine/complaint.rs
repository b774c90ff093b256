//! The errors on a sheet, and what its own rules object to. None of that is forbidden: it is only reported.

use std::sync::Arc;

use super::{
    Entry, Place, Prop, State,
    eval::{Frame, Key},
    program::{OptionKit, Package, Prerequisite},
};
use crate::{
    formula::{Fault, Num, RowId, Value, same_text},
    model::FieldKind,
};

/// A prerequisite, as it stands on this sheet just now.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub reason: String,
    pub is_met: bool,
}

impl Requirement {
    /// "Requires Strength 13; level 4", of those that are not met.
    pub fn lacking(requirements: &[Self]) -> Option<String> {
        let unmet: Vec<_> = requirements.iter().filter(|one| !one.is_met).map(|one| &*one.reason).collect();
        (!unmet.is_empty()).then(|| format!("Requires {}", unmet.join("; ")))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    pub place: Place,
    pub kind: ComplaintKind,
    /// It does not name the place; [`State::subject_label`] does.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ComplaintKind {
    /// A required field is blank.
    Missing,
    /// Any other `.problem`.
    Problem,
    /// A tracker is over by this much.
    Over(Num),
    /// Something held lacks a prerequisite.
    Unmet,
}

impl State {
    /// Each error on the sheet once, however many cells it spoils.
    pub fn faults(&self) -> Vec<Fault> {
        let (mut faults, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for place in self.suspects() {
            for (_, prop) in self.program().properties().filter(|(_, prop)| !prop.is_derived()) {
                if let Value::Error(fault) = self.property(place, prop)
                    && seen.insert(fault.origin().map(str::to_owned))
                {
                    faults.push(fault);
                }
            }
        }
        faults
    }

    /// If not, it has no fault and no complaint, and neither has any other cell of its row.
    pub fn is_suspect(&self, place: Place) -> bool {
        let whole = place.row.map_or(place, |row| self.row_place(row));
        self.peek(Key::Suspect(whole), Value::truthy).unwrap_or(true)
    }

    /// Those of [`Self::places`] at which anything may be wrong.
    fn suspects(&self) -> Vec<Place> {
        let (program, mut places) = (self.program(), Vec::new());
        for field in program.ids().filter(|&field| program[field].list.is_none()) {
            if self.is_suspect(field.into()) {
                places.push(field.into());
            }
            if program[field].kind == FieldKind::List {
                let rows =
                    self.peek(Key::SuspectRows(field), |rows| rows.items().iter().filter_map(Value::as_row).collect());
                places.extend(
                    rows.unwrap_or_else(|_| self.rows(field)).into_iter().flat_map(|row| self.sheet.cells(row)),
                );
            }
        }
        places
    }

    /// Each complaint once, in the order of the sheet.
    pub fn complaints(&self) -> Vec<Complaint> {
        let is_home = |&place: &Place| self.behind(place, Prop::Problem).0 == place;
        self.suspects().into_iter().filter(is_home).flat_map(|place| self.complaints_at(place)).collect()
    }

    /// Those of a row and of all its cells, but not of the rows inside it.
    pub fn complaints_in_row(&self, row: RowId) -> Vec<Complaint> {
        let is_no_alias = |place: &Place| self.program()[place.field].kind != FieldKind::Alias;
        self.sheet.cells(row).filter(is_no_alias).flat_map(|place| self.complaints_at(place)).collect()
    }

    /// Those of one field, cell or row itself. An alias has those of the value that it shows.
    pub fn complaints_at(&self, place: impl Into<Place>) -> Vec<Complaint> {
        let place = place.into();
        let (home, Prop::Value) = self.behind(place, Prop::Value) else { return Vec::new() };
        let unmet = self.unmet(home).into_iter().map(|message| (ComplaintKind::Unmet, message));
        let found = self.problem(home).into_iter().chain(self.excess(home)).chain(unmet);
        found.filter(|_| self.is_active(home)).map(|(kind, message)| Complaint { place, kind, message }).collect()
    }

    /// A `.problem` that is in error is one of the sheet's faults instead.
    fn problem(&self, place: Place) -> Option<(ComplaintKind, String)> {
        let message = self.property(place, Prop::Problem).checked().ok().filter(Value::truthy)?;
        let is_missing = self.ask(|eval| eval.is_missing(place)).unwrap_or(false);
        Some((if is_missing { ComplaintKind::Missing } else { ComplaintKind::Problem }, message.to_string()))
    }

    fn excess(&self, place: Place) -> Option<(ComplaintKind, String)> {
        let field = &self.program()[place.field];
        if field.kind != FieldKind::Tracker || self.property(place, Prop::Over) != true.into() {
            return None;
        }
        let max = self.property(place, Prop::Max);
        let by = self.shown(place).number().ok()? - max.number().ok()?;
        let message = format!("{} is over the limit of {}", self.text(place), self.format(&max, &field.format));
        Some((ComplaintKind::Over(by), message))
    }

    /// A message for each prerequisite that is lacked by what the place holds.
    fn unmet(&self, place: Place) -> Vec<String> {
        let (program, mut messages) = (self.program(), Vec::new());
        let mut note = |name: &str, requirements: Vec<Requirement>| {
            let unmet = requirements.into_iter().filter(|requirement| !requirement.is_met);
            messages.extend(unmet.map(|requirement| format!("{name} requires {}", requirement.reason)));
        };
        match program[place.field].kind {
            // What is granted is the template's own decision.
            FieldKind::List if let Some(row) = place.row.map(|row| self.sheet.row(row)).filter(|row| row.placed) => {
                let of_entry = row.own.entry.iter().flat_map(|entry| &entry.kit.requires);
                let requirements = self.requirements(of_entry.chain(&row.own.kit.requires), None);
                if !requirements.is_empty() {
                    note(&self.label(place), requirements);
                }
            }
            FieldKind::Package => {
                let held = self.chosen(place).pop().and_then(|id| program.package(place.field, &id).ok());
                if let Some(package) = held.filter(|package| self.is_with(package.with.as_ref(), place.row)) {
                    note(&package.name, self.package_requirements(package, place));
                }
            }
            _ => {}
        }
        let mut note_options = |options: &[Arc<OptionKit>], ids: &dyn Fn() -> Value| {
            for option in options.iter().filter(|option| !option.kit.requires.is_empty()) {
                let is_held = ids().items().iter().any(|id| same_text(&id.to_string(), &option.id));
                if is_held && self.is_with(option.with.as_ref(), place.row) {
                    note(&option.label, self.requirements(&option.kit.requires, Some(place)));
                }
            }
        };
        note_options(&program.logic(place.field).options, &|| self.property(place, Prop::Choice));
        for (choice, owner) in self.sheet.mounted_choices(place) {
            let picks = || {
                self.ask(|eval| match eval.is_owner_active(owner)? {
                    true => eval.read_picks(place, &choice.id),
                    false => Ok(Value::Blank),
                })
            };
            note_options(&choice.options, &|| picks().unwrap_or_default());
        }
        messages
    }

    /// The prerequisites of a library entry, met or not.
    pub fn entry_requirements(&self, entry: &Entry) -> Vec<Requirement> {
        self.requirements(&entry.kit.requires, None)
    }

    pub(super) fn package_requirements(&self, package: &Package, holder: Place) -> Vec<Requirement> {
        self.requirements(package.parts.iter().flat_map(|(_, kit)| &kit.requires), Some(holder))
    }

    /// One that cannot be worked out is unmet, and says why.
    pub(super) fn requirements<'p>(
        &self,
        prerequisites: impl IntoIterator<Item = &'p Prerequisite>,
        holder: Option<Place>,
    ) -> Vec<Requirement> {
        let requirement = |Prerequisite { when, reason }: &Prerequisite| match self
            .ask(|eval| eval.holds(Some(when), &mut holder.map_or_else(Frame::default, Frame::of)))
        {
            Ok(is_met) => Requirement { reason: reason.to_string(), is_met },
            Err(fault) => Requirement { reason: format!("{reason} (not known: {})", fault.message()), is_met: false },
        };
        prerequisites.into_iter().map(requirement).collect()
    }
}
