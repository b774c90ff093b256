//! Which of a template's fields a form's fields most likely mean, by their names and labels.

use rustc_hash::FxHashSet;

use super::{
    binding::{Binding, Bound},
    form::{Form, FormField, Kind},
};
use crate::{
    engine::{FieldId, Program},
    formula::slug,
    import::suggest,
    model::{FieldKind, Json, Member, ValueType},
};

/// Words that forms add to a field's name without changing what it is.
const FILLERS: [&str; 6] = ["character", "current", "score", "total", "level", "value"];
const MAXIMUM: [&str; 2] = ["max", "maximum"];

impl Form {
    /// The form must have its labels.
    pub fn suggested(&self, program: &Program) -> Binding {
        let (mut binding, mut open) = (self.presets(), Vec::from_iter(0..self.fields.len()));
        let words = |field: &FormField| slug(&field.label).split('_').map(str::to_owned).collect::<Vec<_>>();
        let without = |field: &FormField, dropped: &[&str]| {
            let kept: Vec<_> = words(field).into_iter().filter(|word| !dropped.contains(&word.as_str())).collect();
            if kept.len() < words(field).len() { kept.join(" ") } else { String::new() }
        };
        type Spelling<'a> = &'a dyn Fn(&FormField) -> String;
        let rounds: [(Spelling, &str); 5] = [
            (&|field| field.name.clone(), ""),
            (&|field| field.label.clone(), ""),
            (&|field| without(field, &MAXIMUM), ".max"),
            (&|field| without(field, &FILLERS), ""),
            (&|field| if slug(&field.label) == "character" { "name".into() } else { String::new() }, ""),
        ];
        for (spelling, property) in rounds {
            let spelt: Vec<_> = open.iter().map(|index| (*index, spelling(&self.fields[*index]))).collect();
            let mut seen = FxHashSet::default();
            let members = spelt.iter().filter(|(_, name)| !name.is_empty() && seen.insert(name));
            let source = Json::object(members.map(|(_, name)| Member::new(name, "x".into())).collect());
            for link in suggest(&source, program, None) {
                let (Some(field), shows) = (program.find(&link.to), format!("{}{property}", *link.to)) else {
                    continue;
                };
                let has_max = matches!(program[field].kind, FieldKind::Counter | FieldKind::Tracker);
                let fits =
                    |index: &usize| suits(&self.fields[*index], program, field) && (property.is_empty() || has_max);
                let named = spelt.iter().filter(|(_, name)| *name == *link.from[0]).map(|(index, _)| *index);
                for index in named.filter(fits).take(if binding.iter().any(|it| it.shows == shows) { 0 } else { 1 }) {
                    binding[index] = Bound::to(&shows);
                    open.retain(|other| *other != index);
                }
            }
        }
        for index in open {
            let row = row(&words(&self.fields[index]), program).filter(|_| self.fields[index].values.is_empty());
            row.into_iter().for_each(|shows| binding[index] = Bound::to(shows));
        }
        binding
    }
}

fn suits(theirs: &FormField, program: &Program, ours: FieldId) -> bool {
    let ours = &program[ours];
    match theirs.kind {
        Kind::Check => ours.value_type == Some(ValueType::Bool) || ours.kind == FieldKind::Alias,
        Kind::Radio => matches!(ours.kind, FieldKind::Option | FieldKind::Package),
        Kind::Text { .. } | Kind::Choice { .. } => ours.kind.has_value(),
    }
}

/// "Gear weight 2" is `gear[2].weight`, "Gear 2" that row's name, and a plain "Gear" all the names.
fn row(words: &[String], program: &Program) -> Option<String> {
    let number = words.iter().find_map(|word| word.parse::<usize>().ok()).filter(|number| (1..=200).contains(number));
    let singular = |name: &str| name.split('_').map(|word| word.trim_end_matches('s')).collect::<String>();
    let words =
        words.iter().filter(|word| word.parse::<usize>().is_err()).map(|word| singular(word)).collect::<String>();
    let names = |field: FieldId| [singular(&slug(&program[field].id)), singular(&slug(&program[field].label))];
    program.ids().filter(|field| program[*field].kind == FieldKind::List).find_map(|list| {
        let (rest, id) = (names(list).into_iter().find_map(|name| words.strip_prefix(&name))?, &program[list].id);
        let column = match rest {
            "" if number.is_none() => return Some(format!("join({id}, name, ', ')")),
            "" => program.name_column(list),
            _ => program.columns(list).into_iter().find(|column| names(*column).iter().any(|name| name == rest))?,
        };
        Some(format!("{id}[{}].{}", number.unwrap_or(1), program[column].id))
    })
}
