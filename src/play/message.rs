//! What an action says and rolls.

use crate::{formula::dice::Roll, model::Channel};

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Said(Channel, String),
    Rolled { label: String, roll: Roll },
}

impl Message {
    /// About the bytes that it takes in a log.
    pub fn bulk(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Said(_, text) => text.len(),
                Self::Rolled { label, roll } => {
                    let dice = roll.terms.iter().flat_map(|term| &term.dice);
                    label.len() + dice.map(|die| size_of_val(die) + size_of_val(&*die.rerolled)).sum::<usize>()
                }
            }
    }
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Said(_, text) => f.write_str(text),
            Self::Rolled { label, roll } => write!(f, "{label}: {roll}"),
        }
    }
}
