//! Rolls and the console's replies, and the line in which the console is typed.

use std::collections::VecDeque;

use egui::{
    Align2, EventFilter, FontId, Frame, Key, Label, Margin, Modifiers, Panel, RichText, Role, ScrollArea, Sense,
    Stroke, StrokeKind, TextEdit, Ui, WidgetInfo,
    text::{CCursor, CCursorRange},
    vec2,
};

use crate::{
    app::{
        tab::Request,
        theme::{self, Icon, RADIUS, strong_font, tokens},
        widgets::{self, empty, glyph_button},
    },
    console::{self, Console, Reply},
    document::Document,
    formula::{
        Value,
        dice::{Die, Roll},
    },
    model::{Diagnostic, Location},
    play::Message,
};

const MOST_ENTRIES: usize = 300;
const MOST_DICE: usize = 100;

pub struct Output {
    pub console: Console,
    entries: VecDeque<Entry>,
    has_news: bool,
    line: String,
    history: Vec<String>,
    /// How far back in the history the line is from; 0 is what is being typed, kept in `unsent`.
    recalled: usize,
    unsent: String,
    pub wants_focus: bool,
}

enum Entry {
    Roll(String, Roll),
    /// What was asked, and the answer.
    Reply(String, Result<String, Diagnostic>),
}

impl Default for Output {
    fn default() -> Self {
        Self {
            console: Console::new(None),
            entries: VecDeque::new(),
            has_news: false,
            line: String::new(),
            history: Vec::new(),
            recalled: 0,
            unsent: String::new(),
            wants_focus: false,
        }
    }
}

impl Output {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    pub fn roll(&mut self, label: String, formula: &Value) {
        let entry = match self.console.roll(formula) {
            Ok(roll) => Entry::Roll(label, roll),
            Err(fault) => Entry::Reply(label, Err(Diagnostic::from_fault(&Location::default(), &fault))),
        };
        self.push(entry);
    }

    pub fn tell(&mut self, messages: Vec<Message>) {
        for message in messages {
            self.push(match message {
                Message::Rolled { label, roll } => Entry::Roll(label, roll),
                Message::Said(_, text) => Entry::Reply(String::new(), Ok(text)),
            });
        }
    }

    pub fn run(&mut self, document: &mut Document, line: &str) {
        let reply = match self.console.line(document, line) {
            Ok(Reply::Roll(roll)) => {
                let asked = line.split_once(char::is_whitespace).map_or(line, |(_, formula)| formula.trim());
                return self.push(Entry::Roll(asked.to_owned(), roll));
            }
            Ok(Reply::Nothing) => Ok("OK".to_owned()),
            Ok(Reply::Done(what)) => Ok(what),
            Ok(Reply::Played(messages)) => Ok(messages.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")),
            Ok(Reply::Value(Value::Error(fault))) => Err(Diagnostic::from_fault(&Location::default(), &fault)),
            Ok(Reply::Value(value)) => Ok(console::show(document.state(), &value)),
            // The line itself stands just above; a place in another file is news.
            Err(problem) if problem.at.to_string().starts_with("console:") => {
                Err(Diagnostic { at: Location::default(), ..problem })
            }
            Err(problem) => Err(problem),
        };
        self.push(Entry::Reply(format!("› {line}"), reply));
    }

    fn push(&mut self, entry: Entry) {
        if self.entries.len() == MOST_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.has_news = true;
    }

    pub fn show(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let frame = Frame::new().inner_margin(Margin { left: 10, right: 10, top: 2, bottom: 8 });
        Panel::bottom("console").frame(frame).show_separator_line(false).show(ui, |ui| self.prompt(ui, requests));
        let area = ScrollArea::vertical().id_salt("output").auto_shrink(false).min_scrolled_height(0.0);
        area.stick_to_bottom(true).content_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
            if self.entries.is_empty() {
                empty(
                    ui,
                    Icon::Dices,
                    "Nothing rolled yet",
                    "Click a bonus on the sheet, or type `roll 2d6 + 3` below.",
                );
            }
            for (index, entry) in self.entries.iter().enumerate() {
                match entry {
                    Entry::Roll(label, roll) => {
                        if show_roll(ui, label, roll, index + 1 == self.entries.len()) {
                            requests.push(Request::Roll { label: label.clone(), formula: roll.formula.clone() });
                        }
                    }
                    Entry::Reply(asked, reply) => show_reply(ui, asked, reply),
                }
            }
            if std::mem::take(&mut self.has_news) {
                ui.scroll_to_cursor_animation(Some(egui::Align::BOTTOM), egui::style::ScrollAnimation::none());
            }
        });
    }

    fn prompt(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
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
            .hint_text("roll, get, set, add, remove…")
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
            requests.push(Request::Console(line));
        }
    }

    fn recall(&mut self, back: usize) {
        if self.recalled == 0 {
            self.unsent = self.line.clone();
        }
        self.line = self.history.get(self.history.len() - back).unwrap_or(&self.unsent).clone();
        self.recalled = back;
    }
}

