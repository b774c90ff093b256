//! From the Behaviour layer to [`Actions`], with each fault at its place in the file.

mod keys;
mod steps;
mod time;
mod timed;

use std::sync::Arc;

use time::Cue;

use super::{
    action::{Action, Actions, Click, Event, Only, Situation},
    step::{Text, scope},
    time::{Listener, Rules, Signal, Values},
};
use crate::{
    bundle::{Loaded, blame},
    engine::{FieldId, Name, Program, Shape, StepFormula, StepScope, WrittenFormula, label_from},
    formula::{Fault, did_you_mean, fold, same_text},
    model::{ActionSpec, Diagnostic, EventSpec, FieldKind, Json, Location, SituationSpec, Sourced},
};

impl Actions {
    pub fn new(program: &Arc<Program>) -> Self {
        let (behaviour, mut problems) = (&program.template.behaviour, Vec::new());
        let mut compiler = Compiler {
            program,
            scope: StepScope::default(),
            problems: &mut problems,
            time: Rules::default(),
            formulas: Vec::new(),
            takes: Vec::new(),
            reads_date: false,
        };
        compiler.time();
        compiler.takes = behaviour.actions.iter().map(|spec| compiler.plain_values(&spec.takes)).collect();
        let all = behaviour.actions.iter().enumerate().map(|(index, spec)| compiler.action(index, spec));
        let (all, mut bound) = (all.collect::<Vec<_>>(), rustc_hash::FxHashMap::<_, Vec<_>>::default());
        for action in &all {
            for &field in action.triggers.iter().flat_map(|(_, fields)| fields) {
                let indexes = bound.entry(field).or_default();
                indexes.extend((indexes.last() != Some(&action.index)).then_some(action.index));
            }
        }
        let situations = behaviour.situations.iter().filter_map(|spec| compiler.situation(spec)).collect();
        let mut time = compiler.time;
        time.listeners.values_mut().for_each(|listeners| listeners.sort_by_key(|listener| listener.order));
        Self { program: program.clone(), all, bound, situations, formulas: compiler.formulas, time, problems }
    }
}

struct Compiler<'a> {
    program: &'a Program,
    scope: StepScope,
    problems: &'a mut Vec<Diagnostic>,
    formulas: Vec<WrittenFormula>,
    time: Rules,
    /// The values that each action declares, by its index.
    takes: Vec<Values>,
    /// Whether the action at hand asks for the date.
    reads_date: bool,
}

fn label(given: Option<&String>, id: &str) -> String {
    given.cloned().unwrap_or_else(|| label_from(id).to_string())
}

