//! Checking the edits that add, move and remove rows.

use rustc_hash::FxHashSet;

use super::{Refusal, Step};
use crate::{
    engine::{
        FieldId, RowOrigin, State,
        sheet::{Arrival, Own},
    },
    formula::{Fault, Outcome, RowId},
    limits::DEEPEST_ROW,
    model::{Diagnostic, FieldKind, ModifierSpec, RowSpec, Sourced},
};

impl State {
    pub(super) fn check_list(&self, list: FieldId) -> Outcome<()> {
        let field = &self.program()[list];
        if field.kind == FieldKind::List { Ok(()) } else { Err(Fault::new(format!("`{}` is not a list", field.id))) }
    }

    pub(super) fn check_present(&self, row: Option<RowId>) -> Outcome<()> {
        if row.is_none_or(|row| self.is_present(row)) { Ok(()) } else { Err(Fault::new("the row is no longer there")) }
    }

    pub(super) fn check_own(&self, row: RowId) -> Outcome<()> {
        self.check_present(Some(row))?;
        let name = || self.label(self.sheet.row_place(row));
        match self.row(row).origin {
            RowOrigin::Own => Ok(()),
            RowOrigin::Granted => {
                let by = self.granted_by(row).unwrap_or_default();
                Err(Fault::new(format!("{} is granted by {by}, and comes and goes with it", name()))
                    .hint("it can be made inactive"))
            }
            RowOrigin::Derived(source) => {
                let list = self.label(self.row(source).list);
                Err(Fault::new(format!("{} follows a row of {list}", name())).hint("change it there"))
            }
        }
    }

    pub(super) fn check_parent(&self, list: FieldId, parent: Option<RowId>, height: usize) -> Outcome<()> {
        let Some(parent) = parent else { return Ok(()) };
        self.check_own(parent)?;
        if self.row(parent).list != list {
            return Err(Fault::new("a row can stand only in a row of its own list"));
        }
        let too_deep = self.row(parent).depth + 1 + height > DEEPEST_ROW;
        if too_deep { Err(Fault::new(format!("rows nest at most {DEEPEST_ROW} deep"))) } else { Ok(()) }
    }

    pub(super) fn plan_row(
        &mut self,
        list: FieldId,
        parent: Option<RowId>,
        spec: &Sourced<RowSpec>,
    ) -> Result<(RowId, Step), Refusal> {
        self.check_list(list)?;
        let mut problems = Vec::new();
        let image = self.sheet.new_row(list, spec, Arrival::Added, self.brought_rows(list), &mut problems);
        problems.into_iter().find(Diagnostic::is_error).map_or(Ok(()), Err)?;
        self.check_parent(list, parent, image.height())?;
        self.program().check_growth(list, self.sheet.order(list).len() + image.count())?;
        Ok((image.row, Step::Insert(image.into(), parent, usize::MAX)))
    }

    /// The granted and derived rows that are there just now, whose ids a new row cannot take.
    pub(super) fn brought_rows(&self, list: FieldId) -> FxHashSet<RowId> {
        let rows = self.sheet.list(list).into_iter().flat_map(|rows| &rows.brought);
        rows.copied().filter(|&row| self.is_present(row)).collect()
    }

    pub(super) fn plan_move(&self, row: RowId, parent: Option<RowId>, index: usize) -> Outcome<Step> {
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
    pub(super) fn plan_modifiers(
        &self,
        row: Option<RowId>,
        modifiers: Vec<Sourced<ModifierSpec>>,
    ) -> Outcome<Option<Step>> {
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
}
