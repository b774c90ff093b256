//! How every modifier on a sheet fares, for a list of them all.

use indexmap::IndexSet;

use super::{ExplainedModifier, ModProp, ModifierHome, Place, Prop, State, Subject, program::Aim};
use crate::model::Location;

/// One modifier as one owner holds it.
pub struct Held {
    /// Where it is written.
    pub at: Location,
    pub home: ModifierHome,
    pub owner: Option<Place>,
    /// Its owner is an option that is not chosen, or a row that is not on the sheet yet.
    pub is_dormant: bool,
}

impl State {
    pub fn held_modifiers(&self) -> Vec<Held> {
        let held = |instance: &super::sheet::Instance| {
            let owner = instance.owner.place;
            let is_waiting = |place: Place| place.row.is_some_and(|row| !self.is_present(row)) || self.is_active(place);
            let is_inactive = matches!(self.ask(|eval| eval.is_owner_active(&instance.owner)), Ok(false));
            let is_dormant = is_inactive && owner.is_none_or(is_waiting);
            Held { at: instance.modifier.spec.at.clone(), home: instance.written_in(), owner, is_dormant }
        };
        self.sheet.instances().map(|(_, instance)| held(instance)).collect()
    }

    /// The lines of all explanations, each with what it is aimed at. It computes every modified cell.
    pub fn all_modifier_lines(&self) -> Vec<(Subject, ExplainedModifier)> {
        let aimed_at = |aim: &Aim| match *aim {
            Aim::Cell(_, prop) | Aim::EveryRow(_, prop) | Aim::Tagged(_, prop) | Aim::TaggedRows(.., prop) => {
                Some(prop)
            }
            Aim::Modifiers(..) => None,
        };
        let mut props: Vec<Prop> = self.sheet.aims().filter_map(aimed_at).collect();
        props.sort_unstable();
        props.dedup();
        let places = self.places();
        let cells = places.iter().flat_map(|&place| props.iter().map(move |&prop| self.behind(place, prop)));
        let cells: IndexSet<_> = cells.map(|(place, prop)| Subject::Cell(place, prop)).collect();
        let properties =
            self.sheet.instances().flat_map(|(id, _)| ModProp::ALL.map(|p| Subject::Modifier(id, p, None)));
        let is_modified = |subject: &Subject| self.ask(|eval| Ok(eval.is_aimed_at(*subject))).unwrap_or(false);
        let lines = |subject: Subject| self.explain(subject).modifiers.into_iter().map(move |line| (subject, line));
        cells.into_iter().chain(properties).filter(is_modified).flat_map(lines).collect()
    }
}
