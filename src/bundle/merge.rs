//! Laying one file over another, as house rules lie over the template they extend.
//!
//! Merging works on JSON, before anything is typed, so each key keeps the place it was written.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    formula::{did_you_mean, fold, same_text},
    model::{Diagnostic, Json, JsonKind, Member},
};

/// Lists whose items merge by id. Any other list is replaced whole.
const BY_ID: [&str; 11] = [
    "fields",
    "columns",
    "children",
    "modifiers",
    "rows",
    "grants",
    "choices",
    "actions",
    "situations",
    "autofill",
    "pages",
];
/// Lists that nest under their own key, and whose ids are found at any depth.
const NESTING: [&str; 2] = ["fields", "children"];
/// Objects whose entries replace by name rather than merge.
const BY_NAME: [&str; 3] = ["formulas", "tables", "dice"];

pub struct Merger<'a> {
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Merger<'_> {
    /// Lays a whole file over those before it. A section that is `null` is one left out, and wipes nothing.
    pub fn file(&mut self, base: &mut Json, patch: &Json) {
        let is_section = |key| base.get(key).is_some_and(|old| !(old.items().is_empty() && old.members().is_empty()));
        let given = patch.members().iter().filter(|member| !(member.value.is_null() && is_section(&member.key)));
        let patch = Json { at: patch.at.clone(), ..Json::object(given.cloned().collect()) };
        self.object(base, &patch);
    }

    /// Merges key by key; `null` deletes a key.
    fn object(&mut self, base: &mut Json, patch: &Json) {
        patch.members().iter().for_each(|member| self.member(base, member));
        base.at = patch.at.clone();
        members_mut(base);
    }

    fn member(&mut self, base: &mut Json, patch: &Member) {
        let key = &**patch.key;
        if patch.value.is_null() {
            return members_mut(base).retain(|member| !same_text(&member.key, key));
        }
        let old = entry(base, patch);
        match &patch.value.kind {
            JsonKind::Array(items) if key == "packages" => self.packages(old, items),
            JsonKind::Array(items) if BY_ID.contains(&key) => self.items(old, items, key),
            JsonKind::Object(entries) if BY_NAME.contains(&key) => replace_by_name(old, entries),
            // A library's rows: a list of entries for each of the sheet's lists.
            JsonKind::Object(lists) if key == "rows" => {
                for list in lists.iter() {
                    match &list.value.kind {
                        JsonKind::Array(rows) => self.items(entry(old, list), rows, key),
                        _ => *entry(old, list) = list.value.clone(),
                    }
                }
            }
            // Column ids are the user's own, and mean nothing here.
            JsonKind::Object(values) if key == "values" => replace_by_name(old, values),
            JsonKind::Object(_) => self.object(old, &patch.value),
            _ => *old = patch.value.clone(),
        }
    }

    /// Items with known ids merge into their places, wherever those are; the others are appended.
    fn items(&mut self, base: &mut Json, patch: &[Json], key: &str) {
        let nested = NESTING.into_iter().find(|nesting| *nesting == key);
        let mut known = Places::default();
        index(base.items(), nested, &mut Vec::new(), &mut known);
        self.lay(base, &[], patch, nested, &known);
        sweep(base, nested);
    }

    fn lay(&mut self, root: &mut Json, parent: &[usize], patch: &[Json], nested: Option<&str>, known: &Places) {
        for item in patch {
            let places = id_of(item).filter(|_| !known.is_empty()).and_then(|id| known.get(&*fold(id)));
            let children = nested.and_then(|key| item.get(key)).map_or(&[][..], Json::items);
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
                    *old = Json { at: old.at.clone(), ..Json::object(vec![Member::new("id", old.clone())]) };
                }
                let own = item.members().iter().filter(|member| Some(&**member.key) != nested && &**member.key != "id");
                own.for_each(|member| self.member(old, member));
                if !children.is_empty() {
                    self.lay(root, place, children, nested, known);
                }
            }
        }
    }

    /// A package with a known id replaces it; one called `ID.mod` merges into it.
    fn packages(&mut self, base: &mut Json, patch: &[Json]) {
        let packages = items_mut(base);
        let mut known: FxHashMap<String, usize> = packages
            .iter()
            .enumerate()
            .filter_map(|(at, package)| Some((fold(id_of(package)?).into_owned(), at)))
            .collect();
        for package in patch {
            let id = fold(id_of(package).unwrap_or_default()).into_owned();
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
        let id = id_of(item).unwrap_or_default().trim_end_matches(".mod");
        let warning = Diagnostic::warning(&item.at, format!("there is nothing with the id `{id}` to {verb}"));
        self.warnings.push(warning.maybe_hint(did_you_mean(id, known)));
    }
}

/// For each id, the indexes that lead to every item that has it.
type Places = FxHashMap<String, Vec<Vec<usize>>>;

fn index(items: &[Json], nested: Option<&str>, path: &mut Vec<usize>, places: &mut Places) {
    for (at, item) in items.iter().enumerate() {
        path.push(at);
        if let Some(id) = id_of(item) {
            places.entry(fold(id).into_owned()).or_default().push(path.clone());
        }
        if let Some(children) = nested.and_then(|key| item.get(key)) {
            index(children.items(), nested, path, places);
        }
        path.pop();
    }
}

fn list_at<'a>(root: &'a mut Json, path: &[usize], nested: Option<&str>) -> &'a mut Json {
    let key = || Member::new(nested.unwrap_or_default(), Json::default());
    path.iter().fold(root, |list, &at| entry(&mut items_mut(list)[at], &key()))
}

/// Takes out what was marked for removal. It waits until the end so that indexes hold while merging.
fn sweep(list: &mut Json, nested: Option<&str>) {
    let items = items_mut(list);
    items.retain(|item| !is_removal(item));
    for item in items {
        if item.get("remove").is_some() {
            members_mut(item).retain(|member| &**member.key != "remove");
        }
        if let Some(key) = nested.filter(|key| item.get(key).is_some_and(|children| !children.items().is_empty())) {
            sweep(entry(item, &Member::new(key, Json::default())), nested);
        }
    }
}

fn replace_by_name(base: &mut Json, patch: &[Member]) {
    let members = members_mut(base);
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

fn id_of(item: &Json) -> Option<&str> {
    item.as_text().or_else(|| item.get("id")?.as_text())
}

fn is_removal(item: &Json) -> bool {
    item.get("remove").is_some_and(|remove| remove.kind == JsonKind::Bool(true))
}

/// The value under this member's key, which is added as `null` if it is new.
fn entry<'a>(object: &'a mut Json, like: &Member) -> &'a mut Json {
    let members = members_mut(object);
    let at = members.iter().position(|member| same_text(&member.key, &like.key)).unwrap_or(members.len());
    if at == members.len() {
        members.push(Member { key: like.key.clone(), value: Json { kind: JsonKind::Null, at: like.value.at.clone() } });
    }
    &mut members[at].value
}

fn members_mut(json: &mut Json) -> &mut Vec<Member> {
    if !matches!(json.kind, JsonKind::Object(_)) {
        json.kind = JsonKind::Object(Arc::default());
    }
    let JsonKind::Object(members) = &mut json.kind else { unreachable!("it was just made an object") };
    Arc::make_mut(members)
}

fn items_mut(json: &mut Json) -> &mut Vec<Json> {
    if !matches!(json.kind, JsonKind::Array(_)) {
        json.kind = JsonKind::Array(Arc::default());
    }
    let JsonKind::Array(items) = &mut json.kind else { unreachable!("it was just made a list") };
    Arc::make_mut(items)
}
