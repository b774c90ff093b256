//! Every key of a structure or a layout can be changed without opening a file.

use std::collections::BTreeSet;

use super::*;
use crate::bundle::{FileKind, Part};

/// `Type.key`, then the name of its control, or of what shows the key's work where no one box holds it.
const STRUCTURE_CONTROLS: &str = "
    .fields Add a field; .properties Property to declare; FieldSpec.id Field id; FieldSpec.formerly Field id;
    FieldSpec.kind Field kind; FieldSpec.type Field type; FieldSpec.label Field label; FieldSpec.help Field help;
    FieldSpec.default Field default; FieldSpec.tags Field tags; FieldSpec.format Field format;
    FieldSpec.round Field rounding; FieldSpec.active Active; FieldSpec.visible Visible; FieldSpec.locked Locked;
    FieldSpec.required Required; FieldSpec.properties Own defaults; FieldSpec.roll Roll formula;
    FieldSpec.options Add option; FieldSpec.multiple Holds several; FieldSpec.from Field picks from;
    FieldSpec.where Field only where; FieldSpec.of Field stands for; FieldSpec.linked Rows are other sheets;
    FieldSpec.show Field shown as; FieldSpec.icon Field icon; FieldSpec.max_height Field scrolls above;
    FieldSpec.enforced Refuses to go over; FieldSpec.columns Add a field; FieldSpec.fields Add a field";

const LAYOUT_CONTROLS: &str = "
    .name Layout title; .name_field Layout named by; .omit Layout left out; .screen_only Layout not printed;
    .children Go into; Node.field Table column 1 shows; Node.id Box id; Node.text Box text; Node.choices Add to the layout;
    Node.children Go into; Node.flow Box flow; Node.columns Box columns; Node.title Box title; Node.panel In a panel;
    Node.page Box size; Node.landscape On its side; Node.tile Full size; Node.guides Box guides down;
    Node.look Box look; Node.label Box label here; Node.label_at Box label place; Node.note Box note;
    Node.remark Box remark; Node.marks Add mark; Node.badge Box badge; Node.shape Box shape; Node.align Box align;
    Node.class Box style classes; Node.x Box from the left; Node.y Box from the top; Node.width Box width;
    Node.share Box share; Node.height Box least height; Node.max_height Box scrolls above; Node.lines Box ruled lines;
    Node.gap Box gap; Node.grow Takes what is spare; Node.only Box shown; Node.when Box shown when;
    Node.print_when Box printed when; Node.new_page Starts a page; Node.keep Is never split;
    Node.background Box background; Node.background_page Box its page; Node.value Box shows; Node.row Box row;
    Node.option Box ticked from; Node.size Box text size; Node.wrap Several, from the top; Node.tick Ticked for any value;
    Node.cells Box comb cells; Node.color Box ink; Node.fill Box fill; Node.border Box border; Node.form_name Box name in;
    Guides.x Box guides down; Guides.y Box guides across; Mark.field Mark 1 field; Mark.shape Mark 1 shape";

/// The keys of the file and of these types. Those for merging are written by the editor itself.
fn keys(kind: FileKind, types: &[&str]) -> BTreeSet<String> {
    let is_for_merging = |key: &&String| ["remove", "replace", "put_before", "put_in"].contains(&key.as_str());
    let properties = |model: &Json| -> Vec<String> {
        model["properties"].as_object().unwrap().keys().filter(|key| !is_for_merging(key)).cloned().collect()
    };
    let schema = kind.schema();
    let models = [("", &schema)].into_iter().chain(types.iter().map(|name| (*name, &schema["$defs"][name])));
    models.flat_map(|(name, model)| properties(model).into_iter().map(move |key| format!("{name}.{key}"))).collect()
}

