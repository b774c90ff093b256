//! What a swap would do to a sheet: the values before and after, and what would not match.

use egui::{Frame, Label, Margin, RichText, ScrollArea, Ui};

use crate::{
    app::{
        theme::{RADIUS, strong_font, tokens},
        widgets::{self, and_more, banner},
    },
    bundle::{Loaded, Piece},
    document::{Difference, Document, Swap},
    layout::check_presentation,
    model::{Diagnostic, counted},
};

const MOST_SHOWN: usize = 100;

/// The swap, with the faults that it brings to layouts and the skin among its mismatches.
pub fn work_out(document: &Document, title: String, pieces: &[&Piece]) -> Loaded<Swap> {
    let mut swap = document.preview(title, pieces)?;
    let known = check_presentation(document.state());
    let found = check_presentation(&swap.state).into_iter();
    swap.mismatches.extend(found.filter(|new| known.iter().all(|old| old.message != new.message)));
    Ok(swap)
}

/// As much of a dialog as leaves room for the `rest` of it.
pub fn area(ui: &Ui, rest: f32) -> ScrollArea {
    let height = (ui.ctx().content_rect().height() - rest).clamp(120.0, 420.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true])
}

pub fn show(ui: &mut Ui, swap: &Loaded<Swap>) {
    let Swap { differences, mismatches, .. } = match swap {
        Ok(swap) => swap,
        Err(problem) => return banner(ui, tokens(ui).error_wash, |ui| widgets::problem(ui, problem)),
    };
    let summary = match (differences.len(), mismatches.len()) {
        (0, 0) => "No value changes, and everything matches.".to_owned(),
        (changes, 0) => format!("{} would change, and everything matches.", counted(changes, "value")),
        (changes, faults) => {
            format!("{} would change, and {} would not match.", counted(changes, "value"), counted(faults, "thing"))
        }
    };
    listed(ui, &summary, differences, mismatches);
}

pub fn listed(ui: &mut Ui, summary: &str, differences: &[Difference], mismatches: &[Diagnostic]) {
    ui.label(RichText::new(summary).color(tokens(ui).text_soft));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        differences.iter().take(MOST_SHOWN).enumerate().for_each(|(index, it)| difference(ui, it, index % 2 == 0));
    });
    and_more(ui, differences.len(), MOST_SHOWN);
    if !mismatches.is_empty() {
        banner(ui, tokens(ui).warning_wash, |ui| {
            mismatches.iter().take(MOST_SHOWN).for_each(|problem| widgets::problem(ui, problem));
            and_more(ui, mismatches.len(), MOST_SHOWN);
        });
    }
}

fn difference(ui: &mut Ui, Difference { label, before, after }: &Difference, is_shaded: bool) {
    let tokens = tokens(ui);
    let [before, after] = [before, after].map(|text| match text.as_deref() {
        None => "not there",
        Some("") => "blank",
        Some(text) => text,
    });
    let frame = Frame::new().corner_radius(RADIUS).inner_margin(Margin::symmetric(8, 4));
    frame.fill(if is_shaded { tokens.bar } else { tokens.surface }).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_width(240.0);
                ui.add(Label::new(RichText::new(label).color(tokens.text_soft)).truncate());
            });
            ui.add(Label::new(RichText::new(format!("{before} → {after}")).font(strong_font(13.0))).truncate());
        });
    });
}
