//! What a control or a menu entry asks for, and the edits that it comes to.

use super::{lists::List, notice::Problem};
use crate::{
    engine::{Edit, FieldId, Place, Prop, Refusal, State, Status},
    formula::{BinaryOp, Fault, Outcome, RowId, Value, same_text},
    model::RowSpec,
    play::{Click, Request},
};

/// Those that depend on a value are worked out late, after text still being typed has been taken in.
#[derive(Clone, Debug)]
pub(super) enum Action {
    Edit(Edit),
    Step(Place, i64),
    Toggle(Place),
    /// Switches a field or a row on or off.
    Activate(Place, bool),
    /// Chooses an option or, among several, drops it again.
    Pick(Place, String),
    Click(Place, Click),
    /// The same, after asking what holds for it.
    Situation(Place, Click),
    Play(Request),
    PickFile(Place),
    SaveFile(Place),
    OpenFile(Place),
    /// Asks whether to open a web or mail address.
    Visit(String),
    /// Opens the editor of the control that asks.
    Type,
    /// The same for its counter's maximum.
    TypeMax,
    Open(List),
    /// Offers the library, or adds a blank row if there is none.
    Add(FieldId),
    AddBlank(FieldId),
    Remove(RowId),
    Details(RowId),
    /// By the section's title.
    Fold(String),
    /// Hides or shows the rows inside this one.
    FoldRow(RowId),
    /// Up, or down if the rows are in that order already.
    Sort {
        list: FieldId,
        column: FieldId,
    },
    /// Shows a list as a form for each row, or as a table again.
    Forms(FieldId),
    Note(Place),
    Clip(Clip),
}

/// A use of the clipboard.
#[derive(Clone, Debug)]
pub(super) enum Clip {
    Copy(Vec<RowId>),
    Cut(RowId),
    /// Asks for the clipboard's text, to paste it.
    Fetch(FieldId),
    Paste(FieldId, String),
}

/// The sheet as it will be once the shell has made this edit, and the row that the edit adds.
///
/// An enforced limit is no problem here: the shell asks whether to go over it.
pub(super) fn rehearse(state: &State, edit: &Edit) -> Result<(State, Option<RowId>), Problem> {
    let mut after = state.clone();
    match after.apply(edit.clone()) {
        Ok(undo) => Ok((after, undo.added_row())),
        Err(Refusal::OverLimit { .. }) => Ok((after, None)),
        Err(Refusal::Invalid(refusal)) => {
            let path = if let Edit::Set { place, prop, .. } = edit { state.path(*place, *prop) } else { String::new() };
            Err(Problem::refused(refusal, &path))
        }
    }
}

pub(super) fn step(state: &State, place: Place, by: i64) -> Outcome<Edit> {
    Ok(Edit::set(place, BinaryOp::Add.apply(state.shown(place).checked()?, by.into())?))
}

pub(super) fn toggle(state: &State, place: Place) -> Outcome<Edit> {
    let is_on = state.shown(place).truthy();
    if state.explain(place).base.truthy() != is_on {
        return Err(decided_elsewhere(state, place));
    }
    Ok(Edit::set(place, !is_on))
}

pub(super) fn activate(place: Place, is_on: bool) -> Edit {
    Edit::Set { place, prop: Prop::Active, value: is_on.into() }
}

pub(super) fn pick(state: &State, place: Place, id: &str) -> Outcome<Edit> {
    if !state.is_multiple(place) {
        return Ok(Edit::set(place, id));
    }
    // What modifiers add to the picks is not the player's to store.
    let own = state.explain(place).base;
    let is_it = |pick: &Value| same_text(&pick.to_string(), id);
    let others = own.items().iter().filter(|pick| pick.truthy() && !is_it(pick)).cloned();
    if own.items().iter().any(is_it) {
        Ok(Edit::set(place, others.collect::<Value>()))
    } else if state.chosen(place).iter().any(|chosen| same_text(chosen, id)) {
        Err(decided_elsewhere(state, place))
    } else {
        Ok(Edit::set(place, others.chain([id.into()]).collect::<Value>()))
    }
}

pub(super) fn named_row(list: FieldId, name: &str) -> Edit {
    Edit::add_row(list, RowSpec { name: Some(name.to_owned()).filter(|name| !name.is_empty()), ..RowSpec::default() })
}

fn decided_elsewhere(state: &State, place: Place) -> Fault {
    let counted = state.explain(place).modifiers.into_iter().filter(|modifier| modifier.status == Status::Applied);
    let mut names: Vec<_> = counted.map(|modifier| modifier.name).collect();
    names.dedup();
    Fault::new(format!("this comes from {}", names.join(", "))).hint("it can only be changed there")
}
