//! What selects a field on the sheet in Configure, and where a selection is outlined.

use std::ops::Range;

use egui::{Color32, Id, Role, Ui, emath::TSTransform};
use rustc_hash::FxHashSet;

use super::{
    control::{Control, Look, Roster, Tip, union},
    laid::Scene,
    paint::{Inks, Placement},
};
use crate::{
    engine::{Place, State},
    layout::{Frame, Part, Rect, Spot},
};

/// What is called in Configure once the sheet is painted, and before its handles are added.
pub(super) type Overlay<'a> = dyn FnMut(&mut Ui, &Stage) + 'a;

/// The sheet as it lies in the window, for an editor to work on.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub frame: &'a Frame,
    pub to_screen: TSTransform,
    /// The sheet and what shows around it, in the window.
    pub desk: egui::Rect,
    /// The skin's colours for a selection, for guides, and for paper.
    pub ink: Color32,
    pub guide: Color32,
    pub paper: Color32,
    /// Whether one of the handles has the focus.
    pub has_focus: bool,
}

impl<'a> Stage<'a> {
    pub(super) fn new(ui: &Ui, scene: &'a Scene, desk: egui::Rect, at: Placement, inks: Inks) -> Self {
        let focus = ui.memory(|memory| memory.focused());
        Self {
            frame: &scene.screen.frame,
            to_screen: TSTransform::new(at.origin.to_vec2(), at.scale),
            desk: desk.union(ui.clip_rect()),
            ink: inks.focus,
            guide: inks.error,
            paper: inks.field,
            has_focus: scene.controls.iter().any(|control| Some(control.id) == focus),
        }
    }
}

/// A handle on each field, list, container and column; the first for each is named and is a tab stop.
pub(super) fn of(frame: &Frame, state: &State, id: Id) -> Vec<Control> {
    let (mut roster, program) = (Roster::new(id.with("configure")), state.program());
    let (mut named, mut covered) = (FxHashSet::default(), Vec::<&Spot>::new());
    for spot in &frame.spots {
        roster.add_disclosure(spot);
        let Some(place) = spot.place.filter(|_| shows_field(spot)) else { continue };
        // Badges and marks have no box of their own; the other parts of a field are inside its box.
        covered.retain(|around| around.rect.contains(spot.rect.at(0.5, 0.5)));
        if covered.iter().any(|around| around.place == spot.place) {
            continue;
        }
        covered.push(spot);
        let handle = Control { look: Look::Handle, ..Control::passive(spot) };
        let field = &program[place.field];
        let name = match field.list {
            Some(list) => format!("Select {}: {}", program[list].label, field.label),
            None => format!("Select {}", field.label),
        };
        match named.insert(place.field) {
            true => roster.add("handle", Control { role: Role::Button, name, is_tab_stop: true, ..handle }),
            false => roster.add("handle", Control { tip: Tip::None, ..handle }),
        }
    }
    roster.controls
}

/// The items of the buttons that change values, which Configure leaves out.
pub(super) fn idle_items(frame: &Frame) -> Vec<Range<usize>> {
    let idle = frame.spots.iter().filter(|spot| matches!(spot.part, Part::Step(_) | Part::AddRow | Part::RemoveRow(_)));
    idle.map(|spot| spot.items.clone()).collect()
}

/// Whether the spot's place is what it shows, and not the list of a row that it serves.
fn shows_field(spot: &Spot) -> bool {
    !matches!(
        spot.part,
        Part::Rows
            | Part::Row(_)
            | Part::RowActive { .. }
            | Part::RowDetails { .. }
            | Part::RowFold { .. }
            | Part::RemoveRow(_)
            | Part::AddRow
            | Part::Fold { .. }
    )
}

/// The box around a field, a cell or a row, or around all the cells of a column. It asks nothing of the engine.
pub(super) fn outline(frame: &Frame, selected: Place, whole_column: bool) -> Option<Rect> {
    let is_whole = |spot: &&Spot| match spot.part {
        Part::Field => spot.place == Some(selected),
        Part::Row(row) => spot.place.map(|list| Place::in_row(list.field, row)) == Some(selected),
        _ => false,
    };
    let is_part = |spot: &&Spot| {
        let is_same = |place: Place| place == selected || whole_column && place.field == selected.field;
        shows_field(spot) && spot.place.is_some_and(is_same)
    };
    frame.spots.iter().find(is_whole).map(|spot| spot.rect).or_else(|| {
        let mut parts = frame.spots.iter().filter(is_part).map(|spot| spot.rect);
        let first = parts.next()?;
        // A mark that is shown again elsewhere must not stretch the box across the sheet.
        let is_near = |all: Rect, next: Rect| {
            let is_beside = next.x < all.right() + 12.0 && all.x < next.right() + 12.0;
            is_beside && (whole_column || next.y < all.bottom() + 12.0 && all.y < next.bottom() + 12.0)
        };
        Some(parts.fold(first, |all, next| if is_near(all, next) { union(all, next) } else { all }))
    })
}
