//! Renaming in a template's tests and scenarios: console lines, and the formulas and paths around them.

use std::sync::Arc;

use super::{Renaming, change_texts, items_under, members_under, spliced, text_under, under, words};
use crate::{
    bundle::parse_source,
    engine::{
        StepScope,
        program::{Scope, mentions::Reading},
    },
    formula::same_text,
    model::{Json, Location, Source},
};

/// The first word and the rest, each with the space before it. Spaces between brackets do not end a word.
fn split(text: &str) -> (&str, &str) {
    let (start, mut in_brackets) = (text.len() - text.trim_start().len(), false);
    let length = text[start..].find(|letter: char| {
        in_brackets = (in_brackets || letter == '[') && letter != ']';
        letter.is_whitespace() && !in_brackets
    });
    text.split_at(length.map_or(text.len(), |length| start + length))
}

/// Changes a text but for the space around it.
fn inside(text: &str, change: impl FnOnce(&str) -> Option<String>) -> String {
    let (start, end) = (text.len() - text.trim_start().len(), text.trim_end().len());
    let new = text.get(start..end).filter(|old| !old.is_empty()).and_then(change);
    spliced(text, new.map(|new| (start..end, new)))
}

impl Renaming<'_> {
    /// Console lines, all for sheets of this template. `scope` is that of an action's formulas.
    pub fn script(&mut self, script: &str, scope: &StepScope) -> String {
        script.split_inclusive(['\n', '\r']).map(|line| self.line(line, scope)).collect()
    }

    fn line(&mut self, line: &str, scope: &StepScope) -> String {
        if !self.is_concerned(line) {
            return line.to_owned();
        }
        let (verb, rest) = split(line);
        let (first, after) = split(rest);
        let rest = match (&*verb.trim().to_lowercase(), first.trim()) {
            ("as", _) if let Some((name, line)) = rest.split_once(':') => format!("{name}:{}", self.line(line, scope)),
            ("expect", "refusal") if let [_, words, line] = after.splitn(3, '"').collect::<Vec<_>>()[..] => {
                format!("{first} \"{words}\"{}", self.line(line, scope))
            }
            ("expect", "said" | "unsaid") => rest.to_owned(),
            ("get" | "expect" | "roll" | "odds" | "wait", _) => inside(rest, |text| self.step_formula(text, scope)),
            ("set" | "add", path) => self.path_word(first) + &inside(after, |text| self.stored_at(path, text)),
            ("remove" | "move" | "note" | "browse" | "paste", _) => self.path_word(first) + after,
            ("copy", _) => self.each_word(rest, Self::path_word),
            ("configuration", _) => format!("{first}{}{}", self.path_word(split(after).0), split(after).1),
            ("sort", list) => {
                let (list, (column, order)) = (self.old.list(list).ok(), split(after));
                self.path_word(first) + &inside(column, |id| self.id(Some(list?), id)) + order
            }
            ("send", _) => self.each_word(rest, |this, word| match word.split_once('=') {
                Some((name, value)) => format!("{name}={}", inside(value, |text| this.step_formula(text, scope))),
                None => word.to_owned(),
            }),
            ("do", _) => first.to_owned() + &self.each_word(after, |this, word| inside(word, |id| this.picked_id(id))),
            _ => rest.to_owned(),
        };
        format!("{verb}{rest}")
    }

    fn each_word(&mut self, mut text: &str, change: impl Fn(&mut Self, &str) -> String) -> String {
        let mut result = String::new();
        while !text.is_empty() {
            let (word, rest) = split(text);
            result += &change(self, word);
            text = rest;
        }
        result
    }

    fn path_word(&mut self, word: &str) -> String {
        inside(word, |path| self.text(path, &Location::default(), Reading::Path(None)))
    }

    /// Here `of(actor, field)` is followed too, as every actor is of this template.
    fn step_formula(&mut self, text: &str, scope: &StepScope) -> Option<String> {
        let new = self.text(text, &Location::default(), Reading::Formula(Scope::default(), &scope.variables));
        let new = new.as_deref().unwrap_or(text);
        let is_read_by_of = |before: &str| {
            let mut depth = 0;
            let opening = before.rfind(|letter| {
                depth += i32::from(letter == ')') - i32::from(letter == '(');
                depth < 0
            });
            let called = opening.and_then(|opening| words(&before[..opening]).last());
            before.trim_end().ends_with(',') && called.is_some_and(|word| same_text(&before[word], "of"))
        };
        let read = words(new).filter(|word| is_read_by_of(&new[..word.start]));
        Some(spliced(new, read.filter_map(|word| Some((word.clone(), self.id(None, &new[word])?)))))
    }

    /// What `set` or `add` is given for a path: JSON, or plain text.
    fn stored_at(&mut self, path: &str, text: &str) -> Option<String> {
        let parsed = parse_source(&Arc::new(Source::new("", text.to_owned())), &mut Vec::new()).ok();
        let old = parsed.clone().unwrap_or_else(|| text.into());
        let mut new = old.clone();
        self.value_at(path, &mut new);
        (new != old).then(|| new.as_text().filter(|_| parsed.is_none()).map_or_else(|| new.to_string(), str::to_owned))
    }

    fn value_at(&mut self, path: &str, value: &mut Json) {
        let cell = self.old.cell_path(path, None, None).and_then(|cell| self.old.behind(cell));
        match cell {
            Ok(cell) => self.value(value, cell.field),
            // The path of a choice, such as `calling.gift`.
            Err(_) => change_texts(Some(value), |id, _| self.picked_id(id)),
        }
    }

    /// An answer or a pick is a field's id if a tag lets that field be offered.
    fn picked_id(&self, id: &str) -> Option<String> {
        self.new_id(self.old.find(id).filter(|&field| !self.old[field].tags.is_empty())?)
    }

    /// A scenario whose actors are all of this template. Those given as `content` follow as any character does.
    pub fn scenario(&mut self, scenario: &mut Json, scope: &StepScope) {
        self.step_formulas(scenario, &["until", "score"], scope);
        for measure in members_under(scenario, "measures") {
            change_texts(Some(&mut measure.value), |text, _| self.step_formula(text, scope));
        }
        for sweep in items_under(scenario, "sweep") {
            let path = text_under(sweep, "field").unwrap_or_default().to_owned();
            items_under(sweep, "values").iter_mut().for_each(|value| self.value_at(&path, value));
            self.path(under(sweep, "field"));
        }
        for actor in items_under(scenario, "actors") {
            members_under(actor, "set").iter_mut().for_each(|it| self.value_at(&it.key, &mut it.value));
            under(actor, "set").into_iter().for_each(|set| self.path_keys(set));
            self.step_formulas(actor, &["place"], scope);
            for list in ["script", "priorities"] {
                for item in items_under(actor, list) {
                    self.step_formulas(item, &["when", "on"], scope);
                    for key in ["lines", "line"] {
                        change_texts(under(item, key), |line, _| Some(self.line(line, scope)));
                    }
                }
            }
        }
    }

    fn step_formulas(&mut self, owner: &mut Json, keys: &[&str], scope: &StepScope) {
        keys.iter().for_each(|key| change_texts(under(owner, key), |text, _| self.step_formula(text, scope)));
    }
}
