//! The tooltip of a value: its base, what counts, and what does not and why.

use egui::{Align, Frame, Grid, Label, Layout, Margin, Modifiers, Response, RichText, TextFormat, Ui, text::LayoutJob};

use super::{
    action::Action,
    bound::{self, Deed},
    cell::Cell,
    control::{Control, Entry, Tip},
    flags,
};
use crate::{
    app::{
        odds,
        theme::{strong_font, tokens},
        widgets::sentence,
    },
    engine::{BaseKind, ExplainedModifier, Explanation, Place, Prop, RowOrigin, State, Status, Subject},
    formula::{Fault, Value, fold},
    model::{FieldKind, shortened},
    play::{Actions, Request, Situational},
};

const WIDTH: f32 = 340.0;
const CHART_WIDTH: f32 = 280.0;
const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
/// The modifier tree has the rest.
const MOST_LINES: usize = 10;

/// Shows the control's tooltip under the pointer; `insists` shows an error without it, for the keyboard.
pub(super) fn offer(response: &Response, state: &State, actions: &Actions, control: &Control, insists: bool) {
    if !response.hovered() && !insists {
        return;
    }
    let deeds = bound::deeds(state, actions, control);
    let is_click = matches!(control.press, Some(Action::Click(..)));
    let rolled = control.place.filter(|place| state.is_active(*place)).and_then(|place| state.roll_of(place));
    let dice = rolled.filter(|formula| formula.is_dice() && (is_click || control.tip == Tip::Breakdown(Prop::Value)));
    let request = match control.press.clone() {
        Some(Action::Click(place, click)) => Some(Request::Click { place, click, situation: Situational::default() }),
        Some(Action::Play(request)) => Some(request),
        _ => None,
    };
    let odds = |ui: &mut Ui| {
        let forecast =
            request.as_ref().and_then(|request| odds::forecast(ui.ctx(), control.id, state, actions, request));
        if let Some(forecast) = forecast.filter(|it| Some(&it.formula) != dice.as_ref() || it.outcomes.is_some()) {
            ui.allocate_ui(egui::vec2(CHART_WIDTH, 0.0), |ui| odds::of_action(ui, &forecast));
        } else if let Some(formula) = &dice {
            ui.add_space(4.0);
            ui.allocate_ui(egui::vec2(CHART_WIDTH, 0.0), |ui| odds::brief(ui, formula));
        }
    };
    match (control.tip, control.place) {
        (Tip::Name, _) if !is_click => drop(response.clone().on_hover_text(&control.name)),
        (Tip::Deed, _) => drop(response.clone().on_hover_ui(|ui| {
            ui.label(&control.name);
            odds(ui);
            let is_it = |deed: &&Deed| match (&deed.action, &control.press) {
                (Action::Play(Request::Do { action, .. }), Some(Action::Play(Request::Do { action: own, .. }))) => {
                    action == own
                }
                _ => false,
            };
            footnotes(ui, &Vec::from_iter(deeds.iter().find(is_it).and_then(help)));
        })),
        (Tip::Help | Tip::Name, Some(place)) => {
            let notes = notes(state, control, &deeds, place);
            if !notes.is_empty() {
                response.clone().on_hover_ui(|ui| {
                    odds(ui);
                    footnotes(ui, &notes);
                });
            }
        }
        (Tip::Breakdown(prop), Some(place)) => {
            let (explained, notes) = (state.explain(Subject::Cell(place, prop)), notes(state, control, &deeds, place));
            let fault = fault_of(state, place, &explained);
            let is_number = matches!(explained.value, Value::Number(_) | Value::Dice(_));
            let is_derived = explained.modifiers.iter().any(|modifier| modifier.status == Status::Applied)
                || matches!(explained.base_kind, BaseKind::Formula(_));
            let contents = |ui: &mut Ui| {
                Frame::new().inner_margin(Margin::symmetric(5, 3)).show(ui, |ui| {
                    ui.set_max_width(WIDTH);
                    ui.spacing_mut().item_spacing.y = 6.0;
                    if is_number || is_derived || fault.is_some() {
                        sum(ui, state, place, prop, &explained);
                    }
                    fault.iter().for_each(|fault| error(ui, fault));
                    odds(ui);
                    footnotes(ui, &notes);
                });
            };
            if insists && fault.is_some() {
                response.show_tooltip_ui(contents);
            } else if is_number || is_derived || fault.is_some() || !notes.is_empty() {
                response.clone().on_hover_ui(contents);
            }
        }
        _ => {}
    }
}

