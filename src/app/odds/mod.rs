//! A formula's exact odds in the window: in a tooltip, in the side pane and in Output.

mod chart;
mod oracle;
mod summary;

use egui::{Context, Id, Label, RichText, TextEdit, Ui};

use super::{
    selection::example_cell,
    theme::{strong_font, tokens},
    widgets::{from_right, note, section, segments, sentence, with_code},
};
use crate::{
    engine::{Place, State},
    formula::Value,
    play::{Actions, Forecast, Request},
};
pub use oracle::{Reckoned, reckon};
pub use summary::short;
use summary::{Goal, percent};

/// The number that rolls are measured against. It is the same for the whole window.
#[derive(Clone, Default)]
struct Target {
    text: String,
    rolls_under: bool,
}

impl Target {
    fn load(ctx: &Context) -> Self {
        ctx.data(|data| data.get_temp(Id::unique("odds target"))).unwrap_or_default()
    }

    fn store(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::unique("odds target"), self));
    }

    fn goal(&self) -> Option<Goal> {
        let number = self.text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())?;
        Some(Goal { number, rolls_under: self.rolls_under })
    }
}

/// The chart of a formula, with its chance against the target.
pub fn brief(ui: &mut Ui, formula: &Value) {
    show(ui, formula, reckon(ui.ctx(), formula).as_ref(), 40.0);
}

/// What a control's request would roll first. The last answer is kept, since finding it means trying the action.
pub fn forecast(ctx: &Context, control: Id, state: &State, actions: &Actions, request: &Request) -> Option<Forecast> {
    let (slot, key) = (Id::unique("forecast"), (control, state.revision()));
    let known = ctx.data(|data| data.get_temp::<((Id, u64), Option<Forecast>)>(slot));
    known.filter(|(known, _)| *known == key).map(|(_, forecast)| forecast).unwrap_or_else(|| {
        let forecast = actions.forecast(state, request);
        ctx.data_mut(|data| data.insert_temp(slot, (key, forecast.clone())));
        forecast
    })
}

/// The chart of an action's first roll, and the chance of each way in which it can go on.
pub fn of_action(ui: &mut Ui, forecast: &Forecast) {
    let answers = if forecast.assumes_answers { ", with the answers it suggests" } else { "" };
    let words = format!("{}: `{}`{answers}", forecast.label, forecast.formula);
    ui.add(Label::new(with_code(&words, 12.0, tokens(ui).text_soft)).wrap());
    brief(ui, &forecast.formula);
    forecast.outcomes.iter().for_each(|outcomes| brief(ui, outcomes));
}

/// A chart of odds that are at hand, or `None` while they are being worked out. Returns a total that was clicked.
pub fn show(ui: &mut Ui, formula: &Value, odds: Option<&Reckoned>, height: f32) -> Option<f64> {
    let summary = match odds.map(|odds| &**odds) {
        Some(Ok(summary)) => summary,
        Some(Err(fault)) => {
            let hint = fault.advice().map(|hint| format!(": {hint}")).unwrap_or_default();
            let words = format!("{}{hint}.", sentence(fault.message()));
            ui.add(Label::new(with_code(&words, 11.5, tokens(ui).warning)).wrap());
            return None;
        }
        None => {
            note(ui, "Working out the odds…");
            return None;
        }
    };
    let goal = Target::load(ui.ctx()).goal().filter(|_| summary.has_numbers());
    let clicked = chart::show(ui, &format!("Odds of {formula}"), summary, goal, height);
    if summary.has_numbers() {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            if let Some(goal) = goal {
                let words = format!("{} for {goal}", percent(summary.chance(goal)));
                ui.label(RichText::new(words).font(strong_font(12.5)).color(tokens(ui).accent));
            }
            ui.label(RichText::new(summary.figures()).size(12.0).color(tokens(ui).text_soft));
        });
    }
    clicked
}

/// The side pane's part on the selected field, if it rolls, with the box in which the target is set.
pub fn pane(ui: &mut Ui, state: &State, selected: Option<Place>) {
    let cell = selected.and_then(|place| example_cell(state, place));
    let Some(formula) = cell.and_then(|place| state.roll_of(place)).filter(Value::is_dice) else { return };
    section(ui, "Odds");
    ui.add(Label::new(RichText::new(formula.to_string()).monospace().color(tokens(ui).text_soft)).truncate());
    let (odds, mut target) = (reckon(ui.ctx(), &formula), Target::load(ui.ctx()));
    let clicked = show(ui, &formula, odds.as_ref(), 56.0);
    if !odds.is_some_and(|odds| matches!(&*odds, Ok(summary) if summary.has_numbers())) {
        return;
    }
    let before = target.goal();
    ui.horizontal(|ui| {
        ui.label(RichText::new("Target").size(12.5).color(tokens(ui).text_soft));
        let edit = TextEdit::singleline(&mut target.text).id_salt("odds target").hint_text("none");
        ui.add(edit.desired_width(52.0)).accessible_name("Target number");
        from_right(ui, |ui| {
            let ways = [(false, "or more"), (true, "or less")];
            target.rolls_under = segments(ui, target.rolls_under, &ways, 64.0).unwrap_or(target.rolls_under);
        });
    });
    target.text = clicked.map_or(target.text, |total| total.to_string());
    match target.goal() {
        Some(_) => {}
        None if target.text.trim().is_empty() => drop(note(ui, "Type a number or click a bar to see your chance.")),
        None => drop(ui.label(RichText::new("The target must be a number.").size(11.5).color(tokens(ui).error))),
    }
    if target.goal() != before {
        ui.ctx().request_repaint();
    }
    target.store(ui.ctx());
}
