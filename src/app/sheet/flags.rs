//! The small marks on whatever has a note, or is objected to by the sheet's own rules.

use egui::Role;
use indexmap::IndexMap;

use super::{
    action::Action,
    control::{Control, Look, Roster, Tip},
};
use crate::{
    app::widgets::sentence,
    engine::{Place, Prop, State},
    layout::{Frame, Part, Rect, Spot},
};

const NOTE: f32 = 6.0;
const COMPLAINT: f32 = 8.0;

/// Adds a control for each mark, over all the others.
pub(super) fn attach(roster: &mut Roster, frame: &Frame, state: &State) {
    let homes = homes(frame, state);
    for (&place, spot) in &homes {
        let (rect, subject) = (spot.rect, || state.subject_label(place.into()));
        let flag = Control { place: Some(place), tip: Tip::Name, ..Control::passive(spot) };
        // On a tick or a dot, a mark stands clear so as not to take its clicks.
        let overlap = if rect.width < 20.0 || matches!(spot.part, Part::Row(_)) { 0.0 } else { 1.0 };
        if let Some(note) = state.note(place) {
            let rect = Rect::new(rect.right() - (NOTE - 1.0) * overlap, rect.y, NOTE, NOTE);
            let (name, press) = (format!("Note on {}: {note}", subject()), Some(Action::Note(place)));
            roster.add("note", Control { rect, role: Role::Button, name, press, look: Look::Note, ..flag.clone() });
        }
        if !state.is_suspect(place) && !state.is_suspect(state.behind(place, Prop::Value).0) {
            continue;
        }
        let mut messages = complaints(state, place);
        if let Part::Row(row) = spot.part {
            // A closed row speaks for the cells that it does not show.
            let unseen = state.complaints_in_row(row).into_iter().filter(|one| !homes.contains_key(&one.place));
            messages.extend(
                unseen.map(|one| format!("{}: {}.", state.label(one.place), one.message.trim_end_matches('.'))),
            );
        }
        if !messages.is_empty() {
            let rect = Rect::new(rect.x - COMPLAINT + 2.0 * overlap, rect.y - 2.0 * overlap, COMPLAINT, COMPLAINT);
            let name = format!("Problem with {}: {}", subject(), messages.join(" "));
            roster.add("complaint", Control { rect, role: Role::Status, name, look: Look::Complaint, ..flag });
        }
    }
}

/// Each as a sentence.
pub(super) fn complaints(state: &State, place: Place) -> Vec<String> {
    let complaints = state.complaints_at(place).into_iter();
    complaints.map(|complaint| format!("{}.", sentence(complaint.message.trim_end_matches('.')))).collect()
}

/// The spot that carries each place's marks: its value if that is shown, or else the whole of it.
fn homes<'f>(frame: &'f Frame, state: &State) -> IndexMap<Place, &'f Spot> {
    let mut homes = IndexMap::<Place, &Spot>::new();
    for spot in &frame.spots {
        let place = match (&spot.part, spot.place) {
            (Part::Row(row), Some(list)) => Place::in_row(list.field, *row),
            (
                Part::Field | Part::Value | Part::Check(_) | Part::Mark | Part::Pip { .. } | Part::Button,
                Some(place),
            ) if !state.is_column(place) => place,
            _ => continue,
        };
        let home = homes.entry(place).or_insert(spot);
        if home.part == Part::Field && spot.part == Part::Value {
            *home = spot;
        }
    }
    homes
}
