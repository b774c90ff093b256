//! New games, house rules as templates, templates as one file, and layers that are swapped.

use std::path::Path;

use super::{Folder, assert_same_sheet, get, run};
use crate::{
    bundle::{
        Amendment, Part, Piece,
        installed::{self, Namesakes},
        shipped,
    },
    document::{Difference, Document},
    engine::Edit,
};

fn game() -> Folder {
    let folder = Folder::with(&[
        ("game/template.json", r#"{"name": "Game", "skin": "dusk"}"#),
        ("game/structure.json", r#"{"fields": ["wits", "luck", {"id": "guard", "kind": "summary"}]}"#),
        ("game/rules.json", r#"{"formulas": {"guard": "10 + wits"}}"#),
        ("game/layouts/card.json", r#"{"children": ["guard"]}"#),
        ("skins/dusk/skin.json", r#"{"styles": {"page": {"image": "sky.png"}}}"#),
        ("skins/dusk/sky.png", "sky"),
        ("c.json", r#"{"template": "./game", "values": {"wits": 5, "luck": 2}}"#),
        (
            "h.json",
            r#"{"template": "./game", "values": {"wits": 1}, "house_rules": {
              "structure": {"fields": [{"id": "wits", "label": "Cunning"}, {"id": "grit"}]},
              "rules": {"formulas": {"guard": "20 + wits"}}}}"#,
        ),
    ]);
    installed::use_data_folder(folder.path("data"));
    folder
}

fn swap(document: &mut Document, pieces: &[Piece]) {
    let swap = document.preview("Swap".into(), &Vec::from_iter(pieces)).unwrap();
    document.swap(swap).unwrap();
}

fn write_zip(folder: &Folder, name: &str, files: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path(name)).unwrap());
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_new_game_is_saved_without_a_character_and_found_by_its_id() {
    let _folder = game();
    let mut document = Document::design(&installed::new_game("Sky / Pirates").unwrap()).unwrap();
    let at = crate::model::JsonPath::of("fields").index(0).key("label");
    let label = Amendment::Put { part: Part::Structure, at, value: Some("Captain".into()) };
    document.apply(Edit::Amend(vec![label])).unwrap();
    document.save_template().unwrap();
    assert!(!document.is_unsaved());
    assert_eq!(get(&Document::open(Path::new("sky-pirates")).unwrap(), "name.label"), "Captain");
    for taken in ["sky pirates", "?!", shipped::template_ids().next().unwrap()] {
        assert!(installed::new_game(taken).is_err(), "{taken}");
    }
    assert_eq!(installed::templates()[0].1.name, "Sky / Pirates");
}

#[test]
fn house_rules_are_listed_and_reverted_one_at_a_time() {
    let mut document = game().open("h.json");
    let rules = document.template().house_rules();
    let lines: Vec<_> = rules.iter().map(|rule| format!("{}: {}", rule.title, rule.detail)).collect();
    let formula = "Changed the formula of `guard`: 10 + wits → 20 + wits";
    assert_eq!(lines, [formula, "Changed the field `wits`: label: Cunning", "Added the field `grit`: "]);
    document.revert_house_rule(&rules[0]).unwrap();
    assert_eq!(get(&document, "guard & wits.label"), "11Cunning");
    while let Some(rule) = document.template().house_rules().first() {
        document.revert_house_rule(rule).unwrap();
    }
    assert!(!document.template().has_own());
}

#[test]
fn house_rules_become_a_template_that_reaches_another_computer() {
    let folder = game();
    let mut document = folder.open("h.json");
    document.save_house_rules("Hard times").unwrap();
    assert!(!document.template().has_own() && get(&document, "guard") == "21");
    run(&mut document, "save");
    assert!(folder.read("h.json").contains("\"hard-times\"") && !folder.read("h.json").contains("house_rules"));
    document.template().pack(&folder.path("hard.sheetpack")).unwrap();
    document.undo();
    assert!(document.template().has_own());

    let player = Folder::with(&[("c.json", r#"{"template": "hard-times", "values": {"wits": 3}}"#)]);
    installed::use_data_folder(player.path("data"));
    let packed = folder.open("hard.sheetpack");
    installed::install(&packed.template().layers, Namesakes::KeepBoth).unwrap();
    assert_eq!(get(&player.open("c.json"), "guard"), "23");
    assert_eq!(player.read("data/templates/game/skins/dusk/sky.png"), "sky");

    let layers = &packed.template().layers;
    assert!(installed::namesakes(layers).unwrap().is_empty());
    player.write("data/templates/hard-times/rules.json", "{}");
    assert_eq!(installed::namesakes(layers).unwrap().len(), 1);
    assert!(installed::install(layers, Namesakes::KeepBoth).unwrap().ends_with("hard-times-2"));
    assert_eq!(get(&player.open("c.json"), "guard"), "13");
    let folder = installed::install(layers, Namesakes::Replace).unwrap();
    assert!(folder.join("replaced/rules.json").is_file());
    player.write("data/templates/hard-times/rules.json", "{ }");
    installed::install(layers, Namesakes::Replace).unwrap();
    let kept = ["replaced", "replaced-2"].map(|it| player.read(&format!("data/templates/hard-times/{it}/rules.json")));
    assert_eq!(kept, ["{}", "{ }"]);
    player.write("d.json", r#"{"template": "hard_times", "values": {"wits": 3}}"#);
    assert_eq!(get(&player.open("d.json"), "guard"), "23");
    assert_eq!(get(&player.open("c.json"), "guard"), "23");
}

#[test]
fn house_rules_on_a_sheets_copy_of_a_shipped_template_extend_the_shipped_one() {
    let folder = game();
    let id = shipped::template_ids().min_by_key(|id| std::cmp::Reverse(id.len())).unwrap();
    Document::open(Path::new(id)).unwrap().save(&folder.path("a.sheet")).unwrap();
    let mut document = folder.open("a.sheet");
    let own = Amendment::append(crate::bundle::Part::Structure, crate::model::JsonPath::of("fields"), "grit".into());
    document.apply(Edit::Amend(vec![own])).unwrap();
    document.save_house_rules("Mine").unwrap();
    assert!(folder.read("data/templates/mine/template.json").contains(&format!("\"extends\": \"{id}\"")));
    document.template().pack(&folder.path("mine.sheetpack")).unwrap();
    assert!(std::fs::metadata(folder.path("mine.sheetpack")).unwrap().len() < 1000);
    folder.write("b.json", r#"{"template": "./mine.sheetpack", "values": {"grit": 4}}"#);
    assert_eq!(get(&folder.open("b.json"), "grit"), "4");
}

#[test]
fn a_strangers_file_reaches_nothing_outside_its_own_folder() {
    let folder = game();
    let strays = ["layers/1/../../x.json", "layers/1/run.sh", "layers/1/skins/a/.hidden", "layers/1/layouts/C:x.json"];
    let own = [("layers/1/template.json", r#"{"id": "../../Away"}"#), ("layers/1/structure.json", "{}")];
    write_zip(&folder, "a.sheetpack", &[&own[..], &strays.map(|name| (name, "{}"))].concat());
    let home = installed::install(&folder.open("a.sheetpack").template().layers, Namesakes::KeepBoth).unwrap();
    assert_eq!((home.read_dir().unwrap().count(), home), (2, folder.path("data/templates/away")));

    write_zip(&folder, "b.sheetpack", &[("layers/1/template.json", r#"{"extends": "./game"}"#)]);
    assert!(folder.refusal("b.sheetpack").contains("neither in the file nor shipped"));
    write_zip(&folder, "c.sheetpack", &[("notes.txt", "")]);
    assert!(folder.refusal("c.sheetpack").contains("holds no template"));
}

#[test]
fn a_swap_is_previewed_loses_nothing_and_is_one_step() {
    let folder = game();
    folder.write("other.json", r#"{"fields": ["luck", {"id": "guard", "kind": "summary"}]}"#);
    let mut document = folder.open("c.json");
    let pieces = Document::pieces_at(&folder.path("other.json")).unwrap();
    let preview = document.preview("Swap".into(), &[&pieces[0]]).unwrap();
    let difference = |label: &str, before: &str, after: Option<&str>| Difference {
        label: label.into(),
        before: Some(before.into()),
        after: after.map(Into::into),
    };
    assert_eq!(preview.differences, [difference("Guard", "15", Some("error")), difference("Wits", "5", None)]);
    let mismatches = format!("{:?}", preview.mismatches.iter().map(|it| &it.message).collect::<Vec<_>>());
    assert!(mismatches.contains("kept, but not used") && mismatches.contains("guard: "), "{mismatches}");
    document.swap(preview).unwrap();
    swap(&mut document, &Document::pieces_at(&folder.path("game")).unwrap()[1..2]);
    assert_eq!(get(&document, "guard"), "15");
    assert!(document.undo().and(document.undo()).is_some() && document.undo().is_none());
}

#[test]
fn every_layer_is_exported_alone_and_loads_back() {
    let folder = game();
    folder.write("bare/template.json", "{}");
    folder.write("bare/structure.json", "{}");
    let (original, mut copy) = (folder.open("h.json"), folder.open("bare"));
    let mut loaded = Vec::new();
    for piece in original.pieces() {
        piece.export(&folder.path("layer.json")).unwrap();
        loaded.extend(Document::pieces_at(&folder.path("layer.json")).unwrap());
    }
    let names: Vec<_> = loaded.iter().map(Piece::to_string).collect();
    assert_eq!(names, ["structure", "rules", "layout card", "skin dusk", "content"]);
    swap(&mut copy, &loaded);
    assert_same_sheet(original.state(), copy.state(), "after loading every layer");
    copy.save_template().unwrap();
    assert_eq!(folder.read("bare/skins/dusk/sky.png"), "sky");
    assert!(loaded[0].export(&folder.path("game/structure.json")).is_err());
}

#[test]
fn a_character_keeps_its_house_rules_on_another_template() {
    let folder = game();
    folder.write("rich/template.json", r#"{"extends": "../game"}"#);
    folder.write("rich/structure.json", r#"{"fields": [{"id": "luck", "default": 9}]}"#);
    let mut document = folder.open("h.json");
    swap(&mut document, &[folder.open("rich").whole_template().unwrap()]);
    run(&mut document, "save");
    assert_eq!(get(&folder.open("h.json"), "guard & ' ' & luck"), "21 9");
}

#[test]
fn house_rules_cannot_write_outside_their_folder() {
    for rules in [r#"{"files": {"../../stray.txt": "aGk="}}"#, r#"{"layouts": {"../../../stray": {}}}"#] {
        let folder = game();
        folder.write("odd.json", format!(r#"{{"template": "./game", "house_rules": {rules}}}"#));
        let refusal = folder.open("odd.json").save_house_rules("Mine").unwrap_err().to_string();
        assert!(refusal.contains("leads out of the template"), "{refusal}");
        assert!(!folder.path("data/stray.txt").exists() && !folder.path("data/stray.json").exists());
    }
}
