//! What one actor of a scenario does: its script and its priorities.

use super::{
    Encounter,
    plan::{Formula, span},
};
use crate::{
    bundle::{Loaded, blame},
    console::Line,
    engine::{Bindings, Point},
    formula::{Num, Outcome, Value, parse},
    model::{ActorSpec, CueSpec, Diagnostic, Json, Location, PrioritySpec, Sourced},
    play::{Ability, OTHER, Request, Target, Unready, until_multiple},
};

#[derive(Debug)]
pub(super) struct Conduct {
    actor: usize,
    at: Location,
    place: Option<[Formula; 2]>,
    cues: Vec<Cue>,
    priorities: Vec<Priority>,
}

#[derive(Debug)]
struct Cue {
    at: Num,
    every: Option<Num>,
    when: Option<Formula>,
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Priority {
    deed: Deed,
    when: Option<Formula>,
    on: Option<Formula>,
    /// Its `when` does not read the target, so a false one spares working out `on`.
    may_ask_first: bool,
    spec: Sourced<PrioritySpec>,
}

#[derive(Debug)]
enum Deed {
    Use(String),
    Line(Line),
}

/// How far one actor has come in one run.
#[derive(Clone, Debug)]
pub(super) struct Course {
    /// When each cue is next due, if it ever is.
    due: Vec<Option<Num>>,
    /// The ability of each priority, if the sheet has it, and the rows among which they were found.
    abilities: Vec<Option<Ability>>,
    rows: Vec<Value>,
    /// Its heading is the priorities' doing, and so theirs to end.
    is_closing: bool,
}

impl Course {
    pub fn next_cue(&self) -> Option<Num> {
        self.due.iter().flatten().min().copied()
    }
}

impl Cue {
    fn new(encounter: &Encounter, actor: usize, spec: &Sourced<CueSpec>) -> Loaded<Self> {
        if spec.lines.is_empty() {
            return Err(Diagnostic::error(&spec.at, "this part of the script has no `lines`"));
        }
        Ok(Self {
            at: span(&spec.value.at, "at", true)?.unwrap_or(Num::ZERO),
            every: span(&spec.every, "every", false)?,
            when: Formula::maybe(encounter, actor, spec.when.as_ref())?,
            lines: spec.lines.iter().map(Line::new).collect::<Loaded<_>>()?,
        })
    }
}

impl Priority {
    fn new(encounter: &Encounter, actor: usize, spec: &Sourced<PrioritySpec>) -> Loaded<Self> {
        let deed = match (&spec.id, &spec.line) {
            (Some(id), None) => {
                blame(&spec.at, encounter.actions(actor).check_ability(&encounter.actors()[actor].state, id))?;
                Deed::Use(id.value.clone())
            }
            (None, Some(_)) if spec.on.is_some() || !spec.answers.is_empty() => {
                return Err(Diagnostic::error(&spec.at, "a `line` holds its own target and answers"));
            }
            (None, Some(line)) => Deed::Line(Line::new(line)?),
            _ => return Err(Diagnostic::error(&spec.at, "a priority has either an ability's `id` or a `line`")),
        };
        let on = spec.on.as_ref().map(|on| Formula::of_aim(encounter, actor, on)).transpose()?;
        let when_syntax = spec.when.as_ref().and_then(|when| parse(when).ok());
        let may_ask_first = on.is_some() && when_syntax.is_some_and(|when| !when.names("other"));
        let when = Formula::maybe(encounter, actor, spec.when.as_ref())?;
        Ok(Self { deed, when, on, may_ask_first, spec: spec.clone() })
    }
}

/// Nobody, if the value is blank or names one who is not there.
fn target(encounter: &Encounter, actor: usize, value: &Value) -> Outcome<Option<Target>> {
    match Point::of(value) {
        Some(point) => Ok(Some(Target::Point(point))),
        None => Ok(encounter.company(actor).find(value)?.map(Target::Actor)),
    }
}

impl Conduct {
    pub fn new(encounter: &Encounter, actor: usize, spec: &Sourced<ActorSpec>) -> Loaded<Self> {
        let coordinate = |json: &Json| {
            let value = json.as_text().map_or_else(|| json.to_string(), str::to_owned);
            Formula::new(encounter, actor, &Sourced { value, at: json.at.clone() })
        };
        let place = match &spec.place[..] {
            [] => None,
            [x, y] => Some([coordinate(x)?, coordinate(y)?]),
            [first, ..] => return Err(Diagnostic::error(&first.at, "a place is two numbers").hint("write [0, 0]")),
        };
        Ok(Self {
            actor,
            at: spec.at.clone(),
            place,
            cues: spec.script.iter().map(|cue| Cue::new(encounter, actor, cue)).collect::<Loaded<_>>()?,
            priorities: spec.priorities.iter().map(|it| Priority::new(encounter, actor, it)).collect::<Loaded<_>>()?,
        })
    }

    pub fn course(&self, encounter: &Encounter) -> Course {
        let due = self.cues.iter().map(|cue| Some(cue.at)).collect();
        let mut course = Course { due, abilities: Vec::new(), rows: Vec::new(), is_closing: false };
        self.find_abilities(encounter, &mut course);
        course
    }

    /// Leaves out the cues that were due until now.
    pub fn pass_over(&self, course: &mut Course, now: Num) -> Outcome<()> {
        for (cue, due) in self.cues.iter().zip(&mut course.due).filter(|(cue, _)| cue.at <= now) {
            *due = cue.every.map(|every| until_multiple(now - cue.at, every).map(|wait| now + wait)).transpose()?;
        }
        Ok(())
    }

