//! Giving fields other ids, everywhere that they are named.

use std::sync::Arc;

use indexmap::IndexMap;

use super::spec_path;
use crate::{
    bundle::{Amendment, Loaded, Part},
    engine::{FieldId, Program, Renaming, with_word_replaced},
    formula::{Fault, check_id, is_word_char, same_text},
    model::{Diagnostic, FieldKind, FormerId, Json, JsonKind, JsonPath},
    play::Actions,
};

/// Whether characters that were saved earlier may know a field by its present id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Age {
    /// It was only just added and holds nothing, so the id is forgotten, and so is the label made from it.
    Fresh,
    Established,
}

pub(super) type Parts = IndexMap<Part, Json>;

/// One amendment for each part, test and scenario that changes. It is refused if it would change what anything means.
pub fn rename(program: &Arc<Program>, ids: &[(FieldId, String)], age: Age) -> Loaded<Vec<Amendment>> {
    ids.iter().try_for_each(|(field, id)| check_new_id(program, *field, id))?;
    let actions = Actions::new(program);
    let (mut parts, obstacles) = rewritten(program, &actions, ids);
    obstacles.into_iter().next().map_or(Ok(()), Err)?;
    ids.iter().for_each(|(field, _)| keep_what_the_id_gave(program, *field, ids, age, &mut parts));
    match settle(program, &actions, ids, &mut parts)?.into_iter().next() {
        Some(problem) => Err(Diagnostic { message: format!("this would break: {}", problem.message), ..problem }),
        None => Ok([amendments(program, &parts), super::scripts::amendments(program, ids)].concat()),
    }
}

fn check_new_id(program: &Program, field: FieldId, id: &str) -> Result<(), Fault> {
    check_id(id)?;
    let list = program[field].list;
    if list.is_some() && same_text(&program[field].id, "name") {
        return Err(Fault::new("every list has a column `name`").hint("change its label instead"));
    }
    // A derived list has the columns of its source too.
    let mut sharers =
        program.ids().filter(|&other| list.is_some_and(|list| program.lineage(other).any(|it| it == list)));
    let namesake = match list {
        Some(_) => sharers.find_map(|list| program.column(list, id)),
        None => program.find(id),
    };
    match namesake.filter(|&other| other != field) {
        Some(other) => Err(Fault::new(format!("{} has the id `{id}` already", program[other].label))),
        None => Ok(()),
    }
}

/// Every part with these ids in place of the old ones, and each text that would not keep its meaning.
pub(super) fn rewritten(program: &Program, actions: &Actions, ids: &[(FieldId, String)]) -> (Parts, Vec<Diagnostic>) {
    let (mut renaming, template) = (Renaming::new(program, ids), &program.template);
    let mut parts: Parts = template.parts().map(|part| (part.clone(), template.json(part).clone())).collect();
    for (part, json) in &mut parts {
        match part {
            Part::Head => {}
            Part::Structure => renaming.structure(json),
            Part::Rules => renaming.rules(json),
            Part::Behaviour => renaming.behaviour(json, &actions.formulas),
            Part::Library => renaming.library(json),
            Part::Layout(_) => renaming.layout(json),
            Part::Skin(_) => renaming.skin(json),
        }
    }
    (parts, renaming.obstacles)
}

/// Its label, the action that its button runs, its naming the sheet, and the way to its values in saved characters.
fn keep_what_the_id_gave(program: &Program, field: FieldId, ids: &[(FieldId, String)], age: Age, parts: &mut Parts) {
    let id_of = |field| ids.iter().find(|(renamed, _)| *renamed == field).map_or(&*program[field].id, |(_, id)| id);
    let (old, id) = (&program[field], id_of(field));
    let mut reach = |part: Part, at: JsonPath, change: &dyn Fn(&mut Json)| {
        parts.get_mut(&part).and_then(|json| json.reach(&at)).into_iter().for_each(change);
    };
    let or = |json: &mut Json, text: &str| *json = if json.is_null() { text.into() } else { json.clone() };
    if let Some(at) = spec_path(program, field).filter(|_| age == Age::Established) {
        let former = Json::of(&FormerId { id: old.id.to_string(), step: program.next_rename() });
        reach(Part::Structure, at.key("label"), &|label| or(label, &old.label));
        reach(Part::Structure, at.key("formerly"), &|formers| formers.list_mut().push(former.clone()));
    }
    if program.find("name") == Some(field) {
        for layout in program.template.layouts.keys() {
            reach(Part::Layout(layout.clone()), JsonPath::of("name_field"), &|name| or(name, id));
        }
    }
    if let Some(action) = action_of_button(program, field) {
        let path = old.list.map_or_else(|| id.to_owned(), |list| format!("{}.{id}", id_of(list)));
        let click = Json::from(serde_json::json!({"click": path}));
        reach(Part::Behaviour, JsonPath::of("actions").index(action).key("on"), &|on| {
            on.list_mut().push(click.clone())
        });
    }
}

/// The index of the action that a button runs because it has its id.
fn action_of_button(program: &Program, field: FieldId) -> Option<usize> {
    program.template.behaviour.actions.iter().position(|action| {
        let list = action.list.as_ref().and_then(|list| program.list(list).ok());
        let button = list.map_or_else(|| program.find(&action.id), |list| program.column(list, &action.id));
        button == Some(field) && program[field].kind == FieldKind::Button
    })
}

fn amendments(program: &Program, parts: &Parts) -> Vec<Amendment> {
    let changed = parts.iter().filter(|(part, json)| program.template.json(part) != *json);
    changed
        .map(|(part, json)| Amendment::Put { part: part.clone(), at: JsonPath::default(), value: Some(json.clone()) })
        .collect()
}

/// Compiles the renamed template, and returns its new problems.
///
/// A bare name in the behaviour, under whatever key, shows itself by no longer being found, and is then rewritten too.
pub(super) fn settle(
    program: &Program,
    actions: &Actions,
    ids: &[(FieldId, String)],
    parts: &mut Parts,
) -> Loaded<Vec<Diagnostic>> {
    let renamed = |text: &str| {
        ids.iter().fold(text.to_owned(), |text, (field, id)| with_word_replaced(&text, &program[*field].id, id))
    };
    let known: Vec<_> = program.problems.iter().chain(&actions.problems).map(|old| renamed(&old.message)).collect();
    loop {
        let trial = Arc::new(Program::new(program.template.amended(&amendments(program, parts))?.into())?);
        let mut problems = [trial.problems.clone(), Actions::new(&trial).problems].concat();
        problems.retain(|problem| !known.contains(&renamed(&problem.message)));
        let mut mend = |problem: &Diagnostic| {
            let at = trial.template.json(&Part::Behaviour).path_to(&problem.at)?;
            let behaviour = parts.get_mut(&Part::Behaviour)?;
            let is_path = |text: &&str| text.chars().all(|letter| is_word_char(letter) || letter == '.');
            let new = behaviour
                .find(&at)?
                .as_text()
                .filter(is_path)
                .map(|old| (renamed(old), old))
                .filter(|(new, old)| new != old)?
                .0;
            behaviour.reach(&at).map(|name| name.kind = JsonKind::Text(new.into()))
        };
        if problems.iter().filter_map(&mut mend).count() == 0 {
            return Ok(problems);
        }
    }
}
