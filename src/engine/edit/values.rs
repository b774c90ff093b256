//! Checking the edits of what one place stores.

use std::sync::Arc;

use super::Step;
use crate::{
    engine::{
        Name, Place, Prop, State,
        program::{ChoiceSource, Chooser},
        sheet::Stored,
    },
    formula::{Fault, Outcome, Value},
    model::FieldKind,
};

impl State {
    pub(super) fn plan_store(&self, place: Place, change: impl FnOnce(&mut Stored)) -> Option<Step> {
        let old = self.sheet.stored(place).cloned().unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        (new != old).then(|| Step::Store(place, new.into()))
    }

    pub(super) fn plan_set(&self, place: Place, prop: Prop, value: Value) -> Outcome<Option<Step>> {
        self.check_present(place.row)?;
        let program = self.program();
        program[place.field].alias.clone().filter(|_| !prop.is_own()).transpose()?;
        let (place, prop) =
            self.behind(place, if matches!(prop, Prop::Base | Prop::Choice) { Prop::Value } else { prop });
        self.check_present(place.row)?;
        let field = &program[place.field];
        let given = |value: Value| Some(value).filter(|value| !value.is_blank());
        if prop != Prop::Value {
            let value = given(program.accept_switch(prop, value)?);
            return Ok(self.plan_store(place, |stored| stored.set_switch(prop, value)));
        }
        if !field.kind.has_value() || field.kind == FieldKind::Alias {
            let hint =
                if field.kind == FieldKind::List { "add or remove its rows" } else { "set one of its properties" };
            return Err(Fault::new("it has no value to set").hint(hint));
        }
        let mut value = program.accept_stored(place.field, value)?;
        if let Some(chooser) = &field.chooser {
            value = self.with_row_ids(chooser, value)?;
        }
        if let (FieldKind::Counter, Value::Number(number)) = (field.kind, &value) {
            value = self.bounded(place, *number).unwrap_or(*number).into();
        }
        // Empty text needs storing only where there is a default for it to hide.
        let hides = self.brought_value(place).is_some() || program.default(place.field, Prop::Value).is_some();
        let value = given(value).filter(|value| {
            hides || field.kind.is_computed() || value.truthy() || !matches!(value, Value::Text(_) | Value::List(_))
        });
        let stored = self.sheet.stored(place);
        if !(field.kind.is_computed() || field.kind == FieldKind::Package) && stored.is_none_or(Stored::is_bare) {
            let is_new = stored.and_then(|stored| stored.value.as_ref()) != value.as_ref();
            return Ok(is_new.then_some(Step::Value(place, value)));
        }
        Ok(self.plan_store(place, |stored| {
            if stored.value != value {
                // A package's choices go with it.
                let Stored { switches, note, .. } = std::mem::take(stored);
                *stored = Stored { value, switches, note, ..Stored::default() };
            }
        }))
    }

    /// Rows may be chosen by name; what is stored is their id.
    fn with_row_ids(&self, chooser: &Chooser, chosen: Value) -> Outcome {
        let ChoiceSource::Rows(list) = chooser.from else { return Ok(chosen) };
        let id = |word: &Value| Ok(Value::Text(self.sheet.row(self.find_row(list, &word.as_words())?).id.clone()));
        match &chosen {
            Value::List(words) => words.iter().map(id).collect(),
            word if word.truthy() => id(word),
            _ => Ok(chosen),
        }
    }

    pub(super) fn plan_choice(&self, holder: Place, name: &Name, picks: Vec<String>) -> Outcome<Option<Step>> {
        self.check_present(holder.row)?;
        let found = self.ask(|eval| {
            let Some((choice, owner)) = eval.choice(holder, name)? else { return Ok(None) };
            Ok(Some((choice.clone(), eval.choice_count(choice, owner)?)))
        })?;
        let (choice, count) = found.ok_or_else(|| Fault::new(format!("there is no choice `{name}` to make")))?;
        let ids =
            self.with_row_ids(&choice.chooser, choice.chooser.accept(&picks.into_iter().map(Value::from).collect())?)?;
        let ids: Vec<String> = ids.items().iter().filter(|id| id.truthy()).map(Value::to_string).collect();
        if ids.len() > count {
            return Err(Fault::new(format!("{} allows {count}, not {}", choice.label, ids.len())));
        }
        let package = (!self.sheet.is_row(holder)).then(|| self.property(holder, Prop::Base));
        Ok(self.plan_store(holder, |stored| {
            stored.chosen.retain(|id, _| Name::new(id) != *name);
            if !ids.is_empty() {
                stored.chosen.insert_sorted(name.to_string(), ids);
                // Choices are saved with their package, even if that was only the default.
                stored.value = stored.value.take().or(package.filter(Value::truthy));
            }
        }))
    }

    /// Keeps a file under a name that no other file has. Files that nothing names are dropped on saving.
    pub(super) fn keep_file(&mut self, name: &str, bytes: Arc<[u8]>) -> String {
        let name = name.rsplit(['/', '\\']).next().filter(|name| !name.trim_matches('.').is_empty()).unwrap_or("file");
        let numbered = (2..).map(|number| format!("{number}-{name}"));
        let is_free = |name: &String| self.sheet.media.get(name).is_none_or(|kept| *kept == bytes);
        let name = [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.sheet.media.insert(name.clone(), bytes);
        name
    }

    pub(super) fn plan_note(&self, place: Place, text: &str) -> Outcome<Option<Step>> {
        self.check_present(place.row)?;
        let note = Some(text).filter(|text| !text.trim().is_empty()).map(Arc::from);
        Ok(self.plan_store(self.sheet.locate(place), |stored| stored.note = note))
    }
}
