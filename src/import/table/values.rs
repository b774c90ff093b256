//! What cells mean: numbers, dates and switches in any spelling, settled by the cells around them.

use std::sync::Arc;

use jiff::{ToSpan, civil::Date};
use unicode_normalization::UnicodeNormalization;

use super::{Cell, Dates, Decimal, Line, Table};
use crate::{
    bundle::Loaded,
    engine::Field,
    formula::{
        Num, fold,
        loose::{DayOrder, DecimalMark, written_date, written_number},
    },
    import::text::{unit_key, unit_of},
    model::{Diagnostic, FieldKind, Json, JsonKind, Member, Sourced, ValueType, counted},
};

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '¤'];
const YES: [&str; 14] = ["true", "yes", "y", "on", "1", "x", "✓", "✔", "☑", "wahr", "ja", "vrai", "oui", "verdadero"];
const NO: [&str; 11] = ["false", "no", "n", "off", "0", "☐", "falsch", "nein", "faux", "non", "falso"];
const FACTORS: [&str; 7] = ["k", "thousand", "million", "mio", "mn", "billion", "bn"];
/// What printed tables put where there is nothing.
const DASHES: [&str; 3] = ["-", "–", "—"];

/// What a column is to be read as. A cell that is no such thing stays text, for its field to refuse.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// As typed: `007` and `1.10` keep their zeros.
    Text,
    /// With the unit that its field shows, if any.
    Number(String),
    Date,
    Bool,
    /// The names of a list's rows, between semicolons or on lines of their own.
    Names,
    /// Numbers or dates if the whole column is, else text.
    Any,
}

impl Wanted {
    pub fn of(field: &Field) -> Self {
        match field.value_type {
            _ if field.kind == FieldKind::List => Self::Names,
            _ if matches!(field.kind, FieldKind::Option | FieldKind::Package) => Self::Text,
            Some(ValueType::Number | ValueType::Integer) => Self::Number(unit_of(field)),
            Some(ValueType::Date) => Self::Date,
            Some(ValueType::Bool) => Self::Bool,
            Some(ValueType::Text | ValueType::Dice) => Self::Text,
            None if field.kind.is_computed() => Self::Any,
            None => Self::Text,
        }
    }
}

/// How one column is read.
struct Column {
    name: Arc<str>,
    wanted: Wanted,
    /// The unit that its numbers may have beside them.
    unit: String,
    mark: Option<DecimalMark>,
    order: Option<DayOrder>,
}

impl Table {
    /// An object for each row, keyed by header and without its empty cells.
    pub(super) fn rows(&self, wanted: impl Fn(&str) -> Wanted) -> Vec<Loaded<Json>> {
        let columns = self.columns(wanted);
        let is_even = self.lines.iter().filter(|line| line.width == self.width).count() * 2 >= self.lines.len();
        self.lines.iter().map(|line| self.row(line, &columns, is_even)).collect()
    }

    /// `is_even` says that most rows are as wide as the header.
    fn row(&self, line: &Line, columns: &[Column], is_even: bool) -> Loaded<Json> {
        let extra = line.cells.last().filter(|last| last.column >= self.width).map(|last| (last, last.column + 1));
        // A decimal comma without quotes also makes a cell more, which may be an empty one at the end.
        let is_shifted = is_even && self.separator == Some(',') && line.width > self.width;
        let is_digits = |cell: &Cell| cell.text.bytes().all(|byte| byte.is_ascii_digit());
        let is_split =
            |pair: &&[Cell]| is_shifted && pair[0].column + 1 == pair[1].column && pair.iter().all(is_digits);
        if let Some((extra, width)) = extra.or_else(|| Some((&line.cells.windows(2).find(is_split)?[0], line.width))) {
            let cause = format!("this row has {}, and the header {}", counted(width, "cell"), self.width);
            let hint =
                format!("put quotes around a cell with `{}` in it, or name the column", self.separator.unwrap_or(','));
            return Err(Diagnostic::error(&extra.at, cause).hint(hint));
        }
        let mut members = Vec::with_capacity(line.cells.len());
        for cell in &line.cells {
            let column = &columns[cell.column];
            if column.wanted == Wanted::Text || !DASHES.contains(&&*cell.text) {
                let kind = column.read(cell)?.unwrap_or_else(|| JsonKind::Text(cell.text.as_str().into()));
                let key = Sourced { value: column.name.clone(), at: cell.at.clone() };
                members.push(Member { key, value: Json { kind, at: cell.at.clone() } });
            }
        }
        Ok(Json { at: line.at.clone(), ..Json::object(members) })
    }

