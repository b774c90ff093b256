//! Finding the packages and entries of the libraries by name, before they are compiled.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Schema, field::label_from, kit::With};
use crate::{
    engine::{FieldId, Name},
    formula::{Fault, Outcome, check_id, did_you_mean, fold, same_text, slug},
    limits::MOST_INCLUDES,
    model::{Diagnostic, FieldKind, GrantSpec, Library, PackageSpec, RowSpec, Sourced},
};

#[derive(Debug, Default)]
pub struct Catalogue {
    /// For each package, the fields it is for.
    pub(super) package_fields: Vec<Vec<FieldId>>,
    packages: FxHashMap<Name, usize>,
    shelves: FxHashMap<FieldId, Shelf>,
}

/// The entries for one list.
#[derive(Debug, Default)]
struct Shelf {
    entries: Vec<(Arc<str>, Sourced<RowSpec>)>,
    by_id: FxHashMap<Name, usize>,
    numbering: Numbering,
}

impl Catalogue {
    pub(super) fn new(library: &Library, schema: &Schema, problems: &mut Vec<Diagnostic>) -> Self {
        let mut catalogue = Self::default();
        for (index, package) in library.packages.iter().enumerate() {
            if package.id.is_empty() {
                problems.push(Diagnostic::error(&package.id.at, "a package needs an `id`"));
            }
            catalogue.packages.insert(Name::new(&package.id), index);
            let fields = package.field.as_ref().map(|field| package_fields(schema, field, problems));
            catalogue.package_fields.push(fields.unwrap_or_default());
        }
        for (list, rows) in &library.rows {
            match (schema.list(list), rows.first()) {
                (Ok(list), _) => {
                    rows.iter().for_each(|row| catalogue.shelves.entry(list).or_default().add(row, problems))
                }
                (Err(fault), Some(first)) => problems.push(Diagnostic::from_fault(&first.at, &fault)),
                (Err(_), None) => {}
            }
        }
        catalogue
    }

    pub(super) fn package(&self, id: &str) -> Outcome<usize> {
        let unknown = || {
            Fault::new(format!("no package has the id `{id}`"))
                .maybe_hint(did_you_mean(id, self.packages.keys().map(|id| &**id)))
        };
        self.packages.get(&*fold(id)).copied().ok_or_else(unknown)
    }

    /// A package and all that it includes, each once and in the order written. It stops just past the limit.
    pub(super) fn parts(&self, packages: &[PackageSpec], index: usize) -> Vec<usize> {
        let (mut parts, mut open) = (Vec::new(), vec![index]);
        while let Some(part) = open.pop().filter(|_| parts.len() <= MOST_INCLUDES + 1) {
            if !parts.contains(&part) {
                parts.push(part);
                open.extend(packages[part].includes.iter().rev().filter_map(|id| self.package(id).ok()));
            }
        }
        parts
    }

    pub(super) fn with(&self, id: &str) -> Outcome<With> {
        Ok(With { package: id.into(), fields: self.package_fields[self.package(id)?].clone() })
    }

    pub(super) fn entries(&self, list: FieldId) -> &[(Arc<str>, Sourced<RowSpec>)] {
        self.shelves.get(&list).map_or(&[], |shelf| &shelf.entries)
    }

    /// An entry's index, by its id or else its name.
    pub fn find_entry(&self, list: FieldId, word: &str) -> Option<usize> {
        let entries = self.entries(list);
        let by_id = |id: &str| self.shelves.get(&list)?.by_id.get(&*fold(id)).copied();
        let by_name =
            || entries.iter().position(|(_, row)| row.name.as_ref().is_some_and(|name| same_text(name, word)));
        let by_former_id = || entries.iter().position(|(_, row)| row.formerly.iter().any(|id| same_text(id, word)));
        by_id(word).or_else(by_name).or_else(by_former_id).or_else(|| by_id(&slug(word)))
    }

