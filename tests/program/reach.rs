//! What a stranger's file names is not read or written unless it is its own. Every target here is a decoy.

use std::{fs, io::Write};

use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Desk, assert_has};

const STRUCTURE: &str = r#"{"fields": [
    {"id": "name", "type": "text"}, {"id": "face", "kind": "media"},
    {"id": "gear", "kind": "list", "columns": []},
    {"id": "allies", "kind": "list", "linked": true, "columns": [{"id": "called", "type": "text", "of": "name"}]}
]}"#;

/// A stranger's template in `post/theirs`, and the user's own files in `private`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("post/theirs/template.json", "{}");
    desk.write("post/theirs/structure.json", STRUCTURE);
    desk.write("private/hero.json", r#"{"template": "../game", "values": {"name": "Decoy"}}"#);
    desk.write("private/library.json", r#"{"rows": {"gear": [{"name": "Decoy"}]}}"#);
    image::RgbImage::new(3, 3).save(desk.path("private/decoy.png")).unwrap();
    desk
}

fn write_sheet(desk: &Desk, name: &str, values: serde_json::Value, more: &[&str]) {
    let content = json!({"template": "unknown", "values": values}).to_string();
    let own = [("content.json", &*content), ("layers/1/template.json", "{}"), ("layers/1/structure.json", STRUCTURE)];
    let mut zip = ZipWriter::new(fs::File::create(desk.path(name)).unwrap());
    for (file, text) in own.into_iter().chain(more.iter().map(|file| (*file, "{}"))) {
        zip.start_file(file, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn answers(desk: &Desk, file: &str, script: &str) -> String {
    desk.write("script.txt", script);
    desk.printed(&["run", file, "script.txt"])
}

#[test]
fn a_template_s_tests_write_nothing_and_read_only_its_own_files() {
    let desk = desk();
    let private = desk.path("private").display().to_string();
    for folder in ["private", "../../private", &private] {
        for (line, cause) in [
            (format!("save {folder}/hero.json"), "cannot write files"),
            (format!("join Bo\nas Bo: save {folder}/new.json"), "cannot write files"),
            (format!("join Bo {folder}/hero.json"), ""),
            (format!("library add {folder}/library.json"), ""),
            (format!("set face {folder}/decoy.png"), ""),
            (format!("add allies {}\nexpect any(allies, called)", json!({"sheet": format!("{folder}/hero.json")})), ""),
        ] {
            desk.write("post/theirs/tests/a.txt", &line);
            let report = desk.complaints(&["check", "post/theirs"], 1);
            assert_has(&report, &[cause]);
            assert!(!cause.is_empty() || report.contains("is outside the folder") || report.contains("no such file"));
        }
    }
    assert!(fs::read_to_string(desk.path("private/hero.json")).unwrap().contains("Decoy"));
    assert!(!desk.path("private/new.json").exists());

    desk.write("post/theirs/tests/owl.json", r#"{"template": "../"}"#);
    desk.write("post/theirs/tests/a.txt", "join Bo tests/owl.json\njoin Cy post/theirs/tests/owl.json");
    assert_has(&desk.printed(&["check", "post/theirs"]), &["1 test passed"]);
}

#[test]
fn a_template_s_scenario_opens_no_file_outside_it() {
    let desk = desk();
    let scenario =
        |actor| desk.write("post/theirs/scenarios/a.json", json!({"actors": [actor], "limit": 1}).to_string());
    for sheet in ["../../../private/hero.json", desk.path("private/hero.json").to_str().unwrap()] {
        scenario(json!({"sheet": sheet}));
        for call in [["check", "post/theirs"], ["simulate", "post/theirs/scenarios/a.json"]] {
            assert_has(&desk.complaints(&call, 1), &["is outside the folder", "scenarios/a.json:1:"]);
        }
    }
    desk.write("post/theirs/structure.json", r#"{"fields": [{"id": "face", "kind": "media"}, {"id": "now"}]}"#);
    desk.write("post/theirs/behaviour.json", r#"{"clock": {"field": "now"}}"#);
    scenario(json!({"script": [{"lines": "set face private/decoy.png"}]}));
    assert_has(&desk.complaints(&["check", "post/theirs"], 1), &["no file can be named here"]);
}

#[test]
fn a_sheet_takes_in_no_file_and_links_only_to_characters_in_its_folder() {
    let desk = desk();
    fs::copy(desk.path("private/decoy.png"), desk.path("post/decoy.png")).unwrap();
    desk.write("post/owl.json", r#"{"template": "./theirs", "values": {"name": "Owl"}}"#);
    let sheets = ["owl.json".into(), "../private/hero.json".into(), desk.path("private/hero.json")];
    let allies: Vec<_> = (0..).zip(sheets).map(|(id, sheet)| json!({"id": format!("a{id}"), "sheet": sheet})).collect();
    write_sheet(&desk, "post/a.sheet", json!({"face": "decoy.png", "allies": allies}), &[]);
    let script = "get allies[a0].called\nget allies[a1].called\nget allies[a2].called\nsave post/copy.json";
    let printed = answers(&desk, "post/a.sheet", script);
    assert!(printed.starts_with("Owl\n") && printed.matches("is outside the folder").count() == 2, "{printed}");
    assert!(!fs::read_to_string(desk.path("post/copy.json")).unwrap().contains(r#""media""#));
}

#[test]
fn no_zip_entry_is_written_outside_the_folder_made_for_it() {
    let desk = desk();
    let whole = desk.path("private/stray.json").display().to_string();
    let strays = [
        &*format!("layers/1/{whole}"),
        &whole,
        "layers/1/../../private/stray.json",
        r"layers\1\..\..\private\stray.json",
        "layers/1/.hidden/stray.json",
    ];
    write_sheet(&desk, "post/a.sheet", json!({}), &strays);
    answers(&desk, "post/a.sheet", "save post/copy.json");
    assert!(desk.path("post/copy-template-1/structure.json").exists());
    assert!(!desk.path("private/stray.json").exists() && !desk.path("post/copy-template-1/.hidden").exists());
}

#[test]
fn a_reference_leads_only_to_a_template_or_a_skin_on_this_computer() {
    let desk = desk();
    let check = |head: serde_json::Value| {
        desk.write("post/theirs/template.json", head.to_string());
        desk.complaints(&["check", "post/theirs"], 1)
    };
    assert_has(&check(json!({"extends": "../../private"})), &["there is no template at"]);
    assert_has(&check(json!({"extends": desk.path("private/hero.json")})), &["there is no template at"]);
    assert_has(&check(json!({"skin": "../../private/hero.json"})), &["there is no skin"]);
    // Where a doubled slash names no other computer, this is the way to a template that is there.
    assert_has(&check(json!({"extends": format!("/{}", desk.path("game").display())})), &["on another computer"]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_followed_only_inside_its_folder() {
    let desk = desk();
    let link = |name: &str, to: &str| std::os::unix::fs::symlink(desk.path(to), desk.path(name)).unwrap();
    link("post/theirs/libraries", "private");
    assert_has(&desk.complaints(&["check", "post/theirs"], 1), &["leads out of its folder"]);
    fs::remove_file(desk.path("post/theirs/libraries")).unwrap();
    link("post/theirs/NOTICE.txt", "private/hero.json");
    assert_has(&desk.complaints(&["new", "post/theirs", "-o", "a.sheet"], 1), &["NOTICE.txt", "leads out"]);
    fs::remove_file(desk.path("post/theirs/NOTICE.txt")).unwrap();

    let style = r#"{"styles": {"page": {"image": "art.png"}}}"#;
    for folder in ["post/ink", "post/theirs/skins/own"] {
        desk.write(&format!("{folder}/skin.json"), style);
        link(&format!("{folder}/art.png"), "private/decoy.png");
        assert_has(&desk.complaints(&["check", folder], 1), &["leads out of its folder"]);
    }
    link("post/face.png", "private/decoy.png");
    desk.write("post/.hidden.png", "decoy");
    for face in ["face.png", ".hidden.png"] {
        desk.write(
            "post/a.json",
            json!({"template": "./theirs", "skin": "./post/ink", "values": {"face": face}}).to_string(),
        );
        answers(&desk, "post/a.json", "save post/a.sheet");
        let zip = zip::ZipArchive::new(fs::File::open(desk.path("post/a.sheet")).unwrap()).unwrap();
        let names: Vec<_> = zip.file_names().flatten().collect();
        assert!(names.len() == 5 && !names.iter().any(|name| name.ends_with(".png")), "{names:?}");
    }

    desk.write("post/theirs/kept.json", "{}");
    link("post/theirs/rules.json", "post/theirs/kept.json");
    link("shortcut", "post/theirs");
    desk.printed(&["new", "shortcut", "-o", "b.sheet"]);
}
