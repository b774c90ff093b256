//! An edit in words, for the change log and the Undo menu.

use crate::{
    bundle::Amendment,
    engine::{Direction, Edit, Place, Prop, State, Subject},
    formula::{RowId, Value},
    model::first_words,
};

/// A description begun before an edit, when what it replaces can still be read.
pub enum Pending {
    Whole(String),
    Set { label: String, place: Place, prop: Prop, was: String },
    AddedTo(String),
}

impl Pending {
    pub fn before(state: &State, edit: &Edit) -> Self {
        let row_name = |row: RowId| match state.is_present(row) {
            true => state.label(state.row_place(row)),
            false => "a row".to_owned(),
        };
        Self::Whole(match edit {
            Edit::Set { place, prop, .. } => {
                let label = state.subject_label(Subject::Cell(*place, *prop));
                return Self::Set { label, place: *place, prop: *prop, was: held(state, *place, *prop) };
            }
            Edit::AddRow { list, .. } => return Self::AddedTo(state.label(*list)),
            Edit::Anyway(edit) => return Self::before(state, edit),
            Edit::Batch(edits) => match &edits[..] {
                [edit] => return Self::before(state, edit),
                edits => format!("{} changes", edits.len()),
            },
            Edit::Choose { holder, choice, picks } => {
                let picks = if picks.is_empty() { "nothing".to_owned() } else { picks.join(", ") };
                format!("{} ({choice}): {picks}", state.label(*holder))
            }
            Edit::Switch { id, prop, value: Value::Blank } => format!("Reset #{id}.{}", prop.name()),
            Edit::Switch { id, prop, value } => format!("#{id}.{}: {value}", prop.name()),
            Edit::ResetRow(row) => format!("Reset {} to its entry", row_name(*row)),
            Edit::RemoveRow(row) => format!("Remove {}", row_name(*row)),
            Edit::MoveRow { row, .. } | Edit::PutBefore { row, .. } => format!("Move {}", row_name(*row)),
            Edit::Sort { list, column, direction } => {
                let way = if *direction == Direction::Down { ", descending" } else { "" };
                format!("Sort {} by {}{way}", state.label(*list), state.program()[*column].label)
            }
            Edit::SaveConfiguration { list, name } => {
                format!("Save the configuration {} of {}", name.trim(), state.label(*list))
            }
            Edit::ApplyConfiguration { list, name } => {
                format!("Apply the configuration {} to {}", name.trim(), state.label(*list))
            }
            Edit::DeleteConfiguration { list, name } => {
                format!("Delete the configuration {} of {}", name.trim(), state.label(*list))
            }
            Edit::Note { place, text } => {
                let verb = if text.trim().is_empty() { "Remove the" } else { "Write a" };
                format!("{verb} note on {}", state.subject_label((*place).into()))
            }
            Edit::Paste { list, clipping, .. } => match clipping.rows.len() {
                1 => format!("Paste a row into {}", state.label(*list)),
                count => format!("Paste {count} rows into {}", state.label(*list)),
            },
            Edit::AddLibrary(library) => format!("Load the library {}", library.name),
            Edit::Recover { stray, into: None } => format!("Discard the value of {}", stray.path()),
            Edit::Recover { stray, into: Some(field) } => {
                format!("Recover {} into {}", stray.path(), state.program()[*field].label)
            }
            Edit::RemoveLibrary(name) => format!("Remove the library {}", name.trim()),
            Edit::SaveSearch { name, search: Some(_) } => format!("Save the search {}", name.trim()),
            Edit::SaveSearch { name, search: None } => format!("Delete the search {}", name.trim()),
            Edit::SetModifiers { row, .. } => {
                format!("Change the modifiers of {}", row.map_or("the character".to_owned(), row_name))
            }
            Edit::Attach { place, name, .. } => format!("{}: attach {name}", state.label(*place)),
            Edit::Become(_) => "Replace all values".to_owned(),
            Edit::Present { .. } => "Change the layout or skin".to_owned(),
            Edit::Print(setup) if setup.breaks != state.print_setup().breaks => "Move a page break".to_owned(),
            Edit::Print(_) => "Change the page setup".to_owned(),
            Edit::Lock(hash) => if hash.is_some() { "Lock the view" } else { "Unlock the view" }.to_owned(),
            Edit::Amend(amendments) => amendments.iter().map(amendment).collect::<Vec<_>>().join("; "),
        })
    }

    pub fn after(self, state: &State, added: Option<RowId>) -> String {
        match (self, added) {
            (Self::Whole(text), _) => text,
            (Self::Set { label, place, prop, was }, _) if state.is_overridden(place) && prop == Prop::Value => {
                format!("{label}: {was} → {}, by hand", held(state, place, prop))
            }
            (Self::Set { label, place, prop, was }, _) => format!("{label}: {was} → {}", held(state, place, prop)),
            (Self::AddedTo(list), Some(row)) => {
                format!("Add {} to {list}", state.label(state.row_place(row)))
            }
            (Self::AddedTo(list), None) => format!("Add a row to {list}"),
        }
    }
}

/// What the player sees as theirs in a place: what they typed, rather than what modifiers make of it.
fn held(state: &State, place: Place, prop: Prop) -> String {
    const LONGEST: usize = 40;
    let is_plain = matches!(state.program()[place.field].kind, crate::model::FieldKind::Basic);
    let text = match (prop, state.property(place, if prop == Prop::Value && is_plain { Prop::Base } else { prop })) {
        (_, Value::Error(_)) => "error".to_owned(),
        (Prop::Value, _) if !is_plain => state.text(place),
        (_, value) => value.to_string(),
    };
    first_words(&text, LONGEST)
}

fn amendment(amendment: &Amendment) -> String {
    match amendment {
        Amendment::Put { part, at, value: Some(_) } if at.0.is_empty() => format!("Change the {part}"),
        Amendment::Put { part, at, value: None } if at.0.is_empty() => format!("Remove the {part}"),
        Amendment::Put { part, at, value: Some(_) } => format!("Change {at} in the {part}"),
        Amendment::Put { part, at, value: None } => format!("Remove {at} from the {part}"),
        Amendment::Insert { part, list, .. } => format!("Add to {list} in the {part}"),
        Amendment::Move { part, from, .. } => format!("Move {from} in the {part}"),
        Amendment::File { name, bytes: Some(_) } => format!("Add {name}"),
        Amendment::File { name, bytes: None } => format!("Remove {name}"),
        Amendment::Copy { from, .. } => format!("Copy the {from}"),
        Amendment::Formula { path, formula: Some(formula) } => format!("{path} = {formula}"),
        Amendment::Formula { path, formula: None } => format!("Remove the formula of {path}"),
        Amendment::Rule { old: None, new } => format!("Add a rule on {}", new.as_ref().map_or("", |new| &new.target)),
        Amendment::Rule { old: Some(old), new: None } => format!("Remove a rule on {}", *old.target),
        Amendment::Rule { old: Some(old), .. } => format!("Change a rule on {}", *old.target),
    }
}
