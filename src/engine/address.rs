//! What a path that a user types names on one sheet.

use super::{
    FieldId, ModProp, Name, Place, Prop, State,
    program::{Path, RowPick, Sigil, row_name},
};
use crate::formula::{Fault, Outcome, RowId, did_you_mean, same_text};

/// What a path given by a user names.
#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Cell(Place, Prop),
    /// A property of every modifier with this id.
    Modifiers(Name, ModProp),
    /// A choice of a package or a row.
    Choice(Place, Name),
}

impl State {
    /// What a path names. Its row must be there.
    pub fn address(&self, text: &str) -> Outcome<Address> {
        let text = text.trim();
        self.find_address(text).map_err(|fault| fault.in_formula(&text.into()))
    }

    fn find_address(&self, text: &str) -> Outcome<Address> {
        let mut path = Path::parse(text)?;
        if path.sigil == Sigil::Modifier {
            let name = Name::new(&path.head.text);
            let suggest = |fault: Fault| fault.maybe_hint(did_you_mean(&name, self.sheet.modifier_ids()));
            self.ask(|eval| eval.first_modifier(&name)).map_err(suggest)?;
            return Ok(Address::Modifiers(name, path.modifier_prop()?));
        }
        let fault = match self.cell_address(&path) {
            Ok((place, prop)) => return Ok(Address::Cell(place, prop)),
            Err(fault) => fault,
        };
        let choice = path.members.pop().map(|member| Name::new(&member.text)).ok_or_else(|| fault.clone())?;
        let holder = self.cell_address(&path).map(|(place, _)| self.sheet.locate(place)).map_err(|_| fault.clone())?;
        let known = self.sheet.mounted_choices(holder).iter().map(|(choice, _)| &choice.id);
        if known.clone().any(|id| *id == choice) {
            return Ok(Address::Choice(holder, choice));
        }
        Err(fault.maybe_hint(did_you_mean(&choice, known.map(|id| &**id))))
    }

    fn cell_address(&self, path: &Path) -> Outcome<(Place, Prop)> {
        let cell = self.program().cell(path, None)?;
        let row = match (&cell.row, &path.row) {
            (RowPick::Id(list, _), Some(word)) => {
                Some(self.find_row(*list, &row_name(word)).map_err(|fault| fault.at(word.span))?)
            }
            _ if self.program()[cell.field].list.is_some() => {
                return Err(Fault::new("this is a whole column").hint("name a row: list[row].column"));
            }
            _ => None,
        };
        Ok((Place { field: cell.field, row }, cell.prop))
    }

    /// A row that is there, by its id or else its name.
    pub fn find_row(&self, list: FieldId, word: &str) -> Outcome<RowId> {
        let by_name =
            || self.rows(list).into_iter().find(|&row| same_text(&self.label(Place::in_row(list, row)), word));
        self.sheet.find_row(list, word).filter(|&row| self.is_present(row)).or_else(by_name).ok_or_else(|| {
            let hint = did_you_mean(word, self.rows(list).into_iter().map(|row| &self.sheet.row(row).id));
            Fault::new(format!("`{}` has no row `{word}`", self.program()[list].id)).maybe_hint(hint)
        })
    }
}
