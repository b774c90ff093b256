//! Putting a link's values on a sheet, by the edits that a player would make.

use rustc_hash::FxHashMap;

use super::{
    given::{Given, keep},
    log::Log,
    rows::Draft,
};
use crate::{
    engine::{Address, Edit, FieldId, Name, Place, Prop, Refusal, RowOrigin, State, Subject, accept_as},
    formula::{BinaryOp, Fault, Outcome, RowId, Value, same_text, slug},
    model::{Clipping, Diagnostic, FieldKind, Json, Location, Member, Taking, ValueType},
};

/// A character on its way.
pub struct Filling<'s> {
    pub state: State,
    pub kept: Vec<Member>,
    /// What links have typed in, to which later ones are joined.
    typed: FxHashMap<Place, Value>,
    /// What is compared with the sheet once all else is on it.
    last: Vec<(Place, Prop, Given<'s>)>,
}

impl<'s> Filling<'s> {
    pub fn new(state: State) -> Self {
        Self { state, kept: Vec::new(), typed: FxHashMap::default(), last: Vec::new() }
    }

    fn edit(&mut self, edit: Edit) -> Outcome<()> {
        self.state.apply(Edit::Anyway(edit.into())).map(drop).map_err(|refusal| match refusal {
            Refusal::Invalid(problem) => Fault::new(problem.message).maybe_hint(problem.hint),
            refusal => Fault::new(refusal.to_string()),
        })
    }

    pub fn give(&mut self, given: Given<'s>, log: &mut Log) {
        if given.values.is_empty() {
            return;
        }
        let outcome = match (given.to.strip_suffix(".*"), self.state.address(&given.to)) {
            (Some(holder), _) => self.holder(holder).and_then(|holder| self.choose(holder, None, &given)),
            (_, Ok(Address::Choice(holder, choice))) => self.choose(holder, Some(&choice), &given),
            (_, Ok(Address::Modifiers(id, prop))) => self.edit(Edit::Switch { id, prop, value: given.joined() }),
            (_, Ok(Address::Cell(place, prop))) => self.put(place, prop, &given, log),
            // Which choices a package has depends on the package.
            (_, Err(_)) if given.to.rsplit_once('.').is_some_and(|(head, _)| self.holder(head).is_ok()) => Ok(()),
            (_, Err(fault)) => Err(fault),
        };
        if let Err(fault) = outcome {
            self.kept.push(given.refused(&given.joined(), &fault, log));
        }
    }

    fn holder(&self, path: &str) -> Outcome<Place> {
        match self.state.address(path)? {
            Address::Cell(place, Prop::Value) if self.state.program()[place.field].kind == FieldKind::Package => {
                Ok(place)
            }
            _ => Err(Fault::new(format!("`{path}` is no package, and has no choices"))),
        }
    }

    /// The values are candidates: each choice that is still open takes those that it offers, as far as it has room.
    fn choose(&mut self, holder: Place, only: Option<&Name>, given: &Given) -> Outcome<()> {
        for choice in self.state.choices() {
            if choice.holder != holder || only.is_some_and(|only| *only != choice.id) {
                continue;
            }
            let mut picks: Vec<String> = choice.picked.iter().map(|pick| pick.id.to_string()).collect();
            for word in given.values.iter().map(|value| slug(&value.to_string())) {
                let offer = choice.offers.iter().find(|offer| slug(&offer.id) == word || slug(&offer.label) == word);
                let new = offer.map(|offer| offer.id.to_string()).filter(|id| !picks.contains(id));
                picks.extend(new.filter(|_| picks.len() < choice.count));
            }
            self.edit(Edit::Choose { holder, choice: choice.id, picks })?;
        }
        Ok(())
    }

