//! An open sheet: its state, its history, and the file it is saved in.

mod adapt;
mod autosaver;
mod company;
mod describe;
mod history;
mod links;
mod lock;
mod problems;
mod recovery;
mod reload;
pub(crate) mod restructure;
mod saving;
mod swap;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use adapt::adapted;
pub(crate) use autosaver::{Autosaver, Job};
pub(crate) use company::Seat;
pub(crate) use history::Change;
use history::History;
pub(crate) use recovery::Snapshot;
pub(crate) use saving::SaveFault;
pub(crate) use swap::{Difference, Swap};

use crate::{
    bundle::{Character, Folders, Loaded, Media, Reach, Stamp, Template, folder_of, read_file},
    engine::{Edit, Program, Refusal, State, Undo},
    formula::{RowId, Value},
    model::Diagnostic,
    play::{Actions, Attempt, Progress, Request},
};

pub(crate) struct Document {
    state: State,
    /// Those of the state's program.
    actions: Arc<Actions>,
    history: History,
    path: Option<PathBuf>,
    /// Of what that file held when it was last read or written.
    stamp: Option<Stamp>,
    /// Where the files of linked rows are named from: the folder it was opened in.
    folder: PathBuf,
    /// Where those may lie.
    reach: Reach,
    folders: Folders,
    /// Why the files in those cannot be reloaded.
    broken: Option<Diagnostic>,
    /// Those of them in which an unsaved amendment overrides an edit made elsewhere.
    clashes: Vec<Diagnostic>,
    /// It was opened for its template, and its values are only for trying that out.
    is_design: bool,
    extras: Media,
    /// What was wrong in the character's own file when it was opened.
    load_problems: Vec<Diagnostic>,
    /// What the character holds that does not fit its template. `None` while all has fitted.
    misfits: Option<Vec<Diagnostic>>,
}

impl Document {
    /// Opens a character's file, or a blank character of the template with this id or in this folder.
    pub fn open(path: &Path) -> Loaded<Self> {
        Self::open_within(path, &Reach::Anywhere)
    }

    /// Opens a template's folder to work on the template itself.
    pub fn design(folder: &Path) -> Loaded<Self> {
        Ok(Self { is_design: true, ..Self::open(folder)? })
    }

    /// The folder that saving writes, if it has no need of a character's file.
    pub fn designed_folder(&self) -> Option<&Path> {
        self.template().layers.last().filter(|_| self.is_design && self.path.is_none())?.folder()
    }

    fn open_alone(path: &Path) -> Loaded<Self> {
        if !Character::is_file(path) {
            return Self::new(Character::blank(path)?, None);
        }
        let bytes = read_file(path)?;
        let character = Character::from_bytes(&path.display().to_string(), &bytes, Some(folder_of(path)))?;
        let mut document = Self { stamp: Some(Stamp::of(&bytes)), ..Self::new(character, Some(path.to_owned()))? };
        document.look_beside(path);
        Ok(document)
    }

