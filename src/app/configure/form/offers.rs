//! What the template has for a key to name, and new objects that name some of it so that they work at once.

use indexmap::IndexSet;

use super::SpecForm;
use crate::{
    bundle::Part,
    engine::{Field, FieldId, Prop, label_from},
    formula::{check_id, same_text},
    model::{FieldKind, Json, JsonPath, JsonStep, ValueType, numbered},
};

/// Words, each with its label.
pub type Offered = Vec<(String, String)>;
pub type Offers = fn(&SpecForm) -> Offered;

pub fn fields(form: &SpecForm, is_wanted: impl Fn(&Field) -> bool) -> Offered {
    let program = form.state.program();
    let offer = |id: FieldId| {
        let path = program.formula_path(id, Prop::Value);
        let label = match program[id].list {
            Some(list) => format!("{}: {}", program[list].label, program[id].label),
            None if same_text(&label_from(&path), &program[id].label) => program[id].label.to_string(),
            None => format!("{} ({path})", program[id].label),
        };
        (path, label)
    };
    program.ids().filter(|&id| is_wanted(&program[id])).map(offer).collect()
}

fn tags(form: &SpecForm, is_wanted: impl Fn(&Field) -> bool) -> Offered {
    let program = form.state.program();
    let wanted = program.ids().map(|id| &program[id]).filter(|field| is_wanted(field));
    let tags: IndexSet<_> = wanted.flat_map(|field| &field.tags).collect();
    tags.into_iter().map(|tag| (format!("@{tag}"), format!("All tagged @{tag}"))).collect()
}

pub fn fields_and_tags(form: &SpecForm, is_wanted: impl Fn(&Field) -> bool + Copy) -> Offered {
    [fields(form, is_wanted), tags(form, is_wanted)].concat()
}

pub fn lists(form: &SpecForm) -> Offered {
    fields(form, |field| field.kind == FieldKind::List)
}

pub fn tags_and_lists(form: &SpecForm) -> Offered {
    [tags(form, |field| field.list.is_none()), lists(form)].concat()
}

/// The number fields that a player or a step can change.
pub fn numbers(form: &SpecForm) -> Offered {
    let is_typed = |field: &Field| {
        field.kind == FieldKind::Basic
            && matches!(field.value_type, None | Some(ValueType::Number | ValueType::Integer))
    };
    let counters = fields(form, |field| field.list.is_none() && field.kind == FieldKind::Counter);
    [counters, fields(form, |field| field.list.is_none() && is_typed(field))].concat()
}

pub fn packages(form: &SpecForm) -> Offered {
    let packages = form.state.program().template.library.packages.iter();
    packages.map(|package| named(&package.id, package.name.as_deref())).collect()
}

/// What an option field lists, or the packages that are for a package field.
pub fn options(form: &SpecForm, field: FieldId) -> Offered {
    let program = form.state.program();
    let listed = program[field].listed_options().chain(program.packages_for(field));
    listed.map(|(id, label)| named(id, Some(label))).collect()
}

/// The entries of the list that the object concerns.
pub fn entries(form: &SpecForm) -> Offered {
    let entries = form.list_concerned().map_or(&[][..], |list| form.state.program().entries(list));
    entries.iter().map(|entry| named(&entry.id, Some(&entry.name))).collect()
}

/// The columns of that list in which a row stores a value.
pub fn columns(form: &SpecForm) -> Offered {
    let program = form.state.program();
    let columns = form.list_concerned().map(|list| program.columns(list)).unwrap_or_default();
    let stored = columns.into_iter().filter(|&column| program.check_stored(column).is_ok());
    stored.map(|column| named(&program[column].id, Some(&program[column].label))).collect()
}

/// The items of a list at the top of the behaviour.
pub fn declared(form: &SpecForm, list: &str) -> Offered {
    let items = form.state.program().template.json(&Part::Behaviour).member(list).map_or(&[][..], Json::as_list);
    items.iter().filter_map(|item| Some(named(item.id()?, item.get("label").and_then(Json::as_text)))).collect()
}

pub fn named(id: &str, label: Option<&str>) -> (String, String) {
    (id.to_owned(), label.map_or_else(|| label_from(id).to_string(), str::to_owned))
}

/// `wanted`, or the first of `wanted_2`, `wanted_3`… that is an id and is not taken.
pub fn free_id(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut ids = numbered(wanted, '_').skip(usize::from(check_id(wanted).is_err()));
    ids.find(|id| !is_taken(id)).unwrap_or_default()
}

pub fn has_id(items: &[Json], id: &str) -> bool {
    items.iter().filter_map(Json::id).any(|own| same_text(own, id))
}