    fn put(&mut self, place: Place, prop: Prop, given: &Given<'s>, log: &mut Log) -> Outcome<()> {
        let ((place, prop), program) = (self.state.behind(place, prop), self.state.program().clone());
        match given.link.taking {
            Taking::Note => {
                let earlier = self.state.note(place).map(|note| format!("{note}\n")).unwrap_or_default();
                return self.edit(Edit::Note { place, text: format!("{earlier}{}", given.joined()) });
            }
            taking if taking == Taking::Check || (prop == Prop::Value && program[place.field].kind.is_computed()) => {
                self.last.push((place, prop, given.clone()));
                return Ok(());
            }
            _ if prop != Prop::Value => {
                let value = program.accept_switch(prop, given.joined())?;
                // A switch that says what the sheet says anyway would only stop it from following its rules.
                let is_so = self.state.property(place, prop) == value;
                return match given.link.taking {
                    Taking::Total => self.put_total(place, prop, &value),
                    _ if is_so => Ok(()),
                    _ => self.edit(Edit::Set { place, prop, value }),
                };
            }
            _ => {}
        }
        let (value, refused) = given.accepted(&program, place.field, self.typed.get(&place));
        self.kept.extend(refused.iter().map(|(value, fault)| given.refused(value, fault, log)));
        let Some(value) = value else { return Ok(()) };
        match given.link.taking {
            Taking::Total => self.put_total(place, prop, &value)?,
            _ => self.edit(Edit::set(place, value.clone()))?,
        }
        // A counter stays within its bounds, and modifiers may not let a total come about.
        let is_exact = given.link.taking == Taking::Total || program[place.field].kind == FieldKind::Counter;
        if is_exact && matches!(value, Value::Number(_)) {
            let shown =
                self.state.property(place, if given.link.taking == Taking::Total { Prop::Value } else { Prop::Base });
            if shown != value {
                self.differs(place, prop, given, &value, &shown, log)?;
            }
        }
        self.typed.insert(place, value);
        Ok(())
    }

    /// Types in what comes to `total` with the modifiers.
    fn put_total(&mut self, place: Place, prop: Prop, total: &Value) -> Outcome<()> {
        const TRIES: usize = 8;
        if let Value::List(ids) = total {
            self.edit(Edit::set(place, Value::Blank))?;
            let brought = self.state.chosen(place);
            let own: Value = ids.iter().filter(|id| !brought.contains(&id.to_string())).cloned().collect();
            return self.edit(Edit::set(place, own));
        }
        if self.state.property(place, prop) == *total {
            return Ok(());
        }
        let mut base = total.clone();
        for _ in 0..TRIES {
            self.edit(Edit::Set { place, prop, value: base.clone() })?;
            let shown = self.state.property(place, prop);
            if shown == *total || !matches!((&shown, total), (Value::Number(_), Value::Number(_))) {
                return Ok(());
            }
            base = BinaryOp::Subtract.apply(BinaryOp::Add.apply(base, total.clone())?, shown)?;
        }
        self.edit(Edit::Set { place, prop, value: total.clone() })
    }

    /// How a line of the log starts, as a source may hold many characters.
    fn whose(&self) -> String {
        let name = self.state.name();
        if name.is_empty() { name } else { name + ": " }
    }

    /// Logs a difference, and notes it on the field, where it stays with the character.
    fn differs(
        &mut self,
        place: Place,
        prop: Prop,
        given: &Given,
        theirs: &Value,
        ours: &Value,
        log: &mut Log,
    ) -> Outcome<()> {
        let label = self.state.subject_label(Subject::Cell(place, prop));
        let whose = self.whose();
        let ours = if ours.is_blank() { "a blank".to_owned() } else { ours.to_string() };
        let cause = format!("{label} is {theirs} in the source, and comes to {ours} here");
        log.warn(Diagnostic::warning(&given.at, format!("{whose}{cause}")));
        let earlier = self.state.note(place).map(|note| format!("{note}\n")).unwrap_or_default();
        self.edit(Edit::Note { place, text: format!("{earlier}{cause}.") })
    }

