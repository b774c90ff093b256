//! Bringing a character up to date with the renames that its template has had since it was saved.

use serde::{Serialize, de::DeserializeOwned};

use super::{Renaming, change_keys, items, members};
use crate::{
    bundle::read,
    engine::{Program, Prop, program::Scope},
    model::{Content, FormerId, Json},
};

impl Program {
    /// The number for the next rename.
    pub fn next_rename(&self) -> u32 {
        let steps = self.ids().flat_map(|field| &self[field].formerly).map(|former| former.step);
        steps.max().unwrap_or(0).saturating_add(1)
    }

    pub(in crate::engine) fn follow_renames(&self, content: &mut Content) {
        self.follow_tables(content);
        let formers = |field| self[field].formerly.iter().map(move |former: &FormerId| (field, former));
        let mut renames: Vec<_> = self.ids().flat_map(formers).collect();
        renames.sort_by_key(|(_, former)| former.step);
        let all = renames.iter().map(|(_, former)| former.mark()).collect();
        let known = std::mem::replace(&mut content.renamed, all);
        renames.retain(|(_, former)| !known.contains(&former.mark()));
        if !renames.is_empty() {
            // Taking them back, the latest first, gives the ids as the character knows them.
            let mut old = self.schema.clone();
            renames.iter().rev().for_each(|(field, former)| old.give_id(*field, &former.id));
            Renaming::between(self, old, self.schema.clone()).content(content);
        }
    }
}

/// What does not change keeps its place in its file.
pub(super) fn as_json<T: Serialize + DeserializeOwned>(value: &mut T, change: impl FnOnce(&mut Json)) {
    let old = Json::of(value);
    let mut new = old.clone();
    change(&mut new);
    if new != old
        && let Ok(changed) = read(&new, &mut Vec::new())
    {
        *value = changed;
    }
}

impl Renaming<'_> {
    pub fn content(&mut self, content: &mut Content) {
        self.values(&mut content.values, None);
        content.agenda.remembered.values_mut().for_each(|memory| self.values(memory, None));
        as_json(&mut content.row_changes, |lists| self.values(lists, None));
        for switch in members(&mut content.switches) {
            let cell = self.old.cell_path(&switch.key, None, None).ok();
            if let Some(cell) = cell.filter(|cell| cell.prop == Prop::Roll) {
                self.formula(Some(&mut switch.value), self.old.scope_of(cell.field));
            }
        }
        [&mut content.overrides, &mut content.switches, &mut content.notes]
            .into_iter()
            .for_each(|by_path| self.path_keys(by_path));
        as_json(&mut content.order, |lists| change_keys(lists, |list, _| self.id(None, list)));
        as_json(&mut content.configurations, |lists| change_keys(lists, |list, _| self.id(None, list)));
        as_json(&mut content.modifiers, |all| {
            items(all).iter_mut().for_each(|own| self.modifier(own, Scope::default()))
        });
    }
}
