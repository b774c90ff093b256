//! What a run reads and changes on its sheets, what it logs, and taking that back.

use smallvec::SmallVec;

use super::{
    Actions, Entry, Message,
    halt::{Flow, Halt},
    run::Run,
    troupe::introduce,
};
use crate::{
    engine::{Company, Edit, Place, Prop, State},
    formula::{BinaryOp, RowId, Value},
    model::{Agenda, Channel},
};

impl<'a> Run<'a> {
    #[inline]
    pub(super) fn company(&self) -> Company<'_> {
        Company { actors: self.actors, me: self.me }
    }

    #[inline]
    pub(super) fn state(&self) -> &State {
        &self.actors[self.me].state
    }

    #[inline]
    pub(super) fn actions(&self) -> &'a Actions {
        self.scripts[self.me]
    }

    pub(super) fn name(&self) -> &str {
        &self.actors[self.me].name
    }

    #[inline]
    pub(super) fn as_actor<T>(&mut self, actor: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.me, actor);
        let result = work(self);
        self.me = before;
        result
    }

    #[inline]
    pub(super) fn introduce(&mut self) {
        if self.is_linked {
            introduce(self.actors, self.told);
        }
    }

    /// Makes an edit, and returns the row that it added.
    pub(super) fn edit(&mut self, edit: Edit) -> Flow<Option<RowId>> {
        let undo = &mut self.undo[self.me];
        let before = undo.len();
        self.actors[self.me].state.apply_onto(edit, self.anyway, undo)?;
        Ok(undo.added_since(before))
    }

    /// Sets a cell: a plain number by the short way.
    #[inline]
    pub(super) fn put(&mut self, place: Place, prop: Prop, value: Value) -> Flow {
        if let (Prop::Value, Value::Number(number)) = (prop, &value)
            && self.actors[self.me].state.put_number(place, *number, self.anyway, &mut self.undo[self.me])
        {
            return Ok(());
        }
        self.edit(Edit::Set { place, prop, value }).map(drop)
    }

    /// Adds to a cell, likewise.
    #[inline]
    pub(super) fn change(&mut self, place: Place, prop: Prop, amount: &Value) -> Flow {
        if let (Prop::Value, Value::Number(amount)) = (prop, amount)
            && self.actors[self.me].state.add_number(place, *amount, self.anyway, &mut self.undo[self.me])
        {
            return Ok(());
        }
        let value = BinaryOp::Add.apply(self.state().changeable(place, prop).checked()?, amount.clone())?;
        self.put(place, prop, value)
    }

    pub(super) fn change_agenda(&mut self, change: impl FnOnce(&mut Agenda)) {
        self.actors[self.me].state.change_agenda(&mut self.undo[self.me], change);
    }

    pub(super) fn note(&mut self, message: Message) {
        let (time, actor) = (self.time, &self.actors[self.me].name);
        if let Some(log) = &mut self.log {
            self.bulk += message.bulk();
            log.push(Entry { time, actor: actor.clone(), message });
        }
    }

    pub(super) fn logged(&self) -> usize {
        self.log.as_ref().map_or(0, |log| log.len())
    }

    /// Says what has happened, if anyone will read it.
    pub(super) fn narrate(&mut self, words: impl FnOnce(&Self) -> String) {
        if self.log.is_some() {
            self.note(Message::Said(Channel::Output, words(self)));
        }
    }

    /// Takes back all that came after each actor's undoing had these lengths.
    pub(super) fn take_back(&mut self, lengths: impl IntoIterator<Item = usize>) {
        for ((actor, undo), length) in self.actors.iter_mut().zip(self.undo.iter_mut()).zip(lengths) {
            actor.state.revert(undo.since(length));
        }
    }

    /// While time passes, work that stops is taken back and comes to nothing, but refuses nothing else.
    pub(super) fn excusing<T>(&mut self, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let mut lengths = SmallVec::<[usize; 4]>::new();
        self.undo.iter().for_each(|undo| lengths.push(undo.len()));
        let logged = self.logged();
        match work(self) {
            Err(Halt::Stopped(reason)) if self.is_in_time => {
                self.take_back(lengths);
                self.log.iter_mut().for_each(|log| log.truncate(logged));
                self.narrate(|_| reason);
                Ok(None)
            }
            Err(Halt::Cancelled) => Ok(None),
            result => result.map(Some),
        }
    }
}
