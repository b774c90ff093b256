//! Arranging a layout on the sheet, by pointer and keys.

use egui::{OutputCommand, PointerButton, Pos2, Rect, Vec2};
use rand::{SeedableRng as _, seq::IndexedRandom as _};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::{bundle::Part, layout::Presentation};

impl Window {
    /// In Configure, on a template that has this layout and leaves the other fields out.
    pub(super) fn arranging(children: Json) -> Self {
        let omit =
            ["name", "might", "guard", "vigour", "load", "stance", "calling", "secret", "portrait", "gear", "allies"];
        let mut window = Self::start(|folder| {
            fs::create_dir(folder.join("game/layouts")).unwrap();
            fs::write(folder.join("game/layouts/sheet.json"), json!({"omit": omit, "children": children}).to_string())
                .unwrap();
            Some(write_character(folder, "hero.json", json!({})))
        });
        window.click("Configure");
        window
    }

    fn layout(&self, name: &str) -> Json {
        let state = self.document().state();
        assert_eq!(Presentation::of(state).problems().len(), 0, "{:?}", Presentation::of(state).problems());
        serde_json::to_value(state.program().template.json(&Part::Layout(name.into()))).unwrap()
    }

    fn nodes(&self) -> Json {
        self.layout("sheet")["children"].clone()
    }

    /// One key of each member of the first node.
    fn lengths(&self, key: &str) -> Vec<f64> {
        self.nodes()[0]["children"].as_array().unwrap().iter().map(|node| node[key].as_f64().unwrap()).collect()
    }

    fn box_of(&self, label: &str) -> Rect {
        self.node(&format!("Select {label}")).rect()
    }

    fn button_at(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) -> &mut Self {
        self.harness.event(Event::PointerMoved(pos));
        self.harness.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
        self.harness.step();
        self
    }

    fn hold_and_move(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.button_at(from, true, Modifiers::NONE);
        for at in [from + vec2(9.0, 9.0), from.lerp(to, 0.5), to] {
            self.harness.event(Event::PointerMoved(at));
            self.harness.step();
        }
        self
    }

    fn sweep(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.hold_and_move(from, to).button_at(to, false, Modifiers::NONE).run()
    }

    fn shift_click(&mut self, label: &str) -> &mut Self {
        let at = self.box_of(label).center();
        self.button_at(at, true, Modifiers::SHIFT).button_at(at, false, Modifiers::SHIFT).run()
    }

    fn clip_nodes(&mut self, event: Event) -> String {
        self.harness.event(event);
        self.harness.step();
        let text = self.harness.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
        self.run();
        text.unwrap()
    }
}

fn page() -> Window {
    let pinned = |field, x, y| json!({"field": field, "x": x, "y": y, "width": 100, "height": 20});
    let members = [pinned("might", 40, 40), pinned("guard", 170, 100), pinned("name", 400, 200)];
    Window::arranging(json!([{"page": "letter", "children": members}]))
}

#[test]
fn a_drag_reorders_or_makes_a_row_in_one_step() {
    let mut window = Window::arranging(json!(["might", "guard", "name"]));
    let (name, might) = (window.box_of("Name"), window.box_of("Might"));
    assert_eq!(
        window.sweep(name.center(), might.center_top() + vec2(0.0, 2.0)).nodes(),
        json!(["name", "might", "guard"])
    );
    let (guard, name) = (window.box_of("Guard"), window.box_of("Name"));
    window.sweep(guard.center(), name.right_center() - vec2(9.0, 0.0));
    assert_eq!(window.nodes(), json!([{"flow": "row", "children": ["name", "guard"]}, "might"]));

    let (guard, might) = (window.box_of("Guard"), window.box_of("Might"));
    assert_eq!(window.sweep(guard.center(), might.center_bottom()).nodes(), json!(["name", "might", "guard"]));
    assert_eq!(window.command(Key::Z).command(Key::Z).command(Key::Z).nodes(), json!(["might", "guard", "name"]));
    assert!(!window.document().is_unsaved());
}

#[test]
fn escape_cancels_a_drag() {
    let mut window = page();
    let from = window.box_of("Might").center();
    let to = from + vec2(200.0, 300.0);
    window.hold_and_move(from, to).press(Key::Escape).button_at(to, false, Modifiers::NONE).run();
    assert!(!window.document().is_unsaved());
}

