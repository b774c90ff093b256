//! The parts of a step's formula that reach other actors. No cell holds them, so nothing here is cached.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Eval, Flow, Frame, Key};
use crate::{
    engine::{
        Company, FieldId, Name, Point, Prop,
        program::{Expr, Survey},
    },
    formula::{Fault, Value, same_text},
    model::FieldKind,
};

type Actors = SmallVec<[usize; 4]>;

fn company<'a>(frame: &Frame<'a>) -> Flow<Company<'a>> {
    Ok(frame.company.ok_or_else(|| Fault::new("the actors are known only while an action runs"))?)
}

impl Eval<'_> {
    fn whole_field(&mut self, field: FieldId, prop: Prop) -> Flow {
        match (self.program[field].kind, prop) {
            (FieldKind::List, Prop::Value) => self.read(Key::ActiveRows(field)),
            _ => self.read_place(field.into(), prop, false),
        }
    }

    /// This sheet's cells are borrowed by the formula at hand, so they are read through it.
    fn field_of(&mut self, company: Company, actor: usize, field: FieldId, prop: Prop) -> Flow {
        match actor == company.me {
            true => self.whole_field(field, prop),
            false => Ok(company.actors[actor].state.ask(|eval| eval.whole_field(field, prop))?),
        }
    }

    /// Looks at one of the fields by which an actor takes part.
    #[inline(always)]
    fn stance<T>(
        &mut self,
        company: Company,
        actor: usize,
        field: Option<FieldId>,
        look: impl FnOnce(&Value) -> T,
    ) -> Flow<T> {
        match field.map(|field| Key::Seen(field.into())) {
            None => Ok(look(&Value::Blank)),
            Some(key) if actor == company.me => self.peek(key).map(look),
            Some(key) => Ok(company.actors[actor].state.peek(key, look)?),
        }
    }

    pub(super) fn abroad(
        &mut self,
        actor: &Expr,
        id: &Name,
        prop: Option<&Name>,
        own: Option<FieldId>,
        frame: &mut Frame,
    ) -> Flow {
        let company = company(frame)?;
        let Some(actor) = company.find(&self.eval(actor, frame)?)? else { return Ok(Value::Blank) };
        let (name, state) = (&company.actors[actor].name, &company.actors[actor].state);
        let lacks = |what: &str, id: &Name| Fault::new(format!("{name} has no {what} named `{id}`"));
        let own = own.filter(|_| Arc::ptr_eq(state.program(), &self.sheet.program));
        let field = own.or_else(|| state.program().find(id)).ok_or_else(|| lacks("field", id))?;
        let named = |prop: &Name| state.program().property(prop).ok_or_else(|| lacks("property", prop));
        let prop = prop.map_or(Ok(Prop::Value), named)?;
        Ok(state.portable(self.field_of(company, actor, field, prop)?))
    }

    pub fn position(&mut self, company: Company, actor: usize) -> Flow<Point> {
        let stance = &company.actors[actor].stance;
        Ok(Point {
            x: self.stance(company, actor, stance.x, Value::number)??,
            y: self.stance(company, actor, stance.y, Value::number)??,
        })
    }

    pub fn point(&mut self, company: Company, value: &Value) -> Flow<Option<Point>> {
        match Point::of(value) {
            Some(point) => Ok(Some(point)),
            None => {
                let actor = company.find(value).map_err(|_| value.is_not("an actor or a point"))?;
                actor.map(|actor| self.position(company, actor)).transpose()
            }
        }
    }

    pub fn side(&mut self, company: Company, actor: usize) -> Flow {
        self.stance(company, actor, company.actors[actor].stance.side, |side| {
            match side.truthy() || matches!(side, Value::Number(_) | Value::Bool(_)) {
                true => side.clone(),
                false => company.name(actor),
            }
        })
    }

    pub fn are_allies(&mut self, company: Company, one: usize, other: usize) -> Flow<bool> {
        Ok(match (self.side(company, one)?, self.side(company, other)?) {
            (Value::Text(one), Value::Text(other)) => same_text(&one, &other),
            (one, other) => one == other,
        })
    }

    pub fn is_out(&mut self, company: Company, actor: usize) -> Flow<bool> {
        self.stance(company, actor, company.actors[actor].stance.out, Value::truthy)
    }

    /// Those who are not out: the allies, the enemies, or both.
    pub fn standing(&mut self, company: Company, allied: Option<bool>) -> Flow<Actors> {
        let mut found = Actors::new();
        for actor in 0..company.actors.len() {
            if !self.is_out(company, actor)?
                && (allied.is_none()
                    || allied == Some(actor == company.me || self.are_allies(company, company.me, actor)?))
            {
                found.push(actor);
            }
        }
        Ok(found)
    }

    /// Of several as near, the first.
    pub fn nearest(&mut self, company: Company, actors: &[usize]) -> Flow<Option<usize>> {
        if let [] | [_] = actors {
            return Ok(actors.first().copied());
        }
        let here = self.position(company, company.me)?;
        let measure = |&actor: &usize| Ok((here.distance(self.position(company, actor)?), actor));
        let measured: SmallVec<[_; 4]> = actors.iter().map(measure).collect::<Flow<_>>()?;
        Ok(measured.into_iter().min().map(|(_, actor)| actor))
    }

    pub(super) fn survey(&mut self, survey: Survey, args: &[Expr], frame: &mut Frame) -> Flow {
        let company = company(frame)?;
        let mut arg = |index: usize| args.get(index).map(|arg| self.eval(arg, frame)).transpose();
        let (first, second) = (arg(0)?.unwrap_or_default(), arg(1)?);
        let names = |actors: Actors| -> Value { actors.into_iter().map(|actor| company.name(actor)).collect() };
        Ok(match survey {
            Survey::Me => company.name(company.me),
            Survey::Actors => names(self.standing(company, None)?),
            Survey::Allies => names(self.standing(company, Some(true))?),
            Survey::Enemies => names(self.standing(company, Some(false))?),
            Survey::Nearest => {
                self.nearest(company, &company.find_all(&first)?)?.map_or(Value::Blank, |actor| company.name(actor))
            }
            Survey::Point => Point { x: first.number()?, y: second.unwrap_or_default().number()? }.into(),
            Survey::Distance => {
                let from = match &second {
                    Some(from) => self.point(company, from)?,
                    None => Some(self.position(company, company.me)?),
                };
                from.zip(self.point(company, &first)?).map_or(Value::Blank, |(from, to)| from.distance(to).into())
            }
            Survey::Toward => match self.point(company, &first)? {
                Some(goal) => {
                    self.position(company, company.me)?.toward(goal, second.unwrap_or_default().number()?).into()
                }
                None => Value::Blank,
            },
        })
    }
}
