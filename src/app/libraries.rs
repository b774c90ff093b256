//! Loading a user's library files into a character, and taking them out again.

use std::path::Path;

use super::{App, files::file_name, panes::SidePage, prompt::Prompt, tab::TabId};
use crate::{
    bundle::{LibraryFile, Loaded, has_extension, parse_json, read_file},
    engine::Edit,
    model::{Diagnostic, Location},
};

impl App {
    /// A library goes into the character in front; another layer is offered to it; anything else is opened.
    pub(super) fn take_dropped(&mut self, path: &Path) {
        match (is_library(path), self.active) {
            _ if crate::import::table::Table::is_at(path) => self.map_file(path),
            (false, _) if self.import_recognised(path) || self.offer_layer(path) => {}
            (false, _) => self.open(path),
            (true, Some(tab)) => self.load_library(tab, path),
            (true, None) => {
                let problem = Diagnostic::error(&Location::file(path.display()), "a library is kept with a character");
                let problem = problem.hint("open or make a character, then drop the file again");
                self.prompts.push_back(Prompt::Problems(format!("{} is a library", file_name(path)), vec![problem]));
            }
        }
    }

    pub(super) fn load_library(&mut self, id: TabId, path: &Path) {
        let (title, problems) = match self.try_library(id, path) {
            Ok(flaws) => ("was loaded, with flaws", flaws),
            Err(_) if self.import_recognised(path) => return,
            Err(problem) => ("cannot be loaded", vec![problem]),
        };
        if !problems.is_empty() {
            self.prompts.push_back(Prompt::Problems(format!("{} {title}", file_name(path)), problems));
        }
    }

    /// Returns what is wrong in entries of a library that could be loaded.
    fn try_library(&mut self, id: TabId, path: &Path) -> Loaded<Vec<Diagnostic>> {
        let library = LibraryFile::new(&path.display().to_string(), read_file(path)?)?;
        let name = library.name.clone();
        let Some(tab) = self.tab_mut(id) else { return Ok(Vec::new()) };
        tab.settle();
        let is_known = tab.document.state().libraries().any(|known| crate::formula::same_text(known, &name));
        tab.document
            .apply(Edit::AddLibrary(library))
            .map_err(|refusal| refusal.placed(&Location::file(path.display())))?;
        tab.report(format!("{} the library {name}", if is_known { "Replaced" } else { "Loaded" }));
        tab.leave_print();
        (tab.side_page, tab.library.shows_files) = (SidePage::Library, true);
        let flaws = tab.document.state().library_problems(&name).into_iter().cloned().collect();
        self.settings.side_open = true;
        Ok(flaws)
    }

    pub(super) fn remove_library(&mut self, name: String) {
        if let Some(tab) = self.current_mut() {
            tab.settle();
            tab.apply(Edit::RemoveLibrary(name));
        }
    }
}

/// A character names its template; a library has `rows` or `packages` instead.
fn is_library(path: &Path) -> bool {
    let is_json = has_extension(path, "json");
    let json = is_json.then(|| parse_json("", &read_file(path).ok()?, &mut Vec::new()).ok()).flatten();
    json.is_some_and(|json| {
        json.member("template").is_none() && json.member("rows").or(json.member("packages")).is_some()
    })
}
