//! Recipes and batches come to what the long way does.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value as Plain, json};

use super::{Folder, assert_same_sheet, get, incremental::reloaded, run};
use crate::document::Document;

fn sheet(fields: Plain, rules: Plain, values: Plain) -> Document {
    Folder::with(&[
        ("template.json", "{}"),
        ("structure.json", &json!({ "fields": fields }).to_string()),
        ("rules.json", &rules.to_string()),
        ("c.json", &json!({ "template": "./", "values": values }).to_string()),
    ])
    .open("c.json")
}

fn pick<'a>(rng: &mut ChaCha8Rng, choices: &[&'a str]) -> &'a str {
    choices.choose(rng).unwrap()
}

/// Each `_` of a form becomes a smaller formula, and each `?` a condition.
fn filled(rng: &mut ChaCha8Rng, form: &str, names: &[&str], depth: u32) -> String {
    const FORMS: &[&str] = &[
        "_ + _ - _",
        "_ * _",
        "_ % 3",
        "floor(_ / 2)",
        "floor(_ * 3 / _)",
        "min(_, _)",
        "max(_, _)",
        "-_",
        "if(?, _, _)",
        "if(?, _)",
    ];
    const TESTS: &[&str] = &["_ > _", "_ == _", "not ?", "? and ?", "? or ?", "flag", "word == 'x'", "_"];
    let piece = |letter| {
        let form = match letter {
            '_' if depth == 0 || rng.random_bool(0.4) => return pick(rng, names).to_owned(),
            '?' if depth == 0 => "flag",
            '_' => pick(rng, FORMS),
            '?' => pick(rng, TESTS),
            letter => return letter.to_string(),
        };
        format!("({})", filled(rng, form, names, depth.saturating_sub(1)))
    };
    form.chars().map(piece).collect()
}

#[test]
fn a_field_with_a_recipe_equals_a_fresh_load() {
    let mut with_recipes = 0;
    for seed in 0..150 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (mut formulas, mut modifiers) = (serde_json::Map::new(), Vec::new());
        let mut names = vec!["a", "b", "c", "a", "b", "2", "-1"];
        for target in ["x", "y", "z"] {
            // Now and then, one that may come to read itself.
            names.extend((seed % 10 == 0).then_some("z"));
            formulas.insert(target.into(), filled(rng, "a + _", &names, 2).into());
            for _ in 0..rng.random_range(1..6) {
                let mut modifier = json!({ "target": target, "value": filled(rng, "_", &names, 1) });
                modifier["op"] = pick(rng, &["add", "add", "add", "add", "at_least", "at_most"]).into();
                modifier["type"] = pick(rng, &["", "luck", "Luck", "armour", "dodge"]).into();
                modifier["when"] = if rng.random_bool(0.3) { filled(rng, "?", &names, 1).into() } else { Plain::Null };
                modifier["source"] = if rng.random_bool(0.2) { "c".into() } else { Plain::Null };
                modifiers.push(modifier);
            }
            names.push(target);
        }
        let summary = |id| json!({ "id": id, "kind": "summary" });
        let (flag, word) = (json!({ "id": "flag", "type": "bool" }), json!({ "id": "word", "type": "text" }));
        let fields = json!(["a", "b", "c", flag, word, summary("x"), summary("y"), summary("z")]);
        let rules = json!({ "formulas": formulas, "modifiers": modifiers, "stacks": ["dodge"] });
        let mut document = sheet(fields, rules, json!({ "a": 1, "b": 2, "c": 3 }));
        assert_eq!(document.file_problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        for step in 0..30 {
            let line = match step % 5 {
                4 => pick(rng, RARER_LINES).to_owned(),
                _ => format!("set {} {}", pick(rng, &["a", "b", "c"]), rng.random_range(-3..9)),
            };
            run(&mut document, &line);
            let (state, fresh) = (document.state(), reloaded(document.state()));
            for id in ["z", "y", "x"] {
                let field = state.program().find(id).unwrap();
                assert_eq!(state.shown(field), fresh.shown(field), "`{id}` after `{line}`, seed {seed}");
            }
            with_recipes += usize::from(state.has_recipes());
        }
    }
    assert!(with_recipes > 1500, "only {with_recipes} of 4,500 steps had a recipe");
}

