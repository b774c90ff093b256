//! The Simulation page, on the fixture that has every feature of time.

use egui::{PointerButton, Pos2};

use super::*;

/// Ada, with three abilities, open in a tab.
fn with_ada() -> Window {
    let mut window = Window::start(|folder| {
        let (path, template) =
            (folder.join("ada.json"), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/time"));
        let mut ada = Document::open(&template).unwrap();
        let mut console = crate::console::Console::new(Some(1));
        for line in ["set name Ada", "add powers jab", "add powers heave", "add powers shout"] {
            console.line(&mut ada, line).unwrap();
        }
        ada.save(&path).unwrap();
        Some(path)
    });
    window.expect("0 beats");
    window
}

/// Ada at 0, 0 and her copy at 2, 0.
fn duel() -> Window {
    let mut window = with_ada();
    window.click("Simulate").menu("Add an actor", "Add a copy of Ada");
    window.click("Select Ada 2").line("place 2 0").click("Select Ada");
    window
}

impl Window {
    fn line(&mut self, line: &str) -> &mut Self {
        self.enter("Console line", line).press(Key::Escape)
    }

    fn holds(&mut self, formula: &str, value: &str) -> &mut Self {
        self.line(&format!("get {formula}")).expect(&format!("{formula} is {value}"))
    }

    fn mouse_at(&mut self, pos: Pos2, pressed: bool) -> &mut Self {
        let button = PointerButton::Primary;
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.run()
    }

    fn finish_runs(&mut self) -> &mut Self {
        while self.has("Cancel the runs") {
            std::thread::yield_now();
            self.harness.step();
        }
        self.run()
    }

    fn is_idle(&mut self) -> bool {
        (0..8).for_each(|_| self.harness.step());
        self.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay == std::time::Duration::MAX
    }
}

#[test]
fn a_lone_sheet_waits_and_says_why_an_ability_is_refused() {
    let mut window = with_ada();
    window.click("Let time pass").click("Let time pass").expect("2 beats").command(Key::Z);
    assert_eq!(window.value("beat"), "1");
    window.click("Use power: Jab").expect("Jab has no target");
    assert!(!Window::with_hero(json!({})).has("Simulate"));
}

#[test]
fn time_passes_on_copies_until_the_result_is_kept() {
    let mut window = with_ada();
    window.command(Key::Num4).line("add effects rot").click("Step").expect("Ada has Rot 5 beats");
    window.click("Skip").expect("Clock: 2 beats").expect("Ada, Life: 9 / 10").line("wait 4").expect("Life: 7 / 10");
    assert!(!window.says("unsaved") && !window.says("Ada has Rot"));

    window.click("Keep the result").expect("Kept in Ada").click("Tab Ada, unsaved");
    assert_eq!([window.value("life"), window.value("beat")], ["7", "6"]);
    window.command(Key::Z);
    assert_eq!([window.value("life"), window.value("beat")], ["10", ""]);

    window.console("set luck 3").click("Simulation page").click("Keep the result").expect("Ada has changed since");
    window.click("Leave the sheets").click("Its sheet has changed. Start again from it").holds("luck", "3");
}

#[test]
fn playing_follows_the_speed_and_a_pause_is_idle() {
    let mut window = with_ada();
    window.click("Simulate");
    assert!(window.is_idle());
    (0..25).for_each(|_| _ = window.click("Faster"));
    window.expect("10×").click("Slower").expect("9.5×").press(Key::Space);
    assert!(!window.is_idle() && !window.has("Clock: 0 beats"));
    window.click("Pause");
    let before = window.names();
    assert!(window.is_idle() && window.names() == before);
}

#[test]
fn abilities_cool_down_cast_and_say_why_not() {
    let mut window = duel();
    window.click("Use Jab").expect("Ada 2, Life: 7 / 10").expect("Ada uses Jab on Ada 2");
    window.press(Key::N).press(Key::Num1).expect("Jab is ready in 2 beats");
    window.click("Use Great heave").expect("Ada casts, Great heave: 2 beats").line("wait 2").expect("Ada 2, Life: 3");
    window.click("Use Jab").click("Step").expect("Ada wins after 4 beats");
}

#[test]
fn rewinding_goes_on_from_an_earlier_moment_and_reset_keeps_the_setup() {
    let mut window = duel();
    window.click("Step").click("Use Jab").click("Step").expect("Ada 2, Life: 7");
    window.node("Rewind").focus();
    window.run().press(Key::ArrowLeft).press(Key::ArrowLeft).expect("Clock: 1 beat").expect("Ada 2, Life: 10");
    assert!(!window.says("uses Jab"));
    window.click("Use Shout").click("Step").expect("Ada 2, Life: 10").expect("uses Shout");
    assert!(!window.says("uses Jab"));
    window.click("Reset").expect("Clock: 0 beats").holds("of('Ada 2', x)", "2");
}

#[test]
fn tokens_move_by_pointer_and_by_keys() {
    let mut window = duel();
    let [ada, other] = ["Token of Ada", "Token of Ada 2"].map(|name| window.node(name).rect().center());
    let unit = (other.x - ada.x) / 2.0;
    window.mouse_at(other, true);
    window.harness.event(Event::PointerMoved(other + vec2(unit, -3.0 * unit)));
    window.run().mouse_at(other + vec2(unit, -3.0 * unit), false);
    window.holds("of('Ada 2', x) & ',' & of('Ada 2', y)", "3,3").click("Use Jab").expect("out of range");

    window.press(Key::ArrowUp).press(Key::ArrowLeft).holds("x & ',' & y", "-1,1");
    let goal = ada + vec2(3.0 * unit, -unit);
    window.harness.event(Event::PointerMoved(goal));
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Secondary, Modifiers::NONE);
        window.harness.event(Event::PointerButton { pos: goal, button, pressed, modifiers });
    }
    window.run();
    window.click("Step").holds("x", "1").click("Stand still").click("Step").holds("x", "1");

    window.click("Use Leap").press(Key::ArrowDown).press(Key::ArrowDown).press(Key::Enter).holds("y", "-1");
}

