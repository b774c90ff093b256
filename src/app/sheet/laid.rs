//! The last layout of a sheet, kept until something that it depends on changes.

use std::{ops::Range, sync::Arc};

use egui::Id;

use super::{
    SheetMode,
    control::{self, Control},
    handles,
};
use crate::{
    engine::{Program, State},
    layout::{Layouter, Pages, Presentation, Screen, Skin, Viewport},
    model::PrintOptions,
    play::Actions,
};

#[derive(Default)]
pub(super) struct Laid {
    layouter: Layouter,
    /// Held, so that no later program can have its address.
    program: Option<Arc<Program>>,
    pub actions: Arc<Actions>,
    look: Option<Look>,
    /// The skin that is being tried in place of the sheet's own.
    trial: Option<Arc<Skin>>,
    revision: u64,
    scene: Option<Scene>,
    pages: Option<(PrintOptions, Pages)>,
}

struct Look {
    layout: Option<String>,
    skin: Option<String>,
    presentation: Presentation,
}

/// The sheet on screen, and what can be done on it.
pub(super) struct Scene {
    pub screen: Screen,
    pub controls: Vec<Control>,
    /// The items of controls that do nothing in this mode.
    pub hidden: Vec<Range<usize>>,
    viewport: Viewport,
    mode: SheetMode,
}

impl Laid {
    /// Whether the handles that were drawn are still valid.
    pub fn is_of(&self, state: &State) -> bool {
        self.program.as_ref().is_some_and(|known| Arc::ptr_eq(known, state.program()))
    }

    /// Drops what the state has outgrown. True if it has another program, so that no handle from before is valid.
    pub fn adopt(&mut self, state: &State) -> bool {
        let is_new = !self.is_of(state);
        if is_new {
            self.program = Some(state.program().clone());
        }
        self.look
            .take_if(|look| is_new || (look.layout.as_deref(), look.skin.as_deref()) != (state.layout(), state.skin()));
        if self.look.is_none() || self.revision != state.revision() {
            (self.revision, self.pages) = (state.revision(), None);
            // Its warnings are shown until the next one is made; no real viewport has this width.
            self.scene.iter_mut().for_each(|scene| scene.viewport.width = -1.0);
        }
        is_new
    }

    pub fn forget(&mut self) {
        self.program = None;
    }

    /// Draws in this skin from now on, or in the sheet's own again.
    pub fn try_skin(&mut self, state: &State, skin: Option<Arc<Skin>>) {
        if self.trial.as_ref().map(Arc::as_ptr) == skin.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.presentation(state);
        match (&skin, &mut self.look) {
            (Some(skin), Some(look)) => look.presentation.wear(skin.clone()),
            _ => self.look = None,
        }
        (self.trial, self.scene, self.pages) = (skin, None, None);
    }

    pub fn presentation(&mut self, state: &State) -> &Presentation {
        presentation(&mut self.look, state)
    }

    pub fn scene(&mut self, state: &State, id: Id, mode: SheetMode, viewport: &Viewport) -> &Scene {
        self.scene.take_if(|scene| {
            let old = &scene.viewport;
            (scene.mode, old.width, &old.open_rows, &old.folded)
                != (mode, viewport.width, &viewport.open_rows, &viewport.folded)
                || (&old.folded_rows, &old.forms, &old.hidden)
                    != (&viewport.folded_rows, &viewport.forms, &viewport.hidden)
                || old.scrolled != viewport.scrolled
                || !scene.screen.covers(&viewport.visible)
        });
        self.scene.get_or_insert_with(|| {
            let screen = self.layouter.screen(state, presentation(&mut self.look, state), viewport);
            let (controls, hidden) = match mode {
                SheetMode::Configure => (handles::of(&screen.frame, state, id), handles::idle_items(&screen.frame)),
                _ => (control::of(&screen.frame, state, &self.actions, id), Vec::new()),
            };
            Scene { screen, controls, hidden, viewport: viewport.clone(), mode }
        })
    }

    /// All of them, whatever range the options have.
    pub fn pages(&mut self, state: &State, options: &PrintOptions) -> &Pages {
        let options = PrintOptions { pages: None, ..options.clone() };
        self.pages.take_if(|(known, _)| *known != options);
        let lay_out = || (options.clone(), self.layouter.pages(state, presentation(&mut self.look, state), options));
        &self.pages.get_or_insert_with(lay_out).1
    }

    /// What is wrong with the layout and the skin, and what cannot be shown on this paper or on screen.
    pub fn problems(&mut self, state: &State, paper: Option<&PrintOptions>) -> Vec<String> {
        let mut problems: Vec<_> = self.presentation(state).problems().iter().map(super::notice::in_words).collect();
        match paper {
            Some(paper) => problems.extend_from_slice(&self.pages(state, paper).warnings),
            None => problems.extend(self.scene.iter().flat_map(|scene| scene.screen.warnings.iter().cloned())),
        }
        problems
    }
}

fn presentation<'a>(look: &'a mut Option<Look>, state: &State) -> &'a Presentation {
    let load = || Look {
        layout: state.layout().map(str::to_owned),
        skin: state.skin().map(str::to_owned),
        presentation: Presentation::of(state),
    };
    &look.get_or_insert_with(load).presentation
}
