//! The sheet as one long page, in Use and Configure: its size, its selection, and one pass over its controls.

mod act;
mod clipboard;
mod drag;
mod marks;
mod respond;
mod scroll;

use egui::{Align, Id, Rect, Ui, Vec2, emath::GuiRounding as _, vec2};
use rustc_hash::FxHashMap;

use super::{
    MARGIN, SheetEvent, SheetMode,
    action::Action,
    control::Control,
    folds::Folds,
    handles,
    laid::{Laid, Scene},
    lists::List,
    note::NotePad,
    notice::Problem,
    paint::{Inks, Paints, Placement},
    picker::Picker,
    print,
    search::Found,
    typing::{Draft, Exit},
};
use crate::{
    engine::{Edit, Place, State},
    layout::{self, Part, Spot, Viewport},
    play::Actions,
};

/// The widths that layouts are made for. Below the least, the sheet scrolls sideways.
const WIDTHS: std::ops::RangeInclusive<f32> = 588.0..=960.0;
/// How many layouts it may take to bring a selection into view: its row is opened, then built, then found.
const REVEAL_TRIES: u8 = 8;

pub(super) struct View {
    pub id: Id,
    pub mode: SheetMode,
    pub selected: Option<Place>,
    /// The part of the desk that is scrolled into view.
    pub window: Rect,
    pub scale: f32,
    pub found: Found,
}

/// What is remembered between frames.
pub(super) struct Canvas {
    viewport: Viewport,
    folds: Folds,
    /// Refused text whose boxes went with the last template, and the revision until which that is news.
    dropped: (Vec<String>, u64),
    landing: Option<drag::Prospect>,
    /// The text in the open editor, and any that was refused and left.
    drafts: FxHashMap<Id, Draft>,
    /// The control whose editor is open, and the box that it covers.
    editing: Option<(Id, Rect)>,
    picker: Option<Picker>,
    note: Option<NotePad>,
    awaited: Option<clipboard::Awaited>,
    /// Why the last click did nothing.
    refusal: Option<(layout::Rect, Problem)>,
    focused: Option<Id>,
    wanted_focus: Option<Focus>,
    /// The selection that needs no scrolling to: it has been shown, or was made here.
    known_selection: Option<Place>,
    reveal_tries: u8,
    revision: u64,
}

/// Where the focus goes once the shell has made an edit.
#[derive(Clone, Copy)]
enum Focus {
    Typing(Place),
    /// The first stop of the keyboard in this field, cell or row.
    At(Place),
    /// The button that adds to this list.
    Adding(Place),
    /// It stays, and its control is scrolled to, wherever that now is.
    Following,
    /// A choice moves away once it is made; the next one in view takes over.
    Choosing,
}

/// What one pass has to hand, and what it gathers.
struct Pass<'a> {
    state: &'a State,
    offered: &'a Actions,
    scene: &'a Scene,
    view: &'a View,
    at: Placement,
    paper: Rect,
    inks: Inks,
    select: Option<Place>,
    exits: Vec<(Id, Exit)>,
    actions: Vec<(Control, Action)>,
    events: Vec<SheetEvent>,
    /// The state after the edits among `events`.
    ahead: Option<State>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            viewport: Viewport::new(0.0),
            folds: Folds::default(),
            dropped: Default::default(),
            landing: None,
            drafts: FxHashMap::default(),
            editing: None,
            picker: None,
            note: None,
            awaited: None,
            refusal: None,
            focused: None,
            wanted_focus: None,
            known_selection: None,
            reveal_tries: 0,
            revision: 0,
        }
    }
}

impl Canvas {
    /// What is folded and how far boxes are scrolled go by names, and so outlive a program.
    pub fn forget_handles(&mut self, state: &State) {
        let (scrolled, dropped) = (std::mem::take(&mut self.viewport.scrolled), (self.refused(), state.revision()));
        *self = Self { focused: self.focused, dropped, ..Self::default() };
        self.viewport.scrolled = scrolled;
        self.folds = Folds::restore(state, &mut self.viewport);
    }

    pub fn refused(&self) -> Vec<String> {
        let mut refused: Vec<_> = self.drafts.values().filter_map(Draft::refusal).collect();
        refused.sort();
        refused
    }

    pub fn dropped(&self, state: &State) -> &[String] {
        if self.dropped.1 == state.revision() { &self.dropped.0 } else { &[] }
    }

    pub fn focus_on(&mut self, place: Place) {
        self.wanted_focus = Some(Focus::At(place));
    }

    pub fn reveal_selection(&mut self) {
        self.known_selection = None;
    }

