//! Putting a list's rows in another order: by a column, or one row at a time.

use std::cmp::Ordering;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::{Step, Undo};
use crate::{
    engine::{FieldId, Place, Prop, State, collate::Natural, sheet::Nesting},
    formula::{Fault, Num, Outcome, RowId, Value, dice, same_text},
    model::{FieldKind, ValueType},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The least first.
    Up,
    Down,
}

/// Where every row of a list stands: the rows inside each row and, under `None`, the outermost.
pub(super) type Tree = FxHashMap<Option<RowId>, Vec<RowId>>;

/// What a cell sorts by. A column of mixed values has its numbers first, then its dates, then its text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey {
    Number(Num),
    Date(Date),
    Text(Natural),
}

impl State {
    pub(super) fn tree(&self, list: FieldId) -> Tree {
        let mut tree = Tree::default();
        for &row in self.sheet.order(list) {
            tree.entry(self.sheet.row(row).parent).or_default().push(row);
        }
        tree
    }

    /// `tree` must hold each row of the list once, and only the player's own in or around others.
    pub(super) fn arrange(&mut self, list: FieldId, tree: &Tree, undo: &mut Undo) {
        let inside = |parent| tree.get(&parent).map_or(&[][..], Vec::as_slice);
        let mut open: Nesting = inside(None).iter().rev().map(|&row| (row, None)).collect();
        let mut nesting = Nesting::new();
        while let Some((row, parent)) = open.pop() {
            nesting.extend(self.sheet.row(row).placed.then_some((row, parent)));
            open.extend(inside(Some(row)).iter().rev().map(|&child| (child, Some(row))));
        }
        self.take_step((nesting != self.sheet.nesting(list)).then_some(Step::Nest(list, nesting)), undo);

        // Rows that are not there just now have no place to keep, and come last when they return.
        let shown = |rows: &[RowId]| rows.iter().copied().filter(|&row| self.is_present(row)).collect::<Vec<_>>();
        let outermost = shown(inside(None));
        let is_usual = outermost == shown(&self.sheet.usual_order(list));
        let ids = outermost.iter().filter(|_| !is_usual).map(|&row| self.sheet.row(row).id.to_string()).collect();
        self.take_step(self.plan_order(list, ids), undo);
    }

    fn plan_order(&self, list: FieldId, ids: Vec<String>) -> Option<Step> {
        (ids != self.sheet.stored_order(list)).then_some(Step::Order(list, ids))
    }

    /// Makes the stored order, if there is one, agree with a row that has just been added, moved or removed.
    pub(super) fn plan_keeping_order(&self, row: RowId) -> Option<Step> {
        let (list, id) = (self.sheet.row(row).list, &self.sheet.row(row).id);
        let mut ids = Some(self.sheet.stored_order(list)).filter(|ids| !ids.is_empty())?.to_vec();
        ids.retain(|other| !same_text(other, id));
        let roots = &self.sheet.list(list)?.roots;
        if let Some(index) = roots.iter().position(|&root| root == row) {
            let next = roots.get(index + 1).map(|&next| &self.sheet.row(next).id);
            let at = next.and_then(|next| ids.iter().position(|other| same_text(other, next)));
            ids.insert(at.unwrap_or(ids.len()), id.to_string());
        }
        self.plan_order(list, ids)
    }

    pub(super) fn put_before(&mut self, row: RowId, next: Option<RowId>, undo: &mut Undo) -> Outcome<()> {
        self.check_present(Some(row))?;
        self.check_present(next)?;
        let (list, parent) = (self.row(row).list, next.and_then(|next| self.row(next).parent));
        if next.is_some_and(|next| self.row(next).list != list) {
            return Err(Fault::new("a row can be moved only within its own list"));
        }
        if next == Some(row) {
            return Ok(());
        }
        if parent.is_some() {
            self.plan_move(row, parent, 0)?;
        }
        let mut tree = self.tree(list);
        tree.entry(self.row(row).parent).or_default().retain(|&other| other != row);
        let siblings = tree.entry(parent).or_default();
        siblings.insert(siblings.iter().position(|&other| Some(other) == next).unwrap_or(siblings.len()), row);
        self.arrange(list, &tree, undo);
        Ok(())
    }

    pub(super) fn sort(&mut self, list: FieldId, column: FieldId, way: Direction, undo: &mut Undo) -> Outcome<()> {
        self.check_list(list)?;
        let (program, id) = (self.program(), &self.program()[column].id);
        if !program.columns(list).contains(&column) {
            return Err(Fault::new(format!("`{id}` is no column of `{}`", program[list].id)));
        }
        if !program[column].kind.has_value() {
            return Err(Fault::new(format!("`{id}` has no value to sort by")));
        }
        let key = |row| Some((row, self.sort_key(Place::in_row(column, row))?));
        let keys: FxHashMap<RowId, SortKey> = self.rows(list).into_iter().filter_map(key).collect();
        let mut tree = self.tree(list);
        for siblings in tree.values_mut() {
            siblings.sort_by(|a, b| match (keys.get(a), keys.get(b)) {
                (Some(a), Some(b)) if way == Direction::Up => a.cmp(b),
                (Some(a), Some(b)) => b.cmp(a),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => Ordering::Equal,
            });
        }
        self.arrange(list, &tree, undo);
        Ok(())
    }

    /// A blank or an error has none, and goes last whichever way the list is sorted.
    fn sort_key(&self, place: Place) -> Option<SortKey> {
        let field = &self.program()[self.behind(place, Prop::Value).0.field];
        let text = || Some(self.text(place)).filter(|text| !text.trim().is_empty());
        let by_text = || text().map(|text| SortKey::Text(Natural::new(&text)));
        match self.shown(place) {
            Value::Error(_) => None,
            _ if matches!(field.kind, FieldKind::Option | FieldKind::Package) => by_text(),
            // A box that was never ticked looks the same as one that was unticked.
            Value::Blank if field.value_type == Some(ValueType::Bool) => Some(SortKey::Number(Num::ZERO)),
            Value::Blank => None,
            value @ (Value::Number(_) | Value::Bool(_)) => value.number().ok().map(SortKey::Number),
            Value::Date(date) => Some(SortKey::Date(date)),
            value @ Value::Dice(_) => dice::mean(&value).ok().map(SortKey::Number).or_else(by_text),
            _ => by_text(),
        }
    }
}
