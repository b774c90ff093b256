//! What a character's file holds, whether it is a `.json` or a `.sheet`, before its template is looked for.

use std::mem::take;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{
    FileKind, Layer, Loaded, Origin, archive,
    extent::{check_json, check_json_size},
    layer::Files,
    read,
};
use crate::model::{Content, Diagnostic, Json, Location, Sourced};

const CONTENT: &str = "content.json";
const MEDIA: &str = "media/";
const SKIN: &str = "skin/";
pub(super) const LAYERS: &str = "layers/";

#[derive(Clone, Debug)]
pub(super) struct Unpacked {
    pub content: Content,
    pub media: Files,
    /// The copy of a custom skin.
    pub skin: Files,
    /// The copies of its template, the most basic first.
    pub layers: Vec<Layer>,
    pub extras: Files,
}

impl Unpacked {
    /// Reads either kind of file, whatever its name says.
    pub fn read(name: &str, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Loaded<Self> {
        let (name_of_content, content, files) = split(name, bytes)?;
        Self::from_json(name, &FileKind::Character.parse(&name_of_content, &content, warnings)?, files, warnings)
    }

    pub fn from_json(name: &str, json: &Json, mut files: Files, warnings: &mut Vec<Diagnostic>) -> Loaded<Self> {
        if json.get("template").is_none() {
            return Err(Diagnostic::error(
                &Location::file(name),
                "this is not a Sheetwright character: it names no template",
            )
            .hint(r#"a character starts like {"format": 1, "template": "my-game", "values": {}}"#));
        }
        let mut content: Content = read(json, warnings)?;
        let mut media = take_folder(&mut files, MEDIA);
        media.extend(decoded(take(&mut content.media))?);
        let mut skin = take_folder(&mut files, SKIN);
        skin.extend(decoded(take(&mut content.skin_files))?);
        Ok(Self { content, media, skin, layers: take_layers(name, &mut files), extras: files })
    }

    pub fn into_sheet(self, name: &str) -> Loaded<Vec<u8>> {
        let mut files = self.extras;
        files.insert(CONTENT.to_owned(), text_of(name, &self.content)?.into());
        files.extend(self.media.into_iter().map(|(name, bytes)| (format!("{MEDIA}{name}"), bytes)));
        files.extend(self.skin.into_iter().map(|(name, bytes)| (format!("{SKIN}{name}"), bytes)));
        for (number, layer) in (1..).zip(self.layers) {
            files.extend(layer.files.into_iter().map(|(name, bytes)| (format!("{LAYERS}{number}/{name}"), bytes)));
        }
        archive::pack(name, &files)
    }

    pub fn into_json(mut self, name: &str) -> Loaded<Vec<u8>> {
        let encoded = |(name, bytes)| (name, BASE64_STANDARD.encode(bytes).into());
        self.content.media = self.media.into_iter().map(encoded).collect();
        self.content.skin_files = self.skin.into_iter().map(encoded).collect();
        text_of(name, &self.content)
    }
}

/// What could not be opened again must not replace a file that can.
fn text_of(name: &str, content: &Content) -> Loaded<Vec<u8>> {
    let bytes = Json::of(content).to_text().into_bytes();
    check_json(name, [&*bytes].into_iter()).map(|()| bytes)
}

/// What messages call the content, its bytes, and the other files.
pub(super) fn split(name: &str, bytes: &[u8]) -> Loaded<(String, Vec<u8>, Files)> {
    if !archive::is_zip(bytes) {
        check_json_size(name, bytes.len())?;
        return Ok((name.to_owned(), bytes.to_vec(), Files::new()));
    }
    let mut files = unwrapped(archive::unpack(name, bytes)?);
    let none = || Diagnostic::error(&Location::file(name), format!("this zip has no {CONTENT}, so it is no sheet"));
    let (name, content) = (format!("{name}/{CONTENT}"), files.remove(CONTENT).ok_or_else(none)?);
    check_json_size(&name, content.len())?;
    Ok((name, content.to_vec(), files))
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
        let mut files = take_folder(files, &format!("{LAYERS}{number}/"));
        files.retain(|file, _| super::reach::is_visible(file));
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
