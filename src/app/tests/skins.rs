//! The Skin desk.

use egui::{PointerButton, Pos2};

use super::*;
use crate::layout::{Presentation, skin::Role as Part};

impl Window {
    fn at_skin_desk(page: &str) -> Self {
        let mut window = Self::with_hero(json!({"name": "Ada"}));
        window.chord(Modifiers::ALT, Key::Num6).click(page);
        window
    }

    fn skin(&self) -> Option<&str> {
        self.document().state().skin()
    }

    fn skin_color(&self, role: &str) -> String {
        Presentation::of(self.document().state()).skin().color(role).unwrap().hex()
    }

    fn style_file(&mut self, skin: &str) -> Json {
        serde_json::from_str(&self.command(Key::S).text_of(&format!("game/skins/{skin}/skin.json"))).unwrap()
    }

    fn hold_pointer(&mut self, pos: Pos2, pressed: bool) -> &mut Self {
        self.harness.event(Event::PointerMoved(pos));
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.harness.run_steps(3);
        self
    }
}

#[test]
fn changing_a_shipped_skin_makes_a_copy_in_the_same_step() {
    let mut window = Window::at_skin_desk("Gallery");
    assert_eq!(window.click("Midnight skin").skin(), Some("midnight"));
    window.click("Colours").fill("Accent colour", "teal").expect("Write it like");
    window.enter("Accent colour", "#223").expect("hard to read");
    assert_eq!((window.skin(), window.skin_color("accent")), (Some("My midnight"), "#222233".into()));
    assert_eq!(window.style_file("My midnight")["colors"]["paper"], "#0e1320");
    assert!(window.command(Key::Num2).click("View").click("Skin").has("My midnight"));

    window.press(Key::Escape).press(Key::Escape).chord(Modifiers::ALT, Key::Num6).click("Gallery");
    window.expect("My midnight skin").command(Key::Z);
    assert_eq!(window.skin(), Some("midnight"));
    assert!(!window.has("My midnight skin") && !window.says("hard to read"));
}

#[test]
fn a_dragged_colour_is_only_tried_until_it_is_let_go() {
    let mut window = Window::at_skin_desk("Colours");
    let shades = window.click("Pick paper colour").node("Shade").rect();
    let dark = shades.lerp_inside(vec2(0.5, 0.9));
    window.hold_pointer(shades.lerp_inside(vec2(0.02, 0.02)), true).harness.event(Event::PointerMoved(dark));
    window.harness.run_steps(3);
    assert_eq!(window.expect("hard to read").document().next_undo(), None);

    window.hold_pointer(dark, false).run();
    assert_eq!(window.document().next_undo(), Some("Change the paper colour"));
    assert_eq!(window.document().changes().len(), 1);

    let dragged = window.skin_color("paper");
    window.node("Shade").focus();
    assert!(window.run().press(Key::ArrowUp).skin_color("paper") > dragged);
}

#[test]
fn a_font_keeps_its_other_keys() {
    let mut window = Window::at_skin_desk("Fonts");
    window.click("Labels weight").click("Bold");
    let font = json!({"family": "sans", "weight": 700, "caps": "upper", "tracking": 0.03});
    assert_eq!(window.style_file("My parchment")["fonts"]["label"], font);
}

#[test]
fn a_field_clicked_on_the_sheet_is_restyled_alone_or_with_its_kind() {
    let mut window = Window::at_skin_desk("Gallery");
    window.click("Select Guard").expect("Edit value.stat").enter("Style size", "14");
    let size = |window: &Window, id| {
        Presentation::of(window.document().state()).skin().style(Part::Value, &[], &[id]).text.size
    };
    assert_eq!((size(&window, "guard"), size(&window, "might")), (14.0, 9.2));
    window.expect("Edit value#guard").click("Restyle").click("Value: computed fields");
    window.click("State").click("Set by hand").click("Style fill").click("Tint");
    window.click("Edit value#guard").click("Reset size");
    let styles = window.style_file("My parchment")["styles"].take();
    assert_eq!((&styles["value.summary.overridden"], &styles["value#guard"]), (&json!({"fill": "tint"}), &Json::Null));
}

#[test]
fn a_skin_takes_its_picture_through_renaming_and_deleting() {
    let mut window = Window::at_skin_desk("Styles");
    window.will_pick("hero.json").click("Style picture").expect("not a PNG").press(Key::Escape);
    image::RgbImage::new(2, 2).save(window.path("Old Map.png")).unwrap();
    window.will_pick("Old Map.png").click("Style picture").click("Make this the template's usual skin");
    window.fill("Skin name", "slate").expect("already a skin").enter("Skin name", "Atlas");
    assert_eq!(window.style_file("Atlas")["styles"]["title"]["image"], "old_map.png");
    let other = Document::open(&window.path("game")).unwrap();
    assert_eq!(other.state().skin(), Some("Atlas"));
    assert!(Presentation::of(other.state()).problems().is_empty());

    window.click("Delete the skin").command(Key::S);
    assert_eq!(window.skin(), None);
    assert!(!window.path("game/skins/Atlas/old_map.png").exists() && !window.path("game/skins/My parchment").exists());
}

#[test]
fn a_renamed_skin_keeps_its_comments() {
    let mut window = Window::start(|folder| {
        fs::create_dir_all(folder.join("game/skins/Old")).unwrap();
        fs::write(folder.join("game/skins/Old/skin.json"), "{\n  // For dim rooms.\n  \"name\": \"Old\"\n}\n").unwrap();
        fs::write(folder.join("game/template.json"), r#"{"id": "game", "skin": "Old"}"#).unwrap();
        Some(write_character(folder, "hero.json", json!({})))
    });
    window
        .click("Configure")
        .chord(Modifiers::ALT, Key::Num6)
        .click("Styles")
        .enter("Skin name", "Dusk")
        .command(Key::S);
    assert_eq!(window.text_of("game/skins/Dusk/skin.json"), "{\n  // For dim rooms.\n  \"name\": \"Dusk\"\n}\n");
    assert!(!window.path("game/skins/Old/skin.json").exists());
}

#[test]
fn a_problem_leads_to_its_rule() {
    let mut window = Window::start(|folder| {
        fs::create_dir_all(folder.join("game/skins/Own")).unwrap();
        fs::write(folder.join("game/skins/Own/skin.json"), r#"{"styles": {"label": {"color": "nope"}}}"#).unwrap();
        fs::write(folder.join("game/template.json"), r#"{"id": "game", "skin": "Own"}"#).unwrap();
        Some(write_character(folder, "hero.json", json!({})))
    });
    window.click("Might").click("Problems (1)").click("Mend problem 1 in Skin").will_pick("dot.png");
    image::RgbImage::new(2, 2).save(window.path("dot.png")).unwrap();
    assert_eq!(window.click("Style picture").style_file("Own")["styles"]["label"]["image"], "dot.png");
}
