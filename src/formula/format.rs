//! Showing a value by a pattern such as `+0`, `#,##0.00 gp`, `ft` or `D MMM YYYY`.

use jiff::civil::Date;

use super::{Num, Value};

pub fn format_value(value: &Value, pattern: &str) -> String {
    match value {
        _ if pattern.is_empty() => value.to_string(),
        Value::Number(number) => format_number(*number, pattern),
        Value::Date(date) => format_date(*date, pattern),
        Value::List(items) => items.iter().map(|item| format_value(item, pattern)).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

fn format_number(number: Num, pattern: &str) -> String {
    let is_digit = |c| c == '0' || c == '#';
    let Some(start) = pattern.find(is_digit) else {
        let gap = if pattern.starts_with(char::is_alphabetic) { " " } else { "" };
        return format!("{number}{gap}{pattern}");
    };
    // The point of `.00` is the number's, and that of `Lv.0` is not.
    let before = pattern[..start].strip_suffix('.').filter(|before| !before.ends_with(char::is_alphabetic));
    let (prefix, rest) = pattern.split_at(before.map_or(start, str::len));
    let run = rest.find(|c| !is_digit(c) && c != ',' && c != '.').unwrap_or(rest.len());
    let (digits, suffix) = rest.split_at(rest[..run].trim_end_matches([',', '.']).len());
    let (whole_pattern, fraction_pattern) = digits.split_once('.').unwrap_or((digits, ""));
    let zeros = |pattern: &str| pattern.matches('0').count();

    let rounded = number.round(fraction_pattern.len() as i64);
    let text = rounded.abs().to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let mut whole = "0".repeat(zeros(whole_pattern).saturating_sub(whole.len())) + whole;
    if whole_pattern.contains(',') {
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        whole = groups.join(",");
    }
    let fraction = fraction.to_owned() + &"0".repeat(zeros(fraction_pattern).saturating_sub(fraction.len()));
    let point = if fraction.is_empty() { "" } else { "." };
    let prefix = match (rounded < Num::ZERO, prefix.contains('+')) {
        (true, true) => prefix.replacen('+', "-", 1),
        (true, false) => format!("-{prefix}"),
        (false, _) => prefix.to_owned(),
    };
    format!("{prefix}{whole}{point}{fraction}{suffix}")
}

/// Only whole words are codes, so the letters of "Day" or "Mon" stay as they are.
fn format_date(date: Date, pattern: &str) -> String {
    let letters: Vec<char> = pattern.chars().collect();
    let word = |letters: &[char]| {
        let word: String = letters.iter().collect();
        let code = match word.to_ascii_uppercase().as_str() {
            "YYYY" => "%Y",
            "YY" => "%y",
            "MMMM" => "%B",
            "MMM" => "%b",
            "MM" => "%m",
            "M" => "%-m",
            "DDDD" => "%A",
            "DDD" => "%a",
            "DD" => "%d",
            "D" => "%-d",
            _ => return word,
        };
        jiff::fmt::strtime::format(code, date).unwrap_or(word)
    };
    letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(word).collect()
}
