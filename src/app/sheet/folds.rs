//! What is folded and which lists are forms: by handles in the window, and by names in the character's file.

use rustc_hash::FxHashSet;

use crate::{
    engine::{FieldId, State},
    formula::RowId,
    layout::Viewport,
    model::SavedView,
};

/// That part of a viewport, as the character last heard of it.
#[derive(Default)]
pub(super) struct Folds {
    sections: FxHashSet<String>,
    rows: FxHashSet<RowId>,
    forms: FxHashSet<FieldId>,
}

impl Folds {
    /// Gives the viewport what the character has saved. Names that mean nothing any more are passed over.
    pub fn restore(state: &State, viewport: &mut Viewport) -> Self {
        let (saved, list) = (state.view(), |id: &str| state.program().list(id).ok());
        let rows = saved
            .folded_rows
            .iter()
            .flat_map(|(id, rows)| rows.iter().filter_map(move |row| state.find_row(list(id)?, row).ok()));
        viewport.folded = saved.folded_sections.iter().cloned().collect();
        viewport.folded_rows = rows.collect();
        viewport.forms = saved.forms.iter().filter_map(|id| list(id)).collect();
        Self::of(viewport)
    }

    fn of(viewport: &Viewport) -> Self {
        Self { sections: viewport.folded.clone(), rows: viewport.folded_rows.clone(), forms: viewport.forms.clone() }
    }

    /// What to save, if the viewport has changed since this was last asked.
    pub fn news(&mut self, state: &State, viewport: &Viewport) -> Option<SavedView> {
        if (&self.sections, &self.rows, &self.forms) == (&viewport.folded, &viewport.folded_rows, &viewport.forms) {
            return None;
        }
        *self = Self::of(viewport);
        let id = |list: FieldId| state.program()[list].id.to_string();
        let mut view = SavedView {
            folded_sections: self.sections.iter().cloned().collect(),
            folded_rows: Default::default(),
            forms: self.forms.iter().copied().map(id).collect(),
            unknown: state.view().unknown.clone(),
        };
        for row in self.rows.iter().filter(|row| state.is_present(**row)).map(|row| state.row(*row)) {
            view.folded_rows.entry(id(row.list)).or_default().push(row.id.to_owned());
        }
        view.folded_rows
            .values_mut()
            .chain([&mut view.folded_sections, &mut view.forms])
            .for_each(|names| names.sort());
        Some(view)
    }
}
