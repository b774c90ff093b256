//! The screen's side of layout. Paper is in `paper_tests`, `free_tests` and `tests/program`.

use serde_json::{Value, json};

use super::*;
use crate::{
    document::Document,
    engine::{Edit, Place},
};

pub(super) fn hero(values: Value) -> Document {
    let template = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/every-kind");
    let file = json!({"format": 1, "template": template, "values": values});
    Document::from_bytes("hero.json", file.to_string().as_bytes()).unwrap()
}

fn show(document: &Document, viewport: &Viewport) -> Screen {
    Layouter::default().screen(document.state(), &Presentation::of(document.state()), viewport)
}

fn place(document: &Document, id: &str) -> Place {
    document.state().program().find(id).unwrap().into()
}

fn text_in(frame: &Frame, spot: &Spot) -> String {
    let texts = frame.items[spot.items.clone()].iter().filter_map(Item::text);
    texts.collect()
}

fn parts(frame: &Frame, place: Place) -> Vec<Part> {
    frame.spots.iter().filter(|spot| spot.place == Some(place)).map(|spot| spot.part.clone()).collect()
}

#[test]
fn every_visible_field_has_a_spot_that_holds_its_value() {
    let document = hero(json!({"name": "Isolde", "temper": "sly"}));
    let (state, frame) = (document.state(), show(&document, &Viewport::new(700.0)).frame);
    for place in state.places() {
        assert_eq!(parts(&frame, place).contains(&Part::Field), state.is_visible(place), "{}", state.label(place));
    }
    for spot in frame.spots.iter().filter(|spot| spot.part == Part::Value) {
        assert_eq!(text_in(&frame, spot), state.text(spot.place.unwrap()));
    }
    let pips = parts(&frame, place(&document, "stress"));
    let filled = pips.iter().filter_map(|part| if let Part::Pip { filled, .. } = part { Some(*filled) } else { None });
    assert_eq!(filled.collect::<Vec<_>>(), [true, true, true, false, false, false, false, false, false]);
}

#[test]
fn no_two_controls_overlap_and_none_leaves_the_frame_at_any_width() {
    let row = json!({"name": "A coil of rope with a very long name", "values": {"note": "Frayed"}, "rows": [{"name": "Hook"}]});
    let samples = crate::bundle::shipped::samples().map(|(name, bytes)| Document::from_bytes(name, bytes).unwrap());
    for document in samples.chain([hero(json!({"calling": "warden", "gear": [row]}))]) {
        let state = document.state();
        let open_rows = state.places().iter().filter_map(|place| place.row).step_by(29).collect();
        let mut viewport = Viewport { open_rows, ..Viewport::new(0.0) };
        let (mut layouter, presentation) = (Layouter::default(), Presentation::of(state));
        for width in [588.0, 800.0, 1100.0] {
            viewport.width = width;
            let frame = layouter.screen(state, &presentation, &viewport).frame;
            let holds_others =
                |spot: &&Spot| matches!(spot.part, Part::Group | Part::Field | Part::Rows | Part::Row(_));
            let controls: Vec<_> = frame.spots.iter().filter(|spot| !holds_others(spot)).collect();
            for (index, spot) in controls.iter().enumerate() {
                let rect = spot.rect;
                assert!(rect.x >= 0.0 && rect.right() <= width && rect.bottom() <= frame.height, "{spot:?}");
                let covered = controls[..index].iter().find(|other| other.rect.contains(rect.at(0.5, 0.5)));
                assert!(covered.is_none(), "at {width}: {spot:?} covers {covered:?}");
            }
        }
    }
}

#[test]
fn editing_controls_are_on_screen_only() {
    let document = hero(json!({"calling": "warden", "gear": [{"name": "Rope"}]}));
    let is_control = |spot: &&Spot| {
        matches!(spot.part, Part::AddRow | Part::RemoveRow(_) | Part::RowActive { .. } | Part::Step(_) | Part::Button)
    };
    let screen = show(&document, &Viewport::new(700.0)).frame;
    // Two lists, one row, two counters that step both ways, and a button.
    assert_eq!(screen.spots.iter().filter(is_control).count(), 2 + 2 + 4 + 1);
    let choice = screen.spots.iter().find(|spot| matches!(spot.part, Part::Choice { .. })).unwrap();
    assert_eq!((choice.label.as_str(), text_in(&screen, choice).as_str()), ("Warden of the Gate: Oath", "choose 1"));

    let pages = Layouter::default().pages(document.state(), &Presentation::of(document.state()), Paper::A4);
    assert_eq!(pages.frames.iter().flat_map(|frame| &frame.spots).filter(is_control).count(), 0);
}

