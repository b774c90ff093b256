//! A template's actions on the sheet: modified clicks, their lines in a menu, and the chips that rows wear.

use egui::{Key, KeyboardShortcut, Modifiers, Role};

use super::{
    action::Action,
    control::{Control, Look, Roster, Tip},
    lists::{Line, List},
};
use crate::{
    engine::{Place, State},
    layout::{Align, Frame, Item, Part, Rect, Spot},
    play::{self, Actions, Click, Event, Request},
};

/// The size of a chip's letters, its height, and the space between chips.
pub(super) const CHIP_TEXT: f32 = 7.5;
const CHIP: f32 = 11.0;
const GAP: f32 = 3.0;

/// Something that can be done on a field or its row.
pub(super) struct Deed {
    pub label: String,
    pub help: String,
    /// The keys to hold with a click or with Enter; `None` for an action of the row.
    pub held: Option<Modifiers>,
    pub action: Action,
}

pub(super) fn is_clickable(state: &State, actions: &Actions, place: Place) -> bool {
    actions.started_by(state, Event::Click(Click::Plain), place).next().is_some()
}

/// What a click or Enter does on a control while these keys are held, if they make it another.
pub(super) fn modified(state: &State, actions: &Actions, control: &Control, held: Modifiers) -> Option<Action> {
    let deeds = held.any().then(|| deeds(state, actions, control))?;
    let with = |keys: Modifiers| deeds.iter().find(|deed| deed.held == Some(keys)).map(|deed| &deed.action);
    let asks = with(Modifiers::SHIFT).filter(|_| held.shift);
    let other = with(Modifiers::COMMAND).filter(|_| held.command).or(with(Modifiers::ALT).filter(|_| held.alt));
    match (other, asks) {
        (Some(&Action::Click(place, click)), Some(_)) => Some(Action::Situation(place, click)),
        _ => other.or(asks).cloned(),
    }
}

/// The first lines of a control's menu.
pub(super) fn lines(deeds: &[Deed]) -> Vec<Line> {
    let line = |deed: &Deed| Line {
        detail: deed.help.clone(),
        shortcut: deed.held.filter(|held| held.any()).map(|held| KeyboardShortcut::new(held, Key::Enter)),
        ..Line::new(&deed.label, deed.action.clone())
    };
    deeds.iter().map(line).collect()
}

/// Adds the rows' chips.
pub(super) fn attach(roster: &mut Roster, frame: &Frame, state: &State, actions: &Actions) {
    for spot in frame.spots.iter().filter(|spot| spot.part == Part::Value) {
        let Some(Place { field, row: Some(row) }) = spot.place else { continue };
        let list = state.row_place(row).field;
        if field == state.program().name_column(list) {
            // One that a plain click on some cell starts has its button already, and one for the row that this row
            // follows has its chip there.
            let has_button =
                |action: &play::Action| !action.bound_fields(|event| *event == Event::Click(Click::Plain)).is_empty();
            let (mut offered, place) = (actions.offered(state, Some(row)), Place::in_row(list, row));
            offered.retain(|action| action.list == Some(list) && !action.menu_only && !has_button(action));
            add_chips(roster, frame, spot, &state.label(place), &offered, chip(spot, place));
        }
    }
}

/// All that can be done on a control's field and its row.
pub(super) fn deeds(state: &State, actions: &Actions, control: &Control) -> Vec<Deed> {
    let Some(place) = control.place else { return Vec::new() };
    let of_row = place.row.map(|row| actions.offered(state, Some(row))).unwrap_or_default();
    let (mut deeds, mut listed) = (Vec::new(), Vec::new());
    if !state.is_column(place) && state.is_active(place) {
        let rolls = state.roll_of(place).is_some();
        for (click, held) in
            [(Click::Plain, Modifiers::NONE), (Click::Ctrl, Modifiers::COMMAND), (Click::Alt, Modifiers::ALT)]
        {
            let (label, help) = match actions.started_by(state, Event::Click(click), place).next() {
                Some(action) => {
                    listed.push(&action.id);
                    (action.label.clone(), action.help.clone())
                }
                None if click == Click::Plain && rolls => ("Roll".to_owned(), String::new()),
                None => continue,
            };
            deeds.push(Deed { label, help, held: Some(held), action: Action::Click(place, click) });
        }
        if rolls || is_clickable(state, actions, place) && !actions.situations(state, place).is_empty() {
            let (label, action) = ("Roll with a bonus…".to_owned(), Action::Situation(place, Click::Plain));
            deeds.push(Deed { label, help: String::new(), held: Some(Modifiers::SHIFT), action });
        }
    }
    let row = place.row.map(|row| state.row_place(row));
    deeds.extend(of_row.iter().filter(|action| !listed.contains(&&action.id)).map(|action| Deed {
        label: action.label.clone(),
        help: action.help.clone(),
        held: None,
        action: run(action, row),
    }));
    deeds
}

fn run(action: &play::Action, place: Option<Place>) -> Action {
    Action::Play(Request::Do { action: action.id.clone(), place })
}

/// The keyboard reaches a row's actions through its menu, so a chip is no tab stop.
fn chip(spot: &Spot, row: Place) -> Control {
    Control { role: Role::Button, place: Some(row), look: Look::Chip, ..Control::passive(spot) }
}

/// The box of a small chip in a value's box, away from its text.
pub(super) fn chip_in(value: &Spot) -> Rect {
    let is_flush_right = value.lettering.is_some_and(|lettering| lettering.align == Align::End);
    let x = if is_flush_right { value.rect.x } else { value.rect.right() - CHIP - 1.0 };
    Rect::new(x, value.rect.y + (value.rect.height.min(18.0) - CHIP) / 2.0, CHIP, CHIP)
}

/// Puts chips after a row's name: one for each action if they fit, else a small one that opens its menu.
fn add_chips(roster: &mut Roster, frame: &Frame, name: &Spot, row: &str, offered: &[&play::Action], blank: Control) {
    let texts = frame.items[name.items.clone()].iter().filter(|item| matches!(item, Item::Text { .. }));
    let taken = texts.map(|text| text.bounds().right()).fold(name.rect.x, f32::max);
    let width = |action: &play::Action| action.label.chars().count() as f32 * CHIP_TEXT * 0.54 + 9.0;
    let all: f32 = offered.iter().map(|action| width(action) + GAP).sum();
    let at = |x, width| Rect::new(x, name.rect.y + (name.rect.height.min(18.0) - CHIP) / 2.0, width, CHIP);
    let of = |action: &play::Action, rect| Control {
        rect,
        name: format!("{}: {row}", action.label),
        press: Some(run(action, blank.place)),
        tip: Tip::Deed,
        ..blank.clone()
    };
    let (mut x, small) = (name.rect.right() - all, chip_in(name));
    match (offered, blank.place) {
        ([], _) | (_, None) => {}
        _ if x > taken + GAP => {
            for action in offered {
                let value = Some(action.label.clone());
                roster.add(("chip", &action.id), Control { value, ..of(action, at(x + GAP - 1.0, width(action))) });
                x += width(action) + GAP;
            }
        }
        (_, Some(place)) => {
            let (name, press) = (format!("Actions of {row}"), Some(Action::Open(List::Menu(place))));
            roster.add("chips", Control { rect: small, name, press, tip: Tip::Name, look: Look::More, ..blank });
        }
    }
}
