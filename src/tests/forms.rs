//! Backgrounds, and fillable PDFs going in and out.

#[path = "../../tests/program/sample_form.rs"]
pub(crate) mod sample;

use lopdf::{Object, dictionary};
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::{
    export::{PageFormat, write_pages},
    import::{
        Made, convert, parse_conversion,
        pdf::{Bound, Form},
    },
    layout::{Item, Layouter, Pages, Paper, Presentation},
};
use sample::{SECRET_SCRIPT, bytes_of, sample_form, upright_form};

fn read(bytes: Vec<u8>) -> Form {
    Form::read("log.pdf", bytes.into()).unwrap_or_else(|problem| panic!("{problem}")).find_labels()
}

fn as_template(bytes: Vec<u8>) -> (Folder, Document) {
    let folder = Folder::with(&[]);
    read(bytes).as_template().unwrap().0.write_new(&folder.path("log")).unwrap();
    let document = folder.open("log");
    assert_eq!(Presentation::of(document.state()).problems().len() + document.file_problems().count(), 0);
    (folder, document)
}

fn print(state: &State) -> Pages {
    Layouter::default().pages(state, &Presentation::of(state), Paper::Letter)
}

fn fillable(state: &State) -> Vec<u8> {
    let options = crate::model::PrintOptions { fillable: true, ..Default::default() };
    let (folder, pages) = (Folder::with(&[]), Layouter::default().print(state, &options).unwrap());
    write_pages(&[pages], PageFormat::Pdf, &folder.path("out.pdf")).unwrap();
    fs::read(folder.path("out.pdf")).unwrap()
}

