//! Autosave and recovery, earlier versions, and the ways on when a file is in trouble.

use std::time::Duration;

use super::*;
use crate::bundle::autosaves::Slot;

impl Window {
    /// Autosaves without waiting, from now on.
    fn keep(&mut self) -> &mut Self {
        self.harness.state_mut().start_keeping(None);
        self.harness.state_mut().keeper.as_mut().unwrap().delay = Duration::ZERO;
        self.run()
    }

    /// Forgets all that is not on disk, and starts again.
    fn crash(&mut self) -> &mut Self {
        let (ctx, dialogs) = (self.harness.ctx.clone(), Box::new(self.script.clone()));
        *self.harness.state_mut() = App::new(&ctx, Settings::load(None), dialogs);
        self.keep()
    }

    fn autosaves(&mut self) -> usize {
        self.harness.state_mut().keeper = None;
        fs::read_dir(self.path("data/autosave"))
            .into_iter()
            .flatten()
            .flatten()
            .filter(|it| it.path().is_file())
            .count()
    }

    fn put(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn others_save(&mut self, might: i32) -> &mut Self {
        write_character(self.folder.path(), "hero.json", json!({"name": "Ash", "might": might}));
        self
    }
}

fn ash() -> Window {
    Window::with_hero(json!({"name": "Ash"}))
}

#[test]
fn a_crash_loses_neither_entered_nor_half_typed_work_nor_a_new_sheet() {
    let mut window = ash();
    window.keep().enter("Might", "5").drop_file("game").fill("Name", "Birch");
    window.crash().expect("Recover unsaved work").expect("Birch: Today");
    let ash = window.names().into_iter().find(|name| name.starts_with("Ash: Today")).unwrap();
    window.click(&ash).expect("Changes that hero.json does not have").expect("2 → 5");
    window.click("Later").menu("File", "Recover unsaved work…").click("Recover 2 sheets");

    // Recovered work is as safe as any other.
    window.crash().press(Key::Enter).expect("Tab Birch, unsaved").click("Tab Ash, unsaved");
    assert_eq!(window.saved("hero.json", "might"), "2");
    window.command(Key::S).click("Close Birch").click("Don't save");
    assert_eq!((&*window.saved("hero.json", "might"), window.autosaves()), ("5", 0));
}

#[test]
fn unsaved_changes_to_a_template_are_recovered_into_the_tab_of_their_file() {
    let mut window = ash();
    window.keep().configure("guard").enter("Value formula", "20 + might").crash();
    let hero = window.path("hero.json");
    window.harness.state_mut().open(&hero);
    window.run().expect("Also different: the rules").click("Recover 1 sheet").command(Key::S);
    assert!(window.app().tabs.len() == 1 && window.text_of("game/rules.json").contains("20 + might"));
}

#[test]
fn an_autosave_is_due_soon_after_a_change_and_never_while_idle() {
    let mut window = ash();
    window.harness.state_mut().start_keeping(None);
    let wait = |window: &mut Window| window.run().harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
    assert_eq!(wait(&mut window), Duration::MAX);
    crate::console::Console::new(None).line(&mut window.harness.state_mut().tabs[0].document, "set might 3").unwrap();
    assert!(wait(&mut window) <= Duration::from_secs(2));
    // Leaving the window does not wait.
    window.harness.event(Event::WindowFocused(false));
    window.run();
    assert_eq!(wait(&mut window), Duration::MAX);
    assert_eq!(window.autosaves(), 2, "the sheet and its lock");
}

#[test]
fn an_autosave_that_cannot_be_written_is_reported() {
    let mut window = ash();
    window.put("data/autosave", "a file where the folder should be");
    window.keep().enter("Might", "5");
    for _ in 0..2000 {
        if window.run().says("Autosave is not working") {
            break;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(window.click("Save now").saved("hero.json", "might"), "5");
}

#[test]
fn no_damaged_file_stops_the_start_or_is_lost() {
    let mut window = Window::new();
    let damaged = ["settings.json", "autosave/1.sheet", "templates/torn/template.json", "skins/torn/skin.json"];
    damaged.into_iter().for_each(|file| window.put(&format!("data/{file}"), "{\"recent\": [\"a"));
    window.crash().expect("Some settings could not be read").expect("kept as settings.json.damaged").click("OK");
    window.expect("A damaged autosave").click("Close").expect("torn");
    window.put("hero.json", r#"{"template": "./game", "skin": "torn"}"#);
    window.drop_file("hero.json").enter("Might", "5").command(Key::S);
    assert_eq!(window.stored_settings().recent, [window.path("hero.json")]);
    for file in ["settings.json.damaged"].iter().chain(&damaged[1..]) {
        assert_eq!(window.text_of(&format!("data/{file}")), "{\"recent\": [\"a");
    }
    window.menu("File", "Recover unsaved work…").click("Discard");
    assert!(Slot::abandoned(&window.path("data/autosave")).is_empty());
    assert_eq!(fs::read_dir(window.path("data/autosave/discarded")).unwrap().count(), 1);
}

#[test]
fn the_settings_of_earlier_versions_are_taken_over() {
    let (window, mut memory) = (Window::new(), Memory::default());
    eframe::Storage::set_string(&mut memory, "settings", r#"(recent: ["/old.json"], side_open: false)"#.into());
    Settings::load(Some(&memory)).store();
    assert!(window.text_of("data/settings.json").contains("/old.json") && !Settings::load(None).side_open);
}

#[test]
fn an_earlier_version_is_shown_and_restored() {
    let mut window = ash();
    window.drop_file("game").menu("File", "Earlier versions…").expect("No versions yet").click("Close").command(Key::W);
    window.enter("Might", "5").command(Key::S).enter("Might", "6").command(Key::S);
    window.menu("File", "Earlier versions…").expect("6 → 5");
    window.press(Key::ArrowUp).expect("No value differs").press(Key::ArrowDown).press(Key::ArrowDown);
    window.expect("6 → 2").press(Key::Enter);
    assert_eq!([window.value("might"), window.saved("hero.json", "might")], ["2", "6"]);
    assert_eq!(window.command(Key::Z).value("might"), "6");
    window.menu("File", "Earlier versions…").click("Open as a copy");
    assert!(window.value("might") == "5" && window.document().path().is_none());
}

#[test]
fn an_earlier_version_of_the_template_is_restored() {
    let mut window = ash();
    window.configure("guard").enter("Value formula", "20 + might").command(Key::S);
    window.menu("File", "Earlier versions…").click("Its template").expect("24 → 14").click("Restore").command(Key::S);
    assert_eq!(window.text_of("game/rules.json"), RULES);
}

#[test]
fn a_file_that_something_emptied_opens_from_its_last_save() {
    let mut window = ash();
    window.enter("Might", "5").command(Key::S).command(Key::W).put("hero.json", "");
    window.drop_file("hero.json").expect("The file is empty").click("Open that version").expect("Tab Ash, unsaved");
    assert_eq!([window.value("might"), window.text_of("hero.json")], ["5", ""]);
}

#[test]
fn a_file_changed_by_someone_else_has_three_ways_on() {
    let mut window = ash();
    window
        .enter("Might", "5")
        .others_save(7)
        .command(Key::S)
        .expect("Someone else has changed hero.json")
        .expect("5 → 7");
    window.click("Take theirs");
    assert!(window.value("might") == "7" && !window.document().is_unsaved());

    window.command(Key::Z).others_save(8).harness.event(Event::WindowFocused(true));
    window.run().click("Compare…").click("Replace theirs");
    assert!(window.saved("hero.json", "might") == "5" && !window.says("Someone else"));
    window.menu("File", "Earlier versions…").expect("5 → 8").click("Cancel");

    window.others_save(9).command(Key::S).will_pick("mine.json").press(Key::Enter);
    assert_eq!([window.saved("hero.json", "might"), window.saved("mine.json", "might")], ["9", "5"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_work_open_and_offers_another_place() {
    let mut window = ash();
    std::os::unix::fs::symlink("/dev/full", window.path("full.json")).unwrap();
    window.enter("Might", "5").will_pick("full.json").menu("File", "Save as…").expect("the disk is full");
    window.click("Try again").expect("the disk is full").will_pick("roomy.json").click("Save somewhere else…");
    assert!(window.saved("roomy.json", "might") == "5" && !window.document().is_unsaved());
}

#[test]
fn a_template_that_cannot_be_written_can_be_saved_as_one_file() {
    let mut window = ash();
    window.configure("guard").enter("Value formula", "20 + might").put("game/rules.json", "{ torn");
    window
        .command(Key::S)
        .expect("The template Game could not be saved")
        .will_pick("kept")
        .click("Save it as one file…");
    assert_eq!([window.saved("kept.sheetpack", "guard"), window.text_of("game/rules.json")], ["24", "{ torn"]);
}

#[test]
fn a_character_without_its_template_is_played_and_given_it_back() {
    let mut window = Window::new();
    window.put("lost.json", r#"{"template": "./gone", "values": {"might": 3, "gear": [{"name": "Rope"}]}}"#);
    window.drop_file("lost.json").expect("Without its template").enter("Might", "4").command(Key::S);
    window.click("Look again").expect("The template still cannot be used").click("OK");
    window.click("Choose a template…").will_pick("game").click("A folder…").click("Load layers").command(Key::S);
    assert!(window.saved("lost.json", "guard & gear[rope].name") == "16Rope" && !window.says("Without its template"));
}

#[test]
fn a_newer_template_is_offered_with_the_numbers_that_would_change() {
    let mut window = ash();
    window.will_pick("ash.sheet").menu("File", "Save as…").command(Key::W);
    window.put("game/rules.json", &RULES.replace("10 + might", "11 + might"));
    window.drop_file("ash.sheet").expect("Another version of its template").click("Keep this version").command(Key::W);
    assert!(!window.drop_file("ash.sheet").says("version of its template"));

    window.command(Key::W).put("game/template.json", r#"{"id": "game", "name": "Game", "version": 2}"#);
    window.drop_file("ash.sheet").expect("A newer version of its template is installed: Game 2");
    window.click("See what would change…").expect("14 → 15").click("Update").command(Key::S);
    assert!(window.saved("ash.sheet", "guard") == "15" && !window.says("version of its template"));
}

#[test]
fn the_warnings_above_a_sheet_are_whole_and_name_no_long_path() {
    let mut window = Window::new();
    let missing: Vec<_> = (1..=6).map(|number| format!("lost_{number}")).collect();
    window.put("game/layouts/main.json", &json!({"children": missing}).to_string());
    window.drop_file("game").expect("lost_2").expect("layouts/main.json");
    assert!(!window.says(&window.path("game").display().to_string()) && !window.says("lost_6"));
    window.click("Show 4 more").expect("lost_6");
}
