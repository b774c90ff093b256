//! Every field of the structure, hidden ones and columns too, as a tree that can be searched.

use egui::{
    Align2, FontId, Frame, Key, Margin, Rect, Role, ScrollArea, Sense, TextEdit, Ui, UiBuilder, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use rustc_hash::FxHashSet;

use super::kind_of;
use crate::{
    app::{
        tab::Request,
        theme::{self, Icon, icon_font, tokens},
        widgets::{empty, paint_state, twisty},
    },
    engine::{FieldId, Place, Program, Prop, State},
    formula::fold,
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
}

fn path(program: &Program, field: FieldId) -> String {
    program.formula_path(field, Prop::Value)
}

impl Outline {
    pub fn show(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
        let (program, selected) = (state.program(), selected.map(|place| place.field));
        let edit = TextEdit::singleline(&mut self.search)
            .prefix(theme::icon(Icon::Search).size(13.0).color(tokens(ui).text_faint))
            .hint_text("Find a field")
            .desired_width(f32::INFINITY);
        let search =
            Frame::new().inner_margin(Margin { left: 8, right: 8, top: 8, bottom: 2 }).show(ui, |ui| ui.add(edit));
        let search = search.inner.accessible_name("Search the fields");
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
        }

        let to_reveal = selected.filter(|&field| self.revealed.replace(path(program, field)) != self.revealed);
        let above = |&field: &FieldId| program[field].parent.or(program[field].list);
        self.open.extend(std::iter::successors(to_reveal, above).skip(1).map(|field| path(program, field)));
        let lines = self.lines(program);
        if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            requests.extend(lines.first().map(|&(field, _)| Request::Select(field.into())));
        }
        if lines.is_empty() {
            return empty(ui, Icon::Search, "No such field", "Labels, ids and @tags are searched.");
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().auto_shrink(false).content_margin(Margin::symmetric(6, 0));
        area.show_rows(ui, LINE, lines.len(), |ui, shown| {
            if let Some(index) = lines.iter().position(|(field, _)| Some(*field) == to_reveal) {
                let top = ui.cursor().min + vec2(0.0, (index as f32 - shown.start as f32) * LINE);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, LINE)), None);
            }
            for &(field, depth) in &lines[shown] {
                if self.line(ui, state, field, depth, selected == Some(field)) {
                    requests.push(Request::Select(field.into()));
                }
            }
        });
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

    /// True when clicked.
    fn line(&mut self, ui: &mut Ui, state: &State, id: FieldId, depth: usize, selected: bool) -> bool {
        let (tokens, field, path) = (tokens(ui), &state.program()[id], path(state.program(), id));
        let is_tree = self.search.trim().is_empty();
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LINE));
        let response = ui.interact(rect, ui.make_persistent_id(&path), Sense::click());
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
        response.on_hover_text(format!("{} · {path}", field.label)).clicked()
    }
}
