//! Opening, saving and closing: nothing is lost, and what goes wrong is said.

use super::*;

fn changed_hero() -> Window {
    let mut window = Window::with_hero(json!({"name": "Ash"}));
    window.enter("Might", "5");
    window
}

fn ask_to_close(window: &mut Window) {
    window.commands.clear();
    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.run();
}

#[test]
fn closing_unsaved_work_asks_first() {
    let mut window = changed_hero();
    window.click("Close Ash").expect("Save the changes to Ash?").click("Cancel").expect("Tab Ash, unsaved");
    window.command(Key::W).press(Key::Escape).expect("Tab Ash, unsaved");
    window.command(Key::W).click("Don't save");
    assert!(window.app().tabs.is_empty());
    assert_eq!(window.saved("hero.json", "might"), "2");

    // Enter takes the safe answer.
    window.click("Open hero.json").enter("Might", "6").command(Key::W).press(Key::Enter);
    assert!(window.app().tabs.is_empty());
    assert_eq!(window.saved("hero.json", "might"), "6");
}

#[test]
fn quitting_asks_about_each_unsaved_sheet() {
    let mut window = changed_hero();
    window.drop_file("game").enter("Name", "Birch");
    ask_to_close(&mut window);
    assert!(window.commands.contains(&ViewportCommand::CancelClose));
    window.expect("Save the changes to Ash?").click("Save").expect("Save the changes to Birch?");

    // A cancelled dialog cancels the quitting too.
    window.will_answer(Answer::Paths(Vec::new())).click("Save").expect("Tab Birch, unsaved");
    assert!(!window.commands.contains(&ViewportCommand::Close));

    window.command(Key::Q).will_pick("birch.json").click("Save");
    assert!(window.commands.contains(&ViewportCommand::Close));
    assert_eq!([window.saved("hero.json", "might"), window.saved("birch.json", "name")], ["5", "Birch"]);
}

#[test]
fn text_still_being_typed_is_saved_and_counts_as_unsaved() {
    let mut window = Window::with_hero(json!({"name": "Ash"}));
    window.fill("Might", "7").command(Key::S);
    assert_eq!(window.saved("hero.json", "might"), "7");
    ask_to_close(&mut window);
    assert!(!window.commands.contains(&ViewportCommand::CancelClose));

    ask_to_close(window.fill("Might", "8"));
    window.expect("Save the changes to Ash?");
}

#[test]
fn a_failed_save_keeps_the_tab_and_its_work() {
    let mut window = Window::with_hero(json!({}));
    window.drop_file("game").enter("Name", "Birch").command(Key::W).will_pick("nowhere/birch.sheet").click("Save");
    window.expect("birch.sheet could not be saved").expect("its folder does not exist");
    window.click("Cancel").expect("Tab Birch, unsaved");

    window.will_pick("hero.json").command(Key::S).expect("open in another tab");
    assert_eq!(window.saved("hero.json", "name"), "");
}

#[test]
fn an_added_extension_does_not_replace_a_file_unasked() {
    let mut window = changed_hero();
    fs::write(window.path("old.sheet"), "precious").unwrap();
    window.will_pick("old").menu("File", "Save as…").expect("Replace old.sheet?").press(Key::Enter);
    assert_eq!(window.text_of("old.sheet"), "precious");
    window.will_pick("old").chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::S).click("Replace");
    assert_eq!(window.saved("old.sheet", "might"), "5");
    assert_eq!(window.saved("hero.json", "might"), "2");
}

#[test]
fn without_a_file_dialog_the_path_can_be_typed() {
    let mut window = changed_hero();
    let path = window.path("typed.json").display().to_string();
    window.will_answer(Answer::Unavailable).menu("File", "Save as…").expect("Install zenity").enter("Path", &path);
    assert_eq!(window.saved("typed.json", "might"), "5");
}

#[test]
fn dropped_files_open_once() {
    let mut window = Window::with_hero(json!({"name": "Ash"}));
    write_character(window.folder.path(), "birch.json", json!({"name": "Birch"}));
    assert_eq!(window.drop_file("birch.json").value("name"), "Birch");
    assert_eq!(window.drop_file("game/../hero.json").value("name"), "Ash");
    assert_eq!(window.app().tabs.len(), 2);
    assert_eq!(window.drop_file("game").document().title(), "Game");
    assert_eq!(window.app().settings.recent, ["game", "birch.json", "hero.json"].map(|name| window.path(name)));

    assert_eq!(window.command(Key::PageUp).value("name"), "Birch");
    assert_eq!(window.click("Tab Ash").value("name"), "Ash");
    assert_eq!(window.commands.last(), Some(&ViewportCommand::Title("Ash – Sheetwright".into())));
}

