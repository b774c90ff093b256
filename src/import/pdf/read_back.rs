//! A filled form back into a sheet. Its fields are known by a layout's `form_name`s, or are named by their paths.
//!
//! A form has what was shown, modifiers included. So a value is typed only where the sheet does not show it already,
//! and then with the base that makes it so.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{
    binding::quoted,
    form::{Form, FormField, Kind},
    unformat::{date, number, without_format},
};
use crate::{
    bundle::{parse_json, read},
    engine::{Address, Edit, FieldId, Name, Place, Program, Prop, State},
    formula::{BinaryOp, Fault, Outcome, RowId, Value, same_text},
    layout::{MARK_PART, MAX_PART, Shown, has_choices, is_computed},
    model::{
        Content, Conversion, Diagnostic, FieldKind, Json, Location, Member, RowSpec, Sourced, ValueType, counted,
        layout::{LayoutFile, Node},
    },
};

/// One value may change what another shows, so all are gone over until none changes.
const MOST_ROUNDS: usize = 5;

/// A sheet with a form's values in it.
pub struct Filled {
    pub state: State,
    /// What could not be taken.
    pub notes: Vec<Diagnostic>,
}

/// What of a place a form field stands for.
#[derive(Clone, PartialEq)]
enum Aspect {
    Value,
    Property(Prop),
    Mark,
    Pip(i64),
    Option(String),
    Choice(Name),
}

impl Form {
    /// Whether most of its fields are known to the sheet's template, so that it needs no conversion.
    pub fn is_form_of(&self, state: &State) -> bool {
        let boxes = named_boxes(state);
        let is_path = |name: &str| state.program().find(name.split(['[', '/']).next().unwrap_or(name)).is_some();
        let named = self.fields.iter().filter(|field| boxes.contains_key(&field.name)).count();
        let paths = self.fields.iter().filter(|field| is_path(field.path())).count();
        named * 2 > boxes.len().min(self.fields.len()) && named > 0
            || paths * 10 >= self.fields.len() * 9 && paths > 0
            || paths > 0 && self.template().is_some()
    }

    /// `laid_out` is the sheet whose layouts say what the fields stand for.
    pub(super) fn fill(&self, onto: &State, laid_out: &State) -> Filled {
        let exported = self.seeded(onto);
        let mut filler = Filler {
            state: exported.as_ref().unwrap_or(onto).clone(),
            all: &self.fields,
            boxes: named_boxes(laid_out),
            is_ours: self.template().is_some(),
            typed: Vec::new(),
            new_rows: FxHashMap::default(),
        };
        // A field that nobody has changed must go on following the others.
        let is_news = |field: &&FormField| exported.as_ref().is_none_or(|exported| filler.differs(field, exported));
        let news: Vec<_> = self.fields.iter().filter(is_news).collect();
        // Packages and choices first, and after each new row, for what they grant must not be added again.
        filler.settle(&news, true);
        for field in &news {
            if filler.add_row(field) {
                filler.settle(&news, true);
            }
        }
        filler.settle(&news, false);
        filler.untype_what_follows();

        let (at, mut notes, mut strays) = (Location::file(&self.file), Vec::new(), Vec::new());
        for field in news {
            match filler.target(field).map(|target| filler.take(field, &target)) {
                Some(Err(fault)) => {
                    let note =
                        format!("`{}` holds “{}”, which was not taken: {}", field.name, field.text(), fault.message());
                    notes.push(Diagnostic::warning(&at, note));
                }
                None if !(field.values.is_empty()
                    || field.is_read_only
                    || field.is_preset
                    || filler.is_printed_only(field)) =>
                {
                    strays.push(format!("`{}`", field.name));
                }
                _ => {}
            }
        }
        if !strays.is_empty() {
            let (count, first) = (counted(strays.len(), "filled field"), strays[..strays.len().min(12)].join(", "));
            notes.push(Diagnostic::warning(&at, format!("the template has no place for {count}: {first}")));
        }
        Filled { state: filler.state, notes }
    }

    /// The values for a conversion to read: numbers without the formats that printing gave them, and no fixed words.
    pub fn values_for(&self, conversion: &Conversion, program: &Program) -> Json {
        let mut values = self.values();
        let is_fixed = |name: &String| {
            let field = self.fields.iter().find(|field| field.name == *name);
            field.zip(conversion.print.get(name)).is_some_and(|(field, printed)| **printed == quoted(&field.text()))
        };
        values.members_mut().retain(|member| !is_fixed(&member.key.to_string()));
        for link in conversion.links.iter().filter(|link| link.formula.is_none() && link.map.is_null()) {
            let format =
                program.find(&link.to).map(|field| &program[field].format).filter(|it| it.contains(['0', '#']));
            let member =
                values.members_mut().iter_mut().find(|it| matches!(&link.from[..], [from] if **from == **it.key));
            if let Some((format, Member { value, .. })) = format.zip(member)
                && let Some(Ok(number @ Value::Number(_))) =
                    value.as_text().map(|text| number(&without_format(text, format)))
            {
                value.kind = Json::from(&number).kind;
            }
        }
        values
    }

