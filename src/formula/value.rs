//! What a formula can yield, and how one kind of value is read as another.

use std::{borrow::Cow, fmt, num::NonZeroU32, sync::Arc};

use jiff::civil::Date;

use super::{Fault, Num, Outcome, dice::Dice, loose};

/// A row of some list. It stays valid for the life of its sheet, even while the row is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId(NonZeroU32);

/// It counts from 1, so that a place with or without a row is one word.
impl RowId {
    pub(crate) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The value of a field or a formula.
///
/// Its tag is a whole word, so that it is moved in whole words. The kinds that own nothing come first.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(u64)]
pub enum Value {
    /// Nothing: 0 in arithmetic, `""` in text, false in a test.
    #[default]
    Blank,
    Number(Num),
    Bool(bool),
    Date(Date),
    Row(RowId),
    Text(Arc<str>),
    /// A formula with dice, held unrolled.
    Dice(Dice),
    List(Arc<[Value]>),
    Error(Fault),
}

impl Value {
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Blank)
    }

    pub(crate) fn is_dice(&self) -> bool {
        matches!(self, Self::Dice(_))
    }

    pub(crate) fn as_row(&self) -> Option<RowId> {
        if let Self::Row(row) = self { Some(*row) } else { None }
    }

    /// What `to_string` gives, without a copy of text.
    pub(crate) fn as_words(&self) -> Cow<'_, str> {
        if let Self::Text(text) = self { Cow::Borrowed(&**text) } else { self.to_string().into() }
    }

    /// Whether it is a whole number, or dice that can only come to one.
    pub(crate) fn is_whole(&self) -> bool {
        match self {
            Self::Number(number) => number.to_integer().is_some(),
            Self::Dice(dice) => dice.is_whole(),
            _ => false,
        }
    }

    /// Separates an error from the other values.
    #[inline]
    pub(crate) fn checked(self) -> Outcome {
        match self {
            Self::Error(fault) => Err(fault),
            value => Ok(value),
        }
    }

    #[inline]
    pub(crate) fn truthy(&self) -> bool {
        match self {
            Self::Blank | Self::Error(_) => false,
            Self::Number(number) => *number != Num::ZERO,
            Self::Bool(yes) => *yes,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Date(_) | Self::Dice(_) | Self::Row(_) => true,
        }
    }

    #[inline]
    pub(crate) fn number(&self) -> Outcome<Num> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Blank => Ok(Num::ZERO),
            _ => self.read_as_number(),
        }
    }

    fn read_as_number(&self) -> Outcome<Num> {
        let number = match self {
            Self::Bool(yes) => Some(i64::from(*yes).into()),
            Self::Text(text) if text.is_empty() => Some(Num::ZERO),
            Self::Text(text) if text.contains(',') => loose::written_number(text, None).ok(),
            Self::Text(text) => Num::parse(text),
            _ => None,
        };
        number.ok_or_else(|| {
            let fault = self.is_not("a number");
            match self {
                Self::Text(_) => fault.hint("`&` joins text; `lookup` turns text into a number"),
                Self::List(_) => fault.hint("use `sum`, `count`, `min` or `max` on it"),
                _ => fault,
            }
        })
    }

    pub(crate) fn integer(&self) -> Outcome<i64> {
        let fault = || self.is_not("a whole number").hint("round it with `floor` or `ceil`");
        self.number()?.to_integer().ok_or_else(fault)
    }

    pub(crate) fn date(&self) -> Outcome<Date> {
        match self {
            Self::Date(date) => Ok(*date),
            Self::Text(text) => loose::written_date(text, None),
            _ => Err(self.is_not("a date").hint(loose::DATE_HINT)),
        }
    }

    /// A list's items; a blank has none, and any other value is its own only item.
    #[inline]
    pub(crate) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            Self::Blank => &[],
            value => std::slice::from_ref(value),
        }
    }

    /// The fault of finding this value where something else is wanted.
    pub(crate) fn is_not(&self, wanted: &str) -> Fault {
        let found = match self {
            Self::Error(fault) => return fault.clone(),
            Self::Blank => "a blank".to_owned(),
            Self::Text(text) => format!("the text \"{text}\""),
            Self::Dice(dice) => format!("the roll {dice}"),
            Self::Date(date) => format!("the date {date}"),
            Self::List(_) => "a list".to_owned(),
            Self::Row(_) => "a row".to_owned(),
            Self::Number(_) | Self::Bool(_) => self.to_string(),
        };
        Fault::new(format!("{found} is not {wanted}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Bool(yes) => yes.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::Date(date) => date.fmt(f),
            Self::Dice(dice) => dice.fmt(f),
            Self::List(items) => f.write_str(&items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Row(_) => f.write_str("a row"),
            Self::Error(fault) => write!(f, "error: {fault}"),
        }
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        outcome.unwrap_or_else(Self::Error)
    }
}

impl From<Num> for Value {
    fn from(number: Num) -> Self {
        Self::Number(number)
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Number(whole.into())
    }
}

impl From<bool> for Value {
    fn from(yes: bool) -> Self {
        Self::Bool(yes)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}
