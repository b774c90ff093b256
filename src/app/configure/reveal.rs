//! From a fault's place in a file to the desk, the item and the box where it can be mended.

use super::{Desk, rules::RulesDesk};
use crate::{
    app::{
        panes::SidePage,
        selection::Bookmark,
        tab::{Mode, Tab},
    },
    bundle::Part,
    engine::State,
    model::{JsonPath, JsonStep, Location},
};

/// Where Configure shows something that is written in a file.
#[derive(Clone)]
pub enum Whereabouts {
    /// In a formula, rule or modifier, whoever owns it.
    Rule(Location),
    Template(Part, JsonPath),
}

impl Whereabouts {
    /// For each place. One that is in no part of the template, and in no modifier, has none.
    pub fn of(state: &State, places: &[&Location]) -> Vec<Option<Self>> {
        let template = &state.program().template;
        let in_template = |place: &Location| {
            let found = |part: &Part| Some(Self::Template(part.clone(), template.json(part).path_to(place)?));
            template.parts().find_map(found)
        };
        let are_rules = RulesDesk::holds(state, places.iter().copied());
        let each = |(&place, is_rule): (&&Location, bool)| match is_rule {
            true => Some(Self::Rule(place.clone())),
            false => in_template(place),
        };
        places.iter().zip(are_rules).map(each).collect()
    }

    pub fn desk(&self) -> Desk {
        match self {
            Self::Rule(_) => Desk::Rules,
            Self::Template(Part::Rules, at) => match at.0.first() {
                Some(JsonStep::Key(key)) if matches!(&**key, "tables" | "codes" | "stacks" | "multipliers") => {
                    Desk::Tables
                }
                _ => Desk::Rules,
            },
            Self::Template(Part::Head, _) => Desk::Template,
            Self::Template(Part::Structure | Part::Layout(_), _) => Desk::Sheet,
            Self::Template(Part::Behaviour, at) if at.starts_with(&JsonPath::of("dice")) => Desk::Tables,
            Self::Template(Part::Behaviour, _) => Desk::Actions,
            Self::Template(Part::Library, _) => Desk::Library,
            Self::Template(Part::Skin(_), _) => Desk::Skin,
        }
    }

    pub fn reveal(self, tab: &mut Tab) {
        tab.set_mode(Mode::Configure);
        let (state, inspector) = (tab.document.state(), &mut tab.inspector);
        inspector.desk = self.desk();
        let (part, at) = match self {
            Self::Rule(place) => return inspector.rules.reveal(place),
            Self::Template(part, at) => (part, at),
        };
        inspector.drafts.focus(&part, &at);
        match inspector.desk {
            Desk::Tables => inspector.tables.reveal(&at),
            Desk::Library => inspector.library.reveal(&at),
            Desk::Actions => inspector.actions.reveal(&at),
            Desk::Skin => inspector.skin.reveal(&at),
            _ => {}
        }
        if let Part::Layout(name) = &part {
            tab.side_page = SidePage::Field;
            inspector.layout.reveal(state, name, &at);
        }
        if let Some(field) = state.program().field_at(&part, &at).filter(|_| part == Part::Structure) {
            (tab.selection, tab.side_page) = (Some(Bookmark::new(state, field.into())), SidePage::Field);
            tab.view.go_to_selection(field.into());
        }
    }
}
