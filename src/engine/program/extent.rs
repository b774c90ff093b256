//! How large a sheet would be. Each row gets all its list's columns and rules, so two small files can make a huge one.

use rustc_hash::FxHashMap;

use super::{Kit, Program};
use crate::{
    bundle::Loaded,
    engine::FieldId,
    formula::{Fault, Outcome},
    limits::{LARGEST_SHEET, MOST_ROWS},
    model::{Content, Diagnostic, FieldKind, Json, Location},
};

/// What a row itself counts for, in cells.
const ROW: usize = 4;
const MODIFIER: usize = 4;

impl Program {
    /// Refuses, before anything is built, a character that would be too large on this template.
    pub fn check_extent(&self, content: &Content) -> Loaded<()> {
        let mut sizes = FxHashMap::default();
        let mut size_of = |list| *sizes.entry(list).or_insert_with(|| self.row_size(list));
        let mut total = 0;
        for field in self.ids() {
            let kits = self.kits(field).chain(self.entries(field).iter().map(|entry| &entry.kit));
            total += kits.flat_map(|kit| &kit.grants).map(|grant| size_of(grant.list)).sum::<usize>();
        }
        // All that could be granted is measured apart, as a character has only a little of it.
        check_size(total).map_err(|fault| Diagnostic::from_fault(&Location::file(&self.template.head.id), &fault))?;
        total = 0;
        for member in content.values.members() {
            let Some(field) = self.find(&member.key) else { continue };
            let list = self[field].stands_for().unwrap_or(field);
            if self[list].kind == FieldKind::List {
                let (rows, brought) = self.count_rows(list, member.value.as_list());
                total += rows.saturating_mul(size_of(list)).saturating_add(brought).min(LARGEST_SHEET + 1);
                let checked = check_count(rows).and_then(|()| check_size(total));
                checked.map_err(|fault| Diagnostic::from_fault(&member.key.at, &fault))?;
            }
        }
        Ok(())
    }

    /// Refuses to let a list grow to this many rows, if that is too large.
    #[inline]
    pub(in crate::engine) fn check_growth(&self, list: FieldId, rows: usize) -> Outcome<()> {
        // Effects come and go in short lists, a million times in a simulation.
        const FEW: usize = 32;
        if rows <= FEW {
            return Ok(());
        }
        check_count(rows).and_then(|()| check_size(rows.saturating_mul(self.row_size(list))))
    }

    /// The rows at any depth, and what their library entries bring.
    fn count_rows(&self, list: FieldId, rows: &[Json]) -> (usize, usize) {
        rows.iter().fold((0, 0), |(count, brought), row| {
            let entry = row.get("entry").unwrap_or(row).as_text().and_then(|word| self.entry(list, word).ok());
            let inside = row.get("rows").map_or((0, 0), |rows| self.count_rows(list, rows.as_list()));
            (count + 1 + inside.0, brought + entry.map_or(0, |entry| kit_size(&entry.kit)) + inside.1)
        })
    }

    /// That of a row, and of those that are derived from it.
    fn row_size(&self, list: FieldId) -> usize {
        let logic = self.logic(list);
        let mounted = [&list].into_iter().chain(&logic.holders).map(|&holder| {
            let logic = self.logic(holder);
            let package = logic.packages.iter().map(|it| it.parts.iter().map(|(_, kit)| kit_size(kit)).sum()).max();
            let options: usize = logic.options.iter().map(|option| kit_size(&option.kit)).sum();
            MODIFIER * logic.rules.len() + options + package.unwrap_or(0)
        });
        let derived = logic.followers.iter().map(|&follower| self.row_size(follower));
        ROW + self[list].columns.len() + mounted.chain(derived).sum::<usize>()
    }

    fn kits(&self, field: FieldId) -> impl Iterator<Item = &Kit> {
        let logic = self.logic(field);
        let packages = logic.packages.iter().flat_map(|package| &package.parts).map(|(_, kit)| kit);
        packages.chain(logic.options.iter().map(|option| &option.kit))
    }
}

fn kit_size(kit: &Kit) -> usize {
    MODIFIER * (kit.modifiers.len() + kit.grants.len() + kit.choices.len())
}

fn check_count(rows: usize) -> Outcome<()> {
    if rows > MOST_ROWS { Err(Fault::new(format!("a list has at most {MOST_ROWS} rows"))) } else { Ok(()) }
}

fn check_size(cells: usize) -> Outcome<()> {
    if cells > LARGEST_SHEET {
        let fault = Fault::new(format!("the sheet would have more than {LARGEST_SHEET} cells"));
        return Err(fault.hint("each row has every column and rule of its list, and of the lists derived from that"));
    }
    Ok(())
}
