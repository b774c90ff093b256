//! Tables as people save them: CSV, TSV, `.xlsx`, and cells pasted from a spreadsheet.
//!
//! Reading finds the header and the rows, and leaves every cell as it was typed. What a cell means depends on
//! where it goes, so the cells are read once the links are known.

mod delimited;
mod forms;
mod header;
mod linking;
#[cfg(test)]
mod tests;
mod values;
mod workbook;

use std::path::Path;

pub use forms::Forms;
use unicode_normalization::UnicodeNormalization;
use values::Wanted;

use self::delimited::EmptyLines;
use crate::{
    bundle::{Loaded, decode, has_extension, read_file},
    formula::Num,
    model::{Diagnostic, Location},
};

const LARGEST_FILE: usize = 32 << 20;
const MOST_CELLS: usize = 1_000_000;
const MOST_COLUMNS: usize = 4096;

/// What settles a table that could be read in two ways.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct TableOptions {
    /// The decimal mark, where 1.234 or 1,234 could mean either
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Decimal>,
    /// Whether the day or the month comes first, where 01/02/2024 could mean either
    #[arg(long, value_name = "ORDER")]
    pub dates: Option<Dates>,
    /// The worksheet of an .xlsx; the fullest unless given
    #[arg(long, value_name = "NAME")]
    pub worksheet: Option<String>,
    /// The line that names the columns; 0 if none does
    #[arg(long, value_name = "N")]
    pub header_row: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dates {
    Dmy,
    Mdy,
}

#[derive(Clone, Debug)]
pub struct Table {
    /// No two are the same. A column without a name is called by its letter: "Column C".
    pub headers: Vec<String>,
    /// The line of the header, or 0.
    pub header_row: usize,
    /// All those of its workbook, with the one that was read first.
    pub worksheets: Vec<String>,
    /// What was passed over.
    pub notes: Vec<Diagnostic>,
    at: Location,
    lines: Vec<Line>,
    /// `None` in a workbook.
    separator: Option<char>,
    /// How many columns the header's own line has.
    width: usize,
    options: TableOptions,
}

/// A row with something in it.
#[derive(Clone, Debug)]
struct Line {
    /// As an editor or a spreadsheet counts.
    number: usize,
    at: Location,
    /// The filled ones, from left to right.
    cells: Vec<Cell>,
    /// How many it has, empty ones too.
    width: usize,
}

#[derive(Clone, Debug)]
struct Cell {
    column: usize,
    text: String,
    /// A workbook's number, which no locale can change.
    number: Option<Num>,
    at: Location,
}

impl Table {
    /// With kinds that are known only to say how to save them.
    pub fn is_named(path: &Path) -> bool {
        let known = ["csv", "tsv", "tab", "txt", "xlsx", "xlsm", "xls", "ods"];
        known.iter().any(|known| has_extension(path, known))
    }

    /// The same, but for a `.txt` that holds JSON.
    pub fn is_at(path: &Path) -> bool {
        let is_json = || read_file(path).is_ok_and(|bytes| decode(&bytes).trim_start().starts_with(['{', '[', '/']));
        Self::is_named(path) && !(has_extension(path, "txt") && is_json())
    }

    /// Reads any kind of table, whatever its name says.
    pub fn read(name: &str, bytes: &[u8], options: &TableOptions) -> Loaded<Self> {
        let at = Location::file(name);
        if bytes.len() > LARGEST_FILE {
            return Err(too_large(&at, &format!("is larger than {} MiB", LARGEST_FILE >> 20)));
        }
        if workbook::is_binary(bytes) {
            let (lines, worksheets, notes) = workbook::read(name, bytes, options.worksheet.as_deref())?;
            let mut table = Self::of_lines(&at, lines, None, options)?;
            table.worksheets = worksheets;
            table.notes.extend(notes);
            return Ok(table);
        }
        let text = decode(bytes);
        // A stray zero byte in a cell is let pass; a run of them is taken for a binary file.
        if text.starts_with("%PDF-") || text.trim_end_matches('\0').contains("\0\0") {
            return Err(Diagnostic::error(&at, "this is no table: it is not text").hint("save it as CSV or .xlsx"));
        }
        let (lines, separator) = delimited::read(name, &text, None, EmptyLines::Dropped)?;
        Self::of_lines(&at, lines, Some(separator), options)
    }

    /// A spreadsheet puts tabs between the cells that it copies, so a comma in a single column stays.
    pub fn pasted(name: &str, bytes: &[u8], options: &TableOptions) -> Loaded<Self> {
        let (lines, separator) = delimited::read(name, &decode(bytes), Some('\t'), EmptyLines::Dropped)?;
        Self::of_lines(&Location::file(name), lines, Some(separator), options)
    }

    /// Pasted cells as they lie, empty ones too, for a grid to lay over its own.
    pub fn pasted_cells(text: &str) -> Loaded<Vec<Vec<String>>> {
        let text_at = |line: &Line, column| line.cell(column).map(|cell| cell.text.clone()).unwrap_or_default();
        let (lines, _) =
            delimited::read("pasted cells", text.trim_end_matches(['\r', '\n']), Some('\t'), EmptyLines::Kept)?;
        Ok(lines.iter().map(|line| (0..line.width).map(|column| text_at(line, column)).collect()).collect())
    }

    /// Whether text from the clipboard is more than one cell.
    pub fn is_cells(text: &str) -> bool {
        !text.trim_start().starts_with('{') && text.trim().contains(['\t', '\n'])
    }

    pub fn count(&self) -> usize {
        self.lines.len()
    }

    /// What each row starts with.
    pub fn first_cells(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| &*line.cells[0].text)
    }
}

impl Line {
    fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }
}

/// A cell's text without padding, control characters and the differences between systems.
fn tidied(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text: String = text.nfc().filter(|&c| !c.is_control() && c != '\u{FEFF}' || matches!(c, '\n' | '\t')).collect();
    text.trim().to_owned()
}

/// Whether a spreadsheet would run it, or would once the apostrophes that guard it were gone.
pub fn looks_like_formula(text: &str) -> bool {
    let bare = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace() || c.is_control());
    bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn too_large(at: &Location, how: &str) -> Diagnostic {
    Diagnostic::error(at, format!("the table {how}")).hint("split it, or take out what is not needed")
}

fn too_many_columns(at: &Location) -> Diagnostic {
    too_large(at, &format!("has more than {MOST_COLUMNS} columns"))
}

fn too_many_cells(at: &Location) -> Diagnostic {
    too_large(at, "has more than a million cells")
}
