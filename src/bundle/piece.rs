//! One layer of a sheet on its own: taken from a template, a character or a lone file, and written as one.

use std::{fmt, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use indexmap::IndexMap;

use super::{
    Amendment, Layer, Loaded, Media, Part, Template,
    layer::Files,
    pack::own_skin_name,
    parse_json, read, read_file,
    skins::{self, STYLE_FILE},
    unpacked::decoded,
    write_atomically,
};
use crate::model::{Content, Diagnostic, HouseRules, Json, JsonPath, Location, Member, Sourced};

/// Says which layer a lone file is, so that it can be called anything.
const MARK: &str = "$layer";
/// A lone skin's pictures, in base 64.
const FILES: &str = "$files";

#[derive(Clone, Debug)]
pub enum Piece {
    /// A whole template, and what a character calls it.
    Template(Arc<Template>, String),
    /// Structure, rules, behaviour, library or a layout, merged.
    Part(Part, Json),
    /// Its name, and its style file and pictures. A shipped one has no files.
    Skin(String, Files),
    Content(Box<Content>, Media),
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Template(template, _) => write!(f, "template {}", template.head.name),
            Self::Part(part, _) => part.fmt(f),
            Self::Skin(name, _) => write!(f, "skin {name}"),
            Self::Content(..) => f.write_str("content"),
        }
    }
}

impl Piece {
    /// The layers of a sheet, but for its content.
    pub fn all_of(template: &Template, content: &Content) -> Vec<Self> {
        let layouts = template.layouts.keys().cloned().map(Part::Layout);
        let parts = [Part::Structure, Part::Rules, Part::Behaviour, Part::Library].into_iter().chain(layouts);
        let part = |part: Part| Self::Part(part.clone(), template.json(&part).clone());
        let mut pieces: Vec<_> = parts.filter(|part| !template.json(part).is_null()).map(part).collect();
        let used = content.skin.as_deref().or(template.head.skin.as_deref());
        let names = template.skins().into_iter().chain(used.filter(|used| template.skin_named(used).is_none()));
        pieces.extend(names.filter_map(|name| Self::skin(name, template, content)));
        pieces
    }

    /// `None` if it cannot be found.
    fn skin(name: &str, template: &Template, content: &Content) -> Option<Self> {
        if skins::shipped().any(|id| id.eq_ignore_ascii_case(name)) {
            return Some(Self::Skin(name.to_owned(), Files::new()));
        }
        if let Some(name) = template.skin_named(name) {
            let (folder, files) = (skins::path_in_template(name, ""), template.layers.iter().flat_map(|it| &it.files));
            let files = files.filter_map(|(file, bytes)| Some((file.strip_prefix(&folder)?.to_owned(), bytes.clone())));
            return Some(Self::Skin(name.to_owned(), files.collect()));
        }
        let carried = content.carried_skin.as_ref().filter(|carried| carried.reference == name);
        let files = carried.map(|carried| carried.files.clone()).or_else(|| skins::copy(name, template).ok())?;
        (!files.is_empty()).then(|| Self::Skin(own_skin_name(name), files))
    }

    /// The layer that a file or a skin's folder holds. `None` for what is a whole template or character.
    pub fn read(path: &Path) -> Loaded<Option<Self>> {
        let path = &if path.join(STYLE_FILE).is_file() { path.join(STYLE_FILE) } else { path.to_owned() };
        if !path.is_file() || Layer::holding(path).is_some() {
            return Ok(None);
        }
        let (name, bytes) = (path.display().to_string(), read_file(path)?);
        if super::archive::is_zip(&bytes) || super::pack::is_named(path) {
            return Ok(None);
        }
        let mut json = parse_json(&name, &bytes, &mut Vec::new())?;
        let (mark, files) = (json.take(&JsonPath::of(MARK)), json.take(&JsonPath::of(FILES)));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let kind = mark.as_ref().and_then(Json::as_text).or_else(|| guess(&json)).unwrap_or_default();
        let (kind, called) = kind.split_once(' ').map_or((kind, None), |(kind, name)| (kind, Some(name)));
        let part = match kind {
            "character" => return Ok(None),
            "structure" => Part::Structure,
            "rules" => Part::Rules,
            "behaviour" => Part::Behaviour,
            "library" => Part::Library,
            "layout" => Part::Layout(called.unwrap_or(&stem).to_owned()),
            "content" => {
                let mut content: Content = read(&json, &mut Vec::new())?;
                let media = decoded(std::mem::take(&mut content.media))?;
                return Ok(Some(Self::Content(content.into(), media)));
            }
            "skin" => {
                let packed: IndexMap<String, Sourced<String>> = read(&files.unwrap_or_default(), &mut Vec::new())?;
                let mut files = skins::pictures_in(super::folder_of(path), &json, &mut Default::default())?;
                files.extend(decoded(packed)?);
                files.insert(STYLE_FILE.to_owned(), json.to_text().into_bytes().into());
                let unnamed = if path.ends_with(STYLE_FILE) { &name } else { &*stem };
                return Ok(Some(Self::Skin(own_skin_name(called.unwrap_or(unnamed)), files)));
            }
            _ => {
                let hint = "a layer has `fields`, `formulas`, `actions`, `rows`, `children` or `styles`";
                return Err(Diagnostic::error(&Location::file(name), "this file is no layer of a sheet").hint(hint));
            }
        };
        Ok(Some(Self::Part(part, json)))
    }

