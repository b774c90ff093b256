//! A problem in a file: where it is, its cause, and a hint.

use std::{fmt, ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::formula::Fault;

/// A file's name, as the user knows it, and its text.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The number of the text's first line, which is not 1 for a single line of a script.
    pub first_line: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: String) -> Self {
        Self { name: name.into(), text, first_line: 1 }
    }
}

/// A stretch of a file. Things made in memory are nowhere.
#[derive(Clone, Debug, Default)]
pub struct Location {
    source: Option<Arc<Source>>,
    start: u32,
    end: u32,
}

impl Location {
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: Some(source.clone()), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// A file as a whole.
    pub fn file(name: impl fmt::Display) -> Self {
        Self::new(&Arc::new(Source::new(name.to_string(), String::new())), 0..0)
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The whole of the file that it is in.
    pub fn whole_file(&self) -> Self {
        self.source.as_ref().map_or_else(Self::default, |source| Self::file(&source.name))
    }

    pub fn is_somewhere(&self) -> bool {
        self.source.is_some()
    }

    /// Whether both start at the same letter of the same file.
    pub fn same_as(&self, other: &Self) -> bool {
        let names = self.source.as_ref().zip(other.source.as_ref());
        names.is_some_and(|(a, b)| a.name == b.name) && self.start == other.start
    }

    /// Whether the other lies within it.
    pub fn holds(&self, other: &Self) -> bool {
        let names = self.source.as_ref().zip(other.source.as_ref());
        names.is_some_and(|(a, b)| a.name == b.name) && self.start <= other.start && other.end <= self.end
    }

    /// What is written there.
    pub fn text(&self) -> Option<&str> {
        self.source.as_ref()?.text.get(self.range())
    }

    /// The letters at fault in the formula that stands here, bare or as a JSON string.
    fn narrowed(&self, fault: &Fault) -> Self {
        let inner = || {
            let (source, span, formula) = (self.source.as_ref()?, fault.span()?, fault.formula()?);
            let written = source.text.get(self.range())?;
            if let Some(offset) = written.find(formula) {
                let start = self.start as usize + offset;
                return Some(Self::new(source, start + span.start as usize..start + span.end as usize));
            }
            // Escapes move the letters; follow them if they are the usual ones.
            let escaped = |bytes: usize| Some(serde_json::to_string(formula.get(..bytes)?).ok()?.len() - 1);
            (serde_json::to_string(formula).ok()? == written).then_some(())?;
            let start = self.start as usize;
            Some(Self::new(source, start + escaped(span.start as usize)?..start + escaped(span.end as usize)?))
        };
        inner().unwrap_or_else(|| self.clone())
    }
}

/// `rules.json:3:14`
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(source) = &self.source else { return Ok(()) };
        f.write_str(&source.name)?;
        match source.text.get(..self.start as usize).filter(|_| !source.text.is_empty()) {
            Some(before) => {
                let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
                write!(f, ":{}:{column}", line_ends(before) + source.first_line)
            }
            None => Ok(()),
        }
    }
}

fn line_ends(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// A problem in a file: where it is, its cause, and a hint.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
    pub(crate) at: Location,
}

impl Diagnostic {
    pub(crate) fn error(at: &Location, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), hint: None, at: at.clone() }
    }

    pub(crate) fn warning(at: &Location, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(at, message) }
    }

    /// A fault of the formula or value that stands at this place.
    pub(crate) fn from_fault(at: &Location, fault: &Fault) -> Self {
        let origin = fault.origin().map(|origin| format!("{origin}: ")).unwrap_or_default();
        Self::error(&at.narrowed(fault), origin + fault.message()).maybe_hint(fault.advice().map(str::to_owned))
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        self.maybe_hint(Some(hint.into()))
    }

    pub(crate) fn maybe_hint(self, hint: Option<String>) -> Self {
        Self { hint: hint.or(self.hint), ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Several lines for a terminal, with the letters at fault marked.
    pub(crate) fn render(&self) -> String {
        let (level, word) = if self.is_error() { (Level::ERROR, "error") } else { (Level::WARNING, "warning") };
        // To cut an excerpt from a longer line takes too long for a file with thousands of problems.
        const LONGEST_LINE: usize = 20_000;
        // One line is enough to find the place, however long the value that starts there.
        let excerpt = self.at.source.as_ref().filter(|source| !source.text.is_empty()).map(|source| {
            let (text, start) = (&source.text, source.text.floor_char_boundary(self.at.range().start));
            let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
            (source, start, line_start..text[start..].find('\n').map_or(text.len(), |length| start + length + 1))
        });
        let Some((source, start, line)) = excerpt.filter(|(.., line)| line.len() <= LONGEST_LINE) else {
            let hint = self.hint.as_ref().map(|hint| format!("\n  = hint: {hint}")).unwrap_or_default();
            return format!("{word}: {}{hint}", Self { hint: None, ..self.clone() });
        };
        let text = &source.text;
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let end = text.ceil_char_boundary(self.at.range().end.clamp(start, line_end));
        let marked = AnnotationKind::Primary.span(start - line.start..end - line.start);
        let number = source.first_line + line_ends(&text[..line.start]);
        let snippet = Snippet::source(&text[line]).line_start(number).path(&source.name).annotation(marked);
        let hint = self.hint.as_ref().map(|hint| Level::HELP.with_name("hint").message(hint));
        Renderer::plain().render(&[level.primary_title(&self.message).element(snippet).elements(hint)])
    }
}

/// One line: `rules.json:3:14: ac: no field named `dex_mdo` (did you mean `dex_mod`?)`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.at.source.is_some() {
            write!(f, "{}: ", self.at)?;
        }
        f.write_str(&self.message)?;
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Diagnostic {}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        let at = fault
            .formula()
            .map(|text| Location::new(&Arc::new(Source::new("formula", text.to_owned())), 0..text.len()));
        Self::from_fault(&at.unwrap_or_default(), &fault)
    }
}