    /// The options count first, then what a column's own cells show, then what the other columns do.
    fn columns(&self, wanted: impl Fn(&str) -> Wanted) -> Vec<Column> {
        let mut cells = vec![Vec::new(); self.headers.len()];
        for cell in self.lines.iter().flat_map(|line| &line.cells).filter(|cell| !DASHES.contains(&&*cell.text)) {
            cells[cell.column].push(cell);
        }
        let kinds: Vec<Wanted> = (self.headers.iter().zip(&cells))
            .map(|(name, cells)| Some(wanted(name)).filter(|it| *it != Wanted::Any).unwrap_or_else(|| kind_of(cells)))
            .collect();
        let typed = |index: usize| cells[index].iter().filter(|cell| cell.number.is_none()).map(|cell| &*cell.text);
        let marks = |index: usize| {
            let is_numbers = matches!(kinds[index], Wanted::Number(_));
            typed(index)
                .filter(move |text| is_numbers && text.contains(['.', ',', '．', '，']))
                .filter_map(|text| DecimalMark::shown_by(&split_unit(text).0))
        };
        let orders = |index: usize| {
            let is_dates = kinds[index] == Wanted::Date;
            typed(index).filter(move |_| is_dates).filter_map(DayOrder::shown_by)
        };
        let (all_marks, all_orders) =
            (agreed((0..kinds.len()).flat_map(marks)), agreed((0..kinds.len()).flat_map(orders)));
        let mark =
            self.options.decimal.map(|it| if it == Decimal::Comma { DecimalMark::Comma } else { DecimalMark::Point });
        let order =
            self.options.dates.map(|it| if it == Dates::Dmy { DayOrder::DayFirst } else { DayOrder::MonthFirst });
        let column = |(index, name): (usize, &String)| {
            let unit = match &kinds[index] {
                Wanted::Number(own) if !own.is_empty() => own.clone(),
                Wanted::Number(_) => {
                    agreed(typed(index).map(|text| split_unit(text).1).filter(|unit| !unit.is_empty()))
                        .unwrap_or_default()
                }
                _ => String::new(),
            };
            // Between commas a bare 1.234 is a decimal, as every program writes it there.
            let is_plain = self.separator == Some(',')
                && marks(index).next().is_none()
                && !typed(index).any(|text| text.contains(','));
            Column {
                name: name.as_str().into(),
                wanted: kinds[index].clone(),
                unit,
                mark: mark.or_else(|| agreed(marks(index))).or(all_marks).or(is_plain.then_some(DecimalMark::Point)),
                order: order.or_else(|| agreed(orders(index))).or(all_orders),
            }
        };
        self.headers.iter().enumerate().map(column).collect()
    }
}

impl Column {
    fn read(&self, cell: &Cell) -> Loaded<Option<JsonKind>> {
        Ok(match &self.wanted {
            Wanted::Number(own) => self.number(cell, own)?.map(JsonKind::Number),
            Wanted::Date => self.date(cell)?.map(|date| JsonKind::Text(date.to_string().into())),
            Wanted::Bool => {
                let word = fold(&cell.text);
                (YES.contains(&&*word) || NO.contains(&&*word)).then(|| JsonKind::Bool(YES.contains(&&*word)))
            }
            Wanted::Names => {
                let names = cell.text.split([';', '\n']).map(str::trim).filter(|name| !name.is_empty());
                Some(JsonKind::Array(
                    Vec::from_iter(names.map(|name| Json { at: cell.at.clone(), ..name.into() })).into(),
                ))
            }
            Wanted::Text | Wanted::Any => None,
        })
    }

    fn number(&self, cell: &Cell, own_unit: &str) -> Loaded<Option<Num>> {
        let (mut digits, unit) = split_unit(&cell.text);
        // The field's own unit is no factor.
        let end = digits.rfind(|letter: char| letter.is_ascii_digit()).map_or(0, |last| last + 1);
        if !own_unit.is_empty() && unit_key(&digits[end..]) == own_unit {
            digits.truncate(end);
        }
        if cell.number.is_some() && unit == "%" && own_unit == "%" {
            return Ok(Num::parse(&digits));
        }
        if cell.number.is_some() || !unit.is_empty() && unit != self.unit {
            return Ok(cell.number);
        }
        let read = |mark| written_number(&digits, Some(mark)).ok();
        let number = match (self.mark.and_then(read), read(DecimalMark::Point), read(DecimalMark::Comma)) {
            (None, Some(point), Some(comma)) if point != comma => {
                let [point, comma] = [point, comma].map(|it| it.exact_text());
                let hint = format!("--decimal point reads it as {point}, and --decimal comma as {comma}");
                return Err(self.unclear(cell, &point, &comma).hint(hint));
            }
            (settled, point, comma) => settled.or(point).or(comma),
        };
        // As in a spreadsheet, 50% is a half, unless the field itself counts in per cent.
        let share = |number: Num| number.divide(100.into()).ok();
        Ok(if unit == "%" && own_unit != "%" { number.and_then(share) } else { number })
    }

