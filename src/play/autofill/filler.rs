//! One run through the guidance, and what all its kinds of step share: formulas, weights and when to stop.

use rand::Rng;

use super::{
    draft::{Draft, Leeway},
    guidance::{Guidance, Step, Task},
};
use crate::{
    engine::{Bindings, Edit, FieldId, Place, Prop, Refusal, State},
    formula::{Num, Outcome, Value, dice::Roll, same_text},
    model::{Diagnostic, FillSpec, Json, Location},
};

/// No step adds more rows, picks or points than this.
const MOST_MOVES: usize = 1000;
/// How often dice are rolled again, or values dealt again, for a result that raises no complaint.
pub const MOST_TRIES: usize = 20;

pub struct Filler<'a> {
    pub draft: Draft,
    pub rng: &'a mut dyn Rng,
    pub problems: &'a mut Vec<Diagnostic>,
}

/// Something that may be picked, as the guidance's formulas see it.
#[derive(Clone, Default)]
pub struct Candidate {
    /// `it`
    pub id: String,
    /// `self`, and the row in which formulas stand.
    pub about: Option<Place>,
}

/// How much more a step is to take.
pub struct Quota<'s> {
    step: &'s Step,
    left: usize,
    /// It has no `count`, and only `until` is meant to end it.
    is_open: bool,
}

impl Quota<'_> {
    pub fn take_one(&mut self) {
        self.left -= 1;
    }
}

