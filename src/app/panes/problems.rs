//! All that is wrong with the sheet, kept until it changes.

use std::{cell::OnceCell, sync::Arc};

use egui::{Align2, FontId, Margin, Role, ScrollArea, Sense, TextFormat, Ui, WidgetInfo, text::LayoutJob, vec2};

use crate::{
    app::{
        configure::Whereabouts,
        theme::{Icon, ROW, icon_font, strong_font, tokens},
        widgets::{self, empty, icon_button, note, paint_state, sentence},
    },
    document::Document,
    engine::{Address, Complaint, ComplaintKind, Place, Program, State},
    layout::check_presentation,
    model::Diagnostic,
};

const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct Problems {
    revision: Option<u64>,
    /// Errors first.
    all: Vec<Diagnostic>,
    /// Where each of those that are shown can be mended. It is found only if the list is looked at.
    whereabouts: OnceCell<Vec<Option<Whereabouts>>>,
    /// What the sheet's own rules object to.
    complaints: Vec<Complaint>,
    /// The program, layout and skin in which `of_looks` were found.
    looks: Option<(Arc<Program>, [Option<String>; 2])>,
    of_looks: Vec<Diagnostic>,
}

/// Where a line that was clicked leads.
pub enum Lead {
    Field(Place),
    Choices,
    Written(Whereabouts),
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
        self.whereabouts.take();
        self.complaints = state.complaints();
    }

    pub fn count(&self) -> usize {
        self.all.len() + self.complaints.len()
    }

    pub fn has_errors(&self) -> bool {
        self.all.first().is_some_and(Diagnostic::is_error)
    }

    /// `to_do` counts the choices that are open.
    pub fn show(&self, ui: &mut Ui, state: &State, to_do: usize) -> Option<Lead> {
        let mut lead = None;
        let area =
            ScrollArea::vertical().id_salt("problems").auto_shrink(false).content_margin(Margin::symmetric(12, 8));
        area.show(ui, |ui| {
            if self.count() + to_do == 0 {
                let advice = "The files read cleanly, every formula has a value, and the sheet keeps its own rules.";
                empty(ui, Icon::CircleCheck, "No problems", advice);
            }
            let places: Vec<_> = self.all.iter().take(MOST_SHOWN).map(|problem| &problem.at).collect();
            let whereabouts = self.whereabouts.get_or_init(|| Whereabouts::of(state, &places));
            for (number, (problem, written)) in (1..).zip(self.all.iter().zip(whereabouts)) {
                ui.horizontal_top(|ui| {
                    ui.scope(|ui| {
                        ui.set_width(ui.available_width() - 70.0);
                        widgets::problem(ui, problem);
                    });
                    if let Some(written) = written
                        && icon_button(
                            ui,
                            Icon::Wrench,
                            &format!("Mend problem {number} in {}", written.desk().label()),
                        )
                        .clicked()
                    {
                        lead = Some(Lead::Written(written.clone()));
                    }
                    if let Some(place) = origin(state, problem)
                        && icon_button(ui, Icon::Crosshair, &format!("Go to {}", state.label(place))).clicked()
                    {
                        lead = Some(Lead::Field(place));
                    }
                });
                ui.add_space(6.0);
            }
            if self.all.len() > MOST_SHOWN {
                note(ui, &format!("And {} more; `sheetwright check` lists them all.", self.all.len() - MOST_SHOWN));
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            for Complaint { place, kind, message } in self.complaints.iter().take(MOST_SHOWN) {
                let icon = match kind {
                    ComplaintKind::Missing => Icon::PencilLine,
                    ComplaintKind::Over(_) => Icon::Gauge,
                    ComplaintKind::Problem | ComplaintKind::Unmet => Icon::TriangleAlert,
                };
                // A row's unmet prerequisite starts with the row's name already.
                let is_row = place.row.is_some_and(|row| state.row(row).list == place.field);
                let subject = match kind {
                    ComplaintKind::Unmet if is_row => state.label(place.field),
                    _ => state.subject_label((*place).into()),
                };
                if link(ui, icon, &subject, &sentence(message)) {
                    lead = Some(Lead::Field(*place));
                }
            }
            if self.complaints.len() > MOST_SHOWN {
                note(ui, &format!("And {} more, shown as these are mended.", self.complaints.len() - MOST_SHOWN));
            }
            if to_do > 0 && link(ui, Icon::CircleDashed, "Choices", &format!("{to_do} still to make")) {
                lead = Some(Lead::Choices);
            }
        });
        lead
    }
}

/// A line that leads to its subject. True when clicked.
fn link(ui: &mut Ui, icon: Icon, subject: &str, message: &str) -> bool {
    let (tokens, mut job) = (tokens(ui), LayoutJob::default());
    job.append(subject, 0.0, TextFormat::simple(strong_font(13.0), tokens.text));
    job.append(message, 8.0, TextFormat::simple(FontId::proportional(13.0), tokens.text_soft));
    job.wrap.max_width = ui.available_width() - 60.0;
    let text = ui.painter().layout_job(job);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW.max(text.size().y + 10.0)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, format!("{subject}: {message}")));
    paint_state(ui, &response, false);
    let marks = [(rect.left() + 11.0, icon, tokens.warning), (rect.right() - 15.0, Icon::Crosshair, tokens.text_soft)];
    for (x, icon, color) in marks {
        let at = egui::pos2(x, rect.top() + ROW / 2.0);
        ui.painter().text(at, Align2::CENTER_CENTER, icon.unicode(), icon_font(14.0), color);
    }
    ui.painter().galley(rect.min + vec2(26.0, 5.0), text, tokens.text);
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

/// The cell whose path a message starts with.
fn origin(state: &State, problem: &Diagnostic) -> Option<Place> {
    match state.address(problem.message.split_once(": ")?.0) {
        Ok(Address::Cell(place, _)) => Some(place),
        _ => None,
    }
}
