//! Which properties of which fields anything has ever spoken of. Of most, nothing has, and they need no cell.

use super::{Input, Sheet};
use crate::{
    engine::{FieldId, Place, Program, Prop, program::Aim},
    formula::Value,
};

/// Of one field, or of all the cells of a column. It only ever grows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unusual {
    /// A modifier has been filed under these.
    aimed: Props,
    /// The same, or a formula, a default or a switch has given them.
    given: Props,
}

/// Many declared properties count as one, so it may hold more than were put in.
#[derive(Clone, Copy, Debug, Default)]
struct Props(u32);

impl Props {
    #[inline]
    fn has(self, prop: Prop) -> bool {
        self.0 & Self::bit(prop) != 0
    }

    /// True if it is new.
    fn insert(&mut self, prop: Prop) -> bool {
        let before = self.0;
        self.0 |= Self::bit(prop);
        self.0 != before
    }

    #[inline]
    fn bit(prop: Prop) -> u32 {
        1 << match prop {
            // What follows from the value changes with it.
            Prop::Value | Prop::Base | Prop::Over | Prop::Choice | Prop::Text => 0,
            Prop::Active => 1,
            Prop::Visible => 2,
            Prop::Locked => 3,
            Prop::Label => 4,
            Prop::Max => 5,
            Prop::Min => 6,
            Prop::Reset => 7,
            Prop::Roll => 8,
            Prop::Problem => 9,
            Prop::Declared(index) => 10 + index.min(21),
        }
    }
}

impl Unusual {
    /// What the template itself says.
    pub(super) fn of(program: &Program, field: FieldId) -> Self {
        let (logic, mut given) = (program.logic(field), Props::default());
        let own = logic.formulas.iter().map(|(prop, _)| *prop).chain(logic.defaults.iter().map(|(prop, _)| *prop));
        let passed_on = program[field].alias.iter().flat_map(|_| program.properties()).map(|(_, prop)| prop);
        let required = program[field].required.then_some(Prop::Problem);
        for prop in own.chain(passed_on.filter(|prop| !prop.is_own())).chain(required) {
            given.insert(prop);
        }
        Self { aimed: Props::default(), given }
    }
}

impl Sheet {
    /// If not, no modifier can reach it. For a list, that holds of its rows too.
    #[inline]
    pub fn may_be_aimed_at(&self, field: FieldId, prop: Prop) -> bool {
        self.unusual[field.index()].aimed.has(prop)
    }

    #[inline]
    pub fn may_be_given(&self, field: FieldId, prop: Prop) -> bool {
        self.unusual[field.index()].given.has(prop)
    }

    /// Whether that holds of any but its value.
    pub fn has_given_properties(&self, field: FieldId) -> bool {
        self.unusual[field.index()].given.0 & !Props::bit(Prop::Value) != 0
    }

    /// A property that is surely just as on any field.
    #[inline]
    pub fn usual(&self, place: Place, prop: Prop) -> Option<Value> {
        let field = &self.program[place.field];
        match prop {
            _ if self.may_be_given(place.field, prop) => None,
            Prop::Visible => Some(true.into()),
            Prop::Locked => Some(field.kind.is_computed().into()),
            Prop::Max | Prop::Min | Prop::Reset | Prop::Roll | Prop::Problem => Some(Value::Blank),
            _ => None,
        }
    }

    /// Only the place that is switched changes, so no other need hear of it.
    pub(super) fn note_switch(&mut self, field: FieldId, prop: Prop) {
        self.unusual[field.index()].given.insert(prop);
    }

    pub(super) fn note_aim(&mut self, aim: &Aim) {
        let (fields, prop) = match aim {
            Aim::Cell(Place { field, .. }, prop) | Aim::EveryRow(field, prop) | Aim::TaggedRows(_, field, prop) => {
                ([std::slice::from_ref(field), &[]], *prop)
            }
            // A row of any list may have the tag.
            Aim::Tagged(tag, prop) => ([&self.program.lists[..], self.program.with_tag(tag)], *prop),
            Aim::Modifiers(..) => return,
        };
        for &field in fields.into_iter().flatten() {
            let unusual = &mut self.unusual[field.index()];
            if unusual.aimed.insert(prop) {
                unusual.given.insert(prop);
                self.touched.push(Input::Field(field));
            }
        }
    }
}
