//! A link in a sheet's text reaches the system only once that is agreed.

use super::*;

const ADDRESS: &str = "https://example.org@other.example/map";

/// Clicks, and gives the addresses that the system was then asked to open.
fn opened_by(window: &mut Window, name: &str) -> Vec<String> {
    window.node(name).click();
    let mut opened = Vec::new();
    for _ in 0..8 {
        window.harness.step();
        for command in &window.harness.output().platform_output.commands {
            if let egui::OutputCommand::OpenUrl(link) = command {
                opened.push(link.url.clone());
            }
        }
    }
    opened
}

#[test]
fn a_link_asks_first_and_names_its_site() {
    let mut window = Window::start(|folder| {
        fs::write(folder.join("game/structure.json"), r#"{"fields": [{"id": "story", "kind": "text"}]}"#).unwrap();
        fs::remove_file(folder.join("game/rules.json")).unwrap();
        fs::remove_dir_all(folder.join("game/libraries")).unwrap();
        Some(write_character(folder, "hero.json", json!({"story": ADDRESS})))
    });
    let (link, nothing) = (format!("Open {ADDRESS}"), Vec::<String>::new());
    assert_eq!(opened_by(&mut window, &link), nothing);
    window.expect("Open a page of other.example?");
    assert_eq!(opened_by(&mut window, "Cancel"), nothing);
    assert_eq!(opened_by(&mut window, &link), nothing);
    assert_eq!(opened_by(&mut window, "Open"), [ADDRESS]);
}
