//! The earlier versions of a character or a template, each beside what restoring it would change.

use std::path::PathBuf;

use egui::Ui;

use super::{Dialog, differences, list_and_detail, when};
use crate::{
    app::{
        App,
        prompt::{Verdict, body, buttons, heading},
        tab::TabId,
        theme::Icon,
        widgets::{empty, in_display_order, segments},
    },
    bundle::{
        Loaded, read_file,
        versions::{self, Version},
    },
    document::{Document, Swap},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Character,
    Template,
}

pub struct Versions {
    tab: TabId,
    subject: Subject,
    /// Its file or folder.
    original: Option<PathBuf>,
    list: Vec<Version>,
    chosen: usize,
    swap: Option<Loaded<Swap>>,
}

impl Versions {
    fn new(tab: TabId, document: &Document, subject: Subject) -> Self {
        let original = if subject == Subject::Character { document.path() } else { document.template_folder() };
        let list = original.map(versions::of).unwrap_or_default();
        let mut new = Self { tab, subject, original: original.map(Into::into), list, chosen: 0, swap: None };
        new.choose(0, document);
        // The last save is often just what is on screen.
        if new.list.len() > 1 && new.swap.iter().flatten().any(Swap::changes_nothing) {
            new.choose(1, document);
        }
        new
    }

    fn choose(&mut self, index: usize, document: &Document) {
        let preview = |version: &Version| {
            let title = format!("Restore the version of {}", when(version.saved).replace("Today", "today"));
            match self.subject {
                Subject::Character => document.preview_version(title, &read_file(&version.file)?),
                Subject::Template => document.preview_template_version(title, version.template_files()?),
            }
        };
        (self.chosen, self.swap) = (index, self.list.get(index).map(preview));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, app: &App) -> Option<Verdict> {
        let Some(document) = app.tab(self.tab).map(|tab| &tab.document) else { return Some(Verdict::Cancel) };
        let name = match self.subject {
            Subject::Character => document.title(),
            Subject::Template => document.template().head.name.clone(),
        };
        heading(ui, &format!("Earlier versions of {}", in_display_order(&name)));
        body(ui, "Restoring one changes the open sheet, and one undo takes that back. The file changes when you save.");
        ui.add_space(8.0);
        if document.path().is_some() && document.template_folder().is_some() {
            let subjects = [(Subject::Character, "The character"), (Subject::Template, "Its template")];
            if let Some(subject) = segments(ui, self.subject, &subjects, 103.0) {
                *self = Self::new(self.tab, document, subject);
            }
        }
        let Some(swap) = &self.swap else {
            empty(ui, Icon::History, "No versions yet", "One is kept each time that it is saved.");
            return buttons(ui, "Close", &[]).map(|_| Verdict::Cancel);
        };
        let line = |(index, version): (usize, &Version)| {
            let age = match index {
                0 => "The latest".to_owned(),
                _ => format!("Version {}", self.list.len() - index),
            };
            (when(version.saved), format!("{age}, {} KB", version.size.div_ceil(1024)))
        };
        let lines: Vec<_> = self.list.iter().enumerate().map(line).collect();
        let picked = list_and_detail(ui, &lines, self.chosen, |ui| differences(ui, swap));
        let verdict = match (swap, self.subject) {
            (Err(_), _) => buttons(ui, "Close", &[]).map(|_| Verdict::Cancel),
            (_, Subject::Template) => buttons(ui, "Restore", &[("Cancel", Verdict::Cancel)]),
            _ => buttons(ui, "Restore", &[("Open as a copy", Verdict::No), ("Cancel", Verdict::Cancel)]),
        };
        picked.into_iter().for_each(|index| self.choose(index, document));
        verdict
    }
}

impl App {
    pub(in crate::app) fn show_versions(&mut self, id: TabId) {
        let Some(document) = self.tab(id).map(|tab| &tab.document) else { return };
        let is_template = document.path().is_none() && document.template_folder().is_some();
        let subject = if is_template { Subject::Template } else { Subject::Character };
        self.put_to_user(Dialog::Versions(Versions::new(id, document, subject)));
    }

    pub(super) fn restore(&mut self, Versions { tab, original, list, chosen, swap, .. }: Versions, verdict: Verdict) {
        let (Some(original), Some(version), Some(swap)) = (original, list.get(chosen), swap) else { return };
        if verdict == Verdict::Yes {
            return self.take_swap(tab, swap, "The version could not be restored");
        }
        let copy = read_file(&version.file).and_then(|bytes| Document::copy_of(&original, &bytes));
        self.add_tab(copy, "The version");
    }
}
