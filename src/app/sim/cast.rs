//! Who is at the table: joining, leaving, renaming, and handing the result back to open sheets.

use std::sync::Arc;

use super::{
    deeds::plainly,
    draft::Draft,
    table::{Seat, Table, problem_of},
};
use crate::{
    app::tab::Tab,
    bundle::Loaded,
    document::Document,
    engine::{Edit, Point, State},
    formula::{Fault, Num},
    model::{ActorSpec, Scenario, numbered},
    play::{Actions, Attempt, Request, name_of},
    sim::{Encounter, ScenarioFile},
};

/// How far from the others a newcomer is put, if its own place is taken.
const ELBOW_ROOM: i64 = 10;

/// A sheet on its way to the table.
pub struct Newcomer {
    state: State,
    actions: Arc<Actions>,
    seat: Seat,
}

impl Newcomer {
    pub fn of(document: &Document) -> Self {
        let seat = Seat { path: document.path().map(Into::into), is_unwritten: true, ..Seat::default() };
        Self { state: document.state().clone(), actions: document.actions().clone(), seat }
    }

    pub fn of_tab(tab: &Tab) -> Self {
        let mut newcomer = Self::of(&tab.document);
        newcomer.seat.origin = Some((tab.id, tab.document.changes().len()));
        newcomer
    }

    /// A sheet of an actor's template: a copy of how that one starts, or a blank.
    pub fn like(table: &Table, actor: usize, is_blank: bool) -> Self {
        let state = &table.start.actors()[actor].state;
        let seat = Seat { path: table.seats[actor].path.clone(), is_unwritten: true, ..Seat::default() };
        let state = if is_blank { state.blank_copy() } else { state.clone() };
        Self { state, actions: table.start.actions(actor).clone(), seat }
    }

    fn spec(name: &str) -> ActorSpec {
        ActorSpec { name: Some(name.to_owned().into()), ..ActorSpec::default() }
    }
}

fn write_name(state: &mut State, name: &str) -> Loaded<()> {
    let program = state.program();
    let field = program.name_field();
    field.map_or(Ok(()), |field| state.apply(Edit::set(field, name)).map(drop).map_err(problem_of))
}

/// Where an actor is to stand instead, if another has its place.
fn free_place(actors: &Encounter, actor: usize) -> Option<Point> {
    actors.actors()[actor].stance.x.zip(actors.actors()[actor].stance.y)?;
    let company = actors.company(actor);
    let (own, taken) = (company.position(actor).ok()?, (0..actor).filter_map(|other| company.position(other).ok()));
    let rightmost = taken.clone().map(|point| point.x).max()?;
    taken.clone().any(|point| point == own).then(|| Point { x: rightmost + Num::from(ELBOW_ROOM), ..own })
}

/// Seats another sheet in an actor's stead.
fn replace(
    actors: &mut Encounter,
    actor: usize,
    name: &str,
    change: impl FnOnce(&mut State) -> Loaded<Arc<Actions>>,
) -> Loaded<()> {
    let mut rising = Vec::new();
    while let Some(next) = actors.actors().get(actor) {
        rising.push((next.name.to_string(), actors.actions(actor).clone(), actors.leave(actor)));
    }
    (rising[0].0, rising[0].1) = (name.to_owned(), change(&mut rising[0].2)?);
    rising.into_iter().try_for_each(|(name, actions, state)| plainly(actors.seat(&name, state, actions)).map(drop))
}

impl Table {
    pub fn with(Newcomer { state, actions, seat }: Newcomer) -> Loaded<Self> {
        let (name, mut start) = (name_of(&state), Encounter::new(0));
        plainly(start.seat(&name, state, actions))?;
        let scenario = Scenario { actors: vec![Newcomer::spec(&name).into()], ..Scenario::default() };
        let mut file = ScenarioFile::new(scenario);
        "new scenario".clone_into(&mut file.name);
        Self::new(Draft::new(file), start, vec![seat])
    }

