//! What the player can pick: options, packages, library entries, and the choices still to be made.

use std::sync::Arc;

use super::{
    Entry, FieldId, Name, Place, Prop, Requirement, State,
    program::{ChoiceSource, Chooser, OptionHead, OptionKit, With},
};
use crate::formula::{RowId, Value, same_text};

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub id: Arc<str>,
    pub label: String,
    /// It can be picked whether they are met or not.
    pub requirements: Vec<Requirement>,
}

impl Offer {
    pub fn is_qualified(&self) -> bool {
        self.requirements.iter().all(|requirement| requirement.is_met)
    }
}

/// A choice that a package or a row holds just now.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenChoice {
    pub holder: Place,
    pub id: Name,
    pub label: String,
    /// The package or row that asks.
    pub owner: String,
    pub count: usize,
    pub picked: Vec<Offer>,
    pub offers: Vec<Offer>,
    /// The ids on offer are those of fields.
    pub of_fields: bool,
}

impl OpenChoice {
    /// Until it is complete, it is a to-do.
    pub fn is_complete(&self) -> bool {
        self.picked.len() >= self.count.min(self.offers.len())
    }
}

impl State {
    /// What can be chosen in an option or package field.
    pub fn offers(&self, place: impl Into<Place>) -> Vec<Offer> {
        let (place, _) = self.behind(place.into(), Prop::Value);
        let logic = self.program().logic(place.field);
        if let Some(chooser) = &self.program()[place.field].chooser {
            return self.chooser_offers(chooser, &logic.options, place);
        }
        let offered =
            logic.packages.iter().filter(|package| package.offered && self.is_with(package.with.as_ref(), place.row));
        offered
            .map(|package| Offer {
                id: package.id.clone(),
                label: package.name.to_string(),
                requirements: self.package_requirements(package, place),
            })
            .collect()
    }

    /// The library entries on offer for a list. [`Self::entry_requirements`] says what each requires.
    pub fn offered_entries(&self, list: FieldId) -> impl Iterator<Item = &Entry> {
        self.program()
            .entries(list)
            .iter()
            .map(|entry| &**entry)
            .filter(|entry| self.is_with(entry.with.as_ref(), None))
    }

    pub(super) fn is_with(&self, with: Option<&With>, row: Option<RowId>) -> bool {
        self.ask(|eval| eval.is_with(with, row)).unwrap_or(false)
    }

    fn chooser_offers(&self, chooser: &Chooser, kits: &[Arc<OptionKit>], holder: Place) -> Vec<Offer> {
        if let ChoiceSource::Rows(list) = chooser.from {
            let offer = |row| Offer {
                id: self.row(row).id.into(),
                label: self.label(Place::in_row(list, row)),
                requirements: Vec::new(),
            };
            return self.rows(list).into_iter().map(offer).collect();
        }
        if let ChoiceSource::Configurations(list) = chooser.from {
            let offer = |name: &str| Offer { id: name.into(), label: name.to_owned(), requirements: Vec::new() };
            return self.configurations(list).map(offer).collect();
        }
        let offer = |option: &OptionHead| {
            let kit = kits.iter().find(|kit| kit.id == option.id);
            kit.is_none_or(|kit| self.is_with(kit.with.as_ref(), holder.row)).then(|| Offer {
                id: option.id.clone(),
                label: option.label.to_string(),
                requirements: self.requirements(kit.iter().flat_map(|option| &option.kit.requires), Some(holder)),
            })
        };
        chooser.options.iter().filter_map(offer).collect()
    }

    /// The ids that an option or package field holds, after modifiers.
    pub fn chosen(&self, place: impl Into<Place>) -> Vec<String> {
        let ids = self.property(place, Prop::Choice);
        ids.items().iter().filter(|id| !matches!(id, Value::Error(_))).map(Value::to_string).collect()
    }

    /// Every choice of the active packages and rows, made or not, in the order of the sheet.
    pub fn choices(&self) -> Vec<OpenChoice> {
        let mut choices = Vec::new();
        for holder in self.sheet.choice_holders() {
            for (choice, owner) in self.sheet.mounted_choices(holder) {
                let count = self
                    .ask(|eval| Ok(if eval.is_owner_active(owner)? { eval.choice_count(choice, owner)? } else { 0 }));
                let Ok(count @ 1..) = count else { continue };
                let picks = self.ask(|eval| eval.read_picks(holder, &choice.id)).unwrap_or_default();
                let offers = self.chooser_offers(&choice.chooser, &choice.options, holder);
                let offer = |id: &Value| offers.iter().find(|offer| same_text(&offer.id, &id.to_string())).cloned();
                choices.push(OpenChoice {
                    holder,
                    id: choice.id.clone(),
                    label: choice.label.to_string(),
                    owner: self.owner_name(owner).unwrap_or_default(),
                    count,
                    picked: picks.items().iter().filter_map(offer).collect(),
                    offers,
                    of_fields: choice.chooser.from == ChoiceSource::Fields,
                });
            }
        }
        choices
    }
}
