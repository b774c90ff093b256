//! A template as one file: a zip of it and of all that it extends, but for what is shipped.

use std::path::Path;

use super::{
    Layer, Loaded, Origin, Template, archive, has_extension,
    installed::folder_name,
    layer::{Files, HEAD},
    read_file, shipped, skins,
    unpacked::{LAYERS, take_layers},
    write_atomically,
};
use crate::model::{Diagnostic, Location};

pub const EXTENSION: &str = "sheetpack";

pub fn is_named(path: &Path) -> bool {
    has_extension(path, EXTENSION)
}

/// The whole chain, the most basic first. Nothing in the file can lead to another on this computer.
pub fn read(path: &Path) -> Loaded<Vec<Layer>> {
    let name = path.display().to_string();
    let mut layers = take_layers(&name, &mut archive::unpack(&name, &read_file(path)?)?);
    if layers.is_empty() || layers.iter().any(|layer| !layer.files.contains_key(HEAD)) {
        let problem = Diagnostic::error(&Location::file(name), "this file holds no template");
        return Err(problem.hint("ask for it again; “Send as one file” makes it"));
    }
    layers.iter_mut().for_each(Layer::drop_strays);
    if let Some(base) = layers[0].head(&mut Vec::new())?.extends {
        if !shipped::has_template(base.trim()) {
            let cause = format!("it extends `{}`, which is neither in the file nor shipped", *base);
            return Err(Diagnostic::error(&base.at, cause).hint("it may need a newer Sheetwright"));
        }
        layers.splice(0..0, Layer::chain(&base, None)?);
    }
    Ok(layers)
}

impl Template {
    /// Whether there is more to it than what every Sheetwright has. A character's own house rules do not count.
    pub fn is_custom(&self) -> bool {
        self.saved_layers().iter().any(|layer| !matches!(layer.as_shipped().origin, Origin::Shipped(_)))
    }

    /// Writes it as one file, without the character's own house rules.
    pub fn pack(&self, path: &Path) -> Loaded<()> {
        let (mut layers, mut base) = (Vec::new(), None::<String>);
        for mut layer in self.saved_layers().iter().map(Layer::as_shipped) {
            if let Origin::Shipped(id) = layer.origin {
                base = Some(id);
                continue;
            }
            base.iter().try_for_each(|base| layer.extend(base))?;
            // In the file it has no folder to go by.
            if layer.head(&mut Vec::new())?.id.is_empty() {
                layer.set_in_head("id", &layer.folder_name()?)?;
            }
            self.take_in_skin(&mut layer)?;
            base = Some(format!("../{}", layer.folder_name()?));
            layers.push(layer);
        }
        if layers.is_empty() {
            let cause = format!("{} comes with Sheetwright, so there is nothing to send", self.head.name);
            return Err(Diagnostic::error(&Location::default(), cause).hint("save your changes as house rules first"));
        }
        let mut files = Files::new();
        for (number, layer) in (1..).zip(layers) {
            files.extend(layer.files.into_iter().map(|(name, bytes)| (format!("{LAYERS}{number}/{name}"), bytes)));
        }
        write_atomically(path, &archive::pack(&path.display().to_string(), &files)?)
    }

    /// A skin that the layer names, and that lies outside the template, goes along.
    fn take_in_skin(&self, layer: &mut Layer) -> Loaded<()> {
        let skin = layer.head(&mut Vec::new())?.skin.filter(|skin| self.skin_named(skin).is_none());
        let Some(skin) = skin else { return Ok(()) };
        let files = skins::copy(&skin, self)?;
        if files.is_empty() {
            return Ok(());
        }
        let name = own_skin_name(&skin);
        layer.files.extend(files.into_iter().map(|(file, bytes)| (skins::path_in_template(&name, &file), bytes)));
        layer.set_in_head("skin", &name)
    }
}

/// What a skin from elsewhere is called inside a template, where no shipped one may hide it.
pub(super) fn own_skin_name(reference: &str) -> String {
    let folder = skins::without_style_file(Path::new(reference)).file_name().unwrap_or_default();
    match folder_name(&folder.to_string_lossy()) {
        name if name.is_empty() || skins::shipped().any(|id| id == name) => format!("own-{name}"),
        name => name,
    }
}
