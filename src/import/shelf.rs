//! The conversions at hand: the user's own, and those compiled into the program.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use include_dir::{Dir, include_dir};

use super::{
    datum::{Datum, Item},
    eval::{Evaluator, Scope},
    parse_conversion,
};
use crate::{
    bundle::{Loaded, folder_of, installed, parse_json, read_file},
    document::Document,
    engine::{FieldId, Program},
    formula::{did_you_mean, same_text},
    model::{Conversion, Diagnostic, Json, Link, Location},
};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/conversions");

/// A test holds that none of them is faulty.
static SHIPPED: LazyLock<Vec<Conversion>> = LazyLock::new(|| {
    let parsed = FILES.files().map(|file| {
        parse_conversion(&format!("conversions/{}", file.path().display()), file.contents(), &mut Vec::new())
    });
    parsed.flatten().collect()
});

/// The user's come first, by the names of their files. A faulty one is passed over until it is named.
fn all() -> Vec<Conversion> {
    let folder = installed::data_folder().and_then(|folder| fs::read_dir(folder.join("conversions")).ok());
    let mut files: Vec<PathBuf> = folder.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort();
    files.iter().filter_map(|file| open(file, &mut Vec::new()).ok()).chain(SHIPPED.iter().cloned()).collect()
}

/// Its template's path is made one from the working folder.
fn open(file: &Path, warnings: &mut Vec<Diagnostic>) -> Loaded<Conversion> {
    let mut conversion = parse_conversion(&file.display().to_string(), &read_file(file)?, warnings)?;
    if let Some(template) = &mut conversion.template {
        let beside = folder_of(file).join(&template.value);
        if template.starts_with("./") || template.starts_with("../") || beside.join("template.json").is_file() {
            template.value = beside.display().to_string();
        }
    }
    if conversion.id.is_empty() {
        conversion.id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    Ok(conversion)
}

/// By its file, or by its id.
pub fn find_conversion(name: &Path, warnings: &mut Vec<Diagnostic>) -> Loaded<Conversion> {
    if name.is_file() || name.extension().is_some() {
        return open(name, warnings);
    }
    let (id, all) = (name.to_string_lossy(), all());
    all.iter().find(|conversion| same_text(&conversion.id, &id)).cloned().ok_or_else(|| {
        let ids: Vec<_> = all.iter().map(|conversion| &*conversion.id).collect();
        let hint = did_you_mean(&id, &ids).unwrap_or_else(|| format!("name a file, or one of {}", ids.join(", ")));
        Diagnostic::error(&Location::default(), format!("no conversion has the id `{id}`")).hint(hint)
    })
}

/// The first conversion whose `recognise` holds for the source, or for its first item.
pub fn recognise(source: &Json) -> Option<Conversion> {
    let first = source.as_list().first()?;
    let record = Item::from(Datum::Node(first));
    all().into_iter().find(|conversion| {
        let holds = |rule| Evaluator::new(conversion, first).holds(rule, &Scope::of(&record, None)) == Ok(true);
        conversion.recognise.as_ref().is_some_and(|rule| holds(rule))
    })
}

/// No other kind of file has `links`.
pub fn is_conversion(file: &Path) -> bool {
    let json = file.is_file().then(|| parse_json("", &read_file(file).ok()?, &mut Vec::new()).ok()).flatten();
    json.is_some_and(|json| json.member("links").is_some() && json.member("values").is_none())
}

/// What can be told without a source: faulty formulas, and links to fields that its template lacks.
pub fn check_conversion(file: &Path, problems: &mut Vec<Diagnostic>) -> Loaded<()> {
    fn check(links: &[Link], list: Option<FieldId>, program: &Program, problems: &mut Vec<Diagnostic>) {
        for link in links.iter().filter(|link| !link.to.starts_with(['=', '#'])) {
            let head = link.to.split(['.', '[']).next().unwrap_or_default().trim();
            let found = match list {
                Some(list) if program.column(list, head).is_some() || program.property(head).is_some() => continue,
                Some(list) if program.find(head) != Some(list) => program.stored_column(list, head),
                _ if link.links.is_empty() => program.require(head),
                _ => program.list(head),
            };
            match found {
                Ok(field) => check(&link.links, Some(field), program, problems),
                Err(fault) => problems.push(Diagnostic::from_fault(&link.to.at, &fault)),
            }
        }
    }
    let conversion = open(file, problems)?;
    if let Some(template) = &conversion.template {
        let sheet = Document::open(Path::new(&template.value))?;
        check(&conversion.links, None, sheet.state().program(), problems);
    }
    Ok(())
}
