//! Adding, changing, moving and removing rows.

use super::*;

pub(super) fn packed() -> Sheet {
    Sheet::new(json!({"gear": [{"name": "Sack"}, {"entry": "rope"}, {"entry": "buckler"}]}))
}

/// The rows of the gear list, each after a `>` for every row that it is in.
pub(super) fn gear(sheet: &Sheet) -> String {
    let (state, list) = (sheet.state(), sheet.place("gear").field);
    let row = |row| ">".repeat(state.row(row).depth) + &state.label(Place::in_row(list, row));
    state.rows(list).into_iter().map(row).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_library_is_searched_by_keyboard() {
    let mut sheet = Sheet::new(json!({}));
    sheet.focus("Add to Gear").press(Key::Enter).write("SHI tow");
    assert!(sheet.has("Tower shield") && !sheet.has("Rope"));
    assert_eq!(sheet.press(Key::Enter).value("guard"), "13");
    sheet.press(Key::Enter).write("Lamp").press(Key::Enter).press(Key::Enter).press(Key::Escape);
    assert_eq!(gear(&sheet), "Tower shield Lamp");
    assert!(sheet.node("Add to Gear").is_focused());
}

#[test]
fn a_blank_row_waits_for_its_name() {
    let mut sheet = Sheet::new(json!({}));
    sheet.click("Add to Friends").write("Odo").press(Key::Enter);
    assert_eq!(sheet.value("friends.name"), "Odo");
    sheet.click("Add to Gear").pick("Blank row").write("Tent").press(Key::Tab).write("2").press(Key::Enter);
    assert_eq!((gear(&sheet), sheet.value("gear.qty")), ("Tent".into(), "2".into()));
}

#[test]
fn another_sheet_is_linked_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("odo.json");
    Sheet::new(json!({"might": 7})).0.into_state().document.save(&path).unwrap();
    let mut sheet = Sheet::new(json!({}));
    sheet.click("Add to Party").write(path.to_str().unwrap()).press(Key::Enter);
    assert_eq!(sheet.value("party.their_might"), "7");
}

#[test]
fn cells_are_edited_in_the_table_and_under_it() {
    let mut sheet = packed();
    assert_eq!(sheet.enter("Rope: Qty", "3").value("load"), "17");
    assert!(!sheet.has("Rope: Note"));
    sheet.click("Details of Rope").click("Rope: Note").write("Frayed").chord(Modifiers::COMMAND, Key::Enter);
    assert_eq!(sheet.value("gear[rope].note"), "Frayed");
}

#[test]
fn a_row_is_switched_off_and_removed() {
    let mut sheet = packed();
    assert_eq!(sheet.click("Buckler: active").value("guard"), "10");
    assert_eq!(sheet.click("Buckler: active").value("guard"), "11");
    sheet.click("Remove Buckler").focus("Remove Sack").press(Key::Enter);
    assert_eq!(gear(&sheet), "Rope");
    assert!(sheet.node("Add to Gear").is_focused());
}

#[test]
fn rows_move_by_menu_and_by_keys() {
    let mut sheet = packed();
    assert_eq!(gear(sheet.menu("Rope: Name", "Move into Sack")), "Sack >Rope Buckler");
    sheet.focus("Buckler: Qty");
    for (key, order) in [
        (Key::ArrowRight, "Sack >Rope >Buckler"),
        (Key::ArrowUp, "Sack >Buckler >Rope"),
        (Key::ArrowUp, "Sack >Buckler >Rope"),
        (Key::ArrowLeft, "Sack >Rope Buckler"),
        (Key::ArrowUp, "Buckler Sack >Rope"),
        (Key::ArrowDown, "Sack >Rope Buckler"),
    ] {
        sheet.focus("Buckler: active").chord(Modifiers::ALT | Modifiers::SHIFT, key);
        assert_eq!(gear(&sheet), order);
    }
    assert_eq!(gear(sheet.chord(Modifiers::SHIFT, Key::F10).press(Key::Enter)), "Buckler Sack >Rope");
}

#[test]
fn a_row_is_dragged_before_after_and_into_another_but_not_into_itself() {
    let mut sheet = packed();
    for (row, other, offset, order) in [
        ("Buckler", "Sack", -0.4, "Buckler Sack Rope"),
        ("Buckler", "Rope", 0.4, "Sack Rope Buckler"),
        ("Buckler", "Sack", 0.0, "Sack >Buckler Rope"),
        ("Sack", "Buckler", 0.0, "Sack >Buckler Rope"),
    ] {
        let name = |row| sheet.node(&format!("{row}: Name")).rect();
        let (from, to) = (name(row).center(), name(other).center() + vec2(0.0, offset * name(other).height()));
        sheet.0.hover_at(from);
        sheet.0.drag_at(from);
        sheet.0.hover_at(to);
        sheet.0.drop_at(to);
        assert_eq!(gear(sheet.run()), order);
    }
}

#[test]
fn typing_in_a_row_that_is_taken_away_comes_to_nothing() {
    let mut sheet = packed();
    let rope = sheet.place("gear[rope].qty").row.unwrap();
    sheet.click("Rope: Qty").write("9").apply(Edit::RemoveRow(rope)).press(Key::Enter);
    assert_eq!(sheet.shell().document.changes().len(), 1);
}
