//! What the subcommands print, where, and how they exit.

use serde_json::{Value, json};

use crate::support::{Desk, assert_has};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("tiny/template.json", r#"{"format": 1, "id": "tiny"}"#);
    desk.write("tiny/structure.json", r#"{"fields": [{"id": "dex", "default": 2}, {"id": "ac", "kind": "summary"}]}"#);
    let modifiers = json!([
        {"id": "mail", "target": "ac", "value": 4, "type": "armour"},
        {"id": "hide", "target": "ac", "value": 2, "type": "armour"},
        {"id": "polish", "target": "#mail.value", "value": 1},
    ]);
    desk.write("tiny/rules.json", json!({"formulas": {"ac": "10 + dex"}, "modifiers": modifiers}).to_string());
    desk
}

#[test]
fn a_new_character_is_changed_and_saved_only_by_save() {
    let desk = desk();
    assert_eq!(desk.complaints(&["new", "tiny", "-o", "c.sheet"], 0), "");
    desk.write("try.txt", "# not kept\nset dex 5\nget ac\nget 1/4\nget ac + 1d4\nget blank()\nget dxe\n");
    let printed = desk.json_lines(&["run", "--json", "c.sheet", "try.txt"]);
    assert_eq!(printed[..4], [json!(20), json!(0.25), json!("1d4+20"), Value::Null]);
    assert_has(printed[4]["error"].as_str().unwrap(), &["did you mean `dex`"]);

    desk.write("keep.txt", "get ac\r\nset dex 3\rsave c.sheet\r\n");
    assert_eq!(desk.printed(&["run", "c.sheet", "keep.txt"]), "17\n");
    assert_has(&desk.complaints(&["new", "tiny", "-o", "c.sheet"], 1), &["exists already", "--force"]);
    assert_eq!(desk.printed(&["roll", "ac", "--sheet", "c.sheet"]), "18\n");
}

#[test]
fn a_line_that_cannot_be_carried_out_stops_the_script_and_is_marked() {
    let desk = desk();
    desk.write("s.txt", "get dex\nset dxe 1\nget ac\n");
    assert_has(&desk.complaints(&["run", "tiny", "s.txt"], 1), &["s.txt:2:5", "^^^", "did you mean `dex`"]);
    assert_eq!(desk.run(&["run", "tiny", "s.txt"]).stdout, b"2\n");
}

#[test]
fn explain_shows_what_counts_what_does_not_and_what_modifies_the_modifiers() {
    let desk = desk();
    let tree = &desk.json_lines(&["explain", "--json", "tiny", "ac"])[0];
    assert_eq!([&tree["value"], &tree["base"], &tree["feeds"][0]["path"]], [&json!(17), &json!(12), &json!("dex")]);
    assert_eq!([&tree["modifiers"][0]["status"], &tree["modifiers"][1]["status"]], ["applied", "outstacked"]);
    assert_eq!(tree["modifiers"][0]["modified"][0]["modifiers"][0]["id"], "polish");
    let text = desk.printed(&["explain", "tiny", "ac"]);
    assert_has(
        &text,
        &["12  base: 10 + dex", "Dex (dex) = 2", "+1  Polish", "-- +2  armour  Hide (does not stack with Mail)"],
    );
}

#[test]
fn a_seed_repeats_rolls_and_odds_are_exact() {
    let desk = desk();
    let rolls = |seed| desk.json_lines(&["--json", "roll", "4d6kh3 + 1", "--times", "20", "--seed", seed]);
    assert_eq!(rolls("1"), rolls("1"));
    assert_ne!(rolls("1"), rolls("2"));
    for roll in rolls("3") {
        let kept: Vec<i64> = serde_json::from_value(roll["dice"].clone()).unwrap();
        assert_eq!((kept.len(), json!(kept.iter().sum::<i64>() + 1)), (3, roll["total"].clone()));
    }
    let odds = json!({"mean": -1.5, "min": -2, "max": -1, "p": {"-2": 0.5, "-1": 0.5}});
    assert_eq!(desk.json_lines(&["odds", "-1d2", "--json"]), [odds]);
    assert_has(&desk.complaints(&["roll", "4d6 kh3"], 1), &["^^^", "no spaces"]);
}

#[test]
fn odds_in_a_script_are_for_people_only() {
    let desk = desk();
    desk.write("s.txt", "odds 1d2 + dex\nget dex\n");
    assert_has(&desk.printed(&["run", "tiny", "s.txt"]), &["3  50.000%", "mean 3.5, from 3 to 4"]);
    assert_eq!(desk.printed(&["run", "--json", "tiny", "s.txt"]), "2\n");
    desk.write("s.txt", "get dex\nodds 1 / (1d2 - 1)\n");
    assert_has(&desk.complaints(&["run", "tiny", "s.txt"], 1), &["s.txt:2", "zero"]);
}

#[test]
fn check_reports_every_problem_and_runs_the_tests() {
    let desk = desk();
    desk.write("tiny/tests/ac.txt", "expect ac == 17\n");
    assert_eq!(desk.printed(&["check", "tiny"]), "tiny: no problems, 1 test passed\n");
    desk.write("tiny/libraries/more.json", r#"{"pakages": []}"#);
    assert_has(&desk.complaints(&["check", "tiny/libraries/more.json"], 0), &["warning", "did you mean `packages`"]);
    desk.write("tiny/rules.json", "{\"formulas\": {\n\"ac\": \"ac + 1\",\n\"dex.max\": \"flor(2)\"}}");
    let complaints = desk.complaints(&["check", "tiny"], 1);
    assert_has(&complaints, &["rules.json:2:7", "a loop: ac → ac", "rules.json:3:13", "`floor`", "tests/ac.txt:1:8"]);
}

#[test]
fn check_lists_the_choices_still_to_make() {
    let desk = desk();
    desk.write(
        "tiny/structure.json",
        r#"{"fields": ["dex", "ac", {"id": "kin", "kind": "package", "default": "elf"}]}"#,
    );
    desk.write(
        "tiny/libraries/a.json",
        r#"{"packages": [{"id": "elf", "choices": [{"id": "gift", "options": ["song"]}]}]}"#,
    );
    assert_eq!(desk.printed(&["check", "tiny"]), "tiny: no problems; still to choose: kin.gift\n");
}

#[test]
fn a_wrong_call_exits_with_2() {
    for call in [&["run"][..], &["roll", "d6", "--times", "many"], &["check"], &["new", "tiny"], &["--no-such-flag"]] {
        assert_has(&desk().complaints(call, 2), &["error"]);
    }
}

#[test]
fn a_random_character_follows_its_seed_and_what_it_lacks_is_a_warning() {
    let desk = desk();
    let fields =
        json!([{"id": "dex"}, {"id": "ac", "kind": "summary"}, {"id": "name", "type": "text", "required": true}]);
    desk.write("tiny/structure.json", json!({"fields": fields}).to_string());
    desk.write("tiny/behaviour.json", r#"{"autofill": [{"fill": "dex", "value": "1d1000"}]}"#);
    let made = |seed| {
        let said = desk.complaints(&["new", "tiny", "-o", "c.json", "--force", "--random", "--seed", seed], 0);
        assert_has(&said, &["warning", "name: Required"]);
        std::fs::read_to_string(desk.path("c.json")).unwrap()
    };
    assert_eq!(made("1"), made("1"));
    assert_ne!(made("1"), made("2"));
    assert_has(&desk.complaints(&["check", "c.json"], 0), &["warning", "c.json", "name: Required"]);
    assert_eq!(desk.complaints(&["check", "tiny"], 0), "");

    desk.write("tiny/behaviour.json", r#"{"autofill": [{"fill": "dex", "value": "6 / dex"}]}"#);
    assert_has(&desk.complaints(&["check", "tiny"], 1), &["behaviour.json:1:", "zero"]);
    assert_has(&desk.complaints(&["new", "tiny", "-o", "d.json", "--random"], 1), &["behaviour.json:1:"]);
    assert!(!desk.path("d.json").exists());
}

#[test]
fn shells_and_man_know_the_subcommands_and_their_flags() {
    let desk = desk();
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&desk.printed(&["completions", shell]), &["simulate", "seed"]);
    }
    assert_eq!(desk.printed(&["manual", "man/man1"]), "");
    let page = |name: &str| std::fs::read_to_string(desk.path(&format!("man/man1/{name}.1"))).unwrap();
    assert_has(&page("sheetwright"), &["character\\-sheet and form builder", "sheetwright\\-export(1)"]);
    assert_has(&page("sheetwright-export"), &["\\-\\-paper"]);
    assert_has(&desk.complaints(&["manual", "tiny/rules.json"], 1), &["tiny/rules.json", "cannot write the pages"]);
}

#[test]
fn a_script_saves_though_nobody_reads_its_output() {
    let desk = Desk::new();
    desk.character("a.json", json!({}));
    desk.write("script.txt", "get might\nset might 9\nsave");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(desk.command(&["run", "a.json", "script.txt"]).stdout(writer).status().unwrap().success());
    desk.write("script.txt", "get might");
    assert_eq!(desk.printed(&["run", "a.json", "script.txt"]).trim(), "9");
}
