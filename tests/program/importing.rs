//! `import` with the shipped conversions, on made-up files in the other programs' formats.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, assert_has};

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/imports/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// After these console lines, each formula must come to its value.
#[track_caller]
fn assert_values(desk: &Desk, sheet: &str, before: &str, wanted: Value) {
    let formulas: Vec<_> = wanted.as_object().unwrap().keys().cloned().collect();
    desk.write(
        "get.txt",
        formulas.iter().fold(before.to_owned(), |script, formula| format!("{script}\nget {formula}")),
    );
    let found = desk.json_lines(&["run", "--json", sheet, "get.txt"]);
    assert_eq!(Value::Object(formulas.into_iter().zip(found).collect()), wanted);
}

#[test]
fn a_foundry_actor_gets_its_numbers_from_our_rules() {
    let desk = Desk::new();
    let log = desk.complaints(&["import", &fixture("actor.json"), "-o", "wren.sheet"], 0);
    assert_has(&log, &["`aquan` is not one of", "no field takes `system.resources.primary.label`, `items`"]);
    assert_eq!(log.matches("warning").count(), 2, "{log}");
    let wanted = json!({
        "class_and_level": "Fighter 4 / Wizard 1", "subclass": "champion", "race": "elf", "speed": 35, "alignment": "neutral",
        "str": 18, "str.base": 16, "dex": 14, "dex.base": 12, "str_save": 7, "stealth": 8, "athletics": 7, "acrobatics": 2,
        // Scale mail 14, Dexterity 2, Defense 1 and the button 1; not the marble, the brooch or the stance.
        "ac": 18,
        // Dice 10 + 9 + 6 + 2 + 4, Constitution 10, and 1 for each level.
        "hp.max": 46, "hp": 30, "hit_dice": 3, "exhaustion": 1,
        "spell_dc": 12, "slots_1.max": 2, "slots_1": 1, "gp": 12,
        "features[second_wind].uses": 0, "features[heron_stance].uses": 2, "count(features, name == 'Second Wind')": 1,
        "attacks[eel_spear].hit": 8, "attacks[eel_spear].damage": "1d8+5", "gear[eel_spear].versatile_dice": "1d10",
        "attacks[fire_bolt].hit": 4, "gear[creel].total": 5, "has(languages, 'deep_speech')": true,
        "spells[fire_bolt].prepared": true, "spells[summon_puddle].prepared": false, "spells[summon_puddle].rounds": 10,
        "join(spells, components & ' ' & description, '', name == 'Summon Puddle')": "VS It is wet.",
        "backstory": "Raised by herons.", "appearance": "Eyes: Green", "has(features, 'Ferry Hand')": true
    });
    assert_values(&desk, "wren.sheet", "", wanted);
}

#[test]
fn monsters_are_worked_out_and_compared_with_what_is_printed() {
    let (desk, source) = (Desk::new(), fixture("monsters.json"));
    assert_has(&desk.complaints(&["import", &source, "-o", "one.json"], 1), &["holds 2 characters", "--only"]);
    let log = desk.complaints(&["import", &source, "-o", "bestiary"], 0);
    assert_has(&log, &["Misprinted Newt: Hit points (max) is 54 in the source, and comes to 45 here"]);
    assert_eq!(log.matches("warning").count(), 1, "{log}");
    assert_values(&desk, "bestiary/misprinted-newt.json", "", json!({"hp.max": 45}));
    // Nothing is pinned: the numbers follow a change of the scores.
    let wanted = json!({
        "hp.max": 51, "con_save": 6, "perception": 7, "stealth": 4, "passive_perception": 17, "ac_line": "13 (natural armor)",
        "speed": "20 ft., swim 30 ft.", "actions[splat].limit": "Recharge 5–6", "actions[splat].damage": "2d6+3"
    });
    assert_values(&desk, "bestiary/custard-horror.json", "set con 16", wanted);

    assert_has(&desk.complaints(&["import", &source, "-o", "bestiary"], 1), &["exists already", "--force"]);
    assert_has(
        &desk.complaints(&["import", &source, "-o", "one.json", "--only", "Custard Horor"], 1),
        &["did you mean"],
    );
    desk.complaints(&["import", &source, "-o", "one.json", "--only", "custard horror", "--template", "srd-5e"], 0);
    assert_values(&desk, "one.json", "", json!({"name": "Custard Horror", "str": 16, "level": 1}));
}

#[test]
fn a_library_brings_new_entries_and_describes_known_ones() {
    let desk = Desk::new();
    desk.complaints(&["import", &fixture("spells.json"), "-o", "more.json"], 0);
    let wanted = json!({
        "spells[summon_puddle].description": "It is wet.\n\nIt stays wet.\n\n**At higher levels.** It is wetter.",
        "spells[summon_puddle].rounds": 100, "spells[summon_puddle].dice": "1d4", "tagged(spells[summon_puddle], 'druid')": true,
        "spells[light].description": "A made-up note on it.", "spells[light].range": "Touch"
    });
    assert_values(&desk, "srd-5e", "library add more.json\nadd spells Summon Puddle\nadd spells Light", wanted);

    let records: Vec<Value> = serde_json::from_slice(&fs::read(fixture("records.json")).unwrap()).unwrap();
    for record in records {
        desk.write("record.json", record.to_string());
        assert_eq!(desk.complaints(&["import", "record.json", "-o", "more.json", "--force"], 0), "", "{record}");
        let library: Value = serde_json::from_slice(&fs::read(desk.path("more.json")).unwrap()).unwrap();
        let entry = &library["rows"].as_object().unwrap().values().next().unwrap()[0];
        assert!(entry["name"].is_string() && entry["values"]["description"].is_string(), "{library}");
    }
}

