//! Laying one file over another, as house rules lie over the template they extend.
//!
//! Merging works on JSON, before anything is typed, so each key keeps the place it was written.

use rustc_hash::FxHashMap;

use crate::{
    formula::{did_you_mean, fold, same_text, slug},
    model::{Diagnostic, Json, JsonKind, Member},
};

/// Lists whose items merge by id. Any other list is replaced whole.
pub const BY_ID: [&str; 13] = [
    "fields",
    "columns",
    "children",
    "modifiers",
    "codes",
    "rows",
    "grants",
    "choices",
    "actions",
    "situations",
    "events",
    "effects",
    "autofill",
];
/// Lists that nest under their own key, and whose ids are found at any depth.
const NESTING: [&str; 2] = ["fields", "children"];
/// Objects whose entries replace by name rather than merge.
pub const BY_NAME: [&str; 4] = ["formulas", "tables", "dice", "values"];

/// True on an item or a file, it takes that away.
pub const REMOVE: &str = "remove";
/// True on a file, it stands in place of all below. `{"replace": [...]}` does that for a list.
pub const REPLACE: &str = "replace";
/// On an item, the id of the one that it is moved in front of.
pub const PUT_BEFORE: &str = "put_before";
/// On an item, the id of the one that it is moved to the end of; empty for the outermost list.
pub const PUT_IN: &str = "put_in";

