//! The PDFs and pictures that lie behind a template's fixed pages.

use std::{path::Path, sync::Arc};

use super::{Amendment, Template, installed::folder_name};
use crate::{formula::same_text, model::numbered};

pub const FOLDER: &str = "backgrounds";
pub const EXTENSIONS: &[&str] = &["pdf", "png", "jpg", "jpeg", "gif", "webp", "bmp"];

pub(super) fn is_named(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, ending)| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(ending)))
}

impl Template {
    /// By name, the topmost layer's first.
    fn background_files(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> + Clone {
        let files = self.layers.iter().rev().flat_map(|layer| &layer.files);
        files.filter_map(|(file, bytes)| Some((file.strip_prefix(FOLDER)?.strip_prefix('/')?, bytes)))
    }

    pub fn backgrounds(&self) -> impl Iterator<Item = &str> + Clone {
        self.background_files().map(|(name, _)| name)
    }

    /// A layout may name it with its folder or without.
    pub fn background(&self, name: &str) -> Option<&Arc<[u8]>> {
        let name = name.strip_prefix(FOLDER).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
        self.background_files().find(|(own, _)| same_text(own, name)).map(|(_, bytes)| bytes)
    }

    /// The name under which a file is kept as a background, which no other has, and the change that keeps it.
    pub fn keep_background(&self, file: &Path, extension: &str, bytes: Arc<[u8]>) -> (String, Amendment) {
        let stem = Some(folder_name(&file.file_stem().unwrap_or_default().to_string_lossy()));
        let stem = stem.filter(|stem| !stem.is_empty()).unwrap_or_else(|| "page".into());
        let mut names = numbered(&stem, '-').map(|stem| format!("{stem}.{extension}"));
        let name = names.find(|name| self.background(name).is_none_or(|kept| *kept == bytes)).unwrap_or_default();
        (name.clone(), Amendment::File { name: format!("{FOLDER}/{name}"), bytes: Some(bytes) })
    }
}
