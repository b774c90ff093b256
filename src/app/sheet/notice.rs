//! Messages on the sheet: a banner above it, and bubbles beside its boxes.

use crate::app::{
    theme::{Icon, icon_font, tokens},
    widgets::{sentence, with_code},
};
use egui::{Align2, Frame, Id, Label, Margin, Popup, PopupKind, Rect, RichText, ScrollArea, Sense, Stroke, Ui, vec2};

use super::paint::Inks;
use crate::{formula::Fault, model::Diagnostic};

/// Why something typed or clicked had no effect.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    message: String,
    hint: Option<String>,
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self { message: fault.message().to_owned(), hint: fault.advice().map(str::to_owned) }
    }
}

impl Problem {
    /// Beside its box, the path of the cell that a refusal starts with says nothing new.
    pub fn refused(refusal: Diagnostic, path: &str) -> Self {
        let message = refusal.message.strip_prefix(&format!("{path}: ")).unwrap_or(&refusal.message);
        Self { message: message.to_owned(), hint: refusal.hint }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// Shows it under `rect`, if that is in view. Clicks pass through it.
    pub fn bubble(&self, ui: &Ui, id: Id, rect: Rect, inks: Inks) {
        if !ui.clip_rect().intersects(rect) {
            return;
        }
        let frame = Frame::popup(ui.style()).fill(inks.error_fill).stroke(Stroke::new(1.0, inks.error));
        let popup = Popup::new(id.with("problem"), ui.ctx().clone(), rect, ui.layer_id());
        popup.kind(PopupKind::Tooltip).interactable(false).gap(4.0).width(280.0).frame(frame).show(|ui| {
            ui.set_max_width(280.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new(sentence(&self.message)).color(inks.error));
            if let Some(hint) = &self.hint {
                ui.label(RichText::new(sentence(hint)).color(inks.text));
            }
        });
    }
}

/// A problem for the banner. Its file is named from the folder that it lies in.
pub(super) fn in_words(problem: &Diagnostic) -> String {
    let (place, hint) = (problem.at.to_string(), problem.hint.iter().map(|hint| format!(" ({hint})")));
    let start = place.rmatch_indices(['/', '\\']).nth(1).map_or(0, |(slash, _)| slash + 1);
    let place = Some(&place[start..]).filter(|place| !place.is_empty()).map(|place| format!(" – {place}"));
    [problem.message.clone()].into_iter().chain(hint).chain(place).collect()
}

/// The first few problems in full, and the rest on request.
pub(super) fn banner(ui: &mut Ui, id: Id, problems: &[String]) {
    const FEW: usize = 2;
    if problems.is_empty() {
        return;
    }
    let (id, tallest) = (id.with("problems"), ui.available_height() * 0.4);
    let mut shows_all = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    Frame::new().fill(tokens(ui).warning_wash).inner_margin(Margin::symmetric(16, 8)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        let area = ScrollArea::vertical().id_salt(id).max_height(tallest).min_scrolled_height(0.0);
        area.auto_shrink([false, true]).show(ui, |ui| {
            for problem in problems.iter().take(if shows_all { usize::MAX } else { FEW }) {
                ui.horizontal_top(|ui| {
                    let (sign, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
                    let (icon, color) = (Icon::TriangleAlert.unicode(), tokens(ui).warning);
                    ui.painter().text(sign.center(), Align2::CENTER_CENTER, icon, icon_font(14.0), color);
                    ui.add(Label::new(with_code(&sentence(problem), 13.0, tokens(ui).text)).wrap());
                });
            }
        });
        if problems.len() > FEW {
            let words = if shows_all { "Show fewer".to_owned() } else { format!("Show {} more", problems.len() - FEW) };
            shows_all ^= ui.small_button(words).clicked();
            ui.data_mut(|data| data.insert_temp(id, shows_all));
        }
    });
}
