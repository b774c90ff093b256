//! Other programs' files that a conversion recognises: they are converted beside the window, and then opened.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use egui::{Key, ScrollArea, TextEdit, Ui};

use super::{
    App,
    files::{Purpose, file_name},
    panes::SidePage,
    prompt::{Prompt, Verdict, body, buttons, focus_first, heading},
    theme::Icon,
    widgets,
};
use crate::{
    bundle::{LibraryFile, Loaded, versions},
    document::Document,
    engine::{Edit, State, plain},
    import::{self, Imported, Made, is_meant_for, read_source, recognise, table::Table},
    model::{Channel, Diagnostic, Json, Location, Makes, counted},
    play::Message,
};

pub struct Importing {
    /// The name of the file that is read, or of the folder that is written.
    file: String,
    stage: Stage,
}

enum Stage {
    Working(Receiver<Loaded<Done>>),
    Done(Loaded<Done>),
    Picking(Picking),
}

enum Done {
    /// With the template of a new character for a library that the sheet in front cannot take.
    Read(Imported, Option<PathBuf>),
    Saved(usize, Vec<Diagnostic>),
}

/// Which of a file's many characters to open.
struct Picking {
    states: Vec<State>,
    /// The name of each, and whether it is ticked.
    names: Vec<(String, bool)>,
    search: String,
    log: Vec<Diagnostic>,
}

impl App {
    /// False if no conversion recognises the file.
    pub(super) fn import_recognised(&mut self, path: &Path) -> bool {
        let is_json = path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case("json") || ending == "txt");
        let Some(source) = is_json.then(|| read_source(path, &mut Vec::new()).ok()).flatten() else { return false };
        let Some(conversion) = recognise(&source) else { return false };
        let sheet = self.current().map(|tab| tab.document.state());
        let sheet =
            sheet.filter(|sheet| conversion.makes == Makes::Library && is_meant_for(&conversion, sheet)).cloned();
        let template = conversion.template.as_deref().map(PathBuf::from).filter(|_| sheet.is_none());
        self.work_on(file_name(path), move || {
            Ok(Done::Read(import::import(&source, Some(conversion), sheet.as_ref())?, template))
        });
        true
    }

    /// For a file that does not open. False if it may be one of ours that is damaged.
    pub(super) fn import_foreign(&mut self, path: &Path) -> bool {
        if self.import_recognised(path) {
            return true;
        }
        let has_no_key_of_ours = |source: Json| {
            ["format", "template", "values", "rows", "packages", "links"].iter().all(|key| source.get(key).is_none())
        };
        let is_foreign = Table::is_at(path)
            || versions::of(path).is_empty() && read_source(path, &mut Vec::new()).is_ok_and(has_no_key_of_ours);
        if is_foreign {
            self.map_file(path);
        }
        is_foreign
    }

    /// No file in the folder is replaced.
    pub(super) fn save_imported(&mut self, states: &[State], log: Vec<Diagnostic>, folder: &Path) {
        let (states, into) = (states.to_vec(), folder.to_owned());
        self.work_on(file_name(folder), move || {
            let files = Imported::files(&states, &into, Path::exists);
            states.iter().zip(&files).try_for_each(|(state, file)| Imported::character(state).save(file).map(drop))?;
            Ok(Done::Saved(files.len(), log))
        });
    }

    fn work_on(&mut self, file: String, work: impl FnOnce() -> Loaded<Done> + Send + 'static) {
        let ((sender, receiver), ctx) = (mpsc::channel(), self.ctx.clone());
        thread::spawn(move || {
            // Nobody listens once it is cancelled.
            let _ = sender.send(work());
            ctx.request_repaint();
        });
        self.prompts.push_back(Prompt::Import(Importing { file, stage: Stage::Working(receiver) }.into()));
    }

    pub(super) fn follow_import(&mut self, Importing { file, stage }: Importing, verdict: Verdict) {
        match (stage, verdict) {
            (Stage::Working(_), _) | (_, Verdict::Cancel) => {}
            (Stage::Done(Err(problem)), _) => self.fail(format!("{file}: the import failed"), problem),
            (Stage::Done(Ok(Done::Saved(count, log))), _) => {
                let title = format!("Saved {} in {file}", counted(count, "character"));
                self.prompts.push_front(Prompt::Problems(title, log));
            }
            (Stage::Done(Ok(Done::Read(Imported { made, log, .. }, template))), _) => match made {
                Made::Library(library) => {
                    if let Err(problem) = self.take_library(&file, &library, template.as_deref(), &log) {
                        self.fail(format!("{file} cannot be loaded"), problem);
                    }
                }
                Made::Characters(states) if states.len() == 1 => self.open_imported(&file, &states, log),
                Made::Characters(states) => self.pick_imported(file, states, log),
            },
            (Stage::Picking(picking), Verdict::No) => {
                self.ask(Purpose::SaveImported(picking.states.into(), picking.log))
            }
            (Stage::Picking(mut picking), Verdict::Yes) => {
                let picked = picking.picked();
                // A line about one character starts with its name.
                for (_, (name, _)) in picking.names.iter().enumerate().filter(|(place, _)| !picked.contains(place)) {
                    picking.log.retain(|line| !line.message.starts_with(&format!("{name}: ")));
                }
                let states: Vec<_> = picked.iter().map(|&place| picking.states[place].clone()).collect();
                self.open_imported(&file, &states, picking.log);
            }
        }
    }

    pub(super) fn pick_imported(&mut self, file: String, states: Vec<State>, log: Vec<Diagnostic>) {
        let names = states.iter().map(|state| (state.name(), false)).collect();
        let stage = Stage::Picking(Picking { states, names, search: String::new(), log });
        self.prompts.push_front(Prompt::Import(Importing { file, stage }.into()));
    }

    fn open_imported(&mut self, file: &str, states: &[State], log: Vec<Diagnostic>) {
        for state in states {
            if let Some(tab) = self.add_tab(Document::new(Imported::character(state), None), file) {
                tab.document.mark_unsaved();
                tab.report(format!("Imported from {file}"));
            }
        }
        self.tell_log(&log);
        if !log.is_empty() {
            self.prompts.push_front(Prompt::Problems(format!("{file} was imported, with remarks"), log));
        }
    }

    fn take_library(&mut self, file: &str, json: &Json, template: Option<&Path>, log: &[Diagnostic]) -> Loaded<()> {
        template.into_iter().for_each(|template| self.new_character(template));
        let library = LibraryFile::new(file, json.to_text().into_bytes())?;
        let Some(tab) = self.current_mut() else { return Ok(()) };
        tab.settle();
        tab.document.apply(Edit::AddLibrary(library)).map_err(|refusal| refusal.placed(&Location::file(file)))?;
        let count = json.get("rows").iter().flat_map(|rows| rows.members()).map(|list| list.value.items().len()).sum();
        tab.report(format!("Loaded {} from {file} into the library", counted(count, "row")));
        (tab.side_page, tab.library.shows_files) = (SidePage::Library, true);
        self.settings.side_open = true;
        self.tell_log(log);
        Ok(())
    }

    pub(super) fn tell_log(&mut self, log: &[Diagnostic]) {
        let said =
            |line: &Diagnostic| Message::Said(Channel::Output, widgets::sentence(&line.message.replace('`', "")));
        if let Some(tab) = self.current_mut() {
            tab.output.tell(log.iter().map(said).collect());
        }
    }
}

