//! Letting time pass: from one due moment straight to the next.

use smallvec::SmallVec;

use super::{Cargo, Clock, Listener, Signal};
use crate::{
    engine::{FieldId, Place, Prop, State, Undo},
    formula::{Fault, Num, Outcome, RowId, Value},
    limits::MOST_WAIT_MOMENTS,
    model::Errand,
    play::{halt::Flow, run::Run},
};

type Tick = (usize, Listener, Option<RowId>, Num);

/// What is running on all sheets. Each item starts with its actor.
#[derive(Default)]
struct Outlook {
    /// How long it is until something is due.
    next: Option<Num>,
    /// The clocks and the ages of effects, with what they show.
    rising: SmallVec<[(usize, Place, Num); 4]>,
    timers: SmallVec<[(usize, Place, Num); 16]>,
    /// The periodic actions, with how long it is until each is due.
    ticks: SmallVec<[Tick; 4]>,
    has_errands: bool,
}

impl Outlook {
    fn expect(&mut self, wait: Num) {
        self.next = Some(self.next.map_or(wait, |next| next.min(wait)));
    }
}

/// How long it is from `time` to the next multiple of `period`.
pub fn until_multiple(time: Num, period: Num) -> Outcome<Num> {
    match time.to_integer().zip(period.to_integer()) {
        Some((time, period)) => Ok((period - time.rem_euclid(period)).into()),
        None => Ok(period - time.remainder(period)?),
    }
}

/// A time such as the root of 2, to six decimals. Sums of inexact times would never quite reach a due moment.
#[inline]
fn exactly(time: Num) -> Num {
    if time.is_exact() { time } else { time.round(6) }
}

fn due_time(errand: &Errand) -> Outcome<Num> {
    errand.due.to_value().unwrap_or_default().number().map(exactly)
}

/// Calls `visit` with the field, or with the column in each active row.
fn each_place(state: &State, field: FieldId, mut visit: impl FnMut(Place) -> Outcome<()>) -> Outcome<()> {
    let Some(list) = state.program()[field].list else { return visit(field.into()) };
    state.active_rows(list)?.items().iter().try_for_each(|row| visit(Place { field, row: row.as_row() }))
}

