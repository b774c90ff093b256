//! The user's own templates: where they lie, making a new one, and putting those of others among them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    FileKind, Layer, Loaded, Origin, Template,
    disk::reference_from,
    layer::{Files, HEAD, STRUCTURE},
    read, read_file, shipped,
};
use crate::{
    formula::slug,
    model::{Diagnostic, FORMAT, Json, Location, Member, TemplateHead, numbered},
};

const FIRST_STRUCTURE: &str = "{\n  \"fields\": [\n    {\"id\": \"name\", \"type\": \"text\"}\n  ]\n}\n";

#[cfg(not(test))]
pub fn data_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "sheetwright").map(|dirs| dirs.data_dir().to_owned())
}

#[cfg(test)]
thread_local!(static DATA_FOLDER: std::cell::RefCell<Option<PathBuf>> = const { std::cell::RefCell::new(None) });

/// A test has none until it names one, so that it cannot reach the real one.
#[cfg(test)]
pub fn data_folder() -> Option<PathBuf> {
    DATA_FOLDER.with_borrow(Clone::clone)
}

#[cfg(test)]
pub fn use_data_folder(folder: PathBuf) {
    DATA_FOLDER.set(Some(folder));
}

pub(super) fn home() -> Option<PathBuf> {
    Some(data_folder()?.join("templates"))
}

fn require_home() -> Loaded<PathBuf> {
    home().ok_or_else(|| Diagnostic::error(&Location::default(), "this user has no data folder to keep templates in"))
}

/// Each folder with what its own `template.json` says, by name. A faulty one is described by its fault.
pub fn templates() -> Vec<(PathBuf, TemplateHead)> {
    let entries = home().and_then(|home| fs::read_dir(home).ok()).into_iter().flatten().flatten();
    let describe = |folder: PathBuf| {
        let mut head = TemplateHead::default();
        let json =
            read_file(&folder.join(HEAD)).and_then(|bytes| FileKind::Template.parse(HEAD, &bytes, &mut Vec::new()));
        match json.and_then(|json| read(&json, &mut Vec::new())) {
            Ok(found) => head = found,
            Err(problem) => head.description = problem.to_string(),
        }
        if head.name.is_empty() {
            head.name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
        (folder, head)
    };
    let folders = entries.map(|entry| entry.path()).filter(|folder| folder.join(HEAD).is_file());
    let mut found: Vec<_> = folders.map(describe).collect();
    found.sort_by_cached_key(|(folder, head)| (head.name.to_lowercase(), folder.clone()));
    for namesakes in found.chunk_by_mut(|(_, a), (_, b)| a.name == b.name) {
        for (number, (_, head)) in (2..).zip(&mut namesakes[1..]) {
            head.name = format!("{} ({number})", head.name);
        }
    }
    found
}

/// The id that finds this folder, if it is one of the user's templates.
pub(super) fn id_of(folder: &Path) -> Option<String> {
    let id = folder.file_name()?.to_str().filter(|id| !shipped::has_template(id))?;
    (fs::canonicalize(home()?.join(id)).ok()? == fs::canonicalize(folder).ok()?).then(|| id.to_owned())
}

/// A folder's name that is safe on any system, whatever the words.
pub fn folder_name(words: &str) -> String {
    slug(words).replace('_', "-").chars().take(60).collect()
}

/// The `template.json` of a new template, with what else `rest` says. The name must be free.
fn new_head(name: &str, rest: &Json) -> Loaded<Json> {
    let (id, nowhere) = (folder_name(name), Location::default());
    if id.is_empty() {
        return Err(Diagnostic::error(&nowhere, "the name needs a letter or a digit"));
    }
    if shipped::has_template(&id) || require_home()?.join(&id).exists() {
        return Err(
            Diagnostic::error(&nowhere, format!("there is a template `{id}` already")).hint("choose another name")
        );
    }
    let own = [("format", Json::of(&FORMAT)), ("id", id.as_str().into()), ("name", name.trim().into())];
    let rest = rest.members().iter().filter(|member| own.iter().all(|(key, _)| **key != **member.key)).cloned();
    Ok(Json::object(own.iter().map(|(key, value)| Member::new(key, value.clone())).chain(rest).collect()))
}

/// Makes a template that has only a name field, and returns its folder.
pub fn new_game(name: &str) -> Loaded<PathBuf> {
    let files = [(HEAD, new_head(name, &Json::default())?.to_text()), (STRUCTURE, FIRST_STRUCTURE.to_owned())];
    let files = files.map(|(file, text)| (file.to_owned(), text.into_bytes().into()));
    install(&[Layer::new(Origin::Bundled(name.to_owned()), Files::from(files))], Namesakes::KeepBoth)
}

impl Template {
    /// Makes a template of the character's house rules that extends this one, and returns its folder.
    pub fn install_house_rules(&self, name: &str) -> Loaded<PathBuf> {
        let (Some(own), below) = self.split_own() else {
            let problem = Diagnostic::error(&Location::default(), "this character has no house rules of its own");
            return Err(problem.hint("change something in Configure first"));
        };
        let head = new_head(name, &own.json(HEAD, &mut Vec::new())?.unwrap_or_default())?;
        let mut layer = Layer::new(Origin::Bundled(name.to_owned()), own.files.clone());
        layer.files.insert(HEAD.to_owned(), head.to_text().into_bytes().into());
        install(&[below, &[layer]].concat(), Namesakes::KeepBoth)
    }
}

/// What becomes of an installed template that has the id of a new one, and other files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namesakes {
    KeepBoth,
    Replace,
}

