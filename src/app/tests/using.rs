//! Kept files, counters, capacities, the Inspector, and what the window remembers or refuses to lose.

use super::*;

const STRUCTURE: &str = r#"{"fields": [
  {"id": "name", "type": "text", "required": true},
  {"id": "might", "default": 2, "help": "How hard you hit.", "tags": ["score"]},
  {"id": "guard", "kind": "summary"},
  {"id": "lives", "kind": "counter", "icon": "heart", "default": 2},
  {"id": "nerve", "kind": "summary", "roll": "1d1"},
  {"id": "gamble", "kind": "button"},
  {"id": "deed", "kind": "media"},
  {"id": "calling", "kind": "package"},
  {"id": "gear", "kind": "list", "columns": [
    {"id": "weight"}, {"id": "capacity"}, {"id": "holds", "kind": "tracker", "enforced": ENFORCED},
    {"id": "receipt", "kind": "media"}
  ]}
]}"#;

const RULES: &str = r#"{"formulas": {
  "guard": "10 + might", "nerve": "1", "gear.holds": "sum(children.weight)", "gear.holds.max": "capacity"
}}"#;

const LIBRARY: &str = r#"{
  "packages": [{"id": "warden", "for": "calling", "grants": [{"list": "gear", "entry": "badge"}]}],
  "rows": {"gear": [{"name": "Badge", "modifiers": [{"target": "guard", "value": 1}]}, {"name": "Épée"}]}
}"#;

const BEHAVIOUR: &str = r#"{"actions": [
  {"id": "gamble", "steps": [
    {"roll": "2d6 + might", "as": "total", "label": "Throw"},
    {"branch": "total", "bands": [{"label": "Triumph", "from": 12, "steps": []}, {"from": 9, "steps": []}]}
  ]},
  {"id": "hurl", "for": "gear", "steps": [
    {"roll": "1d20 + 5", "as": "total"},
    {"branch": "first(faces(total))", "bands": [{"label": "Bullseye", "from": 20, "steps": []}]}
  ]},
  {"id": "steel", "on": [{"click": "nerve"}], "steps": [
    {"ask": "How much effort?", "as": "effort", "type": "integer"},
    {"roll": "1d1 + effort"},
    {"change": "lives", "by": -1}
  ]}
]}"#;

const LAYOUT: &str =
    r#"{"children": ["name", "guard", "might", {"id": "rest", "title": "More", "children": ["lives"]}]}"#;

fn window(values: Json, is_enforced: bool) -> Window {
    Window::start(|folder| {
        fs::create_dir(folder.join("game/layouts")).unwrap();
        for (file, text) in [
            ("structure.json", &*STRUCTURE.replace("ENFORCED", &is_enforced.to_string())),
            ("rules.json", RULES),
            ("behaviour.json", BEHAVIOUR),
            ("libraries/callings.json", LIBRARY),
            ("layouts/main.json", LAYOUT),
        ] {
            fs::write(folder.join("game").join(file), text).unwrap();
        }
        Some(write_character(folder, "hero.json", values))
    })
}

fn blank() -> Window {
    window(json!({}), false)
}

fn packed(is_enforced: bool) -> Window {
    let gear = json!([{"name": "Sack", "values": {"capacity": 30}}, {"name": "Anvil", "values": {"weight": 40}}]);
    window(json!({"calling": "warden", "gear": gear}), is_enforced)
}

impl Window {
    fn in_menu_of(&mut self, name: &str, line: &str) -> &mut Self {
        self.node(name).click_secondary();
        self.run().click(line)
    }

    /// Drags a row to this far below the middle of another, in rows, and holds it there.
    fn carry(&mut self, row: &str, other: &str, offset: f32) -> egui::Pos2 {
        let name = |row| self.node(&format!("{row}: Name")).rect();
        let (from, to) = (name(row).center(), name(other).center() + vec2(0.0, offset * name(other).height()));
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(to);
        self.harness.run_steps(4);
        to
    }