impl<'a> Run<'a> {
    pub(in crate::play) fn need_clock(&self) -> Outcome<&'a Clock> {
        let hint = "give its behaviour a `clock`";
        self.actions().time.clock.as_ref().ok_or_else(|| Fault::new("this template keeps no clock").hint(hint))
    }

    pub(super) fn now(&self, clock: &Clock) -> Outcome<Num> {
        self.timer(clock.field.into())
    }

    /// What a counting field holds. Modifiers are left out, lest they be written into it.
    #[inline]
    pub(super) fn timer(&self, place: Place) -> Outcome<Num> {
        self.state().changeable_number(place).map(exactly)
    }

    pub(in crate::play) fn wait(&mut self, time: Num) -> Flow {
        self.in_time(exactly(time), Self::pass)
    }

    /// Goes on to the next moment at which something is due, but by so much at most.
    pub(in crate::play) fn advance(&mut self, most: Num) -> Flow {
        self.in_time(most, |run, most| run.next_moment(most, &mut Outlook::default()).map(drop))
    }

    /// Returns how much time has passed.
    fn next_moment(&mut self, most: Num, outlook: &mut Outlook) -> Flow<Num> {
        self.look_ahead(outlook)?;
        let span = outlook.next.map_or(most, |next| next.min(most));
        self.moment(span, outlook).map(|()| span)
    }

    fn in_time(&mut self, time: Num, pass: impl FnOnce(&mut Self, Num) -> Flow) -> Flow {
        if self.scripts.iter().all(|actions| actions.time.clock.is_none()) {
            self.need_clock()?;
        }
        if time < Num::ZERO {
            return Err(Fault::new("time cannot run backwards").into());
        }
        if self.is_in_time {
            return Err(Fault::new("what time starts cannot `wait`").hint("use `do` with `after`").into());
        }
        let before = (self.anyway, self.steps);
        (self.is_in_time, self.anyway) = (true, true);
        let result = pass(self, time);
        (self.is_in_time, (self.anyway, self.steps)) = (false, before);
        result
    }

    fn pass(&mut self, mut left: Num) -> Flow {
        let mut outlook = Outlook::default();
        for _ in 0..=MOST_WAIT_MOMENTS {
            if left <= Num::ZERO {
                return Ok(());
            }
            left = left - self.next_moment(left, &mut outlook)?;
            if !self.keeps_undo && self.depth == 0 {
                self.undo.iter_mut().for_each(Undo::clear);
                self.settled = (self.time, self.logged());
            }
        }
        Err(Fault::new(format!("this wait holds more than {MOST_WAIT_MOMENTS} moments")).hint("wait in parts").into())
    }

    /// How long it is until something is due, if anything ever is.
    pub(in crate::play) fn next_due(&mut self) -> Flow<Option<Num>> {
        let mut outlook = Outlook::default();
        self.look_ahead(&mut outlook).map(|()| outlook.next)
    }

    fn look_ahead(&mut self, outlook: &mut Outlook) -> Flow {
        (outlook.next, outlook.has_errands) = (None, false);
        outlook.rising.clear();
        outlook.timers.clear();
        outlook.ticks.clear();
        self.introduce();
        self.each_actor(|run, clock| Ok(run.look_at_sheet(clock, outlook)?))
    }

    /// Time passes by a sheet without a clock.
    fn each_actor(&mut self, mut work: impl FnMut(&mut Self, &'a Clock) -> Flow) -> Flow {
        let scripts = self.scripts;
        let mut clocks = self.turns.iter().filter_map(|&actor| Some((actor, scripts[actor].time.clock.as_ref()?)));
        clocks.try_for_each(|(actor, clock)| self.as_actor(actor, |run| work(run, clock)))
    }

    fn look_at_sheet(&self, clock: &Clock, outlook: &mut Outlook) -> Outcome<()> {
        let (me, state, now) = (self.me, self.state(), self.now(clock)?);
        outlook.rising.push((me, clock.field.into(), now));
        for age in self.actions().time.effects.iter().filter_map(|effects| effects.age) {
            each_place(state, age, |place| self.timer(place).map(|age| outlook.rising.push((me, place, age))))?;
        }
        for &timer in &clock.timers {
            each_place(state, timer, |place| {
                let left = self.timer(place)?;
                if left > Num::ZERO {
                    outlook.timers.push((me, place, left));
                    outlook.expect(left);
                }
                Ok(())
            })?;
        }
        self.look_at_periods(now, outlook)?;
        let agenda = state.agenda();
        for errand in &agenda.later {
            // One that is due already waits for the next stride, so that time always goes on.
            let wait = due_time(errand)? - now;
            outlook.expect(if wait > Num::ZERO { wait } else { until_multiple(now, clock.step)? });
        }
        let is_cast_due = agenda.cast.is_some() && self.cast_left()? <= Num::ZERO;
        if is_cast_due || !agenda.heading.is_null() {
            outlook.expect(until_multiple(now, clock.step)?);
        }
        outlook.has_errands |= agenda.cast.is_some() || !agenda.later.is_empty() || !agenda.heading.is_null();
        Ok(())
    }

    fn look_at_periods(&self, now: Num, outlook: &mut Outlook) -> Outcome<()> {
        let (state, actions) = (self.state(), self.actions());
        for (listener, period) in &actions.time.periodic {
            let action = &actions.all[listener.action];
            let rows = action.list.map(|list| state.active_rows(list)).transpose()?;
            let age = action.list.and_then(|list| actions.time.effect_list(list)?.age);
            for row in rows.as_ref().map_or(&[Value::Blank][..], Value::items).iter().map(Value::as_row) {
                if row.is_some_and(|row| !action.is_for(state, row)) {
                    continue;
                }
                let bindings = action.bindings(state, row.map(|row| state.row_place(row)));
                let period = self.company().value(period, &bindings).and_then(|period| period.number());
                let period = period.map(exactly).map_err(|fault| action.blame(fault))?;
                if period > Num::ZERO {
                    let time = age.map_or(Ok(now), |field| self.timer(Place { field, row }))?;
                    let wait = until_multiple(time, period)?;
                    outlook.ticks.push((self.me, *listener, row, wait));
                    outlook.expect(wait);
                }
            }
        }
        Ok(())
    }

    /// Goes on by `span`, and does what is due then, in the order that `docs/time.md` promises.
    fn moment(&mut self, span: Num, outlook: &mut Outlook) -> Flow {
        self.time = self.time + span;
        let rising = outlook.rising.iter().map(|&(actor, place, shown)| (actor, place, shown + span));
        let falling = outlook.timers.iter().map(|&(actor, place, left)| (actor, place, left - span));
        for (actor, place, number) in rising.chain(falling) {
            self.as_actor(actor, |run| run.put(place, Prop::Value, number.into()))?;
        }
        if outlook.has_errands {
            self.stride_all(span)?;
        }

        outlook.ticks.retain(|(.., wait)| *wait == span);
        outlook.ticks.sort_by_key(|(_, listener, ..)| listener.order);
        // An effect whose time is just up stays for all of its last ticks.
        self.is_ticking = true;
        let ticked = outlook.ticks.iter().try_for_each(|&(actor, listener, row, _)| {
            self.as_actor(actor, |run| {
                run.by_itself(|run| run.hear(listener.action, row, &[], &mut Cargo::default()).map(drop))
            })
        });
        self.is_ticking = false;
        ticked?;

        self.by_itself(Self::sweep)?;
        let mut any = outlook.has_errands;
        for &(actor, place, _) in outlook.timers.iter().filter(|(.., left)| *left == span) {
            let signal = Signal::Timeout(place.field);
            if !self.scripts[actor].time.listeners(&signal).is_empty() {
                any = true;
                self.as_actor(actor, |run| run.by_itself(|run| run.announce(&signal, place.row, &[]).map(drop)))?;
            }
        }
        if outlook.has_errands {
            self.each_actor(Self::run_errands)?;
            self.each_actor(|run, _| run.finish_cast())?;
        }
        if any { self.by_itself(Self::sweep) } else { Ok(()) }
    }

    fn run_errands(&mut self, clock: &Clock) -> Flow {
        if self.state().agenda().later.is_empty() {
            return Ok(());
        }
        let now = self.now(clock)?;
        let is_due = |errand: &Errand| due_time(errand).is_ok_and(|due| due <= now);
        let due = self.actors[self.me].state.take_delayed(is_due, &mut self.undo[self.me]);
        due.iter().try_for_each(|errand| self.by_itself(|run| run.run_errand(errand)))
    }

    /// What time starts has its own allowance of steps, and can stop only itself.
    pub(super) fn by_itself(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.steps = 0;
        self.excusing(work).map(drop)
    }
}
