//! What each spot of a frame is to a player: its name, and what a click or a key does there.

use std::hash::Hash;

use egui::{Id, Role};
use rustc_hash::FxHashSet;

use super::{action::Action, bound, cell::Cell, flags, links, lists::List, rows::is_movable, tidy};
use crate::{
    engine::{Place, Prop, State},
    formula::RowId,
    layout::{Frame, Item, Lettering, Part, Rect, Spot},
    play::Actions,
};

#[derive(Clone)]
pub(super) struct Control {
    /// The same from one layout to the next, so that focus stays.
    pub id: Id,
    pub rect: Rect,
    /// What a click or focus selects, and whose menu it has.
    pub place: Option<Place>,
    pub role: Role,
    pub name: String,
    pub value: Option<String>,
    pub is_on: Option<bool>,
    pub is_tab_stop: bool,
    pub press: Option<Action>,
    /// The row that a drag from here moves.
    pub drags: Option<RowId>,
    pub entry: Entry,
    pub look: Look,
    pub tip: Tip,
    pub lettering: Option<Lettering>,
    /// The scrolling box that it is in, as its spot has it.
    pub within: Option<usize>,
}

/// Whether text can be typed in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Never,
    /// On a click or on focus.
    Input,
    /// A counter drawn as pips: by typing, and its arrows step it.
    Pips,
    /// A computed value: only when asked for.
    Override,
}

/// What is drawn over the layout's own drawing of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Bare,
    /// Tinted, to show that it can be changed.
    Well,
    /// The same in a table, where it is fainter until the pointer is in its row.
    Cell,
    /// Lit under the pointer.
    Button,
    /// A button that has nothing to do just now, faded.
    Idle,
    /// A die, which layout leaves to the window to draw.
    Die,
    /// A row's action: its value in a pill, or an arrow if it has none.
    Chip,
    /// Underlined.
    Link,
    /// A folded corner.
    Note,
    /// A dot with an exclamation mark.
    Complaint,
    /// Three dots, shown only while the pointer is in its row, since they may cover text.
    More,
    /// Outlined under the pointer.
    Handle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tip {
    None,
    Name,
    Help,
    /// Its name, and the help of the action that it runs.
    Deed,
    Breakdown(Prop),
}

impl Control {
    /// One that only selects its place.
    pub fn passive(spot: &Spot) -> Self {
        Self {
            id: Id::NULL,
            rect: spot.rect,
            place: spot.place,
            role: Role::GenericContainer,
            name: String::new(),
            value: None,
            is_on: None,
            is_tab_stop: false,
            press: None,
            drags: None,
            entry: Entry::Never,
            look: Look::Bare,
            tip: Tip::None,
            lettering: spot.lettering,
            within: spot.within,
        }
    }

    /// What typing in it sets.
    pub fn prop(&self) -> Prop {
        if self.tip == Tip::Breakdown(Prop::Max) { Prop::Max } else { Prop::Value }
    }

    pub fn button(spot: &Spot, name: String, press: Action) -> Self {
        let (role, press) = (Role::Button, Some(press));
        Self { role, name, press, is_tab_stop: true, look: Look::Button, ..Self::passive(spot) }
    }

    /// The controls that change only what is in view, which Configure has too.
    pub fn disclosure(spot: &Spot) -> Option<Self> {
        let (name, action, is_open, place) = match spot.part {
            Part::RowDetails { row, open } => {
                let place = spot.place.map(|list| Place::in_row(list.field, row));
                (format!("Details of {}", spot.label), Action::Details(row), open, place)
            }
            Part::RowFold { row, open } => {
                let place = spot.place.map(|list| Place::in_row(list.field, row));
                (format!("Rows inside {}", spot.label), Action::FoldRow(row), open, place)
            }
            Part::Fold { open } => (format!("Section {}", spot.label), Action::Fold(spot.label.clone()), open, None),
            _ => return None,
        };
        Some(Self { is_on: Some(is_open), place, ..Self::button(spot, name, action) })
    }
}

