//! Bad layouts, skins and calls get a message that says where, why and what to do.

use serde_json::json;

use crate::support::{Desk, assert_has, need_pdf_tools};

#[test]
fn check_reports_the_faults_of_every_layout() {
    let desk = Desk::new();
    desk.write("game/layouts/a.json", r#"{"children": ["name"]}"#);
    desk.write(
        "game/layouts/b.json",
        r#"{"children": [
            "mihgt",
            {"field": "gear", "children": ["wieght"]},
            {"field": "grace", "width": -5, "lable": "x"},
            {"text": "x", "when": "huntde"}
        ]}"#,
    );
    desk.write("game/layouts/c.json", r#"{"children": [{"field": "wits", "look": "stta"}]}"#);
    let report = desk.complaints(&["check", "game"], 1);
    assert_has(&report, &["layouts/b.json:2:", "did you mean `might`?", "did you mean `weight`?", "`width` is -5"]);
    assert_has(
        &report,
        &["did you mean `label`?", "did you mean `hunted`?", "layouts/c.json:1:", "did you mean `stat`?"],
    );
}

#[test]
fn house_rules_may_remove_a_field_that_the_inherited_layout_places() {
    let desk = Desk::new();
    desk.write("game/layouts/a.json", r#"{"children": ["name", "born"]}"#);
    desk.write("house/template.json", r#"{"format": 1, "extends": "../game"}"#);
    desk.write("house/structure.json", r#"{"fields": [{"id": "born", "remove": true}]}"#);
    assert_eq!(desk.complaints(&["check", "house"], 0), "");
}

#[test]
fn check_reports_the_faults_of_a_skin() {
    let desk = Desk::new();
    desk.write("ink/broken.png", "not a picture");
    desk.write(
        "ink/skin.json",
        r#"{"colors": {"ink": "blackish"}, "fonts": {"body": {"family": "Nonesuch Gothic"}}, "styles": {
            "vaule.stat": {"size": 12},
            "title": {"color": "acent", "font": "titel", "size": 0, "padding": [1, 2, 3]},
            "page": {"image": "broken.png"},
            "box": {"image": "../game/x.png"}
        }}"#,
    );
    let report = desk.complaints(&["check", "ink"], 1);
    assert_has(&report, &["warning: the font `Nonesuch Gothic` is not installed"]);
    assert_has(
        &report,
        &["`blackish` is not a colour", "skin.json:2:", "did you mean `value`?", "did you mean `accent`?"],
    );
    assert_has(
        &report,
        &["did you mean `title`?", "`size` is 0", "one, two or four", "not a PNG", "outside the skin's folder"],
    );
}

#[test]
fn a_wrong_call_says_what_there_is_and_writes_nothing() {
    let desk = Desk::new();
    let export =
        |more: &[&str], status| desk.complaints(&[&["export", "game", "-o", "out.pdf"], more].concat(), status);
    assert_has(&export(&["--paper", "a9"], 2), &["Letter, Legal, A4, A5"]);
    assert_has(&export(&["--skin", "parchmnet"], 1), &["did you mean `parchment`?"]);
    assert_has(&export(&["--layout", "card"], 1), &["no layout named `card`", "auto"]);
    assert_has(&export(&["missing.json"], 1), &["missing.json"]);
    assert_has(&desk.complaints(&["export", "game", "-o", "out.docx"], 2), &["docx", ".pdf"]);
    assert!(!desk.path("out.pdf").exists() && !desk.path("out.docx").exists());
}

#[test]
fn in_a_folder_one_bad_file_does_not_stop_the_others_and_none_is_overwritten() {
    let desk = Desk::new();
    desk.write("bad.json", "{");
    desk.character("hero.json", json!({}));
    desk.character("hero.txt", json!({}));
    assert_has(&desk.complaints(&["export", "bad.json", "hero.json", "hero.txt", "-o", "all/"], 1), &["bad.json"]);
    assert!(desk.path("all/hero.pdf").is_file() && desk.path("all/hero-2.pdf").is_file());
}

#[test]
fn a_skin_s_picture_is_embedded_once_with_its_transparency() {
    need_pdf_tools!();
    let desk = Desk::new();
    desk.write("mist/skin.json", r#"{"styles": {"panel": {"image": "mist.png"}}}"#);
    image::RgbaImage::from_pixel(7, 5, image::Rgba([200, 220, 255, 90])).save(desk.path("mist/mist.png")).unwrap();
    let list = desk.export(&["game", "--skin", "mist"]).read("pdfimages", &["-list"], &[]);
    let rows: Vec<Vec<_>> = list.lines().skip(2).map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.len() > 2 && rows.iter().any(|row| row[2] == "smask"), "{list}");
    assert!(rows.iter().all(|row| row[3..5] == ["7", "5"] && row[10] == rows[0][10]), "{list}");
}

#[test]
fn a_layout_with_no_room_still_prints_everything() {
    need_pdf_tools!();
    let desk = Desk::new();
    let cramped = json!({"flow": "grid", "columns": 24, "children": ["traits", "condition", "lore", "gear", "story"]});
    let layout = json!({"children": [cramped, {"field": "portrait", "height": 2000}, {"field": "name", "look": "stat", "height": 2000}]});
    desk.write("game/layouts/a.json", layout.to_string());
    assert_has(&desk.print(json!({"name": "Zed", "story": "Ж", "gear": [{"name": "Ю"}]})).text(), &["Zed", "Ж", "Ю"]);
}
