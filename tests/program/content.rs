//! The templates and samples that come with the program.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    shipped::entries,
    support::{Desk, skip},
};

#[test]
fn all_that_ships_is_without_problems_and_each_template_passes_its_tests() {
    let desk = Desk::new();
    for folder in ["templates", "skins", "sample_characters"] {
        for entry in entries(folder) {
            assert_eq!(desk.complaints(&["check", &entry], 0), "", "{entry}");
        }
    }
    for template in entries("templates") {
        let tests = fs::read_dir(Path::new(&template).join("tests")).unwrap().count();
        let id = Path::new(&template).file_name().unwrap().to_str().unwrap();
        assert_eq!(desk.json_lines(&["check", "--json", id])[0]["tests_passed"], tests);
    }
}

#[test]
fn a_sample_is_saved_exactly_as_it_ships() {
    let desk = Desk::new();
    desk.write("save.txt", "save again.json");
    for sample in entries("sample_characters") {
        desk.complaints(&["run", &sample, "save.txt"], 0);
        assert_eq!(
            fs::read_to_string(desk.path("again.json")).unwrap(),
            fs::read_to_string(&sample).unwrap(),
            "{sample}"
        );
    }
}

/// The template's `tests/hero-*.txt` build Foundry's starter heroes; the numbers to reach are not ours.
#[test]
fn the_starter_heroes_come_out_as_expected() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let Ok(expected) = fs::read(repository.join("../shared/data/characters/expected.json")) else {
        return skip("../shared/data/characters/expected.json is not there");
    };
    let heroes = serde_json::from_slice::<Value>(&expected).unwrap()["dnd5e"].as_array().unwrap().clone();
    assert_eq!(heroes.len(), 5);
    for hero in heroes {
        let wanted = |key: &str| hero["expected"][key]["value"].clone();
        let mut checks =
            vec![("level".to_owned(), hero["level"].clone()), ("class.text".to_owned(), hero["class"].clone())];
        for (id, key) in
            [("proficiency", "proficiency_bonus"), ("ac", "ac"), ("hp.max", "hp_max"), ("spell_dc", "spell_save_dc")]
        {
            checks.push((id.to_owned(), wanted(key)));
        }
        for (id, score) in hero["scores"].as_object().unwrap() {
            checks.extend([(id.clone(), score.clone()), (format!("{id}_save"), wanted("saves")[id].clone())]);
        }
        checks
            .push(("slots_1.max + pact_slots.max".to_owned(), json!(wanted("spell_slots")["1"].as_i64().unwrap_or(0))));

        let name = hero["name"].as_str().unwrap().split(' ').next().unwrap().to_lowercase();
        let build = fs::read_to_string(repository.join(format!("templates/srd-5e/tests/hero-{name}.txt"))).unwrap();
        let desk = Desk::new();
        desk.write("hero.txt", checks.iter().fold(build, |script, (formula, _)| format!("{script}\nget {formula}")));
        let found = desk.json_lines(&["run", "--json", "srd-5e", "hero.txt"]);
        assert_eq!(checks.iter().map(|(formula, _)| formula.clone()).zip(found).collect::<Vec<_>>(), checks, "{name}");
    }
}
