//! Every field of the structure, hidden ones and columns too, as a tree that can be searched and rearranged.

use egui::{
    Align2, DragAndDrop, EventFilter, FontId, Frame, Key, Margin, Modifiers, Panel, Rect, Response, Role, ScrollArea,
    Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use rustc_hash::FxHashSet;

use super::{
    field::Deed,
    kind_of,
    palette::{FieldDrag, palette},
};
use crate::{
    app::{
        tab::Request,
        theme::{Icon, RADIUS, icon_font, strong_font, tokens},
        widgets::{empty, left_by, paint_state, search_box, twisty},
    },
    document::restructure::{Nudge, Position},
    engine::{FieldId, Program, Prop, State},
    formula::fold,
    model::FieldKind,
};

const LINE: f32 = 24.0;

#[derive(Default)]
pub struct Outline {
    search: String,
    /// The paths of the open containers and lists.
    open: FxHashSet<String>,
    /// The path of the selection that was last brought into view.
    revealed: Option<String>,
    pub wants_focus: bool,
    /// The keyboard is to go to the selected line, which has just changed or moved.
    follows_selection: bool,
    is_palette_folded: bool,
}

fn path(program: &Program, field: FieldId) -> String {
    program.formula_path(field, Prop::Value)
}

impl Outline {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        selected: Option<FieldId>,
        requests: &mut Vec<Request>,
    ) -> Option<Deed> {
        let frame = Frame::new().inner_margin(Margin::symmetric(6, 6));
        let added = Panel::bottom("palette").frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                self.is_palette_folded ^= twisty(ui, !self.is_palette_folded, "the palette").clicked();
                ui.label(
                    egui::RichText::new("Click or drag to add").font(strong_font(12.0)).color(tokens(ui).text_soft),
                );
            });
            (!self.is_palette_folded).then(|| palette(ui, "New")).flatten()
        });
        let added =
            added.inner.map(|preset| Deed::Add(preset, Position::for_new(state.program(), selected, preset.kind)));
        self.tree(ui, state, selected, requests).or(added)
    }

    fn tree(
        &mut self,
        ui: &mut Ui,
        state: &State,
        selected: Option<FieldId>,
        requests: &mut Vec<Request>,
    ) -> Option<Deed> {
        let program = state.program();
        let edit = search_box(ui, &mut self.search).hint_text("Find a field").desired_width(f32::INFINITY);
        let search =
            Frame::new().inner_margin(Margin { left: 8, right: 8, top: 8, bottom: 2 }).show(ui, |ui| ui.add(edit));
        let search = search.inner.accessible_name("Search the fields");
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
        }

        let is_new =
            |&field: &FieldId| self.revealed.replace(path(program, field)) != self.revealed || self.follows_selection;
        let to_reveal = selected.into_iter().find(is_new);
        let above = |&field: &FieldId| program[field].parent.or(program[field].list);
        self.open.extend(std::iter::successors(to_reveal, above).skip(1).map(|field| path(program, field)));
        let lines = self.lines(program);
        if left_by(ui, &search, Key::Enter) {
            requests.extend(lines.first().map(|&(field, _)| Request::Select(field.into())));
        }
        match (lines.is_empty(), program.roots.is_empty()) {
            (_, true) => empty(ui, Icon::Plus, "No fields yet", "Pick a kind below."),
            (true, _) => empty(ui, Icon::Search, "No such field", "Labels, ids and @tags are searched."),
            _ => {}
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let (mut deed, whole) = (None, ui.available_rect_before_wrap());
        let area = ScrollArea::vertical().auto_shrink(false).content_margin(Margin::symmetric(6, 2));
        area.show_rows(ui, LINE, lines.len(), |ui, shown| {
            if let Some(index) = lines.iter().position(|(field, _)| Some(*field) == to_reveal) {
                let top = ui.cursor().min + vec2(0.0, (index as f32 - shown.start as f32) * LINE);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, LINE)), None);
            }
            for index in shown {
                let (field, depth) = lines[index];
                let response = self.line(ui, state, field, depth, selected == Some(field));
                if response.clicked() {
                    requests.push(Request::Select(field.into()));
                    response.request_focus();
                }
                if selected == Some(field) && std::mem::take(&mut self.follows_selection) {
                    response.request_focus();
                    ui.ctx().request_repaint();
                }
                if response.has_focus() {
                    deed = deed.take().or(self.keys(&response, state, &lines, index, requests));
                }
                response.dnd_set_drag_payload(FieldDrag::Existing(field));
                let is_open = lines.get(index + 1).is_some_and(|(_, next)| *next > depth);
                deed = deed.take().or(drop_on_line(ui, program, field, response.rect, is_open));
            }
            let below = Rect::from_min_max(ui.cursor().min, whole.max);
            deed = deed.take().or(take_drop(ui, program, below, |_| Some((Position::last(), gap(below, below.top())))));
            scroll_while_dragging(ui, whole);
        });
        deed
    }

    /// Arrows go through the tree, and with Alt they move the field.
    fn keys(
        &mut self,
        line: &Response,
        state: &State,
        lines: &[(FieldId, usize)],
        index: usize,
        requests: &mut Vec<Request>,
    ) -> Option<Deed> {
        let (program, field) = (state.program(), lines[index].0);
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        line.ctx.memory_mut(|memory| memory.set_focus_lock_filter(line.id, arrows));
        let pressed = |modifiers, key| line.ctx.input_mut(|input| input.consume_key(modifiers, key));
        let nudges = [
            (Key::ArrowUp, Nudge::Up),
            (Key::ArrowDown, Nudge::Down),
            (Key::ArrowRight, Nudge::In),
            (Key::ArrowLeft, Nudge::Out),
        ];
        if let Some((_, nudge)) = nudges.into_iter().find(|(key, _)| pressed(Modifiers::ALT, *key)) {
            self.follows_selection = true;
            requests.push(Request::Select(field.into()));
            return Deed::nudge(state, field, nudge);
        }
        let next = match nudges.into_iter().find(|(key, _)| pressed(Modifiers::NONE, *key)).map(|(_, way)| way) {
            Some(Nudge::Up) => index.checked_sub(1).map(|above| lines[above].0),
            Some(Nudge::Down) => lines.get(index + 1).map(|(below, _)| *below),
            Some(Nudge::In) => self.open.insert(path(program, field)).then_some(field),
            Some(Nudge::Out) if self.open.remove(&path(program, field)) && !program[field].children.is_empty() => {
                Some(field)
            }
            Some(Nudge::Out) => program[field].parent.or(program[field].list),
            None if pressed(Modifiers::NONE, Key::Delete) => return Some(Deed::Delete(field)),
            None if pressed(Modifiers::COMMAND, Key::D) => return Some(Deed::Duplicate(field)),
            None => None,
        };
        self.follows_selection |= next.is_some();
        requests.extend(next.map(|field| Request::Select(field.into())));
        None
    }

    /// Each with its depth. A search gives a flat list, an exact match first.
    fn lines(&self, program: &Program) -> Vec<(FieldId, usize)> {
        let wanted = fold(self.search.trim());
        if wanted.is_empty() {
            let (mut lines, mut waiting) =
                (Vec::new(), Vec::from_iter(program.roots.iter().rev().map(|&root| (root, 0))));
            while let Some((field, depth)) = waiting.pop() {
                lines.push((field, depth));
                if !program[field].children.is_empty() && self.open.contains(&path(program, field)) {
                    waiting.extend(program[field].children.iter().rev().map(|&child| (child, depth + 1)));
                }
            }
            return lines;
        }
        let names = |field: FieldId| {
            let tags = program[field].tags.iter().map(|tag| format!("@{tag}"));
            [path(program, field), program[field].label.to_string()]
                .into_iter()
                .chain(tags)
                .map(|name| fold(&name).into_owned())
        };
        let mut found: Vec<_> =
            program.ids().filter(|&field| names(field).any(|name| name.contains(&*wanted))).collect();
        found.sort_by_cached_key(|&field| !names(field).any(|name| name == wanted));
        found.into_iter().map(|field| (field, 0)).collect()
    }

    fn line(&mut self, ui: &mut Ui, state: &State, id: FieldId, depth: usize, selected: bool) -> Response {
        let (tokens, field, path) = (tokens(ui), &state.program()[id], path(state.program(), id));
        let is_tree = self.search.trim().is_empty();
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LINE));
        let response = ui.interact(rect, ui.make_persistent_id(&path), Sense::click_and_drag());
        response
            .widget_info(|| WidgetInfo::selected(Role::TreeItem, true, selected, format!("{} ({path})", field.label)));
        paint_state(ui, &response, selected);

        let mut left = rect.left_center() + vec2(12.0 * depth as f32, 0.0);
        if is_tree && !field.children.is_empty() {
            let (open, at) = (self.open.contains(&path), Align2::LEFT_CENTER.anchor_size(left, vec2(20.0, 20.0)));
            let mut ui = ui.new_child(UiBuilder::new().scope_id(response.id.with("twisty")).max_rect(at));
            if (twisty(&mut ui, open, &field.label).clicked() || (response.clicked() && !open))
                && !self.open.remove(&path)
            {
                self.open.insert(path.clone());
            }
        }
        left.x += if is_tree { 20.0 } else { 6.0 };
        let is_hidden = field.list.is_none() && !state.is_visible(id);
        let (icon, color) = if is_hidden { (Icon::EyeOff, tokens.text_faint) } else { (kind_of(field).0, tokens.text) };
        let tint = if selected { tokens.accent } else { tokens.text_faint };
        ui.painter().text(left, Align2::LEFT_CENTER, icon.unicode(), icon_font(13.0), tint);
        let mut job = LayoutJob::simple_singleline(field.label.to_string(), FontId::proportional(12.5), color);
        if !is_tree {
            job.append(&path, 6.0, egui::TextFormat::simple(FontId::monospace(10.5), tokens.text_faint));
        }
        job.wrap = TextWrapping::truncate_at_width(rect.right() - left.x - 22.0);
        let text = ui.painter().layout_job(job);
        ui.painter().galley(left + vec2(19.0, -text.size().y / 2.0), text, color);
        response.on_hover_text(format!("{} · {path}", field.label))
    }
}

