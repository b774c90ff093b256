//! Renaming and deleting fields, and what becomes of the values that they held.

use std::{fs, path::Path};

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{Folder, content_text, everything, get, repository, run};
use crate::{
    bundle::{Part, shipped},
    document::{
        Document,
        restructure::{Age, Dependent, Position, delete, duplicate, left_behind, rename},
    },
    engine::{Edit, FieldId, Prop, State},
    layout::check_presentation,
    model::Json,
    play::{Actions, guidance_problems},
};

const FILES: [(&str, &str); 8] = [
    ("game/template.json", "{}"),
    (
        "game/structure.json",
        r#"{"fields": [
          // The scores.
          {"id": "might", "tags": ["score"]}, {"id": "wits", "tags": ["score"]}, "rank",
          {"id": "best", "kind": "option", "from": "@score", "options": ["might", "wits"]},
          {"id": "calling", "kind": "package"}, {"id": "guard", "kind": "summary"}, {"id": "load", "kind": "summary"},
          {"id": "strike", "kind": "button"},
          {"id": "gear", "kind": "list", "columns": ["weight", "rank", {"id": "harm", "type": "dice"}, {"id": "bulk", "kind": "summary"}]}
        ]}"#,
    ),
    (
        "game/rules.json",
        r#"{"tables": {"might": {"1": 100}}, "formulas": {
          "guard": "might + let(might, 1, might) + lookup(might, 1) + ('might' == 'x') + (best.choice == 'might')",
          "load": "sum(gear.weight) + sum(gear, rank) + rank", "gear.bulk": "weight * might + sheet.rank"
        }, "modifiers": [{"id": "worn", "source": "gear", "target": "=if(weight, 'guard')", "value": "rank"}]}"#,
    ),
    (
        "game/behaviour.json",
        r#"{"actions": [{"id": "strike", "label": "Strike", "steps": [
          {"change": "wits", "by": "might"}, {"add": "gear", "values": {"weight": "might"}},
          {"say": "might {might} {{might}}"}, {"let": "1", "as": "might"}, {"say": "{might}"}
        ]}], "autofill": [{"fill": "@score", "deal": [1, 2], "weights": {"might": "rank"}}]}"#,
    ),
    (
        "game/libraries/all.json",
        r#"{"packages": [{"id": "smith", "for": "calling", "choices": [{"id": "pick", "from": "@score"}],
          "modifiers": [{"target": "=pick", "value": 1}], "grants": [{"list": "gear", "entry": "tongs", "values": {"rank": 2}}]}],
          "rows": {"gear": [{"id": "tongs", "values": {"weight": 1}}]}}"#,
    ),
    (
        "game/layouts/main.json",
        r#"{"children": [{"field": "guard", "marks": ["might"], "when": "might"}, "rank", {"field": "gear", "children": ["rank"]}]}"#,
    ),
    ("game/skins/own/skin.json", r#"{"styles": {"value#might, label": {"size": 9}}}"#),
    (
        "c.json",
        r#"{"template": "./game", "values": {"might": 3, "wits": 5, "rank": 7, "best": "might",
          "calling": {"id": "smith", "chosen": {"pick": ["might"]}},
          "gear": [{"id": "axe", "values": {"weight": 4, "rank": 1, "harm": "1d6 + might + rank"}}]},
          "row_changes": {"gear": [{"id": "tongs", "values": {"weight": 2}}]},
          "overrides": {"gear[axe].bulk": 9}, "switches": {"might.locked": true}, "notes": {"might": "Born so", "gear[axe].weight": "Wet"},
          "configurations": {"gear": {"Light": [{"id": "axe", "active": false}]}},
          "modifiers": [{"target": "gear[axe].weight", "value": "might"}]}"#,
    ),
];

fn field(state: &State, path: &str) -> FieldId {
    state.program().ids().find(|&field| state.program().formula_path(field, Prop::Value) == path).expect(path)
}

fn renamed(document: &mut Document, path: &str, id: &str) -> Result<(), String> {
    let amendments =
        rename(document.state().program(), &[(field(document.state(), path), id.into())], Age::Established);
    document.apply(Edit::Amend(amendments.map_err(|problem| problem.to_string())?)).unwrap();
    Ok(())
}

fn problems(state: &State) -> Vec<String> {
    let of_parts = [Actions::new(state.program()).problems, guidance_problems(state), check_presentation(state)];
    state.program().problems.iter().chain(of_parts.iter().flatten()).map(|problem| problem.message.clone()).collect()
}

