//! Every formula, rule and modifier that a template and a character have, and all that can own one.

use super::standing::{self, Standing};
use crate::{
    app::{formula_box::Remark, modifier_form::Slot, selection::Bookmark},
    bundle::Part,
    engine::{FieldId, ModProp, Name, Place, State, label_from},
    formula::{Value, fold},
    model::{FieldKind, Json, JsonPath, JsonStep, Location, ModifierSpec, RuleLine},
};

pub struct Owner {
    pub name: String,
    /// "package", "option".
    pub kind: &'static str,
    /// Where its next modifier goes.
    pub slot: Slot,
    pub count: usize,
}

pub struct Item {
    pub slot: Slot,
    pub owner: usize,
    /// Among its owner's.
    pub position: usize,
    pub line: RuleLine,
    pub text: String,
    pub at: Location,
    /// Its owner's name or, for a rule, its own.
    pub title: String,
    /// As this character has it.
    pub is_on: bool,
    /// The id under which this character has switched it.
    pub switch: Option<Name>,
    pub standing: Standing,
    /// What its target and its `source` name.
    pub fields: Vec<FieldId>,
    /// What it changes on this sheet, and who holds it.
    pub places: Vec<Place>,
    /// Marked in its [`Self::text`].
    pub faults: Vec<Remark>,
}

#[derive(Default)]
pub struct Inventory {
    pub owners: Vec<Owner>,
    pub items: Vec<Item>,
}

impl Item {
    pub fn spec(&self) -> &ModifierSpec {
        self.line.spec()
    }

    /// House rules may have changed single parts of it, which then stand in another file.
    pub fn is_around(&self, place: &Location) -> bool {
        let spec = self.spec();
        let words = [&spec.stacking_type, &spec.source].into_iter().flatten().map(|word| &word.at);
        let formulas = spec.when.iter().chain([&spec.amount]).map(|formula| &formula.at);
        [&self.at, &spec.target.at].into_iter().chain(words).chain(formulas).any(|at| at.holds(place))
    }

    pub fn concerns(&self, state: &State, place: Place) -> bool {
        let is_row = state.program()[place.field].kind == FieldKind::List;
        let is_it = |own: &Place| match place.row {
            // A whole row stands for its cells too.
            Some(_) if own.row.is_some() => *own == place || (is_row && own.row == place.row),
            _ => own.field == place.field,
        };
        self.fields.contains(&place.field) || self.places.iter().any(is_it)
    }

    /// `words` are folded.
    pub fn mentions(&self, owner: &Owner, words: &[String]) -> bool {
        let said = format!("{} {} {} {}", self.title, owner.kind, self.text, self.standing.label());
        let said = fold(&said);
        words.iter().all(|word| said.contains(word))
    }
}

impl Inventory {
    pub fn of(state: &State) -> Self {
        let mut all = Self::written(state);
        standing::judge(state, &mut all.items);
        all
    }

    /// Without how they fare.
    pub fn written(state: &State) -> Self {
        let (mut all, template) = (Self::default(), &state.program().template);
        let formulas =
            template.rules.formulas.members().iter().map(|member| Slot::Formula(Some(member.key.to_string())));
        all.add(state, ("Formulas".to_owned(), "formula"), Slot::Formula(None), formulas);
        let rules = template.rules.modifiers.iter().map(|rule| Slot::Rule(Some(Box::new((**rule).clone()))));
        all.add(state, ("Rules".to_owned(), "rule"), Slot::Rule(None), rules);

        let lists = state.program().ids().filter(|&field| state.program()[field].kind == FieldKind::List);
        for row in [None].into_iter().chain(lists.flat_map(|list| state.rows(list)).map(Some)) {
            let place = row.map(|row| state.row_place(row));
            let slot = |index| Slot::Own { row: place.map(|place| Bookmark::new(state, place)), index };
            let name = place.map_or(("This character".to_owned(), "own"), |place| (state.label(place), "own row"));
            all.add(state, name, slot(None), (0..state.own_modifiers(row).len()).map(Some).map(slot));
        }
        for part in [Part::Structure, Part::Library, Part::Behaviour] {
            all.walk(state, &part, template.json(&part), &JsonPath::default(), "");
        }
        all
    }

