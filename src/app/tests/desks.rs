//! The Tables, Libraries and Behaviour desks.

use super::*;
use crate::bundle::Part;

impl Window {
    fn at_desk(desk: &str, values: Json) -> Self {
        let mut window = Self::with_hero(values);
        window.click("Configure").click_tab(desk);
        window
    }

    fn click_tab(&mut self, name: &str) -> &mut Self {
        self.harness.get_by_role_and_label(Role::Tab, name).click();
        self.run()
    }

    pub(super) fn paste_text(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Paste(text.to_owned()));
        self.run()
    }

    fn written(&self, part: Part) -> Json {
        serde_json::to_value(self.document().state().program().template.json(&part)).unwrap()
    }

    fn first_steps(&self) -> Json {
        self.written(Part::Behaviour)["actions"][0]["steps"].take()
    }
}

fn with_file(desk: &str, file: &str, text: Json) -> Window {
    let mut window = Window::start(|folder| {
        fs::write(folder.join("game").join(file), text.to_string()).unwrap();
        Some(write_character(folder, "hero.json", json!({"vigour": 6, "gear": [{"name": "Rope"}, {"name": "Lamp"}]})))
    });
    window.click("Configure").click_tab(desk);
    window
}

#[test]
fn a_table_is_typed_pasted_tried_and_renamed_with_its_formulas() {
    let mut window = Window::at_desk("Tables", json!({}));
    window.menu("Add…", "Table by number").write("rank").press(Key::Enter);
    window.enter("1: Value", "2").write("5").press(Key::Tab).write("3").press(Key::Enter);
    window.write("5.0").press(Key::Enter).expect("is there already").press(Key::Escape);
    window.click("New key: Key").paste_text("9\t4\t7\n").expect("There is no column for");
    window.paste_text("9\t4\r\n13\tgreat\r\n");
    assert_eq!(window.written(Part::Rules)["tables"], json!({"rank": {"1": 2, "5": 3, "9": 4, "13": "great"}}));
    window.fill("Try a key", "12").expect("Gives 4").fill("Try a key", "0").expect("has no entry for");

    window.click_tab("Fields & layout").configure("guard").enter("Value formula", "lookup(rank, might)");
    window.click_tab("Tables").expect("used in 1 formula").enter("Table name", "tier");
    assert_eq!(window.written(Part::Rules)["formulas"]["guard"], "lookup(tier, might)");
    window.click("Delete the key 1").click("Duplicate tier").expect("lookup(tier_copy, key)");
    assert_eq!(window.value("lookup(tier_copy, 1, 'none')"), "none");
    assert_eq!(window.command(Key::Z).command(Key::Z).value("guard"), "4");
}

#[test]
fn types_are_made_to_stack_and_dice_are_named() {
    let mut window = Window::at_desk("Tables", json!({}));
    assert_eq!(window.expect("2 modifiers").click("magic stacks").value("guard"), "15");
    assert_eq!(window.click("magic stacks").value("guard"), "14");
    window.click("Rules multipliers").click("Multiply: ×2 and ×2 make ×4");
    assert_eq!(window.written(Part::Rules)["multipliers"], "product");

    window.click("General: Named dice").fill("New name: Name", "might").expect("is the id of a field");
    window.fill("New name: Name", "check").press(Key::Tab).write("3d6").press(Key::Enter);
    assert_eq!(window.written(Part::Behaviour)["dice"], json!({"check": "3d6"}));
}

#[test]
fn a_library_is_typed_line_by_line_however_fast_the_keys_come() {
    let mut window = Window::at_desk("Libraries", json!({}));
    window.click("Add entry");
    window.type_ahead("Rope\t5\nLamp\n").paste_text("Weight\tName\n1\tChalk\nheavy\tAnvil").expect("Anvil, Weight:");
    assert!(!window.paste_text("Pole\t4\nNet\t3").expect("Net: Name").command(Key::Z).has("Net: Name"));
    window.paste_text("Weight\tName\n1\tChalk\n2\tChalk");
    window.enter("Lamp: Weight", "much").expect("is not a number").press(Key::Escape);
    let entries = json!([
        {"id": "rope", "name": "Rope", "values": {"weight": 5}},
        {"id": "lamp", "name": "Lamp"},
        {"id": "chalk", "name": "Chalk", "values": {"weight": 1}},
        {"id": "chalk_2", "name": "Chalk", "values": {"weight": 2}},
    ]);
    assert_eq!(window.written(Part::Library)["rows"]["gear"], entries);

    window.enter("Search the entries", "lam").enter("Entry value weight", "2").enter("Entry tags", "light, tool");
    assert!(!window.has("Rope: Name"));
    assert_eq!(window.console("add gear lamp").value("gear[lamp].bulk"), "4");
}

