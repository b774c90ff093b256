//! The templates and sample characters compiled into the program.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use include_dir::{Dir, include_dir};

use super::{
    layer::{Files, HEAD},
    parse_json, read,
};
use crate::model::{Json, TemplateHead};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample_characters");

pub fn template_ids() -> impl Iterator<Item = &'static str> {
    TEMPLATES.dirs().filter_map(|folder| folder.path().to_str())
}

/// Each id with what its `template.json` says. The one with the most in it comes first.
pub fn templates() -> Vec<(PathBuf, TemplateHead)> {
    fn size(folder: &Dir) -> usize {
        let inner = folder.dirs().filter(|inner| !inner.path().ends_with("tests"));
        folder.files().map(|file| file.contents().len()).chain(inner.map(size)).sum()
    }
    let described = |folder: &Dir| {
        let json = parse_json(HEAD, folder.get_file(folder.path().join(HEAD))?.contents(), &mut Vec::new()).ok()?;
        Some((folder.path().to_owned(), read(&json, &mut Vec::new()).ok()?))
    };
    let mut folders: Vec<_> = TEMPLATES.dirs().collect();
    folders.sort_by_cached_key(|folder| Reverse(size(folder)));
    folders.into_iter().filter_map(described).collect()
}

/// What a sample says of itself, without its template.
pub struct Glance {
    pub template: String,
    pub name: String,
    /// The first attached file.
    pub picture: Option<Vec<u8>>,
}

impl Glance {
    pub fn at(file: &str, bytes: &[u8]) -> Option<Self> {
        let json = parse_json(file, bytes, &mut Vec::new()).ok()?;
        let name = json.get("values").and_then(|values| values.get("name")).and_then(Json::as_text);
        let attached = json.get("media").and_then(|media| media.members().first()?.value.as_text());
        Some(Self {
            template: json.get("template")?.as_text()?.to_owned(),
            name: name.unwrap_or(file).to_owned(),
            picture: attached.and_then(|text| BASE64_STANDARD.decode(text).ok()),
        })
    }
}

/// Each sample's file name and contents.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let named = SAMPLES.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
    named.filter(|(name, _)| name.ends_with(".json"))
}

pub fn has_template(id: &str) -> bool {
    template_ids().any(|own| own.eq_ignore_ascii_case(id))
}

pub fn template(id: &str) -> Option<Files> {
    TEMPLATES.get_dir(id).map(files_in)
}

/// At any depth, by their paths from this folder.
pub(super) fn files_in(root: &Dir) -> Files {
    let (mut files, mut waiting) = (Files::new(), vec![root]);
    while let Some(folder) = waiting.pop() {
        let name = |path: &Path| Some(path.strip_prefix(root.path()).ok()?.to_str()?.replace('\\', "/"));
        files.extend(folder.files().filter_map(|file| Some((name(file.path())?, file.contents().into()))));
        waiting.extend(folder.dirs());
    }
    files
}
