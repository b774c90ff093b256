//! Where a modifier is written, and the edits that change it there.

use indexmap::IndexMap;

use crate::{
    app::{selection::Bookmark, tab::Request},
    bundle::{self, Amendment, Part},
    engine::{Edit, FieldId, ModProp, Name, Place, State},
    formula::{Value, same_text},
    model::{Diagnostic, Json, JsonPath, Member, ModifierSpec, RuleLine, Sourced},
};

/// Where a modifier is written, or is to be. Without an index, it is a new one.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    /// Among the template's rules; `None` is a new rule.
    Rule(Option<Box<Sourced<ModifierSpec>>>),
    /// In a list of the template: that of an option, a package or a library entry.
    Held { part: Part, list: JsonPath, index: Option<usize> },
    /// On a row or else on the character.
    Own { row: Option<Bookmark>, index: Option<usize> },
    /// A formula of the rules, by its path. It is handled as a modifier with only a target and a value.
    Formula(Option<String>),
}

/// Changes to modifiers that are one step of the history. `None` empties a slot.
#[derive(Default)]
pub struct Rewrite {
    /// Of several removals from one list, the last comes first.
    pub writes: Vec<(Slot, Option<ModifierSpec>)>,
    /// The ids whose switch on this character is cleared.
    pub unswitched: Vec<Name>,
}

impl Slot {
    /// The slot of a new one beside it.
    pub fn beside(&self) -> Self {
        match self.clone() {
            Self::Rule(_) => Self::Rule(None),
            Self::Held { part, list, .. } => Self::Held { part, list, index: None },
            Self::Own { row, .. } => Self::Own { row, index: None },
            Self::Formula(_) => Self::Formula(None),
        }
    }

    pub fn is_new(&self) -> bool {
        *self == self.beside()
    }

    pub fn is_rule(&self) -> bool {
        matches!(self, Self::Rule(_))
    }

