//! Bytes to [`Json`], read as people type it: comments, trailing commas, any usual encoding.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{
    Loaded,
    extent::{check_json, check_json_size},
    scan::{Stumble, scan},
};
use crate::model::{Diagnostic, FORMAT, Json, JsonKind, Location, Source};

/// A missing comma is refused: `[1 000]` must not become two numbers.
pub(super) fn options() -> ParseOptions {
    ParseOptions {
        allow_missing_commas: false,
        allow_hexadecimal_numbers: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    }
}

/// Text from UTF-8, UTF-16 or, failing those, Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned()
}

/// Reads a whole file, which must hold an object of a format that this program knows.
pub fn parse_json(name: &str, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Loaded<Json> {
    check_json_size(name, bytes.len())?;
    let source = Arc::new(Source::new(name, decode(bytes)));
    let json = parse_source(&source, warnings)?;
    if !matches!(json.kind, JsonKind::Object(_)) {
        return Err(
            Diagnostic::error(&json.at, "expected an object").hint("the file starts with `{` and ends with `}`")
        );
    }
    check_format(&json).map(|()| json)
}

pub(super) fn check_format(json: &Json) -> Loaded<()> {
    if let Some(format) = json.member("format")
        && let Some(number) = format.to_value().and_then(|value| value.number().ok())
        && number > i64::from(FORMAT).into()
    {
        let cause = format!("the file is in format {number}, and this Sheetwright reads up to format {FORMAT}");
        return Err(
            Diagnostic::error(&format.at, cause).hint("open it with a newer Sheetwright; it was left untouched")
        );
    }
    Ok(())
}

/// Reads any JSON value.
pub fn parse_source(source: &Arc<Source>, warnings: &mut Vec<Diagnostic>) -> Loaded<Json> {
    check_json(&source.name, [source.text.as_bytes()].into_iter())?;
    let empty = || Diagnostic::error(&Location::file(&source.name), "the file is empty").hint("it needs at least `{}`");
    match scan(source, warnings) {
        Ok(json) => json.ok_or_else(empty),
        Err(Stumble::Limit(problem)) => Err(problem),
        Err(Stumble::Syntax(at)) => Err(syntax_error(source, &at)),
    }
}

/// The parser tells best what is wrong, and where.
fn syntax_error(source: &Arc<Source>, near: &Location) -> Diagnostic {
    let Err(error) = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options()) else {
        return Diagnostic::error(near, "this is not valid JSON");
    };
    let at = Location::new(source, error.range().start..error.range().end);
    let hint = match source.text.get(error.range().start..).and_then(|rest| rest.chars().next()) {
        Some('“' | '”' | '‘' | '’') => "use straight quotes (\"); a word processor has curled these",
        _ if follows_decimal_comma(source.text.get(..error.range().start).unwrap_or_default()) => {
            "a bare number has a decimal point and no commas: write 1.5, or \"1,5\" in quotes"
        }
        Some('`') => "take away the ``` lines around it",
        Some('\0') => "the file has zero bytes here, as a crash or a failed copy leaves; or save it as UTF-8",
        Some('T' | 'F') => "`true` and `false` are written in small letters, and text in quotes",
        Some('N' | 'I') => "a number is written in digits, and text in quotes",
        _ => "look for a missing comma, quote or bracket here or just before",
    };
    Diagnostic::error(&at, format!("this is not valid JSON: {}", error.kind().to_string().to_lowercase())).hint(hint)
}

/// Whether the text ends like `"weight": 1,5`, where the parser has taken the `5` for the next key.
fn follows_decimal_comma(before: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let before = before.trim_end();
    let rest = before.trim_end_matches(|letter| is_digit(letter) || letter == '.');
    rest.len() < before.len() && rest.strip_suffix(',').is_some_and(|whole| whole.ends_with(is_digit))
}
