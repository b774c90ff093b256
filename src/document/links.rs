//! The files beside a character that it names: its pictures, and the sheets that its linked rows stand for.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::Document;
use crate::{
    bundle::{Character, Loaded, Origin, Reach, folder_of, has_extension},
    engine::State,
    formula::{Fault, RowId, Value},
    model::{Diagnostic, FieldKind, Location},
};

impl Document {
    /// Opens what a template's test or scenario names. Its links reach no further than that does.
    pub fn open_within(path: &Path, reach: &Reach) -> Loaded<Self> {
        let mut document = Self::open_alone(path)?;
        if *reach != Reach::Anywhere {
            document.reach = reach.clone();
        }
        if let (Reach::Within(folder), None) = (reach, &document.path) {
            document.folder.clone_from(folder);
        }
        document.read_links();
        Ok(document)
    }

    fn has_copied_template(&self) -> bool {
        self.template().layers.iter().any(|layer| matches!(layer.origin, Origin::Bundled(_)))
    }

    /// Takes in what lies beside a character that has just been read from this file.
    pub(super) fn look_beside(&mut self, path: &Path) {
        let is_bundle = self.has_copied_template() || has_extension(path, "sheet");
        if is_bundle {
            self.reach = Reach::Within(folder_of(path).to_owned());
        }
        self.gather_media(path, is_bundle);
    }

    /// A hand-written character names its pictures by their files; from now on they are kept with it.
    fn gather_media(&mut self, path: &Path, is_bundle: bool) {
        let program = self.state.program().clone();
        let hint = if is_bundle { "attach it again" } else { "put it in the character's folder, or attach it again" };
        for place in self.state.places_of(&[FieldKind::Media]) {
            let Some(Value::Text(name)) = self.state.stored(place).filter(|name| name.truthy()).cloned() else {
                continue;
            };
            let beside = || if is_bundle { None } else { Character::file_beside(path, &name) };
            match self.state.media(&name).cloned().or_else(beside) {
                Some(bytes) => self.state.supply_media(&name, bytes),
                None => {
                    let cause = format!("{}: the file `{name}` is missing", program[place.field].id);
                    self.load_problems.push(Diagnostic::warning(&Location::file(path.display()), cause).hint(hint));
                }
            }
        }
    }

    /// The rows that stand for other sheets, each with its file, whether or not that may be read unasked.
    pub fn links(&self) -> Vec<(RowId, PathBuf)> {
        let path = |(row, name)| Some((row, Reach::Anywhere.find(&self.folder, name).ok()?));
        named_sheets(&self.state).filter_map(path).collect()
    }

    pub(super) fn links_of(&self, state: &State) -> Vec<(RowId, Loaded<PathBuf>)> {
        let hint = "open it in another tab, or move it into that folder";
        // What is recovered from an autosave was not opened from its file.
        let reach = match self.reach {
            Reach::Anywhere if self.has_copied_template() => &Reach::Within(self.folder.clone()),
            _ => &self.reach,
        };
        let find = |name| reach.find(&self.folder, name).map_err(|problem| problem.hint(hint));
        named_sheets(state).map(|(row, name)| (row, find(name))).collect()
    }

    /// Fills linked rows from their files. Those sheets' own links are left blank, so two may name each other.
    pub fn read_links(&mut self) {
        Self::fill_links(self.links_of(&self.state), &mut self.state);
    }

    /// Each file is opened once, however many rows name it and however they spell it.
    pub(super) fn fill_links(links: Vec<(RowId, Loaded<PathBuf>)>, state: &mut State) {
        let mut files = BTreeMap::new();
        for (row, path) in links {
            match path {
                Ok(path) => {
                    let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
                    files.entry(real).or_insert((path, Vec::new())).1.push(row);
                }
                Err(problem) => state.link(row, Err(&Fault::new(problem.to_string()))),
            }
        }
        for (path, rows) in files.into_values() {
            let other = Self::open_alone(&path).map_err(|problem| Fault::new(problem.to_string()));
            rows.into_iter().for_each(|row| state.link(row, other.as_ref().map(Self::state)));
        }
    }

    /// Fills a linked row from a sheet that is open, and may be ahead of its file.
    pub fn link(&mut self, row: RowId, other: &State) {
        self.state.link(row, Ok(other));
    }
}

fn named_sheets(state: &State) -> impl Iterator<Item = (RowId, &str)> {
    let program = state.program();
    let rows = program.ids().filter(|&list| program[list].linked).flat_map(|list| state.rows(list));
    rows.filter_map(|row| Some((row, state.row(row).sheet?)))
}
