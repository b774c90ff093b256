//! From the Behaviour layer to [`Actions`], with each fault at its place in the file.

use std::sync::Arc;

use super::{
    action::{Action, Actions, Click, Event, Situation},
    step::{Ask, Items, Slot, Source, Step, Subject, Text, Work},
};
use crate::{
    bundle::{Loaded, read},
    engine::{FieldId, Name, Program, Shape, StepFormula, StepScope, WrittenFormula, label_from},
    formula::{Fault, Outcome, check_id, did_you_mean, same_text},
    model::{
        ActionSpec, Diagnostic, EventSpec, FieldKind, Json, Location, SituationSpec, Sourced, StepSpec, ValueType,
    },
};

impl Actions {
    pub fn new(program: &Arc<Program>) -> Self {
        let (behaviour, mut problems) = (&program.template.behaviour, Vec::new());
        let mut compiler =
            Compiler { program, scope: StepScope::default(), problems: &mut problems, formulas: Vec::new() };
        let all = behaviour.actions.iter().map(|spec| compiler.action(spec)).collect();
        let situations = behaviour.situations.iter().filter_map(|spec| compiler.situation(spec)).collect();
        Self { program: program.clone(), all, situations, formulas: compiler.formulas, problems }
    }
}

struct Compiler<'a> {
    program: &'a Program,
    scope: StepScope,
    problems: &'a mut Vec<Diagnostic>,
    formulas: Vec<WrittenFormula>,
}

fn at<T>(place: &Location, outcome: Outcome<T>) -> Loaded<T> {
    outcome.map_err(|fault| Diagnostic::from_fault(place, &fault))
}

fn label(given: Option<&String>, id: &str) -> String {
    given.cloned().unwrap_or_else(|| label_from(id).to_string())
}

