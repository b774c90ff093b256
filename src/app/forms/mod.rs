//! PDFs in the window: opening one, printing on one, reading a filled one, and backgrounds.

mod binder;

use std::{
    path::Path,
    sync::{
        Arc,
        mpsc::{self, Receiver, TryRecvError},
    },
    thread,
};

use egui::{Align2, Area, Frame, Id, Ui};

use super::{
    App,
    configure::Desk,
    dialogs::{Filters, Wanted},
    files::{ANY, file_name},
    prompt::Prompt,
    tab::{Mode, TabId},
};
use crate::{
    bundle::{Loaded, backgrounds, installed, read_file},
    document::Document,
    engine::Edit,
    import::{
        Imported,
        pdf::{Filled, Form},
    },
    layout::{Background, BackgroundFile, Original},
    model::{Diagnostic, Location},
};
use binder::Binder;

const PDF: Filters = &[("PDF", &["pdf"]), ANY];
const BACKGROUNDS: Filters = &[("PDFs and pictures", backgrounds::EXTENSIONS), ANY];
const CONVERSIONS: Filters = &[("Conversions", &["json"]), ANY];

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FormFile {
    PrintOn,
    FillFrom,
    /// Behind the selected page.
    Background,
    /// Behind the pages of a new layout.
    Layout,
    LoadConversion,
    SaveConversion,
}

impl FormFile {
    pub fn label(self) -> &'static str {
        match self {
            Self::PrintOn => "Print on a PDF form…",
            Self::FillFrom => "Fill from a PDF form…",
            Self::Background => "Choose a background…",
            Self::Layout => "New layout on a PDF or picture…",
            Self::LoadConversion => "Load a conversion…",
            Self::SaveConversion => "Save as a conversion…",
        }
    }

    pub fn question(self) -> (&'static str, Wanted, Filters) {
        let (wanted, filters) = match self {
            Self::PrintOn | Self::FillFrom => (Wanted::File, PDF),
            Self::Background | Self::Layout => (Wanted::File, BACKGROUNDS),
            Self::LoadConversion => (Wanted::File, CONVERSIONS),
            Self::SaveConversion => (Wanted::NewFile("conversion.json".into()), CONVERSIONS),
        };
        (self.label().trim_end_matches('…'), wanted, filters)
    }
}

#[derive(Default)]
pub struct Forms {
    /// The files that other threads are reading, each with what is then to be done.
    reading: Vec<(String, Receiver<Sequel>)>,
    binder: Option<Binder>,
}

type Sequel = Box<dyn FnOnce(&mut App) -> Loaded<()> + Send>;

impl Forms {
    pub fn is_asking(&self) -> bool {
        self.binder.is_some()
    }

    pub fn is_reading(&self) -> bool {
        !self.reading.is_empty()
    }
}

impl App {
    /// A PDF that Sheetwright exported becomes a character again, and any other a template.
    pub(super) fn open_pdf(&mut self, path: &Path) {
        let read = |path: &Path| {
            let form = Form::open(path)?.find_labels();
            Ok((form.as_template()?, form))
        };
        self.read_aside(path, read, |app, ((layer, notes), form)| {
            let name = file_name(Path::new(&form.file));
            if let Some(blank) = form.own_template() {
                let Filled { state, notes } = form.read_into(blank.state())?;
                let mut document = Document::new(Imported::character(&state), None)?;
                document.mark_unsaved();
                app.add_tab(Ok(document), &name);
                app.tell(&name, notes);
                return Ok(());
            }
            let folder = installed::install(&[layer], installed::Namesakes::KeepBoth)?;
            app.start.forget_installed();
            // A flat PDF has nothing to fill in until fields are placed on it.
            let is_flat = form.fields.is_empty();
            if is_flat {
                app.settings.set_outline_open(true);
            }
            if let Some(tab) = app.add_tab(Document::open(&folder), &name) {
                tab.set_mode(if is_flat { Mode::Configure } else { Mode::Use });
                tab.report(match is_flat {
                    true => "No form fields: drag some onto its pages".to_owned(),
                    false => "Give its fields formulas in Configure".to_owned(),
                });
            }
            app.tell(&name, notes);
            Ok(())
        });
    }

