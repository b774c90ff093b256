//! The Resource Library, prerequisites, complaints and auto-fill, on a small template of their own.

use super::*;

const STRUCTURE: &str = r#"{"fields": [
  {"id": "name", "type": "text", "required": true},
  {"id": "might", "default": 2},
  {"id": "coins", "default": 20},
  {"id": "calling", "kind": "package"},
  {"id": "stance", "kind": "option", "options": ["calm", {"id": "fierce", "requires": [{"when": "might >= 5", "reason": "Might 5"}]}]},
  {"id": "load", "kind": "tracker", "visible": false},
  {"id": "gear", "kind": "list", "columns": [{"id": "weight"}, {"id": "cost"}]},
  {"id": "charms", "kind": "list", "columns": [{"id": "power"}]}
]}"#;

const RULES: &str = r#"{"formulas": {
  "load": "sum(gear.weight)", "load.max": "10", "coins.problem": "if(coins < 0, 'In debt')"
}}"#;

const BEHAVIOUR: &str = r#"{
  "actions": [{"id": "buy", "label": "Buy", "for": "gear", "on": [{"take": "gear"}], "steps": [{"change": "coins", "by": "-cost"}]}],
  "autofill": [{"id": "name", "fill": "name", "among": ["Ash"]}, {"id": "coins", "fill": "coins", "value": "1d1000 * 1000 + 1d1000"}]
}"#;

const EXTRA: &str = r#"{"rows": {"gear": [{"name": "Lantern", "values": {"weight": 2}}]}}"#;

fn library() -> Json {
    let strong = json!([{"when": "might >= 5", "reason": "Might 5"}]);
    let charms: Vec<_> =
        (1..=600).map(|power| json!({"name": format!("Charm {power}"), "values": {"power": power}})).collect();
    let runes: Vec<_> = (1..=40).map(|number| format!("rune_{number}")).collect();
    json!({
        "packages": [
            {"id": "scribe", "for": "calling", "choices": [{"id": "rune", "options": runes}]},
            {"id": "titan", "for": "calling", "requires": strong,
             "choices": [{"id": "gift", "options": ["wit", {"id": "wrath", "requires": strong}]}]}
        ],
        "rows": {"charms": charms, "gear": [
            {"name": "Maul", "values": {"weight": 12}, "requires": strong},
            {"name": "Rope", "values": {"weight": 3, "cost": 4}},
            {"name": "Girdle", "values": {"cost": 9}, "modifiers": [{"target": "might", "value": 3}]}
        ]}
    })
}

fn window(values: Json) -> Window {
    Window::start(|folder| {
        let library = library().to_string();
        for (file, text) in [
            ("game/structure.json", STRUCTURE),
            ("game/rules.json", RULES),
            ("game/behaviour.json", BEHAVIOUR),
            ("game/libraries/callings.json", &library),
            ("extra.json", EXTRA),
        ] {
            fs::write(folder.join(file), text).unwrap();
        }
        Some(write_character(folder, "hero.json", values))
    })
}

impl Window {
    fn browse(&mut self, words: &str) -> &mut Self {
        self.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::L).write(words)
    }
}

#[test]
fn entries_are_found_and_added_from_the_keyboard() {
    let mut window = window(json!({}));
    window.browse("rope").expect("1 entry").expect("Weight 3 · Cost 4").press(Key::Enter);
    assert_eq!(window.value("sum(gear.weight)"), "3");

    // The words are left selected, and a modifier is searched like a value.
    window.write("might").expect("Girdle for Gear").expect("Might +3").press(Key::Enter);
    assert_eq!(window.value("might"), "5");

    window.write("charm 4").press(Key::ArrowDown).press(Key::ArrowDown).press(Key::ArrowUp).press(Key::Enter);
    assert_eq!(window.value("sum(charms.power)"), "40");
    window.write("wand").expect("Nothing matches").press(Key::Enter).press(Key::Escape).expect("605 entries");
    assert_eq!(window.value("count(gear) + count(charms)"), "3");
}

