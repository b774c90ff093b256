//! Clicks, situations and questions, as the window uses them.

use super::{Folder, content_text, get};
use crate::{
    document::Document,
    engine::Place,
    play::{Attempt, Click, Message, Progress, Request, Situational},
};

fn game() -> Document {
    let structure = r#"{"properties": {"edge": false}, "fields": [
        {"id": "sneak", "default": 2, "roll": "if(self.edge, 2d20kh1, 1d20) + self"}, {"id": "luck", "default": 3},
        {"id": "gamble", "kind": "button"}, {"id": "gear", "kind": "list", "columns": [{"id": "hit", "type": "dice"}]}]}"#;
    let behaviour = r#"{"situations": [{"id": "edge", "when": "target.roll", "set": {"edge": true}}, {"id": "cover", "add": -2}], "actions": [
        {"id": "push", "on": [{"ctrl_click": "sneak"}], "when": "luck > 2", "steps": [{"change": "luck", "by": -1}, {"roll": "target.roll"}]},
        {"id": "gamble", "steps": [{"roll": "1d1000000", "as": "r"}, {"set": "luck", "to": "r"}, {"ask": "Keep it?", "as": "keep", "type": "bool"}]},
        {"id": "swing", "for": "gear", "when": "hit", "steps": []}]}"#;
    let character = r#"{"template": "./", "values": {"gear": [{"id": "axe", "values": {"hit": "1d8"}}, "hat"]}}"#;
    Folder::with(&[
        ("template.json", "{}"),
        ("structure.json", structure),
        ("behaviour.json", behaviour),
        ("c.json", character),
    ])
    .open("c.json")
}

fn place(document: &Document, path: &str) -> Place {
    let Ok(crate::engine::Address::Cell(place, _)) = document.state().address(path) else { panic!("{path}") };
    place
}

/// The formula that a click rolls.
fn click(document: &mut Document, path: &str, click: Click, chosen: &[&str], bonus: &str) -> String {
    let situation = Situational { chosen: chosen.iter().map(|id| id.to_string()).collect(), bonus: bonus.into() };
    match document.attempt(&Attempt::new(Request::Click { place: place(document, path), click, situation }, 1)) {
        Ok(Progress::Done(ref done)) if let [Message::Rolled { roll, .. }] = &done.messages[..] => {
            roll.formula.to_string()
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn a_situation_holds_for_one_click_and_leaves_no_trace() {
    let mut document = game();
    let start = content_text(document.state());
    assert_eq!(click(&mut document, "sneak", Click::Plain, &["edge", "cover"], "1d4 + luck"), "2d20kh1+1d4+3");
    assert_eq!(click(&mut document, "sneak", Click::Plain, &[], ""), "1d20+2");
    assert_eq!(click(&mut document, "gear[axe].hit", Click::Plain, &[], "+2"), "1d8+2");
    assert!(click(&mut document, "sneak", Click::Plain, &[], "lcuk").contains("did you mean `luck`"));
    assert_eq!((content_text(document.state()), document.is_unsaved()), (start, false));

    assert_eq!(click(&mut document, "sneak", Click::Ctrl, &["edge"], "1"), "2d20kh1+3");
    assert_eq!(get(&document, "luck & ' ' & sneak.roll"), "2 1d20+2");
    assert_eq!(click(&mut document, "sneak", Click::Ctrl, &[], ""), "1d20+2", "no longer on offer, so a plain roll");
    assert_eq!(document.undo().as_deref(), Some("Push"));
    assert!(!document.is_unsaved());
}

#[test]
fn a_question_changes_nothing_and_the_answer_keeps_the_dice() {
    let mut document = game();
    let request =
        Request::Click { place: place(&document, "gamble"), click: Click::Plain, situation: Situational::default() };
    let mut attempt = Attempt::new(request, 5);
    let Ok(Progress::Asks(question, seen)) = document.attempt(&attempt) else { panic!("it must ask") };
    assert_eq!((&*question.prompt, &*get(&document, "luck"), document.is_unsaved()), ("Keep it?", "3", false));
    attempt.answers.push("yes".into());
    let Ok(Progress::Done(done)) = document.attempt(&attempt) else { panic!("it must end") };
    assert_eq!(done.messages, seen);
    assert!(seen[0].to_string().ends_with(&format!("= {}", get(&document, "luck"))));
}

#[test]
fn actions_and_situations_are_offered_where_they_can_be_done() {
    let document = game();
    let (state, actions) = (document.state(), document.actions());
    let offered =
        |row| actions.offered(state, row).iter().map(|action| action.id.clone()).collect::<Vec<_>>().join(" ");
    assert_eq!(
        [None, place(&document, "gear[axe]").row, place(&document, "gear[hat]").row].map(offered),
        ["push gamble", "swing", ""]
    );
    assert_eq!(["sneak", "gear[axe].hit"].map(|path| actions.situations(state, place(&document, path)).len()), [2, 1]);
}
