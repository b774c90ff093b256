//! A copy of the sheet on which edits are tried, and kept only if they add no complaint.

use crate::{
    engine::{Complaint, ComplaintKind, Edit, Place, Prop, Refusal, State, Undo},
    formula::RowId,
};

/// Whether a complaint may be let in for the moment, in the hope that a later step settles it.
#[derive(Clone, Copy, PartialEq)]
pub enum Nerve {
    Hopeful,
    Cautious,
}

/// What a hopeful draft lets an edit bring. Neither a tracker that is over nor an unmet prerequisite ever passes.
#[derive(Clone, Copy, PartialEq)]
pub enum Leeway {
    /// Required fields that are blank.
    Blanks,
    /// Those, and a `.problem` of a field that was not itself filled: a class may bring "points are unspent".
    Elsewhere,
}

pub struct Move {
    pub edit: Edit,
    undo: Undo,
}

impl Move {
    pub fn added_row(&self) -> Option<RowId> {
        self.undo.added_row()
    }

    fn place(&self) -> Option<Place> {
        match self.edit {
            Edit::Set { place, .. } | Edit::Choose { holder: place, .. } => Some(place),
            _ => None,
        }
    }
}

pub struct Draft {
    pub state: State,
    pub moves: Vec<Move>,
    /// As they stood when edits were last kept.
    pub complaints: Vec<Complaint>,
    nerve: Nerve,
}

impl Draft {
    pub fn new(state: &State, nerve: Nerve) -> Self {
        Self { state: state.clone(), moves: Vec::new(), complaints: state.complaints(), nerve }
    }

    /// Makes an edit on trial. It stays until [`Self::keep`] or [`Self::take_back`] decides.
    pub fn apply(&mut self, edit: Edit) -> Result<&Move, Refusal> {
        // Enforced trackers are judged with all the others, once the edits that belong together are made.
        let undo = self.state.apply(Edit::Anyway(edit.clone().into()))?;
        Ok(self.moves.push_mut(Move { edit, undo }))
    }

    /// Keeps the moves from `mark` on if they add no complaint, and else takes them back.
    pub fn keep(&mut self, mark: usize, leeway: Leeway) -> bool {
        let now = self.state.complaints();
        let is_filled = |place| self.moves[mark..].iter().any(|made| made.place() == Some(place));
        let is_let_in = |complaint: &Complaint| match complaint.kind {
            _ if self.nerve == Nerve::Cautious => false,
            ComplaintKind::Missing => true,
            ComplaintKind::Problem => leeway == Leeway::Elsewhere && !is_filled(complaint.place),
            ComplaintKind::Over(_) | ComplaintKind::Unmet => false,
        };
        let fits = now.iter().all(|complaint| is_known(complaint, &self.complaints) || is_let_in(complaint));
        if fits {
            self.complaints = now;
        } else {
            self.take_back(mark);
        }
        fits
    }

    pub fn take_back(&mut self, mark: usize) {
        for made in self.moves.drain(mark..).rev() {
            self.state.revert(made.undo);
        }
    }

    /// Whether it was this draft that typed what the place holds.
    pub fn has_filled(&self, place: Place) -> bool {
        self.moves.iter().any(|made| made.place() == Some(place))
    }

    pub fn has_added(&self, row: RowId) -> bool {
        let mut around = std::iter::successors(Some(row), |&row| self.state.row(row).parent);
        around.any(|row| self.moves.iter().any(|made| made.added_row() == Some(row)))
    }

    pub fn added_since(&self, before: &[Complaint]) -> usize {
        self.complaints.iter().filter(|complaint| !is_known(complaint, before)).count()
    }

    /// Its complaints and open choices, in words.
    pub fn unfinished(&self) -> Vec<String> {
        let path = |place| self.state.path(place, Prop::Value);
        let complaints = self.complaints.iter().map(|it| format!("{}: {}", path(it.place), it.message));
        let open = self.state.choices().into_iter().filter(|choice| !choice.is_complete());
        complaints.chain(open.map(|choice| format!("{}.{}: still to choose", path(choice.holder), choice.id))).collect()
    }

    /// All the moves as one edit of the sheet that this is a copy of.
    ///
    /// Rows that were tried and taken back have used up handles here. So the moves are made again on a fresh copy,
    /// which hands out the same handles as the original will.
    pub fn edit_for(&self, original: &State) -> Edit {
        let mut fresh = original.clone();
        let replay = |made: &Move| {
            let mut edit = made.edit.clone();
            if let Edit::Set { place, .. } | Edit::Choose { holder: place, .. } = &mut edit
                && let Some(row) = place.row.map(|row| self.state.row(row))
            {
                place.row = Some(fresh.find_row(row.list, row.id).expect("the same edits bring the same rows"));
            }
            fresh.apply(Edit::Anyway(edit.clone().into())).expect("the draft took the same edit in the same state");
            edit
        };
        Edit::Batch(self.moves.iter().map(replay).collect())
    }
}

/// Whether the sheet had this complaint already, and no milder. A `.problem` may change its words as it is mended.
fn is_known(complaint: &Complaint, known: &[Complaint]) -> bool {
    known.iter().filter(|old| old.place == complaint.place).any(|old| match (old.kind, complaint.kind) {
        (ComplaintKind::Over(was), ComplaintKind::Over(by)) => by <= was,
        (ComplaintKind::Unmet, ComplaintKind::Unmet) => old.message == complaint.message,
        (was, kind) => was == kind,
    })
}
