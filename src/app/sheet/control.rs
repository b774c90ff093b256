//! What each spot of a frame is to a player: its name, and what a click or a key does there.

use std::hash::Hash;

use egui::{Id, Role};
use rustc_hash::FxHashSet;

use super::{action::Action, lists::List};
use crate::{
    engine::{Edit, Place, Prop, State},
    formula::Value,
    layout::{Frame, Lettering, Part, Rect, Spot},
    model::FieldKind,
};

/// The side of the button that rolls a value which is also typed in.
const DIE: f32 = 10.0;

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
    pub entry: Entry,
    pub look: Look,
    pub tip: Tip,
    pub lettering: Option<Lettering>,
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
    /// Lit under the pointer.
    Button,
    /// A die, shown while the pointer is near.
    Die,
    /// Outlined under the pointer.
    Handle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tip {
    None,
    Name,
    Help,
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
            entry: Entry::Never,
            look: Look::Bare,
            tip: Tip::None,
            lettering: spot.lettering,
        }
    }

    fn button(spot: &Spot, name: String, press: Action) -> Self {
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
            self.add(("disclosure", control.place.is_none().then_some(&spot.label)), control);
        }
    }
}

/// The controls of Use mode, in reading order; of two that overlap, the later is on top.
pub(super) fn of(frame: &Frame, state: &State, id: Id) -> Vec<Control> {
    let mut roster = Roster::new(id);
    for (index, spot) in frame.spots.iter().enumerate() {
        match (&spot.part, spot.place) {
            (Part::RowDetails { .. } | Part::Fold { .. }, _) => roster.add_disclosure(spot),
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
            (_, Some(place)) if place.row.is_none() && state.program()[place.field].list.is_some() => {}
            (_, Some(place)) => Cell::new(state, place).add(&mut roster, &frame.spots[index..]),
        }
    }
    roster.controls
}

fn text_in(frame: &Frame, spot: &Spot) -> String {
    let runs = frame.items[spot.items.clone()].iter().filter_map(|item| match item {
        crate::layout::Item::Text { run, .. } => Some(run.text.as_str()),
        _ => None,
    });
    runs.collect()
}

