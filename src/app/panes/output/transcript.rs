//! What all the open sheets have rolled and said.

use std::{collections::VecDeque, fmt::Write as _};

use egui::{Align, Label, Layout, Margin, RichText, ScrollArea, Ui, style::ScrollAnimation, vec2};
use jiff::Timestamp;

use super::entry::Entry;
use crate::{
    app::{
        panes::local_time,
        theme::{Icon, tokens},
        widgets::{empty, in_display_order, note},
    },
    console::Console,
    model::Channel,
};

const MOST_KEPT: usize = 10_000;
const MOST_SHOWN: usize = 200;
const NAME_WIDTH: f32 = 84.0;

#[derive(Default)]
pub struct Transcripts {
    output: Transcript,
    chat: Transcript,
}

impl Transcripts {
    pub fn has(&self, channel: Channel) -> bool {
        !if channel == Channel::Chat { &self.chat } else { &self.output }.is_empty()
    }

    pub fn of(&mut self, channel: Channel) -> &mut Transcript {
        match channel {
            Channel::Output => &mut self.output,
            Channel::Chat => &mut self.chat,
        }
    }
}

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<Line>,
    unseen: usize,
}

struct Line {
    at: Timestamp,
    /// The title of its sheet at the time.
    who: String,
    entry: Entry,
}

impl Transcript {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// How many lines have come since it was last shown.
    pub fn unseen(&self) -> usize {
        self.unseen
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub(super) fn push(&mut self, who: String, entry: Entry) {
        if self.lines.len() == MOST_KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back(Line { at: Timestamp::now(), who, entry });
        self.unseen += 1;
    }

    pub fn text(&self) -> String {
        self.lines.iter().fold(String::new(), |mut text, line| {
            _ = writeln!(text, "{}  {}: {}", local_time(line.at), line.who, line.entry);
            text
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, channel: Channel) {
        let (name, icon, title, advice) = match channel {
            Channel::Output => (
                "output",
                Icon::Dices,
                "Nothing rolled yet",
                "Click a bonus on the sheet, or type `roll 2d6 + 3` below.",
            ),
            Channel::Chat => (
                "chat",
                Icon::MessageSquare,
                "Nothing said yet",
                "Type below. `/roll 1d20` rolls, as does `[[2d6]]` in a line.",
            ),
        };
        let area = ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0);
        let (count, mut again) = (self.lines.len(), None);
        area.stick_to_bottom(true).content_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
            if count == 0 {
                empty(ui, icon, title, advice);
            }
            let hidden = count.saturating_sub(MOST_SHOWN);
            if hidden > 0 {
                note(ui, &format!("{hidden} earlier lines are not shown. Save to a file to read them."));
            }
            let latest = self.lines.iter().rposition(|line| matches!(line.entry, Entry::Roll(..)));
            for (index, line) in self.lines.iter_mut().enumerate().skip(hidden) {
                ui.horizontal_top(|ui| {
                    line.show_name(ui);
                    if ui.vertical(|ui| line.entry.show(ui, latest == Some(index))).inner {
                        again = Some(index);
                    }
                });
            }
            if std::mem::take(&mut self.unseen) > 0 {
                ui.scroll_to_cursor_animation(Some(Align::BOTTOM), ScrollAnimation::none());
            }
        });
        if let Some(Line { who, entry: Entry::Roll(label, roll), .. }) = again.map(|index| &self.lines[index]) {
            self.push(who.clone(), Entry::rolled(label.clone(), Console::new(None).roll(&roll.formula)));
            ui.ctx().request_repaint();
        }
    }
}

impl Line {
    fn show_name(&self, ui: &mut Ui) {
        let size = vec2(NAME_WIDTH, self.entry.first_line_height());
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let name = RichText::new(in_display_order(&self.who)).size(11.5).color(tokens(ui).text_faint);
            let name = ui.add(Label::new(name).truncate().show_tooltip_when_elided(false));
            name.on_hover_ui(|ui| drop(ui.label(format!("{}, {}", self.who, local_time(self.at)))));
        });
    }
}
