//! Compiling modifiers, grants and choices, with each fault reported at its place in its file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Catalogue, Schema,
    compile::{Scope, TargetScope},
    expr::{Aiming, Formula},
    field::{Chooser, label_from},
    kit::{Amount, Choice, Grant, Kit, Modifier, OptionKit, Prerequisite, With},
    path::{Aim, Group},
    schema::tags,
};
use crate::{
    engine::{FieldId, ModProp, Name},
    formula::{Fault, Outcome, Value, check_id},
    model::{ChoiceSpec, Diagnostic, GrantSpec, Json, Location, ModifierSpec, OptionSpec, RequirementSpec, Sourced},
};

pub struct Builder<'a> {
    pub schema: &'a Schema,
    pub catalogue: &'a Catalogue,
    pub problems: &'a mut Vec<Diagnostic>,
    /// The rank of the next grant; `None` for a character's own, which all come last.
    pub rank: Option<u32>,
    /// The library entry being compiled, which must not come to grant itself.
    pub entry: Option<(FieldId, usize)>,
    pub shared: SharedFormulas,
}

/// Many modifiers say the same, and need only one compiled copy of it.
#[derive(Default)]
pub struct SharedFormulas {
    /// By their text, those that mean the same wherever they stand.
    compiled: FxHashMap<Arc<str>, Arc<Formula>>,
    types: FxHashMap<Arc<str>, Arc<Formula>>,
}

/// The choices that an owner's formulas can name.
pub type ChoiceHeads = Vec<(Name, Arc<Chooser>)>;

