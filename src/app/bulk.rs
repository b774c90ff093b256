//! The Export many dialog, whose sheets are written on other threads; and a sheet as Markdown on the clipboard.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use egui::{Label, ProgressBar, ScrollArea, Ui, vec2};

use super::{
    App,
    dialogs::Filters,
    files::{ANY, Purpose, file_name, full},
    import::{choice, in_window_words, spellings},
    prompt::{Verdict, body, buttons, heading, modal},
    tab::TabId,
    theme::{Icon, tokens},
    widgets::{and_more, button, from_right, glyph, icon_button, note, problem, section, segments},
};
use crate::{
    bundle::{Loaded, read_file},
    document::Document,
    export::{Bulk, Destination, Exported, Format, Input, markdown},
    import::{
        find_conversion,
        table::{Forms, Table, TableOptions},
    },
    layout::{Layouter, Presentation},
    model::{Diagnostic, Location, PrintOptions, counted},
};

const GLANCE: Duration = Duration::from_millis(120);
const MOST_PROBLEMS: usize = 200;
pub const INPUTS: Filters = &[("Characters and tables", &["sheet", "json", "csv", "tsv", "xlsx"]), ANY];

pub struct BulkDialog {
    /// The open sheets that are ticked.
    tabs: Vec<TabId>,
    files: Vec<PathBuf>,
    /// What each row of a table fills: an index into the open sheets, then the templates.
    form: usize,
    conversion: Option<PathBuf>,
    table: TableOptions,
    format: Format,
    options: PrintOptions,
    is_folder: bool,
    stage: Stage,
}

enum Stage {
    Choosing,
    Running(Job),
    /// With a title.
    Done(String, Vec<Diagnostic>),
}

struct Job {
    thread: Option<JoinHandle<Exported>>,
    done: Arc<AtomicUsize>,
    is_cancelled: Arc<AtomicBool>,
    total: usize,
    path: PathBuf,
    notes: Vec<Diagnostic>,
}

/// Why the dialog wants a file's name.
#[derive(Clone, Copy, PartialEq)]
pub enum BulkFile {
    Input,
    Conversion,
    Output(Format),
    Folder,
}

impl App {
    pub(super) fn copy_markdown(&mut self) {
        let ctx = self.ctx.clone();
        let Some(tab) = self.current_mut() else { return };
        let state = tab.document.state();
        match Layouter::default().digest(state, &Presentation::of(state), Default::default()) {
            Ok(digest) => {
                ctx.copy_text(markdown(&digest));
                tab.report("Copied as Markdown".to_owned());
            }
            Err(problem) => self.fail("The sheet cannot be copied".to_owned(), problem),
        }
    }

    pub(super) fn open_bulk(&mut self) {
        self.bulk = Some(BulkDialog {
            tabs: self.tabs.iter().map(|tab| tab.id).collect(),
            files: Vec::new(),
            form: self.tabs.iter().position(|tab| Some(tab.id) == self.active).unwrap_or(0),
            conversion: None,
            table: TableOptions::default(),
            format: Format::PDF,
            options: PrintOptions::default(),
            is_folder: false,
            stage: Stage::Choosing,
        });
    }

    pub(super) fn show_bulk(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.bulk.take_if(|_| self.prompts.is_empty()) else { return };
        let mut wanted = None;
        let verdict = modal(ui, "bulk", vec2(580.0, 660.0), |ui| match &mut dialog.stage {
            Stage::Choosing => dialog.choose(ui, self, &mut wanted),
            Stage::Running(job) => {
                job.show(ui).into_iter().for_each(|done| dialog.stage = done);
                None
            }
            Stage::Done(title, problems) => report(ui, title, problems),
        });
        match (verdict, &dialog.stage) {
            (None, _) => {}
            (Some(_), Stage::Running(job)) => job.is_cancelled.store(true, Relaxed),
            (Some(Verdict::No), _) => dialog.stage = Stage::Choosing,
            (Some(Verdict::Yes), Stage::Choosing) => {
                wanted = Some(if dialog.is_folder { BulkFile::Folder } else { BulkFile::Output(dialog.format) });
            }
            _ => return self.ctx.request_repaint(),
        }
        if verdict.is_some() {
            self.ctx.request_repaint();
        }
        self.bulk = Some(dialog);
        wanted.into_iter().for_each(|file| self.ask(Purpose::Bulk(file)));
    }

