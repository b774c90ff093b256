//! Numbers and dates as people write them. What could mean two things is refused, unless the caller knows which.

use jiff::civil::Date;

use super::{Fault, Num, Outcome, Value};

pub fn written_bool(text: &str) -> Option<bool> {
    match &*text.trim().to_lowercase() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The one mark with which this text is a number: `2,5` shows a comma, and `1,500` or `12` nothing.
    pub fn shown_by(text: &str) -> Option<Self> {
        match [Self::Point, Self::Comma].map(|mark| mark.read(text)) {
            [Some(_), None] => Some(Self::Point),
            [None, Some(_)] => Some(Self::Comma),
            _ => None,
        }
    }

    /// The other mark, a space or an apostrophe may then stand between thousands.
    fn read(self, text: &str) -> Option<Num> {
        let (own, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let plain = text.trim().replace(['−', '–'], "-");
        let (whole, fraction) = plain.split_once(own).map_or((&*plain, None), |(whole, rest)| (whole, Some(rest)));
        let mut groups = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’']);
        let first = groups.next()?;
        let lead = first.trim_start_matches(['+', '-']);
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        let is_grouped = (1..=3).contains(&lead.len()) && !lead.starts_with('0') && groups.clone().all(is_group);
        if (first != whole && !is_grouped) || fraction.is_some_and(|fraction| fraction.contains(other)) {
            return None;
        }
        let fraction = fraction.into_iter().flat_map(|fraction| [".", fraction]);
        Num::parse(&[first].into_iter().chain(groups).chain(fraction).collect::<String>())
    }
}

/// `known` is the mark of the text's surroundings. Without it `1,500` is refused, and `1.500` is one and a half.
pub fn written_number(text: &str, known: Option<DecimalMark>) -> Outcome<Num> {
    match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text), known) {
        (_, Some(number), Some(DecimalMark::Comma)) => Ok(number),
        (Some(large), Some(_), None) if text.contains(',') => {
            let fault = Fault::new(format!("`{text}` could mean {large} or {}", text.replace(',', ".")));
            Err(fault.hint("write the one you mean"))
        }
        (point, comma, _) => point.or(comma).ok_or_else(|| Value::from(text).is_not("a number")),
    }
}

/// Which comes first in a date that is all digits and ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

impl DayOrder {
    /// The one order in which this text is a date: `31/01/2024` shows one, and `01/02/2024` nothing.
    pub fn shown_by(text: &str) -> Option<Self> {
        match [Self::DayFirst, Self::MonthFirst].map(|order| order.read(text, true)) {
            [Some(_), None] => Some(Self::DayFirst),
            [None, Some(_)] => Some(Self::MonthFirst),
            _ => None,
        }
    }

    fn read(self, text: &str, may_lack_century: bool) -> Option<Date> {
        let text = without_time(text.trim()).to_lowercase();
        let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<_> = words.filter(|word| *word != "of" && position(word, &WEEKDAYS).is_none()).collect();
        let named = |word: &str| position(word, &MONTHS).is_some();
        let (year, month, day) = match words[..] {
            [all] if all.len() == 8 && all.is_ascii() => (&all[..4], &all[4..6], &all[6..]),
            [month, day, year] if named(month) => (year, month, day),
            [year, month, day] if year.len() == 4 && year.parse::<i16>().is_ok() => (year, month, day),
            // Nobody who writes points puts the month first.
            [day, month, year] if self == Self::DayFirst || named(month) || text.contains('.') => (year, month, day),
            [month, day, year] => (year, month, day),
            _ => return None,
        };
        let year = match (year.parse::<i16>().ok()?, year.len()) {
            (year, 4) => year,
            (year, 2) if may_lack_century || named(month) => with_century(year),
            _ => return None,
        };
        let day = ["st", "nd", "rd", "th"].into_iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
        Date::new(year, position(month, &MONTHS).or(month.parse().ok())?, day.parse().ok()?).ok()
    }
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The number, from 1, of the name that starts with these three letters or more.
fn position(word: &str, names: &[&str]) -> Option<i8> {
    (1..).zip(names).find(|(_, name)| word.len() >= 3 && name.starts_with(word)).map(|(number, _)| number)
}

fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    before.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(['T', 't', ' '])
}

/// `known` is the order of the text's surroundings. Without it `01/02/2024` is refused, and so is `31/01/24`.
pub fn written_date(text: &str, known: Option<DayOrder>) -> Outcome<Date> {
    let fault = match [DayOrder::DayFirst, DayOrder::MonthFirst].map(|order| order.read(text, known.is_some())) {
        [_, Some(date)] if known == Some(DayOrder::MonthFirst) => return Ok(date),
        [Some(one), Some(other)] if one != other && known.is_none() => {
            Fault::new(format!("`{text}` is not a date for certain: it could mean {one} or {other}"))
        }
        [Some(date), _] | [_, Some(date)] => return Ok(date),
        [None, None] => Value::from(text).is_not("a date"),
    };
    Err(fault.hint(DATE_HINT))
}

pub(super) const DATE_HINT: &str = "write year, month and day: 2024-01-31";

/// A year of two digits as spreadsheets read it.
pub fn with_century(year: i16) -> i16 {
    match year {
        0..30 => 2000 + year,
        30..100 => 1900 + year,
        _ => year,
    }
}
