//! The tables of kinds, held against the shipped templates.

use std::path::Path;

use super::{Control, Key, Kind, SpecForm, kit::ROW};
use crate::{
    app::configure::{
        actions::{
            kinds::{ACTION, FILLS, SITUATION, TIME},
            starters::STARTERS,
            step_kinds::{STEPS, TRIGGERS},
        },
        drafts::{Checked, Drafts},
        library::kinds::{ENTRY, PACKAGE},
    },
    bundle::{Amendment, Part},
    document::Document,
    model::{Json, JsonPath},
};

/// Collects the places of the keys that would get only a plain box.
fn uncovered(json: &Json, kinds: &[Kind], at: &str, found: &mut Vec<String>) {
    let Some(kind) = Kind::of(kinds, json) else { return found.push(format!("{at}: {json}")) };
    for member in json.members().iter().filter(|member| !member.key.starts_with(['_', '$'])) {
        let at = format!("{at}.{}", *member.key);
        match kind.keys().find(|key| *key.line.key == **member.key) {
            Some(key) => inside(&member.value, key, &at, found),
            None => found.push(at),
        }
    }
}

fn inside(json: &Json, key: &Key, at: &str, found: &mut Vec<String>) {
    for item in json.as_list() {
        match key.control {
            Control::Cards(_, kinds) => uncovered(item, kinds, at, found),
            Control::Object(kind) => uncovered(item, std::slice::from_ref(kind), at, found),
            Control::Rows => uncovered(item, &ROW, at, found),
            Control::Steps => uncovered(item, &STEPS, at, found),
            Control::Bands => {
                let steps = item.get("steps").into_iter().flat_map(Json::as_list);
                steps.for_each(|step| uncovered(step, &STEPS, at, found));
            }
            _ => {}
        }
    }
}

#[test]
fn every_key_of_a_shipped_behaviour_or_library_has_a_control() {
    let (mut found, mut count) = (Vec::new(), 0);
    for folder in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("templates")).unwrap() {
        let document = Document::open(&folder.unwrap().path()).unwrap();
        let template = &document.state().program().template;
        for section in [Part::Behaviour, Part::Library].iter().flat_map(|part| template.json(part).members()) {
            let (at, json) = (format!("{}: {}", template.head.id, *section.key), &section.value);
            let (items, kinds): (Vec<_>, &[Kind]) = match &**section.key {
                "dice" | "$schema" => continue,
                "actions" => (json.items().iter().collect(), std::slice::from_ref(&ACTION)),
                "situations" => (json.items().iter().collect(), std::slice::from_ref(&SITUATION)),
                "autofill" => (json.items().iter().collect(), &FILLS),
                "packages" => (json.items().iter().collect(), std::slice::from_ref(&PACKAGE)),
                "rows" => {
                    (json.members().iter().flat_map(|list| list.value.items()).collect(), std::slice::from_ref(&ENTRY))
                }
                name => {
                    let page = TIME.iter().find(|(_, key)| key.line.key == name);
                    inside(json, &page.unwrap_or_else(|| panic!("{at} has no page")).1, &at, &mut found);
                    continue;
                }
            };
            count += items.len();
            items.into_iter().for_each(|item| uncovered(item, kinds, &at, &mut found));
        }
    }
    found.dedup();
    assert!(count > 1000, "only {count} objects were looked at");
    assert_eq!(found, [""; 0]);
}

#[test]
fn whatever_a_menu_adds_is_of_its_kind_and_has_no_fault() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("libraries")).unwrap();
    for (file, text) in [
        ("template.json", r#"{"id": "small"}"#),
        (
            "structure.json",
            r#"{"fields": [{"id": "vigour", "kind": "counter"}, {"id": "now"}, {"id": "pause"},
                {"id": "stance", "kind": "option", "options": ["calm"]}, {"id": "gear", "kind": "list"}]}"#,
        ),
        ("rules.json", r#"{"formulas": {"vigour.max": "5"}}"#),
        (
            "libraries/gear.json",
            r#"{"rows": {"gear": [{"name": "Rope", "choices": [{"id": "knot", "options": ["a"]}]}]}}"#,
        ),
        (
            "behaviour.json",
            r#"{"clock": {"field": "now", "timers": ["pause"]}, "events": [{"id": "blow"}], "effects": [{"id": "gear"}],
                "actions": [{"id": "first"}, {"id": "second", "ability": {"aim": "'self'"}}]}"#,
        ),
    ] {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let document = Document::open(folder.path()).unwrap();
    let (state, at) = (document.state(), JsonPath::of("actions").index(0));
    let (drafts, requests) = (&mut Drafts::default(), &mut Vec::new());
    let form = SpecForm { state, part: Part::Behaviour, at: at.clone(), subject: String::new(), drafts, requests };
    let menus: [(&[Kind], _); 5] = [
        (&STEPS, at.key("steps")),
        (&TRIGGERS, at.key("on")),
        (&STARTERS, JsonPath::of("actions")),
        (&FILLS, JsonPath::of("autofill")),
        (std::slice::from_ref(&SITUATION), JsonPath::of("situations")),
    ];
    let mut faults = Vec::new();
    for (kinds, list) in menus {
        for kind in kinds {
            let json = form.fresh(kind.new, &list).unwrap();
            assert_eq!(Kind::of(kinds, &json).unwrap().marks, kind.marks);
            let checked = Checked::tried(vec![Amendment::append(Part::Behaviour, list.clone(), json)], state);
            faults.extend(checked.remarks.iter().map(|remark| format!("{}: {}", kind.name, remark.text)));
        }
    }
    assert_eq!(faults, [""; 0]);
}
