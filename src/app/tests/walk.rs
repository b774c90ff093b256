//! The main job, from the start page to a PDF, on what is shipped.

use super::*;

#[test]
fn a_player_opens_edits_rolls_saves_and_prints() {
    let mut window = Window::new();
    window.click("Open sample Brunna Flintmantle").expect("Tab Brunna Flintmantle");

    // The number, those that follow from it, and the tree that explains them.
    window.enter("Dexterity", "18").expect("Dexterity is 18").expect("Tab Brunna Flintmantle, unsaved");
    assert_eq!(window.node("Initiative").value().unwrap(), "+4");
    window.click("Armor class").expect("Armor class is 19").expect("14 Base").expect("+4 Dexterity modifier");
    window.expect("+6 Chain mail").expect("-4 Heavy armor ignores Dexterity");
    window.click("Switch Shield").expect("Armor class is 17").expect("+2 Shield (Switched off)");
    window.click("Expand Dexterity modifier").click("18 Dexterity").expect("Dexterity is 18");

    window.click("Roll Initiative");
    let rolled = window.names().into_iter().find_map(|name| {
        let (die, total) = name.strip_prefix("Rolled Initiative: 1d20+4: [")?.split_once("] = ")?;
        Some((die.parse::<i64>().unwrap(), total.parse::<i64>().unwrap()))
    });
    let (die, total) = rolled.unwrap_or_else(|| panic!("no roll in {:#?}", window.names()));
    assert!((1..=20).contains(&die) && total == die + 4);

    window.will_pick("brunna").menu("File", "Save").expect("Saved brunna.sheet");
    assert_eq!(window.last_wanted(), Wanted::NewFile("Brunna Flintmantle.sheet".into()));
    assert!(!window.says("unsaved"));
    assert_eq!([window.saved("brunna.sheet", "dex"), window.saved("brunna.sheet", "ac")], ["18", "17"]);

    window.click("View/Print").click("A4").will_pick("brunna.pdf").click("Export PDF…").expect("Exported brunna.pdf");
    let pdf = lopdf::Document::load(window.path("brunna.pdf")).unwrap();
    let page = pdf.get_dictionary(pdf.get_pages()[&1]).unwrap();
    let width = page.get(b"MediaBox").unwrap().as_array().unwrap()[2].as_float().unwrap();
    assert_eq!(width.round(), 595.0);
    let text: String = pdf.extract_text(&[1]).unwrap().split_whitespace().collect();
    assert!(text.contains("BrunnaFlintmantle"), "{text}");
}

#[test]
fn a_house_rule_on_a_shipped_template_stays_with_its_character() {
    let mut window = Window::new();
    window.click("New Fifth Edition (SRD 5.1) character").configure("ac").expect("this character's house rules");
    window.enter("Value formula", "12 + dex_mod").will_pick("ruled.json").command(Key::S);
    assert_eq!(window.saved("ruled.json", "ac"), "12");

    window.command(Key::N).click("New Fifth Edition (SRD 5.1) character");
    assert_eq!(window.value("ac"), "10");
}
