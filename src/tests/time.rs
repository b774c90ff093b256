//! Time and encounters. The rules are tested by the console scripts in `tests/fixtures/time/tests`.

use std::fs;

use super::{Folder, assert_same_sheet, content_text, get, repository, run};
use crate::{
    console::{Console, split_lines},
    document::{
        Document,
        restructure::{Age, rename},
    },
    engine::{Edit, Point},
    formula::Num,
    play::{Request, Target, Unready},
    sim::Encounter,
};

fn blank() -> Document {
    Document::open(&repository("tests/fixtures/time")).unwrap()
}

fn with(lines: &[&str]) -> Document {
    let mut document = blank();
    lines.iter().for_each(|line| drop(run(&mut document, line)));
    document
}

/// Each script holds, and leaves a sheet that is saved whole and undone to its start.
#[test]
fn scripts_hold() {
    assert_eq!(blank().file_problems().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    for file in fs::read_dir(repository("tests/fixtures/time/tests")).unwrap().map(|entry| entry.unwrap().path()) {
        let (mut document, mut console, name) = (blank(), Console::new(Some(0)), file.display().to_string());
        for (number, line) in (1..).zip(split_lines(&fs::read(&file).unwrap())) {
            console.numbered_line(&mut document, &line, &name, number).unwrap_or_else(|problem| panic!("{problem}"));
        }
        let folder = Folder::with(&[]);
        document.save(&folder.path("saved.sheet")).unwrap();
        let (saved, again) = (document.state().content(), folder.open("saved.sheet").state().content());
        assert_eq!((saved.values.to_text(), saved.agenda), (again.values.to_text(), again.agenda), "{name}");
        while document.undo().is_some() {}
        assert_eq!(content_text(document.state()), content_text(blank().state()), "{name}");
    }
}

const BUSY: [&str; 6] =
    ["set restless true", "set life 5", "add powers mend", "add effects rot", "do promise", "go 30 40"];

#[test]
fn a_saved_sheet_goes_on_as_it_would_have() {
    let (mut document, folder) = (with(&BUSY), Folder::with(&[]));
    ["set restless false", "do mark", "use mend", "wait 1"].iter().for_each(|line| drop(run(&mut document, line)));
    document.save(&folder.path("busy.sheet")).unwrap();
    let mut opened = folder.open("busy.sheet");
    for line in ["wait 9", "do go_back"] {
        run(&mut document, line);
        run(&mut opened, line);
        assert_same_sheet(document.state(), opened.state(), line);
    }
}

fn bout(seed: u64) -> Encounter {
    let mut encounter = Encounter::new(seed);
    encounter.join("Ada", &with(&BUSY)).unwrap();
    encounter.join("Bo", &with(&["add powers jab", "set restless true", "place 6 0"])).unwrap();
    encounter
}

fn contents(encounter: &Encounter) -> Vec<String> {
    encounter.actors().iter().map(|actor| content_text(&actor.state)).collect()
}

#[test]
fn how_a_wait_is_cut_up_or_logged_changes_nothing_but_the_seed_does() {
    let (mut whole, mut other_dice) = (bout(3), bout(4));
    let mut in_parts = whole.clone();
    in_parts.keep_log(true);
    whole.wait(40.into()).unwrap();
    other_dice.wait(40.into()).unwrap();
    [1, 2, 7, 30].into_iter().for_each(|part| in_parts.wait(part.into()).unwrap());
    assert_eq!((contents(&whole), whole.time()), (contents(&in_parts), Num::from(40)));
    assert_ne!(contents(&whole), contents(&other_dice));
    let ended = in_parts.log().iter().find(|entry| entry.message.to_string() == "Rot ends for Ada").unwrap();
    assert_eq!((ended.time, &*ended.actor, whole.log().len()), (6.into(), "Ada", 0));
}

#[test]
fn a_refusal_is_typed_and_can_be_put_in_words() {
    fn can_be_moved<T: Send>(_: &T) {}
    let mut encounter = bout(1);
    can_be_moved(&encounter);
    let jab = encounter.actions(1).find_ability(&encounter.actors()[1].state, "Jab").unwrap();
    let too_far = Unready::OutOfRange { distance: 6.into(), range: 2.into() };
    assert_eq!(encounter.readiness(1, jab, None), Ok(None));
    assert_eq!(encounter.use_ability(1, jab, Target::Usual, &[]).unwrap(), Some(too_far));
    encounter.perform(1, &Request::Place(Point { x: 1.into(), y: 0.into() }), &[]).unwrap();
    assert_eq!(encounter.use_ability(1, jab, Target::Actor(0), &[]).unwrap(), None);
    assert_eq!(encounter.next_due().unwrap(), Some(1.into()));
    encounter.wait(1.into()).unwrap();
    assert_eq!(encounter.cooldown(1, jab), Ok(Some((2.into(), 3.into()))));
    assert_eq!(encounter.why_not(1, jab, None).unwrap().unwrap(), "Jab is ready in 2 beats");
    assert_eq!(encounter.value(1, &encounter.compile(1, "of('Ada', life)").unwrap()), Ok(2.into()));
}

#[test]
fn a_fault_leaves_an_encounter_at_its_last_whole_moment() {
    let mut encounter = Encounter::new(1);
    let flaw = r#"add effects {"entry": "rot", "modifiers": [{"target": "life.max", "value": "1 / (4 - beat)"}]}"#;
    encounter.join("Ada", &with(&[flaw])).unwrap();
    assert!(encounter.wait(9.into()).unwrap_err().to_string().contains("division by zero"));
    assert_eq!((encounter.time(), encounter.actors()[0].state.evaluate("beat")), (2.into(), 2.into()));
}

#[test]
fn a_result_is_kept_as_one_step() {
    let (mut document, mut encounter) = (with(&BUSY), Encounter::new(1));
    let before = content_text(document.state());
    encounter.join("Ada", &document).unwrap();
    encounter.join("Bo", &blank()).unwrap();
    assert!(encounter.join("bo", &blank()).is_err());
    encounter.wait(20.into()).unwrap();
    assert_eq!(content_text(document.state()), before);
    encounter.keep(0, &mut document).unwrap();
    assert_eq!(get(&document, "beat & ' ' & x & ' ' & count(effects) & ' ' & count(rivals)"), "20 24 0 0");
    document.undo();
    assert_eq!(content_text(document.state()), before);
}

#[test]
fn delayed_actions_that_breed_are_stopped_with_nothing_changed() {
    let behaviour = r#"{"clock": {"field": "now"}, "actions": [
        {"id": "breed", "steps": [{"repeat": 30, "steps": [{"do": "breed", "after": 1}]}]}]}"#;
    let folder = Folder::with(&[
        ("template.json", "{}"),
        ("structure.json", r#"{"fields": ["now"]}"#),
        ("behaviour.json", behaviour),
    ]);
    let mut document = folder.open("");
    run(&mut document, "do breed");
    let before = content_text(document.state());
    let refusal = Console::new(Some(0)).line(&mut document, "wait 50").unwrap_err().to_string();
    assert!(refusal.contains("10000 delayed actions"), "{refusal}");
    assert_eq!(content_text(document.state()), before);
}

#[test]
fn what_is_remembered_follows_a_rename() {
    let mut document = with(&["set life 7", "do mark", "set life 2"]);
    let program = document.state().program();
    let amendments = rename(program, &[(program.find("life").unwrap(), "vim".into())], Age::Established).unwrap();
    document.apply(Edit::Amend(amendments)).unwrap();
    run(&mut document, "do go_back");
    assert_eq!(get(&document, "vim"), "7");
}
