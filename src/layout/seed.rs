//! What a fillable PDF carries beside its fields, so that the character can be built again from it.
//!
//! A page shows what follows from a package, a choice or an equipped row, but often not those themselves.

use super::{Frame, Item, has_choices};
use crate::{
    engine::{Edit, State},
    formula::Value,
    model::{Content, FieldKind, Json, ValueType},
};

/// The character as JSON, without notes, files, invisible fields and any text that is not on these pages.
pub(super) fn of(state: &State, frames: &[Frame]) -> String {
    let letters =
        |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase();
    let runs = frames.iter().flat_map(|frame| &frame.items).filter_map(Item::text);
    let (printed, program, mut public) = (letters(&runs.collect::<String>()), state.program(), state.clone());
    for place in state.places() {
        let is_visible = state.is_shown(place);
        let mut hidden = Vec::from_iter(state.note(place).map(|_| Edit::Note { place, text: String::new() }));
        match (program[place.field].kind, state.stored(place)) {
            (FieldKind::List, _) if !is_visible => hidden.extend(place.row.map(Edit::RemoveRow)),
            (FieldKind::Alias, _) | (_, None) => {}
            (FieldKind::Media, _) => hidden.push(Edit::set(place, Value::Blank)),
            (_, Some(Value::Text(text)))
                if is_visible
                    && (has_choices(state, place)
                        || program[place.field].value_type == Some(ValueType::Dice)
                        || printed.contains(&letters(text))) => {}
            (_, Some(value)) if is_visible && !matches!(value, Value::Text(_)) => {}
            _ => hidden.push(Edit::set(place, Value::Blank)),
        }
        // What is refused belongs to a row that has just been taken out, or that the rules grant.
        hidden.into_iter().for_each(|edit| drop(public.apply(edit)));
    }
    let Content { renamed, mut values, row_changes, overrides, switches, order, modifiers, .. } = public.content();
    // Values that fit no field are kept with a character, but are never printed.
    values.members_mut().retain(|member| program.find(&member.key).is_some());
    Json::of(&Content { renamed, values, row_changes, overrides, switches, order, modifiers, ..Content::default() })
        .to_string()
}
