//! Several open sheets that act on each other, each with its own history.

use super::{Document, describe::Pending};
use crate::{
    engine::{Refusal, State, Undo},
    play::{Attempt, Progress, Request, Troupe},
};

/// A document with its name as an actor.
pub(crate) type Seat<'a> = (String, &'a mut Document);

impl Document {
    /// A blank sheet of the same template, which shares all that was compiled of it.
    pub fn blank_copy(&self) -> Self {
        Self {
            state: self.state.blank_copy(),
            actions: self.actions.clone(),
            history: super::History::having_seen(self.folders.edit_count()),
            path: None,
            stamp: None,
            folder: self.folder.clone(),
            folders: self.folders.clone(),
            broken: None,
            clashes: Vec::new(),
            is_design: false,
            reach: self.reach.clone(),
            extras: Default::default(),
            load_problems: Vec::new(),
            misfits: None,
        }
    }

    /// Before its first edit: takes up what is compiled for another, if their templates are the same to the letter.
    pub fn share_program(&mut self, others: &[Self]) {
        let is_alike = |other: &&Self| {
            let [own, theirs] =
                [&*self, *other].map(|it| it.state.program().template.layers.iter().map(|layer| &layer.files));
            own.eq(theirs)
        };
        let Some(other) = others.iter().find(is_alike) else { return };
        let (program, content, media) = (other.state.program().clone(), self.state.content(), self.state.used_media());
        (self.state, self.actions) = (State::new(program, content, media, &mut Vec::new()), other.actions.clone());
        self.read_links();
    }

    /// Lends the sheets to a troupe, in their order, to be read or to meet and part.
    pub fn gather<T>(seats: &mut [Seat], work: impl FnOnce(&mut Troupe) -> T) -> T {
        Self::lend(seats, work).0
    }

    fn lend<T>(seats: &mut [Seat], work: impl FnOnce(&mut Troupe) -> T) -> (T, Vec<Undo>) {
        let mut troupe = Troupe::default();
        for (name, document) in seats.iter_mut() {
            troupe.join(name, std::mem::take(&mut document.state), document.actions.clone());
        }
        troupe.introduce();
        let result = work(&mut troupe);
        let give_back = |((state, undo), (_, document)): ((State, Undo), &mut Seat)| {
            document.state = state;
            undo
        };
        (result, troupe.disband().zip(seats).map(give_back).collect())
    }

    /// Takes the row that stands for an actor out of its list of the others.
    pub fn part_from(&mut self, name: &str) {
        self.actions.others().into_iter().for_each(|list| self.state.part(list, name));
    }

    /// [`Self::attempt`] by one of several. It is one step in the history of each sheet that it changes.
    pub fn attempt_among(seats: &mut [Seat], actor: usize, attempt: &Attempt) -> Result<Progress, Refusal> {
        seats.iter().try_for_each(|(_, document)| document.check_unlocked())?;
        let mut of_edit = match &attempt.request {
            Request::Edit(edit) => Some(Pending::before(&seats[actor].1.state, edit)),
            _ => None,
        };
        let (progress, undos) = Self::lend(seats, |troupe| attempt.make_among(troupe, actor));
        let (Ok(Progress::Done(done)), false) = (&progress, attempt.is_rehearsal) else { return progress };
        let by = seats[actor].0.clone();
        for (index, ((_, document), undo)) in seats.iter_mut().zip(undos).enumerate() {
            match of_edit.take_if(|_| index == actor) {
                Some(description) => document.record(description, undo, done.added),
                None if index == actor => document.record(Pending::Whole(done.title.clone()), undo, done.added),
                None => document.record(Pending::Whole(format!("{by}: {}", done.title)), undo, None),
            }
        }
        progress
    }
}
