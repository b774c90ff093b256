//! The clock's controls, and letting time pass as the real time does.

use std::time::{Duration, Instant};

use egui::{Align2, Context, Label, RichText, Role, Sense, Slider, Ui, WidgetInfo, vec2};

use super::{Deed, card::paint_line, table::Table};
use crate::{
    app::{
        theme::{Icon, icon_font, strong_font, tokens},
        widgets::{from_right, glyph_button, icon_button, paint_focus},
    },
    bundle::Loaded,
    formula::Num,
};

/// How long the simulation may hold up one frame.
const BUDGET: Duration = Duration::from_millis(12);
/// In seconds. Steps that come faster share a frame.
const SHORTEST_FRAME: f64 = 1.0 / 30.0;
const SPEED_STEP: f64 = 0.5;
const FASTEST: f64 = 10.0;

pub struct Player {
    is_playing: bool,
    /// Units of the clock in a second.
    speed: f64,
    /// The time that is due to pass, but is less than a step.
    owed: f64,
    /// When the last frame was drawn, while playing.
    last: Option<f64>,
    /// A time to reach as fast as the frames allow.
    goal: Option<Num>,
}

impl Default for Player {
    fn default() -> Self {
        Self { is_playing: false, speed: 1.0, owed: 0.0, last: None, goal: None }
    }
}

impl Player {
    pub fn is_running(&self) -> bool {
        self.is_playing || self.goal.is_some()
    }

    pub fn toggle(&mut self) {
        *self = Self { is_playing: !self.is_running(), speed: self.speed, ..Self::default() };
    }

    pub fn pause(&mut self) {
        *self = Self { speed: self.speed, ..Self::default() };
    }

    pub fn rush(&mut self, goal: Num) {
        self.goal = Some(goal);
    }

    /// Lets the time pass that is due, and asks for a frame when more is. True if any did.
    pub fn run(&mut self, ctx: &Context, table: &mut Table) -> Loaded<bool> {
        let (step, (time, lead)) = (table.step(), ctx.input(|input| (input.time, input.predicted_dt)));
        self.goal.take_if(|goal| table.now().time() >= *goal);
        let (length, mut goal) = (step.to_f64(), self.goal);
        if self.is_playing {
            // After a stall, or a look at another tab, it does not try to make up for lost time.
            let passed = time - self.last.replace(time).unwrap_or(time);
            self.owed += (passed * self.speed).min(length + self.speed / 4.0);
            let steps = (self.owed / length).floor();
            self.owed -= steps * length;
            goal = goal.or((steps > 0.0).then(|| table.now().time() + step * Num::float(steps)));
            let wait = ((length - self.owed) / self.speed).clamp(SHORTEST_FRAME, 3600.0);
            // egui wakes a frame's time early.
            ctx.request_repaint_after(Duration::from_secs_f64(wait + f64::from(lead)));
        }
        let Some(goal) = goal else { return Ok(false) };
        let was_over = table.timeline.now.ending().is_some();
        let outcome = table.advance(goal, Some(Instant::now() + BUDGET));
        if outcome.is_err() || table.timeline.now.ending().is_some() != was_over {
            self.pause();
        }
        self.goal.take_if(|goal| table.now().time() >= *goal);
        if self.goal.is_some() {
            ctx.request_repaint();
        }
        outcome.map(|()| true)
    }

    pub fn show(&mut self, ui: &mut Ui, table: &Table, deeds: &mut Vec<Deed>) {
        let (tokens, timeline) = (tokens(ui), &table.timeline);
        ui.spacing_mut().item_spacing.x = 4.0;
        deeds.extend(self.play_button(ui).then_some(Deed::Toggle));
        ui.add_space(4.0);
        for (icon, name, tip, deed) in [
            (
                Icon::StepForward,
                "Step",
                format!("Let {} pass  (N)", table.span(table.step())),
                Deed::Pass(table.step()),
            ),
            (Icon::SkipForward, "Skip", "Skip to the next thing that is due".to_owned(), Deed::Skip),
            (Icon::RotateCcw, "Reset", "Back to the start".to_owned(), Deed::Reset),
        ] {
            deeds.extend(
                glyph_button(ui, icon, name, 30.0, tokens.text_soft).on_hover_text(tip).clicked().then_some(deed),
            );
        }
        ui.add_space(8.0);
        let reading = table.span(table.now().time());
        let (rect, clock) = ui.allocate_exact_size(vec2(148.0, 30.0), Sense::hover());
        clock.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Clock: {reading}")));
        clock.on_hover_text("The time since the start");
        ui.painter().rect_filled(rect, 8, tokens.backdrop);
        let size = if reading.len() > 14 { 13.0 } else { 16.0 };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, reading, strong_font(size), tokens.text);
        ui.add_space(8.0);
        from_right(ui, |ui| {
            self.speed_buttons(ui, table);
            // Its room is kept, so that the slider stays put while it is dragged.
            let (_, rect) = ui.allocate_space(vec2(56.0, 26.0));
            if timeline.index() < timeline.last() {
                let words = format!("of {}", timeline.latest_time().round(1));
                paint_line(ui, rect.left_center(), rect.width(), &words, strong_font(12.0), tokens.warning);
            }
            ui.spacing_mut().slider_width = ui.available_width() - 8.0;
            ui.visuals_mut().widgets.inactive.bg_fill = tokens.border;
            ui.visuals_mut().selection.bg_fill = tokens.accent;
            let mut index = timeline.index();
            let slider = Slider::new(&mut index, 0..=timeline.last().max(1)).show_value(false).trailing_fill(true);
            let slider = ui.add_enabled(timeline.last() > 0, slider.smart_aim(false)).accessible_name("Rewind");
            slider.on_hover_text("Drag back to an earlier moment. Going on from there drops what came after");
            deeds.extend((index != timeline.index()).then_some(Deed::Rewind(index)));
        });
    }

    fn play_button(&self, ui: &mut Ui) -> bool {
        let (icon, name) = if self.is_running() { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        let ((rect, response), tokens) = (ui.allocate_exact_size(vec2(36.0, 36.0), Sense::click()), tokens(ui));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        ui.painter().circle_filled(rect.center(), if response.hovered() { 17.0 } else { 16.0 }, tokens.accent);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon.unicode(), icon_font(17.0), tokens.on_accent);
        paint_focus(ui, &response);
        response.on_hover_text(format!("{name}  (Space)")).clicked()
    }

    /// From right to left.
    fn speed_buttons(&mut self, ui: &mut Ui, table: &Table) {
        let button = |ui: &mut Ui, is_enabled, icon, name| {
            ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, name)).inner.clicked()
        };
        let faster = button(ui, self.speed < FASTEST, Icon::Plus, "Faster");
        let speed = Label::new(RichText::new(format!("{}×", self.speed)).font(strong_font(13.0)));
        ui.add_sized(vec2(36.0, 26.0), speed).on_hover_text(format!("{} a second", table.span(Num::float(self.speed))));
        let slower = button(ui, self.speed > SPEED_STEP, Icon::Minus, "Slower");
        self.speed += SPEED_STEP * (f64::from(faster) - f64::from(slower));
    }
}
