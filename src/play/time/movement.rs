//! Where actors stand, and where they are heading.

use smallvec::SmallVec;

use crate::{
    engine::{FieldId, Point, Prop},
    formula::{Fault, Num, Outcome, Value},
    model::Json,
    play::{halt::Flow, run::Run},
};

impl Run<'_> {
    fn coordinates(&self) -> Outcome<(FieldId, FieldId)> {
        let stance = self.actors[self.me].stance;
        stance.x.zip(stance.y).ok_or_else(|| {
            Fault::new(format!("{} has no place", self.name())).hint("name the fields `x` and `y` under `encounter`")
        })
    }

    pub(in crate::play) fn place(&mut self, point: Point) -> Flow {
        let (x, y) = self.coordinates()?;
        self.put(x.into(), Prop::Value, point.x.into())?;
        self.put(y.into(), Prop::Value, point.y.into())
    }

    /// The goal is a point, an actor, or a blank to stand still.
    pub(in crate::play) fn head_for(&mut self, goal: Value, within: Num) -> Flow {
        self.coordinates()?;
        let is_there = self.company().point(&goal)?.is_some();
        let heading = if is_there { Json::from(&self.state().portable(goal)) } else { Json::default() };
        let within = if is_there && within > Num::ZERO { Json::from(&Value::from(within)) } else { Json::default() };
        let agenda = self.state().agenda();
        if (&agenda.heading, &agenda.within) != (&heading, &within) {
            self.change_agenda(|agenda| (agenda.heading, agenda.within) = (heading, within));
        }
        Ok(())
    }

    /// They move in turn, so that two who close in on each other do not pass.
    pub(super) fn stride_all(&mut self, span: Num) -> Flow {
        let is_moving = |&actor: &usize| !self.actors[actor].state.agenda().heading.is_null();
        let movers: SmallVec<[usize; 4]> = self.turns.iter().copied().filter(is_moving).collect();
        movers.into_iter().try_for_each(|actor| self.as_actor(actor, |run| run.stride(span)))
    }

    fn stride(&mut self, span: Num) -> Flow {
        let (company, state, agenda) = (self.company(), self.state(), self.state().agenda());
        let goal = agenda.heading.to_value().unwrap_or_default();
        let Some(end) = company.point(&goal)? else { return self.head_for(Value::Blank, Num::ZERO) };
        if agenda.cast.is_some() || company.is_out(self.me)? {
            return Ok(());
        }
        let speed = self.actors[self.me].stance.speed.map_or(Ok(Num::ZERO), |speed| state.shown(speed).number())?;
        let (here, within) = (company.position(self.me)?, agenda.within.to_value().unwrap_or_default().number()?);
        let (way, stride) = (here.distance(end) - within, speed.max(Num::ZERO) * span);
        if stride > Num::ZERO && way > Num::ZERO {
            self.place(if stride < way { here.toward(end, stride) } else { end.toward(here, within) })?;
        }
        // An actor is followed until further notice.
        if stride >= way && Point::of(&goal).is_some() { self.head_for(Value::Blank, Num::ZERO) } else { Ok(()) }
    }
}
