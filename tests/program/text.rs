//! What was typed comes back, in fonts that are embedded and subset.

use serde_json::json;

use crate::support::{Desk, assert_has, need_pdf_tools};

#[test]
fn typed_text_comes_back_in_every_skin() {
    need_pdf_tools!();
    let name = "Łucja Ёлкина Ωμέγα";
    let lines = [
        "An office of waffles by the fjord",
        "Zoe\u{308} from Vie\u{323}\u{302}t Nam, and Zoë",
        "السلام عليكم ورحمة الله",
        "مُحَمَّد بن سلمان",
        "שלום עולם",
        r"(brackets) \ back) Tj <b>tags</b> **stars**",
    ];
    let desk = Desk::new();
    desk.character("hero.json", json!({"name": name, "friends": lines.map(|line| json!({"name": line}))}));
    for skin in ["parchment", "plain"] {
        let pdf = desk.export(&["hero.json", "--skin", skin]);
        assert_eq!(pdf.warnings, "");
        assert_has(&pdf.text(), &lines);
        // Labels and titles come back as written, not in the capitals that they are drawn in.
        assert_has(&pdf.text(), &[name, "Might", "Condition"]);
        assert_has(&pdf.read("pdfinfo", &["-enc", "UTF-8"], &[]), &[name]);
    }
}

#[test]
fn fonts_are_embedded_as_subsets() {
    need_pdf_tools!();
    let desk = Desk::new();
    let pdf = desk.print(json!({"name": "Łucja", "story": "*Slanted*, **bold** and مرحبا"}));
    let table = pdf.read("pdffonts", &[], &[]);
    let fonts: Vec<_> = table.lines().skip(2).collect();
    assert!(fonts.len() >= 5, "{table}");
    // The columns are: embedded, subset, has a map to Unicode.
    assert!(fonts.iter().all(|font| font.contains("yes yes yes")), "{table}");
    // One whole face is over 250 KB.
    assert!(pdf.path.metadata().unwrap().len() < 80_000);
}

#[test]
fn a_letter_that_no_font_has_is_a_warning_that_names_its_field() {
    need_pdf_tools!();
    let desk = Desk::new();
    let pdf = desk.print(json!({"gear": [{"id": "rune", "name": "Rune", "values": {"place": "a\u{10fffd}b"}}]}));
    assert_has(&pdf.warnings, &["gear[rune].place", "U+10FFFD"]);
    assert_has(&pdf.text(), &["a\u{10fffd}b"]);

    // The same where the letter is in the footer, in a line of details and on a card.
    desk.write("game/layouts/short.json", json!({"children": [{"field": "gear", "children": ["name"]}]}).to_string());
    let gear = json!([{"id": "rune", "name": "R\u{10fffb}", "values": {"place": "\u{10fffd}"}}]);
    desk.character("hero.json", json!({"name": "\u{10fffc}", "gear": gear}));
    let warnings = desk.export(&["hero.json", "--cards", "gear"]).warnings;
    assert_has(&warnings, &["name: no font has \u{10fffc}", "gear[rune].name: no font", "gear[rune].place: no font"]);
    assert_eq!(warnings.matches("no font has").count(), 3, "{warnings}");
}

#[test]
fn chinese_and_devanagari_come_from_the_fonts_of_the_system() {
    need_pdf_tools!();
    let lines = ["我是来自北方的战士", "मैं क्षत्रिय हूँ और हिन्दी लिखता"];
    let desk = Desk::new();
    let pdf = desk.print(json!({"friends": lines.map(|line| json!({"name": line}))}));
    if pdf.warnings.contains("no font has") {
        return crate::support::skip("no fonts for them are installed (fonts-noto-core, fonts-wqy-microhei)");
    }
    assert_has(&pdf.text().replace(' ', ""), &[lines[0], &lines[1].replace(' ', "")]);
}

#[test]
fn every_kind_of_field_is_printed_without_a_layout() {
    need_pdf_tools!();
    let desk = Desk::new();
    let pdf = desk.print(json!({
        "name": "Isolde", "calling": "warden", "temper": "sly", "born": "1203-04-05", "tongues": ["hill"],
        "story": "# Youth\n- kept **bees**",
        "gear": [{"name": "Pack", "values": {"weight": 2}, "rows": [{"name": "Rope", "values": {"weight": 1.25, "qty": 2}}]}],
    }));
    let text = pdf.text();
    assert_has(&text, &["Warden of the Gate", "Sly", "1203-04-05", "2d6+1", "+4", "9 / 12", "4.5 / 20", "Old speech"]);
    assert_has(&text, &["Cunning", "Rope", "2.5", "Youth", "kept bees"]);
    for absent in ["never printed", "Rest", "Add", "Nothing here", "**"] {
        assert!(!text.contains(absent), "`{absent}` is printed");
    }
}

#[test]
fn odd_text_does_not_stop_the_export() {
    need_pdf_tools!();
    let odd = [
        "a\u{0}b\u{1b}c\rd\u{85}e\u{2028}f\u{fffc}g\u{feff}h".into(),
        "\u{301}\u{200d}\u{202e}reversed\u{2066}".into(),
        format!("Z{}", "\u{301}\u{316}".repeat(400)),
        "👨\u{200d}👩\u{200d}👧 🇵🇱 1\u{fe0f}\u{20e3}".into(),
        " \n\n ".into(),
        "W".repeat(3000),
        format!("{} deep\n\n{}", ">".repeat(300), "**a** *b* ".repeat(300)),
    ];
    let rows: Vec<_> = odd.iter().map(|text: &String| json!({"name": text, "values": {"note": text}})).collect();
    let desk = Desk::new();
    let text =
        desk.print(json!({"name": odd[..4].concat(), "gear": rows, "story": odd.join("\n\n") + " The end"})).text();
    assert_has(&text, &["deep", "The end"]);
    assert!(text.matches('W').count() >= 9000);
}

#[test]
fn errors_and_overrides_are_marked() {
    need_pdf_tools!();
    let desk = Desk::new();
    let broken = desk.print(json!({"grace": 0}));
    assert_has(&broken.text(), &["error"]);
    assert_has(&broken.warnings, &["guard", "zero"]);

    desk.write("hero.json", r#"{"format": 1, "template": "./game", "overrides": {"guard": 77}}"#);
    assert_has(&desk.export(&["hero.json"]).text(), &["+77*", "* set by hand"]);
}
