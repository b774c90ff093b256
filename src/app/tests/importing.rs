//! Files that a conversion recognises open like any other.

use super::*;

/// With conversions among the user's, and a file for each.
fn window() -> Window {
    let window = Window::new();
    crate::bundle::installed::use_data_folder(window.path("data"));
    std::fs::create_dir_all(window.path("data/conversions")).unwrap();
    let links = json!([{"from": "who", "to": "name"}, {"from": "muscle", "to": "might"}]);
    let rows = json!([{"to": "gear", "links": [{"from": "thing", "to": "name"}]}]);
    for (file, json) in [
        (
            "data/conversions/folk.json",
            json!({"template": "../../game", "recognise": "who", "makes": "characters", "links": links}),
        ),
        (
            "data/conversions/shop.json",
            json!({"template": "../../game", "recognise": "thing", "makes": "library", "links": rows}),
        ),
        ("ash.json", json!({"who": "Ash", "muscle": 6, "hat": "felt"})),
        ("band.json", json!([{"who": "Birch"}, {"who": "Cedar", "muscle": 4}, {"who": "Cedar"}])),
        ("wares.json", json!([{"thing": "Kettle"}])),
    ] {
        std::fs::write(window.path(file), json.to_string()).unwrap();
    }
    window
}

fn finished(window: &mut Window) -> &mut Window {
    while window.run().says("Importing…") {
        std::thread::yield_now();
    }
    window
}

#[test]
fn a_character_opens_as_unsaved_work_with_its_log() {
    let mut window = window();
    finished(window.will_pick("ash.json").menu("File", "Import…")).expect("ash.json was imported").expect("hat");
    window.click("OK").expect("Tab Ash, unsaved");
    assert_eq!((window.value("might"), window.document().path()), ("6".to_owned(), None));
    finished(window.will_pick("ash.json").command(Key::O)).click("OK");
    finished(window.drop_file("ash.json")).click("OK");
    assert_eq!(window.app().tabs.len(), 3);
}

#[test]
fn of_several_characters_some_are_opened_or_all_are_saved() {
    let mut window = window();
    finished(window.drop_file("band.json")).expect("3 characters in band.json").write("bir").press(Key::Enter);
    assert_eq!((window.app().tabs.len(), window.value("name")), (1, "Birch".to_owned()));

    std::fs::write(window.path("birch.json"), "mine").unwrap();
    finished(finished(window.drop_file("band.json")).will_pick("").click("Save all…")).expect("Saved 3 characters");
    assert_eq!([window.text_of("birch.json"), window.saved("birch-2.json", "name")], ["mine", "Birch"]);
    assert_eq!([window.saved("cedar.json", "might"), window.saved("cedar-2.json", "name")], ["4", "Cedar"]);
}

#[test]
fn a_library_goes_to_a_new_character_unless_one_of_its_game_is_in_front() {
    let mut window = window();
    finished(window.drop_file("wares.json"));
    finished(window.drop_file("wares.json")).console("add gear Kettle");
    assert_eq!((window.app().tabs.len(), window.value("gear[kettle].name")), (1, "Kettle".to_owned()));
}