const RARER_LINES: &[&str] = &[
    "set flag true",
    "set flag false",
    "set word \"x\"",
    "set word \"y\"",
    "set b null",
    "set b 0.5",
    "set a 4000000000000000000",
    "set c.active false",
    "set c.active true",
    "set x 7",
    "set x null",
];

fn row(rng: &mut ChaCha8Rng, number: usize) -> Plain {
    let typed =
        json!({ "target": "guard", "type": pick(rng, &["magic", "Luck", "luck", "dodge"]), "value": "weight - 20" });
    let plain =
        json!({ "target": "guard", "value": pick(rng, &["1", "-2", "level", "1/3"]), "when": "weight != level" });
    json!({ "id": format!("r{number}"), "values": { "weight": rng.random_range(0..50) }, "modifiers": [typed, plain] })
}

fn long_list(rng: &mut ChaCha8Rng, rows: usize) -> Document {
    let gear = json!({ "id": "gear", "kind": "list", "columns": ["weight", { "id": "bulk", "kind": "summary" }] });
    let fields = json!(["level", "guard", { "id": "load", "kind": "summary" }, gear, { "id": "pets", "kind": "list" }]);
    let formulas = json!({ "gear.bulk": "if(weight == 77, 1d4, if(weight == 88, load, if(weight == 99, 1 / 0, weight / 4)))", "load": "sum(gear.bulk)" });
    let formulas = json!({ "formulas": formulas, "stacks": ["dodge"] });
    sheet(fields, formulas, json!({ "gear": (0..rows).map(|number| row(rng, number)).collect::<Vec<_>>() }))
}

#[test]
fn a_long_list_comes_to_the_same_in_batches_as_in_order() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut document = long_list(rng, 380);
    let odd_modifiers = [
        json!({ "op": "multiply", "value": 2 }),
        json!({ "op": "set", "value": 5 }),
        json!({ "op": "at_most", "value": -3, "priority": 1 }),
        json!({ "value": "1d6", "type": "magic" }),
        json!({ "value": "sqrt(2)" }),
        json!({ "value": "1 / 0" }),
        json!({ "value": "guard" }),
        json!({ "value": 40, "type": "luck", "id": "charm" }),
    ];
    for step in 0..120 {
        let some = format!("gear[r{}]", rng.random_range(0..380));
        let mut lines = match step % 6 {
            0 => vec![format!("add gear {}", row(rng, 1000 + step)), "add pets {}".to_owned()],
            1 => vec![format!("set {some}.active false"), format!("set level {}", step % 50)],
            2 => vec![format!("remove {some}")],
            3 => vec![format!("set {some}.weight {}", pick(rng, &["77", "88", "99", "0.5", "null"]))],
            _ => {
                let mut modifier = odd_modifiers[step / 6 % odd_modifiers.len()].clone();
                modifier["target"] = "guard".into();
                vec![format!("add gear {}", json!({ "modifiers": [modifier] }))]
            }
        };
        lines.extend((step % 6 > 1).then(|| "undo".to_owned()));
        for line in lines {
            run(&mut document, &line);
            // Neither a typed formula nor a question about types goes by batches.
            for (cell, in_order) in [("load", "sum(gear.bulk)"), ("guard", "without(guard, 'none')")] {
                assert_eq!(get(&document, cell), get(&document, in_order), "after `{line}`");
            }
        }
    }
    assert_same_sheet(document.state(), &reloaded(document.state()), "at the end");
}

#[test]
fn a_row_more_or_less_has_few_others_read() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let mut document = long_list(rng, 5_000);
    for line in [format!("add gear {}", row(rng, 5_000)), "remove gear[r7]".to_owned(), "undo".to_owned()] {
        get(&document, "load + guard");
        let before = document.state().reads();
        run(&mut document, &line);
        get(&document, "load + guard");
        let reads = document.state().reads() - before;
        assert!((1..3_000).contains(&reads), "`{line}` read {reads} cells");
    }
}
