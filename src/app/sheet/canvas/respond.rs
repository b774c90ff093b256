//! Puts a widget on each control, and gathers what the pointer and the keys ask of it.

use egui::{Event, EventFilter, Key, Modifiers, Response, Role, Sense, Shape, Ui, WidgetInfo};

use super::{Canvas, Pass, marks, scroll_to};
use crate::{
    app::sheet::{
        SheetMode,
        action::Action,
        bound, breakdown,
        cell::Cell,
        control::{Control, Entry, Look},
        lists::List,
        picker::Picker,
        rows::Move,
        typing::Exit,
    },
    app::widgets::held_keys,
    engine::{Edit, Place, Prop, State},
    formula::Value,
    layout,
};

impl Canvas {
    pub(super) fn respond(&mut self, ui: &mut Ui, pass: &mut Pass<'_>) {
        let is_pressed = |event: &Event| {
            matches!(event, Event::Key { pressed: true, .. } | Event::PointerButton { pressed: true, .. })
        };
        if ui.input(|input| input.events.iter().any(is_pressed)) {
            self.refusal = None;
        }
        let (scene, is_in_use) = (pass.scene, pass.view.mode == SheetMode::Use);
        let focus = ui.memory(|memory| memory.focused());
        let focused = scene.controls.iter().find(|control| Some(control.id) == focus);
        if let Some(control) = focused {
            self.take_focus(ui, pass, control);
            if is_in_use {
                self.keys(ui, pass, control);
            }
        } else if self.picker.is_none() {
            self.focused = None;
        }

        let (under_editors, mut wells) = (ui.painter().add(Shape::Noop), Vec::new());
        let outer = ui.clip_rect();
        for control in &scene.controls {
            let (frame, is_typed_in) = (&scene.screen.frame, self.drafts.contains_key(&control.id));
            let mut clip = pass.at.clip(frame, control.within);
            // An editor grows past the end of its box, which cannot be scrolled any further.
            if is_typed_in && frame.scrollers(control.within).all(|(_, scroll)| scroll.offset == scroll.most) {
                clip.max.y = f32::INFINITY;
            }
            ui.set_clip_rect(outer.intersect(clip));
            let response = match is_typed_in {
                true => self.editor(ui, pass, control),
                false => self.widget(ui, pass, control).inspect(|response| {
                    wells.extend(marks::well(ui, control, response, pass.at.rect(control.rect), pass.inks));
                }),
            };
            if let (true, Some(response), Some(place)) = (is_in_use, response, control.place)
                && response.secondary_clicked()
            {
                let pointer =
                    (response.interact_pointer_pos().unwrap_or(response.rect.min) - pass.at.origin) / pass.at.scale;
                let anchor = layout::Rect::new(pointer.x, pointer.y, 0.0, 0.0);
                self.picker = Picker::new(pass.state, pass.offered, List::Menu(place), control.clone(), anchor);
                pass.select = Some(place);
            }
        }
        ui.set_clip_rect(outer);
        ui.painter().set(under_editors, wells);
        // Tab moves the focus during the pass, so its new holder is seen to in the next.
        let now = ui.memory(|memory| memory.focused());
        if now != focus {
            ui.ctx().request_repaint();
        }
        // An editor's control may also have been folded away or scrolled out of a long list.
        if let Some((id, _)) = self.editing.filter(|(id, _)| now != Some(*id)) {
            pass.exits.push((id, Exit::Elsewhere));
        }
    }

    fn take_focus(&mut self, ui: &Ui, pass: &mut Pass<'_>, control: &Control) {
        if self.focused.replace(control.id) == Some(control.id) {
            return;
        }
        scroll_to(ui, self.scroll_into_box(ui, pass, control.within, control.rect));
        // In Configure a selection swaps the editors beside the sheet, which passing through should not.
        if pass.view.mode == SheetMode::Use {
            pass.select = control.place.or(pass.select);
        }
        if control.entry == Entry::Input || self.drafts.contains_key(&control.id) {
            self.open_editor(ui.ctx(), pass, control);
        }
    }

    fn keys(&mut self, ui: &Ui, pass: &mut Pass<'_>, control: &Control) {
        let Some(place) = control.place else { return };
        let is_typing = self.editing.is_some_and(|(id, _)| id == control.id);
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let mut actions = Vec::new();
        if pressed(Modifiers::SHIFT, Key::F10) {
            pass.exits.push((control.id, Exit::Elsewhere));
            actions.push(Action::Open(List::Menu(place)));
        }
        if pressed(Modifiers::SHIFT, Key::F2) {
            pass.exits.push((control.id, Exit::Elsewhere));
            actions.push(Action::Note(place));
        }
        for (way, row) in Move::ALL.into_iter().zip(place.row.into_iter().cycle()) {
            // On a Mac those keys select words.
            let is_taken = is_typing && cfg!(target_os = "macos") && matches!(way, Move::In | Move::Out);
            if !is_taken && pressed(Modifiers::ALT | Modifiers::SHIFT, way.key()) {
                actions.extend(way.of(pass.state, row).map(|(_, edit)| Action::Edit(edit)));
            }
        }
        if !is_typing {
            let held = held_keys(ui);
            actions
                .extend(bound::modified(pass.state, pass.offered, control, held).filter(|_| pressed(held, Key::Enter)));
            actions.extend(resting_keys(ui, pass.state, control, place));
            let starts_text = |event: &Event| match event {
                Event::Text(text) | Event::Paste(text) => !text.trim().is_empty(),
                Event::Key { key, pressed: true, .. } => *key == Key::Backspace,
                _ => false,
            };
            let takes_text =
                matches!(control.entry, Entry::Input | Entry::Pips) || self.drafts.contains_key(&control.id);
            // The editor opens at once, so that it is the one to get the letters.
            if takes_text && ui.input(|input| input.events.iter().any(starts_text)) {
                self.open_editor(ui.ctx(), pass, control);
            }
        }
        pass.actions.extend(actions.into_iter().map(|action| (control.clone(), action)));
    }