/// The line that marks a gap between fields.
fn gap(across: Rect, y: f32) -> Rect {
    Rect::from_x_y_ranges(across.x_range(), y..=y)
}

/// The top of a line is before its field and the bottom after it; the middle of a container or list is inside it.
fn drop_on_line(ui: &Ui, program: &Program, field: FieldId, line: Rect, is_open: bool) -> Option<Deed> {
    take_drop(ui, program, line, |y| {
        let share = (y - line.top()) / line.height();
        match Position::inside(program, field) {
            Some(inside) if share > 0.25 && (share < 0.75 || is_open) => Some((inside, line)),
            _ if share < 0.5 => Some((Position::before(program, field)?, gap(line, line.top()))),
            _ => Some((Position::after(program, field)?, gap(line, line.bottom()))),
        }
    })
}

/// Marks where what is dragged over `area` would go, if it can. `aim` finds that from the pointer's height.
fn take_drop(
    ui: &Ui,
    program: &Program,
    area: Rect,
    aim: impl FnOnce(f32) -> Option<(Position, Rect)>,
) -> Option<Deed> {
    let drag = DragAndDrop::payload::<FieldDrag>(ui.ctx()).filter(|_| ui.rect_contains_pointer(area))?;
    let (position, mark) = aim(ui.ctx().pointer_latest_pos()?.y)?;
    let deed = match *drag {
        FieldDrag::New(preset) if preset.kind == FieldKind::List && position.list.is_some() => return None,
        FieldDrag::New(preset) => Deed::Add(preset, position),
        FieldDrag::Existing(field) => position.moving(program, field).map(|_| Deed::Move(field, position))?,
    };
    ui.painter().rect_stroke(mark, RADIUS, Stroke::new(1.5, tokens(ui).accent), StrokeKind::Middle);
    ui.input(|input| input.pointer.any_released()).then(|| {
        DragAndDrop::clear_payload(ui.ctx());
        deed
    })
}

/// Near the top or the bottom, so that a field can be taken any distance.
fn scroll_while_dragging(ui: &Ui, whole: Rect) {
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| DragAndDrop::has_payload_of_type::<FieldDrag>(ui.ctx()));
    let Some(y) = pointer.filter(|&pointer| whole.contains(pointer)).map(|pointer| pointer.y) else { return };
    let speed = (whole.top() + LINE - y).max(0.0) + (whole.bottom() - LINE - y).min(0.0);
    if speed != 0.0 {
        ui.scroll_with_delta_animation(vec2(0.0, speed / 2.0), egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
}
