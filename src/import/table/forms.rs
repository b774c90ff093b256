//! A table with a row for each form, filled one at a time so that a bad row spoils no other.

use std::sync::{Mutex, PoisonError};

use super::Table;
use crate::{
    bundle::Loaded,
    engine::State,
    formula::same_text,
    import::{
        Converted, Made, convert,
        log::{KEPT, NOTHING_AT},
    },
    model::{Conversion, Diagnostic, Json, Location, Makes},
};

pub struct Forms {
    rows: Vec<Loaded<Json>>,
    conversion: Conversion,
    /// What every form starts from. A state caches as it is read, so threads take turns to copy it.
    start: Mutex<State>,
    /// What is passed over in the table as a whole.
    pub notes: Vec<Diagnostic>,
}

impl Forms {
    /// Without a conversion, columns go to the fields of their names.
    pub fn new(table: &Table, start: &State, conversion: Option<Conversion>) -> Loaded<Self> {
        let (program, mut notes) = (start.program(), table.notes.clone());
        let conversion = match conversion {
            Some(Conversion { makes: Makes::Library, .. }) => {
                return Err(Diagnostic::error(&table.at, "the conversion makes a library, not a form of each row"));
            }
            Some(conversion) => conversion,
            None => {
                let links = table.character_links(program);
                let is_linked = |header: &&String| {
                    program.find(header).is_some() || links.iter().any(|link| same_text(&link.from[0], header))
                };
                let left: Vec<_> =
                    table.headers.iter().filter(|it| !is_linked(it)).map(|it| format!("`{it}`")).collect();
                if links.is_empty() {
                    return Err(table.unmatched(program));
                } else if !left.is_empty() {
                    let warning = Diagnostic::warning(&table.at, format!("no field takes {}", left.join(", ")));
                    notes.push(warning.hint("name the column as its field, or link it in a conversion"));
                }
                Conversion { links, ..Conversion::default() }
            }
        };
        let (rows, start) = (table.rows_for(&conversion.links, program), start.clone().into());
        Ok(Self { rows, conversion: Conversion { makes: Makes::Character, ..conversion }, start, notes })
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    pub fn place(&self, index: usize) -> &Location {
        self.rows[index].as_ref().map_or_else(|problem| &problem.at, |row| &row.at)
    }

    /// A value that its field refuses fails the row: a form with a silent blank in it would look finished.
    pub fn fill(&self, index: usize, warnings: &mut Vec<Diagnostic>) -> Loaded<State> {
        let row = self.rows[index].as_ref().map_err(Diagnostic::clone)?;
        let start = self.start.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let Converted { made, log } = convert(&self.conversion, row, &start)?;
        for line in log {
            if let Some(cause) = line.message.strip_suffix(KEPT).filter(|_| row.at.holds(&line.at)) {
                return Err(Diagnostic::error(&line.at, cause).maybe_hint(line.hint.clone()));
            }
            // What concerns no place, such as a column that is left over, would be said for every row.
            if line.at.is_somewhere() && !line.message.starts_with(NOTHING_AT) {
                warnings.push(line);
            }
        }
        match made {
            Made::Characters(mut states) => Ok(states.pop().unwrap_or(start)),
            Made::Library(_) => Ok(start),
        }
    }
}
