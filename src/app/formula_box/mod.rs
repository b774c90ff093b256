//! A text box that marks the letters at fault, and says beneath itself what is wrong.
//!
//! One that holds code is coloured and, while it has the focus, helped: see [`assist`].

mod assist;
mod colour;
mod complete;

use std::ops::Range;

use assist::Session;
pub use assist::{assist, for_paths, in_scope};
pub use colour::highlighted;

use egui::{EventFilter, Id, Key, KeyboardShortcut, Label, Modifiers, Response, Stroke, TextBuffer, TextEdit, Ui};

use super::{
    theme::{Icon, tokens},
    widgets::{glyph, note, sentence, with_code},
};
use crate::{formula::Fault, model::Diagnostic};

/// Something to say about what has been typed.
#[derive(Clone, Debug)]
pub struct Remark {
    pub tone: Tone,
    pub text: String,
    /// Bytes of the typed text.
    pub marked: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Fine,
    Warning,
    /// What is typed cannot be applied.
    Error,
}

impl Remark {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into(), marked: None }
    }

    /// The fault's letters are marked if it arose in the `typed` text itself.
    pub fn of_fault(tone: Tone, fault: &Fault, typed: &str) -> Self {
        let marked = fault.span().filter(|_| fault.formula().is_none_or(|text| text == typed)).map(|span| span.range());
        Self { tone, text: worded(fault.message(), fault.advice()), marked }
    }

    pub fn of_problem(problem: &Diagnostic) -> Self {
        let tone = if problem.is_error() { Tone::Error } else { Tone::Warning };
        Self::new(tone, worded(&problem.message, problem.hint.as_deref()))
    }
}

fn worded(message: &str, hint: Option<&str>) -> String {
    hint.map_or_else(|| sentence(message), |hint| format!("{}. {}", sentence(message), sentence(hint)))
}

pub fn has_error(remarks: &[Remark]) -> bool {
    remarks.iter().any(|remark| remark.tone == Tone::Error)
}

pub struct FormulaBox<'a> {
    pub id: Id,
    /// For screen readers.
    pub name: &'a str,
    pub hint: &'a str,
    pub is_code: bool,
    pub remarks: &'a [Remark],
}

impl FormulaBox<'_> {
    /// Long text wraps. Enter is left to the caller: see [`entered`].
    pub fn show(self, ui: &mut Ui, text: &mut String) -> Response {
        let (tokens, mut session) = (tokens(ui), self.is_code.then(|| Session::resume(ui, self.id)).flatten());
        let is_completed = session.as_mut().is_some_and(|session| session.before_box(ui, text));
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = colour::job(text.as_str(), self.is_code, self.remarks, tokens);
            (job.wrap.max_width, job.keep_trailing_whitespace) = (width, true);
            ui.painter().layout_job(job)
        };
        let has_list = session.as_ref().is_some_and(Session::has_list);
        let keys = EventFilter { tab: has_list, escape: has_list, horizontal_arrows: true, vertical_arrows: true };
        let output = TextEdit::multiline(text)
            .id(self.id)
            .font(colour::font(self.is_code))
            .hint_text(self.hint.to_owned())
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .event_filter(keys)
            .layouter(&mut layouter)
            .show(ui);
        let mut response = output.response.response.clone().accessible_name(self.name);
        if is_completed {
            response.mark_changed();
        }
        if has_error(self.remarks) {
            let stroke = Stroke::new(1.0, tokens.error);
            ui.painter().rect_stroke(response.rect, super::theme::RADIUS, stroke, egui::StrokeKind::Inside);
        }
        show_remarks(ui, self.remarks);
        if let Some(session) = session {
            if let Some(value) = session.value.as_ref().filter(|_| self.remarks.is_empty()) {
                note(ui, &format!("Comes to {value}"));
            }
            if let Some(usage) = session.usage {
                note(ui, &format!("`{usage}`"));
            }
            session.after_box(ui, text, &output);
        }
        response
    }
}

pub fn entered(ui: &Ui, response: &Response) -> bool {
    response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift)
}

pub fn show_remarks(ui: &mut Ui, remarks: &[Remark]) {
    for remark in remarks {
        let (icon, color) = match remark.tone {
            Tone::Fine => (Icon::Check, tokens(ui).good),
            Tone::Warning => (Icon::TriangleAlert, tokens(ui).warning),
            Tone::Error => (Icon::CircleAlert, tokens(ui).error),
        };
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            glyph(ui, icon, 13.0, color);
            ui.add(Label::new(with_code(&remark.text, 12.0, color)).wrap());
        });
    }
}
