//! What a draft has filled, in words.

use indexmap::IndexMap;

use super::draft::Draft;
use crate::{
    engine::{Edit, Name, Place},
    model::FieldKind,
};

#[derive(Clone, Debug, PartialEq)]
pub struct PreviewLine {
    pub label: String,
    pub value: String,
}

/// One line for each field, choice and list, in the order in which they were filled.
pub fn lines(draft: &Draft) -> Vec<PreviewLine> {
    let (state, choices) = (&draft.state, draft.state.choices());
    let mut lines = IndexMap::<(Place, Option<&Name>), PreviewLine>::new();
    for made in &draft.moves {
        match (&made.edit, made.added_row()) {
            (&Edit::Set { place, .. }, _) => {
                let field = &state.program()[place.field];
                // What is typed, rather than what modifiers make of it.
                let value = match (field.kind, state.stored(place)) {
                    (FieldKind::Option | FieldKind::Package, _) | (_, None) => state.text(place),
                    (_, Some(typed)) => state.format(typed, &field.format),
                };
                lines.insert((place, None), PreviewLine { label: state.subject_label(place.into()), value });
            }
            (Edit::Choose { holder, choice: id, .. }, _) => {
                let Some(choice) = choices.iter().find(|choice| choice.holder == *holder && choice.id == *id) else {
                    continue;
                };
                let picked: Vec<_> = choice.picked.iter().map(|offer| &*offer.label).collect();
                let line =
                    PreviewLine { label: format!("{}: {}", choice.owner, choice.label), value: picked.join(", ") };
                lines.insert((*holder, Some(id)), line);
            }
            (&Edit::AddRow { list, .. }, Some(row)) => {
                let name = state.label(Place::in_row(list, row));
                lines
                    .entry((list.into(), None))
                    .and_modify(|line| line.value += &format!(", {name}"))
                    .or_insert_with(|| PreviewLine { label: state.label(list), value: name });
            }
            _ => {}
        }
    }
    lines.into_values().collect()
}