    /// Opens a character that has no file, such as a shipped sample.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Loaded<Self> {
        Self::new(Character::from_bytes(name, bytes, None)?, None)
    }

    pub fn new(character: Character, path: Option<PathBuf>) -> Loaded<Self> {
        let Character { content, template, media, extras, warnings: load_problems } = character;
        let mut misfits = Vec::new();
        let program = Program::new(template.clone())?;
        program.check_extent(&content)?;
        let state = State::new(program.into(), content, media, &mut misfits);
        let folder = path.as_deref().map_or(Path::new("."), folder_of).to_owned();
        let actions = Actions::new(state.program()).into();
        let mut folders = Folders::default();
        folders.learn(&template, state.skin());
        Ok(Self {
            state,
            actions,
            folder,
            reach: Reach::Anywhere,
            history: History::default(),
            path,
            stamp: None,
            folders,
            broken: None,
            clashes: Vec::new(),
            is_design: false,
            extras,
            load_problems,
            misfits: Some(misfits).filter(|misfits| !misfits.is_empty()),
        })
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Keeps how the window shows the sheet for the next save. It is no step of the history.
    pub fn set_view(&mut self, view: crate::model::SavedView) {
        self.state.set_view(view);
    }

    pub fn template(&self) -> &Arc<Template> {
        &self.state.program().template
    }

    /// The file it was opened from or last saved to.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What the sheet is called: its `name` field, else its file, else its template.
    pub fn title(&self) -> String {
        let program = self.state.program();
        let name = program
            .find("name")
            .filter(|_| self.designed_folder().is_none())
            .map(|field| self.state.shown(field))
            .filter(|name| matches!(name, Value::Text(_)));
        let stem = || Some(self.path()?.file_stem()?.to_string_lossy().into_owned());
        name.map(|name| name.to_string()).or_else(stem).unwrap_or_else(|| program.template.head.name.clone())
    }

    pub fn actions(&self) -> &Arc<Actions> {
        &self.actions
    }

    /// Makes an edit as one step of the history, and starts no action. Returns the row that it added, if any.
    pub fn apply(&mut self, edit: Edit) -> Result<Option<RowId>, Refusal> {
        self.check_unlocked()?;
        let description = describe::Pending::before(&self.state, &edit);
        let undo = self.state.apply(edit)?;
        let added = undo.added_row();
        self.record(description, undo, added);
        Ok(added)
    }

    /// The same under a name of the caller's, for an edit of many parts.
    pub fn apply_as(&mut self, title: &str, edit: Edit) -> Result<(), Refusal> {
        self.check_unlocked()?;
        let undo = self.state.apply(edit)?;
        self.record(describe::Pending::Whole(title.to_owned()), undo, None);
        Ok(())
    }

    /// Lets the last step go on from the one before it, so that one undo takes back a run of small changes.
    pub fn join_last_steps(&mut self) {
        self.history.join_last();
    }

    /// Carries out what a player asks for as one step of the history, or comes back with a question.
    pub fn attempt(&mut self, attempt: &Attempt) -> Result<Progress, Refusal> {
        self.check_unlocked()?;
        let of_edit = match &attempt.request {
            Request::Edit(edit) => Some(describe::Pending::before(&self.state, edit)),
            _ => None,
        };
        let (progress, undo) = attempt.make(&mut self.state, &self.actions)?;
        if let Progress::Done(done) = &progress {
            self.record(of_edit.unwrap_or_else(|| describe::Pending::Whole(done.title.clone())), undo, done.added);
        }
        Ok(progress)
    }

    /// A wait that nobody asked for. It joins the last step of the history, so that undo can still reach past it.
    pub fn let_time_pass(&mut self, wait: &Attempt) -> Result<Vec<crate::play::Message>, Refusal> {
        self.check_unlocked()?;
        let (progress, undo) = wait.make(&mut self.state, &self.actions)?;
        if !undo.is_empty() {
            self.history.prolong("Time passes", undo);
        }
        Ok(if let Progress::Done(done) = progress { done.messages } else { Vec::new() })
    }

    /// What [`Self::attempt`] would come to, with nothing changed.
    pub fn rehearse(&self, attempt: &Attempt) -> Result<Progress, Refusal> {
        Ok(attempt.make(&mut self.state.clone(), &self.actions)?.0)
    }

    fn record(&mut self, description: describe::Pending, undo: Undo, added: Option<RowId>) {
        let added = added.filter(|_| !undo.swaps_program());
        if undo.swaps_program() || added.is_some_and(|row| self.state.row(row).sheet.is_some()) {
            self.read_links();
        }
        if !undo.is_empty() {
            self.history.record(description.after(&self.state, added), undo);
        }
        self.follow_program();
    }

    fn follow_program(&mut self) {
        self.folders.learn(&self.state.program().template, self.state.skin());
        let is_new = !self.actions.is_for(self.state.program());
        if is_new {
            self.actions = Actions::new(self.state.program()).into();
        }
        if is_new || self.misfits.is_some() {
            self.find_misfits();
        }
    }

    /// Takes the last step back, and says what it was.
    pub fn undo(&mut self) -> Option<String> {
        self.check_unlocked().ok()?;
        self.history.undo(&mut self.state).inspect(|_| self.follow_history())
    }

    pub fn redo(&mut self) -> Option<String> {
        self.check_unlocked().ok()?;
        self.history.redo(&mut self.state).inspect(|_| self.follow_history())
    }

    fn follow_history(&mut self) {
        self.catch_up();
        self.follow_program();
    }

    /// What [`Self::undo`] would take back.
    pub fn next_undo(&self) -> Option<&str> {
        self.history.next_undo()
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.history.next_redo()
    }

    /// All that has been done since it was opened, undoing included, oldest first.
    pub fn changes(&self) -> &[Change] {
        self.history.log()
    }

    /// Whether closing it now would lose work.
    pub fn is_unsaved(&self) -> bool {
        !self.history.is_at_save()
    }
}