    /// Returns its index.
    pub fn join(&mut self, Newcomer { mut state, actions, seat }: Newcomer) -> Loaded<usize> {
        let own = name_of(&state);
        let stem = if own == name_of(&state.blank_copy()) { "Actor" } else { &own };
        let mut names = numbered(stem, ' ');
        let name = names.find(|name| self.start.find(name).is_err()).unwrap_or_default();
        // An open sheet keeps its own name, as the result may go back to it.
        if seat.origin.is_none() {
            write_name(&mut state, &name)?;
        }
        let mut both = [self.start.clone(), self.now().clone()];
        for actors in &mut both {
            let actor = plainly(actors.seat(&name, state.clone(), actions.clone()))?;
            if let Some(point) = free_place(actors, actor) {
                actors.attend(actor, &Attempt::new(Request::Place(point), 0)).map_err(problem_of)?;
            }
        }
        self.draft.file.scenario.actors.push(Newcomer::spec(&name).into());
        self.seats.push(seat);
        self.recast(both).map(|()| self.seats.len() - 1)
    }

    /// Time needs someone who keeps a clock.
    pub fn may_leave(&self, actor: usize) -> bool {
        (0..self.seats.len()).any(|other| other != actor && self.start.actions(other).clock().is_some())
    }

    pub fn leave(&mut self, actor: usize) -> Loaded<()> {
        let (name, mut both) = (self.name(actor).to_owned(), [self.start.clone(), self.now().clone()]);
        both.iter_mut().for_each(|actors| drop(actors.leave(actor)));
        self.draft.remove(actor, &name);
        self.seats.remove(actor);
        self.recast(both)
    }

    fn recast(&mut self, [start, now]: [Encounter; 2]) -> Loaded<()> {
        self.start = start;
        self.replan();
        let trial = self.resumed(&now).inspect_err(|_| self.has_begun = false);
        match (trial, self.has_begun) {
            (Ok(trial), true) => self.timeline.go_on_with(trial),
            (Ok(trial), false) => self.timeline.restart(trial),
            (Err(problem), _) => return self.reset().and(Err(problem)),
        }
        Ok(())
    }

    /// The run starts again.
    pub fn rename(&mut self, actor: usize, name: &str) -> Loaded<()> {
        let (old, mut start, actions) = (self.name(actor).to_owned(), self.start.clone(), self.start.actions(actor));
        replace(&mut start, actor, name, |state| write_name(state, name).map(|()| actions.clone()))?;
        self.draft.rename(actor, &old, name);
        self.timeline.traces.iter_mut().filter(|trace| trace.actor == old).for_each(|it| it.actor = name.to_owned());
        self.start = start;
        self.replan();
        self.reset()
    }

    /// Starts again with an open sheet as it is now.
    pub fn take_anew(&mut self, actor: usize, tab: &Tab) -> Loaded<()> {
        let (Newcomer { state, actions, seat }, mut start) = (Newcomer::of_tab(tab), self.start.clone());
        if actions.clock().is_none() && !self.may_leave(actor) {
            return plainly(Err(Fault::new("this sheet no longer keeps a clock")));
        }
        replace(&mut start, actor, self.name(actor), |old| {
            *old = state;
            Ok(actions)
        })?;
        (self.start, self.seats[actor]) = (start, Seat { is_by_hand: self.seats[actor].is_by_hand, ..seat });
        self.replan();
        self.reset()
    }

    /// The actors that are copies of open sheets: each with its tab's index, and whether that has changed since.
    pub fn origins(&self, tabs: &[Tab]) -> Vec<(usize, usize, bool)> {
        let origin = |(actor, seat): (usize, &Seat)| {
            let (id, logged) = seat.origin?;
            let tab = tabs.iter().position(|tab| tab.id == id)?;
            Some((actor, tab, tabs[tab].document.changes().len() != logged))
        };
        self.seats.iter().enumerate().filter_map(origin).collect()
    }

    /// Makes each of those sheets hold what its copy does, and returns their titles.
    pub fn keep(&mut self, tabs: &mut [Tab]) -> Loaded<Vec<String>> {
        let origins = self.origins(tabs);
        let keep = |(actor, tab, _): (usize, usize, bool)| {
            let tab = &mut tabs[tab];
            self.timeline.now.encounter.keep(actor, &mut tab.document).map_err(problem_of)?;
            self.seats[actor].origin = Some((tab.id, tab.document.changes().len()));
            Ok(tab.document.title())
        };
        origins.into_iter().map(keep).collect()
    }
}
