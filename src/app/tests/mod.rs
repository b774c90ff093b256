//! The window, driven by the names that a screen reader would say.

mod canvas;
mod configure;
mod controls;
mod desks;
mod fields;
mod files;
mod forms;
mod importing;
mod layers;
mod library;
mod looks;
mod odds;
mod palette;
mod panes;
mod party;
mod playing;
mod printing;
mod rules;
mod saving;
mod serving;
mod simulating;
mod skins;
mod start;
mod tables;
mod trials;
mod using;
mod visiting;
mod walk;

use std::{
    cell::RefCell,
    collections::VecDeque,
    fs,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use egui::{Event, Key, Modifiers, Role, ViewportCommand, ViewportEvent, ViewportId, vec2};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT as _, Queryable as _},
};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::{
    App,
    dialogs::{Answer, Dialogs, Question, Reply, Wanted},
    settings::Settings,
};
use crate::document::Document;

const STRUCTURE: &str = r#"{"fields": [
  {"id": "name", "type": "text"},
  // The one score.
  {"id": "might", "default": 2},
  {"id": "guard", "kind": "summary"},
  {"id": "vigour", "kind": "counter"},
  {"id": "load", "kind": "tracker", "enforced": true},
  {"id": "stance", "kind": "option", "options": ["calm", {"id": "wary", "modifiers": [{"target": "guard", "value": 4}]}]},
  {"id": "calling", "kind": "package"},
  {"id": "secret", "visible": false, "default": 7},
  {"id": "portrait", "kind": "media"},
  {"id": "gear", "kind": "list", "columns": [{"id": "weight"}, {"id": "bulk", "kind": "summary"}]},
  {"id": "allies", "kind": "list", "linked": true, "columns": [{"id": "power", "of": "might"}]}
]}"#;

const RULES: &str = r##"{
  "formulas": {
    "guard": "10 + might", "vigour.max": "might * 5", "load": "might", "load.max": "9", "gear.bulk": "weight * 2"
  },
  "modifiers": [
    {"id": "ward", "label": "Ward", "target": "guard", "value": 2, "type": "magic"},
    {"id": "charm", "label": "Charm", "target": "guard", "value": 1, "type": "magic"},
    {"id": "focus", "label": "Focus", "target": "#ward.value", "value": 1, "when": "might > 4"}
  ]
}"##;

const LIBRARY: &str = r#"{"packages": [{"id": "warden", "for": "calling", "choices": [{"id": "gift", "options": [
  {"id": "brawn", "modifiers": [{"target": "might", "value": 1}]}, "wit"
]}]}]}"#;

/// The answers that the file dialogs are to give, and the questions that they were asked; then the files launched.
#[derive(Clone, Default)]
struct Script(Rc<RefCell<(VecDeque<Answer>, Vec<Question>)>>, Rc<RefCell<Vec<PathBuf>>>);

impl Dialogs for Script {
    fn ask(&mut self, question: Question, reply: Reply) {
        let (answers, questions) = &mut *self.0.borrow_mut();
        reply.send(answers.pop_front().unwrap_or_else(|| panic!("no dialog was expected: {question:?}")));
        questions.push(question);
    }

    fn launch(&mut self, path: &Path) -> std::io::Result<()> {
        self.1.borrow_mut().push(path.to_owned());
        Ok(())
    }
}

#[derive(Default)]
struct Memory(std::collections::HashMap<String, String>);

impl eframe::Storage for Memory {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }
    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }
    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }
    fn flush(&mut self) {}
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

struct Window {
    harness: Harness<'static, App>,
    script: Script,
    /// Holds a small template, in `game`.
    folder: TempDir,
    /// All that the window has asked of the system.
    commands: Vec<ViewportCommand>,
}

impl Window {
    /// At the start page.
    fn new() -> Self {
        Self::start(|_| None)
    }

    /// With `hero.json` open.
    fn with_hero(values: Json) -> Self {
        Self::start(|folder| Some(write_character(folder, "hero.json", values)))
    }

