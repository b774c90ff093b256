//! The figures in `docs/safety.md` are the program's.

use super::*;
use crate::limits::*;

fn count(number: impl ToString) -> String {
    crate::formula::format_value(&number.to_string().parse::<i64>().unwrap().into(), "#,##0")
}

fn mebibytes(bytes: impl ToString) -> String {
    format!("{} MiB", bytes.to_string().parse::<u64>().unwrap() as f64 / f64::from(1 << 20))
}

#[test]
fn the_documented_limits_are_the_program_s() {
    macro_rules! rows {
        ($($words:literal => $unit:ident($limit:ident),)*) => { [$(($words, $unit($limit), stringify!($limit))),*] };
    }
    let rows = rows![
        "Any one file" => mebibytes(LARGEST_FILE),
        "Files in a zip" => count(MOST_FILES),
        "JSON in a character" => mebibytes(LARGEST_JSON),
        "JSON values" => count(MOST_JSON_VALUES),
        "Nesting of JSON" => count(DEEPEST_JSON),
        "Templates in a chain" => count(MOST_LAYERS),
        "A picture's side" => count(LONGEST_PICTURE_SIDE),
        "A picture once decoded" => mebibytes(LARGEST_PICTURE),
        "A stream of a PDF" => mebibytes(LARGEST_PDF_STREAM),
        "What all its pages draw" => mebibytes(LARGEST_PDF_DRAWING),
        "Pages of a PDF" => count(MOST_PDF_PAGES),
        "Boxes of a PDF's form" => count(MOST_PDF_BOXES),
        "Characters in one import" => count(MOST_IMPORTED),
        "Rows in a list" => count(MOST_ROWS),
        "Cells of all rows" => count(LARGEST_SHEET),
        "Rows inside rows" => count(DEEPEST_ROW),
        "Lists derived" => count(LONGEST_LINEAGE),
        "Packages that one includes" => count(MOST_INCLUDES),
        "Packages and formulas with tags" => mebibytes(MOST_REPEATED),
        "A formula's length" => mebibytes(LONGEST_FORMULA),
        "Nesting of a formula" => count(DEEPEST_FORMULA),
        "A text that" => mebibytes(LONGEST_TEXT),
        "Lists inside lists" => count(DEEPEST_LIST),
        "Steps of one formula" => count(MOST_EFFORT),
        "Long texts, lists and dice" => mebibytes(MOST_HELD),
        "Dice in a term" => count(MOST_DICE),
        "Sides of a die" => count(MOST_SIDES),
        "Throws in one roll" => count(MOST_THROWS),
        "Parts of a dice formula" => count(LARGEST_DICE),
        "Nesting of a dice formula" => count(DEEPEST_DICE),
        "Steps of exact odds" => count(MOST_ODDS_STEPS),
        "Steps of an action" => count(MOST_ACTION_STEPS),
        "Nesting of steps" => count(DEEPEST_ACTION),
        "What one action" => mebibytes(MOST_ACTION_BYTES),
        "Moments in one wait" => count(MOST_WAIT_MOMENTS),
        "Delayed actions" => count(MOST_DELAYED),
        "Console lines inside" => count(DEEPEST_LINE),
    ];
    let page = fs::read_to_string(repository("docs/safety.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Limit ")).skip(2);
    let table: Vec<Vec<_>> =
        table.take_while(|line| !line.is_empty()).map(|line| line.split(" | ").collect()).collect();
    assert_eq!(table.len(), rows.len());
    for (cells, (words, figure, _)) in table.iter().zip(&rows) {
        assert!(cells[0][2..].starts_with(words) && cells[1] == figure, "{cells:?} should give {words}: {figure}");
    }
    let source = fs::read_to_string(repository("src/limits.rs")).unwrap();
    for name in source.lines().filter_map(|line| line.strip_prefix("pub const ")?.split(':').next()) {
        assert!(rows.iter().any(|row| row.2 == name), "{name} is not documented");
    }
}
