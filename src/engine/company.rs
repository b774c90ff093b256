//! Several sheets together: who they are, where they stand, and what one can read of another.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    Bindings, FieldId, Place, Prop, State, StepFormula,
    eval::{Eval, Flow, Key},
};
use crate::formula::{Num, Outcome, Value, same_text};

/// A sheet that takes part in an encounter. To formulas it is its name.
#[derive(Clone, Debug)]
pub struct Actor {
    pub name: Arc<str>,
    pub state: State,
    pub stance: Stance,
}

/// The fields by which a sheet takes part, as far as its template has them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stance {
    pub x: Option<FieldId>,
    pub y: Option<FieldId>,
    pub speed: Option<FieldId>,
    pub side: Option<FieldId>,
    pub out: Option<FieldId>,
    /// The linked list with a row for each other actor.
    pub others: Option<FieldId>,
}

/// To formulas it is a list of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: Num,
    pub y: Num,
}

/// Roots are cut to a few decimals, so that one who has walked up to a range is in it.
fn rounded(number: f64, parts: i64) -> Num {
    if (number as i32) as f64 == number {
        return (number as i64).into();
    }
    let count = (number * parts as f64).round();
    if count % parts as f64 == 0.0 {
        return Num::float(number.round());
    }
    Num::float(count).divide(parts.into()).unwrap_or(Num::ZERO)
}

impl Point {
    pub fn of(value: &Value) -> Option<Self> {
        let [Value::Number(x), Value::Number(y)] = value.items() else { return None };
        Some(Self { x: *x, y: *y })
    }

    fn offset(self, to: Self) -> (f64, f64) {
        (to.x.to_f64() - self.x.to_f64(), to.y.to_f64() - self.y.to_f64())
    }

    pub fn distance(self, to: Self) -> Num {
        let (across, along) = self.offset(to);
        rounded(across.hypot(along), 100)
    }

    /// The point so far from this one on the line to `goal`. Where they are one, the line runs along x.
    pub fn toward(self, goal: Self, length: Num) -> Self {
        let (across, along) = if self == goal { (1.0, 0.0) } else { self.offset(goal) };
        let share = length.to_f64() / across.hypot(along);
        Self { x: rounded(self.x.to_f64() + across * share, 1000), y: rounded(self.y.to_f64() + along * share, 1000) }
    }
}

impl From<Point> for Value {
    fn from(point: Point) -> Self {
        Self::List([point.x.into(), point.y.into()].into())
    }
}

/// All actors, as one of them sees them.
#[derive(Clone, Copy)]
pub struct Company<'a> {
    pub actors: &'a [Actor],
    pub me: usize,
}

impl<'a> Company<'a> {
    #[inline]
    pub fn state(self) -> &'a State {
        &self.actors[self.me].state
    }

    #[inline]
    pub fn name(self, actor: usize) -> Value {
        Value::Text(self.actors[actor].name.clone())
    }

    /// The actor that a name, or a row of the list of others, stands for.
    pub fn find(self, value: &Value) -> Outcome<Option<usize>> {
        let name = match value {
            Value::Blank => return Ok(None),
            Value::Text(name) => name,
            Value::Row(row) => &self.state().sheet.row(*row).id,
            _ => return Err(value.is_not("an actor")),
        };
        Ok(self.actors.iter().position(|actor| same_text(&actor.name, name)))
    }

    /// Those of some actors who are there.
    pub fn find_all(self, value: &Value) -> Outcome<SmallVec<[usize; 4]>> {
        let mut found = SmallVec::new();
        for item in value.items() {
            if let Some(actor) = self.find(item)? {
                found.push(actor);
            }
        }
        Ok(found)
    }

    fn ask<T>(self, question: impl FnMut(&mut Eval<'_>) -> Flow<T>) -> Outcome<T> {
        self.state().ask(question)
    }

    /// Its dice stay unrolled.
    #[inline]
    pub fn value(self, step: &StepFormula, bindings: &Bindings) -> Outcome {
        step.value(self.state(), bindings, Some(self))
    }

    #[inline]
    pub fn test(self, step: &StepFormula, bindings: &Bindings) -> Outcome {
        step.test(self.state(), bindings, Some(self))
    }

    /// The cells that it would read: one, or those of a whole column or tag.
    #[inline]
    pub fn cells(self, step: &StepFormula, bindings: &Bindings) -> Outcome<SmallVec<[(Place, Prop); 1]>> {
        step.cells(self, bindings)
    }

    pub fn position(self, actor: usize) -> Outcome<Point> {
        self.ask(|eval| eval.position(self, actor))
    }

    /// Where a point is, or an actor who is there.
    pub fn point(self, value: &Value) -> Outcome<Option<Point>> {
        self.ask(|eval| eval.point(self, value))
    }

    pub fn side(self, actor: usize) -> Outcome {
        self.ask(|eval| eval.side(self, actor))
    }

    pub fn are_allies(self, one: usize, other: usize) -> Outcome<bool> {
        self.ask(|eval| eval.are_allies(self, one, other))
    }

    pub fn is_out(self, actor: usize) -> Outcome<bool> {
        let Actor { state, stance, .. } = &self.actors[actor];
        stance.out.map_or(Ok(false), |out| state.peek(Key::Seen(out.into()), Value::truthy))
    }

    pub fn nearest_enemy(self) -> Outcome<Option<usize>> {
        self.ask(|eval| {
            let enemies = eval.standing(self, Some(false))?;
            eval.nearest(self, &enemies)
        })
    }
}

impl State {
    /// Gives a linked list a row that stands for an actor, with what its columns read there. This is no edit.
    pub fn meet(&mut self, list: FieldId, other: &Actor) {
        let row = self.sheet.slot(list, &other.name);
        if !self.sheet.row(row).visits {
            self.sheet.visit(row, true);
            self.commit();
        }
        self.link(row, Ok(&other.state));
    }

    /// Takes that row away again.
    pub fn part(&mut self, list: FieldId, name: &str) {
        if let Some(row) = self.sheet.find_row(list, name) {
            self.sheet.visit(row, false);
            self.commit();
        }
    }

    /// A value as another sheet can take it: a row's handle means nothing there, so its id stands in.
    #[inline]
    pub fn portable(&self, value: Value) -> Value {
        if matches!(value, Value::Row(_) | Value::List(_)) { self.without_rows(value) } else { value }
    }

    fn without_rows(&self, value: Value) -> Value {
        match value {
            Value::Row(row) => Value::Text(self.sheet.row(row).id.clone()),
            Value::List(items) if items.iter().any(|item| item.as_row().is_some()) => {
                items.iter().map(|item| self.portable(item.clone())).collect()
            }
            value => value,
        }
    }
}
