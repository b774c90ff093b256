//! The command palette, rebound shortcuts and the raw view.

use super::*;
use crate::app::{command::Command, tab::Mode};

impl Window {
    fn palette(&mut self, typed: &str) -> &mut Self {
        self.command(Key::K).write(typed)
    }

    fn selected_path(&self) -> String {
        self.document().state().path(self.app().current().unwrap().selected().unwrap(), crate::engine::Prop::Value)
    }

    fn rebind(&mut self, name: &str, keys: &str) -> &mut Self {
        self.fill("Search the shortcuts", name).click(&format!("Shortcut of {name}: {keys}"))
    }
}

#[test]
fn the_palette_finds_a_command_by_a_few_letters_and_shows_its_keys() {
    let mut window = Window::with_hero(json!({}));
    window.palette("cnfg").expect("Command: Mode: Configure (Ctrl+1)").press(Key::Enter);
    assert!(window.app().current().unwrap().mode == Mode::Configure && !window.has("Search the palette"));
    window.palette("theme").click("Command: Theme: Light");
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
    window.palette("theme").press(Key::ArrowDown).press(Key::ArrowUp).press(Key::Enter);
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Dark);
    assert_eq!(window.palette("skin plain").press(Key::Enter).document().state().skin(), Some("plain"));
    window.palette("zzzz").expect("Nothing is called that").press(Key::Enter).press(Key::Escape);
    assert!(!window.has("Search the palette") && !window.palette("redo").says("Command: Redo"));
}

#[test]
fn every_command_in_the_menus_can_be_found_and_rebound() {
    let mut window = Window::with_hero(json!({}));
    for menu in ["File", "Edit", "View", "Sheet", "Help"] {
        window.click(menu);
        for item in window.harness.query_all_by_role(Role::MenuItem) {
            let name = item.accesskit_node().label().unwrap();
            assert!(Command::ALL.iter().any(|command| name.starts_with(command.label())), "{name}");
        }
        window.press(Key::Escape);
    }
}

#[test]
fn the_palette_goes_to_fields_and_rows_and_rolls_dice() {
    let mut window = Window::with_hero(json!({"gear": [{"name": "Rope"}]}));
    assert_eq!(window.palette("guard").press(Key::Enter).selected_path(), "guard");
    assert_eq!(window.palette("rope").press(Key::Enter).selected_path(), "gear[rope]");
    window.palette("3d1 + might").expect("Roll: 3d1 + might").press(Key::Enter).expect("[1, 1, 1] = 5");
}

#[test]
fn the_field_that_the_palette_goes_to_has_the_keyboard() {
    let mut window = Window::with_hero(json!({}));
    window.palette("might").press(Key::Enter).write("7").press(Key::Enter);
    assert_eq!(window.value("might"), "7");
}

#[test]
fn tabs_that_do_not_fit_are_listed() {
    let mut window = Window::with_hero(json!({"name": "First"}));
    assert!(!window.has("All tabs"));
    for number in 0..8 {
        let file = format!("{number}.json");
        write_character(&window.path(""), &file, json!({"name": format!("A hero of a long name, number {number}")}));
        window.drop_file(&file);
    }
    assert_eq!(window.menu("All tabs", "First").value("name"), "First");
}

#[test]
fn the_palette_runs_an_action() {
    let mut window = Window::start(|folder| {
        let actions = json!({"actions": [{"id": "train_hard", "steps": [{"set": "might", "to": "might + 1"}]}]});
        fs::write(folder.join("game/behaviour.json"), actions.to_string()).unwrap();
        Some(write_character(folder, "hero.json", json!({})))
    });
    assert_eq!(window.palette("train").expect("Do: Train hard").press(Key::Enter).value("might"), "3");
    assert_eq!(window.command(Key::Z).value("might"), "2");
}

#[test]
fn a_shortcut_is_rebound_remembered_and_reset() {
    let mut window = Window::with_hero(json!({}));
    window.press(Key::F1).rebind("Side pane", "Ctrl+B").press(Key::U).expect("would get in the way of typing");
    window.command(Key::A).expect("needed for editing").press(Key::F7).expect("Shortcut of Side pane: F7");
    assert!(window.press(Key::Escape).command(Key::B).app().settings.side_open);
    assert!(!window.press(Key::F7).app().settings.side_open);
    window.palette("side pane").expect("Side pane (F7)").press(Key::Escape);
    assert_eq!(window.stored_settings().keymap, window.app().settings.keymap);

    window.press(Key::F1).fill("Search the shortcuts", "f7").click("Reset Side pane").click("Close");
    assert!(window.command(Key::B).app().settings.side_open && !window.app().settings.keymap.is_changed());
}

#[test]
fn keys_that_another_command_has_are_taken_only_when_asked() {
    let mut window = Window::with_hero(json!({}));
    window.press(Key::F1).rebind("Side pane", "Ctrl+B").command(Key::W).expect("Ctrl+W is the shortcut of “Close tab”");
    assert!(!window.press(Key::Enter).app().settings.keymap.is_changed());
    window.rebind("Side pane", "Ctrl+B").command(Key::W).click("Use it here");
    window.rebind("Close tab", "None").press(Key::Escape).click("Reset Close tab").expect("of “Side pane”");
    window.click("Leave it").rebind("Quit", "Ctrl+Q").press(Key::Backspace).expect("Shortcut of Quit: None");
    let app = window.click("Close").command(Key::W).app();
    assert!(app.tabs.len() == 1 && !app.settings.side_open);
    assert!(window.press(Key::F1).click("Reset all").click("Close").command(Key::W).app().tabs.is_empty());
}

#[test]
fn the_raw_view_shows_ids_kinds_formulas_and_live_values() {
    let mut window = Window::with_hero(json!({"gear": [{"name": "Rope", "values": {"weight": 3}}]}));
    window.menu("View", "Raw view").expect("secret (typed in) = 7").expect("vigour (counter) = 0 / 10; max: might * 5");
    window.expect("allies.power").console("set might 3");
    assert_eq!(window.click("guard (computed) = 15; 10 + might").selected_path(), "guard");
    assert!(!window.says("gear[rope].bulk"));
    window.click("Expand gear[rope]").expect("gear[rope].bulk (computed) = 6; weight * 2");
    assert!(!window.click("Collapse gear").says("gear[rope]") && !window.command(Key::R).has("Raw structure"));
}

#[test]
fn the_raw_view_is_walked_with_the_arrows_and_outlives_a_change_of_template() {
    let mut window = Window::with_hero(json!({"gear": [{"name": "Rope", "values": {"weight": 3}}]}));
    window.command(Key::R).click("gear (list) = 1 row").press(Key::ArrowDown).press(Key::ArrowRight);
    assert_eq!(window.press(Key::ArrowDown).press(Key::ArrowDown).selected_path(), "gear[rope].weight");
    assert!(!window.press(Key::ArrowLeft).press(Key::ArrowLeft).says("gear[rope].weight"));
    window.command(Key::Num1).click("guard (computed) = 14; 10 + might").enter("Value formula", "might");
    window.expect("guard (computed) = 4; might").command(Key::Z).expect("guard (computed) = 14");
}

#[test]
fn a_roll_in_configure_opens_the_pane_that_shows_it() {
    Window::with_hero(json!({})).click("Configure").palette("70d1").press(Key::Enter).expect("70d1");
}
