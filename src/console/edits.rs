//! The edits that `set`, `add` and `remove` stand for.

use std::sync::Arc;

use super::Words;
use crate::{
    bundle::{Loaded, Reach, parse_source, read, read_file},
    engine::{Address, Edit, Prop, State},
    formula::Value,
    model::{Diagnostic, FieldKind, JsonKind, Source, ValueType},
};

pub(super) fn set(state: &State, words: Words, reach: &Reach) -> Loaded<Edit> {
    let (path, written) = words.split();
    let address = path.blame(state.address(path.text()))?;
    let source = Arc::new(Source::new("", written.text().to_owned()));
    let json = parse_source(&source, &mut Vec::new()).ok();
    let field = |place| &state.program()[state.behind(place, Prop::Value).0.field];
    let is_media = |place| field(place).kind == FieldKind::Media;
    // To a text field, `1.50` and `true` are the very letters typed.
    let takes_text = matches!(address, Address::Cell(place, Prop::Value)
        if field(place).value_type == Some(ValueType::Text));
    let json = json.filter(|json| !takes_text || matches!(json.kind, JsonKind::Text(_) | JsonKind::Null));
    let value = json.and_then(|json| json.to_value()).unwrap_or_else(|| written.text().into());
    Ok(match address {
        Address::Cell(place, Prop::Value) if is_media(place) && value.truthy() => {
            let name = value.to_string();
            let bytes =
                state.media(&name).cloned().map_or_else(|| read_file(&reach.typed(&name)?).map(Arc::from), Ok)?;
            Edit::Attach { place, name, bytes }
        }
        address => setting(address, value),
    })
}

/// The edit that gives a path a value.
pub(crate) fn setting(address: Address, value: Value) -> Edit {
    match address {
        Address::Cell(place, prop) => Edit::Set { place, prop, value },
        Address::Modifiers(id, prop) => Edit::Switch { id, prop, value },
        Address::Choice(holder, choice) => {
            Edit::Choose { holder, choice, picks: value.items().iter().map(Value::to_string).collect() }
        }
    }
}

pub(super) fn remove(state: &State, path: Words) -> Loaded<Edit> {
    match path.blame(state.address(path.text()))? {
        Address::Cell(place, Prop::Value)
            if let Some(row) = place.row.filter(|&row| state.row(row).list == place.field) =>
        {
            Ok(Edit::RemoveRow(row))
        }
        _ => Err(Diagnostic::error(&path.at(), "this is not a row").hint("write `remove LIST[ROW]`")),
    }
}

/// `add gear[pack] rope` puts the new row inside another.
pub(super) fn add(state: &State, words: Words) -> Loaded<Edit> {
    let (path, row) = words.split();
    let place = match path.blame(state.address(path.text()))? {
        Address::Cell(place, Prop::Value) => state.behind(place, Prop::Value).0,
        _ => return Err(Diagnostic::error(&path.at(), "this is not a list")),
    };
    let Edit::AddRow { list, row: mut spec, .. } = Edit::add_entry(place.field, row.text().trim_matches('"')) else {
        unreachable!("`add_entry` adds a row")
    };
    if row.text().starts_with('{') {
        let mut warnings = Vec::new();
        let json = parse_source(&Arc::new(Source::new("", row.text().to_owned())), &mut warnings);
        let read = json.and_then(|json| read(&json, &mut warnings));
        // A misspelt key would otherwise be dropped without a word.
        *spec = read
            .and_then(|read| warnings.pop().map_or(Ok(read), Err))
            .map_err(|problem| Diagnostic::error(&row.at(), problem.message).maybe_hint(problem.hint))?;
    }
    Ok(Edit::AddRow { list, parent: place.row, row: spec })
}
