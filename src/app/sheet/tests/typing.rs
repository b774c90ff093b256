//! Values that are typed.

use super::*;

#[test]
fn each_type_is_read_from_what_is_typed() {
    let mut sheet = Sheet::new(json!({}));
    for (name, typed, path, value) in [
        ("Name", "Łucja سلام", "name", "Łucja سلام"),
        ("Might", "2*3", "might", "6"),
        ("Born", "1990/4/1", "born", "1990-04-01"),
        ("Strike", "1d8 + might", "strike", "1d8+6"),
        ("Poise", "6", "grace", "6"),
    ] {
        assert_eq!(sheet.enter(name, typed).value(path), value);
    }
    assert_eq!(sheet.node("Guard").value().unwrap(), "9");
    assert_eq!(sheet.shell().document.changes().len(), 5);
}

#[test]
fn an_editor_shows_the_base_and_changes_nothing_if_left_alone() {
    let mut sheet = Sheet::new(json!({"calling": "warden"}));
    assert_eq!(sheet.node("Might").value().unwrap(), "3");
    for (name, base) in [("Might", "2"), ("Strike", "2d6 + might"), ("Luck", "=-2")] {
        assert_eq!(sheet.click(name).node(name).value().unwrap(), base);
    }
    sheet.press(Key::Enter);
    assert!(!sheet.shell().document.is_unsaved());
}

#[test]
fn a_bad_entry_is_explained_and_kept_until_it_is_mended_or_dropped() {
    let mut sheet = Sheet::new(json!({}));
    assert!(sheet.enter("Might", "2.5").says("2.5 is not a whole number"));
    assert!(sheet.enter("Born", "soon").says("Write year, month and day"));
    assert_eq!(sheet.node("Might").value().unwrap(), "2.5");
    assert!(!sheet.shell().document.is_unsaved());

    assert!(!sheet.press(Key::Escape).says("Write year, month and day"));
    sheet.focus("Might").press(Key::End).press(Key::Backspace).press(Key::Backspace).write("0").press(Key::Tab);
    assert_eq!(sheet.value("might"), "20");
    assert!(!sheet.says("is not a whole number"));
}

#[test]
fn a_counter_is_typed_adjusted_stepped_and_reset() {
    let mut sheet = Sheet::new(json!({}));
    assert_eq!(sheet.enter("Health", "-4").enter("Health", "–3").value("health"), "5");
    assert_eq!(sheet.write("+2").press(Key::Enter).value("health"), "7");
    assert_eq!(sheet.click("Increase Health").value("health"), "8");
    assert_eq!(sheet.click("Decrease Health").click("Decrease Health").value("health"), "6");
    assert_eq!(sheet.menu("Health", "Reset to 12").value("health"), "12");
    assert_eq!(sheet.enter("Luck", "=-4").value("luck"), "-4");
}

#[test]
fn pips_answer_to_clicks_arrows_and_digits() {
    let mut sheet = Sheet::new(json!({}));
    assert_eq!(sheet.click("Stress 5").value("stress"), "5");
    assert_eq!(sheet.click("Stress 1").click("Stress 1").value("stress"), "0");
    sheet.focus("Stress").press(Key::ArrowRight).press(Key::ArrowRight).press(Key::ArrowRight).press(Key::ArrowLeft);
    assert_eq!(sheet.value("stress"), "2");
    assert_eq!(sheet.write("6").press(Key::Enter).value("stress"), "6");
}

#[test]
fn long_text_takes_new_lines_and_survives_escape() {
    let mut sheet = Sheet::new(json!({"story": "Once"}));
    sheet.click("Story").write(" upon").press(Key::Enter).write("a time").press(Key::Escape);
    assert_eq!(sheet.value("story"), "Once upon\na time");
}

#[test]
fn a_computed_value_is_set_by_hand_only_on_request() {
    let mut sheet = Sheet::new(json!({}));
    assert_eq!(sheet.enter("Guard", "99").value("guard"), "10");
    assert_eq!(sheet.menu("Guard", "Set by hand…").write("17").press(Key::Enter).value("guard"), "17");
    assert!(sheet.hover("Guard").says("Set by hand"));
    assert_eq!(sheet.menu("Guard", "Use the formula again").value("guard"), "10");

    assert_eq!(sheet.focus("Load").press(Key::F2).write("7").press(Key::Enter).value("load"), "7");
    assert_eq!(sheet.press(Key::Delete).value("load"), "0");
}

#[test]
fn a_locked_field_takes_nothing() {
    let mut sheet = Sheet::new(json!({}));
    sheet.enter("Age", "31").press(Key::F2).write("31").press(Key::Enter).press(Key::Delete);
    assert!(!sheet.shell().document.is_unsaved());
}

#[test]
fn the_keyboard_alone_walks_the_layout_and_edits() {
    let mut sheet = Sheet::of(json!({}), 300.0);
    sheet.press(Key::Tab).write("Isolde").press(Key::Tab).press(Key::Enter).press(Key::ArrowDown).press(Key::Enter);
    assert!(sheet.node("Calling").is_focused());
    sheet.chord(Modifiers::SHIFT, Key::Tab);
    assert_eq!((sheet.value("name"), sheet.value("calling")), ("Isolde".into(), "tinker".into()));
    assert_eq!(sheet.shell().selected, Some(sheet.place("name")));

    let is_reached = (0..60).any(|_| sheet.press(Key::Tab).node("Hunted").is_focused());
    assert!(is_reached && sheet.is_in_view("Hunted") && !sheet.is_in_view("Name"));
    assert_eq!(sheet.press(Key::Space).value("hunted"), "true");
    assert_eq!(sheet.shell().document.changes().len(), 3);
}

#[test]
fn text_still_being_typed_is_handed_over_once() {
    let mut sheet = Sheet::new(json!({}));
    sheet.click("Might").write("9").with(|shell| {
        let edit = shell.view.take_pending(shell.document.state()).unwrap();
        shell.document.apply(edit).unwrap();
        assert!(shell.view.take_pending(shell.document.state()).is_none());
    });
    assert_eq!(sheet.value("might"), "9");
    sheet.click("Grace").write("5").with(|shell| shell.mode = SheetMode::Configure);
    assert_eq!(sheet.value("grace"), "5");
}

#[test]
fn an_open_editor_follows_an_undo() {
    let mut sheet = Sheet::new(json!({}));
    sheet.enter("Might", "5").press(Key::F2).with(|shell| drop(shell.document.undo()));
    assert_eq!(sheet.node("Might").value().unwrap(), "2");
}
