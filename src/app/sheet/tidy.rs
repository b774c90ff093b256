//! Putting a list in order: sorting it, and its saved configurations.

use super::{
    action::{Action, rehearse},
    control::{Control, Tip},
    lists::{Line, List, matching},
};
use crate::{
    engine::{Direction, Edit, FieldId, State},
    formula::same_text,
    layout::{Part, Spot},
};

/// What the menu of a list, or of anything in it, offers for the whole list.
pub(super) fn menu(state: &State, list: FieldId) -> Vec<Line> {
    if state.is_locked(list) {
        return Vec::new();
    }
    let sort = (state.rows(list).len() > 1).then(|| Line::new("Sort by…", Action::Open(List::Sorts(list))));
    sort.into_iter().chain([Line::new("Configurations…", Action::Open(List::Configurations(list)))]).collect()
}

/// The button on the column heading that is the first of `spots`. The keyboard has the menu instead.
pub(super) fn heading(state: &State, spots: &[Spot]) -> Option<Control> {
    let spot = spots.first().filter(|spot| spot.part == Part::Label && !spot.label.is_empty())?;
    // An inherited column belongs to another list than the one whose rows are under it.
    let list = spots.iter().find(|spot| spot.part == Part::Rows)?.place?;
    let column = spot.place?.field;
    let name = format!("Sort {} by {}", state.label(list), spot.label);
    let button = Control::button(spot, name, Action::Sort { list: list.field, column });
    let can_sort = state.program()[column].kind.has_value() && !state.is_locked(list);
    can_sort.then_some(Control { place: Some(list), is_tab_stop: false, tip: Tip::Name, ..button })
}

/// Sorts up, or down if the rows are in that order already.
pub(super) fn turn(state: &State, list: FieldId, column: FieldId) -> Edit {
    let up = Edit::Sort { list, column, direction: Direction::Up };
    match rehearse(state, &up) {
        Ok((after, _)) if after.rows(list) == state.rows(list) => {
            Edit::Sort { list, column, direction: Direction::Down }
        }
        _ => up,
    }
}

pub(super) fn sorts(state: &State, list: FieldId) -> Vec<Line> {
    let program = state.program();
    let both_ways = |column: FieldId| {
        [(Direction::Up, "ascending"), (Direction::Down, "descending")].map(|(direction, word)| {
            let edit = Edit::Sort { list, column, direction };
            Line::new(format!("{}, {word}", program[column].label), Action::Edit(edit))
        })
    };
    program.columns(list).into_iter().filter(|column| program[*column].kind.has_value()).flat_map(both_ways).collect()
}

/// A line to apply each one that matches, and one to save under the name that is typed.
pub(super) fn configurations(state: &State, list: FieldId, typed: &str) -> Vec<Line> {
    let apply = |name: &str| Line {
        detail: "Apply".into(),
        ..Line::new(name, Action::Edit(Edit::ApplyConfiguration { list, name: name.to_owned() }))
    };
    let mut lines = matching(state.configurations(list).map(apply).collect(), typed);
    if !typed.is_empty() {
        let is_known = state.configurations(list).any(|name| same_text(name, typed));
        let label = if is_known { format!("Replace “{typed}”") } else { format!("Save as “{typed}”") };
        lines.push(Line::new(label, Action::Edit(Edit::SaveConfiguration { list, name: typed.to_owned() })));
    } else if !lines.is_empty() {
        lines.push(Line::new("Delete one…", Action::Open(List::Deletions(list))));
    }
    lines
}

pub(super) fn deletions(state: &State, list: FieldId) -> Vec<Line> {
    let delete = |name: &str| {
        Line::new(format!("Delete “{name}”"), Action::Edit(Edit::DeleteConfiguration { list, name: name.to_owned() }))
    };
    state.configurations(list).map(delete).collect()
}
