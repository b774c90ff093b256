//! How each item fares on the open character, and why.

use egui::Color32;
use rustc_hash::FxHashMap;

use super::inventory::Item;
use crate::{
    app::{formula_box::Remark, modifier_form::Slot, selection::example_cell, theme::Tokens},
    console::show,
    engine::{Address, ExplainedModifier, ModifierHome, Prop, State, Status, Subject},
    formula::Value,
    model::{Diagnostic, Location, RuleLine, first_words},
};

/// In the order in which the table sorts them. The text says why, or what it comes to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Error(String),
    Applied(String),
    Outstacked(String),
    Overridden(String),
    ConditionFalse(String),
    OwnerInactive(String),
    Off(String),
    /// The character has it, but nothing that it aims at.
    Idle,
    Absent,
}

impl Standing {
    fn of(line: &ExplainedModifier) -> Self {
        let reason = line.reason.clone();
        match line.status {
            Status::Applied => Self::Applied(line.effect()),
            Status::Inactive => Self::Off(reason),
            Status::OwnerInactive => Self::OwnerInactive(reason),
            Status::ConditionFalse => Self::ConditionFalse(reason),
            Status::Outstacked => Self::Outstacked(reason),
            Status::Overridden => Self::Overridden(reason),
            Status::Error => Self::Error(reason),
        }
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Error(_) => "Error",
            Self::Applied(_) => "Applied",
            Self::Outstacked(_) => "Outstacked",
            Self::Overridden(_) => "Overridden",
            Self::ConditionFalse(_) => "Waiting",
            Self::OwnerInactive(_) => "Inactive",
            Self::Off(_) => "Off",
            Self::Idle => "Idle",
            Self::Absent => "Unused",
        }
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::Error(text)
            | Self::Applied(text)
            | Self::Outstacked(text)
            | Self::Overridden(text)
            | Self::ConditionFalse(text)
            | Self::OwnerInactive(text)
            | Self::Off(text) => text,
            Self::Idle => "nothing that it aims at is on the sheet",
            Self::Absent => "this character does not have it",
        }
    }

    pub fn color(&self, theme: &Tokens) -> Color32 {
        match self {
            Self::Error(_) => theme.error,
            Self::Applied(_) => theme.good,
            Self::Outstacked(_) | Self::Overridden(_) => theme.warning,
            _ => theme.text_faint,
        }
    }
}

/// Gives each item its standing, its places and its faults. Of several standings, the first in order counts.
pub fn judge(state: &State, items: &mut [Item]) {
    // The character's own are told by their row; the template's by where they are written.
    let (mut own, mut written) = (FxHashMap::default(), FxHashMap::<_, Vec<(Location, usize)>>::default());
    for (index, item) in items.iter().enumerate() {
        match item.slot {
            Slot::Own { .. } => drop(own.insert((item.slot.row(state).and_then(|row| row.row), item.position), index)),
            _ => written.entry(item.at.range().start).or_default().push((item.at.clone(), index)),
        }
    }
    let find = |home, at: &Location| match home {
        ModifierHome::Own(row, position) => own.get(&(row, position)).copied(),
        _ => written.get(&at.range().start)?.iter().find(|(own, _)| own.same_as(at)).map(|(_, index)| *index),
    };
    for item in items.iter_mut().filter(|item| !matches!(item.slot, Slot::Held { .. })) {
        item.standing = if item.line.is_formula() { of_formula(state, item) } else { Standing::Idle };
    }
    for held in state.held_modifiers().into_iter().filter(|held| !held.is_dormant) {
        if let Some(index) = find(held.home, &held.at) {
            items[index].standing = Standing::Idle;
            items[index].places.extend(held.owner);
        }
    }
    for (subject, line) in state.all_modifier_lines() {
        let Some(item) = find(line.home, &line.spec.at).map(|index| &mut items[index]) else { continue };
        if let Subject::Cell(place, _) = subject {
            item.places.push(place);
        }
        if item.standing != Standing::Absent {
            item.standing = Standing::of(&line).min(item.standing.clone());
        }
    }
    for item in items {
        find_faults(state, item);
        if !item.is_on && item.standing == Standing::Idle {
            item.standing = Standing::Off("switched off".to_owned());
        }
    }
}

fn of_formula(state: &State, item: &Item) -> Standing {
    let program = state.program();
    let cell = match (state.address(&item.spec().target), &item.fields[..]) {
        (Ok(Address::Cell(place, prop)), _) => Some((place, prop)),
        (_, &[column]) if program[column].list.is_some() => {
            let prop = item.spec().target.rsplit('.').next().filter(|last| **last != *program[column].id);
            example_cell(state, column.into())
                .zip(Some(prop.and_then(|name| program.property(name)).unwrap_or(Prop::Value)))
        }
        _ => return Standing::Applied(String::new()),
    };
    match cell.map(|(place, prop)| state.property(place, prop)) {
        Some(Value::Error(fault)) => Standing::Error(fault.to_string()),
        Some(value) => Standing::Applied(format!("the sheet shows {}", first_words(&show(state, &value), 30))),
        None => Standing::Idle,
    }
}

fn find_faults(state: &State, item: &mut Item) {
    let is_own = matches!(item.slot, Slot::Own { .. });
    if !is_own && !state.program().problems.iter().any(|problem| item.is_around(&problem.at)) {
        return;
    }
    let problems = RuleLine::parse(&item.text).map(|line| item.slot.check(state, line.spec())).unwrap_or_default();
    if let Some(error) = problems.iter().find(|problem| problem.is_error()) {
        item.standing = Standing::Error(error.message.clone());
    }
    let marked = |problem: &Diagnostic| Remark { marked: Some(problem.at.range()), ..Remark::of_problem(problem) };
    item.faults = problems.iter().map(marked).collect();
}
