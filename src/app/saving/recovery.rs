//! Offering the unsaved work that a crash has left.

use egui::{Label, RichText, Ui};

use super::{Dialog, differences, list_and_detail, name_of, when};
use crate::{
    app::{
        App,
        prompt::{Prompt, Verdict, body, buttons, heading},
        tab::Mode,
        theme::{Icon, strong_font, tokens},
        widgets::{self, banner, button, empty, from_right, in_display_order, note},
    },
    bundle::{
        Loaded,
        autosaves::{self, Slot},
    },
    document::{Document, Swap},
    model::{Diagnostic, counted},
};

pub struct Recovery {
    found: Vec<Found>,
    chosen: usize,
    /// Why the last one could not be discarded.
    problem: Option<Diagnostic>,
}

struct Found {
    slot: Slot,
    /// Its name and its time, for the list.
    line: (String, String),
    document: Loaded<Document>,
    /// Against what was saved. It is worked out when first shown.
    comparison: Option<(String, Loaded<Swap>)>,
}

impl Found {
    fn new(slot: Slot) -> Self {
        let document = Document::recover(slot.file());
        let title = document.as_ref().map_or("A damaged autosave".to_owned(), |it| in_display_order(&it.title()));
        Self { line: (title, slot.written().map(when).unwrap_or_default()), slot, document, comparison: None }
    }

    /// True if it is to be discarded.
    fn show(&mut self, ui: &mut Ui) -> bool {
        if self.comparison.is_none() {
            self.comparison = self.document.as_ref().ok().map(compare);
        }
        let title = self.comparison.as_ref().map_or("It cannot be read, and is left as it is", |(title, _)| title);
        let header = |ui: &mut Ui| {
            let is_discarded = button(ui, Icon::Trash2, "Discard").clicked();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(RichText::new(title).font(strong_font(13.0))).truncate());
            });
            is_discarded
        };
        let is_discarded = ui.horizontal(|ui| from_right(ui, header)).inner;
        match (&self.document, &self.comparison) {
            (Err(problem), _) => banner(ui, tokens(ui).error_wash, |ui| widgets::problem(ui, problem)),
            (_, comparison) => comparison.iter().for_each(|(_, swap)| differences(ui, swap)),
        }
        if let Some(place) = self.document.as_ref().ok().and_then(|it| it.path().or(it.designed_folder())) {
            note(ui, &place.display().to_string());
        }
        is_discarded
    }
}

/// What it is set against, and how it differs.
fn compare(document: &Document) -> (String, Loaded<Swap>) {
    let (title, saved) = match document.path().or(document.designed_folder()) {
        Some(path) => match Document::open_anyway(path) {
            Ok(saved) => (format!("Changes that {} does not have", name_of(path)), saved),
            Err(_) => (format!("{} cannot be opened; this is all of it", name_of(path)), document.blank_copy()),
        },
        None => ("It was never saved".to_owned(), document.blank_copy()),
    };
    (title, Ok(saved.compare(document.state())))
}

impl Recovery {
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        heading(ui, "Recover unsaved work");
        if self.found.is_empty() {
            let advice = "Work that a crash interrupts is offered here.";
            match &self.problem {
                Some(problem) => widgets::problem(ui, problem),
                None => empty(ui, Icon::LifeBuoy, "There is nothing to recover", advice),
            }
            return buttons(ui, "Close", &[]).map(|_| Verdict::Cancel);
        }
        body(
            ui,
            "Sheetwright stopped before this was saved. Recovering opens it again; no file changes until you save.",
        );
        ui.add_space(8.0);
        let lines: Vec<_> = self.found.iter().map(|found| found.line.clone()).collect();
        let (found, mut is_discarded) = (&mut self.found[self.chosen], false);
        let picked = list_and_detail(ui, &lines, self.chosen, |ui| is_discarded = found.show(ui));
        if is_discarded {
            self.problem = self.found.remove(self.chosen).slot.discard().err();
            ui.ctx().request_repaint();
        }
        self.chosen = picked.unwrap_or(self.chosen).min(self.found.len().saturating_sub(1));
        self.problem.iter().for_each(|problem| widgets::problem(ui, problem));
        match self.found.iter().filter(|found| found.document.is_ok()).count() {
            0 if self.found.is_empty() && self.problem.is_none() => Some(Verdict::Cancel),
            0 => buttons(ui, "Close", &[]).map(|_| Verdict::Cancel),
            count => buttons(ui, &format!("Recover {}", counted(count, "sheet")), &[("Later", Verdict::Cancel)]),
        }
    }
}

impl App {
    pub(in crate::app) fn offer_recovery(&mut self, was_asked: bool) {
        let slots = autosaves::folder().map(|folder| Slot::abandoned(&folder)).unwrap_or_default();
        if was_asked || !slots.is_empty() {
            let found = slots.into_iter().map(Found::new).collect();
            // It is newer than the earlier version that is offered for a damaged file.
            let is_damage = |prompt: &Prompt| matches!(prompt, Prompt::Saving(it) if matches!(**it, Dialog::Damage(_)));
            let turn = self.prompts.iter().position(is_damage).unwrap_or(self.prompts.len());
            let dialog = Dialog::Recovery(Recovery { found, chosen: 0, problem: None });
            self.prompts.insert(turn, Prompt::Saving(dialog.into()));
        }
    }

    pub(super) fn recover(&mut self, recovery: Recovery) {
        for Found { slot, document, .. } in recovery.found {
            let Ok(mut document) = document else { continue };
            // A tab that holds just the file gives way. One with work of its own keeps the file.
            match document.path().and_then(|path| self.tab(self.tab_of(path)?)) {
                Some(open) if open.is_unsaved() => document.leave_file(),
                Some(open) => self.drop_tab(open.id),
                None => {}
            }
            document.path().into_iter().for_each(|path| self.settings.remember(path));
            let Some(tab) = self.add_tab(Ok(document), "") else { continue };
            if tab.document.designed_folder().is_some() {
                tab.set_mode(Mode::Configure);
            }
            tab.care.is_changed_elsewhere = tab.document.changed_file().is_some();
            tab.report("Recovered; it is not saved yet".to_owned());
            let id = tab.id;
            if let Some(keeper) = &mut self.keeper {
                keeper.adopt(id, slot);
            }
        }
    }
}
