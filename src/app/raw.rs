//! The raw view: a sheet's structure as a plain tree, with ids, kinds, formulas and values.

use std::sync::Arc;

use egui::{
    Align2, Color32, EventFilter, FontId, Frame, Key, Modifiers, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use rustc_hash::FxHashSet;

use super::{
    configure::kind_of,
    reading,
    selection::Bookmark,
    theme::{Icon, icon_font, strong_font, tokens},
    widgets::{empty, in_display_order, paint_focus, paint_state},
};
use crate::{
    engine::{Place, Program, Prop, State},
    formula::{Outcome, RowId},
    model::FieldKind,
};

const LINE: f32 = 24.0;
/// Each with the share of the width at which it starts.
const COLUMNS: [(&str, f32); 5] = [("Field", 0.0), ("Id", 0.28), ("Kind", 0.45), ("Value", 0.57), ("Formula", 0.72)];

#[derive(Default)]
pub struct RawView {
    pub is_shown: bool,
    /// Containers and lists start open, and rows closed; these are the other way round.
    turned: FxHashSet<Bookmark>,
    /// Depth first, closed branches too.
    nodes: Vec<Node>,
    /// The nodes that are in no closed branch.
    lines: Vec<usize>,
    /// The program and revision that the nodes are of.
    made_for: Option<(Arc<Program>, u64)>,
    /// The selection that was last brought into view.
    revealed: Option<Bookmark>,
}

struct Node {
    place: Place,
    parent: Option<usize>,
    depth: usize,
    is_row: bool,
    is_branch: bool,
}

impl RawView {
    /// Returns what is to be selected.
    pub fn show(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>) -> Option<Place> {
        self.follow(state);
        let frame = Frame::new().fill(tokens(ui).raised).inner_margin(6);
        frame.show(ui, |ui| self.tree(ui, state, selected)).inner
    }

    fn follow(&mut self, state: &State) {
        let (program, revision) = (state.program(), state.revision());
        if !self.made_for.as_ref().is_some_and(|(own, at)| Arc::ptr_eq(own, program) && *at == revision) {
            (self.made_for, self.nodes) = (Some((program.clone(), revision)), nodes(state));
            self.list_lines(state);
        }
    }

    fn is_open(&self, state: &State, node: usize) -> bool {
        let node = &self.nodes[node];
        node.is_branch && node.is_row == self.turned.contains(&Bookmark::new(state, node.place))
    }

    fn turn(&mut self, state: &State, node: usize) {
        let branch = Bookmark::new(state, self.nodes[node].place);
        if !self.turned.remove(&branch) {
            self.turned.insert(branch);
        }
        self.list_lines(state);
    }

    fn list_lines(&mut self, state: &State) {
        let mut shows_children = vec![false; self.nodes.len()];
        self.lines.clear();
        for index in 0..self.nodes.len() {
            if self.nodes[index].parent.is_none_or(|parent| shows_children[parent]) {
                shows_children[index] = self.is_open(state, index);
                self.lines.push(index);
            }
        }
    }

    fn tree(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>) -> Option<Place> {
        ui.take_available_space();
        if self.nodes.is_empty() {
            empty(ui, Icon::ListTree, "No fields", "Add some to the template's `structure.json`.");
            return None;
        }
        // The whole tree is one stop for Tab, and the arrows move within it.
        let tree = ui.interact(ui.max_rect(), ui.make_persistent_id("raw"), Sense::focusable_noninteractive());
        tree.widget_info(|| WidgetInfo::labeled(Role::Tree, true, "Raw structure"));
        let current = self.nodes.iter().position(|node| Some(node.place) == selected);
        let mut chosen = None;
        if tree.has_focus() {
            let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(tree.id, filter));
            chosen = self.take_keys(ui, state, current);
        }
        let bookmark = selected.map(|place| Bookmark::new(state, place));
        let is_news = std::mem::replace(&mut self.revealed, bookmark) != self.revealed;
        let to_reveal = current.filter(|_| is_news);
        let mut above = to_reveal;
        while let Some(parent) = above.and_then(|node| self.nodes[node].parent) {
            if !self.is_open(state, parent) {
                self.turn(state, parent);
            }
            above = Some(parent);
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        header(ui);
        let mut to_turn = None;
        ScrollArea::vertical().id_salt("raw").auto_shrink(false).show_rows(ui, LINE, self.lines.len(), |ui, shown| {
            if let Some(line) = to_reveal.and_then(|node| self.lines.binary_search(&node).ok()) {
                let top = ui.cursor().min + vec2(0.0, (line as f32 - shown.start as f32) * LINE);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, LINE)), None);
            }
            for &node in &self.lines[shown] {
                let (is_clicked, is_turned) = self.line(ui, state, node, current == Some(node));
                (chosen, to_turn) = (chosen.or(is_clicked.then_some(node)), to_turn.or(is_turned.then_some(node)));
            }
        });
        if let Some(node) = to_turn {
            self.turn(state, node);
        }
        if chosen.is_some() && !tree.has_focus() {
            tree.request_focus();
        }
        if current.is_none() {
            paint_focus(ui, &tree);
        }
        chosen.map(|node| self.nodes[node].place)
    }

    /// Returns the node that the keys move to.
    fn take_keys(&mut self, ui: &Ui, state: &State, current: Option<usize>) -> Option<usize> {
        use Key::*;
        let keys = [ArrowUp, ArrowDown, ArrowLeft, ArrowRight, PageUp, PageDown, Home, End];
        let key = keys.into_iter().find(|&key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)))?;
        let Some(node) = current else { return self.lines.first().copied() };
        let (line, page) = (self.lines.partition_point(|&own| own < node), (ui.available_height() / LINE) as usize);
        let line = match key {
            ArrowLeft | ArrowRight if self.nodes[node].is_branch && self.is_open(state, node) == (key == ArrowLeft) => {
                self.turn(state, node);
                return None;
            }
            ArrowLeft => return self.nodes[node].parent,
            ArrowUp => line.saturating_sub(1),
            PageUp => line.saturating_sub(page),
            PageDown => line + page,
            Home => 0,
            End => self.lines.len(),
            _ => line + 1,
        };
        self.lines.get(line).or(self.lines.last()).copied()
    }

    /// Whether it was clicked, and whether it is to be opened or closed.
    fn line(&self, ui: &mut Ui, state: &State, index: usize, is_selected: bool) -> (bool, bool) {
        let (tokens, node) = (tokens(ui), &self.nodes[index]);
        let (place, field) = (node.place, &state.program()[node.place.field]);
        let (id, (icon, kind)) = match place.row.filter(|_| node.is_row) {
            Some(row) => (state.row(row).id, (Icon::Minus, "row")),
            None => (&*field.id, kind_of(field)),
        };
        let is_column = field.list.is_some() && place.row.is_none();
        let (label, path, value) = match is_column {
            true => {
                (field.label.to_string(), state.program().formula_path(place.field, Prop::Value), Ok(String::new()))
            }
            false => (state.label(place), state.path(place, Prop::Value), value(state, node)),
        };
        let formulas = if node.is_row { Vec::new() } else { formulas(state, place) };
        let is_hidden = !is_column && !state.is_visible(place);
        let ink = if is_hidden || !(is_column || state.is_active(place)) { tokens.text_faint } else { tokens.text };
        let (value, value_ink) =
            value.map_or_else(|fault| (format!("error: {}", fault.message()), tokens.error), |text| (text, ink));

        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LINE));
        let response = ui.interact(rect, ui.make_persistent_id(&path), Sense::CLICK);
        let shown = if value.is_empty() { String::new() } else { format!(" = {value}") };
        let summary = [vec![format!("{path} ({kind}){shown}")], formulas.clone()].concat();
        response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, summary.join("; ")));
        paint_state(ui, &response, is_selected);

        let indent = (14.0 * node.depth as f32).min(rect.width() * 0.12);
        let arrow = Rect::from_min_size(rect.min + vec2(indent, 0.0), vec2(20.0, LINE));
        let mut is_turned = response.double_clicked() && node.is_branch;
        if node.is_branch {
            let (icon, verb) = if self.is_open(state, index) {
                (Icon::ChevronDown, "Collapse")
            } else {
                (Icon::ChevronRight, "Expand")
            };
            let button = ui.interact(arrow, response.id.with("arrow"), Sense::CLICK);
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {path}")));
            ui.painter().text(
                arrow.center(),
                Align2::CENTER_CENTER,
                icon.unicode(),
                icon_font(13.0),
                tokens.text_faint,
            );
            is_turned |= button.clicked();
        }
        let icon = if is_hidden { Icon::EyeOff } else { icon };
        ui.painter().text(
            arrow.right_center(),
            Align2::LEFT_CENTER,
            icon.unicode(),
            icon_font(13.0),
            tokens.text_faint,
        );
        let (plain, code) = (FontId::proportional(12.5), FontId::monospace(11.0));
        cell(ui, rect, 0, indent + 33.0, &label, if node.is_branch { strong_font(12.5) } else { plain }, ink);
        cell(ui, rect, 1, 0.0, id, code.clone(), tokens.text_soft);
        cell(ui, rect, 2, 0.0, kind, FontId::proportional(12.0), tokens.text_faint);
        cell(ui, rect, 3, 0.0, &value, strong_font(12.5), value_ink);
        cell(ui, rect, 4, 0.0, &formulas.join("; "), code, tokens.text_soft);
        (response.on_hover_text(format!("{label}\n{}", summary.join("\n"))).clicked(), is_turned)
    }
}

