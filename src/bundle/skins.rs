//! Finding a skin's folder, and taking a copy of it for a `.sheet`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Loaded, Origin, Template, disk::stays_inside, layer::Files, parse_json, read_file};

pub static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/skins");

pub const STYLE_FILE: &str = "skin.json";

/// The ids of the skins compiled into the program.
pub fn shipped() -> impl Iterator<Item = &'static str> + Clone {
    SHIPPED.entries().iter().filter_map(|entry| entry.as_dir()?.path().to_str())
}

pub fn without_style_file(path: &Path) -> &Path {
    path.parent().filter(|_| path.ends_with(STYLE_FILE)).unwrap_or(path)
}

/// A skin is looked for near the template's folders, then near the working folder, and among the user's.
pub fn find(reference: &str, template: Option<&Template>) -> Option<PathBuf> {
    let layers = template.into_iter().flat_map(|template| template.layers.iter().rev());
    let folders = layers.filter_map(|layer| match &layer.origin {
        Origin::Folder(folder) => Some(folder.as_path()),
        _ => None,
    });
    let user = directories::ProjectDirs::from("", "", "sheetwright").map(|dirs| dirs.data_dir().join("skins"));
    let near = |here: &Path| ["", "skins", "../skins", "../../skins"].map(|near| here.join(near));
    let places = folders.chain([Path::new("")]).flat_map(|here| near(here).into_iter().chain(user.clone()));
    let path = without_style_file(Path::new(reference));
    places.map(|place| place.join(path)).find(|folder| folder.join(STYLE_FILE).is_file())
}

/// The name under which a copy holds a picture that a style names.
pub fn picture_name(written: &str) -> String {
    written.split('/').filter(|step| !matches!(*step, "" | ".")).collect::<Vec<_>>().join("/")
}

/// The style file of a skin on disk and the pictures that it names; nothing of a shipped or missing one.
///
/// Whatever else lies in the folder stays there: it may be large, or not meant for others.
pub(super) fn copy(reference: &str, template: &Template) -> Loaded<Files> {
    let is_shipped = shipped().any(|id| id.eq_ignore_ascii_case(reference));
    let Some(folder) = find(reference, Some(template)).filter(|_| !is_shipped) else { return Ok(Files::new()) };
    let style = read_file(&folder.join(STYLE_FILE))?;
    // A faulty skin is reported where it is drawn, and is no reason to leave a character unsaved.
    let json = parse_json(STYLE_FILE, &style, &mut Vec::new()).unwrap_or_default();
    let rules = json.get("styles").into_iter().flat_map(|styles| styles.members());
    let pictures = rules.filter_map(|rule| rule.value.get("image")?.as_text()).map(picture_name);
    let read = |name: String| Some((read_file(&folder.join(&name)).ok()?.into(), name));
    let pictures = pictures.filter(|name| stays_inside(name)).filter_map(read).map(|(bytes, name)| (name, bytes));
    Ok(pictures.chain([(STYLE_FILE.to_owned(), style.into())]).collect())
}
