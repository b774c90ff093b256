//! Making a sheet show what one field of a form does.
//!
//! A form has what was shown, modifiers included. So a value is typed only where the sheet does not show it already,
//! and then with the base that makes it so.

use indexmap::IndexMap;

use super::{
    form::{FormField, Kind},
    read_back::{Aspect, Filler},
    unformat::{date, number, without_format},
};
use crate::{
    engine::{Edit, Name, Place, Prop, State},
    formula::{BinaryOp, Fault, Outcome, Value, same_text},
    layout::{has_choices, is_computed},
    model::{FieldKind, ValueType},
};

impl Filler<'_> {
    /// True if the sheet had to be changed.
    pub(super) fn take(&mut self, field: &FormField, (place, aspect): &(Place, Aspect)) -> Outcome<bool> {
        let (place, state, is_on) = (*place, &self.state, !field.values.is_empty());
        let is_foreign = self.boxes.contains_key(&field.name) && field.path.is_none();
        let is_worked_out = match aspect {
            Aspect::Property(prop) => state.program().formula(place.field, *prop).is_some(),
            _ => is_computed(state, place),
        };
        // What a form leaves blank, or was only told, the sheet works out afresh.
        let is_untouched_blank = self.is_ours && field.is_preset && !is_on;
        if is_worked_out && (field.is_read_only || !is_on) || is_untouched_blank {
            return Ok(false);
        }
        let (prop, wanted) = match aspect {
            Aspect::Choice(id) => return self.choose(place, id, &field.text()),
            Aspect::Property(prop) if field.kind == Kind::Check => (*prop, is_on.into()),
            Aspect::Property(prop) if state.format(&state.property(place, *prop), "") == field.text() => {
                return Ok(false);
            }
            Aspect::Property(prop) => (*prop, state.read_typed(place, *prop, &field.text())?),
            Aspect::Pip => {
                let is_pip =
                    |other: &&FormField| other.kind == Kind::Check && self.target(other) == Some((place, Aspect::Pip));
                let pips: Vec<_> = self.all.iter().filter(is_pip).collect();
                let count = pips.iter().filter(|pip| !pip.values.is_empty()).count();
                // Boxes show no fraction, and no more than there are of them.
                if matches!(state.shown(place), Value::Number(own) if (own.to_f64() as usize).min(pips.len()) == count)
                {
                    return Ok(false);
                }
                (Prop::Value, (count as i64).into())
            }
            Aspect::Option(id) => {
                let mut chosen = state.chosen(place);
                let is_it = |own: &String| same_text(&own.replace('.', " "), &id.replace('.', " "));
                if chosen.iter().any(is_it) == is_on {
                    return Ok(false);
                }
                let is_multiple = state.is_multiple(place);
                chosen.retain(|own| is_multiple && !is_it(own));
                chosen.extend(is_on.then(|| id.clone()));
                (Prop::Value, self.choices(place, &chosen))
            }
            Aspect::Mark if has_choices(state, place) => {
                let offers = state.offers(place);
                let named = offers.iter().find(|offer| same_text(&offer.id, &field.text()));
                let offer =
                    named.or(offers.get(if offers.len() == 4 { 2 } else { 1 }).filter(|_| is_on)).or(offers.first());
                (Prop::Value, offer.map(|offer| Value::from(&*offer.id)).unwrap_or_default())
            }
            Aspect::Mark if is_on && is_foreign && state.shown(place).truthy() => return Ok(false),
            Aspect::Mark if !is_on && matches!(state.shown(place), Value::Number(own) if own.to_f64() < 0.0) => {
                return Ok(false);
            }
            Aspect::Mark => (Prop::Value, number(&field.text()).unwrap_or_else(|_| i64::from(is_on).into())),
            Aspect::Value if field.kind == Kind::Check => (Prop::Value, is_on.into()),
            Aspect::Value if state.text(place) == field.text() => return Ok(false),
            Aspect::Value if has_choices(state, place) => (Prop::Value, self.choices(place, &field.values)),
            Aspect::Value => (Prop::Value, self.typed(place, &field.text())?),
        };
        let words = |value: &Value| match has_choices(state, place) && prop == Prop::Value {
            true => value.items().iter().map(Value::to_string).collect::<Vec<_>>().join(", "),
            false => state.format(value, ""),
        };
        let shown =
            state.property(place, if has_choices(state, place) && prop == Prop::Value { Prop::Choice } else { prop });
        if words(&shown) == words(&wanted) || !shown.truthy() && !wanted.truthy() && !matches!(wanted, Value::Number(_))
        {
            return Ok(false);
        }
        if is_worked_out && is_foreign {
            return Err(Fault::new(format!("the sheet works it out as {}", state.format(&shown, ""))));
        }
        self.set(place, prop, wanted)
    }

    /// Sets a base, and corrects a number's for the modifiers that then apply.
    fn set(&mut self, place: Place, prop: Prop, wanted: Value) -> Outcome<bool> {
        let apply = |state: &mut State, value| {
            state.apply(Edit::Set { place, prop, value }).map(drop).map_err(|refusal| Fault::new(refusal.to_string()))
        };
        let before = self.state.property(place, prop);
        apply(&mut self.state, wanted.clone())?;
        let shown = self.state.property(place, prop);
        if matches!((&shown, &wanted), (Value::Number(a), Value::Number(b)) if a != b) {
            let base = BinaryOp::Subtract.apply(BinaryOp::Add.apply(wanted.clone(), wanted.clone())?, shown)?;
            apply(&mut self.state, base)?;
            if self.state.property(place, prop) != wanted {
                apply(&mut self.state, wanted)?;
                return Err(Fault::new(format!("the rules make it {}", self.state.property(place, prop))));
            }
        }
        self.typed.extend((prop == Prop::Value).then_some(place));
        Ok(self.state.property(place, prop) != before)
    }

    /// Takes back what had to be typed only because the values that it follows from came later.
    pub(super) fn untype_what_follows(&mut self) {
        for place in std::mem::take(&mut self.typed) {
            let shown = self.state.shown(place);
            if !has_choices(&self.state, place)
                && let Ok(undo) = self.state.apply(Edit::set(place, Value::Blank))
                && self.state.shown(place) != shown
            {
                self.state.revert(undo);
            }
        }
    }

    /// The value that is shown as this text.
    fn typed(&self, place: Place, text: &str) -> Outcome {
        let field = &self.state.program()[self.state.behind(place, Prop::Value).0.field];
        let is_number = matches!(field.value_type, Some(ValueType::Number | ValueType::Integer))
            || matches!(field.kind, FieldKind::Counter | FieldKind::Tracker)
            || field.value_type.is_none() && matches!(self.state.shown(place), Value::Number(_));
        match field.value_type {
            _ if is_number && !text.trim().is_empty() => number(&without_format(text, &field.format)),
            Some(ValueType::Date) if !field.format.is_empty() => {
                Ok(date(text, &field.format).unwrap_or_else(|| text.into()))
            }
            _ => self.state.read_typed(place, Prop::Value, text),
        }
    }

    /// Options by their ids, which a form may have by their labels.
    fn choices(&self, place: Place, words: &[String]) -> Value {
        let offers = self.state.offers(place);
        let id = |word: &String| {
            let by_label = || offers.iter().find(|offer| same_text(&offer.label, word.trim()));
            let offer = offers.iter().find(|offer| *offer.id == **word).or_else(by_label);
            Value::from(offer.map_or(word.as_str(), |offer| &offer.id))
        };
        match words {
            [] => "".into(),
            [only] => id(only),
            several => several.iter().map(id).collect(),
        }
    }

    fn choose(&mut self, holder: Place, id: &Name, text: &str) -> Outcome<bool> {
        let choice = self.state.choices().into_iter().find(|choice| choice.holder == holder && choice.id == *id);
        let Some(choice) = choice else {
            return if text.is_empty() { Ok(false) } else { Err(Fault::new("there is no such choice to make")) };
        };
        let by_label: IndexMap<_, _> =
            choice.offers.iter().map(|offer| (offer.label.to_lowercase(), &*offer.id)).collect();
        let pick = |word: &str| by_label.get(&word.to_lowercase()).map_or(word, |id| id).to_owned();
        let words = if by_label.contains_key(&text.to_lowercase()) { vec![text] } else { text.split(',').collect() };
        let picks: Vec<_> = words.into_iter().map(str::trim).filter(|word| !word.is_empty()).map(pick).collect();
        if choice.picked.iter().map(|offer| &*offer.id).eq(picks.iter().map(String::as_str)) {
            return Ok(false);
        }
        let edit = Edit::Choose { holder, choice: id.clone(), picks };
        self.state.apply(edit).map(|_| true).map_err(|refusal| Fault::new(refusal.to_string()))
    }
}
