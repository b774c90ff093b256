//! Picking packages, options and the choices that they bring, as guided or evenly.

use super::{
    filler::{Candidate, Filler, is_among},
    guidance::{Guidance, Step, Task},
};
use crate::{
    engine::{Edit, FieldId, Name, Offer, OpenChoice, Place, Prop},
    formula::{Value, same_text},
    model::{FieldKind, FillSpec},
};

/// One pick opens another, as a class does its subclass; no template nests them this deep.
const MOST_ROUNDS: usize = 50;

impl Filler<'_> {
    pub fn pick_as_guided(&mut self, step: &Step) {
        for place in self.places(&step.fields) {
            if !self.is_blank(place) {
                continue;
            }
            if !self.state().program()[place.field].is_multiple() {
                self.pick(place, &step.spec, None);
                continue;
            }
            let mut quota = self.quota(step);
            while self.wants_more(&quota) && self.pick(place, &step.spec, Some(step)) {
                quota.take_one();
            }
        }
    }

    pub fn make_choices(&mut self, step: &Step) {
        let is_meant = |choice: &OpenChoice| step.spec.choice.iter().any(|id| Name::new(id) == choice.id);
        for choice in self.state().choices().into_iter().filter(is_meant) {
            self.complete(choice, &step.spec);
        }
    }

    pub fn pick_evenly(&mut self, guidance: &Guidance) {
        let leaving = guidance.steps.iter().filter(|step| step.task == Task::Leave && self.is_due(step));
        let left: Vec<FieldId> = leaving.flat_map(|step| step.fields.iter().copied()).collect();
        let evenly = FillSpec::default();
        for _ in 0..MOST_ROUNDS {
            let moves = self.draft.moves.len();
            for place in self.state().places() {
                if self.awaits_pick(place, &left) {
                    self.pick(place, &evenly, None);
                }
            }
            for choice in self.state().choices() {
                self.complete(choice, &evenly);
            }
            if self.draft.moves.len() == moves {
                break;
            }
        }
    }

    fn awaits_pick(&self, place: Place, left: &[FieldId]) -> bool {
        let (state, field) = (self.state(), &self.state().program()[place.field]);
        // An empty option of a row, or a set such as conditions, mostly means "none" rather than "not yet".
        let is_wanted = match field.kind {
            FieldKind::Package => true,
            FieldKind::Option if field.chooses_configurations() => false,
            FieldKind::Option => field.required || (field.list.is_none() && !field.is_multiple()),
            _ => false,
        };
        let outward = |&inner: &FieldId| state.program()[inner].parent.or(state.program()[inner].list);
        let is_in_reach = |around: FieldId| {
            let row = place.row.filter(|_| state.program()[around].list.is_some());
            !left.contains(&around) && state.is_visible(Place { field: around, row })
        };
        is_wanted
            && self.is_blank(place)
            && state.chosen(place).is_empty()
            && state.program().formula(place.field, Prop::Value).is_none()
            && !state.is_locked(place)
            && std::iter::successors(Some(place.field), outward).all(is_in_reach)
    }

    /// Picks one in a package or option, or one more in a multiple option.
    fn pick(&mut self, place: Place, spec: &FillSpec, towards: Option<&Step>) -> bool {
        let (state, field) = (self.state(), &self.state().program()[place.field]);
        let (mut offers, mut held, of_fields) = (state.offers(place), Vec::new(), field.chooses_fields());
        if field.is_multiple() {
            let chosen = state.chosen(place);
            held = state.property(place, Prop::Base).items().to_vec();
            let is_held = |id: &str| chosen.iter().any(|it| same_text(it, id)) || held.contains(&id.into());
            offers.retain(|offer| !is_held(&offer.id));
        }
        let ids = self.ranked_offers(offers, spec, of_fields, Some(place));
        self.first_that_fits(ids.len(), |this, index| {
            let (id, used) = (Value::from(ids[index].as_str()), towards.and_then(|step| this.used(step)));
            let value = if held.is_empty() { id } else { held.iter().cloned().chain([id]).collect() };
            this.draft.apply(Edit::set(place, value)).is_ok()
                && towards.is_none_or(|step| this.has_advanced(step, used))
        })
    }

    /// Adds to what is picked, one at a time, since each pick may change what the next can be.
    fn complete(&mut self, OpenChoice { holder, id, count, picked, .. }: OpenChoice, spec: &FillSpec) {
        for _ in picked.len()..count {
            let is_it = |choice: &OpenChoice| choice.holder == holder && choice.id == id && !choice.is_complete();
            let Some(OpenChoice { mut offers, picked, of_fields, .. }) = self.state().choices().into_iter().find(is_it)
            else {
                return;
            };
            offers.retain(|offer| picked.iter().all(|it| it.id != offer.id));
            let ids = self.ranked_offers(offers, spec, of_fields, None);
            let choose = |this: &mut Self, index: usize| {
                let picks = picked.iter().map(|it| it.id.to_string()).chain([ids[index].clone()]).collect();
                this.draft.apply(Edit::Choose { holder, choice: id.clone(), picks }).is_ok()
            };
            if !self.first_that_fits(ids.len(), choose) {
                return;
            }
        }
    }

    fn ranked_offers(
        &mut self,
        offers: Vec<Offer>,
        spec: &FillSpec,
        of_fields: bool,
        about: Option<Place>,
    ) -> Vec<String> {
        let program = self.state().program().clone();
        let fitting = offers.into_iter().filter(|offer| offer.is_qualified() && is_among(spec, &offer.id));
        let candidate = |offer: Offer| {
            let about = program.find(&offer.id).filter(|_| of_fields).map(Place::from).or(about);
            (Candidate { id: offer.id.to_string(), about }, offer.id.to_string())
        };
        self.ranked(spec, fitting.map(candidate))
    }
}
