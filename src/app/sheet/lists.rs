//! What the pop-up lists offer: options, choices, library entries, and a field's or a row's menu.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{
    action::{Action, Clip, named_row, rehearse},
    bound::{self, Deed},
    cell::Cell,
    links, note,
    rows::{Move, is_removable, list_at},
    tidy,
};
use crate::{
    engine::{self, Edit, FieldId, Name, Place, Prop, Requirement, State},
    formula::{RowId, Value, same_text},
    model::{FieldKind, RowSpec},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum List {
    Options(Place),
    Choice(Place, Name),
    Library(FieldId),
    Menu(Place),
    /// The orders that a list can be put in.
    Sorts(FieldId),
    Configurations(FieldId),
    /// A list's configurations, to delete one.
    Deletions(FieldId),
}

pub(super) struct Line {
    pub label: String,
    /// Set quietly beside the label, and searched too.
    pub detail: String,
    /// The prerequisites that are not met. It can be picked all the same.
    pub lacks: Option<String>,
    pub shortcut: Option<KeyboardShortcut>,
    pub is_chosen: Option<bool>,
    /// `None` while it cannot be picked.
    pub action: Option<Action>,
    /// Whether the list stays open for more.
    pub stays: bool,
}

impl Line {
    pub fn new(label: impl Into<String>, action: Action) -> Self {
        let (label, action) = (label.into(), Some(action));
        Self { label, detail: String::new(), lacks: None, shortcut: None, is_chosen: None, action, stays: false }
    }

    pub fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }
}

impl List {
    pub fn row(&self) -> Option<RowId> {
        match self {
            Self::Options(place) | Self::Choice(place, _) | Self::Menu(place) => place.row,
            Self::Library(_) | Self::Sorts(_) | Self::Configurations(_) | Self::Deletions(_) => None,
        }
    }

    /// The lines that match the words typed, those that start with them first.
    pub fn lines(&self, state: &State, deeds: &[Deed], query: &str) -> Vec<Line> {
        let query = query.trim();
        match self {
            Self::Options(place) => matching(options(state, *place), query),
            Self::Choice(holder, id) => matching(choice(state, *holder, id), query),
            Self::Library(list) => library(state, *list, query),
            Self::Sorts(list) => matching(tidy::sorts(state, *list), query),
            Self::Configurations(list) => tidy::configurations(state, *list, query),
            Self::Deletions(list) => matching(tidy::deletions(state, *list), query),
            Self::Menu(place) => bound::lines(deeds).into_iter().chain(menu(state, *place)).collect(),
        }
    }
}

pub(super) fn matching(lines: Vec<Line>, query: &str) -> Vec<Line> {
    engine::matching(lines, query, |line| [&line.label, &line.detail])
}

fn options(state: &State, place: Place) -> Vec<Line> {
    let chosen = state.chosen(place);
    let is_multiple = state.is_multiple(place);
    let offers = state.offers(place).into_iter().map(|offer| Line {
        is_chosen: Some(chosen.iter().any(|id| same_text(id, &offer.id))),
        stays: is_multiple,
        lacks: Requirement::lacking(&offer.requirements),
        ..Line::new(offer.label, Action::Pick(place, offer.id.to_string()))
    });
    let has_pick = chosen.iter().any(|id| !id.is_empty());
    let clear = (has_pick && !is_multiple).then(|| Line::new("Leave blank", Action::Edit(Edit::set(place, ""))));
    offers.chain(clear).collect()
}

fn choice(state: &State, holder: Place, id: &Name) -> Vec<Line> {
    let Some(choice) = state.choices().into_iter().find(|choice| choice.holder == holder && choice.id == *id) else {
        return Vec::new();
    };
    let line = |offer: &engine::Offer| {
        let is_chosen = choice.picked.contains(offer);
        let kept = choice.picked.iter().filter(|pick| *pick != offer && choice.count > 1);
        let picks: Vec<_> = kept.chain((!is_chosen).then_some(offer)).map(|pick| pick.id.to_string()).collect();
        let (count, edit) = (picks.len(), Edit::Choose { holder, choice: id.clone(), picks });
        let line =
            Line { lacks: Requirement::lacking(&offer.requirements), ..Line::new(&offer.label, Action::Edit(edit)) };
        let action = line.action.clone().filter(|_| count <= choice.count);
        Line { is_chosen: Some(is_chosen), stays: count < choice.count.min(choice.offers.len()), action, ..line }
    };
    choice.offers.iter().map(line).collect()
}