    fn editor(&mut self, ui: &mut Ui, pass: &mut Pass<'_>, control: &Control) -> Option<Response> {
        let draft = self.drafts.get_mut(&control.id)?;
        let (response, cursor, exit) = draft.show(ui, control, pass.at, pass.paper, pass.inks);
        if let Some(problem) = &draft.problem {
            problem.bubble(ui, control.id, response.rect, pass.inks);
        }
        // In a box that scrolls, the line that is being typed is kept in view.
        if response.changed() && control.within.is_some() {
            let (y, height) = ((cursor.top() - pass.at.origin.y) / pass.at.scale, cursor.height() / pass.at.scale);
            self.scroll_into_box(ui, pass, control.within, layout::Rect { y, height, ..control.rect });
        }
        // Text that was left here, or set by a screen reader, is being worked on again.
        if response.has_focus() || response.changed() {
            self.open_editor(ui.ctx(), pass, control);
            self.editing = Some((control.id, response.interact_rect));
        }
        if response.clicked() && !held_keys(ui).shift && modified_click(ui, pass, control) {
            pass.exits.push((control.id, Exit::Elsewhere));
        }
        pass.exits.extend(exit.map(|exit| (control.id, exit)));
        Some(response)
    }

    fn widget(&mut self, ui: &Ui, pass: &mut Pass<'_>, control: &Control) -> Option<Response> {
        let rect = pass.at.rect(control.rect);
        if control.name.is_empty() && !ui.is_rect_visible(rect) && !ui.is_being_dragged(control.id) {
            return None;
        }
        // An editor may have grown over its neighbours, which come later and would take its clicks.
        let is_covered = self.editing.is_some_and(|(_, editor)| {
            editor.intersects(rect) && (editor.contains(rect.center()) || ui.rect_contains_pointer(editor))
        });
        let mut sense = if is_covered { Sense::hover() } else { Sense::CLICK };
        sense.set(Sense::FOCUSABLE, control.is_tab_stop);
        sense.set(Sense::DRAG, control.drags.is_some());
        // Dots are small to aim at.
        let response = ui.interact(rect.expand(if rect.width() < 16.0 { 1.5 } else { 0.0 }), control.id, sense);
        response.widget_info(|| {
            let acts = matches!(control.role, Role::Button | Role::CheckBox | Role::RadioButton);
            let is_enabled = !acts || control.press.is_some() || pass.view.mode == SheetMode::Configure;
            let info = WidgetInfo::labeled(control.role, is_enabled, &control.name);
            WidgetInfo { current_text_value: control.value.clone(), selected: control.is_on, ..info }
        });
        if !is_covered {
            marks::control(ui, control, &response, rect, pass.inks);
        }
        if response.has_focus() {
            let keys = EventFilter { horizontal_arrows: control.entry == Entry::Pips, ..EventFilter::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(control.id, keys));
        }
        if self.picker.is_none() && self.note.is_none() && self.refusal.is_none() {
            breakdown::offer(&response, pass.state, pass.offered, control, response.has_focus());
        }
        if let Some(row) = control.drags {
            self.follow_drag(ui, pass, control, row, &response);
        }
        if response.clicked() && !modified_click(ui, pass, control) {
            self.click(pass, control, &response);
        }
        Some(response)
    }

    fn click(&mut self, pass: &mut Pass<'_>, control: &Control, response: &Response) {
        if !matches!(control.press, Some(Action::Remove(_))) {
            pass.select = control.place.or(pass.select);
        }
        if control.is_tab_stop {
            response.request_focus();
            self.focused = Some(control.id);
        }
        let overrides = response.double_clicked() && control.entry == Entry::Override;
        let action = control.press.clone().or(overrides.then_some(Action::Type));
        pass.actions.extend(action.map(|action| (control.clone(), action)));
    }
}

/// True if the keys held with a click make it something else, which is then asked for.
fn modified_click(ui: &Ui, pass: &mut Pass<'_>, control: &Control) -> bool {
    let held = if pass.view.mode == SheetMode::Use { held_keys(ui) } else { Modifiers::NONE };
    let Some(action) = bound::modified(pass.state, pass.offered, control, held) else { return false };
    pass.select = control.place.or(pass.select);
    // Enter has been seen to already, and may count as a click as well.
    if !pass.actions.iter().any(|(from, _)| from.id == control.id) {
        pass.actions.push((control.clone(), action));
    }
    true
}

/// The keys of a control that has the focus and no open editor.
fn resting_keys(ui: &Ui, state: &State, control: &Control, place: Place) -> Option<Action> {
    let pressed = |key| ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key));
    let cell = Cell::new(state, place);
    let is_clearable = (cell.is_input() || cell.may_override()) && control.value.is_some() && control.look != Look::Die;
    match control.entry {
        Entry::Pips if pressed(Key::ArrowLeft) => Some(Action::Step(place, -1)),
        Entry::Pips if pressed(Key::ArrowRight) => Some(Action::Step(place, 1)),
        Entry::Pips if pressed(Key::Enter) => Some(Action::Type),
        Entry::Input if control.prop() == Prop::Max && pressed(Key::F2) => Some(Action::TypeMax),
        Entry::Input | Entry::Pips | Entry::Override if pressed(Key::F2) => Some(Action::Type),
        _ if is_clearable && pressed(Key::Delete) => {
            Some(Action::Edit(Edit::Set { place, prop: control.prop(), value: Value::Blank }))
        }
        _ => None,
    }
}
