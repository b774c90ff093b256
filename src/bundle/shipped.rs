//! The templates and sample characters compiled into the program.

use include_dir::{Dir, include_dir};

use super::layer::Files;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sample_characters");

pub fn template_ids() -> impl Iterator<Item = &'static str> {
    TEMPLATES.dirs().filter_map(|folder| folder.path().to_str())
}

/// Each sample's file name and contents.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let named = SAMPLES.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
    named.filter(|(name, _)| name.ends_with(".json"))
}

pub(super) fn template(id: &str) -> Option<Files> {
    let root = TEMPLATES.get_dir(id)?;
    let files = root.files().chain(root.dirs().flat_map(Dir::files));
    let name = |file: &include_dir::File| Some(file.path().strip_prefix(id).ok()?.to_str()?.replace('\\', "/"));
    Some(files.filter_map(|file| Some((name(file)?, file.contents().into()))).collect())
}