#[test]
fn a_damaged_file_is_reported_with_its_place() {
    let mut window = Window::with_hero(json!({}));
    fs::write(window.path("torn.json"), "{\"template\": \"./game\",\n \"values\": {\"might\": }}").unwrap();
    window.will_pick("torn.json").command(Key::O).expect("torn.json cannot be opened").expect("torn.json:2:");
    window.press(Key::Enter).drop_file("gone.sheet").expect("there is no such file").expect("Check the name");
    assert_eq!(window.click("OK").app().tabs.len(), 1);
}

#[test]
fn a_file_with_a_bad_value_opens_on_its_problems() {
    let mut window = Window::with_hero(json!({"might": "plenty"}));
    window.expect("Problems (").expect("is not a number").expect("hero.json:1:");
}

#[test]
fn an_export_tells_of_what_could_not_be_printed() {
    let mut window = Window::with_hero(json!({}));
    window.configure("guard").enter("Value formula", "1 / (might - 2)").will_pick("hero").command(Key::P);
    window.expect("hero.pdf was exported, with flaws");
    assert!(fs::read(window.path("hero.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_picked_picture_is_kept_with_the_character() {
    let mut window = Window::with_hero(json!({}));
    image::RgbImage::new(4, 4).save(window.path("face.png")).unwrap();
    window.will_pick("face.png").harness.get_by_role_and_label(Role::Button, "Portrait").click();
    assert_eq!(window.run().value("portrait"), "face.png");
    assert_eq!(window.document().state().media("face.png").unwrap()[..], fs::read(window.path("face.png")).unwrap());
}

#[test]
fn a_linked_row_follows_its_open_tab_and_then_its_file() {
    let mut window = Window::start(|folder| {
        write_character(folder, "birch.json", json!({"name": "Birch", "might": 3}));
        Some(write_character(
            folder,
            "hero.json",
            json!({"name": "Ash", "allies": [{"id": "b", "sheet": "birch.json"}]}),
        ))
    });
    window.drop_file("birch.json").enter("Might", "8").click("Tab Ash");
    assert_eq!(window.value("allies[b].power"), "8");
    window.click("Close Birch").click("Don't save");
    assert_eq!(window.value("allies[b].power"), "3");
    assert!(!window.document().is_unsaved());
}

#[test]
fn a_character_is_linked_by_a_path_that_moves_with_its_folder() {
    let mut window = Window::with_hero(json!({}));
    write_character(window.folder.path(), "birch.json", json!({"name": "Birch", "might": 3}));
    window.will_pick("birch.json").menu("Sheet", "Link a character…").command(Key::S);
    assert_eq!(window.saved("hero.json", "allies[birch].power"), "3");
    assert!(window.text_of("hero.json").contains(r#""sheet": "birch.json""#));
}

#[test]
fn the_file_menu_exports_a_picture_and_a_table() {
    let mut window = Window::with_hero(json!({"name": "Ash", "might": 3}));
    window.will_pick("ash").menu("File", "Export PNG…").expect("Exported ash.png: 1 Letter page");
    assert_eq!(window.last_wanted(), Wanted::NewFile("hero.png".into()));
    assert_eq!(image::image_dimensions(window.path("ash.png")).unwrap(), (1224, 1584));
    window.will_pick("ash").menu("File", "Export CSV…").expect("Exported ash.csv");
    assert!(window.text_of("ash.csv").lines().nth(1).unwrap().starts_with("Ash,3,15,"));
}

#[test]
fn a_kept_file_is_saved_again_as_it_was() {
    let mut window = Window::with_hero(json!({}));
    fs::write(window.path("oath.txt"), "I swear").unwrap();
    window.will_pick("oath.txt").harness.get_by_role_and_label(Role::Button, "Portrait").click();
    window.run().will_pick("copy.txt").click("Open Portrait").click("Save a copy…");
    assert_eq!(window.last_wanted(), Wanted::NewFile("oath.txt".into()));
    assert_eq!(window.text_of("copy.txt"), "I swear");
}
