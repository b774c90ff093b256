//! Loading layers into a sheet from a template, a lone file or another character.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::{Dialog, FileFor, preview};
use crate::{
    app::{
        App,
        configure::{form::combo, where_kept},
        files::file_name,
        prompt::{Prompt, Verdict, body, buttons, heading},
        tab::{Tab, TabId},
        theme::Icon,
        widgets::{self, button, empty, from_right, note, section, sentence},
    },
    bundle::{Loaded, Piece},
    document::{Document, Swap},
};

pub struct Swapping {
    tab: TabId,
    /// What the layers come from, by its name.
    source: String,
    /// Each with whether it is ticked.
    pieces: Loaded<Vec<(Piece, bool)>>,
    swap: Option<Loaded<Swap>>,
    /// What a file dialog is to ask for.
    pub wanted: Option<FileFor>,
}

enum Source<'a> {
    Open(&'a Document),
    Template(PathBuf),
}

impl Swapping {
    pub fn new(tab: TabId) -> Self {
        Self { tab, source: String::new(), pieces: Ok(Vec::new()), swap: None, wanted: None }
    }

    pub(super) fn take_from(&mut self, path: &Path, app: &App) {
        match app.tab_of(path).and_then(|tab| app.tab(tab)) {
            Some(tab) => self.offer(tab.document.title(), pieces_of(&tab.document), app),
            None => self.offer(file_name(path), Document::pieces_at(path), app),
        }
    }

    fn offer(&mut self, source: String, pieces: Loaded<Vec<Piece>>, app: &App) {
        let is_alone = pieces.as_ref().is_ok_and(|pieces| pieces.len() == 1);
        let lacks_template = app.tab(self.tab).is_some_and(|tab| tab.document.template_problem().is_some());
        let ticked = |piece: Piece| {
            let is_on = is_alone || (lacks_template && matches!(piece, Piece::Template(..)));
            (piece, is_on)
        };
        self.pieces = pieces.map(|pieces| pieces.into_iter().map(ticked).collect());
        self.source = source;
        self.work_out(app);
    }

    fn work_out(&mut self, app: &App) {
        let chosen: Vec<_> = self.pieces.iter().flatten().filter(|(_, on)| *on).map(|(piece, _)| piece).collect();
        let names: Vec<_> = chosen.iter().map(ToString::to_string).collect();
        let title = format!("Load the {} from {}", names.join(", "), self.source);
        let tab = app.tab(self.tab).filter(|_| !chosen.is_empty());
        self.swap = tab.map(|tab| preview::work_out(&tab.document, title, &chosen));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, app: &App) -> Option<Verdict> {
        let Some(tab) = app.tab(self.tab) else { return Some(Verdict::Cancel) };
        heading(ui, &format!("Load layers into {}", tab.document.title()));
        body(ui, "They take the place of its own. A value whose field goes is kept, and one undo takes it all back.");
        section(ui, "From");
        ui.horizontal(|ui| from_right(ui, |ui| self.sources(ui, app)));
        self.layers(ui, app);
        if let Some(swap) = &self.swap {
            section(ui, "What changes");
            preview::area(ui, 450.0).show(ui, |ui| preview::show(ui, swap));
            let amends = self.pieces.iter().flatten().any(|(piece, on)| *on && piece.changes_template());
            if let Some(swap) = swap.as_ref().ok().filter(|_| amends) {
                note(ui, &where_kept(&swap.state));
            }
        }
        let verdict = match self.swap {
            Some(Ok(_)) => buttons(ui, "Load layers", &[("Cancel", Verdict::Cancel)]),
            _ => buttons(ui, "Close", &[]).map(|_| Verdict::Cancel),
        };
        verdict.or(self.wanted.as_ref().map(|_| Verdict::No))
    }

    fn sources(&mut self, ui: &mut Ui, app: &App) {
        for (icon, words, file) in
            [(Icon::Folder, "A folder…", FileFor::SourceFolder), (Icon::FileText, "A file…", FileFor::SourceFile)]
        {
            if button(ui, icon, words).clicked() {
                self.wanted = Some(file);
            }
        }
        let open = app.tabs.iter().filter(|tab| tab.id != self.tab).map(|tab| &tab.document);
        let open = open.map(|document| (format!("{} (open)", document.title()), Source::Open(document)));
        let templates =
            app.start.all_templates().map(|(path, head)| (head.name.clone(), Source::Template(path.clone())));
        let sources: Vec<_> = open.chain(templates).collect();
        // Names may repeat, so each goes by its number.
        let numbers: Vec<_> = (0..sources.len()).map(|number| format!("#{number}")).collect();
        let choices: Vec<_> = numbers.iter().zip(&sources).map(|(number, (name, _))| (&**number, &**name)).collect();
        let current = if self.source.is_empty() { "A template or an open character" } else { &self.source };
        let picked = combo(ui, "Source of the layers", current, &choices);
        match numbers.iter().zip(&sources).find(|(number, _)| picked == Some(number)).map(|(_, source)| source) {
            Some((_, Source::Open(document))) => self.offer(document.title(), pieces_of(document), app),
            Some((name, Source::Template(path))) => self.offer(name.clone(), Document::pieces_at(path), app),
            None => {}
        }
    }

    fn layers(&mut self, ui: &mut Ui, app: &App) {
        let mut changed = false;
        match &mut self.pieces {
            Err(problem) => widgets::problem(ui, problem),
            Ok(pieces) if pieces.is_empty() => {
                empty(ui, Icon::Layers, "Choose where they come from", "You see what would change before it does.");
            }
            Ok(pieces) => {
                section(ui, "Layers to load");
                ui.horizontal_wrapped(|ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    ui.spacing_mut().item_spacing.x = 16.0;
                    for (piece, on) in pieces {
                        let name = match piece {
                            Piece::Template(..) => "The whole template".to_owned(),
                            _ => sentence(&piece.to_string()),
                        };
                        changed |= ui.checkbox(on, &name).accessible_name(format!("Load the {piece}")).changed();
                    }
                });
            }
        }
        if changed {
            self.work_out(app);
        }
    }
}

/// Its template is offered whole only as its folder holds it, since that is what this sheet would go on to read.
fn pieces_of(document: &Document) -> Loaded<Vec<Piece>> {
    let whole = (!document.has_unsaved_template()).then(|| document.whole_template()).transpose()?;
    Ok(whole.into_iter().chain(document.pieces()).collect())
}

impl Tab {
    pub(in crate::app) fn swap(&mut self, swap: Swap) -> Loaded<()> {
        let status = format!("Done: {}", swap.title);
        self.inspector.drafts.clear();
        self.document.swap(swap).map(|()| self.report(status))
    }
}

impl App {
    pub(super) fn swap_layers(&mut self, swapping: Swapping) {
        if let Some((tab, Ok(swap))) = self.tab_mut(swapping.tab).zip(swapping.swap) {
            let done = tab.swap(swap);
            self.or_fail("The layers could not be loaded", done);
        }
    }

    /// Offers a lone layer file to the character in front. False if there is none, or the file is something else.
    pub(in crate::app) fn offer_layer(&mut self, path: &Path) -> bool {
        let Some((tab, Ok(Some(piece)))) = self.current_mut().map(|tab| (tab, Piece::read(path))) else { return false };
        tab.settle();
        let mut swapping = Swapping::new(tab.id);
        swapping.offer(file_name(path), Ok(vec![piece]), self);
        self.prompts.push_back(Prompt::Template(Dialog::Swap(swapping.into()).into()));
        true
    }
}
