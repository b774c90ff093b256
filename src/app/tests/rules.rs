//! The rules desk, and the help in formula boxes.

use egui::OutputCommand;

use super::*;

const WARD: &str = r#"Rule: Ward: guard + 2 as magic named "Ward" id ward"#;
const CHARM: &str = r#"Rule: Charm: guard + 1 as magic named "Charm" id charm"#;
const WARY: &str = "Stance: Wary: guard + 4";

fn desk(values: Json) -> Window {
    let mut window = Window::with_hero(values);
    window.chord(Modifiers::ALT, Key::Num2);
    window
}

impl Window {
    fn rule_rows(&self) -> Vec<String> {
        self.harness.query_all_by_role(Role::Row).filter_map(|row| row.accesskit_node().label()).collect()
    }

    fn typed_in(&self, name: &str) -> String {
        self.node(name).value().unwrap()
    }

    fn copied(&mut self) -> String {
        self.harness.input_mut().events.push(Event::Copy);
        self.harness.step();
        let commands = &self.harness.output().platform_output.commands;
        let text = |command: &_| if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None };
        commands.iter().find_map(text).expect("nothing was copied")
    }
}

#[test]
fn the_table_lists_every_owner_with_its_state_and_can_be_narrowed() {
    let mut window = desk(json!({"calling": "warden"}));
    window.expect("does not stack with Ward").expect("only when might > 4").expect("Formula: guard is 10 + might");
    assert!(!window.has(WARY));
    window.click("This character").expect(WARY).expect("Gift: Brawn: might + 1");
    assert_eq!(window.fill("Search the rules", "MAGIC guard").rule_rows(), [WARD, CHARM]);
    assert_eq!(window.click("Sort by value").rule_rows(), [CHARM, WARD]);
    assert_eq!(window.click("Sort by value").rule_rows(), [WARD, CHARM]);

    window.click("Sort by value").fill("Search the rules", "").configure("guard").chord(Modifiers::ALT, Key::Num2);
    assert_eq!(window.rule_rows(), ["Formula: guard is 10 + might", WARD, CHARM, WARY]);
    window.click("Selected field").expect("Formula: load is might");
}

#[test]
fn the_selected_fields_formula_is_at_hand_and_names_are_completed() {
    let mut window = Window::with_hero(json!({}));
    window.configure("guard").chord(Modifiers::ALT, Key::Num2).click("Formula text").write(" + sec");
    window.expect("Complete secret: Secret 7").press(Key::Tab).expect("Guard: 14 → 21");
    assert_eq!(window.press(Key::Enter).value("guard"), "21");

    window.write(" + sum(gear, w").expect("sum(list, value, filter, default)").expect("Complete weight");
    assert!(!window.press(Key::Escape).says("Complete weight"));
    window.write("e").click("Complete weight: Weight").write(") + vigour.m").press(Key::ArrowDown).press(Key::ArrowUp);
    assert_eq!(
        window.press(Key::Enter).typed_in("Formula text"),
        "10 + might + secret + sum(gear, weight) + vigour.max"
    );
    assert_eq!(window.command(Key::S).saved("hero.json", "guard"), "31");
}

#[test]
fn clicking_a_field_gives_its_name_to_a_formula_that_waits_for_one() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").click("Guard (guard)").fill("Value formula", "").click("Secret (secret)");
    window.write(" * ").click("Might (might)");
    assert_eq!(window.typed_in("Value formula"), "secret * might");
    assert!(!window.document().is_unsaved());
    assert_eq!(window.press(Key::Enter).value("guard"), "16");
}

#[test]
fn the_form_changes_and_adds_whoever_the_owner_is() {
    let mut window = desk(json!({"stance": "wary", "gear": [{"name": "Rope", "values": {"weight": 3}}]}));
    window.click(WARY).enter("Modifier value", "mihgt").expect("Did you mean might?");
    assert_eq!(window.fill("Modifier value", "might").click(WARD).value("guard"), "16");
    assert_eq!(window.click("Modifier operation").click("Multiply by").value("guard"), "30");

    window.click("Owner").write("rope").press(Key::Enter).expect("This owner has no modifiers");
    window.click("New modifier").write("load").enter("Modifier value", "weight").expect("Rope: load + weight");
    assert_eq!(window.value("load"), "5");
    window.click("New formula").write("guard").fill("Formula text", "1").expect("has a formula already");
    assert_eq!(window.enter("Formula for", "vigour.min").value("vigour.min"), "1");
}

#[test]
fn a_target_is_offered_fields_and_only_a_formula_functions() {
    let mut window = desk(json!({}));
    window.click(WARD).fill("Modifier target", "mi").expect("Complete might");
    assert!(!window.says("Complete min("));
    window.fill("Modifier target", "=mi").expect("Complete min(");
}

#[test]
fn a_list_closes_once_tab_has_left_it() {
    let mut window = desk(json!({}));
    window.click(WARD).node("Modifier operation").focus();
    window.run().press(Key::Enter).expect("Multiply by");
    assert!(!window.chord(Modifiers::SHIFT, Key::Tab).says("Multiply by"));
}

