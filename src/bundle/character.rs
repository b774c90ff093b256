//! Opening and saving a character with its template and media, as `.json` or as a `.sheet`.

use std::{path::Path, sync::Arc};

use super::{
    Layer, Loaded, Origin, Template, decode,
    disk::{self, Staged, Stamp, folder_of, reference_from},
    has_extension,
    layer::{Files, HEAD},
    pack,
    parse::check_format,
    parse_source, read, read_file, skins,
    unpacked::{self, Unpacked},
    versions,
};
use crate::model::{CarriedSkin, Content, Diagnostic, Json, Location, Source, Sourced};

/// Attached files by name.
pub type Media = Files;

/// All that a character's file stands for.
pub struct Character {
    pub content: Content,
    pub template: Arc<Template>,
    pub media: Media,
    /// Files of a `.sheet` that this program does not know; they survive a save.
    pub extras: Files,
    pub warnings: Vec<Diagnostic>,
}

impl Character {
    /// A blank character of the template with this id, or in this folder.
    pub fn blank(template: &Path) -> Loaded<Self> {
        let folder = if template.ends_with(HEAD) { folder_of(template) } else { template };
        let is_path = folder.is_dir() && (folder.join(HEAD).exists() || folder.components().count() > 1);
        let layers = match is_path {
            true => Layer::from_folder(folder)?.with_bases()?,
            false if pack::is_named(folder) => pack::read(folder)?,
            false => Layer::chain(&folder.to_string_lossy().into_owned().into(), None)?,
        };
        let template = Template::new(layers)?;
        let reference = match template.reference() {
            Some(reference) if reference.is_empty() && !is_path => folder.to_string_lossy().into_owned(),
            Some(reference) => reference,
            None => template.head.id.clone(),
        };
        let content = Content { template: reference.into(), ..Content::default() };
        let (media, extras, warnings) = Default::default();
        Ok(Self { content, template: template.into(), media, extras, warnings })
    }

    /// Whether a path names a character's file, rather than a template by its id, its folder or its one file.
    pub fn is_file(path: &Path) -> bool {
        !(path.ends_with(HEAD) || path.is_dir() || pack::is_named(path))
            && (path.exists() || path.extension().is_some())
    }

    /// Reads either kind of file, whatever its name says. Paths in it start from `folder`.
    pub fn from_bytes(name: &str, bytes: &[u8], folder: Option<&Path>) -> Loaded<Self> {
        let mut warnings = Vec::new();
        Self::on_template(Unpacked::read(name, bytes, &mut warnings)?, folder, warnings)
    }

    /// A character that stands inside another file.
    pub fn from_json(name: &str, json: &Json, folder: Option<&Path>) -> Loaded<Self> {
        let mut warnings = Vec::new();
        Self::on_template(Unpacked::from_json(name, json, Files::new(), &mut warnings)?, folder, warnings)
    }

    fn on_template(file: Unpacked, folder: Option<&Path>, warnings: Vec<Diagnostic>) -> Loaded<Self> {
        let Unpacked { mut content, media, skin, mut layers, extras } = file;
        if layers.is_empty() {
            layers = Layer::chain(&content.template, folder)?;
        }
        layers.extend(Layer::of_character(&content.house_rules)?);
        let template = Arc::new(Template::new(layers)?);
        content.carried_skin = CarriedSkin::of(&content, &template.head, skin);
        Ok(Self { content, template, media, extras, warnings })
    }

    /// The files of a `.sheet` that this program does not know.
    pub fn extras_in(name: &str, bytes: &[u8]) -> Loaded<Files> {
        Ok(Unpacked::read(name, bytes, &mut Vec::new())?.extras)
    }

    /// The files that a character's JSON holds.
    pub fn media_of(content: &Content) -> Loaded<Media> {
        unpacked::decoded(content.media.clone())
    }

    /// A file that a hand-written character names, from its own folder or one inside it.
    pub fn file_beside(character: &Path, name: &str) -> Option<Arc<[u8]>> {
        let name = name.trim_start_matches("./");
        disk::stays_inside(name).then(|| super::read_inside(folder_of(character), name).ok())?.map(Arc::from)
    }

