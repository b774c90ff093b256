//! Finding out which boxes a field is drawn with, by watching what layout asks of a skin.

use std::sync::{Arc, Mutex};

use super::{Drawn, Role, Skin};
use crate::{
    engine::{FieldId, Place, State},
    layout::{Layouter, Presentation, Viewport},
};

#[derive(Clone, Debug)]
pub(super) struct Probe {
    field: FieldId,
    /// Its id, by which its panel and table are known. A column has neither.
    id: Option<String>,
    seen: Arc<Mutex<Vec<Drawn>>>,
}

impl Skin {
    /// Tells a probe, if there is one, of a box that is being styled.
    pub(in crate::layout) fn note(&self, role: Role, place: Option<Place>, words: &[&str], ids: &[&str]) {
        let Some(Probe { field, id, seen }) = &self.probe else { return };
        let is_named = || id.as_ref().is_some_and(|id| ids.iter().any(|own| own.eq_ignore_ascii_case(id)));
        if place.map_or_else(|| is_named() && !words.contains(&"cell"), |place| place.field == *field)
            && let Ok(mut seen) = seen.lock()
        {
            let owned =
                |words: &[&str]| words.iter().filter(|word| !word.is_empty()).map(|&word| word.into()).collect();
            let drawn = Drawn { role, words: owned(words), ids: owned(ids) };
            match seen.iter_mut().find(|known| known.role == role) {
                // A box is often measured with fewer words than it is drawn with.
                Some(known) if known.words.len() < drawn.words.len() => *known = drawn,
                Some(_) => {}
                None => seen.push(drawn),
            }
        }
    }
}

impl Layouter {
    /// One box of each role that shows this field on screen.
    pub(crate) fn boxes_of(&mut self, state: &State, field: FieldId) -> Vec<Drawn> {
        let (spec, mut presentation) = (&state.program()[field], Presentation::of(state));
        let probe = Probe { field, id: spec.list.is_none().then(|| spec.id.to_string()), seen: Arc::default() };
        presentation.wear(Skin { probe: Some(probe.clone()), ..presentation.skin().clone() }.into());
        self.screen(state, &presentation, &Viewport::new(800.0));
        let mut boxes = probe.seen.lock().map(|seen| seen.clone()).unwrap_or_default();
        boxes.retain(|drawn| !matches!(drawn.role, Role::Group | Role::Hint | Role::Control));
        boxes.sort_by_key(|drawn| (drawn.role != Role::Value, drawn.role as usize));
        boxes
    }
}
