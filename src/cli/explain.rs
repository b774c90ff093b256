//! `explain`: the modifier tree.

use std::{collections::HashSet, path::Path};

use serde_json::json;

use super::{
    Options,
    output::{Failure, say},
};
use crate::{
    console::{show, value_json},
    engine::{Address, BaseKind, ExplainedModifier, Explanation, Feed, Prop, State, Status, Subject},
    formula::Fault,
};

/// The tree stops here; `explain` one of its leaves to go on.
const DEEPEST: usize = 12;

pub fn explain(file: &Path, path: &str, options: Options) -> Result<(), Failure> {
    let document = super::open(file)?;
    let state = document.state();
    let subject = match state.address(path)? {
        Address::Cell(place, prop) => Subject::Cell(place, prop),
        Address::Modifiers(id, prop) => state.modifier_subject(&id, prop)?,
        Address::Choice(..) => {
            return Err(Fault::new("a choice has no modifiers").hint("`get` shows what is picked").into());
        }
    };
    let mut tree = Tree { state, seen: HashSet::from([subject]) };
    if options.json { say(tree.json(&state.explain(subject), 0)) } else { tree.print(&state.explain(subject), "", 0) }
}

/// Explains each subject once, where it first comes up.
struct Tree<'a> {
    state: &'a State,
    seen: HashSet<Subject>,
}

impl Tree<'_> {
    fn deeper(&mut self, subject: Subject, depth: usize) -> Option<Explanation> {
        (depth < DEEPEST && self.seen.insert(subject)).then(|| self.state.explain(subject))
    }

    fn json(&mut self, tree: &Explanation, depth: usize) -> serde_json::Value {
        let state = self.state;
        let feeds = |feeds: &[Feed]| {
            feeds
                .iter()
                .map(|feed| json!({ "path": feed.path, "value": value_json(state, &feed.value) }))
                .collect::<Vec<_>>()
        };
        let mut modifier = |modifier: &ExplainedModifier| {
            let changed = modifier
                .modified_by
                .iter()
                .filter_map(|&subject| self.deeper(subject, depth).map(|tree| self.json(&tree, depth + 1)));
            json!({
                "id": modifier.spec.id,
                "status": modifier.status,
                "name": modifier.name,
                "owner": modifier.owner.map(|owner| state.path(owner, Prop::Value)),
                "op": modifier.op,
                "value": value_json(state, &modifier.value),
                "type": Some(&modifier.stacking_type).filter(|word| !word.is_empty()),
                "priority": modifier.spec.priority,
                "reason": Some(&modifier.reason).filter(|reason| !reason.is_empty()),
                "feeds": feeds(&modifier.feeds),
                "modified": changed.collect::<Vec<_>>(),
            })
        };
        json!({
            "path": tree.path,
            "value": value_json(state, &tree.value),
            "base": value_json(state, &tree.base),
            "formula": if let BaseKind::Formula(text) = &tree.base_kind { Some(text) } else { None },
            "by_hand": tree.by_hand,
            "feeds": feeds(&tree.feeds),
            "modifiers": tree.modifiers.iter().map(&mut modifier).collect::<Vec<_>>(),
        })
    }

    fn print(&mut self, tree: &Explanation, indent: &str, depth: usize) -> Result<(), Failure> {
        let by_hand = if tree.by_hand { ", set by hand" } else { "" };
        say(format!("{indent}{} ({}) = {}{by_hand}", tree.label, tree.path, show(self.state, &tree.value)))?;
        let origin = match &tree.base_kind {
            BaseKind::Formula(text) => text,
            _ if depth > 0 && tree.modifiers.is_empty() && tree.feeds.is_empty() => return Ok(()),
            BaseKind::Typed => "typed in",
            BaseKind::Default => "the default",
        };
        let inner = format!("{indent}      ");
        say(format!("{indent}  {}  base: {origin}", show(self.state, &tree.base)))?;
        self.print_feeds(&tree.feeds, &inner, depth)?;
        for modifier in &tree.modifiers {
            let words = [modifier.effect(), modifier.stacking_type.clone(), modifier.name.clone()]
                .into_iter()
                .filter(|word| !word.is_empty());
            let line = words.collect::<Vec<_>>().join("  ");
            if modifier.status == Status::Applied {
                say(format!("{indent}  {line}"))?;
                self.print_feeds(&modifier.feeds, &inner, depth)?;
            } else {
                say(format!("{indent}  -- {line} ({})", modifier.reason))?;
            }
            for &subject in &modifier.modified_by {
                self.deeper(subject, depth).map_or(Ok(()), |tree| self.print(&tree, &inner, depth + 1))?;
            }
        }
        Ok(())
    }

    fn print_feeds(&mut self, feeds: &[Feed], indent: &str, depth: usize) -> Result<(), Failure> {
        feeds.iter().try_for_each(|feed| match self.deeper(feed.subject, depth) {
            Some(tree) => self.print(&tree, indent, depth + 1),
            None => say(format!("{indent}{} ({}) = {}", feed.label, feed.path, show(self.state, &feed.value))),
        })
    }
}