fn nodes(state: &State) -> Vec<Node> {
    let (program, mut nodes) = (state.program(), Vec::<Node>::new());
    let mut waiting: Vec<(Place, Option<usize>)> =
        program.roots.iter().rev().map(|&root| (root.into(), None)).collect();
    while let Some((place, parent)) = waiting.pop() {
        let field = &program[place.field];
        let rows_in = |row: Option<RowId>| {
            let rows = row.map_or_else(|| state.rows(place.field), |row| state.row(row).children.to_vec());
            let rows = rows.into_iter().filter(move |&own| state.row(own).parent == row && state.is_present(own));
            rows.map(|row| Place::in_row(place.field, row))
        };
        let beside = |&field| Place { field, ..place };
        let children: Vec<_> = match (field.kind, place.row) {
            (FieldKind::List, Some(row)) => {
                let columns = program.columns(place.field);
                let is_outermost =
                    |&&column: &&_| program[column].parent.is_none_or(|parent| !columns.contains(&parent));
                columns.iter().filter(is_outermost).map(beside).chain(rows_in(Some(row))).collect()
            }
            // A list without rows shows its bare columns.
            (FieldKind::List, None) if !state.rows(place.field).is_empty() => rows_in(None).collect(),
            _ => field.children.iter().map(beside).collect(),
        };
        waiting.extend(children.iter().rev().map(|&child| (child, Some(nodes.len()))));
        let depth = parent.map_or(0, |parent| nodes[parent].depth + 1);
        let is_row = field.kind == FieldKind::List && place.row.is_some();
        nodes.push(Node { place, parent, depth, is_row, is_branch: !children.is_empty() });
    }
    nodes
}

