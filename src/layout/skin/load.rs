//! Finding a skin's folder and reading its files.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    sync::{Arc, LazyLock},
};

use super::{
    Skin,
    resolve::{Fault, choose_from, resolve},
};
use crate::{
    bundle::{
        FileKind, Template, read, read_inside,
        skins::{self, SHIPPED, STYLE_FILE, without_style_file},
    },
    engine::State,
    formula::same_text,
    layout::Picture,
    model::{CarriedSkin, Diagnostic, Json, Location, skin::SkinFile},
};

/// What every skin starts from.
static BASE: LazyLock<(Json, SkinFile)> =
    LazyLock::new(|| Folder::Shipped("plain").style_file(&mut Vec::new()).expect("a test loads every shipped skin"));

/// All that a copy of a skin needs.
pub(crate) struct SkinFiles {
    pub style: Json,
    pub pictures: BTreeMap<String, Arc<[u8]>>,
}

enum Folder<'a> {
    Shipped(&'static str),
    /// One that a template or house rules bring along, by name.
    Brought(&'a Template, &'a str),
    Disk(PathBuf),
    Carried(&'a CarriedSkin),
}

impl Skin {
    /// The id of the skin for a sheet that asks for none.
    pub const DEFAULT: &str = "parchment";

    /// The ids of the skins compiled into the program.
    pub fn shipped() -> impl Iterator<Item = &'static str> + Clone {
        skins::shipped()
    }

    /// Whether a path is a skin's folder, or its style file.
    pub(crate) fn is_at(path: &Path) -> bool {
        path.join(STYLE_FILE).is_file() || path.file_name().is_some_and(|name| name == STYLE_FILE)
    }

    /// Loads a skin by its id or its folder. A faulty key is added to `problems` and left out.
    pub fn load(reference: &str, problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        Folder::find(reference, None)?.load(problems)
    }

    /// The same for a folder or its style file, even if a shipped skin has its name.
    pub(crate) fn from_folder(path: &Path, problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        Folder::Disk(without_style_file(path).to_owned()).load(problems)
    }

    /// The skin that a sheet asks for. If it cannot be loaded, `problems` says why and the default stands in.
    pub(crate) fn of(state: &State, problems: &mut Vec<Diagnostic>) -> Self {
        let Some(reference) = state.skin() else { return Self::default() };
        Self::named(state, reference, problems).unwrap_or_else(|error| {
            problems.push(error);
            Self::default()
        })
    }

    /// The skin that a sheet would have if it asked for this one.
    pub(crate) fn named(state: &State, reference: &str, problems: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        Folder::of(state, reference)?.load(problems)
    }

    /// The skins that a sheet can choose from, its own first.
    pub(crate) fn offered(state: &State) -> Vec<String> {
        let template = &state.program().template;
        let carried = state.carried_skin().map(|carried| carried.reference.as_str());
        let own = template.skins().into_iter().chain(template.head.skin.as_deref()).chain(carried).chain(state.skin());
        let own = own.filter(|name| !Self::shipped().any(|id| same_text(id, name))).map(str::to_owned);
        let mut names = Vec::<String>::new();
        for name in own.chain(Self::shipped().map(str::to_owned)).chain(skins::installed()) {
            if !names.iter().any(|known| same_text(known, &name)) {
                names.push(name);
            }
        }
        names
    }

    pub(crate) fn files(state: &State, reference: &str) -> Result<SkinFiles, Diagnostic> {
        let folder = Folder::of(state, reference)?;
        let (style, _) = folder.style_file(&mut Vec::new())?;
        let pictures = skins::pictures(&style).filter_map(|name| folder.read(&name).ok().map(|bytes| (name, bytes)));
        Ok(SkinFiles { pictures: pictures.collect(), style })
    }

    /// The style file that every skin starts from.
    pub(crate) fn base() -> &'static Json {
        &BASE.0
    }

    /// A skin with this one's pictures and another style file, of which what is faulty is left out.
    pub(crate) fn restyled(&self, style: &Json) -> Self {
        let file = read(style, &mut Vec::new()).unwrap_or_default();
        resolve(&BASE.1, &file, &|name| self.pictures.get(name).cloned().ok_or_else(String::new)).0
    }
}

impl Default for Skin {
    fn default() -> Self {
        Folder::Shipped(Self::DEFAULT).load(&mut Vec::new()).expect("a test loads every shipped skin")
    }
}

impl<'a> Folder<'a> {
    fn of(state: &'a State, reference: &str) -> Result<Self, Diagnostic> {
        let template = &*state.program().template;
        match (template.skin_named(reference), state.carried_skin()) {
            (Some(name), _) => Ok(Self::Brought(template, name)),
            (_, Some(carried)) if carried.reference == reference => Ok(Self::Carried(carried)),
            _ => Self::find(reference, Some(template)),
        }
    }

