//! All that is wrong with the sheet, kept until it changes.

use std::sync::Arc;

use egui::{Margin, ScrollArea, Ui};

use crate::{
    app::{
        tab::Request,
        theme::Icon,
        widgets::{self, empty, icon_button, note},
    },
    document::Document,
    engine::{Address, Place, Program, State},
    layout::check_presentation,
    model::Diagnostic,
};

const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct Problems {
    revision: Option<u64>,
    /// Errors first.
    all: Vec<Diagnostic>,
    /// The program, layout and skin in which `of_looks` were found.
    looks: Option<(Arc<Program>, [Option<String>; 2])>,
    of_looks: Vec<Diagnostic>,
}

impl Problems {
    pub fn refresh(&mut self, document: &Document) {
        let state = document.state();
        if self.revision.replace(state.revision()) == Some(state.revision()) {
            return;
        }
        let names = [state.layout(), state.skin()].map(|name| name.map(str::to_owned));
        if !self.looks.as_ref().is_some_and(|(program, old)| Arc::ptr_eq(program, state.program()) && *old == names) {
            (self.looks, self.of_looks) = (Some((state.program().clone(), names)), check_presentation(state));
        }
        self.all = document.file_problems().chain(&self.of_looks).cloned().chain(document.cell_problems()).collect();
        self.all.sort_by_key(|problem| !problem.is_error());
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn has_errors(&self) -> bool {
        self.all.first().is_some_and(Diagnostic::is_error)
    }

    pub fn show(&self, ui: &mut Ui, state: &State, requests: &mut Vec<Request>) {
        let area =
            ScrollArea::vertical().id_salt("problems").auto_shrink(false).content_margin(Margin::symmetric(12, 8));
        area.show(ui, |ui| {
            if self.all.is_empty() {
                empty(ui, Icon::CircleCheck, "No problems", "The files read cleanly, and every formula has a value.");
            }
            for problem in self.all.iter().take(MOST_SHOWN) {
                ui.horizontal_top(|ui| {
                    ui.scope(|ui| {
                        ui.set_width(ui.available_width() - 36.0);
                        widgets::problem(ui, problem);
                    });
                    if let Some(place) = origin(state, problem)
                        && icon_button(ui, Icon::Crosshair, &format!("Go to {}", state.label(place))).clicked()
                    {
                        requests.push(Request::Select(place));
                    }
                });
                ui.add_space(6.0);
            }
            if self.all.len() > MOST_SHOWN {
                note(ui, &format!("And {} more; `sheetwright check` lists them all.", self.all.len() - MOST_SHOWN));
            }
        });
    }
}

/// The cell whose path a message starts with.
fn origin(state: &State, problem: &Diagnostic) -> Option<Place> {
    match state.address(problem.message.split_once(": ")?.0) {
        Ok(Address::Cell(place, _)) => Some(place),
        _ => None,
    }
}
