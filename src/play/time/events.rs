//! Running the actions that listen for what happens.

use smallvec::SmallVec;

use super::{Signal, Values};
use crate::{
    engine::Name,
    formula::{RowId, Value},
    play::{
        Action,
        run::{Flow, Halt, Run},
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
        let parties = [
            (self.company().find(sender)?, Signal::Sent(event.clone()), self.company().name(receiver)),
            (Some(receiver), Signal::Received(event.clone()), sender.clone()),
        ];
        let mut hearers = SmallVec::<[_; 12]>::new();
        for (actor, signal, other) in &parties {
            let Some(actor) = *actor else { continue };
            hearers.extend(self.scripts[actor].time.listeners(signal).iter().map(|listener| (*listener, actor, other)));
        }
        hearers.sort_by_key(|(listener, ..)| listener.order);
        for (listener, actor, other) in hearers {
            if self.as_actor(actor, |run| run.hear(listener.action, None, &[(OTHER, other.clone())], values))? {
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
        match action.list {
            None => self.hear_on(action, about, about, given, values),
            Some(list) if about.is_some_and(|row| self.state().row_place(row).field == list) => {
                self.hear_on(action, about, about, given, values)
            }
            Some(list) => {
                for row in self.state().active_rows(list)?.items() {
                    if self.hear_on(action, row.as_row(), about, given, values)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    fn hear_on(
        &mut self,
        action: &Action,
        row: Option<RowId>,
        about: Option<RowId>,
        given: &[(Slot, Value)],
        values: &mut Values,
    ) -> Flow<bool> {
        let (state, own_row) = (self.state(), row.filter(|_| action.list.is_some()));
        if own_row.is_some_and(|row| !action.is_for(state, row) || !state.is_present(row)) {
            return Ok(false);
        }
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
