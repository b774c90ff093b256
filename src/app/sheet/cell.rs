//! The controls of one field or cell in Use mode.

use egui::Role;

use super::{
    action::Action,
    bound,
    control::{Control, Entry, Look, Roster, Tip, union},
    lists::List,
};
use crate::{
    engine::{Edit, Place, Prop, State},
    formula::Value,
    layout::{Part, Spot},
    model::FieldKind,
    play::{Actions, Click},
};

/// A field or a cell, as far as its controls care.
pub(super) struct Cell<'a> {
    state: &'a State,
    place: Place,
    /// For an alias, that of what it stands for.
    pub kind: FieldKind,
    pub is_locked: bool,
    /// Those that a click on it may start.
    actions: Option<&'a Actions>,
}

impl<'a> Cell<'a> {
    pub fn new(state: &'a State, place: Place) -> Self {
        let (behind, prop) = state.behind(place, Prop::Value);
        let kind = if prop == Prop::Value { state.program()[behind.field].kind } else { FieldKind::Basic };
        Self { state, place, kind, is_locked: is_locked(state, place) || is_locked(state, behind), actions: None }
    }

    pub fn bound(self, actions: &'a Actions) -> Self {
        Self { actions: Some(actions), ..self }
    }

    pub fn is_input(&self) -> bool {
        self.kind.has_value() && !self.kind.is_computed() && !self.is_locked
    }

    /// A counter or tracker whose maximum no formula gives.
    pub fn takes_max(&self) -> bool {
        let field = self.state.behind(self.place, Prop::Max).0.field;
        matches!(self.kind, FieldKind::Counter | FieldKind::Tracker)
            && !self.is_locked
            && self.state.program().formula(field, Prop::Max).is_none()
    }

    fn is_bound(&self) -> bool {
        self.actions.is_some_and(|actions| bound::is_clickable(self.state, actions, self.place))
    }