    /// A blank sheet with the character that the form was exported from. Its fields may have been changed since.
    fn seeded(&self, onto: &State) -> Option<State> {
        let (own, template) = (onto.content(), self.template()?);
        let mut heads = onto.program().template.layers.iter().map(|layer| layer.files.get("template.json"));
        let is_its = onto.program().template.head.id == template
            || heads.any(|head| {
                head.and_then(|head| parse_json("", head, &mut Vec::new()).ok())
                    .is_some_and(|head| head.id() == Some(&template))
            });
        let seed = self.seed().filter(|_| is_its && own.values.members().is_empty())?;
        let seed = read(&parse_json(&self.file, seed.as_bytes(), &mut Vec::new()).ok()?, &mut Vec::new()).ok()?;
        let Content { renamed, values, row_changes, overrides, switches, order, modifiers, .. } = seed;
        let content = Content { renamed, values, row_changes, overrides, switches, order, modifiers, ..own };
        Some(State::new(onto.program().clone(), content, onto.used_media(), &mut Vec::new()))
    }
}

impl FormField {
    /// Of `gear[+1].name`, `gear[+1` and `name`.
    fn blank_line(&self) -> Option<(&str, &str)> {
        self.path().split_once("].").filter(|(line, _)| line.contains("[+"))
    }

    fn path(&self) -> &str {
        // A field that is shown both as text and as a tick box has a mark after its second name.
        self.path.as_deref().unwrap_or(self.name.trim_end_matches('\''))
    }
}

/// The boxes of all the template's layouts that stand for a form field, by its name.
fn named_boxes(state: &State) -> FxHashMap<String, Node> {
    let layouts = state.program().template.layouts.values();
    let layouts = layouts.filter_map(|json| read::<LayoutFile>(json, &mut Vec::new()).ok());
    let (mut open, mut boxes) = (layouts.flat_map(|layout| layout.children).collect::<Vec<_>>(), FxHashMap::default());
    while let Some(Sourced { value: mut node, .. }) = open.pop() {
        open.append(&mut node.children);
        boxes.extend(node.form_name.clone().map(|name| (name, node)));
    }
    boxes
}

struct Filler<'f> {
    state: State,
    all: &'f [FormField],
    boxes: FxHashMap<String, Node>,
    /// Whether Sheetwright exported the form.
    is_ours: bool,
    typed: Vec<Place>,
    /// The rows that were written on blank lines, by what comes before the column in their names.
    new_rows: FxHashMap<String, RowId>,
}

