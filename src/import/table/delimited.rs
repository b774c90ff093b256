//! Text to lines of cells. The `csv` crate says neither where a cell stands nor that a quote was left open.

use std::{ops::Range, sync::Arc};

use super::{Cell, Line, MOST_CELLS, looks_like_formula, tidied, too_many_cells, too_many_columns};
use crate::{
    bundle::Loaded,
    model::{Diagnostic, Location, Source},
};

/// Of those that split a file equally well, the last counts: text has commas more often than tabs.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];
/// How many lines are looked at to find the separator.
const SAMPLE: usize = 50;
/// A spreadsheet may write a separator for each of its columns, filled or not.
const WIDEST: usize = 16_384;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum EmptyLines {
    Dropped,
    Kept,
}

pub(super) fn read(name: &str, text: &str, separator: Option<char>, empty: EmptyLines) -> Loaded<(Vec<Line>, char)> {
    // With one kind of line end, lines count here as they do in messages.
    let source = Arc::new(Source::new(name, text.replace("\r\n", "\n").replace('\r', "\n")));
    let first = source.text.lines().next().unwrap_or_default();
    let declared = SEPARATORS.into_iter().find(|it| first.trim_matches('"').eq_ignore_ascii_case(&format!("sep={it}")));
    let separator = declared.or(separator).unwrap_or_else(|| separator_of(&source));
    let (mut lines, mut cells) = (Vec::new(), 0);
    for line in (Splitter { empty, ..Splitter::new(&source, separator) }).skip(declared.iter().count()) {
        let line = line?;
        cells += line.cells.len().max(1);
        if cells > MOST_CELLS {
            return Err(too_many_cells(&Location::file(name)));
        }
        lines.push(line);
    }
    Ok((lines, separator))
}

/// The one that splits the most lines, then the most of them alike, then into the most cells.
fn separator_of(source: &Arc<Source>) -> char {
    let merit = |&separator: &char| {
        let lines = Splitter::new(source, separator).take(SAMPLE).map_while(Result::ok);
        let widths: Vec<usize> = lines.map(|line| line.width).collect();
        let split = || widths.iter().filter(|&&width| width > 1);
        let (alike, width) = split().map(|width| (split().filter(|it| *it == width).count(), *width)).max()?;
        // A few names with commas in a single column split nothing, and a header has no fewer cells than that.
        (alike * 2 >= widths.len() || widths[0] > 1).then(|| (split().count(), alike, width))
    };
    SEPARATORS.into_iter().max_by_key(merit).unwrap_or('\t')
}

struct Splitter<'a> {
    source: &'a Arc<Source>,
    separator: char,
    empty: EmptyLines,
    at: usize,
    number: usize,
}

impl<'a> Splitter<'a> {
    fn new(source: &'a Arc<Source>, separator: char) -> Self {
        Self { source, separator, empty: EmptyLines::Dropped, at: 0, number: 1 }
    }

    fn locate(&self, bytes: Range<usize>) -> Location {
        Location::new(self.source, bytes)
    }

    fn line(&mut self) -> Loaded<Line> {
        let (start, number, mut cells, mut width) = (self.at, self.number, Vec::new(), 0);
        loop {
            let (text, length) = self.cell()?;
            let (text, end) = (tidied(&text), self.at + length);
            // The apostrophe that keeps a spreadsheet from running text is no part of it.
            let text = text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(&text).to_owned();
            if !text.is_empty() {
                cells.push(Cell { column: width, text, number: None, at: self.locate(self.at..end) });
            }
            self.number += self.source.text[self.at..end].matches('\n').count();
            (self.at, width) = (end + 1, width + 1);
            if width > WIDEST {
                return Err(too_many_columns(&Location::file(&self.source.name)));
            }
            if !self.source.text[end..].starts_with(self.separator) {
                self.number += 1;
                return Ok(Line { number, at: self.locate(start..end), cells, width });
            }
        }
    }

    /// The next cell's text, and how many bytes it takes.
    fn cell(&self) -> Loaded<(String, usize)> {
        let (rest, ends) = (&self.source.text[self.at..], [self.separator, '\n']);
        let bare = &rest[..rest.find(ends).unwrap_or(rest.len())];
        let Some(inside) = rest.trim_start_matches(' ').strip_prefix('"') else {
            return Ok((bare.to_owned(), bare.len()));
        };
        let mut quotes = inside.match_indices('"').map(|(at, _)| at).peekable();
        let mut closing = quotes.next();
        while closing.is_some_and(|at| quotes.next_if_eq(&(at + 1)).is_some()) {
            closing = quotes.next();
        }
        if let Some(closing) = closing {
            let after = inside[closing + 1..].trim_start_matches(' ');
            if after.is_empty() || after.starts_with(ends) {
                return Ok((inside[..closing].replace("\"\"", "\""), rest.len() - after.len()));
            }
        }
        // Quotes that are part of the text, as in `"Lucky" coin`.
        if bare.matches('"').count() > 1 {
            return Ok((bare.to_owned(), bare.len()));
        }
        let error = Diagnostic::error(&self.locate(self.at..self.at + bare.len()), "this cell's quote is never closed");
        Err(error.hint("end the cell with a quote, and write a quote inside it twice"))
    }
}

impl Iterator for Splitter<'_> {
    type Item = Loaded<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.at < self.source.text.len() {
            match self.line() {
                // A table that was copied from a chat has a code fence around it.
                Ok(line) if line.width == 1 && line.cells.iter().any(|cell| cell.text.starts_with("```")) => {}
                Ok(line) if line.cells.is_empty() && self.empty == EmptyLines::Dropped => {}
                other => return Some(other),
            }
        }
        None
    }
}
