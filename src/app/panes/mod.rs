//! The side pane and the bottom pane, each with its pages.

mod choices;
mod details;
mod library;
mod origin;
mod output;
mod own;
mod problems;
mod tree;

pub use choices::Choices;
pub use details::Details;
use egui::{Frame, Label, Margin, RichText, ScrollArea, Sense, Stroke, Ui, vec2};
pub use library::Library;
pub use output::{Output, Transcripts, show_message};
pub use own::modifier_line;
use problems::Lead;
pub use problems::Problems;
pub use tree::Tree;

use super::{
    command::Command,
    execute::Wish,
    odds,
    selection::Bookmark,
    tab::{Mode, Request, Tab},
    theme::{Icon, tokens},
    widgets::{empty, from_right, icon_button, page_tab},
};
use crate::{document::Change, model::Channel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SidePage {
    Field,
    Modifiers,
    Library,
    Choices,
    Inspector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BottomPage {
    Output,
    Chat,
    Changes,
    Problems,
}

pub fn side(ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>, wishes: &mut Vec<Wish>) {
    let (selected, state) = (tab.selected(), tab.document.state());
    tab.choices.refresh(state, tab.side_page == SidePage::Choices);
    let pages = [
        (SidePage::Field, "Field", 0),
        (SidePage::Modifiers, "Modifiers", 0),
        (SidePage::Library, "Library", 0),
        (SidePage::Choices, "Choices", tab.choices.to_do()),
        (SidePage::Inspector, "Inspector", 0),
    ];
    // In Configure, the Field page says all that the Inspector would.
    let left_out = if tab.mode == Mode::Configure { SidePage::Inspector } else { SidePage::Field };
    header(ui, |ui| {
        for (page, name, count) in pages.into_iter().filter(|(page, ..)| *page != left_out) {
            if page_tab(ui, name, count, tokens(ui).warning, tab.side_page == page).clicked() {
                (tab.side_page, tab.library.wants_focus) = (page, page == SidePage::Library);
            }
        }
    });
    if tab.side_page == SidePage::Library {
        return tab.library.show(ui, &tab.document, tab.selection.as_ref(), requests, wishes);
    }
    let area = ScrollArea::vertical().id_salt((tab.side_page, &tab.selection)).auto_shrink(false);
    area.content_margin(12).show(ui, |ui| match tab.side_page {
        SidePage::Field => tab.inspector.show(ui, state, selected, requests),
        SidePage::Modifiers => {
            tab.tree.show(ui, state, selected, tab.mode == Mode::Configure, requests);
            odds::pane(ui, state, selected);
            origin::show(ui, state, selected, requests);
            own::show(ui, state, selected, requests);
        }
        SidePage::Choices => {
            if let Some(shelf) = tab.choices.show(ui, state, requests) {
                tab.library.turn_to(shelf, tab.selection.as_ref());
                wishes.push(Wish::Command(Command::ShowLibrary));
            }
        }
        SidePage::Inspector => tab.details.show(ui, state, selected, requests),
        SidePage::Library => {}
    });
}

pub fn bottom(
    ui: &mut Ui,
    tab: &mut Tab,
    transcripts: &mut Transcripts,
    open: &mut bool,
    requests: &mut Vec<Request>,
    wishes: &mut Vec<Wish>,
) {
    let channel = |tab: &Tab| match tab.bottom_page {
        BottomPage::Output => Some(Channel::Output),
        BottomPage::Chat => Some(Channel::Chat),
        _ => None,
    };
    tab.problems.refresh(&tab.document);
    let is_open = *open;
    header(ui, |ui| {
        let badge = if tab.problems.has_errors() { tokens(ui).error } else { tokens(ui).warning };
        for (page, name, count) in [
            (BottomPage::Output, "Output", transcripts.of(Channel::Output).unseen()),
            (BottomPage::Chat, "Chat", transcripts.of(Channel::Chat).unseen()),
            (BottomPage::Changes, "Changes", 0),
            (BottomPage::Problems, "Problems", tab.problems.count()),
        ] {
            let is_shown = is_open && tab.bottom_page == page;
            let (count, badge) = match page {
                BottomPage::Problems => (count, badge),
                _ => (if is_shown { 0 } else { count }, tokens(ui).accent),
            };
            if page_tab(ui, name, count, badge, is_shown).clicked() {
                (tab.bottom_page, *open) = (page, true);
            }
        }
        from_right(ui, |ui| {
            let (icon, name) = if is_open { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronUp, "Expand") };
            *open ^= icon_button(ui, icon, &format!("{name} the bottom pane")).clicked();
            if let Some(channel) = channel(tab).filter(|&channel| is_open && !transcripts.of(channel).is_empty()) {
                let name = if channel == Channel::Chat { "chat" } else { "output" };
                if icon_button(ui, Icon::Eraser, &format!("Clear the {name}")).clicked() {
                    transcripts.of(channel).clear();
                }
                if icon_button(ui, Icon::Download, &format!("Save the {name} to a file")).clicked() {
                    wishes.push(Wish::Command(Command::SaveTranscript(channel)));
                }
            }
            if let Some(status) = tab.status() {
                ui.add_space(8.0);
                ui.add(Label::new(RichText::new(status).size(12.0).color(tokens(ui).text_soft)).truncate());
            }
        });
    });
    match tab.bottom_page {
        _ if !is_open => {}
        BottomPage::Output | BottomPage::Chat => {
            let channel = channel(tab).unwrap_or_default();
            tab.output.show(ui, tab.document.state(), (channel, transcripts.of(channel)), requests);
        }
        BottomPage::Changes => changes(ui, tab.document.changes()),
        BottomPage::Problems => {
            let state = tab.document.state();
            tab.choices.refresh(state, tab.side_page == SidePage::Choices);
            match tab.problems.show(ui, state, tab.choices.to_do()) {
                Some(Lead::Field(place)) => {
                    tab.selection = Some(Bookmark::new(state, place));
                    tab.view.go_to_selection(place);
                    ui.ctx().request_repaint();
                    // The sheet has no spot to show for it.
                    if !state.is_visible(place) && tab.side_page != SidePage::Field {
                        tab.side_page = SidePage::Modifiers;
                    }
                }
                Some(Lead::Choices) => wishes.push(Wish::Command(Command::ShowChoices)),
                Some(Lead::Written(whereabouts)) => {
                    whereabouts.reveal(tab);
                    ui.ctx().request_repaint();
                }
                None => {}
            }
        }
    }
}

fn header(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let gap = std::mem::take(&mut ui.spacing_mut().item_spacing);
    Frame::new().inner_margin(Margin::symmetric(4, 0)).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 32.0;
        ui.horizontal(contents);
    });
    let (rule, _) = ui.allocate_exact_size(vec2(ui.available_width(), 1.0), Sense::hover());
    ui.painter().hline(rule.x_range(), rule.center().y, Stroke::new(1.0, tokens(ui).border));
    ui.spacing_mut().item_spacing = gap;
}

fn local_time(at: jiff::Timestamp) -> String {
    jiff::ZonedDateTime::new(at, jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// The latest first.
fn changes(ui: &mut Ui, log: &[Change]) {
    const LINE: f32 = 20.0;
    let area = ScrollArea::vertical().id_salt("changes").auto_shrink(false).content_margin(Margin::symmetric(12, 6));
    if log.is_empty() {
        area.show(ui, |ui| empty(ui, Icon::Clock, "No changes yet", "Every edit is listed here, and can be undone."));
        return;
    }
    ui.spacing_mut().interact_size.y = LINE;
    area.show_rows(ui, LINE, log.len(), |ui, shown| {
        for change in log.iter().rev().skip(shown.start).take(shown.len()) {
            ui.horizontal(|ui| {
                ui.label(RichText::new(local_time(change.at)).monospace().size(11.0).weak());
                ui.add(Label::new(&change.text).truncate());
            });
        }
    });
}
