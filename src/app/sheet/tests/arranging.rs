//! Sorting, configurations, folding and the clipboard.

use egui::OutputCommand;

use super::{
    lists::{gear, packed},
    *,
};

/// Sends a clipboard key, and returns what it put on the clipboard.
fn clipped(sheet: &mut Sheet, event: Event) -> String {
    sheet.0.event(event);
    sheet.0.step();
    let text = sheet.0.output().platform_output.commands.iter().find_map(|command| match command {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    sheet.run();
    text.unwrap()
}

#[test]
fn a_heading_sorts_up_and_then_down_and_the_menu_either_way() {
    let mut sheet = packed();
    assert_eq!(gear(sheet.click("Sort Gear by Name")), "Buckler Rope Sack");
    assert_eq!(gear(sheet.click("Sort Gear by Name")), "Sack Rope Buckler");
    sheet.focus("Add to Gear").chord(Modifiers::SHIFT, Key::F10).pick("Sort by…").pick("Name, ascending");
    assert_eq!(gear(&sheet), "Buckler Rope Sack");
}

#[test]
fn a_configuration_is_saved_applied_and_deleted() {
    let mut sheet = packed();
    sheet.menu("Add to Gear", "Configurations…").write("Travel").press(Key::Enter);
    sheet.click("Sort Gear by Name").click("Buckler: active");
    sheet.menu("Add to Gear", "Configurations…").pick("Travel");
    assert_eq!((gear(&sheet), sheet.value("guard")), ("Sack Rope Buckler".into(), "11".into()));
    sheet.menu("Add to Gear", "Configurations…").pick("Delete one…").pick("Delete “Travel”");
    assert_eq!(sheet.state().configurations(sheet.place("gear").field).count(), 0);
}

#[test]
fn a_folded_row_hides_its_rows_until_one_is_selected() {
    let mut sheet = packed();
    assert!(!sheet.has("Rows inside Sack"));
    sheet.menu("Rope: Name", "Move into Sack").click("Rows inside Sack");
    assert!(!sheet.has("Rope: Name") && sheet.has("Buckler: Name"));
    let rope = sheet.place("gear[rope].qty");
    assert!(sheet.with(|shell| shell.selected = Some(rope)).has("Rope: Name"));
}

#[test]
fn rows_are_copied_and_cut_to_another_character() {
    let (mut from, mut to) = (packed(), Sheet::new(json!({})));
    let rope = clipped(from.focus("Rope: active"), Event::Copy);
    let buckler = clipped(from.focus("Buckler: active"), Event::Cut);
    assert_eq!(gear(&from), "Sack Rope");
    to.focus("Add to Gear").0.event(Event::Paste(rope));
    // Rows are rows even in a box that is being typed in.
    to.run().click("Rope: Qty").0.event(Event::Paste(buckler));
    assert_eq!((gear(to.run()), to.value("guard")), ("Rope Buckler".into(), "11".into()));
}

#[test]
fn pasting_what_is_no_row_says_so_except_in_a_box() {
    let mut sheet = packed();
    assert!(sheet.menu("Add to Gear", "Paste rows").says("holds no rows"));
    sheet.click("Rope: Qty").0.event(Event::Paste("4".into()));
    assert_eq!(sheet.run().press(Key::Enter).value("gear[rope].qty"), "4");
}

#[test]
fn as_forms_every_row_shows_every_column() {
    let mut sheet = packed();
    sheet.menu("Add to Gear", "Switch between table and forms");
    assert!(sheet.has("Rope: Note") && sheet.has("Sack: Note") && !sheet.has("Sort Gear by Qty"));
    assert_eq!(sheet.enter("Rope: Qty", "3").value("load"), "17");
    assert!(!sheet.menu("Add to Gear", "Switch between table and forms").has("Rope: Note"));
}