impl SpecForm<'_> {
    /// The merged JSON of the whole part.
    pub fn whole(&self) -> &Json {
        self.state.program().template.json(&self.part)
    }

    pub fn items_at(&self, list: &JsonPath) -> &[Json] {
        self.whole().find(list).map_or(&[], Json::as_list)
    }

    /// The list that the object names, or else that the nearest one around it does.
    pub fn list_concerned(&self) -> Option<FieldId> {
        let program = self.state.program();
        let names = |length: usize| {
            let json = self.whole().find(&self.at.first(length));
            let name = match &self.at.0[..length] {
                [JsonStep::Key(rows), JsonStep::Key(list)] if &**rows == "rows" => list,
                [JsonStep::Key(effects), _] if &**effects == "effects" => json?.id()?,
                _ => ["list", "add", "fill"].iter().find_map(|key| json?.get(key)?.as_text())?,
            };
            Some(program.list(name).ok())
        };
        (1..=self.at.0.len()).rev().find_map(names).flatten()
    }

    /// A new object for a list, or what the template lacks for it.
    ///
    /// In `pattern`, a `$word` that [`Self::example`] knows is the first such thing of the template. Any other is a free id.
    pub fn fresh(&self, pattern: &str, list: &JsonPath) -> Result<Json, String> {
        let (mut text, mut rest) = (String::new(), pattern);
        while let Some((before, after)) = rest.split_once('$') {
            let end = after.find(|letter: char| !letter.is_ascii_lowercase() && letter != '_').unwrap_or(after.len());
            let quoted = Json::from(&*self.example(&after[..end], list)?).to_string();
            text.extend([before, &quoted[1..quoted.len() - 1]]);
            rest = &after[end..];
        }
        serde_json::from_str::<serde_json::Value>(&(text + rest)).map(Json::from).map_err(|error| error.to_string())
    }

    fn example(&self, word: &str, list: &JsonPath) -> Result<String, String> {
        let program = self.state.program();
        let first = |offered: Offered| offered.into_iter().next().map(|(word, _)| word);
        let stocked = || program.ids().find(|&list| !program.entries(list).is_empty());
        let chooser = || {
            let choosers = program.ids().filter(|&field| program[field].list.is_none());
            let mut choosers =
                choosers.filter(|&id| matches!(program[id].kind, FieldKind::Option | FieldKind::Package));
            choosers.find_map(|field| Some((field, self.state.offers(field).first()?.id.to_string())))
        };
        let pool = || {
            let mut counters =
                program.ids().filter(|&id| program[id].kind == FieldKind::Counter && program[id].list.is_none());
            counters.find(|&counter| !self.state.property(counter, Prop::Max).is_blank())
        };
        // What an action does or hears is never the action itself.
        let top = self.whole().find(&self.at.first(2)).and_then(Json::id);
        let other = |list| declared(self, list).into_iter().map(|(id, _)| id).find(|id| Some(&**id) != top);
        let (found, lacking) = match word {
            "number" => (first(numbers(self)), "a counter or a number field"),
            "field" => (first(fields(self, |field| field.list.is_none() && field.kind.has_value())), "a field"),
            "list" => (first(lists(self)), "a list"),
            "stocked" => (stocked().map(|list| program[list].id.to_string()), "a library entry"),
            "entry" => (stocked().map(|list| program.entries(list)[0].id.to_string()), "a library entry"),
            "chooser" => (chooser().map(|(field, _)| program[field].id.to_string()), "an option field"),
            "option" => (chooser().map(|(_, option)| option), "an option field"),
            "choice" => (first(choices(self)), "a package or entry with a choice"),
            "action" => (other("actions"), "another action"),
            "event" => (first(declared(self, "events")), "an event, under Time and encounters"),
            "effects" => (first(declared(self, "effects")), "a list of effects, under Time and encounters"),
            "ability" => (first(abilities(self)), "an action with an ability"),
            "pool" => (pool().map(|field| program[field].id.to_string()), "a counter with a maximum"),
            "timer" => (first(timers(self)), "a timer, under Time and encounters"),
            _ => return Ok(free_id(word, |id| has_id(self.items_at(list), id))),
        };
        found.ok_or_else(|| format!("First give the template {lacking}."))
    }
}

/// The choices that packages and entries offer.
pub fn choices(form: &SpecForm) -> Offered {
    let library = &form.state.program().template.library;
    let of_rows = library.rows.values().flatten().flat_map(|row| &row.choices);
    let all = library.packages.iter().flat_map(|package| &package.choices).chain(of_rows);
    all.map(|choice| named(&choice.id, None)).collect::<IndexSet<_>>().into_iter().collect()
}

pub fn timers(form: &SpecForm) -> Offered {
    let timers = form.state.program().template.json(&Part::Behaviour).find(&JsonPath::of("clock").key("timers"));
    let timers = timers.map_or(&[][..], Json::as_list).iter().filter_map(Json::as_text);
    timers.map(|timer| named(timer, Some(timer))).collect()
}

/// The lists of abilities, and the abilities that are for no list.
pub fn abilities(form: &SpecForm) -> Offered {
    let actions =
        form.state.program().template.json(&Part::Behaviour).member("actions").into_iter().flat_map(Json::as_list);
    let abilities = actions.filter(|action| action.get("ability").is_some());
    abilities
        .filter_map(|action| Some(named(action.get("for").and_then(Json::as_text).or(action.id())?, None)))
        .collect()
}
