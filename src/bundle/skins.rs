//! Finding a skin's files: in a template, in a folder of their own, or as a copy for a `.sheet`.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, include_dir};
use indexmap::IndexSet;

use super::{Layer, Loaded, Template, disk::stays_inside, extent::Tally, layer::Files, parse_json, reach, read_inside};
use crate::{formula::same_text, model::Json};

pub static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/skins");

pub const STYLE_FILE: &str = "skin.json";

/// The ids of the skins compiled into the program.
pub fn shipped() -> impl Iterator<Item = &'static str> + Clone {
    SHIPPED.entries().iter().filter_map(|entry| entry.as_dir()?.path().to_str())
}

pub fn without_style_file(path: &Path) -> &Path {
    path.parent().filter(|_| path.ends_with(STYLE_FILE)).unwrap_or(path)
}

fn user_folder() -> Option<PathBuf> {
    super::installed::data_folder().map(|folder| folder.join("skins"))
}

/// The names of the skins in the user's data folder.
pub fn installed() -> Vec<String> {
    user_folder().map(|folder| names_in(&folder)).unwrap_or_default()
}

fn names_in(folder: &Path) -> Vec<String> {
    let skins = fs::read_dir(folder).into_iter().flatten().flatten();
    let skins = skins.filter(|entry| entry.path().join(STYLE_FILE).is_file());
    let mut names: Vec<_> = skins.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

/// A skin is looked for near the template's folders, then near the working folder, and among the user's.
pub fn find(reference: &str, template: Option<&Template>) -> Option<PathBuf> {
    reach::check_local(reference, &Default::default()).ok()?;
    let layers = template.into_iter().flat_map(|template| template.layers.iter().rev());
    let folders = layers.filter_map(super::Layer::folder);
    let user = user_folder();
    let near = |here: &Path| ["", "skins", "../skins", "../../skins"].map(|near| here.join(near));
    let places = folders.chain([Path::new("")]).flat_map(|here| near(here).into_iter().chain(user.clone()));
    let path = without_style_file(Path::new(reference));
    places.map(|place| place.join(path)).find(|folder| folder.join(STYLE_FILE).is_file())
}

/// The name under which a copy holds a picture that a style names.
pub fn picture_name(written: &str) -> String {
    written.split('/').filter(|step| !matches!(*step, "" | ".")).collect::<Vec<_>>().join("/")
}

/// The pictures that a style file names, inside its folder.
pub fn pictures(style: &Json) -> impl Iterator<Item = String> {
    let rules = style.get("styles").into_iter().flat_map(Json::members);
    rules.filter_map(|rule| rule.value.get("image")?.as_text()).map(picture_name).filter(|name| stays_inside(name))
}

/// The files of a skin on disk; nothing of a shipped or missing one.
pub(super) fn copy(reference: &str, template: &Template) -> Loaded<Files> {
    let is_shipped = shipped().any(|id| same_text(id, reference));
    find(reference, Some(template))
        .filter(|_| !is_shipped)
        .map_or(Ok(Files::new()), |folder| files_in(&folder, &mut Tally::default()))
}

/// The style file and the pictures that it names.
///
/// Whatever else lies in the folder stays there: it may be large, or not meant for others.
fn files_in(folder: &Path, tally: &mut Tally) -> Loaded<Files> {
    let style = read_inside(folder, STYLE_FILE)?;
    tally.add(&folder.display().to_string(), style.len() as u64)?;
    // A faulty skin is reported where it is drawn, and is no reason to leave a character unsaved.
    let json = parse_json(STYLE_FILE, &style, &mut Vec::new()).unwrap_or_default();
    let mut files = pictures_in(folder, &json, tally)?;
    files.insert(STYLE_FILE.to_owned(), style.into());
    Ok(files)
}

/// Those of a style's pictures that the folder has.
pub(super) fn pictures_in(folder: &Path, style: &Json, tally: &mut Tally) -> Loaded<Files> {
    let mut files = Files::new();
    for name in pictures(style).collect::<IndexSet<_>>() {
        let Ok(file) = folder.join(&name).metadata() else { continue };
        tally.add(&folder.display().to_string(), file.len())?;
        files.extend(read_inside(folder, &name).ok().map(|bytes| (name, bytes.into())));
    }
    Ok(files)
}

/// The skins in a template's folder, as files of its layer. One that cannot be read is left out.
pub(super) fn of_template(template: &Path, tally: &mut Tally) -> Loaded<Files> {
    let (folder, mut files) = (template.join("skins"), Files::new());
    for skin in names_in(&folder) {
        if read_inside(template, &path_in_template(&skin, STYLE_FILE)).is_ok()
            && reach::lies_inside(template, &folder.join(&skin))
        {
            let own = files_in(&folder.join(&skin), tally)?;
            files.extend(own.into_iter().map(|(file, bytes)| (path_in_template(&skin, &file), bytes)));
        }
    }
    Ok(files)
}

pub fn path_in_template(skin: &str, file: &str) -> String {
    format!("skins/{skin}/{file}")
}

impl Template {
    /// The names of the skins that it brings along, broken ones too.
    pub fn skins(&self) -> IndexSet<&str> {
        let files = self.layers.iter().flat_map(|layer| layer.files_in("skins"));
        let folders = files.filter_map(|file| file.strip_prefix("skins/")?.split_once('/'));
        folders.filter(|(_, file)| *file == STYLE_FILE).map(|(name, _)| name).collect()
    }

    /// The one of those that a reference means. A shipped skin comes before any other of its name.
    pub fn skin_named(&self, reference: &str) -> Option<&str> {
        let named = self.skins().into_iter().rfind(|name| same_text(name, reference));
        named.filter(|name| !shipped().any(|id| same_text(id, name)))
    }

    /// A file of such a skin, from the topmost layer that has it.
    pub fn skin_file(&self, skin: &str, file: &str) -> Option<(&Layer, &Arc<[u8]>)> {
        let path = path_in_template(skin, file);
        self.layers.iter().rev().find_map(|layer| Some((layer, layer.files.get(&path)?)))
    }

    /// The skin's name, if it lies in the layer that takes amendments and so can be changed in place.
    pub fn own_skin(&self, reference: &str) -> Option<&str> {
        let layer = &self.layers[self.amendable()?];
        self.skin_named(reference).filter(|name| layer.files.contains_key(&path_in_template(name, STYLE_FILE)))
    }
}
