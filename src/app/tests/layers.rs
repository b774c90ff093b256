//! The life of a template in the window: made, shared, swapped and reloaded.

use std::{fs, thread, time::Duration};

use egui::{Key, Modifiers};
use serde_json::json;

use super::{RULES, Window, write_character};
use crate::app::tab::Mode;

const NAME: &str = "Name of the new template";

/// With `hero.json` open, whose house rules raise its guard by 10.
fn with_house_rules() -> Window {
    Window::start(|folder| {
        let rules = json!({"rules": {"formulas": {"guard": "20 + might"}}});
        let hero = json!({"template": "./game", "values": {"name": "Hero"}, "house_rules": rules});
        fs::write(folder.join("hero.json"), hero.to_string()).unwrap();
        Some(folder.join("hero.json"))
    })
}

impl Window {
    fn template_desk(&mut self) -> &mut Self {
        self.chord(Modifiers::ALT, Key::Num7)
    }

    /// Draws until the system has told of a change to the files.
    fn wait_for(&mut self, has_come: impl Fn(&Self) -> bool) {
        let draw = |_| {
            thread::sleep(Duration::from_millis(50));
            has_come(self.run())
        };
        assert!((0..1200).any(draw), "nothing was reloaded");
    }
}

#[test]
fn a_new_game_is_designed_and_saved_without_a_character() {
    let mut window = Window::new();
    window.click("Design a new game…").press(Key::Enter).expect("needs a letter");
    window.enter(NAME, "Sky Pirates");
    assert_eq!(window.app().current().unwrap().mode, Mode::Configure);
    window.template_desk().enter("Template description", "Airships.").command(Key::S);
    assert!(!window.document().is_unsaved());
    assert!(window.text_of("data/templates/sky-pirates/template.json").contains("Airships."));
    window.command(Key::W).click("Design Sky Pirates");
    assert!(window.document().designed_folder().is_some());
    window.command(Key::N).click("New Sky Pirates character").will_pick("a.json").command(Key::S);
    assert!(window.text_of("a.json").contains("\"sky-pirates\""));
}

#[test]
fn a_house_rule_is_listed_and_reverted() {
    let mut window = with_house_rules();
    window.template_desk().expect("10 + might → 20 + might").click("Revert: Changed the formula of guard");
    assert_eq!(window.value("guard"), "14");
    assert_eq!(window.command(Key::Z).value("guard"), "24");
}

#[test]
fn house_rules_are_saved_applied_to_others_and_sent_to_a_player() {
    let mut window = with_house_rules();
    write_character(window.folder.path(), "open.json", json!({"name": "Ann", "might": 1}));
    write_character(window.folder.path(), "shut.json", json!({"name": "Bo", "might": 3}));
    window.drop_file("open.json").command(Key::PageUp).command(Key::Num1);
    window.click("Save these as house rules…").enter(NAME, "Hard times").click("Apply to other characters…");
    window.expect("13 → 23").will_pick("shut.json").click("Add character files…").expect("15 → 25");
    window.click("Apply to 2 characters");
    assert_eq!(window.saved("shut.json", "guard"), "25");
    assert_eq!(window.app().tabs[1].document.state().evaluate("guard").to_string(), "23");
    window.template_desk().will_pick("hard").click("Send as one file…");

    let mut player = Window::with_hero(json!({"might": 4}));
    fs::copy(window.path("hard.sheetpack"), player.path("hard.sheetpack")).unwrap();
    player.drop_file("hard.sheetpack").expect("16 → 26").click("Install");
    assert_eq!(player.value("guard"), "26");

    fs::write(player.path("data/templates/hard-times/rules.json"), "{}").unwrap();
    player.drop_file("hard.sheetpack").expect("another version of hard-times").click("Cancel");
    assert_eq!(player.text_of("data/templates/hard-times/rules.json"), "{}");
    player.drop_file("hard.sheetpack").click("Replace");
    assert!(player.text_of("data/templates/hard-times/rules.json").contains("20 + might"));
}

#[test]
fn a_layer_is_exported_and_loaded_into_another_character_after_a_preview() {
    let mut window = with_house_rules();
    window.template_desk().will_pick("mine.json").click("Export the rules");
    write_character(window.folder.path(), "other.json", json!({"might": 1}));
    window.drop_file("other.json").drop_file("mine.json").expect("13 → 23").click("Load layers");
    assert_eq!(window.value("guard"), "23");
    window.command(Key::Z).menu("File", "Load layers…").click("Source of the layers").click("Hero (open)");
    window.click("Load the content").expect("1 → 2").click("Load layers");
    assert_eq!(window.value("name & guard"), "Hero14");
}

#[test]
fn a_swap_tells_of_layout_nodes_without_a_field() {
    let mut window = Window::with_hero(json!({}));
    fs::write(window.path("card.json"), r#"{"children": ["guard", "nowhere"]}"#).unwrap();
    window
        .menu("File", "Load layers…")
        .will_pick("card.json")
        .click("A file…")
        .expect("would not match")
        .expect("nowhere");
}

#[test]
fn a_file_edited_outside_is_reloaded_and_a_broken_one_is_told_of() {
    let mut window = Window::with_hero(json!({}));
    window.harness.state_mut().watch = Some(Default::default());
    window.run();
    fs::write(window.path("game/rules.json"), "{").unwrap();
    window.wait_for(|window| window.says("last good files"));
    assert_eq!(window.value("guard"), "14");
    assert!(window.has("Problems (1)"));
    fs::write(window.path("game/rules.json"), RULES.replace("10 + might", "30")).unwrap();
    window.wait_for(|window| window.value("guard") == "32");
    assert!(!window.says("last good files") && !window.document().is_unsaved());
}

#[test]
fn saving_a_template_reaches_the_other_tabs() {
    let mut window = Window::with_hero(json!({}));
    write_character(window.folder.path(), "other.json", json!({}));
    window.drop_file("other.json").template_desk().enter("Template name", "Renamed").click("Save the template");
    assert_eq!(window.app().tabs[0].document.template().head.name, "Renamed");
}
