//! What About shows: the credits.

use egui::{CollapsingHeader, Label, RichText, ScrollArea, Ui};

use super::{
    prompt::{body, heading},
    start::StartPage,
    tab::Tab,
    theme::{strong_font, tokens},
    widgets::section,
};

const WHITE_PAPER: &str = "The layer and modifier model follows the white paper “a Flexible Form Framework for \
    interactive, auto-calculating RPG Character Sheets”. Its author asks for credit, and for permission before \
    commercial use.";
const ANNOUNCEMENT: &str = "enworld.org/threads/generic-character-sheet-tool-ideas.245954";

const NOTICES: [(&str, &str); 4] = [
    ("Inter", include_str!("../../notices/fonts/Inter.txt")),
    ("Libertinus", include_str!("../../notices/fonts/Libertinus.txt")),
    ("DejaVu", include_str!("../../notices/fonts/DejaVu.txt")),
    ("Lucide", include_str!("../../notices/fonts/Lucide.txt")),
];

pub fn about(ui: &mut Ui, tabs: &[Tab], start: &StartPage) {
    heading(ui, concat!("Sheetwright ", env!("CARGO_PKG_VERSION")));
    body(ui, "Any game, any house rule, and every number can say why it is what it is.");
    let height = (ui.ctx().content_rect().height() - 240.0).min(480.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(ui, |ui| {
        section(ui, "Credit");
        body(ui, WHITE_PAPER);
        ui.hyperlink_to(ANNOUNCEMENT, format!("https://www.{ANNOUNCEMENT}"));

        section(ui, "Game data");
        let open = tabs.iter().map(|tab| &tab.document.state().program().template.head);
        let mut credited = Vec::new();
        for head in open.chain(start.templates()).filter(|head| !head.attribution.is_empty()) {
            if !credited.contains(&&head.attribution) {
                credited.push(&head.attribution);
                ui.label(RichText::new(&head.name).font(strong_font(13.0)));
                body(ui, &head.attribution);
            }
        }

        section(ui, "Fonts and icons");
        for (name, notice) in NOTICES {
            CollapsingHeader::new(name).show(ui, |ui| {
                ui.add(Label::new(RichText::new(notice).small().color(tokens(ui).text_soft)).wrap());
            });
        }
    });
}
