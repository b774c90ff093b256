//! Odds in tooltips, in the side pane and in Output.

use super::*;

#[test]
fn a_roll_shows_its_odds_against_the_target() {
    let mut window = Window::playing(json!({"omen": "2d6"}));
    window.click("Omen").expect("Odds of 2d6").expect("Mean 7 · 2 to 12");
    window.fill("Target number", "10").expect("16.7% for 10 or more").click("or less").expect("91.7% for 10 or less");
    window.fill("Target number", "ten").expect("The target must be a number");
    window.fill("Target number", "12").expect("100% for 12 or less");

    window.click("Vigour");
    assert!(!window.says("Odds of"));
    window.point_at("Roll Omen").expect("Odds of 2d6").expect("100% for 12 or less");
}

#[test]
fn a_click_on_a_bar_sets_the_target() {
    let mut window = Window::playing(json!({"omen": "2d6"}));
    window.click("Omen").click("Odds of 2d6").expect("58.3% for 7 or more");
}

#[test]
fn the_console_gives_named_outcomes_and_never_rounds_to_certainty() {
    let mut window = Window::playing(json!({"omen": "20d6"}));
    window.console("odds if(1d4 > 1, 'hit', 'miss')").expect("Hit: 75%").expect("Miss: 25%");
    window.click("Omen").fill("Target number", "21").expect("over 99.9% for 21 or more");
    window.fill("Target number", "120").expect("under 0.1% for 120").fill("Target number", "121");
    assert!(window.has("0% for 121 or more"));
}

#[test]
fn odds_that_take_long_come_later_or_are_refused() {
    let mut window = Window::playing(json!({}));
    window.console("odds 1d100 * 1d100").console("odds 1d9000 * 1d9000");
    while window.says("Working out the odds") {
        std::thread::yield_now();
        window.run();
    }
    window.expect("Mean 2550.25 · 1 to 10000").expect("too many outcomes for exact odds");
}