fn add_row_part(roster: &mut Roster, state: &State, spot: &Spot, list: Place) {
    let (name, in_row) = (&spot.label, |row| Some(Place::in_row(list.field, row)));
    match spot.part {
        Part::Row(row) => roster.add("row", Control { place: in_row(row), ..Control::passive(spot) }),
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

/// A field or a cell, as far as its controls care.
pub(super) struct Cell<'a> {
    state: &'a State,
    place: Place,
    /// For an alias, that of what it stands for.
    pub kind: FieldKind,
    pub is_locked: bool,
}

impl<'a> Cell<'a> {
    pub fn new(state: &'a State, place: Place) -> Self {
        let (behind, prop) = state.behind(place, Prop::Value);
        let kind = if prop == Prop::Value { state.program()[behind.field].kind } else { FieldKind::Basic };
        Self { state, place, kind, is_locked: is_locked(state, place) || is_locked(state, behind) }
    }

    pub fn is_input(&self) -> bool {
        self.kind.has_value() && !self.kind.is_computed() && !self.is_locked
    }

    pub fn rolls(&self) -> bool {
        self.state.is_active(self.place) && self.state.roll_of(self.place).is_some()
    }

    /// "Strength", or in a row "Rope: Weight".
    fn name(&self) -> String {
        self.state.subject_label(self.place.into())
    }

    fn shown(&self) -> Option<String> {
        Some(match self.state.shown(self.place) {
            error @ Value::Error(_) => error.to_string(),
            _ => self.state.text(self.place),
        })
    }

    /// Adds the controls for the first of `spots`.
    fn add(&self, roster: &mut Roster, spots: &[Spot]) {
        let (spot, place) = (&spots[0], self.place);
        let explained = Control { tip: Tip::Breakdown(Prop::Value), ..Control::passive(spot) };
        match &spot.part {
            Part::Field => roster.add("field", Control::passive(spot)),
            // The value of a bonus is a button called "Roll …", so its label is what reads it out.
            Part::Label if self.kind.has_value() && !self.is_input() && self.rolls() => {
                let (role, name, value) = (Role::Status, self.name(), self.shown());
                roster.add("label", Control { role, name, value, ..explained });
            }
            Part::Label => roster.add("label", Control { tip: Tip::Help, ..explained }),
            Part::Bar => roster.add("bar", explained),
            Part::Max => {
                let (role, name) = (Role::Status, format!("{} maximum", self.name()));
                let value = Some(self.state.property(place, Prop::Max).to_string());
                roster.add("max", Control { role, name, value, tip: Tip::Breakdown(Prop::Max), ..explained });
            }
            Part::Value | Part::Mark | Part::Check(_) => self.add_value(roster, spot),
            Part::Pip { number, filled } => self.add_pip(roster, spots, *number, *filled),
            Part::Step(by) if self.is_input() => {
                let name = format!("{} {}", if *by < 0 { "Decrease" } else { "Increase" }, self.name());
                let button = Control::button(spot, name, Action::Step(place, (*by).into()));
                roster.add(("step", by), Control { is_tab_stop: false, ..button });
            }
            Part::Option { id, chosen } => {
                let name = format!("{}: {}", self.name(), spot.label);
                let button = Control::button(spot, name, Action::Pick(place, id.clone()));
                let behind = &self.state.program()[self.state.behind(place, Prop::Value).0.field];
                let role = if behind.is_multiple() { Role::CheckBox } else { Role::RadioButton };
                let press = button.press.clone().filter(|_| self.is_input());
                roster.add(("option", id), Control { role, is_on: Some(*chosen), press, ..button });
            }
            Part::Media => {
                let button = Control::button(spot, self.name(), Action::PickFile(place));
                let press = button.press.clone().filter(|_| self.is_input());
                roster.add("value", Control { press, value: self.shown(), tip: Tip::Help, ..button });
            }
            Part::Button => {
                let button = Control::button(spot, self.name(), Action::Roll(place));
                let press = button.press.clone().filter(|_| self.rolls());
                roster.add("value", Control { press, tip: Tip::Help, ..button });
            }
            _ => {}
        }
    }

    fn readout(&self, spot: &Spot) -> Control {
        let entry = if self.kind.is_computed() { Entry::Override } else { Entry::Never };
        let (role, name, value, tip) = (Role::Status, self.name(), self.shown(), Tip::Breakdown(Prop::Value));
        let entry = if self.may_override() { entry } else { Entry::Never };
        Control { role, name, value, tip, entry, is_tab_stop: true, ..Control::passive(spot) }
    }

    pub fn may_override(&self) -> bool {
        self.kind.is_computed() && !self.is_locked
    }

    fn add_value(&self, roster: &mut Roster, spot: &Spot) {
        let (place, readout, rolls) = (self.place, self.readout(spot), self.rolls());
        let roll = |control: Control| Control {
            role: Role::Button,
            name: format!("Roll {}", control.name),
            press: Some(Action::Roll(place)),
            look: Look::Button,
            ..control
        };
        if !self.is_input() {
            return roster.add("value", if rolls { roll(readout) } else { readout });
        }
        let look = if spot.part == Part::Value { Look::Well } else { Look::Button };
        let input = match (&spot.part, self.kind) {
            (_, FieldKind::Option | FieldKind::Package) => {
                Control { role: Role::ComboBox, press: Some(Action::Open(List::Options(place))), ..readout.clone() }
            }
            (Part::Check(on), _) => {
                let (is_on, press) = (Some(*on), Some(Action::Toggle(place)));
                Control { role: Role::CheckBox, is_on, press, value: None, ..readout.clone() }
            }
            _ => {
                let is_long = spot.lettering.is_some_and(|lettering| lettering.multiline);
                let role = if is_long { Role::MultilineTextInput } else { Role::TextInput };
                Control { role, entry: Entry::Input, press: Some(Action::Type), ..readout.clone() }
            }
        };
        roster.add("value", Control { look, ..input });
        if rolls {
            let Rect { y, height, .. } = spot.rect;
            let is_flush_right = spot.lettering.is_some_and(|lettering| lettering.align == crate::layout::Align::End);
            // Away from the text, and outside a box too narrow to share.
            let outside = if spot.rect.width < 4.0 * DIE { DIE * 0.7 } else { 0.0 };
            let x = if is_flush_right { spot.rect.x - outside } else { spot.rect.right() - DIE + outside };
            let rect = Rect::new(x, y + (height - DIE) / 2.0, DIE, DIE);
            roster.add("die", Control { rect, look: Look::Die, tip: Tip::Name, ..roll(readout) });
        }
    }

    /// All the pips of a counter are one stop for the keyboard.
    fn add_pip(&self, roster: &mut Roster, spots: &[Spot], number: usize, filled: bool) {
        let is_pip = |spot: &&Spot| matches!(spot.part, Part::Pip { .. }) && spot.place == Some(self.place);
        if number == 1 {
            let rect = spots.iter().take_while(is_pip).map(|spot| spot.rect).fold(spots[0].rect, union);
            let all = Control { rect, ..self.readout(&spots[0]) };
            let all = if self.is_input() { Control { role: Role::Slider, entry: Entry::Pips, ..all } } else { all };
            roster.add("value", all);
        }
        if self.is_input() {
            // A click on the last full pip empties it, or there would be no way down to nothing.
            let is_last_full = filled && self.state.shown(self.place) == Value::from(number as i64);
            let edit = Edit::set(self.place, number as i64 - i64::from(is_last_full));
            let button = Control::button(&spots[0], format!("{} {number}", self.name()), Action::Edit(edit));
            let (role, is_on, tip) = (Role::CheckBox, Some(filled), Tip::Breakdown(Prop::Value));
            roster.add(("pip", number), Control { role, is_on, tip, is_tab_stop: false, ..button });
        }
    }
}

/// A computed field is locked against typing by its nature; only a lock that was asked for forbids an override.
fn is_locked(state: &State, place: Place) -> bool {
    let (program, field) = (state.program(), &state.program()[place.field]);
    if !field.kind.is_computed() {
        return state.is_locked(place);
    }
    let around = field.parent.or(place.row.map(|row| state.row(row).list));
    state.switch(place, Prop::Locked).or(program.default(place.field, Prop::Locked)).is_some_and(Value::truthy)
        || around.is_some_and(|field| state.is_locked(Place { field, ..place }))
}

pub(super) fn union(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect::new(x, y, a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y)
}
