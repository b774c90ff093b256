//! Files that are edited while a sheet is open.

use super::{Folder, get, run};
use crate::{
    bundle::Amendment,
    document::Document,
    engine::Edit,
    play::{Attempt, Request},
};

fn rules(guard: &str, pace: &str) -> String {
    format!("{{\n  // Ours.\n  \"formulas\": {{\"guard\": \"{guard}\", \"pace\": \"{pace}\"}}\n}}\n")
}

fn game() -> (Folder, Document) {
    let folder = Folder::with(&[
        ("game/template.json", "{}"),
        (
            "game/structure.json",
            r#"{"fields": ["wits", {"id": "guard", "kind": "summary"}, {"id": "pace", "kind": "summary"}]}"#,
        ),
        ("game/rules.json", &rules("1", "1")),
        ("c.json", r#"{"template": "./game", "values": {"wits": 5}}"#),
    ]);
    let document = folder.open("c.json");
    (folder, document)
}

fn amend(document: &mut Document, path: &str, text: &str) {
    document.apply(Edit::Amend(vec![Amendment::Formula { path: path.into(), formula: Some(text.into()) }])).unwrap();
}

fn all(document: &Document) -> String {
    get(document, "wits & ' ' & guard & ' ' & pace")
}

#[test]
fn a_reload_is_no_step_and_outlasts_undo_and_redo() {
    let (folder, mut document) = game();
    run(&mut document, "set wits 6");
    // A field in front of the others moves every handle.
    folder.write("game/structure.json", folder.read("game/structure.json").replace("[\"wits\"", "[\"luck\", \"wits\""));
    folder.write("game/rules.json", rules("wits", "1"));
    assert_eq!(document.reload(), ["rules.json", "structure.json"]);
    run(&mut document, "set wits 7");
    for (is_undo, expected) in [(true, "6 6 1"), (true, "5 5 1"), (false, "6 6 1"), (false, "7 7 1"), (true, "6 6 1")] {
        if is_undo { document.undo() } else { document.redo() }.unwrap();
        assert_eq!(all(&document), expected);
        assert!(!document.has_unsaved_template());
    }
    document.undo();
    assert!(document.next_undo().is_none() && !document.is_unsaved());
}

#[test]
fn time_that_passes_by_itself_after_a_reload_is_undone_with_the_last_step() {
    let (folder, _) = game();
    let structure = folder.read("game/structure.json").replace("[\"wits\"", "[\"wits\", \"hour\"");
    folder.write("game/structure.json", &structure);
    folder.write("game/behaviour.json", r#"{"clock": {"field": "hour"}}"#);
    let mut document = folder.open("c.json");
    run(&mut document, "set wits 6");
    folder.write("game/structure.json", structure.replace("[\"wits\"", "[\"luck\", \"wits\""));
    document.reload();
    document.let_time_pass(&Attempt::new(Request::Wait(3.into()), 0)).unwrap();
    assert_eq!(get(&document, "hour"), "3");
    document.undo().unwrap();
    assert_eq!((all(&document), get(&document, "hour + 0")), ("5 1 1".into(), "0".into()));
    document.redo().unwrap();
    assert_eq!((all(&document), get(&document, "hour")), ("6 1 1".into(), "3".into()));
}

#[test]
fn a_broken_file_leaves_the_last_good_state_until_it_is_mended() {
    let (folder, mut document) = game();
    for (file, broken) in
        [("rules.json", "{\"formulas\": "), ("layouts/a.json", "{\"omit\": {}}"), ("skins/a/skin.json", "{")]
    {
        folder.write(&format!("game/{file}"), broken);
        assert!(document.reload().is_empty());
        assert!(document.file_problems().next().unwrap().to_string().contains(file), "{file}");
        assert_eq!(get(&document, "wits"), "5");
        folder.write(&format!("game/{file}"), "{}");
        assert_eq!(document.reload(), [file]);
        assert_eq!(document.reload_problems().count(), 0);
    }
}

#[test]
fn own_saves_reload_nothing_and_another_sheet_follows_them() {
    let (folder, mut document) = game();
    let mut other = folder.open("c.json");
    amend(&mut document, "guard", "2");
    run(&mut document, "save");
    assert!(!document.is_behind_files() && other.is_behind_files());
    other.reload();
    assert_eq!(all(&other), "5 2 1");
    document.undo();
    run(&mut document, "save");
    assert_eq!(folder.read("game/rules.json"), rules("1", "1"));
}

#[test]
fn unsaved_amendments_join_outside_edits_and_a_clash_is_told() {
    let (folder, mut document) = game();
    amend(&mut document, "guard", "2");
    folder.write("game/rules.json", rules("1", "3"));
    document.reload();
    assert_eq!((all(&document), document.reload_problems().count()), ("5 2 3".into(), 0));
    folder.write("game/rules.json", rules("4", "3").replace("Ours", "Theirs"));
    document.reload();
    assert_eq!((all(&document), document.reload_problems().count()), ("5 2 3".into(), 1));
    document.undo();
    assert_eq!((all(&document), document.reload_problems().count()), ("5 4 3".into(), 0));
    document.redo();
    run(&mut document, "save");
    assert_eq!(folder.read("game/rules.json"), rules("2", "3").replace("Ours", "Theirs"));
}

#[test]
fn undoing_past_a_save_writes_nothing_stale_over_outside_edits() {
    let (folder, mut document) = game();
    amend(&mut document, "guard", "2");
    amend(&mut document, "pace", "2");
    run(&mut document, "save");
    folder.write("game/rules.json", rules("9", "2"));
    document.reload();
    while document.undo().is_some() {}
    run(&mut document, "save");
    assert_eq!(folder.read("game/rules.json"), rules("9", "1"));
}

#[test]
fn fields_added_on_both_sides_are_both_kept() {
    let (folder, mut document) = game();
    let own = Amendment::append(crate::bundle::Part::Structure, crate::model::JsonPath::of("fields"), "mine".into());
    document.apply(Edit::Amend(vec![own])).unwrap();
    folder.write("game/structure.json", folder.read("game/structure.json").replace("\"wits\"", "\"theirs\""));
    document.reload();
    let ids: Vec<_> = document.template().structure.fields.iter().map(|field| field.id.value.clone()).collect();
    assert_eq!(ids, ["theirs", "guard", "pace", "mine"]);
}

#[test]
fn a_new_base_and_a_skin_of_its_own_folder_are_followed() {
    let (folder, _) = game();
    folder.write("quick/template.json", r#"{"extends": "../game"}"#);
    folder.write("quick/rules.json", r#"{"formulas": {"pace": "8"}}"#);
    folder.write("skins/dusk/skin.json", "{}");
    folder.write("house/template.json", r#"{"extends": "../game", "skin": "dusk"}"#);
    let mut document = folder.open("house");
    folder.write("house/template.json", r#"{"extends": "../quick", "skin": "dusk"}"#);
    document.reload();
    assert_eq!((get(&document, "pace"), document.watched_folders().len()), ("8".into(), 4));
    folder.write("skins/dusk/skin.json", r#"{"colors": {}}"#);
    assert_eq!(document.reload(), ["dusk/skin.json"]);
}