impl Compiler<'_> {
    fn report<T>(&mut self, result: Loaded<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn action(&mut self, spec: &ActionSpec) -> Action {
        let (program, known) = (self.program, self.problems.len());
        let list = spec.list.as_ref().and_then(|list| self.report(at(&list.at, program.list(list))));
        self.scope = StepScope { list, variables: ["today()", "was"].map(|name| (Name::new(name), Shape::Any)).into() };
        let mut triggers: Vec<_> =
            spec.on.iter().filter_map(|event| self.report(trigger(program, event, list))).collect();
        let button = list.map_or_else(|| program.find(&spec.id), |list| program.column(list, &spec.id));
        triggers.extend(
            button
                .filter(|&field| program[field].kind == FieldKind::Button)
                .map(|field| (Event::Click(Click::Plain), vec![field])),
        );
        if program.template.behaviour.actions.iter().filter(|other| same_text(&other.id, &spec.id)).count() > 1 {
            self.problems.push(Diagnostic::error(&spec.id.at, format!("two actions have the id `{}`", *spec.id)));
        }
        let (when, steps) = (self.optional(spec.when.as_ref()), self.steps(&spec.steps));
        Action {
            id: spec.id.value.clone(),
            label: label(spec.label.as_ref(), &spec.id),
            help: spec.help.clone(),
            list,
            hidden: spec.hidden,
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
            at(&member.key.at, prop.and_then(|prop| Ok((prop, program.accept_switch(prop, value)?))))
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
                .hint("write a path, such as `hp` or `gear[rope].qty`")
        };
        Some(self.formula(json)).filter(StepFormula::names_cells).ok_or_else(not_a_path)
    }

    /// `{formula}` stands for its value, and `{{` for a brace. Braces may nest, as those of custom dice do.
    fn text(&mut self, text: &Sourced<String>) -> Loaded<Text> {
        let words = |words: &str| StepFormula::constant(words.replace("}}", "}").into());
        let (mut parts, mut rest) = (Vec::new(), text.as_str());
        while let Some((before, after)) = rest.split_once('{') {
            parts.push(words(before));
            if let Some(after) = after.strip_prefix('{') {
                parts.push(words("{"));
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
        parts.push(words(rest));
        Ok(Text(parts))
    }

    /// A name keeps its slot, so that both branches of an `if` can give it a value.
    fn slot(&mut self, name: &str, shape: Shape) -> Slot {
        let (name, variables) = (Name::new(name), &mut self.scope.variables);
        let slot = variables.iter().position(|(known, _)| *known == name).unwrap_or(variables.len());
        variables.splice(slot..(slot + 1).min(variables.len()), [(name, shape)]);
        slot
    }

    fn named(&mut self, name: &Sourced<String>, shape: Shape) -> Loaded<Slot> {
        at(&name.at, check_id(name)).map(|()| self.slot(name, shape))
    }

    fn steps(&mut self, specs: &[Sourced<StepSpec>]) -> Vec<Step> {
        let step = |spec: &Sourced<StepSpec>| {
            let (when, work) = (self.optional(spec.when.as_ref()), self.work(spec));
            Some(Step { at: spec.at.clone(), when, work: self.report(work)? })
        };
        specs.iter().filter_map(step).collect()
    }

    fn work(&mut self, spec: &Sourced<StepSpec>) -> Loaded<Work> {
        check_keys(spec)?;
        let program = self.program;
        let lacks = |key: &str| Diagnostic::error(&spec.at, format!("this step needs `{key}`"));
        let result = || spec.result.as_ref().ok_or_else(|| lacks("as"));
        Ok(match &spec.value {
            StepSpec { roll: Some(roll), label, result, .. } => {
                let (formula, label) = (self.formula(roll), label.as_ref().map(|label| self.text(label)).transpose()?);
                let mut slots = |name| {
                    Ok([self.named(name, Shape::Any)?, self.slot(&format!("faces({})", name.value), Shape::Values)])
                };
                Work::Roll {
                    formula,
                    label,
                    into: result.as_ref().map(&mut slots).transpose().map_err(|problem: Diagnostic| problem)?,
                }
            }
            StepSpec { name: Some(value), .. } => {
                let formula = self.formula(value);
                let slot = self.named(result()?, formula.shape)?;
                Work::Let(formula, slot)
            }
            StepSpec { test: Some(test), .. } => Work::If {
                test: self.formula(test),
                then: self.steps(&spec.then),
                otherwise: self.steps(&spec.otherwise),
            },
            StepSpec { branch: Some(value), bands, .. } => Work::Branch {
                value: self.formula(value),
                bands: bands.iter().map(|band| (self.optional(band.from.as_ref()), self.steps(&band.steps))).collect(),
                labels: bands.iter().map(|band| band.label.clone()).collect(),
            },
            StepSpec { ask: Some(prompt), .. } => Work::Ask(self.ask(spec, prompt, result()?)?.into()),
            StepSpec { set: Some(cells), to, .. } => Work::Set {
                cells: self.cells(cells)?,
                to: self.formula(to.as_ref().ok_or_else(|| lacks("to").hint("to clear a value, use `reset`"))?),
            },
            StepSpec { change: Some(cells), by, .. } => {
                Work::Change { cells: self.cells(cells)?, by: self.formula(by.as_ref().ok_or_else(|| lacks("by"))?) }
            }
            StepSpec { reset: Some(cells), .. } => Work::Reset(self.cells(cells)?),
            StepSpec { add: Some(list), .. } => self.add(spec, at(&list.at, program.list(list))?)?,
            StepSpec { remove: Some(rows), .. } => Work::Remove(self.formula(rows)),
            StepSpec { each: Some(items), .. } => {
                Work::Each(self.items(items, result()?, spec)?, self.steps(&spec.steps))
            }
            StepSpec { repeat: Some(times), .. } => Work::Repeat(self.formula(times), self.steps(&spec.steps)),
            StepSpec { apply: Some(name), list, .. } => {
                let list = list.as_ref().ok_or_else(|| lacks("list"))?;
                Work::Apply { list: at(&list.at, program.list(list))?, name: self.formula(name) }
            }
            StepSpec { run: Some(id), .. } => {
                let ids = || program.template.behaviour.actions.iter().map(|action| action.id.as_str());
                let unknown = || {
                    Diagnostic::error(&id.at, format!("no action is named `{}`", id.value))
                        .maybe_hint(did_you_mean(id, ids()))
                };
                Work::Do(ids().position(|known| same_text(known, id)).ok_or_else(unknown)?)
            }
            StepSpec { say: Some(text), to, .. } => Work::Say(
                self.text(text)?,
                to.as_ref().map(|to| read(to, self.problems)).transpose()?.unwrap_or_default(),
            ),
            StepSpec { stop, .. } => Work::Stop(self.text(stop.as_ref().ok_or_else(|| lacks("stop"))?)?),
        })
    }

    fn ask(&mut self, spec: &StepSpec, prompt: &Sourced<String>, name: &Sourced<String>) -> Loaded<Ask> {
        let (prompt, default) = (self.text(prompt)?, self.optional(spec.default.as_ref()));
        let about = match &spec.from {
            Some(from) => Subject::Items(self.items(from, name, spec)?),
            None if spec.options.is_empty() => Subject::Value {
                value_type: spec.value_type.unwrap_or(ValueType::Number),
                min: self.optional(spec.min.as_ref()),
                max: self.optional(spec.max.as_ref()),
            },
            None => Subject::Words(
                spec.options.iter().map(|word| (word.id.value.clone(), label(word.label.as_ref(), &word.id))).collect(),
            ),
        };
        let into = if let Subject::Items(items) = &about { items.slot } else { self.named(name, Shape::Any)? };
        Ok(Ask { prompt, about, default, into })
    }

    fn items(&mut self, from: &Json, name: &Sourced<String>, spec: &StepSpec) -> Loaded<Items> {
        let tag = from.as_text().filter(|text| text.starts_with('@') && !text.contains('.'));
        let (source, shape) = match tag {
            Some(tag) => (Source::Fields(at(&from.at, self.program.tagged(&tag[1..]))?), Shape::Field),
            None => {
                let formula = self.formula(from);
                let shape = if let Shape::Rows(list) = formula.shape { Shape::Row(list) } else { Shape::Any };
                (Source::Formula(formula), shape)
            }
        };
        Ok(Items { source, slot: self.named(name, shape)?, filter: self.optional(spec.filter.as_ref()) })
    }

    fn add(&mut self, spec: &StepSpec, list: FieldId) -> Loaded<Work> {
        let mut values = Vec::new();
        for member in spec.values.members() {
            values.push((
                at(&member.key.at, self.program.stored_column(list, &member.key))?,
                self.formula(&member.value),
            ));
        }
        if let Some(entry) = spec.entry.as_ref().filter(|entry| !entry.contains('{')) {
            at(&entry.at, self.program.entry(list, entry))?;
        }
        let entry = spec.entry.as_ref().map(|entry| self.text(entry)).transpose()?;
        let into = spec.result.as_ref().map(|name| self.named(name, Shape::Row(list))).transpose()?;
        Ok(Work::Add { list, entry, row: spec.row.clone().unwrap_or_default().into(), values, into })
    }
}

/// A step does one thing, and has only the keys that go with it: any other would be silently ignored.
fn check_keys(spec: &Sourced<StepSpec>) -> Loaded<()> {
    let verbs: [(&str, bool, &[&str]); 16] = [
        ("roll", spec.roll.is_some(), &["as", "label"]),
        ("let", spec.name.is_some(), &["as"]),
        ("if", spec.test.is_some(), &["then", "else"]),
        ("branch", spec.branch.is_some(), &["bands"]),
        ("ask", spec.ask.is_some(), &["as", "type", "min", "max", "default", "options", "from", "where"]),
        ("set", spec.set.is_some(), &["to"]),
        ("change", spec.change.is_some(), &["by"]),
        ("reset", spec.reset.is_some(), &[]),
        ("add", spec.add.is_some(), &["entry", "row", "values", "as"]),
        ("remove", spec.remove.is_some(), &[]),
        ("each", spec.each.is_some(), &["as", "where", "steps"]),
        ("repeat", spec.repeat.is_some(), &["steps"]),
        ("apply", spec.apply.is_some(), &["list"]),
        ("do", spec.run.is_some(), &[]),
        ("say", spec.say.is_some(), &["to"]),
        ("stop", spec.stop.is_some(), &[]),
    ];
    let particulars = [
        ("as", spec.result.is_some()),
        ("label", spec.label.is_some()),
        ("then", !spec.then.is_empty()),
        ("else", !spec.otherwise.is_empty()),
        ("steps", !spec.steps.is_empty()),
        ("bands", !spec.bands.is_empty()),
        ("type", spec.value_type.is_some()),
        ("min", spec.min.is_some()),
        ("max", spec.max.is_some()),
        ("default", spec.default.is_some()),
        ("options", !spec.options.is_empty()),
        ("from", spec.from.is_some()),
        ("where", spec.filter.is_some()),
        ("to", spec.to.is_some()),
        ("by", spec.by.is_some()),
        ("entry", spec.entry.is_some()),
        ("row", spec.row.is_some()),
        ("values", !spec.values.is_null()),
        ("list", spec.list.is_some()),
    ];
    let [(verb, _, own)] = verbs.iter().filter(|(_, is_given, _)| *is_given).collect::<Vec<_>>()[..] else {
        let all = verbs.map(|(verb, ..)| verb).join(", ");
        return Err(Diagnostic::error(&spec.at, "a step does exactly one thing").hint(format!("give it one of {all}")));
    };
    match particulars.into_iter().find(|(key, is_given)| *is_given && !own.contains(key)) {
        Some((key, _)) => Err(Diagnostic::error(&spec.at, format!("a `{verb}` step has no `{key}`"))
            .hint(format!("its keys are {}", [&["when"], *own].concat().join(", ")))),
        None => Ok(()),
    }
}

fn trigger(program: &Program, spec: &Sourced<EventSpec>, list: Option<FieldId>) -> Loaded<(Event, Vec<FieldId>)> {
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
    let mut given = events.into_iter().filter_map(|(event, path)| Some((event, path.as_ref()?)));
    let (Some((mut event, path)), None) = (given.next(), given.next()) else {
        let hint = "give it one of click, ctrl_click, alt_click, change, choose, add, remove, take";
        return Err(Diagnostic::error(&spec.at, "this must name exactly one event").hint(hint));
    };
    let fields = at(&path.at, program.fields_named(path))?;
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
            let chosen = at(&option.at, program.accept_stored(field, option.as_str().into()))?;
            *id = chosen.to_string();
        }
    }
    Ok((event, fields))
}
