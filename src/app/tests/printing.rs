//! View/Print: its panel, its page breaks and its lock.

use super::*;
use crate::{app::tab::Mode, model::PrintOptions};

fn printing(rows: usize) -> Window {
    let gear: Vec<_> = (0..rows).map(|row| json!({"name": format!("item{row}")})).collect();
    let mut window = Window::with_hero(json!({"name": "Ash", "gear": gear}));
    window.command(Key::Num3);
    window
}

impl Window {
    fn setup(&self) -> &PrintOptions {
        self.document().state().print_setup()
    }

    /// The text of each page that Print hands to the system, without spaces.
    fn printed(&mut self) -> Vec<String> {
        self.click("Print…");
        let pdf = lopdf::Document::load(self.script.1.borrow_mut().pop().unwrap()).unwrap();
        pdf.get_pages().keys().map(|page| pdf.extract_text(&[*page]).unwrap().split_whitespace().collect()).collect()
    }
}

#[test]
fn the_page_setup_is_chosen_beside_the_pages_and_saved_with_the_sheet() {
    let mut window = printing(2);
    window.click("Other").write("6x9").press(Key::Enter).expect("6x9in");
    assert_eq!(window.setup().paper, None);
    window
        .enter("Paper size", "6x9in")
        .click("Landscape")
        .click("Larger text")
        .click("Larger text")
        .click("Smaller text");
    window.click("Margins of the printout").click("Narrow (0.25in)").click("Print Gear").command(Key::S);
    let saved: Json = serde_json::from_str(&window.text_of("hero.json")).unwrap();
    let wanted =
        json!({"paper": "6x9in", "orientation": "landscape", "margins": "0.25in", "text_size": 110, "omit": ["Gear"]});
    assert_eq!(saved["print"], wanted);
    let page = window.harness.query_all_by_label_contains("Page 1 of").next().unwrap().rect();
    assert!((page.aspect_ratio() - 1.5).abs() < 0.001);
    assert!(!window.printed().concat().contains("item0"));

    window.command(Key::Z).click("Reset the text size").click("Skin of the printout").click("Plain");
    assert!(window.setup().omit.is_empty() && window.setup().text_size.is_none());
    assert_eq!(window.document().state().skin(), Some("plain"));
}

#[test]
fn print_hands_over_the_pages_and_values_that_are_chosen_and_saves_neither_choice() {
    let mut window = printing(60);
    assert_eq!(window.printed().len(), 2);
    let pages = window.fill("Pages to print", "2").expect("Page 1 of 2, not printed").printed();
    assert!(pages.len() == 1 && pages[0].contains("item59") && pages[0].contains("Page2of2"), "{pages:?}");
    window.fill("Pages to print", "two").click("Print…").expect("could not be printed").click("OK");
    assert!(!window.fill("Pages to print", "").click("Blank").printed().concat().contains("item"));
    assert!(!window.document().is_unsaved());
    assert_eq!(window.click("Filled in").click("Cards of Gear").click("Cards only").printed().len(), 7);
}

#[test]
fn a_page_break_is_moved_by_keyboard_and_by_pointer() {
    let mut window = printing(50);
    for _ in 0..4 {
        window.command(Key::Minus);
    }
    let first_on_second = |window: &mut Window| {
        let page = window.printed().remove(1);
        page.split("item").nth(1).unwrap().to_owned()
    };
    let usual = first_on_second(&mut window);
    window.node("Page break after page 1").focus();
    window.run().run().press(Key::ArrowUp).press(Key::ArrowUp).expect("Break before item").press(Key::Enter);
    assert_eq!(window.document().next_undo(), Some("Move a page break"));
    assert_ne!(first_on_second(&mut window), usual);
    window.node("Page break after page 1, moved").focus();
    assert!(window.run().press(Key::Delete).setup().breaks.is_empty());

    let from = window.node("Page break after page 1").rect().center();
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let to = from - vec2(0.0, 120.0);
    let moves = [Event::PointerMoved(from - vec2(0.0, 40.0)), Event::PointerMoved(to)];
    for event in [Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)]) {
        window.harness.event(event);
        window.harness.step();
    }
    assert!(window.run().command(Key::S).text_of("hero.json").contains(r#""before": "gear[item"#));
    assert!(window.click("Reset the page breaks").setup().breaks.is_empty());
}

#[test]
fn a_locked_sheet_stays_as_it_is_until_its_password_is_given() {
    let mut window = printing(50);
    window.click("Lock the view…").enter("Password", "owl").enter("Again", "elk").expect("two passwords differ");
    window.enter("Password", "owl").enter("Again", "owl").command(Key::S).command(Key::W);
    let path = window.path("hero.json");
    window.harness.state_mut().open(&path);
    window.run().expect("Locked");

    window.command(Key::Num2).command(Key::Num1).command(Key::F).command(Key::L).command(Key::Z).click("Use");
    window.click("A5").click("Larger text").click("Print Gear").click("Skin of the printout");
    window.node("Page break after page 1").focus();
    window.run().press(Key::ArrowUp).press(Key::Enter);
    assert!(
        window.app().current().unwrap().mode == Mode::Print && !window.document().is_unsaved() && !window.has("Plain")
    );
    assert_eq!(window.printed().len(), 2);

    window.click("Unlock…").enter("Password", "elk").expect("not the password").enter("Password", "owl");
    assert!(window.command(Key::Num2).app().current().unwrap().mode == Mode::Use);
}
