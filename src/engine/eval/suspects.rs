//! Narrowing down where a fault or a complaint may be, so that an edit need not have the whole sheet searched again.

use super::{Eval, Flow, Frame, Key, Stop, direct::Direct};
use crate::{
    engine::{FieldId, Place, Prop, sheet::Input},
    formula::RowId,
    model::FieldKind,
};

impl Eval<'_> {
    /// Of a field, or of a row with all its cells. If not, there is surely nothing wrong with it.
    pub(super) fn is_suspect(&mut self, place: Place) -> Flow<bool> {
        let Some(row) = place.row else { return caught(self.examine(place)) };
        for cell in self.sheet.cells(row) {
            if caught(self.examine(cell))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn suspect_rows(&mut self, list: FieldId) -> Flow {
        fn test(eval: &mut Eval<'_>, row: RowId) -> Flow<bool> {
            let key = Key::Suspect(eval.sheet.row_place(row));
            Ok(caught(eval.is_present(row))? && eval.peek(key)?.truthy())
        }
        self.rows_where(list, test)
    }

    fn examine(&mut self, place: Place) -> Flow<bool> {
        let (place, program) = (self.locate(place), self.program);
        self.depend(place);
        self.depend(Input::Field(place.field));
        if self.offers_have_prerequisites(place) || self.lacks_prerequisite(place)? {
            return Ok(true);
        }
        let usual = [Prop::Value, Prop::Active, Prop::Over];
        let others = self.sheet.has_given_properties(place.field).then(|| program.properties().map(|(_, prop)| prop));
        for prop in usual.into_iter().chain(others.into_iter().flatten().filter(|prop| !usual.contains(prop))) {
            if self.is_worth_reading(place, prop) {
                let holds = self.peek(Key::Prop(place, prop))?.truthy();
                if holds && matches!(prop, Prop::Problem | Prop::Over) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Most properties of most places are as the program itself gives them.
    fn is_worth_reading(&mut self, place: Place, prop: Prop) -> bool {
        match prop {
            Prop::Value => !matches!(self.direct(place), Some(Direct::Final(_))),
            Prop::Over => self.program[place.field].kind == FieldKind::Tracker,
            Prop::Active if self.sheet.is_row(place) => true,
            _ => !prop.is_derived() && self.sheet.may_be_given(place.field, prop),
        }
    }

    fn lacks_prerequisite(&mut self, place: Place) -> Flow<bool> {
        let sheet = self.sheet;
        let Some(own) = place.row.filter(|_| sheet.is_row(place)).map(|row| &sheet.row(row).own) else {
            return Ok(false);
        };
        for prerequisite in own.entry.iter().flat_map(|entry| &entry.kit.requires).chain(&own.kit.requires) {
            if !self.holds(Some(&prerequisite.when), &mut Frame::default())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Such places are few, so they are all looked at.
    fn offers_have_prerequisites(&self, place: Place) -> bool {
        let logic = self.program.logic(place.field);
        if !(logic.is_holder() || self.sheet.is_row(place)) {
            return false;
        }
        let of_packages = logic.packages.iter().flat_map(|package| &package.parts).map(|(_, kit)| kit);
        let picked = self.sheet.mounted_choices(place).iter().flat_map(|(choice, _)| &choice.options);
        let of_options = logic.options.iter().chain(picked).map(|option| &option.kit);
        of_packages.chain(of_options).any(|kit| !kit.requires.is_empty())
    }
}

/// An error is just what is looked for.
fn caught(found: Flow<bool>) -> Flow<bool> {
    if let Err(Stop::Fault(_)) = found { Ok(true) } else { found }
}