#[test]
fn a_pathbuilder_export_needs_only_data() {
    let desk = Desk::new();
    assert_eq!(desk.complaints(&["import", &fixture("build.json"), "-o", "pip.json"], 0), "");
    let wanted = json!({
        "ac": 20, "hp.max": 44, "fortitude": 6, "reflex": 11, "will": 2, "class_dc": 19, "speed": 30, "blank(deity)": true,
        "weapons[reed_bow].hit": 12, "weapons[reed_bow].damage": "2d6", "lores[pond].bonus": 7, "count(roots(gear))": 1,
        "casting[pond_magic].dc": 17, "casting[pond_magic].spells": "Cantrips: Drip, Drop; Rank 1: Splash"
    });
    assert_values(&desk, "pip.json", "", wanted);
}

#[test]
fn a_conversion_is_named_by_its_file_and_its_faults_are_marked() {
    let desk = Desk::new();
    desk.write("npc.json", r#"{"who": "Ash", "muscle": "2"}"#);
    let conversion = |to: &str| json!({"template": "../game", "links": [{"from": "who", "to": "name"}, {"from": "muscle", "to": to}]});
    assert_has(
        &desk.complaints(&["import", "npc.json", "-o", "ash.json"], 1),
        &["no conversion recognises", "--template"],
    );
    desk.write("mine/npcs.json", conversion("migth").to_string());
    assert_has(&desk.complaints(&["check", "mine/npcs.json"], 1), &["npcs.json:1:", "did you mean `might`?"]);
    desk.write("mine/npcs.json", conversion("might").to_string());
    assert_eq!(desk.complaints(&["import", "npc.json", "-o", "ash.json", "--conversion", "mine/npcs.json"], 0), "");
    assert_values(&desk, "ash.json", "", json!({"name": "Ash", "might": 2}));

    // A character whose template is lost still has its ids.
    desk.write("lost.json", r#"{"format": 1, "template": "gone", "values": {"name": "Birch", "luck": 3}}"#);
    assert_has(
        &desk.complaints(&["import", "lost.json", "-o", "birch.json", "--template", "game"], 0),
        &["`luck`", "kept"],
    );
    assert_values(&desk, "birch.json", "", json!({"name": "Birch"}));
}

#[test]
fn another_unit_a_repeated_fault_and_a_changed_figure_are_logged() {
    let desk = Desk::new();
    desk.write("items.csv", "Name,Weight (kg),Cost (gp)\nAnvil,10,dear\nTongs,1,dear\n");
    let log = desk.complaints(&["import", "items.csv", "--template", "srd-5e", "-o", "items.json"], 0);
    assert_has(&log, &["`Weight (kg)` is in kg, and Weight each in lb", "(also in 1 more place)"]);
    assert!(!log.contains("is in gp"), "{log}");

    desk.write(
        "actor.json",
        fs::read_to_string(fixture("actor.json")).unwrap().replace(r#""value": 14}}}"#, r#""value": 19}}}"#),
    );
    assert_has(&desk.complaints(&["import", "actor.json", "-o", "wren.json"], 0), &["has 14, and the source's 19"]);
}

#[test]
fn a_json_list_goes_where_the_flags_say_and_replaces_nothing_that_was_read() {
    let desk = Desk::new();
    desk.character("hero.json", json!({"name": "Bryn"}));
    desk.write("list.json", r#"[{"name": "Anvil", "weight": 3}]"#);
    let import = |more: &[&str], status| desk.complaints(&[&["import", "list.json", "--force"], more].concat(), status);
    import(&["--template", "hero.json", "-o", "hero.json"], 0);
    import(&["--template", "hero.json", "--list", "friends", "-o", "hero.json"], 0);
    assert_values(&desk, "hero.json", "", json!({"name": "Bryn", "load": 3, "join(friends, name, '')": "Anvil"}));
    assert_has(&import(&["--template", "game", "-o", "list.json"], 1), &["would replace the source"]);
    assert_has(&import(&["--template", "game", "--only", "Anvil", "-o", "out.json"], 1), &["becomes a library"]);
}

#[test]
fn a_character_that_lends_its_template_is_not_replaced() {
    let desk = Desk::new();
    desk.character("mira.json", json!({"name": "Mira"}));
    desk.character("add.json", json!({"might": 3}));
    let import = |to| ["import", "add.json", "--template", "mira.json", "--force", "-o", to];
    assert_has(&desk.complaints(&import("mira.json"), 1), &["this would replace that character"]);
    assert_has(&desk.complaints(&import("new.json"), 0), &["none of its values"]);
}
