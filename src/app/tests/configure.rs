//! Changing the template from the inspector.

use super::*;

#[test]
fn a_bad_formula_is_explained_and_a_good_one_applied() {
    let mut window = Window::with_hero(json!({}));
    window.configure("guard").expect("Comes to 12; the sheet shows 14");
    window.enter("Value formula", "8 + mihgt").expect("No field named mihgt. Did you mean might?");
    window.enter("Value formula", "guard + 1").expect("A loop: guard → guard");
    assert!(!window.document().is_unsaved());
    assert_eq!(window.press(Key::Escape).node("Value formula").value().unwrap(), "10 + might");

    window.fill("Value formula", "8 * might").expect("Comes to 16; the sheet shows 18");
    assert_eq!(window.value("guard"), "14");
    assert_eq!(window.press(Key::Enter).value("guard"), "18");
    assert_eq!(window.command(Key::Z).value("guard"), "14");
    assert_eq!(window.node("Value formula").value().unwrap(), "10 + might");
}

#[test]
fn saving_writes_the_template_and_keeps_its_comments() {
    let mut window = Window::with_hero(json!({}));
    window.configure("might").expect("Saving writes changes to the template in");
    window.enter("Field default", "lots").expect("is not a number").enter("Field default", "4");
    window.click("Field rounding").click("Down").click("Locked").click("Required");
    window.fill("Field label", "Brawn").command(Key::S);
    let structure = window.text_of("game/structure.json");
    for written in
        ["// The one score.", r#""label": "Brawn""#, r#""round": "down""#, r#""locked": true"#, r#""required": true"#]
    {
        assert!(structure.contains(written), "{structure}");
    }
    assert_eq!(window.saved("hero.json", "guard"), "16");
}

#[test]
fn leaving_a_box_by_clicking_another_field_does_both() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").click("Guard (guard)").fill("Value formula", "might").click("Vigour (vigour)");
    assert_eq!(window.expect("vigour · counter").value("guard"), "4");
    assert_eq!(window.enter("Max formula", "guard * 3").value("vigour.max"), "12");
}

#[test]
fn the_outline_reaches_hidden_fields_and_columns() {
    let mut window = Window::with_hero(json!({"gear": [{"name": "Rope", "values": {"weight": 3}}]}));
    window.click("Configure").click("Secret (secret)").click("Visible");
    assert_eq!(window.value("secret.visible"), "true");
    window
        .click("Expand Gear")
        .click("Bulk (gear.bulk)")
        .fill("Value formula", "weight + 1")
        .expect("Comes to 4 for Rope");
    assert_eq!(window.press(Key::Enter).value("gear[rope].bulk"), "4");
    window.click("Modifiers").expect("Rope: Bulk is 4");
    window.console("remove gear[rope]").expect("This column has no cells yet");
}

#[test]
fn rules_are_added_with_an_id_changed_and_removed() {
    let mut window = Window::with_hero(json!({}));
    window.configure("guard").click("Add a rule").write("High ground").fill("Modifier value", "2");
    window.fill("Modifier when", "might >").click("Add").expect("New rule");
    window.fill("Modifier when", "might > 1").fill("Modifier id", "ward").expect("Another rule has this id");
    window.fill("Modifier id", "").expect("Guard: 14 → 16").click("Add");
    assert_eq!(window.value("guard"), "16");

    window.click("Edit High ground").click("Modifier operation").click("Multiply by").click("Apply").command(Key::S);
    assert_eq!(window.saved("hero.json", "guard"), "28");
    assert!(window.text_of("game/rules.json").contains(r#""id": "high_ground""#));

    assert_eq!(window.click("Remove Ward").value("guard"), "26");
    assert_eq!(window.command(Key::Z).value("guard"), "28");
}

#[test]
fn options_are_added_renamed_and_removed() {
    let mut window = Window::with_hero(json!({"stance": "wary"}));
    window.configure("stance").click("Add option").write("Reckless charge").press(Key::Enter);
    window.click("Option 2: wary").enter("Option 2 label", "Watchful").click("Remove Option 1");
    let state = window.document().state();
    let offers = state.offers(state.program().find("stance").unwrap());
    assert_eq!(offers.iter().map(|offer| &offer.label).collect::<Vec<_>>(), ["Watchful", "Reckless charge"]);
    assert_eq!(window.value("guard"), "18");
}

#[test]
fn every_field_can_be_inspected_with_and_without_a_row() {
    let mut window = Window::with_hero(json!({"calling": "warden", "gear": [{"name": "Rope"}]}));
    let state = window.document().state().clone();
    let columns = state.program().ids().filter(|&field| state.program()[field].list.is_some());
    window.click("Configure");
    for place in state.places().into_iter().chain(columns.map(Into::into)) {
        let tab = window.harness.state_mut().current_mut().unwrap();
        tab.selection = Some(crate::app::selection::Bookmark::new(&state, place));
        assert_eq!(tab.selected(), Some(place));
        window.click("Modifiers").click("Field").expect("Arrange the field");
    }
    assert!(!window.document().is_unsaved());
}
