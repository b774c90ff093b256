//! Changing the text of a JSON file as a careful person would: its comments, order and spacing stay.

use std::sync::Arc;

use jsonc_parser::{
    cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode},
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
    let step = root.single_indent_text().unwrap_or_else(|| "  ".to_owned());
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Typist { step, newline }.object(&root.object_value_or_set(), old, new);
    Ok(root.to_string())
}

/// Writes in a file's own indentation and line ends.
struct Typist {
    step: String,
    newline: &'static str,
}

/// The tree has no node for text that is ready, but it writes a number's as it is given.
fn ready(text: String) -> CstInputValue {
    CstInputValue::Number(text)
}

impl Typist {
    /// False if the node has to be written anew.
    fn change(&self, node: &CstNode, old: &Json, new: &Json) -> bool {
        let outgrows_line = || new.items().len() > old.items().len() && lists_objects(new) && is_one_plain_line(old);
        match (&new.kind, node.as_object(), node.as_array()) {
            _ if old == new => {}
            (JsonKind::Object(_), Some(node), _) if !old.members().is_empty() => self.object(&node, old, new),
            (JsonKind::Array(items), _, Some(node)) if !old.items().is_empty() && !outgrows_line() => {
                self.array(&node, old.items(), items)
            }
            _ => return false,
        }
        true
    }

    fn object(&self, node: &CstObject, old: &Json, new: &Json) {
        let by_key = |json: &Json| -> FxHashMap<String, Json> {
            json.members().iter().map(|member| (fold(&member.key).into_owned(), member.value.clone())).collect()
        };
        let (was, mut missing) = (by_key(old), by_key(new));
        let set = |property: CstObjectProp, value: &Json| {
            property.set_value(ready(self.text(value, &property.indent_text().unwrap_or_default())));
        };
        // Of a key that is written twice the last counts, so that is the one to keep.
        for property in node.properties().into_iter().rev() {
            let key = fold(&property.decoded_name().unwrap_or_default()).into_owned();
            match (missing.remove(&key), was.get(&key), property.value()) {
                (Some(new), Some(old), Some(value)) if self.change(&value, old, &new) => {}
                (Some(new), ..) => set(property, &new),
                (None, ..) => property.remove(),
            }
        }
        let mut count = new.members().len() - missing.len();
        for (at, member) in new.members().iter().enumerate().filter(|(_, new)| missing.contains_key(&*fold(&new.key))) {
            // The tree would give each key of a compact object a line of its own.
            let last = node.properties().pop().filter(|_| is_compact(old) && !lists_objects(&member.value));
            match last.and_then(|last| Some((last.value()?, last))) {
                Some((value, last)) => last.set_value(ready(format!("{value}, {}", pair(member, one_line)))),
                None => {
                    set(node.insert(at.min(count), &member.key, CstInputValue::Null), &member.value);
                    count += 1;
                }
            }
        }
    }

    fn array(&self, node: &CstArray, old: &[Json], new: &[Json]) {
        let (elements, mut is_kept) = (node.elements(), vec![false; old.len()]);
        let kept = new.iter().zip(match_items(old, new)).map(|(item, place)| {
            place.filter(|&at| self.change(&elements[at], &old[at], item)).inspect(|&at| is_kept[at] = true)
        });
        let kept: Vec<_> = kept.collect();
        elements.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).for_each(|(element, _)| element.remove());
        for (at, item) in new.iter().enumerate().filter(|(at, _)| kept[*at].is_none()) {
            if let Some(blank) = node.insert(at, CstInputValue::Null).as_null_keyword() {
                let text = self.text(item, &blank.indent_text().unwrap_or_default());
                blank.replace_with(ready(text));
            }
        }
    }

    /// A value that starts on a line with this indentation. A file's sections have a line for each key.
    fn text(&self, json: &Json, indent: &str) -> String {
        let is_section = indent == self.step && !json.members().is_empty();
        let short = || (!is_section && !lists_objects(json)).then(|| one_line(json)).filter(|line| line.len() <= LINE);
        if let Some(text) = commented(json).or_else(short) {
            return text;
        }
        let (inner, newline) = (format!("{indent}{}", self.step), self.newline);
        let text = |json: &Json| self.text(json, &inner);
        let (open, lines, close): (_, Vec<_>, _) = match &json.kind {
            JsonKind::Array(items) => ('[', items.iter().map(text).collect(), ']'),
            JsonKind::Object(members) => ('{', members.iter().map(|member| pair(member, text)).collect(), '}'),
            _ => return json.to_string(),
        };
        format!("{open}{newline}{inner}{}{newline}{indent}{close}", lines.join(&format!(",{newline}{inner}")))
    }
}

/// Whether its first key follows its brace on the same line.
fn is_compact(object: &Json) -> bool {
    let inside = object.at.text().and_then(|text| text.strip_prefix('{'));
    inside.is_some_and(|inside| inside.trim_start_matches(' ').starts_with('"'))
}

fn is_one_plain_line(json: &Json) -> bool {
    json.at.text().is_some_and(|text| !text.contains('\n') && !text.contains("/*"))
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

/// The text that a value was read from, if that has comments and still says the same: they move with it.
fn commented(json: &Json) -> Option<String> {
    let text = json.at.text().filter(|text| text.contains("//") || text.contains("/*"))?;
    let read = parse::parse_source(&Arc::new(Source::new("", text.to_owned())), &mut Vec::new()).ok()?;
    (read == *json).then(|| text.to_owned())
}

fn one_line(json: &Json) -> String {
    match &json.kind {
        JsonKind::Array(items) => format!("[{}]", items.iter().map(one_line).collect::<Vec<_>>().join(", ")),
        JsonKind::Object(members) => {
            format!("{{{}}}", members.iter().map(|member| pair(member, one_line)).collect::<Vec<_>>().join(", "))
        }
        _ => json.to_string(),
    }
}

fn pair(member: &Member, text: impl Fn(&Json) -> String) -> String {
    format!("{}: {}", Json::from(&**member.key), text(&member.value))
}

/// A list of objects reads better with a line for each.
fn lists_objects(json: &Json) -> bool {
    json.items().iter().any(|item| !item.members().is_empty())
        || json.members().iter().any(|member| lists_objects(&member.value))
}
