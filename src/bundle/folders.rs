//! What the folders of an open sheet's template hold, and the edits that others have made there since it was opened.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    FileKind, Layer, Loaded, Origin, Part, Template, decode,
    disk::{self, Staged},
    layer::Files,
    parse_json, reach, read, read_inside,
    reconcile::Versions,
    retype::retype,
    skins, versions,
};
use crate::model::{Diagnostic, Location, layout::LayoutFile, skin::SkinFile};

#[derive(Clone, Default)]
pub struct Folders {
    /// Each as it was last read or written.
    known: Vec<Layer>,
    /// Oldest first. They are kept because undoing goes back to templates that have not seen them.
    edits: Vec<OutsideEdit>,
    /// The skin in use, with its files if it lies in a folder of its own.
    skin: Option<(String, Files)>,
}

#[derive(Clone)]
struct OutsideEdit {
    origin: Origin,
    before: Files,
    after: Files,
    /// What the sheet had at the time.
    unsaved: Files,
}

/// What has changed on disk.
pub struct News {
    pub folders: Folders,
    pub files: Vec<String>,
}

impl Folders {
    /// Notes what the sheet has just read: folders that it did not use before, and another skin.
    pub fn learn(&mut self, template: &Template, skin: Option<&str>) {
        for layer in template.layers.iter().filter(|layer| layer.folder().is_some()) {
            if self.find(layer).is_none() {
                self.known.push(layer.clone());
            }
        }
        if self.skin.as_ref().map(|(known, _)| &**known) != skin {
            self.skin = skin.map(|skin| (skin.to_owned(), outside_skin(skin, template).unwrap_or_default()));
        }
    }

    fn find(&self, layer: &Layer) -> Option<usize> {
        let same = self.known.iter().position(|known| known.origin == layer.origin);
        same.or_else(|| self.known.iter().position(|known| known.is_at(&layer.origin)))
    }

    pub fn edit_count(&self) -> usize {
        self.edits.len()
    }

    /// Those in which a change may concern the sheet.
    pub fn watched(&self, template: &Template) -> Vec<PathBuf> {
        let skin = self.skin.as_ref().and_then(|(skin, _)| skins::find(skin, Some(template)));
        template.layers.iter().filter_map(Layer::folder).map(Path::to_owned).chain(skin).collect()
    }

    /// The layer that takes amendments, if it has a folder, and the index of what that holds.
    fn top<'a>(&self, template: &'a Template) -> Option<(&'a Layer, usize)> {
        let top = template.saved_layers().last()?;
        Some((top, self.find(top)?))
    }

    pub fn has_unsaved(&self, template: &Template) -> bool {
        self.top(template).is_some_and(|(top, known)| top.files != self.known[known].files)
    }

    /// Writes the template's amendments to its own folder, if it has one.
    pub fn save(&mut self, template: &Template) -> Loaded<()> {
        let Some((top, known)) = self.top(template) else { return Ok(()) };
        let (Some(folder), known) = (top.folder(), &mut self.known[known].files) else { return Ok(()) };
        for name in differing(&top.files, known) {
            // Another sheet or an editor may have written it meanwhile, and their work must not be lost.
            let on_disk = read_inside(folder, name).ok().map(Arc::<[u8]>::from);
            if on_disk.is_some() && ![known.get(name), top.files.get(name)].contains(&on_disk.as_ref()) {
                let at = Location::file(top.file_name(name));
                return Err(Diagnostic::error(&at, "it has changed since this sheet read it, and was left as it is")
                    .hint("mend any fault in it, so that the window can reload it, and save again"));
            }
        }
        if top.files != *known {
            // No version is worth failing a save for.
            let _ = versions::keep_template(folder, known);
            top.write_to(folder, known)?;
            known.clone_from(&top.files);
            let _ = versions::keep_template(folder, known);
        }
        Ok(())
    }

    /// What the folder that takes the template's amendments held when it was last read or written.
    pub fn saved_files(&self, template: &Template) -> Option<&Files> {
        self.top(template).map(|(_, known)| &self.known[known].files)
    }

    /// For a template that comes back with amendments: says which files they were made on.
    pub fn assume_saved(&mut self, template: &Template, files: Files) {
        self.top(template).into_iter().for_each(|(_, known)| self.known[known].files.clone_from(&files));
    }

    /// Reads the template's folders and the skin again. `None` if they hold what they did.
    pub fn news(&self, template: &Template) -> Loaded<Option<News>> {
        let mut news = News { folders: self.clone(), files: Vec::new() };
        for layer in &template.layers {
            let Some((folder, index)) = layer.folder().zip(self.find(layer)) else { continue };
            let (before, mut now) = (self.known[index].files.clone(), Layer::from_folder(folder)?);
            // A picture that nothing names just now has not been deleted.
            for name in before.keys().filter(|name| !now.files.contains_key(*name)).collect::<Vec<_>>() {
                now.files.extend(read_inside(folder, name).ok().map(|bytes| (name.clone(), bytes.into())));
            }
            for name in differing(&before, &now.files) {
                check_file(&now, name)?;
                news.files.push(name.clone());
            }
            if before != now.files {
                let (origin, after, unsaved) = (layer.origin.clone(), now.files.clone(), layer.files.clone());
                news.folders.edits.push(OutsideEdit { origin, before, after, unsaved });
                news.folders.known[index] = now;
            }
        }
        if let Some((skin, known)) = &mut news.folders.skin {
            let now = outside_skin(skin, template)?;
            if let Some(style) = now.get(skins::STYLE_FILE).filter(|_| now != *known) {
                let name = skins::without_style_file(Path::new(skin)).join(skins::STYLE_FILE).display().to_string();
                read::<SkinFile>(&FileKind::Skin.parse(&name, style, &mut Vec::new())?, &mut Vec::new())?;
                news.files.push(name);
                *known = now;
            }
        }
        Ok((!news.files.is_empty()).then_some(news))
    }

    /// The template as its folders hold it.
    pub fn as_saved(&self, template: &Template) -> Loaded<Template> {
        let saved = |layer: &Layer| self.find(layer).map_or(layer, |known| &self.known[known]).clone();
        Template::new(template.layers.iter().map(saved).collect())
    }

    /// The template after the edits that it has not `seen`, and the files in which amendments overrode some of them.
    pub fn catch_up(&self, template: &Template, seen: usize) -> Loaded<(Template, Vec<String>)> {
        let (mut layers, mut clashes) = (template.layers.clone(), Vec::new());
        for edit in &self.edits[seen..] {
            let Some(index) = layers.iter().position(|layer| layer.is_at(&edit.origin)) else { continue };
            let base = layers[index].head(&mut Vec::new())?.extends;
            edit.apply(&mut layers[index], &mut clashes)?;
            if layers[index].head(&mut Vec::new())?.extends != base {
                let chain = layers[index].clone().with_bases()?;
                layers.splice(..=index, chain);
            }
        }
        let new = Template::new(layers)?;
        for (_, layout) in new.layouts.iter().filter(|(name, layout)| template.layouts.get(*name) != Some(layout)) {
            read::<LayoutFile>(layout, &mut Vec::new())?;
        }
        Ok((new, clashes))
    }
}

