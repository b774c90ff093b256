//! The dialog that lists every command's shortcut, and changes it.

use egui::{Button, Event, Key, KeyboardShortcut, Label, Modifiers, RichText, ScrollArea, Ui, vec2};

use super::{
    command::Command,
    keymap::{Keymap, objection},
    prompt::{Verdict, focus_first, heading, modal},
    theme::{Icon, ROW, tokens},
    widgets::{banner, empty, from_right, icon_button, primary_button, search_box},
};
use crate::engine::plain;

#[derive(Default)]
pub struct ShortcutsDialog {
    search: String,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Browsing,
    /// Waiting for keys, with what was wrong with the last ones.
    Listening(Command, Option<String>),
    /// Another command holds `taken`, which is one of those `wanted`.
    Conflict { command: Command, wanted: Vec<KeyboardShortcut>, holder: Command, taken: KeyboardShortcut, is_new: bool },
}

impl ShortcutsDialog {
    /// False once it is closed.
    pub fn show(&mut self, ui: &Ui, keymap: &mut Keymap) -> bool {
        self.listen(ui, keymap);
        let height = (ui.ctx().content_rect().height() - 280.0).clamp(120.0, 560.0);
        let verdict = modal(ui, "shortcuts", vec2(520.0, height + 220.0), |ui| {
            heading(ui, "Keyboard shortcuts");
            let search =
                search_box(ui, &mut self.search).hint_text("Find a command or keys").desired_width(f32::INFINITY);
            let search = ui.add(search).accessible_name("Search the shortcuts");
            focus_first(ui, &search);
            ui.add_space(4.0);
            let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
            area.content_margin(egui::Margin { right: 12, ..Default::default() }).show(ui, |ui| self.list(ui, keymap));
            ui.add_space(4.0);
            self.status(ui, keymap);
            ui.add_space(8.0);
            let buttons = |ui: &mut Ui| {
                ui.spacing_mut().button_padding.x = 14.0;
                if ui.add_enabled(keymap.is_changed(), Button::new("Reset all")).clicked() {
                    (*keymap, self.stage) = Default::default();
                }
                from_right(ui, |ui| primary_button(ui, "Close").clicked())
            };
            ui.horizontal(buttons).inner.then_some(Verdict::Yes)
        });
        verdict.is_none()
    }

