//! Using an ability: beginning it, having it go off, and breaking it off.

use super::{Ability, Check, Moment, Signal, Target, Unready};
use crate::{
    engine::{Bindings, Prop},
    formula::{BinaryOp, Num, Outcome, Value},
    model::{Errand, FieldKind},
    play::{
        halt::{Flow, Halt, refuse},
        run::{Frame, Run},
        step::{AIM, OTHER, Slot, TARGETS},
    },
};

impl Run<'_> {
    fn check(&self, ability: Ability) -> Outcome<Check<'_>> {
        Check::new(self.company(), self.actions(), ability)
    }

    /// A refusal stops whatever asked for it, with its reason.
    pub(in crate::play) fn insist(&mut self, ability: Ability, target: Target) -> Flow {
        if self.use_ability(ability, target)?.is_none() {
            return Ok(());
        }
        let mut check = self.check(ability)?;
        check.before_start(Some(target))?.map_or(Ok(()), |unready| refuse(check.why_not(unready)))
    }

    /// Nothing has changed if it comes back with a refusal.
    pub(in crate::play) fn use_ability(&mut self, ability: Ability, target: Target) -> Flow<Option<Unready>> {
        self.actions().all[ability.action].steps.as_ref().map_err(Clone::clone)?;
        let mut check = self.check(ability)?;
        if let Some(unready) = check.before_start(Some(target))? {
            return Ok(Some(unready));
        }
        let (time, cooldowns) = (check.cast_time()?, check.cooldowns(|cooldown| cooldown.at_start)?);
        let (touched, mut bindings) = (check.touched()?, check.bindings);
        bindings.put(TARGETS, touched);
        cooldowns.into_iter().try_for_each(|(timer, time)| self.put(timer, Prop::Value, time.into()))?;
        let is_cast = time > Num::ZERO;
        self.narrate(|run| run.deed(if is_cast { "begins" } else { "uses" }, ability, &bindings));
        if is_cast {
            let aimed = Some(bindings.get(OTHER)).filter(Value::truthy).unwrap_or_else(|| bindings.get(AIM));
            let errand = Errand {
                action: self.actions().all[ability.action].id.clone(),
                row: ability.row.map(|row| self.state().row(row).id.to_owned()),
                target: (&aimed).into(),
                ..Errand::default()
            };
            self.set_cast(Some((errand, ability)), time)?;
        }
        self.tell(Moment::Start, ability, &aiming(&bindings))?;
        if is_cast { Ok(None) } else { self.go_off(ability, bindings).map(|()| None) }
    }

    /// "Ada uses Jab on Bo".
    fn deed(&self, verb: &str, ability: Ability, bindings: &Bindings) -> String {
        let (label, other) = (self.actions().ability_label(self.state(), ability), bindings.get(OTHER));
        match other.truthy() && other != self.company().name(self.me) {
            true => format!("{} {verb} {label} on {other}", self.name()),
            false => format!("{} {verb} {label}", self.name()),
        }
    }

    fn tell(&mut self, moment: Moment, ability: Ability, given: &[(Slot, Value)]) -> Flow {
        let list = self.actions().all[ability.action].list;
        let signal = list.map_or(Signal::OfAction(moment, ability.action), |list| Signal::OfRow(moment, list));
        self.announce(&signal, ability.row, given).map(drop)
    }

    /// Writes the cast into the agenda and the fields that show it.
    fn set_cast(&mut self, cast: Option<(Errand, Ability)>, time: Num) -> Flow {
        let clock = self.need_clock()?;
        clock.cast_left.map_or(Ok(()), |left| self.put(left.into(), Prop::Value, time.into()))?;
        if let Some(field) = clock.casting {
            let shown = match &cast {
                Some((errand, _)) if self.state().program()[field].kind == FieldKind::Option => {
                    errand.row.as_deref().map(Value::from).unwrap_or_default()
                }
                Some((_, ability)) => self.actions().ability_label(self.state(), *ability).into(),
                None => Value::Blank,
            };
            self.put(field.into(), Prop::Value, shown)?;
        }
        self.actors[self.me].state.set_cast(cast.map(|(errand, _)| errand), &mut self.undo[self.me]);
        Ok(())
    }

    fn go_off(&mut self, ability: Ability, bindings: Bindings) -> Flow {
        let mut check = self.check(ability)?;
        check.bindings = bindings;
        let (costs, cooldowns) = (check.costs()?, check.cooldowns(|cooldown| !cooldown.at_start)?);
        let (given, bindings) = (aiming(&check.bindings), check.bindings);
        for (pool, amount) in costs {
            let rest = BinaryOp::Subtract.apply(self.state().changeable(pool, Prop::Value), amount.into())?;
            self.put(pool, Prop::Value, rest)?;
        }
        cooldowns.into_iter().try_for_each(|(timer, time)| self.put(timer, Prop::Value, time.into()))?;
        self.perform(&mut Frame { action: &self.actions().all[ability.action], bindings })?;
        self.tell(Moment::Finish, ability, &given)
    }

    pub(super) fn cast_left(&self) -> Outcome<Num> {
        self.need_clock()?.cast_left.map_or(Ok(Num::ZERO), |left| self.timer(left.into()))
    }

    /// Has the ability being cast go off, if its time is up.
    pub(super) fn finish_cast(&mut self) -> Flow {
        if self.state().agenda().cast.is_none() || self.cast_left()? > Num::ZERO {
            return Ok(());
        }
        let Some(errand) = self.state().agenda().cast.clone() else { return Ok(()) };
        let Some(ability) = self.ability_of(&errand) else { return self.set_cast(None, Num::ZERO) };
        self.steps = 0;
        let went_off = self.excusing(|run| {
            let target = run.target_of(&errand.target.to_value().unwrap_or_default())?;
            let mut check = run.check(ability)?;
            if let Some(unready) = check.before_finish(target)? {
                return Err(Halt::Stopped(if run.log.is_some() { check.why_not(unready) } else { String::new() }));
            }
            let (touched, mut bindings) = (check.touched()?, check.bindings);
            bindings.put(TARGETS, touched);
            run.set_cast(None, Num::ZERO)?;
            run.narrate(|run| run.deed("finishes", ability, &bindings));
            run.go_off(ability, bindings)
        })?;
        if went_off.is_some() { Ok(()) } else { self.interrupt(Value::Blank).map(drop) }
    }

    /// Says whether there was a cast. To the actions that hear of it, `other` is who broke it off.
    pub(super) fn interrupt(&mut self, by: Value) -> Flow<bool> {
        let Some(errand) = &self.state().agenda().cast else { return Ok(false) };
        let ability = self.ability_of(errand);
        self.set_cast(None, Num::ZERO)?;
        if let Some(ability) = ability {
            self.narrate(|run| {
                format!("{}'s {} is interrupted", run.name(), run.actions().ability_label(run.state(), ability))
            });
            self.excusing(|run| run.tell(Moment::Interrupt, ability, &[(OTHER, by)]))?;
        }
        Ok(true)
    }
}

fn aiming(bindings: &Bindings) -> [(Slot, Value); 3] {
    [TARGETS, AIM, OTHER].map(|slot| (slot, bindings.get(slot)))
}