impl Compiler<'_> {
    fn report<T>(&mut self, result: Loaded<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// Files the action under all that it listens for, and opens its scope. Returns the values that it takes.
    fn listen(&mut self, action: usize, spec: &ActionSpec, list: Option<FieldId>) -> Values {
        let (mut takes, mut about, mut periods) = (self.takes[action].clone(), Vec::new(), Vec::new());
        for event in &spec.on {
            let listener = Listener { order: event.order, action };
            match self.cue(event).and_then(|cue| self.report(cue)) {
                Some(Cue::Every(period)) => periods.push((listener, period)),
                Some(Cue::Signals(signals)) => {
                    for signal in signals {
                        match &signal {
                            Signal::Received(id) | Signal::Sent(id) => {
                                let events = self.time.events.iter().filter(|(known, _)| known == id);
                                let is_new = |(name, _): &&(Name, _)| takes.iter().all(|(known, _)| known != name);
                                let new: Values =
                                    events.flat_map(|(_, values)| values).filter(is_new).cloned().collect();
                                takes.extend(new);
                            }
                            Signal::Timeout(timer) => about.extend(self.program[*timer].list),
                            Signal::OfRow(_, list) => about.push(*list),
                            Signal::OfAction(..) => {}
                        }
                        self.time.listeners.entry(signal).or_default().push(listener);
                    }
                }
                None => {}
            }
        }
        about.dedup();
        self.scope = scope(list, about.first().copied().filter(|_| about.len() == 1));
        for (listener, period) in periods {
            let period = self.formula(period);
            self.time.periodic.push((listener, period));
        }
        self.scope.variables.extend(takes.iter().map(|(name, _)| (name.clone(), Shape::Any)));
        takes
    }

    /// A word that is no entry's id may be that of a row of the player's own, unless it is much like an entry's.
    fn only(&mut self, word: &Sourced<String>, list: Option<FieldId>) -> Loaded<Only> {
        let list = list.ok_or_else(|| Diagnostic::error(&word.at, "`only` needs a `for`"))?;
        if let Some(tag) = word.trim().strip_prefix('@') {
            return Ok(Only::Tag(Name::new(tag)));
        }
        let ids = self.program.entries(list).iter().map(|entry| &entry.id);
        if !ids.clone().any(|id| same_text(id, word))
            && let Some(hint) = did_you_mean(word, ids)
        {
            self.problems
                .push(Diagnostic::warning(&word.at, format!("the library has no entry `{}`", word.value)).hint(hint));
        }
        Ok(Only::Id(Name::new(word)))
    }

    fn action(&mut self, index: usize, spec: &ActionSpec) -> Action {
        let (program, known) = (self.program, self.problems.len());
        let list = spec.list.as_ref().and_then(|list| self.report(blame(&list.at, program.list(list))));
        self.reads_date = false;
        let takes = self.listen(index, spec, list);
        let deeds: Vec<_> = spec.on.iter().filter(|event| self.cue(event).is_none()).collect();
        let mut triggers: Vec<_> =
            deeds.iter().filter_map(|event| self.report(trigger(program, event, list))).collect();
        let button = list.map_or_else(|| program.find(&spec.id), |list| program.column(list, &spec.id));
        triggers.extend(
            button
                .filter(|&field| program[field].kind == FieldKind::Button)
                .map(|field| (Event::Click(Click::Plain), vec![field])),
        );
        if program.template.behaviour.actions.iter().filter(|other| same_text(&other.id, &spec.id)).count() > 1 {
            self.problems.push(Diagnostic::error(&spec.id.at, format!("two actions have the id `{}`", *spec.id)));
        }
        let only = spec.only.as_ref().map(|word| self.only(word, list)).and_then(|only| self.report(only));
        let ability = spec.ability.as_ref().map(|ability| self.ability(ability)).and_then(|rules| self.report(rules));
        let (when, steps) = (self.optional(spec.when.as_ref()), self.steps(&spec.steps));
        Action {
            index,
            only,
            takes,
            ability,
            reads_date: self.reads_date,
            id: spec.id.value.clone(),
            label: label(spec.label.as_ref(), &spec.id),
            help: spec.help.clone(),
            list,
            hidden: spec.hidden || (triggers.is_empty() && deeds.len() < spec.on.len()),
            menu_only: spec.menu_only,
            when,
            triggers,
            steps: self.problems[known..].iter().find(|problem| problem.is_error()).cloned().map_or(Ok(steps), Err),
        }
    }

    fn situation(&mut self, spec: &SituationSpec) -> Option<Situation> {
        let program = self.program;
        self.scope = StepScope::default();
        let switch = |member: &crate::model::Member| {
            let prop = program.property(&member.key).ok_or_else(|| {
                let hint = did_you_mean(&member.key, program.properties().map(|(name, _)| name));
                Fault::new(format!("no property is named `{}`", *member.key)).maybe_hint(hint)
            });
            let value = member.value.to_value().unwrap_or_default();
            blame(&member.key.at, prop.and_then(|prop| Ok((prop, program.accept_switch(prop, value)?))))
        };
        Some(Situation {
            id: spec.id.value.clone(),
            label: label(spec.label.as_ref(), &spec.id),
            set: self.report(spec.set.members().iter().map(switch).collect())?,
            when: self.optional(spec.when.as_ref()),
            add: self.optional(spec.add.as_ref()),
        })
    }

    fn compile(&mut self, text: &str, place: &Location) -> StepFormula {
        self.formulas.push(WrittenFormula { at: place.clone(), text: text.to_owned(), scope: self.scope.clone() });
        self.reads_date |= fold(text).contains("today");
        let (formula, faults) = self.program.compile_step(text, &self.scope);
        self.problems.extend(faults.iter().map(|fault| Diagnostic::from_fault(place, fault)));
        formula
    }

    fn formula(&mut self, json: &Json) -> StepFormula {
        let Some(text) = json.as_text() else {
            let value = json
                .to_value()
                .ok_or_else(|| Diagnostic::error(&json.at, "expected a formula in quotes, found an object"));
            return StepFormula::constant(self.report(value).unwrap_or_default());
        };
        self.compile(text, &json.at)
    }

    fn optional(&mut self, json: Option<&Json>) -> Option<StepFormula> {
        json.map(|json| self.formula(json))
    }

    fn cells(&mut self, json: &Json) -> Loaded<StepFormula> {
        let not_a_path = || {
            Diagnostic::error(&json.at, "this names no field or cell")
                .hint("write a path, such as `hp` or `gear[rope].qty`; to change another actor, `send` it an event")
        };
        Some(self.formula(json)).filter(StepFormula::names_cells).ok_or_else(not_a_path)
    }

    /// `{formula}` stands for its value, and `{{` for a brace. Braces may nest, as those of custom dice do.
    fn text(&mut self, text: &Sourced<String>) -> Loaded<Text> {
        let words = |words: &str| (!words.is_empty()).then(|| StepFormula::constant(words.replace("}}", "}").into()));
        let (mut parts, mut rest) = (Vec::new(), text.as_str());
        while let Some((before, after)) = rest.split_once('{') {
            parts.extend(words(before));
            if let Some(after) = after.strip_prefix('{') {
                parts.extend(words("{"));
                rest = after;
                continue;
            }
            let mut depth = 1;
            let end = after.find(|c| (depth += i32::from(c == '{') - i32::from(c == '}'), depth == 0).1);
            let end = end.ok_or_else(|| {
                Diagnostic::error(&text.at, "a `{` is never closed").hint("write `{{` for a brace itself")
            })?;
            parts.push(self.compile(&after[..end], &text.at));
            rest = &after[end + 1..];
        }
        parts.extend(words(rest));
        Ok(Text(parts))
    }
}

