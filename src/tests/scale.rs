//! Large sheets work, and an edit costs only what depends on it. Work is counted, never timed.

use serde_json::{Value as Plain, json};

use super::{Folder, get, run};
use crate::document::Document;

fn sheet(fields: Vec<Plain>, formulas: impl Iterator<Item = (String, String)>, values: Plain) -> Document {
    let formulas: serde_json::Map<_, _> = formulas.map(|(path, formula)| (path, json!(formula))).collect();
    Folder::with(&[
        ("template.json", "{}"),
        ("structure.json", &json!({ "fields": fields }).to_string()),
        ("rules.json", &json!({ "formulas": formulas }).to_string()),
        ("c.json", &json!({ "template": "./", "values": values }).to_string()),
    ])
    .open("c.json")
}

fn chain(length: usize, link: impl Fn(usize) -> String) -> Document {
    let fields = (0..length)
        .rev()
        .map(|at| json!({ "id": format!("f{at}"), "kind": if at == 0 { "basic" } else { "summary" } }));
    sheet(fields.collect(), (1..length).map(|at| (format!("f{at}"), link(at - 1))), json!({ "f0": 1 }))
}

/// How many cells are computed to answer the formula after the line. A few go to its events and its log entry.
fn cost(document: &mut Document, line: &str, formula: &str, answer: &str) -> u64 {
    let before = document.state().computations();
    run(document, line);
    assert_eq!(get(document, formula), answer);
    document.state().computations() - before
}

#[test]
fn a_chain_of_100_000_fields() {
    let mut document = chain(100_000, |before| format!("f{before} + 1"));
    assert_eq!(get(&document, "f99999"), "100000");
    assert!((100_000..100_010).contains(&cost(&mut document, "set f0 11", "f99999", "100010")));
    assert!(cost(&mut document, "set f99990 0", "f99999", "9") < 20);
}

#[test]
fn a_long_loop_is_named_whole() {
    let document = chain(3_000, |before| format!("f{}", if before == 0 { 2_999 } else { before }));
    assert_eq!(get(&document, "f7").matches('→').count(), 2_999);
}

#[test]
fn deep_formulas_down_a_chain_fit_the_stack() {
    let nested = |before| format!("{}f{before}{}", "abs(1 * ".repeat(30), " + 0)".repeat(30));
    assert_eq!(get(&chain(300, nested), "f299"), "1");
    assert!(get(&chain(2, |_| "(".repeat(50_000)), "f1").contains("nests too deeply"));
    assert!(get(&chain(2, |_| "-".repeat(50_000)), "f1").contains("nests too deeply"));
    assert_eq!(get(&chain(2, |_| vec!["f0"; 50_000].join(" + ")), "f1"), "50000");
}

#[test]
fn thousands_of_rows_with_one_name_each_get_an_id() {
    let fields = vec![json!({ "id": "gear", "kind": "list" })];
    let document = sheet(fields, std::iter::empty(), json!({ "gear": vec![json!({ "name": "Arrow" }); 10_000] }));
    assert_eq!(get(&document, "count(gear) & gear[arrow_10000].name"), "10000Arrow");
}

#[test]
fn problems_are_sought_again_only_where_an_edit_reaches() {
    let columns = json!([{ "id": "weight", "default": 1 }, { "id": "share", "kind": "summary" }]);
    let fields = vec![json!({ "id": "level" }), json!({ "id": "gear", "kind": "list", "columns": columns })];
    let formulas = [("gear.share", "1 / weight"), ("gear.weight.problem", "weight > 9")];
    let formulas = formulas.into_iter().map(|(path, formula)| (path.to_owned(), formula.to_owned()));
    let mut document = sheet(fields, formulas, json!({ "gear": vec![json!({ "name": "Arrow" }); 2_000] }));
    let mut after = |line: &str| {
        run(&mut document, line);
        let (state, before) = (document.state(), document.state().computations());
        (state.faults().len(), state.complaints().len(), state.computations() - before < 100)
    };
    assert_eq!(after("set level 1"), (0, 0, false));
    assert_eq!(after("set level 2"), (0, 0, true));
    assert_eq!(after("set gear[arrow_7].weight 0"), (1, 0, true));
    assert_eq!(after("set gear[arrow_9].weight 10"), (1, 1, true));
    assert_eq!(after("remove gear[arrow_7]"), (0, 1, true));
}

#[test]
fn what_doubles_down_a_chain_is_stopped() {
    assert!(get(&chain(200, |before| format!("f{before} & f{before}")), "f199").contains("longer than"));
    assert!(get(&chain(500, |before| format!("max(f{before}, f{before}, 1d6)")), "f499").contains("too large"));
}

#[test]
fn recomputing_stops_where_a_value_did_not_change() {
    let mut document = chain(1_000, |before| format!("floor(f{before} / 10)"));
    assert_eq!(get(&document, "f999"), "0");
    assert!(cost(&mut document, "set f0 2", "f999", "0") < 12);
}

#[test]
fn a_value_a_toggle_or_a_new_row_leaves_the_other_rows_alone() {
    let columns = json!([{ "id": "weight" }, { "id": "total", "kind": "summary" }]);
    let fields = vec![
        json!({ "id": "ac" }),
        json!({ "id": "load", "kind": "summary" }),
        json!({ "id": "gear", "kind": "list", "columns": columns }),
    ];
    let formulas =
        [("gear.total", "weight * 2"), ("load", "sum(gear.total)")].map(|(path, text)| (path.into(), text.into()));
    let row = |at| json!({ "id": format!("r{at}"), "values": { "weight": 1 }, "modifiers": [{ "target": "ac", "value": 1 }] });
    let mut document = sheet(fields, formulas.into_iter(), json!({ "gear": (0..5_000).map(row).collect::<Vec<_>>() }));
    let both = "load & ' ' & ac";
    assert_eq!(get(&document, both), "10000 5000");
    for (line, answer) in [
        ("set gear[r7].weight 2", "10002 5000"),
        ("set gear[r8].active false", "10000 4999"),
        (&*format!("add gear {}", row(5_000)), "10002 5000"),
        ("remove gear[r0]", "10000 4999"),
        ("undo", "10002 5000"),
    ] {
        let cells = cost(&mut document, line, both, answer);
        assert!(cells < 20, "`{line}` computed {cells} cells");
    }
}