fn words(pages: &Pages) -> String {
    let items = pages.frames.iter().flat_map(|frame| &frame.items);
    let runs = items.filter_map(Item::text);
    runs.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_form_becomes_a_template_with_readable_ids_its_values_and_its_sums() {
    let (_folder, mut document) = as_template(upright_form());
    let program = document.state().program().clone();
    let ids: Vec<_> = program.roots.iter().map(|field| &*program[*field].id).collect();
    assert_eq!(
        ids,
        ["name", "harbour", "might", "grace", "sum", "ships_log", "code", "sworn", "port", "mark", "watch"]
    );
    let values = ["name", "ships_log", "code", "sworn", "port.text", "watch"].map(|id| get(&document, id));
    assert_eq!(values, ["Zoë Ωmega", "one\ntwo", "007", "true", "North", "Night"]);
    assert!(words(&print(document.state())).ends_with("mega 3 3 one two 0 0 7 North"), "a blank number stays blank");
    run(&mut document, "set grace 4");
    assert_eq!(get(&document, "sum"), "7");
}

#[test]
fn a_field_stays_on_its_artwork_whatever_the_rotation_and_crop_box() {
    for (rotation, size) in [(0, (300.0, 420.0)), (90, (420.0, 300.0)), (180, (300.0, 420.0)), (-90, (420.0, 300.0))] {
        let (_folder, document) = as_template(bytes_of(sample_form(rotation, [50, 30, 350, 450])));
        for form in [read(bytes_of(sample_form(rotation, [50, 30, 350, 450]))), read(fillable(document.state()))] {
            let page = form.original.pages().next().unwrap();
            assert_eq!(page.size(), size);
            let rect = form.fields.iter().find(|field| field.name == "Mark").unwrap().boxes[0].rect;
            let pixels = page.pixels([size.0 as u16, size.1 as u16]);
            let is_dark = |x: f32, y: f32| pixels[(y as usize * size.0 as usize + x as usize) * 4] < 60;
            assert!(
                is_dark(rect.x + 1.5, rect.y + 1.5) && is_dark(rect.right() - 1.5, rect.bottom() - 1.5),
                "{rotation}"
            );
            assert!(!is_dark(rect.x - 1.5, rect.y + 1.5) && !is_dark(rect.x + 1.5, rect.bottom() + 1.5), "{rotation}");
        }
    }
}

#[test]
fn a_filled_form_keeps_its_names_kinds_and_order_and_reads_back() {
    let (_folder, mut document) = as_template(upright_form());
    let blank = document.state().clone();
    for line in
        ["set name \"\"", "set harbour Ελευσίς", "set grace -2", "set sworn false", "set port South", "set watch Day"]
    {
        run(&mut document, line);
    }
    let (original, filled) = (read(upright_form()), read(fillable(document.state())));
    let shape =
        |form: &Form| form.fields.iter().map(|field| (field.name.clone(), field.kind.clone())).collect::<Vec<_>>();
    assert_eq!(shape(&filled), shape(&original));
    let back = filled.read_into(&blank).unwrap();
    assert_eq!(back.notes.len(), 0);
    assert_eq!(content_text(&back.state), content_text(document.state()));
}

#[test]
fn a_sample_character_comes_back_from_a_fillable_pdf_with_what_its_pages_do_not_show() {
    for name in ["brunna-flintmantle", "penny-placeholder-expenses"] {
        let document = Document::open(&repository(&format!("sample_characters/{name}.json"))).unwrap();
        let (state, form) = (document.state(), Form::read("out.pdf", fillable(document.state()).into()).unwrap());
        let back = form.read_into(&state.blank_copy()).unwrap();
        assert_eq!((words(&print(&back.state)), back.notes.len()), (words(&print(state)), 0), "{name}");
    }
}

#[test]
fn a_form_fills_its_own_character_only_with_what_was_changed_on_it() {
    let (_folder, mut document) = sailor();
    let exported = fillable(document.state());
    run(&mut document, "set sworn false");
    let both = |document: &Document| {
        let mut form = Form::read("out.pdf", exported.clone().into()).unwrap();
        form.fields.iter_mut().find(|field| field.name == "might").unwrap().values = vec!["9".to_owned()];
        form.read_into(document.state()).unwrap().state.evaluate("might & sworn")
    };
    assert_eq!(both(&document).to_string(), "9false");
    run(&mut document, "set name Bram");
    assert_eq!(both(&document).to_string(), "9true", "somebody else gets all of it");
}

#[test]
fn a_blank_form_keeps_its_own_words_and_leaves_the_defaults_alone() {
    let (_folder, document) = as_template(upright_form());
    let options =
        crate::model::PrintOptions { fillable: true, blanks: crate::model::Blanks::All, ..Default::default() };
    let (folder, pages) = (Folder::with(&[]), Layouter::default().print(document.state(), &options).unwrap());
    write_pages(&[pages], PageFormat::Pdf, &folder.path("out.pdf")).unwrap();
    let form = Form::open(&folder.path("out.pdf")).unwrap();
    assert!(form.fields.iter().all(|field| !field.is_read_only));
    let filled = form.fields.iter().map(|field| field.text()).filter(|text| !text.is_empty());
    assert_eq!(filled.collect::<Vec<_>>(), ["Zoë Ωmega", "one\ntwo", "007"]);
    assert_eq!(form.read_into(document.state()).unwrap().state.evaluate("name & port").to_string(), "Zoë ΩmegaN");
}

#[test]
fn a_fillable_pdf_holds_no_notes_and_no_words_that_are_not_printed() {
    let (folder, _) = sailor();
    folder.write(
        "game/layouts/page.json",
        json!({"name_field": "grit", "omit": ["name", "might"], "children": ["grit", "gear"]}).to_string(),
    );
    let mut document = folder.open("ada.json");
    let place = document.state().program().find("grit").unwrap().into();
    document.apply(crate::engine::Edit::Note { place, text: "Mutineer".into() }).unwrap();
    let back = read(fillable(document.state())).read_into(&document.state().blank_copy()).unwrap().state;
    let kept = content_text(&back);
    assert!(
        kept.contains("\"might\": 5") && kept.contains("Lamp") && !kept.contains("Ada") && !kept.contains("Mutineer"),
        "{kept}"
    );
}

#[test]
fn scripts_are_named_but_reach_neither_the_template_nor_an_export() {
    let notes = read(upright_form()).as_template().unwrap().1;
    assert!(notes.iter().any(|note| note.message.ends_with("neither run nor kept: harbour")), "{notes:?}");
    let (folder, document) = as_template(upright_form());
    let kept = fs::read(folder.path("log/backgrounds/log.pdf")).unwrap();
    folder.write("log/backgrounds/log.pdf", upright_form());
    for bytes in [kept, fillable(document.state()), fillable(folder.open("log").state())] {
        let all = format!("{:?}", lopdf::Document::load_mem(&bytes).unwrap().objects);
        assert!(all.contains("Helvetica") && !all.contains("JavaScript") && !all.contains(SECRET_SCRIPT));
    }
}

#[test]
fn a_pdf_that_cannot_be_used_says_why() {
    let cause = |bytes: &[u8]| Form::read("x.pdf", bytes.into()).err().unwrap().message;
    let mut dynamic = sample_form(0, [0, 0, 400, 500]);
    let catalog = dynamic.catalog_mut().unwrap();
    catalog.set("AcroForm", dictionary! { "XFA" => Vec::<Object>::new() });
    catalog.set("NeedsRendering", true);
    assert!(cause(&bytes_of(dynamic)).contains("XFA"));
    assert!(cause(&upright_form()[..900]).contains("its end is missing"));
    assert!(cause(b"%PDF-1.7\nrubbish\n%%EOF").contains("damaged"));
    assert!(cause(b"").contains("not a PDF"));
}

#[test]
fn a_damaged_annotation_is_told_of_and_hides_no_field_after_it() {
    let mut pdf = sample_form(0, [0, 0, 400, 500]);
    let first = pdf.get_pages()[&1];
    let page = pdf.get_dictionary_mut(first).unwrap();
    page.get_mut(b"Annots").unwrap().as_array_mut().unwrap().insert(0, Object::Reference((999, 0)));
    let form = read(bytes_of(pdf));
    assert_eq!((form.fields.len(), &*form.notes[0].message), (11, "left out: 1 damaged annotation"));
}

#[test]
fn no_damage_makes_reading_panic() {
    let whole = upright_form();
    let config = ProptestConfig {
        cases: 48,
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        ..Default::default()
    };
    proptest!(config, |(changes in prop::collection::vec((0..whole.len(), any::<u8>()), 1..12))| {
        let mut bytes = whole.clone();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        if let Ok((layer, _)) = Form::read("x.pdf", bytes.into()).and_then(|form| form.find_labels().as_template()) {
            prop_assert!(crate::engine::Program::new(crate::bundle::Template::new(vec![layer]).unwrap().into()).is_ok());
        }
    });
}

fn sailor() -> (Folder, Document) {
    let structure = json!({"fields": [
        {"id": "name", "type": "text"}, {"id": "might"}, {"id": "sworn", "type": "bool"}, {"id": "grit", "kind": "counter"},
        {"id": "watch", "kind": "option", "options": ["day", "night"]}, {"id": "gear", "kind": "list"}
    ]});
    let rules = json!({"formulas": {"grit.max": "might * 2"}, "modifiers": [{"target": "might", "value": 2}]});
    let values =
        json!({"name": "Ada", "might": 5, "sworn": true, "watch": "day", "gear": [{"name": "Rope"}, {"name": "Lamp"}]});
    let folder = Folder::with(&[
        ("game/template.json", "{}"),
        ("game/structure.json", &structure.to_string()),
        ("game/rules.json", &rules.to_string()),
        ("ada.json", &json!({"template": "./game", "values": values}).to_string()),
    ]);
    let document = folder.open("ada.json");
    (folder, document)
}

#[test]
fn a_character_prints_on_a_strangers_form_and_comes_back_by_the_same_conversion() {
    let ((_folder, document), form) = (sailor(), read(upright_form()));
    let (state, blank) = (document.state(), document.state().blank_copy());
    let mut binding = form.suggested(state.program());
    let shows: Vec<_> = binding.iter().map(|bound| bound.shows.as_str()).collect();
    assert_eq!(shows, ["name", "", "might", "", "", "'one\ntwo'", "'007'", "sworn", "", "", "watch"]);
    (binding[1], binding[3], binding[5]) = (Bound::to("gear[1].name"), Bound::to("grit.max"), Bound::to("upper(name)"));

    let saved = Json::of(&form.conversion(&binding, state)).to_text();
    let conversion = parse_conversion("log.json", saved.as_bytes(), &mut Vec::new()).unwrap();
    let on_form = form.carrying(state, Some(&conversion), &mut Vec::new()).unwrap();
    assert_eq!(form.binding_in(&on_form).unwrap()[..6], binding[..6]);
    let pages = print(&on_form);
    assert!(words(&pages).starts_with("Ada Rope 7 14 ADA 0 0 7"), "{}", words(&pages));
    assert!(words(&pages).contains("Lamp"), "a row without a box goes on the overflow page");

    let filled = read(fillable(&on_form));
    let Made::Characters(converted) =
        convert(&conversion, &filled.values_for(&conversion, state.program()), &blank).unwrap().made
    else {
        panic!()
    };
    for back in [&converted[0], &filled.read_into(&blank).unwrap().state] {
        let all = "name & might.base & sworn & watch & first(gear, true, name)";
        assert_eq!(back.evaluate(all).to_string(), "Ada5truedayRope");
    }
}

#[test]
fn text_that_a_box_cannot_hold_goes_on_an_overflow_page() {
    let (_folder, mut document) = as_template(upright_form());
    let long: Vec<_> = (0..120).map(|number| format!("w{number}")).collect();
    run(&mut document, &format!("set harbour {}", long.join(" ")));
    let pages = print(document.state());
    let printed = words(&pages).replace('…', "");
    assert_eq!(pages.frames.len(), 2);
    assert!(long.iter().all(|word| printed.split(' ').any(|own| own == word)), "{printed}");
}

#[test]
fn a_background_that_cannot_be_shown_is_reported_where_it_is_named() {
    let (folder, _) = sailor();
    folder.write("game/backgrounds/log.pdf", upright_form());
    folder.write("game/backgrounds/torn.png", "not a picture");
    for (keys, cause) in [
        (json!({"page": "a4", "background": "lug.pdf"}), "has no background `lug.pdf`"),
        (json!({"page": "a4", "background": "../template.json"}), "has no background"),
        (json!({"page": "a4", "background": "log.pdf", "background_page": 2}), "it has 1 page, and no page 2"),
        (json!({"page": "a4", "background": "torn.png"}), "neither a PDF nor"),
        (json!({"background": "log.pdf"}), "only a fixed page"),
    ] {
        folder.write("game/layouts/page.json", json!({"children": [keys]}).to_string());
        let document = folder.open("ada.json");
        let problem = Presentation::of(document.state()).problems()[0].to_string();
        assert!(problem.contains("page.json:1") && problem.contains(cause), "{problem}");
        assert!(words(&print(document.state())).contains("Ada"));
    }
}

fn on_every_kind(mut character: serde_json::Value) -> Document {
    character["template"] = json!(repository("tests/program/every-kind"));
    Document::from_bytes("c.json", character.to_string().as_bytes()).unwrap()
}

#[test]
fn a_rows_text_comes_back_across_a_page_break_and_nothing_unprinted_goes_along() {
    let note = |row: usize| (0..400).map(|word| format!("r{row}w{word}")).collect::<Vec<_>>().join(" ");
    let rows: Vec<_> =
        (0..5).map(|row| json!({"name": "Map", "values": {"note": note(row), "gone": "a stray"}})).collect();
    let document = on_every_kind(json!({"values": {"gear": rows}, "switches": {"secret.label": "a switch"}}));
    let (state, form) = (document.state(), Form::read("out.pdf", fillable(document.state()).into()).unwrap());
    let back = form.read_into(&state.blank_copy()).unwrap().state;
    assert_eq!(back.evaluate("join(gear.note)"), state.evaluate("join(gear.note)"));
    assert!(!content_text(&back).contains("a stray") && !content_text(&back).contains("a switch"));
}

#[test]
fn an_untouched_form_changes_nothing_that_its_boxes_show_only_in_part() {
    let mut document = on_every_kind(json!({"values": {"stress": 2.5, "story": "**Never** again\n\n- one"}}));
    let layout = json!({"children": [{"field": "story", "look": "bare"}, "stress"]});
    let part = crate::bundle::Part::Layout("own".into());
    let put = crate::bundle::Amendment::Put { part, at: Default::default(), value: Some(layout.into()) };
    let present = crate::engine::Edit::Present { layout: Some("own".into()), skin: None };
    document.apply(crate::engine::Edit::Batch(vec![crate::engine::Edit::Amend(vec![put]), present])).unwrap();
    let (state, form) = (document.state(), Form::read("out.pdf", fillable(document.state()).into()).unwrap());
    let back = form.read_into(&state.blank_copy()).unwrap().state;
    assert_eq!(back.evaluate("stress & story"), state.evaluate("stress & story"));
}

#[test]
fn rows_that_cannot_be_read_are_saved_beside_those_added_since() {
    let mut document = on_every_kind(json!({"values": {"gear": [{"name": "Axe", "active": "maybe"}]}}));
    run(&mut document, r#"add gear {"name": "Torch"}"#);
    let saved = content_text(document.state());
    assert!(["Torch", "gear_unread", "Axe"].iter().all(|word| saved.contains(word)), "{saved}");
}
