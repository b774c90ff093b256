//! What each field of a form shows of another template's sheet. It is kept as a conversion, and used as a layout.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::{Value as Keys, json};

use super::form::{FieldBox, Form, FormField, Kind};
use crate::{
    bundle::{Amendment, Loaded, Part, read},
    engine::{Address, Edit, FieldId, Place, Program, Prop, State},
    formula::{Fault, Outcome, Value, same_text},
    layout::{Presentation, has_choices, is_computed},
    model::{
        Conversion, Diagnostic, FieldKind, Json, JsonKind, JsonPath, Link, Location, Taking, ValueType,
        layout::LayoutFile, numbered,
    },
};

/// One for each field of a form, in its order.
pub type Binding = Vec<Bound>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bound {
    /// A path, `list[2].column` for a row by its number, or a formula. Empty leaves the box blank.
    pub shows: String,
    /// From the form's words to the sheet's.
    pub map: Json,
}

/// What [`Bound::shows`] comes to.
pub enum Target {
    Blank,
    Cell(Place, Prop),
    Row { list: FieldId, number: usize, column: FieldId },
    Formula,
}

impl Bound {
    pub fn to(shows: impl Into<String>) -> Self {
        Self { shows: shows.into(), map: Json::default() }
    }

    pub fn target(&self, state: &State) -> Outcome<Target> {
        let (program, shows) = (state.program(), self.shows.trim());
        let row = shows.split_once('[').and_then(|(list, rest)| {
            let (list, (number, column)) = (program.list(list).ok()?, rest.split_once("].")?);
            let number = number.parse().ok().filter(|number| *number > 0)?;
            Some(Target::Row { list, number, column: program.column(list, column)? })
        });
        match (row, state.address(shows)) {
            _ if shows.is_empty() => Ok(Target::Blank),
            (Some(row), _) => Ok(row),
            (_, Ok(Address::Cell(place, prop))) if program[place.field].kind.has_value() && !prop.is_derived() => {
                Ok(Target::Cell(place, prop))
            }
            _ => {
                let any = program.roots.first().ok_or_else(|| Fault::new("the template has no fields"))?;
                program.check_formula(*any, shows).into_iter().next().map_or(Ok(Target::Formula), Err)
            }
        }
    }

    /// What the sheet would print there now.
    pub fn preview(&self, state: &State) -> Outcome<String> {
        Ok(match self.target(state)? {
            Target::Blank => String::new(),
            Target::Cell(place, Prop::Value) => state.text(place),
            Target::Row { list, number, column } => {
                state.rows(list).get(number - 1).map(|row| state.text(Place::in_row(column, *row))).unwrap_or_default()
            }
            Target::Cell(..) | Target::Formula => state.format(&state.evaluate(&self.shows).checked()?, ""),
        })
    }

    fn mapped(&self, theirs: &str) -> Option<String> {
        let pair = self.map.members().iter().find(|pair| same_text(&pair.key, theirs))?;
        Some(pair.value.to_value()?.to_string())
    }
}

impl Form {
    /// A conversion's links, read backwards. Those that cannot be are noted.
    pub fn binding_of(&self, conversion: &Conversion, program: &Program, notes: &mut Vec<Diagnostic>) -> Binding {
        let (mut binding, mut rows) = (self.presets(), FxHashMap::<FieldId, usize>::default());
        let mut bind = |name: &str, at: &Location, bound| match self.fields.iter().position(|it| it.name == name) {
            Some(index) => binding[index] = bound,
            None => notes.push(Diagnostic::warning(at, format!("{} has no field `{name}`", self.title()))),
        };
        let mut one_way = Vec::new();
        for link in &conversion.links {
            let row = program.list(&link.to).ok().filter(|_| !link.links.is_empty()).map(|list| {
                let number = rows.entry(list).or_default();
                *number += 1;
                format!("{}[{number}].", program[list].id)
            });
            for own in if row.is_some() { &link.links[..] } else { std::slice::from_ref(link) } {
                match &own.from[..] {
                    [from] if own.formula.is_none() && own.each.is_none() && own.taking != Taking::Note => {
                        let table = own.map.as_text().and_then(|name| conversion.tables.get(name));
                        let shows = match program.list(&own.to).ok().filter(|_| row.is_none()) {
                            Some(_) => format!("join({}, name, ', ')", *own.to),
                            None => format!("{}{}", row.as_deref().unwrap_or_default(), *own.to),
                        };
                        bind(from, &from.at, Bound { shows, map: table.unwrap_or(&own.map).clone() });
                    }
                    all => one_way.extend(all.iter().filter(|from| !conversion.print.contains_key(&from.value))),
                }
            }
        }
        for (name, formula) in &conversion.print {
            bind(name, &formula.at, Bound::to(&formula.value));
        }
        notes.extend(one_way.into_iter().map(|from| {
            Diagnostic::warning(&from.at, format!("`{}` stays blank, as its link only reads", **from))
                .hint("give it a formula under `print`")
        }));
        binding
    }

