//! Renaming in a template's behaviour.

use super::{
    Renaming, change_keys, change_texts, items, items_under, kits::offers_fields, members, members_under, text_under,
    under,
};
use crate::{
    engine::{
        Name, StepScope,
        program::{Scope, Shape, compile::TargetScope, mentions::Reading},
    },
    formula::same_text,
    model::{FieldKind, Json, JsonKind, Location},
};

/// A formula of an action as it was compiled: all of the text at its place, or a part of it in braces.
#[derive(Debug)]
pub struct WrittenFormula {
    pub at: Location,
    pub text: String,
    pub scope: StepScope,
}

/// The keys of actions, events and steps that hold a path, where they hold no formula.
const PATHS: [&str; 11] =
    ["for", "add", "list", "click", "ctrl_click", "alt_click", "change", "choose", "remove", "take", "fields"];

impl Renaming<'_> {
    pub fn behaviour(&mut self, behaviour: &mut Json, formulas: &[WrittenFormula]) {
        for section in members(behaviour) {
            match &**section.key {
                "autofill" => items(&mut section.value).iter_mut().for_each(|step| self.guidance(step)),
                key => self.within(&mut section.value, key, formulas),
            }
        }
    }

    fn within(&mut self, json: &mut Json, key: &str, formulas: &[WrittenFormula]) {
        match &json.kind {
            JsonKind::Array(_) => items(json).iter_mut().for_each(|item| self.within(item, key, formulas)),
            JsonKind::Object(_) => {
                let added_to = self.list_under(json, "add");
                let sets_fields = text_under(json, "set").is_some_and(|path| self.holds_fields(path, None));
                let chooses_field = text_under(json, "choose").is_some_and(|path| self.holds_fields(path, None));
                for member in members(json) {
                    match (&**member.key, added_to) {
                        ("row", Some(list)) => self.row(&mut member.value, list),
                        ("values", Some(list)) => {
                            self.within(&mut member.value, "values", formulas);
                            change_keys(&mut member.value, |key, _| self.id(Some(list), key));
                        }
                        (key, _) => self.within(&mut member.value, key, formulas),
                    }
                }
                self.quoted_ids(under(json, "to").filter(|_| sets_fields), &[]);
                self.plain_ids(under(json, "option").filter(|_| chooses_field), None);
            }
            JsonKind::Text(text) if self.is_concerned(text) => {
                let here: Vec<_> = formulas.iter().filter(|formula| formula.at.same_as(&json.at)).collect();
                match here.is_empty() {
                    true => self.path(Some(json).filter(|_| PATHS.contains(&key))),
                    false => change_texts(Some(json), |text, _| Some(self.with_formulas(text, &here))),
                }
            }
            _ => {}
        }
    }

    fn with_formulas(&mut self, whole: &str, formulas: &[&WrittenFormula]) -> String {
        let (mut result, mut rest) = (String::new(), whole);
        for WrittenFormula { at, text, scope } in formulas {
            let target = scope.list.map_or(TargetScope::Anything, TargetScope::RowOf);
            let reading = Reading::Formula(Scope { list: scope.list, target, ..Scope::default() }, &scope.variables);
            let new = self.text(text, at, reading).unwrap_or_else(|| text.clone());
            if text == whole {
                return new;
            }
            // After an odd number of braces, the next is a brace itself and opens nothing.
            let opens = |&start: &usize| (start - rest[..start].trim_end_matches('{').len()).is_multiple_of(2);
            if let Some(start) = rest.match_indices(&format!("{{{text}}}")).map(|(start, _)| start).find(opens) {
                result.extend([&rest[..=start], &new, "}"]);
                rest = &rest[start + text.len() + 2..];
            }
        }
        result + rest
    }

    /// One step of auto-fill.
    fn guidance(&mut self, step: &mut Json) {
        let (program, it) = (self.program, [(Name::new("it"), Shape::Any)]);
        let filled = step.get("fill").map_or(&[][..], Json::as_list).iter().filter_map(Json::as_text);
        let fields: Vec<_> = filled.filter_map(|path| program.fields_named(path).ok()).flatten().collect();
        let list = fields.first().copied().filter(|&field| program[field].kind == FieldKind::List);
        let subject =
            list.map(|list| program.name_column(list)).or(fields.iter().chain(&program.roots).next().copied());
        let about = Reading::Formula(subject.map(|field| program.scope_of(field)).unwrap_or_default(), &it);

        ["fill", "leave"].into_iter().for_each(|key| self.path(under(step, key)));
        ["when", "count", "until"]
            .into_iter()
            .for_each(|key| self.read(under(step, key), Reading::Formula(Scope::default(), &it)));
        ["value", "max", "where", "weight"].into_iter().for_each(|key| self.read(under(step, key), about));
        for key in ["weights", "values"] {
            members_under(step, key).iter_mut().for_each(|member| self.read(Some(&mut member.value), about));
        }
        if let Some(values) = under(step, "values").filter(|_| list.is_some()) {
            change_keys(values, |key, _| self.id(list, key));
        }

        let library = &program.template.library;
        let of_rows = library.rows.values().flatten().flat_map(|row| &row.choices);
        let mut choices = library.packages.iter().flat_map(|package| &package.choices).chain(of_rows);
        let picks_fields = match text_under(step, "choice") {
            Some(id) => choices.any(|choice| same_text(&choice.id, id) && offers_fields(choice)),
            None => fields.iter().any(|&field| program[field].chooses_fields()),
        };
        let weighs_fields = fields.iter().all(|&field| program[field].list.is_none())
            && ["deal", "spend"].iter().any(|key| step.get(key).is_some());
        if picks_fields || weighs_fields {
            under(step, "weights").into_iter().for_each(|weights| change_keys(weights, |key, _| self.id(None, key)));
            items_under(step, "among").iter_mut().for_each(|id| self.plain_ids(Some(id), None));
            ["where", "weight"].into_iter().for_each(|key| self.quoted_ids(under(step, key), &fields));
        }
    }
}