pub struct Merger<'a> {
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Merger<'_> {
    /// Lays a whole file over those before it. A section that is `null` is one left out, and wipes nothing.
    pub fn file(&mut self, base: &mut Json, patch: &Json) {
        if is_marked(patch, REMOVE) || is_marked(patch, REPLACE) {
            *base = Json::default();
        }
        if is_marked(patch, REMOVE) {
            return;
        }
        let is_section = |key| base.get(key).is_some_and(|old| !(old.items().is_empty() && old.members().is_empty()));
        let given = patch.members().iter().filter(|member| !(member.value.is_null() && is_section(&member.key)));
        let given = given.filter(|member| **member.key != *REPLACE);
        let patch = Json { at: patch.at.clone(), ..Json::object(given.cloned().collect()) };
        self.object(base, &patch);
    }

    /// Merges key by key; `null` deletes a key.
    fn object(&mut self, base: &mut Json, patch: &Json) {
        patch.members().iter().for_each(|member| self.member(base, member));
        base.at = patch.at.clone();
        base.members_mut();
    }

    fn member(&mut self, base: &mut Json, patch: &Member) {
        let key = &**patch.key;
        if patch.value.is_null() {
            return base.members_mut().retain(|member| !same_text(&member.key, key));
        }
        let old = base.entry(patch);
        if let Some(items) = replacement(&patch.value).filter(|_| BY_ID.contains(&key)) {
            return *old = items.clone();
        }
        match &patch.value.kind {
            JsonKind::Array(items) if key == "packages" => self.packages(old, items),
            JsonKind::Array(items) if BY_ID.contains(&key) => self.items(old, items, key),
            JsonKind::Object(entries) if BY_NAME.contains(&key) => replace_by_name(old, entries),
            // A library's rows: a list of entries for each of the sheet's lists.
            JsonKind::Object(lists) if key == "rows" => {
                for list in lists.iter() {
                    match &list.value.kind {
                        JsonKind::Array(rows) => self.items(old.entry(list), rows, key),
                        _ => *old.entry(list) = replacement(&list.value).unwrap_or(&list.value).clone(),
                    }
                }
            }

            JsonKind::Object(_) => self.object(old, &patch.value),
            _ => *old = patch.value.clone(),
        }
    }

    /// Items with known ids merge into their places, wherever those are; the others are appended.
    fn items(&mut self, base: &mut Json, patch: &[Json], key: &str) {
        let nested = nesting(key);
        let mut known = Places::default();
        index(base.items(), key, &mut Vec::new(), &mut known);
        self.lay(base, &[], patch, key, &known);
        patch.iter().for_each(|item| self.place(base, item, key));
        sweep(base, nested);
    }

    fn lay(&mut self, root: &mut Json, parent: &[usize], patch: &[Json], key: &str, known: &Places) {
        let nested = nesting(key);
        for item in patch {
            let places = item.id().filter(|_| !known.is_empty()).and_then(|id| known.get(&*fold(id)));
            let children = nested.and_then(|key| item.get(key));
            let Some(places) = places else {
                if is_removal(item) {
                    self.nothing_to("remove", item, known.keys());
                } else {
                    items_mut(list_at(root, parent, nested)).push(item.clone());
                }
                continue;
            };
            for place in places {
                let Some((&last, above)) = place.split_last() else { continue };
                let old = &mut items_mut(list_at(root, above, nested))[last];
                if let JsonKind::Text(_) = old.kind {
                    let id = Member::new("id", old.clone());
                    *old = old.written_out(key);
                    *old.entry(&id) = id.value.clone();
                }
                let own = item.members().iter().filter(|member| Some(&**member.key) != nested && &**member.key != "id");
                own.for_each(|member| self.member(old, member));
                match children.map(|children| (replacement(children), children.items())) {
                    // It waits for the sweep, as a removal does.
                    Some((Some(items), _)) => old.members_mut().push(Member::new(REPLACE, items.clone())),
                    Some((None, children)) => self.lay(root, place, children, key, known),
                    None => {}
                }
            }
        }
    }

    /// Moves an item that says where it goes.
    fn place(&mut self, root: &mut Json, item: &Json, key: &str) {
        let anchor = |mark| Some((mark, item.get(mark)?.as_text()?));
        let (Some((mark, anchor)), Some(id)) = (anchor(PUT_BEFORE).or(anchor(PUT_IN)), item.id()) else { return };
        let find = |root: &Json, id: &str| {
            let mut places = Places::default();
            index(root.items(), key, &mut Vec::new(), &mut places);
            places.remove(&*fold(id))?.into_iter().next()
        };
        let Some(from) = find(root, id) else { return };
        let is_outermost = mark == PUT_IN && anchor.is_empty();
        let fits = |to: Vec<usize>| !to.starts_with(&from) && (mark == PUT_BEFORE || nesting(key).is_some());
        if !is_outermost && !find(root, anchor).is_some_and(fits) {
            let cause = format!("`{id}` stays where it is, as there is no `{anchor}` to move it to");
            return self.warnings.push(Diagnostic::warning(&item.at, cause));
        }
        let Some((&last, above)) = from.split_last() else { return };
        let moved = items_mut(list_at(root, above, nesting(key))).remove(last);
        let to = find(root, anchor).unwrap_or_default();
        match to.split_last().filter(|_| mark == PUT_BEFORE) {
            Some((&next, above)) => items_mut(list_at(root, above, nesting(key))).insert(next, moved),
            None => items_mut(list_at(root, &to, nesting(key))).push(moved),
        }
    }

    /// A package with a known id replaces it; one called `ID.mod` merges into it.
    fn packages(&mut self, base: &mut Json, patch: &[Json]) {
        let packages = items_mut(base);
        let mut known: FxHashMap<String, usize> = packages
            .iter()
            .enumerate()
            .filter_map(|(at, package)| Some((fold(package.id()?).into_owned(), at)))
            .collect();
        for package in patch {
            let id = fold(package.id().unwrap_or_default()).into_owned();
            let patched = id.strip_suffix(".mod");
            match (known.get(patched.unwrap_or(&id)), patched) {
                (Some(&at), Some(_)) => {
                    let own = package.members().iter().filter(|member| &**member.key != "id");
                    own.for_each(|member| self.member(&mut packages[at], member));
                }
                (Some(&at), None) => packages[at] = package.clone(),
                (None, Some(_)) => self.nothing_to("change", package, known.keys()),
                (None, None) if is_removal(package) => self.nothing_to("remove", package, known.keys()),
                (None, None) => {
                    known.insert(id, packages.len());
                    packages.push(package.clone());
                }
            }
        }
        sweep(base, None);
    }

    fn nothing_to<'k>(&mut self, verb: &str, item: &Json, known: impl Iterator<Item = &'k String>) {
        let id = item.id().unwrap_or_default().trim_end_matches(".mod");
        let warning = Diagnostic::warning(&item.at, format!("there is nothing with the id `{id}` to {verb}"));
        self.warnings.push(warning.maybe_hint(did_you_mean(id, known)));
    }
}

