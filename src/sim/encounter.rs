//! One encounter: its actors, its dice, its time and its log.

use std::{ops::Deref, sync::Arc};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{
    document::Document,
    engine::{Edit, Refusal, State},
    formula::{Fault, Num, Outcome, Value, dice::Roll},
    model::Channel,
    play::{Ability, Actions, Attempt, Done, Entry, Message, Progress, Request, Setting, Target, Troupe, Unready},
};

/// A clone goes on exactly as the original would, which is how to rewind, or to run it many times.
///
/// All that only reads it is the [`Troupe`]'s: `actors()`, `readiness(..)`, `company(actor).position(actor)`.
#[derive(Clone, Debug)]
pub struct Encounter {
    troupe: Troupe,
    rng: ChaCha8Rng,
    time: Num,
    log: Option<Vec<Entry>>,
}

impl Deref for Encounter {
    type Target = Troupe;
    fn deref(&self) -> &Troupe {
        &self.troupe
    }
}

impl Encounter {
    pub fn new(seed: u64) -> Self {
        Self { troupe: Troupe::default(), rng: ChaCha8Rng::seed_from_u64(seed), time: Num::ZERO, log: None }
    }

    pub fn reseed(&mut self, seed: u64) {
        self.rng = ChaCha8Rng::seed_from_u64(seed);
    }

    /// Becomes as `start` is, of which it must be a clone that nobody has joined or left.
    pub(super) fn restore(&mut self, start: &Self) {
        self.troupe.restore(&start.troupe);
        (self.rng, self.time, self.log) = (start.rng.clone(), start.time, start.log.clone());
    }

    /// Adds a copy of the sheet, and returns its index.
    pub fn join(&mut self, name: &str, document: &Document) -> Outcome<usize> {
        self.seat(name, document.state().clone(), document.actions().clone())
    }

    /// The same for a sheet that is no document's.
    pub fn seat(&mut self, name: &str, state: State, actions: Arc<Actions>) -> Outcome<usize> {
        if name.trim().is_empty() {
            return Err(Fault::new("an actor needs a name"));
        }
        if self.find(name.trim()).is_ok() {
            return Err(Fault::new(format!("an actor is named `{name}` already")));
        }
        let actor = self.troupe.join(name.trim(), state, actions);
        self.troupe.introduce();
        Ok(actor)
    }

    /// Those after it move up by one.
    pub fn leave(&mut self, actor: usize) -> State {
        let state = self.troupe.leave(actor);
        self.troupe.introduce();
        state
    }

    /// Without a log, which is how it starts, no words are put together.
    pub fn keep_log(&mut self, is_wanted: bool) {
        self.log = is_wanted.then(|| self.log.take().unwrap_or_default());
    }

    pub fn log(&self) -> &[Entry] {
        self.log.as_deref().unwrap_or_default()
    }

    /// Hands over what was logged since the last time, so that clones need not carry it.
    pub fn take_log(&mut self) -> Vec<Entry> {
        self.log.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// How much has passed. Each sheet's own clock has gone on by as much.
    pub fn time(&self) -> Num {
        self.time
    }

    fn parts<'a>(&'a mut self, answers: &'a [String]) -> (&'a mut Troupe, Setting<'a>) {
        (&mut self.troupe, Setting { rng: &mut self.rng, answers, log: self.log.as_mut(), time: &mut self.time })
    }

    pub fn wait(&mut self, time: Num) -> Result<(), Refusal> {
        let (troupe, setting) = self.parts(&[]);
        troupe.wait(time, setting)
    }

    /// Lets time pass up to the next moment at which something is due, but for so long at most.
    pub fn advance(&mut self, most: Num) -> Result<(), Refusal> {
        let (troupe, setting) = self.parts(&[]);
        troupe.advance(most, setting)
    }

    /// Draws the order in which the actors go.
    pub fn shuffle(&mut self) {
        self.troupe.shuffle(&mut self.rng);
    }

    /// A value without dice is its own total.
    pub fn roll(&mut self, value: Value) -> Outcome {
        if value.is_dice() { Roll::total(&value, &mut self.rng) } else { Ok(value) }
    }

    /// Makes an edit that starts no action.
    pub(super) fn apply(&mut self, actor: usize, edit: Edit) -> Result<(), Refusal> {
        self.troupe.apply(actor, edit)
    }

    /// A refusal that is the game's own comes back as its reason.
    pub(super) fn attempt(
        &mut self,
        actor: usize,
        request: &Request,
        answers: &[String],
    ) -> Result<Option<String>, Refusal> {
        let (troupe, setting) = self.parts(answers);
        troupe.attempt(actor, request, setting)
    }

    pub(super) fn note(&mut self, actor: usize, text: &str) {
        if let Some(log) = &mut self.log {
            let message = Message::Said(Channel::Output, text.to_owned());
            log.push(Entry { time: self.time, actor: self.troupe.actors()[actor].name.clone(), message });
        }
    }

    /// How long it is until something is due, if anything ever is.
    pub fn next_due(&mut self) -> Result<Option<Num>, Refusal> {
        let (troupe, setting) = self.parts(&[]);
        troupe.next_due(setting)
    }

    /// Nothing has changed unless it comes to `Ok(None)`. Questions past the answers take their defaults.
    pub fn use_ability(
        &mut self,
        actor: usize,
        ability: Ability,
        target: Target,
        answers: &[String],
    ) -> Result<Option<Unready>, Refusal> {
        let (troupe, setting) = self.parts(answers);
        troupe.use_ability(actor, ability, target, setting)
    }

    /// Anything that a player could ask of the actor's sheet, but for a change to its template.
    pub fn perform(&mut self, actor: usize, request: &Request, answers: &[String]) -> Result<Done, Refusal> {
        Self::allow(request)?;
        let (troupe, setting) = self.parts(answers);
        troupe.perform(actor, request, setting)
    }

    /// The same with someone to ask, on the encounter's own dice. They are used up even if it asks or is refused.
    pub fn attend(&mut self, actor: usize, attempt: &Attempt) -> Result<Progress, Refusal> {
        Self::allow(&attempt.request)?;
        let (troupe, setting) = self.parts(&attempt.answers);
        troupe.attend(actor, attempt, setting)
    }

    fn allow(request: &Request) -> Result<(), Refusal> {
        if let Request::Edit(
            Edit::Amend(_) | Edit::AddLibrary(_) | Edit::RemoveLibrary(_) | Edit::Recover { .. } | Edit::Become(_),
        ) = request
        {
            return Err(Fault::new("a template cannot be changed during a simulation").into());
        }
        Ok(())
    }

    /// Makes the document hold what the actor does, as one step of its history.
    pub fn keep(&self, actor: usize, document: &mut Document) -> Result<(), Refusal> {
        let mut content = self.actors()[actor].state.content();
        content.house_rules = document.state().content().house_rules;
        document.apply_as("Keep the simulation's result", Edit::Become(content.into()))
    }
}
