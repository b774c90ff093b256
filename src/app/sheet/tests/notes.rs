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

#[test]
fn a_closed_row_is_marked_for_a_cell_that_it_hides() {
    let folder = tempfile::tempdir().unwrap();
    let why = json!({"id": "why", "kind": "text", "required": true});
    let structure = json!({"fields": [{"id": "debts", "kind": "list", "columns": [why]}]});
    std::fs::write(folder.path().join("structure.json"), structure.to_string()).unwrap();
    std::fs::write(
        folder.path().join("template.json"),
        json!({"format": 1, "id": "debts", "name": "Debts"}).to_string(),
    )
    .unwrap();
    let mut sheet = Sheet::showing(Document::open(folder.path()).unwrap(), 700.0);
    assert!(sheet.click("Add to Debts").write("Odo").press(Key::Enter).says("Problem with Odo: Why"));
    sheet.click("Details of Odo").click("Odo: Why").write("A loan").chord(Modifiers::COMMAND, Key::Enter);
    assert!(!sheet.says("Problem with"));
}
