//! Writing a layer's files so that, laid over those below, they come to what is wanted.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Layer, Loaded, Origin, Part, decode,
    difference::{difference, is_same, whole},
    layer::HEAD,
    merge::{REMOVE, REPLACE, item_id},
    retype::retype,
};
use crate::model::{Diagnostic, Json, JsonPath, Location, Member};

impl Layer {
    /// `null` removes the part.
    pub(super) fn write(&mut self, part: &Part, below: &[Self], wanted: &Json) -> Loaded<()> {
        let base = if part.is_merged() { part.merge(below, &mut Vec::new())? } else { Json::default() };
        let patch = match (base.is_null(), wanted.is_null()) {
            (true, _) => wanted.clone(),
            (false, true) => Json::object(vec![Member::new(REMOVE, true.into())]),
            (false, false) => difference(&base, wanted),
        };
        let untouched = self.clone();
        self.write_patch(part, &patch, !base.is_null())?;
        // Some changes cannot be put as a difference. The layer then holds all of the part.
        if part.is_merged()
            && !is_same(&part.merge(&[below, std::slice::from_ref(self)].concat(), &mut Vec::new())?, wanted, part)
        {
            *self = untouched;
            self.write_patch(part, &whole(wanted), true)?;
        }
        Ok(())
    }

    fn write_patch(&mut self, part: &Part, patch: &Json, has_base: bool) -> Loaded<()> {
        let mut files: Vec<String> = self.files_of(part).map(str::to_owned).collect();
        if patch.is_null() || (has_base && patch.members().is_empty() && self.origin == Origin::Character) {
            files.iter().for_each(|file| self.put_file(file, None));
            return Ok(());
        }
        let new_file = part.new_file(&self.origin);
        let is_shared = *part == Part::Library && self.origin == Origin::Character;
        if files.is_empty() || (is_shared && !files.contains(&new_file)) {
            files.push(new_file.clone());
            files.sort();
        }
        let old = files.iter().map(|file| Ok(self.json(file, &mut Vec::new())?.unwrap_or_default()));
        let old = old.collect::<Loaded<Vec<_>>>()?;
        let home = files.iter().position(|file| is_shared && *file == new_file);
        for ((file, old), new) in files.iter().zip(&old).zip(shares(patch, &old, home)) {
            if !(old.is_null() && new.members().is_empty() && is_shared) {
                self.rewrite(file, old, &new)?;
            }
        }
        Ok(())
    }

    /// Points it at another base, for a copy that lies in another place.
    pub(super) fn extend(&mut self, base: &str) -> Loaded<()> {
        self.set_in_head("extends", base)
    }

    pub(super) fn set_in_head(&mut self, key: &str, value: &str) -> Loaded<()> {
        let old = self.json(HEAD, &mut Vec::new())?.unwrap_or_default();
        let mut new = old.clone();
        *new.entry(&Member::new(key, Json::default())) = value.into();
        self.rewrite(HEAD, &old, &new)
    }

    pub(super) fn rewrite(&mut self, file: &str, old: &Json, new: &Json) -> Loaded<()> {
        if old != new {
            let text = self.files.get(file).map_or_else(|| "{\n}\n".to_owned(), |bytes| decode(bytes));
            let text = retype(&text, old, new)
                .map_err(|error| Diagnostic::error(&Location::file(self.file_name(file)), error.to_string()))?;
            self.put_file(file, Some(text.into_bytes().into()));
        }
        Ok(())
    }

    pub(super) fn put_file(&mut self, file: &str, bytes: Option<Arc<[u8]>>) {
        match bytes {
            Some(bytes) => self.files.insert(file.to_owned(), bytes),
            None => self.files.remove(file),
        };
    }
}

/// Deals a library out to its files. An entry stays where it is; a new one goes `home`, or after the one before it.
fn shares(patch: &Json, old: &[Json], home: Option<usize>) -> Vec<Json> {
    let last = old.len() - 1;
    if last == 0 {
        return vec![patch.clone()];
    }
    let rows = |json: &Json| -> Vec<JsonPath> {
        let lists = json.get("rows").into_iter().flat_map(Json::members);
        lists.map(|list| JsonPath::of("rows").key(&list.key)).collect()
    };
    let lists = |json: &Json| [vec![JsonPath::of("packages")], rows(json)].concat();
    let key = |item: &Json| item_id(item, "rows").map(|id| id.trim_end_matches(".mod").to_owned());

    // Each file keeps its other keys, and its lists their places.
    let mut shares = old.to_vec();
    for share in &mut shares {
        share.members_mut().retain(|member| **member.key != *REPLACE);
        for list in lists(share).iter().filter(|list| share.find(list).is_some()).collect::<Vec<_>>() {
            share.reach(list).into_iter().for_each(|items| *items = Json::array(Vec::new()));
        }
    }
    if let Some(replace) = patch.get(REPLACE) {
        shares[0].members_mut().push(Member::new(REPLACE, replace.clone()));
    }
    for list in lists(patch) {
        let Some(items) = patch.find(&list) else { continue };
        let holders = || old.iter().enumerate().filter_map(|(file, json)| Some((file, json.find(&list)?)));
        let known: FxHashMap<_, _> = holders()
            .flat_map(|(file, items)| items.items().iter().filter_map(move |item| Some((key(item)?, file))))
            .collect();
        if items.items().is_empty() {
            shares[holders().next_back().map_or(last, |(file, _)| file)].reach(&list).into_iter().for_each(|whole| {
                *whole = items.clone();
            });
        }
        let mut file = holders().next().map_or(last, |(file, _)| file);
        for item in items.items() {
            file = key(item).and_then(|key| known.get(&key).copied()).or(home).unwrap_or(file);
            shares[file].reach(&list).into_iter().for_each(|items| items.list_mut().push(item.clone()));
        }
    }
    shares
}
