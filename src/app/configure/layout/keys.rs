//! The keys of the layout editor.

use egui::{Event, FocusDirection, Key, Modifiers, Ui};

use super::{LayoutEditor, arrange::Side, tool::Tool};
use crate::{engine::State, layout::Frame};

/// How far an arrow goes with Shift.
const STRIDE: f32 = 10.0;
const ARROWS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown];

impl LayoutEditor {
    pub(super) fn keys(&mut self, ui: &Ui, state: &State, frame: &Frame) {
        // One change a frame, since the next must start from its result.
        let events = ui.input(|input| input.events.clone());
        for (index, event) in events.iter().enumerate() {
            match (event, self.meaning(event)) {
                (Event::Paste(text), _) => self.paste(state, frame, text),
                (_, Some(tool)) => self.run(ui.ctx(), state, frame, tool),
                _ => continue,
            }
            ui.input_mut(|input| input.events.remove(index));
            ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
            return;
        }
    }

    fn meaning(&self, event: &Event) -> Option<Tool> {
        let (key, held) = match event {
            Event::Copy => return Some(Tool::Copy),
            Event::Cut => return Some(Tool::Cut),
            Event::Key { key, pressed: true, modifiers, .. } => (*key, *modifiers),
            _ => return None,
        };
        let is_bound =
            |tool: &Tool| tool.keys().is_some_and(|keys| keys.logical_key == key && held.matches_exact(keys.modifiers));
        let tools = Tool::SELECTING.into_iter().chain(Tool::EDITING).chain(Tool::GROUPING).chain(Tool::ADDING);
        // The system tells of the clipboard's keys by events of their own.
        let bound = tools.filter(|tool| !matches!(tool, Tool::Cut | Tool::Copy | Tool::Paste)).find(is_bound);
        let side = ARROWS.into_iter().zip(Side::ALL).find(|(arrow, _)| *arrow == key).map(|(_, side)| side);
        let by = if held.shift { STRIDE } else { 1.0 };
        let tool = bound.or(match (key, side) {
            (Key::Escape, _) => Some(Tool::SelectOuter),
            (Key::Backspace, _) if held == Modifiers::NONE => Some(Tool::Remove),
            (_, Some(side)) if held.command => Some(Tool::Stretch(side, by)),
            (_, Some(side)) if self.allows(Tool::Nudge(side, by)) => Some(Tool::Nudge(side, by)),
            (_, Some(side)) => Some(Tool::Reorder(side.is_far())),
            _ => None,
        });
        tool.filter(|tool| self.allows(*tool))
    }
}
