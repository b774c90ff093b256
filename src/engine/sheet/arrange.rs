//! The order and nesting of a whole list, and the configurations saved of it.
//!
//! The player's own rows are saved in their order. Granted and derived rows are not saved at all, so once one
//! of those is moved, the ids of the list's outermost rows are stored as well.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Sheet;
use crate::{engine::FieldId, formula::RowId, model::ConfiguredRow};

/// Each of the player's rows in a list with its parent, depth first.
pub type Nesting = Vec<(RowId, Option<RowId>)>;

/// By name, the oldest first.
pub type Configurations = IndexMap<String, Vec<ConfiguredRow>>;

impl Sheet {
    pub fn nesting(&self, list: FieldId) -> Nesting {
        let own = self.order(list).iter().filter(|&&row| self.row(row).placed);
        own.map(|&row| (row, self.row(row).parent)).collect()
    }

    /// Puts all the player's rows in new places, and returns the old ones.
    pub fn nest(&mut self, list: FieldId, nesting: Nesting) -> Nesting {
        let old = self.nesting(list);
        self.lists.entry(list).or_default().roots.clear();
        old.iter().for_each(|&(row, _)| self.row_mut(row).children.clear());
        nesting.into_iter().for_each(|(row, parent)| self.attach(row, parent, usize::MAX));
        old
    }

    pub fn stored_order(&self, list: FieldId) -> &[String] {
        self.rest.order.get(&*self.program[list].id).map_or(&[], |ids| ids)
    }

    pub fn store_order(&mut self, list: FieldId, ids: Vec<String>) -> Vec<String> {
        self.mark_order(list);
        let (key, stored) = (self.program[list].id.to_string(), &mut self.rest.order);
        if ids.is_empty() { stored.remove(&key) } else { stored.insert(key, ids.into()) }.unwrap_or_default().value
    }

    /// The outermost rows as they stand while no order is stored: derived, granted, then the player's own.
    pub fn usual_order(&self, list: FieldId) -> Vec<RowId> {
        let Some(rows) = self.list(list) else { return Vec::new() };
        let mut order: Vec<RowId> = rows.brought.iter().copied().collect();
        order.sort_by_cached_key(|&row| {
            let row = self.row(row);
            let position = row.source().map_or(u32::MAX, |source| self.row(source).position);
            (position, row.grant().map(|grant| grant.rank), row.id.clone())
        });
        order.extend(&rows.roots);
        order
    }

    /// Rows that the stored order does not name go last.
    pub(super) fn in_stored_order(&self, list: FieldId, mut rows: Vec<RowId>) -> Vec<RowId> {
        let stored = self.stored_order(list);
        if stored.is_empty() {
            return rows;
        }
        let ranks = stored.iter().enumerate().rev().filter_map(|(rank, id)| Some((self.find_row(list, id)?, rank)));
        let ranks: FxHashMap<RowId, usize> = ranks.collect();
        rows.sort_by_key(|row| ranks.get(row).copied().unwrap_or(usize::MAX));
        // Where a hand-written file disagrees with itself, the player's rows stay in the order they are written in.
        let own = self.list(list).into_iter().flat_map(|rows| &rows.roots);
        rows.iter_mut().filter(|row| self.row(**row).placed).zip(own).for_each(|(slot, row)| *slot = *row);
        rows
    }

    pub fn configurations(&self, list: FieldId) -> Option<&Configurations> {
        self.rest.configurations.get(&*self.program[list].id).map(|saved| &saved.value)
    }

    pub fn store_configurations(&mut self, list: FieldId, saved: Configurations) -> Configurations {
        let (key, stored) = (self.program[list].id.to_string(), &mut self.rest.configurations);
        if saved.is_empty() { stored.remove(&key) } else { stored.insert(key, saved.into()) }.unwrap_or_default().value
    }
}