/// Those of the player's deeds that an item of `on` names.
fn deeds(spec: &EventSpec) -> impl Iterator<Item = (Event, &Sourced<String>)> {
    let events = [
        (Event::Click(Click::Plain), &spec.click),
        (Event::Click(Click::Ctrl), &spec.ctrl_click),
        (Event::Click(Click::Alt), &spec.alt_click),
        (Event::Change, &spec.change),
        (Event::Choose(String::new()), &spec.choose),
        (Event::Add, &spec.add),
        (Event::Remove, &spec.remove),
        (Event::Take, &spec.take),
    ];
    events.into_iter().filter_map(|(event, path)| Some((event, path.as_ref()?)))
}

fn not_one_event(place: &Location) -> Diagnostic {
    let hint = "give it one of click, ctrl_click, alt_click, change, choose, add, remove, take, \
        every, timeout, event, sent, gain, expire, dispel, start, finish, interrupt";
    Diagnostic::error(place, "this must name exactly one event").hint(hint)
}

fn trigger(program: &Program, spec: &Sourced<EventSpec>, list: Option<FieldId>) -> Loaded<(Event, Vec<FieldId>)> {
    let mut given = deeds(spec);
    let (Some((mut event, path)), None) = (given.next(), given.next()) else {
        return Err(not_one_event(&spec.at));
    };
    let fields = blame(&path.at, program.fields_named(path))?;
    for &field in &fields {
        let is_list = program[field].kind == FieldKind::List;
        if matches!(event, Event::Add | Event::Remove | Event::Take) && !is_list {
            return Err(Diagnostic::error(&path.at, format!("`{}` is not a list", program[field].id)));
        }
        let home = program[field].list.or(is_list.then_some(field));
        let is_related = |list, home| {
            program.lineage(home).any(|above| above == list) || program.lineage(list).any(|above| above == home)
        };
        if let Some(list) = list.filter(|&list| !home.is_some_and(|home| is_related(list, home))) {
            let cause =
                format!("the action is for rows of `{}`, and `{}` is in none", program[list].id, program[field].id);
            return Err(Diagnostic::error(&path.at, cause));
        }
        if let Event::Choose(id) = &mut event {
            let option =
                spec.option.as_ref().ok_or_else(|| Diagnostic::error(&spec.at, "`choose` needs an `option`"))?;
            let chosen = blame(&option.at, program.accept_stored(field, option.as_str().into()))?;
            *id = chosen.to_string();
        }
    }
    Ok((event, fields))
}