    fn date(&self, cell: &Cell) -> Loaded<Option<Date>> {
        // A spreadsheet's count of days, which is left where a date has lost its format. Years have fewer digits.
        if let Ok(days @ 10_000..100_000) = cell.text.parse::<i32>() {
            return Ok(jiff::civil::date(1899, 12, 30).checked_add(days.days()).ok());
        }
        let read = |order| written_date(&cell.text, Some(order)).ok();
        let settled = written_date(&cell.text, self.order).ok();
        match (settled, read(DayOrder::DayFirst), read(DayOrder::MonthFirst)) {
            (None, Some(day), Some(month)) if day != month => {
                let [day, month] = [day, month].map(|date| date.strftime("%-d %B %Y").to_string());
                let hint = format!("--dates dmy reads it as {day}, and --dates mdy as {month}");
                Err(self.unclear(cell, &day, &month).hint(hint))
            }
            (settled, day, month) => Ok(settled.or(day).or(month)),
        }
    }

    fn unclear(&self, cell: &Cell, one: &str, other: &str) -> Diagnostic {
        Diagnostic::error(&cell.at, format!("{}: `{}` could mean {one} or {other}", self.name, cell.text))
    }
}

/// The one thing that they all are.
fn agreed<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}

fn kind_of(cells: &[&Cell]) -> Wanted {
    // A code such as 007 is no number.
    let is_code = |text: &str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    match () {
        () if cells.iter().all(|it| it.number.is_some() || is_number(&it.text) && !is_code(&it.text)) => {
            Wanted::Number(String::new())
        }
        () if cells.iter().all(|cell| is_date(&cell.text)) => Wanted::Date,
        () if cells.iter().all(|cell| matches!(&*fold(&cell.text), "true" | "false")) => Wanted::Bool,
        () => Wanted::Text,
    }
}

fn is_number(text: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| written_number(text, Some(mark)).is_ok())
}

fn is_date(text: &str) -> bool {
    [DayOrder::DayFirst, DayOrder::MonthFirst].into_iter().any(|order| written_date(text, Some(order)).is_ok())
}

/// Whether it is a number or a date, as the name of a column seldom is.
pub(super) fn is_figure(cell: &Cell) -> bool {
    cell.number.is_some() || is_number(&split_unit(&cell.text).0) || is_date(&cell.text)
}

/// `-$5` gives `-5` and `$`; `10 lb.` gives `10` and `lb`; an accountant's `(5)` gives `-5`.
fn split_unit(text: &str) -> (String, String) {
    let text: String = text.chars().flat_map(plain_digits).collect();
    let text = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).map_or(text.clone(), |it| format!("-{it}"));
    let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(0, |last| last + 1);
    let (digits, after) = text.split_at(end);
    // One letter right after the digits, as in `5k`, may well be a factor.
    let is_factor =
        after.len() == 1 && after.starts_with(char::is_alphabetic) || FACTORS.contains(&&*fold(after.trim()));
    // As in `12.50-`, `10+` and `2⅓`.
    let is_part = after.trim_start().starts_with(|letter: char| letter.is_numeric() || "+-−–?".contains(letter));
    if end == 0 || is_factor || is_part {
        return (text.clone(), String::new());
    }
    let sign: String = digits.matches(CURRENCIES).collect();
    (digits.replace(CURRENCIES, "").trim().to_owned(), unit_key(&(sign + after)))
}

/// Full-width digits as ordinary ones, and `1½` as `1.5`.
fn plain_digits(letter: char) -> Vec<char> {
    match letter {
        '\u{FF01}'..='\u{FF5E}' => letter.nfkc().collect(),
        '¼' => ".25".chars().collect(),
        '½' => ".5".chars().collect(),
        '¾' => ".75".chars().collect(),
        _ => vec![letter],
    }
}
