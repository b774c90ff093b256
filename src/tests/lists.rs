//! What goes between characters and files: pasted rows, loaded libraries and carried skins. See also `lists.json`.

use std::fs;

use super::{Folder, assert_same_sheet, get, repository, run};
use crate::{
    bundle::Amendment,
    console::{Console, Reply},
    document::Document,
    engine::{Edit, Prop},
    layout::Presentation,
};

const STRUCTURE: &str = r#"{"fields": [{"id": "guard"}, {"id": "race", "kind": "package"}, {"id": "gear", "kind": "list",
  "columns": [{"id": "weight"}, {"id": "total", "kind": "summary"}, {"id": "art", "kind": "media"}]}]}"#;

fn games() -> Folder {
    Folder::with(&[
        ("game/template.json", "{}"),
        ("game/structure.json", STRUCTURE),
        (
            "game/libraries/main.json",
            r#"{"rows": {"gear": [{"id": "pack", "rows": [{"entry": "ring"}]},
              {"id": "ring", "tags": ["magic"], "values": {"weight": 2}, "choices": [{"id": "gem", "options": ["red", "blue"]}],
               "modifiers": [{"target": "guard", "value": "if(gem == 'red', 3, 1)"}]}]}}"#,
        ),
        ("other/template.json", "{}"),
        ("other/structure.json", r#"{"fields": [{"id": "guard"}, {"id": "bag", "kind": "list", "columns": []}]}"#),
    ])
}

fn lines(document: &mut Document, lines: &[&str]) {
    lines.iter().for_each(|line| drop(run(document, line)));
}

fn printed(document: &mut Document, line: &str) -> String {
    let Reply::Value(value) = run(document, line) else { panic!("{line} printed nothing") };
    value.to_string()
}

fn refusal(document: &mut Document, line: &str) -> String {
    Console::new(Some(0)).line(document, line).expect_err("it must be refused").to_string()
}

fn saved(document: &mut Document, folder: &Folder, name: &str) -> Document {
    document.save(&folder.path(name)).unwrap();
    folder.open(name)
}

fn attach(document: &mut Document, folder: &Folder, cell: &str, contents: &str) {
    folder.write("art.txt", contents);
    run(document, &format!("set {cell} {}", folder.path("art.txt").display()));
}

fn packed(folder: &Folder) -> Document {
    let mut document = folder.open("game");
    lines(&mut document, &["add gear pack", "set gear[ring].gem red", "set gear[ring].total 7"]);
    lines(&mut document, &["set gear[ring].weight.max 9", "note gear[ring] Stolen", "note gear[ring].weight Heavy"]);
    attach(&mut document, folder, "gear[ring].art", "a ring");
    document
}

#[test]
fn rows_pasted_into_the_same_game_keep_their_entries_and_files() {
    let folder = games();
    let (mut from, mut to) = (packed(&folder), folder.open("game"));
    let copied = printed(&mut from, "copy gear[pack] gear[ring]");
    run(&mut to, &format!("paste gear {copied}"));
    assert_same_sheet(from.state(), to.state(), "pasted");
    assert_eq!(from.state().content(), to.state().content());
    assert_eq!(to.next_undo(), Some("Paste a row into Gear"));

    let mut to = folder.open("game");
    run(&mut to, "add gear ring");
    attach(&mut to, &folder, "gear[ring].art", "another ring");
    run(&mut to, &format!("paste gear[ring] {copied}"));
    let to = saved(&mut to, &folder, "to.sheet");
    let art = |row: &str| to.state().media(&get(&to, &format!("gear[{row}].art"))).unwrap().to_vec();
    assert_eq!((art("ring"), art("ring_2")), (b"another ring".to_vec(), b"a ring".to_vec()));
    assert_eq!(get(&to, "gear[ring_2].total"), "7");
}

#[test]
fn nothing_of_a_row_is_lost_on_its_way_through_another_game() {
    let folder = games();
    let (mut from, mut other) = (packed(&folder), folder.open("other"));
    let said = printed(&mut other, &format!("paste bag {}", printed(&mut from, "copy gear")));
    assert!(said.contains("no column named `weight`") && said.contains("kept"), "{said}");
    assert_eq!((get(&other, "guard"), get(&other, "bag")), ("3".into(), "Pack, Ring".into()));

    let (mut other, mut back) = (saved(&mut other, &folder, "other.json"), folder.open("game"));
    run(&mut back, &format!("paste gear {}", printed(&mut other, "copy bag")));
    assert_same_sheet(from.state(), back.state(), "pasted back");
    assert_eq!(back.state().used_media(), from.state().used_media());
    assert_eq!(printed(&mut back, "find @magic"), "gear[ring]");
}

