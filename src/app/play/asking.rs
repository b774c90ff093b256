//! The form in which an action's question is answered.

use egui::{
    Align, Button, EventFilter, Key, Label, Modifiers, Response, RichText, Role, ScrollArea, TextEdit, Ui, WidgetInfo,
    vec2,
};

use crate::{
    app::{
        prompt::{Verdict, buttons, focus_first},
        theme::{ROW, strong_font, tokens},
        widgets::{note, search_box, select_all, sentence, with_code},
    },
    engine::matching,
    formula::Num,
    model::ValueType,
    play::{Answer, Question, Wanted},
};

const MOST_LINES: f32 = 8.5;

pub struct Asking {
    question: Question,
    /// What is typed or, once a choice is made, its id.
    answer: String,
    query: String,
    /// Among the choices that match the query.
    current: usize,
    /// Whether an answer has been typed or tried, so that an empty box is not scolded at once.
    is_touched: bool,
    /// How many more frames the current choice is scrolled to; a dialog's first only measures it.
    scrolls: u8,
    is_new: bool,
    /// The box has been drawn with the keyboard in it; until then it drops any selection.
    was_focused: bool,
}

impl Asking {
    pub fn new(question: Question) -> Self {
        let answer = question.default.clone().unwrap_or_default();
        let current = match &question.wanted {
            Wanted::OneOf(offers) => offers.iter().position(|offer| offer.id == answer || offer.label == answer),
            Wanted::Value { .. } => None,
        };
        Self {
            question,
            answer,
            query: String::new(),
            current: current.unwrap_or(0),
            is_touched: false,
            scrolls: 3,
            is_new: true,
            was_focused: false,
        }
    }

    pub fn title(&self) -> &str {
        &self.question.action
    }

    pub fn into_answer(self) -> String {
        self.answer
    }

    /// [`Verdict::Yes`] once it holds an answer that the question takes.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Verdict> {
        // The box of the question before may still hold the keyboard, and would swallow the next key.
        if std::mem::take(&mut self.is_new) {
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.ctx().request_repaint();
        }
        ui.add(Label::new(RichText::new(&self.question.prompt).font(strong_font(14.0))).wrap());
        ui.add_space(4.0);
        match self.question.wanted {
            Wanted::Value { value_type: ValueType::Bool, .. } => self.yes_or_no(ui),
            Wanted::Value { min, max, .. } => self.typed(ui, min, max),
            Wanted::OneOf(_) => self.choice(ui),
        }
    }

    fn yes_or_no(&mut self, ui: &mut Ui) -> Option<Verdict> {
        let usual = self.question.read(&self.answer).map_or(true, |value| value.truthy());
        let word = |is_yes| if is_yes { "Yes" } else { "No" };
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let by_key = pressed(Key::Y).then_some(true).or(pressed(Key::N).then_some(false));
        let is_yes = match buttons(ui, word(usual), &[(word(!usual), Verdict::No), ("Cancel", Verdict::Cancel)]) {
            Some(Verdict::Cancel) => return Some(Verdict::Cancel),
            Some(verdict) => (verdict == Verdict::Yes) == usual,
            None => by_key?,
        };
        self.answer = is_yes.to_string();
        Some(Verdict::Yes)
    }

    fn typed(&mut self, ui: &mut Ui, min: Option<Num>, max: Option<Num>) -> Option<Verdict> {
        let id = ui.make_persistent_id("answer");
        if !self.was_focused && ui.memory(|memory| memory.has_focus(id)) {
            self.was_focused = true;
            // What is typed replaces the default.
            select_all(ui, id, &self.answer);
        }
        let edit = TextEdit::singleline(&mut self.answer).id(id).return_key(None).desired_width(f32::INFINITY);
        let input = ui.add(edit).accessible_name("Answer");
        focus_first(ui, &input);
        self.is_touched |= input.changed();
        let fault = self.question.read(&self.answer).err();
        match (fault.as_ref().filter(|_| self.is_touched), min, max) {
            (Some(fault), ..) => {
                ui.add(Label::new(with_code(&sentence(fault.message()), 11.5, tokens(ui).error)).wrap())
            }
            (_, Some(min), Some(max)) => note(ui, &format!("From {min} to {max}")),
            (_, Some(min), None) => note(ui, &format!("At least {min}")),
            (_, None, Some(max)) => note(ui, &format!("At most {max}")),
            (_, None, None) => note(ui, "Enter answers, and Escape cancels"),
        };
        let verdict = confirm(ui, &input, "OK");
        if verdict == Some(Verdict::Yes) && fault.is_some() {
            self.is_touched = true;
            input.request_focus();
            ui.ctx().request_repaint();
            return None;
        }
        verdict
    }

    fn choice(&mut self, ui: &mut Ui) -> Option<Verdict> {
        let Wanted::OneOf(offers) = &self.question.wanted else { return None };
        let pressed = |key| usize::from(ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let (down, up) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp));
        let edit = search_box(ui, &mut self.query)
            .hint_text("Type to search")
            .event_filter(EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() })
            .return_key(None)
            .desired_width(f32::INFINITY);
        let input = ui.add(edit).accessible_name("Search the answers");
        focus_first(ui, &input);

        let found = matching(offers, &self.query, |offer| [&offer.label, ""]);
        let wanted = if input.changed() { 0 } else { (self.current + down).saturating_sub(up) };
        self.current = wanted.min(found.len().saturating_sub(1));
        let scrolls = self.scrolls > 0 || input.changed() || down + up > 0;
        self.scrolls = self.scrolls.saturating_sub(1);

        // As tall as for all the choices, so that the buttons stay put during a search.
        let height = (offers.len() as f32).min(MOST_LINES) * ROW;
        let mut clicked = None;
        ui.add_space(2.0);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_height(height);
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
                for (index, offer) in found.iter().enumerate() {
                    let line = offer_line(ui, offer, index == self.current);
                    if scrolls && index == self.current {
                        line.scroll_to_me_animation(Some(Align::Center), egui::style::ScrollAnimation::none());
                    }
                    clicked = clicked.or(line.clicked().then_some(index));
                }
                if found.is_empty() {
                    note(ui, "Nothing matches. Try fewer letters.");
                }
            });
        });
        let verdict = confirm(ui, &input, "OK").or(clicked.map(|_| Verdict::Yes))?;
        if verdict == Verdict::Yes {
            self.answer = found.get(clicked.unwrap_or(self.current))?.id.clone();
        }
        Some(verdict)
    }
}

/// The buttons under a text box, in which Enter stands for the main one.
pub fn confirm(ui: &mut Ui, input: &Response, main: &str) -> Option<Verdict> {
    let entered = input.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    buttons(ui, main, &[("Cancel", Verdict::Cancel)]).or(entered.then_some(Verdict::Yes))
}

fn offer_line(ui: &mut Ui, offer: &Answer, is_current: bool) -> Response {
    let button = Button::selectable(is_current, (offer.label.as_str(), egui::Atom::grow())).truncate();
    let line = ui.add(button.sense(egui::Sense::CLICK).min_size(vec2(ui.available_width(), ROW)));
    line.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_current, &offer.label));
    line
}
