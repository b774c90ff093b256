//! Changing a template's topmost writable file, leaving its comments, order and unknown keys alone.

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};

use super::{
    Layer, Loaded, Origin, Template, decode,
    layer::{Files, HEAD, RULES, STRUCTURE},
    parse,
};
use crate::{
    formula::same_text,
    model::{Diagnostic, Json, JsonKind, Location, Member, ModifierSpec, Sourced},
};

/// One change to a template. `None` takes the key, formula or rule away.
#[derive(Clone, Debug)]
pub enum Amendment {
    /// One key of a field, or of a column if `list` is given.
    Field {
        list: Option<String>,
        id: String,
        key: &'static str,
        value: Option<Json>,
    },
    Formula {
        path: String,
        formula: Option<String>,
    },
    /// Adds, changes or removes a rule. `old` is the rule as the template has it now.
    Rule {
        old: Option<Box<Sourced<ModifierSpec>>>,
        new: Option<Box<ModifierSpec>>,
    },
}

impl Template {
    /// The template with these changes: in its own folder if it has one, else in the character's house rules.
    pub fn amended(&self, amendments: &[Amendment]) -> Loaded<Self> {
        let mut layers = self.layers.clone();
        let index = self.amendable().unwrap_or_else(|| {
            layers.push(Layer::new(Origin::Character, Files::new()));
            layers.len() - 1
        });
        let (below, above) = layers.split_at_mut(index);
        amendments.iter().try_for_each(|amendment| above[0].amend(amendment, below))?;
        Self::new(layers)
    }
}

impl Layer {
    fn amend(&mut self, amendment: &Amendment, below: &[Self]) -> Loaded<()> {
        // With nothing below, there is nothing for a `null` to delete.
        let erase = |object: &CstObject, key: &str, value: Option<&Json>| match value {
            None if below.is_empty() => set(object, key, None),
            value => set(object, key, Some(value.unwrap_or(&Json::default()))),
        };
        match amendment {
            Amendment::Field { list, id, key, value } => self.rewrite(STRUCTURE, |root| {
                let field = item(&root.array_value_or_set("fields"), list.as_ref().unwrap_or(id));
                let field = if list.is_some() { item(&field.array_value_or_set("columns"), id) } else { field };
                erase(&field, key, value.as_ref());
                Ok(())
            }),
            Amendment::Formula { path, formula } => self.rewrite(RULES, |root| {
                erase(&root.object_value_or_set("formulas"), path, formula.as_deref().map(Json::from).as_ref());
                Ok(())
            }),
            Amendment::Rule { old: None, new } => self.rewrite(RULES, |root| {
                let rules = root.array_value_or_set("modifiers");
                new.iter().for_each(|new| drop(rules.append(input(&Json::of(new)))));
                Ok(())
            }),
            Amendment::Rule { old: Some(old), new } => {
                let inherited = below.iter().any(|layer| layer.rule_index(old).is_some());
                let index = self.rule_index(old);
                self.rewrite(RULES, |root| {
                    let rules = root.array_value_or_set("modifiers");
                    let here = index.and_then(|index| rules.elements().get(index)?.as_object());
                    let rule = here.or_else(|| Some(item(&rules, old.id.as_ref()?))).ok_or_else(|| {
                        Diagnostic::error(&old.at, "this rule has no id, so house rules cannot reach it")
                            .hint("give it an id in its own template")
                    })?;
                    let removal = |id: &str| {
                        vec![Member::new("id", id.into()), Member::new("remove", JsonKind::Bool(true).into())]
                    };
                    match (new, old.id.as_ref().filter(|_| inherited)) {
                        (None, None) => rule.remove(),
                        (None, Some(id)) => drop(rule.replace_with(input(&Json::object(removal(id))))),
                        (Some(new), Some(id)) if new.id != old.id => {
                            rule.replace_with(input(&Json::object(removal(id))));
                            rules.append(input(&Json::of(new)));
                        }
                        (Some(new), _) => {
                            let (old, new) = (Json::of(old), Json::of(new));
                            let keys = old.members().iter().chain(new.members()).map(|member| &**member.key);
                            for key in keys.filter(|key| old.get(key) != new.get(key)) {
                                if inherited { erase(&rule, key, new.get(key)) } else { set(&rule, key, new.get(key)) }
                            }
                        }
                    }
                    Ok(())
                })
            }
        }
    }

