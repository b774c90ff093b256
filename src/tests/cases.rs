//! Runs the case files. A case is a small template and character, and then steps:
//!
//! - a console line;
//! - `[formula, value]`, where `{"error": [words]}` stands for an error that has those words;
//! - `{"ask": line, "is": value}`, for a line that prints a value;
//! - `{"refused": line, "says": [words]}`, or `{"plays": line, "says": [each message]}`;
//! - `{"explain": path, "is": {id: status}}` or `{"todo": [choice ids]}`;
//! - `{"complaints": ["path: message"]}`, of the sheet or, with `"at": path`, of one place or row;
//! - `{"offers": path, "are": {id: [[reason, met]]}}`, for the offers and entries that require something.
//!
//! `problems` lists words of each problem that opening must report. Every case is also saved in both
//! formats and opened again, and then undone to its start.

use serde_json::{Value as Plain, json};

use super::{Folder, assert_same_sheet, content_text, repository, run};
use crate::{
    bundle::{parse_json, read_file},
    console::{Console, Reply, value_json},
    document::Document,
    engine::{Address, Prop, Requirement, State, Subject},
};

pub fn read_cases(file: &str) -> Vec<Plain> {
    let json = parse_json(file, &read_file(&repository("tests/cases").join(file)).unwrap(), &mut Vec::new()).unwrap();
    let cases: Vec<Plain> = serde_json::from_value(json!(json.get("cases"))).unwrap();
    assert!(!cases.is_empty());
    cases
}

fn write_template(folder: &Folder, name: &str, layers: &Plain, extends: Option<&str>) {
    folder.write(&format!("{name}/template.json"), json!({"format": 1, "id": name, "extends": extends}).to_string());
    let structure = json!({"fields": layers["fields"], "properties": layers["properties"]});
    for (file, json) in [
        ("structure.json", &structure),
        ("rules.json", &layers["rules"]),
        ("behaviour.json", &layers["behaviour"]),
        ("libraries/main.json", &layers["library"]),
    ] {
        if !json.is_null() {
            folder.write(&format!("{name}/{file}"), format!("{json:#}"));
        }
    }
}

fn has_words(text: &str, words: &Plain) -> bool {
    words.as_array().unwrap().iter().all(|word| text.to_lowercase().contains(&word.as_str().unwrap().to_lowercase()))
}

fn is_same(found: &Plain, wanted: &Plain) -> bool {
    match (found.as_f64().zip(wanted.as_f64()), found["error"].as_str()) {
        (Some((found, wanted)), _) => (found - wanted).abs() <= 1e-9 * wanted.abs().max(1.0),
        (_, Some(error)) => wanted.is_object() && has_words(error, &wanted["error"]),
        _ => found == wanted,
    }
}

fn explanation_fault(document: &Document, path: &str, wanted: &Plain) -> Option<String> {
    let state = document.state();
    let Ok(Address::Cell(place, prop)) = state.address(path) else { return Some(format!("no cell {path}")) };
    let modifiers = state.explain(Subject::Cell(place, prop)).modifiers;
    let found: serde_json::Map<_, _> =
        modifiers.iter().filter_map(|m| Some((m.spec.id.clone()?, json!([m.status, m.reason])))).collect();
    let agrees = |(id, wanted): (&String, &Plain)| {
        found.get(id).map_or(wanted.is_null(), |found| found == wanted || found[0] == *wanted)
    };
    (!wanted.as_object().unwrap().iter().all(agrees)).then(|| format!("{path} is explained as {found:?}, not {wanted}"))
}

fn complaints(state: &State, at: Option<&str>) -> Plain {
    let found = match at.map(|path| state.address(path).unwrap()) {
        Some(Address::Cell(place, _)) => match place.row.filter(|&row| state.row(row).list == place.field) {
            Some(row) => state.complaints_in_row(row),
            None => state.complaints_at(place),
        },
        _ => state.complaints(),
    };
    found.iter().map(|it| format!("{}: {}", state.path(it.place, Prop::Value), it.message)).collect()
}

fn requirements(state: &State, path: &str) -> Plain {
    let (offers, entries) = match state.address(path).unwrap() {
        Address::Cell(place, _) => (state.offers(place), state.offered_entries(place.field).collect()),
        Address::Choice(holder, id) => {
            (state.choices().into_iter().find(|it| it.holder == holder && it.id == id).unwrap().offers, Vec::new())
        }
        Address::Modifiers(..) => panic!("{path} offers nothing"),
    };
    let offers = offers.into_iter().map(|offer| (offer.id, offer.requirements));
    let all = offers.chain(entries.into_iter().map(|entry| (entry.id.clone(), state.entry_requirements(entry))));
    let plain = |found: Vec<Requirement>| found.iter().map(|it| json!([it.reason, it.is_met])).collect::<Plain>();
    all.filter(|(_, found)| !found.is_empty()).map(|(id, found)| (id.to_string(), plain(found))).collect()
}

