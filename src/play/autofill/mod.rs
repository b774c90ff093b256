//! Filling a sheet's blanks at random, as its template's guidance says.
//!
//! Everything is tried on a copy of the sheet, and taken back if it adds a complaint. The sheet itself changes
//! only when the caller applies the one edit of the [`Proposal`].

mod draft;
mod filler;
mod guidance;
mod picks;
mod preview;
mod rows;
mod values;

use draft::{Draft, Nerve};
use filler::Filler;
use guidance::Guidance;
pub(crate) use preview::PreviewLine;
use rand::Rng;

use crate::{
    engine::{Complaint, ComplaintKind, Edit, State},
    model::Diagnostic,
};

/// How often a fill that ends badly is started again.
const MOST_ATTEMPTS: usize = 20;

#[derive(Clone, Debug)]
pub struct Proposal {
    /// Empty if there was nothing to fill.
    pub lines: Vec<PreviewLine>,
    /// It fits the sheet that it was made for until the next edit, even a refused one.
    pub edit: Edit,
    /// The open choices, complaints and errors that the filled sheet would still have.
    pub left: Vec<String>,
    /// The faults in the guidance.
    pub problems: Vec<Diagnostic>,
}

impl Proposal {
    pub fn new(state: &State, rng: &mut dyn Rng) -> Self {
        let mut problems = Vec::new();
        let guidance = Guidance::read(state.program(), &mut problems);
        // Asked before any copy is made, so that the copies start with these cells worked out.
        let (complaints, faults) = (state.complaints(), state.faults());
        let mut attempt = |nerve| {
            let mut filler = Filler { draft: Draft::new(state, nerve), rng, problems: &mut problems };
            filler.follow(&guidance);
            let draft = filler.draft;
            let new_faults = draft.state.faults().into_iter().filter(|fault| !faults.contains(fault));
            let new_faults: Vec<_> = new_faults.map(|fault| fault.to_string()).collect();
            let harm = draft.added_since(&complaints) + new_faults.len();
            Ending { harm, left: [draft.unfinished(), new_faults].concat(), draft }
        };
        let mut best = attempt(Nerve::Hopeful);
        for _ in 1..MOST_ATTEMPTS {
            if !best.could_be_better(&complaints) {
                break;
            }
            best = best.or_better(attempt(Nerve::Hopeful));
        }
        if best.harm > 0 {
            best = best.or_better(attempt(Nerve::Cautious));
        }
        // A faulty formula fails again with every try, in words that vary with its dice.
        let mut said = rustc_hash::FxHashSet::default();
        problems.retain(|problem| said.insert(problem.at.to_string()));
        Self { lines: preview::lines(&best.draft), edit: best.draft.edit_for(state), left: best.left, problems }
    }
}

/// What is wrong in the guidance of this sheet's template, as far as can be seen without following it.
pub fn guidance_problems(state: &State) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    Guidance::read(state.program(), &mut problems);
    problems
}

struct Ending {
    draft: Draft,
    /// How many complaints and errors the sheet did not have before.
    harm: usize,
    left: Vec<String>,
}

impl Ending {
    /// A blank that nothing fills, or the player's own overload, is the same however the dice fall.
    fn could_be_better(&self, before: &[Complaint]) -> bool {
        let is_fixed = |complaint: &Complaint| complaint.kind != ComplaintKind::Problem && before.contains(complaint);
        self.left.len() > self.draft.complaints.iter().filter(|complaint| is_fixed(complaint)).count()
    }

    fn or_better(self, other: Self) -> Self {
        if (other.harm, other.left.len()) < (self.harm, self.left.len()) { other } else { self }
    }
}
