//! From a file to what it becomes: reading it, and choosing the conversion and the template.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use super::{Converted, Made, convert, guess, recognise, rows_link};
use crate::{
    bundle::{Character, Loaded, check_json_size, decode, installed::folder_name, parse_source, read_file},
    document::{Document, adapted},
    engine::State,
    model::{Conversion, Diagnostic, Json, JsonKind, Location, Makes, Source, numbered},
};

/// A file as one tree.
pub fn read_source(path: &Path, warnings: &mut Vec<Diagnostic>) -> Loaded<Json> {
    if super::pdf::is_named(path) {
        let form = super::pdf::Form::open(path)?;
        return form.require_fields().map(|()| form.values());
    }
    let (name, bytes) = (path.display().to_string(), read_file(path)?);
    check_json_size(&name, bytes.len())?;
    let source = Arc::new(Source::new(name, decode(&bytes)));
    let json = parse_source(&source, warnings)?;
    match json.kind {
        JsonKind::Object(_) | JsonKind::Array(_) => Ok(json),
        _ => Err(Diagnostic::error(&json.at, "expected an object or a list").hint("the file starts with `{` or `[`")),
    }
}

pub struct Imported {
    /// The name of the conversion, unless the links were guessed.
    pub by: Option<String>,
    pub made: Made,
    pub log: Vec<Diagnostic>,
}

impl Imported {
    /// One of the characters that were made, ready to be opened or saved.
    pub fn character(state: &State) -> Character {
        let (content, template, media) = (state.content(), state.program().template.clone(), state.used_media());
        Character { content, template, media, extras: Default::default(), warnings: Vec::new() }
    }

    /// A file in the folder for each, named after it.
    pub fn files(states: &[State], folder: &Path, is_taken: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let mut given = FxHashSet::default();
        let file = |state: &State| {
            let stem = folder_name(&state.name());
            let mut files =
                numbered(if stem.is_empty() { "character" } else { &stem }, '-').map(|it| folder.join(it + ".json"));
            files.find(|file| !is_taken(file) && given.insert(file.clone())).unwrap_or_default()
        };
        states.iter().map(file).collect()
    }
}

/// Without a conversion, one that recognises the source is used; failing that, links are guessed for the template.
pub fn import(source: &Json, conversion: Option<Conversion>, template: Option<&State>) -> Loaded<Imported> {
    let is_named = conversion.is_some();
    let Some(conversion) = conversion.or_else(|| recognise(source)) else {
        let onto = template.ok_or_else(|| {
            Diagnostic::error(&source.at.whole_file(), "no conversion recognises this file")
                .hint("name one with --conversion, or match names with --template")
        })?;
        return by_names(source, onto, None, false);
    };
    let own = || {
        let hint = "give it a `template`, or name one with --template";
        let missing = || Diagnostic::error(&Location::default(), "the conversion names no template").hint(hint);
        Document::open(Path::new(conversion.template.as_deref().ok_or_else(missing)?))
    };
    let Converted { made, log } = match template {
        Some(onto) if is_named || is_meant_for(&conversion, onto) => convert(&conversion, source, onto)?,
        // Its links name the fields of its own template, from which the data goes on by id and label.
        Some(onto) => match convert(&conversion, source, own()?.state())? {
            Converted { made: Made::Characters(states), mut log } => {
                let states = states.iter().map(|state| adapted(state, onto, &mut log)).collect();
                let mut told = FxHashSet::default();
                log.retain(|line| told.insert(line.message.clone()));
                Converted { made: Made::Characters(states), log }
            }
            _ => convert(&conversion, source, onto)?,
        },
        None => convert(&conversion, source, own()?.state())?,
    };
    let name = if conversion.name.is_empty() { conversion.id } else { conversion.name };
    Ok(Imported { by: Some(name), made, log })
}

/// With guessed links. Rows become a library, or with `is_onto_character` that character's own.
pub fn by_names(source: &Json, onto: &State, list: Option<&str>, is_onto_character: bool) -> Loaded<Imported> {
    let (program, at) = (onto.program(), source.at.whole_file());
    let mut guessed = guess(source, program);
    if let Some(list) = list {
        let list = program.list(list).map_err(|fault| Diagnostic::from_fault(&Location::default(), &fault))?;
        (guessed.makes, guessed.links) = (Makes::Library, vec![rows_link(source, program, list)]);
    }
    if guessed.links.is_empty() {
        let cause = format!("nothing in this file has the name of a field of {}", program.template.head.name);
        return Err(Diagnostic::error(&at, cause).hint("link them in a conversion file, and name it with --conversion"));
    }
    if is_onto_character && guessed.makes == Makes::Library {
        guessed.makes = Makes::Character;
    }
    let Converted { made, log } = convert(&guessed, source, onto)?;
    Ok(Imported { by: None, made, log })
}

/// Whether the sheet's template is the conversion's own, or extends it.
pub fn is_meant_for(conversion: &Conversion, sheet: &State) -> bool {
    let Some(own) = &conversion.template else { return true };
    let mut heads = sheet.program().template.layers.iter().filter_map(|layer| layer.head(&mut Vec::new()).ok());
    heads.any(|head| Path::new(&own.value).ends_with(&head.id) && !head.id.is_empty())
}
