//! Any change to a merged part is written as a small difference that merges back to it.

use std::{path::Path, sync::Arc};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::Folder;
use crate::{
    bundle::{Amendment, Character, Folders, Part, Template, is_same, shipped},
    model::{Json, JsonPath, JsonStep},
};

const STRUCTURE: &str = r#"{"fields": [
  "a", // first
  {"id": "box", "kind": "container", "fields": ["b", {"id": "c", /* inside */ "default": 1}]},
  {"id": "bag", "kind": "list", "columns": ["w", "q"]},
  "z"
]}"#;

const LAYOUT: &str = r#"{"children": [
  {"id": "top", "children": ["a", {"field": "b", "look": "stat"}, {"children": ["c"]}]},
  {"id": "kit", "field": "bag", "children": ["w", "q"]},
  {"id": "foot", "children": ["z"]}
]}"#;

fn game() -> Folder {
    Folder::with(&[
        ("game/template.json", "{}"),
        ("game/structure.json", STRUCTURE),
        ("game/rules.json", r#"{"modifiers": [{"id": "m", "target": "a", "value": 1}, {"target": "b", "value": 2}]}"#),
        ("game/layouts/page.json", LAYOUT),
        ("game/libraries/one.json", r#"{"rows": {"bag": [{"name": "Old rope"}, {"id": "cup", "values": {"w": 1}}]}}"#),
        ("game/libraries/two.json", r#"{"packages": [{"id": "p", "name": "P"}], "rows": {"bag": [{"id": "axe"}]}}"#),
        ("house/template.json", r#"{"extends": "../game"}"#),
    ])
}

fn template(path: &Path) -> Arc<Template> {
    Character::blank(path).unwrap().template
}

/// `fields.1.label`
fn path(text: &str) -> JsonPath {
    let step = |step: &str| step.parse().map_or_else(|_| JsonStep::Key(step.into()), JsonStep::Index);
    JsonPath(text.split('.').map(step).collect())
}

fn json(text: &str) -> Json {
    serde_json::from_str::<serde_json::Value>(text).unwrap().into()
}

fn put(part: Part, at: &str, value: Option<&str>) -> Amendment {
    Amendment::Put { part, at: path(at), value: value.map(json) }
}

fn moved(part: Part, from: &str, list: &str, index: usize) -> Amendment {
    Amendment::Move { part, from: path(from), list: path(list), index }
}

fn page() -> Part {
    Part::Layout("page".into())
}

fn top_file(template: &Template, file: &str) -> String {
    String::from_utf8_lossy(&template.layers.last().unwrap().files[file]).into_owned()
}

#[test]
fn house_rules_say_only_what_changed() {
    use Part::{Library, Rules, Structure};
    let house = template(&game().path("house"));
    let insert = Amendment::Insert { part: Structure, list: path("fields.1.fields"), index: 0, item: "new".into() };
    for (amendment, file, expected) in [
        (
            put(Structure, "fields.1.fields.0.label", Some(r#""B""#)),
            "structure",
            r#"{"fields":[{"id":"b","label":"B"}]}"#,
        ),
        (put(Structure, "fields.3", None), "structure", r#"{"fields":[{"id":"z","remove":true}]}"#),
        (moved(Structure, "fields.3", "fields", 0), "structure", r#"{"fields":[{"id":"z","put_before":"a"}]}"#),
        (moved(Structure, "fields.0", "fields.1.fields", 9), "structure", r#"{"fields":[{"id":"a","put_in":"box"}]}"#),
        (insert, "structure", r#"{"fields":[{"id":"new","put_before":"b"}]}"#),
        (put(Rules, "modifiers.0.value", Some("5")), "rules", r#"{"modifiers":[{"id":"m","value":5}]}"#),
        (put(Rules, "modifiers.1", None), "rules", r#"{"modifiers":{"replace":[{"id":"m","target":"a","value":1}]}}"#),
        (
            put(page(), "children.2.look", Some(r#""stat""#)),
            "layouts/page",
            r#"{"children":[{"id":"foot","look":"stat"}]}"#,
        ),
        (
            put(Library, "rows.bag.0.values.w", Some("3")),
            "libraries/library",
            r#"{"rows":{"bag":[{"id":"old_rope","values":{"w":3}}]}}"#,
        ),
        (
            put(Library, "packages.0.name", Some(r#""Q""#)),
            "libraries/library",
            r#"{"packages":[{"id":"p.mod","name":"Q"}]}"#,
        ),
        (Amendment::Put { part: page(), at: JsonPath::default(), value: None }, "layouts/page", r#"{"remove":true}"#),
    ] {
        let written = top_file(&house.amended(&[amendment]).unwrap(), &format!("{file}.json"));
        assert_eq!(written.split_whitespace().collect::<String>(), expected);
    }
}

#[test]
fn comments_move_with_their_item_and_entries_stay_in_their_files() {
    let game = template(&game().path("game"));
    let amendments = [
        moved(Part::Structure, "fields.1.fields.1", "fields", 9),
        put(Part::Library, "rows.bag.2.name", Some(r#""Axe""#)),
    ];
    let changed = game.amended(&amendments).unwrap();
    let structure = top_file(&changed, "structure.json");
    assert!(structure.contains("// first") && structure.contains("/* inside */"), "{structure}");
    assert_eq!(top_file(&changed, "libraries/one.json"), top_file(&game, "libraries/one.json"));
    assert!(top_file(&changed, "libraries/two.json").contains("Axe"));
}

#[test]
fn what_is_added_is_laid_out_as_a_person_would_in_the_files_own_style() {
    let folder = Folder::with(&[("template.json", "{}"), ("structure.json", "{\r\n\t\"fields\": [\"a\"]\r\n}\r\n")]);
    let mut now = (*template(&folder.path(""))).clone();
    for (list, item) in [("fields", r#"{"id": "b", "kind": "list"}"#), ("fields.1.columns", r#"{"id": "c"}"#)] {
        now = now.amended(&[Amendment::append(Part::Structure, path(list), json(item))]).unwrap();
    }
    let expected = r#"{
>"fields": [
>>"a",
>>{
>>>"id": "b",
>>>"kind": "list",
>>>"columns": [
>>>>{"id": "c"}
>>>]
>>}
>]
}
"#;
    assert_eq!(top_file(&now, "structure.json"), expected.replace('>', "\t").replace('\n', "\r\n"));
}

#[test]
fn a_name_cannot_lead_out_of_the_template() {
    let game = template(&game().path("game"));
    for name in ["../x", "a/b", ".hidden", "c:d"] {
        let new = Amendment::Put { part: Part::Layout(name.into()), at: JsonPath::default(), value: Some(json("{}")) };
        assert!(game.amended(&[new]).unwrap_err().to_string().contains("cannot be a file"), "{name}");
    }
}

/// The paths of the items in a list and, if they nest, of those inside them.
fn items(json: &Json, list: &JsonPath, key: &str, found: &mut Vec<JsonPath>) {
    for index in 0..json.find(list).map_or(0, |items| items.items().len()) {
        found.push(list.index(index));
        items(json, &list.index(index).key(key), key, found);
    }
}

#[test]
fn any_run_of_changes_merges_back_to_what_was_wanted() {
    let folder = game();
    let lists = [
        (Part::Structure, "fields", "fields", "label"),
        (page(), "children", "children", "label"),
        (Part::Library, "rows.bag", "rows", "tags"),
    ];
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut now = (*template(&folder.path(["game", "house"][seed as usize % 2]))).clone();
        let (part, top, key, text_key) = &lists[seed as usize % 3];
        for step in 0..12 {
            let (mut wanted, mut all) = (now.json(part).clone(), Vec::new());
            items(&wanted, &path(top), key, &mut all);
            let Some((item, other)) = all.choose(rng).cloned().zip(all.choose(rng).cloned()) else { break };
            let (list, index) = if rng.random_bool(0.3) { (other.key(key), 0) } else { other.in_list().unwrap() };
            let amendment = match rng.random_range(0..5) {
                0 => Amendment::Put { part: part.clone(), at: item.key(text_key), value: Some("x".into()) },
                1 => Amendment::Put { part: part.clone(), at: item, value: None },
                2 => Amendment::Insert {
                    part: part.clone(),
                    list,
                    index,
                    item: json(&format!(r#"{{"id": "n{step}"}}"#)),
                },
                _ if list.starts_with(&item) => continue,
                _ => Amendment::Move { part: part.clone(), from: item, list, index },
            };
            amendment.change(&mut wanted).unwrap();
            now = now.amended(&[amendment]).unwrap();
            assert!(is_same(now.json(part), &wanted, part), "seed {seed}, step {step}:\n{}\n{wanted}", now.json(part));
            assert_eq!(now.warnings.first().map(ToString::to_string), None, "seed {seed}, step {step}");
        }
    }
}

/// The editor's model is the merged JSON. Each part is changed and changed back, so that it really is written.
#[test]
fn a_shipped_template_goes_through_the_editor_unchanged() {
    for id in shipped::template_ids() {
        let (shipped, folder) = (template(Path::new(id)), Folder::with(&[]));
        shipped.layers.last().unwrap().files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        let copy = template(&folder.path(""));
        for original in [&shipped, &copy] {
            // Over a shipped template, a head or a skin is a whole copy and no difference.
            let is_whole = |part: &Part| matches!(part, Part::Head | Part::Skin(_));
            let parts = || original.parts().filter(|part| !is_whole(part) || Arc::ptr_eq(original, &copy));
            let mark = |part: &Part| match part {
                Part::Library => format!("rows.{}.0._mark", original.library.rows.keys().next().unwrap()),
                _ => "_mark".to_owned(),
            };
            let marks: Vec<_> = parts().map(|part| put(part.clone(), &mark(part), Some("1"))).collect();
            let whole = |part: &Part| Amendment::Put {
                part: part.clone(),
                at: JsonPath::default(),
                value: Some(original.json(part).clone()),
            };
            let marked = original.amended(&marks).unwrap();
            assert!(parts().all(|part| marked.json(part).find(&path(&mark(part))).is_some()), "{id}");
            let back = marked.amended(&parts().map(whole).collect::<Vec<_>>()).unwrap();
            let mut folders = Folders::default();
            folders.learn(original, None);
            folders.save(&marked).and_then(|()| folders.save(&back)).unwrap();
            assert_eq!(back.layers.len(), original.layers.len(), "{id}");
        }
        for (name, bytes) in &shipped.layers.last().unwrap().files {
            assert!(folder.read(name).as_bytes() == &bytes[..], "{id}/{name} has changed");
        }
    }
}
