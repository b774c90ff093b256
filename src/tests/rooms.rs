//! The architecture: each room uses only those below it, and only the window knows egui.

use std::{fs, path::Path};

use super::repository;

const ROOMS: [&str; 14] = [
    "app", "cli", "serve", "export", "import", "layout", "sim", "console", "document", "play", "engine", "bundle",
    "model", "formula",
];

fn sources(path: &Path) -> Vec<(String, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.display().to_string(), fs::read_to_string(path).unwrap())],
    }
}

/// The first word of each path that starts with `crate::`, those in braces too.
fn rooms_used(source: &str) -> Vec<&str> {
    fn word(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
    }
    let mut used = Vec::new();
    for after in source.split("crate::").skip(1) {
        used.push(word(after));
        let mut depth = 0;
        for (at, c) in after.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => used.push(word(&after[at + 1..])),
                _ => {}
            }
        }
    }
    used
}

#[test]
fn arrows_point_down_only() {
    assert_eq!(rooms_used("use crate::{a::{b, c}, d}; crate::e::f"), ["", "a", "d", "e"]);
    for (level, room) in ROOMS.into_iter().enumerate() {
        for (file, source) in
            sources(&repository("src").join(room)).into_iter().filter(|(file, _)| !file.contains("tests"))
        {
            let above = rooms_used(&source).into_iter().find(|used| ROOMS[..level].contains(used));
            assert_eq!(above, None, "{file} uses a room above its own");
            assert!(room == "app" || !source.contains("egui::"), "{file} uses egui");
            let is_pure = matches!(room, "engine" | "model" | "formula");
            assert!(
                !is_pure || !["fs::", "::now("].iter().any(|word| source.contains(word)),
                "{file} sees a disk or a clock"
            );
        }
    }
}

#[test]
fn no_source_has_a_word_of_the_games_that_prove_time_general() {
    let words: Vec<_> = include_str!("../../tests/fixtures/game-words.txt").lines().collect();
    for (file, source) in sources(&repository("src")) {
        let source = source.to_lowercase();
        assert_eq!(source.split(|c: char| !c.is_alphabetic()).find(|word| words.contains(word)), None, "{file}");
    }
}

/// `cargo install` leaves the tests' crates out, and then refuses a feature that names one.
#[test]
fn no_feature_names_a_crate_that_only_tests_have() {
    let section = |name: &str| include_str!("../../Cargo.toml").split("\n[").find(|it| it.starts_with(name)).unwrap();
    let crates = section("dev-dependencies]").lines().skip(1).filter_map(|line| line.split_once(" = "));
    assert_eq!(crates.map(|(name, _)| name).find(|name| section("features]").contains(name)), None);
}
