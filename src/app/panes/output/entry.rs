//! One line of Output or Chat: words, a roll with each of its dice, a reply of the console, or odds.

use std::fmt;

use egui::{Align2, Label, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::{
    app::{
        odds::{self, Reckoned},
        theme::{Icon, RADIUS, strong_font, tokens},
        widgets::{self, glyph_button},
    },
    formula::{
        Outcome, Value,
        dice::{Die, Roll},
    },
    model::{Diagnostic, Location},
    play::Message,
};

const MOST_DICE: usize = 100;

pub enum Entry {
    Said(String),
    Roll(String, Roll),
    /// What was asked, and the answer.
    Reply(String, Result<String, Diagnostic>),
    /// What was asked, its formula, and its odds once they are worked out.
    Odds(String, Value, Option<Reckoned>),
}

impl Entry {
    pub fn rolled(label: String, roll: Outcome<Roll>) -> Self {
        match roll {
            Ok(roll) => Self::Roll(label, roll),
            Err(fault) => Self::Reply(label, Err(Diagnostic::from_fault(&Location::default(), &fault))),
        }
    }

    pub fn first_line_height(&self) -> f32 {
        if matches!(self, Self::Roll(..)) { 32.0 } else { 16.0 }
    }

    /// True if it is to be rolled again.
    pub fn show(&mut self, ui: &mut Ui, is_latest: bool) -> bool {
        ui.spacing_mut().interact_size.y = 16.0;
        match self {
            Self::Said(text) => drop(ui.add(Label::new(&*text).wrap().selectable(true))),
            Self::Roll(label, roll) => return show_roll(ui, label, roll, is_latest, true),
            Self::Reply(asked, reply) => show_reply(ui, asked, reply),
            Self::Odds(asked, formula, known) => {
                *known = known.take().or_else(|| odds::reckon(ui.ctx(), formula));
                ui.set_max_width(ui.available_width().min(420.0));
                ui.add(Label::new(RichText::new(&*asked).monospace().weak()).wrap());
                odds::show(ui, formula, known.as_ref(), 32.0);
            }
        }
        false
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Said(text) => f.write_str(text),
            Self::Roll(label, roll) => write!(f, "{label}: {roll}"),
            Self::Reply(asked, Ok(reply)) => write!(f, "{}", format!("{asked}  {reply}").trim_end()),
            Self::Reply(asked, Err(problem)) => write!(f, "{asked}  {}", problem.message),
            Self::Odds(asked, _, known) => match known.as_deref() {
                Some(Ok(summary)) => write!(f, "{asked}  {summary}"),
                Some(Err(fault)) => write!(f, "{asked}  {}", fault.message()),
                None => f.write_str(asked),
            },
        }
    }
}

pub fn show_message(ui: &mut Ui, message: &Message) {
    match message {
        Message::Rolled { label, roll } => _ = show_roll(ui, label, roll, false, false),
        Message::Said(_, text) => _ = ui.add(Label::new(text).wrap()),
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

/// True if it is to be rolled again, which is offered if it `repeats`.
fn show_roll(ui: &mut Ui, label: &str, roll: &Roll, is_latest: bool, repeats: bool) -> bool {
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
            if !repeats {
                return false;
            }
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