#[test]
fn a_renamed_entry_keeps_its_id_and_its_unknown_keys() {
    let gear =
        json!({"rows": {"gear": [{"name": "Old net", "lore": [1, 2], "values": {"weight": 3}}, {"name": "Pole"}]}});
    let mut window = with_file("Libraries", "libraries/gear.json", gear);
    window.console("add gear old_net").enter("Entry name", "Fine net").enter("Pole: Name", "Staff");
    assert_eq!(window.click("Fine net: Name").node("Entry lore").value().unwrap(), "[1,2]");
    let entries = json!([
        {"id": "old_net", "name": "Fine net", "lore": [1, 2], "values": {"weight": 3}},
        {"id": "pole", "name": "Staff"},
    ]);
    assert_eq!(window.written(Part::Library)["rows"]["gear"], entries);
    assert_eq!(window.command(Key::S).saved("hero.json", "gear[old_net].weight"), "3");
}

#[test]
fn a_row_becomes_an_entry_that_a_new_package_grants() {
    let rope = json!({"name": "Rope", "values": {"weight": 3}, "modifiers": [{"target": "guard", "value": 1}]});
    let mut window = Window::at_desk("Libraries", json!({"gear": [rope]}));
    window.menu("From the sheet…", "Rope").expect("Duplicate the entry Rope");
    window.menu("Add…", "Package for Calling").write("Sea dog").press(Key::Enter);
    window.click("Add grant").enter("Grant 1 when", "mihgt").expect("Did you mean might?");
    window.enter("Grant 1 when", "might > 1").click("Add choice").write("Knack").press(Key::Enter);
    window.click("Add option to Choice 1").write("Sea legs").press(Key::Enter);
    let package = json!({
        "id": "sea_dog", "for": "calling", "name": "Sea dog",
        "grants": [{"list": "gear", "entry": "rope", "when": "might > 1"}],
        "choices": [{"id": "knack", "label": "Knack", "options": ["new_option", {"id": "sea_legs", "label": "Sea legs"}]}],
    });
    assert_eq!(window.written(Part::Library)["packages"][1], package);
    window.console("remove gear[rope]").console("set calling sea_dog");
    assert_eq!([window.value("gear[rope].weight"), window.value("guard")], ["3", "15"]);
}

#[test]
fn a_starter_is_tried_without_a_trace_and_gets_a_button() {
    let mut window = Window::at_desk("Behaviour", json!({"vigour": 6}));
    window.click("Spend a resource").click("Try it").enter("Trial answer", "9").expect("There is only 6 left");
    window.click("Answer again").enter("Trial answer", "4").expect("Vigour 6 → 2");
    window.click("Step 3: Change vigour by -spent").enter("Step 3 by", "-1").expect("Vigour 6 → 5");
    assert_eq!(window.value("vigour"), "6");

    window.click("Give it a button on the sheet").expect("It has a button");
    window.click("More of Action").enter("Action id", "pay").expect("It has a button");
    assert_eq!(window.console("do pay 2").value("vigour"), "5");
}

#[test]
fn steps_are_added_and_moved_through_a_tree_and_show_their_faults() {
    let mut window = Window::at_desk("Behaviour", json!({}));
    window.menu("Add…", "Blank action").write("Strike").press(Key::Enter);
    window.menu("Add step to the action", "Roll dice").write("2d6").press(Key::Enter);
    window.menu("Add step to the action", "If… then… otherwise").write("result > 7").press(Key::Enter);
    window.menu("Add step to 2b", "Say something").write("Missed").press(Key::Enter);
    window.menu("Menu of Step 2b.1", "Move into 2a: Then").menu("Menu of Step 2a.1", "Copy");
    window.menu("Add step to 2b", "Paste the copied step").menu("Menu of Step 2b.1", "Move out");
    let (roll, say) = (json!({"roll": "2d6", "as": "result"}), json!({"say": "Missed"}));
    assert_eq!(window.first_steps(), json!([roll, {"if": "result > 7", "then": [say], "else": []}, say]));
    assert_eq!(window.written(Part::Behaviour)["actions"][0]["id"], "strike");

    let [from, to] = ["Step 3: Say Missed", "Add step to 2b"].map(|name| window.node(name).rect().center());
    window.harness.hover_at(from);
    window.run().harness.drag_at(from);
    window.run().harness.hover_at(to);
    window.run().run().harness.drop_at(to);
    assert_eq!(window.run().first_steps(), json!([roll, {"if": "result > 7", "then": [say], "else": [say]}]));
    assert!(!window.click("Collapse Step 2").expect("2 steps").has("Step 2a.1: Say Missed"));

    window.menu("Menu of Step 1", "Move down").expect("No field named result").expect("Actions: Strike, faulty");
    assert!(!window.command(Key::Z).says("faulty"));
}

#[test]
fn a_dry_run_takes_a_row_and_the_list_is_worked_by_keys() {
    let drop =
        json!({"id": "drop", "for": "gear", "steps": [{"remove": "this"}, {"add": "gear", "row": {"name": "Dust"}}]});
    let mut window = with_file("Behaviour", "behaviour.json", json!({"actions": [drop, {"id": "idle"}]}));
    window.click("Try it").expect("Gear: Rope removed").expect("Gear: Dust added");
    window.click("Try it on").click("Lamp").expect("Gear: Lamp removed");
    assert!(!window.document().is_unsaved());

    window.click("Actions: Drop").press(Key::ArrowDown).command(Key::D).press(Key::ArrowUp).press(Key::Delete);
    assert_eq!(window.written(Part::Behaviour)["actions"], json!([drop, {"id": "idle_copy"}]));
}

