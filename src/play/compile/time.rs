//! Compiling the clock, the events, the lists of effects, and what listens for them.

use super::Compiler;
use crate::{
    bundle::{Loaded, blame},
    engine::{FieldId, Name, Stance, not_among},
    formula::{Fault, Num, check_id, same_text},
    model::{
        AbilitySpec, ClockSpec, Diagnostic, EffectsSpec, EventSpec, FieldKind, Json, Location, Member, Sourced,
        ValueType,
    },
    play::time::{AbilityRules, Clock, Cooldown, EffectList, Moment, Signal, Values},
};

/// What an item of `on` listens for, if that is no deed of the player's.
pub(super) enum Cue<'a> {
    Every(&'a Json),
    Signals(Vec<Signal>),
}

impl Compiler<'_> {
    /// All but the listeners, which come with the actions.
    pub(super) fn time(&mut self) {
        let (program, behaviour) = (self.program, &self.program.template.behaviour);
        self.time.clock = behaviour.clock.as_ref().and_then(|spec| {
            let clock = self.clock(spec);
            self.report(clock)
        });
        for spec in &behaviour.events {
            let values = self.plain_values(&spec.values);
            self.report(blame(&spec.id.at, check_id(&spec.id)));
            if self.event(&spec.id).is_ok() {
                self.problems.push(Diagnostic::error(&spec.id.at, format!("two events have the id `{}`", *spec.id)));
            }
            self.time.events.push((Name::new(&spec.id), values));
        }
        for spec in &behaviour.effects {
            let Some(effects) = self.report(self.effect_list(spec)) else { continue };
            if let Some(clock) = &mut self.time.clock {
                clock.timers.extend(effects.left.filter(|left| !clock.timers.contains(left)));
            }
            self.time.effects.push(effects);
        }
        let spec = &behaviour.encounter;
        let mut field = |id: &Option<Sourced<String>>| self.report(self.field(id.as_ref()?));
        let (speed, side, out) = (field(&spec.speed), field(&spec.side), field(&spec.out));
        let mut coordinate = |id: &Option<Sourced<String>>| self.report(self.number_field(id.as_ref()?));
        let (x, y) = (coordinate(&spec.x), coordinate(&spec.y));
        let others = spec.others.as_ref().and_then(|id| {
            let not_linked =
                || Fault::new(format!("`{}` is no linked list", id.value)).hint(r#"give it "linked": true"#);
            let list = program.list(id).and_then(|list| program[list].linked.then_some(list).ok_or_else(not_linked));
            self.report(blame(&id.at, list))
        });
        self.time.stance = Stance { x, y, speed, side, out, others };
    }

    pub(super) fn field(&self, id: &Sourced<String>) -> Loaded<FieldId> {
        let field = blame(&id.at, self.program.require(id))?;
        Ok(self.program[field].stands_for().filter(|&behind| self.program[behind].list.is_none()).unwrap_or(field))
    }

    fn number_field(&self, id: &Sourced<String>) -> Loaded<FieldId> {
        self.countable(self.field(id)?, &id.at)
    }

    /// Time writes into it, so it must be one that a number can be typed in.
    fn countable(&self, id: FieldId, place: &Location) -> Loaded<FieldId> {
        let field = &self.program[id];
        let is_number = matches!(field.value_type, Some(ValueType::Number | ValueType::Integer));
        if is_number && matches!(field.kind, FieldKind::Basic | FieldKind::Counter) {
            return Ok(id);
        }
        Err(Diagnostic::error(place, format!("time cannot count in `{}`", field.id))
            .hint("make it a basic number or a counter"))
    }

    fn clock(&mut self, spec: &ClockSpec) -> Loaded<Clock> {
        let step = spec.step.as_ref().map_or(Ok(Num::ONE), |step| {
            let number = step.to_value().and_then(|step| step.number().ok()).filter(|step| *step > Num::ZERO);
            number.ok_or_else(|| Diagnostic::error(&step.at, "expected a number above 0"))
        })?;
        let cast_left = spec.cast_left.as_ref().map(|id| self.number_field(id)).transpose()?;
        let (field, mut timers) = (self.number_field(&spec.field)?, Vec::from_iter(cast_left));
        for path in &spec.timers {
            for timer in self.report(blame(&path.at, self.program.fields_named(path))).unwrap_or_default() {
                if timer == field {
                    self.problems.push(Diagnostic::error(&path.at, "the clock itself cannot count down"));
                } else if !timers.contains(&timer) {
                    timers.extend(self.report(self.countable(timer, &path.at)));
                }
            }
        }
        let casting = spec.casting.as_ref().map(|id| self.field(id)).transpose()?;
        let unit = spec.unit.clone().unwrap_or_else(|| "second".to_owned());
        Ok(Clock { field, unit, step, cast_left, casting, timers })
    }

    fn effect_list(&self, spec: &EffectsSpec) -> Loaded<EffectList> {
        let list = blame(&spec.id.at, self.program.list(&spec.id))?;
        let column = |id: &Sourced<String>| blame(&id.at, self.program.stored_column(list, id));
        let number =
            |id: &Option<Sourced<String>>| id.as_ref().map(|id| self.countable(column(id)?, &id.at)).transpose();
        Ok(EffectList {
            list,
            left: number(&spec.left)?,
            charges: number(&spec.charges)?,
            age: number(&spec.age)?,
            caster: spec.caster.as_ref().map(column).transpose()?,
            again: spec.again,
            keep: spec.keep,
        })
    }

    /// Names with plain defaults.
    pub(super) fn plain_values(&mut self, object: &Json) -> Values {
        self.report(expect_object(object));
        let value = |member: &Member| {
            let plain = || Diagnostic::error(&member.value.at, "a default is a number, text, or true or false");
            let value =
                blame(&member.key.at, check_id(&member.key)).and_then(|()| member.value.to_value().ok_or_else(plain));
            Some((Name::new(&member.key), self.report(value)?))
        };
        object.members().iter().filter_map(value).collect()
    }

    pub(super) fn event(&self, id: &Sourced<String>) -> Loaded<&(Name, Values)> {
        let known = self.time.events.iter();
        let found = known.clone().find(|(name, _)| same_text(name, id));
        blame(&id.at, found.ok_or_else(|| not_among(id, "events", known.map(|(name, _)| &**name))))
    }

    pub(super) fn need_clock(&self, place: &Location) -> Loaded<&Clock> {
        let lacks = || Diagnostic::error(place, "this needs a clock").hint("give the behaviour a `clock`");
        self.time.clock.as_ref().ok_or_else(lacks)
    }

    /// `None` if the item names none of these.
    pub(super) fn cue<'s>(&self, spec: &'s Sourced<EventSpec>) -> Option<Loaded<Cue<'s>>> {
        let moments = [
            (Moment::Gain, &spec.gain),
            (Moment::Expire, &spec.expire),
            (Moment::Dispel, &spec.dispel),
            (Moment::Start, &spec.start),
            (Moment::Finish, &spec.finish),
            (Moment::Interrupt, &spec.interrupt),
        ];
        let one = |signal: Loaded<Signal>| signal.map(|signal| Cue::Signals(vec![signal]));
        let event = |id| self.event(id).map(|(name, _)| name.clone());
        let others = [
            spec.every.as_ref().map(|period| self.need_clock(&period.at).map(|_| Cue::Every(period))),
            spec.timeout.as_ref().map(|path| self.timeouts(path).map(Cue::Signals)),
            spec.event.as_ref().map(|id| one(event(id).map(Signal::Received))),
            spec.sent.as_ref().map(|id| one(event(id).map(Signal::Sent))),
        ];
        let moments = moments.into_iter().map(|(moment, id)| Some(one(self.moment(moment, id.as_ref()?))));
        let mut cues = others.into_iter().chain(moments).flatten();
        let first = cues.next()?;
        let is_alone = cues.next().is_none() && super::deeds(spec).next().is_none();
        Some(if is_alone { first } else { Err(super::not_one_event(&spec.at)) })
    }

    fn timeouts(&self, path: &Sourced<String>) -> Loaded<Vec<Signal>> {
        let fields = blame(&path.at, self.program.fields_named(path))?;
        fields.into_iter().map(|field| self.timer(field, &path.at).map(|()| Signal::Timeout(field))).collect()
    }

    fn timer(&self, field: FieldId, place: &Location) -> Loaded<()> {
        if self.need_clock(place)?.timers.contains(&field) {
            return Ok(());
        }
        Err(Diagnostic::error(place, format!("`{}` is no timer", self.program[field].id))
            .hint("list it in the clock's `timers`"))
    }

    fn moment(&self, moment: Moment, id: &Sourced<String>) -> Loaded<Signal> {
        let program = self.program;
        if matches!(moment, Moment::Gain | Moment::Expire | Moment::Dispel) {
            let lists = self.time.effects.iter().map(|effects| &*program[effects.list].id);
            let list = program.list(id).ok().filter(|&list| self.time.effect_list(list).is_some());
            return blame(
                &id.at,
                list.map(|list| Signal::OfRow(moment, list)).ok_or_else(|| not_among(id, "lists of effects", lists)),
            );
        }
        let actions = program.template.behaviour.actions.iter().enumerate();
        let abilities = actions.filter(|(_, action)| action.ability.is_some());
        let named =
            abilities.map(|(index, action)| (index, action, action.list.as_ref().unwrap_or(&action.id).as_str()));
        let signal = match named.clone().find(|(.., name)| same_text(name, id)) {
            Some((_, action, _)) if action.list.is_some() => program.list(id).map(|list| Signal::OfRow(moment, list)),
            Some((index, ..)) => Ok(Signal::OfAction(moment, index)),
            None => Err(not_among(id, "abilities or their lists", named.map(|(.., name)| name))),
        };
        blame(&id.at, signal)
    }

    pub(super) fn ability(&mut self, spec: &AbilitySpec) -> Loaded<AbilityRules> {
        if let Some(time) = &spec.cast_time
            && self.need_clock(&time.at)?.cast_left.is_none()
        {
            return Err(Diagnostic::error(&time.at, "a cast needs a field for its time left")
                .hint("name it in the clock's `cast_left`"));
        }
        let (mut needs, mut costs, mut cooldowns) = (Vec::new(), Vec::new(), Vec::new());
        for need in &spec.needs {
            let syntax = need.when.as_text().and_then(|text| crate::formula::parse(text).ok());
            let reads_target = syntax.is_some_and(|syntax| syntax.names("other") || syntax.names("aim"));
            needs.push((self.formula(&need.when), self.text(&need.reason)?, reads_target));
        }
        for cost in &spec.costs {
            costs.push((self.cells(&cost.pay)?, self.formula(&cost.amount)));
        }
        for cooldown in &spec.cooldowns {
            let timer = self.cells(&cooldown.timer)?;
            timer.field().map_or(Ok(()), |field| self.timer(field, &cooldown.timer.at))?;
            cooldowns.push(Cooldown { timer, time: self.formula(&cooldown.time), at_start: cooldown.at_start });
        }
        let [cast_time, aim, range, area, touches] =
            [&spec.cast_time, &spec.aim, &spec.range, &spec.area, &spec.touches]
                .map(|json| self.optional(json.as_ref()));
        Ok(AbilityRules { needs, costs, cooldowns, cast_time, aim, range, area, touches })
    }
}

pub(super) fn expect_object(json: &Json) -> Loaded<()> {
    let is_object = json.is_null() || matches!(json.kind, crate::model::JsonKind::Object(_));
    if is_object { Ok(()) } else { Err(Diagnostic::error(&json.at, "expected an object from name to value")) }
}
