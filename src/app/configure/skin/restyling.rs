//! What the desk does to skins, each as one edit. Only a skin of the layer that takes amendments is changed in place.

use std::{path::PathBuf, sync::Arc};

use super::{chosen, words::label};
use crate::{
    app::{App, files::file_name, tab::TabId},
    bundle::{Amendment, Loaded, Origin, Part, read_file, skins},
    engine::{Edit, State},
    formula::{same_text, slug},
    layout::{Picture, Skin, skin::SkinFiles},
    model::{Diagnostic, Json, JsonPath, Location, numbered},
};

/// Each is about the skin that the sheet has chosen.
pub enum Restyling {
    Changes(Vec<Change>),
    /// Takes a file into the skin, as the background of the rule with this key.
    Picture {
        rule: String,
        file: PathBuf,
    },
    Duplicate,
    Rename(String),
    Delete,
    /// Makes it what the template's characters start with.
    MakeUsual,
}

/// One key of a style file. `None` takes it away.
pub struct Change {
    pub title: String,
    pub at: JsonPath,
    pub value: Option<Json>,
}

impl Change {
    pub fn make(&self, style: &mut Json) {
        match &self.value {
            Some(value) => set(style, &self.at, value.clone()),
            None => drop(style.take(&self.at)),
        }
        if let Some((_, rule @ [_, _])) = self.at.0.split_last() {
            let rule = JsonPath(rule.to_vec());
            if style.find(&rule).is_some_and(|rule| rule.members().is_empty()) {
                style.take(&rule);
            }
        }
    }
}

fn set(style: &mut Json, at: &JsonPath, value: Json) {
    if let Some(old) = style.reach(at) {
        *old = value;
    }
}

impl App {
    pub(in crate::app) fn restyle(&mut self, tab: Option<TabId>, title: &str, restyling: Restyling) {
        let Some(tab) = tab.and_then(|id| self.tab_mut(id)) else { return };
        tab.settle();
        match restyling.edit(tab.document.state()) {
            Ok(edit) => drop(tab.apply_as(title, edit)),
            Err(problem) => self.fail("The skin could not be changed".to_owned(), problem),
        }
    }
}

impl Restyling {
    fn edit(self, state: &State) -> Loaded<Edit> {
        let (template, name) = (&state.program().template, chosen(state));
        let own = template.own_skin(name);
        let is_usual = template.head.skin.as_ref().is_some_and(|usual| same_text(usual, name));
        let usual = |name: Option<&str>| Amendment::Put {
            part: Part::Head,
            at: JsonPath::of("skin"),
            value: name.map(Json::from),
        };
        let (amendments, choice) = match self {
            Self::MakeUsual => (vec![usual(Some(name))], None),
            Self::Delete => {
                let amendments = own.into_iter().flat_map(|own| erased(state, own));
                (amendments.chain(is_usual.then(|| usual(None))).collect(), None)
            }
            Self::Rename(new) => {
                let mut amendments: Vec<_> = own.into_iter().flat_map(|own| erased(state, own)).collect();
                amendments.extend(copied(state, Skin::files(state, name)?, &new));
                amendments.extend(is_usual.then(|| usual(Some(&new))));
                (amendments, (!is_usual).then_some(new))
            }
            Self::Duplicate => {
                let new = free_name(state);
                (copied(state, Skin::files(state, name)?, &new), Some(new))
            }
            Self::Changes(changes) => {
                let mut files = Skin::files(state, name)?;
                changes.iter().for_each(|change| change.make(&mut files.style));
                return Ok(kept(state, files));
            }
            Self::Picture { rule, file } => {
                let (mut files, bytes) = (Skin::files(state, name)?, read_file(&file)?);
                Picture::decode(&bytes).map_err(|cause| {
                    Diagnostic::error(&Location::file(file.display()), format!("it cannot be shown: {cause}"))
                })?;
                let picture = add_picture(&mut files, &file_name(&file), bytes.into());
                set(&mut files.style, &JsonPath::of("styles").key(&rule).key("image"), picture.as_str().into());
                return Ok(kept(state, files));
            }
        };
        Ok(amend_and_choose(state, amendments, choice))
    }
}