/// The fields gain `_zq`, and each sheet that was saved before is the same but for that.
fn assert_follows(paths: &[String], sheets: &[State]) -> Result<(), String> {
    let (old, path) = (sheets[0].program(), paths[..paths.len().min(3)].join(", "));
    let fields = paths.iter().map(|path| field(&sheets[0], path));
    let ids: Vec<_> = fields.map(|field| (field, format!("{}_zq", old[field].id))).collect();
    let mut state = sheets[0].clone();
    state.apply(Edit::Amend(rename(old, &ids, Age::Established).map_err(|it| format!("{path}: {it}"))?)).unwrap();
    if problems(&state) != problems(&sheets[0]) {
        return Err(format!("{path}: {:?}", problems(&state)));
    }
    let plain = |state: &State| {
        everything(state).into_iter().map(|line| line.to_lowercase().replace("_zq", "").replace(" zq", ""))
    };
    for sheet in sheets {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let sheet = State::new(old.clone(), sheet.content(), sheet.used_media(), &mut before);
        let followed = State::new(state.program().clone(), sheet.content(), sheet.used_media(), &mut after);
        assert_eq!(before.len(), after.len(), "{path}: {after:?}");
        let differences: Vec<_> = plain(&sheet).zip(plain(&followed)).filter(|(old, new)| old != new).take(5).collect();
        if !differences.is_empty() {
            return Err(format!("{path}: {differences:?}"));
        }
    }
    Ok(())
}

fn renameable(state: &State) -> Vec<String> {
    let paths = state.program().ids().map(|field| state.program().formula_path(field, Prop::Value));
    paths.filter(|path| !path.ends_with(".name")).collect()
}