/// A counter whose maximum is in error is shown as an error too.
fn fault_of(state: &State, place: Place, explained: &Explanation) -> Option<Fault> {
    explained.value.clone().checked().and_then(|_| state.property(place, Prop::Max).checked()).err()
}

fn sum(ui: &mut Ui, state: &State, place: Place, prop: Prop, explained: &Explanation) {
    let total = match &explained.value {
        Value::Error(_) => String::new(),
        Value::Bool(_) => brief(state, &explained.value),
        _ if prop == Prop::Value => shorten(state.text(place)),
        value => brief(state, value),
    };
    let mut title = LayoutJob::default();
    let format = |color| TextFormat::simple(strong_font(14.0), color);
    title.append(&explained.label, 0.0, format(tokens(ui).text));
    title.append(&format!("  {total}"), 0.0, format(tokens(ui).accent));
    ui.label(title);
    let is_bare = explained.modifiers.is_empty() && !matches!(explained.base_kind, BaseKind::Formula(_));
    if is_bare && !explained.by_hand {
        return;
    }
    let (counted, others): (Vec<_>, Vec<_>) =
        explained.modifiers.iter().partition(|modifier| modifier.status == Status::Applied);
    let grid = Grid::new("breakdown").num_columns(2).spacing([10.0, 4.0]).min_col_width(16.0).min_row_height(14.0);
    grid.show(ui, |ui| {
        base(ui, state, explained);
        for modifier in counted.iter().chain(&others).take(MOST_LINES) {
            term(ui, modifier);
        }
    });
    if let more @ 1.. = explained.modifiers.len().saturating_sub(MOST_LINES) {
        ui.weak(format!("and {more} more; select the field to see them all"));
    }
}

fn base(ui: &mut Ui, state: &State, explained: &Explanation) {
    let feeds = explained.feeds.iter().take(6).map(|feed| format!("{} = {}", feed.label, brief(state, &feed.value)));
    let feeds = feeds.collect::<Vec<_>>().join(" · ");
    let (name, aside) = match &explained.base_kind {
        _ if explained.by_hand => {
            let value = RichText::new(brief(state, &explained.value));
            return line(ui, value, "Set by hand".into(), "The formula and its modifiers do not count");
        }
        BaseKind::Typed => ("As entered".into(), ""),
        BaseKind::Default => ("Base".into(), ""),
        BaseKind::Formula(formula) => (RichText::new(shorten(formula.to_string())).monospace(), &*feeds),
    };
    line(ui, brief(state, &explained.base).into(), name, aside);
}

fn term(ui: &mut Ui, modifier: &ExplainedModifier) {
    let name = match &*modifier.stacking_type.replace('_', " ") {
        said if fold(&modifier.name).contains(&*fold(said)) => modifier.name.clone(),
        stacking_type => format!("{} ({stacking_type})", modifier.name),
    };
    let (effect, name) = (RichText::new(shorten(modifier.effect())), RichText::new(name));
    match modifier.status {
        Status::Applied => line(ui, effect, name, ""),
        _ => line(ui, effect.weak().strikethrough(), name.weak(), &sentence(&modifier.reason)),
    }
}

fn line(ui: &mut Ui, amount: RichText, name: RichText, aside: &str) {
    ui.with_layout(Layout::top_down(Align::Min), |ui| {
        ui.set_max_width(WIDTH / 3.0);
        ui.add(Label::new(amount.font(strong_font(13.0))).wrap());
    });
    ui.vertical(|ui| {
        ui.set_max_width(WIDTH - 60.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(name).wrap());
        if !aside.is_empty() {
            ui.add(Label::new(RichText::new(aside).small().weak()).wrap());
        }
    });
    ui.end_row();
}