fn library(state: &State, list: FieldId, query: &str) -> Vec<Line> {
    if state.program()[list].linked {
        let row = RowSpec { sheet: Some(query.to_owned()), ..RowSpec::default() };
        let link = Line::new(format!("Link “{query}”"), Action::Edit(Edit::add_row(list, row)));
        return if query.is_empty() { Vec::new() } else { vec![link] };
    }
    let entries = state.offered_entries(list).map(|entry| Line {
        detail: summary(state, entry),
        lacks: Requirement::lacking(&state.entry_requirements(entry)),
        ..Line::new(&*entry.name, Action::Edit(Edit::add_entry(list, &entry.id)))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|line| line.lacks.is_some());
    let mut lines = matching(entries, query);
    match query {
        "" => lines.insert(0, Line::new("Blank row", Action::AddBlank(list))),
        name => lines.push(Line::new(format!("New row “{name}”"), Action::Edit(named_row(list, name)))),
    }
    lines
}

/// The first few short values of an entry, to tell it from its neighbours.
fn summary(state: &State, entry: &engine::Entry) -> String {
    let words = entry.values.iter().filter(|(_, value)| value.truthy()).filter_map(|(column, value)| {
        let column = &state.program()[*column];
        let text = state.format(value, &column.format).replace('_', " ");
        Some(match value {
            _ if text.chars().count() > 24 || text == *entry.name => return None,
            Value::Bool(_) => return None,
            // A unit says what the number is.
            Value::Number(_) if !text.contains(char::is_alphabetic) => format!("{} {text}", column.label),
            _ => text,
        })
    });
    words.take(5).collect::<Vec<_>>().join(" · ")
}

fn menu(state: &State, place: Place) -> Vec<Line> {
    let (cell, mut lines) = (Cell::new(state, place), Vec::new());
    let clear = Action::Edit(Edit::set(place, Value::Blank));
    if cell.may_override() {
        lines.push(Line::new("Set by hand…", Action::Type).key(Modifiers::NONE, Key::F2));
    }
    let is_set = cell.kind.has_value() && !cell.is_locked && state.stored(place).is_some();
    match cell.kind {
        FieldKind::Media if cell.is_input() => {
            let what = if is_file(state, place) { "file" } else { "picture" };
            let label = if state.shown(place).truthy() {
                format!("Replace {what}…")
            } else {
                "Choose picture or file…".into()
            };
            lines.push(Line::new(label, Action::PickFile(place)));
            lines.extend(is_set.then(|| Line::new(format!("Remove {what}"), clear).key(Modifiers::NONE, Key::Delete)));
        }
        FieldKind::Counter if cell.is_input() => {
            let (reset, max) = (state.reset(place, Prop::Value), state.property(place, Prop::Max));
            let start = rehearse(state, &reset).map(|(after, _)| after.shown(place)).unwrap_or_default();
            let label = if matches!(start, Value::Number(_)) { format!("Reset to {start}") } else { "Reset".into() };
            lines.push(Line::new(label, Action::Edit(reset)));
            if matches!(max, Value::Number(_)) && max != start {
                lines.push(Line::new(format!("Fill to {max}"), Action::Edit(Edit::set(place, max))));
            }
        }
        kind if is_set => {
            let label = if kind.is_computed() { "Use the formula again" } else { "Clear" };
            lines.push(Line::new(label, clear).key(Modifiers::NONE, Key::Delete));
        }
        _ => {}
    }
    lines.extend(cell.takes_max().then(|| Line::new("Set the maximum…", Action::TypeMax)));
    match place.row {
        Some(row) => lines.extend(row_menu(state, row)),
        None if cell.is_locked => {}
        None => lines.push(switch(state, place, "")),
    }
    if cell.kind == FieldKind::Media && state.media(&state.text(place)).is_some() {
        let label = if is_file(state, place) { "Open file…" } else { "Open picture…" };
        lines.push(Line::new(label, Action::OpenFile(place)));
        lines.push(Line::new("Save a copy…", Action::SaveFile(place)));
    }
    lines.extend(links::menu(state, place));
    lines.extend(note::menu(state, place));
    if let Some(list) = list_at(state, place) {
        lines.extend(clipboard_menu(state, list, place.row));
        lines.extend(tidy::menu(state, list));
        let has_forms = place.row.is_none() && state.program().columns(list).len() > 1;
        lines.extend(has_forms.then(|| Line::new("Switch between table and forms", Action::Forms(list))));
    }
    lines
}

/// Whether a media field holds something that is no picture.
fn is_file(state: &State, place: Place) -> bool {
    let name = state.text(place);
    let is_picture = |bytes: &[u8]| image::guess_format(bytes).is_ok() || image::ImageFormat::from_path(&name).is_ok();
    state.media(&name).is_some_and(|bytes| !is_picture(bytes))
}

fn clipboard_menu(state: &State, list: FieldId, row: Option<RowId>) -> Vec<Line> {
    let line = |label, clip| Line::new(label, Action::Clip(clip));
    let copy = match row {
        Some(row) => Some(line("Copy row", Clip::Copy(vec![row])).key(Modifiers::COMMAND, Key::C)),
        None => {
            Some(state.rows(list)).filter(|rows| !rows.is_empty()).map(|rows| line("Copy all rows", Clip::Copy(rows)))
        }
    };
    let cut = row.filter(|row| is_removable(state, *row));
    let cut = cut.map(|row| line("Cut row", Clip::Cut(row)).key(Modifiers::COMMAND, Key::X));
    let paste = (!state.is_locked(list)).then(|| line("Paste rows", Clip::Fetch(list)).key(Modifiers::COMMAND, Key::V));
    [copy, cut, paste].into_iter().flatten().collect()
}

fn row_menu(state: &State, row: RowId) -> Vec<Line> {
    let place = state.row_place(row);
    let moves = Move::ALL.into_iter().filter_map(|way| {
        let (label, edit) = way.of(state, row)?;
        Some(Line::new(label, Action::Edit(edit)).key(Modifiers::ALT | Modifiers::SHIFT, way.key()))
    });
    let switch = (!state.is_locked(place)).then(|| switch(state, place, " row"));
    let remove = is_removable(state, row).then(|| Line::new("Remove row", Action::Remove(row)));
    moves.chain(switch).chain(remove).collect()
}

fn switch(state: &State, place: Place, what: &str) -> Line {
    let is_on = state.switch(place, Prop::Active).map_or_else(|| state.is_active(place), Value::truthy);
    Line::new(format!("Switch{what} {}", if is_on { "off" } else { "on" }), Action::Activate(place, !is_on))
}
