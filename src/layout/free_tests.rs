//! Free groups, fixed pages, canvases and the places of labels.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{
    bundle::{self, Amendment},
    document::Document,
    engine::Edit,
    model::JsonPath,
};

fn laid_out(children: Value) -> Document {
    with_layout(json!({}), children)
}

/// A sheet whose layout has these nodes and nothing else.
pub(super) fn with_layout(values: Value, children: Value) -> Document {
    let mut document = super::tests::hero(values);
    let program = document.state().program().clone();
    let omit: Vec<_> = program.roots.iter().map(|field| &*program[*field].id).collect();
    let value = Some(json!({"omit": omit, "children": children}).into());
    let put = Amendment::Put { part: bundle::Part::Layout("free".into()), at: JsonPath::default(), value };
    document
        .apply(Edit::Batch(vec![Edit::Amend(vec![put]), Edit::Present { layout: Some("free".into()), skin: None }]))
        .unwrap();
    document
}

fn print(document: &Document) -> Vec<Frame> {
    Layouter::default().pages(document.state(), &Presentation::of(document.state()), Paper::Letter).frames
}

fn members(frame: &Frame) -> Vec<Rect> {
    frame.nodes.iter().filter(|node| node.path.0.len() == 4).map(|node| node.rect).collect()
}

#[test]
fn fixed_pages_print_page_for_page_with_every_box_in_its_place() {
    let might = json!({"field": "might", "x": 50, "y": 70, "width": 120, "height": 30});
    let pages = print(&laid_out(json!([
        {"page": "a5", "landscape": true, "children": [might]}, {"page": "legal", "children": [might]}
    ])));
    assert_eq!(
        pages.iter().map(|page| (page.width.round(), page.height.round())).collect::<Vec<_>>(),
        [(595.0, 420.0), (612.0, 1008.0)]
    );
    assert!(pages.iter().all(|page| members(page) == [Rect::new(50.0, 70.0, 120.0, 30.0)]));
}

#[test]
fn a_label_is_on_the_side_that_its_node_says() {
    for look in ["field", "line", "entry", "stat", "note"] {
        let nodes = ["above", "below", "left", "right", "hidden"]
            .map(|at| json!({"field": "might", "look": look, "label_at": at}));
        let frame = &print(&laid_out(json!(nodes)))[0];
        let rects = |part| frame.spots.iter().filter(move |spot| spot.part == part).map(|spot| spot.rect);
        let pairs: Vec<_> = rects(Part::Label).zip(rects(Part::Value)).collect();
        let [above, below, left, right] = pairs[..] else { panic!("{look}: {pairs:?}") };
        assert!(above.0.bottom() <= above.1.y + 0.1 && below.1.bottom() <= below.0.y + 0.1, "{look}");
        assert!(left.0.right() <= left.1.x && right.1.right() <= right.0.x, "{look}");
    }
}

#[test]
fn misplaced_keys_are_reported() {
    let document = laid_out(
        json!([{"children": [{"field": "might", "x": 3}, {"page": "a4", "children": [{"field": "name", "y": -1}]}]}]),
    );
    let problems = format!("{:?}", Presentation::of(document.state()).problems());
    for words in ["outside a free group", "can be a `page`", "`y` is -1"] {
        assert!(problems.contains(words), "{problems}");
    }
}

#[test]
fn on_paper_no_box_is_lost_cut_off_or_covered_however_much_it_holds() {
    let groups = [
        json!({"page": "letter"}),
        json!({"page": "boundless"}),
        json!({"page": "boundless", "tile": true}),
        json!({"flow": "free"}),
    ];
    let cells = prop::collection::btree_map((0..6, 0..40), prop::sample::select(vec![1, 2, 9, 120]), 1..12);
    proptest!(ProptestConfig::with_cases(24), |(mut group in prop::sample::select(groups.to_vec()), cells in cells)| {
        let text = |((x, y), lines): (&(i32, i32), &usize)| {
            json!({"text": vec!["w"; *lines].join("\n\n"), "x": x * 210, "y": y * 50, "width": 200, "height": 40})
        };
        group["children"] = cells.iter().map(text).collect();
        let mut written = 0;
        for page in print(&laid_out(json!([group]))) {
            written += page.items.iter().filter(|item| matches!(item, Item::Text { run, .. } if run.text == "w")).count();
            let boxes = members(&page);
            for (index, own) in boxes.iter().enumerate() {
                prop_assert!(own.x >= 0.0 && own.right() <= page.width + 0.1 && own.bottom() <= page.height, "{own:?}");
                let covers = |other: &Rect| own.x.max(other.x) + 0.1 < own.right().min(other.right()) && own.y.max(other.y) + 0.1 < own.bottom().min(other.bottom());
                prop_assert!(!boxes[..index].iter().any(covers), "{boxes:?}");
            }
        }
        prop_assert_eq!(written, cells.values().sum::<usize>());
    });
}