impl Filler<'_> {
    pub fn follow(&mut self, guidance: &Guidance) {
        for step in &guidance.steps {
            if !self.is_due(step) {
                continue;
            }
            match step.task {
                Task::Leave => {}
                Task::EvenPicks => self.pick_evenly(guidance),
                Task::Choice => self.make_choices(step),
                Task::Value => self.fill_by_formula(step),
                Task::Among => self.fill_from_values(step),
                Task::Deal => self.deal(step),
                Task::Spend(amount) => self.spend(step, amount),
                Task::Pick => self.pick_as_guided(step),
                Task::Rows => step.fields.iter().for_each(|&list| self.add_rows(step, list)),
            }
        }
        self.pick_evenly(guidance);
    }

    pub fn is_due(&mut self, step: &Step) -> bool {
        self.holds(step.spec.when.as_ref(), &Candidate::default())
    }

    pub fn state(&self) -> &State {
        &self.draft.state
    }

    /// The active places of these fields, a column's in each of its rows.
    pub fn places(&self, fields: &[FieldId]) -> Vec<Place> {
        let state = self.state();
        let places = fields.iter().flat_map(|&field| match state.program()[field].list {
            Some(list) => state.rows(list).into_iter().map(|row| Place::in_row(field, row)).collect(),
            None => vec![field.into()],
        });
        places.filter(|&place| state.is_active(place)).collect()
    }

    pub fn is_blank(&self, place: Place) -> bool {
        self.state().stored(place).is_none() && self.state().is_active(place)
    }

    /// A field by its id, and a cell by its row's.
    pub fn candidate(&self, place: Place) -> Candidate {
        let state = self.state();
        let id = place.row.map_or(&*state.program()[place.field].id, |row| state.row(row).id);
        Candidate { id: id.to_owned(), about: Some(place) }
    }

    pub fn report<T>(&mut self, at: &Location, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|fault| self.problems.push(Diagnostic::from_fault(at, &fault))).ok()
    }

    /// Makes an edit on trial. A refusal is the fault of the guidance at `at`.
    pub fn apply(&mut self, edit: Edit, at: &Location) -> bool {
        let Err(refusal) = self.draft.apply(edit) else { return true };
        self.problems.push(match refusal {
            Refusal::Invalid(problem) => Diagnostic { at: at.clone(), ..problem },
            other => Diagnostic::error(at, other.to_string()),
        });
        false
    }

    /// Keeps what `work` does if it succeeds and adds no complaint.
    pub fn attempt(&mut self, leeway: Leeway, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let mark = self.draft.moves.len();
        if !work(self) {
            self.draft.take_back(mark);
            return false;
        }
        self.draft.keep(mark, leeway)
    }

    /// Keeps the first of `count` tries that raises nothing, or failing that the first that later steps may make good.
    pub fn first_that_fits(&mut self, count: usize, mut work: impl FnMut(&mut Self, usize) -> bool) -> bool {
        let mut tries = [Leeway::Blanks, Leeway::Elsewhere]
            .into_iter()
            .flat_map(|leeway| (0..count).map(move |index| (leeway, index)));
        tries.any(|(leeway, index)| self.attempt(leeway, |this| work(this, index)))
    }

    /// A formula's value with its dice rolled, or nothing if it is in error.
    pub fn value(&mut self, formula: &Json, candidate: &Candidate) -> Option<Value> {
        self.work_out(formula, candidate, false)
    }

    pub fn number(&mut self, formula: &Json, candidate: &Candidate) -> Option<Num> {
        let value = self.value(formula, candidate)?;
        self.report(&formula.at, value.number())
    }

    /// Where there is no condition, it holds.
    pub fn holds(&mut self, condition: Option<&Json>, candidate: &Candidate) -> bool {
        condition.is_none_or(|condition| self.work_out(condition, candidate, true).is_some_and(|it| it.truthy()))
    }

    fn work_out(&mut self, json: &Json, candidate: &Candidate, is_test: bool) -> Option<Value> {
        let Some(text) = json.as_text() else { return json.to_value() };
        let state = &self.draft.state;
        let (formula, _) = state.program().compile_about(text, candidate.about.map(|place| place.field));
        let bindings = Bindings { row: candidate.about, target: None, values: vec![candidate.id.as_str().into()] };
        let value = if is_test { state.step_test(&formula, &bindings) } else { state.step_value(&formula, &bindings) };
        let total = value.and_then(|value| Roll::new(&value, self.rng)).and_then(|roll| roll.total.checked());
        self.report(&json.at, total)
    }

    pub fn weight(&mut self, spec: &FillSpec, candidate: &Candidate) -> f64 {
        weight_formula(spec, &candidate.id)
            .map_or(1.0, |weight| self.number(weight, candidate).map_or(0.0, Num::to_f64))
    }

    /// Those that pass `where`, in a random order in which the heavier tend to come first.
    pub fn ranked<T>(&mut self, spec: &FillSpec, candidates: impl IntoIterator<Item = (Candidate, T)>) -> Vec<T> {
        let weighed = |(candidate, item)| {
            self.holds(spec.filter.as_ref(), &candidate).then(|| (self.weight(spec, &candidate), item))
        };
        let weighed = candidates.into_iter().filter_map(weighed).collect();
        self.shuffled(weighed)
    }

    /// Draws one after another by weight. Only `+` and `*` are used, which round alike on every platform.
    pub fn shuffled<T>(&mut self, mut weighed: Vec<(f64, T)>) -> Vec<T> {
        weighed.retain(|(weight, _)| *weight > 0.0);
        let mut order = Vec::with_capacity(weighed.len());
        while let Some(last) = weighed.len().checked_sub(1) {
            let fraction = (self.rng.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
            let mut mark = fraction * weighed.iter().map(|(weight, _)| weight).sum::<f64>();
            let drawn = weighed.iter().position(|(weight, _)| {
                mark -= weight;
                mark < 0.0
            });
            order.push(weighed.swap_remove(drawn.unwrap_or(last)).1);
        }
        order
    }

    pub fn quota<'s>(&mut self, step: &'s Step) -> Quota<'s> {
        let Some(count) = &step.spec.count else {
            let is_open = step.spec.until.is_some();
            return Quota { step, left: if is_open { MOST_MOVES } else { 1 }, is_open };
        };
        let value = self.value(count, &Candidate::default());
        let left =
            value.and_then(|value| self.report(&count.at, value.integer())).map_or(0, |n| n.try_into().unwrap_or(0));
        if left > MOST_MOVES {
            self.problems.push(Diagnostic::error(&count.at, format!("a step takes at most {MOST_MOVES}, not {left}")));
        }
        Quota { step, left: if left > MOST_MOVES { 0 } else { left }, is_open: false }
    }

    pub fn wants_more(&mut self, quota: &Quota) -> bool {
        let (step, state) = (quota.step, self.state());
        let is_reached =
            match step.tracker {
                Some(tracker) => {
                    let max = state.property(tracker, Prop::Max).number().ok();
                    !state.is_active(tracker) || self.used(step).zip(max).is_none_or(|(used, max)| used >= max)
                }
                None => step.spec.until.as_ref().is_some_and(|until| {
                    self.work_out(until, &Candidate::default(), true).is_none_or(|it| it.truthy())
                }),
            };
        if quota.is_open && quota.left == 0 && !is_reached {
            self.problems
                .push(Diagnostic::error(&step.at, format!("`until` is still not reached after {MOST_MOVES} moves")));
        }
        quota.left > 0 && !is_reached
    }

    /// How much of the step's tracker is used. A move must raise it.
    pub fn used(&self, step: &Step) -> Option<Num> {
        self.state().shown(step.tracker?).number().ok()
    }

    pub fn has_advanced(&self, step: &Step, used_before: Option<Num>) -> bool {
        step.tracker.is_none() || self.used(step) > used_before
    }
}

pub fn weight_formula<'s>(spec: &'s FillSpec, id: &str) -> Option<&'s Json> {
    let own = spec.weights.members().iter().find(|member| same_text(&member.key, id));
    own.map(|member| &member.value).or(spec.weight.as_ref())
}

/// Without `among`, everything is.
pub fn is_among(spec: &FillSpec, id: &str) -> bool {
    let is_it = |word: &Json| word.to_value().is_some_and(|word| same_text(&word.to_string(), id));
    spec.among.as_ref().is_none_or(|among| among.iter().any(is_it))
}
