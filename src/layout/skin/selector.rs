//! Which boxes a style rule reaches.

use std::fmt;

use super::Role;

/// Words that say how a field is doing. They outrank the others, and later ones outrank earlier
/// ones, so that no class can hide an error.
pub(crate) const STATES: [&str; 4] = ["over", "overridden", "inactive", "error"];

/// Such as `value.stat#guard`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Selector {
    pub role: Role,
    /// Looks, kinds, states and classes that must all apply.
    pub words: Vec<String>,
    pub id: Option<String>,
}

/// A box of a sheet, as far as a selector can tell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drawn {
    pub role: Role,
    pub words: Vec<String>,
    pub ids: Vec<String>,
}

impl Selector {
    /// The error is the first word, if that is no role.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let (text, id) = text.split_once('#').map_or((text, None), |(text, id)| (text, Some(id.trim().into())));
        let mut words = text.split('.').map(str::trim);
        let first = words.next().unwrap_or_default();
        let &(role, _) = Role::ALL.iter().find(|(_, name)| *name == first).ok_or(first)?;
        Ok(Self { role, words: words.map(String::from).collect(), id })
    }

    /// The plainest box that it reaches.
    pub fn example(&self) -> Drawn {
        Drawn { role: self.role, words: self.words.clone(), ids: self.id.iter().cloned().collect() }
    }

    /// The role is not looked at.
    pub fn reaches(&self, words: &[impl AsRef<str>], ids: &[impl AsRef<str>]) -> bool {
        self.words.iter().all(|word| words.iter().any(|own| own.as_ref() == word))
            && self.id.as_ref().is_none_or(|id| ids.iter().any(|own| own.as_ref().eq_ignore_ascii_case(id)))
    }

    pub(super) fn strength(&self) -> impl Ord + use<> {
        let state = STATES.iter().rposition(|state| self.words.iter().any(|word| word == state));
        (state, self.id.is_some(), self.words.len())
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.role.word())?;
        self.words.iter().try_for_each(|word| write!(f, ".{word}"))?;
        self.id.iter().try_for_each(|id| write!(f, "#{id}"))
    }
}
