//! Opening, saving, exporting and attaching files, and the dialogs that name them.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, TryRecvError},
};

use super::{
    App,
    bulk::BulkFile,
    configure::FileFor,
    dialogs::{Answer, Filters, Question, Reply, Wanted},
    prompt::Prompt,
    selection::Bookmark,
    tab::{Tab, TabId},
};
use crate::{
    bundle::{Loaded, has_extension, pack, read_file, versions, write_atomically},
    document::{Document, SaveFault},
    engine::Edit,
    export::{self, Format},
    model::{Channel, Diagnostic, Location, RowSpec},
};

pub const ANY: (&str, &[&str]) = ("All files", &["*"]);
const OPENED: Filters = &[("Characters, templates and PDFs", &["sheet", "json", pack::EXTENSION, "pdf"]), ANY];
pub const CHARACTERS: Filters = &[("Characters", &["sheet", "json"]), ANY];
const IMPORTED: Filters = &[("Other programs' files", &["json", "csv", "tsv", "xlsx", "pdf"]), ANY];
const LIBRARIES: Filters = &[("Libraries", &["json"]), ANY];
const PICTURES: Filters = &[("Pictures", &["png", "jpg", "jpeg", "gif", "webp", "bmp"]), ANY];
const SAVED: Filters = &[("Sheet, with its template (.sheet)", &["sheet"]), ("Plain JSON (.json)", &["json"])];
const TEXT: Filters = &[("Text", &["txt"])];
const CONVERSIONS: Filters = &[("Conversions", &["json"]), ANY];
const PDF: Filters = &[("PDF", &["pdf"])];
const PNG: Filters = &[("PNG picture", &["png"])];
pub const CSV: Filters = &[("CSV table", &["csv"])];

/// Why a file's name is wanted.
#[derive(Clone)]
pub enum Purpose {
    Open,
    OpenTemplate,
    Import,
    /// The folder for the many characters of one imported file.
    SaveImported(std::rc::Rc<[crate::engine::State]>, Vec<Diagnostic>),
    Save(TabId, AfterSave),
    Export(TabId, Format),
    Attach(TabId, Bookmark),
    /// To write out the file that the sheet keeps under this name.
    Extract(TabId, String),
    Transcript(Channel),
    Simulation(super::sim::SimFile),
    Library(TabId),
    /// The background of the style rule with this selector.
    SkinPicture(TabId, String),
    Template(FileFor),
    OpenConversion,
    /// With a name to start from.
    SaveConversion(String),
    Bulk(BulkFile),
    Form(TabId, super::forms::FormFile),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterSave {
    Stay,
    Close,
    Quit,
}

pub struct OpenDialog {
    purpose: Purpose,
    question: Question,
    answer: Receiver<Answer>,
}

impl App {
    /// Opens a character's file or a template's folder; a file that is open already comes to the front.
    pub(super) fn open(&mut self, path: &Path) {
        if pack::is_named(path) {
            return self.offer_pack(path);
        }
        if crate::import::pdf::is_named(path) {
            return self.open_pdf(path);
        }
        if crate::sim::ScenarioFile::is_at(path) {
            return self.open_scenario(path);
        }
        // A bare word that names nothing on disk is a template's id.
        let path = if path.exists() { full(path) } else { path.to_owned() };
        if let Some(tab) = self.tab_of(&path) {
            return self.activate(Some(tab));
        }
        let document = match Document::open_anyway(&path) {
            Ok(document) => document,
            Err(_) if self.import_foreign(&path) => return,
            Err(problem) => return self.open_failed(&path, problem),
        };
        self.add_tab(Ok(document), &file_name(&path));
        if path.exists() {
            let _ = versions::keep_file(&path);
            self.settings.remember(&path);
        }
    }

    pub(super) fn open_sample(&mut self, name: &'static str, bytes: &[u8]) {
        let open = self.tabs.iter().find(|tab| tab.sample == Some(name) && tab.document.path().is_none());
        if let Some(tab) = open {
            self.activate(Some(tab.id));
        } else if let Some(tab) = self.add_tab(Document::from_bytes(name, bytes), name) {
            tab.sample = Some(name);
        }
    }

    pub(super) fn new_character(&mut self, template: &Path) {
        self.add_tab(Document::open(template), &file_name(template));
    }

    pub(super) fn add_tab(&mut self, document: Loaded<Document>, name: &str) -> Option<&mut Tab> {
        let document = document.map_err(|problem| self.fail(format!("{name} cannot be opened"), problem)).ok()?;
        self.settings.bottom_open |= document.file_problems().any(Diagnostic::is_error);
        self.tabs_opened += 1;
        let id = TabId(self.tabs_opened);
        self.activate(Some(id));
        self.tabs.push(Tab::new(id, document));
        self.tabs.last_mut()
    }

