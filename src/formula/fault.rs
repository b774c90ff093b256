//! An error as a value: what went wrong, where it arose, and how to mend it.

use std::{fmt, ops::Range, sync::Arc};

use super::{Value, fold};

pub type Outcome<T = Value> = Result<T, Fault>;

/// Byte offsets into a formula's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Loop,
    Other,
}

/// Why a formula has no value, or why a change was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault(Arc<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: FaultKind,
    message: String,
    hint: Option<String>,
    span: Option<Span>,
    formula: Option<Arc<str>>,
    origin: Option<String>,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        let (kind, message) = (FaultKind::Other, shortened(message.into()));
        Self(Arc::new(Details { kind, message, hint: None, span: None, formula: None, origin: None }))
    }

    /// A loop through the named cells, the first of which is where it is said to arise.
    pub(crate) fn looped(path: &[String]) -> Self {
        let first = path.first().cloned().unwrap_or_default();
        let mut fault = Self::new("")
            .hint("a value cannot depend on itself; `.base` reads a field before its modifiers")
            .arose_in(|| first.clone());
        let details = Arc::make_mut(&mut fault.0);
        (details.kind, details.message) = (FaultKind::Loop, format!("a loop: {} → {first}", path.join(" → ")));
        fault
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        self.maybe_hint(Some(hint.into()))
    }

    pub(crate) fn maybe_hint(mut self, hint: Option<String>) -> Self {
        if hint.is_some() {
            Arc::make_mut(&mut self.0).hint = hint;
        }
        self
    }

    /// Marks the letters at fault, unless a closer mark or another formula has claimed the fault.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.mark(span);
        self
    }

    /// The same in place.
    #[cold]
    pub(crate) fn mark(&mut self, span: Span) {
        if self.0.span.is_none() && self.0.formula.is_none() && self.0.origin.is_none() {
            Arc::make_mut(&mut self.0).span = Some(span);
        }
    }

    pub(crate) fn in_formula(mut self, text: &Arc<str>) -> Self {
        if self.0.formula.is_none() && self.0.origin.is_none() {
            Arc::make_mut(&mut self.0).formula = Some(text.clone());
        }
        self
    }

    /// Names the cell in which the fault arose. The first name sticks as it spreads.
    pub(crate) fn arose_in(mut self, path: impl FnOnce() -> String) -> Self {
        if self.0.origin.is_none() {
            Arc::make_mut(&mut self.0).origin = Some(path());
        }
        self
    }

    pub(crate) fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it.
    pub fn advice(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The path of the cell in which it arose.
    pub fn origin(&self) -> Option<&str> {
        self.0.origin.as_deref()
    }

    pub(crate) fn formula(&self) -> Option<&str> {
        self.0.formula.as_deref()
    }

    /// The letters of [`Self::formula`] that are at fault.
    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }
}

/// A message may quote a text of a million letters, and every cell of a sheet may have one.
fn shortened(message: String) -> String {
    const END: usize = 500;
    if message.len() <= 2 * END {
        return message;
    }
    let (start, end) = (message.floor_char_boundary(END), message.ceil_char_boundary(message.len() - END));
    format!("{}…{}", &message[..start], &message[end..])
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(origin) = self.origin() {
            write!(f, "{origin}: ")?;
        }
        f.write_str(self.message())?;
        self.advice().map_or(Ok(()), |hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Fault {}

/// "did you mean `x`?" for the known word nearest to a mistyped one, if any is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let typed = fold(typed);
    let length = typed.chars().count();
    // To compare two words takes the product of their lengths.
    if length > 200 {
        return None;
    }
    let reach = length.div_ceil(3).min(3).min(length.saturating_sub(1));
    let near = known.into_iter().filter_map(|word| {
        let folded = fold(word.as_ref());
        if folded.chars().count().abs_diff(length) > reach {
            return None;
        }
        let distance = strsim::osa_distance(&typed, &folded);
        (distance <= reach).then(|| (distance, word.as_ref().to_owned()))
    });
    near.min().map(|(_, word)| format!("did you mean `{word}`?"))
}
