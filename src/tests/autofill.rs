//! Random auto-fill: what it promises on any sheet, and each kind of guidance.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value as Plain, json};

use super::{Folder, assert_same_sheet, content_text, get, run};
use crate::{
    bundle::shipped::template_ids,
    document::Document,
    model::Diagnostic,
    play::{Proposal, guidance_problems},
};

/// `AUTOFILL_SEEDS=500` tries more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("AUTOFILL_SEEDS").map_or(16, |count| count.parse().unwrap())
}

fn propose(document: &Document, seed: u64) -> Proposal {
    Proposal::new(document.state(), &mut ChaCha8Rng::seed_from_u64(seed))
}

fn game(layers: Plain) -> Folder {
    let folder = Folder::with(&[("game/template.json", r#"{"format": 1, "id": "game"}"#)]);
    folder.write("game/structure.json", json!({"fields": layers["fields"]}).to_string());
    folder.write(
        "game/rules.json",
        json!({"formulas": layers["formulas"], "modifiers": layers["modifiers"]}).to_string(),
    );
    folder
        .write("game/libraries/main.json", json!({"packages": layers["packages"], "rows": layers["rows"]}).to_string());
    folder.write("game/behaviour.json", format!("{:#}", json!({"autofill": layers["autofill"]})));
    folder
}

/// Fills the sheet for each seed, and gives all that the formula comes to. Each fill must leave nothing to do.
#[track_caller]
fn outcomes_of(mut document: Document, formula: &str) -> Vec<String> {
    let start = document.state().clone();
    let mut found = BTreeSet::new();
    for seed in seeds() {
        let proposal = propose(&document, seed);
        assert!(proposal.problems.is_empty() && proposal.left.is_empty(), "seed {seed}: {proposal:#?}");
        document.apply(proposal.edit).unwrap();
        let state = document.state();
        assert_eq!((state.complaints(), state.faults()), (Vec::new(), Vec::new()), "seed {seed}");
        assert!(state.choices().iter().all(|choice| choice.is_complete()), "seed {seed}");
        found.insert(get(&document, formula));
        if !proposal.lines.is_empty() {
            document.undo();
        }
        assert_eq!(content_text(document.state()), content_text(&start), "seed {seed}: one undo step");
    }
    assert_same_sheet(document.state(), &start, "undone");
    found.into_iter().collect()
}

#[track_caller]
fn outcomes(folder: &Folder, typed: &[&str], formula: &str) -> Vec<String> {
    let mut document = folder.open("game");
    assert_eq!(document.file_problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    typed.iter().for_each(|line| drop(run(&mut document, line)));
    outcomes_of(document, formula)
}

#[test]
fn every_shipped_template_gives_legal_and_different_characters() {
    for id in template_ids() {
        let open = || Document::open(id.as_ref()).unwrap();
        outcomes_of(open(), "1");
        let filled = |seed| {
            let mut document = open();
            document.apply(propose(&document, seed).edit).unwrap();
            content_text(document.state())
        };
        assert_eq!(filled(1), filled(1), "{id}");
        assert_ne!(filled(1), filled(2), "{id}");
    }
}

#[test]
fn a_character_begun_at_a_high_level_is_completed() {
    let begun = [
        ("srd-5e", &["set level 20"][..], "level", "20"),
        ("srd-5e", &["set level 5", "set class wizard"], "spells_prepared == spells_prepared.max and subclass", "true"),
        ("classic-3e", &["set level 8"], "level", "8"),
    ];
    for (id, typed, formula, wanted) in begun {
        let mut document = Document::open(id.as_ref()).unwrap();
        typed.iter().for_each(|line| drop(run(&mut document, line)));
        assert_eq!(outcomes_of(document, formula), [wanted]);
    }
}

fn callings(autofill: Plain) -> Folder {
    game(json!({
        "fields": [
            {"id": "wits", "default": 1, "tags": ["stat"]}, {"id": "grit", "default": 1, "tags": ["stat"]},
            {"id": "path", "kind": "package"}, {"id": "job", "kind": "package"},
            {"id": "size", "kind": "option", "options": ["small", "big"], "default": "big"},
            {"id": "moods", "kind": "option", "options": ["glad", "sad", "mad"], "multiple": true},
            {"id": "hand", "kind": "option", "options": ["left", "right"]},
            {"id": "inner", "kind": "container", "visible": false, "fields": [{"id": "hidden", "kind": "option", "options": ["a"]}]},
        ],
        "packages": [
            {"id": "thug", "for": "job"},
            {"id": "sage", "for": "job", "choices": [{"id": "lore", "count": 2, "options": [
                "herbs", "maps", {"id": "stars", "requires": [{"when": "wits > 5"}]}]}]},
            {"id": "king", "for": "job", "requires": [{"when": "wits > 5"}], "modifiers": [{"target": "wits", "value": 9}]},
            {"id": "seer", "for": "path", "with": "sage", "choices": [{"id": "gift", "from": "@stat"}]},
        ],
        "autofill": autofill,
    }))
}

#[test]
fn without_guidance_it_picks_evenly_among_what_is_allowed() {
    let game = callings(json!([]));
    assert_eq!(outcomes(&game, &[], "job & '/' & path"), ["sage/seer", "thug/"]);
    assert_eq!(outcomes(&game, &[], "size & hidden & count(moods) & hand"), ["big0left", "big0right"]);
    let typed = ["set job sage", "set job.lore maps", "set hand left"];
    assert_eq!(outcomes(&game, &typed, "hand & ' ' & join(job.lore)"), ["left maps, herbs"]);
    assert_eq!(outcomes(&game, &["set wits 6"], "job"), ["king", "sage", "thug"]);
}

#[test]
fn guidance_weighs_narrows_and_leaves_alone() {
    let game = callings(json!([
        {"leave": "hand"},
        {"fill": "job", "weights": {"thug": "if(grit > 1, 1000000, 0)"}},
        {"fill": "path"},
        {"choice": "gift", "where": "self.label != 'Wits'"},
        {"fill": "size", "among": ["small"], "when": "job == 'thug'"},
        {"fill": "moods", "count": 2, "where": "it != 'sad'"},
    ]));
    assert_eq!(outcomes(&game, &[], "job & hand & size & count(moods) & has(moods, 'sad')"), ["sagebig2false"]);
    assert_eq!(outcomes(&game, &["set grit 2", "set moods sad"], "job & size & join(moods)"), ["thugsmallsad"]);

    let mut document = game.open("game");
    run(&mut document, "set moods sad");
    let lines: Vec<_> =
        propose(&document, 0).lines.into_iter().map(|line| format!("{} = {}", line.label, line.value)).collect();
    assert_eq!(lines[..3], ["Job = Sage", "Path = Seer", "Seer: Gift = Grit"]);
    assert!(lines.len() == 4 && lines[3].starts_with("Sage: Lore = "), "{lines:?}");
}

#[test]
fn house_rules_merge_steps_by_id() {
    let game = callings(
        json!([{"id": "job", "fill": "job", "weights": {"thug": 0}}, {"id": "wits", "fill": "wits", "value": 3}]),
    );
    game.write("house/template.json", r#"{"format": 1, "extends": "../game"}"#);
    let steps = json!([{"id": "job", "weights": {"thug": 1, "sage": 0}}, {"id": "wits", "remove": true}]);
    game.write("house/behaviour.json", json!({"autofill": steps}).to_string());
    assert_eq!(outcomes_of(game.open("house"), "job & wits"), ["thug1"]);
}

fn stats(autofill: Plain) -> Folder {
    let stat = |id| json!({"id": id, "tags": ["stat"]});
    game(json!({
        "fields": [stat("a"), stat("b"), stat("c"), {"id": "points", "kind": "tracker"},
            {"id": "one", "type": "text", "tags": ["name"]}, {"id": "two", "type": "text", "tags": ["name"]}],
        "formulas": {"points": "a + b + 2 * c", "points.max": 40, "b.problem": "if(b == 2, 'Unlucky')"},
        "autofill": autofill,
    }))
}

#[test]
fn values_are_rolled_or_drawn_until_they_raise_no_problem() {
    let game = stats(
        json!([{"fill": "@stat", "value": "1d3", "where": "it != 'c'"}, {"fill": "@name", "among": ["Ash", "Bo"]}]),
    );
    assert_eq!(outcomes(&game, &["set a 7"], "a & b & c"), ["71", "73"]);
    assert_eq!(outcomes(&game, &[], "one & two"), ["AshBo", "BoAsh"]);
}

#[test]
fn a_date_is_moved_by_dice() {
    let game = game(json!({
        "fields": [{"id": "born", "type": "date"}],
        "autofill": [{"fill": "born", "value": "date(2024, 2, 28) + 1d2 + 1d1 - 1"}],
    }));
    assert_eq!(outcomes(&game, &[], "born"), ["2024-02-29", "2024-03-01"]);
}

#[test]
fn a_pool_is_dealt_without_what_the_player_has_placed() {
    let game = stats(json!([{"fill": "@stat", "deal": [3, 2, 1]}]));
    assert_eq!(outcomes(&game, &[], "a & b & c"), ["132", "213", "231", "312"]);
    assert_eq!(outcomes(&game, &["set c 3"], "a & b & c"), ["213"]);
    let game = stats(json!([{"fill": "@stat", "deal": ["2+1d6", "2+1d6", "2+1d6"], "weights": {"c": 1000000}}]));
    assert_eq!(outcomes(&game, &[], "c >= max(a, b) and min(a, b) >= 3"), ["true"]);
}

#[test]
fn points_are_spent_until_the_tracker_is_full() {
    let game =
        stats(json!([{"fill": "@stat", "spend": 1, "value": 3, "max": "if(it == 'c', 5, 20)", "until": "points"}]));
    assert_eq!(outcomes(&game, &[], "points & (c <= 5) & (min(@stat) >= 3)"), ["40truetrue"]);
    // The last point fits nowhere: the only blank field costs two.
    assert_eq!(outcomes(&game, &["set a 30", "set b 1"], "a & ' ' & b & ' ' & c"), ["30 1 4"]);
}

fn packing(autofill: Plain) -> Folder {
    game(json!({
        "fields": [
            {"id": "load", "kind": "tracker", "enforced": true},
            {"id": "gear", "kind": "list", "columns": [{"id": "weight"}, {"id": "qty", "default": 1}]},
            {"id": "knacks", "kind": "list"},
            {"id": "friends", "kind": "list", "columns": [{"id": "age", "required": true}]},
        ],
        "formulas": {"load": "sum(gear, weight * qty)", "load.max": 6},
        "rows": {
            "gear": [
                {"id": "anvil", "values": {"weight": 50}, "grants": [{"list": "knacks", "entry": "smith"}]},
                {"id": "feather", "values": {"weight": 0}},
                {"id": "bow", "values": {"weight": 3}, "grants": [{"list": "knacks", "entry": "aim"}]},
                {"id": "arrows", "values": {"weight": 1}, "requires": [{"when": "has(gear, 'bow')"}]},
                {"id": "rope", "values": {"weight": 2}},
            ],
            "knacks": [{"id": "smith"}, {"id": "aim", "choices": [{"id": "eye", "options": ["left"]}]}],
        },
        "autofill": autofill,
    }))
}

#[test]
fn rows_fill_a_tracker_and_the_edit_finds_rows_despite_failed_tries() {
    let game = packing(json!([{"fill": "gear", "until": "load", "values": {"qty": 1}}]));
    assert_eq!(outcomes(&game, &[], "load & count(gear) & has(gear, 'arrows') & knacks[aim].eye"), ["63trueleft"]);
    assert_eq!(outcomes(&game, &["add gear rope", "set gear[rope].qty 3"], "join(gear.name)"), ["Rope"]);
    assert_eq!(outcomes(&game, &["add gear bow"], "load"), ["6"]);
}

#[test]
fn a_count_of_rows_goes_only_into_a_blank_list() {
    let game = packing(json!([
        {"fill": "gear", "count": 1, "where": "weight > 0", "weight": "if(weight == 3, 0, 1)"},
        {"fill": "gear", "among": ["feather"], "values": {"qty": "1d2"}},
        {"fill": "friends", "among": ["Ann"], "count": 3},
        {"fill": "friends", "count": 2},
        {"fill": "friends.age", "deal": [1, 2, 3]},
    ]));
    assert_eq!(outcomes(&game, &[], "join(gear, name & qty)"), ["Rope1, Feather1", "Rope1, Feather2"]);
    assert_eq!(outcomes(&game, &["add gear bow"], "count(gear) & join(friends.name) & sum(friends.age)"), ["1Ann6"]);
}

#[test]
fn a_complaint_is_let_in_only_if_a_later_step_settles_it() {
    let layers = |autofill| {
        game(json!({
            "fields": [{"id": "job", "kind": "package"}, {"id": "ranks"}],
            "formulas": {"ranks.problem": "if(job and ranks < 2, 'Ranks are unspent')"},
            "packages": [{"id": "thug", "for": "job"}],
            "autofill": autofill,
        }))
    };
    let guided = layers(json!([{"fill": "job"}, {"fill": "ranks", "spend": 1, "until": "not ranks.problem"}]));
    assert_eq!(outcomes(&guided, &[], "job & ranks"), ["thug2"]);
    assert_eq!(outcomes(&layers(json!([])), &[], "job & ranks"), [""]);
}

#[test]
fn a_dead_end_starts_again_and_what_cannot_be_filled_is_told() {
    let layers = |is_required| {
        game(json!({
            "fields": [{"id": "job", "kind": "package"}, {"id": "name", "type": "text", "required": is_required}],
            "packages": [
                {"id": "thug", "for": "job"},
                {"id": "sage", "for": "job", "choices": [{"id": "lore", "options": [{"id": "stars", "requires": [{"when": false}]}]}]},
            ],
        }))
    };
    assert_eq!(outcomes(&layers(false), &[], "job"), ["thug"]);
    let mut document = layers(true).open("game");
    run(&mut document, "set job sage");
    assert_eq!(propose(&document, 0).left, ["name: Required", "job.lore: still to choose"]);
}

#[test]
fn faulty_guidance_is_marked_at_its_place() {
    let cases = [
        (json!({"fill": "wist", "value": 1}), "did you mean `wits`"),
        (json!({"fill": "wits", "value": "1d6 + girt"}), "did you mean `grit`"),
        (json!({"fill": "wits"}), "add `value`"),
        (json!({"fill": "inner"}), "nothing that a player types"),
        (json!({"fill": "wits", "leave": "job"}), "exactly one"),
        (json!({"fill": "wits", "spend": 0}), "other than 0"),
        (json!({"fill": "wits", "value": 1, "count": 2}), "`count` is ignored"),
        (json!({"fill": ["wits", "job"], "among": [1]}), "different ways"),
        (json!({"fill": "job", "weights": {"thgu": 2}}), "did you mean `thug`"),
        (json!({"fill": "job", "weights": [1]}), "expected an object"),
        (json!({"fill": "job", "wieght": 1}), "wieght"),
        (json!({"fill": "@stat", "deal": [1], "weights": {"job": 2}}), "fields of this step"),
        (json!({"choice": "lroe"}), "did you mean `lore`"),
        (json!({"choice": "lore", "among": ["mpas"]}), "did you mean `maps`"),
    ];
    let is_told = |problems: Vec<Diagnostic>, words: &str| {
        let said: Vec<_> = problems.iter().map(ToString::to_string).collect();
        assert!(said.len() == 1 && said[0].contains("behaviour.json:") && said[0].contains(words), "{words}: {said:?}");
    };
    for (step, words) in cases {
        is_told(guidance_problems(callings(json!([step])).open("game").state()), words);
    }
    let met_on_the_way = [
        (json!({"fill": "wits", "value": "1 / (grit - 1)"}), "zero"),
        (json!({"fill": "wits", "deal": ["many"]}), "not a number"),
        (json!({"fill": "moods", "count": 5000}), "at most 1000"),
        (json!({"fill": "wits", "spend": 1, "until": "wits < 0"}), "still not reached"),
    ];
    for (step, words) in met_on_the_way {
        is_told(propose(&callings(json!([step])).open("game"), 0).problems, words);
    }
}
