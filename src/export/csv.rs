//! Computed values as a table: a row for each sheet, and a column for each field.

use csv::{Terminator, Writer, WriterBuilder};
use indexmap::IndexMap;

use crate::{
    engine::{FieldId, Name, Place, Prop, State},
    formula::{Num, Outcome, Value},
    import::table::looks_like_formula,
    model::FieldKind,
};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const ERROR: &str = "#ERROR";

pub(super) fn writer() -> Writer<Vec<u8>> {
    WriterBuilder::new().terminator(Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK))
}

/// Sheets of different templates share the columns whose ids are the same.
pub(super) fn csv(sheets: &[&State], warnings: &mut Vec<String>) -> csv::Result<Vec<u8>> {
    let mut columns = IndexMap::new();
    for program in sheets.iter().map(|state| state.program()) {
        for field in program.ids().map(|field| &program[field]).filter(|field| field.list.is_none()) {
            if field.kind.has_value() || field.kind == FieldKind::List {
                columns.entry(Name::new(&field.id)).or_insert(&*field.id);
            }
        }
    }
    let mut writer = writer();
    writer.write_record(columns.values())?;
    for (index, state) in sheets.iter().enumerate() {
        writer.write_record(columns.values().map(|id| {
            let cell = state.program().find(id).map_or(Ok(String::new()), |field| cell(state, field));
            cell.unwrap_or_else(|fault| {
                warnings.push(format!("`{id}` in row {} is written as {ERROR}: {}", index + 2, fault.message()));
                ERROR.to_owned()
            })
        }))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn cell(state: &State, field: FieldId) -> Outcome<String> {
    let (behind, prop) = state.behind(field.into(), Prop::Value);
    let kind = if prop == Prop::Value { state.program()[behind.field].kind } else { FieldKind::Summary };
    if kind == FieldKind::List {
        let names = state.rows(behind.field).into_iter().map(|row| state.label(Place::in_row(behind.field, row)));
        return Ok(as_text(names.collect::<Vec<_>>().join("; ")));
    }
    let is_chosen = matches!(kind, FieldKind::Option | FieldKind::Package);
    Ok(match state.shown(field).checked()? {
        // Without its format, which would make "+3" or "12 lb" of it.
        Value::Number(number) if !is_chosen || Num::parse(&state.text(field)) == Some(number) => {
            number.exact_decimal().unwrap_or_else(|| number.to_f64().to_string())
        }
        _ if is_chosen => as_text(state.text(field)),
        value => as_text(state.format(&value, "")),
    })
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
pub(super) fn as_text(text: String) -> String {
    if looks_like_formula(&text) { format!("'{text}") } else { text }
}