#[test]
fn lines_are_copied_pasted_duplicated_and_deleted_in_single_steps() {
    let mut window = desk(json!({"stance": "wary"}));
    let lines = window.click(WARD).chord(Modifiers::SHIFT, Key::ArrowDown).expect("2 lines selected").copied();
    assert_eq!(lines.lines().count(), 2);
    window.click(WARY).paste_text("might + 1\nguard ? 2").expect("Nothing was pasted. Line 2: An operator must follow");
    window.paste_text(&lines).expect("Stance: Wary: Ward: guard + 2 as magic").expect("2 lines selected");
    assert!(!window.command(Key::Z).says("Wary: Ward"));

    window.click(WARD).command(Key::D).expect("id ward_2");
    window.click("Owner").write("this char").press(Key::Enter).click("New modifier").write("might");
    window.enter("Modifier value", "1").click("Owner").click("Show All owners");
    window.click(WARD).command(Key::A).press(Key::Delete).expect("No rules yet");
    assert_eq!(window.command(Key::Z).value("guard"), "19");
}

#[test]
fn reset_rules_switches_everything_on_in_one_step() {
    let mut window = desk(json!({"stance": "wary"}));
    window.console("set #ward.active false").click("Switch Rule: Charm on guard").click(WARY).press(Key::Space);
    assert_eq!(window.value("guard"), "12");
    assert_eq!(window.click("Reset rules").value("guard"), "18");
    assert_eq!(window.command(Key::Z).value("guard"), "12");
}

#[test]
fn lines_of_text_are_checked_and_applied_where_they_stand() {
    let mut window = desk(json!({}));
    window.click("Text").enter("Rules line 1", "guard + 5 when mihgt").expect("Did you mean might?");
    assert_eq!(window.enter("Rules line 1", "guard + 5 when might id ward").value("guard"), "18");
    window.enter("Rules line 2", "guard + 1 id ward").expect("Another rule has this id").press(Key::Escape);
    assert_eq!(window.enter("Formulas line 1", "guard is might").value("guard"), "8");
    assert_eq!(window.enter("New line", "guard at least 20").value("guard"), "20");
    assert_eq!(window.typed_in("Rules line 4"), "guard at least 20 id guard_rule");
    assert_eq!(window.enter("Rules line 4", "").value("guard"), "8");
}

#[test]
fn a_problem_leads_to_the_box_at_fault() {
    let mut window = Window::start(|folder| {
        let library = LIBRARY.replace(r#""value": 1"#, r#""value": 1, "when": "gaurd""#);
        fs::write(folder.join("game/libraries/callings.json"), library).unwrap();
        Some(write_character(folder, "hero.json", json!({})))
    });
    window.click("Mend problem 1 in Rules").expect("Gift: Brawn");
    window.command(Key::A).write("secret").press(Key::Enter);
    assert_eq!(window.document().file_problems().count(), 0);
}

#[test]
fn saving_takes_a_line_that_has_not_been_entered() {
    let mut window = desk(json!({}));
    window.click("Text").fill("Formulas line 1", "guard is might").command(Key::S);
    assert_eq!(window.saved("hero.json", "guard"), "4");
    window.click("Owner").write("this char").press(Key::Enter).fill("New line", "guard + 3").command(Key::S);
    assert_eq!(window.saved("hero.json", "guard"), "7");
    assert_eq!(window.press(Key::Enter).value("guard"), "7");
}

/// Where the first problem of a template with this file leads.
fn mend(file: &str, text: &str, desk: &str) -> Window {
    let mut window = Window::start(|folder| {
        fs::create_dir(folder.join("game/layouts")).unwrap();
        fs::write(folder.join("game").join(file), text).unwrap();
        Some(write_character(folder, "hero.json", json!({})))
    });
    let problems = window.names().into_iter().find(|name| name.starts_with("Problems (")).unwrap();
    window.click(&problems).click(&format!("Mend problem 1 in {desk}"));
    window
}

#[test]
fn a_problem_opens_what_hides_its_box_at_any_desk() {
    let alias =
        STRUCTURE.replace(r#""default": 7}"#, r#""default": 7}, {"id": "twin", "kind": "alias", "of": "nope"}"#);
    let entries = r#"{"rows": {"gear": [{"name": "Pole"}, {"name": "Rope", "requires": [{"when": "nope"}]}]}}"#;
    let layout = r#"{"children": ["name", {"field": "guard", "when": "nope"}]}"#;
    for (file, text, desk) in [
        ("structure.json", &*alias, "Fields & layout"),
        ("libraries/gear.json", entries, "Libraries"),
        ("layouts/sheet.json", layout, "Fields & layout"),
    ] {
        let mut window = mend(file, text, desk);
        window.command(Key::A).write("secret").press(Key::Enter).command(Key::S);
        assert_eq!(window.text_of(&format!("game/{file}")), text.replace("nope", "secret"));
    }
}

#[test]
fn a_fault_in_a_code_or_in_a_layout_as_a_whole_leads_to_its_form() {
    mend("rules.json", r#"{"codes": [{"id": "h", "code": "h", "value": "nope"}]}"#, "Tables").expect("Text codes");
    let mut window = mend("layouts/sheet.json", r#"{"omit": ["nope"], "children": ["name"]}"#, "Fields & layout");
    assert!(window.expect("Left out").menu("Add to the layout", "Add a fixed page").document().is_unsaved());
}
