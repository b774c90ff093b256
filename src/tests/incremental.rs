//! After any run of edits, a sheet equals a fresh load of what it would save; undoing all restores the start.

use std::cell::Cell;

use proptest::{
    prelude::*,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};

use super::{assert_same_sheet, content_text, repository};
use crate::{
    bundle::{LibraryFile, parse_json, read},
    console::Console,
    document::Document,
    engine::{Edit, State},
};

/// A line for each edit. `N` is a small number, `B` true or false, and `{list}` the id of one of that list's rows.
const LINES: &str = include_str!("../../tests/fixtures/everything-edits.txt");

/// Says whether the step could be carried out.
fn step(document: &mut Document, line: &str, number: usize, which: usize) -> bool {
    let state = document.state();
    let row = |list: &str, which: usize| {
        let rows = state.rows(state.program().find(list)?);
        rows.get(which % rows.len().max(1)).copied()
    };
    if line == "move" {
        let parent = row("gear", which / 7).filter(|_| number.is_multiple_of(2));
        return row("gear", which)
            .is_some_and(|row| document.apply(Edit::MoveRow { row, parent, index: number / 2 }).is_ok());
    }
    if line == "paste" {
        let lists = ["gear", "attacks", "powers"];
        let copied = row(lists[number % 3], which).map(|row| state.copy_rows(&[row]).unwrap());
        let gear = state.program().find("gear").unwrap();
        let paste = copied.map(|text| state.paste_rows(gear, None, &text).unwrap());
        // What does not fit is kept with a warning, and a reload here must have none.
        return paste.filter(|paste| paste.problems.is_empty()).is_some_and(|paste| document.apply(paste.edit).is_ok());
    }
    if line == "library" {
        let wand = format!(r#"{{"id": "wand", "modifiers": [{{"target": "guard", "value": {number}}}]}}"#);
        let library = LibraryFile::new("extra.json", format!(r#"{{"rows": {{"gear": [{wand}]}}}}"#).into_bytes());
        return document.apply(Edit::AddLibrary(library.unwrap())).is_ok();
    }
    let mut line = line.replace('N', &number.to_string()).replace('B', ["true", "false"][number % 2]);
    for list in ["gear", "classes", "attacks", "powers"] {
        line = line.replace(&format!("{{{list}}}"), row(list, which).map_or("none", |row| state.row(row).id));
    }
    Console::new(Some(0)).line(document, &line).is_ok()
}

pub(super) fn reloaded(state: &State) -> State {
    let mut problems = Vec::new();
    let json = parse_json("saved", content_text(state).as_bytes(), &mut problems).unwrap();
    let fresh =
        State::new(state.program().clone(), read(&json, &mut problems).unwrap(), Default::default(), &mut problems);
    assert_eq!(problems.iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    fresh
}

#[test]
fn edits_equal_a_fresh_load_and_undo_restores_the_start() {
    let open = || Document::open(&repository("tests/fixtures/everything-later")).unwrap();
    assert_eq!(open().file_problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let steps =
        prop::collection::vec((prop::sample::select(Vec::from_iter(LINES.lines())), 0..6usize, 0..1000usize), 0..60);
    let (tried, made) = (Cell::new(0), Cell::new(0));
    let outcome =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha)).run(&steps, |steps| {
            let mut document = open();
            let start = document.state().clone();
            for (line, number, which) in steps {
                tried.set(tried.get() + 1);
                made.set(made.get() + usize::from(step(&mut document, line, number, which)));
                // Reading all, one cell or none between edits leaves the cache in every state it can be in.
                let (state, places) = (document.state(), document.state().places());
                match which % 4 {
                    0 => assert_same_sheet(state, &reloaded(state), line),
                    1 => {}
                    _ => drop(state.shown(places[which / 4 % places.len()])),
                }
            }
            let end = document.state().clone();
            assert_same_sheet(&end, &reloaded(&end), "at the end");
            assert_eq!(content_text(&end), content_text(&reloaded(&end)));
            let undone = std::iter::from_fn(|| document.undo()).count();
            assert_same_sheet(document.state(), &start, "undone");
            assert_eq!(content_text(document.state()), content_text(&start));
            assert!(!document.is_unsaved());
            (0..undone).for_each(|_| drop(document.redo()));
            assert_same_sheet(document.state(), &end, "redone");
            Ok(())
        });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(made.get() * 2 > tried.get(), "most steps must be edits that can be made");
}