    pub(super) fn tab_of(&self, path: &Path) -> Option<TabId> {
        let path = full(path);
        self.tabs.iter().find(|tab| tab.document.path().is_some_and(|own| full(own) == path)).map(|tab| tab.id)
    }

    pub(super) fn fail(&mut self, title: String, problem: Diagnostic) {
        self.prompts.push_back(Prompt::Problems(title, vec![problem]));
    }

    /// Fills linked rows from the open sheets that they stand for, whenever any sheet has changed.
    pub(super) fn follow_links(&mut self) {
        let revisions = |tabs: &[Tab]| tabs.iter().map(|tab| (tab.id, tab.document.state().revision())).collect();
        let now: Vec<_> = revisions(&self.tabs);
        if now == self.linked_at {
            return;
        }
        for index in 0..self.tabs.len() {
            for (row, path) in self.tabs[index].document.links() {
                let other = self.tab_of(&path).and_then(|id| self.tabs.iter().position(|tab| tab.id == id));
                if let Some(Ok([tab, other])) = other.map(|other| self.tabs.get_disjoint_mut([index, other])) {
                    tab.document.link(row, other.document.state());
                }
            }
        }
        self.linked_at = revisions(&self.tabs);
    }

    pub(super) fn save(&mut self, tab: TabId, then: AfterSave) {
        if self.tab(tab).is_some_and(|tab| tab.document.designed_folder().is_some()) {
            if self.save_template(tab) {
                self.go_on(tab, then);
            }
            return;
        }
        match self.tab(tab).and_then(|tab| tab.document.path()).map(Path::to_owned) {
            Some(path) => self.use_path(Purpose::Save(tab, then), &path),
            None => self.ask(Purpose::Save(tab, then)),
        }
    }

    pub(super) fn ask(&mut self, purpose: Purpose) {
        if let Some(open) = &self.dialog {
            let cause = format!("the dialog “{}” is still open", open.question.title);
            let problem = Diagnostic::warning(&Location::default(), cause).hint("it may be behind this window");
            return self.fail("One dialog at a time".to_owned(), problem);
        }
        let (question, (reply, answer)) = (self.question(&purpose), Reply::channel(&self.ctx));
        self.dialogs.ask(question.clone(), reply);
        self.dialog = Some(OpenDialog { purpose, question, answer });
    }

    fn question(&self, purpose: &Purpose) -> Question {
        let document = self.current().map(|tab| &tab.document);
        let path = document.and_then(Document::path);
        let stem = path.and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into_owned());
        let stem = stem.or_else(|| document.map(|document| file_stem_for(&document.title()))).unwrap_or_default();
        let (title, wanted, filters) = match purpose {
            Purpose::Open => ("Open a character", Wanted::Files, OPENED),
            Purpose::OpenTemplate => ("Open a template's folder", Wanted::Folder, &[] as Filters),
            Purpose::Import => ("Import a file", Wanted::Files, IMPORTED),
            Purpose::SaveImported(..) => ("Save the characters in a folder", Wanted::Folder, &[] as Filters),
            Purpose::SkinPicture(..) => ("Choose a picture", Wanted::File, PICTURES),
            Purpose::Template(file) => file.question(),
            Purpose::Form(_, file) => file.question(),
            Purpose::Library(_) => ("Load a library", Wanted::Files, LIBRARIES),
            Purpose::Save(..) => ("Save the character", Wanted::NewFile(format!("{stem}.sheet")), SAVED),
            Purpose::OpenConversion | Purpose::Bulk(BulkFile::Conversion) => {
                ("Open a conversion", Wanted::File, CONVERSIONS)
            }
            Purpose::SaveConversion(name) => ("Save the conversion", Wanted::NewFile(name.clone()), CONVERSIONS),
            Purpose::Bulk(BulkFile::Input) => ("Add characters or a table", Wanted::Files, super::bulk::INPUTS),
            Purpose::Bulk(BulkFile::Folder) => ("Export into a folder", Wanted::Folder, &[] as Filters),
            Purpose::Export(_, format) | Purpose::Bulk(BulkFile::Output(format)) => {
                let stem = if matches!(purpose, Purpose::Bulk(_)) { "Sheets" } else { &stem };
                let name = Wanted::NewFile(format!("{stem}.{}", format.extension()));
                match *format {
                    Format::PDF => ("Export a PDF", name, PDF),
                    Format::PNG => ("Export a picture", name, PNG),
                    Format::Csv => ("Export a table", name, CSV),
                    Format::Markdown => ("Export Markdown", name, &[("Markdown", &["md"] as &[_])] as Filters),
                }
            }
            Purpose::Simulation(file) => self.simulation_question(*file),
            Purpose::Transcript(Channel::Output) => ("Save the output", Wanted::NewFile("Output.txt".into()), TEXT),
            Purpose::Transcript(Channel::Chat) => ("Save the chat", Wanted::NewFile("Chat.txt".into()), TEXT),
            Purpose::Extract(_, name) => ("Save a copy", Wanted::NewFile(file_stem_for(name)), &[ANY] as Filters),
            Purpose::Attach(_, place) => {
                let state = document.map(Document::state);
                match state.and_then(|state| Some(state.program()[place.find(state)?.field].linked)) {
                    Some(true) => ("Link a character", Wanted::File, CHARACTERS),
                    _ => ("Attach a file", Wanted::File, PICTURES),
                }
            }
        };
        let near = path.or(self.settings.recent.first().map(PathBuf::as_path));
        Question { title, wanted, filters, folder: near.and_then(Path::parent).map(Path::to_owned) }
    }