/// For each id, the indexes that lead to every item that has it.
type Places = FxHashMap<String, Vec<Vec<usize>>>;

/// The key again, if its lists nest.
pub fn nesting(key: &str) -> Option<&'static str> {
    NESTING.into_iter().find(|nesting| *nesting == key)
}

fn index(items: &[Json], key: &str, path: &mut Vec<usize>, places: &mut Places) {
    for (at, item) in items.iter().enumerate() {
        path.push(at);
        if let Some(id) = item_id(item, key) {
            places.entry(id).or_default().push(path.clone());
        }
        if let Some(children) = nesting(key).and_then(|key| item.get(key)) {
            index(children.items(), key, path, places);
        }
        path.pop();
    }
}

fn list_at<'a>(root: &'a mut Json, path: &[usize], nested: Option<&str>) -> &'a mut Json {
    let key = || Member::new(nested.unwrap_or_default(), Json::default());
    path.iter().fold(root, |list, &at| {
        let item = &mut items_mut(list)[at];
        *item = item.written_out(nested.unwrap_or_default());
        item.entry(&key())
    })
}

/// Takes out what was marked for removal. It waits until the end so that indexes hold while merging.
fn sweep(list: &mut Json, nested: Option<&str>) {
    let items = items_mut(list);
    items.retain(|item| !is_removal(item));
    for item in items {
        if let Some((key, items)) = nested.zip(replacement(item).cloned()) {
            *item.entry(&Member::new(key, Json::default())) = items;
        }
        let is_mark = |member: &Member| [REMOVE, REPLACE, PUT_BEFORE, PUT_IN].contains(&&**member.key);
        if item.members().iter().any(is_mark) {
            item.members_mut().retain(|member| !is_mark(member));
        }
        if let Some(key) = nested.filter(|key| item.get(key).is_some_and(|children| !children.items().is_empty())) {
            sweep(item.entry(&Member::new(key, Json::default())), nested);
        }
    }
}

fn replace_by_name(base: &mut Json, patch: &[Member]) {
    let members = base.members_mut();
    let known: FxHashMap<String, usize> =
        members.iter().enumerate().map(|(at, member)| (fold(&member.key).into_owned(), at)).collect();
    for member in patch {
        match known.get(&*fold(&member.key)) {
            Some(&at) => members[at] = member.clone(),
            None => members.push(member.clone()),
        }
    }
    members.retain(|member| !member.value.is_null());
}

/// The id by which an item of the list under this key is found, folded. A row without one goes by its name.
pub fn item_id(item: &Json, key: &str) -> Option<String> {
    let named = || Some(slug(item.get("name").filter(|_| key == "rows")?.as_text()?));
    item.id().map(|id| fold(id).into_owned()).or_else(named)
}

fn is_marked(item: &Json, mark: &str) -> bool {
    item.get(mark).is_some_and(|yes| yes.kind == JsonKind::Bool(true))
}

fn is_removal(item: &Json) -> bool {
    is_marked(item, REMOVE)
}

/// What `{"replace": [...]}` puts in place of a list.
fn replacement(patch: &Json) -> Option<&Json> {
    patch.get(REPLACE).filter(|items| matches!(items.kind, JsonKind::Array(_)))
}

/// Anything but a list is an empty one here.
fn items_mut(json: &mut Json) -> &mut Vec<Json> {
    if !matches!(json.kind, JsonKind::Array(_)) {
        json.kind = JsonKind::Null;
    }
    json.list_mut()
}
