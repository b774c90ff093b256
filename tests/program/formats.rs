//! Exports other than PDF.

use std::fs;

use indexmap::IndexMap;
use serde_json::json;

use crate::support::{Desk, assert_has};

fn table(desk: &Desk, files: &[&str]) -> (Vec<IndexMap<String, String>>, String) {
    let warnings = desk.complaints(&[&["export", "-o", "out.CSV"], files].concat(), 0);
    let bytes = fs::read(desk.path("out.CSV")).unwrap();
    let mut reader = csv::Reader::from_reader(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap());
    (reader.deserialize().map(Result::unwrap).collect(), warnings)
}

#[test]
fn a_table_has_a_row_for_each_character_and_a_column_for_each_field() {
    let desk = Desk::new();
    let gear = json!([{"name": "Rope, silk"}, {"name": "Lamp"}]);
    desk.character("a.json", json!({"name": "Łucja \"Ash\"", "temper": "sly", "gear": gear, "story": "One\nTwo"}));
    desk.write("tiny/template.json", r#"{"format": 1, "id": "tiny"}"#);
    let fields = json!([{"id": "Might", "default": -1.5, "format": "+0 lb"}, {"id": "luck", "kind": "summary"}]);
    desk.write("tiny/structure.json", json!({"fields": fields}).to_string());
    desk.write("tiny/rules.json", r#"{"formulas": {"luck": "1 / 0"}}"#);

    let (rows, warnings) = table(&desk, &["a.json", "tiny"]);
    let cells = |row: usize, ids: [&str; 4]| ids.map(|id| rows[row][id].as_str());
    assert_eq!(cells(0, ["name", "temper", "gear", "story"]), ["Łucja \"Ash\"", "Sly", "Rope, silk; Lamp", "One\nTwo"]);
    assert_eq!(cells(0, ["cunning", "strike", "blessed", "luck"]), ["1", "2d6+1", "true", ""]);
    assert_eq!(cells(1, ["name", "might", "gear", "luck"]), ["", "-1.5", "", "#ERROR"]);
    assert!(rows.len() == 2 && ["traits", "rest", "qty"].iter().all(|id| !rows[0].contains_key(*id)));
    assert_has(&warnings, &["`luck` in row 3"]);
}

#[test]
fn text_never_becomes_a_formula_of_the_spreadsheet() {
    let desk = Desk::new();
    for text in ["=1+1", "+1 sword", "-2", "@home", "\t=A1"] {
        desk.character("a.json", json!({"story": text, "might": -2, "gear": [{"name": "+1 sword"}]}));
        let row = &table(&desk, &["a.json"]).0[0];
        assert!(row["story"].starts_with('\'') && row["story"].ends_with(text.trim()), "{text}");
        assert_eq!([&row["might"], &row["gear"]], ["-2", "'+1 sword"]);
    }
}

#[test]
fn a_picture_has_every_page_from_top_to_bottom() {
    let desk = Desk::new();
    image::RgbaImage::from_pixel(900, 900, image::Rgba([255, 0, 255, 255])).save(desk.path("face.png")).unwrap();
    desk.character("a.json", json!({"name": "Ash"}));
    desk.character("b.json", json!({"name": "Bay", "portrait": "face.png"}));
    let picture = |files: &[&str]| {
        assert_eq!(desk.complaints(&[&["export", "-o", "out.png", "--skin", "plain"], files].concat(), 0), "");
        image::open(desk.path("out.png")).unwrap().into_rgba8()
    };
    let (first, second, both) = (picture(&["a.json"]), picture(&["b.json"]), picture(&["a.json", "b.json"]));
    assert_eq!(both.dimensions(), (1224, first.height() + 16 + second.height()));
    assert!(both.starts_with(&first) && both.ends_with(&second));
    assert!(first.pixels().filter(|pixel| pixel.0[1] < 90).count() > 1000, "there is no ink");
    assert!(second.pixels().filter(|pixel| pixel.0 == [255, 0, 255, 255]).count() > 1000, "there is no portrait");
}

#[test]
fn nothing_is_written_for_an_unknown_extension_or_a_missing_file() {
    let desk = Desk::new();
    assert_has(&desk.complaints(&["export", "game", "-o", "out.gif"], 2), &[".pdf, .png or .csv"]);
    for out in ["out.csv", "out.png"] {
        assert_has(&desk.complaints(&["export", "game", "gone.json", "-o", out], 1), &["gone.json"]);
        assert!(!desk.path(out).exists());
    }
}
