//! What a character keeps under names: the configurations of its lists, and its searches.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Step, Undo, order::Tree};
use crate::{
    engine::{
        FieldId, Place, Prop, State,
        program::{ChoiceSource, not_among},
    },
    formula::{Fault, Outcome, RowId, Value, same_text},
    limits::DEEPEST_ROW,
    model::{ConfiguredRow, PrintOptions, SavedSearch, SavedView},
};

impl State {
    /// The names of a list's saved configurations, the oldest first.
    pub fn configurations(&self, list: FieldId) -> impl Iterator<Item = &str> {
        self.sheet.configurations(list).into_iter().flat_map(IndexMap::keys).map(String::as_str)
    }

    /// By name, the oldest first.
    pub fn saved_searches(&self) -> &IndexMap<String, SavedSearch> {
        &self.sheet.rest.searches
    }

    pub fn print_setup(&self) -> &PrintOptions {
        &self.sheet.rest.print
    }

    /// The hash of the password that it is locked with.
    pub fn lock(&self) -> Option<&str> {
        self.sheet.rest.lock.as_deref()
    }

    pub fn view(&self) -> &SavedView {
        &self.sheet.rest.view
    }

    /// This is no edit: it is saved, but not undone.
    pub fn set_view(&mut self, view: SavedView) {
        self.sheet.rest.view = view;
    }

    /// The list whose configurations an option offers.
    pub(super) fn configured_by(&self, place: Place, prop: Prop) -> Option<FieldId> {
        self.check_present(place.row).ok()?;
        let (place, prop) = self.behind(place, prop);
        match (self.program()[place.field].chooser.as_ref()?.from, prop) {
            (ChoiceSource::Configurations(list), Prop::Value | Prop::Base | Prop::Choice) => Some(list),
            _ => None,
        }
    }

    /// Choosing the one that is chosen already applies it again.
    pub(super) fn choose_configuration(
        &mut self,
        option: Place,
        list: FieldId,
        chosen: &Value,
        undo: &mut Undo,
    ) -> Outcome<()> {
        let (name, _) = self.configuration(list, &chosen.to_string())?;
        self.take_step(self.plan_set(option, Prop::Value, name.as_str().into())?, undo);
        self.apply_configuration(list, &name, undo)
    }

    fn configuration(&self, list: FieldId, name: &str) -> Outcome<(String, Vec<ConfiguredRow>)> {
        self.check_list(list)?;
        let none = IndexMap::new();
        let saved = self.sheet.configurations(list).unwrap_or(&none);
        let index = require(saved, name, &format!("saved configurations of `{}`", self.program()[list].id))?;
        Ok((saved.keys()[index].clone(), saved[index].clone()))
    }

    pub(super) fn save_configuration(&mut self, list: FieldId, name: &str, undo: &mut Undo) -> Outcome<()> {
        self.check_list(list)?;
        let old = self.sheet.configurations(list).cloned().unwrap_or_default();
        let mut saved = old.clone();
        let name = put(&mut saved, name, self.configured(&self.tree(list), None))?;
        self.take_step((saved != old).then_some(Step::Configurations(list, saved)), undo);
        self.show_configuration(list, |_| Some(name.as_str().into()), undo)
    }

    fn configured(&self, tree: &Tree, parent: Option<RowId>) -> Vec<ConfiguredRow> {
        let configured = |&row: &RowId| ConfiguredRow {
            id: self.row(row).id.to_owned(),
            active: (!self.is_switched_on(row)).then_some(false),
            rows: self.configured(tree, Some(row)),
            ..ConfiguredRow::default()
        };
        tree.get(&parent).into_iter().flatten().filter(|&&row| self.is_present(row)).map(configured).collect()
    }

    /// The row's own switch, whatever modifiers and the rows around it make of that.
    fn is_switched_on(&self, row: RowId) -> bool {
        self.switch(self.sheet.row_place(row), Prop::Active).map_or_else(|| self.starts_active(row), Value::truthy)
    }

    fn starts_active(&self, row: RowId) -> bool {
        self.sheet.entry(row).and_then(|entry| entry.spec.active).unwrap_or(true)
    }

