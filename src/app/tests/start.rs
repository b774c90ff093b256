//! The start page.

use super::*;
use crate::bundle::shipped;

#[test]
fn every_game_and_sample_is_in_sight_below_recent_files_and_own_games() {
    let mut window = Window::new();
    crate::bundle::installed::new_game("Kites").unwrap();
    let recent = (0..5).map(|number| window.path(&format!("{number}.json"))).collect();
    window.harness.state_mut().settings.recent = recent;
    window.harness.state_mut().start.forget_installed();
    window.harness.set_size(vec2(1440.0, 876.0));
    window.run();

    let games: Vec<_> =
        shipped::templates().into_iter().map(|(_, head)| format!("New {} character", head.name)).collect();
    assert_eq!(games.len(), shipped::template_ids().count());
    let sample = |(file, bytes)| format!("Open sample {}", shipped::Glance::at(file, bytes).unwrap().name);
    let own = window.node("Design Kites").rect().bottom();
    assert!(window.node("Open 4.json").rect().bottom() < own);
    for name in games.into_iter().chain(shipped::samples().map(sample)) {
        let rect = window.node(&name).rect();
        assert!(own < rect.top() && rect.bottom() < 876.0 && rect.right() < 1440.0, "{name} is at {rect}");
        assert!(!name.ends_with(".json"), "{name} has no name");
    }
}

#[test]
fn designing_a_shipped_game_makes_house_rules() {
    let (_, smallest) = shipped::templates().pop().unwrap();
    Window::new().click(&format!("Design {}", smallest.name)).expect("this character's house rules");
}
