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
    /// That of the state which `undo` leads to.
    edits_seen: usize,
}

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    log: Vec<Change>,
    last_serial: u64,
    saved_serial: u64,
    /// How many of the edits that others made to its files the state has taken in.
    edits_seen: usize,
    /// The way back from those taken in since the last step, to the state that the steps fit, and what that had seen.
    reloaded: Option<(Undo, usize)>,
}

impl History {
    pub fn having_seen(edits_seen: usize) -> Self {
        Self { edits_seen, ..Self::default() }
    }

    pub fn record(&mut self, description: String, undo: Undo) {
        self.note(description.clone());
        self.last_serial += 1;
        self.undone.clear();
        let (mut whole, edits_seen) = self.reloaded.take().unwrap_or((Undo::default(), self.edits_seen));
        whole.append(undo);
        self.done.push(Step { serial: self.last_serial, description, undo: whole, edits_seen });
    }

    /// Makes one step of the last two, if they are called the same and no save lies between them.
    pub fn join_last(&mut self) {
        let [.., former, last] = &mut self.done[..] else { return };
        if former.description == last.description && former.serial != self.saved_serial {
            former.undo.append(std::mem::take(&mut last.undo));
            former.serial = last.serial;
            self.done.pop();
            self.log.pop();
        }
    }

    /// Notes a swap to a state that has seen more edits. It is no step, and cannot be undone by itself.
    pub fn take_in(&mut self, undo: Undo, edits_seen: usize) {
        self.reloaded.get_or_insert((undo, self.edits_seen));
        self.edits_seen = edits_seen;
    }

    pub fn edits_seen(&self) -> usize {
        self.edits_seen
    }

    /// Makes it a part of the last step, unless there is none or the sheet was saved after it.
    pub fn prolong(&mut self, description: &str, undo: Undo) {
        match self.done.last_mut().filter(|step| step.serial != self.saved_serial) {
            Some(step) => {
                // `undo` fits the reloaded state, so the way back from that goes first.
                if let Some((back, _)) = self.reloaded.take() {
                    step.undo.append(back);
                }
                step.undo.append(undo);
                self.undone.clear();
            }
            None => self.record(description.to_owned(), undo),
        }
    }

    pub fn undo(&mut self, state: &mut State) -> Option<String> {
        let step = self.done.pop()?;
        let step = self.turn(step, state, "Undo");
        self.undone.push(step);
        self.next_redo().map(str::to_owned)
    }

    pub fn redo(&mut self, state: &mut State) -> Option<String> {
        let step = self.undone.pop()?;
        let step = self.turn(step, state, "Redo");
        self.done.push(step);
        self.next_undo().map(str::to_owned)
    }

    /// Takes a step back, and returns its opposite.
    fn turn(&mut self, step: Step, state: &mut State, verb: &str) -> Step {
        if let Some((undo, edits_seen)) = self.reloaded.take() {
            state.revert(undo);
            self.edits_seen = edits_seen;
        }
        self.note(format!("{verb}: {}", step.description));
        let edits_seen = std::mem::replace(&mut self.edits_seen, step.edits_seen);
        Step { undo: state.revert(step.undo), edits_seen, ..step }
    }

    pub fn note(&mut self, text: String) {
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

    /// No state that undo can reach has been saved.
    pub fn mark_unsaved(&mut self) {
        self.saved_serial = u64::MAX;
    }

    pub fn is_at_save(&self) -> bool {
        self.saved_serial == self.serial()
    }
}
