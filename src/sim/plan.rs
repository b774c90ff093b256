//! A scenario, checked and compiled: its actors stand ready, and each run starts from a copy of them.

use std::sync::Arc;

use super::{Encounter, Rank, RankBy, ScenarioFile, conduct::Conduct, sweep::Axis};
use crate::{
    bundle::{Loaded, blame},
    console::setting,
    document::Document,
    engine::{Bindings, Edit, Refusal, StepFormula, not_among},
    formula::{Node, Num, Outcome, Syntax, Value, parse, same_text},
    model::{ActorSpec, Diagnostic, Json, Location, Sourced, TurnOrder},
    play::name_of,
};

/// A run longer than so many of its clock's steps would take too long if `until` were tried at each.
const MOST_UNASKED_STEPS: i64 = 10_000;

const USUAL_RUNS: u64 = 1_000;
const MOST_RUNS: u64 = 1_000_000;
const MOST_RUNS_IN_ALL: u64 = 100_000_000;
const MOST_ACTORS: usize = 200;
const MOST_MEASURES: usize = 30;

/// What is always measured, and what a sweep can always be ranked by.
const TIME: &str = "time";
const WINS: &str = "wins";

#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub runs: u64,
    pub seed: Option<u64>,
    pub rank: Rank,
    pub warnings: Vec<Diagnostic>,
    pub(super) rules: Arc<Rules>,
    pub(super) encounter: Encounter,
    pub(super) sweep: Vec<Axis>,
    /// The file as a whole.
    pub(super) at: Location,
}

/// What every run goes by.
#[derive(Debug)]
pub(super) struct Rules {
    /// One for each actor.
    pub conducts: Vec<Conduct>,
    pub limit: Num,
    /// How often priorities are tried, if anyone has any.
    pub step: Option<Num>,
    pub order: TurnOrder,
    pub until: Option<Formula>,
    /// None, or one for each actor.
    pub scores: Vec<Formula>,
    pub measures: Vec<(String, Formula)>,
}

/// One actor's formula, with its place in the scenario.
#[derive(Debug)]
pub(super) struct Formula {
    compiled: StepFormula,
    actor: usize,
    at: Location,
}

impl Formula {
    pub fn new(encounter: &Encounter, actor: usize, text: &Sourced<String>) -> Loaded<Self> {
        let compiled = blame(&text.at, encounter.compile(actor, text))?;
        // An actor who is not there reads as blank, but in a scenario all are there.
        let mut named = Ok(0);
        blame(&text.at, parse(text))?.any(&mut |node| {
            if let Node::Call(function, args) = node
                && ["of", "distance", "toward"].iter().any(|name| same_text(name, &function.text))
                && let Some(Syntax { node: Node::Literal(Value::Text(name)), .. }) = args.first()
            {
                named = encounter.find(name);
            }
            named.is_err()
        });
        blame(&text.at, named).map(|_| Self { compiled, actor, at: text.at.clone() })
    }

    /// One that gives an actor or a point.
    pub fn of_aim(encounter: &Encounter, actor: usize, text: &Sourced<String>) -> Loaded<Self> {
        if let Ok(Syntax { node: Node::Literal(Value::Text(name)), .. }) = parse(text) {
            blame(&text.at, encounter.find(&name))?;
        }
        Self::new(encounter, actor, text)
    }

    pub fn maybe(encounter: &Encounter, actor: usize, text: Option<&Sourced<String>>) -> Loaded<Option<Self>> {
        text.map(|text| Self::new(encounter, actor, text)).transpose()
    }

    /// Rolls its dice, and reads what it comes to.
    pub fn read<T>(
        &self,
        encounter: &mut Encounter,
        bindings: &Bindings,
        read: impl FnOnce(&Encounter, Value) -> Outcome<T>,
    ) -> Loaded<T> {
        let value = encounter.company(self.actor).value(&self.compiled, bindings);
        blame(&self.at, value.and_then(|value| encounter.roll(value)).and_then(|value| read(encounter, value)))
    }

    pub fn number(&self, encounter: &mut Encounter) -> Loaded<Option<Num>> {
        self.read(encounter, &Bindings::default(), |_, value| (!value.is_blank()).then(|| value.number()).transpose())
    }

    /// Whether it is false whatever dice may show.
    pub fn is_false(&self, encounter: &Encounter) -> bool {
        matches!(encounter.company(self.actor).test(&self.compiled, &Bindings::default()), Ok(Value::Bool(false)))
    }