    pub fn pending(&self, state: &State) -> Option<Edit> {
        match &self.note {
            Some(note) => note.finish(state),
            None => Some(self.drafts.get(&self.editing?.0)?.read(state, Exit::Elsewhere).ok()??.0),
        }
    }

    /// Closes the open editor and pop-up, and returns the edit for what was typed.
    pub fn finish_typing(&mut self, state: &State) -> Option<Edit> {
        self.picker = None;
        if let Some(note) = self.note.take() {
            return note.finish(state);
        }
        let (id, _) = self.editing?;
        self.close_editor(state, id, Exit::Elsewhere).map(|(edit, _)| edit)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        view: &View,
        laid: &mut Laid,
        paints: &mut Paints,
        overlay: &mut handles::Overlay,
    ) -> Vec<SheetEvent> {
        let (margin, scale) = (margin(view.window.width()), view.scale);
        let room = view.window.width() - 2.0 * margin;
        self.viewport.width = (room / scale).floor().clamp(*WIDTHS.start(), *WIDTHS.end());
        self.viewport.visible = (view.window.top() - margin) / scale..view.window.bottom() / scale;
        self.viewport.hidden = view.found.hidden.clone();
        let inks = Inks::of(laid.presentation(state).skin());
        let offered = &*laid.actions.clone();
        let scene = laid.scene(state, view.id, view.mode, &self.viewport);

        let size = vec2(scene.screen.frame.width, scene.screen.frame.height) * scale;
        let (_, desk) = ui.allocate_space(vec2(size.x.max(room), size.y) + Vec2::splat(2.0 * margin));
        let origin = (desk.center() - size / 2.0).round_to_pixels(ui.pixels_per_point());
        let (at, paper) = (Placement { origin, scale }, Rect::from_min_size(origin, size));
        paints.trim(ui.ctx());
        paints.frame(ui, &scene.screen.frame, at, &scene.hidden);

        let (exits, actions, events) = Default::default();
        let mut pass =
            Pass { state, offered, scene, view, at, paper, inks, select: None, exits, actions, events, ahead: None };
        self.catch_up(ui, &pass);
        marks::matches(ui, &scene.screen.frame, at, &view.found.lit, inks);
        self.show_selection(ui, &pass);
        if view.mode == SheetMode::Use {
            self.clipboard_keys(ui, &mut pass);
        }
        if view.mode == SheetMode::Configure {
            let stage = handles::Stage::new(ui, scene, desk, at, inks);
            overlay(ui, &stage);
        }
        self.respond(ui, &mut pass);
        self.scroll_boxes(ui, &pass);
        self.act(ui, &mut pass);
        if self.picker.is_none() && ui.memory(|memory| memory.focused()) == self.focused {
            print::scroll_by_keys(ui, false);
        }
        if let Some(place) = pass.select.filter(|place| view.selected != Some(*place)) {
            self.known_selection = Some(place);
            pass.events.insert(0, SheetEvent::Select(place));
        }
        pass.events.extend(self.folds.news(state, &self.viewport).map(SheetEvent::View));
        pass.events
    }

    /// Follows what has happened to the sheet since the last frame.
    fn catch_up(&mut self, ui: &Ui, pass: &Pass<'_>) {
        let state = pass.state;
        if std::mem::replace(&mut self.revision, state.revision()) != state.revision() {
            self.drafts.retain(|_, draft| {
                draft.place.row.is_none_or(|row| state.is_present(row)) && !draft.is_outdated(state)
            });
            self.editing.take_if(|(id, _)| !self.drafts.contains_key(id));
            // The banner above was drawn before this layout was made.
            ui.ctx().request_repaint();
        }
        // The click in a pane that asked for the focus would take it away again, and so would a closing dialog.
        let is_early = ui.input(|input| input.pointer.any_click()) || ui.memory(|it| it.top_modal_layer().is_some());
        if matches!(self.wanted_focus, Some(Focus::At(_))) && is_early {
            return ui.ctx().request_repaint();
        }
        let Some(wanted) = self.wanted_focus.take() else { return };
        let is_wanted = |control: &&Control| match (wanted, &control.press) {
            (Focus::Typing(place), Some(Action::Type)) | (Focus::Adding(place), Some(Action::Add(_))) => {
                control.place == Some(place)
            }
            (Focus::Choosing, Some(Action::Open(List::Choice(..)))) => ui.is_rect_visible(pass.at.rect(control.rect)),
            (Focus::At(place), _) => control.is_tab_stop && control.place == Some(place),
            (Focus::Following, _) => Some(control.id) == self.focused,
            _ => false,
        };
        let mut candidates = pass.scene.controls.iter().filter(is_wanted);
        if let Some(control) = candidates.clone().find(|control| Some(control.id) == self.focused).or(candidates.next())
        {
            ui.memory_mut(|memory| memory.request_focus(control.id));
            scroll_to(ui, self.scroll_into_box(ui, pass, control.within, control.rect));
        } else if matches!(wanted, Focus::At(_))
            && (self.reveal_tries > 0 || self.known_selection != pass.view.selected)
        {
            // It may yet be uncovered.
            self.wanted_focus = Some(wanted);
            ui.ctx().request_repaint();
        }
    }