#[test]
fn a_rename_changes_what_names_the_field_and_nothing_else() {
    let folder = Folder::with(&FILES);
    let mut document = folder.open("c.json");
    assert_eq!(problems(document.state()), [""; 0]);
    for path in renameable(document.state()) {
        assert_follows(&[path], &[document.state().clone()]).unwrap();
    }
    for (path, id) in [("might", "brawn"), ("gear.rank", "tier"), ("gear", "kit"), ("strike", "hit")] {
        renamed(&mut document, path, id).unwrap();
    }
    run(&mut document, "save");
    for (file, written) in [
        ("game/structure.json", "// The scores."),
        (
            "game/rules.json",
            "brawn + let(might, 1, might) + lookup(might, 1) + ('might' == 'x') + (best.choice == 'brawn')",
        ),
        ("game/rules.json", "sum(kit.weight) + sum(kit, tier) + rank"),
        ("game/behaviour.json", r#""might {brawn} {{might}}"}, {"let": "1", "as": "might"}, {"say": "{might}"}"#),
        ("game/behaviour.json", r#"{"click": "hit"}"#),
        ("game/layouts/main.json", r#""rank", {"field": "kit", "children": ["tier"]}"#),
        ("game/skins/own/skin.json", "value#brawn, label"),
        ("c.json", "1d6 + brawn + tier"),
    ] {
        assert!(folder.read(file).contains(written), "{written} in {}", folder.read(file));
    }
    assert_eq!(get(&folder.open("c.json"), "brawn.label & brawn"), "Might4");
}

#[test]
fn an_id_that_would_mean_something_else_is_reached_through_the_sheet_or_refused() {
    let mut document = Folder::with(&FILES).open("c.json");
    let before = get(&document, "gear[tongs].bulk");
    assert!(renamed(&mut document, "wits", "Might").unwrap_err().contains("Might has the id `Might` already"));
    assert!(renamed(&mut document, "wits", "d6").unwrap_err().contains("reads as dice"));
    assert!(renamed(&mut document, "gear.name", "title").unwrap_err().contains("every list has"));
    renamed(&mut document, "gear.weight", "might").unwrap();
    assert!(document.state().program().template.json(&Part::Rules).to_string().contains("might * sheet.might"));
    assert_eq!(get(&document, "gear[tongs].bulk"), before);
}

#[test]
fn characters_saved_at_any_time_follow_a_swap() {
    let folder = Folder::with(&FILES);
    let mut document = folder.open("c.json");
    for (index, (path, id)) in [("might", "spare"), ("wits", "might"), ("spare", "wits")].into_iter().enumerate() {
        renamed(&mut document, path, id).unwrap();
        document.save(&folder.path(&format!("{index}.json"))).unwrap();
    }
    for file in ["c.json", "0.json", "1.json", "2.json"] {
        let saved = folder.open(file);
        assert_eq!(get(&saved, "wits & might & best.choice"), "45wits", "{file}");
        assert_eq!(content_text(saved.state()), content_text(document.state()), "{file}");
    }
    while document.undo().is_some() {}
    assert_eq!(get(&document, "might & wits"), "45");
}

/// Every field at once, and then one by itself; `RENAMES=1000` takes each by itself.
#[test]
fn the_samples_are_the_same_whichever_field_is_renamed() {
    let count = std::env::var("RENAMES").map_or(1, |count| count.parse().unwrap());
    let files = fs::read_dir(repository("sample_characters")).unwrap().map(|entry| entry.unwrap().path());
    let samples: Vec<_> = files.filter_map(|file| Document::open(&file).ok()).collect();
    let mut failures = Vec::new();
    for id in shipped::template_ids() {
        let blank = Document::open(Path::new(id)).unwrap();
        let is_of_it = |sample: &&Document| {
            sample.state().program().template.layers.len() == blank.state().program().template.layers.len()
                && sample.state().program().template.head.id == id
        };
        let sheets: Vec<_> =
            [&blank].into_iter().chain(samples.iter().filter(is_of_it)).map(|it| it.state().clone()).collect();
        let paths = renameable(blank.state());
        let some = paths.sample(&mut ChaCha8Rng::seed_from_u64(4), count);
        let runs = [&paths[..]].into_iter().chain(some.map(std::slice::from_ref));
        failures.extend(runs.filter_map(|paths| assert_follows(paths, &sheets).err()));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn deleting_tells_what_depends_on_a_field_and_tidies_its_own() {
    let mut document = Folder::with(&FILES).open("c.json");
    let listed =
        |all: &[Dependent]| all.iter().map(|it| format!("{}: {}", it.sort, it.names.join(" "))).collect::<Vec<_>>();
    let deletion = delete(document.state().program(), field(document.state(), "gear.weight")).unwrap();
    assert_eq!(listed(&deletion.broken), ["Actions: Strike", "Formulas: load gear.bulk", "Rules: worn"]);
    assert_eq!(listed(&deletion.tidied), ["Values in entries: tongs"]);

    let deletion = delete(document.state().program(), field(document.state(), "guard")).unwrap();
    assert_eq!(listed(&deletion.tidied), ["Places in layouts: main", "Formulas: guard"]);
    document.apply(Edit::Amend(deletion.amendments)).unwrap();
    assert_eq!(problems(document.state()), ["#worn: no field named `guard`"]);
}

#[test]
fn a_value_outlives_its_field_until_it_is_recovered_or_discarded() {
    let folder = Folder::with(&FILES);
    let mut document = folder.open("c.json");
    for path in ["might", "gear.weight"] {
        let deletion = delete(document.state().program(), field(document.state(), path)).unwrap();
        document.apply(Edit::Amend(deletion.amendments)).unwrap();
    }
    run(&mut document, "save");
    let mut document = folder.open("c.json");
    let strays = document.state().strays();
    assert_eq!(
        strays.iter().map(|stray| (stray.path(), stray.values.len())).collect::<Vec<_>>(),
        [("might".into(), 1), ("gear.weight".into(), 2)]
    );
    let mut recover = |index: usize, path: Option<&str>| {
        let into = path.map(|path| field(document.state(), path));
        document.apply(Edit::Recover { stray: strays[index].clone(), into }).is_ok()
    };
    assert!(!recover(0, Some("gear")) && recover(0, Some("rank")) && recover(1, Some("gear.rank")));
    assert_eq!(get(&document, "rank & rank.locked & gear[axe].rank & gear[tongs].rank"), "3true42");
    assert_eq!(document.state().strays(), []);

    while document.undo().is_some() {}
    document.apply(Edit::Recover { stray: strays[1].clone(), into: None }).unwrap();
    document.apply(Edit::Amend(vec![Position::last().adding(Json::from("fresh"))])).unwrap();
    renamed(&mut document, "fresh", "might").unwrap();
    assert_eq!((get(&document, "might"), document.state().strays()), ("3".into(), Vec::new()));
}

#[test]
fn a_copy_of_a_list_has_its_columns_and_their_formulas() {
    let mut document = Folder::with(&FILES).open("c.json");
    let (path, amendments) = duplicate(document.state().program(), field(document.state(), "gear")).unwrap();
    document.apply(Edit::Amend(amendments)).unwrap();
    let bulk = field(document.state(), &format!("{path}.bulk"));
    assert_eq!(document.state().program().formula(bulk, Prop::Value), Some("weight * might + sheet.rank"));
}

#[test]
fn what_time_names_follows_a_rename() {
    let timed = shipped::template_ids().map(|id| Document::open(Path::new(id)).unwrap());
    let mut failures = Vec::new();
    for document in timed.filter(|document| document.template().behaviour.clock.is_some()) {
        let (state, behaviour) = (document.state(), document.template().json(&Part::Behaviour));
        let sections = ["clock", "effects", "encounter"]
            .map(|key| behaviour.get(key).map(Json::to_string).unwrap_or_default())
            .concat();
        let mut paths = renameable(state);
        let id = |path: &str| path.rsplit('.').next().unwrap().to_owned();
        paths.retain(|path| {
            sections.contains(&format!("{}\"", id(path))) || behaviour.to_string().contains(&format!("other.{path}"))
        });
        assert!(!paths.is_empty());
        failures.extend(paths.chunks(4).filter_map(|paths| assert_follows(paths, std::slice::from_ref(state)).err()));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_problems_say_what_is_unused_now() {
    let mut document = Folder::with(&FILES).open("c.json");
    let unused =
        |document: &Document| document.file_problems().filter(|it| it.message.contains("but not used")).count();
    let deletion = delete(document.state().program(), field(document.state(), "wits")).unwrap();
    document.apply(Edit::Amend(deletion.amendments)).unwrap();
    assert_eq!(unused(&document), 1);
    let (stray, into) = (document.state().strays().remove(0), Some(field(document.state(), "rank")));
    document.apply(Edit::Recover { stray, into }).unwrap();
    assert_eq!(unused(&document), 0);
    document.undo();
    assert_eq!(unused(&document), 1);
    document.undo();
    assert_eq!(unused(&document), 0);
}

#[test]
fn the_tests_and_scenarios_of_a_template_follow_a_rename() {
    let script = "# might\r\nset might 3\r\nset best might\r\nadd gear {\"name\": \"might\", \"values\": {\"harm\": \"1d6 + might\"}}\r\n\
        join Bo\r\nas Bo: expect refusal \"a\" set might much\r\nexpect of('Bo', might) + might == 3 and best == 3\r\n";
    let scenario = r#"{"actors": [{"set": {"might": 2}, "priorities": [{"line": "set might 1", "when": "other.might"}]}], // might
        "sweep": [{"field": "best", "values": ["might"]}], "measures": {"might": "might"}}"#;
    let mixed = r#"{"actors": [{}, {"sheet": "another-game"}], "until": "might"}"#;
    let folder = Folder::with(&FILES);
    for (file, text) in [("tests/a.txt", script), ("scenarios/a.json", scenario), ("scenarios/b.json", mixed)] {
        folder.write(&format!("game/{file}"), text);
    }
    let mut document = Document::design(&folder.path("game")).unwrap();
    assert_eq!(left_behind(document.state().program(), field(document.state(), "might")), ["scenarios/b.json"]);
    renamed(&mut document, "might", "brawn").unwrap();
    document.save_template().unwrap();
    let but_for = |text: &str, kept: [&str; 2]| {
        let renamed = text.replace("might", "brawn");
        kept.iter()
            .fold(renamed, |text, kept| text.replacen(&kept.replace("might", "brawn"), kept, 1))
            .replace([' ', '\n'], "")
    };
    let read = |file: &str| folder.read(file).replace([' ', '\n'], "");
    assert_eq!(read("game/tests/a.txt"), but_for(script, ["# might", "\"name\": \"might\""]));
    assert_eq!(read("game/scenarios/a.json"), but_for(scenario, ["// might", "\"measures\": {\"might\""]));
    assert_eq!(folder.read("game/scenarios/b.json"), mixed);
}

/// In a copy of each of the smallest, every field is renamed at once.
#[test]
fn the_tests_of_shipped_templates_pass_after_a_rename() {
    let mut all: Vec<_> = shipped::template_ids().map(|id| (id, shipped::template(id).unwrap())).collect();
    all.sort_by_key(|(_, files)| files.values().map(|bytes| bytes.len()).sum::<usize>());
    let mut failures = Vec::new();
    for (id, files) in all.into_iter().take(2) {
        let folder = Folder::with(&[]);
        files.iter().for_each(|(file, bytes)| folder.write(&format!("{id}/{file}"), bytes));
        let mut document = Document::design(&folder.path(id)).unwrap();
        let (state, program) = (document.state(), document.state().program());
        let fields = renameable(state).into_iter().filter(|path| path != "name").map(|path| field(state, &path));
        let ids: Vec<_> = fields.map(|field| (field, format!("{}_zq", program[field].id))).collect();
        document.apply(Edit::Amend(rename(&program.clone(), &ids, Age::Established).unwrap())).unwrap();
        let layer = document.template().layers.last().unwrap();
        for file in layer.files_in("tests") {
            let (mut sheet, mut console) = (document.blank_copy(), crate::console::Console::new(Some(0)));
            let lines = crate::console::split_lines(&layer.files[file]);
            let fails = |line: &String| Some(format!("{id}/{file}: {line}: {}", console.line(&mut sheet, line).err()?));
            failures.extend(lines.iter().find_map(fails));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