    /// Where this layer's own file has the rule: at its very place, else under its id.
    fn rule_index(&self, rule: &Sourced<ModifierSpec>) -> Option<usize> {
        let file = self.json(RULES, &mut Vec::new()).ok()??;
        let rules = file.get("modifiers")?.items();
        let same_id = |found: &Json| Some(same_text(found.get("id")?.as_text()?, rule.id.as_ref()?));
        let by_id = || rules.iter().position(|found| same_id(found) == Some(true));
        rules.iter().position(|found| found.at.same_as(&rule.at)).or_else(by_id)
    }

    /// Points it at another base, for a copy that lies in another place.
    pub(super) fn extend(&mut self, base: &str) -> Loaded<()> {
        self.rewrite(HEAD, |root| {
            set(root, "extends", Some(&base.into()));
            Ok(())
        })
    }

    fn rewrite(&mut self, file: &str, change: impl FnOnce(&CstObject) -> Loaded<()>) -> Loaded<()> {
        let text = self.files.get(file).map_or_else(|| "{\n}\n".to_owned(), |bytes| decode(bytes));
        let root = CstRootNode::parse(&text, &parse::options())
            .map_err(|error| Diagnostic::error(&Location::file(self.file_name(file)), error.to_string()))?;
        change(&root.object_value_or_set())?;
        self.files.insert(file.to_owned(), root.to_string().into_bytes().into());
        if !self.amended.iter().any(|amended| amended == file) {
            self.amended.push(file.to_owned());
        }
        Ok(())
    }
}

/// The item with this id, at any depth of containers; a new one if there is none.
fn item(list: &CstArray, id: &str) -> CstObject {
    let bare = || CstInputValue::Object(vec![("id".to_owned(), CstInputValue::String(id.to_owned()))]);
    find(list, id, &bare).or_else(|| list.append(bare()).as_object()).expect("an object was just appended")
}

fn find(list: &CstArray, id: &str, bare: &dyn Fn() -> CstInputValue) -> Option<CstObject> {
    let is_id = |text: &jsonc_parser::cst::CstStringLit| text.decoded_value().is_ok_and(|text| same_text(&text, id));
    list.elements().into_iter().find_map(|element| {
        if let Some(word) = element.as_string_lit().filter(is_id) {
            return word.replace_with(bare())?.as_object();
        }
        let object = element.as_object()?;
        match object.get("id").and_then(|id| id.value()?.as_string_lit()).filter(is_id) {
            Some(_) => Some(object),
            None => find(&object.array_value("fields")?, id, bare),
        }
    })
}

fn set(object: &CstObject, key: &str, value: Option<&Json>) {
    let mut properties = object.properties().into_iter();
    match (properties.find(|property| property.decoded_name().is_some_and(|name| same_text(&name, key))), value) {
        (Some(property), Some(value)) => property.set_value(input(value)),
        (Some(property), None) => property.remove(),
        (None, Some(value)) => drop(object.append(key, input(value))),
        (None, None) => {}
    }
}

fn input(json: &Json) -> CstInputValue {
    match &json.kind {
        JsonKind::Null => CstInputValue::Null,
        JsonKind::Bool(yes) => CstInputValue::Bool(*yes),
        JsonKind::Number(number) => {
            number.exact_decimal().map_or_else(|| CstInputValue::String(number.exact_text()), CstInputValue::Number)
        }
        JsonKind::Text(text) => CstInputValue::String(text.to_string()),
        JsonKind::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        JsonKind::Object(members) => {
            CstInputValue::Object(members.iter().map(|member| (member.key.to_string(), input(&member.value))).collect())
        }
    }
}
