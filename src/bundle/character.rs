//! Opening and saving a character with its template and media, as `.json` or as a `.sheet`.

use std::{fs, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{
    Layer, Loaded, Origin, Template, archive, decode,
    disk::{self, folder_of, reference_from},
    layer::{Files, HEAD},
    pack,
    parse::check_format,
    parse_json, parse_source, read, read_file, skins, write_atomically,
};
use crate::model::{CarriedSkin, Content, Diagnostic, Json, Location, Source, Sourced};

/// Attached files by name.
pub type Media = Files;

const CONTENT: &str = "content.json";
const MEDIA: &str = "media/";
const SKIN: &str = "skin/";
pub(super) const LAYERS: &str = "layers/";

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

    pub fn open(path: &Path) -> Loaded<Self> {
        Self::from_bytes(&path.display().to_string(), &read_file(path)?, Some(folder_of(path)))
    }

    /// Reads either kind of file, whatever its name says. Paths in it start from `folder`.
    pub fn from_bytes(name: &str, bytes: &[u8], folder: Option<&Path>) -> Loaded<Self> {
        let mut warnings = Vec::new();
        let mut files = if archive::is_zip(bytes) { unwrapped(archive::unpack(name, bytes)?) } else { Files::new() };
        let json = match files.remove(CONTENT) {
            Some(content) => parse_json(&format!("{name}/{CONTENT}"), &content, &mut warnings)?,
            None if archive::is_zip(bytes) => {
                return Err(Diagnostic::error(
                    &Location::file(name),
                    format!("this zip has no {CONTENT}, so it is no sheet"),
                ));
            }
            None => parse_json(name, bytes, &mut warnings)?,
        };
        Self::from_parts(name, &json, files, folder, warnings)
    }

    /// A character that stands inside another file.
    pub fn from_json(name: &str, json: &Json, folder: Option<&Path>) -> Loaded<Self> {
        Self::from_parts(name, json, Files::new(), folder, Vec::new())
    }

    fn from_parts(
        name: &str,
        json: &Json,
        mut files: Files,
        folder: Option<&Path>,
        mut warnings: Vec<Diagnostic>,
    ) -> Loaded<Self> {
        if json.get("template").is_none() {
            return Err(Diagnostic::error(
                &Location::file(name),
                "this is not a Sheetwright character: it names no template",
            )
            .hint(r#"a character starts like {"format": 1, "template": "my-game", "values": {}}"#));
        }
        let mut content: Content = read(json, &mut warnings)?;

        let mut media = take_folder(&mut files, MEDIA);
        media.extend(decoded(std::mem::take(&mut content.media))?);
        let mut skin = take_folder(&mut files, SKIN);
        skin.extend(decoded(std::mem::take(&mut content.skin_files))?);
        let mut layers = take_layers(name, &mut files);
        if layers.is_empty() {
            layers = Layer::chain(&content.template, folder)?;
        }
        layers.extend(Layer::of_character(&content.house_rules)?);
        let template = Arc::new(Template::new(layers)?);
        let reference = content.skin.clone().or_else(|| template.head.skin.clone()).filter(|_| !skin.is_empty());
        content.carried_skin = reference.map(|reference| CarriedSkin { reference, files: skin }.into());
        Ok(Self { content, template, media, extras: files, warnings })
    }

    /// The files that a character's JSON holds.
    pub fn media_of(content: &Content) -> Loaded<Media> {
        decoded(content.media.clone())
    }

    /// A file that a hand-written character names, from its own folder or one inside it.
    pub fn file_beside(character: &Path, name: &str) -> Option<Arc<[u8]>> {
        let name = name.trim_start_matches("./");
        disk::stays_inside(name).then(|| fs::read(folder_of(character).join(name)).ok())?.map(Arc::from)
    }

    /// Saves as a `.sheet` if the name ends so, else as JSON.
    pub fn save(mut self, path: &Path) -> Loaded<()> {
        check_replaceable(path)?;
        let is_sheet = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sheet"));
        let layers = self.template.split_own().1;
        self.template.write_own(&mut self.content.house_rules)?;
        let skin = match (self.content.skin.as_ref().or(self.template.head.skin.as_ref()), &self.content.carried_skin) {
            (Some(reference), _) if self.template.skin_named(reference).is_some() => Files::new(),
            (Some(reference), Some(carried)) if carried.reference == *reference => carried.files.clone(),
            (Some(reference), _) if is_sheet => skins::copy(reference, &self.template)?,
            _ => Files::new(),
        };
        self.content.template = reference(&self.content.template, layers, path, is_sheet)?.into();

        let bytes = if is_sheet {
            let mut files = self.extras;
            files.insert(CONTENT.to_owned(), Json::of(&self.content).to_text().into_bytes().into());
            files.extend(self.media.into_iter().map(|(name, bytes)| (format!("{MEDIA}{name}"), bytes)));
            files.extend(skin.into_iter().map(|(name, bytes)| (format!("{SKIN}{name}"), bytes)));
            for (number, layer) in (1..).zip(layers) {
                files.extend(
                    layer.files.iter().map(|(name, bytes)| (format!("{LAYERS}{number}/{name}"), bytes.clone())),
                );
            }
            archive::pack(&path.display().to_string(), &files)?
        } else {
            let encoded = |(name, bytes)| (name, BASE64_STANDARD.encode(bytes).into());
            self.content.media = self.media.into_iter().map(encoded).collect();
            self.content.skin_files = skin.into_iter().map(encoded).collect();
            Json::of(&self.content).to_text().into_bytes()
        };
        write_atomically(path, &bytes)
    }
}

/// A character may replace any file but one of a newer program, or a part of a template.
fn check_replaceable(path: &Path) -> Loaded<()> {
    let Some(bytes) = path.is_file().then(|| fs::read(path).ok()).flatten() else { return Ok(()) };
    let name = path.display().to_string();
    if Layer::holding(path).is_some() || pack::is_named(path) {
        return Err(
            Diagnostic::error(&Location::file(name), "this file is a part of a template").hint("choose another name")
        );
    }
    let content = archive::unpack(&name, &bytes).ok().and_then(|files| unwrapped(files).remove(CONTENT));
    let source = Arc::new(Source::new(name, decode(content.as_deref().unwrap_or(&bytes))));
    parse_source(&source, &mut Vec::new()).map_or(Ok(()), |json| check_format(&json))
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
        for (file, bytes) in &layer.files {
            disk::write_with_folders(&folder_of(path).join(&name).join(file), bytes)?;
        }
        base = Some(name);
    }
    Ok(format!("./{}", base.unwrap_or_default()))
}

pub(super) fn decoded(files: impl IntoIterator<Item = (String, Sourced<String>)>) -> Loaded<Files> {
    let decode = |(name, text): (String, Sourced<String>)| {
        let damaged = |_| Diagnostic::error(&text.at, format!("the attached file `{name}` is not valid base 64"));
        let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(damaged)?;
        Ok((name, bytes.into()))
    };
    files.into_iter().map(decode).collect()
}

/// The copies of templates in a zip of this name, the most basic first.
pub(super) fn take_layers(name: &str, files: &mut Files) -> Vec<Layer> {
    let layer = |number: usize| {
        let files = take_folder(files, &format!("{LAYERS}{number}/"));
        (!files.is_empty()).then(|| Layer::new(Origin::Bundled(format!("{name}/{LAYERS}{number}")), files))
    };
    (1..).map_while(layer).collect()
}

fn take_folder(files: &mut Files, folder: &str) -> Files {
    let inside = files.extract_if(.., |name, _| name.starts_with(folder));
    inside.map(|(name, bytes)| (name[folder.len()..].to_owned(), bytes)).collect()
}

/// A sheet that was unpacked and zipped again by hand often has its folder around it.
fn unwrapped(mut files: Files) -> Files {
    let wrapper = files.keys().find_map(|name| name.strip_suffix(CONTENT).filter(|folder| folder.ends_with('/')));
    match wrapper.map(str::to_owned) {
        Some(folder) if !files.contains_key(CONTENT) => take_folder(&mut files, &folder),
        _ => files,
    }
}
