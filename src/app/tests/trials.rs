//! A game master's two first jobs, done as `docs/tutorial.md` tells them.

use super::*;
use crate::bundle::shipped;

#[test]
fn one_house_rule_is_made_shared_and_sent_as_one_file() {
    let mut window = Window::new();
    window.click("Open sample Ilvane Marrowlight").command(Key::N).click("Open sample Brunna Flintmantle");
    let expected = window.value("initiative + wis_mod");
    assert_ne!(window.value("initiative"), expected);
    let other = |window: &Window, formula| window.app().tabs[0].document.state().evaluate(formula).to_string();
    let expected_of_other = other(&window, "initiative + wis_mod");

    window.click("Configure").click("Select Initiative").click("Value formula").press(Key::End);
    window.write(" + wis_m").press(Key::Tab).press(Key::Enter);
    assert_eq!(window.value("initiative"), expected);
    window
        .chord(Modifiers::ALT, Key::Num7)
        .click("Save as house rules…")
        .enter("Name of the new template", "Wise reflexes");
    window.click("Done").click("Apply to other characters…").click("Apply to 1 character");
    assert_eq!(other(&window, "initiative"), expected_of_other);
    window.will_pick("wise").click("Send as one file…");

    let written = |file: &str| window.text_of(&format!("data/templates/wise-reflexes/{file}"));
    let head: Json = serde_json::from_str(&written("template.json")).unwrap();
    let rules: Json = serde_json::from_str(&written("rules.json")).unwrap();
    assert!(shipped::template_ids().any(|id| head["extends"] == id), "{head}");
    assert_eq!(rules, json!({"formulas": {"initiative": "dex_mod + wis_mod"}}));

    let mut player = Window::new();
    fs::copy(window.path("wise.sheetpack"), player.path("wise.sheetpack")).unwrap();
    assert_ne!(player.click("Open sample Brunna Flintmantle").value("initiative"), expected);
    assert_eq!(player.drop_file("wise.sheetpack").click("Install").value("initiative"), expected);
}

#[test]
fn a_new_game_is_designed_played_and_printed() {
    let mut window = Window::new();
    window.click("Design a new game…").enter("Name of the new template", "Lantern Deep");
    window.click("New Container").type_ahead("Scores\n").click("New Number");
    window.type_ahead("Might\n\nGrace\n\nGrit\n\n").type_ahead("Wits\n\nLore\n\nCharm\n");

    window.click("Name (name)").click("New Health bar").type_ahead("Health\n");
    window.click("Max formula").write(" + 2 * ").click("Select Grit").press(Key::Enter);
    window
        .click("New Computed")
        .type_ahead("Guard\n")
        .fill("Value formula", "10 + gra")
        .press(Key::Tab)
        .press(Key::Enter);
    window.click("New Computed").type_ahead("Initiative\n").enter("Value formula", "grace + wits");
    window.enter("Roll formula", "1d20 + self");

    window.click("New List").type_ahead("Gear\n").click("New Number").type_ahead("Weight\n");
    window
        .click("New Dice")
        .type_ahead("Damage\n")
        .click("Initiative (initiative)")
        .click("New Limit")
        .type_ahead("Load\n");
    window.enter("Value formula", "sum(gear.weight)").enter("Max formula", "10 + 5 * might");

    window.chord(Modifiers::ALT, Key::Num4).click("Add entry").type_ahead("Sword\t3\t1d8\nLantern\t2\nShield\t6\n");
    window.press(Key::ArrowUp).enter("Entry new modifier", "guard + 2");

    window.chord(Modifiers::ALT, Key::Num5).click("Attack, with hit and damage");
    window.click("Action for").click("Each row of Gear").enter("Action offered when", "damage");
    window.click("Step 2: Roll 1d20 as to_hit").enter("Step 2 dice", "1d20 + might");
    window.click("Step 3a.1: Roll 1d6 as dealt").enter("Step 3a.1 dice", "damage");
    window.click("Give it a button on the sheet").command(Key::S);
    assert!(!window.document().is_unsaved());

    // A character of the saved template, as a player would make it.
    window.command(Key::W).click("New Lantern Deep character").enter("Name", "Wick Tallowby");
    window.click("Might").type_ahead("3\t2\t2\t1\t0\t1\n");
    window.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::L).type_ahead("sword\nlantern\nshield\n");
    let values = ["health", "guard", "initiative", "load", "load.max"].map(|formula| window.value(formula));
    assert_eq!(values, ["14", "14", "3", "11", "25"]);
    assert_eq!(window.document().file_problems().count(), 0);
    assert!(window.node("Lantern: Attack").accesskit_node().is_disabled());
    window.click("Sword: Attack").type_ahead("1\n").expect("Rolled To hit: 1d20+3").expect("Rolled Damage: 1d8");

    window.click("View/Print").will_pick("wick.pdf").click("Export PDF…");
    let pdf = lopdf::Document::load(window.path("wick.pdf")).unwrap();
    let text: String = pdf.extract_text(&[1]).unwrap().split_whitespace().collect();
    assert_eq!(pdf.get_pages().len(), 1);
    assert!(["WickTallowby", "Sword", "11/25"].iter().all(|words| text.contains(words)), "{text}");
}
