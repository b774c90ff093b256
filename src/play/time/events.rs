//! Running the actions that listen for what happens.

use smallvec::SmallVec;

use super::{Listener, Moment, Signal, Values};
use crate::{
    engine::{Name, State},
    formula::{RowId, Value},
    play::{
        Action,
        halt::{Flow, Halt},
        run::{Frame, Run},
        step::{FIRST_TAKEN, OTHER, ROW, Slot, TODAY, WAS},
    },
};

/// The values of an event, in the slots that an action has for them. Its listeners borrow these in turn.
#[derive(Clone, Default)]
pub struct Cargo<'a> {
    names: &'a [Name],
    slots: Vec<Value>,
}

impl<'a> Cargo<'a> {
    /// It is whole once a value has been pushed for each name.
    pub fn new(names: &'a [Name]) -> Self {
        let mut slots = Vec::with_capacity(FIRST_TAKEN + names.len() + 2);
        slots.extend([const { Value::Blank }; FIRST_TAKEN]);
        Self { names, slots }
    }

    pub fn push(&mut self, value: Value) {
        self.slots.push(value);
    }

    pub fn get(&self, index: usize) -> &Value {
        &self.slots[FIRST_TAKEN + index]
    }

    /// Whether an action takes just these values, in this order, as most do.
    #[inline]
    fn suits(&self, takes: &Values) -> bool {
        takes.len() == self.names.len() && takes.iter().zip(self.names).all(|((taken, _), name)| taken == name)
    }

    /// The slots of an action that takes others.
    fn slots_for(&self, takes: &Values) -> Vec<Value> {
        let value = |(name, default): &(Name, Value)| {
            self.names.iter().position(|known| known == name).map_or(default, |index| self.get(index)).clone()
        };
        [const { Value::Blank }; FIRST_TAKEN].into_iter().chain(takes.iter().map(value)).collect()
    }

    /// Takes back what an action's steps have made of the values.
    fn restock(&mut self, state: &State, mut frame: Frame, suits: bool) {
        if suits {
            self.slots = frame.bindings.values;
            self.slots.truncate(FIRST_TAKEN + self.names.len());
            self.slots.iter_mut().take(TODAY + 1).skip(WAS).for_each(|slot| *slot = Value::Blank);
        } else {
            for (index, name) in self.names.iter().enumerate() {
                if let Some(taken) = frame.action.takes.iter().position(|(known, _)| known == name) {
                    self.slots[FIRST_TAKEN + index] = frame.bindings.take(FIRST_TAKEN + taken);
                }
            }
        }
        for value in self.slots.iter_mut().skip(FIRST_TAKEN).filter(|it| matches!(it, Value::Row(_) | Value::List(_))) {
            *value = state.portable(std::mem::take(value));
        }
    }
}

impl Run<'_> {
    /// Says whether it was cancelled. The sender need not be there any more.
    pub(in crate::play) fn send(
        &mut self,
        event: &Name,
        sender: &Value,
        receiver: usize,
        cargo: &mut Cargo,
    ) -> Flow<bool> {
        let (from, scripts) = (self.company().find(sender)?, self.scripts);
        let sent = from.map_or(&[][..], |from| scripts[from].time.listeners(&Signal::Sent(event.clone())));
        let received = scripts[receiver].time.listeners(&Signal::Received(event.clone()));
        let (to_receiver, to_sender) = ([(OTHER, self.company().name(receiver))], [(OTHER, sender.clone())]);
        // Both are in order already. Of equals, the sender's go first.
        let (mut sent, mut received) = (sent.iter().peekable(), received.iter().peekable());
        loop {
            let is_first = |own: &&Listener| received.peek().is_none_or(|theirs| own.order <= theirs.order);
            let (listener, actor, other) = match (sent.next_if(is_first), from) {
                (Some(listener), Some(from)) => (listener, from, &to_receiver),
                _ if let Some(listener) = received.next() => (listener, receiver, &to_sender),
                _ => break,
            };
            if self.as_actor(actor, |run| run.hear(listener.action, None, other, cargo))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells this sheet's own actions of something, perhaps about a row. Says whether one cancelled it.
    pub(super) fn announce(&mut self, signal: &Signal, about: Option<RowId>, given: &[(Slot, Value)]) -> Flow<bool> {
        let mut cargo = Cargo::default();
        for listener in self.actions().time.listeners(signal) {
            let mut hear = |run: &mut Self| run.hear(listener.action, about, given, &mut cargo);
            // What time brings about happens whether or not one of its actions stops.
            let is_apart = matches!(signal, Signal::Timeout(_) | Signal::OfRow(Moment::Expire, _));
            let is_cancelled = if is_apart { self.excusing(hear)? == Some(true) } else { hear(self)? };
            if is_cancelled {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs an action on each row that it is for. The rows are those of now, after the listeners before it.
    #[inline]
    pub(super) fn hear(
        &mut self,
        action: usize,
        about: Option<RowId>,
        given: &[(Slot, Value)],
        cargo: &mut Cargo,
    ) -> Flow<bool> {
        let (action, state) = (&self.actions().all[action], self.state());
        match (action.list, about) {
            (None, _) => self.hear_on(action, about, about, given, cargo),
            (Some(list), Some(row)) if state.row_place(row).field == list => {
                let is_meant = action.is_for(state, row) && state.is_present(row);
                Ok(is_meant && self.hear_on(action, about, about, given, cargo)?)
            }
            (Some(list), _) => {
                let mut rows = SmallVec::<[RowId; 8]>::new();
                state.visit_active_rows(list, |row| {
                    if action.is_for(state, row) {
                        rows.push(row);
                    }
                })?;
                for &row in &rows {
                    if self.state().is_present(row) && self.hear_on(action, Some(row), about, given, cargo)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    #[inline(never)]
    fn hear_on(
        &mut self,
        action: &Action,
        row: Option<RowId>,
        about: Option<RowId>,
        given: &[(Slot, Value)],
        cargo: &mut Cargo,
    ) -> Flow<bool> {
        let (state, suits) = (self.state(), cargo.suits(&action.takes));
        let slots = if suits { std::mem::take(&mut cargo.slots) } else { cargo.slots_for(&action.takes) };
        let bindings = action.bindings_in(slots, state, row.map(|row| state.row_place(row)));
        let mut frame = Frame { action, bindings };
        given.iter().for_each(|(slot, value)| frame.bindings.put(*slot, value.clone()));
        about.iter().for_each(|row| frame.bindings.put(ROW, Value::Row(*row)));
        if !self.holds(&frame)? {
            if suits {
                cargo.slots = frame.bindings.values;
            }
            return Ok(false);
        }
        let is_cancelled = match self.perform(&mut frame) {
            Err(Halt::Cancelled) => true,
            done => done.map(|()| false)?,
        };
        cargo.restock(self.state(), frame, suits);
        // An effect that has spent its last charge hears no more.
        row.filter(|_| action.list.is_some()).map_or(Ok(false), |row| self.expire_if_spent(row))?;
        Ok(is_cancelled)
    }
}
