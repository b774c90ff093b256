//! The templates and sample characters compiled into the program.

use std::path::Path;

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

pub(super) fn has_template(id: &str) -> bool {
    template_ids().any(|own| own.eq_ignore_ascii_case(id))
}

pub(super) fn template(id: &str) -> Option<Files> {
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
