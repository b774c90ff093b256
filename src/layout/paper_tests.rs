//! Moved page breaks, fixed boxes, and tables without room.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{free_tests::with_layout, *};
use crate::{
    bundle,
    document::Document,
    engine::Edit,
    model::{JsonPath, PrintOptions},
};

fn print(document: &Document) -> Pages {
    Layouter::default().pages(document.state(), &Presentation::of(document.state()), PrintOptions::default())
}

fn words(frame: &Frame) -> Vec<&str> {
    frame.items.iter().filter_map(Item::text).flat_map(str::split_whitespace).collect()
}

fn rows(prefix: &str, count: usize) -> Value {
    (0..count).map(|row| json!({"name": format!("{prefix}{row}")})).collect()
}

/// The first row of each page that has any.
fn first_rows(document: &Document) -> Vec<String> {
    let first = |frame: &Frame| words(frame).into_iter().find(|word| word.starts_with("item")).map(str::to_owned);
    print(document).frames.iter().filter_map(first).collect()
}

fn move_break(document: &mut Document, page: usize, words: &str) {
    let pages = print(document);
    let line = &pages.breaks[page - 1];
    let stop = line.stops.iter().find(|stop| stop.words == words).unwrap_or_else(|| panic!("{words}: {line:#?}"));
    let setup = pages.move_break(document.state().print_setup().clone(), line, Some(stop));
    document.apply(Edit::Print(setup.into())).unwrap();
}

#[test]
fn a_moved_break_stays_with_its_row_as_the_list_changes() {
    let mut document = with_layout(json!({"gear": rows("item", 60)}), json!(["gear"]));
    move_break(&mut document, 1, "before item20");
    assert_eq!(first_rows(&document), ["item0", "item20"]);
    assert!(words(&print(&document).frames[1]).contains(&"Weight"));

    let row = |document: &Document, index: usize| {
        document.state().rows(document.state().program().find("gear").unwrap())[index]
    };
    document.apply(Edit::RemoveRow(row(&document, 0))).unwrap();
    assert_eq!(first_rows(&document), ["item1", "item20"]);
    document.apply(Edit::RemoveRow(row(&document, 19))).unwrap();
    assert!(print(&document).breaks.iter().all(|line| line.moved.is_none()));
}

#[test]
fn a_break_that_is_moved_down_makes_its_page_smaller_but_only_so_far() {
    let mut document = with_layout(json!({"gear": rows("item", 56)}), json!(["gear"]));
    assert_eq!(first_rows(&document).len(), 2);
    move_break(&mut document, 1, "at the end");
    assert_eq!(first_rows(&document).len(), 1);

    let long = print(&with_layout(json!({"gear": rows("item", 200)}), json!(["gear"])));
    let on_next = long.breaks[0].stops.iter().filter(|stop| stop.page == 2).count();
    assert!((10..25).contains(&on_next), "{on_next}");
}

#[test]
fn a_break_that_the_layout_asks_for_can_be_moved_too() {
    let layout = json!(["might", {"field": "gear", "new_page": true}]);
    let mut document = with_layout(json!({"gear": rows("item", 9)}), layout);
    assert_eq!(print(&document).frames.len(), 2);
    move_break(&mut document, 1, "at the end");
    assert_eq!(print(&document).frames.len(), 1);
}

#[test]
fn a_sheet_that_is_a_little_too_long_is_fitted_and_not_given_a_page_more() {
    let pages = |count: usize| print(&with_layout(json!({"gear": rows("item", count)}), json!(["gear"]))).frames;
    let held = words(&pages(200)[0]).iter().filter(|word| word.starts_with("item")).count();
    assert_eq!((pages(held + 1).len(), pages(held + 6).len()), (1, 2));
}