    pub fn is_formula(&self) -> bool {
        matches!(self, Self::Formula(_))
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Rule(_) => "rule",
            Self::Formula(_) => "formula",
            Self::Held { .. } | Self::Own { .. } => "modifier",
        }
    }

    /// What it holds now.
    pub fn read(&self, state: &State) -> Option<Sourced<ModifierSpec>> {
        let template = &state.program().template;
        match self {
            Self::Rule(old) => old.as_deref().cloned(),
            Self::Held { part, list, index } => {
                bundle::read(template.json(part).find(&list.index((*index)?))?, &mut Vec::new()).ok()
            }
            Self::Own { row, index } => {
                let row = if row.is_some() { self.row(state)?.row } else { None };
                state.own_modifiers(row).get((*index)?).cloned()
            }
            Self::Formula(path) => {
                let is_it = |member: &&Member| path.as_ref().is_some_and(|path| same_text(path, &member.key));
                let Member { key, value } = template.rules.formulas.members().iter().find(is_it)?;
                let spec = ModifierSpec { target: key.to_string().into(), amount: value.clone(), ..Default::default() };
                Some(Sourced { value: spec, at: value.at.clone() })
            }
        }
    }

    pub fn line(&self, spec: ModifierSpec) -> RuleLine {
        if self.is_formula() { RuleLine::Formula(spec) } else { RuleLine::Modifier(spec) }
    }

    pub fn row(&self, state: &State) -> Option<Place> {
        if let Self::Own { row: Some(row), .. } = self { row.find(state) } else { None }
    }

    /// The field beside whose columns the modifier's formulas stand.
    pub fn scope(&self, state: &State, spec: &ModifierSpec) -> Option<FieldId> {
        let program = state.program();
        match self {
            Self::Rule(_) => program.fields_aimed_at(spec.source.as_ref()?).first().copied(),
            Self::Formula(_) => program.fields_aimed_at(&spec.target).first().copied(),
            Self::Held { part, list, .. } => program.field_at(part, list),
            Self::Own { .. } => self.row(state).map(|place| place.field),
        }
    }

    /// What would be wrong with this modifier here. Each problem has the place of the part at fault.
    pub fn check(&self, state: &State, spec: &ModifierSpec) -> Vec<Diagnostic> {
        let program = state.program();
        // A message starts with the modifier's id, which says nothing beside the box that it is typed in.
        let unnamed = ModifierSpec { id: Some(String::new()), ..spec.clone() };
        let mut problems = match self {
            Self::Held { part, list, .. } => program.check_modifier_at(&unnamed, part, list),
            Self::Formula(_) => program.check_formula_for(&spec.target, &spec.amount),
            _ => program.check_modifier(&unnamed, self.row(state).map(|place| place.field)),
        };
        for problem in &mut problems {
            problem.message = problem.message.trim_start_matches("#: ").to_owned();
        }
        if let Self::Formula(old) = self
            && !old.as_ref().is_some_and(|old| same_text(old, &spec.target))
            && program.template.rules.formulas.member(&spec.target).is_some()
        {
            let taken = Diagnostic::error(&spec.target.at, format!("`{}` has a formula already", *spec.target));
            problems.push(taken.hint("change that one, or add a rule"));
        }
        problems
    }

    /// Whether another modifier of the same list has this id, where ids tell the items of layers apart.
    pub fn is_taken(&self, state: &State, id: &str) -> bool {
        let template = &state.program().template;
        let others = match self {
            Self::Rule(_) => template.json(&Part::Rules).member("modifiers"),
            Self::Held { part, list, .. } => template.json(part).find(list),
            Self::Own { .. } | Self::Formula(_) => None,
        };
        let is_it = |own: Option<&str>| own.is_some_and(|own| same_text(own, id));
        others.is_some_and(|others| others.as_list().iter().any(|other| is_it(other.id())))
            && !self.read(state).is_some_and(|old| is_it(old.id.as_deref()))
    }

    /// The request that puts this modifier in the slot, or that empties it. `None` if its row is gone.
    pub fn write(&self, state: &State, spec: Option<ModifierSpec>) -> Option<Request> {
        let verb = match spec {
            None => "Remove",
            Some(_) if self.is_new() => "Add",
            Some(_) => "Change",
        };
        let target = spec.clone().or_else(|| Some(self.read(state)?.value))?.target;
        let title = format!("{verb} the {} for {}", self.noun(), *target);
        let rewrite = Rewrite { writes: vec![(self.clone(), spec)], ..Rewrite::default() };
        Some(match self {
            Self::Own { .. } => Request::Edit(rewrite.edit(state)?),
            _ => Request::Rewrite { title, rewrite },
        })
    }

    /// None for a modifier of the character's own.
    pub fn amendments(&self, spec: Option<&ModifierSpec>) -> Vec<Amendment> {
        let json = spec.map(Json::of);
        match self.clone() {
            Self::Rule(old) => vec![Amendment::Rule { old, new: spec.cloned().map(Box::new) }],
            Self::Held { part, list, index: Some(at) } => {
                vec![Amendment::Put { part, at: list.index(at), value: json }]
            }
            Self::Held { part, list, index: None } => {
                json.map(|json| Amendment::append(part, list, json)).into_iter().collect()
            }
            Self::Formula(old) => {
                let left = old.filter(|old| spec.is_none_or(|new| !same_text(old, &new.target)));
                let new = spec.map(|new| (new.target.value.clone(), Some(new.amount.formula_text())));
                let both = left.map(|path| (path, None)).into_iter().chain(new);
                both.map(|(path, formula)| Amendment::Formula { path, formula }).collect()
            }
            Self::Own { .. } => Vec::new(),
        }
    }
}

impl Rewrite {
    pub fn removes(&self) -> bool {
        self.writes.iter().any(|(_, spec)| spec.is_none())
    }

    /// `None` if there is nothing to do, or a row or modifier that it names is gone.
    pub fn edit(&self, state: &State) -> Option<Edit> {
        let (mut own, mut amendments) = (IndexMap::new(), Vec::new());
        for (slot, spec) in &self.writes {
            amendments.extend(slot.amendments(spec.as_ref()));
            let Slot::Own { row, index } = slot else { continue };
            let row = if row.is_some() { slot.row(state)?.row } else { None };
            let modifiers = own.entry(row).or_insert_with(|| state.own_modifiers(row).to_vec());
            let replaced = match *index {
                Some(index) => modifiers.get(index).map(|_| index..index + 1)?,
                None => modifiers.len()..modifiers.len(),
            };
            modifiers.splice(replaced, spec.clone().map(Sourced::from));
        }
        let unswitch = |id: &Name| Edit::Switch { id: id.clone(), prop: ModProp::Active, value: Value::Blank };
        let mut edits: Vec<_> = self.unswitched.iter().map(unswitch).collect();
        edits.extend(own.into_iter().map(|(row, modifiers)| Edit::SetModifiers { row, modifiers }));
        // Last, because it ends the handles of rows.
        edits.extend((!amendments.is_empty()).then_some(Edit::Amend(amendments)));
        if edits.len() > 1 { Some(Edit::Batch(edits)) } else { edits.pop() }
    }
}
