//! Never losing work: versions, changes by others, damage, missing templates, updates and autosaves.

use std::fs;

use serde_json::{Value, json};

use super::{Folder, assert_same_sheet, get, repository, run};
use crate::{
    bundle::{
        Amendment, Piece,
        autosaves::Slot,
        installed::{Namesakes, install, use_data_folder},
        versions, write_atomically,
    },
    document::{Autosaver, Document, Job, SaveFault},
    engine::Edit,
};

const RULES: &str = r#"{"formulas": {"twice": "score * 2", "half": "score / 2"}} // as agreed"#;

fn game() -> Folder {
    let folder = Folder::with(&[
        ("game/template.json", r#"{"format": 1, "id": "game", "version": "1.9"}"#),
        (
            "game/structure.json",
            r#"{"fields": [{"id": "story", "kind": "text"}, "score", {"id": "twice", "kind": "summary"}, {"id": "half", "kind": "summary"}]}"#,
        ),
        ("game/rules.json", RULES),
        ("c.json", r#"{"format": 1, "template": "./game", "values": {"score": 1}}"#),
    ]);
    use_data_folder(folder.path("data"));
    folder
}

fn run_all(document: &mut Document, lines: &[&str]) {
    lines.iter().for_each(|line| drop(run(document, line)));
}

fn formula(path: &str, formula: &str) -> Edit {
    Edit::Amend(vec![Amendment::Formula { path: path.into(), formula: Some(formula.into()) }])
}

fn recovered(document: &Document, folder: &Folder, typed: Vec<Edit>) -> Document {
    folder.write("auto.sheet", document.snapshot(typed).into_bytes().unwrap());
    Document::recover(&folder.path("auto.sheet")).unwrap()
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = game();
    fs::set_permissions(folder.path("c.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("c.json", folder.path("link.json")).unwrap();
    run_all(&mut folder.open("link.json"), &["set score 5", "save"]);
    assert_eq!(get(&folder.open("c.json"), "score"), "5");
    assert_eq!(fs::metadata(folder.path("c.json")).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("game/new.txt", folder.path("dangling")).unwrap();
    write_atomically(&folder.path("dangling"), b"there").unwrap();
    assert!(folder.path("link.json").is_symlink() && folder.path("dangling").is_symlink());
    assert_eq!(folder.read("game/new.txt"), "there");
}

#[test]
fn what_a_killed_save_left_long_ago_is_swept_away() {
    let folder = game();
    [".saving-old", ".saving-new"].into_iter().for_each(|name| folder.write(name, "{"));
    fs::File::options()
        .write(true)
        .open(folder.path(".saving-old"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    run(&mut folder.open("c.json"), "save");
    assert_eq!([".saving-old", ".saving-new"].map(|name| folder.path(name).exists()), [false, true]);
}

#[test]
fn a_template_is_written_whole_or_not_at_all() {
    let folder = game();
    let mut document = folder.open("c.json");
    let file = |name: &str| Amendment::File { name: name.into(), bytes: Some([1].into()) };
    document.apply(formula("twice", "7")).unwrap();
    document.apply(Edit::Amend(vec![file("skins/dusk/a.png")])).unwrap();
    folder.write("game/skins", "in the way");
    assert!(matches!(document.try_save(&folder.path("c.json")), Err(SaveFault::Template(_))));
    assert!(document.is_unsaved() && folder.read("game/rules.json") == RULES);
    assert_eq!(fs::read_dir(folder.path("game")).unwrap().count(), 4, "no temporary file is left");
}

#[test]
fn each_save_keeps_what_it_replaces_and_that_can_be_restored() {
    let folder = game();
    let long = "A long story, which starts in the same way every time and then ends";
    let mut document = folder.open("c.json");
    run_all(&mut document, &[&format!("set story {long} well"), "save", "save", "save"]);
    run_all(&mut document, &[&format!("set story {long} badly"), "set score 3", "save"]);
    let kept = versions::of(&folder.path("c.json"));
    assert_eq!(kept.len(), 2);

    let swap = document.preview_version("Restore".into(), &fs::read(&kept[0].file).unwrap()).unwrap();
    let told: Vec<_> =
        swap.differences.iter().map(|it| (it.before.as_deref().unwrap(), it.after.as_deref().unwrap())).collect();
    assert_eq!(told, [("…then ends badly", "…then ends well"), ("3", "1"), ("6", "2"), ("1.5", "0.5")]);
    document.swap(swap).unwrap();
    assert!(document.is_unsaved() && get(&document, "score") == "1" && get(&folder.open("c.json"), "score") == "3");
    document.undo();
    assert!(!document.is_unsaved());
}

#[test]
fn a_template_has_versions_too() {
    let folder = game();
    let mut document = Document::design(&folder.path("game")).unwrap();
    document.apply(formula("twice", "7")).unwrap();
    document.save_template().unwrap();
    let first = versions::of(&folder.path("game")).pop().unwrap().template_files().unwrap();
    let swap = document.preview_template_version("Restore".into(), first).unwrap();
    assert_eq!(swap.others, ["the rules"]);
    document.swap(swap).unwrap();
    document.save_template().unwrap();
    assert_eq!(folder.read("game/rules.json"), RULES);
}

#[test]
fn a_file_that_someone_else_changed_is_not_saved_over() {
    let folder = game();
    let (mut mine, mut theirs) = (folder.open("c.json"), folder.open("c.json"));
    run_all(&mut theirs, &["set score 8", "save"]);
    run(&mut mine, "set score 9");
    let refusal = mine.save(&folder.path("game/../c.json")).unwrap_err().to_string();
    assert!(refusal.contains("someone else has changed"), "{refusal}");
    assert!(mine.is_unsaved() && get(&folder.open("c.json"), "score") == "8");

    let their_file = mine.changed_file().unwrap();
    mine.overrule(&their_file).unwrap();
    run(&mut mine, "save");
    assert_eq!(fs::read(&versions::of(&folder.path("c.json"))[0].file).unwrap(), their_file);
    fs::remove_file(folder.path("c.json")).unwrap();
    run(&mut mine, "save");
    assert_eq!(get(&folder.open("c.json"), "score"), "9");
}

#[test]
fn a_damaged_file_that_is_replaced_on_purpose_is_kept_beside_the_new() {
    let folder = game();
    for (damage, copy) in [("{\"values\": {\"sco", "torn.json.damaged"), ("PK\x03\x04", "torn.json.damaged-2")] {
        folder.write("torn.json", damage);
        folder.open("c.json").save(&folder.path("torn.json")).unwrap();
        assert_eq!(folder.read(copy), damage);
    }
}

#[test]
fn installing_over_a_damaged_template_keeps_its_files() {
    let folder = game();
    folder.write("data/templates/game/rules.json", "{ all that is left");
    folder.open("game").template().pack(&folder.path("game.sheetpack")).unwrap();
    install(&folder.open("game.sheetpack").template().layers, Namesakes::Replace).unwrap();
    assert_eq!(folder.read("data/templates/game/replaced/rules.json"), "{ all that is left");
}

#[test]
fn a_sheet_with_broken_formulas_opens_and_saves() {
    let folder = game();
    folder.write("game/rules.json", r#"{"formulas": {"twice": "scroe * (", "half": "half + 1"}}"#);
    let broken = json!({"format": 1, "template": "./game", "values": {"score": 1}, "overrides": {"half": 4},
        "modifiers": [{"target": "nothing[", "value": "1 +", "when": ")"}]});
    folder.write("c.json", broken.to_string());
    run_all(&mut folder.open("c.json"), &["save", &format!("save {}", folder.path("c.sheet").display())]);
    assert_eq!(serde_json::from_str::<Value>(&folder.read("c.json")).unwrap(), broken);
    assert!(get(&folder.open("c.sheet"), "twice").contains("error") && get(&folder.open("c.sheet"), "score") == "1");
}

/// The saved character that uses every key, away from its template.
fn stranded(folder: &Folder) -> (Document, Value) {
    folder.write("far/hero.json", fs::read(repository("tests/fixtures/format-1-every-key/hero.json")).unwrap());
    let document = Document::open_anyway(&folder.path("far/hero.json")).unwrap();
    (document, serde_json::from_str(&folder.read("far/hero.json")).unwrap())
}

#[test]
fn without_its_template_a_character_opens_and_saves_with_nothing_lost() {
    let folder = game();
    let (mut document, mut wanted) = stranded(&folder);
    assert!(document.template_problem().unwrap().message.contains("there is no template at"));
    assert!(get(&document, "gear").contains("- Lantern"));
    assert!(document.apply(formula("might", "1")).is_err());
    run_all(&mut document, &["set might 15", "save"]);
    wanted["values"]["might"] = 15.into();
    assert_eq!(serde_json::from_str::<Value>(&folder.read("far/hero.json")).unwrap(), wanted);

    // By way of an autosave, a `.sheet` and another folder too.
    let mut document = recovered(&document, &folder, Vec::new());
    document.save(&folder.path("hero.sheet")).unwrap();
    Document::open_anyway(&folder.path("hero.sheet")).unwrap().save(&folder.path("far/again.json")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&folder.read("far/again.json")).unwrap(), wanted);
}

#[test]
fn a_character_becomes_whole_when_it_is_given_its_template() {
    let folder = game();
    let (mut document, _) = stranded(&folder);
    let fixture = repository("tests/fixtures/format-1-every-key");
    let swap = document.preview("Use it".into(), &[&Document::pieces_at(&fixture.join("game")).unwrap()[0]]).unwrap();
    document.swap(swap).unwrap();
    assert_same_sheet(document.state(), Document::open(&fixture.join("hero.json")).unwrap().state(), "on its template");
}

#[test]
fn a_broken_template_is_left_alone_and_found_again_once_mended() {
    let folder = game();
    for (file, damage) in [("rules.json", "{\"formulas\": "), ("structure.json", r#"{"fields": ["score", "score"]}"#)] {
        let (file, good) = (format!("game/{file}"), folder.read(&format!("game/{file}")));
        folder.write(&file, damage);
        let mut document = Document::open_anyway(&folder.path("c.json")).unwrap();
        run_all(&mut document, &["set score 4", "save", "set score 6"]);
        assert!(document.find_template().is_err() && folder.read(&file) == damage);
        folder.write(&file, good);
        document.find_template().unwrap();
        assert_eq!(get(&document, "twice"), "12");
    }
}

#[test]
fn a_sheet_is_offered_an_installed_template_unless_that_is_older_or_the_same() {
    let (home, away) = (game(), game());
    home.open("c.json").save(&home.path("c.sheet")).unwrap();
    fs::remove_dir_all(away.path("game")).unwrap();
    away.write("c.sheet", fs::read(home.path("c.sheet")).unwrap());
    let mut document = away.open("c.sheet");
    assert!(document.update().is_none());
    away.write("data/templates/game/structure.json", home.read("game/structure.json"));
    let offered = |version: &str, rules: &str| {
        away.write("data/templates/game/template.json", json!({"id": "game", "version": version}).to_string());
        away.write("data/templates/game/rules.json", rules);
        document.update().map(|update| update.is_newer)
    };
    let changed = RULES.replace("* 2", "* 3");
    assert_eq!(offered("1.9", &RULES.replace("agreed", "said")), None);
    assert_eq!(offered("1.8", &changed), None);
    assert_eq!(offered("1.9.0", &changed), Some(false));
    assert_eq!(offered("1.10", &changed), Some(true));

    let update = document.update().unwrap();
    let swap = document.preview("Update".into(), &[&Piece::Template(update.installed, update.reference)]).unwrap();
    assert_eq!(swap.differences.iter().map(|it| &*it.label).collect::<Vec<_>>(), ["Twice"]);
    document.swap(swap).unwrap();
    run(&mut document, "save");
    assert!(get(&away.open("c.sheet"), "twice") == "3" && away.open("c.sheet").update().is_none());
}

#[test]
fn an_autosave_brings_back_the_sheet_its_file_and_what_was_being_typed() {
    let folder = game();
    let mut document = folder.open("c.json");
    run(&mut document, "set score 4");
    let place = document.state().program().find("story").unwrap().into();
    let typed = Edit::Set { place, prop: crate::engine::Prop::Value, value: "Half a sent".into() };
    let mut document = recovered(&document, &folder, vec![typed]);
    assert!(document.is_unsaved() && document.changed_file().is_none());
    run(&mut document, "save");
    let wanted = json!({"format": 1, "template": "./game", "values": {"story": "Half a sent", "score": 4}});
    assert_eq!(serde_json::from_str::<Value>(&folder.read("c.json")).unwrap(), wanted);
}

#[test]
fn an_autosave_of_every_key_and_of_a_shipped_template_loses_nothing() {
    let folder = game();
    let fixture = repository("tests/fixtures/format-1-every-key");
    let sample = crate::bundle::shipped::template_ids().next().unwrap();
    for path in [fixture.join("hero.json"), fixture.join("hero.sheet"), sample.into()] {
        let document = Document::open(&path).unwrap();
        let back = recovered(&document, &folder, Vec::new());
        assert_eq!(back.state().content(), document.state().content());
        assert_eq!(back.state().used_media(), document.state().used_media());
        assert_eq!(back.template().is_shipped(), document.template().is_shipped());
    }
}

#[test]
fn recovered_changes_to_a_template_merge_with_what_was_saved_since() {
    let folder = game();
    let mut document = Document::design(&folder.path("game")).unwrap();
    document.apply(formula("twice", "7")).unwrap();
    folder.write("game/rules.json", RULES.replace("score / 2", "9"));
    let mut back = recovered(&document, &folder, Vec::new());
    assert!(back.designed_folder().is_some() && get(&back, "twice & half") == "79");
    back.save_template().unwrap();
    assert_eq!(folder.read("game/rules.json"), RULES.replace("score / 2", "9").replace("score * 2", "7"));

    fs::remove_dir_all(folder.path("game")).unwrap();
    assert_eq!(get(&recovered(&document, &folder, Vec::new()), "twice"), "7");
}

#[test]
fn only_the_autosaves_of_a_copy_that_has_stopped_are_offered_and_only_once() {
    let folder = game();
    let home = folder.path("data/autosave");
    let running = Slot::new(&home).unwrap();
    running.write(b"mine").unwrap();
    let crashed = Autosaver::new(home.clone(), || {});
    for sheet in [1, 2] {
        crashed.send(sheet, Job::Write(folder.open("c.json").snapshot(Vec::new()).into()));
    }
    crashed.send(2, Job::Remove);
    drop(crashed);
    let found = Slot::abandoned(&home);
    assert!(found.len() == 1 && Document::recover(found[0].file()).is_ok());
    assert!(Slot::abandoned(&home).is_empty());
}
