//! Selection, folding, Configure, View/Print, and what is broken or replaced underneath.

use super::*;
use crate::{bundle::shipped, layout::Paper};

#[test]
fn configure_selects_and_changes_nothing() {
    let mut sheet = Sheet::new(json!({"gear": [{"entry": "rope"}]}));
    sheet.with(|shell| shell.mode = SheetMode::Configure);
    sheet.enter("Select Might", "9");
    assert_eq!(sheet.shell().selected, Some(sheet.place("might")));
    sheet.node("Select Sneak").click_modifiers(Modifiers::SHIFT);
    let selected = sheet.run().shell().selected;
    assert_eq!(selected, Some(sheet.place("sneak")));
    for (name, id) in [("Traits", "traits"), ("Gear", "gear"), ("Gear: Weight", "weight"), ("Hunted", "hunted")] {
        let selected = sheet.focus(&format!("Select {name}")).press(Key::Enter).shell().selected.unwrap();
        assert_eq!(&*sheet.state().program()[selected.field].id, id);
    }
    assert!(!sheet.has("Add to Gear") && !sheet.shell().document.is_unsaved());
}

#[test]
fn a_section_folds_and_opens_for_a_selection_inside_it() {
    let mut sheet = Sheet::new(json!({}));
    assert!(!sheet.click("Section Traits").has("Might"));
    let might = sheet.place("might");
    assert!(sheet.with(|shell| shell.selected = Some(might)).has("Might"));
}

#[test]
fn a_selection_far_down_a_long_list_is_built_opened_and_scrolled_to() {
    let rows: Vec<_> = (0..2000).map(|number| json!({"name": format!("Coin {number}")})).collect();
    let mut sheet = Sheet::of(json!({"values": {"gear": rows}}), 600.0);
    assert!(!sheet.has("Coin 1500: Qty"));
    let note = sheet.place("gear[coin_1500].note");
    assert!(sheet.with(|shell| shell.selected = Some(note)).is_in_view("Coin 1500: Note"));
}

#[test]
fn zooming_keeps_the_same_part_of_the_sheet_in_view() {
    let mut sheet = Sheet::of(json!({}), 300.0);
    let before = sheet.focus("Add to Gear").node("Add to Gear").rect();
    let after = sheet.with(|shell| shell.view.zoom_in()).node("Add to Gear").rect();
    assert!(after.height() > before.height() && (after.top() - before.top()).abs() < 30.0, "{before} {after}");
}

#[test]
fn print_shows_pages_and_their_warnings_and_no_controls() {
    let mut sheet = Sheet::new(json!({"grace": 0}));
    sheet.with(|shell| shell.mode = SheetMode::Print(Paper::A4));
    let page = sheet.node("Page 1 of 1").rect();
    assert!((page.aspect_ratio() - 210.0 / 297.0).abs() < 0.001);
    assert!(sheet.says("guard: is printed as an error") && !sheet.has("Might"));
    assert!(sheet.with(|shell| shell.view.zoom_out()).node("Page 1 of 1").rect().width() < page.width());
}

#[test]
fn a_missing_skin_or_layout_is_named_above_a_sheet_that_works() {
    let mut sheet = Sheet::of(json!({"skin": "velvet", "layout": "scroll"}), 1400.0);
    assert!(sheet.says("velvet") && sheet.says("scroll"));
    assert_eq!(sheet.enter("Might", "4").value("might"), "4");
    assert!(!sheet.apply(Edit::Present { layout: None, skin: None }).says("velvet"));
}

fn fifth_edition_samples() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    shipped::samples().filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(r#""template": "srd-5e""#))
}

#[test]
fn nothing_begun_on_one_program_reaches_the_next() {
    let (name, bytes) = fifth_edition_samples().next().unwrap();
    let mut sheet = Sheet::showing(Document::from_bytes(name, bytes).unwrap(), 900.0);
    sheet.focus("Add to Equipment").press(Key::Enter);
    assert!(sheet.has("Blank row"));
    let wanderer = || Sheet::new(json!({})).0.into_state().document;
    sheet.with(|shell| shell.document = wanderer());
    assert!(!sheet.has("Blank row"));

    sheet.click("Might").write("9").with(|shell| {
        shell.document = wanderer();
        assert!(shell.view.take_pending(shell.document.state()).is_none());
    });
}

#[test]
fn the_samples_are_read_out_by_name_and_their_badges_can_be_selected() {
    for (name, bytes) in fifth_edition_samples() {
        let mut sheet = Sheet::showing(Document::from_bytes(name, bytes).unwrap(), 900.0);
        for (label, path) in [("Strength", "str"), ("Roll Stealth", "stealth"), ("Armor class", "ac")] {
            assert_eq!(sheet.node(label).value().unwrap(), sheet.state().text(sheet.place(path)), "{name}");
        }
        assert!(sheet.has("Stealth proficiency") && !sheet.has("Roll Stealth proficiency"));
        sheet.with(|shell| shell.mode = SheetMode::Configure).click("Select Strength modifier");
        assert_eq!(sheet.shell().selected, Some(sheet.place("str_mod")));
    }
}
