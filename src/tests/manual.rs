//! Runs the examples of the reference pages, on the template in `tests/fixtures/manual`.
//!
//! A `json` block is opened as house rules of that template, and must bring no problem. A block with lines like
//! `FORMULA → RESULT` goes on with the last one opened; its other lines are console lines.

use serde_json::{Value as Plain, json};

use super::*;
use crate::{bundle::parse_json, layout::check_presentation};

const PAGES: [&str; 7] = ["formulas", "dice", "modifiers", "actions", "layouts", "skins", "templates"];
const GIVES: &str = " → ";

/// The file that an example is, or a piece of, going by its keys.
fn file_of(page: &str, example: Plain) -> (&'static str, Plain) {
    let has = |keys: &[&str]| keys.iter().any(|key| example.get(key).is_some());
    match page {
        "skins" => ("rules/skins/example/skin.json", example),
        "layouts" if has(&["field", "id"]) => ("rules/layouts/example.json", json!({"children": [example]})),
        // Only what changes an extended layout has anything to remove.
        "layouts" if example.to_string().contains("\"remove\"") => ("rules/layouts/sheet.json", example),
        "layouts" => ("rules/layouts/example.json", example),
        _ if has(&["template"]) => ("hero.json", example),
        _ if has(&["fields"]) => ("rules/structure.json", example),
        _ if has(&["formulas", "modifiers", "codes"]) => ("rules/rules.json", example),
        _ if has(&["actions", "events", "situations"]) => ("rules/behaviour.json", example),
        _ if has(&["steps"]) => ("rules/behaviour.json", json!({"actions": [example]})),
        _ if has(&["packages", "rows"]) => ("rules/libraries/example.json", example),
        _ if has(&["target"]) => {
            ("rules/libraries/example.json", json!({"rows": {"gear": [{"id": "ring", "modifiers": [example]}]}}))
        }
        _ => panic!("{page}.md: say here which file this is: {example}"),
    }
}

fn open(example: Option<(&str, Plain)>) -> Document {
    let head = json!({"extends": repository("tests/fixtures/manual")}).to_string();
    let folder = Folder::with(&[("rules/template.json", &head), ("hero.json", r#"{"template": "./rules"}"#)]);
    example.into_iter().for_each(|(file, json)| folder.write(file, json.to_string()));
    folder.open("hero.json")
}

#[test]
fn the_examples_in_the_manual_work() {
    let mut faults = Vec::new();
    for page in PAGES {
        let text = fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap();
        let (mut document, mut examples) = (open(None), 0);
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            if language.trim() == "json" {
                let example = json!(parse_json(page, block.as_bytes(), &mut Vec::new()).unwrap());
                document = open(Some(file_of(page, example)));
                let problems = document.file_problems().cloned().chain(check_presentation(document.state()));
                faults.extend(problems.map(|problem| format!("{page}.md: {problem}")));
            } else if block.contains(GIVES) {
                for line in block.lines() {
                    let Some((formula, stated)) = line.split_once(GIVES) else {
                        run(&mut document, line);
                        continue;
                    };
                    let found = get(&document, formula.trim());
                    faults.extend((found != stated.trim()).then(|| format!("{page}.md: {line}, but it is {found}")));
                }
            } else {
                continue;
            }
            examples += 1;
        }
        assert!(examples > 0, "{page}.md has no example");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
