//! One run of a scenario, moment by moment. The window and the many runs both go through it.

use std::sync::Arc;

use super::{Encounter, Plan, Progress, conduct::Course, plan::Rules};
use crate::{
    bundle::{Loaded, blame},
    engine::Bindings,
    formula::{Num, Outcome, same_text},
    model::{Diagnostic, Location, TurnOrder},
    play::until_multiple,
};

const MOST_MOMENTS: u32 = 10_000_000;
/// It spreads the seeds of neighbouring runs far apart.
const SEED_STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// A clone goes on exactly as the original would.
#[derive(Clone, Debug)]
pub struct Trial {
    /// It may be read, logged and acted on between steps, but nobody may join or leave.
    pub encounter: Encounter,
    rules: Arc<Rules>,
    start: Arc<Start>,
    courses: Vec<Course>,
    run: u64,
    moments: u32,
    refused: Option<Box<Diagnostic>>,
    ending: Option<Ending>,
}

/// What the runs of one combination have in common.
#[derive(Debug)]
struct Start {
    sides: Vec<String>,
    /// For each actor, the index of its side.
    side_of: Vec<usize>,
    choices: Vec<String>,
    at: Location,
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub time: Num,
    /// An index into [`Trial::sides`].
    pub winner: Option<usize>,
    /// Nothing but the limit ended it.
    pub is_timed_out: bool,
    /// In the order of [`Plan::measures`]. A blank one is not counted.
    pub measures: Box<[Option<f64>]>,
    /// The first line of a script that the game refused.
    pub refused: Option<Box<Diagnostic>>,
}

impl Plan {
    /// A run before its first step. It comes to the same as the run with this index among many.
    pub fn trial(&self, variant: usize, seed: u64, run: u64) -> Loaded<Trial> {
        let mut trial = self.start(variant)?;
        trial.begin(seed, run).map(|()| trial)
    }

    /// A run that goes on from where the actors stand, with their dice. Once time has passed, the present is done with.
    pub fn resume(&self) -> Loaded<Trial> {
        let (mut trial, now) = (self.start(0)?, self.encounter.time());
        if now > Num::ZERO {
            trial.moments = 1;
            for (conduct, course) in self.rules.conducts.iter().zip(&mut trial.courses) {
                blame(&self.at, conduct.pass_over(course, now))?;
            }
        }
        Ok(trial)
    }

    /// What each run of a combination is copied from.
    pub(super) fn start(&self, variant: usize) -> Loaded<Trial> {
        let (encounter, mut sides, mut side_of) = (self.varied(variant)?, Vec::<String>::new(), Vec::new());
        for actor in 0..encounter.actors().len() {
            let side = blame(&self.at, encounter.company(actor).side(actor))?;
            let side = encounter.actors()[actor].state.format(&side, "");
            side_of.push(sides.iter().position(|known| same_text(known, &side)).unwrap_or(sides.len()));
            sides.extend((side_of[actor] == sides.len()).then_some(side));
        }
        Ok(Trial {
            courses: self.rules.conducts.iter().map(|conduct| conduct.course(&encounter)).collect(),
            encounter,
            rules: self.rules.clone(),
            start: Start { sides, side_of, choices: self.choices(variant), at: self.at.clone() }.into(),
            run: 0,
            moments: 0,
            refused: None,
            ending: None,
        })
    }
}

impl Trial {
    pub(super) fn begin(&mut self, seed: u64, run: u64) -> Loaded<()> {
        self.run = run;
        self.encounter.reseed(seed.wrapping_add(run.wrapping_mul(SEED_STRIDE)));
        let placed = self.rules.conducts.iter().try_for_each(|conduct| conduct.take_place(&mut self.encounter));
        placed.map_err(|problem| self.told(problem))
    }

    /// Goes back to the start of which it is a clone.
    pub(super) fn restore(&mut self, start: &Self) {
        self.encounter.restore(&start.encounter);
        self.courses.clone_from(&start.courses);
        (self.moments, self.refused, self.ending) = (start.moments, None, None);
    }

    /// The sides as they were at the start, in the order of their first actors.
    pub fn sides(&self) -> &[String] {
        &self.start.sides
    }

