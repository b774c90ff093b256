//! The sheets that a run can reach, and starting a run on them.

use std::{ops::Deref, sync::Arc};

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::{
    Ability, Actions, Attempt, Done, Message, Progress, Reach, Request, Target, Unready,
    halt::{Flow, Halt},
    run::Run,
    time::Check,
};
use crate::{
    engine::{Actor, Company, Edit, Refusal, State, StepFormula, Undo},
    formula::{Fault, Num, Outcome, same_text},
};

/// How often sheets that read each other are told of each other's changes, in a row.
const MOST_PASSES: usize = 4;

/// Actors, known by their index.
#[derive(Clone, Debug)]
pub struct Troupe<A = Arc<Actions>> {
    actors: Vec<Actor>,
    /// Those of each actor's template. They are apart from the actors, to be read while those change.
    scripts: Vec<A>,
    /// For each actor, the undoing of the request under way.
    undo: Vec<Undo>,
    /// For each actor, the revision of its sheet that the others know.
    told: Vec<Option<u64>>,
    /// For each actor, the revision of its sheet at which no effect had run out.
    swept: Vec<Option<u64>>,
    /// The order in which time comes to them within a moment.
    turns: Vec<usize>,
}

/// A line of a log.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub time: Num,
    pub actor: Arc<str>,
    pub message: Message,
}

/// What a run is given by whoever asks for it.
pub struct Setting<'a> {
    pub rng: &'a mut ChaCha8Rng,
    pub answers: &'a [String],
    /// Without one, no words are put together.
    pub log: Option<&'a mut Vec<Entry>>,
    /// It goes on as time passes.
    pub time: &'a mut Num,
}

impl<A> Default for Troupe<A> {
    fn default() -> Self {
        Self {
            actors: Vec::new(),
            scripts: Vec::new(),
            undo: Vec::new(),
            told: Vec::new(),
            swept: Vec::new(),
            turns: Vec::new(),
        }
    }
}

impl<A: Deref<Target = Actions>> Troupe<A> {
    pub fn join(&mut self, name: &str, state: State, actions: A) -> usize {
        self.actors.push(Actor { name: name.into(), state, stance: actions.time.stance });
        self.scripts.push(actions);
        self.undo.push(Undo::default());
        self.told = vec![None; self.actors.len()];
        self.swept.push(None);
        self.turns.push(self.actors.len() - 1);
        self.actors.len() - 1
    }

    /// Those after it move up by one.
    pub fn leave(&mut self, actor: usize) -> State {
        let mut gone = self.actors.remove(actor);
        for staying in &mut self.actors {
            staying.stance.others.into_iter().for_each(|list| staying.state.part(list, &gone.name));
            gone.stance.others.into_iter().for_each(|list| gone.state.part(list, &staying.name));
        }
        self.scripts.remove(actor);
        self.undo.remove(actor);
        self.told.remove(actor);
        self.swept.remove(actor);
        self.turns = (0..self.actors.len()).collect();
        gone.state
    }

    /// Each sheet, with the undoing of what was last done to it.
    pub fn disband(self) -> impl Iterator<Item = (State, Undo)> {
        self.actors.into_iter().map(|actor| actor.state).zip(self.undo)
    }

    /// Becomes as `start` is, of which it must be a clone that nobody has joined or left.
    pub fn restore(&mut self, start: &Self) {
        self.actors.iter_mut().zip(&start.actors).for_each(|(actor, was)| actor.state.restore(&was.state));
        self.told.clone_from(&start.told);
        self.swept.clone_from(&start.swept);
        self.turns.clone_from(&start.turns);
    }

    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// The actors in the order in which they go: that in which they joined, until it is shuffled.
    pub fn turns(&self) -> &[usize] {
        &self.turns
    }

    pub fn shuffle(&mut self, rng: &mut ChaCha8Rng) {
        self.turns.shuffle(rng);
    }

    /// Makes an edit that starts no action, and keeps no undoing.
    pub fn apply(&mut self, actor: usize, edit: Edit) -> Result<(), Refusal> {
        self.actors[actor].state.apply(edit)?;
        self.introduce();
        Ok(())
    }

