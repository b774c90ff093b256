//! Opening and saving: encodings, stable text, what survives, and what is refused.

use std::fs;

use super::{Folder, assert_same_sheet, content_text, get, repository, run};
use crate::{document::Document, engine::Edit};

const CHARACTER: &str = r#"{"format": 1, "template": "./game", "values": {"name": "Zoë", "score": 0.1}}"#;

fn game() -> Folder {
    Folder::with(&[
        ("game/template.json", r#"{"format": 1, "id": "game"}"#),
        (
            "game/structure.json",
            r#"{"fields": [{"id": "name", "type": "text"}, "score", {"id": "twice", "kind": "summary"}, {"id": "face", "kind": "media"},
                {"id": "gear", "kind": "list", "columns": ["weight"]},
                {"id": "party", "kind": "list", "linked": true, "columns": [{"id": "name", "of": "name"}, {"id": "power", "of": "twice + 1"}]}]}"#,
        ),
        ("game/rules.json", r#"{"formulas": {"twice": "score * 2"}}"#),
        ("c.json", CHARACTER),
    ])
}

fn save(document: &mut Document, folder: &Folder, name: &str) {
    document.save(&folder.path(name)).unwrap();
}

#[test]
fn json_is_read_as_people_type_it() {
    let typed =
        "// mine\r\n{'template': './game', /* the game */ values: {\"name\": \"Zoë\", \"Score\": \"0.1\",},}\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{typed}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let folder = game();
    for bytes in [
        typed.into(),
        format!("\u{feff}{typed}").into_bytes(),
        utf16(u16::to_le_bytes, "\u{feff}"),
        utf16(u16::to_be_bytes, "\u{feff}"),
        utf16(u16::to_le_bytes, ""),
        encoding_rs::WINDOWS_1252.encode(typed).0.into_owned(),
    ] {
        folder.write("typed.json", bytes);
        assert_eq!(content_text(folder.open("typed.json").state()), content_text(folder.open("c.json").state()));
    }
}

