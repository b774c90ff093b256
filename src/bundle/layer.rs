//! One template's own files, and finding the chain of templates that it extends.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    FileKind, Loaded, Part,
    disk::{self, follow},
    extent::{self, Tally},
    installed, pack, parse_json, reach, read, read_inside, shipped,
};
use crate::{
    formula::did_you_mean,
    model::{Diagnostic, Json, Location, Sourced, TemplateHead},
};

/// Contents by path within the template, with `/` between its steps.
pub type Files = BTreeMap<String, Arc<[u8]>>;

pub const HEAD: &str = "template.json";
pub const STRUCTURE: &str = "structure.json";
pub const RULES: &str = "rules.json";
pub const BEHAVIOUR: &str = "behaviour.json";
const FOLDERS: [&str; 5] = [super::backgrounds::FOLDER, "layouts", "libraries", "scenarios", "tests"];

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Shipped(String),
    Folder(PathBuf),
    /// A copy inside a `.sheet`, under this name.
    Bundled(String),
    /// The house rules that one character keeps for itself.
    Character,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub origin: Origin,
    pub files: Files,
}

impl Layer {
    pub(super) fn new(origin: Origin, files: Files) -> Self {
        Self { origin, files }
    }

    /// The template that a reference names and all that it extends, the most basic first.
    pub fn chain(reference: &Sourced<String>, folder: Option<&Path>) -> Loaded<Vec<Self>> {
        reach::check_local(reference, &reference.at)?;
        Self::packed(reference, folder).unwrap_or_else(|| Self::find(reference, folder)?.with_bases())
    }

    /// The chain in the one file that a reference names, if it names such a file.
    fn packed(reference: &str, folder: Option<&Path>) -> Option<Loaded<Vec<Self>>> {
        let path = follow(folder.unwrap_or(Path::new(".")), reference.trim());
        pack::is_named(&path).then(|| pack::read(&reach::Reach::Anywhere.find(Path::new(""), &path.to_string_lossy())?))
    }

    pub(super) fn with_bases(self) -> Loaded<Vec<Self>> {
        let mut layers = vec![self];
        while let Some(layer) = layers.last()
            && let Some(base) = layer.head(&mut Vec::new())?.extends
        {
            extent::check_chain(&layers)?;
            reach::check_local(&base, &base.at)?;
            let folder = layer.folder();
            if let Some(packed) = Self::packed(&base, folder) {
                layers.extend(packed?.into_iter().rev());
                break;
            }
            let next = Self::find(&base, folder)?;
            if let Some(first) = layers.iter().position(|layer| layer.is_at(&next.origin)) {
                let names: Vec<_> = layers[first..].iter().chain([&next]).map(Self::name).collect();
                let cause = format!("templates extend each other in a loop: {}", names.join(" → "));
                return Err(Diagnostic::error(&base.at, cause).hint("one of them must stand on its own"));
            }
            layers.push(next);
        }
        layers.reverse();
        Ok(layers)
    }

    /// A path is followed. An id is looked for among the shipped templates, the user's, and those nearby.
    fn find(reference: &Sourced<String>, folder: Option<&Path>) -> Loaded<Self> {
        let name = reference.trim();
        let here = folder.unwrap_or(Path::new("."));
        if name.starts_with('.') || name.contains(['/', '\\']) {
            let path = follow(here, name);
            if !path.join(HEAD).is_file() {
                let cause = format!("there is no template at `{}`", path.display());
                let hint = format!("a template is a folder with a {HEAD}; the path starts from this file's folder");
                return Err(Diagnostic::error(&reference.at, cause).hint(hint));
            }
            return Self::from_folder(&path);
        }
        if let Some(id) = shipped::template_ids().find(|id| id.eq_ignore_ascii_case(name)) {
            return Ok(Self::new(Origin::Shipped(id.to_owned()), shipped::template(id).unwrap_or_default()));
        }
        let user = installed::home();
        let as_installed = user.as_ref().map(|home| home.join(installed::folder_name(name)));
        let places = user.into_iter().chain(["", "templates", "..", "../templates"].map(|near| follow(here, near)));
        match places
            .map(|place| follow(&place, name))
            .chain(as_installed)
            .find(|path| !name.is_empty() && path.join(HEAD).is_file())
        {
            Some(path) => Self::from_folder(&path),
            None => {
                let ids = shipped::template_ids().collect::<Vec<_>>().join(", ");
                Err(Diagnostic::error(&reference.at, format!("there is no template named `{name}`"))
                    .hint(format!("the shipped ones are {ids}; a path starts with `./` or `../`"))
                    .maybe_hint(did_you_mean(name, shipped::template_ids())))
            }
        }
    }