    /// Takes the keys before any control can act on them.
    fn listen(&mut self, ui: &Ui, keymap: &mut Keymap) {
        use Key::*;
        if !matches!(self.stage, Stage::Browsing) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Escape)) {
            self.stage = Stage::Browsing;
        }
        let Stage::Listening(command, _) = self.stage else { return };
        let pressed = |event: &Event| match *event {
            Event::Key {
                key: ShiftLeft | ShiftRight | ControlLeft | ControlRight | AltLeft | AltRight | SuperLeft | SuperRight,
                ..
            } => None,
            Event::Key { key, modifiers, pressed: true, repeat: false, .. } => Some((modifiers, key)),
            Event::Copy => Some((Modifiers::COMMAND, C)),
            Event::Cut => Some((Modifiers::COMMAND, X)),
            Event::Paste(_) => Some((Modifiers::COMMAND, V)),
            _ => None,
        };
        let Some((held, key)) = ui.input(|input| input.events.iter().find_map(pressed)) else { return };
        ui.input_mut(|input| input.events.retain(|event| pressed(event).is_none() && !matches!(event, Event::Text(_))));
        // Ctrl and Cmd are stored as the one modifier that is either, like those of the usual shortcuts.
        let keys = KeyboardShortcut::new(
            Modifiers { ctrl: held.ctrl && held.mac_cmd == held.command, mac_cmd: false, ..held },
            key,
        );
        match (key, objection(keys)) {
            (Tab, _) => self.stage = Stage::Browsing,
            (Backspace | Delete, _) if held.is_none() => self.propose(keymap, command, Vec::new()),
            (_, Some(why)) => {
                self.stage = Stage::Listening(command, Some(format!("{} {why}.", ui.ctx().format_shortcut(&keys))));
            }
            (_, None) => self.propose(keymap, command, vec![keys]),
        }
    }

    fn propose(&mut self, keymap: &mut Keymap, command: Command, wanted: Vec<KeyboardShortcut>) {
        let rival = |&keys: &KeyboardShortcut| Some((keymap.holder(keys).filter(|&holder| holder != command)?, keys));
        self.stage = match wanted.iter().find_map(rival) {
            Some((holder, taken)) => Stage::Conflict { command, wanted, holder, taken, is_new: true },
            None => {
                keymap.bind(command, wanted);
                Stage::Browsing
            }
        };
    }

    fn list(&mut self, ui: &mut Ui, keymap: &mut Keymap) {
        let (search, mut is_empty) = (plain(self.search.trim()), true);
        for &command in Command::ALL {
            let (name, keys) = (command.full_name(), keymap.text(ui.ctx(), command));
            if plain(&name).contains(&search) || plain(&keys).contains(&search) {
                is_empty = false;
                ui.push_id(&name, |ui| ui.horizontal(|ui| self.line(ui, keymap, command, &name, &keys)));
            }
        }
        if is_empty {
            empty(ui, Icon::Search, "No such command", "Try fewer letters.");
        }
    }

    fn line(&mut self, ui: &mut Ui, keymap: &mut Keymap, command: Command, name: &str, keys: &str) {
        let tokens = tokens(ui);
        ui.label(name);
        from_right(ui, |ui| {
            let is_listening = matches!(self.stage, Stage::Listening(own, _) if own == command);
            let (text, color) = match keys {
                _ if is_listening => ("Press keys…", tokens.accent),
                "" => ("None", tokens.text_faint),
                keys => (keys, tokens.text),
            };
            let button = Button::new(RichText::new(text).size(12.0).color(color))
                .selected(is_listening || matches!(self.stage, Stage::Conflict { command: own, .. } if own == command))
                .min_size(vec2(130.0, ROW));
            let button = ui.add(button).accessible_name(format!("Shortcut of {name}: {text}"));
            if button.gained_focus() {
                button.scroll_to_me(None);
            }
            if button.clicked() {
                self.stage = if is_listening { Stage::Browsing } else { Stage::Listening(command, None) };
                button.request_focus();
                ui.ctx().request_repaint();
            }
            let usual = command.shortcuts();
            if keymap.of(command) != usual && icon_button(ui, Icon::RotateCcw, &format!("Reset {name}")).clicked() {
                self.propose(keymap, command, usual);
            }
        });
    }

    fn status(&mut self, ui: &mut Ui, keymap: &mut Keymap) {
        let tokens = tokens(ui);
        let (fill, words) = match &self.stage {
            Stage::Browsing => (tokens.bar, "Click a shortcut to change it.".to_owned()),
            Stage::Listening(_, None) => {
                (tokens.accent_wash, "Press the new keys. Backspace leaves it without any; Escape cancels.".to_owned())
            }
            Stage::Listening(_, Some(objection)) => (tokens.warning_wash, objection.clone()),
            Stage::Conflict { holder, taken, .. } => {
                let keys = ui.ctx().format_shortcut(taken);
                (tokens.warning_wash, format!("{keys} is the shortcut of “{}”.", holder.full_name()))
            }
        };
        let line = |ui: &mut Ui| {
            if let Stage::Conflict { command, wanted, is_new, .. } = &mut self.stage {
                let (take, leave) = (ui.button("Use it here"), ui.button("Leave it"));
                if std::mem::take(is_new) {
                    leave.request_focus();
                }
                if take.clicked() {
                    keymap.bind(*command, wanted.clone());
                }
                if take.clicked() || leave.clicked() {
                    self.stage = Stage::Browsing;
                }
            }
            let words = Label::new(RichText::new(words).size(12.0)).wrap();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(words));
        };
        banner(ui, fill, |ui| {
            ui.horizontal(|ui| from_right(ui, line));
        });
    }
}