    /// They are looked for again only when rows have come or gone.
    fn find_abilities(&self, encounter: &Encounter, course: &mut Course) {
        let (state, actions) = (&encounter.actors()[self.actor].state, encounter.actions(self.actor));
        if course.abilities.is_empty() || !actions.ability_rows(state).eq(course.rows.iter().cloned()) {
            let find = |priority: &Priority| match &priority.deed {
                Deed::Use(word) => actions.ability_named(state, word),
                Deed::Line(_) => None,
            };
            course.abilities = self.priorities.iter().map(find).collect();
            course.rows = actions.ability_rows(state).collect();
        }
    }

    pub fn take_place(&self, encounter: &mut Encounter) -> Loaded<()> {
        let Some([x, y]) = &self.place else { return Ok(()) };
        let (x, y) = (x.number(encounter)?.unwrap_or(Num::ZERO), y.number(encounter)?.unwrap_or(Num::ZERO));
        self.request(encounter, &Request::Place(Point { x, y }))
    }

    fn request(&self, encounter: &mut Encounter, request: &Request) -> Loaded<()> {
        encounter.perform(self.actor, request, &[]).map(drop).map_err(|refusal| refusal.placed(&self.at))
    }

    /// Returns the reason, if the game refuses it.
    fn say(&self, encounter: &mut Encounter, line: &Line) -> Loaded<Option<String>> {
        let (request, answers) = line.request(encounter, self.actor)?;
        encounter.attempt(self.actor, &request, &answers).map_err(|refusal| refusal.placed(line.at()))
    }

    /// Runs the lines that are due. The first that the game refuses is noted in `refused`.
    pub fn follow_script(
        &self,
        encounter: &mut Encounter,
        course: &mut Course,
        refused: &mut Option<Box<Diagnostic>>,
    ) -> Loaded<()> {
        for (cue, due) in self.cues.iter().zip(&mut course.due) {
            let Some(time) = due.filter(|&time| time <= encounter.time()) else { continue };
            *due = cue.every.map(|every| time + every);
            if !cue.when.as_ref().map_or(Ok(true), |when| when.holds(encounter, &Bindings::default()))? {
                continue;
            }
            for line in &cue.lines {
                if let Some(reason) = self.say(encounter, line)? {
                    encounter.note(self.actor, &reason);
                    refused.get_or_insert_with(|| Diagnostic::warning(line.at(), reason).into());
                }
            }
        }
        Ok(())
    }

    /// Does the first thing on the list that can be done, and closes in for the first that is out of range.
    pub fn decide(&self, encounter: &mut Encounter, course: &mut Course) -> Loaded<()> {
        let (me, company) = (self.actor, encounter.company(self.actor));
        if self.priorities.is_empty() || company.state().agenda().cast.is_some() || blame(&self.at, company.is_out(me))?
        {
            return Ok(());
        }
        let enemy = blame(&self.at, company.nearest_enemy())?.map_or(Value::Blank, |enemy| company.name(enemy));
        let (mut usual, mut goal) = (Bindings::default(), None);
        usual.put(OTHER, enemy);
        self.find_abilities(encounter, course);
        for (priority, ability) in self.priorities.iter().zip(&course.abilities) {
            let is_lacking = ability.is_none() && matches!(priority.deed, Deed::Use(_));
            if is_lacking || priority.may_ask_first && priority.when.iter().any(|when| when.is_false(encounter)) {
                continue;
            }
            let aim = |on: &Formula| on.read(encounter, &usual, |encounter, value| target(encounter, me, &value));
            let Some(target) = priority.on.as_ref().map_or(Ok(Some(Target::Usual)), aim)? else { continue };
            let mut aimed = Bindings::default();
            let bindings = match target {
                Target::Actor(other) => {
                    aimed.put(OTHER, encounter.company(me).name(other));
                    &aimed
                }
                _ => &usual,
            };
            if !priority.when.as_ref().map_or(Ok(true), |when| when.holds(encounter, bindings))? {
                continue;
            }
            let is_done = match (&priority.deed, *ability) {
                (Deed::Line(line), _) => self.say(encounter, line)?.is_none(),
                (_, None) => false,
                // The commonest refusal is also the cheapest to ask about.
                (_, Some(ability)) if encounter.cooldown(me, ability).is_ok_and(|left| left.is_some()) => false,
                (_, Some(ability)) => {
                    let used = encounter.use_ability(me, ability, target, &priority.spec.answers);
                    let unready = used.map_err(|refusal| refusal.placed(&priority.spec.at))?;
                    if let (Some(Unready::OutOfRange { range, .. }), false) = (unready, priority.spec.stay) {
                        let at = if let Target::Point(point) = target { point.into() } else { bindings.get(OTHER) };
                        goal.get_or_insert((at, range));
                    }
                    unready.is_none()
                }
            };
            if is_done && !priority.spec.free {
                break;
            }
        }
        let goal = goal.filter(|_| encounter.actors()[me].stance.speed.is_some());
        if std::mem::replace(&mut course.is_closing, goal.is_some()) || course.is_closing {
            let (goal, within) = goal.unwrap_or((Value::Blank, Num::ZERO));
            self.request(encounter, &Request::Go { goal, within })?;
        }
        Ok(())
    }
}
