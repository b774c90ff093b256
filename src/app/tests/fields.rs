//! Adding, arranging, renaming and deleting fields in the window.

use egui::{PointerButton, Pos2};

use super::*;
use crate::engine::Prop;

impl Window {
    /// The paths of the fields, from the first that starts so.
    fn fields_from(&self, first: &str, count: usize) -> Vec<String> {
        let program = self.document().state().program();
        let paths = program.ids().map(|field| program.formula_path(field, Prop::Value));
        paths.skip_while(|path| path != first).take(count).collect()
    }

    /// Drops a control on a line of the outline, at this share of its height.
    fn drop_on_line(&mut self, dragged: &str, line: &str, share: f32) -> &mut Self {
        let (from, line) = (self.node(dragged).rect().center(), self.node(line).rect());
        let to = line.lerp_inside([0.5, share]);
        let button = |pos: Pos2, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = [from + vec2(12.0, 0.0), to].map(Event::PointerMoved);
        for event in [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)])
        {
            self.harness.event(event);
            self.harness.step();
        }
        self.run()
    }
}

#[test]
fn scores_are_added_by_keyboard_and_their_ids_follow_their_labels() {
    let mut window = Window::with_hero(json!({}));
    window.configure("might").click("New Number");
    for label in ["Grace", "Quick wits"] {
        window.write(label).press(Key::Enter).press(Key::Enter);
    }
    window.write("Might").press(Key::Enter).command(Key::S);
    assert_eq!(window.fields_from("might", 5), ["might", "grace", "quick_wits", "might_2", "guard"]);
    assert!(!window.text_of("game/structure.json").contains("formerly"));

    window.configure("grace").enter("Field label", "Poise");
    assert_eq!(window.value("grace.label"), "Poise");
}

#[test]
fn every_kind_works_as_soon_as_it_is_added() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure");
    for preset in &crate::app::configure::palette::PRESETS {
        window.click(&format!("New {}", preset.name)).expect("Field label");
    }
    assert_eq!(window.document().changes().len(), 17);
    assert_eq!(window.document().file_problems().count() + window.document().cell_problems().len(), 0);
    assert_eq!(window.value("health_bar"), "10");
}

#[test]
fn a_new_list_leads_on_to_its_columns() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").click("Add a field").click("Add List").write("Tools").press(Key::Enter).press(Key::Enter);
    window.write("Bulk").press(Key::Enter).click("Field kind").click("Computed").enter("Value formula", "might");
    assert_eq!(window.console(r#"add tools {"name": "Saw"}"#).value("sum(tools.bulk)"), "2");
}

#[test]
fn fields_are_arranged_by_dragging_and_by_keys() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").drop_on_line("New Container", "Might (might)", 0.1).write("Box").press(Key::Enter);
    window.drop_on_line("Vigour (vigour)", "Box (box)", 0.5).drop_on_line("Guard (guard)", "Gear (gear)", 0.5);
    assert_eq!(window.fields_from("name", 5), ["name", "box", "vigour", "might", "guard"]);

    window.click("Guard (guard)").chord(Modifiers::ALT, Key::ArrowUp).chord(Modifiers::ALT, Key::ArrowRight);
    window.chord(Modifiers::ALT, Key::ArrowUp).press(Key::ArrowDown).command(Key::D).write("Breath").press(Key::Enter);
    assert_eq!(window.fields_from("box", 5), ["box", "guard", "vigour", "breath", "might"]);
    assert_eq!(window.value("breath.max"), "10");
}

#[test]
fn a_renamed_field_keeps_its_value_and_the_selection() {
    let mut window = Window::with_hero(json!({"might": 5}));
    window.configure("might").enter("Field id", "guard").expect("has the id guard already");
    assert_eq!(window.enter("Field id", "brawn").expect("brawn · typed in").value("brawn & ' ' & guard"), "5 18");
    assert_eq!(window.click("Modifiers").command(Key::Z).click("Field").expect("might · typed in").value("might"), "5");
}

#[test]
fn deleting_asks_first_and_the_value_can_be_recovered() {
    let mut window = Window::with_hero(json!({"might": 5}));
    window.click("Configure").click("Might (might)").press(Key::Delete);
    window.expect("Formulas: guard, vigour.max, load").expect("Rules: Focus").click("Keep it");
    assert!(!window.document().is_unsaved());
    window.click("Arrange the field").click("Delete the field").click("Delete").expect("might held 5");
    assert_eq!(window.click("Recover might into").click("Secret").value("secret"), "5");
    assert!(!window.says("might held 5"));
    assert_eq!(window.command(Key::Z).command(Key::Z).value("might & secret"), "57");
}

#[test]
fn properties_are_declared_and_tags_share_a_formula() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").enter("Property to declare", "lucky").configure("might").enter("Field tags", "score");
    window.click("Add to Field own defaults").click("Lucky").click("Expand formulas for all tagged @score");
    window.enter("Formula for @score.max", "if(self.lucky, 20, 10)");
    assert_eq!(window.value("might.max & guard.lucky"), "20false");
}
