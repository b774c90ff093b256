//! What is done to whole templates, and the dialogs that lead there.

use std::path::{Path, PathBuf};

use egui::{Ui, Vec2, vec2};

use super::{
    naming::Naming,
    sharing::{Applying, Installing},
    swapping::Swapping,
};
use crate::{
    app::{
        App,
        command::Command,
        dialogs::{Filters, Wanted},
        files::{ANY, AfterSave, CHARACTERS, Purpose, file_name, file_stem_for, full},
        prompt::{Prompt, Verdict, body, buttons, heading},
        tab::{Mode, TabId},
    },
    bundle::{HouseRule, Loaded, Piece, pack},
    document::Document,
};

const PACKS: Filters = &[("Template in one file", &[pack::EXTENSION])];
const LAYER: Filters = &[("Layer", &["json"])];
const SOURCES: Filters = &[("Layers, templates and characters", &["json", "sheet", pack::EXTENSION]), ANY];

pub enum Errand {
    Design(PathBuf),
    SaveTemplate,
    Revert(HouseRule),
}

/// Why a file's name is wanted. All but the first add to the dialog that is open.
#[derive(Clone)]
pub enum FileFor {
    Export(TabId, Piece),
    Characters,
    SourceFile,
    SourceFolder,
}

impl FileFor {
    pub fn question(&self) -> (&'static str, Wanted, Filters) {
        let new_file = |name: &str| Wanted::NewFile(format!("{}.{}", file_stem_for(name), self.extensions()[0]));
        match self {
            Self::Export(_, Piece::Template(template, _)) => ("Send as one file", new_file(&template.head.name), PACKS),
            Self::Export(_, piece) => ("Export a layer", new_file(&piece.to_string()), LAYER),
            Self::Characters => ("Choose characters", Wanted::Files, CHARACTERS),
            Self::SourceFile => ("Load layers from a file", Wanted::File, SOURCES),
            Self::SourceFolder => ("Load layers from a folder", Wanted::Folder, &[]),
        }
    }

    /// Those of the file that is written, if one is.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Export(_, Piece::Template(..)) => PACKS[0].1,
            Self::Export(..) => LAYER[0].1,
            _ => &[],
        }
    }
}

pub enum Dialog {
    Name(Naming),
    /// House rules have become a template, under this name.
    Saved(String),
    Apply(Applying),
    Install(Box<Installing>),
    Swap(Box<Swapping>),
}

impl Dialog {
    pub fn name_and_size(&self) -> (&'static str, Vec2) {
        match self {
            Self::Name(_) | Self::Saved(_) => ("template name", vec2(480.0, 280.0)),
            _ => ("template preview", vec2(620.0, 640.0)),
        }
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui, app: &App) -> Option<Verdict> {
        match self {
            Self::Name(naming) => naming.show(ui),
            Self::Saved(name) => {
                heading(ui, &format!("{name} is saved"));
                body(ui, "This character now uses it, and the start page offers it for new ones.");
                let others = [(Command::ApplyTemplate.label(), Verdict::No), ("Done", Verdict::Cancel)];
                buttons(ui, Command::SendTemplate.label(), &others)
            }
            Self::Apply(applying) => applying.show(ui),
            Self::Install(installing) => installing.show(ui),
            Self::Swap(swapping) => swapping.show(ui, app),
        }
    }
}

impl App {
    pub(in crate::app) fn run_errand(&mut self, errand: Errand) {
        match (errand, self.active) {
            (Errand::Design(folder), _) => self.design(&folder),
            (Errand::SaveTemplate, Some(tab)) => drop(self.save_template(tab)),
            (Errand::Revert(rule), _) => {
                // What was being typed may have moved the rule.
                let Some(tab) = self.current_mut().and_then(|tab| tab.settle_sheet().then_some(tab)) else { return };
                tab.inspector.drafts.clear();
                let done = tab.document.revert_house_rule(&rule);
                self.or_fail("This change cannot be reverted", done);
            }
            (Errand::SaveTemplate, None) => {}
        }
    }

