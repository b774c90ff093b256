//! Carries out what a pass has gathered: first the text that was typed, then the clicks and keys.

use egui::{Context, Id, Ui};

use super::{Canvas, Focus, Pass};
use crate::{
    app::sheet::{
        SheetEvent,
        action::{self, Action},
        capacity,
        control::{Control, Entry},
        lists::List,
        note::{Closed, NotePad},
        notice::Problem,
        picker::Picker,
        tidy,
        typing::{Draft, Exit},
    },
    engine::{Edit, Place, Prop, State},
    formula::{Fault, RowId},
    play::{Request, Situational},
};

impl Pass<'_> {
    pub(super) fn latest(&self) -> &State {
        self.ahead.as_ref().unwrap_or(self.state)
    }

    /// Hands an edit to the shell, unless the engine would refuse it. Returns the row that it adds.
    pub(super) fn edit(&mut self, edit: Edit) -> Result<Option<RowId>, Problem> {
        let (after, added) = action::rehearse(self.latest(), &edit)?;
        self.ahead = Some(after);
        self.events.push(SheetEvent::Edit(edit));
        Ok(added)
    }
}

impl Canvas {
    pub(super) fn act(&mut self, ui: &Ui, pass: &mut Pass<'_>) {
        for (id, exit) in std::mem::take(&mut pass.exits) {
            self.leave_editor(pass, id, exit);
            ui.ctx().request_repaint();
        }
        self.show_picker(ui, pass);
        self.show_note(ui, pass);
        for (control, action) in std::mem::take(&mut pass.actions) {
            if let Err(problem) = self.carry_out(ui.ctx(), pass, &control, action) {
                self.refusal = Some((control.rect, problem));
            }
            ui.ctx().request_repaint();
        }
        if let Some((rect, problem)) = &self.refusal {
            problem.bubble(ui, pass.view.id, pass.at.rect(*rect), pass.inks);
        }
    }

    fn show_picker(&mut self, ui: &Ui, pass: &mut Pass<'_>) {
        let Some(picker) = &mut self.picker else { return };
        let outcome = picker.show(ui, pass.state, pass.at.rect(picker.anchor));
        if outcome.is_closed {
            // A click on the control that opened it is to close it, and not to open it again.
            pass.actions.retain(|(_, action)| match action {
                Action::Open(list) => !picker.is_of(list),
                Action::Add(list) => !picker.is_of(&List::Library(*list)),
                _ => true,
            });
        }
        if let Some(action) = outcome.picked {
            // What a menu leads to appears where the menu was, and not under the whole list that owns it.
            let follows = matches!(action, Action::Open(_) | Action::Note(_) | Action::Clip(_));
            let rect = if follows { picker.anchor } else { picker.owner.rect };
            pass.actions.push((Control { rect, ..picker.owner.clone() }, action));
        }
        if let Some(Picker { owner, .. }) = self.picker.take_if(|_| outcome.is_closed) {
            if owner.is_tab_stop && !outcome.is_left {
                ui.memory_mut(|memory| memory.request_focus(owner.id));
                self.focused = Some(owner.id);
            }
            ui.ctx().request_repaint();
        }
    }

    fn show_note(&mut self, ui: &Ui, pass: &mut Pass<'_>) {
        let closed = self.note.as_mut().and_then(|note| note.show(ui, pass.state, pass.at.rect(note.owner.rect)));
        let Some(note) = self.note.take_if(|_| closed.is_some()) else { return };
        let owner = note.owner.clone();
        if owner.is_tab_stop && closed == Some(Closed::Done) {
            ui.memory_mut(|memory| memory.request_focus(owner.id));
            self.focused = Some(owner.id);
        }
        pass.actions.splice(0..0, note.finish(pass.latest()).map(|edit| (owner, Action::Edit(edit))));
        ui.ctx().request_repaint();
    }

    fn carry_out(&mut self, ctx: &Context, pass: &mut Pass<'_>, from: &Control, action: Action) -> Result<(), Problem> {
        let state = pass.latest();
        let edit = match action {
            Action::Edit(edit) => edit,
            Action::Step(place, by) => action::step(state, place, by)?,
            Action::Toggle(place) => action::toggle(state, place)?,
            Action::Activate(place, is_on) => action::activate(place, is_on),
            Action::Pick(place, id) => action::pick(state, place, &id)?,
            Action::Sort { list, column } => tidy::turn(state, list, column),
            Action::Clip(clip) => return self.clip(ctx, pass, from, clip),
            Action::Remove(row) => {
                if ctx.input(|input| !input.pointer.any_click()) {
                    self.wanted_focus = Some(Focus::Adding(state.row(row).list.into()));
                }
                Edit::RemoveRow(row)
            }
            Action::Add(list) if state.program()[list].linked || state.offered_entries(list).next().is_some() => {
                return self.carry_out(ctx, pass, from, Action::Open(List::Library(list)));
            }
            Action::Add(list) | Action::AddBlank(list) => {
                let name = state.program().name_column(list);
                let added = pass.edit(action::named_row(list, ""))?;
                self.wanted_focus = added.map(|row| Focus::Typing(Place::in_row(name, row)));
                return Ok(());
            }
            other => return self.without_editing(ctx, pass, from, other),
        };
        match edit {
            _ if self.focused != Some(from.id) || self.picker.is_some() => {}
            Edit::MoveRow { .. } | Edit::PutBefore { .. } | Edit::AddRow { .. } => {
                self.wanted_focus = Some(Focus::Following)
            }
            Edit::Choose { .. } => self.wanted_focus = Some(Focus::Choosing),
            _ => {}
        }
        let moved = match edit {
            Edit::MoveRow { row, .. } | Edit::PutBefore { row, .. } => Some((row, pass.latest().row(row).parent)),
            _ => None,
        };
        pass.edit(edit)?;
        let state = pass.latest();
        let rehoused = moved.filter(|(row, parent)| state.row(*row).parent != *parent);
        match rehoused.and_then(|(row, _)| capacity::around(state, row).into_iter().find(|fill| fill.is_over)) {
            Some(fill) => Err(Fault::new(format!("it was moved, but {fill}")).into()),
            None => Ok(()),
        }
    }