    /// Finds the owners in an object. `outer` is what the nearest named thing around it is called.
    fn walk(&mut self, state: &State, part: &Part, json: &Json, at: &JsonPath, outer: &str) {
        let given = json.member("name").or(json.member("label")).and_then(Json::as_text).map(str::to_owned);
        let own = given.or_else(|| Some(label_from(json.id()?).to_string()));
        let kind = match &at.0[..] {
            [JsonStep::Key(key), _] if &**key == "packages" => Some("package"),
            [JsonStep::Key(key), _, JsonStep::Index(_)] if &**key == "rows" => Some("library entry"),
            [.., JsonStep::Key(key), JsonStep::Index(_)] if &**key == "options" => Some("option"),
            _ => json.member("modifiers").map(|_| "other"),
        };
        if let Some(kind) = kind {
            let name = match (&own, kind) {
                (Some(own), "option") => format!("{outer}: {own}"),
                _ => own.as_deref().unwrap_or(outer).to_owned(),
            };
            let slot = |index| Slot::Held { part: part.clone(), list: at.key("modifiers"), index };
            let count = json.member("modifiers").map_or(0, |modifiers| modifiers.as_list().len());
            self.add(state, (name, kind), slot(None), (0..count).map(Some).map(slot));
        }
        let outer = own.as_deref().unwrap_or(outer);
        for member in json.members().iter().filter(|member| !matches!(&**member.key, "modifiers" | "values" | "tags")) {
            if !member.value.members().is_empty() {
                self.walk(state, part, &member.value, &at.key(&member.key), outer);
            }
            for (index, item) in member.value.items().iter().enumerate() {
                self.walk(state, part, item, &at.key(&member.key).index(index), outer);
            }
        }
    }

    fn add(
        &mut self,
        state: &State,
        (name, kind): (String, &'static str),
        slot: Slot,
        held: impl Iterator<Item = Slot>,
    ) {
        let (program, first) = (state.program(), self.items.len());
        for (position, (spec, slot)) in held.filter_map(|slot| Some((slot.read(state)?, slot))).enumerate() {
            let id = spec.id.as_deref().map(Name::new);
            let switched = id.as_ref().and_then(|id| state.modifier_switch(id, ModProp::Active)).map(Value::truthy);
            let called = spec.label.clone().or_else(|| Some(label_from(spec.id.as_ref()?).to_string()));
            let title = match (&slot, called) {
                (Slot::Formula(_), _) => "Formula".to_owned(),
                (Slot::Rule(_), called) => called.map_or("Rule".to_owned(), |called| format!("Rule: {called}")),
                _ => spec.label.as_ref().map_or(name.clone(), |label| format!("{name}: {label}")),
            };
            let paths = [Some(&spec.target), spec.source.as_ref()].into_iter().flatten();
            let (fields, line) =
                (paths.flat_map(|path| program.fields_aimed_at(path)).collect(), slot.line(spec.value.clone()));
            self.items.push(Item {
                owner: self.owners.len(),
                position,
                text: line.to_string(),
                title,
                is_on: switched.unwrap_or(spec.active != Some(false)),
                switch: id.filter(|_| switched.is_some()),
                standing: Standing::Absent,
                places: Vec::new(),
                faults: Vec::new(),
                at: spec.at,
                fields,
                line,
                slot,
            });
        }
        self.owners.push(Owner { name, kind, slot, count: self.items.len() - first });
    }

    /// What tells an item from the others across a change.
    pub fn key(&self, item: usize) -> (&Slot, usize) {
        (&self.owners[self.items[item].owner].slot, self.items[item].position)
    }

    pub fn find(&self, key: (&Slot, usize)) -> Option<usize> {
        (0..self.items.len()).find(|&item| self.items[item].position == key.1 && self.key(item) == key)
    }

    pub fn owner(&self, slot: &Slot) -> Option<&Owner> {
        self.owners.iter().find(|owner| owner.slot == *slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{bundle::shipped, document::Document};

    #[test]
    fn every_shipped_line_reads_back_the_same_and_is_valid_where_it_stands() {
        // A number in quotes is the same formula as a bare one.
        let plain = |json: &Json| json.as_text().map_or_else(|| json.clone(), Json::of_formula);
        let mut count = 0;
        for id in shipped::template_ids() {
            let document = Document::open(id.as_ref()).unwrap();
            for item in Inventory::written(document.state()).items {
                let (read, spec) = (RuleLine::parse(&item.text).unwrap(), item.spec().clone());
                let spec = ModifierSpec { amount: plain(&spec.amount), when: spec.when.as_ref().map(plain), ..spec };
                assert!(read == item.slot.line(spec), "{id}: {}", item.text);
                let problems = item.slot.check(document.state(), read.spec());
                let problems: Vec<_> = problems.iter().map(ToString::to_string).collect();
                assert!(problems.is_empty() && !item.text.contains('`'), "{id}: {}: {problems:?}", item.text);
                count += 1;
            }
        }
        assert!(count > 1000, "{count}");
    }
}
