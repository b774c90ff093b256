//! The line in which the player speaks for a sheet, and the rolls written into it.

use egui::{Key, Label, TextEdit, Ui};

use super::entry::Entry;
use crate::{
    app::{
        theme::{self, Icon, tokens},
        widgets::{sentence, with_code},
    },
    console::Console,
    engine::State,
    formula::{Fault, Outcome},
};

#[derive(Default)]
pub struct ChatLine {
    text: String,
    /// Why the text was not sent.
    fault: Option<Fault>,
}

impl ChatLine {
    /// Returns what was sent.
    pub fn show(&mut self, ui: &mut Ui, state: &State, console: &mut Console, wants_focus: bool) -> Vec<Entry> {
        let edit = TextEdit::singleline(&mut self.text)
            .id_salt("chat line")
            .prefix(theme::icon(Icon::MessageSquare).size(13.0).color(tokens(ui).accent))
            .hint_text("Say something, or /roll 1d20")
            .return_key(None)
            .desired_width(f32::INFINITY);
        let input = ui.add(edit).accessible_name("Chat line");
        if wants_focus {
            input.request_focus();
        }
        self.fault.take_if(|_| input.changed());
        if let Some(fault) = &self.fault {
            let hint = fault.advice().map(|hint| format!(" {}", sentence(hint))).unwrap_or_default();
            let words = format!("{}.{hint}", sentence(fault.message()));
            ui.add(Label::new(with_code(&words, 11.5, tokens(ui).error)).wrap());
        }
        if !input.has_focus() || !ui.input(|input| input.key_pressed(Key::Enter)) || self.text.trim().is_empty() {
            return Vec::new();
        }
        ui.ctx().request_repaint();
        let sent = read(self.text.trim(), state, console).inspect(|_| self.text.clear());
        sent.map_err(|fault| self.fault = Some(fault)).unwrap_or_default()
    }
}

fn read(line: &str, state: &State, console: &mut Console) -> Outcome<Vec<Entry>> {
    let mut roll = |formula: &str| console.roll(&state.rollable(formula)?);
    if let Some(command) = line.strip_prefix('/') {
        return match command.split_once(char::is_whitespace) {
            Some(("roll" | "r", formula)) => Ok(vec![Entry::Roll(formula.trim().to_owned(), roll(formula)?)]),
            _ => Err(Fault::new("the only command here is `/roll FORMULA`")),
        };
    }
    let (mut said, mut entries, mut rest) = (String::new(), Vec::new(), line);
    while let Some((before, inside)) = rest.split_once("[[") {
        let mut end = inside.find("]]").ok_or_else(|| Fault::new("`[[` is not closed by `]]`"))?;
        // A formula may end in a bracket of its own, as `gear[rope]` does.
        end += inside[end + 2..].bytes().take_while(|byte| *byte == b']').count();
        let made = roll(&inside[..end])?;
        said += &format!("{before}{}", made.total);
        entries.extend((!made.terms.is_empty()).then(|| Entry::Roll(inside[..end].trim().to_owned(), made)));
        rest = &inside[end + 2..];
    }
    entries.insert(0, Entry::Said(said + rest));
    Ok(entries)
}
