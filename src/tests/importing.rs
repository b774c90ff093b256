//! Conversions, from the cases in `tests/fixtures/imports`; and characters that move to another structure.

use std::fs;

use proptest::prelude::*;
use serde_json::json;

use super::{Folder, content_text, get, repository, run};
use crate::{
    bundle::{LibraryFile, Loaded, parse_source},
    document::{Document, adapted},
    engine::Edit,
    import::{Imported, Made, check_conversion, import, parse_conversion},
    model::{Diagnostic, Json, Member, Source},
};

fn game() -> Document {
    Document::open(&repository("tests/fixtures/imports/game")).unwrap()
}

/// A character goes through its file's text, and a library is loaded.
fn converted(source: &Json, conversion: Option<&Json>) -> Loaded<(Document, Vec<Diagnostic>)> {
    let (mut sheet, mut warnings) = (game(), Vec::new());
    let conversion = conversion.map(|it| parse_conversion("c.json", it.to_text().as_bytes(), &mut warnings));
    let Imported { made, log, .. } = import(source, conversion.transpose()?, Some(sheet.state()))?;
    assert!(warnings.is_empty(), "{warnings:?}");
    match made {
        Made::Characters(states) => {
            let folder = Folder::with(&[]);
            Imported::character(&states[0]).save(&folder.path("made.sheet"))?;
            sheet = folder.open("made.sheet");
        }
        Made::Library(json) => {
            sheet.apply(Edit::AddLibrary(LibraryFile::new("made.json", json.to_text().into_bytes())?)).unwrap();
            assert!(sheet.state().library_problems("made").is_empty(), "{json}");
        }
    }
    Ok((sheet, log))
}

#[test]
fn each_case_comes_out_as_written() {
    let text = fs::read_to_string(repository("tests/fixtures/imports/cases.json")).unwrap();
    let cases = parse_source(&Source::new("cases.json", text).into(), &mut Vec::new()).unwrap();
    assert!(cases.items().len() > 20);
    for case in cases.items() {
        let part = |key: &str| case.get(key).cloned().unwrap_or_default();
        let name = part("name");
        let outcome = converted(&part("source"), case.get("conversion"));
        if let Some(words) = part("error").as_text() {
            let problem = outcome.err().map(|problem| problem.to_string()).unwrap_or_default();
            assert!(problem.contains(words), "{name}: {problem}");
            continue;
        }
        let (mut sheet, log) = outcome.unwrap_or_else(|problem| panic!("{name}: {problem}"));
        let log: Vec<_> = log.iter().map(|line| &line.message).collect();
        assert_eq!(log.len(), part("log").items().len(), "{name}: {log:?}");
        for (line, words) in log.iter().zip(part("log").items()) {
            assert!(line.contains(words.as_text().unwrap()), "{name}: {log:?}");
        }
        let kept: Vec<_> =
            sheet.state().strays().iter().map(|it| Member::new(&it.path(), it.values[0].clone())).collect();
        assert_eq!(Json::object(kept).to_string(), Json::object(part("kept").members().to_vec()).to_string(), "{name}");
        for line in part("then").items() {
            run(&mut sheet, line.as_text().unwrap());
        }
        for wanted in part("expect").members() {
            assert_eq!(Some(&*get(&sheet, &wanted.key)), wanted.value.as_text(), "{name}: {}", *wanted.key);
        }
    }
}

#[test]
fn what_was_left_over_can_be_given_to_a_field() {
    let source = json!({"name": "Ash", "sayings": {"best": "Onward"}, "pets": [{"name": "Newt", "qty": 2}]});
    let (mut sheet, _) = converted(&source.into(), None).unwrap();
    for field in ["motto", "gear"] {
        let (stray, into) = (sheet.state().strays().remove(0), sheet.state().program().find(field));
        sheet.apply(Edit::Recover { stray, into }).unwrap();
    }
    assert_eq!([get(&sheet, "motto"), get(&sheet, "gear[newt].qty")], ["Onward", "2"]);
    assert_eq!(sheet.file_problems().count(), 0);
}

#[test]
fn a_character_moves_to_another_structure_by_id_and_then_by_label() {
    let fields = json!({"fields": [
        {"id": "name", "type": "text", "label": "Called"}, {"id": "muscle", "label": "raw strength"},
        {"id": "one", "type": "text", "label": "Motto"}, {"id": "two", "type": "text", "label": "Motto"},
        {"id": "kit", "kind": "list", "label": "Belongings", "columns": [{"id": "mass", "label": "Weight"}, {"id": "qty"}]}
    ]});
    let head = r#"{"format": 1, "id": "other"}"#;
    let folder = Folder::with(&[("other/template.json", head), ("other/structure.json", &fields.to_string())]);
    let mut old = game();
    for line in [
        "set name Ash",
        "set might 4",
        "note might Earned",
        "set motto Onward",
        "add gear Rope",
        "set gear[rope].qty 2",
    ] {
        run(&mut old, line);
    }
    let mut log = Vec::new();
    let state = adapted(old.state(), folder.open("other").state(), &mut log);
    let new = Document::new(Imported::character(&state), None).unwrap();
    let shown =
        ["name", "muscle", "kit[rope].name", "kit[rope].mass", "kit[rope].qty", "one & two"].map(|it| get(&new, it));
    assert_eq!(shown, ["Ash", "4", "Rope", "3", "2", ""]);
    assert_eq!(state.note(state.program().find("muscle").unwrap()), Some("Earned"));
    assert_eq!(state.strays().iter().map(|stray| stray.path()).collect::<Vec<_>>(), ["motto"]);
    assert!(log.iter().any(|line| line.message.contains("`might` goes to `muscle`")), "{log:?}");

    let piece = folder.open("other").whole_template().unwrap();
    let swap = old.preview(String::new(), &[&piece]).unwrap();
    assert_eq!(swap.state.content().values, state.content().values);
}

#[test]
fn every_shipped_conversion_is_sound_and_named_as_its_file() {
    for file in fs::read_dir(repository("conversions")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut problems = Vec::new();
        let conversion = parse_conversion("", &fs::read(&file).unwrap(), &mut problems).unwrap();
        check_conversion(&file, &mut problems).unwrap();
        assert!(problems.is_empty(), "{}: {problems:?}", file.display());
        assert!(file.ends_with(conversion.id + ".json") && conversion.recognise.is_some(), "{}", file.display());
    }
}

fn any_source() -> impl Strategy<Value = serde_json::Value> {
    let keys = || prop::sample::select(vec!["name", "might", "gear", "qty", "mood", "tongues", "folk", "a.b", "x", ""]);
    let leaf = (0..1000).prop_map(|number| json!(format!("leaf{number}z")));
    let inner = leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(serde_json::Value::from),
            prop::collection::btree_map(keys(), inner, 0..4).prop_map(|members| json!(members)),
        ]
    });
    prop::collection::btree_map(keys(), inner, 1..6).prop_map(|members| json!(members))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn every_value_of_a_source_is_somewhere_in_the_character(source in any_source()) {
        if let Ok(Imported { made: Made::Characters(states), .. }) = import(&source.clone().into(), None, Some(game().state())) {
            let (saved, source) = (content_text(&states[0]), source.to_string());
            for leaf in source.split('"').filter(|word| word.starts_with("leaf")) {
                prop_assert!(saved.contains(leaf), "{leaf} of {source} is not in {saved}");
            }
        }
    }
}