impl Filler<'_> {
    /// Whether the field says something other than the sheet did, which is left as it was.
    fn differs(&mut self, field: &FormField, exported: &State) -> bool {
        let Some(target) = self.target(field) else { return true };
        let differs = !matches!(self.take(field, &target), Ok(false));
        if differs || !self.typed.is_empty() {
            (self.state, self.typed) = (exported.clone(), Vec::new());
        }
        differs
    }

    fn settle(&mut self, fields: &[&FormField], only_choices: bool) {
        for _ in 0..MOST_ROUNDS {
            let mut is_changed = false;
            for field in fields.iter().filter(|field| !only_choices || may_choose(field)) {
                let Some(target) = self.target(field) else { continue };
                if !only_choices || matches!(target.1, Aspect::Choice(_)) || has_choices(&self.state, target.0) {
                    is_changed |= self.take(field, &target).unwrap_or(false);
                }
            }
            if !is_changed {
                return;
            }
        }
    }

    /// Whether it holds just what a formula of the layout prints there.
    fn is_printed_only(&self, field: &FormField) -> bool {
        match self.boxes.get(&field.name).map(|node| Shown::by(node, &self.state)) {
            Some(Shown::Formula(value)) if matches!(field.kind, Kind::Check | Kind::Radio) => value.truthy(),
            Some(Shown::Formula(value)) => self.state.format(&value, "") == field.text(),
            _ => field.path().strip_prefix('=') == Some(&field.text()),
        }
    }

    fn target(&self, field: &FormField) -> Option<(Place, Aspect)> {
        let state = &self.state;
        let part = |place, part: &str| match part.parse() {
            _ if has_choices(state, place) => Aspect::Option(part.to_owned()),
            Ok(number) => Aspect::Pip(number),
            Err(_) => Aspect::Value,
        };
        if let Some(node) = self.boxes.get(&field.name) {
            let Shown::Cell(place, prop) = Shown::by(node, state) else { return None };
            let aspect = match &node.option {
                _ if prop != Prop::Value => Aspect::Property(prop),
                Some(option) if field.boxes.len() == 1 || field.kind == Kind::Check => part(place, option),
                _ if node.tick => Aspect::Mark,
                _ => Aspect::Value,
            };
            return Some((place, aspect));
        }
        if let Some((line, column)) = field.blank_line() {
            // What is left blank there stays as the row's library entry has it.
            let row = *self.new_rows.get(line).filter(|_| !field.values.is_empty())?;
            return Some((Place::in_row(state.program().column(state.row(row).list, column)?, row), Aspect::Value));
        }
        let name = Some(field.path()).filter(|path| !path.starts_with('='))?;
        let (path, rest) = name.split_once('/').unwrap_or((name, ""));
        let Address::Cell(place, prop) = state.address(path).ok()? else { return None };
        let aspect = match (rest, &field.kind) {
            ("", _) if !state.program()[place.field].kind.has_value() => return None,
            ("", _) if prop != Prop::Value => Aspect::Property(prop),
            ("", _) => Aspect::Value,
            (MAX_PART, Kind::Text { .. }) => Aspect::Property(Prop::Max),
            (MARK_PART, _) => Aspect::Mark,
            (_, Kind::Text { .. }) => Aspect::Choice(Name::new(rest)),
            _ => part(place, rest),
        };
        Some((place, aspect))
    }

    /// Adds the row that a field is a cell of, if that is missing. It comes from the library if it can.
    fn add_row(&mut self, field: &FormField) -> bool {
        let program = self.state.program().clone();
        let own_list = |id: &str| program.list(id).ok().filter(|list| program[*list].follows.is_none());
        let column = self.boxes.get(&field.name).and_then(|node| node.value.as_deref());
        let is_name = column.map_or(field.path(), String::as_str).ends_with(".name");
        let row = |list: FieldId, id: Option<&str>, word: &str| {
            let entry = program.entry(list, word).ok().map(|entry| Sourced::from(entry.id.to_string()));
            let name = (id.is_none() && entry.is_none() && is_name).then(|| word.to_owned());
            Edit::add_row(list, RowSpec { id: id.map(str::to_owned), entry, name, ..RowSpec::default() })
        };
        let edit = match self.boxes.get(&field.name) {
            _ if self.target(field).is_some() => None,
            Some(node) if node.row.is_some() && !field.values.is_empty() => {
                let list = node.value.as_ref().and_then(|path| own_list(path.split_once('.')?.0));
                list.filter(|list| node.row == Some(self.state.rows(*list).len() + 1))
                    .map(|list| row(list, None, &field.text()))
            }
            Some(_) => None,
            None if let Some((line, _)) = field.blank_line() => {
                let list = line.split('[').next().and_then(|id| program.list(id).ok());
                let list = list.filter(|_| !field.values.is_empty() && !self.new_rows.contains_key(line));
                let added = list.and_then(|list| self.state.apply(row(list, None, &field.text())).ok()?.added_row());
                self.new_rows.extend(added.map(|added| (line.to_owned(), added)));
                return added.is_some();
            }
            None => field.path().split_once('[').and_then(|(list, rest)| {
                let (list, id) = (own_list(list)?, rest.split_once(']')?.0);
                self.state.find_row(list, id).is_err().then(|| row(list, Some(id), id))
            }),
        };
        edit.is_some_and(|edit| self.state.apply(edit).is_ok())
    }

    /// True if the sheet had to be changed.
    fn take(&mut self, field: &FormField, (place, aspect): &(Place, Aspect)) -> Outcome<bool> {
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
            Aspect::Pip(_) => {
                let is_full = |other: &&FormField| other.kind == Kind::Check && !other.values.is_empty();
                let pips = self.all.iter().filter(is_full).filter_map(|other| self.target(other));
                let count = pips.filter(|(other, aspect)| *other == place && matches!(aspect, Aspect::Pip(_))).count();
                (Prop::Value, (count as i64).into())
            }
            Aspect::Option(id) => {
                let mut chosen = state.chosen(place);
                let is_it = |own: &String| same_text(&own.replace('.', " "), &id.replace('.', " "));
                if chosen.iter().any(is_it) == is_on {
                    return Ok(false);
                }
                let is_multiple = state.program()[state.behind(place, Prop::Value).0.field].is_multiple();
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
    fn untype_what_follows(&mut self) {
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

/// Whether a field may stand for a package, an option or a choice. This spares looking up all the others.
fn may_choose(field: &FormField) -> bool {
    !field.values.is_empty() && (!field.path().contains("].") || !matches!(field.kind, Kind::Text { .. }))
}