    fn let_go(&mut self, at: egui::Pos2) -> &mut Self {
        self.harness.drop_at(at);
        self.run()
    }

    fn attach(&mut self, file: &str, field: &str) -> &mut Self {
        fs::write(self.path(file), "I swear").unwrap();
        self.will_pick(file).harness.get_by_role_and_label(Role::Button, field).click();
        self.run()
    }
}

#[test]
fn a_kept_file_opens_from_a_private_copy_once_that_is_agreed() {
    let mut window = packed(false);
    window.attach("oath.txt", "Sack: Receipt").click("Open Sack: Receipt").expect("Open oath.txt?").click("Cancel");
    assert!(window.script.1.borrow().is_empty());
    window.click("Open Sack: Receipt").click("Open");
    let copy = window.script.1.borrow()[0].clone();
    assert!(copy.ends_with("oath.txt") && copy != window.path("oath.txt"));
    assert_eq!(fs::read_to_string(&copy).unwrap(), "I swear");
    assert_eq!(window.in_menu_of("Open Sack: Receipt", "Remove file").value("gear[sack].receipt"), "");
    drop(window);
    assert!(!copy.exists());
}

#[test]
fn what_could_be_a_program_is_only_saved() {
    let mut window = blank();
    window.attach("oath.txt.sh", "Deed").click("Open Deed").expect("could be a program");
    window.will_pick("copy.sh").click("Save a copy…");
    assert!(window.script.1.borrow().is_empty() && window.text_of("copy.sh") == "I swear");
}

#[test]
fn a_maximum_without_a_formula_is_typed_and_a_counter_is_reset() {
    let mut window = blank();
    window.in_menu_of("Increase Lives", "Set the maximum…").write("2*2").press(Key::Enter);
    assert_eq!(window.click("Lives 4").value("lives & '/' & lives.max"), "4/4");
    assert_eq!(window.in_menu_of("Lives 1", "Reset to 2").value("lives"), "2");
    window.in_menu_of("Lives 1", "Set the maximum…").write("99").press(Key::Enter);
    assert_eq!(window.enter("Lives maximum", "70").value("lives & '/' & lives.max"), "2/70");
}

#[test]
fn the_inspector_describes_links_and_switches_the_selection() {
    let mut window = packed(false);
    window.command(Key::I).expect("Nothing selected").command(Key::K).write("Guard").press(Key::Enter);
    window.expect("10 + might").expect("Depends on Badge").click("Depends on Might");
    window.expect("How hard you hit.").expect("@score").expect("Used by Guard");
    assert_eq!(window.click("Active").value("guard"), "11");
    assert_eq!(window.click("Locked").click("Visible").value("might.locked & might.visible"), "truefalse");
    window.click("Active").click("Locked").click("Visible");
    assert!(window.document().state().content().switches.members().is_empty());
    window.click("Used by Guard").click("Depends on Badge").expect("Granted by Warden").expect("Used by Guard");
}

#[test]
fn a_granted_row_is_dragged_among_the_others_but_not_into_one() {
    let mut window = packed(false);
    for (row, other, offset, order) in
        [("Badge", "Sack", 0.1, "Sack, Badge, Anvil"), ("Anvil", "Badge", -0.1, "Sack, Anvil, Badge")]
    {
        let at = window.carry(row, other, offset);
        assert_eq!(window.let_go(at).value("join(gear.name, ', ')"), order);
    }
    assert_eq!(window.in_menu_of("Badge: active", "Move up").value("join(gear.name, ', ')"), "Sack, Badge, Anvil");
}

