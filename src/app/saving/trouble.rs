//! A file that cannot be written, has been changed by someone else, or is damaged: what happened, and the ways on.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::{Dialog, differences, name_of, when};
use crate::{
    app::{
        App,
        configure::{FileFor, preview},
        files::{AfterSave, Purpose},
        prompt::{Verdict, body, buttons, choices, heading},
        tab::TabId,
        widgets::{self, section},
    },
    bundle::{Loaded, read_file, versions},
    document::{Document, SaveFault, Swap},
    model::Diagnostic,
};

pub struct Failure {
    tab: TabId,
    then: AfterSave,
    name: String,
    /// The character's file, or none if it is the template that could not be saved.
    file: Option<PathBuf>,
    problem: Diagnostic,
}

impl Failure {
    pub(super) fn show(&self, ui: &mut Ui) -> Option<Verdict> {
        heading(ui, &format!("{} could not be saved", self.name));
        widgets::problem(ui, &self.problem);
        ui.add_space(8.0);
        body(ui, "Your work is still open, and what was saved before is as it was.");
        let elsewhere = if self.file.is_some() { "Save somewhere else…" } else { "Save it as one file…" };
        buttons(ui, elsewhere, &[("Try again", Verdict::No), ("Cancel", Verdict::Cancel)])
    }
}

pub struct Conflict {
    tab: TabId,
    then: AfterSave,
    file: PathBuf,
    theirs: Vec<u8>,
    swap: Loaded<Swap>,
    way: Way,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Copy,
    TakeTheirs,
    ReplaceTheirs,
    Cancel,
}

impl Conflict {
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        heading(ui, &format!("Someone else has changed {}", name_of(&self.file)));
        body(
            ui,
            "If you take theirs, one undo brings yours back. If you replace it, it stays among the earlier versions.",
        );
        section(ui, "From yours to theirs");
        preview::area(ui, 340.0).show(ui, |ui| differences(ui, &self.swap));
        let mut others =
            vec![("Replace theirs", Way::ReplaceTheirs), ("Take theirs", Way::TakeTheirs), ("Cancel", Way::Cancel)];
        others.retain(|(_, way)| *way != Way::TakeTheirs || self.swap.is_ok());
        self.way = choices(ui, ("Save mine as a copy…", Way::Copy), &others)?;
        Some(Verdict::Yes)
    }
}

pub struct Damage {
    file: PathBuf,
    problem: Diagnostic,
    /// The latest version that opens, and when it was saved.
    last_good: (Box<Document>, String),
}

impl Damage {
    pub(super) fn show(&self, ui: &mut Ui) -> Option<Verdict> {
        heading(ui, &format!("{} cannot be opened", name_of(&self.file)));
        widgets::problem(ui, &self.problem);
        ui.add_space(8.0);
        body(ui, &format!("Nothing was done to it. The last good version that was kept: {}.", self.last_good.1));
        buttons(ui, "Open that version", &[("Cancel", Verdict::Cancel)])
    }
}

impl App {
    pub(in crate::app) fn save_failed(&mut self, tab: TabId, then: AfterSave, path: &Path, fault: SaveFault) {
        self.tab_mut(tab).into_iter().for_each(|tab| tab.report("Not saved".to_owned()));
        match fault {
            SaveFault::ChangedElsewhere(_) => self.show_conflict(tab, then),
            SaveFault::Template(problem) => self.template_failed(tab, then, problem),
            SaveFault::Character(problem) => {
                let (name, file) = (name_of(path), Some(path.to_owned()));
                self.put_to_user(Dialog::Failure(Failure { tab, then, name, file, problem }));
            }
        }
    }

    pub(in crate::app) fn template_failed(&mut self, tab: TabId, then: AfterSave, problem: Diagnostic) {
        let Some(name) = self.tab(tab).map(|tab| &tab.document.template().head.name) else { return };
        let name = format!("The template {name}");
        self.put_to_user(Dialog::Failure(Failure { tab, then, name, file: None, problem }));
    }

    pub(super) fn save_again(&mut self, Failure { tab, then, file, .. }: Failure, verdict: Verdict) {
        let Some(document) = self.tab(tab).map(|tab| &tab.document) else { return };
        match (file, verdict) {
            (Some(_), Verdict::Yes) => self.ask(Purpose::Save(tab, then)),
            (Some(file), _) => self.use_path(Purpose::Save(tab, then), &file),
            (None, Verdict::Yes) => match document.whole_template() {
                Ok(template) => self.ask(Purpose::Template(FileFor::Export(tab, template))),
                Err(problem) => self.template_failed(tab, then, problem),
            },
            (None, _) if document.path().is_none() && document.designed_folder().is_none() => {
                self.save_template(tab);
            }
            (None, _) => self.save(tab, then),
        }
    }

    pub(super) fn show_conflict(&mut self, id: TabId, then: AfterSave) {
        let Some(tab) = self.tab_mut(id) else { return };
        let changed = tab.document.path().map(Path::to_owned).zip(tab.document.changed_file());
        tab.care.is_changed_elsewhere = changed.is_some();
        let Some((file, theirs)) = changed else { return };
        let swap = tab.document.preview_version(format!("Take the changes to {}", name_of(&file)), &theirs);
        self.put_to_user(Dialog::Conflict(Conflict { tab: id, then, file, theirs, swap, way: Way::Cancel }));
    }

    pub(super) fn resolve(&mut self, Conflict { tab: id, then, file, theirs, swap, way }: Conflict) {
        let Some(tab) = self.tab_mut(id) else { return };
        match way {
            Way::Cancel => {}
            Way::Copy => self.ask(Purpose::Save(id, then)),
            Way::TakeTheirs => {
                tab.inspector.drafts.clear();
                match swap.and_then(|swap| tab.document.give_way(&theirs, swap)) {
                    Ok(()) => tab.care.is_changed_elsewhere = tab.document.changed_file().is_some(),
                    Err(problem) => self.fail("Their changes could not be taken".to_owned(), problem),
                }
            }
            Way::ReplaceTheirs => match tab.document.overrule(&theirs) {
                Ok(()) => self.use_path(Purpose::Save(id, then), &file),
                Err(problem) => self.save_failed(id, then, &file, SaveFault::Character(problem)),
            },
        }
    }

    /// Says why a file cannot be opened, and offers the last version of it that can.
    pub(in crate::app) fn open_failed(&mut self, file: &Path, problem: Diagnostic) {
        let open = |version: versions::Version| {
            Some((Document::copy_of(file, &read_file(&version.file).ok()?).ok()?.into(), when(version.saved)))
        };
        match versions::of(file).into_iter().filter(|_| !file.is_dir()).find_map(open) {
            Some(last_good) => {
                // Going back to that version is the advice.
                let problem = Diagnostic { hint: None, ..problem };
                self.put_to_user(Dialog::Damage(Damage { file: file.to_owned(), problem, last_good }));
            }
            None => self.fail(format!("{} cannot be opened", name_of(file)), problem),
        }
    }

    pub(super) fn open_last_good(&mut self, damage: Damage) {
        self.add_tab(Ok(*damage.last_good.0), "");
    }
}
