//! What one character lays over its template: its house rules, and the libraries that were loaded into it.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{FileKind, Layer, Loaded, Origin, Part, Template, layer::Files, unpacked::decoded};
use crate::{
    formula::{same_text, slug},
    model::{Diagnostic, HouseRules, Json, Location},
};

const LIBRARIES: &str = "libraries";

/// A library as a user's file holds it.
#[derive(Clone, Debug)]
pub struct LibraryFile {
    /// What the character will call it: the file's own name, without its folder and ending.
    pub name: String,
    pub json: Json,
    bytes: Arc<[u8]>,
}

impl LibraryFile {
    /// `file` is what messages call it.
    pub fn new(file: &str, bytes: impl Into<Arc<[u8]>>) -> Loaded<Self> {
        let bytes = bytes.into();
        let json = FileKind::Library.parse(file, &bytes, &mut Vec::new())?;
        if json.get("packages").is_none() && json.get("rows").is_none() {
            let error = Diagnostic::error(&Location::file(file), "this is no library: it has no `rows` or `packages`");
            return Err(error.hint(r#"a library starts like {"rows": {"gear": [{"name": "Rope"}]}}"#));
        }
        let name = file.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim();
        let name = if slug(name).is_empty() { "library" } else { name };
        Ok(Self { name: name.to_owned(), json, bytes })
    }
}

fn library_file(name: &str) -> String {
    format!("{LIBRARIES}/{name}.json")
}

impl Layer {
    pub(super) fn of_character(rules: &HouseRules) -> Loaded<Option<Self>> {
        let file = |part: Part| part.new_file(&Origin::Character);
        let parts = [
            (Part::Head, &rules.template),
            (Part::Structure, &rules.structure),
            (Part::Rules, &rules.rules),
            (Part::Behaviour, &rules.behaviour),
        ];
        let layouts = rules.layouts.iter().map(|(name, json)| (Part::Layout(name.clone()), json));
        let skins = rules.skins.iter().map(|(name, json)| (Part::Skin(name.clone()), json));
        let own = parts.into_iter().chain(layouts).chain(skins).map(|(part, json)| (file(part), json));
        let own = own.chain(rules.libraries.iter().map(|(name, json)| (library_file(name), json)));
        let own = own.filter(|(_, json)| !json.is_null());
        let mut files: Files = own.map(|(file, json)| (file, json.to_text().into_bytes().into())).collect();
        files.extend(decoded(rules.files.clone())?);
        Ok((!files.is_empty()).then(|| Self::new(Origin::Character, files)))
    }

    fn libraries(&self) -> impl Iterator<Item = &str> {
        self.files_in(LIBRARIES).filter_map(|file| file[LIBRARIES.len() + 1..].strip_suffix(".json"))
    }
}

/// The character's own layer, if it has one, and those of its template.
fn split_own(layers: &[Layer]) -> (Option<&Layer>, &[Layer]) {
    match layers.split_last() {
        Some((own, layers)) if own.origin == Origin::Character => (Some(own), layers),
        _ => (None, layers),
    }
}

pub(super) fn amendable(layers: &[Layer]) -> Option<usize> {
    let (own, layers) = split_own(layers);
    let has_rules = own.is_some_and(|own| own.files.len() > own.libraries().count());
    match layers.last().map(|top| &top.origin) {
        Some(Origin::Folder(_)) if !has_rules => Some(layers.len() - 1),
        _ => own.map(|_| layers.len()),
    }
}

impl Template {
    pub(super) fn split_own(&self) -> (Option<&Layer>, &[Layer]) {
        split_own(&self.layers)
    }

    /// Its layers without the character's own, the most basic first.
    pub fn saved_layers(&self) -> &[Layer] {
        self.split_own().1
    }

    /// The index of the layer that takes amendments, if there is one yet. Loading a library does not change which.
    pub fn amendable(&self) -> Option<usize> {
        amendable(&self.layers)
    }

    /// Whether the character lays anything of its own over it.
    pub fn has_own(&self) -> bool {
        self.split_own().0.is_some()
    }

    /// Whether it is a shipped one with nothing over it.
    pub fn is_shipped(&self) -> bool {
        self.layers.iter().all(|layer| matches!(layer.origin, Origin::Shipped(_)))
    }

    pub fn without_own(&self) -> Loaded<Self> {
        self.check_real()?;
        if self.has_own() { Self::new(self.saved_layers().to_vec()) } else { Ok(self.clone()) }
    }

    /// Another template under this character's own layer.
    pub fn moved_onto(&self, other: &Self) -> Loaded<Self> {
        Self::new(other.saved_layers().iter().chain(self.split_own().0).cloned().collect())
    }

    /// Whether both are read from the same place, whatever the characters add.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.saved_layers().last().zip(other.saved_layers().last()).is_some_and(|(a, b)| a.is_at(&b.origin))
    }

    /// What a character calls it; `None` for a copy. The way to a folder is empty until saving tells from where.
    pub fn reference(&self) -> Option<String> {
        match &self.saved_layers().last()?.origin {
            Origin::Shipped(id) => Some(id.clone()),
            Origin::Folder(folder) => Some(super::installed::id_of(folder).unwrap_or_default()),
            Origin::Bundled(_) | Origin::Character => None,
        }
    }

    /// Writes the character's own layer as its file holds it.
    pub fn write_own(&self, rules: &mut HouseRules) -> Loaded<()> {
        *rules = HouseRules { unknown: rules.unknown.clone(), ..HouseRules::default() };
        let Some(own) = self.split_own().0 else { return Ok(()) };
        let json = |file: &str| own.json(file, &mut Vec::new()).map(Option::unwrap_or_default);
        for (file, bytes) in &own.files {
            match Part::of_file(file) {
                Some(Part::Head) => rules.template = json(file)?,
                Some(Part::Structure) => rules.structure = json(file)?,
                Some(Part::Rules) => rules.rules = json(file)?,
                Some(Part::Behaviour) => rules.behaviour = json(file)?,
                Some(Part::Layout(name)) => drop(rules.layouts.insert(name, json(file)?)),
                Some(Part::Skin(name)) => drop(rules.skins.insert(name, json(file)?)),
                Some(Part::Library) => {}
                None => drop(rules.files.insert(file.clone(), BASE64_STANDARD.encode(bytes).into())),
            }
        }
        let library = |name: &str| Ok((name.to_owned(), json(&library_file(name))?));
        rules.libraries = self.own_libraries().map(library).collect::<Loaded<_>>()?;
        Ok(())
    }

    /// The names of the libraries loaded into the character, in the order in which they count.
    pub fn own_libraries(&self) -> impl Iterator<Item = &str> {
        self.split_own().0.into_iter().flat_map(Layer::libraries)
    }

    /// What messages call one of those.
    pub fn own_library_file(name: &str) -> String {
        Layer::new(Origin::Character, Files::new()).file_name(&library_file(name))
    }

    /// The template without the character's library of this name, and with `new` if that is given.
    pub fn with_library(&self, name: &str, new: Option<&LibraryFile>) -> Loaded<Self> {
        self.check_real()?;
        let (own, layers) = self.split_own();
        let mut own = own.cloned().unwrap_or_else(|| Layer::new(Origin::Character, Files::new()));
        own.files.retain(|file, _| !same_text(file, &library_file(name)));
        own.files.extend(new.map(|new| (library_file(&new.name), new.bytes.clone())));
        Self::new(layers.iter().cloned().chain((!own.files.is_empty()).then_some(own)).collect())
    }
}