#[test]
fn an_open_row_offers_its_other_columns() {
    let document = hero(json!({"gear": [{"name": "Rope"}]}));
    let (state, gear) = (document.state(), place(&document, "gear").field);
    let row = state.rows(gear)[0];
    let note = Place::in_row(state.program().column(gear, "note").unwrap(), row);
    let mut viewport = Viewport::new(700.0);
    assert_eq!(parts(&show(&document, &viewport).frame, note), []);
    viewport.open_rows.insert(row);
    assert!(parts(&show(&document, &viewport).frame, note).contains(&Part::Value));
}

#[test]
fn a_long_list_is_built_only_near_the_view_and_rows_keep_their_places() {
    let document =
        hero(json!({"gear": (0..2000).map(|row| json!({"name": format!("item{row}")})).collect::<Vec<_>>()}));
    let rows = |screen: &Screen| {
        let rows = screen.frame.spots.iter().filter(|spot| matches!(spot.part, Part::Row(_)));
        rows.map(|spot| (spot.label.clone(), spot.rect.y)).collect::<Vec<_>>()
    };
    let whole = rows(&show(&document, &Viewport::new(700.0)));
    assert_eq!(whole.len(), 2000);

    let visible = whole[1500].1..whole[1500].1 + 600.0;
    let screen = show(&document, &Viewport { visible: visible.clone(), ..Viewport::new(700.0) });
    assert!(screen.covers(&visible) && !screen.covers(&(0.0..600.0)));
    let near = rows(&screen);
    assert!(near.len() < 200, "{} rows were built", near.len());
    for (name, y) in whole.iter().filter(|(_, y)| visible.contains(y)) {
        assert!(near.iter().any(|(other, at)| other == name && (at - y).abs() < 2.0), "{name} is not at {y}");
    }
}

#[test]
fn a_portrait_is_shown_in_proportion_and_a_damaged_one_is_a_warning() {
    let mut document = hero(json!({}));
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(40, 20).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut attach = |name: &str, bytes: &[u8]| {
        let edit = Edit::Attach { place: place(&document, "portrait"), name: name.into(), bytes: bytes.into() };
        document.apply(edit).unwrap();
        show(&document, &Viewport::new(700.0))
    };
    let items = attach("face.png", png.get_ref()).frame.items;
    let shown = items.iter().find_map(|item| if let Item::Image { rect, .. } = item { Some(*rect) } else { None });
    assert_eq!(shown.map(|rect| (rect.width / rect.height).round()), Some(2.0));
    let warnings = attach("torn.png", &png.get_ref()[..45]).warnings;
    assert!(warnings[0].starts_with("portrait: `torn.png` cannot be shown"), "{warnings:?}");
}

#[test]
fn an_inactive_field_is_greyed() {
    let mut document = hero(json!({}));
    let might = place(&document, "might");
    document.apply(Edit::Set { place: might, prop: crate::engine::Prop::Active, value: false.into() }).unwrap();
    let frame = show(&document, &Viewport::new(700.0)).frame;
    let value = frame.spots.iter().find(|spot| spot.place == Some(might) && spot.part == Part::Value).unwrap();
    assert_eq!(text_in(&frame, value), "2");
    assert_eq!(value.lettering.map(|lettering| lettering.color), Skin::default().color("faint"));
}

#[test]
fn bars_in_text_are_coloured_and_need_only_the_embedded_fonts() {
    let name = "a [■■■□] [◆◆◆◇]";
    let document = hero(json!({"name": name}));
    let (frame, skin) = (show(&document, &Viewport::new(700.0)).frame, Skin::default());
    let is_name = |spot: &&Spot| spot.part == Part::Value && spot.place == Some(place(&document, "name"));
    let spot = frame.spots.iter().find(is_name).unwrap();
    assert_eq!(text_in(&frame, spot), name);
    let runs = frame.items[spot.items.clone()].iter().filter_map(|item| match item {
        Item::Text { run, color, .. } => Some((run, *color)),
        _ => None,
    });
    let runs: Vec<_> = runs.collect();
    assert!(runs.iter().all(|(run, _)| run.face.id() == runs[0].0.face.id()));
    for (cells, role) in [("■■■", "good"), ("□", "faint"), ("◆◆◆", "bad")] {
        assert_eq!(runs.iter().find(|(run, _)| run.text == cells).map(|(_, color)| *color), skin.color(role));
    }
}
