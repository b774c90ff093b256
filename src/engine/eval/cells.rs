//! What each kind of cell is worth.

use smallvec::SmallVec;

use super::{CellId, Eval, Flow, Frame, Key, direct::Direct};
use crate::{
    engine::{
        Place, Prop, Subject,
        program::{Aliased, ChoiceSource, Chooser, Formula, RowPick, TypeQuery, label_from},
        sheet::Input,
    },
    formula::{Fault, Function, Num, RowId, Value, format_value},
    model::{FieldKind, Rounding, ValueType},
};

/// Where a value before modifiers comes from.
pub enum Base<'a> {
    /// The player typed it or switched it.
    Stored(&'a Value),
    /// It is the field's default, or came with the row.
    Given(Value),
    Formula(&'a Formula),
}

impl<'a> Eval<'a> {
    #[inline]
    pub(super) fn compute(&mut self, id: CellId) -> Flow {
        match self.graph.key(id) {
            Key::Input(_) => Ok(Value::Blank),
            Key::Seen(place) => self.compute_seen(place),
            Key::Enabled(field) => self.enabled(field.into()).map(Value::from),
            Key::Prop(place, prop) => self.property(place, prop),
            Key::Present(row) => self.is_brought(row).map(Value::from),
            Key::PresentRows(list) => self.rows_where(list, Self::is_present),
            Key::ActiveRows(list) => self.rows_where(list, Self::is_row_active),
            Key::HiddenRows(list) => self.rows_where(list, Self::is_hidden),
            Key::Standing(wording) => {
                let (formula, _) = self.program.compile(&self.graph.index.text(wording), Default::default());
                self.formula(&formula, &mut Frame::default())
            }
            Key::Batch(batch) => self.batch(batch),
            Key::Suspect(place) => self.is_suspect(place).map(Value::from),
            Key::SuspectRows(list) => self.suspect_rows(list),
            Key::Picks(holder, choice) => {
                let choice = self.graph.index.names(choice);
                self.picks(holder, &choice[0])
            }
            Key::Modifier(modifier, prop, target) => {
                self.depend(Input::Modifier(modifier));
                self.resolve(Subject::Modifier(modifier, prop, target), &[], None)
            }
            Key::ByType(query, place, prop, types) => {
                let (subject, types) = (Subject::Cell(place, prop), self.graph.index.names(types));
                match query {
                    TypeQuery::Without => self.resolve(subject, &types, None),
                    TypeQuery::Bonus => self.bonus(subject, &types),
                }
            }
        }
    }

    #[inline]
    fn compute_seen(&mut self, place: Place) -> Flow {
        if place.row.is_none() && !self.is_enabled(place)? {
            return Ok(Value::Blank);
        }
        match self.direct(place) {
            Some(Direct::Final(value)) => Ok(value.clone()),
            Some(Direct::Counted(number)) => self.bounded(place, number).map(Value::from),
            Some(Direct::Formula(formula)) => {
                let value = self.formula(formula, &mut Frame::of(place))?;
                self.finish(place, value)
            }
            None if place.row.is_some() && !self.enabled(place)? => Ok(Value::Blank),
            None => self.value(place),
        }
    }

    /// A field's value to other formulas: blank while it or its row is inactive.
    #[inline]
    pub fn seen(&mut self, place: Place) -> Flow {
        match place.row {
            Some(row) if !self.is_row_active(row)? => Ok(Value::Blank),
            _ => self.seen_inside(place),
        }
    }

    /// The same to its own row's formulas, which go on working so that an inactive row can still be shown.
    #[inline]
    pub(super) fn seen_inside(&mut self, place: Place) -> Flow {
        let place = self.locate(place);
        self.read(Key::Seen(place))
    }

    /// A property, or the value as the sheet shows it, active or not.
    pub fn shown(&mut self, place: Place, prop: Prop) -> Flow {
        let place = self.locate(place);
        self.read(Key::Prop(place, prop))
    }

    #[inline]
    pub fn locate(&mut self, place: Place) -> Place {
        match place.row {
            Some(row) if Some(self.sheet.row(row).list) != self.program[place.field].list => {
                self.locate_afar(place, row)
            }
            _ => place,
        }
    }

    fn locate_afar(&mut self, place: Place, row: RowId) -> Place {
        let sheet = self.sheet;
        sheet.sources(row).for_each(|row| self.depend(Input::Row(row)));
        sheet.locate(place)
    }

    pub fn is_active(&mut self, place: Place) -> Flow<bool> {
        let place = self.locate(place);
        Ok(self.peek(Key::Prop(place, Prop::Active))?.truthy())
    }

    pub(super) fn is_row_active(&mut self, row: RowId) -> Flow<bool> {
        Ok(self.peek(Key::Prop(self.sheet.row_place(row), Prop::Active))?.truthy())
    }

    #[inline]
    fn is_enabled(&mut self, place: Place) -> Flow<bool> {
        // Rows come and go too often for a cell of its own to pay.
        if place.row.is_some() { self.enabled(place) } else { Ok(self.peek(Key::Enabled(place.field))?.truthy()) }
    }

    /// Whether the field and the containers round it are active, whatever its row is.
    fn enabled(&mut self, place: Place) -> Flow<bool> {
        let field = &self.program[place.field];
        if place.row.is_some() && field.parent.is_none() && self.is_always_active(place) {
            return Ok(true);
        }
        let around = match field.parent.map(|field| Place { field, row: place.row }) {
            Some(container) if place.row.is_some() => self.enabled(container)?,
            Some(container) => self.is_active(container)?,
            None => true,
        };
        Ok(around && self.resolve(Subject::Cell(place, Prop::Active), &[], None)?.truthy())
    }

    /// Whether nothing at all speaks of the cell's `.active`.
    fn is_always_active(&mut self, place: Place) -> bool {
        let logic = self.program.logic(place.field);
        self.depend(place);
        self.is_surely_unmodified(Subject::Cell(place, Prop::Active))
            && logic.formula(Prop::Active).is_none()
            && logic.default(Prop::Active).is_none()
            && self.sheet.stored(place).is_none_or(|stored| stored.switches.is_empty())
    }

    #[inline(never)]
    fn property(&mut self, place: Place, prop: Prop) -> Flow {
        if prop == Prop::Text {
            return self.text(place).map(Value::from);
        }
        if matches!((prop, place.row), (Prop::Value | Prop::Base, Some(_)))
            && let Some(Direct::Final(value)) = self.direct(place)
        {
            return Ok(value.clone());
        }
        if let Some(behind) = self.behind(place, prop)? {
            return behind.map_or(Ok(Value::Blank), |(place, prop)| self.shown(place, prop));
        }
        match (prop, place.row) {
            (Prop::Active, Some(row)) if self.sheet.is_row(place) => self.row_activity(row).map(Value::from),
            (Prop::Active, Some(row)) => Ok((self.is_row_active(row)? && self.enabled(place)?).into()),
            (Prop::Active, None) => self.enabled(place).map(Value::from),
            (Prop::Value, _) if self.is_enabled(place)? => self.read(Key::Seen(place)),
            (Prop::Value, _) => self.value(place),
            (Prop::Base, _) => self.base(place, Prop::Value),
            (Prop::Choice, _) => self.resolve(place.into(), &[], None),
            (Prop::Over, _) => {
                let max = self.shown(place, Prop::Max)?;
                Ok((!max.is_blank() && self.shown(place, Prop::Value)?.number()? > max.number()?).into())
            }
            _ => self.resolve(Subject::Cell(place, prop), &[], None),
        }
    }

    /// An alias may have a format of its own.
    fn text(&mut self, place: Place) -> Flow<String> {
        let (behind, prop) = self.behind(place, Prop::Value)?.flatten().unwrap_or((place, Prop::Value));
        let (own, field) = (&self.program[place.field], &self.program[behind.field]);
        if prop != Prop::Value || !matches!(field.kind, FieldKind::Option | FieldKind::Package) {
            let value = self.shown(place, Prop::Value)?;
            return self.format(&value, if own.format.is_empty() { &field.format } else { &own.format });
        }
        let mut labels = Vec::new();
        for id in self.shown(behind, Prop::Choice)?.items().iter().map(Value::to_string) {
            let label = match field.chooser.as_deref() {
                Some(Chooser { from: ChoiceSource::Rows(list), .. }) => match self.present_row(*list, &id)? {
                    Some(row) => Some(self.row_name(row)?.into()),
                    None => None,
                },
                Some(Chooser { from: ChoiceSource::Configurations(_), .. }) => Some(id.as_str().into()),
                Some(chooser) => chooser.find(&id).map(|option| option.label.clone()),
                None => self.program.package(behind.field, &id).ok().map(|package| package.name.clone()),
            };
            labels.push(label.unwrap_or_else(|| label_from(&id)));
        }
        Ok(labels.join(", "))
    }

    /// Any value as text, with rows by their names.
    pub fn format(&mut self, value: &Value, format: &str) -> Flow<String> {
        Ok(match value {
            Value::Row(row) => self.row_name(*row)?,
            Value::List(items) => {
                items.iter().map(|item| self.format(item, format)).collect::<Flow<Vec<_>>>()?.join(", ")
            }
            value => format_value(value, format),
        })
    }

    fn row_name(&mut self, row: RowId) -> Flow<String> {
        let name = self.shown(self.sheet.row_place(row), Prop::Label)?;
        Ok(if name.is_blank() { self.sheet.row(row).id.to_string() } else { name.to_string() })
    }

    /// For an alias, the cell that it stands for, if its row is there.
    #[inline]
    fn behind(&mut self, place: Place, prop: Prop) -> Flow<Option<Option<(Place, Prop)>>> {
        match self.program[place.field].alias.as_ref().filter(|_| !prop.is_own()) {
            Some(aliased) => self.follow(aliased.as_ref().map_err(Fault::clone)?, place, prop).map(Some),
            None => Ok(None),
        }
    }

    fn follow(&mut self, aliased: &Aliased, place: Place, prop: Prop) -> Flow<Option<(Place, Prop)>> {
        self.program[aliased.field].list.into_iter().for_each(|list| self.depend(Input::Rows(list)));
        if let RowPick::Id(list, _) = aliased.row {
            self.depend(Input::Rows(list));
        }
        let Some(behind) = self.sheet.place_of(aliased.field, &aliased.row, place.row) else { return Ok(None) };
        let is_there = behind.row.map_or(Ok(true), |row| self.is_present(row))?;
        Ok(is_there.then_some((behind, if prop == Prop::Value { aliased.prop } else { prop })))
    }

    fn value(&mut self, place: Place) -> Flow {
        match self.behind(place, Prop::Value)? {
            Some(Some((behind, Prop::Value))) if behind.row == place.row => return self.seen_inside(behind),
            Some(Some((behind, Prop::Value))) => return self.seen(behind),
            Some(Some((behind, prop))) => return self.shown(behind, prop),
            Some(None) => return Ok(Value::Blank),
            None => {}
        }
        let field = &self.program[place.field];
        match &field.chooser {
            Some(chooser) => {
                let ids = self.read(Key::Prop(place, Prop::Choice))?;
                self.chosen(chooser, &ids)
            }
            None if field.kind.has_value() => self.resolve(place.into(), &[], None),
            None => Ok(Value::Blank),
        }
    }

    /// What chosen ids read as: themselves, their fields' values, or their rows.
    pub(super) fn chosen(&mut self, chooser: &Chooser, ids: &Value) -> Flow {
        let mut values = SmallVec::<[Value; 2]>::new();
        for id in ids.items() {
            match chooser.from {
                ChoiceSource::Words | ChoiceSource::Configurations(_) => values.push(id.clone()),
                ChoiceSource::Fields => values.push(self.seen(self.program.require(&id.as_words())?.into())?),
                ChoiceSource::Rows(list) => values.extend(self.active_row(list, &id.as_words())?.map(Value::Row)),
            }
        }
        Ok(if chooser.multiple { values.into_iter().collect() } else { values.pop().unwrap_or_default() })
    }

    /// Where the value before modifiers comes from. A hand override is not a base.
    pub fn base_source(&mut self, place: Place, prop: Prop) -> Flow<Base<'a>> {
        let (sheet, program) = (self.sheet, self.program);
        self.depend(place);
        if prop == Prop::Value && !program[place.field].kind.is_computed() {
            self.depend(Input::Value(place));
        }
        let (field, logic, stored) = (&program[place.field], program.logic(place.field), sheet.stored(place));
        let is_row = sheet.is_row(place);
        let typed = stored.and_then(|stored| match prop {
            Prop::Value => stored.value.as_ref().filter(|_| !field.kind.is_computed()),
            _ => stored.switch(prop),
        });
        if let Some(value) = typed {
            return Ok(Base::Stored(value));
        }
        if let Some(row) = place.row.filter(|_| prop == Prop::Value) {
            if sheet.row(row).visits && place.field == program.name_column(sheet.row(row).list) {
                return Ok(Base::Given(Value::Text(sheet.row(row).id.clone())));
            }
            if field.reads_linked.is_some() {
                // A slot keeps what was read for a row that has gone.
                let is_linked = sheet.row(row).visits || sheet.row(row).own.spec.sheet.is_some();
                let mut values = sheet.row(row).linked.iter().filter(|_| is_linked).flat_map(|values| values.iter());
                let linked = values.find(|(column, _)| *column == place.field);
                return Ok(Base::Given(linked.map(|(_, value)| value.clone()).unwrap_or_default()));
            }
            if let Some(value) = sheet.brought_by(place, self.giving_grant(place.field, row)?) {
                return Ok(Base::Given(value.clone()));
            }
        }
        if let Some(formula) = logic.formula(prop).filter(|_| !is_row) {
            return Ok(Base::Formula(formula));
        }
        Ok(Base::Given(logic.default(prop).filter(|_| !is_row).cloned().unwrap_or_else(|| match prop {
            Prop::Active if is_row => place.row.and_then(|row| sheet.entry(row)?.spec.active).unwrap_or(true).into(),
            Prop::Active | Prop::Visible => true.into(),
            Prop::Locked => field.kind.is_computed().into(),
            Prop::Label if !is_row => Value::Text(field.label.clone()),
            Prop::Declared(index) => program.properties[usize::from(index)].1.clone(),
            Prop::Value if field.kind.is_computed() => match field.value_type {
                Some(ValueType::Bool) => false.into(),
                Some(ValueType::Text | ValueType::Date) => Value::Blank,
                _ => 0.into(),
            },
            _ => Value::Blank,
        })))
    }

    pub fn base(&mut self, place: Place, prop: Prop) -> Flow {
        let field = &self.program[place.field];
        let frame = &mut Frame::of(place);
        if prop == Prop::Problem && self.is_missing(place)? {
            return Ok("Required".into());
        }
        let value = match self.base_source(place, prop)? {
            Base::Formula(formula) if prop == Prop::Problem => return self.formula(formula, frame).map(as_problem),
            Base::Formula(formula) if prop == Prop::Value && field.is_multiple() => {
                return Ok(self.formula(formula, frame)?.items().iter().cloned().collect());
            }
            Base::Formula(formula) => return self.formula(formula, frame),
            Base::Stored(value) => value.clone().checked()?,
            Base::Given(value) => value.checked()?,
        };
        match (prop, value) {
            (Prop::Value, Value::Blank) if field.kind == FieldKind::Counter => {
                Ok(self.shown(place, Prop::Reset)?.number()?.into())
            }
            (Prop::Value, Value::Blank) if field.is_multiple() => Ok(Value::List([].into())),
            (Prop::Label, Value::Blank) if let Some(row) = place.row => {
                self.shown(Place::in_row(self.program.name_column(place.field), row), Prop::Value)
            }
            (_, Value::Text(text)) if text.trim().is_empty() => Ok(Value::Blank),
            (Prop::Value, text @ Value::Text(_)) if field.value_type == Some(ValueType::Dice) => {
                self.typed_dice(place, &text)
            }
            (Prop::Roll, text @ Value::Text(_)) => self.typed_dice(place, &text),
            (_, value) => Ok(value),
        }
    }

    /// Whether a required field is empty, a required box not ticked, or a required list without an active row.
    pub fn is_missing(&mut self, place: Place) -> Flow<bool> {
        let field = &self.program[place.field];
        if !field.required || self.sheet.is_row(place) {
            return Ok(false);
        }
        let value = match field.kind {
            FieldKind::List => self.read(Key::ActiveRows(place.field))?,
            _ => self.shown(place, if field.chooser.is_some() { Prop::Choice } else { Prop::Value })?,
        };
        Ok(matches!(value, Value::Blank | Value::Bool(_) | Value::Text(_) | Value::List(_)) && !value.truthy())
    }

    /// Dice are stored as they were typed, and may name fields.
    pub(super) fn typed_dice(&mut self, place: Place, text: &Value) -> Flow {
        let (formula, _) = self.program.compile(&text.to_string(), self.program.scope_of(place.field));
        self.formula(&formula, &mut Frame::of(place))
    }

    /// What is done to a field's value after its last modifier.
    pub(super) fn finish(&mut self, place: Place, value: Value) -> Flow {
        let field = &self.program[place.field];
        let mut value = match (&field.chooser, field.kind) {
            (Some(chooser), _) => return Ok(tidy_choices(chooser, &value)?),
            (_, FieldKind::Package) if value.truthy() => return Ok(self.program.accept_stored(place.field, value)?),
            _ => self.conform(field.value_type, value)?,
        };
        if let Some(rounding) = field.round.filter(|_| !value.is_blank() && !value.is_whole()) {
            let function = match rounding {
                Rounding::Down => Function::Floor,
                Rounding::Up => Function::Ceil,
                Rounding::Nearest => Function::Round,
            };
            value = function.apply(&[value])?;
        }
        if field.kind == FieldKind::Counter { self.bounded(place, value.number()?).map(Value::from) } else { Ok(value) }
    }

    /// A counter's value within its bounds.
    pub fn bounded(&mut self, place: Place, mut number: Num) -> Flow<Num> {
        let place = self.locate(place);
        let max = self.peek(Key::Prop(place, Prop::Max))?;
        if !max.is_blank() {
            number = number.min(max.number()?);
        }
        let min = self.peek(Key::Prop(place, Prop::Min))?;
        if !min.is_blank() {
            number = number.max(min.number()?);
        }
        Ok(number)
    }

    pub(super) fn conform(&mut self, value_type: Option<ValueType>, value: Value) -> Flow {
        Ok(match (value_type, value) {
            (None, value) | (_, value @ Value::Blank) => value,
            (Some(ValueType::Number | ValueType::Integer), value @ Value::Number(_)) => value,
            (Some(ValueType::Bool), Value::Dice(dice)) if dice.is_test() => Value::Dice(dice),
            (Some(ValueType::Bool), value) => value.truthy().into(),
            (Some(ValueType::Text), value) => Function::Text.apply(&[value])?,
            (_, Value::Text(text)) if text.is_empty() => Value::Blank,
            (Some(ValueType::Date), value) => Value::Date(value.date()?),
            (Some(ValueType::Number | ValueType::Integer | ValueType::Dice), value) => match self.amount(value)? {
                dice @ Value::Dice(_) => dice,
                value => value.number()?.into(),
            },
        })
    }
}

/// A bare test serves as a `.problem` too.
fn as_problem(value: Value) -> Value {
    match value {
        Value::Bool(true) => "Not valid".into(),
        Value::Bool(false) => Value::Blank,
        value => value,
    }
}

/// Chosen ids as the options spell them. A modifier may add a word that is no option.
fn tidy_choices(chooser: &Chooser, value: &Value) -> Result<Value, Fault> {
    let mut ids = SmallVec::<[Value; 2]>::new();
    for item in value.items().iter().filter(|item| !matches!(item, Value::Text(text) if text.is_empty())) {
        let word = match item {
            Value::Text(_) | Value::Number(_) | Value::Bool(_) => item.as_words(),
            _ => return Err(item.is_not("the id of a choice")),
        };
        let id = match chooser.from {
            ChoiceSource::Fields => Value::Text(chooser.require(&word)?.id.clone()),
            _ => chooser.find(&word).map_or_else(|| Value::from(&*word), |option| Value::Text(option.id.clone())),
        };
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    match (chooser.multiple, ids.len()) {
        (true, _) => Ok(ids.into_iter().collect()),
        (false, 0 | 1) => Ok(ids.pop().unwrap_or_default()),
        (false, _) => Err(Fault::new("only one can be chosen here")),
    }
}
