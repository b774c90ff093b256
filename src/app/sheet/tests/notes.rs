//! Notes and complaints, as they are marked on the sheet.

use super::{lists::packed, *};

#[test]
fn a_note_is_written_by_keys_and_removed_from_its_mark() {
    let mut sheet = Sheet::new(json!({}));
    sheet.focus("Might").chord(Modifiers::SHIFT, Key::F2).write("Rolled").press(Key::Escape);
    assert_eq!(sheet.state().note(sheet.place("might")), Some("Rolled"));
    assert!(sheet.hover("Might").says("Your note: Rolled"));
    sheet.click("Note on Might: Rolled").click("Remove note");
    assert_eq!(sheet.state().note(sheet.place("might")), None);
}

#[test]
fn a_cell_and_its_row_have_a_note_each() {
    let mut sheet = packed();
    sheet.menu("Rope: Qty", "Add note…").write("Coils").click("Done");
    sheet.menu("Rope: Qty", "Add row note…").write("Borrowed").click("Might");
    assert!(sheet.has("Note on Rope: Qty: Coils") && sheet.has("Note on Rope: Borrowed"));
}

#[test]
fn a_tracker_is_marked_while_it_is_over() {
    let mut sheet = packed();
    assert!(!sheet.says("Problem with"));
    assert!(sheet.enter("Rope: Qty", "30").says("Problem with Load"));
    assert!(!sheet.enter("Rope: Qty", "1").says("Problem with"));
}