fn assert_covered(controls: &str, keys: BTreeSet<String>, seen: &BTreeSet<String>) {
    let controls: Vec<_> = controls.split(';').map(|line| line.trim().split_once(' ').unwrap()).collect();
    let unseen: Vec<_> = controls.iter().filter(|(_, name)| !seen.iter().any(|seen| seen.starts_with(name))).collect();
    assert!(unseen.is_empty(), "{unseen:?} are not among {seen:?}");
    assert_eq!(controls.iter().map(|(key, _)| key.to_string()).collect::<BTreeSet<_>>(), keys);
}

fn with_fields(structure: Json) -> Window {
    let mut window = Window::start(|folder| {
        fs::write(folder.join("game/structure.json"), structure.to_string()).unwrap();
        fs::write(folder.join("game/rules.json"), "{}").unwrap();
        fs::remove_dir_all(folder.join("game/libraries")).unwrap();
        Some(write_character(folder, "hero.json", json!({})))
    });
    window.click("Configure");
    window
}

#[test]
fn every_key_of_a_structure_has_a_control() {
    let fields = json!([
        {"id": "might", "roll": "1d6"}, {"id": "load", "kind": "tracker", "show": "icons"}, {"id": "stance", "kind": "option"},
        {"id": "gear", "kind": "list"}, {"id": "worn", "kind": "list", "from": "gear"}, {"id": "twin", "kind": "alias", "of": "might"},
    ]);
    let mut window = with_fields(json!({"properties": {"cost": 0}, "fields": fields}));
    let mut seen = BTreeSet::from_iter(window.names());
    for field in fields.as_array().unwrap() {
        seen.extend(window.configure(field["id"].as_str().unwrap()).names());
    }
    assert_covered(STRUCTURE_CONTROLS, keys(FileKind::Structure, &["FieldSpec"]), &seen);
}

#[test]
fn every_key_of_a_layout_has_a_control() {
    let mut window = Window::arranging(json!([
        {"flow": "row", "children": [{"field": "might", "marks": ["secret"]}, {"text": "Hello"}]},
        {"flow": "grid", "children": [{"field": "gear", "children": ["weight"]}]},
        {"page": "boundless", "children": [{"field": "guard", "x": 8, "y": 8, "width": 90}]},
        {"page": "a5", "background": "form.pdf", "children": [
            {"field": "vigour", "x": 8, "y": 8, "width": 90, "height": 20}, {"value": "guard", "label": "Ward", "x": 8, "y": 40, "width": 90, "height": 20},
        ]},
    ]));
    let mut seen = BTreeSet::from_iter(window.names());
    seen.extend(window.click("Go into Row").click("Go into “Hello”").names());
    window.click("Select Might").click("Expand more about the box");
    for label in ["Might", "Gear", "Guard"] {
        seen.extend(window.click(&format!("Select {label}")).names());
        seen.extend(window.press(Key::Escape).names());
    }
    // The page is under the canvas, out of the pointer's reach.
    seen.extend(window.press(Key::Escape).click("Go into Page").names());
    seen.extend(window.click("Go into Vigour").names());
    seen.extend(window.click("Go to Page").click("Go into Ward").names());
    assert_covered(LAYOUT_CONTROLS, keys(FileKind::Layout, &["Node", "Guides", "Mark"]), &seen);
}

#[test]
fn a_counter_takes_an_icon_and_drops_it_with_that_look() {
    let mut window = with_fields(json!({"fields": [{"id": "luck", "kind": "counter"}]}));
    let spec = |window: &Window| {
        serde_json::to_value(window.document().template().json(&Part::Structure)).unwrap()["fields"][0].take()
    };
    window.configure("luck").click("Field shown as").click("Icons").click("Field icon").click("Heart");
    assert_eq!(spec(&window), json!({"id": "luck", "kind": "counter", "show": "icons", "icon": "heart"}));
    assert_eq!(
        spec(window.click("Field shown as").click("Bar")),
        json!({"id": "luck", "kind": "counter", "show": "bar"})
    );
}
