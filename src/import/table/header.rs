//! Telling the header and the rows from what people put around them: titles, units and totals.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Line, MOST_COLUMNS, Table, TableOptions, too_many_columns, values};
use crate::{
    bundle::Loaded,
    formula::{fold, slug},
    model::{Diagnostic, Location, counted, first_words, numbered},
};

/// How many lines are looked at to find the header.
const SAMPLE: usize = 30;
const TOTALS: [&str; 8] = ["total", "totals", "grand_total", "sum", "summe", "gesamt", "totale", "totaal"];

impl Table {
    pub(super) fn of_lines(
        at: &Location,
        mut lines: Vec<Line>,
        separator: Option<char>,
        options: &TableOptions,
    ) -> Loaded<Self> {
        let columns = lines.iter().filter_map(|line| line.cells.last()).map(|cell| cell.column + 1).max();
        let empty = || Diagnostic::error(at, "the table is empty").hint("it needs a line of column names, then rows");
        let columns = columns.ok_or_else(empty)?;
        if columns > MOST_COLUMNS {
            return Err(too_many_columns(at));
        }
        let index = match options.header_row {
            None => Some(find_header(&lines)),
            Some(0) => None,
            Some(number) => Some(lines.iter().position(|line| line.number == number).ok_or_else(|| {
                Diagnostic::error(at, format!("line {number} is empty, so it cannot be the header"))
                    .hint("give the line that names the columns, or 0 if none does")
            })?),
        };
        let mut above: Vec<Line> = lines.drain(..index.map_or(0, |index| index + 1)).collect();
        let (header, mut notes) = (above.pop(), Vec::new());
        if let (Some(title), Some(header), None) = (above.first(), &header, options.header_row) {
            let (number, passed) = (header.number, counted(above.len(), "line"));
            let cause = format!("line {number} is taken for the header, and {passed} above it passed over");
            notes.push(Diagnostic::warning(&title.at, cause).hint("--header-row N names another"));
        }
        if header.is_some() && is_units(&lines) {
            notes.push(Diagnostic::warning(&lines.remove(0).at, "this line of units is passed over"));
        }
        if lines.len() > 1 && lines.last().is_some_and(is_total) {
            notes.extend(lines.pop().map(|line| Diagnostic::warning(&line.at, "this line of totals is passed over")));
        }
        if let (Some(header), []) = (&header, &lines[..]) {
            let error = Diagnostic::error(&header.at, "the table has a header, but no rows");
            return Err(error.hint("add rows below it; if this is a row itself, add --header-row 0"));
        }
        Ok(Self {
            headers: names(header.as_ref(), columns),
            header_row: header.as_ref().map_or(0, |header| header.number),
            width: header.filter(|_| separator.is_some()).map_or(columns, |header| header.width),
            worksheets: Vec::new(),
            notes,
            at: at.clone(),
            lines,
            separator,
            options: options.clone(),
        })
    }
}

/// The first line that is about as full as the rows, unless it looks like a title above a fuller one.
fn find_header(lines: &[Line]) -> usize {
    let sample = &lines[..lines.len().min(SAMPLE)];
    let fullest = sample.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let is_names = |line: &Line| !line.cells.iter().any(values::is_figure);
    let is_title = |index: usize| {
        let line = &sample[index];
        let Some(next) = sample[index + 1..].iter().find(|next| next.cells.len() > line.cells.len()) else {
            // Above a single column, only a gap shows a title.
            return fullest == 1 && index == 0 && sample.len() > 2 && sample[1].number > line.number + 1;
        };
        let first = &line.cells[0].text;
        let is_remark = first.starts_with('#') && first.len() > 1 || first.ends_with(':');
        let is_apart = sample[index + 1].number > line.number + 1;
        let has_holes = line.width >= next.cells.len();
        line.cells.len() == 1 && (line.cells[0].column == 0 || is_names(next))
            || is_names(next) && (line.cells.len() * 2 <= fullest || is_remark || is_apart || !is_names(line))
            || is_names(next) && has_holes && !sample.iter().skip(index + 2).all(is_names) && line.cells[0].column == 0
    };
    (0..sample.len()).find(|&index| !is_title(index)).unwrap_or(0)
}

/// A first row such as `,lb,gp`: no name, no digit, and a short word over a column of numbers.
fn is_units(lines: &[Line]) -> bool {
    let [first, below @ ..] = lines else { return false };
    let is_short = |cell: &Cell| cell.text.chars().count() <= 8 && !cell.text.contains(|c: char| c.is_ascii_digit());
    let is_over_numbers = |cell: &Cell| {
        let mut under = below.iter().filter_map(|line| line.cell(cell.column)).peekable();
        under.peek().is_some() && under.all(values::is_figure)
    };
    let is_unit = |cell: &Cell| is_over_numbers(cell) || !cell.text.starts_with(char::is_alphanumeric);
    first.cells.iter().all(|cell| is_short(cell) && is_unit(cell)) && first.cells.iter().any(is_over_numbers)
}

fn is_total(line: &Line) -> bool {
    let (words, figures): (Vec<_>, Vec<_>) = line.cells.iter().partition(|cell| !values::is_figure(cell));
    matches!(words[..], [word] if TOTALS.contains(&&*slug(&word.text))) && !figures.is_empty()
}

fn names(header: Option<&Line>, columns: usize) -> Vec<String> {
    let (mut taken, mut tried) = (FxHashSet::default(), FxHashMap::default());
    let name = |column| {
        let written = header.and_then(|header| header.cell(column));
        let name = written.map_or_else(|| format!("Column {}", letters(column)), |cell| one_line(&cell.text));
        let untried = tried.entry(name.clone()).or_insert_with(|| numbered(name.clone(), ' '));
        untried.find(|name| taken.insert(fold(name).into_owned())).unwrap_or_default()
    };
    (0..columns).map(name).collect()
}

fn one_line(text: &str) -> String {
    first_words(&text.split_whitespace().collect::<Vec<_>>().join(" "), 200)
}

/// A, B, … Z, AA.
fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
