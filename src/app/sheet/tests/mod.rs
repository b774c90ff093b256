//! The sheet as a user meets it: by accessible name, with a pointer and keys.

mod arranging;
mod lists;
mod modes;
mod notes;
mod picking;
mod scrolling;
mod searching;
mod texts;
mod typing;

use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::{Harness, Node, kittest::Queryable as _};
use serde_json::{Value as Json, json};

use super::{SheetEvent, SheetMode, SheetView};
use crate::{
    app::theme,
    document::Document,
    engine::{Address, Edit, Place, State},
    play::{Attempt, Message, Progress},
};

/// What stands in for the window around the sheet.
struct Shell {
    document: Document,
    view: SheetView,
    mode: SheetMode,
    selected: Option<Place>,
    rolls: Vec<String>,
    wanted_file: Option<Place>,
}

struct Sheet(Harness<'static, Shell>);

impl Sheet {
    fn new(values: Json) -> Self {
        Self::of(json!({"values": values}), 1400.0)
    }

    fn of(mut content: Json, height: f32) -> Self {
        content["format"] = 1.into();
        content["template"] = concat!(env!("CARGO_MANIFEST_DIR"), "/src/app/sheet/tests/wanderer").into();
        Self::showing(Document::from_bytes("hero.json", content.to_string().as_bytes()).unwrap(), height)
    }

    fn showing(document: Document, height: f32) -> Self {
        let (view, mode) = (SheetView::default(), SheetMode::Use);
        let shell = Shell { document, view, mode, selected: None, rolls: Vec::new(), wanted_file: None };
        let show = |ui: &mut egui::Ui, shell: &mut Shell| {
            // The fonts are there from the second pass.
            if ui.ctx().cumulative_pass_nr() == 0 {
                return theme::install(ui.ctx());
            }
            for event in shell.view.show(
                ui,
                shell.document.state(),
                &shell.document.actions().clone(),
                shell.mode,
                shell.selected,
                &mut |_, _| {},
            ) {
                match event {
                    SheetEvent::Edit(edit) => _ = shell.document.apply(edit).unwrap(),
                    SheetEvent::Select(place) => shell.selected = Some(place),
                    SheetEvent::Play(request) => match shell.document.attempt(&Attempt::new(request, 0)).unwrap() {
                        Progress::Done(ref done) if let [Message::Rolled { label, roll }] = &done.messages[..] => {
                            shell.rolls.push(format!("{label} {}", roll.formula));
                        }
                        other => panic!("{other:?}"),
                    },
                    SheetEvent::Situation(..) | SheetEvent::PasteCells(..) => panic!("only the window asks"),
                    SheetEvent::PickFile(place) | SheetEvent::SaveFile(place) | SheetEvent::OpenFile(place) => {
                        shell.wanted_file = Some(place)
                    }
                    SheetEvent::View(view) => shell.document.set_view(view),
                }
            }
        };
        let builder = Harness::builder().with_size(vec2(1000.0, height)).with_max_steps(40);
        let mut sheet = Self(builder.build_ui_state(show, shell));
        sheet.0.run();
        sheet
    }

    fn shell(&self) -> &Shell {
        self.0.state()
    }

    fn state(&self) -> &State {
        self.shell().document.state()
    }

    /// Changes something from outside the sheet.
    fn with(&mut self, change: impl FnOnce(&mut Shell)) -> &mut Self {
        change(self.0.state_mut());
        self.run()
    }

    fn apply(&mut self, edit: Edit) -> &mut Self {
        self.with(|shell| _ = shell.document.apply(edit).unwrap())
    }

    fn place(&self, path: &str) -> Place {
        match self.state().address(path).unwrap() {
            Address::Cell(place, _) => place,
            other => panic!("{other:?}"),
        }
    }

    fn value(&self, formula: &str) -> String {
        self.state().format(&self.state().evaluate(formula), "")
    }

    fn node<'a>(&'a self, name: &'a str) -> Node<'a> {
        self.0.get_by_label(name)
    }

    fn has(&self, name: &str) -> bool {
        self.0.query_all_by_label(name).next().is_some()
    }

    fn says(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn is_in_view(&self, name: &str) -> bool {
        self.0.ctx.content_rect().contains_rect(self.node(name).rect())
    }

    fn run(&mut self) -> &mut Self {
        self.0.run();
        self
    }

    fn click(&mut self, name: &str) -> &mut Self {
        self.node(name).click();
        self.run()
    }

    fn focus(&mut self, name: &str) -> &mut Self {
        self.node(name).focus();
        self.run()
    }

    fn hover(&mut self, name: &str) -> &mut Self {
        self.node(name).hover();
        self.0.run_steps(6);
        self
    }

    /// Clicks a line of the open pop-up.
    fn pick(&mut self, line: &str) -> &mut Self {
        self.0.get_by_role_and_label(Role::ListBoxOption, line).click();
        self.run()
    }

    fn menu(&mut self, name: &str, line: &str) -> &mut Self {
        self.node(name).click_secondary();
        self.run().pick(line)
    }

    fn write(&mut self, text: &str) -> &mut Self {
        self.0.event(Event::Text(text.to_owned()));
        self.run()
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.chord(Modifiers::NONE, key)
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.run()
    }

    fn enter(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).write(text).press(Key::Enter)
    }
}
