//! The sheet in the window: layout's frames, painted, with controls on their spots.
//!
//! The view only reads a [`State`]. What the user does comes back as [`SheetEvent`]s for the shell to carry out.

mod action;
mod backdrops;
mod bound;
mod breakdown;
mod breaks;
mod canvas;
mod capacity;
mod cell;
mod control;
mod flags;
mod folds;
mod glyphs;
mod handles;
mod laid;
mod links;
mod lists;
mod note;
mod notice;
mod paint;
mod picker;
mod print;
mod rows;
mod search;
#[cfg(test)]
mod tests;
mod tidy;
mod typing;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use egui::{Id, ScrollArea, Ui};

use crate::{
    engine::{Edit, Place, State},
    layout::{Pages, Paper, Skin},
    model::{PrintOptions, SavedView},
    play::{self, Actions},
};
use canvas::Canvas;
use handles::Overlay;
pub use handles::Stage;
use laid::Laid;
use paint::Paints;
use search::Search;

const ZOOMS: [f32; 11] = [0.5, 0.67, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 3.0];
/// The desk that shows around a sheet or a page.
const MARGIN: f32 = 16.0;

/// One tab's view of its sheet.
pub struct SheetView {
    id: Id,
    zoom: f32,
    /// For the sheet and for the pages: how far down they were last scrolled, and at which scale.
    scrolled: [Option<(f32, f32)>; 2],
    laid: Laid,
    paints: Paints,
    canvas: Canvas,
    search: Search,
    /// A skin to draw the next frame in, in place of the sheet's own.
    pub trial_skin: Option<Arc<Skin>>,
    /// The print options that are not saved with the sheet.
    pub this_printout: PrintOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetMode {
    Use,
    Configure,
    /// With the paper for a sheet that has chosen none.
    Print(Paper),
}

#[derive(Clone, Debug)]
pub enum SheetEvent {
    Edit(Edit),
    /// A field, a cell or a row; in Configure also a column, which has no row.
    Select(Place),
    Play(play::Request),
    /// Ask what holds for this click only.
    Situation(Place, play::Click),
    /// Ask for a file, and attach it to this media field.
    PickFile(Place),
    /// Ask where to write the file that this media field holds.
    SaveFile(Place),
    /// Ask whether to open that file in the system's program for it.
    OpenFile(Place),
    /// Cells from a spreadsheet, for this list.
    PasteCells(crate::engine::FieldId, String),
    /// What is folded has changed.
    View(SavedView),
}

impl Default for SheetView {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self {
            id: Id::unique(("sheet view", NEXT.fetch_add(1, Ordering::Relaxed))),
            zoom: 1.0,
            scrolled: [None; 2],
            laid: Laid::default(),
            paints: Paints::default(),
            canvas: Canvas::default(),
            search: Search::default(),
            trial_skin: None,
            this_printout: PrintOptions::default(),
        }
    }
}