    pub(super) fn from_folder(folder: &Path) -> Loaded<Self> {
        let (holder, mut tally) = (folder.display().to_string(), Tally::default());
        let mut files = super::skins::of_template(folder, &mut tally)?;
        for inner in [""].into_iter().chain(FOLDERS).filter(|inner| folder.join(inner).is_dir()) {
            let path = folder.join(inner);
            let entries = fs::read_dir(&path).map_err(|error| disk::io_error(&path, "read", &error))?;
            let mut entries: Vec<_> = entries.flatten().filter(|entry| entry.path().is_file()).collect();
            // Saving writes `rules.json`, which must count over a `Rules.json` beside it.
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            for entry in entries {
                let name = entry.file_name().to_string_lossy().into_owned();
                let lower = name.to_ascii_lowercase();
                if is_wanted(inner, &name) {
                    tally.add(&holder, entry.path().metadata().map_or(0, |file| file.len()))?;
                    let bytes = read_inside(folder, &Path::new(inner).join(&name).to_string_lossy())?;
                    let key = if inner.is_empty() && lower.ends_with(".json") { lower } else { name };
                    let key = if inner.is_empty() { key } else { format!("{inner}/{key}") };
                    files.insert(key, bytes.into());
                }
            }
        }
        if !files.contains_key(HEAD) {
            let cause = format!("this folder has no {HEAD}, so it is not a template");
            return Err(Diagnostic::error(&Location::file(folder.display()), cause));
        }
        Ok(Self::new(Origin::Folder(folder.to_owned()), files))
    }

    /// Keeps only what reading a folder would take, as the rest must not be written to one.
    pub(super) fn drop_strays(&mut self) {
        self.files.retain(|file, _| {
            let is_wanted = match file.split('/').collect::<Vec<_>>()[..] {
                [name] => is_wanted("", name),
                [inner, name] => FOLDERS.contains(&inner) && is_wanted(inner, name),
                ["skins", _, _, ..] => true,
                _ => false,
            };
            is_wanted && is_plain(file)
        });
    }

    /// A copy of a shipped template as that template; any other layer as it is.
    pub(super) fn as_shipped(&self) -> Self {
        let is_it = |id: &&str| shipped::template(id).is_some_and(|files| files == self.files);
        match shipped::template_ids().filter(|_| matches!(self.origin, Origin::Bundled(_))).find(is_it) {
            Some(id) => Self::new(Origin::Shipped(id.to_owned()), self.files.clone()),
            None => self.clone(),
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Origin::Folder(folder) = &self.origin { Some(folder) } else { None }
    }

    /// What a folder for a copy of it is called.
    pub(super) fn folder_name(&self) -> Loaded<String> {
        let TemplateHead { id, name, .. } = self.head(&mut Vec::new())?;
        let own = self.folder().and_then(|folder| fs::canonicalize(folder).ok());
        let own = own.and_then(|folder| Some(folder.file_name()?.to_string_lossy().into_owned())).unwrap_or_default();
        let mut names = [id, own, name].into_iter().map(|words| installed::folder_name(&words));
        Ok(names.find(|name| !name.is_empty()).unwrap_or_else(|| "template".to_owned()))
    }

    /// Its own name for itself.
    pub fn title(&self) -> String {
        let head = self.head(&mut Vec::new()).unwrap_or_default();
        [head.name, head.id].into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| self.name())
    }

    /// The folder of the template that this file is a part of.
    pub fn holding(file: &Path) -> Option<&Path> {
        let folder = file.parent().filter(|_| file.is_file())?;
        let root = match (folder.file_name().and_then(|name| name.to_str()), file.file_name()?.to_str()?) {
            (_, HEAD | STRUCTURE | RULES | BEHAVIOUR) => folder,
            (Some(inner), _) if FOLDERS.contains(&inner) => folder.parent()?,
            _ => return None,
        };
        root.join(HEAD).is_file().then_some(if root.as_os_str().is_empty() { Path::new(".") } else { root })
    }

    pub(super) fn is_at(&self, origin: &Origin) -> bool {
        match (&self.origin, origin) {
            (Origin::Folder(a), Origin::Folder(b)) => fs::canonicalize(a).ok() == fs::canonicalize(b).ok(),
            (a, b) => a == b,
        }
    }

    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Shipped(name) | Origin::Bundled(name) => name.clone(),
            Origin::Folder(folder) => folder.display().to_string(),
            Origin::Character => "house_rules".to_owned(),
        }
    }

    /// What messages call one of its files.
    pub fn file_name(&self, file: &str) -> String {
        format!("{}/{file}", self.name().trim_end_matches('/'))
    }

    /// The files in one of its folders, in name order.
    pub fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let inside = move |file: &&str| file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        self.files.keys().map(String::as_str).filter(inside)
    }

    pub(super) fn json(&self, file: &str, warnings: &mut Vec<Diagnostic>) -> Loaded<Option<Json>> {
        let Some(bytes) = self.files.get(file) else { return Ok(None) };
        match Part::of_file(file).filter(|_| !matches!(self.origin, Origin::Shipped(_))) {
            Some(part) => FileKind::of(&part).parse(&self.file_name(file), bytes, warnings).map(Some),
            None => parse_json(&self.file_name(file), bytes, warnings).map(Some),
        }
    }

    pub fn head(&self, warnings: &mut Vec<Diagnostic>) -> Loaded<TemplateHead> {
        self.json(HEAD, warnings)?.map_or(Ok(TemplateHead::default()), |json| read(&json, warnings))
    }
}

/// Characters often lie in their template's folder, and must not be bundled with it.
fn is_wanted(inner: &str, name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    match inner {
        "" => [HEAD, STRUCTURE, RULES, BEHAVIOUR, "notice.md", "notice.txt"].contains(&&*lower),
        super::backgrounds::FOLDER => !name.starts_with('.') && super::backgrounds::is_named(name),
        _ => !name.starts_with('.') && lower.ends_with(if inner == "tests" { ".txt" } else { ".json" }),
    }
}

/// Whether a name stays in its folder and in plain sight, on any system.
pub(super) fn is_plain(file: &str) -> bool {
    reach::is_visible(file) && !file.contains(':')
}