#[test]
fn situations_and_guidance_have_forms() {
    let mut window = Window::at_desk("Behaviour", json!({}));
    window.menu("Add…", "Situation for a single roll").write("Aided").press(Key::Enter).enter("Situation adds", "1d4");
    window.menu("Add…", "Auto-fill: deal out values").write("mihgt").expect("Did you mean might?");
    window.enter("Guidance fill", "might, secret").enter("Guidance deal", "3, 2d6");
    let behaviour = json!({
        "situations": [{"id": "aided", "label": "Aided", "add": "1d4"}],
        "autofill": [{"id": "deal", "fill": ["might", "secret"], "deal": [3, "2d6"]}],
    });
    assert_eq!(window.written(Part::Behaviour), behaviour);
}

#[test]
fn characters_follow_a_table_to_its_new_name() {
    let mut window = Window::start(|folder| {
        fs::write(folder.join("game/rules.json"), r#"{"tables": {"rank": {"1": 5}}}"#).unwrap();
        let own = json!([{"target": "secret", "value": "lookup(rank, 1)"}]);
        write_character(folder, "old.json", json!({"gear": [{"name": "Rope", "modifiers": own}]}));
        fs::write(folder.join("hero.json"), json!({"template": "./game", "modifiers": own}).to_string()).unwrap();
        Some(folder.join("hero.json"))
    });
    window.click("Configure").click_tab("Tables").click("Lookup tables: rank");
    window.enter("Table name", "tier").enter("Table name", "grade").command(Key::S);
    assert!(window.text_of("hero.json").contains("lookup(grade, 1)"));
    assert_eq!([window.value("secret"), window.saved("old.json", "secret")], ["12", "12"]);
}

#[test]
fn characters_follow_a_package_and_an_entry_to_their_new_ids() {
    let library = json!({
        "packages": [{"id": "warden", "for": "calling", "grants": [{"list": "gear", "entry": "net"}],
            "modifiers": [{"target": "might", "value": 1, "when": "calling != 'warden'"}]}],
        "rows": {"gear": [{"name": "Net", "values": {"weight": 3}}]},
    });
    let mut window = with_file("Libraries", "libraries/callings.json", library);
    let old = json!({
        "template": "./game", "values": {"calling": "warden", "gear": [{"id": "spare", "entry": "net"}]},
        "row_changes": {"gear": [{"id": "net", "values": {"weight": 1}}]},
    });
    fs::write(window.path("old.json"), old.to_string()).unwrap();
    window.click("Net: Name").enter("Entry name", "Snare").click("More of Entry").enter("Entry id", "snare");
    window.click("Calling: Warden").click("More of Package").fill("Package id", "keeper").expect("in 1 formula");
    window.press(Key::Enter).command(Key::S);
    assert_eq!(window.saved("old.json", "calling & gear[spare].weight & gear[net].weight"), "keeper31");
    assert_eq!(Document::open(&window.path("old.json")).unwrap().file_problems().count(), 0);
}

#[test]
fn later_steps_follow_the_name_of_a_result() {
    let steps = |first: &str, second: &str| {
        json!([
            {"roll": "1d6", "as": first},
            {"change": first, "by": format!("{first} + might + count(faces({first}))")},
            {"say": format!("hit {{{first}}} {{'hit'}}")},
            {"let": format!("{first} * 2"), "as": second},
            {"say": format!("{{{second}}}")},
        ])
    };
    let behaviour = json!({"actions": [{"id": "strike", "steps": steps("hit", "hit")}]});
    let mut window = with_file("Behaviour", "behaviour.json", behaviour);
    window.click("Step 1: Roll 1d6 as hit").fill("Step 1 call it", "might").expect("means something else");
    assert_eq!(window.enter("Step 1 call it", "blow").first_steps(), steps("blow", "hit"));
}

#[test]
fn the_key_of_a_desk_is_not_typed_into_the_box_at_hand() {
    let mut window = Window::with_hero(json!({}));
    window.configure("might").click("Field label");
    let key =
        Event::Key { key: Key::Num3, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::ALT };
    window.harness.input_mut().events.extend([Event::Text("Brawn".into()), key, Event::Text("3".into())]);
    assert_eq!(window.run().expect("Named dice").command(Key::S).value("might.label"), "Brawn");
}

#[test]
fn the_triggers_of_an_ability_follow_its_id() {
    let actions = json!([{"id": "zap", "ability": {}}, {"id": "cheer", "on": [{"finish": "zap"}]}]);
    let behaviour = json!({"clock": {"field": "secret"}, "actions": actions});
    let mut window = with_file("Behaviour", "behaviour.json", behaviour);
    window.click("More of Action").enter("Action id", "bolt");
    assert_eq!(window.written(Part::Behaviour)["actions"][1]["on"], json!([{"finish": "bolt"}]));
}
