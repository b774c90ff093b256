//! The opposite of merging: the smallest house rules that turn one part into another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Part,
    merge::{BY_ID, BY_NAME, PUT_BEFORE, PUT_IN, REMOVE, REPLACE, item_id, nesting},
};
use crate::{
    formula::fold,
    model::{Json, JsonKind, Member},
};

pub fn difference(base: &Json, wanted: &Json) -> Json {
    // At the top of a file `null` deletes nothing, so a section that is gone is one emptied.
    let mut wanted = wanted.clone();
    for section in base.members() {
        let now = wanted.entry(section);
        match section.value.kind {
            JsonKind::Array(_) if now.is_null() => *now = Json::array(Vec::new()),
            JsonKind::Object(_) if now.is_null() => *now = Json::object(Vec::new()),
            _ => {}
        }
    }
    Json::object(members(base, &wanted, None))
}

/// A file that takes the place of all below it.
pub fn whole(wanted: &Json) -> Json {
    Json::object([&[Member::new(REPLACE, true.into())], wanted.members()].concat())
}

/// Whether two parts mean the same. Neither the order of keys counts, nor that of a library's entries.
pub fn is_same(a: &Json, b: &Json, part: &Part) -> bool {
    let sorted = |library: &Json| {
        let mut library = library.clone();
        for section in library.members_mut() {
            let sort = |list: &mut Json| list.list_mut().sort_by_cached_key(|item| item_id(item, "rows"));
            match &**section.key {
                "packages" => sort(&mut section.value),
                "rows" => section.value.members_mut().iter_mut().for_each(|list| sort(&mut list.value)),
                _ => {}
            }
        }
        library
    };
    if *part == Part::Library { same(&sorted(a), &sorted(b), "") } else { same(a, b, "") }
}

fn same(a: &Json, b: &Json, key: &str) -> bool {
    use JsonKind::{Array, Null, Object, Text};
    match (&a.kind, &b.kind) {
        _ if a == b => true,
        (Array(_) | Null, Array(_) | Null) => {
            a.items().len() == b.items().len() && a.items().iter().zip(b.items()).all(|(a, b)| same(a, b, key))
        }
        (Object(_) | Null, Object(_) | Null) => {
            // A node that was a bare word gains that as its id when house rules reach it.
            let is_implied = |id: &Json| id.is_null() || Some(id) == a.get("field");
            pairs(a, b).all(|(key, a, b)| same(&a, &b, key) || (key == "id" && is_implied(&a) && is_implied(&b)))
        }
        (Text(_), Object(_)) | (Object(_), Text(_)) => same(&a.written_out(key), &b.written_out(key), key),
        _ => false,
    }
}

/// Every key of either object, with its value in each.
fn pairs<'a>(base: &'a Json, wanted: &'a Json) -> impl Iterator<Item = (&'a str, Json, Json)> {
    let by_key = |json: &'a Json| -> FxHashMap<_, _> {
        json.members().iter().map(|member| (fold(&member.key), &member.value)).collect()
    };
    let (mut old, new) = (by_key(base), by_key(wanted));
    let gone: Vec<_> = base.members().iter().filter(|member| !new.contains_key(&fold(&member.key))).collect();
    let kept = wanted.members().iter().map(move |member| {
        let old = old.remove(&fold(&member.key)).cloned().unwrap_or_default();
        (&**member.key, old, member.value.clone())
    });
    kept.chain(gone.into_iter().map(|member| (&**member.key, member.value.clone(), Json::default())))
}

/// What differs between two objects, apart from one key.
fn members(base: &Json, wanted: &Json, apart: Option<&str>) -> Vec<Member> {
    let changed = pairs(base, wanted).filter(|(key, old, new)| Some(*key) != apart && !same(old, new, key));
    let patches = changed.map(|(key, old, new)| Member::new(key, member(key, &old, new)));
    patches.collect()
}