fn error(ui: &mut Ui, fault: &Fault) {
    let origin = fault.origin().map(|origin| format!(" (in {origin})")).unwrap_or_default();
    ui.colored_label(ui.visuals().error_fg_color, sentence(fault.message()) + &origin);
    fault.advice().into_iter().for_each(|hint| drop(ui.label(sentence(hint))));
}

/// The field's help, why it does not respond, and what can be done with it.
fn notes(state: &State, control: &Control, deeds: &[Deed], place: Place) -> Vec<String> {
    let (cell, field) = (Cell::new(state, place), &state.program()[place.field]);
    let row = place.row.filter(|_| field.kind == FieldKind::List);
    let origin = row.and_then(|row| match state.row(row).origin {
        RowOrigin::Own => None,
        RowOrigin::Granted => Some(format!("Granted by {}.", state.granted_by(row)?)),
        RowOrigin::Derived(source) => Some(format!("Follows its row in {}.", state.label(state.row(source).list))),
    });
    let usage = match (&control.press, cell.kind) {
        (Some(Action::Click(..)), _) => deeds.first().map(|deed| match state.roll_of(place) {
            Some(formula) if deed.label == "Roll" => format!("Click to roll {formula}."),
            Some(formula) => format!("Click: {} ({formula}). {}", deed.label, deed.help),
            None => format!("Click: {}. {}", deed.label, deed.help),
        }),
        (Some(Action::PickFile(_)), _) => Some("Click to choose a picture or another file.".into()),
        (Some(Action::OpenFile(_)), _) => Some("Click to open this file.".into()),
        (Some(Action::TypeMax), _) => Some("Type the maximum, or nothing for none.".into()),
        (Some(Action::Activate(..)), _) => Some("A row counts only while it is switched on.".into()),
        (Some(Action::Type), FieldKind::Counter) => Some("Type a number, or -7 or +5 to adjust it.".into()),
        (None, FieldKind::Button) => Some("This button has nothing to do just now.".into()),
        _ if control.entry == Entry::Override && state.is_overridden(place) => {
            Some("Right-click to use the formula again.".into())
        }
        _ => None,
    };
    let notes = [
        Some(field.help.clone()).filter(|help| !help.is_empty() && row.is_none()),
        origin,
        Some(flags::complaints(state, place).join(" ")).filter(|messages| !messages.is_empty()),
        state.note(place).map(|note| format!("Your note: {note}")),
        (!state.is_active(place) && row.is_none()).then(|| "Switched off: formulas read it as blank.".into()),
        cell.is_locked.then(|| "Locked.".into()),
        usage,
    ];
    let modified = deeds.iter().filter_map(|deed| match deed.held? {
        Modifiers::SHIFT => Some("Shift-click for a one-time bonus or situation.".to_owned()),
        Modifiers::ALT => Some(format!("Alt-click: {}. {}", deed.label, deed.help)),
        Modifiers::COMMAND => Some(format!("{COMMAND_KEY}-click: {}. {}", deed.label, deed.help)),
        _ => None,
    });
    notes.into_iter().flatten().chain(modified).map(|note| note.trim_end().to_owned()).collect()
}

fn help(deed: &Deed) -> Option<String> {
    Some(deed.help.clone()).filter(|help| !help.is_empty())
}

fn footnotes(ui: &mut Ui, notes: &[String]) {
    ui.set_max_width(WIDTH);
    for note in notes {
        ui.weak(note);
    }
}

fn brief(state: &State, value: &Value) -> String {
    match value {
        Value::Blank => "–".into(),
        Value::Error(_) => "error".into(),
        Value::Bool(is_on) => if *is_on { "yes" } else { "no" }.into(),
        value => shorten(state.format(value, "")),
    }
}

fn shorten(text: String) -> String {
    shortened(&text, 120)
}