#[test]
fn shipped_layouts_of_fixed_pages_print_no_page_more() {
    let mut layouter = Layouter::default();
    for (sample, bytes) in bundle::shipped::samples() {
        let document = Document::from_bytes(sample, bytes).unwrap();
        let state = document.state();
        for (name, json) in &state.program().template.layouts {
            let nodes = json.get("children").unwrap().items();
            if nodes.iter().all(|node| node.get("page").is_some()) {
                let pages = layouter.pages(state, &Presentation::new(state, Some(name), None).unwrap(), Paper::A4);
                assert_eq!((pages.frames.len(), pages.warnings), (nodes.len(), Vec::new()), "{sample} as {name}");
            }
        }
    }
}

#[test]
fn what_a_bare_box_has_no_room_for_is_printed_once_wherever_the_box_is() {
    let story: Vec<_> = (0..400).map(|number| format!("w{number}")).collect();
    let bare = json!({"field": "story", "look": "bare", "height": 20});
    let in_low_group =
        json!({"page": "a4", "children": [{"x": 40, "y": 40, "width": 200, "height": 17, "children": [bare]}]});
    for node in [bare, in_low_group] {
        let pages = print(&with_layout(json!({"story": story.join(" ")}), json!([node])));
        let words = pages.iter().flat_map(|page| &page.items).filter_map(Item::text).flat_map(str::split_whitespace);
        assert_eq!(words.filter(|word| *word == "w399").count(), 1, "{node}");
    }
}

#[test]
fn a_digest_leaves_out_an_invisible_badge_and_the_rows_inside_an_invisible_row() {
    let values = json!({"gear": [{"name": "Sack", "rows": [{"name": "Dirk"}]}, {"name": "Lamp"}]});
    let mut document = with_layout(values, json!([{"field": "might", "badge": "secret"}, "gear"]));
    crate::console::Console::new(None).line(&mut document, "set gear[sack].visible false").unwrap();
    let (state, presentation) = (document.state(), Presentation::of(document.state()));
    let say = |options| format!("{:?}", Layouter::default().digest(state, &presentation, options).unwrap().parts);
    let said = say(Default::default());
    assert!(!say(crate::model::PrintOptions { omit: vec!["Gear".into()], ..Default::default() }).contains("Lamp"));
    assert!(said.contains("Lamp") && !said.contains("Dirk") && !said.contains("never printed"), "{said}");
}

#[test]
fn bare_boxes_leave_out_invisible_fields_and_rows() {
    let values = json!({"gear": [{"name": "Dirk"}, {"name": "Lamp"}, {"name": "Rope"}, {"name": "Bomb"}]});
    let boxes = json!([{"value": "secret", "look": "bare"}, {"value": "gear.name", "row": 1, "look": "bare", "y": 40}]);
    let mut document = with_layout(values, json!([{"page": "a4", "children": boxes}]));
    for line in ["set gear[dirk].visible false", "set gear[bomb].visible false"] {
        crate::console::Console::new(None).line(&mut document, line).unwrap();
    }
    let said: String = print(&document).iter().flat_map(|page| &page.items).filter_map(Item::text).collect();
    assert_eq!(
        ["Lamp", "Rope", "Dirk", "Bomb", "never"].map(|word| said.contains(word)),
        [true, true, false, false, false]
    );
}