    pub(super) fn use_bulk_path(&mut self, file: BulkFile, path: &Path) {
        let Some(mut dialog) = self.bulk.take() else { return };
        match file {
            BulkFile::Input if dialog.files.iter().any(|known| known == path) => {}
            BulkFile::Input => {
                // A table's rows fill a sheet, which is then seldom wanted for itself.
                if Table::is_at(path) && dialog.files.is_empty() {
                    dialog.tabs.clear();
                }
                dialog.files.push(path.to_owned());
            }
            BulkFile::Conversion => dialog.conversion = Some(path.to_owned()),
            BulkFile::Output(_) | BulkFile::Folder => {
                let failed = |problem| Stage::Done("Nothing was exported".to_owned(), vec![problem]);
                dialog.stage = self.start_bulk(&dialog, path).map_or_else(failed, Stage::Running);
            }
        }
        self.bulk = Some(dialog);
    }

    fn start_bulk(&self, dialog: &BulkDialog, path: &Path) -> Loaded<Job> {
        if dialog.files.iter().any(|file| full(file) == full(path)) {
            return Err(Input::overwritten(path));
        }
        let open = dialog.tabs.iter().filter_map(|id| self.tab(*id)).map(|tab| &tab.document);
        let mut inputs: Vec<_> = open.map(|it| Input::Open(it.title(), it.state().clone().into())).collect();
        let mut notes = Vec::new();
        for file in &dialog.files {
            if !Table::is_at(file) {
                inputs.push(Input::File(file.clone()));
                continue;
            }
            let table = Table::read(&file_name(file), &read_file(file)?, &dialog.table)?;
            let conversion = dialog.conversion.as_ref().map(|file| find_conversion(file, &mut notes)).transpose()?;
            let template = self.start.all_templates().nth(dialog.form.wrapping_sub(self.tabs.len()));
            let template = template.map(|(path, _)| Document::open(path)).transpose()?;
            let Some(form) = template.as_ref().or(self.tabs.get(dialog.form).map(|tab| &tab.document)) else {
                continue;
            };
            let forms = Forms::new(&table, form.state(), conversion)?;
            notes.extend(forms.notes.iter().cloned());
            inputs.extend(Input::rows(forms));
        }
        let destination =
            if dialog.is_folder { Destination::Folder(path.into()) } else { Destination::File(path.into()) };
        let fillable = dialog.options.fillable && dialog.format == Format::PDF;
        let (options, usual_paper) = (PrintOptions { fillable, ..dialog.options.clone() }, self.settings.paper());
        let (bulk, total) =
            (Bulk { format: dialog.format, destination, options, usual_paper, stationery: None }, inputs.len());
        let (done, is_cancelled) = (Arc::<AtomicUsize>::default(), Arc::<AtomicBool>::default());
        let (count, stop) = (done.clone(), is_cancelled.clone());
        let go_on = move || {
            count.fetch_add(1, Relaxed);
            !stop.load(Relaxed)
        };
        let thread = Some(thread::spawn(move || bulk.run(inputs, &go_on)));
        Ok(Job { thread, done, is_cancelled, total, path: path.to_owned(), notes })
    }
}

