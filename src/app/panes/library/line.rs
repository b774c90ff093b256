//! One thing on offer: as a line of the list, and in full below it.

use egui::{
    Align2, FontId, Label, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::shelf::{Found, Shelf};
use crate::{
    app::{
        theme::{Icon, RADIUS, icon_font, strong_font, tokens},
        widgets::{glyph, note},
    },
    engine::Requirement,
};

pub const HEIGHT: f32 = 42.0;

/// Returns the line and its button. Neither is a tab stop: the arrow keys walk the list from the search box.
pub fn show(ui: &mut Ui, found: &Found, shelf: &Shelf, names_shelf: bool, is_current: bool) -> (Response, Response) {
    let (tokens, listing) = (tokens(ui), &found.listing);
    let (rect, line) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
    let lacks = Requirement::lacking(&listing.requirements);
    line.widget_info(|| {
        let name = format!("{} for {}", listing.name, shelf.label);
        let name = lacks.as_ref().map_or(name.clone(), |lacks| format!("{name}. {lacks}"));
        WidgetInfo::selected(Role::ListBoxOption, true, is_current, name)
    });
    let corner = Rect::from_center_size(rect.right_center() - vec2(20.0, 0.0), vec2(26.0, 26.0));
    let button = ui.interact(corner, line.id.with("take"), Sense::CLICK);
    let action = format!("{} {}", shelf.verb(), listing.name);
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, &action));

    let painter = ui.painter();
    if is_current || line.contains_pointer() {
        painter.rect_filled(rect, RADIUS, if is_current { tokens.accent_wash } else { tokens.hover });
    }
    if button.hovered() {
        painter.rect_filled(corner, RADIUS, tokens.raised);
    }
    let (icon, color) = match (shelf.is_list, found.held > 0) {
        (true, _) => (Icon::Plus, if is_current { tokens.accent } else { tokens.text_faint }),
        (false, true) => (Icon::CircleDot, tokens.accent),
        (false, false) => (Icon::Circle, tokens.text_faint),
    };
    painter.text(corner.center(), Align2::CENTER_CENTER, icon.unicode(), icon_font(15.0), color);

    let format =
        |font, color| egui::TextFormat { valign: egui::Align::Center, ..egui::TextFormat::simple(font, color) };
    let (mut head, mut foot) = (LayoutJob::default(), LayoutJob::default());
    head.append(&listing.name, 0.0, format(strong_font(13.0), tokens.text));
    if shelf.is_list && found.held > 0 {
        head.append(&Icon::Check.unicode().to_string(), 6.0, format(icon_font(12.0), tokens.good));
        if found.held > 1 {
            head.append(&found.held.to_string(), 1.0, format(strong_font(11.0), tokens.good));
        }
    }
    if names_shelf {
        head.append(&shelf.label, 6.0, format(FontId::proportional(11.0), tokens.text_faint));
    }
    match &lacks {
        Some(lacks) => {
            foot.append(&Icon::TriangleAlert.unicode().to_string(), 0.0, format(icon_font(11.5), tokens.warning));
            foot.append(lacks, 4.0, format(FontId::proportional(11.5), tokens.warning));
        }
        None => foot.append(&listing.digest(), 0.0, format(FontId::proportional(11.5), tokens.text_soft)),
    }
    let middle = if foot.text.is_empty() { 0.0 } else { -8.0 };
    for (mut job, y) in [(head, middle), (foot, 9.0)] {
        job.wrap = TextWrapping::truncate_at_width(rect.width() - 46.0);
        let text = painter.layout_job(job);
        painter.galley(rect.left_center() + vec2(8.0, y - text.size().y / 2.0), text, tokens.text);
    }
    (line, button.on_hover_text(action))
}

/// Its prerequisites, met or not, and all its values and modifiers.
pub fn details(ui: &mut Ui, found: &Found) {
    let (tokens, listing) = (tokens(ui), &found.listing);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 3.0);
        ui.spacing_mut().interact_size.y = 14.0;
        ui.add(Label::new(RichText::new(&listing.name).font(strong_font(13.5))).wrap());
        for Requirement { reason, is_met } in &listing.requirements {
            let (icon, color, words) = match is_met {
                true => (Icon::CircleCheck, tokens.good, "Met"),
                false => (Icon::TriangleAlert, tokens.warning, "Not met"),
            };
            ui.horizontal_top(|ui| {
                glyph(ui, icon, 12.5, color);
                ui.add(Label::new(RichText::new(format!("{words}: {reason}")).size(12.0).color(color)).wrap());
            });
        }
        if !listing.parts.is_empty() {
            let text = RichText::new(listing.parts.join(" · ")).size(12.0).color(tokens.text_soft);
            ui.add(Label::new(text).wrap());
        }
        if !listing.tags.is_empty() {
            note(ui, &listing.tags.iter().map(|tag| format!("@{tag}")).collect::<Vec<_>>().join("  "));
        }
    });
}
