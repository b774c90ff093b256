//! Putting characters on a template: those of the game master, and a player's own when the template arrives.

use std::path::{Path, PathBuf};

use egui::{Checkbox, RichText, Ui};

use super::{Dialog, preview};
use crate::{
    app::{
        App,
        configure::form::card,
        files::{file_name, full},
        prompt::{Prompt, Verdict, body, buttons, heading},
        tab::{Tab, TabId},
        theme::{Icon, strong_font, tokens},
        widgets::{banner, button, empty, note},
    },
    bundle::{
        Character, Layer, Loaded,
        installed::{self, Namesakes},
    },
    document::{Document, Swap},
    model::{Diagnostic, Location, counted},
};

/// A character that may be moved onto a template.
struct Target {
    name: String,
    swap: Loaded<Swap>,
    is_chosen: bool,
}

impl Target {
    fn new(document: &Document, source: &Document) -> Self {
        let swap = moving(document, source);
        let game = |document: &Document| document.template().layers.first().map(Layer::title);
        Self { name: document.title(), is_chosen: swap.is_ok() && game(document) == game(source), swap }
    }

    fn show(&mut self, ui: &mut Ui, remark: &str) {
        card(ui, |ui| {
            let name = RichText::new(format!("Apply to {}", self.name)).font(strong_font(13.0));
            ui.horizontal(|ui| {
                ui.add_enabled(self.swap.is_ok(), Checkbox::new(&mut self.is_chosen, name));
                note(ui, remark);
            });
            if self.is_chosen || self.swap.is_err() {
                preview::show(ui, &self.swap);
            }
        });
    }
}

fn moving(document: &Document, source: &Document) -> Loaded<Swap> {
    preview::work_out(document, format!("Use {}", source.template().head.name), &[&source.whole_template()?])
}

enum Home {
    Tab(TabId),
    /// With the character, if that could be opened.
    File(PathBuf, Option<Box<Document>>),
}

pub struct Applying {
    source: TabId,
    name: String,
    targets: Vec<(Home, Target)>,
}

impl Applying {
    pub fn new(source: &Tab, tabs: &[Tab]) -> Self {
        let template = source.document.template();
        let is_other =
            |tab: &&Tab| !tab.document.template().is_same_as(template) && tab.document.designed_folder().is_none();
        let target = |tab: &Tab| (Home::Tab(tab.id), Target::new(&tab.document, &source.document));
        Self {
            source: source.id,
            name: template.head.name.clone(),
            targets: tabs.iter().filter(is_other).map(target).collect(),
        }
    }

    /// A file that is open is listed by its tab already.
    pub(super) fn add_file(&mut self, path: &Path, app: &App) {
        let path = full(path);
        let is_listed = self.targets.iter().any(|(home, _)| matches!(home, Home::File(known, _) if *known == path));
        let Some(source) = app.tab(self.source).filter(|_| !is_listed && app.tab_of(&path).is_none()) else { return };
        let opened = match Character::is_file(&path) {
            true => Document::open(&path),
            false => Err(Diagnostic::error(&Location::file(path.display()), "this is a template, not a character")),
        };
        let (target, document) = match opened {
            Ok(document) => (Target::new(&document, &source.document), Some(document.into())),
            Err(problem) => (Target { name: file_name(&path), swap: Err(problem), is_chosen: false }, None),
        };
        self.targets.push((Home::File(path, document), target));
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        heading(ui, &format!("Apply {} to other characters", self.name));
        body(ui, "Each keeps its values and its own house rules. An open one can undo this; a file is saved at once.");
        ui.add_space(8.0);
        preview::area(ui, 300.0).show(ui, |ui| {
            if self.targets.is_empty() {
                empty(ui, Icon::Users, "No open character is without it", "Add the files of those who should use it.");
            }
            for (index, (home, target)) in self.targets.iter_mut().enumerate() {
                let remark = if let Home::File(path, _) = home { file_name(path) } else { "open".to_owned() };
                ui.push_id(index, |ui| target.show(ui, &remark));
            }
        });
        let wants_files = button(ui, Icon::FolderOpen, "Add character files…").clicked();
        let verdict = match self.targets.iter().filter(|(_, target)| target.is_chosen).count() {
            0 => buttons(ui, "Close", &[]).map(|_| Verdict::Cancel),
            count => buttons(ui, &format!("Apply to {}", counted(count, "character")), &[("Cancel", Verdict::Cancel)]),
        };
        verdict.or(wants_files.then_some(Verdict::No))
    }
}

