//! What differs between a sheet and a copy of it on which something was done.

use rustc_hash::FxHashSet;

use crate::{
    engine::{Place, Prop, State},
    formula::Value,
    model::{FieldKind, first_words},
};

pub struct Change {
    pub label: String,
    /// `before → after`, or what became of a row.
    pub text: String,
    /// It only follows from another change.
    pub is_knock_on: bool,
}

/// What was changed outright comes first.
pub fn between(before: &State, after: &State) -> Vec<Change> {
    let (program, old, new) = (before.program(), before.places(), after.places());
    let (was_there, is_there): (FxHashSet<_>, FxHashSet<_>) = (old.iter().collect(), new.iter().collect());
    let is_row = |place: &&Place| place.row.is_some() && program[place.field].kind == FieldKind::List;
    let row = |state: &State, place: Place, what: &str| Change {
        label: format!("{}: {}", program[place.field].label, state.label(place)),
        text: what.to_owned(),
        is_knock_on: false,
    };
    let mut changes = Vec::new();
    changes.extend(
        old.iter().filter(is_row).filter(|place| !is_there.contains(place)).map(|&place| row(before, place, "removed")),
    );
    changes.extend(
        new.iter().filter(is_row).filter(|place| !was_there.contains(place)).map(|&place| row(after, place, "added")),
    );

    for &place in new.iter().filter(|place| was_there.contains(place)) {
        let mut differ = |suffix: &str, [was, now]: [String; 2], is_knock_on| {
            if was != now {
                let text = format!("{} → {}", first_words(&was, 40), first_words(&now, 40));
                changes.push(Change { label: after.subject_label(place.into()) + suffix, text, is_knock_on });
            }
        };
        if program[place.field].kind.has_value() && before.shown(place) != after.shown(place) {
            differ("", [before, after].map(|state| text(state, place)), before.stored(place) == after.stored(place));
        }
        let is_switched = |(_, prop): &(&str, Prop)| before.switch(place, *prop) != after.switch(place, *prop);
        for (name, prop) in program.properties().filter(is_switched) {
            differ(
                &format!(" ({name})"),
                [before, after].map(|state| state.format(&state.property(place, prop), "")),
                false,
            );
        }
    }
    changes.sort_by_key(|change| change.is_knock_on);
    changes
}

fn text(state: &State, place: Place) -> String {
    if matches!(state.shown(place), Value::Error(_)) { "an error".to_owned() } else { state.text(place) }
}