#[test]
fn wherever_breaks_are_moved_every_row_is_printed_once_and_above_the_footer() {
    let values = json!({"gear": rows("item", 70), "friends": rows("pal", 45), "story": "tale ".repeat(300)});
    let columns = json!([{"children": ["might", "wits", "friends"]}, {"field": "gear", "children": ["name"]}]);
    let layout = json!([{"flow": "row", "children": columns}, "health", {"field": "story", "new_page": true}]);
    let moves = prop::collection::vec(any::<[prop::sample::Index; 2]>(), 1..4);
    let (start, layouter) = (with_layout(values, layout), std::cell::RefCell::new(Layouter::default()));
    let presentation = Presentation::of(start.state());
    proptest!(ProptestConfig::with_cases(12), |(moves in moves)| {
        let mut setup = PrintOptions::default();
        let mut pages = layouter.borrow_mut().pages(start.state(), &presentation, setup.clone());
        for [line, stop] in moves {
            let line = line.get(&pages.breaks).clone();
            if line.stops.is_empty() {
                continue;
            }
            let stop = stop.get(&line.stops);
            setup = pages.move_break(setup, &line, Some(stop));
            pages = layouter.borrow_mut().pages(start.state(), &presentation, setup.clone());
            prop_assert_eq!(pages.breaks[line.page - 1].moved.as_ref(), Some(&stop.saved));
        }
        let all: Vec<_> = pages.frames.iter().flat_map(words).collect();
        let count = |prefix: &str| all.iter().filter(|word| word.starts_with(prefix)).count();
        prop_assert_eq!([count("item"), count("pal"), count("tale")], [70, 45, 300]);
        for (frame, line) in pages.frames.iter().zip(&pages.breaks) {
            prop_assert!(frame.spots.iter().all(|spot| spot.rect.bottom() <= line.room.bottom() + 0.1));
        }
    });
}

#[test]
fn a_fixed_box_shrinks_its_text_to_a_floor_and_then_overflows() {
    let story = json!({"field": "story", "x": 40, "y": 40, "width": 200, "height": 80});
    let under = json!({"field": "might", "x": 40, "y": 122, "width": 200});
    let with = |count: usize| {
        let layout = json!([{"page": "a5", "children": [story, under]}]);
        let frames = print(&with_layout(json!({"story": "tale ".repeat(count)}), layout)).frames;
        assert_eq!(frames.iter().flat_map(words).filter(|word| *word == "tale").count(), count);
        let might = frames[0].spots.iter().find(|spot| spot.label == "Might").unwrap();
        assert_eq!(might.rect.y, 122.0);
        (frames[0].spots.iter().find_map(|spot| spot.lettering).unwrap().size, frames)
    };
    let ((usual, _), (shrunk, one), (least, two)) = (with(10), with(85), with(600));
    assert!(least < shrunk && shrunk < usual && (least / usual - 0.7).abs() < 0.001, "{usual} {shrunk} {least}");
    assert_eq!((one.len(), two.len()), (1, 2));
    assert!(words(&two[0]).join(" ").contains("continued on page 2"));
    assert!(words(&two[1]).join(" ").starts_with("Story, continued from page 1"));
    assert!(matches!(two[0].links[..], [Link { target: Target::Page(2), .. }]));
}

#[test]
fn a_column_without_room_keeps_even_a_zero_and_its_default() {
    let values = json!({"gear": [{"name": "Rope", "values": {"weight": 0, "worn": true, "place": "cellar"}}]});
    let layout = json!([{"flow": "row", "children": [{"field": "gear", "width": 90}, {}]}]);
    let text = words(&print(&with_layout(values, layout)).frames[0]).join(" ").replace(" :", ":");
    for wanted in ["Place: cellar", "Qty: 1", "Weight: 0.0", "Total: 0.0", "Worn"] {
        assert!(text.contains(wanted), "{wanted} is not in {text}");
    }
}

#[test]
fn a_button_without_room_goes_under_its_row() {
    let mut document = with_layout(json!({"friends": [{"name": "Bo"}]}), json!(["friends"]));
    let list = JsonPath::of("fields").index(8);
    let value = Some(json!([{"id": "greet", "kind": "button"}]).into());
    let put = bundle::Amendment::Put { part: bundle::Part::Structure, at: list.key("columns"), value };
    document.apply(Edit::Amend(vec![put])).unwrap();
    for width in [700.0, 150.0] {
        let screen =
            Layouter::default().screen(document.state(), &Presentation::of(document.state()), &Viewport::new(width));
        assert!(screen.frame.spots.iter().any(|spot| spot.part == Part::Button && spot.label == "Greet"), "at {width}");
    }
}