    pub(super) fn take_answer(&mut self) {
        let answer = match self.dialog.as_ref().map(|dialog| dialog.answer.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => answer.unwrap_or(Answer::Unavailable),
        };
        let Some(OpenDialog { purpose, question, .. }) = self.dialog.take() else { return };
        match answer {
            Answer::Paths(paths) => paths.into_iter().for_each(|path| self.take_path(purpose.clone(), path, true)),
            Answer::Unavailable => {
                let mut path = question.folder.or_else(std::env::home_dir).unwrap_or_default();
                path.push(if let Wanted::NewFile(name) = &question.wanted { name } else { "" });
                self.prompts.push_front(Prompt::TypePath(purpose, question.title, path.display().to_string()));
            }
        }
    }

    /// Gives a file to be written its extension, and asks before replacing one unless the dialog `has_asked`.
    pub(super) fn take_path(&mut self, purpose: Purpose, mut path: PathBuf, mut has_asked: bool) {
        let extensions: &[&str] = match purpose {
            Purpose::Save(..) => &["sheet", "json"],
            Purpose::Export(_, format) | Purpose::Bulk(BulkFile::Output(format)) => &[format.extension()],
            Purpose::SaveConversion(_) => &["json"],
            Purpose::Transcript(_) => &["txt"],
            Purpose::Form(_, super::forms::FormFile::SaveConversion) => &["json"],
            Purpose::Simulation(file) if let Some(extensions) = file.extensions() => extensions,
            Purpose::Extract(..) => &[],
            Purpose::Template(ref file) if !file.extensions().is_empty() => file.extensions(),
            _ => return self.use_path(purpose, &path),
        };
        if !extensions.is_empty() && !extensions.iter().any(|known| has_extension(&path, known)) {
            has_asked &= !path.add_extension(extensions[0]);
        }
        if path.is_file() && !has_asked {
            self.prompts.push_back(Prompt::Replace(purpose, path));
        } else {
            self.use_path(purpose, &path);
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: &Path) {
        let name = file_name(path);
        match purpose {
            Purpose::Open | Purpose::OpenTemplate => self.open(path),
            Purpose::Import => self.take_dropped(path),
            Purpose::SaveImported(states, log) => self.save_imported(&states, log, path),
            Purpose::SkinPicture(id, rule) => {
                let picture = super::configure::Restyling::Picture { rule, file: path.to_owned() };
                self.restyle(Some(id), &format!("Put {name} in the skin"), picture);
            }
            Purpose::Template(file) => self.use_template_path(file, path),
            Purpose::OpenConversion => self.open_conversion(path),
            Purpose::SaveConversion(_) => self.save_conversion(path),
            Purpose::Bulk(file) => self.use_bulk_path(file, path),
            Purpose::Form(id, file) => self.use_form_path(id, file, path),
            Purpose::Library(id) => self.load_library(id, path),
            Purpose::Save(id, then) => match self.write(id, path) {
                Ok(true) => self.go_on(id, then),
                Ok(false) => {}
                Err(fault) => self.save_failed(id, then, path, fault),
            },
            Purpose::Export(id, format) => {
                let options = self.tab(id).map(|tab| tab.print_options(&self.settings)).unwrap_or_default();
                match self.tab_mut(id).map(|tab| export_tab(tab, format, path, &options)) {
                    Some(Err(problem)) => self.fail(format!("{name} could not be exported"), problem),
                    Some(Ok(warnings)) if !warnings.is_empty() => {
                        self.prompts.push_back(Prompt::Problems(format!("{name} was exported, with flaws"), warnings));
                    }
                    _ => {}
                }
            }
            Purpose::Simulation(file) => self.use_simulation_path(file, path),
            Purpose::Transcript(channel) => {
                match write_atomically(path, self.transcripts.of(channel).text().as_bytes()) {
                    Ok(()) => self.current_mut().into_iter().for_each(|tab| tab.report(format!("Saved {name}"))),
                    Err(problem) => self.fail(format!("{name} could not be saved"), problem),
                }
            }
            Purpose::Extract(id, kept) => {
                if let Some(Err(problem)) = self.tab_mut(id).map(|tab| extract(tab, &kept, path)) {
                    self.fail(format!("{name} could not be saved"), problem);
                }
            }
            Purpose::Attach(id, place) => {
                if let Some(Err(problem)) = self.tab_mut(id).map(|tab| attach(tab, &place, path)) {
                    self.fail(format!("{name} cannot be attached"), problem);
                }
            }
        }
    }

    /// True if the file now holds all that the tab does.
    fn write(&mut self, id: TabId, path: &Path) -> Result<bool, SaveFault> {
        if self.tab_of(path).is_some_and(|other| other != id) {
            let problem = Diagnostic::error(&Location::file(path.display()), "this file is open in another tab");
            return Err(SaveFault::Character(problem.hint("close that tab first, or choose another name")));
        }
        let Some(tab) = self.tab_mut(id) else { return Ok(false) };
        let settled = tab.settle();
        tab.reload();
        let has_amendments = tab.document.has_unsaved_template();
        tab.document.try_save(&full(path))?;
        tab.care.is_changed_elsewhere = false;
        // Should something else empty the file, this save is still to be had.
        let _ = versions::keep_file(path);
        tab.report(format!("Saved {}", file_name(path)));
        let refused = tab.view.refused();
        if has_amendments {
            self.reload_all();
        }
        self.settings.remember(&full(path));
        self.linked_at.clear();
        if !refused.is_empty() {
            let warn =
                |text| Diagnostic::warning(&Location::default(), text).hint("mend it in its box, or press Esc there");
            let title = format!("{} was saved without some typed text", file_name(path));
            self.prompts.push_back(Prompt::Problems(title, refused.into_iter().map(warn).collect()));
            return Ok(false);
        }
        Ok(settled)
    }
}

/// Returns what could not be printed as it should.
fn export_tab(
    tab: &mut Tab,
    format: Format,
    path: &Path,
    options: &crate::model::PrintOptions,
) -> Loaded<Vec<Diagnostic>> {
    tab.settle();
    let state = tab.document.state();
    let Format::Pages(format) = format else {
        let flaws = export::write_values(&[state], path)?;
        tab.report(format!("Exported {}", file_name(path)));
        return Ok(flaws);
    };
    let (count, flaws) = tab.write_pages(options, format, path)?;
    tab.report(format!("Exported {}: {count}", file_name(path)));
    Ok(flaws)
}

/// Keeps a file in a media field, or adds a row for it to a list of linked sheets.
fn attach(tab: &mut Tab, place: &Bookmark, path: &Path) -> Loaded<()> {
    let gone = || Diagnostic::error(&Location::default(), "the field it was meant for is no longer on the sheet");
    let place = place.find(tab.document.state()).ok_or_else(gone)?;
    let edit = if tab.document.state().program()[place.field].linked {
        let (path, folder) = (full(path), tab.document.path().and_then(Path::parent));
        let near = folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(&path);
        let (name, sheet) = (Document::open(&path)?.title(), near.to_string_lossy().into_owned());
        Edit::add_row(place.field, RowSpec { name: Some(name), sheet: Some(sheet), ..RowSpec::default() })
    } else {
        Edit::Attach { place, name: file_name(path), bytes: read_file(path)?.into() }
    };
    tab.apply(edit);
    Ok(())
}

fn extract(tab: &mut Tab, kept: &str, path: &Path) -> Loaded<()> {
    let gone = || Diagnostic::error(&Location::default(), format!("`{kept}` is no longer kept with the sheet"));
    write_atomically(path, tab.document.state().media(kept).ok_or_else(gone)?)?;
    tab.report(format!("Saved {}", file_name(path)));
    Ok(())
}

/// The one spelling of a path by which two mentions of a file are told to be the same.
pub fn full(path: &Path) -> PathBuf {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A title without the letters that some file system refuses.
pub fn file_stem_for(title: &str) -> String {
    let allowed = title.chars().filter(|&letter| !letter.is_control() && !r#"/\:*?"<>|"#.contains(letter));
    let stem = allowed.take(60).collect::<String>().trim_matches([' ', '.']).to_owned();
    if stem.is_empty() { "Character".to_owned() } else { stem }
}