impl Builder<'_> {
    pub fn report<T>(&mut self, at: &Location, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|fault| self.problems.push(Diagnostic::from_fault(at, &fault))).ok()
    }

    /// A formula in quotes, or a bare value. `path` says whose it is in messages.
    pub fn formula(&mut self, json: &Json, scope: Scope, path: impl Fn() -> String) -> Formula {
        match (json.as_text(), json.to_value()) {
            (Some(text), _) => self.compile(text, &json.at, scope, path),
            (_, Some(value)) => Formula::constant(value),
            _ => {
                let fault = Fault::new("expected a formula in quotes, found an object");
                self.problems.push(Diagnostic::from_fault(&json.at, &fault));
                Formula::constant(Value::Error(fault))
            }
        }
    }

    fn compile(&mut self, text: &str, at: &Location, scope: Scope, path: impl Fn() -> String) -> Formula {
        let (formula, faults) = self.schema.compile(text, scope);
        self.problems.extend(faults.into_iter().map(|fault| Diagnostic::from_fault(at, &fault.arose_in(&path))));
        formula
    }

    fn shared_formula(&mut self, json: &Json, scope: Scope, path: impl Fn() -> String) -> Arc<Formula> {
        let is_plain =
            matches!(scope, Scope { list: None, subject: None, source: None, target: TargetScope::Field, choices: [] });
        let text = json.as_text().filter(|_| is_plain);
        if let Some(known) = text.and_then(|text| self.shared.compiled.get(text)) {
            return known.clone();
        }
        let reported = self.problems.len();
        let formula = Arc::new(self.formula(json, scope, path));
        if text.is_some() && self.problems.len() == reported {
            self.shared.compiled.insert(formula.text.clone(), formula.clone());
        }
        formula
    }

    fn stacking_type(&mut self, word: &str) -> Arc<Formula> {
        self.shared.types.get(word).cloned().unwrap_or_else(|| {
            let formula = Arc::new(Formula::constant(word.into()));
            self.shared.types.insert(word.into(), formula.clone());
            formula
        })
    }

    pub fn modifier(&mut self, spec: &Arc<Sourced<ModifierSpec>>, scope: Scope) -> Arc<Modifier> {
        let path = || spec.id.as_ref().map_or_else(|| format!("a modifier on {}", *spec.target), |id| format!("#{id}"));
        let aiming = self.schema.aiming(&spec.target, scope).map_err(|fault| fault.arose_in(path));
        let mut aiming = self.report(&spec.target.at, aiming).unwrap_or(Aiming::Fixed(Vec::new()));
        self.schema.row_by_row(&mut aiming, spec.when.iter().chain([&spec.amount]).filter_map(Json::as_text));
        let scope = Scope { target: self.schema.target_scope(&aiming), ..scope };
        let gives_target =
            aiming.possible().iter().any(|target| matches!(target.aim, Aim::Modifiers(_, ModProp::Target)));
        let value = if gives_target {
            let new = self.schema.computed_aiming(spec.amount.as_text().unwrap_or_default(), scope);
            let broken = |fault: Fault| Amount::Formula(Formula::constant(Value::Error(fault)).into());
            self.report(&spec.amount.at, new.as_ref().map_err(Fault::clone));
            new.map(Box::new).map_or_else(broken, Amount::Target)
        } else {
            Amount::Formula(self.shared_formula(&spec.amount, scope, path))
        };
        let stacking_type = spec.stacking_type.as_ref().map(|text| match text.trim_start().starts_with('=') {
            true => self.compile(text, &text.at, scope, path).into(),
            false => self.stacking_type(text.trim()),
        });
        let when = spec.when.as_ref().filter(|when| when.as_text().is_none_or(|text| !text.trim().is_empty()));
        let when = when.map(|when| self.shared_formula(when, scope, path));
        let id = spec.id.as_deref().map(|id| Group::Id(Name::new(id)));
        let groups: Vec<_> = id.into_iter().chain(tags(&spec.tags).into_iter().map(Group::Tag)).collect();
        let is_fixed = matches!((&aiming, &value), (Aiming::Fixed(_), Amount::Formula(_)));
        let is_settled = groups.is_empty() && is_fixed && spec.active != Some(false);
        let (spec, op, priority) = (spec.clone(), spec.op, spec.priority);
        Arc::new(Modifier { spec, op, priority, is_settled, groups, aiming, value, stacking_type, when })
    }

    pub fn choice_heads<'s>(&mut self, choices: impl IntoIterator<Item = &'s ChoiceSpec>) -> ChoiceHeads {
        let head = |spec: &ChoiceSpec| {
            self.report(&spec.id.at, check_id(&spec.id));
            let multiple = spec.count.as_ref().is_some_and(|count| count.to_value() != Some(1.into()));
            (
                Name::new(&spec.id),
                self.schema.chooser(spec.from.as_ref(), &spec.options, multiple, self.problems).into(),
            )
        };
        choices.into_iter().map(head).collect()
    }

    /// `scope` must hold the heads of the choices.
    pub fn kit(
        &mut self,
        modifiers: &[Sourced<ModifierSpec>],
        grants: &[GrantSpec],
        choices: &[ChoiceSpec],
        scope: Scope,
    ) -> Kit {
        if let Some(source) = modifiers.iter().find_map(|modifier| modifier.source.as_ref()) {
            let cause = "`source` is ignored here: this modifier's owner is the row, package or option that holds it";
            self.problems.push(Diagnostic::warning(&source.at, cause));
        }
        Kit {
            modifiers: modifiers.iter().map(|spec| self.modifier(&spec.clone().into(), scope)).collect(),
            grants: grants.iter().filter_map(|spec| self.grant(spec, scope)).map(Arc::new).collect(),
            choices: choices.iter().filter_map(|spec| self.choice(spec, scope)).map(Arc::new).collect(),
            requires: Vec::new(),
        }
    }

    /// They are asked before their owner is on the sheet, so `scope` must hold nothing that comes with it.
    pub fn prerequisites(&mut self, specs: &[RequirementSpec], owner: &str, scope: Scope) -> Vec<Prerequisite> {
        let prerequisite = |spec: &RequirementSpec| {
            let when = self.formula(&spec.when, scope, || format!("a prerequisite of {owner}"));
            Prerequisite { reason: spec.reason.as_deref().map_or_else(|| when.text.clone(), Arc::from), when }
        };
        specs.iter().map(prerequisite).collect()
    }

    fn grant(&mut self, spec: &GrantSpec, scope: Scope) -> Option<Grant> {
        let list = self.report(&spec.list.at, self.schema.list(&spec.list))?;
        let entry = self.report(&spec.entry.at, self.catalogue.entry(list, &spec.entry))?;
        if self.entry.is_some_and(|own| self.catalogue.leads_to(self.schema, (list, entry), own)) {
            let fault = Fault::new(format!("`{}` comes to grant the very row that grants it", *spec.entry));
            return self.report(&spec.entry.at, Err(fault.hint("grants cannot go round in a loop")));
        }
        let rank = self.rank.unwrap_or(u32::MAX);
        self.rank = self.rank.map(|rank| rank + 1);
        Some(Grant {
            list,
            row: spec.id.as_deref().map_or_else(|| self.catalogue.entries(list)[entry].0.clone(), Arc::from),
            entry,
            values: self.row_values(list, &spec.values),
            when: spec.when.as_ref().map(|when| self.formula(when, scope, || format!("the grant of {}", *spec.entry))),
            rank,
        })
    }

    fn choice(&mut self, spec: &ChoiceSpec, scope: Scope) -> Option<Choice> {
        let id = Name::new(&spec.id);
        let chooser = scope.choices.iter().find(|(known, _)| *known == id)?.1.clone();
        let count = spec.count.as_ref().map(|count| self.formula(count, scope, || spec.id.value.clone()));
        Some(Choice {
            label: spec.label.as_deref().map_or_else(|| label_from(&spec.id), Arc::from),
            count: count.unwrap_or_else(|| Formula::constant(1.into())),
            options: self.options(&spec.options, &chooser, scope),
            chooser,
            id,
        })
    }

    pub fn options(&mut self, specs: &[OptionSpec], chooser: &Chooser, scope: Scope) -> Vec<Arc<OptionKit>> {
        let option = |(spec, head): (&OptionSpec, &super::field::OptionHead)| OptionKit {
            id: head.id.clone(),
            label: head.label.clone(),
            with: self.with(spec.with.as_ref()),
            kit: Kit {
                requires: self.prerequisites(&spec.requires, &head.id, scope),
                ..self.kit(&spec.modifiers, &spec.grants, &[], scope)
            },
        };
        let options = specs.iter().zip(&chooser.options).map(option);
        options.filter(|option| option.with.is_some() || !option.kit.is_empty()).map(Arc::new).collect()
    }

    pub fn with(&mut self, package: Option<&Sourced<String>>) -> Option<With> {
        let package = package?;
        let never = With { package: package.as_str().into(), fields: Vec::new() };
        Some(self.report(&package.at, self.catalogue.with(package)).unwrap_or(never))
    }

    /// The values of a library entry or a grant.
    pub fn row_values(&mut self, list: FieldId, values: &Json) -> Vec<(FieldId, Value)> {
        let mut read = Vec::new();
        for member in values.members() {
            let Some(column) = self.report(&member.key.at, self.schema.stored_column(list, &member.key)) else {
                continue;
            };
            let value = self.schema.accept_json(column, &member.value);
            self.report(&member.value.at, value.as_ref().map_err(Fault::clone));
            read.push((column, value.into()));
        }
        read
    }
}
