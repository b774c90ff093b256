//! The parts of a template that are merged, edited and swapped as one.

use std::fmt;

use super::{
    Layer, Loaded, Origin,
    layer::{BEHAVIOUR, HEAD, RULES, STRUCTURE},
    merge::Merger,
    skins::STYLE_FILE,
};
use crate::model::{Diagnostic, Json};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Head,
    Structure,
    Rules,
    Behaviour,
    /// All library files together.
    Library,
    Layout(String),
    /// A skin that the template brings along.
    Skin(String),
}

impl Part {
    /// The part that a file of a template belongs to, if it is JSON of one.
    pub fn of_file(file: &str) -> Option<Self> {
        let stem = |name: &str| Some(name.rsplit_once('.')?.0.to_owned());
        Some(match file.split('/').collect::<Vec<_>>()[..] {
            [HEAD] => Self::Head,
            [STRUCTURE] => Self::Structure,
            [RULES] => Self::Rules,
            [BEHAVIOUR] => Self::Behaviour,
            ["libraries", _] => Self::Library,
            ["layouts", name] => Self::Layout(stem(name)?),
            ["skins", name, STYLE_FILE] => Self::Skin(name.to_owned()),
            _ => return None,
        })
    }

    /// The file that a layer without one gets for it.
    pub(super) fn new_file(&self, origin: &Origin) -> String {
        match self {
            Self::Head => HEAD.to_owned(),
            Self::Structure => STRUCTURE.to_owned(),
            Self::Rules => RULES.to_owned(),
            Self::Behaviour => BEHAVIOUR.to_owned(),
            Self::Library if *origin == Origin::Character => "libraries/house_rules.json".to_owned(),
            Self::Library => "libraries/library.json".to_owned(),
            Self::Layout(name) => format!("layouts/{name}.json"),
            Self::Skin(name) => format!("skins/{name}/{STYLE_FILE}"),
        }
    }

    /// Whether layers add up in it. Otherwise the topmost file stands alone.
    pub(super) fn is_merged(&self) -> bool {
        !matches!(self, Self::Head | Self::Skin(_))
    }

    /// What these layers come to, the most basic first. It is `null` if none has the part, or the last removes it.
    pub(super) fn merge(&self, layers: &[Layer], warnings: &mut Vec<Diagnostic>) -> Loaded<Json> {
        let mut merged = Json::default();
        for layer in layers {
            for file in layer.files_of(self) {
                let Some(json) = layer.json(file, warnings)? else { continue };
                if self.is_merged() { Merger { warnings }.file(&mut merged, &json) } else { merged = json }
            }
        }
        Ok(merged)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Head => f.write_str("template"),
            Self::Structure => f.write_str("structure"),
            Self::Rules => f.write_str("rules"),
            Self::Behaviour => f.write_str("behaviour"),
            Self::Library => f.write_str("library"),
            Self::Layout(name) => write!(f, "layout {name}"),
            Self::Skin(name) => write!(f, "skin {name}"),
        }
    }
}

impl Layer {
    /// In name order.
    pub(super) fn files_of<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = &'a str> {
        self.files.keys().map(String::as_str).filter(move |file| Part::of_file(file).as_ref() == Some(part))
    }
}
