//! A worksheet of an `.xlsx` as lines of cells.

use std::{
    fmt::Display,
    io::{self, Cursor, Read},
    sync::Arc,
};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use rustc_hash::FxHashSet;
use zip::ZipArchive;

use super::{Cell, Line, MOST_CELLS, tidied, too_large, too_many_cells};
use crate::{
    bundle::Loaded,
    engine::not_among,
    formula::{Num, same_text},
    model::{Diagnostic, Location, Source, counted, first_words},
};

/// Both its files and its cells' text, which may name one shared string many times.
const LARGEST_UNPACKED: usize = 128 << 20;
/// Excel's own last row and column.
const CORNER: (u32, u32) = (1 << 20, 1 << 14);
/// How an `.xls`, and an `.xlsx` with a password, start.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE)
}

/// The lines, the names of the worksheets with the one read first, and warnings of what is not read.
pub(super) fn read(
    name: &str,
    bytes: &[u8],
    wanted: Option<&str>,
) -> Loaded<(Vec<Line>, Vec<String>, Vec<Diagnostic>)> {
    let at = Location::file(name);
    if bytes.starts_with(COMPOUND_FILE) {
        let error = Diagnostic::error(&at, "this workbook is an old .xls, or has a password");
        return Err(error.hint("save it as .xlsx or CSV, without a password"));
    }
    check_unpacked(&at, bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(|cause| damaged(&at, cause))?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let is_wanted = |name: &str| wanted.is_none_or(|wanted| same_text(name.trim(), wanted.trim()));
    let sheets = sheets.filter(|it| it.visible == SheetVisible::Visible || wanted.is_some() && is_wanted(&it.name));
    let mut names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = wanted.filter(|_| !names.iter().any(|name| is_wanted(name))) {
        return Err(Diagnostic::from_fault(&at, &not_among(wanted, "worksheets", names.iter().map(String::as_str))));
    }
    // A cover or a page of notes often comes first, so the fullest one is taken.
    let (mut best, mut filled, mut cells) = ((Vec::new(), 0, 0, 0), 0, 0);
    for (index, sheet) in names.iter().enumerate().filter(|(_, sheet)| is_wanted(sheet)) {
        let (lines, unsaved) = worksheet(&mut workbook, sheet, name)?;
        let count: usize = lines.iter().map(|line| line.cells.len()).sum();
        (filled, cells) = (filled + usize::from(count > 0), cells + count);
        if cells > MOST_CELLS {
            return Err(too_many_cells(&at).hint("name the worksheet that is wanted with --worksheet"));
        } else if count > best.2 {
            best = (lines, index, count, unsaved);
        }
    }
    let (lines, index, _, unsaved) = best;
    names.get_mut(..=index).into_iter().for_each(|names| names.rotate_right(1));
    let note = (filled > 1).then(|| {
        let cause = format!("only the worksheet `{}` is read, and not {}", names[0], names[1..].join(", "));
        Diagnostic::warning(&at, cause).hint("--worksheet NAME reads another")
    });
    let unsaved = (unsaved > 0).then(|| {
        let cause =
            format!("the file has no value for {}, and such cells are read as empty", counted(unsaved, "formula"));
        Diagnostic::warning(&at, cause).hint("open it in a spreadsheet program, and save it")
    });
    Ok((lines, names, note.into_iter().chain(unsaved).collect()))
}

fn damaged(at: &Location, cause: impl Display) -> Diagnostic {
    Diagnostic::error(at, format!("this cannot be read as an .xlsx workbook: {cause}"))
        .hint("open it in a spreadsheet program, and save it as .xlsx or CSV")
}

fn too_much(at: &Location) -> Diagnostic {
    too_large(at, &format!("unpacks to more than {} MiB", LARGEST_UNPACKED >> 20))
}

/// Counts what really comes out, whatever sizes the zip claims.
fn check_unpacked(at: &Location, bytes: &[u8]) -> Loaded<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(at, cause))?;
    let mut room = LARGEST_UNPACKED as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|cause| damaged(at, cause))?;
        let size = match entry.size() {
            claimed if claimed > room => claimed,
            _ => io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(|cause| damaged(at, cause))?,
        };
        room = room.checked_sub(size).ok_or_else(|| too_much(at))?;
    }
    Ok(())
}