#[test]
fn a_long_library_draws_only_what_is_in_view() {
    let mut window = window(json!({}));
    window.browse("charm").expect("600 entries");
    assert!(window.has("Charm 1 for Charms") && !window.has("Charm 100 for Charms"));
    for _ in 0..17 {
        window.press(Key::PageDown);
    }
    assert!(window.has("Charm 100 for Charms") && !window.has("Charm 1 for Charms"));
}

#[test]
fn the_library_follows_the_selection_and_can_be_turned() {
    let mut window = window(json!({}));
    window.click("Library").click("Calling").press(Key::Escape).expect("2 entries").click("Choose Scribe");
    assert_eq!(window.value("calling"), "scribe");

    window.click("Library for").click("Show Gear").expect("3 entries").write("charm").expect("Nothing matches");
    window.click("Search all libraries").expect("600 entries").click("Add Charm 2");
    assert_eq!(window.value("sum(charms.power)"), "2");
}

#[test]
fn an_entry_is_bought_or_just_added() {
    let mut window = window(json!({}));
    window.browse("rope").click("Buy").chord(Modifiers::SHIFT, Key::Enter).click("Add");
    assert_eq!([window.value("coins"), window.value("count(gear)")], ["12", "3"]);
    window.command(Key::Z).command(Key::Z);
    assert_eq!([window.value("coins"), window.value("count(gear)")], ["16", "1"]);
}

#[test]
fn unmet_prerequisites_are_explained_and_forbid_nothing() {
    let mut window = window(json!({"name": "Ash"}));
    window.browse("maul").expect("Maul for Gear. Requires Might 5").expect("Not met: Might 5");
    window.click("Hide what is not met").expect("All that match lack a prerequisite").click("Hide what is not met");
    assert_eq!(window.click("Add").value("count(gear)"), "1");
    window.console("set might 5").expect("Met: Might 5");
    assert!(window.has("Maul for Gear"));
}

#[test]
fn what_is_met_comes_first_among_equal_matches() {
    let mut window = window(json!({}));
    assert_eq!(window.browse("weight").press(Key::Enter).value("load"), "3");
    assert_eq!(window.click("Add to Gear").press(Key::ArrowDown).press(Key::Enter).value("load"), "6");
}

#[test]
fn pickers_and_choices_say_what_is_lacking() {
    let mut window = window(json!({}));
    assert_eq!(window.click("Stance").click("Fierce. Requires Might 5").value("stance"), "fierce");
    assert_eq!(window.click("Calling").click("Titan. Requires Might 5").value("calling"), "titan");
    assert_eq!(window.click("Add to Gear").click("Maul. Requires Might 5").value("count(gear)"), "1");
    assert!(window.click("Choices (1)").click("Gift: Wrath. Requires Might 5").has("Choices"));
}

#[test]
fn complaints_lead_to_their_fields() {
    let mut window = window(json!({"coins": -1, "calling": "scribe", "gear": [{"entry": "maul"}]}));
    window.click("Problems (4)").expect("Name: Required").expect("Gear: Maul requires Might 5");
    window.click("Library").click("Load: 12 is over the limit of 10").expect("Load is 12");
    window.click("Coins: In debt").expect("Coins is -1").enter("Coins", "0").expect("Problems (3)");
    window.click("Choices: 1 still to make").expect("Scribe · 0 of 1 chosen");
}

#[test]
fn blank_packages_and_long_choices_are_quick_to_fill() {
    let mut window = window(json!({}));
    window.click("Choices").click("Browse Calling").write("scr").press(Key::Enter);
    window.click("Choices (1)").expect("24 of 40 shown").enter("Search Rune", "37");
    assert!(window.has("Choices") && window.has("Rune: Rune 37") && !window.has("Rune: Rune 1"));
    window.expect("TO CHOOSE").click("Modifiers").click("Choices").expect("CHOSEN");
}

