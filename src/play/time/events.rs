//! Running the actions that listen for what happens.

use super::{Listener, Signal, Values};
use crate::{
    engine::Name,
    formula::{RowId, Value},
    play::{
        Action,
        halt::{Flow, Halt},
        run::Run,
        step::{OTHER, ROW, Slot},
    },
};

impl Run<'_> {
    /// Says whether it was cancelled. The sender need not be there any more.
    pub(in crate::play) fn send(
        &mut self,
        event: &Name,
        sender: &Value,
        receiver: usize,
        values: &mut Values,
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
            if self.as_actor(actor, |run| run.hear(listener.action, None, other, values))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells this sheet's own actions of something, perhaps about a row. Says whether one cancelled it.
    pub(super) fn announce(&mut self, signal: &Signal, about: Option<RowId>, given: &[(Slot, Value)]) -> Flow<bool> {
        for listener in self.actions().time.listeners(signal) {
            if self.hear(listener.action, about, given, &mut Values::new())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs an action on each row that it is for. The rows are those of now, after the listeners before it.
    pub(super) fn hear(
        &mut self,
        action: usize,
        about: Option<RowId>,
        given: &[(Slot, Value)],
        values: &mut Values,
    ) -> Flow<bool> {
        let action = &self.actions().all[action];
        let Some(list) = action.list else { return self.hear_on(action, about, about, given, values) };
        let rows = match about {
            Some(row) if self.state().row_place(row).field == list => Value::Row(row),
            _ => self.state().active_rows(list)?,
        };
        for row in rows.items().iter().filter_map(Value::as_row) {
            let is_meant = action.is_for(self.state(), row) && self.state().is_present(row);
            if is_meant && self.hear_on(action, Some(row), about, given, values)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn hear_on(
        &mut self,
        action: &Action,
        row: Option<RowId>,
        about: Option<RowId>,
        given: &[(Slot, Value)],
        values: &mut Values,
    ) -> Flow<bool> {
        let (state, own_row) = (self.state(), row.filter(|_| action.list.is_some()));
        let mut frame = action.frame(state, row.map(|row| state.row_place(row)), given, values);
        about.iter().for_each(|row| frame.bindings.put(ROW, Value::Row(*row)));
        if !self.holds(&frame)? {
            return Ok(false);
        }
        let is_cancelled = match self.perform(&mut frame, values) {
            Err(Halt::Cancelled) => true,
            done => done.map(|()| false)?,
        };
        // An effect that has spent its last charge hears no more.
        own_row.map_or(Ok(false), |row| self.expire_if_spent(row))?;
        Ok(is_cancelled)
    }
}
