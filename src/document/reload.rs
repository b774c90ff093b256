//! Following the edits that others make to the files of an open sheet's template and skin.

use std::path::PathBuf;

use super::Document;
use crate::{
    bundle::{Folders, Loaded, Template},
    engine::{Program, State},
    model::{Diagnostic, Location},
};

impl Document {
    /// Those in which a change may call for [`Self::reload`].
    pub fn watched_folders(&self) -> Vec<PathBuf> {
        self.folders.watched(self.template())
    }

    /// Whether [`Self::reload`] would change the sheet, as far as the files alone can tell.
    pub fn is_behind_files(&self) -> bool {
        self.folders.news(self.template()).is_ok_and(|news| news.is_some())
    }

    /// Takes in what has changed on disk, and returns the names of those files. It is no step of the history.
    ///
    /// Amendments that are not saved yet stay. If a file is broken, so does all else, and [`Self::reload_problems`] says why.
    pub fn reload(&mut self) -> Vec<String> {
        self.broken = None;
        self.try_reload().map_err(|problem| self.broken = Some(problem)).unwrap_or_default()
    }

    fn try_reload(&mut self) -> Loaded<Vec<String>> {
        let Some(news) = self.folders.news(self.template())? else { return Ok(Vec::new()) };
        let (state, clashes) = self.caught_up(&news.folders)?;
        self.folders = news.folders;
        self.history.note(format!("Reload {}", news.files.join(", ")));
        self.clashes.retain(|known| !clashes.iter().any(|new| new.at.same_as(&known.at)));
        self.clashes.extend(clashes);
        self.take_in(state);
        Ok(news.files)
    }

    /// Why the files cannot be reloaded, and where saving would replace what somebody else wrote.
    pub fn reload_problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.broken.iter().chain(&self.clashes)
    }

    /// Undoing and redoing lead to the template of that time, which then takes in the later edits again.
    pub(super) fn catch_up(&mut self) {
        if self.history.edits_seen() == self.folders.edit_count() {
            return;
        }
        // If the edits do not fit the template of that time, the files as they are must do: they are the newer.
        let caught_up = self
            .caught_up(&self.folders)
            .or_else(|_| Ok((self.state_on(self.folders.as_saved(self.template())?)?, Vec::new())));
        match caught_up {
            Ok((state, clashes)) => {
                self.clashes = clashes;
                self.take_in(state);
            }
            Err(problem) => self.broken = Some(problem),
        }
    }

    fn caught_up(&self, folders: &Folders) -> Loaded<(State, Vec<Diagnostic>)> {
        let (template, clashes) = folders.catch_up(self.template(), self.history.edits_seen())?;
        let clash = |file: String| {
            let cause = "this file was edited elsewhere, in a place that you have changed too; yours counts for now";
            Diagnostic::warning(&Location::file(file), cause)
                .hint("save to keep your change, or undo it to take the other")
        };
        Ok((self.state_on(template)?, clashes.into_iter().map(clash).collect()))
    }

    fn state_on(&self, template: Template) -> Loaded<State> {
        let program = Program::new(template.into())?.into();
        Ok(State::new(program, self.state.content(), self.state.all_media().clone(), &mut Vec::new()))
    }

    fn take_in(&mut self, state: State) {
        self.history.take_in(self.state.become_other(state), self.folders.edit_count());
        self.read_links();
        self.follow_program();
    }
}