impl SheetView {
    /// Fills the rest of `ui`. The events are to be carried out in order, before the next call.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        actions: &Arc<Actions>,
        mode: SheetMode,
        selected: Option<Place>,
        overlay: &mut Overlay,
    ) -> Vec<SheetEvent> {
        self.follow(state);
        self.laid.actions = actions.clone();
        self.laid.try_skin(state, self.trial_skin.take());
        let mut events = Vec::new();
        if mode != SheetMode::Use {
            events.extend(self.take_pending(state).map(SheetEvent::Edit));
        }
        let mut found = search::Found::default();
        if mode == SheetMode::Use {
            events.extend(self.search.show(ui, self.id, state, self.laid.presentation(state), selected));
            self.search.left_at.take().into_iter().for_each(|place| self.canvas.focus_on(place));
            found = self.search.found.clone();
        }
        if ui.rect_contains_pointer(ui.available_rect_before_wrap()) {
            self.zoom = (self.zoom * ui.input(|input| input.zoom_delta())).clamp(ZOOMS[0], ZOOMS[ZOOMS.len() - 1]);
        }
        let paper = if let SheetMode::Print(paper) = mode { Some(self.print_options(state, paper)) } else { None };
        let paper = paper.as_ref();
        let mut problems = self.laid.problems(state, paper);
        problems.extend_from_slice(self.canvas.dropped(state));
        notice::banner(ui, self.id, &problems);

        // The fade is in the theme's colour, which would smudge the paper.
        ui.spacing_mut().scroll.fade.strength = 0.0;
        let width = ui.available_width();
        let on_screen = canvas::fitting_scale(width, self.laid.presentation(state).page_width());
        let scale =
            self.zoom * paper.map_or(on_screen, |paper| print::fitting_scale(width, self.laid.pages(state, paper)));
        let is_paper = paper.is_some();
        let mut area = ScrollArea::both().id_salt((self.id, is_paper)).auto_shrink(false);
        match self.scrolled[usize::from(is_paper)] {
            // egui remembers offsets from the last run, when this id was another sheet's.
            None => area = area.scroll_offset(egui::Vec2::ZERO),
            Some((offset, old)) if old != scale => area = area.vertical_scroll_offset(offset * scale / old),
            Some(_) => {}
        }
        let Self { id, laid, paints, canvas, .. } = self;
        let shown = area.show_viewport(ui, |ui, window| match paper {
            Some(paper) => {
                let inks = paint::Inks::of(laid.presentation(state).skin());
                let desk = print::Desk { id: *id, width: window.width(), scale, inks, ranges: paper.pages.as_ref() };
                events.extend(print::show(ui, state, laid.pages(state, paper), &desk, paints).map(SheetEvent::Edit));
            }
            None => {
                let view = canvas::View { id: *id, mode, selected, window, scale, found };
                events.extend(canvas.show(ui, state, &view, laid, paints, overlay));
            }
        });
        self.scrolled[usize::from(is_paper)] = Some((shown.state.clamped_offset().y, scale));
        if !events.is_empty() {
            ui.ctx().request_repaint();
        }
        events
    }

    /// Those of this printout, then the sheet's own, then the `usual` paper.
    pub fn print_options(&self, state: &State, usual: Paper) -> PrintOptions {
        self.this_printout.clone().over(state.print_setup()).over(&usual.into())
    }

    /// The pages that View/Print shows.
    pub fn pages(&mut self, state: &State, usual: Paper) -> &Pages {
        self.follow(state);
        self.laid.pages(state, &self.print_options(state, usual))
    }

    /// The edit for text that is still being typed. Text that makes no sense stays in its box, with the reason.
    pub fn take_pending(&mut self, state: &State) -> Option<Edit> {
        self.follow(state);
        self.canvas.finish_typing(state)
    }

    /// The edit for what is being typed, while the editor stays open.
    pub fn pending(&self, state: &State) -> Option<Edit> {
        self.laid.is_of(state).then(|| self.canvas.pending(state))?
    }

    /// The next sheet that it shows is another, though it may have the same program.
    pub fn forget(&mut self) {
        self.laid.forget();
    }

    /// Opens the search bar, and puts the focus in it.
    pub fn search(&mut self) {
        self.search.open();
    }

    /// A sentence for each box that still holds text which its field did not take.
    pub fn refused(&self) -> Vec<String> {
        self.canvas.refused()
    }

    /// Scrolls to the selection, even if it has not changed, and gives it the keyboard.
    pub fn go_to_selection(&mut self, selected: Place) {
        self.canvas.reveal_selection();
        self.canvas.focus_on(selected);
    }

    pub fn zoom_in(&mut self) {
        self.zoom = ZOOMS.into_iter().find(|zoom| *zoom > self.zoom + 0.01).unwrap_or(self.zoom);
    }

    pub fn zoom_out(&mut self) {
        self.zoom = ZOOMS.into_iter().rfind(|zoom| *zoom < self.zoom - 0.01).unwrap_or(self.zoom);
    }

    pub fn zoom_reset(&mut self) {
        self.zoom = 1.0;
    }

    /// Drops every place and row that is kept, if they are another program's.
    fn follow(&mut self, state: &State) {
        if self.laid.adopt(state) {
            self.canvas.forget_handles(state);
            self.search.forget_handles();
        }
    }
}
