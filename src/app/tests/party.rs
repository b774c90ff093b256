//! The party view.

use super::*;

/// Ash and Bay of one game, and a sheet of another that has a name and nothing else.
fn party() -> Window {
    let mut window = Window::with_hero(json!({"name": "Ash", "might": 1}));
    write_character(
        &window.path(""),
        "bay.json",
        json!({"name": "Bay", "might": 3, "gear": [{"name": "Rope"}, {"name": "Lamp"}]}),
    );
    fs::create_dir(window.path("other")).unwrap();
    fs::write(window.path("other/template.json"), r#"{"id": "other", "name": "Cat"}"#).unwrap();
    fs::write(window.path("other/structure.json"), r#"{"fields": [{"id": "name", "type": "text"}]}"#).unwrap();
    window.drop_file("bay.json").drop_file("other").command(Key::G);
    window
}

fn order(window: &Window) -> String {
    let names = window.names();
    let mut rows: Vec<_> = names.iter().filter(|name| name.starts_with("Go to ")).collect();
    rows.sort_by_key(|name| window.node(name).rect().top() as i32);
    rows.iter().map(|name| &name[6..]).collect::<Vec<_>>().join(" ")
}

#[test]
fn without_sheets_it_says_what_to_do() {
    Window::new().menu("View", "Party").expect("Nobody here yet").expect("Open characters…");
}

#[test]
fn columns_are_fields_or_formulas_and_follow_the_sheets() {
    let mut window = party();
    window.expect("No columns yet").write("vigr").press(Key::Enter).enter("Field or formula", "might * 2");
    window.expect("Ash, Vigour: 0 / 5").expect("Bay, might * 2: 6").expect("Cat, Vigour: –");
    window.enter("Field or formula", "1 / (might - 1)").expect("Ash, 1 / (might - 1): error");
    window.enter("Field or formula", "VIGOUR").expect("has a column already");
    window.enter("Field or formula", "mihgt + 1").expect("Did you mean");

    window.click("Bay, Vigour: 0 / 15").console("set might 4");
    assert_eq!(window.document().title(), "Bay");
    window.click("Party page").expect("Bay, might * 2: 8").fill("Field or formula", "").expect("Use vigour");
    window.click("Column Vigour").click("Move right").click("Column 1 / (might - 1)").click("Remove the column");
    assert_eq!(window.stored_settings().party_columns, ["might * 2", "vigour"]);
}

#[test]
fn a_list_is_shown_by_the_names_of_its_rows() {
    party().enter("Field or formula", "gear").expect("Bay, Gear: Rope, Lamp");
}

#[test]
fn one_roll_is_made_for_all_who_can() {
    let mut window = party();
    window.fill("Field or formula", "2d1 + might").click("Roll for all");
    window
        .expect("Ash, Roll of 2d1 + might: 3")
        .expect("Bay, Roll of 2d1 + might: 5")
        .expect("Cat, Roll of 2d1 + might: –");
    assert!(!window.click("Column Roll of 2d1 + might").click("Clear the roll").says("Roll of"));
}

#[test]
fn with_nothing_typed_the_order_goes_by_the_field_named_initiative() {
    let mut window = Window::start(|folder| {
        fs::write(folder.join("game/structure.json"), STRUCTURE.replace("secret", "initiative")).unwrap();
        Some(write_character(folder, "hero.json", json!({"name": "Ash"})))
    });
    window.command(Key::G).click("Roll initiative").expect("Round 1: Ash");
    assert!(!party().click("Roll initiative").says("Round 1"));
}

#[test]
fn initiative_sorts_the_table_and_steps_through_turns_and_rounds() {
    let mut window = party();
    window.fill("Field or formula", "name").click("Roll initiative").expect("gives no sheet a number");
    window.fill("Field or formula", "1d1 + might").click("Roll initiative").expect("Round 1: Bay");
    assert_eq!(order(&window), "Bay Ash Cat");
    window.click("Next turn").expect("Round 1: Ash").click("Next turn").expect("Round 2: Bay");
    window.click("Previous turn").expect("Round 1: Ash");

    window.click("Add Cat to the order").expect("gives Cat no number").enter("Initiative of Cat", "3");
    assert_eq!(order(window.expect("Round 1: Ash")), "Bay Cat Ash");
    window.click("Close Ash").expect("Round 2: Bay").command(Key::Period).expect("Round 2: Cat");
    assert!(!window.click("End the order").says("Round"));
}