    pub(super) fn side_of(&self, actor: usize) -> usize {
        self.start.side_of[actor]
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// The time at which the next step will stand, unless the run is over.
    pub fn next_time(&mut self) -> Loaded<Option<Num>> {
        let now = self.encounter.time();
        if self.ending.is_some() || self.moments == 0 {
            return Ok(self.ending.is_none().then_some(now));
        }
        let due = self.encounter.next_due().map_err(|refusal| self.told(refusal.placed(&self.start.at)))?;
        let most = blame(&self.start.at, self.longest_wait())?;
        Ok(Some(now + due.map_or(most, |due| due.min(most))))
    }

    /// Lets time pass to the next moment, at which the actors then follow their scripts and priorities.
    pub fn step(&mut self) -> Loaded<()> {
        if self.ending.is_some() { Ok(()) } else { self.moment().map_err(|problem| self.told(problem)) }
    }

    /// Steps to the end, unless it is cancelled.
    pub fn finish(&mut self, progress: &Progress) -> Loaded<Option<Ending>> {
        while self.ending.is_none() && !progress.is_cancelled() {
            self.step()?;
        }
        Ok(self.ending.clone())
    }

    /// Says which run it is, and when.
    fn told(&self, problem: Diagnostic) -> Diagnostic {
        let choices = match &self.start.choices[..] {
            [] => String::new(),
            choices => format!(" of {}", choices.join(", ")),
        };
        let message = format!("run {}{choices}, at time {}: {}", self.run + 1, self.encounter.time(), problem.message);
        Diagnostic { message, ..problem }
    }

    fn longest_wait(&self) -> Outcome<Num> {
        let now = self.encounter.time();
        let end = self.courses.iter().filter_map(Course::next_cue).fold(self.rules.limit, Num::min);
        let wait = (end - now).max(Num::ZERO);
        self.rules.step.map_or(Ok(wait), |step| Ok(wait.min(until_multiple(now, step)?)))
    }

    fn moment(&mut self) -> Loaded<()> {
        if self.moments == MOST_MOMENTS {
            let cause = format!("the run holds more than {MOST_MOMENTS} moments");
            return Err(Diagnostic::error(&self.start.at, cause).hint("lower the `limit`"));
        }
        self.shuffle();
        self.moments += 1;
        if self.moments > 1 {
            let most = blame(&self.start.at, self.longest_wait())?;
            self.encounter.advance(most).map_err(|refusal| refusal.placed(&self.start.at))?;
            if self.is_decided()? {
                return self.end(false);
            }
        }
        let now = self.encounter.time();
        let has_cues = self.courses.iter().filter_map(Course::next_cue).any(|due| due <= now);
        for turn in 0..if has_cues { self.courses.len() } else { 0 } {
            let (actor, was_refused) = (self.encounter.turns()[turn], self.refused.is_some());
            self.rules.conducts[actor].follow_script(
                &mut self.encounter,
                &mut self.courses[actor],
                &mut self.refused,
            )?;
            if let Some(refusal) = self.refused.take_if(|_| !was_refused) {
                self.refused = Some(self.told(*refusal).into());
            }
        }
        if (has_cues || self.moments == 1) && self.is_decided()? {
            return self.end(false);
        }
        if now >= self.rules.limit {
            return self.end(true);
        }
        if self.rules.step.is_none() {
            return Ok(());
        }
        for turn in 0..self.courses.len() {
            let actor = self.encounter.turns()[turn];
            self.rules.conducts[actor].decide(&mut self.encounter, &mut self.courses[actor])?;
        }
        if self.is_decided()? { self.end(false) } else { Ok(()) }
    }

    fn shuffle(&mut self) {
        if self.rules.order == TurnOrder::Shuffled && self.courses.len() > 1 {
            self.encounter.shuffle();
        }
    }

    /// One who is still standing, and whether any of its enemies is too.
    fn standing(&self) -> Loaded<Option<(usize, bool)>> {
        let (company, mut first) = (self.encounter.company(0), None);
        for actor in 0..self.courses.len() {
            if !blame(&self.start.at, company.is_out(actor))? {
                let first = *first.get_or_insert(actor);
                if first != actor && !blame(&self.start.at, company.are_allies(first, actor))? {
                    return Ok(Some((first, true)));
                }
            }
        }
        Ok(first.map(|first| (first, false)))
    }

    fn is_decided(&mut self) -> Loaded<bool> {
        let goes_on = self.standing()?.is_some_and(|(_, is_opposed)| is_opposed || self.start.sides.len() == 1);
        match &self.rules.until {
            Some(until) if goes_on => until.holds(&mut self.encounter, &Bindings::default()),
            _ => Ok(!goes_on),
        }
    }

    fn winner(&mut self) -> Loaded<Option<usize>> {
        if self.start.sides.len() == 1 {
            return Ok(None);
        }
        if self.rules.scores.is_empty() {
            return Ok(self.standing()?.filter(|(_, is_opposed)| !is_opposed).map(|(actor, _)| self.side_of(actor)));
        }
        let scores = self.rules.scores.iter().map(|score| score.number(&mut self.encounter));
        let scores = scores.collect::<Loaded<Vec<_>>>()?;
        let best = scores.iter().max().copied().flatten();
        let mut leaders =
            self.start.side_of.iter().zip(&scores).filter(|(_, score)| score.is_some() && **score == best);
        let first = leaders.next().map(|(side, _)| *side);
        Ok(first.filter(|first| leaders.all(|(side, _)| side == first)))
    }

    fn end(&mut self, is_timed_out: bool) -> Loaded<()> {
        let (time, winner) = (self.encounter.time(), self.winner()?);
        let measured = self.rules.measures.iter().map(|(_, formula)| formula.number(&mut self.encounter));
        let measures = [Ok(Some(time))].into_iter().chain(measured).map(|number| Ok(number?.map(Num::to_f64)));
        let measures = measures.collect::<Loaded<_>>()?;
        self.ending = Some(Ending { time, winner, is_timed_out, measures, refused: self.refused.take() });
        Ok(())
    }
}