    pub fn export(&self, path: &Path) -> Loaded<()> {
        if Layer::holding(path).is_some() {
            let problem = Diagnostic::error(&Location::file(path.display()), "this file is a part of a template");
            return Err(problem.hint("choose another name"));
        }
        let encoded = |(name, bytes): (&String, &Arc<[u8]>)| (name.clone(), BASE64_STANDARD.encode(bytes).into());
        let json = match self {
            Self::Template(template, _) => return template.pack(path),
            Self::Part(_, json) => json.clone(),
            Self::Skin(name, files) => {
                let mut files = if files.is_empty() { shipped_skin(name) } else { files.clone() };
                let mut json = parse_json(name, &files.remove(STYLE_FILE).unwrap_or_default(), &mut Vec::new())?;
                let pictures: IndexMap<String, Sourced<String>> = files.iter().map(encoded).collect();
                json.members_mut().extend((!files.is_empty()).then(|| Member::new(FILES, Json::of(&pictures))));
                json
            }
            Self::Content(content, media) => Json::of(&Content {
                media: media.iter().map(encoded).collect(),
                house_rules: HouseRules::default(),
                ..(**content).clone()
            }),
        };
        let marked = [&[Member::new(MARK, self.to_string().as_str().into())], json.members()].concat();
        write_atomically(path, Json::object(marked).to_text().as_bytes())
    }

    /// Whether loading it amends the template, rather than only the character.
    pub fn changes_template(&self) -> bool {
        matches!(self, Self::Part(..)) || matches!(self, Self::Skin(_, files) if !files.is_empty())
    }

    /// What puts it into a template.
    pub fn amendments(&self) -> Vec<Amendment> {
        let put = |part: Part, value| Amendment::Put { part, at: JsonPath::default(), value };
        match self {
            Self::Part(part, json) => vec![put(part.clone(), Some(json.clone()))],
            Self::Skin(name, files) => {
                let amendment = |(file, bytes): (&String, &Arc<[u8]>)| match &**file {
                    STYLE_FILE => put(Part::Skin(name.clone()), parse_json(file, bytes, &mut Vec::new()).ok()),
                    _ => Amendment::File { name: skins::path_in_template(name, file), bytes: Some(bytes.clone()) },
                };
                files.iter().map(amendment).collect()
            }
            Self::Template(..) | Self::Content(..) => Vec::new(),
        }
    }
}

/// The kind of a file that does not say, by its keys.
fn guess(json: &Json) -> Option<&'static str> {
    const KEYS: [(&str, &[&str]); 7] = [
        ("character", &["template"]),
        ("structure", &["fields"]),
        ("rules", &["formulas", "modifiers", "tables", "stacks"]),
        ("behaviour", &["actions", "situations", "dice", "autofill", "events", "clock"]),
        ("library", &["rows", "packages"]),
        ("layout", &["children"]),
        ("skin", &["styles", "colors", "fonts"]),
    ];
    KEYS.into_iter().find(|(_, keys)| keys.iter().any(|key| json.member(key).is_some())).map(|(kind, _)| kind)
}

fn shipped_skin(name: &str) -> Files {
    skins::SHIPPED.get_dir(name.to_ascii_lowercase()).map(super::shipped::files_in).unwrap_or_default()
}