    pub fn holds(&self, encounter: &mut Encounter, bindings: &Bindings) -> Loaded<bool> {
        let value = encounter.company(self.actor).test(&self.compiled, bindings);
        Ok(blame(&self.at, value.and_then(|value| encounter.roll(value)))?.truthy())
    }
}

/// A length of time, if one is given.
pub(super) fn span(json: &Json, key: &str, may_be_zero: bool) -> Loaded<Option<Num>> {
    let number = json.to_value().and_then(|value| value.number().ok());
    match number.filter(|&number| number > Num::ZERO || (may_be_zero && number == Num::ZERO)) {
        _ if json.is_null() => Ok(None),
        Some(number) => Ok(Some(number)),
        None if may_be_zero => Err(Diagnostic::error(&json.at, format!("`{key}` must be a number, 0 or more"))),
        None => Err(Diagnostic::error(&json.at, format!("`{key}` must be a number above 0"))),
    }
}

impl Plan {
    pub fn new(file: &ScenarioFile) -> Loaded<Self> {
        let mut warnings = file.warnings.clone();
        Self::with_actors(file, gather(file, &mut warnings)?, warnings)
    }

    /// With sheets that stand ready, in place of those that the scenario names.
    pub fn with_actors(file: &ScenarioFile, encounter: Encounter, warnings: Vec<Diagnostic>) -> Loaded<Self> {
        let (scenario, at) = (&file.scenario, Location::file(&file.name));
        let actors = 0..scenario.actors.len();
        let clock = actors.clone().find_map(|actor| encounter.actions(actor).clock()).ok_or_else(|| {
            Diagnostic::error(&at, "no actor's template keeps a clock").hint("give its behaviour a `clock`")
        })?;
        let limit = span(&scenario.limit, "limit", true)?.ok_or_else(|| {
            Diagnostic::error(&at, "the scenario has no time limit")
                .hint(r#"say when a run ends at the latest: "limit": 100"#)
        })?;
        let step = span(&scenario.step, "step", false)?.unwrap_or(clock.step);
        let is_watched =
            scenario.until.is_some() && (!scenario.step.is_null() || limit <= step * MOST_UNASKED_STEPS.into());
        // Otherwise nothing could happen between the moments at which something is due.
        let takes_steps = is_watched || scenario.actors.iter().any(|actor| !actor.priorities.is_empty());
        let conducts = actors.clone().map(|actor| Conduct::new(&encounter, actor, &scenario.actors[actor]));
        let scores = actors.filter_map(|actor| Formula::maybe(&encounter, actor, scenario.score.as_ref()).transpose());
        let rules = Rules {
            conducts: conducts.collect::<Loaded<_>>()?,
            limit,
            step: takes_steps.then_some(step),
            order: scenario.order,
            until: Formula::maybe(&encounter, 0, scenario.until.as_ref())?,
            scores: scores.collect::<Loaded<_>>()?,
            measures: measures(file, &encounter)?,
        };
        let mut plan = Self {
            name: file.title().to_owned(),
            runs: scenario.runs.as_ref().map_or(USUAL_RUNS, |runs| runs.value),
            seed: scenario.seed,
            rank: Rank { by: RankBy::Wins, lowest_first: scenario.lowest_first },
            warnings,
            sweep: Axis::all(&encounter, scenario)?,
            rules: rules.into(),
            encounter,
            at,
        };
        plan.rank.by = match &scenario.rank_by {
            Some(word) => blame(&word.at, plan.rank_by(word))?,
            None if plan.encounter.actors().len() > 1 => RankBy::Wins,
            None => RankBy::Measure(plan.rules.measures.len().min(1)),
        };
        if let Some(runs) = &scenario.runs {
            plan.total(runs.value).map_err(|problem| Refusal::from(problem).placed(&runs.at))?;
        }
        Ok(plan)
    }

    /// The names of what is measured. The first is the time that a run takes.
    pub fn measures(&self) -> impl Iterator<Item = &str> + Clone {
        [TIME].into_iter().chain(self.rules.measures.iter().map(|(name, _)| name.as_str()))
    }

    pub fn rank_by(&self, word: &str) -> Outcome<RankBy> {
        let measure = self.measures().position(|name| same_text(name, word)).map(RankBy::Measure);
        let found = measure.or(same_text(word, WINS).then_some(RankBy::Wins));
        found.ok_or_else(|| not_among(word, "things to rank by", [WINS].into_iter().chain(self.measures())))
    }

    /// What 1 is called on the first clock.
    pub fn unit(&self) -> &str {
        let clock = (0..self.encounter.actors().len()).find_map(|actor| self.encounter.actions(actor).clock());
        clock.map_or("", |clock| &clock.unit)
    }

    /// How many runs there are in all, with so many of each combination. Too many are refused.
    pub fn total(&self, runs: u64) -> Loaded<u64> {
        let refuse = |cause: String| Diagnostic::error(&Location::default(), cause);
        if !(1..=MOST_RUNS).contains(&runs) {
            return Err(refuse(format!("the number of runs must be from 1 to {MOST_RUNS}, not {runs}")));
        }
        let variants = self.variants() as u64;
        Some(runs * variants).filter(|&total| total <= MOST_RUNS_IN_ALL).ok_or_else(|| {
            refuse(format!("{runs} runs of each of {variants} combinations are more than {MOST_RUNS_IN_ALL} in all"))
                .hint(format!("ask for at most {} runs, or sweep fewer values", MOST_RUNS_IN_ALL / variants))
        })
    }
}

/// The scenario's actors as they start.
pub fn gather(file: &ScenarioFile, warnings: &mut Vec<Diagnostic>) -> Loaded<Encounter> {
    if !(1..=MOST_ACTORS).contains(&file.scenario.actors.len()) {
        let cause = format!("a scenario needs from 1 to {MOST_ACTORS} actors");
        return Err(Diagnostic::error(&Location::file(&file.name), cause));
    }
    let (mut encounter, mut documents) = (Encounter::new(0), Vec::<Document>::new());
    for spec in &file.scenario.actors {
        let mut document = file.sheet(spec)?;
        for problem in document.file_problems() {
            // Results from a sheet that is not as it was written would mislead.
            if problem.is_error() {
                return Err(problem.clone());
            }
            warnings.push(problem.clone());
        }
        document.share_program(&documents);
        prepare(&mut document, spec)?;
        let name =
            spec.name.clone().unwrap_or_else(|| Sourced { value: name_of(document.state()), at: spec.at.clone() });
        let actor = encounter.join(&name, &document).map_err(|fault| fault.hint("give each actor a `name` of its own"));
        let actor = blame(&name.at, actor)?;
        if let Some(side) = &spec.side {
            let field = encounter.actors()[actor].stance.side.ok_or_else(|| {
                Diagnostic::error(&side.at, "this template has no sides")
                    .hint("name the field `side` under `encounter`")
            })?;
            encounter.apply(actor, Edit::set(field, side.as_str())).map_err(|refusal| refusal.placed(&side.at))?;
        }
        documents.push(document);
    }
    Ok(encounter)
}

/// Gives a sheet the name and the values that it starts with.
fn prepare(document: &mut Document, spec: &ActorSpec) -> Loaded<()> {
    let program = document.state().program();
    let name_field = program.name_field();
    if let Some((field, name)) = name_field.zip(spec.name.as_ref()) {
        document.apply(Edit::set(field, name.as_str())).map_err(|refusal| refusal.placed(&name.at))?;
    }
    if spec.set.to_value().is_some_and(|value| !value.is_blank()) {
        return Err(Diagnostic::error(&spec.set.at, "`set` must be an object from path to value"));
    }
    // Twice, as a counter may come before its maximum.
    let members = spec.set.members();
    for (index, member) in members.iter().chain(members).enumerate() {
        if index >= members.len() && document.state().address(&member.key).is_err() {
            continue;
        }
        let address = blame(&member.key.at, document.state().address(&member.key))?;
        let edit = setting(address, plain(&member.value)?);
        document.apply(edit).map_err(|refusal| refusal.placed(&member.value.at))?;
    }
    Ok(())
}

pub(super) fn plain(json: &Json) -> Loaded<Value> {
    let hint = "rows are added by a script's `add` line";
    json.to_value().ok_or_else(|| Diagnostic::error(&json.at, "this must be a plain value").hint(hint))
}

fn measures(file: &ScenarioFile, encounter: &Encounter) -> Loaded<Vec<(String, Formula)>> {
    let measure = |(index, (name, text)): (usize, (&String, &Sourced<String>))| {
        if index >= MOST_MEASURES {
            return Err(Diagnostic::error(&text.at, format!("a scenario has at most {MOST_MEASURES} measures")));
        }
        if ["", TIME, WINS].iter().any(|taken| same_text(taken, name.trim())) {
            let hint = "`time` and `wins` are always measured; choose another name";
            return Err(Diagnostic::error(&text.at, format!("a measure cannot be named `{name}`")).hint(hint));
        }
        Ok((name.clone(), Formula::new(encounter, 0, text)?))
    };
    file.scenario.measures.iter().enumerate().map(measure).collect()
}
