//! What layout asks of a sheet.

use std::sync::Arc;

use super::{Builder, OnPaper, Scope};
use crate::{
    engine::{Place, Prop, State},
    formula::{Fault, Value, same_text},
    layout::Picture,
    model::{Blanks, CounterIcon, FieldKind, ValueType, layout::Node},
};

/// More points than this are shown as a bar.
const MOST_PIPS: f32 = 60.0;

/// One field or cell as it stands.
pub(super) struct Reading {
    pub place: Place,
    /// For an alias, that of what it stands for.
    pub kind: FieldKind,
    value_type: Option<ValueType>,
    pub label: String,
    pub value: Value,
    /// As it is shown, with the mark of an override.
    pub text: String,
    /// The maximum of a counter or tracker.
    pub limit: Option<Limit>,
    pub icon: Option<CounterIcon>,
    pub is_input: bool,
    pub is_overridden: bool,
    /// Its value is left out, to be written in by hand.
    pub is_erased: bool,
    is_active: bool,
    is_over: bool,
}

pub(super) struct Limit {
    number: f32,
    pub text: String,
}

impl Reading {
    /// Without the mark of an override.
    pub fn plain_text(&self) -> &str {
        self.text.strip_suffix('*').filter(|_| self.is_overridden).unwrap_or(&self.text)
    }

    pub fn new(state: &State, place: Place) -> Self {
        let (behind, prop) = state.behind(place, Prop::Value);
        let field = &state.program()[behind.field];
        let (kind, value_type) =
            if prop == Prop::Value { (field.kind, field.value_type) } else { (FieldKind::Summary, None) };
        let (mut value, mut limit) = (state.shown(place), None);
        if matches!(kind, FieldKind::Counter | FieldKind::Tracker) {
            match state.property(place, Prop::Max) {
                error @ Value::Error(_) => value = error,
                Value::Blank => {}
                max => {
                    limit =
                        Some(Limit { number: as_number(&max).unwrap_or(0.0), text: state.format(&max, &field.format) })
                }
            }
        }
        let is_overridden = state.is_overridden(place);
        let mut text = if matches!(value, Value::Error(_)) { "error".into() } else { state.text(place) };
        // A unit is said once, after the maximum.
        if let Some(unit) = limit.as_ref().and_then(|limit| limit.text.rfind(' ').map(|space| &limit.text[space..])) {
            text.truncate(text.strip_suffix(unit).map_or(text.len(), str::len));
        }
        if is_overridden {
            text.push('*');
        }
        Self {
            place,
            kind,
            value_type,
            label: state.label(place),
            value,
            text,
            limit,
            icon: field.icon,
            is_input: !kind.is_computed() && !state.is_locked(place) && (behind == place || !state.is_locked(behind)),
            is_overridden,
            is_erased: false,
            is_active: state.is_active(place),
            is_over: kind == FieldKind::Tracker && state.property(place, Prop::Over).truthy(),
        }
    }

    /// With room for a value in place of its own, and on a blank sheet for a maximum too.
    fn erased(self, blanks: Blanks) -> Self {
        let value = if self.is_switch() { Value::Bool(false) } else { Value::Blank };
        let is_blank_sheet = blanks == Blanks::All;
        let limit = self.limit.map(|own| if is_blank_sheet { Limit { text: String::new(), ..own } } else { own });
        let (text, is_active) = (String::new(), self.is_active || is_blank_sheet);
        Self {
            value,
            text,
            limit,
            is_active,
            is_input: true,
            is_erased: true,
            is_overridden: false,
            is_over: false,
            ..self
        }
    }

    /// The scope with this field's kind and states.
    pub fn scope<'a>(&self, around: &Scope<'a>) -> Scope<'a> {
        let mut scope = Scope { place: Some(self.place), ..around.with(kind_word(self.kind)) };
        let states = [
            ("input", self.is_input),
            ("over", self.is_over),
            ("overridden", self.is_overridden),
            ("inactive", !self.is_active),
            ("error", self.is_error()),
        ];
        scope.words.extend(states.into_iter().filter_map(|(word, applies)| applies.then_some(word)));
        scope
    }

    pub fn fault(&self) -> Option<&Fault> {
        if let Value::Error(fault) = &self.value { Some(fault) } else { None }
    }

    pub fn is_error(&self) -> bool {
        self.fault().is_some()
    }

    pub fn is_switch(&self) -> bool {
        matches!(self.value, Value::Bool(_)) || self.value.is_blank() && self.value_type == Some(ValueType::Bool)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.value_type, Some(ValueType::Number | ValueType::Integer | ValueType::Dice))
    }

    pub fn has_choices(&self) -> bool {
        matches!(self.kind, FieldKind::Option | FieldKind::Package)
    }

    pub fn number(&self) -> Option<f32> {
        as_number(&self.value)
    }

    /// How full a counter or tracker is.
    pub fn fraction(&self) -> Option<f32> {
        let (number, limit) = (self.number().unwrap_or(0.0), self.limit.as_ref()?.number);
        Some(if limit > 0.0 { number / limit } else { f32::from(number > 0.0) })
    }

    /// How many pips show it, if pips can do so truthfully.
    pub fn pip_count(&self) -> Option<usize> {
        let (number, limit) = (self.number().unwrap_or(0.0), self.limit.as_ref()?.number);
        let suits =
            !self.is_error() && !self.is_overridden && limit <= MOST_PIPS && (0.0..=limit.max(0.0)).contains(&number);
        suits.then_some(limit.ceil() as usize)
    }

    /// Whether it says more than that nothing was filled in.
    pub fn has_news(&self, state: &State) -> bool {
        let is_default = state.program().default(self.place.field, Prop::Value) == Some(&self.value);
        let is_to_fill = self.is_erased && self.limit.as_ref().is_some_and(|limit| limit.number > 0.0);
        self.is_error() || self.value.truthy() && !is_default || is_to_fill
    }

    /// Whether a cell of a table would show anything of it.
    pub fn has_content(&self) -> bool {
        match &self.limit {
            _ if self.is_switch() => self.value.truthy(),
            Some(limit) => limit.number > 0.0 || self.value.truthy(),
            None => !self.text.is_empty(),
        }
    }

    /// How full its dot is. An option goes by the place of its choice among the others.
    pub fn level(&self, state: &State) -> f32 {
        if self.kind != FieldKind::Option || self.number().is_some() || self.is_erased {
            return self.number().unwrap_or(f32::from(self.value.truthy()));
        }
        let (offers, chosen) = (state.offers(self.place), state.chosen(self.place));
        let index = offers.iter().position(|offer| chosen.iter().any(|id| same_text(id, &offer.id))).unwrap_or(0);
        match (offers.len(), index) {
            (4, 1) => 0.5,
            (4, 2..) => index as f32 - 1.0,
            _ => index as f32,
        }
    }
}