#[test]
fn on_a_page_boxes_snap_to_neighbours_and_the_grid_and_are_resized() {
    let mut window = page();
    let (might, guard) = (window.box_of("Might"), window.box_of("Guard"));
    let scale = might.width() / 100.0;
    window.sweep(might.center(), guard.center() + vec2(2.0, 201.0) * scale);
    assert_eq!((window.lengths("x"), window.lengths("y")), (vec![170.0, 170.0, 400.0], vec![300.0, 100.0, 200.0]));
    let corner = window.box_of("Might").right_bottom();
    window.sweep(corner, corner + vec2(70.5, 41.0) * scale);
    assert_eq!((window.lengths("width")[0], window.lengths("height")[0]), (170.0, 60.0));
}

#[test]
fn a_band_selects_boxes_to_nudge_align_and_distribute() {
    let mut window = page();
    let (from, to) = (window.box_of("Might").min - Vec2::splat(12.0), window.box_of("Name").center());
    window
        .sweep(from, to)
        .expect("3 boxes are selected")
        .press(Key::ArrowRight)
        .chord(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!((window.lengths("x"), window.lengths("y")), (vec![41.0, 171.0, 401.0], vec![50.0, 110.0, 210.0]));
    window.menu("Align", "Distribute across").menu("Align", "Align tops");
    assert_eq!((window.lengths("x"), window.lengths("y")), (vec![41.0, 221.0, 401.0], vec![50.0; 3]));
    window.menu("Add to the layout", "Add a vertical guide");
    assert_eq!(window.nodes()[0]["guides"], json!({"x": [41]}));
}

#[test]
fn keys_group_reorder_duplicate_and_remove() {
    let mut window = Window::arranging(json!(["might", "guard", "name"]));
    window.click("Select Might").shift_click("Name").press(Key::R);
    assert_eq!(window.nodes(), json!([{"flow": "row", "children": ["might", "name"]}, "guard"]));
    window.press(Key::ArrowDown).chord(Modifiers::ALT, Key::ArrowDown).command(Key::D);
    assert_eq!(window.nodes(), json!(["guard", {"flow": "row", "children": ["might", "might", "name"]}]));
    window.press(Key::Delete).click("Select Name").press(Key::Escape).press(Key::U);
    assert_eq!(window.nodes(), json!(["guard", "might", "name"]));
    assert!(!window.press(Key::Delete).has("Select Name") && window.has("Select Guard"));
}

#[test]
fn a_group_that_is_made_free_looks_as_it_did() {
    let row = json!({"flow": "row", "children": ["might", {"field": "guard", "share": 2}]});
    let mut window = Window::arranging(json!([{"title": "All", "children": [row, "name"]}]));
    let boxes = |window: &Window| ["Might", "Guard", "Name"].map(|label| window.box_of(label));
    let before = boxes(&window);
    window.click("Select Name").click("Go to All").click("Box flow").click("Placed freely");
    assert_eq!(window.nodes()[0]["flow"], "free");
    for (before, after) in before.into_iter().zip(boxes(&window)) {
        assert!(before.min.distance(after.min) < 1.0 && before.max.distance(after.max) < 1.5, "{before} {after}");
    }
}

#[test]
fn nodes_are_cut_and_pasted_on_another_sheet_without_the_fields_it_lacks() {
    let mut from = Window::arranging(json!(["name", {"title": "Body", "children": ["might", "guard"]}]));
    let text = from.click("Select Might").press(Key::Escape).clip_nodes(Event::Cut);
    assert_eq!(from.nodes(), json!(["name"]));
    let mut to = Window::arranging(json!(["vigour", "name"]));
    to.click("Select Vigour").harness.event(Event::Paste(text.replace("guard", "luck")));
    to.run().expect("no such field: luck");
    assert_eq!(to.nodes(), json!(["vigour", {"title": "Body", "children": ["might"]}, "name"]));
}

#[test]
fn the_inspector_writes_a_derived_layout_out_in_the_same_step() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").click("Select Might").shift_click("Guard").click("Box label place").click("Below");
    assert_eq!(window.layout("sheet").to_string().matches(r#""label_at":"below""#).count(), 2);
    assert!(window.command(Key::Z).layout("sheet").is_null() && !window.document().is_unsaved());
}

#[test]
fn a_field_from_the_last_section_or_the_palette_is_placed_and_the_others_stay_derived() {
    let mut window = Window::with_hero(json!({}));
    window.click("Configure").menu("Layouts", "New fixed page…").enter("Layout name", "card");
    let middle = window.node("Layout canvas").rect().center_top() + vec2(0.0, 200.0);
    let preset = window.node("New Number").rect().center();
    let fields = window.document().state().program().ids().count();
    window.sweep(preset, middle);
    assert_eq!(window.document().state().program().ids().count(), fields + 1);
    assert_eq!(window.command(Key::Z).document().state().program().ids().count(), fields);

    window.sweep(window.node("Might (might)").rect().center(), middle);
    let nodes = window.layout("card")["children"].clone();
    assert_eq!((nodes.as_array().unwrap().len(), &nodes[0]["children"][0]["field"]), (1, &json!("might")));
    assert!(window.has("Select Guard"));
}

#[test]
fn layouts_are_duplicated_renamed_made_usual_and_deleted() {
    let mut window = Window::arranging(json!(["might"]));
    let names = |window: &Window| {
        let state = window.document().state();
        [state.layout(), state.program().template.head.layout.as_deref()].map(|name| name.unwrap().to_owned())
    };
    window.menu("Layouts", "Duplicate the layout…").enter("Layout name", "Sheet").expect("of this name already");
    assert_eq!(names(window.enter("Layout name", "brief")), ["brief", "sheet"]);
    window
        .menu("Layouts", "Make it the usual layout")
        .menu("Layouts", "Rename the layout…")
        .enter("Layout name", "short");
    assert_eq!((names(&window), window.layout("short")), (["short"; 2].map(str::to_owned), window.layout("sheet")));
    assert_eq!(names(window.menu("Layouts", "Delete the layout")), ["sheet", "sheet"]);
    assert!(window.layout("short").is_null() && window.layout("brief").is_null());
}

#[test]
fn no_run_of_clicks_drags_and_keys_loses_a_field_or_breaks_the_layout() {
    let labels = ["Name", "Might", "Guard", "Vigour", "Load", "Stance", "Calling", "Gear"];
    let keys = [Key::R, Key::C, Key::G, Key::P, Key::U, Key::F, Key::T, Key::Escape, Key::ArrowUp, Key::ArrowRight];
    let (mut window, mut chance) = (Window::with_hero(json!({})), ChaCha8Rng::seed_from_u64(4));
    window.click("Configure");
    for _ in 0..16 {
        let [from, to] = [(); 2].map(|()| *labels.choose(&mut chance).unwrap());
        let ends = [vec2(0.05, 0.5), vec2(0.5, 0.1), vec2(0.5, 0.9), vec2(0.95, 0.5)];
        let (from, to) =
            (window.box_of(from).center(), window.box_of(to).lerp_inside(*ends.choose(&mut chance).unwrap()));
        window.sweep(from, to);
        for _ in 0..2 {
            window.press(*keys.choose(&mut chance).unwrap());
        }
        let layout = window.layout("sheet");
        assert!(labels.iter().all(|label| window.has(&format!("Select {label}"))), "{layout}");
    }
    while window.document().next_undo().is_some() {
        window.harness.state_mut().current_mut().unwrap().undo();
    }
    assert!(window.run().layout("sheet").is_null());
}

#[test]
fn a_run_of_nudges_is_one_step_until_it_is_saved() {
    let mut window = page();
    window.click("Select Might").press(Key::ArrowRight).press(Key::ArrowDown).press(Key::ArrowRight).command(Key::S);
    window.press(Key::ArrowRight).press(Key::ArrowRight).command(Key::ArrowRight).command(Key::ArrowRight);
    assert_eq!([window.lengths("x")[0], window.lengths("width")[0]], [44.0, 102.0]);
    assert_eq!(window.command(Key::Z).lengths("width")[0], 100.0);
    assert_eq!(window.command(Key::Z).lengths("x")[0], 42.0);
    assert!(!window.document().is_unsaved());
    assert_eq!(window.command(Key::Z).lengths("x")[0], 40.0);
    assert_eq!(window.document().next_undo(), None);
}
