//! Boxes that scroll inside the sheet.

use super::*;
use crate::layout::{Layouter, Paper, Part, Presentation};

/// A list of this many rows in a low box, and a field under it.
fn long(rows: usize) -> Sheet {
    let fields = json!([{"id": "kit", "kind": "list", "max_height": 90}, {"id": "after", "kind": "text"}]);
    let kit: Vec<_> = (1..=rows).map(|number| json!({"name": format!("Peg {number}")})).collect();
    let mut structure: Vec<_> =
        ["traits", "condition", "lore", "gear"].iter().map(|id| json!({"id": id, "visible": false})).collect();
    structure.extend(fields.as_array().unwrap().iter().cloned());
    Sheet::of(json!({"house_rules": {"structure": {"fields": structure}}, "values": {"kit": kit}}), 1000.0)
}

fn shows(sheet: &Sheet, name: &str) -> bool {
    sheet.has(name) && sheet.node("Scroll Kit").rect().y_range().contains(sheet.node(name).rect().center().y)
}

#[test]
fn only_what_does_not_fit_scrolls_and_paper_has_it_all() {
    assert!(!long(2).has("Scroll Kit"));
    let sheet = long(30);
    assert!(shows(&sheet, "Peg 1: Name") && !shows(&sheet, "Peg 30: Name"));
    let pages = Layouter::default().pages(sheet.state(), &Presentation::of(sheet.state()), Paper::A4);
    let parts = || pages.frames.iter().flat_map(|frame| &frame.spots).map(|spot| &spot.part);
    assert_eq!(parts().filter(|part| matches!(part, Part::Row(_))).count(), 30);
    assert!(!parts().any(|part| matches!(part, Part::Scroll(_))));
}

#[test]
fn the_wheel_the_bar_and_the_page_keys_scroll_it() {
    let mut sheet = long(30);
    let (bar, add) = (sheet.node("Scroll Kit").rect(), sheet.node("Add to Kit").rect());
    sheet.0.hover_at(bar.center() - vec2(80.0, 0.0));
    let (unit, phase, source) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    sheet.run().0.event(Event::MouseWheel { unit, delta: vec2(0.0, -60.0), modifiers: Modifiers::NONE, phase, source });
    assert!(!shows(sheet.run(), "Peg 1: Name") && sheet.node("Add to Kit").rect() == add);

    sheet.0.drag_at(bar.center());
    sheet.0.hover_at(bar.center_bottom());
    sheet.0.drop_at(bar.center_bottom());
    assert!(shows(sheet.run(), "Peg 30: Name"));
    assert!(!shows(sheet.focus("Peg 30: active").press(Key::PageUp), "Peg 30: Name"));
}

#[test]
fn what_is_scrolled_away_takes_no_click_but_comes_back_for_the_focus() {
    let mut sheet = long(30);
    assert_eq!(sheet.click("Peg 12: active").value("count(kit)"), "30");
    assert!(shows(sheet.press(Key::Escape).focus("Peg 20: active"), "Peg 20: Name"));
    assert_eq!(sheet.click("Peg 20: active").value("count(kit)"), "29");
}

#[test]
fn a_selection_far_down_a_long_list_is_scrolled_to() {
    let mut sheet = long(400);
    let far = sheet.place("kit[peg_350].name");
    assert!(shows(sheet.with(|shell| shell.selected = Some(far)), "Peg 350: Name"));
}
