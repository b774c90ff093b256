//! Actions, their questions, clicks and situations; Output and Chat.

use super::*;

const STRUCTURE: &str = r#"{"fields": [
  {"id": "name", "type": "text"},
  {"id": "vigour", "default": 10},
  {"id": "mood", "default": 0},
  {"id": "load", "kind": "tracker", "enforced": true},
  {"id": "aim", "kind": "summary"},
  {"id": "luck", "kind": "summary"},
  {"id": "pray", "kind": "button"},
  {"id": "omen", "type": "dice"},
  {"id": "gear", "kind": "list", "columns": [{"id": "doses", "default": 0}]}
]}"#;

const RULES: &str =
    r#"{"formulas": {"load": "vigour", "load.max": "20", "aim": "3", "aim.roll": "1d1 + aim", "luck": "2"}}"#;

const BEHAVIOUR: &str = r#"{
  "situations": [{"id": "blessed", "label": "Blessed", "when": "not blank(target.roll)", "add": "10"}],
  "actions": [
    {"id": "hurt", "label": "Take harm", "help": "Wounds, less armour.", "steps": [
      {"change": "vigour", "by": -1},
      {"roll": "2d1", "as": "armour", "label": "Armour"},
      {"ask": "How much?", "as": "harm", "type": "integer", "min": 1, "max": 9, "default": 3},
      {"ask": "Of what kind?", "as": "kind", "options": ["fire", "fumes", "acid"]},
      {"ask": "Resisted?", "as": "resisted", "type": "bool", "default": false},
      {"change": "vigour", "by": "-harm", "when": "not resisted"},
      {"say": "Took {harm} {kind}."}
    ]},
    {"id": "feast", "label": "Feast", "steps": [{"change": "vigour", "by": 15}]},
    {"id": "pray", "label": "Pray", "hidden": true, "steps": [{"say": "Hear me.", "to": "chat"}]},
    {"id": "spend", "label": "Spend luck", "on": [{"click": "luck"}], "steps": [{"change": "vigour", "by": "luck"}]},
    {"id": "steady", "label": "Steady", "on": [{"ctrl_click": "aim"}], "steps": [{"change": "vigour", "by": 1}]},
    {"id": "rush", "label": "Rush", "on": [{"alt_click": "aim"}], "steps": [{"change": "vigour", "by": -2}]},
    {"id": "calm", "label": "Calm", "on": [{"click": "mood"}], "steps": [{"set": "mood", "to": 0}]},
    {"id": "swing", "on": [{"change": "mood"}], "steps": [
      {"stop": "Too gloomy.", "when": "mood < 0"},
      {"ask": "Why?", "as": "why", "type": "text"},
      {"say": "From {was}: {why}"}
    ]},
    {"id": "drink", "label": "Drink", "help": "One dose.", "for": "gear", "when": "doses > 0", "steps": [
      {"change": "doses", "by": -1}
    ]}
  ]
}"#;

impl Window {
    pub(super) fn playing(values: Json) -> Self {
        Self::start(|folder| {
            for (file, text) in [("structure.json", STRUCTURE), ("rules.json", RULES), ("behaviour.json", BEHAVIOUR)] {
                fs::write(folder.join("game").join(file), text).unwrap();
            }
            fs::remove_file(folder.join("game/libraries/callings.json")).unwrap();
            Some(write_character(folder, "hero.json", values))
        })
    }

    fn click_with(&mut self, modifiers: Modifiers, name: &str) -> &mut Self {
        self.node(name).click_modifiers(modifiers);
        self.run()
    }

    pub(super) fn point_at(&mut self, name: &str) -> &mut Self {
        self.node(name).hover();
        self.harness.run_steps(8);
        self
    }
}

#[test]
fn an_action_asks_in_turn_and_is_one_step() {
    let mut window = Window::playing(json!({}));
    window.menu("Actions", "Take harm").expect("How much?").expect("Rolled Armour: 2d1: [1, 1] = 2");
    window.write("12").expect("12 is too much: the most is 9").press(Key::Enter).expect("How much?");
    assert_eq!(window.node("Answer").value().unwrap(), "12", "what is typed replaces the default");
    window.command(Key::A).write("4").press(Key::Enter).expect("Of what kind?");
    window.write("zz").press(Key::Enter).expect("Nothing matches").command(Key::A).write("f");
    assert!(!window.has("Acid"));
    window.press(Key::ArrowDown).press(Key::Enter).expect("Resisted?");
    assert_eq!(window.value("vigour"), "10");
    assert_eq!(window.press(Key::Enter).expect("Took 4 fumes.").value("vigour"), "5");
    assert_eq!(window.command(Key::Z).value("vigour"), "10");

    window.menu("Actions", "Take harm").click("OK").click("Acid").click("Yes");
    assert_eq!(window.expect("Took 3 acid.").value("vigour"), "9");
}

#[test]
fn a_cancelled_action_leaves_nothing() {
    let mut window = Window::playing(json!({}));
    window.menu("Actions", "Take harm").press(Key::Enter).press(Key::Escape).expect("Nothing rolled yet");
    assert!(window.value("vigour") == "10" && window.document().changes().is_empty());
}

#[test]
fn an_edit_starts_its_event_which_may_ask_or_stop() {
    let mut window = Window::playing(json!({}));
    window.enter("Mood", "2").expect("Why?");
    assert_eq!(window.write("sun").press(Key::Enter).expect("From 0: sun").value("mood"), "2");
    assert_eq!(window.enter("Mood", "-1").expect("Too gloomy.").click("OK").value("mood"), "2");
}

