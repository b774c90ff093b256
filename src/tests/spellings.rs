//! Numbers, dates and keys as people write them, and the saved files of each format.

use std::fs;

use super::{Folder, assert_same_sheet, repository, run};
use crate::{
    document::Document,
    formula::{
        Outcome,
        loose::{DayOrder, DecimalMark, written_date, written_number},
    },
};

fn told(outcome: Outcome<impl ToString>) -> String {
    outcome.map_or_else(|fault| fault.message().to_owned(), |value| value.to_string())
}

#[test]
fn a_number_is_read_with_either_mark_unless_both_could_be_meant() {
    for text in ["1234.5", "1234,5", " 1.234,5 ", "1,234.5", "1 234,5", "1\u{a0}234.5", "1’234.5", "+1234.50", "2469/2"]
    {
        assert_eq!(told(written_number(text, None)), "1234.5", "{text}");
    }
    for (text, mark, wanted) in [
        ("−0,500", None, "-0.5"),
        ("1,000,000", None, "1000000"),
        ("1.000.000", None, "1000000"),
        ("1,500", None, "`1,500` could mean 1500 or 1.500"),
        ("1.500", None, "1.5"),
        ("1,500", Some(DecimalMark::Point), "1500"),
        ("1.500", Some(DecimalMark::Comma), "1500"),
    ] {
        assert_eq!(told(written_number(text, mark)), wanted);
    }
    for text in ["1,2,3", "12 34", "1.5,5", "1 1/2", "", ",", "NaN"] {
        assert!(written_number(text, None).is_err(), "{text}");
    }
    let shown = ["2,5", "1,000.5", "1,500", "12"].map(DecimalMark::shown_by);
    assert_eq!(shown, [Some(DecimalMark::Comma), Some(DecimalMark::Point), None, None]);
}

#[test]
fn a_date_is_read_in_any_spelling_that_means_one_day() {
    let spellings = "2024-01-31|2024/1/31|2024.01.31|20240131|2024-01-31T23:30:00-05:00|2024-01-31 0:00|31.01.2024|31/1/2024|\
        1/31/2024 5:00 PM|31-01-2024|31 Jan 2024|31-JAN-24|January 31st, 2024|Wed, 31 Jan 2024|31st of January 2024|2024 Jan 31";
    for text in spellings.split('|') {
        assert_eq!(told(written_date(text, None)), "2024-01-31", "{text}");
    }
    assert_eq!(told(written_date("01.02.2024", None)), "2024-02-01");
    assert!(told(written_date("01/02/2024", None)).ends_with("could mean 2024-02-01 or 2024-01-02"));
    assert_eq!(told(written_date("01/02/24", Some(DayOrder::MonthFirst))), "2024-01-02");
    assert_eq!(told(written_date("01/02/99", Some(DayOrder::DayFirst))), "1999-02-01");
    for text in ["31/01/24", "2023-02-29", "Jan 2024", "1/2", "soon", "２０２４", "é:"] {
        assert!(written_date(text, None).is_err(), "{text}");
    }
    let shown = ["31/01/2024", "1/31/24", "01/02/2024", "2024-01-31"].map(DayOrder::shown_by);
    assert_eq!(shown, [Some(DayOrder::DayFirst), Some(DayOrder::MonthFirst), None, None]);
}

#[test]
fn keys_are_read_in_any_case_and_names_keep_theirs() {
    let folder = Folder::with(&[
        ("base/template.json", r#"{"ID": "base"}"#),
        ("base/structure.json", r#"{"Fields": [{"Id": "Label", "DEFAULT": "1,5"}, {"ID": "sum", "Kind": "summary"}]}"#),
        (
            "base/rules.json",
            r#"{"Formulas": {"sum": "label"}, "Modifiers": [{"Id": "a", "Target": "sum", "Value": 1}]}"#,
        ),
        ("house/template.json", r#"{"Extends": "../base"}"#),
        ("house/rules.json", r#"{"MODIFIERS": [{"ID": "a", "VALUE": 10}, {"Target": "sum", "Value": 100}]}"#),
        ("c.json", r#"{"Template": "./house", "Values": {"Label": "2,5"}, "Searches": {"Filter": {"Query": "x"}}}"#),
    ]);
    let mut document = folder.open("c.json");
    assert_eq!(document.file_problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    run(&mut document, "expect sum == 112.5");
    run(&mut document, "save");
    let saved = folder.read("c.json").replace([' ', '\n'], "");
    assert!(saved.ends_with(r#""values":{"Label":2.5},"searches":{"Filter":{"query":"x"}}}"#), "{saved}");
}

#[test]
fn a_template_is_read_as_loosely_as_a_character_and_says_what_it_cannot_follow() {
    let folder = Folder::with(&[
        ("game/template.json", "{}"),
        (
            "game/structure.json",
            r#"{"fields": [{"id": "day", "type": "date", "default": "31 Jan 2024", "locked": "Yes"},
                {"id": "calling", "kind": "package", "default": "wardne"}]}"#,
        ),
        ("game/rules.json", r#"{"tables": {"steps": {"1": "2,5", "4,5": "3,5"}, "vague": {"1,500": 1}}}"#),
        ("game/libraries/all.json", r#"{"packages": [{"id": "warden", "for": "calling"}]}"#),
    ]);
    let mut document = folder.open("game");
    run(&mut document, "expect lookup(steps, 5) + 1 == 4.5 and month(day) == 1 and day.locked");
    let problems: Vec<_> = document.file_problems().map(ToString::to_string).collect();
    assert!(
        matches!(&problems[..], [key, default] if key.contains("could mean") && default.contains("`warden`")),
        "{problems:?}"
    );
}

#[test]
fn a_bare_decimal_comma_is_named_as_the_cause() {
    for values in [r#"{"a": 1,5}"#, r#"{"a": 1,5, "b": 2}"#, r#"{"a": 1.234,56 }"#] {
        let folder = Folder::with(&[("c.json", &format!(r#"{{"template": "x", "values": {values}}}"#))]);
        assert!(folder.refusal("c.json").contains("decimal point"), "{}", folder.refusal("c.json"));
    }
}

/// These were saved in format 1 with every key that it then had, and must open whole in every later version.
#[test]
fn saved_files_with_every_key_open_and_save_whole() {
    let fixture = repository("tests/fixtures/format-1-every-key");
    let (folder, first) = (Folder::with(&[]), Document::open(&fixture.join("hero.json")).unwrap());
    for name in ["hero.json", "hero.sheet"] {
        Document::open(&fixture.join(name)).unwrap().save(&folder.path(name)).unwrap();
        for mut document in [Document::open(&fixture.join(name)).unwrap(), folder.open(name)] {
            assert_eq!(document.file_problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
            assert_same_sheet(first.state(), document.state(), name);
            let [own, wanted] = [&document, &first].map(|it| crate::model::Json::of(&it.state().content()));
            let keys = |json: &crate::model::Json| {
                json.members().iter().filter(|it| **it.key != *"template").cloned().collect::<Vec<_>>()
            };
            assert_eq!(keys(&own), keys(&wanted));
            assert_eq!(document.state().media("face.png").unwrap()[1..4], *b"PNG");
            fs::read_to_string(fixture.join("values.txt"))
                .unwrap()
                .lines()
                .for_each(|line| drop(run(&mut document, line)));
        }
    }
}

#[test]
fn a_saved_lock_still_takes_its_password() {
    let mut document = Document::open(&repository("tests/fixtures/format-1-every-key/locked.json")).unwrap();
    assert!(document.is_locked());
    document.unlock("Sésame 1").unwrap();
}