fn amend_and_choose(state: &State, amendments: Vec<Amendment>, skin: Option<String>) -> Edit {
    Edit::Batch(vec![Edit::Amend(amendments), Edit::Present { layout: state.content().layout, skin }])
}

/// Keeps these files as the chosen skin, or as a copy of it if it is not the sheet's own.
fn kept(state: &State, files: SkinFiles) -> Edit {
    let template = &state.program().template;
    let Some(own) = template.own_skin(chosen(state)) else {
        let name = free_name(state);
        return amend_and_choose(state, copied(state, files, &name), Some(name));
    };
    // A picture that is no longer used leaves a character, but is not deleted from a folder.
    let is_in_character = template.amendable().is_some_and(|index| template.layers[index].origin == Origin::Character);
    let mut amendments = if is_in_character { erased(state, own) } else { Vec::new() };
    amendments.extend(written(files, own));
    Edit::Amend(amendments)
}

fn copied(state: &State, mut files: SkinFiles, name: &str) -> Vec<Amendment> {
    set(&mut files.style, &JsonPath::of("name"), name.into());
    let copy = |old: &str| Amendment::Copy { from: Part::Skin(old.to_owned()), to: Part::Skin(name.to_owned()) };
    let comments = state.program().template.skin_named(chosen(state)).map(copy);
    comments.into_iter().chain(written(files, name)).collect()
}

fn written(SkinFiles { style, pictures }: SkinFiles, name: &str) -> Vec<Amendment> {
    let picture = |file: String| {
        Some(Amendment::File { name: skins::path_in_template(name, &file), bytes: Some(pictures.get(&file)?.clone()) })
    };
    let mut amendments: Vec<_> = skins::pictures(&style).filter_map(picture).collect();
    amendments.push(Amendment::Put { part: Part::Skin(name.to_owned()), at: JsonPath::default(), value: Some(style) });
    amendments
}

fn erased(state: &State, name: &str) -> Vec<Amendment> {
    let (template, folder) = (&state.program().template, format!("skins/{name}"));
    let files = template.amendable().into_iter().flat_map(|index| template.layers[index].files_in(&folder));
    let erasure = |file: &str| match Part::of_file(file) {
        Some(part) => Amendment::Put { part, at: JsonPath::default(), value: None },
        None => Amendment::File { name: file.to_owned(), bytes: None },
    };
    files.map(erasure).collect()
}

/// Returns its name in the skin: one that any file system takes, and that no other picture has.
fn add_picture(files: &mut SkinFiles, file: &str, bytes: Arc<[u8]>) -> String {
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, "png"));
    let stem = Some(slug(stem)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "picture".to_owned());
    let mut names = numbered(&stem, '_').map(|stem| format!("{stem}.{}", slug(extension)));
    let name = names.find(|name| files.pictures.get(name).is_none_or(|old| *old == bytes)).unwrap_or_default();
    files.pictures.insert(name.clone(), bytes);
    name
}

/// A name for a copy of the chosen skin.
fn free_name(state: &State) -> String {
    let plain: String = label(chosen(state)).chars().filter(|letter| is_fit(*letter)).collect();
    let stem = format!("My {}", plain.trim_start_matches("My ").to_lowercase());
    let stem = stem.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    numbered(stem, ' ').find(|name| name_fault(state, name).is_none()).unwrap_or_default()
}

fn is_fit(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_')
}

/// Why a new skin cannot have this name.
pub fn name_fault(state: &State, name: &str) -> Option<String> {
    if name.is_empty() || !name.chars().all(is_fit) {
        return Some("A name is letters, digits, spaces, `-` and `_`".to_owned());
    }
    let is_taken = Skin::offered(state).iter().any(|known| same_text(&label(known), &label(name)));
    is_taken.then(|| format!("There is already a skin named `{name}`"))
}