    pub fn actions(&self, actor: usize) -> &A {
        &self.scripts[actor]
    }

    pub fn find(&self, name: &str) -> Outcome<usize> {
        let names = self.actors.iter().map(|actor| &*actor.name);
        names
            .clone()
            .position(|known| same_text(known, name))
            .ok_or_else(|| crate::engine::not_among(name, "actors", names))
    }

    /// Places, sides and who is out, as one actor sees them.
    pub fn company(&self, actor: usize) -> Company<'_> {
        Company { actors: &self.actors, me: actor }
    }

    /// Brings each sheet's list of the others up to date.
    pub fn introduce(&mut self) {
        introduce(&mut self.actors, &mut self.told);
    }

    /// A formula as a step of this actor's would read it, for [`Self::value`].
    pub fn compile(&self, actor: usize, text: &str) -> Outcome<StepFormula> {
        let (formula, faults) = self.actors[actor].state.program().compile_step(text, &super::step::scope(None, None));
        faults.into_iter().next().map_or(Ok(formula), Err)
    }

    /// The formula must have been compiled for an actor with the same program. Its dice stay unrolled.
    pub fn value(&self, actor: usize, formula: &StepFormula) -> Outcome {
        self.company(actor).value(formula, &Default::default())
    }

    fn check(&self, actor: usize, ability: Ability) -> Outcome<Check<'_>> {
        Check::new(self.company(actor), &self.scripts[actor], ability)
    }

    /// Why the ability would be refused, if it would. Without a target, only what does not depend on one is asked.
    pub fn readiness(&self, actor: usize, ability: Ability, target: Option<Target>) -> Outcome<Option<Unready>> {
        self.check(actor, ability)?.before_start(target)
    }

    /// The same in words.
    pub fn why_not(&self, actor: usize, ability: Ability, target: Option<Target>) -> Outcome<Option<String>> {
        let mut check = self.check(actor, ability)?;
        Ok(check.before_start(target)?.map(|unready| check.why_not(unready)))
    }

    /// While it is cooling down: the time left, and the whole time.
    pub fn cooldown(&self, actor: usize, ability: Ability) -> Outcome<Option<(Num, Num)>> {
        self.check(actor, ability)?.cooling()
    }

    pub fn reach(&self, actor: usize, ability: Ability) -> Outcome<Reach> {
        self.check(actor, ability)?.reach()
    }

    pub fn cast_time(&self, actor: usize, ability: Ability) -> Outcome<Num> {
        self.check(actor, ability)?.cast_time()
    }

    /// Carries out an attempt on the setting's dice, or comes back with its question. No undoing is kept.
    pub fn attend(&mut self, actor: usize, attempt: &Attempt, setting: Setting) -> Result<Progress, Refusal> {
        let mut asked = None;
        let done = self.unattended(actor, setting, |run| {
            (run.is_attended, run.anyway) = (true, attempt.anyway);
            let logged = run.logged();
            run.request(&attempt.request).inspect_err(|halt| {
                if let Halt::Asks(question) = halt {
                    let entries = run.log.iter().flat_map(|log| log.iter().skip(logged));
                    asked = Some(Progress::Asks((**question).clone(), entries.map(|it| it.message.clone()).collect()));
                }
            })
        });
        asked.map_or(done.map(Progress::Done), Ok)
    }

    /// Carries out a request with nobody to ask: a question past the answers takes its default. No undoing is kept.
    pub fn perform(&mut self, actor: usize, request: &Request, setting: Setting) -> Result<Done, Refusal> {
        self.unattended(actor, setting, |run| run.request(request))
    }

    /// The same, but a refusal that is the game's own is no error: it comes back as its reason.
    pub fn attempt(&mut self, actor: usize, request: &Request, setting: Setting) -> Result<Option<String>, Refusal> {
        let mut reason = None;
        let done = self.unattended(actor, setting, |run| {
            run.request(request).inspect_err(|halt| match halt {
                Halt::Stopped(why) => reason = Some(why.clone()),
                Halt::Refused(over) if matches!(**over, Refusal::OverLimit { .. }) => reason = Some(over.to_string()),
                _ => {}
            })
        });
        if reason.is_some() { Ok(reason) } else { done.map(|_| None) }
    }

    /// The same for an ability, whose refusal then costs no words.
    pub fn use_ability(
        &mut self,
        actor: usize,
        ability: Ability,
        target: Target,
        setting: Setting,
    ) -> Result<Option<Unready>, Refusal> {
        let mut is_stopped = false;
        let used = self.unattended(actor, setting, |run| match run.use_ability(ability, target) {
            Ok(None) | Err(Halt::Cancelled) => run.sweep().map(|()| None),
            refused => refused.inspect_err(|halt| is_stopped = matches!(halt, Halt::Stopped(_))),
        });
        if is_stopped { Ok(Some(Unready::Unavailable)) } else { used }
    }

    /// A fault leaves the sheets as they were after the last whole moment.
    pub fn wait(&mut self, time: Num, setting: Setting) -> Result<(), Refusal> {
        if self.actors.is_empty() {
            return Err(Fault::new("there is nobody for whom time could pass").into());
        }
        self.unattended(0, setting, |run| run.wait(time))
    }

    /// Lets time pass up to the next moment at which something is due, but for so long at most.
    pub fn advance(&mut self, most: Num, setting: Setting) -> Result<(), Refusal> {
        self.unattended(0, setting, |run| run.advance(most))
    }

    /// How long it is until something is due, if anything ever is.
    pub fn next_due(&mut self, setting: Setting) -> Result<Option<Num>, Refusal> {
        self.unattended(0, setting, |run| run.next_due())
    }

    fn unattended<T>(
        &mut self,
        actor: usize,
        setting: Setting,
        work: impl FnOnce(&mut Run) -> Flow<T>,
    ) -> Result<T, Refusal> {
        let result = self.run(actor, setting, |run| {
            work(run).inspect_err(|_| run.log.iter_mut().for_each(|log| log.truncate(run.settled.1)))
        });
        self.undo.iter_mut().for_each(Undo::clear);
        result.map_err(Halt::refusal)
    }

    /// If the work fails, what it did is taken back.
    pub(super) fn run<T>(&mut self, actor: usize, setting: Setting, work: impl FnOnce(&mut Run) -> Flow<T>) -> Flow<T> {
        let mut scripts = SmallVec::<[&Actions; 4]>::new();
        self.scripts.iter().for_each(|actions| scripts.push(actions));
        let mut run = Run {
            is_linked: self.actors.len() > 1 && self.actors.iter().any(|actor| actor.stance.others.is_some()),
            actors: &mut self.actors,
            scripts: &scripts,
            undo: &mut self.undo,
            told: &mut self.told,
            swept: &mut self.swept,
            turns: &self.turns,
            me: actor,
            rng: setting.rng,
            answers: setting.answers.iter(),
            settled: (*setting.time, setting.log.as_ref().map_or(0, |log| log.len())),
            log: setting.log,
            time: *setting.time,
            is_attended: false,
            keeps_undo: false,
            anyway: false,
            is_in_time: false,
            is_ticking: false,
            ending: Vec::new(),
            steps: 0,
            bulk: 0,
            depth: 0,
        };
        run.introduce();
        let result = work(&mut run);
        if result.is_err() {
            run.take_back(std::iter::repeat(0));
            run.time = run.settled.0;
        }
        run.introduce();
        *setting.time = run.time;
        result
    }
}

pub(super) fn introduce(actors: &mut [Actor], told: &mut [Option<u64>]) {
    for _ in 0..MOST_PASSES {
        let mut is_settled = true;
        for from in 0..actors.len() {
            let revision = Some(actors[from].state.revision());
            if std::mem::replace(&mut told[from], revision) == revision {
                continue;
            }
            is_settled = false;
            for to in 0..actors.len() {
                if let Ok([from, to]) = actors.get_disjoint_mut([from, to])
                    && let Some(list) = to.stance.others
                {
                    to.state.meet(list, from);
                }
            }
        }
        if is_settled {
            break;
        }
    }
}