fn member(key: &str, old: &Json, new: Json) -> Json {
    let by = |patch: &dyn Fn(&Json, Json) -> Json| {
        let changed = pairs(old, &new).filter(|(key, old, new)| !same(old, new, key));
        Json::object(changed.map(|(key, old, new)| Member::new(key, patch(&old, new))).collect())
    };
    match (&old.kind, &new.kind) {
        (JsonKind::Array(old), JsonKind::Array(new)) if key == "packages" => packages(old, new),
        (JsonKind::Array(old), JsonKind::Array(new)) if BY_ID.contains(&key) => list(old, new, key, true),
        (JsonKind::Object(_), JsonKind::Object(_)) if BY_NAME.contains(&key) => by(&|_, new| new),
        (JsonKind::Object(_), JsonKind::Object(_)) if key == "rows" => {
            by(&|old, new| list(old.as_list(), new.as_list(), key, false))
        }
        (JsonKind::Object(_), JsonKind::Object(_)) => Json::object(members(old, &new, None)),
        _ => new,
    }
}

fn packages(base: &[Json], wanted: &[Json]) -> Json {
    let id = |package: &Json| item_id(package, "packages");
    let mut old: FxHashMap<_, _> = base.iter().map(|package| (id(package), package)).collect();
    let mut patch = Vec::new();
    for package in wanted {
        match old.remove(&id(package)) {
            Some(old) if same(old, package, "packages") => {}
            Some(old) => {
                let name = format!("{}.mod", package.id().unwrap_or_default());
                patch.push(with_id(&name, members(old, package, Some("id"))));
            }
            None => patch.push(package.clone()),
        }
    }
    let gone = base.iter().filter(|package| old.contains_key(&id(package)));
    patch.extend(gone.map(|package| removal(package.id().unwrap_or_default())));
    Json::array(patch)
}

fn with_id(id: &str, members: Vec<Member>) -> Json {
    Json::object([vec![Member::new("id", id.into())], members].concat())
}

fn removal(id: &str) -> Json {
    with_id(id, vec![Member::new(REMOVE, true.into())])
}

fn replacement(items: &[Json]) -> Json {
    Json::object(vec![Member::new(REPLACE, Json::array(items.to_vec()))])
}

/// The patch of a list that merges by id.
fn list(base: &[Json], wanted: &[Json], key: &str, is_ordered: bool) -> Json {
    let nested = nesting(key);
    let tree = Tree { key, nested, is_ordered, base: index(base, key, nested), wanted: index(wanted, key, nested) };
    let mut changes = Vec::new();
    match tree.level(base, wanted, "", &mut changes) {
        Some(own) => Json::array([own, changes].concat()),
        None => replacement(wanted),
    }
}

/// Each id's item, at any depth. One that several items have names none.
type Index<'a> = FxHashMap<String, Option<&'a Json>>;

fn index<'a>(items: &'a [Json], key: &str, nested: Option<&str>) -> Index<'a> {
    let (mut found, mut waiting) = (Index::default(), Vec::from_iter(items));
    while let Some(item) = waiting.pop() {
        if let Some(id) = item_id(item, key) {
            found.entry(id).and_modify(|twice| *twice = None).or_insert(Some(item));
        }
        waiting.extend(inner(item, nested));
    }
    found
}

fn inner<'a>(item: &'a Json, nested: Option<&str>) -> &'a [Json] {
    nested.and_then(|key| item.get(key)).map_or(&[], Json::as_list)
}

struct Tree<'a> {
    key: &'a str,
    nested: Option<&'a str>,
    is_ordered: bool,
    base: Index<'a>,
    wanted: Index<'a>,
}

