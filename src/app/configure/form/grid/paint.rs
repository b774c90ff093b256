//! Drawing the visible cells of a grid.

use egui::{
    Align2, EventFilter, FontId, Frame, Margin, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, TextEdit, Ui,
    UiBuilder, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{Cells, Grid, Order};
use crate::{
    app::{
        theme::{Icon, ROW, icon_font, strong_font, tokens},
        widgets::icon_button,
    },
    model::first_words,
};

impl Grid {
    fn name(&self, cells: &impl Cells, row: usize, column: usize) -> String {
        let line = if row < cells.count() { cells.text(row, 0) } else { format!("New {}", cells.noun()) };
        format!("{line}: {}", cells.columns()[column].title)
    }

    /// Paints the visible cells, and returns what a click on one asks for.
    pub(super) fn paint(&self, ui: &mut Ui, lines: &Lines, cells: &impl Cells) -> Option<Order> {
        let (tokens, mut order) = (tokens(ui), None);
        for row in lines.visible.clone() {
            let (whole, is_blank) = (lines.line(row), row == cells.count());
            if row == self.row {
                ui.painter().rect_filled(whole, 0, tokens.accent_wash);
            }
            ui.painter().hline(whole.x_range(), whole.bottom(), Stroke::new(1.0, tokens.border));
            let gutter = Rect::from_min_size(whole.min, vec2(ROW, ROW));
            if row == self.row && !is_blank {
                let mut ui = ui.new_child(UiBuilder::new().scope_id(ui.make_persistent_id("gutter")).max_rect(gutter));
                let name = format!("Delete the {} {}", cells.noun(), cells.text(row, 0));
                order = order.or(icon_button(&mut ui, Icon::Trash2, &name).clicked().then_some(Order::Remove));
            } else if is_blank || cells.is_faulty(row) {
                let (icon, tint) =
                    if is_blank { (Icon::Plus, tokens.text_faint) } else { (Icon::CircleAlert, tokens.error) };
                ui.painter().text(gutter.center(), Align2::CENTER_CENTER, icon.unicode(), icon_font(13.0), tint);
            }
            for (column, about) in cells.columns().iter().enumerate() {
                let (rect, text) = (lines.cell(row, column), self.text(cells, row, column));
                if !ui.is_rect_visible(rect) {
                    continue;
                }
                ui.painter().vline(rect.left(), rect.y_range(), Stroke::new(1.0, tokens.border.gamma_multiply(0.5)));
                if (row, column) != (self.row, self.column) {
                    let cell = ui.interact(rect, ui.make_persistent_id((row, column)), Sense::CLICK);
                    let name = || self.name(cells, row, column);
                    cell.widget_info(|| WidgetInfo {
                        current_text_value: Some(text.clone()),
                        ..WidgetInfo::labeled(Role::Cell, true, name())
                    });
                    order = order.or(cell.clicked().then_some(Order::Go(row, column)));
                    if is_blank && column == 0 {
                        paint_text(
                            ui,
                            rect,
                            &format!("New {}…", cells.noun()),
                            FontId::proportional(12.5),
                            tokens.text_faint,
                        );
                    } else if !about.is_tick && !text.is_empty() {
                        paint_text(ui, rect, &first_words(&text, 80), FontId::proportional(12.5), tokens.text);
                    }
                }
                if about.is_tick && !is_blank {
                    let (rect, is_on) = (Rect::from_min_size(rect.min, vec2(ROW, ROW)), text == "yes");
                    let tick = ui.interact(rect, ui.make_persistent_id(("tick", row, column)), Sense::CLICK);
                    let name = || format!("Tick {}", self.name(cells, row, column));
                    tick.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_on, name()));
                    let (icon, tint) =
                        if is_on { (Icon::SquareCheck, tokens.accent) } else { (Icon::Square, tokens.border) };
                    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon.unicode(), icon_font(15.0), tint);
                    order = order.or(tick.clicked().then_some(Order::Tick(row, column)));
                }
            }
        }
        order
    }

    pub(super) fn editor(
        &self,
        ui: &mut Ui,
        lines: &Lines,
        cells: &impl Cells,
        id: egui::Id,
        text: &mut String,
    ) -> Response {
        let mut rect = lines.cell(self.row, self.column);
        if cells.columns()[self.column].is_tick {
            rect.min.x += ROW;
        }
        let hint = if self.row == cells.count() { format!("New {}…", cells.noun()) } else { String::new() };
        let edit = TextEdit::singleline(text)
            .id(id)
            .font(FontId::proportional(12.5))
            .hint_text(hint)
            .frame(Frame::new().fill(tokens(ui).raised).inner_margin(Margin::symmetric(6, 5)))
            .event_filter(EventFilter {
                horizontal_arrows: true,
                vertical_arrows: true,
                tab: true,
                ..EventFilter::default()
            })
            .return_key(None)
            .desired_width(f32::INFINITY);
        let editor = ui.new_child(UiBuilder::new().max_rect(rect)).add(edit);
        let width = if editor.has_focus() { 2.0 } else { 1.0 };
        ui.painter().rect_stroke(rect, 0, Stroke::new(width, tokens(ui).accent), StrokeKind::Inside);
        editor.accessible_name(self.name(cells, self.row, self.column))
    }
}

