//! What is typed or clicked ahead of the window waits until what came before it has moved the focus.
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
    /// The last key pressed, until one is let go.
    held: Option<Key>,
}

impl Pacing {
    /// Leaves in `events` those that are due. True if some are held back, and so another frame is needed.
    pub fn pace(&mut self, events: &mut Vec<Event>) -> bool {
        for mut event in events.drain(..) {
            // Keys arrive unmarked; egui tells the repeats only later.
            if let Event::Key { key, pressed, repeat, .. } = &mut event {
                *repeat = std::mem::replace(&mut self.held, pressed.then_some(*key)) == Some(*key) && *pressed;
            }
            self.waiting.push_back(event);
        }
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
    match event {
        Event::Key { repeat, .. } => !repeat && moves_focus(event),
        _ => matches!(event, Event::Text(_) | Event::Paste(_) | Event::PointerButton { pressed: true, .. }),
    }
}

fn moves_focus(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed: true, modifiers, .. } => {
            matches!(key, Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown) || modifiers.command
        }
        _ => matches!(event, Event::PointerButton { pressed: false, .. }),
    }
}

#[cfg(test)]
mod tests {
    use egui::Modifiers;

    use super::*;

    #[test]
    fn text_waits_for_a_shortcut_and_a_held_key_does_not() {
        let key = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let frames = |mut events: Vec<Event>| {
            let (mut pacing, mut counts) = (Pacing::default(), Vec::new());
            while pacing.pace(&mut events) {
                counts.push(std::mem::take(&mut events).len());
            }
            [counts, vec![events.len()]].concat()
        };
        let text = || Event::Text("a".into());
        assert_eq!(frames(vec![text(), key(Key::K, Modifiers::COMMAND), text(), text()]), [2, 0, 0, 2]);
        assert_eq!(frames(vec![key(Key::ArrowDown, Modifiers::NONE); 5]), [5]);
    }
}
