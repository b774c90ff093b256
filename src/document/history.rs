//! Undo, redo, the change log, and whether the sheet is as it was saved.

use jiff::Timestamp;

use crate::engine::{State, Undo};

/// A line of the change log.
#[derive(Clone, Debug)]
pub struct Change {
    pub at: Timestamp,
    pub text: String,
}

struct Step {
    /// Names the state that the step leads to; the state as opened is 0.
    serial: u64,
    description: String,
    undo: Undo,
}

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    log: Vec<Change>,
    last_serial: u64,
    saved_serial: u64,
}

impl History {
    pub fn record(&mut self, description: String, undo: Undo) {
        self.note(description.clone());
        self.last_serial += 1;
        self.undone.clear();
        self.done.push(Step { serial: self.last_serial, description, undo });
    }

    pub fn undo(&mut self, state: &mut State) -> Option<String> {
        let description = Self::turn(&mut self.done, &mut self.undone, state)?;
        self.note(format!("Undo: {description}"));
        Some(description)
    }

    pub fn redo(&mut self, state: &mut State) -> Option<String> {
        let description = Self::turn(&mut self.undone, &mut self.done, state)?;
        self.note(format!("Redo: {description}"));
        Some(description)
    }

    fn turn(from: &mut Vec<Step>, to: &mut Vec<Step>, state: &mut State) -> Option<String> {
        let Step { serial, description, undo } = from.pop()?;
        to.push(Step { serial, description: description.clone(), undo: state.revert(undo) });
        Some(description)
    }

    fn note(&mut self, text: String) {
        self.log.push(Change { at: Timestamp::now(), text });
    }

    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| &*step.description)
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| &*step.description)
    }

    pub fn log(&self) -> &[Change] {
        &self.log
    }

    fn serial(&self) -> u64 {
        self.done.last().map_or(0, |step| step.serial)
    }

    pub fn mark_saved(&mut self) {
        self.saved_serial = self.serial();
    }

    pub fn is_at_save(&self) -> bool {
        self.saved_serial == self.serial()
    }
}