impl Builder<'_> {
    pub(super) fn read(&self, place: Place) -> Reading {
        let reading = Reading::new(self.state, place);
        if self.is_left_blank(&reading) { reading.erased(self.paper.blanks) } else { reading }
    }

    fn is_left_blank(&self, reading: &Reading) -> bool {
        let (place, program) = (reading.place, self.state.program());
        match self.paper.blanks {
            Blanks::None => false,
            Blanks::Pencil => {
                let behind = self.state.behind(place, Prop::Value);
                OnPaper::is_pencilled(program, place.field)
                    || behind.1 == Prop::Value && OnPaper::is_pencilled(program, behind.0.field)
            }
            // What comes with the template stays: what the rows of every sheet are given, and fixed words.
            Blanks::All => {
                let is_given = match (place.row, &reading.value) {
                    _ if reading.kind.is_computed() || reading.kind == FieldKind::Counter => false,
                    (Some(_), Value::Text(_)) => true,
                    (Some(_), _) => reading.has_news(self.state),
                    (None, value) => matches!(value, Value::Text(_)) && !reading.is_input,
                };
                !is_given && place.row.is_none_or(|row| program.name_column(self.state.row(row).list) != place.field)
            }
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<Place> {
        self.state.program().find(name).map(Place::from)
    }

    /// Another field or, beside a cell, another cell of its row.
    pub(super) fn find_beside(&self, place: Place, name: &str) -> Option<Place> {
        let Some(row) = place.row else { return self.find(name) };
        self.state.program().column(self.state.row(row).list, name).map(|column| Place::in_row(column, row))
    }

    pub(super) fn kind(&self, place: Place) -> FieldKind {
        self.state.program()[place.field].kind
    }

    /// A field is hidden with its container, wherever the layout has put it.
    pub(super) fn is_visible(&self, place: Place) -> bool {
        // Rules may hide it until a character has earned it, but a blank sheet is for any character.
        if self.paper.blanks == Blanks::All && OnPaper::is_pencilled(self.state.program(), place.field) {
            return true;
        }
        let mut around = std::iter::successors(Some(place.field), |field| self.state.program()[*field].parent);
        around.all(|field| self.state.is_visible(Place { field, ..place }))
    }

    /// A condition in error counts as true, so that the error can be seen.
    pub(super) fn holds(&self, condition: &str) -> bool {
        self.state.evaluate_standing(condition).map_or(true, |value| value.truthy())
    }

    /// The node's note, and after it what its remark comes to for this field.
    pub(super) fn note_of(&self, node: &Node, place: Place) -> Option<String> {
        // A remark would give away a value that is left blank.
        let remark = node.remark.as_ref().filter(|_| self.paper.blanks == Blanks::None || !self.read(place).is_erased);
        let remark = remark.map(|formula| self.state.evaluate_for(formula, place).to_string());
        let parts: Vec<_> =
            node.note.iter().chain(&remark).map(String::as_str).filter(|part| !part.is_empty()).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    pub(super) fn picture_of(&mut self, reading: &Reading) -> Result<Option<Arc<Picture>>, String> {
        let name = &reading.text;
        if name.is_empty() {
            return Ok(None);
        }
        let file = self.state.media(name).ok_or_else(|| format!("the file `{name}` is not kept with this sheet"))?;
        self.gallery.get(file).map(Some).map_err(|cause| format!("`{name}` cannot be shown: {cause}"))
    }
}

fn as_number(value: &Value) -> Option<f32> {
    if let Value::Number(number) = value { Some(number.to_f64() as f32) } else { None }
}

fn kind_word(kind: FieldKind) -> &'static str {
    match kind {
        FieldKind::Basic => "basic",
        FieldKind::Summary => "summary",
        FieldKind::Option => "option",
        FieldKind::Counter => "counter",
        FieldKind::Tracker => "tracker",
        FieldKind::List => "list",
        FieldKind::Package => "package",
        FieldKind::Container => "container",
        FieldKind::Alias => "alias",
        FieldKind::Text => "text",
        FieldKind::Media => "media",
        FieldKind::Button => "button",
    }
}
