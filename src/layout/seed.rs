//! What a fillable PDF carries beside its fields, so that the character can be built again from it.
//!
//! A page shows what follows from a package, a choice or an equipped row, but often not those themselves.

use rustc_hash::FxHashMap;

use super::{Frame, Item, Part, has_choices};
use crate::{
    engine::{Edit, Place, Prop, State},
    formula::{RowId, Value},
    model::{Content, FieldKind, Json, ValueType},
};

/// The character as JSON, without notes, files, invisible fields and any text that is not on these pages.
pub(super) fn of(state: &State, frames: &[Frame]) -> String {
    let letters =
        |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase();
    let runs = frames.iter().flat_map(|frame| &frame.items).filter_map(Item::text);
    let (printed, program, mut public) = (letters(&runs.collect::<String>()), state.program(), state.clone());
    // A row's text may be broken by a page's foot, or set in another order than it is typed in.
    let mut in_rows = FxHashMap::<RowId, String>::default();
    for (frame, spot) in frames.iter().flat_map(|frame| frame.spots.iter().map(move |spot| (frame, spot))) {
        if let Part::Row(row) = spot.part {
            in_rows
                .entry(row)
                .or_default()
                .extend(frame.items[spot.items.clone()].iter().filter_map(Item::text).map(letters));
        }
    }
    let is_printed = |place: Place, text: &str| {
        let has_all = |own: &String| text.split_whitespace().all(|word| own.contains(&letters(word)));
        printed.contains(&letters(text)) || place.row.and_then(|row| in_rows.get(&row)).is_some_and(has_all)
    };
    for place in state.places() {
        // A derived row's cell that is its source's is judged there.
        if state.behind(place, Prop::Value).0.row != place.row {
            continue;
        }
        let is_visible = state.is_shown(place);
        let mut hidden = Vec::from_iter(state.note(place).map(|_| Edit::Note { place, text: String::new() }));
        // Two of its switches may be what hides it.
        let props =
            program.properties().map(|(_, prop)| prop).filter(|prop| !matches!(prop, Prop::Visible | Prop::Active));
        let switched = props.filter(|prop| {
            !is_visible && state.switch(place, *prop).is_some() && program[place.field].kind != FieldKind::Alias
        });
        hidden.extend(switched.map(|prop| Edit::Set { place, prop, value: Value::Blank }));
        match (program[place.field].kind, state.stored(place)) {
            (FieldKind::List, _) if !is_visible => hidden.extend(place.row.map(Edit::RemoveRow)),
            (FieldKind::Alias, _) | (_, None) => {}
            (FieldKind::Media, _) => hidden.push(Edit::set(place, Value::Blank)),
            (_, Some(Value::Text(text)))
                if is_visible
                    && (has_choices(state, place)
                        || program[place.field].value_type == Some(ValueType::Dice)
                        || is_printed(place, text)) => {}
            (_, Some(value)) if is_visible && !matches!(value, Value::Text(_)) => {}
            _ => hidden.push(Edit::set(place, Value::Blank)),
        }
        // What is refused belongs to a row that has just been taken out, or that the rules grant.
        hidden.into_iter().for_each(|edit| drop(public.apply(edit)));
    }
    // Values that fit no field are kept with a character, but are never printed.
    for stray in public.strays().into_iter().filter(|stray| stray.list.is_some()) {
        drop(public.apply(Edit::Recover { stray, into: None }));
    }
    let Content { renamed, mut values, row_changes, overrides, switches, order, modifiers, .. } = public.content();
    values.members_mut().retain(|member| program.find(&member.key).is_some());
    Json::of(&Content { renamed, values, row_changes, overrides, switches, order, modifiers, ..Content::default() })
        .to_string()
}
