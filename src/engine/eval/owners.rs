//! Which rows are there, which owners are active, and what their choices hold.

use std::sync::Arc;

use super::{Eval, Flow, Frame, Key, Stop};
use crate::{
    engine::{
        FieldId, Name, Place, Prop, Subject,
        program::{Choice, With},
        sheet::{Gate, Input, Owner},
    },
    formula::{RowId, Value, same_text},
    model::FieldKind,
};

impl<'a> Eval<'a> {
    pub fn is_present(&mut self, row: RowId) -> Flow<bool> {
        self.depend(Input::Row(row));
        let slot = self.sheet.row(row);
        Ok(slot.placed || (slot.exists() && self.read(Key::Present(row))?.truthy()))
    }

    pub(super) fn is_brought(&mut self, id: RowId) -> Flow<bool> {
        self.depend(Input::Row(id));
        let row = self.sheet.row(id);
        if row.visits {
            return Ok(true);
        }
        if let Some(source) = row.source() {
            let filter = self.program.logic(row.list).filter.as_deref();
            if self.is_row_active(source)? && self.holds(filter, &mut Frame::of(self.sheet.row_place(source)))? {
                return Ok(true);
            }
        }
        Ok(self.granter(id)?.is_some())
    }

    /// The first owner whose grant of the row holds.
    pub fn granter(&mut self, row: RowId) -> Flow<Option<&'a Arc<Owner>>> {
        Ok(self.holding_grant(row)?.map(|index| &self.sheet.row(row).grants[index].1))
    }

    fn holding_grant(&mut self, row: RowId) -> Flow<Option<usize>> {
        for (index, (grant, owner)) in self.sheet.row(row).grants.iter().enumerate() {
            if self.is_owner_active(owner)? && self.holds(grant.when.as_ref(), &mut Frame::owned_by(owner, None))? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Which of its row's grants gives a cell its value: the first that holds. A package is mounted, and so is the first's.
    pub fn giving_grant(&mut self, column: FieldId, row: RowId) -> Flow<usize> {
        let slot = self.sheet.row(row);
        if slot.grants.len() < 2 || slot.placed || self.program[column].kind == FieldKind::Package {
            return Ok(0);
        }
        Ok(self.holding_grant(row)?.unwrap_or(0))
    }

    pub(super) fn row_activity(&mut self, id: RowId) -> Flow<bool> {
        if !self.is_present(id)? {
            return Ok(false);
        }
        let row = self.sheet.row(id);
        let around = row.parent.map_or(row.list.into(), |parent| Place::in_row(row.list, parent));
        let own = Subject::Cell(self.sheet.row_place(id), Prop::Active);
        Ok(self.read(Key::Prop(around, Prop::Active))?.truthy() && self.resolve(own, &[], None)?.truthy())
    }

    /// One whose `.visible` is in error is shown, so that it can be mended.
    pub(super) fn is_hidden(&mut self, row: RowId) -> Flow<bool> {
        match self.peek(Key::Prop(self.sheet.row_place(row), Prop::Visible)) {
            Err(Stop::Fault(_)) => Ok(false),
            visible => Ok(!visible?.truthy()),
        }
    }

    pub(super) fn rows_where(&mut self, list: FieldId, test: fn(&mut Self, RowId) -> Flow<bool>) -> Flow {
        self.depend(Input::Rows(list));
        self.filter_rows(self.sheet.order(list), test)
    }

    pub(super) fn filter_rows(&mut self, rows: &[RowId], test: fn(&mut Self, RowId) -> Flow<bool>) -> Flow {
        let mut kept = Vec::with_capacity(rows.len());
        for &row in rows {
            if test(self, row)? {
                kept.push(Value::Row(row));
            }
        }
        Ok(Value::List(kept.into()))
    }

    pub(super) fn present_row(&mut self, list: FieldId, id: &str) -> Flow<Option<RowId>> {
        match self.sheet.find_row(list, id) {
            Some(row) => Ok(self.is_present(row)?.then_some(row)),
            None => {
                self.depend(Input::Rows(list));
                Ok(None)
            }
        }
    }

    pub(super) fn active_row(&mut self, list: FieldId, id: &str) -> Flow<Option<RowId>> {
        let Some(row) = self.present_row(list, id)? else { return Ok(None) };
        Ok(self.is_row_active(row)?.then_some(row))
    }

    #[inline]
    pub fn is_owner_active(&mut self, owner: &Owner) -> Flow<bool> {
        owner.place.map_or(Ok(true), |place| self.is_active_as(place, owner))
    }

    fn is_active_as(&mut self, place: Place, owner: &Owner) -> Flow<bool> {
        let among = |ids: Value, id: &str| ids.items().iter().any(|item| same_text(&item.as_words(), id));
        let (is_chosen, with) = match &owner.gate {
            Gate::Open => return self.is_active(place),
            Gate::Package(package, _) => (among(self.seen(place)?, &package.id), &package.with),
            Gate::Option(option) => {
                (self.is_active(place)? && among(self.shown(place, Prop::Choice)?, &option.id), &option.with)
            }
            Gate::Picked(outer, choice, option) => {
                (self.is_owner_active(outer)? && among(self.read_picks(place, choice)?, &option.id), &option.with)
            }
        };
        Ok(is_chosen && self.is_with(with.as_ref(), place.row)?)
    }

    /// Whether the package is chosen: in this very row if it is a column of its list, else anywhere.
    pub fn is_with(&mut self, with: Option<&With>, row: Option<RowId>) -> Flow<bool> {
        let Some(with) = with else { return Ok(true) };
        for &field in &with.fields {
            let rows = match (self.program[field].list, row) {
                (None, _) => vec![None],
                (Some(list), Some(row)) if self.sheet.row(row).list == list => vec![Some(row)],
                (Some(list), _) => self.read(Key::ActiveRows(list))?.items().iter().map(Value::as_row).collect(),
            };
            for row in rows {
                if same_text(&self.seen(Place { field, row })?.to_string(), &with.package) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The holder's choice of this name. Of several packages' choices, that of the one that counts.
    pub fn choice(&mut self, holder: Place, name: &Name) -> Flow<Option<&'a (Arc<Choice>, Arc<Owner>)>> {
        self.depend(holder);
        for found in self.sheet.mounted_choices(holder).iter().filter(|(choice, _)| choice.id == *name) {
            if matches!(found.1.gate, Gate::Open) || self.is_owner_active(&found.1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub fn choice_count(&mut self, choice: &Choice, owner: &Owner) -> Flow<usize> {
        Ok(self.formula(&choice.count, &mut Frame::owned_by(owner, None))?.integer()?.try_into().unwrap_or(0))
    }

    pub(super) fn picks(&mut self, holder: Place, name: &Name) -> Flow {
        let Some((choice, owner)) = self.choice(holder, name)? else { return Ok(Value::Blank) };
        let stored = self.sheet.stored(holder).map_or(&[][..], |stored| stored.picks(name));
        if stored.is_empty() {
            return Ok(Value::Blank);
        }
        let counted = stored.iter().take(self.choice_count(choice, owner)?).map(|pick| Value::from(pick.as_str()));
        Ok(choice.chooser.accept(&counted.collect())?).map(|ids| if ids.truthy() { ids } else { Value::Blank })
    }
}
