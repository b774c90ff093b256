//! The search bar.

use super::{lists::packed, *};

fn searching(query: &str) -> Sheet {
    let mut sheet = packed();
    sheet.with(|shell| shell.view.search()).write(query);
    sheet
}

#[test]
fn a_search_goes_round_its_matches_and_leaves_the_focus_on_one() {
    let mut sheet = searching("=weight > 0");
    assert!(sheet.has("1 of 2") && sheet.has("Might"));
    assert!(sheet.press(Key::Enter).has("2 of 2"));
    assert!(sheet.click("Next match").has("1 of 2"));
    sheet.focus("Search the sheet").chord(Modifiers::SHIFT, Key::Enter).press(Key::Escape);
    assert!(!sheet.has("Search the sheet") && sheet.node("Buckler: active").is_focused());
}

#[test]
fn a_filter_hides_the_rest_but_not_a_row_added_under_it() {
    let mut sheet = searching("rope");
    sheet.click("Filter");
    assert!(sheet.has("Rope: Qty") && !sheet.has("Buckler: Qty") && !sheet.has("Might"));
    assert!(sheet.click("Add to Gear").write("Lamp").press(Key::Enter).has("Lamp: Qty"));
    assert!(sheet.click("Close the search").has("Might"));
}

#[test]
fn a_faulty_formula_is_explained_and_hides_nothing() {
    let mut sheet = searching("=wieght > 0");
    assert!(sheet.click("Filter").says("did you mean"));
    assert!(sheet.has("Might"));
}

#[test]
fn a_filter_is_saved_recalled_and_deleted() {
    let mut sheet = searching("rope");
    sheet.click("Filter").click("Saved searches").enter("Name of the search", "Cordage").click("Close the search");
    sheet.with(|shell| shell.view.search()).click("Search").click("Saved searches").click("Cordage");
    assert!(sheet.has("Rope: Qty") && !sheet.has("Might"));
    sheet.click("Saved searches").click("Delete the search Cordage");
    assert!(sheet.state().saved_searches().is_empty());
}
