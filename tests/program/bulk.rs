//! Tables coming in, and many sheets going out.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, assert_has, has_pdf_tools};

const FORMS: &str = "Name;Might;Born;Temper;Gear;Shoe size\n\
    Ada;4;31.01.2001;Sly;\"Rope; Lamp\";38\n\
    Bram;lots;01.02.2002;calm;;44\n\
    Cleo;-1;;rash;;\n";

fn text(desk: &Desk, name: &str) -> String {
    fs::read_to_string(desk.path(name)).unwrap()
}

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let files = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_table_becomes_a_library_or_the_rows_of_a_character() {
    let desk = Desk::new();
    desk.write("items.csv", b"My gear\r\n\r\n ITEM ;Quantity;Weight (kg);Place\r\n\xC9p\xE9e;1.200;0,5;007\r\n");
    let warnings = desk.complaints(&["import", "items.csv", "--template", "game", "-o", "items.json"], 0);
    assert_has(&warnings, &["line 3 is taken for the header"]);
    let row = json!({"name": "Épée", "values": {"qty": 1200, "weight": 0.5, "place": "007"}});
    assert_eq!(serde_json::from_str::<Value>(&text(&desk, "items.json")).unwrap()["rows"]["gear"], json!([row]));

    desk.character("hero.json", json!({"gear": [{"name": "Lamp", "values": {"weight": 2}}]}));
    desk.printed(&["import", "items.csv", "--template", "hero.json", "--list", "gear", "-o", "laden.json"]);
    desk.write("ask.txt", "get sum(gear.total)");
    assert_eq!(desk.printed(&["run", "laden.json", "ask.txt"]).trim(), "602");

    desk.write("unclear.tsv", "name\tweight\nAnvil\t1.234\n");
    let import = ["import", "unclear.tsv", "--template", "game", "-o", "anvil.json"];
    assert_has(&desk.complaints(&import, 1), &["unclear.tsv:2:7", "`1.234`", "--decimal comma"]);
    desk.printed(&[&import[..], &["--decimal", "comma"]].concat());
    assert_has(&text(&desk, "anvil.json"), &["1234"]);
}

#[test]
fn an_exported_table_reads_back() {
    let desk = Desk::new();
    let mut rules: Value = serde_json::from_str(&text(&desk, "game/rules.json")).unwrap();
    rules["modifiers"] = json!([{"target": "might", "value": 2, "when": "hunted"}]);
    desk.write("game/rules.json", rules.to_string());
    let (story, gear) = ("'=not a formula\n\n\"Two\"; three", json!([{"name": "+1 rope, silk"}, {"name": "Lamp"}]));
    let values =
        json!({"name": "=Ada", "might": 3, "hunted": true, "born": "2001-02-03", "story": story, "gear": gear});
    desk.character("a.json", values);
    desk.character("b.json", json!({"name": "007", "wits": -4, "tongues": ["hill", "old_speech"], "blessed": false}));
    desk.printed(&["export", "a.json", "b.json", "-o", "first.csv"]);
    assert_eq!(desk.complaints(&["export", "first.csv", "--template", "game", "-o", "second.csv"], 0), "");
    assert_eq!(text(&desk, "second.csv"), text(&desk, "first.csv"));

    desk.printed(&["import", "first.csv", "--template", "game", "-o", "back/"]);
    let values = &serde_json::from_str::<Value>(&text(&desk, "back/ada.json")).unwrap()["values"];
    assert_eq!([&values["name"], &values["might"], &values["story"]], [&json!("=Ada"), &json!(3), &json!(story)]);
    assert_has(
        &desk.complaints(&["export", "first.csv", "--template", "game", "-o", "first.csv"], 1),
        &["would replace"],
    );
}

#[test]
fn no_row_of_an_export_of_the_samples_is_refused() {
    let (desk, folder) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/sample_characters"));
    let mut by_template = std::collections::BTreeMap::<String, Vec<String>>::new();
    for path in fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
        let json: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        by_template.entry(json["template"].as_str().unwrap().into()).or_default().push(path.display().to_string());
    }
    for (template, files) in by_template {
        desk.printed(&[&["export", "-o", "1.csv"], &Vec::from_iter(files.iter().map(String::as_str))[..]].concat());
        desk.printed(&["export", "1.csv", "--template", &template, "-o", "2.csv"]);
    }
}

#[test]
fn a_bad_row_is_reported_and_the_rest_go_on() {
    let desk = Desk::new();
    desk.write("forms.csv", FORMS);
    let export = |more: &[&str]| desk.complaints(&[&["export", "forms.csv", "--template", "game"], more].concat(), 1);
    let said = ["forms.csv:3:6", "lots", "only 2 of 3 sheets", "no field takes `Shoe size`"];
    assert_has(&export(&["-o", "each/", "--format", "md"]), &said);
    assert_eq!(names_in(&desk, "each"), ["1-ada.md", "3-cleo.md"]);
    assert_has(&text(&desk, "each/1-ada.md"), &["## Ada", "2001-01-31", "Sly", "- **Rope**\n- **Lamp**"]);
    assert_has(&desk.complaints(&["export", "forms.csv", "-o", "all.pdf"], 1), &["--template"]);

    assert_has(&export(&["-o", "all.pdf"]), &said);
    if has_pdf_tools() {
        let read = std::process::Command::new("pdftotext").arg(desk.path("all.pdf")).arg("-").output().unwrap();
        let printed = String::from_utf8(read.stdout).unwrap();
        assert!(printed.find("Ada").unwrap() < printed.find("Cleo").unwrap() && !printed.contains("Bram"));
    }
}

#[test]
fn many_sheets_keep_their_order_and_a_damaged_file_stops_no_other() {
    let desk = Desk::new();
    let rows: Vec<_> = (0..40).map(|number| format!("Form {number}")).collect();
    desk.write("forms.csv", format!("name\n{}", rows.join("\n")));
    desk.write("bad.json", "{");
    desk.character("start.json", json!({"story": "Shared by all"}));
    let export = ["export", "bad.json", "forms.csv", "--template", "start.json", "-o", "all.md"];
    assert_has(&desk.complaints(&export, 1), &["bad.json", "only 40 of 41"]);
    let all = text(&desk, "all.md");
    assert_eq!(Vec::from_iter(all.lines().filter_map(|line| line.strip_prefix("## "))), rows);
    assert_eq!(all.matches("Shared by all").count(), 40);
}

#[test]
fn a_stat_block_has_what_prints_and_typed_text_stays_text() {
    let desk = Desk::new();
    let gear = json!([{"name": "[Rope](x)", "values": {"qty": 3, "place": "a|b"}}]);
    desk.character("a.json", json!({"name": "<b>*Ada*", "gear": gear, "story": "![map](x.png) <script>\n\n- one"}));
    desk.printed(&["export", "a.json", "-o", "a.md"]);
    let block = text(&desk, "a.md");
    assert_has(
        &block,
        &[r"## \<b\>\*Ada\*", r"- **\[Rope\](x)** Place a\|b · Qty 3", r"map (x.png) \<script\>", "\n- one"],
    );
    assert!(block.contains("Blessed") && !block.contains("Hunted") && !block.contains("never printed"), "{block}");
}
