//! The ways in which an action ends before its last step.

use super::Question;
use crate::{
    engine::Refusal,
    formula::Fault,
    limits::MOST_ACTION_BYTES,
    model::{Diagnostic, Location},
};

/// Why an action does not go on.
pub enum Halt {
    Asks(Box<Question>),
    Refused(Box<Refusal>),
    /// A formula failed; the step adds where.
    Fault(Fault),
    /// A refusal that is the game's own, and no fault of any file.
    Stopped(String),
    /// A `cancel` step: what was done stands.
    Cancelled,
}

impl Halt {
    /// What is left to say of it where nobody answers questions.
    pub fn refusal(self) -> Refusal {
        let plain = |reason: String| Diagnostic::error(&Location::default(), reason).into();
        match self {
            Self::Refused(refusal) => *refusal,
            Self::Fault(fault) => fault.into(),
            Self::Stopped(reason) => plain(reason),
            Self::Asks(question) => {
                plain(format!("{} asks \"{}\", and has no default", question.action, question.prompt))
            }
            Self::Cancelled => plain("it was cancelled".to_owned()),
        }
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Diagnostic> for Halt {
    fn from(problem: Diagnostic) -> Self {
        Refusal::from(problem).into()
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}

#[cold]
pub fn endless(what: &str) -> Halt {
    let fault = Fault::new(format!("{what} was stopped, as it does not come to an end"));
    fault.hint("does it `do` itself, `repeat` too often, or answer an event with the same?").into()
}

#[cold]
pub fn too_bulky(what: &str) -> Halt {
    let most = MOST_ACTION_BYTES >> 20;
    Fault::new(format!("{what} was stopped, as it says, rolls or stores more than {most} MiB")).into()
}

pub fn refuse<T>(reason: String) -> Flow<T> {
    Err(Halt::Stopped(reason))
}

pub type Flow<T = ()> = Result<T, Halt>;
