//! Changing the text of a JSON file as a careful person would: its comments, order and spacing stay.

use std::sync::Arc;

use jsonc_parser::{
    cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode},
    errors::ParseError,
};

use rustc_hash::FxHashMap;

use super::{difference::rising, parse};
use crate::{
    formula::{fold, same_text},
    model::{Json, JsonKind, Member, Source},
};

/// What is no longer than this is written on one line.
const LINE: usize = 100;

/// `old` is what the text says now.
pub fn retype(text: &str, old: &Json, new: &Json) -> Result<String, ParseError> {
    let root = CstRootNode::parse(text, &parse::options())?;
    object(&root.object_value_or_set(), old, new);
    Ok(root.to_string())
}

/// False if the node has to be written anew.
fn change(node: &CstNode, old: &Json, new: &Json) -> bool {
    match (&new.kind, node.as_object(), node.as_array()) {
        _ if old == new => {}
        (JsonKind::Object(_), Some(node), _) if !old.members().is_empty() => object(&node, old, new),
        (JsonKind::Array(items), _, Some(node)) if !old.items().is_empty() => array(&node, old.items(), items),
        _ => return false,
    }
    true
}

/// Whether its first key follows its brace on the same line.
fn is_compact(object: &Json) -> bool {
    let inside = object.at.text().and_then(|text| text.strip_prefix('{'));
    inside.is_some_and(|inside| inside.trim_start_matches(' ').starts_with('"'))
}

fn object(node: &CstObject, old: &Json, new: &Json) {
    let by_key = |json: &Json| -> FxHashMap<String, (usize, Json)> {
        let members = json.members().iter().enumerate();
        members.map(|(at, member)| (fold(&member.key).into_owned(), (at, member.value.clone()))).collect()
    };
    let (was, mut missing) = (by_key(old), by_key(new));
    // Of a key that is written twice the last counts, so that is the one to keep.
    for property in node.properties().into_iter().rev() {
        let key = fold(&property.decoded_name().unwrap_or_default()).into_owned();
        match (missing.remove(&key), was.get(&key), property.value()) {
            (Some((_, new)), Some((_, old)), Some(value)) if change(&value, old, &new) => {}
            (Some((_, new)), ..) => property.set_value(input(&new)),
            (None, ..) => property.remove(),
        }
    }
    let mut count = new.members().len() - missing.len();
    for (at, member) in new.members().iter().enumerate().filter(|(_, new)| missing.contains_key(&*fold(&new.key))) {
        // The tree would give each key of a compact object a line of its own.
        let last = node.properties().pop().filter(|_| is_compact(old) && !lists_objects(&member.value));
        match last.and_then(|last| Some((last.value()?, last))) {
            Some((value, last)) => last.set_value(CstInputValue::Number(format!("{value}, {}", pair(member)))),
            None => {
                node.insert(at.min(count), &member.key, input(&member.value));
                count += 1;
            }
        }
    }
}

fn array(node: &CstArray, old: &[Json], new: &[Json]) {
    let places = match_items(old, new);
    let elements = node.elements();
    let mut is_kept = vec![false; old.len()];
    let kept = new.iter().zip(places).map(|(item, place)| {
        let place = place.filter(|&at| change(&elements[at], &old[at], item))?;
        is_kept[place] = true;
        Some(place)
    });
    let kept: Vec<_> = kept.collect();
    elements.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).for_each(|(element, _)| element.remove());
    for (at, item) in new.iter().enumerate().filter(|(at, _)| kept[*at].is_none()) {
        node.insert(at, input(item));
    }
}

/// For each new item, the old one that it is a version of. They are in rising order.
fn match_items(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let mut is_taken = vec![false; old.len()];
    let mut from = 0;
    let mut find = |item: &Json| {
        let is_it = |old: &Json| old == item || old.id().zip(item.id()).is_some_and(|(a, b)| same_text(a, b));
        let at = (from..old.len()).chain(0..from).find(|&at| !is_taken[at] && is_it(&old[at]))?;
        (is_taken[at], from) = (true, at);
        Some(at)
    };
    let found: Vec<_> = new.iter().map(&mut find).collect();
    let mut places: Vec<_> = found.iter().zip(rising(&found)).map(|(at, stays)| at.filter(|_| stays)).collect();
    // What is left, and stands where an unmatched item stood, is that item changed.
    let mut next = 0;
    for (place, found) in places.iter_mut().zip(found) {
        if found.is_none() && is_taken.get(next) == Some(&false) {
            *place = Some(next);
        }
        next = place.map_or(next, |at| at + 1);
    }
    places
}

fn input(json: &Json) -> CstInputValue {
    // The tree has no node for text that is ready, but it writes a number's as it is given.
    let ready =
        commented(json).or_else(|| (!lists_objects(json)).then(|| one_line(json)).filter(|line| line.len() <= LINE));
    match (ready, &json.kind) {
        (Some(text), _) => CstInputValue::Number(text),
        (None, JsonKind::Array(items)) => CstInputValue::Array(items.iter().map(input).collect()),
        (None, JsonKind::Object(members)) => {
            CstInputValue::Object(members.iter().map(|member| (member.key.to_string(), input(&member.value))).collect())
        }
        (None, _) => CstInputValue::Number(json.to_string()),
    }
}

/// The text that a value was read from, if that has comments and still says the same: they move with it.
fn commented(json: &Json) -> Option<String> {
    let text = json.at.text().filter(|text| text.contains("//") || text.contains("/*"))?;
    let read = parse::parse_source(&Arc::new(Source::new("", text.to_owned())), &mut Vec::new()).ok()?;
    (read == *json).then(|| text.to_owned())
}

fn one_line(json: &Json) -> String {
    match &json.kind {
        JsonKind::Array(items) => format!("[{}]", items.iter().map(one_line).collect::<Vec<_>>().join(", ")),
        JsonKind::Object(members) => format!("{{{}}}", members.iter().map(pair).collect::<Vec<_>>().join(", ")),
        _ => json.to_string(),
    }
}

fn pair(member: &Member) -> String {
    format!("{}: {}", Json::from(&**member.key), one_line(&member.value))
}

/// A list of objects reads better with a line for each.
fn lists_objects(json: &Json) -> bool {
    json.items().iter().any(|item| !item.members().is_empty())
        || json.members().iter().any(|member| lists_objects(&member.value))
}
