//! Steps that type values: by formula, from a list, dealt from a pool, or point by point.

use super::{
    draft::Leeway,
    filler::{Candidate, Filler, MOST_TRIES},
    guidance::Step,
};
use crate::{
    engine::{Edit, Place, Prop},
    formula::{Num, Value, dice::Roll},
    model::{Json, ValueType},
};

impl Filler<'_> {
    pub fn fill_by_formula(&mut self, step: &Step) {
        let Some(formula) = &step.spec.formula else { return };
        for place in self.places(&step.fields) {
            let candidate = self.candidate(place);
            if self.is_blank(place) && self.holds(step.spec.filter.as_ref(), &candidate) {
                self.first_that_fits(MOST_TRIES, |this, _| this.set_by_formula(place, formula, &candidate));
            }
        }
    }

    pub fn set_by_formula(&mut self, place: Place, formula: &Json, candidate: &Candidate) -> bool {
        self.value(formula, candidate).is_some_and(|value| self.apply(Edit::set(place, value), &formula.at))
    }

    pub fn fill_from_values(&mut self, step: &Step) {
        let places = self.places(&step.fields);
        for &place in &places {
            if !self.is_blank(place) {
                continue;
            }
            let candidates = step.spec.among.iter().flatten().filter_map(|json| {
                let value = json.to_value()?;
                Some((Candidate { id: value.to_string(), about: Some(place) }, (value, &json.at)))
            });
            let mut values = self.ranked(&step.spec, candidates);
            let held: Vec<_> =
                places.iter().filter_map(|&other| self.state().stored(other)).map(Value::to_string).collect();
            values.sort_by_key(|(value, _)| held.contains(&value.to_string()));
            self.first_that_fits(values.len(), |this, index| {
                let (value, at) = &values[index];
                this.apply(Edit::set(place, value.clone()), at)
            });
        }
    }

    /// The whole hand is judged at once, since a pyramid is only a pyramid when it is complete.
    pub fn deal(&mut self, step: &Step) {
        let (blank, typed): (Vec<_>, Vec<_>) =
            self.places(&step.fields).into_iter().partition(|&place| self.is_blank(place));
        if blank.is_empty() {
            return;
        }
        self.first_that_fits(MOST_TRIES, |this, _| {
            let Some(mut pool) = this.pool(step) else { return false };
            // What the player has placed already is not dealt a second time.
            for held in typed.iter().filter_map(|&place| this.state().stored(place)).map(Value::to_string) {
                if let Some(index) = pool.iter().position(|(value, _)| value.to_string() == held) {
                    pool.remove(index);
                }
            }
            let candidates: Vec<_> = blank.iter().map(|&place| (this.candidate(place), place)).collect();
            let mut hand = this.ranked(&step.spec, candidates).into_iter().zip(pool);
            hand.all(|(place, (value, json))| this.apply(Edit::set(place, value), &json.at))
        });
    }

    /// The values to deal. If all are rolled, the highest come first.
    fn pool<'s>(&mut self, step: &'s Step) -> Option<Vec<(Value, &'s Json)>> {
        let program = self.state().program().clone();
        let is_numeric = |&field| matches!(program[field].value_type, Some(ValueType::Number | ValueType::Integer));
        let (mut pool, mut rolled) = (Vec::new(), 0);
        for json in step.spec.deal.iter().flatten() {
            let mut value = json.to_value()?;
            if step.fields.iter().all(is_numeric) {
                let roll = self.state().as_amount(value).and_then(|amount| Roll::new(&amount, self.rng));
                let roll = self.report(&json.at, roll)?;
                rolled += usize::from(roll.formula.is_dice());
                value = roll.total;
            }
            pool.push((value, json));
        }
        if rolled == pool.len() {
            pool.sort_by_key(|(value, _)| std::cmp::Reverse(value.number().ok()));
        }
        Some(pool)
    }

    pub fn spend(&mut self, step: &Step, amount: Num) {
        let mut places = self.places(&step.fields);
        places.retain(|&place| self.is_blank(place) || self.draft.has_filled(place));
        if let Some(start) = &step.spec.formula {
            let blank: Vec<_> = places.iter().copied().filter(|&place| self.is_blank(place)).collect();
            self.first_that_fits(MOST_TRIES, |this, _| {
                blank.iter().all(|&place| this.set_by_formula(place, start, &this.candidate(place)))
            });
        }
        let mut quota = self.quota(step);
        while self.wants_more(&quota) {
            let candidates: Vec<_> = places.iter().map(|&place| (self.candidate(place), place)).collect();
            let order = self.ranked(&step.spec, candidates);
            if !order.into_iter().any(|place| self.attempt(Leeway::Blanks, |this| this.raise(step, place, amount))) {
                break;
            }
            quota.take_one();
        }
    }

    fn raise(&mut self, step: &Step, place: Place, amount: Num) -> bool {
        let Some(was) = self.report(&step.at, self.state().property(place, Prop::Base).number()) else { return false };
        let (raised, used) = (was + amount, self.used(step));
        let is_allowed = step
            .spec
            .max
            .as_ref()
            .is_none_or(|max| self.number(max, &self.candidate(place)).is_some_and(|max| raised <= max));
        is_allowed
            && self.apply(Edit::set(place, raised), &step.at)
            // A counter stops at its bound without refusing.
            && self.state().stored(place) == Some(&raised.into())
            && self.has_advanced(step, used)
    }
}
