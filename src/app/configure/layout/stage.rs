//! The editor's pass over the sheet: what the pointer does there, and what is marked.

use egui::{
    CursorIcon, DragAndDrop, Key, Modifiers, PointerButton, Popup, Pos2, Response, Role, Sense, Ui, WidgetInfo,
};

use super::{
    LayoutEditor,
    drag::{Hand, Hold},
    map::{self, Map},
    marks::Marks,
    snap,
    tree::parent,
};
use crate::{
    app::{configure::palette::FieldDrag, sheet::Stage, widgets::held_keys},
    engine::State,
};

/// How near the edge of the view a drag scrolls it.
const EDGE: f32 = 20.0;

impl LayoutEditor {
    /// It comes before the sheet's own handles, which take clicks and leave drags to it.
    pub fn stage(&mut self, ui: &mut Ui, state: &State, stage: &Stage) {
        self.refresh(state);
        let Stage { frame, to_screen, ink, guide, paper, .. } = *stage;
        let surface = ui.interact(stage.desk, ui.make_persistent_id("layout"), Sense::click_and_drag());
        surface.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Layout canvas"));
        let painter = ui.painter().clone();
        let marks = Marks { painter: &painter, to_screen, ink, guide, paper };
        let pointer = ui.ctx().pointer_latest_pos().map(|at| to_screen.inverse() * at);
        let over = pointer.filter(|_| surface.contains_pointer());

        // A menu's own keys, and the Escape that closes it, are not meant for the sheet.
        let had_keys = self.has_keys && self.menu_at.is_none() && !Popup::is_any_open(ui.ctx());
        let is_focused = surface.has_focus() || stage.has_focus;
        if ui.input(|input| input.pointer.any_pressed()) {
            self.has_keys = over.is_some();
        } else if ui.memory(|memory| memory.focused().is_some()) {
            self.has_keys = is_focused;
        }
        let is_free =
            is_focused || ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        if let Some(tool) = std::mem::replace(&mut self.due, self.asked.take()) {
            self.has_keys = true;
            surface.request_focus();
            self.run(ui.ctx(), state, frame, tool);
        } else if had_keys && is_free && self.drag.is_none() {
            if ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::F10)) {
                let picked = Map { frame, tree: &self.tree }.bounds(&self.picked);
                self.menu_at = Some(ui.clip_rect().clamp(picked.map_or(Pos2::ZERO, |rect| to_screen * rect.center())));
            }
            self.keys(ui, state, frame);
        }
        if self.due.is_some() {
            ui.ctx().request_repaint();
        }

        self.mark(ui, state, Map { frame, tree: &self.tree }, &marks, over);
        over.into_iter().for_each(|at| self.click(ui, stage, &surface, at));
        if surface.drag_started_by(PointerButton::Primary)
            && let Some(start) = ui.input(|input| input.pointer.press_origin())
        {
            surface.request_focus();
            self.begin(frame, to_screen.inverse() * start, to_screen.scaling);
        }
        let hand = |at, is_letting_go| Hand { at, held: held_keys(ui), is_letting_go, marks: &marks };
        if let Some((drag, at)) = self.drag.clone().zip(pointer) {
            let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
            if !is_cancelled {
                self.follow(state, frame, drag, hand(at, surface.drag_stopped()));
                scroll_at_edge(ui, to_screen * at);
            }
            if is_cancelled || !surface.dragged() {
                (self.drag, self.has_new_pick) = (None, true);
            }
        } else if let Some((field, at)) = DragAndDrop::payload::<FieldDrag>(ui.ctx()).zip(over) {
            let is_letting_go = ui.input(|input| input.pointer.any_released());
            self.take_field(state, frame, *field, hand(at, is_letting_go));
            scroll_at_edge(ui, to_screen * at);
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.was_typing = ui.ctx().text_edit_focused();
        }
        self.menu(ui);
        if self.steps.is_empty() && std::mem::take(&mut self.wants_reveal) {
            let picked = Map { frame, tree: &self.tree }.bounds(&self.picked).map(|rect| to_screen * rect);
            if let Some(rect) = picked.filter(|rect| !ui.clip_rect().shrink(EDGE).intersects(*rect)) {
                ui.scroll_to_rect(rect.expand(EDGE), None);
            }
        }
    }

    fn click(&mut self, ui: &Ui, stage: &Stage, surface: &Response, at: Pos2) {
        let (is_main, is_menu) = ui.input(|input| (input.pointer.primary_clicked(), input.pointer.secondary_clicked()));
        if !(is_main || is_menu) {
            return;
        }
        let map = Map { frame: stage.frame, tree: &self.tree };
        let (hit, held) = (map.hit(at, &[]).cloned(), held_keys(ui));
        // A formula may be waiting for the field's name. If not, the field's own handle selects it.
        let is_field = hit.as_ref().and_then(|path| self.tree.get(path)).is_some_and(|item| item.field.is_some());
        if self.was_typing && is_field && is_main && held.is_none() {
            return;
        }
        let mut picked = self.picked.clone();
        match hit {
            Some(hit)
                if is_menu && picked.iter().any(|path| hit == *path || hit.starts_with(path) && !map.is_page(path)) => {
            }
            Some(hit) if held.shift || held.command => match picked.iter().position(|path| *path == hit) {
                Some(index) => drop(picked.remove(index)),
                None => {
                    picked.retain(|path| !hit.starts_with(path) && !path.starts_with(&hit));
                    picked.push(hit);
                }
            },
            hit => picked = Vec::from_iter(hit),
        }
        self.pick(picked);
        surface.request_focus();
        if is_menu {
            self.menu_at = Some(stage.to_screen * at);
        }
    }

    fn mark(&self, ui: &Ui, state: &State, map: Map, marks: &Marks, pointer: Option<Pos2>) {
        for area in &map.frame.areas {
            marks.dashed(map::usable(area), 0.25);
            for axis in 0..2 {
                for guide in snap::guides(map, area, axis) {
                    marks.line(map::rect(area.rect), axis, guide + map::corner(area)[axis]);
                }
            }
            if map.tree.get(&area.path).is_some_and(|group| group.children.is_empty()) {
                marks.advice(map::rect(area.rect), "Drag fields here from the outline or the palette");
            }
        }
        if let Some(around) = self.picked.last().and_then(|path| map.rect(&parent(path))) {
            marks.dashed(around.expand(3.0), 0.6);
        }
        self.picked.iter().filter_map(|path| map.rect(path)).for_each(|rect| marks.picked(rect));
        if self.drag.is_some() || DragAndDrop::has_any_payload(ui.ctx()) {
            return;
        }
        self.grips(map).into_iter().for_each(|(_, at)| marks.grip(at));
        let Some(pointer) = pointer else { return };
        match self.handle_at(map, pointer, marks.to_screen.scaling) {
            Some(Hold::Grip(grip)) if grip.x * grip.y > 0.0 => ui.set_cursor_icon(CursorIcon::ResizeNwSe),
            Some(Hold::Grip(grip)) if grip.x * grip.y < 0.0 => ui.set_cursor_icon(CursorIcon::ResizeNeSw),
            Some(Hold::Grip(grip)) if grip.x == 0.0 => ui.set_cursor_icon(CursorIcon::ResizeVertical),
            Some(Hold::Guide(_, 1, _)) => ui.set_cursor_icon(CursorIcon::ResizeVertical),
            Some(_) => ui.set_cursor_icon(CursorIcon::ResizeHorizontal),
            None => {
                // A field is outlined by its own handle.
                let hit = map.hit(pointer, &[]).filter(|path| !map.is_page(path) && !self.picked.contains(path));
                let item = hit.and_then(|path| map.tree.get(path)).filter(|item| item.field.is_none());
                if let Some((item, rect)) = item.and_then(|item| Some((item, map.rect_of(item)?))) {
                    marks.dashed(rect.expand(1.5), 0.9);
                    marks.caption(rect, &item.name(state.program()));
                }
            }
        }
    }
}

fn scroll_at_edge(ui: &Ui, pointer: Pos2) {
    let beyond = ui.clip_rect().shrink(EDGE).clamp(pointer) - pointer;
    if beyond != egui::Vec2::ZERO {
        let speed = beyond.clamp(egui::Vec2::splat(-EDGE), egui::Vec2::splat(EDGE));
        ui.scroll_with_delta_animation(speed, egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
}
