//! Rows to and from the system's clipboard, which is how they get from one character to another.

use egui::{Context, Event, Ui, ViewportCommand};
use indexmap::IndexSet;

use super::{Canvas, Focus, Pass};
use crate::{
    app::sheet::{
        SheetEvent,
        action::{Action, Clip},
        control::{Control, Entry},
        notice::Problem,
        rows::list_at,
        typing::Exit,
    },
    engine::{Edit, FieldId},
    formula::Fault,
    import::table::Table,
};

/// An empty clipboard sends no answer, so one is waited for only this long.
const PATIENCE: u8 = 4;

/// A paste from a menu, while the clipboard's text is on its way.
pub(super) struct Awaited {
    from: Control,
    list: FieldId,
    frames_left: u8,
}

impl Canvas {
    /// Takes the clipboard's events that are meant for rows, before an editor can.
    pub(super) fn clipboard_keys(&mut self, ui: &Ui, pass: &mut Pass<'_>) {
        let is_clip = |event: &&Event| matches!(event, Event::Copy | Event::Cut | Event::Paste(_));
        let event = ui.input(|input| input.events.iter().find(is_clip).cloned());
        let found = match (self.awaited.take(), &event) {
            (Some(Awaited { from, list, .. }), Some(Event::Paste(text))) => {
                Some((from, Clip::Paste(list, text.clone())))
            }
            (Some(Awaited { from, list, frames_left: 0 }), _) => Some((from, Clip::Paste(list, String::new()))),
            (Some(awaited), _) => {
                self.awaited = Some(Awaited { frames_left: awaited.frames_left - 1, ..awaited });
                ui.ctx().request_repaint();
                None
            }
            (None, Some(event)) => self.meaning(ui, pass, event),
            (None, None) => None,
        };
        let Some((from, clip)) = found else { return };
        ui.input_mut(|input| input.events.retain(|event| !is_clip(&event)));
        pass.exits.extend(self.editing.map(|(id, _)| (id, Exit::Elsewhere)));
        pass.actions.push((from, Action::Clip(clip)));
    }

    /// What a clipboard key does on the focused control or, with the focus nowhere, on the selection.
    fn meaning(&self, ui: &Ui, pass: &Pass<'_>, event: &Event) -> Option<(Control, Clip)> {
        let focus = ui.memory(|memory| memory.focused());
        let control = pass.scene.controls.iter().find(|control| match focus {
            Some(id) => control.id == id,
            None => control.place == pass.view.selected,
        })?;
        let place = control.place?;
        let (list, resting_row) = (list_at(pass.state, place)?, place.row.filter(|_| self.editing.is_none()));
        let takes_text = self.editing.is_some() || matches!(control.entry, Entry::Input | Entry::Pips);
        // Prose belongs in the box that is being typed in, even with a stray tab.
        let is_table = |text: &str| {
            Table::is_cells(text)
                && text.trim().contains('\t')
                && (self.editing.is_none() || text.lines().all(|line| line.trim().contains('\t')))
        };
        let is_rows = |text: &str| is_table(text) || pass.state.paste_rows(list, None, text).is_ok();
        let clip = match event {
            Event::Copy => Clip::Copy(vec![resting_row?]),
            Event::Cut => Clip::Cut(resting_row?),
            Event::Paste(text) if !takes_text || is_rows(text) => Clip::Paste(list, text.clone()),
            _ => return None,
        };
        Some((control.clone(), clip))
    }

    pub(super) fn clip(
        &mut self,
        ctx: &Context,
        pass: &mut Pass<'_>,
        from: &Control,
        clip: Clip,
    ) -> Result<(), Problem> {
        match clip {
            Clip::Copy(rows) => ctx.copy_text(pass.latest().copy_rows(&rows)?),
            Clip::Cut(row) => {
                let (text, list) = (pass.latest().copy_rows(&[row])?, pass.latest().row(row).list);
                pass.edit(Edit::RemoveRow(row))?;
                ctx.copy_text(text);
                self.wanted_focus = Some(Focus::Adding(list.into()));
            }
            Clip::Fetch(list) => {
                ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
                self.awaited = Some(Awaited { from: from.clone(), list, frames_left: PATIENCE });
            }
            Clip::Paste(list, text) if Table::is_cells(&text) => pass.events.push(SheetEvent::PasteCells(list, text)),
            Clip::Paste(list, text) => {
                let paste = pass.latest().paste_rows(list, None, &text).map_err(|why| Problem::refused(why, ""))?;
                pass.edit(paste.edit)?;
                if !paste.problems.is_empty() {
                    let misfits: IndexSet<_> = paste.problems.iter().map(|misfit| misfit.message.as_str()).collect();
                    let misfits: Vec<_> = misfits.into_iter().take(4).collect();
                    return Err(Fault::new("not all that was pasted counts here").hint(misfits.join("\n")).into());
                }
            }
        }
        Ok(())
    }
}
