//! One simulation: a scenario, its actors as they start, and the run that is being watched.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use super::{draft::Draft, timeline::Timeline};
use crate::{
    app::tab::TabId,
    bundle::Loaded,
    engine::{Refusal, State},
    formula::{Num, Value},
    model::{Diagnostic, Json, Location, Scenario},
    play::{Attempt, Clock, Progress, Request},
    sim::{Encounter, Plan, ScenarioFile, Trial, actor_of, gather},
};

/// The limit of a run that is to have none.
const NEVER: i64 = 1_000_000_000_000;

pub struct Table {
    pub draft: Draft,
    /// Each run begins with a copy of these.
    pub(super) start: Encounter,
    /// One for each actor.
    pub seats: Vec<Seat>,
    pub timeline: Timeline,
    /// The scenario as many runs would make it, or what is wrong in it.
    pub plan: Loaded<Plan>,
    /// It counts the changes to the scenario.
    pub edition: u64,
    /// Until then, what is changed on a sheet is part of the start.
    pub has_begun: bool,
}

#[derive(Default)]
pub struct Seat {
    /// Its script and priorities are passed over on the table.
    pub is_by_hand: bool,
    /// The open sheet that it is a copy of, and how long that one's change log was.
    pub origin: Option<(TabId, usize)>,
    /// The file that it came from.
    pub path: Option<PathBuf>,
    /// The scenario does not say yet what it starts with.
    pub is_unwritten: bool,
}

pub fn problem_of(refusal: Refusal) -> Diagnostic {
    refusal.placed(&Location::default())
}

/// The plan of the run that is watched. While the scenario has a fault, everyone is played by hand.
fn watched(draft: &Draft, seats: &[Seat], actors: &Encounter) -> Loaded<Plan> {
    let never = Json::from(&Value::from(NEVER));
    let scripted = draft.finished().and_then(|mut file| {
        let scenario = &mut file.scenario;
        (scenario.sweep, scenario.rank_by, scenario.runs) = Default::default();
        if draft.file.scenario.limit.is_null() {
            scenario.limit = never.clone();
        }
        for (actor, _) in scenario.actors.iter_mut().zip(seats).filter(|(_, seat)| seat.is_by_hand) {
            (actor.value.script, actor.value.priorities) = Default::default();
        }
        Plan::with_actors(&file, actors.clone(), Vec::new())
    });
    scripted.or_else(|_| {
        let specs = seats.iter().map(|_| Default::default()).collect();
        let bare = Scenario { actors: specs, limit: never, ..Scenario::default() };
        Plan::with_actors(&ScenarioFile::new(bare), actors.clone(), Vec::new())
    })
}

fn first_run(draft: &Draft, seats: &[Seat], start: &Encounter) -> Loaded<Trial> {
    watched(draft, seats, start)?.trial(0, draft.file.scenario.seed.unwrap_or_else(rand::random), 0)
}

fn plan_of(draft: &Draft, start: &Encounter) -> Loaded<Plan> {
    Plan::with_actors(&draft.finished()?, start.clone(), Vec::new())
}

impl Table {
    pub fn new(draft: Draft, start: Encounter, seats: Vec<Seat>) -> Loaded<Self> {
        let timeline = Timeline::new(first_run(&draft, &seats, &start)?);
        Ok(Self { plan: plan_of(&draft, &start), draft, start, seats, timeline, edition: 0, has_begun: false })
    }

    /// With what is amiss in the file.
    pub fn open(path: &Path) -> Loaded<(Self, Vec<Diagnostic>)> {
        let file = ScenarioFile::open(path)?;
        let mut warnings = file.warnings.clone();
        let start = gather(&file, &mut warnings)?;
        let seats = start.actors().iter().map(|_| Seat::default()).collect();
        Ok((Self::new(Draft::new(file), start, seats)?, warnings))
    }

