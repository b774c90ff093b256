//! Output and Chat: what a sheet has to add to them, and the lines in which the console and the chat are typed.

mod chat;
mod entry;
mod transcript;

use egui::{
    EventFilter, FontId, Frame, Key, Margin, Modifiers, Panel, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::BottomPage;
use crate::{
    app::{
        App,
        tab::Request,
        theme::{self, Icon, tokens},
    },
    console::{self, Console, Reply},
    document::Document,
    engine::State,
    formula::Value,
    model::{Channel, Diagnostic, Location},
    play::Message,
};
use chat::ChatLine;
use entry::Entry;
pub use entry::show_message;
pub use transcript::{Transcript, Transcripts};

/// One sheet's side of Output and Chat.
pub struct Output {
    pub console: Console,
    /// What the window has yet to move to its transcripts.
    news: Vec<(Channel, Entry)>,
    chat: ChatLine,
    line: String,
    history: Vec<String>,
    /// How far back in the history the line is from; 0 is what is being typed, kept in `unsent`.
    recalled: usize,
    unsent: String,
    pub wants_focus: bool,
    /// How the last request that waited for the player ended: with its messages, or none if it was dropped.
    pub resumed: Option<Vec<Message>>,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            console: Console::new(None),
            news: Vec::new(),
            chat: ChatLine::default(),
            line: String::new(),
            history: Vec::new(),
            recalled: 0,
            unsent: String::new(),
            wants_focus: false,
            resumed: None,
        }
    }
}

impl App {
    /// Moves every sheet's news to the transcripts, and brings the page that has them into view.
    pub(in crate::app) fn gather_news(&mut self) {
        for tab in self.tabs.iter_mut().filter(|tab| !tab.output.news.is_empty()) {
            let has = |channel| tab.output.news.iter().any(|(own, _)| *own == channel);
            let stays_on_chat = tab.bottom_page == BottomPage::Chat && has(Channel::Chat);
            tab.bottom_page =
                if has(Channel::Output) && !stays_on_chat { BottomPage::Output } else { BottomPage::Chat };
            *tab.bottom_switch(&mut self.settings) = true;
            let who = tab.document.title();
            for (channel, entry) in tab.output.news.drain(..) {
                self.transcripts.of(channel).push(who.clone(), entry);
            }
            self.ctx.request_repaint();
        }
    }
}

impl Output {
    pub fn roll(&mut self, label: String, formula: &Value) {
        self.news.push((Channel::Output, Entry::rolled(label, self.console.roll(formula))));
    }

    pub fn tell(&mut self, messages: Vec<Message>) {
        self.news.extend(messages.into_iter().map(|message| match message {
            Message::Rolled { label, roll } => (Channel::Output, Entry::Roll(label, roll)),
            Message::Said(channel, text) => (channel, Entry::Said(text)),
        }));
    }

    pub fn run(&mut self, document: &mut Document, line: &str) {
        let asked = format!("› {line}");
        let reply = match self.console.line(document, line) {
            Ok(Reply::Roll(roll)) => {
                let formula = line.split_once(char::is_whitespace).map_or(line, |(_, formula)| formula.trim());
                return self.news.push((Channel::Output, Entry::Roll(formula.to_owned(), roll)));
            }
            Ok(Reply::Odds(formula)) => return self.news.push((Channel::Output, Entry::Odds(asked, formula, None))),
            Ok(Reply::Played(messages)) => {
                self.news.push((Channel::Output, Entry::Reply(asked, Ok(String::new()))));
                return self.tell(messages);
            }
            Ok(Reply::Nothing) => Ok("OK".to_owned()),
            Ok(Reply::Done(what)) => Ok(what),
            Ok(Reply::Value(Value::Error(fault))) => Err(Diagnostic::from_fault(&Location::default(), &fault)),
            Ok(Reply::Value(value)) => Ok(console::show(document.state(), &value)),
            // The line itself stands just above; a place in another file is news.
            Err(problem) if problem.at.to_string().starts_with("console:") => {
                Err(Diagnostic { at: Location::default(), ..problem })
            }
            Err(problem) => Err(problem),
        };
        self.news.push((Channel::Output, Entry::Reply(asked, reply)));
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        (channel, transcript): (Channel, &mut Transcript),
        requests: &mut Vec<Request>,
    ) {
        let frame = Frame::new().inner_margin(Margin { left: 10, right: 10, top: 2, bottom: 8 });
        Panel::bottom("console").frame(frame).show_separator_line(false).show(ui, |ui| match channel {
            Channel::Output => {
                requests.extend(self.prompt(ui, "roll, odds, do, get, set, add, remove…").map(Request::Console))
            }
            Channel::Chat => {
                let sent = self.chat.show(ui, state, &mut self.console, std::mem::take(&mut self.wants_focus));
                self.news.extend(sent.into_iter().map(|entry| (channel, entry)));
            }
        });
        transcript.show(ui, channel);
    }

    /// Returns the line that was entered.
    pub fn prompt(&mut self, ui: &mut Ui, hint: &str) -> Option<String> {
        let id = ui.make_persistent_id("line");
        if ui.memory(|memory| memory.has_focus(id)) {
            let pressed = |key| usize::from(ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let wanted = (self.recalled + pressed(Key::ArrowUp)).saturating_sub(pressed(Key::ArrowDown));
            if wanted != self.recalled && wanted <= self.history.len() {
                self.recall(wanted);
                let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
                state.store(ui.ctx(), id);
            }
        }
        let edit = TextEdit::singleline(&mut self.line)
            .id(id)
            .font(FontId::monospace(12.0))
            .prefix(theme::icon(Icon::ChevronRight).size(13.0).color(tokens(ui).accent))
            .hint_text(hint.to_owned())
            .event_filter(EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() })
            .return_key(None)
            .desired_width(f32::INFINITY);
        let response = ui.add(edit).accessible_name("Console line");
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
        }
        if response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.line.trim().is_empty() {
            let line = std::mem::take(&mut self.line).trim().to_owned();
            self.history.retain(|old| *old != line);
            self.history.push(line.clone());
            self.recalled = 0;
            return Some(line);
        }
        None
    }

    fn recall(&mut self, back: usize) {
        if self.recalled == 0 {
            self.unsent = self.line.clone();
        }
        self.line = self.history.get(self.history.len() - back).unwrap_or(&self.unsent).clone();
        self.recalled = back;
    }
}