/// Gives ids to controls. A field that a layout shows twice gets two.
pub(super) struct Roster {
    base: Id,
    taken: FxHashSet<Id>,
    pub controls: Vec<Control>,
}

impl Roster {
    pub fn new(base: Id) -> Self {
        Self { base, taken: FxHashSet::default(), controls: Vec::new() }
    }

    pub fn add(&mut self, key: impl Hash + std::fmt::Debug, control: Control) {
        let mut id = self.base.with((control.place, key));
        while !self.taken.insert(id) {
            id = id.with("again");
        }
        self.controls.push(Control { id, ..control });
    }

    pub fn add_disclosure(&mut self, spot: &Spot) {
        if let Some(control) = Control::disclosure(spot) {
            let is_fold = matches!(spot.part, Part::RowFold { .. });
            self.add(("disclosure", is_fold, control.place.is_none().then_some(&spot.label)), control);
        }
    }
}

/// The controls of Use mode, in reading order; of two that overlap, the later is on top.
pub(super) fn of(frame: &Frame, state: &State, actions: &Actions, id: Id) -> Vec<Control> {
    let mut roster = Roster::new(id);
    roster.controls.reserve(frame.spots.len());
    roster.taken.reserve(frame.spots.len());
    for (index, spot) in frame.spots.iter().enumerate() {
        match (&spot.part, spot.place) {
            (Part::RowDetails { .. } | Part::RowFold { .. } | Part::Fold { .. }, _) => roster.add_disclosure(spot),
            (Part::Choice { holder, id }, _) => {
                let list = List::Choice(*holder, id.clone());
                let button = Control::button(spot, spot.label.clone(), Action::Open(list));
                let value = Some(text_in(frame, spot));
                roster.add((holder, id), Control { role: Role::ComboBox, value, look: Look::Well, ..button });
            }
            (Part::Row(_) | Part::RowActive { .. } | Part::RemoveRow(_) | Part::AddRow, Some(list)) => {
                add_row_part(&mut roster, state, spot, list);
            }
            (Part::Group | Part::Rows, _) | (_, None) => {}
            // A column's heading is no cell that the engine could be asked about.
            (_, Some(place)) if state.is_column(place) => {
                if let Some(heading) = tidy::heading(state, &frame.spots[index..]) {
                    roster.add(("sort", place), heading);
                }
            }
            (_, Some(place)) => Cell::new(state, place).bound(actions).add(&mut roster, &frame.spots[index..]),
        }
    }
    bound::attach(&mut roster, frame, state, actions);
    links::attach(&mut roster, frame, state);
    flags::attach(&mut roster, frame, state);
    roster.controls
}

fn text_in(frame: &Frame, spot: &Spot) -> String {
    let runs = frame.items[spot.items.clone()].iter().filter_map(Item::text);
    runs.collect()
}

fn add_row_part(roster: &mut Roster, state: &State, spot: &Spot, list: Place) {
    let (name, in_row) = (&spot.label, |row| Some(Place::in_row(list.field, row)));
    match spot.part {
        Part::Row(row) => {
            let drags = Some(row).filter(|row| is_movable(state, *row));
            roster.add("row", Control { place: in_row(row), drags, ..Control::passive(spot) });
        }
        Part::RowActive { row, on } => {
            let place = Place::in_row(list.field, row);
            let button = Control::button(spot, format!("{name}: active"), Action::Activate(place, !on));
            let press = button.press.clone().filter(|_| !state.is_locked(place));
            let (role, tip) = (Role::CheckBox, Tip::Breakdown(Prop::Active));
            roster.add("active", Control { role, is_on: Some(on), place: Some(place), press, tip, ..button });
        }
        Part::RemoveRow(row) => {
            let button = Control::button(spot, format!("Remove {name}"), Action::Remove(row));
            roster.add("remove", Control { place: in_row(row), tip: Tip::Name, ..button });
        }
        _ => roster.add("add", Control::button(spot, format!("Add to {name}"), Action::Add(list.field))),
    }
}

pub(super) fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect::new(x, y, a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y)
}