    pub(super) fn use_form_path(&mut self, id: TabId, purpose: FormFile, path: &Path) {
        let name = file_name(path);
        match purpose {
            FormFile::PrintOn => {
                let read =
                    |path: &Path| Form::open(path).and_then(|form| form.require_fields().map(|()| form.find_labels()));
                self.read_aside(path, read, move |app, form| {
                    app.forms.binder = app.tab(id).map(|tab| Binder::new(id, form, tab.document.state()));
                    Ok(())
                });
            }
            FormFile::FillFrom => self.read_aside(
                path,
                |path| Form::open(path).map(Form::find_labels),
                move |app, form| {
                    let Some(tab) = app.tab_mut(id) else { return Ok(()) };
                    tab.settle();
                    let Filled { state, notes } = form.read_into(tab.document.state())?;
                    tab.apply_as(&format!("Fill from {name}"), Edit::Become(state.content().into()));
                    app.tell(&name, notes);
                    Ok(())
                },
            ),
            FormFile::Background | FormFile::Layout => {
                let file = path.to_owned();
                self.read_aside(path, read_background, move |app, Chosen { bytes, extension, read }| {
                    let Some(tab) = app.tab_mut(id) else { return Ok(()) };
                    tab.set_mode(Mode::Configure);
                    tab.inspector.desk = Desk::Sheet;
                    let (state, pages) = (tab.document.state(), read.pages().unwrap_or_default());
                    let kept = state.program().template.keep_background(&file, extension, bytes);
                    tab.inspector.layout.put_background(state, kept, pages, purpose == FormFile::Layout);
                    tab.arrange();
                    Ok(())
                });
            }
            FormFile::LoadConversion | FormFile::SaveConversion => self.use_conversion_path(purpose, path),
        }
    }

    fn tell(&mut self, name: &str, notes: Vec<Diagnostic>) {
        if !notes.is_empty() {
            self.prompts.push_back(Prompt::Problems(format!("{name} was read, with remarks"), notes));
        }
    }

    fn read_aside<T: Send + 'static>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&Path) -> Loaded<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) -> Loaded<()> + Send + 'static,
    ) {
        let ((sender, receiver), path, ctx) = (mpsc::channel::<Sequel>(), path.to_owned(), self.ctx.clone());
        self.forms.reading.push((file_name(&path), receiver));
        thread::spawn(move || {
            let read = read(&path);
            // The window may have closed meanwhile.
            let _ = sender.send(Box::new(move |app| then(app, read?)));
            ctx.request_repaint();
        });
    }

    /// Takes up the files that have been read, and shows the dialog that binds a form.
    pub(super) fn show_forms(&mut self, ui: &Ui) {
        for (name, receiver) in std::mem::take(&mut self.forms.reading) {
            let done = match receiver.try_recv() {
                Ok(sequel) => sequel(self),
                Err(TryRecvError::Disconnected) => Err(Diagnostic::error(&Location::file(&name), "it is damaged")),
                Err(TryRecvError::Empty) => {
                    self.forms.reading.push((name, receiver));
                    continue;
                }
            };
            done.unwrap_or_else(|problem| self.fail(format!("{name} cannot be used"), problem));
            self.ctx.request_repaint();
        }
        if self.forms.is_reading() {
            let names: Vec<_> = self.forms.reading.iter().map(|(name, _)| name.as_str()).collect();
            Area::new(Id::unique("reading")).anchor(Align2::CENTER_BOTTOM, [0.0, -48.0]).show(ui.ctx(), |ui| {
                Frame::popup(ui.style()).inner_margin(12).show(ui, |ui| {
                    ui.add(egui::Label::new(format!("Reading {}…", names.join(", "))).extend());
                });
            });
        }
        self.show_binder(ui);
    }
}

/// A file that is to be kept as a background.
struct Chosen {
    bytes: Arc<[u8]>,
    extension: &'static str,
    read: Arc<BackgroundFile>,
}

/// Of a PDF only the artwork is kept.
fn read_background(path: &Path) -> Loaded<Chosen> {
    let (mut bytes, file) = (Arc::<[u8]>::from(read_file(path)?), path.display().to_string());
    if Original::is_pdf(&bytes) {
        bytes = Form::read(&file, bytes)?.artwork()?;
    }
    let read = BackgroundFile::read(&bytes);
    let extension = match read.pages().map_err(|cause| Diagnostic::error(&Location::file(file), cause))? {
        [Background::Picture(_)] => image::guess_format(&bytes).map_or("png", |format| format.extensions_str()[0]),
        _ => "pdf",
    };
    Ok(Chosen { bytes, extension, read })
}
