//! Finding a skin's folder and reading its files.

use std::path::{Component, Path, PathBuf};

use super::{
    Skin,
    resolve::{Fault, choose_from, resolve},
};
use crate::{
    bundle::{
        Template, parse_json, read, read_file,
        skins::{self, SHIPPED, STYLE_FILE, without_style_file},
    },
    engine::State,
    layout::Picture,
    model::{CarriedSkin, Diagnostic, Json, Location, skin::SkinFile},
};

/// What every skin starts from.
const BASE: &str = "plain";

enum Folder<'a> {
    Shipped(&'static str),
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
        let folder = match state.carried_skin().filter(|carried| carried.reference == reference) {
            Some(carried) => Ok(Folder::Carried(carried)),
            None => Folder::find(reference, Some(&state.program().template)),
        };
        folder.and_then(|folder| folder.load(problems)).unwrap_or_else(|error| {
            problems.push(error);
            Self::default()
        })
    }
}

impl Default for Skin {
    fn default() -> Self {
        Folder::Shipped(Self::DEFAULT).load(&mut Vec::new()).expect("a test loads every shipped skin")
    }
}

impl Folder<'_> {
    /// A shipped skin comes before any other of its name.
    fn find(reference: &str, template: Option<&Template>) -> Result<Self, Diagnostic> {
        if let Some(id) = Skin::shipped().find(|id| id.eq_ignore_ascii_case(reference)) {
            return Ok(Self::Shipped(id));
        }
        skins::find(reference, template).map(Self::Disk).ok_or_else(|| {
            let hint = choose_from(reference, Skin::shipped());
            let hint = hint.map(|hint| format!("{hint} (or give a folder that has a {STYLE_FILE})"));
            Diagnostic::error(&Location::default(), format!("there is no skin named `{reference}`")).maybe_hint(hint)
        })
    }

    fn load(&self, problems: &mut Vec<Diagnostic>) -> Result<Skin, Diagnostic> {
        let (_, base) = Self::Shipped(BASE).style_file(&mut Vec::new())?;
        let (json, file) = self.style_file(problems)?;
        let (skin, faults) = resolve(&base, &file, &|name| self.picture(name));
        problems.extend(faults.into_iter().map(|fault| locate(fault, &json)));
        Ok(skin)
    }

    fn style_file(&self, problems: &mut Vec<Diagnostic>) -> Result<(Json, SkinFile), Diagnostic> {
        let name = self.path().join(STYLE_FILE).display().to_string();
        let json = parse_json(&name, &self.read(STYLE_FILE)?, problems)?;
        let file = read(&json, problems)?;
        Ok((json, file))
    }

    fn picture(&self, name: &str) -> Result<Picture, String> {
        // A skin from a stranger must not put the user's other files into a PDF.
        if !Path::new(name).components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
            return Err("it is outside the skin's folder".into());
        }
        let bytes = self.read(name).map_err(|error| error.message)?;
        Picture::decode(&bytes).map_err(|error| error.to_string())
    }

    fn path(&self) -> &Path {
        match self {
            Self::Shipped(id) => Path::new(id),
            Self::Disk(folder) => folder,
            Self::Carried(carried) => without_style_file(Path::new(&carried.reference)),
        }
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, Diagnostic> {
        let path = self.path().join(name);
        let bytes = match self {
            Self::Disk(_) => return read_file(&path),
            Self::Shipped(_) => SHIPPED.get_file(&path).map(|file| file.contents().to_vec()),
            Self::Carried(carried) => carried.files.get(&skins::picture_name(name)).map(|bytes| bytes.to_vec()),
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
    use crate::layout::{Color, skin::Role};

    #[test]
    fn shipped_skins_load_without_a_fault() {
        for id in Skin::shipped() {
            let mut problems = Vec::new();
            Skin::load(id, &mut problems).unwrap();
            assert!(problems.is_empty(), "{problems:?}");
        }
    }

    /// The WCAG ratio, from 1 (the same) to 21 (black on white).
    fn contrast(a: Color, b: Color) -> f32 {
        let linear = |channel: u8| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        };
        let [a, b] = [a, b].map(|c| 0.2126 * linear(c.r) + 0.7152 * linear(c.g) + 0.0722 * linear(c.b) + 0.05);
        a.max(b) / a.min(b)
    }

    /// WCAG AA, for each role in each look and state, on every ground it may be drawn on.
    #[test]
    fn text_stands_out_in_every_shipped_skin() {
        let looks = ["field", "headline", "line", "entry", "stat", "note", "pips", "bar", "checklist", "cell"];
        let states = ["input", "over", "overridden", "inactive", "error"];
        for id in Skin::shipped() {
            let skin = Skin::load(id, &mut Vec::new()).unwrap();
            let grounds = [Role::Page, Role::Panel, Role::Box, Role::Row];
            let grounds = grounds.map(|role| skin.style(role, &["even"], &[]).decor.fill);
            for &(role, name) in Role::ALL {
                for words in looks.iter().flat_map(|look| states.map(|state| [*look, state])) {
                    let style = skin.style(role, &words, &[]);
                    for ground in grounds.iter().filter_map(|ground| style.decor.fill.or(*ground)) {
                        let contrast = contrast(style.color, ground);
                        assert!(contrast >= 4.5, "{id}: {name}.{} has {contrast:.2} on {ground:?}", words.join("."));
                    }
                }
            }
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