#[test]
fn a_one_value_change_is_a_one_line_diff_and_unknown_keys_survive() {
    let folder = game();
    folder.write(
        "c.json",
        r#"{"player": {"seat": 3}, "template": "./game", "modifiers": [{"target": "score", "value": 1, "why": "a boon"}],
            "values": {"old": [1.25], "score": 3, "gear": [{"name": "Axe", "rune": "ᚠ", "values": {"colour": "red"}}]}}"#,
    );
    let mut document = folder.open("c.json");
    assert_eq!(document.file_problems().filter(|problem| !problem.is_error()).count(), 5);
    save(&mut document, &folder, "c.json");
    let before = folder.read("c.json");
    for kept in [r#""seat": 3"#, r#""why": "a boon""#, "1.25", r#""rune": "ᚠ""#, r#""colour": "red""#] {
        assert!(before.contains(kept), "{kept} is lost from {before}");
    }
    let mut document = folder.open("c.json");
    run(&mut document, "set score 4.1");
    assert!(document.is_unsaved());
    run(&mut document, "save");
    assert!(!document.is_unsaved());
    assert_eq!(folder.read("c.json"), before.replace(r#""score": 3"#, r#""score": 4.1"#));
}

#[test]
fn a_sheet_opens_whole_where_its_template_has_never_been() {
    let (home, away) = (game(), Folder::with(&[]));
    home.write("house/template.json", r#"{"extends": "../game"}"#);
    home.write("house/rules.json", r#"{"formulas": {"twice": "score * 20"}} // generous"#);
    let mut document = home.open("house");
    let place = document.state().program().find("face").unwrap().into();
    document.apply(Edit::Attach { place, name: "old.png".into(), bytes: [9].into() }).unwrap();
    home.write("me.png", [1, 2, 255]);
    run(&mut document, &format!("set face {}", home.path("me.png").display()));
    run(&mut document, "set score 2");
    save(&mut document, &away, "c.sheet");
    drop(home);

    let mut document = away.open("c.sheet");
    let bytes = fs::read(away.path("c.sheet")).unwrap();
    save(&mut document, &away, "c.sheet");
    assert_eq!(fs::read(away.path("c.sheet")).unwrap(), bytes);
    // As JSON, it takes its template along as folders.
    save(&mut document, &away, "c.json");
    for document in [document, away.open("c.json")] {
        assert_eq!(get(&document, "twice & face"), "40me.png");
        assert_eq!(**document.state().media("me.png").unwrap(), [1, 2, 255]);
        assert_eq!(document.state().media("old.png"), None);
    }
    assert!(away.read("c-template-2/rules.json").contains("// generous"));
}

#[test]
fn saving_elsewhere_keeps_the_way_to_the_template() {
    let folder = game();
    folder.write("players/mine/keep.txt", "");
    save(&mut folder.open("c.json"), &folder, "players/mine/c.json");
    assert!(folder.read("players/mine/c.json").contains(r#""template": "../../game""#));
    assert_eq!(get(&folder.open("players/mine/c.json"), "twice"), "0.2");
}

#[test]
fn a_picture_beside_a_hand_written_character_is_taken_in_but_none_from_outside() {
    let folder = game();
    folder.write("art/me.png", [7]);
    folder.write("a.json", r#"{"template": "./game", "values": {"face": "art/me.png"}}"#);
    folder.write("sub/b.json", r#"{"template": "../game", "values": {"face": "../art/me.png"}}"#);
    assert_eq!(folder.open("a.json").state().used_media().len(), 1);
    let outside = folder.open("sub/b.json");
    assert!(outside.state().used_media().is_empty() && outside.file_problems().count() == 1);
}

#[test]
fn other_sheets_appear_as_a_list() {
    let folder = game();
    folder.write("gm.json", r#"{"template": "./game", "values": {"score": 5, "party": [{"id": "a", "sheet": "c.json"}, {"id": "me", "sheet": "gm.json"}]}}"#);
    let mut document = folder.open("gm.json");
    assert_eq!(get(&document, "party[a].name & ' ' & sum(party.power)"), "Zoë 12.2");
    let mut other = folder.open("c.json");
    run(&mut other, "set score 1");
    document.link(document.links()[0].0, other.state());
    assert_eq!(get(&document, "sum(party.power)"), "14");
    assert!(!document.is_unsaved());
    run(&mut document, r#"add party {"id": "lost", "sheet": "gone.json"}"#);
    assert!(get(&document, "party[lost].power").contains("gone.json: cannot read it"));

    // Saved in another folder, it still finds them.
    folder.write("deep/keep.txt", "");
    save(&mut document, &folder, "deep/gm.json");
    assert_eq!(get(&folder.open("deep/gm.json"), "party[a].name"), "Zoë");
}

#[test]
fn what_cannot_be_opened_says_where_and_why() {
    let folder = game();
    save(&mut folder.open("c.json"), &folder, "whole.sheet");
    let whole = fs::read(folder.path("whole.sheet")).unwrap();
    folder.write("a/template.json", r#"{"extends": "../b"}"#);
    folder.write("b/template.json", r#"{"extends": "../a"}"#);
    folder.write("bare/template.json", "{}");
    for (contents, words) in [
        (&br#"{"format": 2, "template": 5}"#[..], "x.json:1:12: the file is in format 2"),
        (b"{\n\"template\": \"./game\"\n\"values\": {}}", "x.json:2:21: this is not valid JSON"),
        ("{“template”: 1}".as_bytes(), "straight quotes"),
        (b"", "the file is empty"),
        (b"[]", "expected an object"),
        (b"{}", "names no template"),
        (br#"{"template": "./gone"}"#, "there is no template at"),
        (br#"{"template": "nothing-like-it"}"#, "there is no template named"),
        (br#"{"template": "./a"}"#, "in a loop"),
        (br#"{"template": "./bare"}"#, "has no structure.json"),
        (&whole[..whole.len() / 2], "cannot be unpacked"),
        ("[".repeat(100_000).as_bytes(), "nests more than"),
    ] {
        folder.write("x.json", contents);
        assert!(folder.refusal("x.json").contains(words), "{} lacks {words}", folder.refusal("x.json"));
    }
    assert!(folder.refusal("missing.json").contains("there is no such file"));
}

#[test]
fn a_failed_save_leaves_the_old_file_and_the_work() {
    let folder = game();
    let mut document = folder.open("c.json");
    run(&mut document, "set score 7");
    let mut permissions = fs::metadata(folder.path("c.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("c.json"), permissions).unwrap();
    for (name, why) in
        [("c.json", "permission is denied"), ("no/c.json", "folder does not exist"), ("game", "it is a folder")]
    {
        assert!(document.save(&folder.path(name)).unwrap_err().to_string().contains(why), "{name}");
    }
    assert!(document.is_unsaved());
    assert_eq!(folder.read("c.json"), CHARACTER);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "no temporary file is left");
}

#[test]
fn a_newer_file_and_a_templates_own_are_never_saved_over() {
    let folder = game();
    let newer = r#"{"Format": 2}"#;
    folder.write("newer.json", newer);
    let mut document = folder.open("game");
    assert!(document.save(&folder.path("newer.json")).unwrap_err().to_string().contains("format 2"));
    assert!(document.save(&folder.path("game/rules.json")).unwrap_err().to_string().contains("part of a template"));
    assert_eq!((&*folder.read("newer.json"), get(&folder.open("c.json"), "twice")), (newer, "0.2".to_owned()));
    save(&mut document, &folder, "c.json");
    assert!(folder.read("c.json").contains(r#""template": "./game""#));
}

#[test]
fn the_change_log_tells_what_was_done() {
    let mut document = game().open("c.json");
    for line in [
        "set score 3",
        "set score 3",
        "set twice 9",
        r#"add gear {"name": "Axe"}"#,
        "set gear[axe].weight 4",
        "remove gear[axe]",
        "undo",
    ] {
        run(&mut document, line);
    }
    let log: Vec<_> = document.changes().iter().map(|change| &*change.text).collect();
    assert_eq!(
        log,
        [
            "Score: 0.1 → 3",
            "Twice: 6 → 9, by hand",
            "Add Axe to Gear",
            "Axe: Weight: blank → 4",
            "Remove Axe",
            "Undo: Remove Axe"
        ]
    );
}

/// These files were saved in format 1, and must open whole in every later version.
#[test]
fn saved_files_of_format_1_open() {
    let open = |name: &str| Document::open(&repository("tests/fixtures/format-1").join(name)).unwrap();
    let (json, mut sheet) = (open("hero.json"), open("hero.sheet"));
    assert_eq!(json.file_problems().chain(sheet.file_problems()).count(), 0);
    assert_same_sheet(json.state(), sheet.state(), "in both forms");
    include_str!("../../tests/fixtures/format-1-values.txt").lines().for_each(|line| drop(run(&mut sheet, line)));
}