#[test]
fn a_library_file_is_loaded_kept_and_removed() {
    let mut window = window(json!({}));
    window.will_pick("extra.json").menu("Sheet", "Load a library file…").expect("Loaded the library extra");
    window.browse("lantern").press(Key::Enter).command(Key::S);
    assert_eq!(window.saved("hero.json", "sum(gear.weight)"), "2");

    window.click("Remove the library extra").expect("Nothing matches");
    assert_eq!(window.value("sum(gear.weight)"), "2");
    window.command(Key::Z).expect("Lantern for Gear").drop_file("extra.json").expect("Replaced the library extra");
    assert_eq!(window.app().tabs.len(), 1);
}

#[test]
fn a_library_that_does_not_fit_says_why() {
    let mut window = window(json!({}));
    fs::write(window.path("other.json"), r#"{"rows": {"ships": [{"name": "Sloop"}]}}"#).unwrap();
    window.drop_file("other.json").expect("other.json cannot be loaded").expect("not for Game").click("OK");
    assert!(!window.document().is_unsaved());

    fs::write(window.path("odd.json"), r#"{"rows": {"gear": [{"name": "Oar", "values": {"wieght": 1}}]}}"#).unwrap();
    window.drop_file("odd.json").expect("odd.json was loaded, with flaws").click("OK").expect("1 problem");
    window.command(Key::N).drop_file("extra.json").expect("extra.json is a library");
}

#[test]
fn a_row_shows_what_was_changed_and_can_be_reset() {
    let rope =
        json!({"entry": "rope", "values": {"weight": 7, "cost": 1}, "modifiers": [{"target": "might", "value": 1}]});
    let mut window = window(json!({"gear": [rope]}));
    window.click("Rope: Weight").press(Key::Escape).expect("From the library: Rope").expect("Weight: 3 → 7");
    window.expect("1 modifier of your own").click("Reset Cost");
    assert_eq!([window.value("sum(gear.cost)"), window.value("load")], ["4", "7"]);

    window.click("Reset to the entry").expect("Unchanged.");
    assert_eq!([window.value("load"), window.value("might")], ["3", "2"]);
    assert_eq!(window.menu("Edit", "Undo Reset Rope to its entry").value("load + might"), "10");
}

#[test]
fn auto_fill_is_previewed_rolled_again_and_undone_at_once() {
    let mut window = window(json!({"might": 3}));
    let before = window.document().state().content();
    window.menu("Sheet", "Fill the blanks at random…").expect("Fill 5 blanks at random?").expect("Ash");
    let first = window.names();
    assert_ne!(window.click("Roll again").names(), first);
    assert_eq!(window.click("Cancel").document().state().content(), before);

    let shown = window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::R).names();
    window.press(Key::Enter).expect("Filled 5 blanks");
    assert!(shown.contains(&window.value("coins")));
    assert_eq!(["name", "might", "calling", "stance"].map(|id| window.value(id)), ["Ash", "3", "scribe", "calm"]);

    window.menu("Sheet", "Fill the blanks at random…").expect("There is nothing to fill").click("OK");
    assert_eq!(window.menu("Edit", "Undo Auto-fill").document().state().content(), before);
}

#[test]
fn a_preview_is_not_applied_to_a_sheet_that_has_changed() {
    let mut window = window(json!({}));
    window.menu("Sheet", "Fill the blanks at random…").drop_file("extra.json").click("Apply");
    assert_eq!(window.value("name"), "");
    assert_eq!(window.click("Apply").value("name"), "Ash");
}

#[test]
fn a_random_character_starts_from_a_template() {
    let mut window = Window::new();
    window.click("New random Fifth Edition (SRD 5.1) character").click("Apply");
    assert_ne!(window.value("class"), "");
}

#[test]
fn of_two_namesakes_that_of_the_list_last_added_to_is_taken() {
    let mut window = window(json!({}));
    fs::write(window.path("twins.json"), r#"{"rows": {"gear": [{"name": "Eye"}], "charms": [{"name": "Eye"}]}}"#)
        .unwrap();
    window.drop_file("twins.json").browse("charm 7").press(Key::Enter).write("eye").press(Key::Enter);
    assert_eq!([window.value("count(charms)"), window.value("count(gear)")], ["2", "0"]);
}