fn step_fault(document: &mut Document, step: &Plain) -> Option<String> {
    let mut console = Console::new(Some(0));
    if let Some(line) = step.as_str() {
        return console.line(document, line).err().map(|problem| format!("{line}: {problem}"));
    }
    if let Some(line) = step["refused"].as_str() {
        let before = content_text(document.state());
        let said = console.line(document, line).err().map(|problem| problem.to_string());
        let is_right = said.as_ref().is_some_and(|said| has_words(said, &step["says"]))
            && content_text(document.state()) == before;
        return (!is_right).then(|| format!("{line} must be refused with {}, but got {said:?}", step["says"]));
    }
    if let Some(line) = step["plays"].as_str() {
        let said = match console.line(document, line) {
            Ok(Reply::Played(messages)) => json!(messages.iter().map(ToString::to_string).collect::<Vec<_>>()),
            other => json!(format!("{other:?}")),
        };
        return (said != step["says"]).then(|| format!("{line} said {said}, not {}", step["says"]));
    }
    if let Some(line) = step["ask"].as_str() {
        let said = match console.line(document, line) {
            Ok(Reply::Value(value)) => value_json(document.state(), &value),
            other => json!(format!("{other:?}")),
        };
        return (said != step["is"]).then(|| format!("{line} gave {said}, not {}", step["is"]));
    }
    if let Some(path) = step["explain"].as_str() {
        return explanation_fault(document, path, &step["is"]);
    }
    let state = document.state();
    let (what, found, wanted) = match step[0].as_str() {
        Some(formula) => (formula, value_json(state, &state.evaluate(formula)), &step[1]),
        None if step["complaints"].is_array() => {
            ("complaints", complaints(state, step["at"].as_str()), &step["complaints"])
        }
        None if let Some(path) = step["offers"].as_str() => (path, requirements(state, path), &step["are"]),
        None => (
            "to do",
            state.choices().iter().filter(|c| !c.is_complete()).map(|c| c.id.to_string()).collect(),
            &step["todo"],
        ),
    };
    (!is_same(&found, wanted)).then(|| format!("{what} is {found}, not {wanted}"))
}

fn faults(case: &Plain) -> Vec<String> {
    let folder = Folder::with(&[]);
    write_template(&folder, "game", case, None);
    let has_house_rules = case["house_rules"].is_object();
    if has_house_rules {
        write_template(&folder, "house", &case["house_rules"], Some("../game"));
    }
    let mut content = json!({"format": 1, "template": if has_house_rules { "./house" } else { "./game" }});
    for key in ["values", "modifiers", "overrides", "switches", "row_changes", "order", "configurations", "notes"] {
        content[key] = case[key].clone();
    }
    folder.write("character.json", format!("{content:#}"));
    let mut document = match Document::open(&folder.path("character.json")) {
        Ok(document) if case["refused"].is_null() => document,
        Err(problem) if case["refused"].is_array() && has_words(&problem.to_string(), &case["refused"]) => {
            return Vec::new();
        }
        other => return vec![format!("opening gave {:?}", other.err().map(|problem| problem.to_string()))],
    };
    let start = document.state().clone();
    let mut faults = Vec::new();
    if let Some(wanted) = case["problems"].as_array() {
        let found: Vec<_> = document.file_problems().map(ToString::to_string).collect();
        if found.len() != wanted.len()
            || !wanted.iter().all(|words| found.iter().any(|problem| has_words(problem, words)))
        {
            faults.push(format!("the problems are {found:#?}"));
        }
    }
    for (path, wanted) in case["explain"].as_object().into_iter().flatten() {
        faults.extend(explanation_fault(&document, path, wanted));
    }
    faults.extend(case["steps"].as_array().unwrap().iter().filter_map(|step| step_fault(&mut document, step)));

    let name = case["name"].as_str().unwrap();
    for file in ["saved.json", "saved.sheet"] {
        run(&mut document, &format!("save {}", folder.path(file).display()));
        let reopened = folder.open(file);
        assert_same_sheet(document.state(), reopened.state(), &format!("{name}: {file}"));
        assert_eq!(content_text(document.state()), content_text(reopened.state()), "{name}: {file}");
    }
    while document.undo().is_some() {}
    assert_same_sheet(document.state(), &start, &format!("{name}: undone"));
    faults
}

fn check(file: &str) {
    let named =
        |case: &Plain| faults(case).into_iter().map(|fault| format!("{}: {fault}", case["name"])).collect::<Vec<_>>();
    let faults: Vec<_> = read_cases(file).iter().flat_map(named).collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn rules() {
    check("rules.json");
}

#[test]
fn formulas() {
    check("formulas.json");
}

#[test]
fn lists() {
    check("lists.json");
}

#[test]
fn modifiers() {
    check("modifiers.json");
}

#[test]
fn references() {
    check("references.json");
}

#[test]
fn prerequisites_and_validation() {
    check("complaints.json");
}

#[test]
fn actions() {
    check("actions.json");
}

#[test]
fn time() {
    check("time.json");
}

#[test]
fn codes_and_bars() {
    check("codes.json");
}

#[test]
fn mistakes() {
    check("mistakes.json");
}