impl BulkDialog {
    fn choose(&mut self, ui: &mut Ui, app: &App, wanted: &mut Option<BulkFile>) -> Option<Verdict> {
        heading(ui, "Export many");
        body(ui, "Characters, or a table with a row for each form.");
        let (chosen, all) = (self.tabs.len() + self.files.len(), app.tabs.len() + self.files.len());
        section(ui, &format!("Sheets: {chosen} of {all}"));
        let has_table = self.files.iter().any(|file| Table::is_named(file));
        // With each file that is added, the list starts anew at its end, where that file is.
        let list = ScrollArea::vertical().id_salt(self.files.len()).stick_to_bottom(!self.files.is_empty());
        let height = (ui.ctx().content_rect().height() - if has_table { 580.0 } else { 480.0 }).clamp(75.0, 300.0);
        ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
        list.max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| self.inputs(ui, app));
        ui.horizontal(|ui| {
            if button(ui, Icon::Plus, "Add characters or a table…").clicked() {
                *wanted = Some(BulkFile::Input);
            }
            let ticks = self.tabs.is_empty();
            if app.tabs.len() > 2 && ui.button(if ticks { "Tick all" } else { "Tick none" }).clicked() {
                self.tabs = app.tabs.iter().map(|tab| tab.id).filter(|_| ticks).collect();
            }
        });
        if has_table {
            section(ui, "Rows of tables");
            ui.horizontal(|ui| {
                let open = app.tabs.iter().map(|tab| format!("A copy of {}", tab.document.title()));
                let forms: Vec<_> =
                    open.chain(app.start.all_templates().map(|(_, head)| format!("A blank {}", head.name))).collect();
                choice(ui, "Each fills", 230.0, &mut self.form, forms.into_iter().enumerate());
                match &self.conversion {
                    None if button(ui, Icon::FolderOpen, "Use a conversion…").clicked() => {
                        *wanted = Some(BulkFile::Conversion)
                    }
                    Some(file) if button(ui, Icon::X, &file_name(file)).clicked() => self.conversion = None,
                    _ => {}
                }
            });
            ui.horizontal(|ui| spellings(ui, &mut self.table));
        }
        section(ui, "Write");
        ui.horizontal(|ui| {
            let formats =
                [(Format::PDF, "PDF"), (Format::PNG, "PNG"), (Format::Csv, "CSV"), (Format::Markdown, "Markdown")];
            self.format = segments(ui, self.format, &formats, 80.0).unwrap_or(self.format);
            let ways = [(false, "One file"), (true, "A file each")];
            self.is_folder = segments(ui, self.is_folder, &ways, 100.0).unwrap_or(self.is_folder);
        });
        if [Format::PDF, Format::PNG].contains(&self.format) {
            section(ui, "Values");
            super::print::values(ui, &mut self.options, self.format == Format::PDF);
        }
        match chosen {
            0 => buttons(ui, "Close", &[]).map(|_| Verdict::Cancel),
            _ => buttons(ui, "Export…", &[("Cancel", Verdict::Cancel)]),
        }
    }

    fn inputs(&mut self, ui: &mut Ui, app: &App) {
        let mut ticked = Vec::new();
        for tab in &app.tabs {
            let (mut is_ticked, title) = (self.tabs.contains(&tab.id), tab.document.title());
            ui.checkbox(&mut is_ticked, &title).accessible_name(format!("Export {title}"));
            ticked.extend(is_ticked.then_some(tab.id));
        }
        self.tabs = ticked;
        self.files.retain(|file| {
            let line = |ui: &mut Ui| {
                glyph(ui, if Table::is_named(file) { Icon::Table } else { Icon::FileText }, 14.0, tokens(ui).accent);
                from_right(ui, |ui| {
                    let is_kept = !icon_button(ui, Icon::X, &format!("Leave out {}", file_name(file))).clicked();
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.add(Label::new(file_name(file)).truncate())
                    });
                    is_kept
                })
            };
            ui.horizontal(line).inner
        });
    }

    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        matches!(self.stage, Stage::Running(_))
    }
}

impl Job {
    /// Returns what came of it, once it has ended.
    fn show(&mut self, ui: &mut Ui) -> Option<Stage> {
        let (done, name) = (self.done.load(Relaxed), file_name(&self.path));
        heading(ui, &format!("Exporting to {name}"));
        let bar = ProgressBar::new(done as f32 / self.total as f32).desired_height(10.0).fill(tokens(ui).accent);
        ui.add(bar).accessible_name("Progress of the export");
        note(ui, &if done < self.total { format!("{done} of {}", self.total) } else { "Writing the file".to_owned() });
        if ui.add_enabled_ui(done < self.total, |ui| buttons(ui, "Cancel the export", &[])).inner.is_some() {
            self.is_cancelled.store(true, Relaxed);
        }
        let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) else {
            ui.ctx().request_repaint_after(GLANCE + Duration::from_secs_f32(ui.input(|input| input.predicted_dt)));
            return None;
        };
        let broke = |_| Exported {
            written: 0,
            problems: vec![Diagnostic::error(&Location::default(), "the export broke off")],
        };
        let Exported { written, mut problems } = thread.join().unwrap_or_else(broke);
        let title = match (written, self.is_cancelled.load(Relaxed)) {
            _ if written == self.total => format!("Exported {} to {name}", counted(written, "sheet")),
            (0, true) => "Cancelled: nothing was exported".to_owned(),
            (0, false) => "Nothing was exported".to_owned(),
            (_, true) => format!("Cancelled after {written} of {} sheets", self.total),
            (_, false) => format!("Exported {written} of {} sheets to {name}", self.total),
        };
        problems.append(&mut self.notes);
        problems.sort_by_key(|problem| !problem.is_error());
        ui.ctx().request_repaint();
        Some(Stage::Done(title, problems))
    }
}

fn report(ui: &mut Ui, title: &str, problems: &[Diagnostic]) -> Option<Verdict> {
    heading(ui, title);
    ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        let in_words =
            |it| Diagnostic { hint: in_window_words(it).hint.map(|hint| hint.replace(" above", "")), ..it.clone() };
        problems.iter().take(MOST_PROBLEMS).for_each(|it: &Diagnostic| problem(ui, &in_words(it)));
        and_more(ui, problems.len(), MOST_PROBLEMS);
    });
    buttons(ui, "OK", &[("Back", Verdict::No)])
}