impl OutsideEdit {
    fn apply(&self, layer: &mut Layer, clashes: &mut Vec<String>) -> Loaded<()> {
        for name in differing(&self.before, &self.after) {
            let all = [&self.before, &self.after, &layer.files, &self.unsaved].map(|files| files.get(name).cloned());
            let (file, mut clashed) = (layer.file_name(name), false);
            let parsed = all.each_ref().map(|bytes| parse_json(&file, bytes.as_ref()?, &mut Vec::new()).ok());
            let [base, theirs, ours, unsaved] = parsed.each_ref().map(Option::as_ref);
            let [before, after, own, was_own] = all;
            let bytes = match after.as_ref().zip(theirs).zip(ours) {
                _ if own == before || own == after => after,
                // Their text is the one retyped, as only they can have changed its comments.
                Some(((text, old), _)) => {
                    let new = Versions { base, theirs, ours, unsaved }.reconcile(&mut clashed).unwrap_or_default();
                    let text = retype(&decode(text), old, &new)
                        .map_err(|error| Diagnostic::error(&Location::file(&file), error.to_string()))?;
                    Some(text.into_bytes().into())
                }
                None => {
                    clashed = own == was_own;
                    if clashed { own } else { after }
                }
            };
            layer.put_file(name, bytes);
            clashes.extend(clashed.then_some(file));
        }
        Ok(())
    }
}

impl Layer {
    /// Makes a folder that holds `old` hold this layer.
    pub(super) fn write_to(&self, folder: &Path, old: &Files) -> Loaded<()> {
        // A character's house rules may come from anyone, and name their own files.
        let is_safe = |name: &str| reach::is_visible(name) && reach::lies_inside(folder, &folder.join(name));
        if let Some(name) = self.files.keys().find(|name| !is_safe(name)) {
            let error = Diagnostic::error(&Location::file(self.name()), format!("`{name}` leads out of the template"));
            return Err(error.hint("take it out of the character's `house_rules`"));
        }
        // All are on the disk before the first is replaced, so that a full one leaves the template as it was.
        let (mut staged, mut gone) = (Vec::new(), Vec::new());
        for name in differing(&self.files, old) {
            let path = folder.join(name);
            match self.files.get(name) {
                Some(bytes) => {
                    disk::make_folders_for(&path)?;
                    disk::sweep(disk::folder_of(&path));
                    staged.push(Staged::new(&path, bytes)?);
                }
                None => gone.extend(path.exists().then_some(path)),
            }
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        gone.iter().try_for_each(|path| fs::remove_file(path).map_err(|error| disk::io_error(path, "remove", &error)))
    }
}

fn differing<'a>(a: &'a Files, b: &'a Files) -> BTreeSet<&'a String> {
    a.keys().chain(b.keys()).filter(|name| a.get(*name) != b.get(*name)).collect()
}

/// A template opens in spite of a broken skin, but one that is running must not give up its good one.
fn check_file(layer: &Layer, file: &str) -> Loaded<()> {
    let Some(part) = Part::of_file(file) else { return Ok(()) };
    match (layer.json(file, &mut Vec::new())?, part) {
        (Some(json), Part::Skin(_)) => read::<SkinFile>(&json, &mut Vec::new()).map(drop),
        _ => Ok(()),
    }
}

fn outside_skin(reference: &str, template: &Template) -> Loaded<Files> {
    match template.skin_named(reference).is_none() {
        true => skins::copy(reference, template),
        false => Ok(Files::new()),
    }
}