    /// What the sheet's layout of this form has, if there is one.
    pub fn binding_in(&self, state: &State) -> Option<Binding> {
        let layout: LayoutFile =
            read(&state.program().template.layouts[&self.layout_in(state)?], &mut Vec::new()).ok()?;
        let nodes: Vec<_> = layout.children.iter().flat_map(|page| &page.children).collect();
        let bound = |field: &FormField| {
            let own: Vec<_> = nodes.iter().filter(|node| node.form_name.as_ref() == Some(&field.name)).collect();
            let path = own.first()?.field.as_ref().or(own[0].value.value.as_ref());
            let path = path.filter(|path| ![BLANK, UNTICKED].contains(&path.as_str()))?;
            let shows = own[0].row.map_or(path.value.clone(), |row| path.replacen('.', &format!("[{row}]."), 1));
            let pairs = own
                .iter()
                .zip(&field.boxes)
                .filter_map(|(node, own)| Some((on_word(field, own), node.option.clone()?)));
            let pairs: FxHashMap<_, _> = pairs.collect();
            Some(Bound { shows, map: if pairs.is_empty() { Json::default() } else { Json::of(&pairs) } })
        };
        Some(self.fields.iter().map(|field| bound(field).unwrap_or_default()).collect())
    }

    /// The name of the layout that was made of this form.
    fn layout_in(&self, state: &State) -> Option<String> {
        let is_ours = |layout: &Json| layout.get("name").and_then(Json::as_text) == Some(&self.title());
        state.program().template.layouts.iter().find(|(_, layout)| is_ours(layout)).map(|(name, _)| name.clone())
    }

    /// The conversion that prints this binding, and reads a filled form.
    pub fn conversion(&self, binding: &Binding, state: &State) -> Conversion {
        let (program, template) = (state.program(), &state.program().template);
        let (id, name, template) = (self.id(), self.title(), Some(template.head.id.clone().into()));
        let mut conversion = Conversion { id, name, template, ..Conversion::default() };
        let mut rows = Vec::<(FieldId, Vec<Vec<Link>>)>::new();
        for (field, bound) in self.fields.iter().zip(binding) {
            let link = |to: &str| Link { map: bound.map.clone(), ..Link::new(&field.name, to) };
            match bound.target(state) {
                Ok(Target::Blank) => {}
                Ok(Target::Cell(place, prop)) => {
                    let own = &program[place.field];
                    let taking = match own.value_type {
                        _ if prop != Prop::Value && program.formula(place.field, prop).is_some() => Taking::Check,
                        _ if prop != Prop::Value => Taking::Value,
                        _ if is_computed(state, place) => Taking::Check,
                        Some(ValueType::Number | ValueType::Integer) if own.kind == FieldKind::Basic => Taking::Total,
                        _ => Taking::Value,
                    };
                    conversion.links.push(Link { taking, ..link(bound.shows.trim()) });
                }
                Ok(Target::Row { list, number, column }) if number <= self.fields.len() => {
                    let index = rows.iter().position(|(own, _)| *own == list).unwrap_or_else(|| {
                        rows.push((list, Vec::new()));
                        rows.len() - 1
                    });
                    let own = &mut rows[index].1;
                    own.resize(own.len().max(number), Vec::new());
                    let taking = if program[column].kind.is_computed() { Taking::Check } else { Taking::Value };
                    own[number - 1].push(Link { taking, ..link(&program[column].id) });
                }
                _ => drop(conversion.print.insert(field.name.clone(), bound.shows.trim().to_owned().into())),
            }
        }
        for (list, own) in rows {
            conversion.links.extend(own.into_iter().filter(|links| !links.is_empty()).map(|links| {
                let name = links.iter().find(|link| *link.to == *program[program.name_column(list)].id);
                let name = name.map(|link| &link.from[0]).filter(|name| !name.contains(']'));
                let entry = name.map(|name| format!("this[{}]", name.value).into());
                Link { to: program[list].id.to_string().into(), filter: entry.clone(), entry, links, ..Link::default() }
            }));
        }
        // A counter's bounds may depend on all the rest.
        let is_counter = |link: &Link| program.find(&link.to).is_some_and(|it| program[it].kind == FieldKind::Counter);
        conversion.links.sort_by_key(is_counter);
        conversion
    }