    fn start(first_file: impl FnOnce(&Path) -> Option<PathBuf>) -> Self {
        let (folder, script) = (TempDir::new().unwrap(), Script::default());
        crate::bundle::installed::use_data_folder(folder.path().join("data"));
        let game = folder.path().join("game");
        fs::create_dir_all(game.join("libraries")).unwrap();
        for (file, text) in [
            ("template.json", r#"{"id": "game", "name": "Game", "attribution": "Rules by the Tinkers' Guild."}"#),
            ("structure.json", STRUCTURE),
            ("rules.json", RULES),
            ("libraries/callings.json", LIBRARY),
        ] {
            fs::write(game.join(file), text).unwrap();
        }
        let (file, dialogs) = (first_file(folder.path()), Box::new(script.clone()));
        // The harness's own support for eframe would have to be built for the engine's tests too.
        let (mut first, mut frame) = (Some((file, dialogs)), eframe::Frame::_new_kittest());
        let pass = move |ui: &mut egui::Ui, app: &mut App| match first.take() {
            Some((file, dialogs)) => {
                *app = App::new(ui.ctx(), Settings::default(), dialogs);
                file.iter().for_each(|file| app.open(file));
            }
            None => {
                eframe::App::logic(app, ui.ctx(), &mut frame);
                eframe::App::ui(app, ui, &mut frame);
            }
        };
        let stand_in = App::new(&Default::default(), Settings::default(), Box::new(Script::default()));
        let harness = Harness::builder().with_size(vec2(1456.0, 1116.0)).build_ui_state(pass, stand_in);
        let mut window = Self { harness, script, folder, commands: Vec::new() };
        window.run();
        window
    }

    /// Draws until the window is idle, which it must come to be.
    fn run(&mut self) -> &mut Self {
        for _ in 0..60 {
            // eframe does this before each frame, and the harness does not.
            let (ctx, mut input) = (self.harness.ctx.clone(), std::mem::take(self.harness.input_mut()));
            eframe::App::raw_input_hook(self.harness.state_mut(), &ctx, &mut input);
            *self.harness.input_mut() = input;
            self.harness.step();
            let output = &self.harness.output().viewport_output[&ViewportId::ROOT];
            self.commands.extend(output.commands.iter().cloned());
            if !output.repaint_delay.is_zero() {
                return self;
            }
        }
        panic!("the window keeps drawing: {:?}", self.harness.ctx.repaint_causes());
    }

    /// The settings as the next run will find them.
    fn stored_settings(&mut self) -> Settings {
        let mut memory = Memory::default();
        eframe::App::save(self.harness.state_mut(), &mut memory);
        Settings::load(Some(&memory))
    }

    fn app(&self) -> &App {
        self.harness.state()
    }

    fn document(&self) -> &Document {
        &self.app().current().unwrap().document
    }

    fn value(&self, formula: &str) -> String {
        self.document().state().evaluate(formula).to_string()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn text_of(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A value of a character as its file has it.
    fn saved(&self, name: &str, formula: &str) -> String {
        Document::open(&self.path(name)).unwrap().state().evaluate(formula).to_string()
    }

    fn node<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut controls =
            self.harness.query_all_by_label(name).filter(|node| node.accesskit_node().role() != Role::Label);
        let (control, namesake) = (controls.next(), controls.next());
        assert!(namesake.is_none(), "two controls are named {name:?}");
        control.unwrap_or_else(|| self.harness.get_by_label(name))
    }

    fn has(&self, name: &str) -> bool {
        self.harness.query_all_by_label(name).next().is_some()
    }

    fn says(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn expect(&mut self, words: &str) -> &mut Self {
        assert!(self.says(words), "the window does not say {words:?}: {:#?}", self.names());
        self
    }

    fn names(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes
            .filter(|node| node.role() != Role::TextRun)
            .filter_map(|node| node.label().or_else(|| node.value()))
            .collect()
    }

    #[track_caller]
    fn click(&mut self, name: &str) -> &mut Self {
        assert!(self.has(name), "nothing is named {name:?}: {:#?}", self.names());
        self.node(name).click();
        self.run()
    }

    fn menu(&mut self, menu: &str, item: &str) -> &mut Self {
        self.click(menu).harness.get_by_role_and_label(Role::MenuItem, item).click();
        self.run()
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.run()
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::NONE, key)
    }

    fn command(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::COMMAND, key)
    }

    fn write(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Text(text.to_owned()));
        self.run()
    }

    /// Types all of it within one frame; a line break is Enter, and a tab is Tab.
    fn type_ahead(&mut self, typed: &str) -> &mut Self {
        let key =
            |key, pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        let events = typed.chars().flat_map(|letter| match letter {
            '\n' => vec![key(Key::Enter, true), key(Key::Enter, false)],
            '\t' => vec![key(Key::Tab, true), key(Key::Tab, false)],
            letter => vec![Event::Text(letter.into())],
        });
        self.harness.input_mut().events.extend(events);
        self.run()
    }

    /// Types over what a box holds, and stays in it.
    #[track_caller]
    fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).command(Key::A);
        if text.is_empty() { self.press(Key::Backspace) } else { self.write(text) }
    }

    #[track_caller]
    fn enter(&mut self, name: &str, text: &str) -> &mut Self {
        self.fill(name, text).press(Key::Enter)
    }

    fn console(&mut self, line: &str) -> &mut Self {
        self.command(Key::L).write(line).press(Key::Enter)
    }

    /// Selects a field through the outline, in Configure mode.
    fn configure(&mut self, path: &str) -> &mut Self {
        self.command(Key::Num1).command(Key::F).command(Key::A).write(path).press(Key::Enter)
    }

    fn will_answer(&mut self, answer: Answer) -> &mut Self {
        self.script.0.borrow_mut().0.push_back(answer);
        self
    }

    fn will_pick(&mut self, name: &str) -> &mut Self {
        self.will_answer(Answer::Paths(vec![self.path(name)]))
    }

    fn last_wanted(&self) -> Wanted {
        self.script.0.borrow().1.last().unwrap().wanted.clone()
    }

    fn drop_file(&mut self, name: &str) -> &mut Self {
        let file = Arc::new(Dropped(self.path(name)));
        self.harness.input_mut().dropped_files.push(file);
        self.run()
    }
}

fn write_character(folder: &Path, name: &str, values: Json) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, json!({"format": 1, "template": "./game", "values": values}).to_string()).unwrap();
    path
}
