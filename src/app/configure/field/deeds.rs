//! Adding, moving, copying and deleting fields, and keeping the selection on the right one afterwards.

use std::sync::{Arc, Weak};

use egui::{DragAndDrop, Label, ScrollArea, Ui, vec2};

use crate::{
    app::{
        configure::{
            form::focus_soon,
            palette::{FieldDrag, Preset, show_dragged},
        },
        prompt::{Verdict, body, buttons, heading, modal},
        selection::Bookmark,
        tab::Request,
        theme::tokens,
        widgets::{problem, section, with_code},
    },
    bundle::Loaded,
    document::restructure::{Deletion, Dependent, Nudge, Position, delete, duplicate},
    engine::{FieldId, Program, Prop, State},
};

pub enum Deed {
    Add(&'static Preset, Position),
    Move(FieldId, Position),
    Duplicate(FieldId),
    Delete(FieldId),
}

impl Deed {
    pub fn nudge(state: &State, field: FieldId, nudge: Nudge) -> Option<Self> {
        Position::nudged(state.program(), field, nudge).map(|position| Self::Move(field, position))
    }
}

/// The field that was just added, for as long as it stays selected.
pub(super) struct Fresh {
    pub field: FieldId,
    pub preset: Option<&'static Preset>,
    /// Until an id is typed for it.
    pub id_follows: bool,
    /// Its label was entered in the last frame.
    pub is_named: bool,
}

#[derive(Default)]
pub struct Deeds {
    pub(super) fresh: Option<Fresh>,
    /// The path of the field that the next change is to bring.
    coming: Option<(String, Option<&'static Preset>)>,
    /// The program of the last frame, how many fields it had, and the one that was selected.
    seen: (Weak<Program>, usize, Option<FieldId>),
    /// The label of the field, and what deleting it comes to.
    deleting: Option<(String, Loaded<Deletion>)>,
}

impl Deeds {
    pub fn start(&mut self, ui: &Ui, state: &State, deed: Deed, requests: &mut Vec<Request>) {
        let program = state.program();
        let mut design = |title, amendments| requests.push(Request::Design { title, amendments });
        match deed {
            Deed::Add(preset, position) => {
                let (path, amendments) = preset.make(program, &position);
                self.coming = Some((path, Some(preset)));
                design(format!("Add a field: {}", preset.name), amendments);
            }
            Deed::Move(field, position) => {
                if let Some(amendment) = position.moving(program, field) {
                    design(format!("Move {}", program[field].label), vec![amendment]);
                }
            }
            Deed::Duplicate(field) => {
                if let Some((path, amendments)) = duplicate(program, field) {
                    self.coming = Some((path, None));
                    design(format!("Duplicate {}", program[field].label), amendments);
                }
            }
            Deed::Delete(field) => match delete(program, field) {
                Ok(deletion) if deletion.broken.is_empty() && deletion.tidied.is_empty() => {
                    design(format!("Delete {}", program[field].label), deletion.amendments);
                }
                deletion => self.deleting = Some((program[field].label.to_string(), deletion)),
            },
        }
        ui.ctx().request_repaint();
    }

    /// Once a frame, before anything that shows the selection.
    pub fn tend(&mut self, ui: &Ui, state: &State, selection: &mut Option<Bookmark>, requests: &mut Vec<Request>) {
        let program = state.program();
        let selected = |selection: &Option<Bookmark>| selection.as_ref()?.find(state).map(|place| place.field);
        let (known, count, was_selected) = &self.seen;
        if known.as_ptr() != Arc::as_ptr(program) {
            self.deleting = None;
            let is_at = |path: &str| program.ids().find(|&field| program.formula_path(field, Prop::Value) == path);
            if let Some((field, preset)) = self.coming.take().and_then(|(path, preset)| Some((is_at(&path)?, preset))) {
                *selection = Some(Bookmark::new(state, field.into()));
                self.fresh = Some(Fresh { field, preset, id_follows: true, is_named: false });
                focus_soon(ui, "Field label");
                ui.ctx().request_repaint();
            } else if selection.is_some() && selected(selection).is_none() && *count == program.ids().len() {
                // It was renamed, which leaves every field its handle.
                *selection = was_selected.map(|field| Bookmark::new(state, field.into()));
            }
        }
        self.seen = (Arc::downgrade(program), program.ids().len(), selected(selection));
        self.fresh.take_if(|fresh| Some(fresh.field) != self.seen.2);

        // Where a drag ends on the sheet, it is the sheet that adds the field.
        if let Some(drag @ FieldDrag::New(preset)) = DragAndDrop::payload::<FieldDrag>(ui.ctx()).map(|drag| *drag) {
            self.coming = Some((drag.make(state).0, Some(preset)));
        }
        show_dragged(ui, program);
        self.ask_about_deleting(ui, requests);
    }

    fn ask_about_deleting(&mut self, ui: &Ui, requests: &mut Vec<Request>) {
        let Some((label, deletion)) = &self.deleting else { return };
        let verdict = modal(ui, "delete a field", vec2(460.0, 340.0), |ui| match deletion {
            Ok(deletion) => {
                heading(ui, &format!("Delete {label}?"));
                body(ui, "What characters hold in it is kept, and can be recovered.");
                ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).show(ui, |ui| {
                    dependents(ui, "These use it, and will need mending", &deletion.broken);
                    dependents(ui, "These go with it", &deletion.tidied);
                });
                buttons(ui, "Keep it", &[("Delete", Verdict::No)])
            }
            Err(cause) => {
                heading(ui, &format!("{label} cannot be deleted"));
                body(ui, "Without it the template would not open:");
                problem(ui, cause);
                buttons(ui, "Keep it", &[])
            }
        });
        if let Some((label, Ok(Deletion { amendments, .. }))) = self.deleting.take_if(|_| verdict.is_some())
            && matches!(verdict, Some(Verdict::No))
        {
            requests.push(Request::Design { title: format!("Delete {label}"), amendments });
        }
    }
}

fn dependents(ui: &mut Ui, title: &str, all: &[Dependent]) {
    const SHOWN: usize = 12;
    if !all.is_empty() {
        section(ui, title);
    }
    for Dependent { sort, names } in all {
        let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
        let text = format!("{sort}: {}{more}", names[..names.len().min(SHOWN)].join(", "));
        ui.add(Label::new(with_code(&text, 13.0, tokens(ui).text)).wrap());
    }
}
