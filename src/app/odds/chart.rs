//! The histogram of a roll's totals, and the bars of its named outcomes.

use egui::{Align2, CornerRadius, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::summary::{Bar, Chance, Goal, Summary, percent, short};
use crate::app::{
    theme::{strong_font, tokens},
    widgets::{note, sentence},
};

const AXIS: f32 = 16.0;
const WIDEST_BAR: f32 = 44.0;
const MOST_NAMED: usize = 8;

/// Returns the total whose bar was clicked.
pub fn show(ui: &mut Ui, name: &str, summary: &Summary, goal: Option<Goal>, height: f32) -> Option<f64> {
    let clicked = summary.has_numbers().then(|| histogram(ui, name, summary, goal, height));
    for (outcome, chance) in summary.named.iter().take(MOST_NAMED) {
        named(ui, &sentence(outcome), *chance, &percent(summary.of_name(*chance)));
    }
    if let more @ 1.. = summary.named.len().saturating_sub(MOST_NAMED) {
        note(ui, &format!("and {more} less likely"));
    }
    clicked.flatten()
}

fn histogram(ui: &mut Ui, name: &str, summary: &Summary, goal: Option<Goal>, height: f32) -> Option<f64> {
    let (tokens, bars) = (tokens(ui), &summary.bars);
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), height + AXIS), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    if !ui.is_rect_visible(whole) {
        return None;
    }
    let step = (whole.width() / bars.len() as f32).min(WIDEST_BAR);
    let (left, floor) = (whole.center().x - step * bars.len() as f32 / 2.0, whole.top() + height);
    let middle = |index: usize| left + step * (index as f32 + 0.5);
    let pointed = response.hover_pos().filter(|at| at.x >= left).map(|at| ((at.x - left) / step) as usize);
    let pointed = pointed.filter(|index| *index < bars.len());
    let likeliest = bars.iter().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max);
    let (painter, gap) = (ui.painter(), if step > 7.0 { 2.0 } else { 1.0 });
    let radius = if step > 7.0 { 2 } else { 1 };
    for (index, bar) in bars.iter().enumerate().filter(|(_, bar)| bar.chance > 0.0) {
        let column = |chance: f64, color| {
            let top = floor - ((chance / likeliest) as f32 * height).max(1.0);
            let rect = Rect::from_x_y_ranges(
                middle(index) - (step - gap) / 2.0..=middle(index) + (step - gap) / 2.0,
                top..=floor,
            );
            painter.rect_filled(rect, CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 }, color);
        };
        let opacity = if pointed == Some(index) { 1.0 } else { 0.78 };
        let met = goal.map_or(bar.chance, |goal| summary.chance_in(*bar, goal));
        if met < bar.chance {
            column(bar.chance, tokens.text_faint.gamma_multiply(opacity * 0.4));
        }
        if met > 0.0 {
            column(met, tokens.accent.gamma_multiply(opacity));
        }
    }
    painter.hline(whole.x_range(), floor + 0.5, Stroke::new(1.0, tokens.border));

    // Labels in order of importance; one that would touch an earlier one is left out.
    let mut taken = Vec::new();
    if let Some(x) = summary.mean().and_then(|mean| position(bars, mean)).map(|index| left + step * (index + 0.5)) {
        let corners = vec![pos2(x, floor), pos2(x + 3.5, floor + 4.0), pos2(x - 3.5, floor + 4.0)];
        painter.add(Shape::convex_polygon(corners, tokens.text_soft, Stroke::NONE));
    }
    let mut label = |index: usize, text: String, font, color| {
        let galley = painter.layout_no_wrap(text, font, color);
        let x = (middle(index) - galley.size().x / 2.0).min(whole.right() - galley.size().x).max(whole.left());
        let rect = Rect::from_min_size(pos2(x, floor + 4.0), galley.size());
        if !taken.iter().any(|other: &Rect| other.expand(4.0).intersects(rect)) {
            painter.galley(rect.min, galley, color);
            taken.push(rect);
        }
    };
    if let Some(index) = pointed {
        let bar = bars[index];
        let totals =
            if bar.low == bar.high { short(bar.low) } else { format!("{} to {}", short(bar.low), short(bar.high)) };
        let chance = if bar.chance > 0.0 { Chance::Maybe(bar.chance) } else { Chance::Never };
        label(index, format!("{totals}: {}", percent(chance)), strong_font(10.5), tokens.text);
    }
    let every = (44.0 / step).ceil() as usize;
    for index in [0, bars.len() - 1].into_iter().chain((0..bars.len()).step_by(if step >= 20.0 { 1 } else { every })) {
        label(index, short(bars[index].low), FontId::proportional(10.0), tokens.text_faint);
    }
    let bar = bars[pointed.filter(|_| response.clicked())?];
    Some(if goal.is_some_and(|goal| goal.rolls_under) { bar.high } else { bar.low })
}

/// Where a total lies, counted in bars.
fn position(bars: &[Bar], total: f64) -> Option<f32> {
    let centre = |index: usize| f64::midpoint(bars[index].low, bars[index].high);
    let next = (1..bars.len()).find(|&index| centre(index) >= total)?;
    Some((next - 1) as f32 + ((total - centre(next - 1)) / (centre(next) - centre(next - 1))).max(0.0) as f32)
}

fn named(ui: &mut Ui, outcome: &str, chance: f64, figure: &str) {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{outcome}: {figure}")));
    let (painter, inner) = (ui.painter(), rect.shrink2(vec2(7.0, 0.0)));
    painter.rect_filled(rect, 3, tokens.hover.gamma_multiply(0.6));
    let filled = Rect::from_min_size(rect.min, vec2((rect.width() * chance as f32).max(2.0), rect.height()));
    painter.rect_filled(filled, 3, tokens.accent.gamma_multiply(0.3));
    let figure = painter.text(inner.right_center(), Align2::RIGHT_CENTER, figure, strong_font(12.0), tokens.text);
    let mut job = egui::text::LayoutJob::simple_singleline(outcome.to_owned(), FontId::proportional(12.0), tokens.text);
    job.wrap = egui::text::TextWrapping::truncate_at_width(figure.left() - inner.left() - 8.0);
    let galley = painter.layout_job(job);
    painter.galley(inner.left_center() - vec2(0.0, galley.size().y / 2.0), galley, tokens.text);
}