    /// Returns what the file could not take.
    pub fn save(&mut self, path: &Path) -> Loaded<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for ((spec, seat), actor) in
            self.draft.file.scenario.actors.iter_mut().zip(&self.seats).zip(self.start.actors())
        {
            let (spec, own) = (&mut spec.value, actor_of(&actor.name, &actor.state, seat.path.as_deref())?);
            if seat.is_unwritten && own.content.is_null() {
                spec.sheet = own.sheet.or(spec.sheet.take());
                let cause = format!("the scenario names the file of {}, and not what was changed since", actor.name);
                let hint = "only that file has its template: save the changes in it";
                warnings.push(Diagnostic::warning(&Location::default(), cause).hint(hint));
            } else if seat.is_unwritten {
                (spec.content, spec.sheet, spec.set, spec.side) = (own.content, None, Json::default(), None);
            }
        }
        self.draft.save(path).map(|()| warnings)
    }

    pub fn now(&self) -> &Encounter {
        &self.timeline.now.encounter
    }

    pub fn state(&self, actor: usize) -> &State {
        &self.now().actors()[actor].state
    }

    pub fn name(&self, actor: usize) -> &str {
        &self.now().actors()[actor].name
    }

    pub fn clock(&self) -> Option<&Clock> {
        (0..self.seats.len()).find_map(|actor| self.now().actions(actor).clock())
    }

    pub fn step(&self) -> Num {
        self.clock().map_or(Num::ONE, |clock| clock.step)
    }

    pub fn span(&self, time: Num) -> String {
        self.clock().map_or_else(|| time.to_string(), |clock| clock.span(time.round(2)))
    }

    pub fn has_orders(&self, actor: usize) -> bool {
        let spec = &self.draft.file.scenario.actors[actor];
        !spec.priorities.is_empty() || !spec.script.is_empty()
    }

    /// Takes in a change to the scenario or its start. The run goes on by it.
    pub fn revise(&mut self) -> Loaded<()> {
        self.replan();
        if self.has_begun { self.catch_up() } else { self.reset() }
    }

    pub(super) fn replan(&mut self) {
        self.edition += 1;
        self.plan = plan_of(&self.draft, &self.start);
    }

    pub(super) fn resumed(&self, actors: &Encounter) -> Loaded<Trial> {
        watched(&self.draft, &self.seats, actors)?.resume()
    }

    /// Has the run go by the scenario and the seats as they are now.
    pub fn catch_up(&mut self) -> Loaded<()> {
        self.resumed(self.now()).map(|trial| self.timeline.change_rules(trial))
    }

    pub fn rewind(&mut self, index: usize) -> Loaded<()> {
        if !self.timeline.rewind(index) {
            self.timeline.now = self.resumed(self.now())?;
        }
        Ok(())
    }

    pub fn reset(&mut self) -> Loaded<()> {
        self.timeline.restart(first_run(&self.draft, &self.seats, &self.start)?);
        self.has_begun = false;
        Ok(())
    }

    /// Puts the first of a combination's many runs on the table.
    pub fn watch(&mut self, variant: usize, seed: u64) -> Loaded<()> {
        self.timeline.restart(self.plan.as_ref().map_err(Clone::clone)?.trial(variant, seed, 0)?);
        self.seats.iter_mut().for_each(|seat| seat.is_by_hand = false);
        self.has_begun = true;
        Ok(())
    }

    /// Nothing has changed unless it is done. The same attempt meets the same dice.
    pub fn attempt(&mut self, actor: usize, attempt: &Attempt) -> Result<Progress, Refusal> {
        let mut after = self.now().clone();
        let progress = after.attend(actor, attempt)?;
        if matches!(progress, Progress::Asks(..)) {
            return Ok(progress);
        }
        if self.has_only_waited(&after) {
            // The scripts then have their turns in that time.
            return Ok(self.advance(after.time(), None).map(|()| progress)?);
        }
        let [from, to] = [self.now(), &after].map(|it| it.company(actor).position(actor).ok());
        self.has_begun |= after.time() > Num::ZERO || !matches!(attempt.request, Request::Edit(_) | Request::Place(_));
        if self.has_begun {
            self.timeline.now.encounter = after;
            self.timeline.record();
            return Ok(progress);
        }
        if let Some(point) = to.filter(|_| from != to) {
            let place = [point.x, point.y].map(|number| Json::from(&Value::from(number)));
            self.draft.file.scenario.actors[actor].value.place = place.to_vec();
        }
        self.seats[actor].is_unwritten |= matches!(attempt.request, Request::Edit(_));
        self.start = after.clone();
        self.start.keep_log(false);
        self.replan();
        self.timeline.restart(self.resumed(&after)?);
        Ok(progress)
    }

    /// Whether nothing but the passing of time lies between the present and these.
    fn has_only_waited(&self, after: &Encounter) -> bool {
        let (mut waited, time) = (self.now().clone(), after.time() - self.now().time());
        let mut sheets = (0..self.seats.len()).map(|actor| after.actors()[actor].state.content());
        time > Num::ZERO
            && waited.wait(time).is_ok()
            && waited.log() == after.log()
            && waited.actors().iter().all(|actor| Some(actor.state.content()) == sheets.next())
    }

    /// When something next happens, if anything ever does.
    pub fn next_event(&mut self) -> Loaded<Option<Num>> {
        let (step, trial) = (self.step(), &mut self.timeline.now);
        let now = trial.encounter.time();
        let next = match trial.next_time()? {
            Some(next) => Some(if next > now { next } else { now + step }),
            None => trial.encounter.next_due().map_err(problem_of)?.map(|wait| now + wait),
        };
        Ok(next.filter(|next| *next < NEVER.into()))
    }

    /// Lets time pass until `goal`, the run's end or the deadline. After its end, time passes with no scripts.
    pub fn advance(&mut self, goal: Num, deadline: Option<Instant>) -> Loaded<()> {
        let was_over = self.timeline.now.ending().is_some();
        self.has_begun = true;
        let outcome = loop {
            let trial = &mut self.timeline.now;
            let outcome = trial.next_time().and_then(|next| match next {
                Some(next) if next <= goal => trial.step(),
                _ => trial.encounter.advance(goal - trial.encounter.time()).map_err(problem_of),
            });
            let is_there = trial.encounter.time() >= goal || trial.ending().is_some() != was_over;
            if is_there || outcome.is_err() || deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break outcome;
            }
            self.timeline.sample();
        };
        self.timeline.record();
        outcome
    }
}
