//! A text box that marks the letters at fault, and says beneath itself what is wrong.

use std::ops::Range;

use egui::{
    FontId, Id, Key, KeyboardShortcut, Label, Modifiers, Response, Stroke, TextBuffer, TextEdit, TextFormat, Ui,
};

use super::{
    theme::{Icon, tokens},
    widgets::{glyph, sentence, with_code},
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
        let font = if self.is_code { FontId::monospace(12.0) } else { FontId::proportional(13.0) };
        let tokens = tokens(ui);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let (text, plain) = (text.as_str(), TextFormat::simple(font.clone(), tokens.text));
            let faulty = TextFormat {
                color: tokens.error,
                background: tokens.error_wash,
                underline: Stroke::new(1.5, tokens.error),
                ..plain.clone()
            };
            let (mut job, mut done) = (egui::text::LayoutJob::default(), 0);
            job.wrap.max_width = width;
            for mark in marks(text, self.remarks) {
                job.append(&text[done..mark.start], 0.0, plain.clone());
                done = mark.end;
                job.append(&text[mark], 0.0, faulty.clone());
            }
            job.append(&text[done..], 0.0, plain);
            ui.painter().layout_job(job)
        };
        let edit = TextEdit::multiline(text)
            .id(self.id)
            .font(font.clone())
            .hint_text(self.hint.to_owned())
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .layouter(&mut layouter);
        let response = ui.add(edit).accessible_name(self.name);
        if has_error(self.remarks) {
            let stroke = Stroke::new(1.0, tokens.error);
            ui.painter().rect_stroke(response.rect, super::theme::RADIUS, stroke, egui::StrokeKind::Inside);
        }
        show_remarks(ui, self.remarks);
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

/// The marked stretches in order and apart. They may be a keystroke old, so they are fitted to the text.
fn marks(text: &str, remarks: &[Remark]) -> Vec<Range<usize>> {
    let mut wanted: Vec<_> = remarks.iter().filter_map(|remark| remark.marked.clone()).collect();
    wanted.sort_by_key(|mark| mark.start);
    let mut done = 0;
    let fit = |mark: Range<usize>| {
        // Something missing at the end has no letters of its own, so the last one is marked.
        let start = text.floor_char_boundary(mark.start.min(text.len().saturating_sub(1))).max(done);
        done = text.ceil_char_boundary(mark.end.max(start + 1).min(text.len())).max(start);
        start..done
    };
    wanted.into_iter().map(fit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_stay_on_whole_letters_inside_the_text() {
        let marked = |text: &'static str, ranges: &[(usize, usize)]| {
            let remark = |&(start, end)| Remark { marked: Some(start..end), ..Remark::new(Tone::Error, "") };
            let remarks: Vec<_> = ranges.iter().map(remark).collect();
            marks(text, &remarks).into_iter().map(|mark| &text[mark]).collect::<Vec<_>>()
        };
        assert_eq!(marked("1 + dex", &[(4, 7)]), ["dex"]);
        assert_eq!(marked("1 +", &[(3, 3)]), ["+"]);
        assert_eq!(marked("сила", &[(1, 3)]), ["си"]);
        assert_eq!(marked("abcd", &[(2, 9), (0, 3)]), ["abc", "d"]);
        assert_eq!(marked("", &[(4, 7)]), [""]);
    }
}
