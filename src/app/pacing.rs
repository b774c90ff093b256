//! Text that is typed ahead of the window waits until the keys before it have moved the focus.
//!
//! egui hands all of a frame's text to the box that has the focus as the frame starts. On a slow frame,
//! `Might` Enter `Grace` would then land in one box.

use std::collections::VecDeque;

use egui::{Event, Key};

/// How many frames a move of the focus takes: one to carry out what was asked, and one to draw the new box.
const SETTLING: u8 = 2;

#[derive(Default)]
pub struct Pacing {
    waiting: VecDeque<Event>,
    unsettled: u8,
}

impl Pacing {
    /// Leaves in `events` those that are due. True if some are held back, and so another frame is needed.
    pub fn pace(&mut self, events: &mut Vec<Event>) -> bool {
        self.waiting.extend(events.drain(..));
        let is_settled = self.unsettled == 0;
        self.unsettled = self.unsettled.saturating_sub(1);

        let due = match (self.waiting.iter().rposition(needs_focus), self.waiting.iter().position(moves_focus)) {
            (Some(_), _) if !is_settled => 0,
            (Some(typed), Some(turn)) if turn < typed => turn + 1,
            _ => self.waiting.len(),
        };
        events.extend(self.waiting.drain(..due));
        if events.iter().any(moves_focus) {
            self.unsettled = SETTLING;
        }
        !self.waiting.is_empty()
    }
}

/// A key that is held down is not held back, lest the window fall behind it.
fn needs_focus(event: &Event) -> bool {
    matches!(
        event,
        Event::Text(_) | Event::Paste(_) | Event::Key { key: Key::Enter | Key::Tab, pressed: true, repeat: false, .. }
    )
}

fn moves_focus(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { key: Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown, pressed: true, .. }
            | Event::PointerButton { pressed: false, .. }
    )
}