fn value(state: &State, node: &Node) -> Outcome<String> {
    match state.program()[node.place.field].kind {
        FieldKind::List if !node.is_row => Ok(match state.rows(node.place.field).len() {
            1 => "1 row".to_owned(),
            count => format!("{count} rows"),
        }),
        kind if !kind.has_value() => Ok(String::new()),
        _ => {
            reading::text(state, node.place).map(|text| if state.is_overridden(node.place) { text + "*" } else { text })
        }
    }
}

/// That of the value first, then those of properties by name. An alias has the path that it stands for.
pub fn formulas(state: &State, place: Place) -> Vec<String> {
    let program = state.program();
    let aliased = program[place.field].stands_for().map(|field| program.formula_path(field, Prop::Value));
    let written = program.properties().filter_map(|(name, prop)| {
        let formula = program.formula(place.field, prop)?.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(if prop == Prop::Value { formula } else { format!("{name}: {formula}") })
    });
    aliased.into_iter().chain(written).collect()
}

fn header(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), LINE + 2.0), Sense::hover());
    for (column, (name, _)) in COLUMNS.into_iter().enumerate() {
        cell(ui, rect, column, 0.0, &name.to_uppercase(), strong_font(10.5), tokens(ui).text_faint);
    }
    ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(1.0, tokens(ui).border));
}

fn cell(ui: &Ui, line: Rect, column: usize, indent: f32, text: &str, font: FontId, color: Color32) {
    let edge = |column: usize| line.width() * COLUMNS.get(column).map_or(1.0, |(_, share)| *share);
    let left = edge(column) + indent + 6.0;
    let mut job = LayoutJob::simple_singleline(in_display_order(text), font, color);
    job.wrap = TextWrapping::truncate_at_width(edge(column + 1) - left - 4.0);
    let text = ui.painter().layout_job(job);
    ui.painter().galley(line.left_center() + vec2(left, -text.size().y / 2.0), text, color);
}
