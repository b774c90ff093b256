//! What has happened on the table: moments to go back to, the log, and the plotted lines.

use std::collections::VecDeque;

use crate::{
    engine::StepFormula,
    formula::{Fault, Num, Outcome},
    play::Entry,
    sim::{Encounter, Trial},
};

/// How many copies of sheets are kept in all, whatever the number of actors.
const MOST_SHEETS: usize = 400;
const FEWEST_MOMENTS: usize = 8;
const MOST_ENTRIES: usize = 10_000;
const MOST_POINTS: usize = 2_000;

pub struct Timeline {
    /// It may be changed, and then [`Self::record`] must follow.
    pub now: Trial,
    moments: Vec<Moment>,
    /// The moment that `now` started from. Those after it stay until something else happens.
    index: usize,
    log: VecDeque<Entry>,
    /// How many entries have gone from the front of the log.
    dropped: usize,
    pub traces: Vec<Trace>,
}

struct Moment {
    trial: Trial,
    /// It goes by the scenario as that is now.
    is_current: bool,
    /// How many entries there had been by then.
    logged: usize,
}

/// One actor's formula over time.
pub struct Trace {
    pub actor: String,
    pub text: String,
    pub points: Vec<[f64; 2]>,
    formula: StepFormula,
}

impl Trace {
    /// A blank leaves no point, and neither does a formula that fails just now.
    fn sample(&mut self, encounter: &Encounter) {
        let time = encounter.time().to_f64();
        self.points.truncate(self.points.partition_point(|[at, _]| *at < time));
        let value = encounter.find(&self.actor).and_then(|actor| encounter.value(actor, &self.formula));
        let number = value.ok().filter(|value| !value.is_blank()).and_then(|value| value.number().ok());
        self.points.extend(number.map(|number| [time, number.to_f64()]));
        if self.points.len() > MOST_POINTS {
            let (least, mut last) = ((time - self.points[0][0]) * 2.0 / MOST_POINTS as f64, f64::NEG_INFINITY);
            self.points.retain(|&[at, _]| (at - last >= least || at == time).then(|| last = at).is_some());
        }
    }
}

impl Timeline {
    pub fn new(now: Trial) -> Self {
        let (moments, log, traces) = Default::default();
        let mut timeline = Self { now, moments, index: 0, log, dropped: 0, traces };
        timeline.record();
        timeline
    }

    /// Starts afresh, and plots what was plotted.
    pub fn restart(&mut self, now: Trial) {
        for trace in std::mem::replace(self, Self::new(now)).traces {
            // Its actor may have gone.
            let _ = self.now.encounter.find(&trace.actor).and_then(|actor| self.trace(actor, &trace.text));
        }
    }

    /// Goes on with other actors, and so with no way back.
    pub fn go_on_with(&mut self, now: Trial) {
        self.now = now;
        self.traces.retain(|trace| self.now.encounter.find(&trace.actor).is_ok());
        self.record();
        self.moments.drain(..self.index);
        self.index = 0;
    }

    /// Gives each plotted line a point for the present.
    pub fn sample(&mut self) {
        self.traces.iter_mut().for_each(|trace| trace.sample(&self.now.encounter));
    }

    /// Keeps the present, in place of any future that was rewound.
    pub fn record(&mut self) {
        self.log.truncate(self.logged());
        self.moments.truncate(self.index + 1);
        self.log.extend(self.now.encounter.take_log());
        self.now.encounter.keep_log(true);
        self.dropped += self.log.drain(..self.log.len().saturating_sub(MOST_ENTRIES)).count();
        self.sample();
        let logged = self.dropped + self.log.len();
        self.moments.push(Moment { trial: self.now.clone(), is_current: true, logged });
        self.thin();
        self.index = self.moments.len() - 1;
    }

    /// Drops the moment that is least missed. The first and the latest few stay.
    fn thin(&mut self) {
        let most = (MOST_SHEETS / self.now.encounter.actors().len().max(1)).max(FEWEST_MOMENTS);
        let time = |index: usize| self.moments[index].trial.encounter.time();
        if self.moments.len() > most
            && let Some(index) = (1..most - most / 4).min_by_key(|&index| time(index + 1) - time(index - 1))
        {
            self.moments.remove(index);
        }
    }

    /// The same sheets at the same time, under a changed scenario.
    pub fn change_rules(&mut self, now: Trial) {
        self.now = now;
        self.moments.iter_mut().for_each(|moment| moment.is_current = false);
    }

    /// False if the scenario has changed since.
    pub fn rewind(&mut self, index: usize) -> bool {
        self.index = index.min(self.last());
        let moment = &self.moments[self.index];
        self.now = moment.trial.clone();
        moment.is_current
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn last(&self) -> usize {
        self.moments.len() - 1
    }

    pub fn latest_time(&self) -> Num {
        self.moments[self.last()].trial.encounter.time()
    }

    /// How much of the log is in the past.
    pub fn logged(&self) -> usize {
        self.moments.get(self.index).map_or(0, |moment| moment.logged.saturating_sub(self.dropped))
    }

    pub fn entry(&self, index: usize) -> &Entry {
        &self.log[index]
    }

    /// Plots a formula from now on, and at the moments that are kept.
    pub fn trace(&mut self, actor: usize, text: &str) -> Outcome<()> {
        let encounter = &self.now.encounter;
        let (name, formula) = (encounter.actors()[actor].name.to_string(), encounter.compile(actor, text)?);
        encounter.value(actor, &formula)?.checked()?.number()?;
        if self.traces.iter().any(|trace| trace.actor == name && trace.text == text) {
            return Err(Fault::new(format!("`{text}` of {name} is plotted already")));
        }
        let mut trace = Trace { actor: name, text: text.to_owned(), points: Vec::new(), formula };
        self.moments.iter().for_each(|moment| trace.sample(&moment.trial.encounter));
        self.traces.push(trace);
        Ok(())
    }
}
