//! Numbers and dates from the text that a field's format made of them.

use crate::{
    engine::accept_as,
    formula::{
        Outcome, Value,
        loose::{DecimalMark, with_century},
    },
    model::ValueType,
};

pub(super) fn number(text: &str) -> Outcome {
    accept_as(ValueType::Number, text.into())
}

/// Without the unit and the thousands marks that a format adds.
pub(super) fn without_format(text: &str, format: &str) -> String {
    // A full stop after a word, as in `Lv.0`, is no decimal point.
    let prefix =
        format.find(['#', '0', '+']).map(|at| format[..at].trim()).filter(|it| it.contains(char::is_alphabetic));
    let mut text = prefix.map_or_else(|| text.to_owned(), |prefix| text.replacen(prefix, "", 1));
    for literal in format.split(['#', '0', '+', ',', '.']).map(str::trim).filter(|literal| !literal.is_empty()) {
        text = text.replacen(literal, "", 1);
    }
    let text = text.trim().trim_end_matches('.');
    let is_grouped = format.contains(',') && DecimalMark::shown_by(text) != Some(DecimalMark::Comma);
    if is_grouped { text.replace(',', "") } else { text.to_owned() }
}

/// A date that is written in a format, whose order of day, month and year tells which number is which.
pub(super) fn date(text: &str, format: &str) -> Option<Value> {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let words = |text: &str| {
        text.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let (mut year, mut month, mut day) = (None, None, None);
    for (pattern, word) in words(format).into_iter().zip(words(text)) {
        match &*pattern {
            "yyyy" => year = word.parse::<i16>().ok().filter(|year| *year > 99),
            "yy" => year = word.parse().ok().map(with_century),
            "m" | "mm" => month = word.parse::<usize>().ok(),
            "mmm" | "mmmm" => month = MONTHS.iter().position(|name| word.starts_with(name)).map(|index| index + 1),
            "d" | "dd" => day = word.parse::<u32>().ok(),
            _ => {}
        }
    }
    accept_as(ValueType::Date, format!("{:04}-{:02}-{:02}", year?, month?, day?).into()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_thousands_marks_and_the_order_of_a_date_come_from_the_format() {
        let numbers = [("1,250 gp", "#,##0 gp"), ("-$4.50", "$0.00"), ("+3", "+0"), ("12.5 lb", "lb")];
        let numbers = numbers.map(|(text, format)| number(&without_format(text, format)).unwrap().to_string());
        assert_eq!(numbers, ["1250", "-4.5", "3", "12.5"]);
        for (text, meant) in [("12,50", "12.5"), ("1.234,5 gp", "1234.5"), ("1,234.5", "1234.5")] {
            assert_eq!(number(&without_format(text, "#,##0.## gp")).unwrap().to_string(), meant);
        }
        assert_eq!([without_format("Lv.4", "Lv.0"), without_format("Rs. 250", "Rs. #,##0")], ["4", "250"]);
        for (text, meant) in [("03/05/85", "1985-03-05"), ("03/05/2024", "2024-03-05")] {
            assert_eq!(date(text, "MM/DD/YY").unwrap().to_string(), meant);
        }
        for (text, format) in [("5 Mar 2024", "D MMM YYYY"), ("03/05/24", "MM/DD/YY"), ("05.03.2024", "DD.MM.YYYY")] {
            assert_eq!(date(text, format).unwrap().to_string(), "2024-03-05");
        }
        assert!(date("31 Feb 2024", "D MMM YYYY").is_none());
    }
}