    /// Saves as a `.sheet` if the name ends so, else as JSON. The file that gives way is kept as a version.
    pub fn save(self, path: &Path) -> Loaded<Stamp> {
        let is_damaged = check_replaceable(path)?;
        let is_sheet = has_extension(path, "sheet");
        let reference = match &self.template.stand_in {
            Some(stand_in) => stand_in.reference(path, is_sheet)?,
            None => reference(&self.content.template, self.template.saved_layers(), path, is_sheet)?,
        };
        let mut file = self.unpacked(is_sheet)?;
        file.content.template = reference.into();
        let name = path.display().to_string();
        let bytes = if is_sheet { file.into_sheet(&name)? } else { file.into_json(&name)? };
        disk::sweep(folder_of(path));
        // On a disk that is nearly full, the new work comes before a copy of the old.
        let staged = Staged::new(path, &bytes)?;
        match is_damaged {
            true => drop(disk::copy_aside(path)?),
            false => drop(versions::keep_file(path)),
        }
        staged.commit().map(|()| Stamp::of(&bytes))
    }

    /// The bytes of a `.sheet` that stays on this computer: it names its template and its skin as it does now.
    pub fn into_sheet(self, name: &str) -> Loaded<Vec<u8>> {
        self.unpacked(false)?.into_sheet(name)
    }

    fn unpacked(self, copies_skin: bool) -> Loaded<Unpacked> {
        if let Some(stand_in) = self.template.stand_in.clone() {
            return Ok(stand_in.unpacked(self));
        }
        let Self { mut content, template, media, extras, .. } = self;
        template.write_own(&mut content.house_rules)?;
        let skin = match (content.skin.as_ref().or(template.head.skin.as_ref()), &content.carried_skin) {
            (Some(reference), _) if template.skin_named(reference).is_some() => Files::new(),
            (Some(reference), Some(carried)) if carried.reference == *reference => carried.files.clone(),
            (Some(reference), _) if copies_skin => skins::copy(reference, &template)?,
            _ => Files::new(),
        };
        Ok(Unpacked { content, media, skin, layers: template.saved_layers().to_vec(), extras })
    }
}

/// A character may replace any file but one of a newer program, or a part of a template. True if the file is damaged.
fn check_replaceable(path: &Path) -> Loaded<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let (name, bytes) = (path.display().to_string(), read_file(path)?);
    if Layer::holding(path).is_some() || pack::is_named(path) {
        return Err(
            Diagnostic::error(&Location::file(name), "this file is a part of a template").hint("choose another name")
        );
    }
    let json = unpacked::split(&name, &bytes)
        .and_then(|(name, content, _)| parse_source(&Arc::new(Source::new(name, decode(&content))), &mut Vec::new()));
    match json {
        Ok(json) => check_format(&json).map(|()| read::<Content>(&json, &mut Vec::new()).is_err()),
        Err(_) => Ok(!bytes.is_empty()),
    }
}

/// How a file at `path` names its template.
fn reference(old: &Sourced<String>, layers: &[Layer], path: &Path, is_sheet: bool) -> Loaded<String> {
    let finds = |same: &dyn Fn(&Layer, &Layer) -> bool| {
        let found = Layer::chain(old, Some(folder_of(path))).unwrap_or_default();
        found.len() == layers.len() && found.iter().zip(layers).all(|(a, b)| same(a, b))
    };
    Ok(match layers.last().map(|top| &top.origin) {
        Some(Origin::Folder(folder)) if !finds(&|found, layer| found.is_at(&layer.origin)) => {
            reference_from(folder_of(path), folder)
        }
        Some(Origin::Bundled(_)) if !is_sheet && !finds(&|found, layer| found.files == layer.files) => {
            unbundle(layers, path)?
        }
        _ => old.value.clone(),
    })
}

/// JSON cannot hold the template that came inside a `.sheet`, so it is put in folders beside the file.
fn unbundle(layers: &[Layer], path: &Path) -> Loaded<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut base: Option<String> = None;
    for layer in layers {
        if let Origin::Shipped(_) = layer.origin {
            continue;
        }
        let mut layer = layer.clone();
        base.iter().try_for_each(|base| layer.extend(&format!("../{base}")))?;
        let fits = |name: &String| {
            let folder = folder_of(path).join(name);
            !folder.exists() || Layer::from_folder(&folder).is_ok_and(|found| found.files == layer.files)
        };
        let name = (1..).map(|number| format!("{stem}-template-{number}")).find(fits).unwrap_or_default();
        layer.write_to(&folder_of(path).join(&name), &Files::new())?;
        base = Some(name);
    }
    Ok(format!("./{}", base.unwrap_or_default()))
}
