//! One line of the modifier tree: an amount, a name, small print, and controls at its right.

use egui::{
    Align, Color32, FontId, Id, Label, Layout, Rect, RichText, Role, Sense, Stroke, TextFormat, Ui, UiBuilder,
    WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use crate::app::{
    theme::{strong_font, tokens},
    widgets::{paint_state, twisty},
};

const INDENT: f32 = 14.0;
const TWISTY: f32 = 20.0;
/// Deeper lines are indented no further, so that their names keep some room.
const DEEPEST_INDENT: usize = 7;

pub struct Line<'a> {
    pub id: Id,
    pub depth: usize,
    /// `None` if there is nothing beneath it.
    pub open: Option<bool>,
    pub amount: &'a str,
    pub color: Color32,
    pub name: &'a str,
    /// A stacking type, set after the name.
    pub tag: &'a str,
    pub formula: &'a str,
    /// Why it does not count; such a line is dimmed.
    pub reason: &'a str,
    pub is_link: bool,
    /// Dimmed, though there is no reason to give.
    pub is_quiet: bool,
    /// The width kept free for controls.
    pub controls: f32,
}

#[derive(Default)]
pub struct Clicks {
    pub twisty: bool,
    pub name: bool,
}

impl<'a> Line<'a> {
    pub fn new(ui: &Ui, id: Id, depth: usize, amount: &'a str, name: &'a str) -> Self {
        let color = tokens(ui).text;
        Self {
            id,
            depth,
            open: None,
            amount,
            color,
            name,
            tag: "",
            formula: "",
            reason: "",
            is_link: false,
            is_quiet: false,
            controls: 0.0,
        }
    }

    pub fn show(self, ui: &mut Ui, controls: impl FnOnce(&mut Ui)) -> Clicks {
        let (tokens, counts) = (tokens(ui), self.reason.is_empty() && !self.is_quiet);
        let indent = INDENT * self.depth.min(DEEPEST_INDENT) as f32;
        let room = ui.available_width() - indent - TWISTY - self.controls - 8.0;

        let mut format = TextFormat::simple(strong_font(13.0), if counts { self.color } else { tokens.text_faint });
        format.strikethrough = if counts { Stroke::NONE } else { Stroke::new(1.0, tokens.text_faint) };
        let mut amount = LayoutJob::single_section(self.amount.to_owned(), format);
        amount.wrap = TextWrapping::truncate_at_width(room * 0.45);
        let amount = ui.painter().layout_job(amount);
        let column = if self.amount.is_empty() { 0.0 } else { amount.size().x.max(20.0) + 8.0 };

        let mut text = LayoutJob::default();
        text.wrap.max_width = room - column;
        let mut add = |gap: &str, part: &str, font, color| {
            if !part.is_empty() {
                text.append(&format!("{gap}{part}"), 0.0, TextFormat::simple(font, color));
            }
        };
        add("", self.name, FontId::proportional(13.0), if counts { tokens.text } else { tokens.text_faint });
        add("  ", self.tag, FontId::proportional(11.5), tokens.text_faint);
        add("\n", self.formula, FontId::monospace(11.0), tokens.text_faint);
        add("\n", self.reason, FontId::proportional(11.5), tokens.text_faint);
        let text = ui.painter().layout_job(text);

        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), text.size().y.max(16.0) + 6.0));
        for level in 0..self.depth.min(DEEPEST_INDENT) {
            let x = rect.left() + INDENT * level as f32 + TWISTY / 2.0;
            ui.painter().vline(
                x,
                rect.y_range().expand(ui.spacing().item_spacing.y / 2.0),
                Stroke::new(1.0, tokens.border),
            );
        }
        let mut clicks = Clicks::default();
        if let Some(open) = self.open {
            let at = Rect::from_min_size(rect.min + vec2(indent, 1.0), vec2(TWISTY, TWISTY));
            let mut ui = ui.new_child(UiBuilder::new().scope_id(self.id.with("twisty")).max_rect(at));
            clicks.twisty = twisty(&mut ui, open, self.name).clicked();
        }

        let body = rect.with_min_x(rect.left() + indent + TWISTY).with_max_x(rect.right() - self.controls);
        let response = ui.interact(body, self.id, if self.is_link { Sense::click() } else { Sense::hover() });
        let spoken = || {
            let line = format!("{} {}", self.amount, self.name).trim().to_owned();
            if self.reason.is_empty() { line } else { format!("{line} ({})", self.reason) }
        };
        response
            .widget_info(|| WidgetInfo::labeled(if self.is_link { Role::Link } else { Role::Label }, true, spoken()));
        if self.is_link {
            paint_state(ui, &response, false);
        }
        clicks.name = response.clicked();
        if amount.elided {
            response.on_hover_ui(|ui| drop(ui.add(Label::new(RichText::new(self.amount)).wrap())));
        }
        ui.painter().galley(body.min + vec2(column - amount.size().x - 4.0, 3.0), amount, self.color);
        ui.painter().galley(body.min + vec2(column + 4.0, 3.0), text, self.color);

        let corner = Rect::from_min_size(body.right_top(), vec2(self.controls, 22.0));
        let builder = UiBuilder::new().scope_id(self.id.with("controls")).layout(Layout::right_to_left(Align::Center));
        let mut ui = ui.new_child(builder.max_rect(corner));
        ui.spacing_mut().item_spacing.x = 0.0;
        controls(&mut ui);
        clicks
    }
}
