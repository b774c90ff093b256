//! Taking a field out of a template: what goes with it, and what is left naming it.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{
    rename::{rewritten, settle},
    spec_path,
};
use crate::{
    bundle::{Amendment, Loaded, Part},
    engine::{FieldId, Program},
    formula::Fault,
    model::{Json, JsonPath, JsonStep},
    play::Actions,
};

#[derive(Debug, Default)]
pub struct Deletion {
    pub amendments: Vec<Amendment>,
    /// What means nothing without the field, and is removed too.
    pub tidied: Vec<Dependent>,
    /// What will be in error until it is mended.
    pub broken: Vec<Dependent>,
}

/// The formulas, rules, actions, layouts or entries of one sort that name a field.
#[derive(Debug, PartialEq)]
pub struct Dependent {
    /// In the plural, with a capital.
    pub sort: &'static str,
    pub names: Vec<String>,
}

/// Fails if the template would not open without the field.
pub fn delete(program: &Arc<Program>, field: FieldId) -> Loaded<Deletion> {
    let own = spec_path(program, field).ok_or_else(|| Fault::new("every list has a column `name`"))?;
    let above = |&inner: &FieldId| program[inner].parent.or(program[inner].list);
    let is_inside = |inner: &FieldId| std::iter::successors(Some(*inner), above).any(|outer| outer == field);
    // What names them is what renaming them would change. The columns of a list that goes are named through it.
    let named = program.ids().filter(is_inside).filter(|&inner| program[inner].list == program[field].list);
    let ids: Vec<_> = named.map(|inner| (inner, format!("{}__gone", program[inner].id))).collect();
    let actions = Actions::new(program);
    let (mut parts, _) = rewritten(program, &actions, &ids);
    settle(program, &actions, &ids, &mut parts)?;

    let (mut deletion, mut sorts) = (Deletion::default(), IndexMap::<_, Vec<String>>::new());
    for (part, renamed) in &parts {
        let (json, mut sites) = (program.template.json(part), Vec::new());
        differences(json, renamed, &JsonPath::default(), &mut sites);
        let mut removals: Vec<_> = sites.iter().filter_map(|site| removal(part, json, site)).collect();
        removals.extend((*part == Part::Structure).then(|| own.clone()));
        for (at, _) in sites.iter().filter(|(at, _)| *part != Part::Structure || !at.starts_with(&own)) {
            let Some((sort, name)) = describe(part, json, at) else { continue };
            let names = sorts.entry((removals.iter().any(|gone| at.starts_with(gone)), sort)).or_default();
            names.extend((!names.contains(&name)).then_some(name));
        }
        removals.dedup();
        // The last first, so that the indexes of the others hold.
        let outermost = removals.iter().rev().filter(|at| !removals.iter().any(|it| it != *at && at.starts_with(it)));
        deletion.amendments.extend(outermost.map(|at| Amendment::Put {
            part: part.clone(),
            at: at.clone(),
            value: None,
        }));
    }
    for ((is_tidied, sort), names) in sorts {
        if is_tidied { &mut deletion.tidied } else { &mut deletion.broken }.push(Dependent { sort, names });
    }
    Program::new(program.template.amended(&deletion.amendments)?.into())?;
    Ok(deletion)
}

#[derive(Clone, Copy, PartialEq)]
enum NamedIn {
    Key,
    Text,
}

/// Where two values of the same shape differ, in the order in which they are written.
fn differences(old: &Json, new: &Json, at: &JsonPath, sites: &mut Vec<(JsonPath, NamedIn)>) {
    if old.as_text() != new.as_text() {
        sites.push((at.clone(), NamedIn::Text));
    }
    for (old, new) in old.members().iter().zip(new.members()).filter(|(old, new)| old != new) {
        sites.extend((old.key != new.key).then(|| (at.key(&old.key), NamedIn::Key)));
        differences(&old.value, &new.value, &at.key(&old.key), sites);
    }
    for (index, (old, new)) in old.items().iter().zip(new.items()).enumerate().filter(|(_, (old, new))| old != new) {
        differences(old, new, &at.index(index), sites);
    }
}

/// The keys on a path, without its indexes.
fn keys(at: &JsonPath) -> Vec<&str> {
    at.0.iter().filter_map(|step| if let JsonStep::Key(key) = step { Some(&**key) } else { None }).collect()
}

/// What is to be removed for the sake of one place that names the field, if anything.
fn removal(part: &Part, json: &Json, (at, named_in): &(JsonPath, NamedIn)) -> Option<JsonPath> {
    let holder = || at.first(at.0.len() - 1);
    match (part, named_in, &keys(at)[..]) {
        (Part::Rules | Part::Library, NamedIn::Key, _) => Some(at.clone()),
        (Part::Rules, _, ["modifiers", "source" | "target"]) => {
            json.find(at)?.as_text().filter(|path| !path.trim_start().starts_with(['=', '@'])).map(|_| holder())
        }
        (Part::Layout(_), _, [.., "when" | "print_when" | "remark"]) => None,
        (Part::Layout(_), _, [.., "field" | "id" | "value"]) => Some(holder()),
        (Part::Layout(_), ..) => Some(at.clone()),
        _ => None,
    }
}

/// The sort and the name of what a place is in.
fn describe(part: &Part, json: &Json, at: &JsonPath) -> Option<(&'static str, String)> {
    let outer = |steps: usize| json.find(&JsonPath(at.0.get(..steps)?.to_vec()));
    let name = |item: &Json| {
        let named = ["label", "name", "id", "target", "fill"].into_iter().find_map(|key| item.get(key)?.as_text());
        named.or(item.as_text()).unwrap_or("one without a name").to_owned()
    };
    let item = |steps| outer(steps).map(name);
    Some(match (part, &keys(at)[..]) {
        (Part::Structure, keys) => {
            let depth = keys.iter().take_while(|key| matches!(**key, "fields" | "columns")).count();
            ("Fields", item(depth * 2)?)
        }
        (Part::Rules, ["formulas", path]) => ("Formulas", (*path).to_owned()),
        (Part::Rules, ["codes", ..]) => ("Codes", outer(2)?.get("code")?.as_text()?.to_owned()),
        (Part::Rules, _) => ("Rules", item(2)?),
        (Part::Behaviour, ["actions", ..]) => ("Actions", item(2)?),
        (Part::Behaviour, ["autofill", ..]) => ("Auto-fill steps", item(2)?),
        (Part::Behaviour, [section, ..]) => ("Behaviour", (*section).to_owned()),
        (Part::Library, ["packages", ..]) => ("Packages", item(2)?),
        (Part::Library, ["rows", list]) => ("Libraries", format!("all entries for {list}")),
        (Part::Library, ["rows", _, "values", _]) => ("Values in entries", item(3)?),
        (Part::Library, _) => ("Entries", item(3)?),
        (Part::Layout(layout), _) => ("Places in layouts", layout.clone()),
        _ => return None,
    })
}