/// Where the lines and cells of a grid are.
pub(super) struct Lines {
    origin: Pos2,
    /// Of each column's left edge, and of the last one's right.
    edges: Vec<f32>,
    visible: std::ops::Range<usize>,
    /// How far it is scrolled down.
    scrolled: f32,
}

impl Lines {
    pub(super) fn new(ui: &mut Ui, cells: &impl Cells, viewport: Rect) -> Self {
        let wanted: f32 = cells.columns().iter().map(|column| column.width).sum();
        let stretch = ((viewport.width() - ROW - 1.0) / wanted).clamp(1.0, 2.0);
        let mut edges = vec![ROW];
        cells.columns().iter().for_each(|column| edges.push(edges[edges.len() - 1] + (column.width * stretch).floor()));
        let (_, whole) = ui.allocate_space(vec2(edges[edges.len() - 1], ROW * (cells.count() + 3) as f32));
        let visible = (viewport.top() / ROW) as usize..((viewport.bottom() / ROW) as usize).min(cells.count() + 1);
        Self { origin: whole.min, edges, visible, scrolled: viewport.top() }
    }

    fn line(&self, row: usize) -> Rect {
        Rect::from_min_size(
            self.origin + vec2(0.0, ROW * (row + 1) as f32),
            vec2(self.edges[self.edges.len() - 1], ROW),
        )
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> Rect {
        let (left, right) = (self.origin.x + self.edges[column], self.origin.x + self.edges[column + 1]);
        Rect::from_x_y_ranges(left..=right, self.line(row).y_range())
    }

    /// The titles stay at the top, over whatever scrolls beneath them.
    pub(super) fn paint_head(&self, ui: &Ui, cells: &impl Cells) {
        let up = vec2(0.0, self.scrolled - ROW);
        ui.painter().rect_filled(self.line(0).translate(up), 0, tokens(ui).bar);
        for (column, about) in cells.columns().iter().enumerate() {
            let rect = self.cell(0, column).translate(up);
            paint_text(ui, rect, &about.title, strong_font(11.5), tokens(ui).text_soft);
            let title = ui.interact(rect, ui.make_persistent_id(("title", column)), Sense::CLICK);
            title.widget_info(|| WidgetInfo::labeled(Role::ColumnHeader, true, format!("Column {}", about.title)));
            title.on_hover_text(format!("{} · {}", about.title, about.id));
        }
    }
}

fn paint_text(ui: &Ui, cell: Rect, text: &str, font: FontId, color: egui::Color32) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = TextWrapping::truncate_at_width(cell.width() - 10.0);
    let text = ui.painter().layout_job(job);
    ui.painter().galley(cell.left_center() + vec2(6.0, -text.size().y / 2.0), text, color);
}
