//! An open sheet as an autosave, and back. That is a `.sheet` with a note of where its parts belong.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Document;
use crate::{
    bundle::{Character, Layer, Loaded, Media, Origin, Stamp, Template, read_file, real_path},
    engine::{Edit, State},
    model::{Diagnostic, Location},
};

const OURS: &str = "autosave/";
const NOTE: &str = "autosave/note.json";
/// What the template's folder held, if the sheet had changes to it.
const SAVED: &str = "autosave/saved/";

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Note {
    file: Option<String>,
    stamp: Option<Stamp>,
    folder: Option<String>,
    is_design: bool,
    /// One for each layer in the `.sheet`.
    layers: Vec<Source>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Shipped(String),
    Folder(String),
    Copy(String),
}

/// A name that is not Unicode cannot be noted. The work is recovered all the same, without its place.
fn noted(path: &Path) -> Option<String> {
    real_path(path).to_str().map(str::to_owned)
}

/// All that an autosave is made from. Taking it is quick; the work is in [`Self::into_bytes`].
pub struct Snapshot {
    state: State,
    typed: Vec<Edit>,
    extras: Media,
    saved: Option<Media>,
    path: Option<PathBuf>,
    stamp: Option<Stamp>,
    folder: PathBuf,
    is_design: bool,
}

impl Snapshot {
    pub fn into_bytes(self) -> Loaded<Vec<u8>> {
        let Self { mut state, mut extras, .. } = self;
        // Text that its field refuses is no part of the sheet.
        self.typed.into_iter().for_each(|edit| drop(state.apply(edit)));
        let template = state.program().template.clone();
        let layers = template.saved_layers();
        let source = |layer: &Layer| match &layer.origin {
            Origin::Shipped(id) => Source::Shipped(id.clone()),
            _ => layer.folder().and_then(noted).map_or_else(|| Source::Copy(layer.name()), Source::Folder),
        };
        let note = Note {
            file: self.path.as_deref().and_then(noted),
            stamp: self.stamp,
            folder: noted(&self.folder),
            is_design: self.is_design,
            layers: layers.iter().filter(|_| template.stand_in.is_none()).map(source).collect(),
        };
        extras.retain(|name, _| !name.starts_with(OURS));
        extras.insert(NOTE.to_owned(), serde_json::to_vec_pretty(&note).unwrap_or_default().into());
        let saved = self.saved.filter(|saved| layers.last().is_some_and(|top| top.files != *saved));
        extras.extend(saved.into_iter().flatten().map(|(name, bytes)| (format!("{SAVED}{name}"), bytes)));
        let (content, media) = (state.content(), state.used_media());
        Character { content, template, media, extras, warnings: Vec::new() }.into_sheet("the autosave")
    }
}

impl Document {
    /// `typed` is what stands in an open editor, and has not been entered yet.
    pub fn snapshot(&self, typed: Vec<Edit>) -> Snapshot {
        Snapshot {
            state: self.state.clone(),
            typed,
            extras: self.extras.clone(),
            saved: self.folders.saved_files(self.template()).cloned(),
            path: self.path.clone(),
            stamp: self.stamp,
            folder: self.folder.clone(),
            is_design: self.is_design,
        }
    }

    /// The sheet of an autosave, unsaved and with the file that it had. What others have saved since is not lost.
    pub fn recover(autosave: &Path) -> Loaded<Self> {
        let (name, bytes) = (autosave.display().to_string(), read_file(autosave)?);
        let extras = Character::extras_in(&name, &bytes)?;
        let unreadable = |error| Diagnostic::error(&Location::file(&name), format!("its note cannot be read: {error}"));
        let note = extras.get(NOTE).map(|note| serde_json::from_slice(note)).transpose().map_err(unreadable)?;
        let Note { file, stamp, folder, is_design, layers: sources } = note.unwrap_or_default();
        let (path, folder) = (file.map(PathBuf::from), PathBuf::from(folder.unwrap_or_else(|| ".".to_owned())));

        let own = path.as_deref().and_then(Path::file_name).map(|file| format!("the autosave of {}", file.display()));
        let name = own.unwrap_or_else(|| "the autosave".to_owned());
        let whole = Character::from_bytes(&name, &bytes, Some(&folder)).and_then(|mut character| {
            let mut layers = character.template.layers.clone();
            layers.iter_mut().zip(sources).for_each(|(layer, source)| source.take_back(layer));
            character.template = Template::new(layers)?.into();
            Self::new(character, None)
        });
        let stand_in = |problem| Self::new(Character::on_stand_in(&name, &bytes, Some(&folder), problem)?, None);
        let document = whole.or_else(stand_in)?;
        let mut document = Self { path, stamp, folder, is_design, ..document };
        document.extras.retain(|name, _| !name.starts_with(OURS));
        let saved =
            extras.iter().filter_map(|(name, bytes)| Some((name.strip_prefix(SAVED)?.to_owned(), bytes.clone())));
        if let Some(saved) = Some(saved.collect::<Media>()).filter(|saved| !saved.is_empty()) {
            document.folders.assume_saved(&document.state.program().template, saved);
        }
        document.mark_unsaved();
        document.reload();
        document.read_links();
        Ok(document)
    }
}

impl Source {
    /// A layer whose place is gone stays a copy.
    fn take_back(self, layer: &mut Layer) {
        match self {
            Self::Shipped(id) => {
                Layer::chain(&id.into(), None)
                    .ok()
                    .and_then(|mut chain| chain.pop())
                    .into_iter()
                    .for_each(|own| *layer = own);
            }
            Self::Folder(folder) if Path::new(&folder).is_dir() => layer.origin = Origin::Folder(folder.into()),
            Self::Folder(name) | Self::Copy(name) => layer.origin = Origin::Bundled(name),
        }
    }
}
