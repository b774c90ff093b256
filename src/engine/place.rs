//! Handles for the things on a sheet.

use std::{
    borrow::Borrow,
    fmt,
    hash::{BuildHasher, Hash, Hasher},
    ops::Deref,
    sync::Arc,
};

use rustc_hash::FxBuildHasher;

use crate::formula::{RowId, fold};

/// A field or a column. Ids are dense, and in the order of the structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub(super) u32);

impl FieldId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A field; a column in one row; or, with a list and a row, that row itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub field: FieldId,
    pub row: Option<RowId>,
}

impl Place {
    pub fn in_row(field: FieldId, row: RowId) -> Self {
        Self { field, row: Some(row) }
    }
}

/// As one word, since places are looked up all the time.
impl Hash for Place {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64((self.row.map_or(0, |row| row.index() as u64 + 1) << 32) | u64::from(self.field.0));
    }
}

impl From<FieldId> for Place {
    fn from(field: FieldId) -> Self {
        Self { field, row: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Prop {
    Value,
    /// The value before modifiers.
    Base,
    Active,
    Visible,
    Locked,
    Label,
    Max,
    Min,
    Reset,
    Over,
    /// What a click rolls.
    Roll,
    /// The ids chosen in an option, whether they stand for words, rows or fields.
    Choice,
    /// The value as the sheet writes it: in its format, or by the labels of what is chosen.
    Text,
    /// What is wrong with the value; blank if nothing is.
    Problem,
    /// One that the template declares, by its index.
    Declared(u16),
}

impl Prop {
    pub(super) const BUILT_IN: [(&str, Self); 14] = [
        ("value", Self::Value),
        ("base", Self::Base),
        ("active", Self::Active),
        ("visible", Self::Visible),
        ("locked", Self::Locked),
        ("label", Self::Label),
        ("max", Self::Max),
        ("min", Self::Min),
        ("reset", Self::Reset),
        ("over", Self::Over),
        ("roll", Self::Roll),
        ("choice", Self::Choice),
        ("text", Self::Text),
        ("problem", Self::Problem),
    ];

    /// It follows from the value, and has no base or modifiers of its own.
    pub fn is_derived(self) -> bool {
        matches!(self, Self::Base | Self::Over | Self::Choice | Self::Text)
    }

    /// An alias or an option has these for itself, and does not pass them on to what it stands for.
    pub(super) fn is_own(self) -> bool {
        matches!(self, Self::Active | Self::Visible | Self::Locked | Self::Label)
    }
}

/// A property of a modifier that other modifiers can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ModProp {
    Active,
    Value,
    Type,
    Op,
    Target,
}

impl ModProp {
    pub const ALL: [Self; 5] = [Self::Active, Self::Value, Self::Type, Self::Op, Self::Target];

    pub fn name(self) -> &'static str {
        ["active", "value", "type", "op", "target"][self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|prop| prop.name().eq_ignore_ascii_case(name))
    }
}

/// One modifier as one owner holds it. It is valid until the next edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModifierId(pub(super) u32);

/// Anything that has a base and modifiers, and so can be explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Cell(Place, Prop),
    /// A modifier's property, as it comes out for one of the places that the modifier aims at.
    Modifier(ModifierId, ModProp, Option<Place>),
}

impl Subject {
    /// The cell's place, or that for which the modifier is worked out.
    pub(super) fn place(self) -> Option<Place> {
        match self {
            Self::Cell(place, _) => Some(place),
            Self::Modifier(.., target) => target,
        }
    }
}

impl From<Place> for Subject {
    fn from(place: Place) -> Self {
        Self::Cell(place, Prop::Value)
    }
}

/// An id or a tag, in the form in which it is compared.
#[derive(Clone, Debug, PartialOrd, Ord)]
pub struct Name(Arc<(Box<str>, Digest)>);

/// What tells most names apart at once. Two may have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u32);

impl Name {
    pub fn new(text: &str) -> Self {
        let text = fold(text.trim());
        let digest = Digest(FxBuildHasher.hash_one(&*text) as u32);
        Self(Arc::new((text.into(), digest)))
    }

    #[inline]
    pub(super) fn digest(&self) -> Digest {
        self.0.1
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.digest() == other.digest() && **self == **other)
    }
}

impl Eq for Name {}

/// As its text, by which it is looked up too.
impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        str::hash(self, state);
    }
}

impl Deref for Name {
    type Target = str;
    #[inline]
    fn deref(&self) -> &str {
        &self.0.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