#[test]
fn granted_and_derived_rows_are_pasted_as_the_players_own() {
    let open = || Document::open(&repository("tests/fixtures/everything")).unwrap();
    let (mut from, mut to) = (open(), open());
    run(
        &mut from,
        r#"add gear {"grants": [{"id": "eye", "list": "powers", "entry": "sight", "values": {"uses": 1}}]}"#,
    );
    lines(&mut from, &["add gear bow", "set attacks[bow].extra 3"]);
    run(&mut to, &format!("paste attacks {}", printed(&mut from, "copy attacks[bow]")));
    run(&mut to, &format!("paste powers {}", printed(&mut from, "copy powers[eye]")));
    let values = ["attacks[bow].weight", "attacks[bow].extra", "powers[eye].uses", "wits"].map(|path| get(&to, path));
    assert_eq!(values, ["2", "3", "1", "12"]);
    lines(&mut to, &["remove attacks[bow]", "remove powers[eye]"]);
}

#[test]
fn text_that_holds_no_rows_is_not_pasted() {
    let mut document = games().open("game");
    for (text, cause) in [
        ("a shopping list", "holds no rows"),
        (r#"{"rows": []}"#, "holds no rows"),
        (r#"{"rows": [{"active": 7}]}"#, "true or false"),
        (r#"{"format": 99, "rows": [{}]}"#, "format 99"),
        (r#"{"rows": [{}], "media": {"a": "?"}}"#, "base 64"),
        (&format!("{}{{}}{}", r#"{"rows": ["#.repeat(52), "]}".repeat(52)), "nest at most"),
    ] {
        let said = refusal(&mut document, &format!("paste gear {text}"));
        assert!(said.contains(cause), "{said}");
    }
    assert!(refusal(&mut document, r#"paste guard {"rows": [{}]}"#).contains("not a list"));
    assert!(!document.is_unsaved());
}

const HOMEBREW: &str = r#"{"packages": [{"id": "imp", "for": "race"}], "rows": {"gear": [
  {"id": "wand", "values": {"weight": 1}, "modifiers": [{"target": "guard", "value": 5}]},
  {"id": "dud", "modifiers": [{"target": "gaurd", "value": 1}]}]}}"#;

fn load(document: &mut Document, folder: &Folder, text: &str) -> Result<Reply, String> {
    folder.write("homebrew.json", text);
    let line = format!("library add {}", folder.path("homebrew.json").display());
    let reply = Console::new(Some(0)).line(document, &line).map_err(|problem| problem.to_string());
    fs::remove_file(folder.path("homebrew.json")).unwrap();
    reply
}

#[test]
fn a_loaded_library_stays_with_the_character_and_its_rows_outlast_it() {
    let folder = games();
    let mut document = folder.open("game");
    let said = format!("{:?}", load(&mut document, &folder, HOMEBREW));
    assert!(said.contains("homebrew.json:3:") && said.contains("gaurd"), "{said}");
    lines(&mut document, &["add gear wand", "set gear[wand].total 4", "note gear[wand].weight Oak", "set race imp"]);
    for file in ["c.json", "c.sheet"] {
        let mut document = saved(&mut document, &folder, file);
        assert_eq!((get(&document, "guard"), printed(&mut document, "library list")), ("5".into(), "homebrew".into()));
        assert!(refusal(&mut document, "library remove homebrew").contains("imp"));
        run(&mut document, "set race null");
        let before = document.state().clone();
        run(&mut document, "library remove HOMEBREW");
        assert_same_sheet(document.state(), &before, "without its library");
        assert!(refusal(&mut document, "add gear wand").contains("no entry"));
        assert_eq!(saved(&mut document, &folder, "bare.json").file_problems().count(), 0);
        lines(&mut document, &["undo", "add gear wand"]);
    }
    load(&mut document, &folder, &HOMEBREW.replace('5', "6")).unwrap();
    assert_eq!(get(&document, "guard"), "6");
}

#[test]
fn a_file_that_is_no_library_for_this_game_is_refused_at_its_line() {
    let folder = games();
    let mut document = folder.open("game");
    for (text, place, cause) in [
        ("{\n\"rows\": {", "homebrew.json:2:", ""),
        (STRUCTURE, "homebrew.json", "no library"),
        ("{\"rows\": {\n\"spells\": [{}]}}", "homebrew.json:2:", "not for game"),
        ("{\"rows\": {\"gear\": [\n\n{\"active\": 7}]}}", "homebrew.json:3:", "true or false"),
    ] {
        let said = load(&mut document, &folder, text).unwrap_err();
        assert!(said.contains(place) && said.contains(cause), "{said}");
    }
    assert!(!document.is_unsaved());
}

#[test]
fn amendments_reach_the_templates_folder_whatever_libraries_are_loaded() {
    let folder = games();
    let mut document = folder.open("game");
    let amend = |path: &str| Edit::Amend(vec![Amendment::Formula { path: path.into(), formula: Some("11".into()) }]);
    document.apply(amend("guard")).unwrap();
    load(&mut document, &folder, HOMEBREW).unwrap();
    document.apply(amend("gear.total")).unwrap();
    document.save(&folder.path("c.json")).unwrap();
    assert_eq!(folder.read("game/rules.json").matches("11").count(), 2);
    assert!(folder.read("c.json").contains("wand") && !folder.read("c.json").contains("formulas"));
}

#[test]
fn a_filter_keeps_what_stands_around_its_matches() {
    let mut document = Document::open(&repository("tests/fixtures/everything")).unwrap();
    lines(&mut document, &["add gear pack", "add gear mail", "add powers sight"]);
    let state = document.state();
    let kept = |query: &str| {
        let visible = state.search(query).unwrap().visible;
        let places = state.places().into_iter().filter(|place| visible.contains(place));
        let paths = places.map(|place| state.path(place, Prop::Value));
        paths.filter(|path| !path.contains('.') || path.ends_with(".uses")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kept("@magic"), "magic powers powers[sight] powers[sight].uses gear gear[pack] gear[ring]");
    assert_eq!(kept("=weight > 5"), "gear gear[mail]");
    assert_eq!(kept("powers"), "magic powers powers[sight] powers[sight].uses");
    assert_eq!(state.search(" ").unwrap().visible.len(), state.places().len());
}

#[test]
fn a_sheet_carries_its_custom_skin_and_nothing_else_of_that_folder() {
    let folder = games();
    let style = r##"{"colors": {"error": "#123456"}, "styles": {"page": {"image": "./art/paper.png"}}}"##;
    folder.write("skins/velvet/skin.json", style);
    folder.write("skins/velvet/art/diary.txt", "private");
    image::RgbImage::new(2, 2).save(folder.path("skins/velvet/art/paper.png")).unwrap();
    let mut document = folder.open("game");
    document.apply(Edit::Present { layout: None, skin: Some("velvet".into()) }).unwrap();
    let elsewhere = Folder::with(&[]);
    document.save(&elsewhere.path("c.sheet")).unwrap();
    drop(folder);

    let mut document = elsewhere.open("c.sheet");
    for file in ["again.sheet", "again.json", "and_back.sheet"] {
        document = saved(&mut document, &elsewhere, file);
        let presentation = Presentation::of(document.state());
        assert_eq!(presentation.problems().iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        assert_eq!(presentation.skin().color("error").map(|color| color.b), Some(0x56));
        let files = &document.state().carried_skin().unwrap().files;
        assert_eq!(files.keys().collect::<Vec<_>>(), ["art/paper.png", "skin.json"]);
    }
    document.apply(Edit::Present { layout: None, skin: Some("plain".into()) }).unwrap();
    assert!(saved(&mut document, &elsewhere, "plain.sheet").state().carried_skin().is_none());
}

#[test]
fn a_copy_of_a_row_that_several_grant_has_the_values_that_it_shows() {
    let structure = r#"{"fields": [{"id": "gifts", "kind": "list", "columns": ["reach"]}, {"id": "kin", "kind": "option", "options": [
      {"id": "hill", "grants": [{"list": "gifts", "entry": "sight", "values": {"reach": 60}}]},
      {"id": "deep", "grants": [{"list": "gifts", "entry": "sight", "values": {"reach": 120}}]}]}]}"#;
    let folder = Folder::with(&[
        ("template.json", "{}"),
        ("structure.json", structure),
        ("libraries/gifts.json", r#"{"rows": {"gifts": [{"id": "sight"}]}}"#),
        ("c.json", r#"{"template": "./", "values": {"kin": "deep"}}"#),
    ]);
    let copied = Console::new(None).line(&mut folder.open("c.json"), "copy gifts[sight]").unwrap();
    assert!(format!("{copied:?}").contains("120"), "{copied:?}");
}