    fn without_editing(
        &mut self,
        ctx: &Context,
        pass: &mut Pass<'_>,
        from: &Control,
        action: Action,
    ) -> Result<(), Problem> {
        match action {
            Action::Click(place, click) => {
                pass.events.push(SheetEvent::Play(Request::Click { place, click, situation: Situational::default() }));
            }
            Action::Situation(place, click) => pass.events.push(SheetEvent::Situation(place, click)),
            Action::Play(request) => pass.events.push(SheetEvent::Play(request)),
            Action::PickFile(place) => pass.events.push(SheetEvent::PickFile(place)),
            Action::SaveFile(place) => pass.events.push(SheetEvent::SaveFile(place)),
            Action::OpenFile(place) => pass.events.push(SheetEvent::OpenFile(place)),
            Action::Visit(address) => ctx.open_url(egui::OpenUrl::new_tab(address)),
            Action::Forms(list) if !self.viewport.forms.remove(&list) => drop(self.viewport.forms.insert(list)),
            Action::Type => self.start_typing(ctx, pass, from, Prop::Value),
            Action::TypeMax => self.start_typing(ctx, pass, from, Prop::Max),
            Action::Open(list) => self.picker = Picker::new(pass.latest(), pass.offered, list, from.clone(), from.rect),
            Action::Note(place) => self.note = Some(NotePad::new(pass.latest(), place, from.clone())),
            Action::FoldRow(row) if !self.viewport.folded_rows.remove(&row) => {
                self.viewport.folded_rows.insert(row);
            }
            Action::Details(row) if !self.viewport.open_rows.remove(&row) => drop(self.viewport.open_rows.insert(row)),
            Action::Fold(title) if !self.viewport.folded.remove(&title) => drop(self.viewport.folded.insert(title)),
            _ => {}
        }
        Ok(())
    }

    /// A menu opened on a label or a die types in the value beside it. So does a maximum that has no box yet.
    fn start_typing(&mut self, ctx: &Context, pass: &mut Pass<'_>, from: &Control, prop: Prop) {
        let scene = pass.scene;
        let mut inputs = [from]
            .into_iter()
            .chain(&scene.controls)
            .filter(|control| control.entry != Entry::Never && control.place == from.place);
        let control = inputs.clone().find(|control| control.prop() == prop).or_else(|| inputs.next());
        let (Some(control), Some(place)) = (control, from.place) else { return };
        ctx.memory_mut(|memory| memory.request_focus(control.id));
        self.focused = Some(control.id);
        if control.prop() != prop {
            self.drafts.insert(control.id, Draft::open(ctx, pass.latest(), control, place, prop));
        }
        self.open_editor(ctx, pass, control);
    }

    pub(super) fn open_editor(&mut self, ctx: &Context, pass: &mut Pass<'_>, control: &Control) {
        let Some(place) = control.place else { return };
        if let Some((other, _)) = self.editing.filter(|(id, _)| *id != control.id) {
            // What the other editor holds goes in first, since this one may show the same field.
            self.leave_editor(pass, other, Exit::Elsewhere);
        }
        self.drafts
            .entry(control.id)
            .or_insert_with(|| Draft::open(ctx, pass.latest(), control, place, control.prop()));
        self.editing.get_or_insert((control.id, pass.at.rect(control.rect)));
    }

    fn leave_editor(&mut self, pass: &mut Pass<'_>, id: Id, exit: Exit) {
        if let Some((edit, after)) = self.close_editor(pass.latest(), id, exit) {
            pass.events.push(SheetEvent::Edit(edit));
            pass.ahead = Some(after);
        }
    }

    /// The edit for an editor's text, and the sheet after it. Refused text stays, with the reason.
    pub(super) fn close_editor(&mut self, state: &State, id: Id, exit: Exit) -> Option<(Edit, State)> {
        self.editing.take_if(|(open, _)| *open == id);
        let mut draft =
            self.drafts.remove(&id).filter(|draft| draft.place.row.is_none_or(|row| state.is_present(row)))?;
        draft.read(state, exit).unwrap_or_else(|problem| {
            draft.problem = Some(problem);
            self.drafts.insert(id, draft);
            None
        })
    }
}