    fn compare(&mut self, place: Place, prop: Prop, given: &Given, log: &mut Log) -> Outcome<()> {
        let ours = self.state.property(place, prop);
        let bare = |text: String| text.replace(char::is_whitespace, "");
        let theirs = match ours {
            Value::Number(_) => accept_as(ValueType::Number, given.joined()).unwrap_or_else(|_| given.joined()),
            Value::Bool(_) => accept_as(ValueType::Bool, given.joined())?,
            _ => given.joined(),
        };
        let spellings = [ours.to_string(), if prop == Prop::Value { self.state.text(place) } else { String::new() }];
        if ours == theirs || spellings.into_iter().any(|ours| same_text(&bare(ours), &bare(theirs.to_string()))) {
            return Ok(());
        }
        if given.link.taking == Taking::Check {
            return self.differs(place, prop, given, &theirs, &ours, log);
        }
        self.edit(Edit::Set { place, prop, value: theirs.clone() })?;
        let label = self.state.subject_label(Subject::Cell(place, prop));
        let cause =
            format!("{}{label} is set by hand to the source's {theirs}; its formula comes to {ours}", self.whose());
        log.warn(Diagnostic::warning(&given.at, cause));
        Ok(())
    }

    /// A row that the sheet grants already is not added a second time, but gets the values.
    pub fn add_rows(&mut self, list: FieldId, drafts: Vec<Draft<'s>>, at: &Location, log: &mut Log) {
        let state = &self.state;
        let is_own = |state: &State, row: RowId| state.row(row).origin == RowOrigin::Own;
        let granted = state.rows(list).into_iter().filter(|&row| state.row(row).origin == RowOrigin::Granted);
        let mut granted: FxHashMap<_, _> =
            granted.filter_map(|row| Some((state.row(row).entry?.id.clone(), row))).collect();
        let before = state.rows(list).into_iter().filter(|&row| is_own(state, row)).count();
        let (mut rows, mut later) = (Vec::new(), Vec::new());
        for draft in drafts {
            match draft.entry.as_ref().filter(|_| draft.inner.is_empty()).and_then(|entry| granted.remove(entry)) {
                Some(row) => {
                    for (column, value) in draft.values {
                        let outcome = self.edit(Edit::set(Place::in_row(column, row), value));
                        outcome.unwrap_or_else(|fault| log.fault(at, &fault));
                    }
                    let path = self.state.path(self.state.row_place(row), Prop::Value);
                    let kept = draft
                        .kept
                        .iter()
                        .map(|it| Member::new(&format!("source.{path}.{}", *it.key), it.value.clone()));
                    self.kept.extend(kept);
                    self.give_row(row, draft.later, log);
                }
                None => rows.push(draft.into_row(&mut later).into()),
            }
        }
        let clipping = Clipping { rows, ..Clipping::default() };
        let kept = Member::new(&format!("source.{}", self.state.program()[list].id), Json::of(&clipping.rows));
        if let Err(fault) = self.edit(Edit::Paste { list, parent: None, clipping: clipping.into() }) {
            log.fault(at, &fault);
            return self.kept.push(kept);
        }
        let own: Vec<_> = self.state.rows(list).into_iter().filter(|&row| is_own(&self.state, row)).collect();
        for (&row, later) in own[before.min(own.len())..].iter().zip(later) {
            self.give_row(row, later, log);
        }
    }

    fn give_row(&mut self, row: RowId, later: Vec<Given<'s>>, log: &mut Log) {
        for given in later {
            let (program, info) = (self.state.program(), self.state.row(row));
            let to = format!("{}[{}].{}", program[info.list].id, info.id, given.to);
            self.give(Given { to, ..given }, log);
        }
    }

    pub fn finish(mut self, log: &mut Log) -> State {
        for (place, prop, given) in std::mem::take(&mut self.last) {
            if let Err(fault) = self.compare(place, prop, &given, log) {
                self.kept.push(given.refused(&given.joined(), &fault, log));
            }
        }
        if self.kept.is_empty() {
            return self.state;
        }
        let mut content = self.state.content();
        keep(content.values.members_mut(), self.kept);
        State::new(self.state.program().clone(), content, self.state.all_media().clone(), &mut Vec::new())
    }
}
