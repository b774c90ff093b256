//! The step that adds rows to a list.

use super::{
    draft::Leeway,
    filler::{Candidate, Filler, MOST_TRIES, is_among, weight_formula},
    guidance::Step,
};
use crate::{
    engine::{Edit, FieldId, Place, RowOrigin},
    formula::{RowId, same_text},
    model::{Json, RowSpec},
};

/// A row that could be added.
#[derive(Default)]
struct NewRow {
    /// The entry's id, or the row's name.
    id: String,
    spec: RowSpec,
}

impl Filler<'_> {
    pub fn add_rows(&mut self, step: &Step, list: FieldId) {
        let state = self.state();
        let is_players = |row| state.row(row).origin == RowOrigin::Own && !self.draft.has_added(row);
        if !state.is_active(list) || (step.spec.until.is_none() && state.rows(list).into_iter().any(is_players)) {
            return;
        }
        let mut quota = self.quota(step);
        if self.state().program().entries(list).is_empty() && step.spec.among.is_none() {
            while self.wants_more(&quota) && (0..MOST_TRIES).any(|_| self.try_row(step, list, &NewRow::default())) {
                quota.take_one();
            }
            return;
        }
        if !self.wants_more(&quota) {
            return;
        }
        let weighed =
            self.new_rows(step, list).into_iter().map(|new| (self.row_weight(step, list, &new), new)).collect();
        let mut waiting = self.shuffled(weighed);
        // What was passed over may fit once another is there, as a feat that requires a feat does.
        loop {
            let before = waiting.len();
            waiting.retain(|new| {
                let is_added = self.wants_more(&quota) && self.try_row(step, list, new);
                if is_added {
                    quota.take_one();
                }
                !is_added
            });
            if waiting.len() == before {
                break;
            }
        }
    }

    fn new_rows(&self, step: &Step, list: FieldId) -> Vec<NewRow> {
        if self.state().program().entries(list).is_empty() {
            let names = step.spec.among.iter().flatten().filter_map(Json::to_value).map(|name| name.to_string());
            return names
                .map(|id| NewRow { spec: RowSpec { name: Some(id.clone()), ..RowSpec::default() }, id })
                .collect();
        }
        let ids =
            self.state().offered_entries(list).map(|entry| entry.id.to_string()).filter(|id| is_among(&step.spec, id));
        ids.map(|id| NewRow { spec: RowSpec { entry: Some(id.clone().into()), ..RowSpec::default() }, id }).collect()
    }

    /// A formula for the weight reads the row, which is added just for that.
    fn row_weight(&mut self, step: &Step, list: FieldId, new: &NewRow) -> f64 {
        if weight_formula(&step.spec, &new.id).is_none_or(|weight| weight.as_text().is_none()) {
            return self.weight(&step.spec, &Candidate { id: new.id.clone(), about: None });
        }
        let mark = self.draft.moves.len();
        let weight =
            self.add_on_trial(step, list, new).map_or(0.0, |(_, candidate)| self.weight(&step.spec, &candidate));
        self.draft.take_back(mark);
        weight
    }

    fn add_on_trial(&mut self, step: &Step, list: FieldId, new: &NewRow) -> Option<(RowId, Candidate)> {
        self.apply(Edit::add_row(list, new.spec.clone()), &step.at).then_some(())?;
        let row = self.draft.moves.last()?.added_row()?;
        let name = Place::in_row(self.state().program().name_column(list), row);
        Some((row, Candidate { id: new.id.clone(), about: Some(name) }))
    }

    fn try_row(&mut self, step: &Step, list: FieldId, new: &NewRow) -> bool {
        let used = self.used(step);
        self.can_take(list, new)
            && self.attempt(Leeway::Blanks, |this| {
                let Some((row, candidate)) = this.add_on_trial(step, list, new) else { return false };
                this.holds(step.spec.filter.as_ref(), &candidate)
                    && step.spec.values.members().iter().all(|member| {
                        let cell =
                            this.state().program().column(list, &member.key).map(|column| Place::in_row(column, row));
                        let candidate = Candidate { about: cell, ..candidate.clone() };
                        cell.is_some_and(|cell| this.set_by_formula(cell, &member.value, &candidate))
                    })
                    && this.has_advanced(step, used)
            })
    }

    /// It is not there yet, and its prerequisites are met without what it brings itself.
    fn can_take(&self, list: FieldId, new: &NewRow) -> bool {
        let state = self.state();
        let Some(entry) = state.program().entries(list).iter().find(|entry| *entry.id == new.id) else {
            let is_there = |row| same_text(&state.label(Place::in_row(list, row)), &new.id);
            return !state.rows(list).into_iter().any(is_there);
        };
        state.entry_requirements(entry).iter().all(|requirement| requirement.is_met)
            && !state.rows(list).into_iter().any(|row| state.row(row).entry.is_some_and(|held| held.id == entry.id))
    }
}