impl Importing {
    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        match &mut self.stage {
            Stage::Done(_) => Some(Verdict::Yes),
            Stage::Picking(picking) => picking.show(ui, &self.file),
            Stage::Working(receiver) => {
                let stopped =
                    || Diagnostic::error(&Location::file(&self.file), "the conversion stopped without a result");
                self.stage = Stage::Done(match receiver.try_recv() {
                    Ok(done) => done,
                    Err(TryRecvError::Disconnected) => Err(stopped()),
                    Err(TryRecvError::Empty) => {
                        heading(ui, "Importing…");
                        body(ui, &self.file);
                        return buttons(ui, "Cancel", &[]).map(|_| Verdict::Cancel);
                    }
                });
                Some(Verdict::Yes)
            }
        }
    }
}

impl Picking {
    fn matches(&self) -> Vec<usize> {
        let wanted = plain(self.search.trim());
        (0..self.names.len()).filter(|&place| plain(&self.names[place].0).contains(&wanted)).collect()
    }

    /// Those that are ticked; without any, the one that the search has found.
    fn picked(&self) -> Vec<usize> {
        let (ticked, matches): (Vec<_>, _) =
            ((0..self.names.len()).filter(|&it| self.names[it].1).collect(), self.matches());
        let is_exact = |&place: &usize| matches.len() == 1 || plain(&self.names[place].0) == plain(self.search.trim());
        if ticked.is_empty() { matches.iter().copied().filter(is_exact).take(1).collect() } else { ticked }
    }

    fn show(&mut self, ui: &mut Ui, file: &str) -> Option<Verdict> {
        const HEIGHT: f32 = 260.0;
        heading(ui, &format!("{} in {file}", counted(self.names.len(), "character")));
        body(ui, "Tick those to open, or save them all as files in a folder.");
        ui.add_space(6.0);
        let search = TextEdit::singleline(&mut self.search).hint_text("Search by name").desired_width(f32::INFINITY);
        let search = ui.add(search).accessible_name("Search the characters");
        let entered = widgets::left_by(ui, &search, Key::Enter);
        focus_first(ui, &search);
        ui.add_space(4.0);
        let (matches, row) = (self.matches(), ui.spacing().interact_size.y);
        let area = ScrollArea::vertical().max_height(HEIGHT).min_scrolled_height(HEIGHT).auto_shrink(false);
        area.show_rows(ui, row, matches.len().max(1), |ui, shown| match matches.get(shown) {
            None => widgets::empty(ui, Icon::Search, "No name has that in it", "Try fewer letters."),
            Some(places) => places.iter().for_each(|&place| {
                let (name, is_ticked) = &mut self.names[place];
                let label =
                    if name.is_empty() { format!("Character {}", place + 1) } else { widgets::in_display_order(name) };
                let tick = ui.push_id(place, |ui| ui.checkbox(is_ticked, label)).inner;
                if tick.gained_focus() {
                    ui.scroll_to_rect(tick.rect.expand(row), None);
                }
            }),
        });
        let picked = self.picked();
        let main = match picked[..] {
            [] => "Open".to_owned(),
            [only] => format!("Open {}", crate::model::first_words(&self.names[only].0, 24)),
            _ => format!("Open {}", picked.len()),
        };
        let verdict = buttons(ui, &main, &[("Cancel", Verdict::Cancel), ("Save all…", Verdict::No)]);
        match verdict.or(entered.then_some(Verdict::Yes)) {
            Some(Verdict::Yes) if picked.is_empty() => {
                search.request_focus();
                None
            }
            verdict => verdict,
        }
    }
}
