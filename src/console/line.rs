//! A console line that stands in a file, and is run for an actor of an encounter.

use std::sync::Arc;

use super::{
    USAGES, Words,
    actions::{Answers, doing},
    add, check_length, remove, set, time,
};
use crate::{
    bundle::{Loaded, Reach},
    formula::did_you_mean,
    model::{Diagnostic, Location, Source, Sourced},
    play::{Request, Troupe},
};

/// Those that change a sheet at once, and need no file or history.
const VERBS: [&str; 8] = ["set", "add", "remove", "do", "use", "send", "go", "place"];

#[derive(Debug)]
pub(crate) struct Line {
    verb: &'static str,
    source: Arc<Source>,
    at: Location,
}

impl Line {
    pub fn new(text: &Sourced<String>) -> Loaded<Self> {
        let mut line = Self { verb: "", source: Source::new("", text.value.clone()).into(), at: text.at.clone() };
        let word = line.words().split().0.text();
        line.verb = VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(word)).ok_or_else(|| {
            Diagnostic::error(&text.at, format!("a scenario has no command named `{word}`"))
                .hint(format!("its commands are {}", VERBS.join(", ")))
                .maybe_hint(did_you_mean(word, VERBS))
        })?;
        let usage = USAGES.into_iter().chain(time::USAGES).find(|usage| usage.split(' ').next() == Some(line.verb));
        line.here(check_length(line.words(), line.verb, usage.unwrap_or_default()))?;
        Ok(line)
    }

    pub fn at(&self) -> &Location {
        &self.at
    }

    fn words(&self) -> Words<'_> {
        Words { source: &self.source, start: 0, end: self.source.text.len() }.trimmed()
    }

    fn here<T>(&self, result: Loaded<T>) -> Loaded<T> {
        result.map_err(|problem| Diagnostic { at: self.at.clone(), ..problem })
    }

    /// What it asks of the actor as that is now, and the answers that follow.
    pub fn request(&self, troupe: &Troupe, actor: usize) -> Loaded<(Request, Vec<String>)> {
        let (state, actions, rest) = (&troupe.actors()[actor].state, troupe.actions(actor), self.words().split().1);
        let edit = |edit: Loaded<_>| Ok((Request::Edit(self.here(edit)?), Vec::new()));
        let mut answers = Answers::new(rest.text());
        let request = match self.verb {
            "set" => return edit(set(state, rest, &Reach::Nowhere)),
            "add" => return edit(add(state, rest)),
            "remove" => return edit(remove(state, rest)),
            "do" => doing(state, actions, rest, &mut answers),
            verb => {
                let names: Vec<_> = troupe.actors().iter().map(|actor| actor.name.to_string()).collect();
                rest.blame(time::request(state, actions, &names, verb, rest, &mut answers))
            }
        };
        Ok((self.here(request)?, answers.0))
    }
}