impl Tree<'_> {
    /// The id by which a patch can reach an item.
    fn name(&self, item: &Json) -> Option<String> {
        let is_shared = |index: &Index, id: &String| index.get(id).is_some_and(Option::is_none);
        item_id(item, self.key).filter(|id| !is_shared(&self.base, id) && !is_shared(&self.wanted, id))
    }

    /// Returns the new items of one list, and adds to `changes` what it says of known ones, which are found anywhere.
    /// `None` if ids cannot tell it.
    fn level(&self, base: &[Json], wanted: &[Json], parent: &str, changes: &mut Vec<Json>) -> Option<Vec<Json>> {
        // An item without a name has to stay as it is and where it is.
        let mut nameless = base.iter().enumerate().filter(|(_, item)| self.name(item).is_none()).peekable();
        let named: FxHashMap<_, _> =
            base.iter().enumerate().filter_map(|(at, old)| Some((self.name(old)?, at))).collect();
        let old_place = |item: &Json| match self.name(item) {
            Some(name) => named.get(&name).copied(),
            None => nameless.next_if(|(_, old)| same(old, item, self.key)).map(|(at, _)| at),
        };
        let places: Vec<_> = wanted.iter().map(old_place).collect();
        nameless.next().is_none().then_some(())?;
        let staying = match self.is_ordered {
            true => rising(&places),
            false => places.iter().map(Option::is_some).collect(),
        };

        let (mut added, mut own) = (Vec::new(), Vec::new());
        let mut is_tail_moved = false;
        for (at, item) in wanted.iter().enumerate() {
            let old = self.name(item).and_then(|name| *self.base.get(&name)?);
            let next = (at..wanted.len()).find(|&later| staying[later]).filter(|_| self.is_ordered);
            is_tail_moved |= next.is_none() && old.is_some() && self.is_ordered;
            let placing = match next {
                Some(next) if next == at => None,
                Some(next) => Some(Member::new(PUT_BEFORE, self.name(&wanted[next])?.as_str().into())),
                None => is_tail_moved.then(|| Member::new(PUT_IN, parent.into())),
            };
            match old {
                Some(old) => own.extend(self.change(old, item, placing, changes)?),
                None if staying[at] => {}
                None if places[at].is_some() || self.holds_known(item) => return None,
                None if placing.is_none() => added.push(item.clone()),
                // Placed among the moved ones, in their order.
                None => {
                    self.name(item)?;
                    let members = item.written_out(self.key).members().iter().cloned().chain(placing).collect();
                    own.push(Json::object(members));
                }
            }
        }
        let gone = base.iter().filter_map(|old| self.name(old)).filter(|name| !self.wanted.contains_key(name));
        changes.extend(own.into_iter().chain(gone.map(|name| removal(&name))));
        Some(added)
    }

    /// A new item is taken as it is written, so one that holds known items would double them.
    fn holds_known(&self, item: &Json) -> bool {
        let is_known = item_id(item, self.key).is_some_and(|id| self.base.contains_key(&id));
        is_known || inner(item, self.nested).iter().any(|item| self.holds_known(item))
    }

    /// The outer `None` is that of [`Self::level`]; the inner one says that there is no change.
    fn change(&self, old: &Json, new: &Json, placing: Option<Member>, changes: &mut Vec<Json>) -> Option<Option<Json>> {
        let name = self.name(new)?;
        let mut patch = members(&old.written_out(self.key), &new.written_out(self.key), self.nested);
        patch.retain(|member| &**member.key != "id");
        if let Some(key) = self.nested {
            let (mut within, inside) = (Vec::new(), inner(new, self.nested));
            match self.level(inner(old, self.nested), inside, &name, &mut within) {
                Some(added) => {
                    changes.append(&mut within);
                    patch.extend((!added.is_empty()).then(|| Member::new(key, Json::array(added))));
                }
                None => patch.push(Member::new(key, replacement(inside))),
            }
        }
        patch.extend(placing);
        Some((!patch.is_empty()).then(|| with_id(new.id().unwrap_or(&name), patch)))
    }
}

/// Marks as many as can be of these numbers that are in rising order.
pub fn rising(numbers: &[Option<usize>]) -> Vec<bool> {
    let (mut ends, mut before) = (Vec::<usize>::new(), vec![None; numbers.len()]);
    for at in (0..numbers.len()).filter(|&at| numbers[at].is_some()) {
        let length = ends.partition_point(|&end| numbers[end] < numbers[at]);
        before[at] = length.checked_sub(1).map(|shorter| ends[shorter]);
        if length == ends.len() { ends.push(at) } else { ends[length] = at }
    }
    let kept: FxHashSet<_> = std::iter::successors(ends.last().copied(), |&at| before[at]).collect();
    (0..numbers.len()).map(|at| kept.contains(&at)).collect()
}