#[test]
fn a_row_that_would_be_overfull_says_so_and_may_refuse() {
    let mut window = packed(false);
    let at = window.carry("Anvil", "Sack", 0.0);
    window.expect("Sack: Holds 40 / 30 is over the limit").let_go(at).expect("moved, but").expect("Problem with Sack");

    let mut window = packed(true);
    let at = window.carry("Anvil", "Sack", 0.0);
    window.let_go(at).expect("Sack: Holds would come to 40, and the limit is 30").click("Leave it as it was");
    assert_eq!(window.value("gear[sack].holds"), "0");
}

#[test]
fn folds_and_forms_are_saved_but_not_undone() {
    let mut window = window(json!({"gear": [{"name": "Sack", "rows": [{"name": "Flint"}]}]}), false);
    window.click("Rows inside Sack").click("Section More").in_menu_of("Add to Gear", "Switch between table and forms");
    assert!(window.document().next_undo().is_none());
    window.command(Key::S).command(Key::W).drop_file("hero.json").expect("Sack: Weight");
    assert!(!window.has("Flint: Name") && !window.has("Increase Lives") && !window.has("Sort Gear by Weight"));
    assert_eq!(window.document().file_problems().count(), 0);
}

#[test]
fn an_action_shows_the_odds_of_its_first_roll_and_of_its_bands() {
    let mut window = window(json!({"gear": [{"name": "Axe"}]}), false);
    window.point_at("Gamble").expect("Mean 9 · 4 to 14").expect("Triumph: 16.7%").expect("From 9, under 12: 41.7%");
    window.point_at("Hurl: Axe").expect("Mean 15.5").expect("Bullseye: 5%").expect("Under 20: 95%");
    assert!(window.document().changes().is_empty());
}

#[test]
fn a_party_roll_runs_the_action_and_waits_for_its_answers() {
    let mut window = window(json!({"name": "Ash"}), false);
    window.command(Key::G).fill("Field or formula", "nerve").click("Roll for all").expect("How much effort?");
    window.write("4").press(Key::Enter).expect("Ash, Roll of Nerve: 5");
    window
        .fill("Field or formula", "nerve")
        .click("Roll initiative")
        .press(Key::Escape)
        .expect("gives no sheet a number");
    assert_eq!(window.click("Go to Ash").value("lives"), "1");
}

#[test]
fn a_search_follows_the_layout_and_a_problem_takes_the_focus() {
    let mut window = blank();
    window.command(Key::F).write("=self = 12 or self = 2").expect("1 of ");
    assert_eq!(
        window.app().current().unwrap().selected(),
        window.document().state().program().find("guard").map(Into::into)
    );
    window.press(Key::Escape).menu("Sheet", "Show problems");
    assert_eq!(window.click("Name: Required").write("Ash").press(Key::Enter).value("name"), "Ash");
}

#[test]
fn the_palette_goes_to_the_chat_and_saves_it() {
    let mut window = blank();
    window.command(Key::K).write("go to the chat").press(Key::Enter).write("Well met").press(Key::Enter);
    window.will_pick("talk.txt").command(Key::K).write("save the chat").press(Key::Enter);
    assert!(window.text_of("talk.txt").contains("Well met"));
}

#[test]
fn refused_text_is_never_dropped_without_a_word() {
    let mut window = blank();
    window.harness.get_by_role_and_label(Role::TextInput, "Might").click();
    window.run().write("plenty").command(Key::S).expect("saved without some typed text").click("OK");
    window.command(Key::PageDown).command(Key::PageDown);
    assert_eq!(window.harness.get_by_role_and_label(Role::TextInput, "Might").value().unwrap(), "plenty");
    window.command(Key::W).expect("Might did not take “plenty”").click("Cancel");
    fs::write(window.path("more.json"), r#"{"rows": {"gear": [{"name": "Lamp"}]}}"#).unwrap();
    window.drop_file("more.json").expect("Might did not take “plenty”");
}

#[test]
fn pop_up_lists_are_blind_to_accents() {
    assert_eq!(blank().click("Add to Gear").write("EPEE").press(Key::Enter).value("gear.name"), "Épée");
}
