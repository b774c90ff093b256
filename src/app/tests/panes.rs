//! The modifier tree, choices, the console and the history.

use super::*;

#[test]
fn the_tree_says_what_counts_and_what_stands_behind_it() {
    let mut window = Window::with_hero(json!({"might": 5}));
    window.click("Guard").expect("Guard is 18").expect("15 Base").expect("+3 Ward");
    window.expect("+1 Charm (Does not stack with Ward)");
    assert!(!window.says("+4 Wary") && !window.says("PROPERTIES"));
    window.click("1 not chosen or not gained yet").expect("+4 Wary (Wary is not chosen)");

    window.click("Expand Ward").click("Expand Ward (value)").expect("+1 Focus");
    window.console("set might 3").expect("Guard is 15").expect("+1 Focus (Only when might > 4)");
    window.click("3 Might").expect("Might is 3").expect("3 Entered");
}

#[test]
fn a_modifier_switched_off_and_on_leaves_no_trace() {
    let mut window = Window::with_hero(json!({}));
    let before = window.document().state().content();
    window.click("Guard").click("Switch Ward").expect("Guard is 13").expect("+2 Ward (Switched off)");
    assert!(window.has("+1 Charm"));
    window.click("Switch Ward").expect("Guard is 14");
    assert_eq!(window.document().state().content(), before);
}

#[test]
fn a_player_adds_changes_and_removes_a_modifier() {
    let mut window = Window::with_hero(json!({}));
    window.click("Guard").click("Add a modifier").write("Luck");
    window.enter("Modifier value", "1 + mihgt").expect("Did you mean might?");
    assert!(!window.document().is_unsaved());
    window.fill("Modifier value", "1 + might").expect("Guard: 14 → 17").click("Add").expect("+3 Luck");

    window.click("Switch Luck").expect("Guard is 14").click("Switch Luck");
    window.click("Edit Luck").fill("Modifier type", "magic").expect("Guard: 17 → 15").press(Key::Enter);
    window.expect("+2 Ward (Does not stack with Luck)").click("Remove Luck").expect("Guard is 14");
}

#[test]
fn a_modifier_on_a_row_reads_its_columns_and_goes_with_it() {
    let mut window = Window::with_hero(json!({"gear": [{"name": "Pavise", "values": {"weight": 3}}]}));
    window.harness.get_by_value("6").click();
    window.run().click("Add a modifier to this row").fill("Modifier target", "guard").enter("Modifier value", "weight");
    assert_eq!(window.value("guard"), "17");
    assert_eq!(window.console("remove gear[pavise]").expect("Select a field").value("guard"), "14");
    window.command(Key::Z).expect("YOUR MODIFIERS ON PAVISE");
}

#[test]
fn a_counter_shows_its_maximum_and_an_override_can_be_cleared() {
    let mut window = Window::with_hero(json!({}));
    window.click("Vigour").expect("10 Max").expect("2 Might");
    window.console("set guard 30").click("Guard").expect("+2 Ward (The value is set by hand)");
    window.click("Clear the override").expect("Guard is 14");
}

#[test]
fn choices_are_counted_until_they_are_made() {
    let mut window = Window::with_hero(json!({"calling": "warden"}));
    assert_eq!(window.click("Choices (1)").click("Gift: Brawn").value("might"), "3");
    assert!(window.has("Choices"));
    assert_eq!(window.click("Gift: Wit").value("might"), "2");
    window.click("Gift: Wit").expect("Choices (1)");
}

#[test]
fn undo_and_redo_say_what_they_do() {
    let mut window = Window::with_hero(json!({"name": "Ash"}));
    window.enter("Might", "5").menu("Edit", "Undo Might: 2 → 5").expect("Undone: Might: 2 → 5");
    assert!(window.value("guard") == "14" && !window.says("unsaved"));
    assert_eq!(window.menu("Edit", "Redo Might: 2 → 5").value("guard"), "18");
    assert_eq!(window.command(Key::Z).value("might"), "2");
    assert_eq!(window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z).value("might"), "5");

    // While text is being typed, the keys are the text's.
    assert_eq!(window.command(Key::L).write("get").command(Key::Z).value("might"), "5");
    window.click("Changes").expect("Redo: Might: 2 → 5");
}

#[test]
fn an_enforced_limit_can_be_passed_on_purpose() {
    let mut window = Window::with_hero(json!({}));
    window.enter("Might", "12").expect("Load would come to 12, and the limit is 9").click("Leave it as it was");
    assert_eq!(window.value("might"), "2");
    assert_eq!(window.enter("Might", "12").click("Do it anyway").value("might"), "12");
}

#[test]
fn the_console_answers_and_remembers() {
    let mut window = Window::with_hero(json!({}));
    window.console("get guard * 100").expect("1400").console("get gaurd").expect("Did you mean guard?");
    window.console("roll 2d1kh1 + might").expect("Rolled 2d1kh1 + might: 2d1kh1+2: [(1), 1] = 3");
    window.write("set").press(Key::ArrowUp).press(Key::ArrowUp);
    assert_eq!(window.node("Console line").value().unwrap(), "get gaurd");
    window.press(Key::ArrowDown).press(Key::ArrowDown).write(" might 4").press(Key::Enter).expect("Might: 2 → 4");
    assert!(!window.click("Clear the output").says("1400"));
}

#[test]
fn problems_come_and_go_with_their_cause() {
    let mut window = Window::with_hero(json!({}));
    window.configure("guard").enter("Value formula", "6 / might").configure("might").console("set might 0");
    window.click("Problems (1)").click("Go to Guard").expect("guard · computed");
    assert!(window.console("set might 1").has("Problems"));
}