pub fn show_message(ui: &mut Ui, message: &Message) {
    match message {
        Message::Rolled { label, roll } => drop(show_roll(ui, label, roll, false)),
        Message::Said(_, text) => drop(ui.add(Label::new(text).wrap())),
    }
}

fn show_reply(ui: &mut Ui, asked: &str, reply: &Result<String, Diagnostic>) {
    let asked = Label::new(RichText::new(asked).monospace().weak()).selectable(true);
    match reply {
        Ok(text) => {
            ui.horizontal_wrapped(|ui| {
                ui.add(asked);
                ui.add(Label::new(text).selectable(true));
            });
        }
        Err(problem) => {
            ui.add(asked.wrap());
            widgets::problem(ui, problem);
        }
    }
}

/// True if it is to be rolled again.
fn show_roll(ui: &mut Ui, label: &str, roll: &Roll, is_latest: bool) -> bool {
    let tokens = tokens(ui);
    let line = |ui: &mut Ui| {
        let (fill, ink) =
            if is_latest { (tokens.accent, tokens.on_accent) } else { (tokens.accent_wash, tokens.accent) };
        let mut job = egui::text::LayoutJob::simple(roll.total.to_string(), strong_font(18.0), ink, 220.0);
        job.wrap.max_rows = 4;
        let total = ui.painter().layout_job(job);
        let (rect, response) =
            ui.allocate_exact_size((total.size() + vec2(16.0, 8.0)).max(vec2(46.0, 32.0)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Rolled {label}: {roll}")));
        ui.painter().rect_filled(rect, RADIUS + 1, fill);
        ui.painter().galley(rect.center() - total.size() / 2.0, total, ink);

        ui.spacing_mut().interact_size.y = 32.0;
        let rest = ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(label).font(strong_font(13.0)));
            let formula = roll.formula.to_string();
            if formula != label.replace(' ', "") {
                ui.label(RichText::new(formula).monospace().color(tokens.text_faint));
            }
            show_dice(ui, roll);
            let again = glyph_button(ui, Icon::RotateCw, &format!("Again: {label}"), 22.0, tokens.text_faint);
            again.on_hover_text("Roll the same dice again").clicked()
        });
        rest.inner
    };
    ui.horizontal_top(line).inner
}

fn show_dice(ui: &mut Ui, roll: &Roll) {
    let mut room = MOST_DICE;
    ui.spacing_mut().item_spacing.x = 3.0;
    for term in roll.terms.iter().take(MOST_DICE) {
        for die in term.dice.iter().take(room) {
            for &value in die.rerolled.iter().take(3) {
                show_die(ui, &Die { value, ..Die::default() });
            }
            show_die(ui, die);
        }
        room = room.saturating_sub(term.dice.len());
        if let Some(label) = &term.label {
            ui.label(RichText::new(&**label).small().weak());
        }
        ui.add_space(6.0);
    }
    let hidden = roll.terms.iter().map(|term| term.dice.len()).sum::<usize>().saturating_sub(MOST_DICE);
    if hidden > 0 {
        ui.weak(format!("and {hidden} more"));
    }
}

/// A die that does not count is hollow and struck through.
fn show_die(ui: &mut Ui, die: &Die) {
    let tokens = tokens(ui);
    let (fill, ink) = if die.kept { (tokens.raised, tokens.text) } else { (tokens.surface, tokens.text_faint) };
    let face = format!("{}{}", die.value, if die.exploded { "!" } else { "" });
    let (rect, _) = ui.allocate_exact_size(vec2((face.len() as f32 * 8.0 + 8.0).max(24.0), 24.0), Sense::hover());
    let edge = Stroke::new(1.0, if die.kept { tokens.text_faint } else { tokens.border });
    ui.painter().rect(rect, RADIUS, fill, edge, StrokeKind::Inside);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, face, strong_font(12.0), ink);
    if !die.kept {
        let inner = rect.shrink(4.0);
        ui.painter().line_segment([inner.left_bottom(), inner.right_top()], Stroke::new(1.2, tokens.error));
    }
}
