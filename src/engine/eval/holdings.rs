//! The memory that computed cells take together: each may be within its limits, and a thousand of them not.

use rustc_hash::FxHashMap;

use super::CellId;
use crate::{
    formula::{Fault, Value},
    limits::MOST_HELD,
};

/// Smaller values take little more than their cells do, and are not tracked.
const SMALL: usize = 512;

#[derive(Clone, Debug, Default)]
pub struct Holdings {
    total: usize,
    by_cell: FxHashMap<CellId, usize>,
}

impl Holdings {
    /// Notes a cell's new value, or makes it an error if there is no room for it.
    #[inline]
    pub fn admit(&mut self, cell: CellId, value: &mut Value) {
        let bytes = value.own_bulk();
        if bytes > SMALL || self.total > 0 {
            self.track(cell, bytes, value);
        }
    }

    fn track(&mut self, cell: CellId, bytes: usize, value: &mut Value) {
        self.total -= self.by_cell.remove(&cell).unwrap_or(0);
        if bytes <= SMALL {
            return;
        }
        if self.total + bytes > MOST_HELD {
            let cause = format!("the sheet's formulas build more than {} MiB of texts and lists", MOST_HELD >> 20);
            *value = Value::Error(Fault::new(cause));
        } else {
            self.total += bytes;
            self.by_cell.insert(cell, bytes);
        }
    }
}
