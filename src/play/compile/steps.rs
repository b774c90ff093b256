//! Compiling an action's steps, and the names that they give.

use super::{Compiler, keys::check_keys, label};
use crate::{
    bundle::{Loaded, blame, read},
    engine::{FieldId, Name, Shape},
    formula::check_id,
    model::{Diagnostic, Json, Sourced, StepSpec, ValueType},
    play::step::{Add, Ask, Items, Slot, Source, Step, Subject, Work},
};

impl Compiler<'_> {
    /// A name keeps its slot, so that both branches of an `if` can give it a value.
    pub(super) fn slot(&mut self, name: &str, shape: Shape) -> Slot {
        let (name, variables) = (Name::new(name), &mut self.scope.variables);
        let slot = variables.iter().position(|(known, _)| *known == name).unwrap_or(variables.len());
        variables.splice(slot..(slot + 1).min(variables.len()), [(name, shape)]);
        slot
    }

    /// The variable that a path is, unless it stands for a field or a row.
    fn variable(&self, path: &Json) -> Option<Slot> {
        let name = Name::new(path.as_text()?);
        self.scope.variables.iter().position(|(known, shape)| *known == name && *shape == Shape::Any)
    }

    pub(super) fn named(&mut self, name: &Sourced<String>, shape: Shape) -> Loaded<Slot> {
        blame(&name.at, check_id(name)).map(|()| self.slot(name, shape))
    }

    pub(super) fn steps(&mut self, specs: &[Sourced<StepSpec>]) -> Vec<Step> {
        let step = |spec: &Sourced<StepSpec>| {
            let (when, work) = (self.optional(spec.when.as_ref()), self.work(spec));
            Some(Step { at: spec.at.clone(), when, work: self.report(work)? })
        };
        specs.iter().filter_map(step).collect()
    }

    fn work(&mut self, spec: &Sourced<StepSpec>) -> Loaded<Work> {
        check_keys(spec)?;
        if let Some(timed) = self.timed(spec)? {
            return Ok(Work::Timed(timed.into()));
        }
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
            StepSpec { set: Some(name), to: Some(value), .. }
            | StepSpec { change: Some(name), by: Some(value), .. }
                if let Some(slot) = self.variable(name) =>
            {
                Work::Assign { slot, value: self.formula(value), adds: spec.change.is_some() }
            }
            StepSpec { set: Some(cells), to, .. } => Work::Set {
                cells: self.cells(cells)?,
                to: self.formula(to.as_ref().ok_or_else(|| lacks("to").hint("to clear a value, use `reset`"))?),
            },
            StepSpec { change: Some(cells), by, .. } => {
                Work::Change { cells: self.cells(cells)?, by: self.formula(by.as_ref().ok_or_else(|| lacks("by"))?) }
            }
            StepSpec { reset: Some(cells), .. } => Work::Reset(self.cells(cells)?),
            StepSpec { add: Some(list), .. } => self.add(spec, blame(&list.at, program.list(list))?)?,
            StepSpec { remove: Some(rows), .. } => Work::Remove(self.formula(rows)),
            StepSpec { each: Some(items), .. } => {
                Work::Each(self.items(items, result()?, spec)?, self.steps(&spec.steps))
            }
            StepSpec { repeat: Some(times), .. } => Work::Repeat(self.formula(times), self.steps(&spec.steps)),
            StepSpec { apply: Some(name), list, .. } => {
                let list = list.as_ref().ok_or_else(|| lacks("list"))?;
                Work::Apply { list: blame(&list.at, program.list(list))?, name: self.formula(name) }
            }
            StepSpec { run: Some(id), .. } => Work::Do(self.call(id, spec)?.into()),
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
            Some(tag) => (Source::Fields(blame(&from.at, self.program.tagged(&tag[1..]))?), Shape::Field),
            None => {
                let formula = self.formula(from);
                let shape = formula.shape.item();
                (Source::Formula(formula), shape)
            }
        };
        Ok(Items { source, slot: self.named(name, shape)?, filter: self.optional(spec.filter.as_ref()) })
    }

    fn add(&mut self, spec: &StepSpec, list: FieldId) -> Loaded<Work> {
        let mut values = Vec::new();
        for member in spec.values.members() {
            values.push((
                blame(&member.key.at, self.program.stored_column(list, &member.key))?,
                self.formula(&member.value),
            ));
        }
        if let Some(entry) = spec.entry.as_ref().filter(|entry| !entry.contains('{')) {
            blame(&entry.at, self.program.entry(list, entry))?;
        }
        let entry = spec.entry.as_ref().map(|entry| self.text(entry)).transpose()?;
        let actors = self.optional(spec.actor.as_ref());
        let into = spec.result.as_ref().map(|name| self.named(name, Shape::Row(list))).transpose()?;
        let row = spec.row.clone();
        Ok(Work::Add(Add { list, entry, row, values, actors, again: spec.again, into }.into()))
    }
}
