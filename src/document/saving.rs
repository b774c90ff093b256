//! Saving an open sheet, noticing that someone else has, and opening one whose template is not there.

use std::path::{Path, PathBuf};

use super::{Document, Swap};
use crate::{
    bundle::{Character, Loaded, Media, Stamp, Template, folder_of, read_file, real_path, reference_from, versions},
    engine::State,
    model::{Content, Diagnostic, Location},
};

#[derive(Debug)]
pub enum SaveFault {
    /// The file is no longer what was read or written, and was left as it is.
    ChangedElsewhere(PathBuf),
    Character(Diagnostic),
    /// The character was saved.
    Template(Diagnostic),
}

impl From<SaveFault> for Diagnostic {
    fn from(fault: SaveFault) -> Self {
        match fault {
            SaveFault::Character(problem) | SaveFault::Template(problem) => problem,
            SaveFault::ChangedElsewhere(path) => Self::error(
                &Location::file(path.display()),
                "someone else has changed this file, and it was left as it is",
            )
            .hint("save under another name"),
        }
    }
}

impl Document {
    /// Like [`Self::open`], but a character whose template is missing or broken opens on a stand-in.
    pub fn open_anyway(path: &Path) -> Loaded<Self> {
        Self::open(path).or_else(|problem| {
            let Some(bytes) = Character::is_file(path).then(|| read_file(path).ok()).flatten() else {
                return Err(problem);
            };
            let character =
                Character::on_stand_in(&path.display().to_string(), &bytes, Some(folder_of(path)), problem)?;
            Ok(Self { stamp: Some(Stamp::of(&bytes)), ..Self::new(character, Some(path.to_owned()))? })
        })
    }

    /// Opens what the file at `path` once held, or holds now, as a character that has no file.
    pub fn copy_of(path: &Path, bytes: &[u8]) -> Loaded<Self> {
        let (name, folder) = (path.display().to_string(), Some(folder_of(path)));
        let whole = Character::from_bytes(&name, bytes, folder).and_then(|whole| Self::new(whole, Some(path.into())));
        let stand_in = |problem| Self::new(Character::on_stand_in(&name, bytes, folder, problem)?, Some(path.into()));
        let mut document = whole.or_else(stand_in)?;
        document.look_beside(path);
        document.read_links();
        document.leave_file();
        Ok(document)
    }

    /// Why it is on a stand-in, if it is.
    pub fn template_problem(&self) -> Option<&Diagnostic> {
        Some(&self.template().stand_in.as_ref()?.problem)
    }

    /// Looks for its template again, and moves onto it as one step of the history.
    pub fn find_template(&mut self) -> Loaded<()> {
        let bytes = self.character(self.state.content()).into_sheet("")?;
        let found = Self::copy_of(self.path().unwrap_or(&self.folder.join(self.title())), &bytes)?;
        if let Some(problem) = found.template_problem() {
            return Err(problem.clone());
        }
        self.become_other(format!("Use {}", found.template().head.name), found.state);
        Ok(())
    }

    /// For work that no file holds yet: closing it asks first, and it is autosaved.
    pub fn mark_unsaved(&mut self) {
        self.history.mark_unsaved();
    }

    /// From now on it is unsaved work that belongs to no file.
    pub fn leave_file(&mut self) {
        (self.path, self.stamp) = (None, None);
        self.mark_unsaved();
    }

    fn character(&self, content: Content) -> Character {
        let (template, extras) = (self.template().clone(), self.extras.clone());
        Character { content, template, media: self.state.used_media(), extras, warnings: Vec::new() }
    }

    /// Saves as a `.sheet` or as JSON, by the file's name, and from then on belongs to that file.
    pub fn save(&mut self, path: &Path) -> Loaded<()> {
        Ok(self.try_save(path)?)
    }

    /// The same, for a caller that has a way on from each kind of failure.
    pub fn try_save(&mut self, path: &Path) -> Result<(), SaveFault> {
        if self.path().is_some_and(|own| real_path(own) == real_path(path)) && self.changed_file().is_some() {
            return Err(SaveFault::ChangedElsewhere(path.to_owned()));
        }
        let moved = |file: &str| match folder_of(path) == self.folder {
            true => file.to_owned(),
            false => reference_from(folder_of(path), &self.folder.join(file)),
        };
        let stamp = self.character(self.state.content_relinked(moved)).save(path).map_err(SaveFault::Character)?;
        (self.path, self.stamp) = (Some(path.to_owned()), Some(stamp));
        self.save_template().map_err(SaveFault::Template)?;
        self.history.mark_saved();
        Ok(())
    }

    /// What its file holds, if someone else has put that there. A file that is gone has nothing to lose.
    pub fn changed_file(&self) -> Option<Vec<u8>> {
        let bytes = read_file(self.path().filter(|path| path.is_file())?).ok()?;
        (Some(Stamp::of(&bytes)) != self.stamp).then_some(bytes)
    }

    /// Lets the next save replace these contents of its file, once they are safe among its versions.
    pub fn overrule(&mut self, theirs: &[u8]) -> Loaded<()> {
        self.path().map_or(Ok(()), versions::keep_file)?;
        self.stamp = Some(Stamp::of(theirs));
        Ok(())
    }

    /// Becomes what someone else has saved, as one step of the history. `swap` is from [`Self::preview_version`].
    pub fn give_way(&mut self, theirs: &[u8], swap: Swap) -> Loaded<()> {
        self.swap(swap)?;
        self.stamp = Some(Stamp::of(theirs));
        if !self.has_unsaved_template() {
            self.history.mark_saved();
        }
        Ok(())
    }

    /// Works out the sheet as these other contents of its file have it.
    pub fn preview_version(&self, title: String, bytes: &[u8]) -> Loaded<Swap> {
        let other = Self::copy_of(self.path().unwrap_or(&self.folder.join(self.title())), bytes)?;
        let (own, theirs) = (self.template(), other.template());
        // What is not saved of a template's folder is not the character's to take back.
        let template = match self.has_unsaved_template() && own.is_same_as(theirs) {
            true => theirs.moved_onto(own)?.into(),
            false => self.check_may_leave().map(|()| theirs.clone())?,
        };
        self.preview_on(title, template, other.state.content(), other.state.all_media().clone())
    }

    /// The folder that saving writes its template's changes to.
    pub fn template_folder(&self) -> Option<&Path> {
        self.template().saved_layers().last()?.folder()
    }

    /// Works out the sheet with these files in that folder. They are written there by the next save.
    pub fn preview_template_version(&self, title: String, files: Media) -> Loaded<Swap> {
        let mut layers = self.template().layers.clone();
        let top = self.template().saved_layers().len().saturating_sub(1);
        layers[top].files = files;
        self.preview_on(title, Template::new(layers)?.into(), self.state.content(), self.state.all_media().clone())
    }

    /// The other version of its `.sheet`'s template that this computer has.
    pub fn update(&self) -> Option<crate::bundle::Update> {
        self.template().update(self.state.template_reference(), &self.folder)
    }

    /// Whether it has amendments that its template's folder has not.
    pub fn has_unsaved_template(&self) -> bool {
        self.folders.has_unsaved(self.template())
    }

    /// Writes those alone.
    pub fn save_template(&mut self) -> Loaded<()> {
        self.folders.save(&self.state.program().template)?;
        self.clashes.clear();
        if self.designed_folder().is_some() {
            self.history.mark_saved();
        }
        Ok(())
    }

    /// How another sheet differs from this one.
    pub fn compare(&self, other: &State) -> Swap {
        Swap::between(String::new(), &self.state, other.clone(), Vec::new())
    }
}