#[test]
fn an_action_asks_in_a_dialog_and_the_sheet_is_edited_live() {
    let mut window = duel();
    window.click("Give").write("ward").press(Key::Enter).enter("Answer", "Ada 2").expect("Ada 2 has Ward ×4");
    window.click("Step").click("Sheet of Ada").enter("Luck", "12").holds("luck", "12");
    window.click("Select Ada 2").holds("luck", "(blank)");
    window.enter("Formula to plot", "life * 2").expect("Stop plotting Ada 2: life * 2");
    window.enter("Formula to plot", "lief").expect("life");
    assert!(!window.says("Stop plotting Ada 2: lief"));
}

#[test]
fn the_lines_of_a_script_follow_an_actor_to_its_new_name() {
    let mut window = duel();
    window.click("Many runs").click("Add a cue").enter("Lines of cue 1", "use jab on \"Ada 2\"").click("Table");
    window.menu("More for Ada 2", "Name and side…").enter("Name of the actor", "Bo").click("Many runs");
    assert_eq!(window.node("Lines of cue 1").value().unwrap().trim(), "use jab on \"Bo\"");
}

#[test]
fn actors_are_named_given_sides_and_removed() {
    let mut window = duel();
    window.menu("More for Ada 2", "Name and side…").enter("Name of the actor", "Ada").expect("is named Ada already");
    window.menu("More for Ada 2", "Name and side…").fill("Name of the actor", "Bo").enter("Side of the actor", "red");
    window.holds("of('Bo', name) & of('Bo', team) & of('Bo', x)", "Bored2");
    window.click("Step").menu("Add an actor", "Add a blank sheet").expect("Select Actor").expect("Clock: 1 beat");
    window.menu("More for Ada", "Remove").click("Reset").holds("count(actors())", "2");
    assert!(!window.has("Select Ada"));
}

#[test]
fn a_scenario_is_written_run_saved_and_opened() {
    let mut window = duel();
    window.click("By script").click("Add an ability").click("Add a measure");
    window.fill("Name of measure 1", "Left").fill("Formula of measure 1", "life + ").expect("No results yet");
    window.fill("Formula of measure 1", "life + 1").fill("Time limit", "20").enter("Number of runs", "8");
    window.click("Run").finish_runs().expect("Ada wins: 100.0%").expect("Left: mean 11").expect("beats: mean 9");
    window.will_pick("runs").click("Save as CSV…");
    assert_eq!(window.text_of("runs.csv").lines().count(), 9);

    window.menu("Sweep a field of Ada", "Another field, with its values");
    window.fill("Field of sweep 1", "powers[jab].power").fill("Values of sweep 1", "1, 5, 10");
    window.expect("The scenario has changed").click("Run").finish_runs().click("Sort by Time").click("Sort by Time");
    let times = window.names().into_iter().filter(|name| name.ends_with(" ± 0")).step_by(2).collect::<Vec<_>>();
    assert_eq!(times, ["0 ± 0", "3 ± 0", "20 ± 0"]);

    window.menu("Scenario", "Close the simulation").expect("not saved").will_pick("duel").click("Save it…");
    assert!(!window.has("Scenario"));
    window.drop_file("duel.json").line("wait 50").expect("Ada wins after 9 beats");
    window.click("Reset").click("By hand").line("wait 50").expect("Time is up after 20 beats");
}

#[test]
fn a_script_taken_up_midway_leaves_out_what_is_past() {
    let mut window = with_ada();
    window.click("Simulate").line("wait 5").click("Many runs").click("Add a cue").fill("Time of cue 1", "1");
    window.fill("Period of cue 1", "3").fill("Lines of cue 1", "use nothing\nfly").expect("no command named fly");
    window.fill("Lines of cue 1", "send blow amount=1").click("Table").line("wait 5").expect("Ada, Life: 8 / 10");
}

#[test]
fn an_action_that_only_waits_gives_the_scripts_their_turns() {
    let mut window = duel();
    window.click("By script").click("Add an ability").click("Table").click("Select Ada 2");
    window.click("Idle").expect("Clock: 3 beats").expect("Ada 2, Life: 4 / 10");
    window.click("Nap").expect("Woke at 7.").expect("Ada 2, Life: 4 / 10");
}

#[test]
fn runs_can_be_cancelled() {
    let mut window = with_ada();
    window.click("Simulate").line("set restless true").click("Many runs").fill("Time limit", "1000000");
    window.click("Run").click("Cancel the runs").expect("No results yet");
    assert!(window.is_idle());
}

#[test]
fn a_shipped_scenario_is_offered_by_its_game_and_title() {
    use crate::sim::ScenarioFile;
    let (title, name) = ScenarioFile::shipped_by_title().next().unwrap();
    assert!(title.ends_with(&format!(": {}", ScenarioFile::open(name.as_ref()).unwrap().title())), "{title}");
    assert!(Window::new().menu("View", "Simulation").click(&title).has("Many runs"));
}
