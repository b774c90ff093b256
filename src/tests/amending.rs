//! Changing a template from an open sheet.

use std::path::Path;

use super::{Folder, get, run};
use crate::{
    bundle::{Amendment, Part, shipped},
    document::Document,
    engine::Edit,
    model::{Json, ModifierSpec},
};

const STRUCTURE: &str = r#"{
  "fields": [
    // The scores.
    {"id": "box", "kind": "container", "fields": [{"id": "dex", "default": 2, "colour": "red"}, "wits"]},
    {"id": "ac", "kind": "summary"},
  ]
}
"#;

const RULES: &str = r#"{
  "formulas": {"ac": "10 + dex"}, // as in the book
  "modifiers": [
    {"id": "luck", "target": "ac", "value": 1, "when": "dex > 0"}, /* house */
    {"target": "ac", "value": 100}
  ]
}
"#;

fn game() -> Folder {
    Folder::with(&[
        ("game/template.json", "{}"),
        ("game/structure.json", STRUCTURE),
        ("game/rules.json", RULES),
        ("house/template.json", r#"{"extends": "../game"}"#),
        ("c.json", r#"{"template": "./game", "values": {"wits": 5}}"#),
        ("h.json", r#"{"template": "./house"}"#),
    ])
}

fn amend(document: &mut Document, amendment: Amendment) -> Result<(), String> {
    document.apply(Edit::Amend(vec![amendment])).map(drop).map_err(|refusal| refusal.to_string())
}

fn formula(path: &str, text: &str) -> Amendment {
    Amendment::Formula { path: path.into(), formula: Some(text.into()) }
}

fn label(document: &Document, id: &str, text: &str) -> Amendment {
    let at = crate::bundle::field_path(document.template().json(&Part::Structure), None, id).unwrap();
    Amendment::Put { part: Part::Structure, at: at.key("label"), value: Some(text.into()) }
}

fn rule(document: &Document, index: usize, change: impl FnOnce(ModifierSpec) -> Option<ModifierSpec>) -> Amendment {
    let old = (*document.state().program().template.rules.modifiers[index]).clone();
    Amendment::Rule { new: change(old.value.clone()).map(Box::new), old: Some(old.into()) }
}

#[test]
fn comments_and_unknown_keys_survive_and_nothing_is_written_before_saving() {
    let folder = game();
    let mut document = folder.open("c.json");
    amend(&mut document, formula("AC", "10 + wits")).unwrap();
    let relabel = label(&document, "wits", "Cunning");
    amend(&mut document, relabel).unwrap();
    let smaller = rule(&document, 1, |old| Some(ModifierSpec { amount: Json::from("dex"), ..old }));
    amend(&mut document, smaller).unwrap();
    assert_eq!(get(&document, "ac & wits.label"), "18Cunning");
    assert_eq!(folder.read("game/rules.json"), RULES);

    run(&mut document, "save");
    assert_eq!(folder.read("game/rules.json"), RULES.replace("10 + dex", "10 + wits").replace("100", r#""dex""#));
    assert!(
        ["// The scores.", r#""colour": "red""#, "Cunning"]
            .iter()
            .all(|kept| folder.read("game/structure.json").contains(kept))
    );

    while document.undo().is_some() {}
    assert_eq!(get(&document, "ac"), "113");
    run(&mut document, "save");
    assert_eq!([folder.read("game/rules.json"), folder.read("game/structure.json")], [RULES, STRUCTURE]);
}

#[test]
fn house_rules_take_only_the_difference() {
    let folder = game();
    let mut document = folder.open("h.json");
    let always = rule(&document, 0, |old| Some(ModifierSpec { when: None, ..old }));
    amend(&mut document, always).unwrap();
    run(&mut document, "set dex 0");
    assert_eq!(get(&document, "ac"), "111");

    run(&mut document, "save");
    let written: String = folder.read("house/rules.json").split_whitespace().collect();
    assert_eq!(written, r#"{"modifiers":[{"id":"luck","when":null}]}"#);

    let gone = rule(&document, 0, |_| None);
    amend(&mut document, gone).unwrap();
    amend(&mut document, Amendment::Formula { path: "ac".into(), formula: None }).unwrap();
    run(&mut document, "save");
    assert_eq!(get(&folder.open("h.json"), "ac"), "100");
    assert_eq!(folder.read("game/rules.json"), RULES);
}

#[test]
fn edits_before_and_after_an_amendment_undo_and_redo() {
    let mut document = game().open("c.json");
    run(&mut document, "set dex 3");
    amend(&mut document, formula("ac", "dex")).unwrap();
    run(&mut document, "set dex 4");
    let undone: Vec<_> = std::iter::from_fn(|| document.undo().map(|_| get(&document, "ac"))).collect();
    let redone: Vec<_> = std::iter::from_fn(|| document.redo().map(|_| get(&document, "ac"))).collect();
    assert_eq!([undone, redone], [["104", "114", "113"], ["114", "104", "105"]]);
}

#[test]
fn a_shipped_template_is_amended_for_one_character_alone() {
    let (folder, id) = (Folder::with(&[]), shipped::template_ids().next().unwrap());
    let mut document = Document::open(Path::new(id)).unwrap();
    let relabel = label(&document, "name", "Called");
    amend(&mut document, relabel).unwrap();
    for file in ["c.json", "c.sheet"] {
        document.save(&folder.path(file)).unwrap();
        assert_eq!(get(&folder.open(file), "name.label"), "Called");
    }
    assert_ne!(get(&Document::open(Path::new(id)).unwrap(), "name.label"), "Called");
}

#[test]
fn a_template_changed_by_someone_else_is_not_overwritten() {
    let folder = game();
    let mut document = folder.open("c.json");
    amend(&mut document, formula("ac", "1")).unwrap();
    folder.write("game/rules.json", "{} // theirs");
    assert!(document.save(&folder.path("c.json")).unwrap_err().to_string().contains("has changed since"));
    assert_eq!(folder.read("game/rules.json"), "{} // theirs");
    assert!(document.is_unsaved());
}