    /// A shipped skin comes before any other of its name.
    fn find(reference: &str, template: Option<&Template>) -> Result<Self, Diagnostic> {
        if let Some(id) = Skin::shipped().find(|id| id.eq_ignore_ascii_case(reference)) {
            return Ok(Self::Shipped(id));
        }
        skins::find(reference, template).map(Self::Disk).ok_or_else(|| {
            let mut known = template.map(Template::skins).unwrap_or_default();
            known.extend(Skin::shipped().map(|id| id as &str));
            let hint = choose_from(reference, known.iter().copied());
            let hint = hint.map(|hint| format!("{hint} (or give a folder that has a {STYLE_FILE})"));
            Diagnostic::error(&Location::default(), format!("there is no skin named `{reference}`")).maybe_hint(hint)
        })
    }

    fn load(&self, problems: &mut Vec<Diagnostic>) -> Result<Skin, Diagnostic> {
        let (json, file) = self.style_file(problems)?;
        let (skin, faults) = resolve(&BASE.1, &file, &|name| self.picture(name));
        problems.extend(faults.into_iter().map(|fault| locate(fault, &json)));
        Ok(skin)
    }

    fn style_file(&self, problems: &mut Vec<Diagnostic>) -> Result<(Json, SkinFile), Diagnostic> {
        let name = self.path().join(STYLE_FILE).display().to_string();
        let json = FileKind::Skin.parse(&name, &self.read(STYLE_FILE)?, problems)?;
        let file = read(&json, problems)?;
        Ok((json, file))
    }

    fn picture(&self, name: &str) -> Result<Arc<Picture>, String> {
        // A skin from a stranger must not put the user's other files into a PDF.
        if !Path::new(name).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
            return Err("it is outside the skin's folder".into());
        }
        let bytes = self.read(name).map_err(|error| error.message)?;
        Picture::decode(&bytes).map(Arc::new).map_err(|error| error.to_string())
    }

    /// What messages call it.
    fn path(&self) -> PathBuf {
        match self {
            Self::Shipped(id) => PathBuf::from(id),
            Self::Brought(template, skin) => {
                let (folder, holder) = (skins::path_in_template(skin, ""), template.skin_file(skin, STYLE_FILE));
                holder.map(|(layer, _)| layer.file_name(&folder)).unwrap_or(folder).into()
            }
            Self::Disk(folder) => folder.clone(),
            Self::Carried(carried) => without_style_file(Path::new(&carried.reference)).to_owned(),
        }
    }

    fn read(&self, name: &str) -> Result<Arc<[u8]>, Diagnostic> {
        let (path, name) = (self.path().join(name), skins::picture_name(name));
        let bytes = match self {
            Self::Disk(folder) => return read_inside(folder, &name).map(Arc::from),
            Self::Shipped(_) => SHIPPED.get_file(&path).map(|file| file.contents().into()),
            Self::Brought(template, skin) => template.skin_file(skin, &name).map(|(_, bytes)| bytes.clone()),
            Self::Carried(carried) => carried.files.get(&name).cloned(),
        };
        bytes.ok_or_else(|| Diagnostic::error(&Location::file(path.display()), "there is no such file"))
    }
}

/// Points at the value at fault, or at the key if its value is a whole rule.
fn locate(fault: Fault, file: &Json) -> Diagnostic {
    let (mut json, mut at) = (file, &file.at);
    for key in &fault.path {
        let Some(member) = json.members().iter().find(|member| **member.key == **key) else { break };
        json = &member.value;
        at = if json.members().is_empty() { &json.at } else { &member.key.at };
    }
    Diagnostic { severity: fault.severity, ..Diagnostic::error(at, fault.message).maybe_hint(fault.hint) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::skin::Role;

    #[test]
    fn shipped_skins_load_without_a_fault() {
        for id in Skin::shipped() {
            let mut problems = Vec::new();
            Skin::load(id, &mut problems).unwrap();
            assert!(problems.is_empty(), "{problems:?}");
        }
    }

    #[test]
    fn a_state_outranks_an_id_and_an_id_outranks_classes() {
        let folder = tempfile::tempdir().unwrap();
        let styles =
            r##"{"styles": {"value#AC": {"color": "#00f"}, "value.stat.big": {"color": "#0f0", "size": 30}}}"##;
        std::fs::write(folder.path().join(STYLE_FILE), styles).unwrap();
        let skin = Skin::load(folder.path().to_str().unwrap(), &mut Vec::new()).unwrap();
        let style = |words: &[&str]| skin.style(Role::Value, words, &["ac"]);
        assert_eq!((style(&["stat", "big"]).color.b, style(&["stat", "big"]).text.size), (255, 30.0));
        assert_eq!(Some(style(&["stat", "big", "error"]).color), skin.color("error"));
    }
}
