//! Under the table: the log of events, and the plot of any formula over time.

use egui::{Button, FontId, Label, RichText, ScrollArea, Ui, vec2};
use egui_plot::{AxisHints, HoverPosition, Line, Plot, VLine, uniform_grid_spacer};

use super::{Deed, card::paint_line, standing::Standing, table::Table};
use crate::{
    app::{
        formula_box::{FormulaBox, entered},
        theme::{self, Icon, series, tokens},
        widgets::{empty, in_display_order},
    },
    formula::Num,
};

const LINE: f32 = 18.0;

pub fn log(ui: &mut Ui, table: &Table, standings: &[Standing]) {
    let (timeline, tokens) = (&table.timeline, tokens(ui));
    let area =
        ScrollArea::vertical().id_salt(("log", timeline.logged() == 0)).auto_shrink(false).min_scrolled_height(0.0);
    if timeline.logged() == 0 {
        area.show(ui, |ui| empty(ui, Icon::ScrollText, "Nothing has been said yet", "Press Play, or use an ability."));
        return;
    }
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing) = (LINE, vec2(6.0, 0.0));
    area.stick_to_bottom(true).show_rows(ui, LINE, timeline.logged(), |ui, shown| {
        for index in shown {
            let entry = timeline.entry(index);
            ui.horizontal(|ui| {
                let (_, rect) = ui.allocate_space(vec2(50.0, LINE));
                if index == 0 || timeline.entry(index - 1).time != entry.time {
                    let time = entry.time.round(2).to_string();
                    paint_line(ui, rect.left_center(), 42.0, &time, FontId::monospace(11.0), tokens.text_faint);
                }
                let tint = standings.iter().find(|standing| *standing.name == *entry.actor).map(|it| it.tint);
                let color = tint.map_or(tokens.text_faint, |tint| series(ui, tint));
                ui.painter().circle_filled(rect.right_center() - vec2(3.0, 0.0), 3.0, color);
                let text = entry.message.to_string().replace('\n', " ");
                let is_plain = standings.len() == 1 || text.contains(&*entry.actor);
                let text = if is_plain { text } else { format!("{}: {text}", entry.actor) };
                ui.add(Label::new(RichText::new(in_display_order(&text)).size(12.5)).truncate());
            });
        }
    });
}

/// The box that adds a line for the selected actor.
pub fn plot_box(ui: &mut Ui, name: &str, typed: &mut String, deeds: &mut Vec<Deed>) {
    let (id, hint) = (ui.make_persistent_id("plotted"), format!("Plot a field or formula of {name}"));
    let input = FormulaBox { id, name: "Formula to plot", hint: &hint, is_code: true, remarks: &[] }.show(ui, typed);
    if entered(ui, &input) && !typed.trim().is_empty() {
        deeds.push(Deed::Plot);
    }
}

pub fn plot(ui: &mut Ui, table: &Table, deeds: &mut Vec<Deed>) {
    let (traces, tokens) = (&table.timeline.traces, tokens(ui));
    if traces.is_empty() {
        return empty(ui, Icon::ChartLine, "Nothing is plotted", "Type a field or a formula below, and press Enter.");
    }
    let name = |index: usize| match table.seats.len() {
        1 => traces[index].text.clone(),
        _ => format!("{}: {}", traces[index].actor, traces[index].text),
    };
    ScrollArea::vertical().id_salt("lines").max_height(40.0).min_scrolled_height(0.0).show(ui, |ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding) = (18.0, vec2(4.0, 1.0));
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal_wrapped(|ui| {
            for index in 0..traces.len() {
                let words = RichText::new(name(index)).size(11.5).color(series(ui, index));
                let chip = Button::new((words, theme::icon(Icon::X).size(11.0).weak())).frame_when_inactive(false);
                let chip = ui.add(chip).accessible_name(format!("Stop plotting {}", name(index)));
                deeds.extend(chip.clicked().then_some(Deed::Unplot(index)));
            }
        });
    });
    let line = |index: usize| Line::new(name(index), traces[index].points.clone()).color(series(ui, index)).width(1.8);
    let (lines, now): (Vec<_>, _) = ((0..traces.len()).map(line).collect(), table.now().time().to_f64());
    let label = |at: &HoverPosition<'_>| match at {
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            Some(format!("{plot_name}\n{} at {}", Num::float(position.y).round(2), table.span(Num::float(position.x))))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let plot = still(ui, "over time", 0.0).include_x(0.0).include_x(table.step().to_f64() * 10.0).include_y(0.0);
    let shown = plot.label_formatter(label).show(ui, |plot| {
        lines.into_iter().for_each(|line| plot.line(line));
        plot.vline(VLine::new("", now).color(tokens.text_faint).width(1.0).allow_hover(false));
    });
    shown.response.accessible_name("Plot over time");
}

/// A plot that always shows all that it has. The marks along its foot are at least `least_step` apart.
pub fn still<'a>(ui: &Ui, id: &str, least_step: f64) -> Plot<'a> {
    let plot = Plot::new(id).allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot
        .x_grid_spacer(uniform_grid_spacer(move |input| [round_step(least_step.max(input.base_step_size * 6.0)); 3]));
    // The usual labels have no decimals at steps of a half.
    let marks = AxisHints::new_x().formatter(|mark, _| Num::float(mark.value).round(4).to_string());
    let plot = plot.custom_x_axes(vec![marks.label_spacing(32.0..=44.0)]);
    let plot = plot.custom_y_axes(vec![AxisHints::new_y().label_spacing(12.0..=16.0)]);
    plot.allow_axis_zoom_drag(false).show_background(false).grid_color(tokens(ui).border).min_size(vec2(40.0, 40.0))
}

/// The least of 1, 2, 5, 10, 20… that is large enough. With powers of ten alone, a narrow plot may get one label.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}
