//! Long content flows over pages, and nothing is lost on the way.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{Desk, PAPERS, Pdf, assert_has, need_pdf_tools};

/// `count` words that appear nowhere else.
fn words(prefix: &str, count: usize) -> String {
    (0..count).map(|number| format!("{prefix}{number}")).collect::<Vec<_>>().join(" ")
}

/// 200 rows, one with a note of 300 words and one taller than a page, and a long story.
fn hoard() -> (Value, String) {
    let note = |row| match row {
        40 => words("note", 300),
        90 => words("tall", 2500),
        _ => String::new(),
    };
    let row =
        |row| json!({"name": format!("item{row}"), "values": {"place": format!("place{row}"), "note": note(row)}});
    let values =
        json!({"name": "Hoarder", "gear": (0..200).map(row).collect::<Vec<_>>(), "story": words("story", 1500)});
    (values, [words("item", 200), words("place", 200), note(40), note(90), words("story", 1500)].join(" "))
}

fn assert_each_once(pdf: &Pdf, expected: &str) {
    let mut counts = HashMap::<String, usize>::new();
    pdf.words().into_iter().for_each(|word| *counts.entry(word.text).or_default() += 1);
    for word in expected.split(' ') {
        assert_eq!(counts.get(word), Some(&1), "{word}");
    }
}

#[test]
fn a_long_list_keeps_every_word_and_repeats_its_header() {
    need_pdf_tools!();
    let (desk, (values, expected)) = (Desk::new(), hoard());
    desk.character("hero.json", values);
    for (paper, size) in PAPERS {
        let pdf = desk.export(&["hero.json", "--paper", paper]);
        assert_has(&pdf.read("pdfinfo", &[], &[]), &[&format!("{} x {} pts", size.0, size.1)]);
        assert_each_once(&pdf, &expected);
        pdf.assert_tidy(size);
        let pages = pdf.pages();
        for (index, page) in pages.iter().enumerate() {
            assert_has(page, &["Hoarder", &format!("Page {} of {}", index + 1, pages.len())]);
            let has_rows = page.contains("item") || page.contains("tall");
            assert_eq!(page.contains("Weight"), has_rows, "the header and its rows are parted on page {}", index + 1);
            assert!(has_rows || page.contains("story") || index == 0, "page {} is blank", index + 1);
        }
    }
}

#[test]
fn every_word_of_200_rows_comes_back_inside_its_column() {
    need_pdf_tools!();
    let (desk, (values, _)) = (Desk::new(), hoard());
    desk.character("hero.json", values);
    let columns = json!(["name", {"field": "note", "look": "field", "share": 2}, "place", "qty"]);
    let omit = ["name", "calling", "temper", "born", "portrait", "traits", "condition", "lore", "friends", "story"];
    let layout = json!({"omit": omit, "children": [{"field": "gear", "children": columns}]});
    desk.write("game/layouts/table.json", layout.to_string());
    for (paper, size) in PAPERS {
        let pdf = desk.export(&["hero.json", "--paper", paper]);
        assert_each_once(
            &pdf,
            &[words("item", 200), words("place", 200), words("note", 300), words("tall", 2500)].join(" "),
        );
        pdf.assert_tidy(size);
        let (all, mut tall_pages) = (pdf.words(), 0);
        for page in all.chunk_by(|a, b| a.page == b.page) {
            // Every page has the headings, and a column reaches from its own to the next.
            let heads =
                ["Name", "Note", "Place", "Qty"].map(|head| page.iter().find(|word| word.text == head).unwrap());
            let cells = page.iter().filter_map(|word| {
                let columns = [("item", 0), ("note", 1), ("tall", 1), ("place", 2)];
                columns.into_iter().find(|(prefix, _)| word.text.starts_with(prefix)).map(|(_, column)| (word, column))
            });
            assert!(cells.clone().count() > 0, "page {} has only headings", page[0].page);
            for (word, column) in cells {
                let (own, next) = (heads[column], heads[column + 1]);
                assert!(word.left > own.left - 0.5 && word.right < next.left && word.top > own.top, "{word:?}");
            }
            tall_pages += usize::from(page.iter().any(|word| word.text.starts_with("tall")));
        }
        assert!(tall_pages > 2 && all.last().unwrap().page == pdf.pages().len());
    }
}

#[test]
fn columns_side_by_side_flow_on_and_keep_their_places() {
    need_pdf_tools!();
    let (desk, (values, expected)) = (Desk::new(), hoard());
    desk.character("hero.json", values);
    let columns = json!([{"field": "gear", "children": ["name", "place"]}, {"field": "story", "panel": true}]);
    desk.write("game/layouts/two.json", json!({"children": [{"flow": "row", "children": columns}]}).to_string());
    for (paper, size) in PAPERS {
        let pdf = desk.export(&["hero.json", "--paper", paper]);
        assert_each_once(&pdf, &expected);
        pdf.assert_tidy(size);
        for word in pdf.words() {
            let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.text.starts_with(prefix));
            assert!(!starts(&["item", "place", "note", "tall"]) || word.right < size.0 / 2.0, "{word:?}");
            assert!(!starts(&["story"]) || word.left > size.0 / 2.0, "{word:?}");
        }
    }
}

#[test]
fn fields_left_unplaced_come_last_unless_the_layout_says_otherwise() {
    need_pdf_tools!();
    let desk = Desk::new();
    let layout = json!({
        "omit": ["lore", "gear.place"],
        "screen_only": ["born", "gear.qty"],
        "children": [
            {"field": "gear", "children": ["name", "total"]},
            {"text": "Only the hunted", "when": "hunted"},
            {"text": "Only the hunted", "print_when": "hunted"},
            {"remark": "if(self > 2, 'high', '')", "children": [{"field": "grace", "note": "quick"}, "wits"]},
            {"text": "Only the blessed", "when": "blessed", "new_page": true},
        ],
    });
    desk.write("game/layouts/short.json", layout.to_string());
    let pdf = desk.print(json!({"gear": [{"name": "Rope", "values": {"place": "cellar", "qty": 3, "weight": 7}}]}));
    let pages = pdf.pages();
    assert_has(&pages[0], &["Rope", "21.0", "Weight: 7.0", "Grace quick, high"]);
    assert_has(&pages[1], &["Only the blessed", "Might", "Temper", "Story"]);
    for absent in ["Tongues", "cellar", "Born", "Qty", "Only the hunted", "Wits high"] {
        assert!(!pdf.text().contains(absent), "`{absent}` is printed");
    }
}

#[test]
fn several_characters_go_into_one_pdf_or_one_each() {
    need_pdf_tools!();
    let desk = Desk::new();
    desk.character("ada.json", json!({"name": "Ada"}));
    desk.character("bo.json", json!({"name": "Bo"}));
    let pages = desk.export(&["ada.json", "bo.json"]).pages();
    assert!(pages.len() == 2 && pages[0].contains("Ada") && pages[1].contains("Bo"), "{pages:?}");

    desk.complaints(&["export", "ada.json", "bo.json", "-o", "party/"], 0);
    let alone = Pdf { path: desk.path("party/bo.pdf"), warnings: String::new() };
    assert!(alone.text().contains("Bo") && !alone.text().contains("Ada"));
    assert!(desk.path("party/ada.pdf").is_file());
}