    /// The commands that concern a template as a whole.
    pub(in crate::app) fn execute_on_template(&mut self, command: Command) {
        let dialog = match (command, self.current()) {
            (Command::NewGame, _) => Ok(Dialog::Name(Naming::of_game())),
            (_, None) => return,
            (Command::SwapLayers, Some(tab)) => Ok(Dialog::Swap(Swapping::new(tab.id).into())),
            // House rules need a name before they can go anywhere.
            (_, Some(tab)) if tab.document.template().has_own() => Ok(Dialog::Name(Naming::of_house_rules(tab.id))),
            (Command::ApplyTemplate, Some(tab)) => Ok(Dialog::Apply(Applying::new(tab, &self.tabs))),
            (_, Some(tab)) => match tab.document.whole_template() {
                Ok(template) => return self.ask(Purpose::Template(FileFor::Export(tab.id, template))),
                Err(problem) => Err(problem),
            },
        };
        if let Some(dialog) = self.or_fail("The template cannot be shared", dialog) {
            self.put_up(dialog);
        }
    }

    pub(super) fn put_up(&mut self, dialog: Dialog) {
        self.prompts.push_front(Prompt::Template(dialog.into()));
    }

    pub(super) fn or_fail<T>(&mut self, title: &str, result: Loaded<T>) -> Option<T> {
        result.map_err(|problem| self.fail(title.to_owned(), problem)).ok()
    }

    pub(in crate::app) fn follow_dialog(&mut self, dialog: Dialog, verdict: Verdict) {
        match (dialog, verdict) {
            (_, Verdict::Cancel) => {}
            (Dialog::Name(naming), _) => self.take_name(naming),
            (Dialog::Saved(_), Verdict::Yes) => self.execute_on_template(Command::SendTemplate),
            (Dialog::Saved(_), Verdict::No) => self.execute_on_template(Command::ApplyTemplate),
            (Dialog::Apply(applying), Verdict::Yes) => self.apply_template(applying),
            (dialog @ Dialog::Apply(_), Verdict::No) => self.ask_for(dialog, FileFor::Characters),
            (Dialog::Install(installing), _) => self.install(*installing, verdict),
            (Dialog::Swap(mut swapping), _) => match swapping.wanted.take() {
                Some(file) => self.ask_for(Dialog::Swap(swapping), file),
                None => self.swap_layers(*swapping),
            },
        }
    }

    fn ask_for(&mut self, dialog: Dialog, file: FileFor) {
        self.put_up(dialog);
        self.ask(Purpose::Template(file));
    }

    pub(in crate::app) fn use_template_path(&mut self, file: FileFor, path: &Path) {
        if let FileFor::Export(tab, piece) = file {
            if self.or_fail(&format!("{} could not be saved", file_name(path)), piece.export(path)).is_some() {
                self.tab_mut(tab).into_iter().for_each(|tab| tab.report(format!("Saved {}", file_name(path))));
            }
            return;
        }
        let mut prompts = std::mem::take(&mut self.prompts);
        for prompt in &mut prompts {
            let Prompt::Template(dialog) = prompt else { continue };
            match (&mut **dialog, &file) {
                (Dialog::Apply(applying), FileFor::Characters) => applying.add_file(path, self),
                (Dialog::Swap(swapping), FileFor::SourceFile | FileFor::SourceFolder) => swapping.take_from(path, self),
                _ => {}
            }
        }
        self.prompts = prompts;
    }

    /// Opens a template in Configure, so that saving needs no character.
    pub(super) fn design(&mut self, folder: &Path) {
        // A shipped template goes by its id, and takes house rules.
        let folder = if folder.is_dir() { full(folder) } else { folder.to_owned() };
        let open = self.tabs.iter().find(|tab| tab.document.designed_folder() == Some(&folder)).map(|tab| tab.id);
        // Designing starts from the palette, however narrow the window.
        self.settings.set_outline_open(true);
        match open {
            Some(tab) => self.activate(Some(tab)),
            None => self.add_tab(Document::design(&folder), &file_name(&folder)).into_iter().for_each(|tab| {
                tab.set_mode(Mode::Configure);
            }),
        }
    }

    /// True if the template's folder now holds all that the tab does.
    pub(in crate::app) fn save_template(&mut self, id: TabId) -> bool {
        let Some(tab) = self.tab_mut(id) else { return false };
        let settled = tab.settle();
        tab.reload();
        let (saved, name) = (tab.document.save_template(), tab.document.template().head.name.clone());
        if saved.is_ok() {
            tab.report(format!("Saved the template {name}"));
        }
        self.reload_all();
        saved.map_err(|problem| self.template_failed(id, AfterSave::Stay, problem)).is_ok() && settled
    }
}
