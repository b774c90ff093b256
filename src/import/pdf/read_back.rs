//! A filled form back into a sheet. Its fields are known by a layout's `form_name`s, or are named by their paths.

use rustc_hash::FxHashMap;

use super::{
    binding::quoted,
    form::{Form, FormField, Kind},
    unformat::{number, without_format},
};
use crate::{
    bundle::{parse_json, read},
    engine::{Address, Edit, FieldId, Name, Place, Program, Prop, State},
    formula::{RowId, Value},
    layout::{MARK_PART, MAX_PART, Shown, has_choices},
    model::{
        Content, Conversion, Diagnostic, Json, Location, Member, RowSpec, Sourced, counted,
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
pub(super) enum Aspect {
    Value,
    Property(Prop),
    Mark,
    Pip,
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
        let own = onto.content();
        let is_blank = own.values.members().is_empty();
        // What was exported of somebody else says nothing of this character.
        let exported = self.exported(onto, own).filter(|exported| is_blank || exported.name() == onto.name());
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
        if !is_blank {
            filler.state = onto.clone();
        }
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

    /// The character as it was when the form was exported. `own` is the content of `onto`.
    fn exported(&self, onto: &State, own: Content) -> Option<State> {
        let template = self.template()?;
        let its = &onto.program().template;
        let mut heads = its.layers.iter().filter_map(|layer| layer.head(&mut Vec::new()).ok());
        let is_its = its.head.id == template || heads.any(|head| head.id == template);
        let seed = self.seed().filter(|_| is_its)?;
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

pub(super) struct Filler<'f> {
    pub state: State,
    pub all: &'f [FormField],
    pub boxes: FxHashMap<String, Node>,
    /// Whether Sheetwright exported the form.
    pub is_ours: bool,
    pub typed: Vec<Place>,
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

    pub(super) fn target(&self, field: &FormField) -> Option<(Place, Aspect)> {
        let state = &self.state;
        let part = |place, part: &str| match part.parse::<i64>() {
            _ if has_choices(state, place) => Aspect::Option(part.to_owned()),
            Ok(_) => Aspect::Pip,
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
                list.filter(|list| node.row == Some(self.state.shown_rows(*list).count() + 1))
                    .map(|list| row(list, None, &field.text()))
            }
            Some(_) => None,
            None if let Some((line, _)) = field.blank_line() => {
                let list = line.split('[').next().and_then(|id| program.list(id).ok());
                let list = list.filter(|_| !field.values.is_empty() && !self.new_rows.contains_key(line));
                let name = self.all.iter().find(|it| it.blank_line() == Some((line, "name"))).unwrap_or(field).text();
                let added = list.and_then(|list| self.state.apply(row(list, None, &name)).ok()?.added_row());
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
}

/// Whether a field may stand for a package, an option or a choice. This spares looking up all the others.
fn may_choose(field: &FormField) -> bool {
    !field.values.is_empty() && (!field.path().contains("].") || !matches!(field.kind, Kind::Text { .. }))
}
