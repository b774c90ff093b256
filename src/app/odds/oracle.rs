//! Works odds out without holding the window up: small ones at once, the rest on another thread.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use egui::{Context, Id};

use super::summary::Summary;
use crate::{
    engine::STACK,
    formula::{Fault, Outcome, Value, dice::Odds},
};

/// The steps of work that fit in a frame.
const QUICK: u64 = 1_000_000;
const MOST_KNOWN: usize = 32;

pub type Reckoned = Arc<Outcome<Summary>>;

#[derive(Clone, Default)]
struct Oracle(Arc<Mutex<Memory>>);

#[derive(Default)]
struct Memory {
    known: VecDeque<(Value, Reckoned)>,
    /// The one formula that a thread is working on.
    busy_with: Option<Value>,
}

impl Oracle {
    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Memory {
    fn learn(&mut self, formula: &Value, odds: Outcome<Summary>) -> Reckoned {
        let reckoned = Arc::new(odds);
        self.known.truncate(MOST_KNOWN);
        self.known.push_front((formula.clone(), reckoned.clone()));
        reckoned
    }
}

/// `None` while the answer is on its way; the window is redrawn when it has come.
pub fn reckon(ctx: &Context, formula: &Value) -> Option<Reckoned> {
    let oracle = ctx.data_mut(|data| data.get_temp_mut_or_default::<Oracle>(Id::unique("odds")).clone());
    let mut memory = oracle.memory();
    if let Some((_, reckoned)) = memory.known.iter().find(|(known, _)| known == formula) {
        return Some(reckoned.clone());
    }
    if memory.busy_with.as_ref() == Some(formula) {
        return None;
    }
    if let Ok(odds) = Odds::within(formula, QUICK) {
        return Some(memory.learn(formula, Ok(Summary::new(odds))));
    }
    if memory.busy_with.is_some() {
        return None;
    }
    let (ctx, shared, own) = (ctx.clone(), oracle.clone(), formula.clone());
    let work = move || {
        let odds = Odds::of(&own).map(Summary::new);
        let mut memory = shared.memory();
        memory.learn(&own, odds);
        memory.busy_with = None;
        ctx.request_repaint();
    };
    match thread::Builder::new().stack_size(STACK).spawn(work) {
        Ok(_) => memory.busy_with = Some(formula.clone()),
        Err(error) => {
            return Some(memory.learn(formula, Err(Fault::new(format!("the odds cannot be worked out: {error}")))));
        }
    }
    None
}