/// Cell by cell: a whole range would take memory for every empty cell up to the furthest one.
///
/// It also counts the formulas that were saved without their values, as scripts write them.
fn worksheet(workbook: &mut Workbook<'_>, sheet: &str, file: &str) -> Loaded<(Vec<Line>, usize)> {
    let at = Location::file(file);
    let percentages = percentages(workbook, sheet).map_err(|cause| damaged(&at, cause))?;
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(|cause| damaged(&at, cause))?;
    let (mut found, mut size, mut unsaved) = (Vec::new(), 0, 0);
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(|cause| damaged(&at, cause))? {
        let ((row, column), (text, number)) = (cell.pos, content(&cell.value));
        let share = number.filter(|_| percentages.contains(&cell.pos));
        let text = share.map_or(text, |share| content(&DataRef::Float(share.to_f64() * 100.0)).0 + "%");
        unsaved += usize::from(cell.formula.is_some() && cell.value == DataRef::Empty);
        size += text.len();
        match () {
            () if row >= CORNER.0 || column >= CORNER.1 => return Err(damaged(&at, "a cell lies outside the sheet")),
            () if size > LARGEST_UNPACKED => return Err(too_much(&at)),
            () if found.len() >= MOST_CELLS => return Err(too_many_cells(&at)),
            () if text.is_empty() => {}
            () => found.push((row as usize + 1, Cell { column: column as usize, text, number, at: at.clone() })),
        }
    }
    found.sort_by_key(|(row, cell)| (*row, cell.column));
    Ok((located(file, found), unsaved))
}

/// The cells that show a hundred times what they hold.
fn percentages(workbook: &mut Workbook<'_>, sheet: &str) -> Result<FxHashSet<(u32, u32)>, XlsxError> {
    let (mut reader, mut found) = (workbook.worksheet_cells_reader(sheet)?, FxHashSet::default());
    while let Some((row, column, style)) = reader.next_style_id()?.filter(|_| found.len() < MOST_CELLS) {
        let format = reader.styles()[style].number_format.as_ref();
        found.extend(format.is_some_and(|format| format.format_code.contains("0%")).then_some((row, column)));
    }
    Ok(found)
}

/// Writes the cells out with a line for each row, so that a message can show one and give its number.
fn located(file: &str, found: Vec<(usize, Cell)>) -> Vec<Line> {
    let (mut text, mut spans, mut number) = (String::new(), Vec::new(), 1);
    for (row, cell) in &found {
        text += &if *row > number || spans.is_empty() { "\n".repeat(row - number) } else { " | ".to_owned() };
        let start = text.len();
        text += &first_words(&cell.text, 40);
        spans.push(start..text.len());
        number = *row;
    }
    let (source, mut lines) = (Arc::new(Source::new(file, text)), Vec::<Line>::new());
    for ((number, cell), span) in found.into_iter().zip(spans) {
        let mut line = lines.pop_if(|line| line.number == number).unwrap_or_else(|| {
            // Every row of a worksheet is as wide as any other.
            Line { number, at: Location::new(&source, span.clone()), cells: Vec::new(), width: usize::MAX }
        });
        line.at = Location::new(&source, line.at.range().start..span.end);
        line.cells.push(Cell { at: Location::new(&source, span), ..cell });
        lines.push(line);
    }
    lines
}

fn content(data: &DataRef<'_>) -> (String, Option<Num>) {
    // A spreadsheet keeps 15 digits, so that 0.1 + 0.2 shows as 0.3.
    let number = |float: f64| match Num::parse(&format!("{float:.14e}")) {
        Some(number) => (number.exact_decimal().unwrap_or_else(|| float.to_string()), Some(number)),
        None => (float.to_string(), None),
    };
    let text = match data {
        DataRef::Int(whole) => return (whole.to_string(), Some((*whole).into())),
        DataRef::Float(float) => return number(*float),
        DataRef::DateTime(time) if !(0.0..3e6).contains(&time.as_f64()) => return number(time.as_f64()),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as u64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => tidied(text),
        DataRef::SharedString(text) => tidied(text),
        DataRef::Bool(yes) => yes.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    };
    (text, None)
}