    /// The edit that gives a sheet this form as a layout, and shows it. All fields stay on screen, under the pages.
    pub fn as_layout(&self, binding: &Binding, state: &State) -> Loaded<Edit> {
        let (program, template) = (state.program(), &state.program().template);
        let targets = self.fields.iter().zip(binding).map(|(field, bound)| {
            bound.target(state).map_err(|fault| {
                let cause = format!("`{}` cannot show `{}`: {}", field.name, bound.shows, fault.message());
                Diagnostic::error(&Location::file(&self.file), cause).maybe_hint(fault.advice().map(str::to_owned))
            })
        });
        let targets = targets.collect::<Loaded<Vec<_>>>()?;
        let (background, file) = template.keep_background(Path::new(&self.file), "pdf", self.artwork()?);
        let pages = self
            .pages(&background, |index, own| node(&self.fields[index], own, &binding[index], &targets[index], state));
        let layout = json!({"name": self.title(), "screen_only": program.root_ids(), "children": pages});

        let is_free = |name: &String| !Presentation::layouts(program).any(|other| same_text(other, name));
        let name = self.layout_in(state).or_else(|| numbered(&self.id(), '-').find(is_free)).unwrap_or_default();
        let put = |part, at, value: Json| Amendment::Put { part, at, value: Some(value) };
        let mut amendments = vec![file, put(Part::Layout(name.clone()), JsonPath::default(), layout.into())];
        // Unless it is named, the usual layout is the first by name, which this one might become.
        if let Some(usual) = Presentation::layouts(program).next().filter(|_| template.head.layout.is_none()) {
            amendments.push(put(Part::Head, JsonPath::of("layout"), usual.into()));
        }
        let skin = state.skin().filter(|skin| Some(*skin) != template.head.skin.as_deref()).map(str::to_owned);
        Ok(Edit::Batch(vec![Edit::Amend(amendments), Edit::Present { layout: Some(name), skin }]))
    }

    /// The words that the form comes with stay, until something else is bound to their fields.
    pub(super) fn presets(&self) -> Binding {
        let preset = |field: &FormField| match field.kind {
            Kind::Text { .. } if !field.values.is_empty() => Bound::to(quoted(&field.text())),
            _ => Bound::default(),
        };
        self.fields.iter().map(preset).collect()
    }
}

/// The formulas of boxes that show nothing. They are there for their borders, and to be filled in.
const BLANK: &str = "''";
const UNTICKED: &str = "false";

pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// The field's value, as a conversion sees it, while this box is ticked.
fn on_word(field: &FormField, own: &FieldBox) -> String {
    if field.kind == Kind::Check { "true".into() } else { own.state.clone() }
}

/// The keys that say what one box shows.
fn node(field: &FormField, own: &FieldBox, bound: &Bound, target: &Target, state: &State) -> Option<Keys> {
    let (program, shows) = (state.program(), bound.shows.trim());
    let is_switch = matches!(field.kind, Kind::Check | Kind::Radio);
    let mut keys = match target {
        Target::Blank if field.kind == Kind::Radio => return None,
        Target::Blank => json!({"value": if is_switch { UNTICKED } else { BLANK }}),
        Target::Row { list, number, column } => {
            json!({"value": format!("{}.{}", program[*list].id, program[*column].id), "row": number})
        }
        Target::Cell(place, _) if !is_switch && matches!(bound.map.kind, JsonKind::Object(_)) => {
            let ours = if has_choices(state, *place) { format!("{shows}.choice") } else { shows.to_owned() };
            let pairs = bound.map.members().iter().rev().filter(|pair| **pair.key != *"*");
            let formula = pairs.fold(format!("{shows}.text"), |rest, pair| {
                let value = match pair.value.to_value().unwrap_or_default() {
                    value @ (Value::Number(_) | Value::Bool(_)) => value.to_string(),
                    value => quoted(&value.to_string()),
                };
                format!("if({ours} == {value}, {}, {rest})", quoted(&pair.key))
            });
            json!({"value": formula})
        }
        Target::Formula if field.kind == Kind::Radio => {
            json!({"value": format!("({shows}) == {}", quoted(&own.state))})
        }
        Target::Cell(..) if program.find(shows).is_some() => json!({"field": shows}),
        Target::Cell(..) | Target::Formula => json!({"value": shows}),
    };
    let is_bool =
        matches!(target, Target::Cell(place, prop) if matches!(state.property(*place, *prop), Value::Bool(_)));
    match (bound.mapped(&on_word(field, own)), target) {
        _ if !is_switch || is_bool => {}
        (Some(option), Target::Cell(..) | Target::Row { .. }) => keys["option"] = option.into(),
        (None, Target::Cell(place, _)) if field.kind == Kind::Radio => {
            let is_it = |word: &str| same_text(word, &own.state) || same_text(word, &own.state_label);
            let offer = state.offers(*place).into_iter().find(|offer| is_it(&offer.id) || is_it(&offer.label));
            keys["option"] = offer.map_or(own.state.clone(), |offer| offer.id.to_string()).into();
        }
        _ => keys["tick"] = true.into(),
    }
    if matches!(target, Target::Cell(place, _) if program[place.field].kind == FieldKind::Text) {
        // The form's box says so if it has several lines.
        keys["wrap"] = false.into();
    }
    keys["label"] = keys.get("value").map(|_| field.label.as_str()).into();
    Some(keys)
}