pub struct Installing {
    packed: Document,
    /// The installed templates that it has other versions of.
    namesakes: Vec<PathBuf>,
    target: Option<(TabId, Target)>,
}

impl Installing {
    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        let head = &self.packed.template().head;
        heading(ui, &format!("Install {}?", crate::model::first_words(&head.name, 60)));
        body(ui, "It is put among your templates, and the start page offers it for new characters.");
        ui.add_space(8.0);
        preview::area(ui, 280.0).show(ui, |ui| {
            if !head.description.is_empty() {
                note(ui, &head.description);
            }
            for folder in &self.namesakes {
                banner(ui, tokens(ui).warning_wash, |ui| {
                    ui.label(format!("You have another version of {}.", file_name(folder)));
                    note(ui, &format!("Replacing it changes every character that uses {}.", folder.display()));
                });
            }
            self.target.iter_mut().for_each(|(_, target)| target.show(ui, "it keeps its own house rules"));
        });
        match self.namesakes.is_empty() {
            true => buttons(ui, "Install", &[("Cancel", Verdict::Cancel)]),
            false => buttons(ui, "Keep both", &[("Replace", Verdict::No), ("Cancel", Verdict::Cancel)]),
        }
    }
}

impl App {
    pub(super) fn apply_template(&mut self, Applying { source, name, targets }: Applying) {
        // The others read it from its folder from now on.
        let is_unsaved = self.tab(source).is_some_and(|tab| tab.document.has_unsaved_template());
        if is_unsaved && !self.save_template(source) {
            return;
        }
        let (mut count, mut problems) = (0, Vec::new());
        for (home, target) in targets.into_iter().filter(|(_, target)| target.is_chosen) {
            let done = target.swap.and_then(|swap| match home {
                Home::Tab(id) => self.tab_mut(id).map_or(Ok(()), |tab| tab.swap(swap)),
                Home::File(path, Some(mut document)) => document.swap(swap).and_then(|()| document.save(&path)),
                Home::File(_, None) => Ok(()),
            });
            count += usize::from(done.is_ok());
            problems.extend(done.err());
        }
        let status = format!("Applied {name} to {}", counted(count, "character"));
        if !problems.is_empty() {
            self.prompts.push_back(Prompt::Problems(format!("{status}, but not to all"), problems));
        }
        self.tab_mut(source).into_iter().for_each(|tab| tab.report(status.clone()));
    }

    /// Asks whether to install the template in this file, and to use it for the character in front.
    pub(in crate::app) fn offer_pack(&mut self, path: &Path) {
        self.current_mut().map(Tab::settle);
        let offer = Document::open(path).and_then(|packed| {
            let tab = self.current().filter(|tab| tab.document.designed_folder().is_none());
            let target = tab.map(|tab| (tab.id, Target::new(&tab.document, &packed)));
            Ok(Installing { namesakes: installed::namesakes(&packed.template().layers)?, packed, target })
        });
        if let Some(offer) = self.or_fail(&format!("{} cannot be opened", file_name(path)), offer) {
            self.prompts.push_back(Prompt::Template(Dialog::Install(offer.into()).into()));
        }
    }

    pub(super) fn install(&mut self, Installing { packed, target, .. }: Installing, verdict: Verdict) {
        let name = &packed.template().head.name;
        let namesakes = if verdict == Verdict::No { Namesakes::Replace } else { Namesakes::KeepBoth };
        let folder = installed::install(&packed.template().layers, namesakes);
        let Some(folder) = self.or_fail(&format!("{name} could not be installed"), folder) else { return };
        self.reload_all();
        let Some(id) = target.filter(|(_, target)| target.is_chosen).map(|(id, _)| id) else {
            return self.activate(None);
        };
        let Some(tab) = self.tab_mut(id) else { return };
        let done =
            Document::open(&folder).and_then(|source| match tab.document.template().is_same_as(source.template()) {
                true => Ok(()),
                false => tab.swap(moving(&tab.document, &source)?),
            });
        tab.report(format!("Installed {name}"));
        self.or_fail(&format!("{name} is installed, but could not be applied"), done);
    }
}