    pub(super) fn delete_configuration(&mut self, list: FieldId, name: &str, undo: &mut Undo) -> Outcome<()> {
        let (name, _) = self.configuration(list, name)?;
        let mut saved = self.sheet.configurations(list).cloned().unwrap_or_default();
        saved.shift_remove(&name);
        self.take_step(Step::Configurations(list, saved), undo);
        self.show_configuration(list, |shown| same_text(shown, &name).then_some(Value::Blank), undo)
    }

    pub(super) fn apply_configuration(&mut self, list: FieldId, name: &str, undo: &mut Undo) -> Outcome<()> {
        let (name, rows) = self.configuration(list, name)?;
        let (mut tree, mut known) = (Tree::default(), FxHashSet::default());
        let mut open: Vec<_> = rows.iter().rev().map(|row| (row, None, 1)).collect();
        while let Some((saved, mut parent, mut depth)) = open.pop() {
            let found = self.sheet.find_row(list, &saved.id).filter(|&row| self.sheet.row(row).exists());
            // The rows inside one that is gone take its place.
            if let Some(row) = found.filter(|&row| known.insert(row)) {
                if depth > DEEPEST_ROW {
                    return Err(Fault::new(format!("rows nest at most {DEEPEST_ROW} deep, and {name} goes deeper")));
                }
                let is_own = self.sheet.row(row).placed;
                tree.entry(parent.filter(|_| is_own)).or_default().push(row);
                self.take_step(self.plan_activity(row, saved.active.unwrap_or(true)), undo);
                if is_own {
                    (parent, depth) = (Some(row), depth + 1);
                }
            }
            open.extend(saved.rows.iter().rev().map(|row| (row, parent, depth)));
        }
        for &row in self.sheet.order(list).iter().filter(|row| !known.contains(row)) {
            tree.entry(self.sheet.row(row).parent.filter(|parent| !known.contains(parent))).or_default().push(row);
        }
        self.arrange(list, &tree, undo);
        self.show_configuration(list, |_| Some(name.as_str().into()), undo)
    }

    fn plan_activity(&self, row: RowId, active: bool) -> Option<Step> {
        let switch = (active != self.starts_active(row)).then(|| active.into());
        let change = || self.plan_store(self.sheet.row_place(row), |stored| stored.set_switch(Prop::Active, switch));
        (active != self.is_switched_on(row)).then(change)?
    }

    /// Gives a new value to the options that offer a list's configurations, so that they show the one in use.
    fn show_configuration(
        &mut self,
        list: FieldId,
        new: impl Fn(&str) -> Option<Value>,
        undo: &mut Undo,
    ) -> Outcome<()> {
        let program = self.program().clone();
        for option in program.ids().filter(|&field| program[field].list.is_none() && program[field].chooser.is_some()) {
            if self.configured_by(option.into(), Prop::Value) == Some(list)
                && let Some(value) = new(&self.stored(option).map(Value::to_string).unwrap_or_default())
            {
                self.take_step(self.plan_set(option.into(), Prop::Value, value)?, undo);
            }
        }
        Ok(())
    }

    pub(super) fn plan_search(&self, name: &str, search: Option<SavedSearch>) -> Outcome<Option<Step>> {
        let mut saved = self.saved_searches().clone();
        match search {
            Some(search) => drop(put(&mut saved, name, search)?),
            None => drop(saved.shift_remove_index(require(&saved, name, "saved searches")?)),
        }
        Ok((saved != *self.saved_searches()).then_some(Step::Searches(saved)))
    }
}

fn find<T>(saved: &IndexMap<String, T>, name: &str) -> Option<usize> {
    saved.get_index_of(name).or_else(|| saved.keys().position(|known| same_text(known, name.trim())))
}

fn require<T>(saved: &IndexMap<String, T>, name: &str, what: &str) -> Outcome<usize> {
    find(saved, name).ok_or_else(|| not_among(name, what, saved.keys().map(String::as_str)))
}

/// Returns the name as it is kept: one that is there already keeps its spelling and its place.
fn put<T>(saved: &mut IndexMap<String, T>, name: &str, item: T) -> Outcome<String> {
    if name.trim().is_empty() {
        return Err(Fault::new("it needs a name to be saved under"));
    }
    let name = find(saved, name).map_or_else(|| name.trim().to_owned(), |index| saved.keys()[index].clone());
    saved.insert(name.clone(), item);
    Ok(name)
}
