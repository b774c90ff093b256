//! A modifier as the text that is being typed, and what is wrong in each part of it.

use std::{
    ops::{Index, IndexMut, Range},
    sync::Arc,
};

use super::Slot;
use crate::{
    app::formula_box::{Remark, Tone},
    engine::State,
    formula::is_word_char,
    model::{Json, Location, ModifierSpec, Operation, Source, Sourced},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Label,
    Target,
    Value,
    Type,
    When,
    Source,
    Id,
    Tags,
}

impl Part {
    pub const ALL: [Self; 8] =
        [Self::Label, Self::Target, Self::Value, Self::Type, Self::When, Self::Source, Self::Id, Self::Tags];

    pub fn name(self) -> &'static str {
        ["Label", "Target", "Value", "Type", "When", "Owner", "Id", "Tags"][self as usize]
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Label => "What breakdowns call it",
            Self::Target => "field, field.max, list.column or @tag",
            Self::Value => "A number, dice or a formula",
            Self::Type => "Of one type, only the best counts",
            Self::When => "Always",
            Self::Source => "A field or a list, if any",
            Self::Id => "For other modifiers to aim at",
            Self::Tags => "Separated by commas",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    texts: [String; Part::ALL.len()],
    pub op: Option<Operation>,
    pub priority: i32,
    pub active: bool,
    /// What is not changed is written back as it was, unknown keys included.
    original: ModifierSpec,
}

impl Default for Draft {
    fn default() -> Self {
        Self::of(&ModifierSpec::default())
    }
}

impl Index<Part> for Draft {
    type Output = String;
    fn index(&self, part: Part) -> &String {
        &self.texts[part as usize]
    }
}

impl IndexMut<Part> for Draft {
    fn index_mut(&mut self, part: Part) -> &mut String {
        &mut self.texts[part as usize]
    }
}

impl Draft {
    pub fn of(spec: &ModifierSpec) -> Self {
        let text = |part| match part {
            Part::Label => spec.label.clone(),
            Part::Target => Some(spec.target.value.clone()),
            Part::Value => Some(spec.amount.formula_text()),
            Part::Type => spec.stacking_type.as_deref().cloned(),
            Part::When => spec.when.as_ref().map(Json::formula_text),
            Part::Source => spec.source.as_deref().cloned(),
            Part::Id => spec.id.clone(),
            Part::Tags => Some(spec.tags.join(", ")),
        };
        let texts = Part::ALL.map(|part| text(part).unwrap_or_default());
        Self { texts, op: spec.op, priority: spec.priority, active: spec.active != Some(false), original: spec.clone() }
    }

    pub fn spec(&self) -> ModifierSpec {
        let given = |part: Part| Some(self[part].trim().to_owned()).filter(|text| !text.is_empty());
        let formula = |part, old: Option<&Json>| {
            let text = given(part)?;
            Some(old.filter(|old| old.formula_text() == text).cloned().unwrap_or_else(|| Json::of_formula(&text)))
        };
        let old = &self.original;
        ModifierSpec {
            id: given(Part::Id),
            label: given(Part::Label),
            source: given(Part::Source).map(Sourced::from),
            target: given(Part::Target).unwrap_or_default().into(),
            op: self.op,
            amount: formula(Part::Value, Some(&old.amount)).unwrap_or_default(),
            stacking_type: given(Part::Type).map(Sourced::from),
            when: formula(Part::When, old.when.as_ref()),
            priority: self.priority,
            active: if self.active { old.active.filter(|on| *on) } else { Some(false) },
            tags: self[Part::Tags].split(',').map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect(),
            unknown: old.unknown.clone(),
        }
    }

    /// The remarks on each part, and those on the whole. A part that is still empty gets none.
    pub fn check(&self, state: &State, slot: &Slot) -> ([Vec<Remark>; Part::ALL.len()], Vec<Remark>) {
        // The parts are laid end to end as if in a file, so that a problem's place tells its part and letters.
        let mut file = String::new();
        let spans = Part::ALL.map(|part| {
            file.push_str("\n\n");
            file.push_str(&self[part]);
            file.len() - self[part].len()..file.len()
        });
        let source = Arc::new(Source::new("", file));
        let at = |part: Part| Location::new(&source, spans[part as usize].clone());
        let mut spec = self.spec();
        (spec.target.at, spec.amount.at) = (at(Part::Target), at(Part::Value));
        spec.when.iter_mut().for_each(|when| when.at = at(Part::When));
        spec.stacking_type.iter_mut().for_each(|word| word.at = at(Part::Type));
        spec.source.iter_mut().for_each(|owner| owner.at = at(Part::Source));

        let (mut by_part, mut whole): ([Vec<Remark>; Part::ALL.len()], Vec<Remark>) = Default::default();
        for problem in slot.check(state, &spec) {
            let (Range { start, end }, remark) = (problem.at.range(), Remark::of_problem(&problem));
            match spans.iter().position(|span| span.start <= start && start <= span.end) {
                Some(part) if self.texts[part].trim().is_empty() => {}
                Some(part) => {
                    let offset = spans[part].start;
                    by_part[part].push(Remark { marked: Some(start - offset..end - offset), ..remark });
                }
                None => whole.push(remark),
            }
        }
        let id = self[Part::Id].trim();
        if self.original.id.as_deref() != Some(id) && !id.chars().all(is_word_char) {
            by_part[Part::Id as usize].push(Remark::new(Tone::Error, "An id has only letters, digits and `_`"));
        }
        if slot.is_taken(state, id) {
            by_part[Part::Id as usize].push(Remark::new(Tone::Error, format!("Another {} has this id", slot.noun())));
        }
        (by_part, whole)
    }
}
