//! Which keys ask for which command: the usual ones, and the user's changes to them.

use std::{cmp::Reverse, collections::BTreeMap};

use egui::{Context, InputState, Key, KeyboardShortcut};
use serde::{Deserialize, Serialize};

use super::command::Command;

/// Only changes are stored, by the command's name, so that later versions can bring new shortcuts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Keymap(BTreeMap<String, Vec<KeyboardShortcut>>);

fn name(command: Command) -> String {
    format!("{command:?}")
}

impl Keymap {
    /// The first is the one that menus show.
    pub fn of(&self, command: Command) -> Vec<KeyboardShortcut> {
        let is_free = |keys: &KeyboardShortcut| !self.0.values().flatten().any(|taken| taken == keys);
        let own = if self.0.is_empty() { None } else { self.0.get(&name(command)) };
        own.cloned().unwrap_or_else(|| command.shortcuts().into_iter().filter(is_free).collect())
    }

    /// Empty for a command without a shortcut.
    pub fn text(&self, ctx: &Context, command: Command) -> String {
        self.of(command).first().map(|keys| ctx.format_shortcut(keys)).unwrap_or_default()
    }

    pub fn holder(&self, keys: KeyboardShortcut) -> Option<Command> {
        Command::ALL.iter().copied().find(|&command| self.of(command).contains(&keys))
    }

    pub fn is_changed(&self) -> bool {
        !self.0.is_empty()
    }

    /// Any other command that has one of these shortcuts loses it.
    pub fn bind(&mut self, command: Command, shortcuts: Vec<KeyboardShortcut>) {
        for keys in &shortcuts {
            if let Some(holder) = self.holder(*keys) {
                self.0.insert(name(holder), self.of(holder).into_iter().filter(|own| own != keys).collect());
            }
        }
        self.0.remove(&name(command));
        if shortcuts != command.shortcuts() {
            self.0.insert(name(command), shortcuts);
        }
    }

    /// Takes the keys of a command out of the input. While `typing`, Undo and Redo are left to the text.
    pub fn pressed(&self, input: &mut InputState, typing: bool) -> Option<Command> {
        if !input.events.iter().any(|event| matches!(event, egui::Event::Key { pressed: true, .. })) {
            return None;
        }
        let offered =
            Command::ALL.iter().filter(|command| !(typing && matches!(command, Command::Undo | Command::Redo)));
        let mut bound: Vec<_> =
            offered.flat_map(|&command| self.of(command).into_iter().map(move |keys| (command, keys))).collect();
        // egui lets Ctrl+Shift+S pass for Ctrl+S, so the longer one must be asked first.
        bound.sort_by_key(|(_, keys)| Reverse(u8::from(keys.modifiers.shift) + u8::from(keys.modifiers.alt)));
        let events = input.events.clone();
        let (command, keys) = bound.into_iter().find(|(_, keys)| input.consume_shortcut(keys))?;
        // With Alt alone the system also sends the key's letter, which would be typed into the box at hand.
        let taken = input.events.iter().zip(&events).take_while(|(left, old)| left == old).count();
        if keys.modifiers.alt && matches!(input.events.get(taken), Some(egui::Event::Text(_))) {
            input.events.remove(taken);
        }
        Some(command)
    }
}

/// Why these keys cannot be a shortcut, if they cannot.
pub fn objection(keys: KeyboardShortcut) -> Option<&'static str> {
    use Key::*;
    let (key, held) = (keys.logical_key, keys.modifiers);
    let is_function_key = key.name().strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
    match key {
        ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Home | End | Backspace | Delete | Enter | Tab => {
            Some("is needed for editing and moving about")
        }
        A | C | V | X if held.command => Some("is needed for editing text"),
        F10 if held.shift => Some("opens a field's menu"),
        _ if is_function_key || held.command || held.ctrl || held.alt => None,
        _ => Some("would get in the way of typing. Hold Ctrl or Alt as well, or use a function key"),
    }
}