/// The folders that installing these layers with [`Namesakes::Replace`] would change.
pub fn namesakes(layers: &[Layer]) -> Loaded<Vec<PathBuf>> {
    let placed = place(layers, Namesakes::Replace)?;
    let taken = placed.iter().filter(|(layer, folder)| folder.exists() && !holds(folder, layer));
    Ok(taken.map(|(_, folder)| folder.clone()).collect())
}

/// Gives each layer that exists only as a copy a folder among the user's templates. Returns that of the topmost.
pub fn install(layers: &[Layer], namesakes: Namesakes) -> Loaded<PathBuf> {
    let mut top = None;
    for (layer, folder) in place(layers, namesakes)? {
        // A folder that is too damaged to be a template may still hold somebody's work.
        let in_the_way = |name: &String| Some((name.clone(), read_file(&folder.join(name)).ok()?.into()));
        let old = Layer::from_folder(&folder)
            .map_or_else(|_| layer.files.keys().filter_map(in_the_way).collect(), |old| old.files);
        let aside = numbered(REPLACED, '-').map(|name| folder.join(name)).find(|it| !it.exists()).unwrap_or_default();
        // The user may have changed or added files in the version that gives way.
        for (name, bytes) in old.iter().filter(|(name, bytes)| layer.files.get(*name) != Some(bytes)) {
            super::disk::write_with_folders(&aside.join(name), bytes)?;
        }
        layer.write_to(&folder, &old)?;
        top = Some(folder);
    }
    top.ok_or_else(|| Diagnostic::error(&Location::default(), "this template comes with Sheetwright"))
}

impl Layer {
    /// Writes it as a new template. No folder that holds other files is touched.
    pub fn write_new(&self, folder: &Path) -> Loaded<()> {
        if fs::read_dir(folder).map_or(folder.exists(), |mut entries| entries.next().is_some()) && !holds(folder, self)
        {
            let problem = Diagnostic::error(&Location::file(folder.display()), "there is something here already");
            return Err(problem.hint("name a new or empty folder for the template"));
        }
        self.write_to(folder, &Files::new())
    }
}

/// The folder, inside a template's, for files that an installation replaced. The next gets one with a number.
const REPLACED: &str = "replaced";

fn holds(folder: &Path, layer: &Layer) -> bool {
    Layer::from_folder(folder).is_ok_and(|found| found.files == layer.files)
}

/// The copies among the layers, each pointed at its base, and where each goes.
fn place(layers: &[Layer], namesakes: Namesakes) -> Loaded<Vec<(Layer, PathBuf)>> {
    let (home, mut placed, mut base) = (require_home()?, Vec::<(Layer, PathBuf)>::new(), None::<String>);
    for mut layer in layers.iter().map(Layer::as_shipped) {
        base = Some(match &layer.origin {
            Origin::Shipped(id) => id.clone(),
            Origin::Folder(folder) => match id_of(folder) {
                Some(id) => format!("../{id}"),
                None => {
                    // The way from a folder can be told only once it is there.
                    fs::create_dir_all(&home).map_err(|error| super::disk::io_error(&home, "write", &error))?;
                    let way = reference_from(&home, folder);
                    if way.starts_with('.') { format!("../{way}") } else { way }
                }
            },
            Origin::Bundled(_) | Origin::Character => {
                base.iter().try_for_each(|base| layer.extend(base))?;
                let id = layer.folder_name()?;
                let fits = |name: &String| {
                    let folder = home.join(name);
                    let is_free = !shipped::has_template(name) && placed.iter().all(|(_, taken)| *taken != folder);
                    is_free && (namesakes == Namesakes::Replace || !folder.exists() || holds(&folder, &layer))
                };
                let mut names = numbered(&id, '-');
                let name = names.find(fits).unwrap_or_default();
                placed.push((layer, home.join(&name)));
                format!("../{name}")
            }
        });
    }
    Ok(placed)
}
