//! Looking through the libraries: what is on offer for a list or a field, and what each thing does.

use std::sync::Arc;

use super::{
    Entry, FieldId, Name, Place, Prop, Requirement, State,
    collate::plain,
    program::{Kit, Modifier, Path, label_from},
    search::Terms,
};
use crate::{
    formula::{Value, format_value},
    model::{FieldKind, Json, Operation, shortened},
};

/// A library entry, a package or an option, as a line to pick.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// What [`super::Edit::add_entry`] or [`super::Edit::set`] takes.
    pub id: Arc<str>,
    pub name: String,
    pub tags: Vec<Name>,
    /// Its values and what it does: "Weight 4", "Armour class +2 (shield)".
    pub parts: Vec<String>,
    pub requirements: Vec<Requirement>,
    pub rank: Rank,
}

const BETWEEN: &str = " · ";

impl State {
    /// What is on offer for a list, or in a package or option field, and matches every word and `@tag`.
    ///
    /// Matches by name come first, then those by tag, then those by value; the library's order holds within each.
    pub fn browse(&self, place: impl Into<Place>, words: &str) -> Vec<Listing> {
        let (place, _) = self.behind(place.into(), Prop::Value);
        let (program, terms) = (self.program(), Terms::new(words));
        let mut found = Vec::new();
        if program[place.field].kind == FieldKind::List {
            for entry in self.offered_entries(place.field) {
                let parts = self.entry_parts(place.field, entry);
                if let Some(rank) = rank(&terms, &entry.name, &entry.tags, &parts) {
                    let (id, name, tags) = (entry.id.clone(), entry.name.to_string(), entry.tags.clone());
                    let requirements = self.entry_requirements(entry);
                    found.push(Listing { id, name, tags, parts, requirements, rank });
                }
            }
        } else {
            let logic = program.logic(place.field);
            for offer in self.offers(place) {
                let packages = logic.packages.iter().filter(|package| package.id == offer.id);
                let options = logic.options.iter().filter(|option| option.id == offer.id).map(|option| &option.kit);
                let kits = packages.flat_map(|package| &package.parts).map(|(_, kit)| kit).chain(options);
                let parts: Vec<String> = kits.flat_map(|kit| self.kit_parts(kit, program[place.field].list)).collect();
                if let Some(rank) = rank(&terms, &offer.label, &[], &parts) {
                    let (id, name, requirements) = (offer.id, offer.label, offer.requirements);
                    found.push(Listing { id, name, tags: Vec::new(), parts, requirements, rank });
                }
            }
        }
        found.sort_by_key(|listing| listing.rank);
        found
    }

    fn entry_parts(&self, list: FieldId, entry: &Entry) -> Vec<String> {
        let program = self.program();
        let part = |column: FieldId| {
            let (field, (_, value)) = (&program[column], entry.values.iter().find(|(known, _)| *known == column)?);
            let word = |item: &Value| match field.chooser.as_ref().and_then(|chooser| chooser.find(&item.to_string())) {
                Some(option) => option.label.to_string(),
                None => format_value(item, &field.format),
            };
            match value {
                Value::Bool(true) => Some(field.label.to_string()),
                value if value.truthy() || matches!(value, Value::Number(_)) => {
                    Some(format!("{} {}", field.label, value.items().iter().map(word).collect::<Vec<_>>().join(", ")))
                }
                _ => None,
            }
        };
        let columns = program.columns(list).into_iter().filter(|&column| column != program.name_column(list));
        columns.filter_map(part).chain(self.kit_parts(&entry.kit, Some(list))).collect()
    }

    fn kit_parts(&self, kit: &Kit, list: Option<FieldId>) -> Vec<String> {
        let mut parts: Vec<String> = kit.modifiers.iter().map(|modifier| self.modifier_part(modifier, list)).collect();
        let granted = kit.grants.iter().filter_map(|grant| self.program().entries(grant.list).get(grant.entry));
        let granted: Vec<&str> = granted.map(|entry| &*entry.name).collect();
        parts.extend((!granted.is_empty()).then(|| format!("Grants {}", granted.join(", "))));
        parts.extend(kit.choices.iter().map(|choice| format!("Choice: {}", choice.label)));
        parts
    }

