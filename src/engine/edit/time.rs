//! The changes that time makes: many and small, so they go straight into one running [`Undo`].

use super::{Edit, Refusal, Step, Undo};
use crate::{
    bundle::read,
    engine::{Entry, FieldId, Place, State, sheet::Input},
    formula::{Fault, Num, Outcome, RowId},
    limits::MOST_DELAYED,
    model::{Agenda, Errand, FieldKind, Json, Member, RowSpec, Sourced, ValueType},
};

impl State {
    /// Does what [`Edit::Set`] would, if that is only to keep a number, and says whether it was.
    ///
    /// No enforced tracker is asked, so where there is one it takes `anyway`.
    pub fn put_number(&mut self, place: Place, number: Num, anyway: bool, undo: &mut Undo) -> bool {
        if !self.keeps_as_it_is(place, number, anyway) {
            return false;
        }
        let number = match self.program()[place.field].kind {
            FieldKind::Counter => self.bounded(place, number).unwrap_or(number),
            _ => number,
        };
        if let Some(stored) = self.sheet.number_mut(place) {
            let old = std::mem::replace(stored, number);
            if old != number {
                self.note_number(place, old, undo);
            }
        } else if self.sheet.stored(place).is_some_and(|stored| stored.unread.is_some()) {
            return false;
        } else {
            self.take_step(Step::Value(place, Some(number.into())), undo);
        }
        true
    }

    /// The same for a change by a whole amount to a whole number that is stored already.
    #[inline]
    pub fn add_number(&mut self, place: Place, amount: Num, anyway: bool, undo: &mut Undo) -> bool {
        let is_counter = self.program()[place.field].kind == FieldKind::Counter;
        let mut add = || {
            let by = amount.to_integer().filter(|_| self.keeps_as_it_is(place, amount, anyway))?;
            let stored = self.sheet.number_mut(place)?;
            let old = stored.to_integer()?;
            let new = old.checked_add(by)?;
            // Beyond its bounds, a counter neither shows what it stores nor takes what it is given.
            if is_counter {
                let (min, max) = self.graph.get_mut().bounds(place)?;
                (min.to_integer()? <= old.min(new) && old.max(new) <= max.to_integer()?).then_some(())?;
            }
            if by != 0 {
                *stored = new.into();
                self.note_number(place, old.into(), undo);
            }
            Some(())
        };
        add().is_some()
    }

    #[inline(always)]
    fn keeps_as_it_is(&self, place: Place, number: Num, anyway: bool) -> bool {
        let (program, field) = (self.program(), &self.program()[place.field]);
        matches!(field.kind, FieldKind::Basic | FieldKind::Counter)
            && match field.value_type {
                Some(ValueType::Integer) => number.to_integer().is_some(),
                other => other == Some(ValueType::Number),
            }
            && (anyway || program.enforced.is_empty())
            && place.row.is_none_or(|row| Some(self.sheet.row(row).list) == field.list && self.is_present(row))
    }

    #[inline(always)]
    fn note_number(&mut self, place: Place, old: Num, undo: &mut Undo) {
        undo.0.push(Step::Value(place, Some(old.into())));
        self.graph.get_mut().touch([Input::Value(place)]);
    }

    /// Likewise does what [`Edit::add_entry`] would, if that is only to fill an empty slot, and returns the row.
    pub fn put_entry(&mut self, list: FieldId, entry: &Entry, anyway: bool, undo: &mut Undo) -> Option<RowId> {
        if !(anyway || self.program().enforced.is_empty()) {
            return None;
        }
        let image = self.sheet.bare_row(list, entry)?;
        let row = image.row;
        self.take_step(Step::Insert(image.into(), None, usize::MAX), undo);
        self.take_step(self.plan_keeping_order(row), undo);
        Some(row)
    }

    pub fn agenda(&self) -> &Agenda {
        &self.sheet.rest.agenda
    }

    /// The delayed actions may be many, and are not among what `change` sees.
    pub fn change_agenda(&mut self, undo: &mut Undo, change: impl FnOnce(&mut Agenda)) {
        let later = std::mem::take(&mut self.sheet.rest.agenda.later);
        let mut agenda = self.agenda().clone();
        change(&mut agenda);
        let is_changed = agenda != *self.agenda();
        self.sheet.rest.agenda.later = later;
        self.take_step(is_changed.then(|| Step::Agenda(agenda.into())), undo);
    }

    pub fn set_cast(&mut self, cast: Option<Errand>, undo: &mut Undo) {
        let cast = cast.map(Box::new);
        self.take_step((cast != self.agenda().cast).then_some(Step::Cast(cast)), undo);
    }

    pub fn delay(&mut self, errand: Errand, undo: &mut Undo) -> Outcome<()> {
        let count = self.agenda().later.len();
        if count >= MOST_DELAYED {
            let fault = Fault::new(format!("more than {MOST_DELAYED} delayed actions are waiting"));
            return Err(fault.hint("does an action put itself off more than once?"));
        }
        self.take_step(Step::Delay(count, errand.into()), undo);
        Ok(())
    }

    /// Takes delayed actions off the agenda, oldest first.
    pub fn take_delayed(&mut self, is_due: impl Fn(&Errand) -> bool, undo: &mut Undo) -> Vec<Errand> {
        let due = self.agenda().later.iter().enumerate().filter(|(_, errand)| is_due(errand));
        let (places, due): (Vec<_>, _) = due.map(|(at, errand)| (at, errand.clone())).unzip();
        places.into_iter().rev().for_each(|at| self.take_step(Step::Undelay(at), undo));
        due
    }

    /// What these fields store, and the player's rows of these lists, for [`Self::recall`].
    pub fn memory(&self, fields: &[FieldId]) -> Json {
        let held = |&field: &FieldId| {
            let json = match self.program()[field].kind {
                FieldKind::List => {
                    let roots = self.sheet.list(field).into_iter().flat_map(|rows| &rows.roots);
                    Json::of(&roots.map(|&row| self.clipped(row)).collect::<Vec<_>>())
                }
                _ => self.stored(field).map(Json::from).unwrap_or_default(),
            };
            Member::new(&self.program()[field].id, json)
        };
        Json::object(fields.iter().map(held).collect())
    }

    /// Lists come first, as their rows may move the bounds of a counter. A field that is gone is passed over.
    pub fn recall(&mut self, memory: &Json, undo: &mut Undo) -> Result<(), Refusal> {
        let program = self.program().clone();
        let known = memory.members().iter().filter_map(|member| Some((program.find(&member.key)?, &member.value)));
        let (lists, fields): (Vec<_>, Vec<_>) = known.partition(|(field, _)| program[*field].kind == FieldKind::List);
        for (list, rows) in lists {
            for row in self.sheet.list(list).map(|rows| rows.roots.clone()).unwrap_or_default() {
                self.carry_out(Edit::RemoveRow(row), undo)?;
            }
            for spec in read::<Vec<Sourced<RowSpec>>>(rows, &mut Vec::new())? {
                let image = self.sheet.pasted_row(list, &spec, self.brought_rows(list), &mut Vec::new());
                let row = image.row;
                self.take_step(Step::Insert(image.into(), None, usize::MAX), undo);
                self.take_step(self.plan_keeping_order(row), undo);
            }
        }
        fields
            .into_iter()
            .try_for_each(|(field, json)| self.carry_out(Edit::set(field, json.to_value().unwrap_or_default()), undo))
    }
}