    fn show_selection(&mut self, ui: &Ui, pass: &Pass<'_>) {
        if std::mem::replace(&mut self.known_selection, pass.view.selected) != pass.view.selected {
            self.reveal_tries = REVEAL_TRIES;
        }
        let Some(selected) = pass.view.selected else { return };
        let frame = &pass.scene.screen.frame;
        let outline = handles::outline(frame, selected, pass.view.mode == SheetMode::Configure);
        if let Some(outline) = outline {
            let within = frame.spots.iter().find(|spot| subject(spot) == Some(selected)).and_then(|spot| spot.within);
            let painter = ui.painter().with_clip_rect(pass.at.clip(frame, within));
            marks::selection(&painter, pass.at.rect(outline), pass.inks, pass.view.mode);
            if std::mem::take(&mut self.reveal_tries) == 0 {
                return;
            }
            let outline = self.scroll_into_box(ui, pass, within, outline);
            if !ui.clip_rect().contains_rect(outline) {
                let head = Rect::from_min_size(outline.min, outline.size().min(ui.clip_rect().size() * 0.8));
                ui.scroll_to_rect(head, Some(Align::Center));
            }
        } else if self.reveal_tries > 0 {
            self.reveal_tries -= 1;
            self.uncover(ui, pass, selected);
            ui.ctx().request_repaint();
        }
    }

    /// Takes a step toward a selection that has no spot: it may be folded away, in a closed row, or far down a list.
    fn uncover(&mut self, ui: &Ui, pass: &Pass<'_>, selected: Place) {
        let (state, spots) = (pass.state, &pass.scene.screen.frame.spots);
        let is_valid = state.program().ids().any(|field| field == selected.field)
            && selected.row.is_none_or(|row| state.is_present(row));
        if !is_valid || self.viewport.hidden.contains(&selected) {
            return;
        }
        let list = selected.row.map(|row| state.row(row).list).or(state.program()[selected.field].list);
        let rows = spots.iter().find(|spot| spot.part == Part::Rows && spot.place == list.map(Place::from));
        let (Some(list), Some(rows)) = (list, rows) else {
            if list.is_some() || state.is_visible(selected) {
                self.viewport.folded.clear();
            }
            return;
        };
        let around = std::iter::successors(selected.row, |row| state.row(*row).parent).skip(1);
        if around.filter(|row| self.viewport.folded_rows.remove(row)).count() > 0 {
            return;
        }
        let all = state.rows(list);
        let index = all.iter().position(|row| Some(*row) == selected.row).unwrap_or(0);
        match all.get(index) {
            Some(row) if spots.iter().any(|spot| spot.part == Part::Row(*row)) => {
                self.viewport.open_rows.insert(*row);
            }
            _ => {
                let near = rows.rect.at(0.0, index as f32 / all.len().max(1) as f32);
                let near = self.scroll_into_box(ui, pass, rows.within, layout::Rect::new(near.x, near.y, 0.0, 0.0));
                let at_once = egui::style::ScrollAnimation::none();
                ui.scroll_to_rect_animation(near, Some(Align::Center), at_once);
            }
        }
    }
}

/// The field, cell or row that a spot shows.
fn subject(spot: &Spot) -> Option<Place> {
    match spot.part {
        Part::Row(row) => spot.place.map(|list| Place::in_row(list.field, row)),
        _ => spot.place,
    }
}

/// The scale at which a sheet fills a window of this width, short of looking enlarged.
pub(super) fn fitting_scale(width: f32, page_width: f32) -> f32 {
    // In steps, so that dragging the window's edge does not rasterise every glyph anew.
    (((width - 2.0 * margin(width)) / WIDTHS.start().max(page_width)).clamp(0.75, 1.45) * 20.0).floor() / 20.0
}

fn margin(window_width: f32) -> f32 {
    if window_width < 900.0 { MARGIN / 2.0 } else { MARGIN }
}

/// Brings a control into view with some of its surroundings.
fn scroll_to(ui: &Ui, rect: Rect) {
    let head = Rect::from_min_size(rect.min, rect.size().min(ui.clip_rect().size() * 0.6));
    if !ui.clip_rect().contains_rect(head) {
        ui.scroll_to_rect(head.expand2(vec2(8.0, 48.0)), None);
    }
}