    pub fn entry(&self, list: FieldId, word: &str) -> Outcome<usize> {
        self.find_entry(list, word).ok_or_else(|| {
            let entries = self.entries(list);
            let known = entries.iter().flat_map(|(id, row)| [Some(&**id), row.name.as_deref()]).flatten();
            Fault::new(format!("the library has no entry `{word}` for this list")).maybe_hint(did_you_mean(word, known))
        })
    }

    /// Whether the entry `from` grants the entry `to`, at once or through others.
    pub(super) fn leads_to(&self, schema: &Schema, from: (FieldId, usize), to: (FieldId, usize)) -> bool {
        let (mut open, mut seen) = (vec![from], FxHashSet::default());
        while let Some((list, index)) = open.pop() {
            if (list, index) == to {
                return true;
            }
            let row = &self.entries(list)[index].1;
            let chosen = row.choices.iter().flat_map(|choice| &choice.options).flat_map(|option| &option.grants);
            let granted = |grant: &GrantSpec| {
                let list = schema.list(&grant.list).ok()?;
                Some((list, self.entry(list, &grant.entry).ok()?))
            };
            open.extend(row.grants.iter().chain(chosen).filter_map(granted).filter(|entry| seen.insert(*entry)));
        }
        false
    }
}

impl Shelf {
    fn add(&mut self, row: &Sourced<RowSpec>, problems: &mut Vec<Diagnostic>) {
        let id = self.numbering.free_id(&wanted_id(row), |id| self.by_id.contains_key(&*fold(id)));
        if let Some(given) = row.id.as_ref().filter(|given| self.by_id.contains_key(&*fold(given))) {
            problems
                .push(Diagnostic::warning(&row.at, format!("the id `{given}` is used twice; this entry is `{id}`")));
        }
        self.by_id.insert(Name::new(&id), self.entries.len());
        let mut row = row.clone();
        row.value.name.get_or_insert_with(|| label_from(&id).to_string());
        self.entries.push((id.into(), row));
    }
}

/// The id that a row would have if no other row had it.
pub fn wanted_id(row: &RowSpec) -> String {
    let given = row.id.as_ref().map(|id| if id.contains(']') { slug(id) } else { id.trim().to_owned() });
    let name = row.name.as_deref().or_else(|| row.values.get(super::NAME)?.as_text());
    let from_name = || name.or(row.entry.as_deref().map(String::as_str)).map(slug);
    given.filter(|id| !id.is_empty()).or_else(from_name).filter(|id| !id.is_empty()).unwrap_or_else(|| "row".to_owned())
}

/// Hands out ids while none is given back. It goes on where it left off, as a file may hold thousands of one name.
#[derive(Debug, Default)]
pub struct Numbering(FxHashMap<String, usize>);

impl Numbering {
    /// `ring`, or the first of `ring_2`, `ring_3`… that is not taken.
    pub fn free_id(&mut self, wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
        if !is_taken(wanted) {
            return wanted.to_owned();
        }
        let number = self.0.entry(wanted.to_owned()).or_insert(2);
        while is_taken(&format!("{wanted}_{number}")) {
            *number += 1;
        }
        format!("{wanted}_{number}")
    }
}

/// The package fields and columns that a package's `for` names: `race`, `class` or `classes.class`.
fn package_fields(schema: &Schema, name: &Sourced<String>, problems: &mut Vec<Diagnostic>) -> Vec<FieldId> {
    let all = schema.ids().filter(|&field| schema[field].kind == FieldKind::Package);
    let is_named = |&field: &FieldId| match (name.trim().strip_prefix('@'), check_id(name)) {
        (Some(tag), _) => schema[field].tags.contains(&Name::new(tag)),
        (None, Ok(())) => same_text(&schema[field].id, name),
        (None, Err(_)) => same_text(&schema.formula_path(field, crate::engine::Prop::Value), name),
    };
    let fields: Vec<_> = all.clone().filter(is_named).collect();
    if fields.is_empty() {
        let error = Diagnostic::error(&name.at, format!("no package field is named `{}`", name.value));
        problems.push(error.maybe_hint(did_you_mean(name, all.map(|field| &schema[field].id))));
    }
    fields
}