#[test]
fn an_action_can_pass_a_limit_on_purpose() {
    let mut window = Window::playing(json!({}));
    window.menu("Actions", "Feast").expect("Load would come to 25, and the limit is 20").press(Key::Enter);
    assert_eq!(window.value("vigour"), "10");
    assert_eq!(window.menu("Actions", "Feast").click("Do it anyway").expect("Done: Feast").value("vigour"), "25");
}

#[test]
fn clicks_and_their_keys_start_what_is_bound() {
    let mut window = Window::playing(json!({"mood": 4}));
    assert_eq!(window.click("Use Luck").value("vigour"), "12");
    assert_eq!(window.click("Use Mood").value("mood"), "0");
    assert_eq!(window.click_with(Modifiers::COMMAND, "Roll Aim").value("vigour"), "13");
    assert_eq!(window.click_with(Modifiers::ALT, "Roll Aim").value("vigour"), "11");
    assert!(!window.says("Rolled"));
    window.click("Roll Aim").expect("Rolled Aim: 1d1+3: [1] = 4").click("Clear the output");
    window.node("Roll Aim").focus();
    assert_eq!(window.run().command(Key::Enter).value("vigour"), "12");
    assert_eq!(window.chord(Modifiers::ALT, Key::Enter).value("vigour"), "10");
    assert!(!window.says("Rolled"));
    assert_eq!(window.chord(Modifiers::SHIFT, Key::F10).click("Steady").value("vigour"), "11");
}

#[test]
fn a_shift_click_asks_what_holds_this_once() {
    let mut window = Window::playing(json!({}));
    window.click_with(Modifiers::SHIFT, "Roll Aim").write("lcuk").expect("Did you mean luck?").press(Key::Enter);
    window.command(Key::A).write("luck").click("Blessed").expect("Rolls 1d1+15");
    window.click("Roll").expect("Rolled Aim: 1d1+15: [1] = 16");
    assert!(!window.document().is_unsaved());

    window.node("Roll Aim").focus();
    window.run().chord(Modifiers::SHIFT, Key::Enter).write("-1").press(Key::Enter).expect("[1] = 3");
    window.chord(Modifiers::SHIFT, Key::Enter).press(Key::Tab).press(Key::Space).press(Key::Enter).expect("[1] = 14");
    // The keyboard is back where it was.
    window.press(Key::Enter).expect("Rolled Aim: 1d1+3: [1] = 4");
}

#[test]
fn a_row_offers_its_actions_on_the_sheet_and_in_both_menus() {
    let mut window = Window::playing(json!({"gear": [{"name": "Tonic", "values": {"doses": 3}}, {"name": "Rope"}]}));
    assert!(!window.has("Drink: Rope"));
    assert_eq!(
        window.point_at("Drink: Tonic").expect("One dose.").click("Drink: Tonic").value("gear[tonic].doses"),
        "2"
    );
    assert_eq!(window.menu("Actions", "Drink: Tonic").value("gear[tonic].doses"), "1");
    window.node("Tonic: Doses").click_secondary();
    assert_eq!(window.run().click("Drink").value("gear[tonic].doses"), "0");
    assert!(!window.has("Drink: Tonic"));
}

#[test]
fn a_row_without_room_for_its_actions_has_a_button_for_its_menu() {
    let name = ["iii"; 120].join(" ");
    let mut window = Window::playing(json!({"gear": [{"id": "tonic", "name": name, "values": {"doses": 3}}]}));
    assert_eq!(window.click(&format!("Actions of {name}")).click("Drink").value("gear[tonic].doses"), "2");
}

#[test]
fn output_is_shared_by_all_sheets_and_can_be_saved() {
    let mut window = Window::playing(json!({"name": "Ash"}));
    write_character(window.folder.path(), "other.json", json!({"name": "Birch"}));
    window.click("Roll Aim").drop_file("other.json").expect("Rolled Aim").console("get luck").click("Again: Aim");
    window.will_pick("log").click("Save the output to a file").expect("Saved log.txt");
    let text = window.text_of("log.txt");
    let lines: Vec<_> = text.lines().map(|line| line.split_once("  ").unwrap().1).collect();
    assert_eq!(lines, ["Ash: Aim: 1d1+3: [1] = 4", "Birch: › get luck  2", "Ash: Aim: 1d1+3: [1] = 4"]);
    window.click("Clear the output").click("Tab Ash").expect("Nothing rolled yet");
}

#[test]
fn chat_takes_what_actions_say_and_what_is_typed() {
    let mut window = Window::playing(json!({}));
    window.console("do pray").click("Chat (1)").expect("Hear me.").click("Clear the chat").click("Output");
    window.click("Pray").expect("Hear me.");
    window.enter("Chat line", "I hit for [[2d1 + luck]]!").expect("I hit for 4!").expect("Rolled 2d1 + luck");
    window.write("/roll 3d1").press(Key::Enter).expect("Rolled 3d1: 3d1: [1, 1, 1] = 3");
    window.write("[[lcuk]]").press(Key::Enter).expect("Did you mean luck?");
    assert_eq!(window.node("Chat line").value().unwrap(), "[[lcuk]]");
}

#[test]
fn the_change_log_is_dated() {
    let mut window = Window::playing(json!({}));
    let at = window.click("Use Luck").document().changes()[0].at;
    let day = jiff::ZonedDateTime::new(at, jiff::tz::TimeZone::system()).date();
    window.click("Changes").expect(&day.to_string()).expect("Spend luck");
}