    fn modifier_part(&self, modifier: &Modifier, list: Option<FieldId>) -> String {
        let (program, spec) = (self.program(), &modifier.spec);
        let target = match Path::parse(&spec.target).and_then(|path| program.cell(&path, list)) {
            Ok(cell) if cell.prop == Prop::Value => program[cell.field].label.to_string(),
            Ok(cell) => {
                format!("{} ({})", program[cell.field].label, program.property_name(cell.prop).replace('_', " "))
            }
            Err(_) => label_from(spec.target.trim_start_matches(['=', '@', '#'])).to_string(),
        };
        let word = |json: &Json| json.as_text().map_or_else(|| json.to_string(), spoken);
        let amount = match spec.amount.items() {
            [] => word(&spec.amount),
            items => items.iter().map(word).collect::<Vec<_>>().join(", "),
        };
        let effect = match spec.op.unwrap_or(Operation::Add) {
            Operation::Add | Operation::Set if amount == "true" => String::new(),
            op => op.effect(&amount),
        };
        let kind =
            spec.stacking_type.as_ref().filter(|kind| !kind.starts_with('=')).map(|kind| format!("({})", **kind));
        let when = spec.when.as_ref().and_then(|when| when.as_text()).map(|when| format!("if {}", spoken(when)));
        let words = [target, effect].into_iter().chain(kind).chain(when).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(" ")
    }
}

/// A formula for a player, who never has to type it.
fn spoken(formula: &str) -> String {
    let formula = formula.replace("}d", " d").replace(".choice", "").replace(" * ", " × ");
    formula.replace(['\'', '{', '}'], "").replace('_', " ")
}

impl Listing {
    /// The parts in one line. Long ones are cut short, so that one of them cannot push the others off it.
    pub fn digest(&self) -> String {
        const LONGEST: usize = 60;
        let short = |part: &String| shortened(&part.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST);
        self.parts.iter().map(short).collect::<Vec<_>>().join(BETWEEN)
    }
}

/// How well something matches, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    WholeName,
    StartOfName,
    StartsOfWords,
    InName,
    InTags,
    InValues,
}

/// The items whose name or detail has all the words typed, the best matches first. `texts` gives those two.
pub fn matching<T>(items: impl IntoIterator<Item = T>, query: &str, texts: impl Fn(&T) -> [&str; 2]) -> Vec<T> {
    if query.trim().is_empty() {
        return items.into_iter().collect();
    }
    let terms = Terms::new(query);
    let ranked = items.into_iter().filter_map(|item| {
        let [name, detail] = texts(&item);
        Some((rank(&terms, name, &[], &[detail.to_owned()])?, item))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn rank(terms: &Terms, name: &str, tags: &[Name], parts: &[String]) -> Option<Rank> {
    if !terms.are_tags_among(tags.iter()) {
        return None;
    }
    let (name, phrase) = (plain(name), terms.words.join(" "));
    let starts_a_word = |word: &String| name.split(|c: char| !c.is_alphanumeric()).any(|own| own.starts_with(word));
    let with_tags = || tags.iter().fold(name.clone(), |text, tag| text + "\n" + &plain(tag));
    Some(match () {
        () if name == phrase => Rank::WholeName,
        () if name.starts_with(&phrase) => Rank::StartOfName,
        () if terms.words.iter().all(starts_a_word) => Rank::StartsOfWords,
        () if terms.are_words_in(&name) => Rank::InName,
        () if terms.are_words_in(&with_tags()) => Rank::InTags,
        () if terms.are_words_in(&(with_tags() + "\n" + &plain(&parts.join("\n")))) => Rank::InValues,
        () => return None,
    })
}
