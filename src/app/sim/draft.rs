//! A scenario as it is being typed, with its half-filled boxes.

use std::path::Path;

use crate::{
    bundle::Loaded,
    formula::{Num, Value, same_text},
    model::{Diagnostic, Json, Location, Scenario, Sourced},
    sim::ScenarioFile,
};

/// The time limit of many runs, until one is given.
pub const USUAL_LIMIT: i64 = 100;

pub struct Draft {
    pub file: ScenarioFile,
    /// Each with its name. They stand in for the scenario's, as two may share a name while one is typed.
    pub measures: Vec<(String, Sourced<String>)>,
    pub is_unsaved: bool,
}

/// What was typed for a number, as one if it is.
fn settle(json: &mut Json) {
    if let Some(number) = json.as_text().and_then(Num::parse) {
        *json = Json::from(&Value::from(number));
    }
}

impl Draft {
    pub fn new(file: ScenarioFile) -> Self {
        Self { measures: file.scenario.measures.clone().into_iter().collect(), file, is_unsaved: false }
    }

    /// Without what is still empty.
    pub fn finished(&self) -> Loaded<ScenarioFile> {
        let mut file = self.file.clone();
        let scenario = &mut file.scenario;
        if scenario.limit.is_null() {
            scenario.limit = Json::from(&Value::from(USUAL_LIMIT));
        }
        [&mut scenario.limit, &mut scenario.step].into_iter().for_each(settle);
        scenario.sweep.retain(|sweep| !sweep.field.trim().is_empty());
        for actor in scenario.actors.iter_mut().map(|actor| &mut actor.value) {
            if actor.place.iter().all(Json::is_null) {
                actor.place.clear();
            }
            for coordinate in &mut actor.place {
                *coordinate = if coordinate.is_null() { "0".into() } else { coordinate.clone() };
                settle(coordinate);
            }
            actor.priorities.retain(|priority| priority.id.is_some() || priority.line.is_some());
            for cue in actor.script.iter_mut().map(|cue| &mut cue.value) {
                [&mut cue.at, &mut cue.every].into_iter().for_each(settle);
                cue.lines.retain(|line| !line.trim().is_empty());
            }
            actor.script.retain(|cue| !cue.lines.is_empty());
        }
        scenario.measures.clear();
        for (name, formula) in self.measures.iter().filter(|(_, formula)| !formula.trim().is_empty()) {
            let name = if name.trim().is_empty() { formula.trim() } else { name.trim() };
            if scenario.measures.insert(name.to_owned(), formula.clone()).is_some() {
                return Err(Diagnostic::error(&Location::default(), format!("two measures are named `{name}`")));
            }
        }
        Ok(file)
    }

    pub fn save(&mut self, path: &Path) -> Loaded<()> {
        let mut file = self.finished()?;
        file.save(path)?;
        // The table goes on without a limit, if it had none.
        file.scenario.limit = self.file.scenario.limit.clone();
        *self = Self::new(file);
        Ok(())
    }

    /// Its sweeps, and the formulas and lines that quote its name, go on meaning the same actor.
    pub fn rename(&mut self, actor: usize, old: &str, new: &str) {
        let Scenario { actors, until, score, sweep, .. } = &mut self.file.scenario;
        actors[actor].value.name = Some(new.to_owned().into());
        let swept = sweep.iter_mut().filter_map(|sweep| sweep.value.actor.as_mut());
        swept.filter(|name| same_text(name, old)).for_each(|name| *name = new.to_owned().into());
        let of_actors = actors.iter_mut().map(|actor| &mut actor.value).flat_map(|actor| {
            let priorities = actor.priorities.iter_mut().map(|it| &mut it.value);
            let priorities = priorities.flat_map(|it| [&mut it.line, &mut it.when, &mut it.on]).flatten();
            let cues = actor.script.iter_mut().map(|cue| &mut cue.value);
            priorities.chain(cues.flat_map(|cue| cue.when.iter_mut().chain(&mut cue.lines)))
        });
        let measures = self.measures.iter_mut().map(|(_, formula)| formula);
        let quoted = |name: &str| if name.contains('\'') { format!("\"{name}\"") } else { format!("'{name}'") };
        for text in of_actors.chain([until, score].into_iter().flatten()).chain(measures) {
            let renamed = text.replace(&format!("\"{old}\""), &format!("\"{new}\""));
            *text = renamed.replace(&format!("'{old}'"), &quoted(new)).into();
        }
    }

    /// Its sweeps go with it.
    pub fn remove(&mut self, actor: usize, name: &str) {
        let scenario = &mut self.file.scenario;
        scenario.actors.remove(actor);
        scenario.sweep.retain(|sweep| sweep.actor.as_ref().map_or(actor != 0, |own| !same_text(own, name)));
    }
}
