//! Links by name, for a source that no conversion is written for.

use indexmap::IndexMap;

use super::datum::{Datum, is_empty};
use crate::{
    engine::{FieldId, Program, plain},
    formula::same_text,
    model::{Conversion, FieldKind, Json, JsonKind, Link, Makes, Taking},
};

/// Each path that leads to a value or a list, with the first that is not empty. Those of a list are of its items.
pub fn source_paths(source: &Json) -> Vec<(String, Json)> {
    fn gather(object: &Json, above: &str, found: &mut IndexMap<String, Json>) {
        for member in object.members() {
            let path = format!("{above}{}", *member.key);
            if matches!(member.value.kind, JsonKind::Object(_)) {
                gather(&member.value, &format!("{path}."), found);
            } else if found.get(&path).is_none_or(is_empty) {
                found.insert(path, member.value.clone());
            }
        }
    }
    let mut found = IndexMap::new();
    source.as_list().iter().for_each(|record| gather(record, "", &mut found));
    found.into_iter().collect()
}

/// Links to the template's fields, or to the columns of a list: by id, then by label, then loosely.
pub fn suggest(source: &Json, program: &Program, list: Option<FieldId>) -> Vec<Link> {
    let mut fields = match list {
        Some(list) => program.columns(list),
        None => program.ids().filter(|&field| program[field].list.is_none()).collect(),
    };
    fields.retain(|&field| !matches!(program[field].kind, FieldKind::Container | FieldKind::Button | FieldKind::Media));
    let (ids, labels): (Vec<_>, Vec<_>) = fields.iter().map(|&it| (&*program[it].id, &*program[it].label)).unzip();
    let loose = |names: &[&str]| names.iter().map(|name| loosened(name)).collect::<Vec<_>>();
    let (loose_ids, loose_labels) = (loose(&ids), loose(&labels));
    let paths = source_paths(source);
    let spellings: Vec<_> = paths.iter().map(|(path, _)| [loosened(path), loosened(last_word(path))]).collect();
    let is_like = |round: usize, path: usize, field: usize| match round {
        0 => same_text(paths[path].0.trim(), ids[field]),
        1 => same_text(paths[path].0.trim(), labels[field]),
        _ => {
            let (word, names) = (&spellings[path][round / 2 - 1], [&loose_ids, &loose_labels][round % 2]);
            !word.is_empty() && *word == names[field]
        }
    };
    let (mut homes, mut is_taken) = (vec![None; paths.len()], vec![false; fields.len()]);
    for round in 0..6 {
        for (path, (_, sample)) in paths.iter().enumerate() {
            let has_rows = sample.items().iter().any(|item| matches!(item.kind, JsonKind::Object(_)));
            let fits = |field: usize| match program[fields[field]].kind {
                FieldKind::List => matches!(sample.kind, JsonKind::Array(_)),
                _ => !has_rows,
            };
            if homes[path].is_none()
                && let Some(field) = (0..fields.len()).find(|&it| !is_taken[it] && is_like(round, path, it) && fits(it))
            {
                (homes[path], is_taken[field]) = (Some(fields[field]), true);
            }
        }
    }
    // Rows need names, and the first column of words is most likely to hold them.
    if let Some(name) = list.map(|list| program.name_column(list)).filter(|name| !homes.contains(&Some(*name)))
        && let Some(path) = (0..paths.len()).find(|&it| homes[it].is_none() && is_words(&paths[it].1))
    {
        homes[path] = Some(name);
    }
    let mut linked: Vec<_> = paths.iter().zip(homes).filter_map(|((path, _), home)| Some((path, home?))).collect();
    // A counter's bounds may depend on all the rest.
    linked.sort_by_key(|(_, field)| list.is_none() && program[*field].kind == FieldKind::Counter);
    let link = |(path, field): (&String, FieldId)| {
        let link = Link::new(path, &program[field].id);
        match program[field].kind {
            FieldKind::List => {
                let records = source.as_list().iter().flat_map(|record| Datum::Node(record).follow(path).items());
                let items =
                    records.filter_map(|item| if let Datum::Node(json) = item.datum { Some(json) } else { None });
                Link { from: link.from, ..rows_link(&Json::array(items.cloned().collect()), program, field) }
            }
            kind if kind.is_computed() => Link { taking: Taking::Check, ..link },
            _ => link,
        }
    };
    linked.into_iter().map(link).collect()
}

/// A link that makes a row of each item, and looks its name up in the library.
pub fn rows_link(items: &Json, program: &Program, list: FieldId) -> Link {
    let links = suggest(items, program, Some(list));
    let name = links.iter().find(|link| *link.to == *program[program.name_column(list)].id).map(|link| &link.from[0]);
    let entry = match name {
        Some(path) => Some(format!("this[{}]", path.value)).filter(|_| !path.contains(']')),
        None => links.is_empty().then(|| "it".to_owned()),
    };
    Link { to: program[list].id.to_string().into(), links, entry: entry.map(Into::into), ..Link::default() }
}

/// An object is a character. A list is a library for the list that fits it best, unless its items are more like characters.
pub fn guess(source: &Json, program: &Program) -> Conversion {
    let links = suggest(source, program, None);
    let template = Some(program.template.head.id.clone().into());
    if !matches!(source.kind, JsonKind::Array(_)) {
        return Conversion { template, links, ..Conversion::default() };
    }
    // A derived list has all the columns of the list that it follows, and rows belong in that one.
    let mut lists: Vec<_> = program.ids().filter(|&field| program[field].kind == FieldKind::List).collect();
    lists.sort_by_key(|&list| program[list].follows.is_some());
    let best = lists.into_iter().rev().map(|list| rows_link(source, program, list)).max_by_key(|link| link.links.len());
    match best.filter(|best| best.links.len() >= links.len()) {
        Some(best) => Conversion { template, makes: Makes::Library, links: vec![best], ..Conversion::default() },
        None => Conversion { template, makes: Makes::Characters, links, ..Conversion::default() },
    }
}

fn is_words(sample: &Json) -> bool {
    sample.as_text().is_some_and(|text| text.contains(char::is_alphabetic))
}

/// Of `stats.might.value`, `might`.
fn last_word(path: &str) -> &str {
    let is_filler = |word: &&str| ["value", "current", "score", "total"].iter().any(|it| same_text(word, it));
    path.rsplit('.').find(|word| !is_filler(word)).unwrap_or(path)
}

/// Without case, accents, signs, a unit in brackets or a plural's `s`: "Weights (kg)" gives `weight`.
fn loosened(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    let mut letters: String = plain(name).chars().filter(|letter| letter.is_alphanumeric()).collect();
    if letters.len() > 3 && letters.ends_with('s') {
        letters.pop();
    }
    match &*letters {
        "quantity" => "qty".to_owned(),
        _ => letters,
    }
}