    /// Whether a click does anything: a roll, or an action in its place.
    fn rolls(&self) -> bool {
        (self.is_bound() || self.state.roll_of(self.place).is_some()) && self.state.is_active(self.place)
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
    pub fn add(&self, roster: &mut Roster, spots: &[Spot]) {
        let (spot, place) = (&spots[0], self.place);
        let explained = Control { tip: Tip::Breakdown(Prop::Value), ..Control::passive(spot) };
        match &spot.part {
            Part::Field => roster.add("field", Control::passive(spot)),
            // The value of a bonus is a button called "Roll …", so its label is what reads it out.
            Part::Label if self.kind.has_value() && !self.is_input() && self.rolls() => {
                let (role, name, value) = (Role::Status, self.name(), self.shown());
                roster.add("label", Control { role, name, value, ..explained });
            }
            Part::Label if self.lacks_die() => {
                let press = Some(Action::Click(place, Click::Plain));
                roster.add("label", Control { tip: Tip::Help, look: Look::Button, press, ..explained });
            }
            Part::Label => roster.add("label", Control { tip: Tip::Help, ..explained }),
            Part::Bar => roster.add("bar", explained),
            Part::Max => {
                let (role, name) = (Role::Status, format!("{} maximum", self.name()));
                let value = Some(self.state.property(place, Prop::Max).to_string());
                let max = Control { role, name, value, tip: Tip::Breakdown(Prop::Max), ..explained };
                let (role, entry, look, press) = (Role::TextInput, Entry::Input, Look::Cell, Some(Action::TypeMax));
                let typed = Control { role, entry, look, press, is_tab_stop: true, ..max.clone() };
                roster.add("max", if self.takes_max() { typed } else { max });
            }
            Part::Value | Part::Mark | Part::Check(_) => self.add_value(roster, spot),
            Part::Die if self.rolls() => roster.add("die", Control { look: Look::Die, ..self.roll_button(spot) }),
            Part::Pip { number, filled } => self.add_pip(roster, spots, *number, *filled),
            Part::Step(by) if self.is_input() => {
                let name = format!("{} {}", if *by < 0 { "Decrease" } else { "Increase" }, self.name());
                let button = Control::button(spot, name, Action::Step(place, (*by).into()));
                roster.add(("step", by), Control { is_tab_stop: false, ..button });
            }
            Part::Option { id, chosen } => {
                let name = format!("{}: {}", self.name(), spot.label);
                let button = Control::button(spot, name, Action::Pick(place, id.clone()));
                let role = if self.state.is_multiple(place) { Role::CheckBox } else { Role::RadioButton };
                let press = button.press.clone().filter(|_| self.is_input());
                roster.add(("option", id), Control { role, is_on: Some(*chosen), press, ..button });
            }
            Part::File => {
                let button = Control::button(spot, format!("Open {}", self.name()), Action::OpenFile(place));
                roster.add("value", Control { value: self.shown(), tip: Tip::Help, ..button });
            }
            Part::Media => {
                let button = Control::button(spot, self.name(), Action::PickFile(place));
                let press = button.press.clone().filter(|_| self.is_input());
                roster.add("value", Control { press, value: self.shown(), tip: Tip::Help, ..button });
            }
            Part::Button => {
                let button = Control::button(spot, self.name(), Action::Click(place, Click::Plain));
                let press = button.press.clone().filter(|_| self.rolls());
                let look = if press.is_some() { Look::Button } else { Look::Idle };
                roster.add("value", Control { press, look, tip: Tip::Help, ..button });
            }
            _ => {}
        }
    }

    fn readout(&self, spot: &Spot) -> Control {
        let (role, name, value, tip) = (Role::Status, self.name(), self.shown(), Tip::Breakdown(Prop::Value));
        let entry = if self.may_override() { Entry::Override } else { Entry::Never };
        Control { role, name, value, tip, entry, is_tab_stop: true, ..Control::passive(spot) }
    }

    pub fn may_override(&self) -> bool {
        self.kind.is_computed() && !self.is_locked
    }

    /// An input that starts an action but has no roll, so that layout gives it no die to click.
    fn lacks_die(&self) -> bool {
        self.is_input()
            && self.is_bound()
            && self.state.is_active(self.place)
            && self.state.roll_of(self.place).is_none()
    }

    fn roll_button(&self, spot: &Spot) -> Control {
        let verb = if self.state.roll_of(self.place).is_some() { "Roll" } else { "Use" };
        let (name, press) = (format!("{verb} {}", self.name()), Some(Action::Click(self.place, Click::Plain)));
        Control { role: Role::Button, name, press, look: Look::Button, ..self.readout(spot) }
    }

    fn add_value(&self, roster: &mut Roster, spot: &Spot) {
        let (place, readout) = (self.place, self.readout(spot));
        if !self.is_input() {
            return roster.add("value", if self.rolls() { self.roll_button(spot) } else { readout });
        }
        let look = match spot.part {
            Part::Value if place.row.is_some() => Look::Cell,
            Part::Value => Look::Well,
            _ => Look::Button,
        };
        let input = match (&spot.part, self.kind) {
            (_, FieldKind::Option | FieldKind::Package) => {
                Control { role: Role::ComboBox, press: Some(Action::Open(List::Options(place))), ..readout }
            }
            (Part::Check(on), _) => {
                let (is_on, press) = (Some(*on), Some(Action::Toggle(place)));
                Control { role: Role::CheckBox, is_on, press, value: None, ..readout }
            }
            _ => {
                let is_long = spot.lettering.is_some_and(|lettering| lettering.multiline);
                let role = if is_long { Role::MultilineTextInput } else { Role::TextInput };
                Control { role, entry: Entry::Input, press: Some(Action::Type), ..readout }
            }
        };
        roster.add("value", Control { look, ..input });
        if self.lacks_die() && spot.part == Part::Value {
            let rect = bound::chip_in(spot);
            let (look, tip, entry) = (Look::Chip, Tip::Name, Entry::Never);
            roster.add("die", Control { rect, look, tip, entry, value: None, ..self.roll_button(spot) });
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
