//! The filters above the list, and the buttons that act on it.

use egui::{Button, Event, Key, Label, Popup, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::{Pass, RulesDesk, inventory::Owner};
use crate::{
    app::{
        modifier_form::Slot,
        theme::{self, Icon, ROW, tokens},
        widgets::{button, from_right, icon_button, left_by, note, search_box, segments},
    },
    formula::fold,
};

const MOST_OWNERS: usize = 60;

impl RulesDesk {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, pass: &mut Pass) {
        ui.horizontal(|ui| self.filters(ui));
        ui.horizontal(|ui| self.buttons(ui, pass));
        self.await_paste(ui, pass);
    }

    fn filters(&mut self, ui: &mut Ui) {
        self.is_text = segments(ui, self.is_text, &[(false, "Table"), (true, "Text")], 54.0).unwrap_or(self.is_text);
        let search = search_box(ui, &mut self.filter.search)
            .hint_text("Search")
            .desired_width((ui.available_width() - 420.0).clamp(80.0, 320.0));
        ui.add(search).accessible_name("Search the rules");
        self.owner_picker(ui);
        ui.add_enabled_ui(self.filter.owner.is_none(), |ui| {
            for (is_lifted, name, tip) in [
                (
                    &mut self.filter.ignores_field,
                    "Selected field",
                    "Only what concerns the field selected on the sheet",
                ),
                (&mut self.filter.has_unused, "This character", "Leave out what this character does not have"),
            ] {
                *is_lifted ^= ui.checkbox(&mut !*is_lifted, name).on_hover_text(tip).changed();
            }
        });
    }

    fn owner_picker(&mut self, ui: &mut Ui) {
        let current = self.filter.owner.as_ref().and_then(|slot| self.inventory.owner(slot));
        let arrow = theme::icon(Icon::ChevronDown).color(tokens(ui).text_faint);
        let face = Button::new(current.map_or("All owners", |owner| &owner.name)).right_text(arrow).truncate();
        let face = ui.add_sized(vec2(140.0, ROW), face).accessible_name("Owner");
        let face = face.on_hover_text("Show one owner's modifiers, and add or paste to it");
        if face.clicked() {
            self.owner_search.clear();
        }
        let popup = Popup::from_toggle_button_response(&face).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.width(320.0).show(|ui| {
            let search = TextEdit::singleline(&mut self.owner_search).hint_text("A package, option, entry or row");
            let search = ui.add(search.desired_width(f32::INFINITY)).accessible_name("Search the owners");
            let is_entered = left_by(ui, &search, Key::Enter);
            if !is_entered && ui.memory(|memory| memory.focused().is_none_or(|focused| focused == face.id)) {
                search.request_focus();
            }
            let wanted = fold(self.owner_search.trim());
            let matches = |owner: &&Owner| fold(&owner.name).contains(&*wanted);
            let found: Vec<_> = self.inventory.owners.iter().filter(matches).take(MOST_OWNERS + 1).collect();
            let mut picked = is_entered.then(|| found.first().copied().filter(|_| !wanted.is_empty()));
            ScrollArea::vertical().max_height(240.0).min_scrolled_height(240.0).auto_shrink(false).show(ui, |ui| {
                for owner in [None].into_iter().chain(found.iter().copied().take(MOST_OWNERS).map(Some)) {
                    let (name, kind) = owner.map_or(("All owners", ""), |owner| (&owner.name, owner.kind));
                    let is_current = owner.map(|owner| &owner.slot) == self.filter.owner.as_ref();
                    let line = Button::selectable(is_current, name).right_text(RichText::new(kind).weak()).truncate();
                    let line = ui.add(line.min_size(vec2(ui.available_width(), ROW)));
                    if line.accessible_name(format!("Show {name}")).clicked() {
                        picked = Some(owner);
                    }
                }
                if found.len() > MOST_OWNERS {
                    note(ui, "There are more. Type a name to find them.");
                }
            });
            if let Some(owner) = picked {
                self.filter.owner = owner.map(|owner| owner.slot.clone());
                ui.close();
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, pass: &mut Pass) {
        for slot in [self.new_slot(), Slot::Formula(None)] {
            if button(ui, Icon::Plus, &format!("New {}", slot.noun())).clicked() {
                self.begin(pass, slot);
            }
        }
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
        let onto = self.inventory.owner(&self.paste_slot()).map_or("", |owner| &owner.name);
        let (paste, has_some, has_modifiers) =
            (format!("Paste onto {onto}"), !self.selected.is_empty(), self.can_duplicate());
        let tool = |ui: &mut Ui, icon, name: &str, is_enabled| {
            ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, name)).inner.clicked()
        };
        if tool(ui, Icon::Copy, "Copy as text", has_some) {
            self.copy(ui.ctx());
        }
        if tool(ui, Icon::ClipboardPaste, &paste, true) {
            self.ask_for_paste(ui.ctx());
        }
        if tool(ui, Icon::CopyPlus, "Duplicate", has_modifiers) {
            self.duplicate(pass);
        }
        if tool(ui, Icon::Power, "Switch on or off", has_modifiers) {
            self.toggle_selected(pass);
        }
        if tool(ui, Icon::Trash2, "Delete", has_some) {
            self.delete(pass);
        }
        ui.spacing_mut().item_spacing.x = gap;
        from_right(ui, |ui| {
            let off = self.switched_off().count();
            let reset = ui.add_enabled_ui(off > 0, |ui| button(ui, Icon::RotateCcw, "Reset rules")).inner;
            let reset = reset.on_disabled_hover_text("Nothing is switched off");
            if reset.on_hover_text(format!("Switch on all that is switched off: {off}")).clicked() {
                self.reset(pass);
            }
            let count = format!("{} of {}", self.shown.len(), self.inventory.items.len());
            ui.add(Label::new(RichText::new(count).size(12.0).weak()).truncate());
        });
    }

    fn await_paste(&mut self, ui: &Ui, pass: &mut Pass) {
        let Some(left) = self.awaits_paste.checked_sub(1) else { return };
        let text = take_paste(ui).or((left == 0).then(String::new));
        self.awaits_paste = if text.is_some() { 0 } else { left };
        text.inspect(|text| self.paste(pass, text));
        ui.ctx().request_repaint();
    }
}

/// Takes pasted text out of the input.
pub fn take_paste(ui: &Ui) -> Option<String> {
    let event = ui.input_mut(|input| input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).next());
    if let Some(Event::Paste(text)) = event { Some(text) } else { None }
}
