//! What came of many runs: the ranked sweep, the wins, and how each measure is spread.

use egui::{Align, Button, Frame, Label, Layout, RichText, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};
use egui_extras::{Column, TableBuilder};
use egui_plot::{Bar, BarChart, VLine};

use super::{Deed, card::bar, record::still, standing::Gauge};
use crate::{
    app::{
        odds::short,
        theme::{self, Icon, RADIUS, series, strong_font, tokens},
        widgets::{banner, button, from_right, note, problem, sentence},
    },
    model::counted,
    sim::{PERCENTILES, Rank, RankBy, Rate, Results, Summary, Variant},
};

const LINE: f32 = 24.0;

pub struct Report {
    pub results: Results,
    /// That of the scenario that was run.
    edition: u64,
    /// The lines of the table, as indexes into the ranked variants.
    order: Vec<usize>,
    /// The swept field that they are grouped by.
    grouped: Option<usize>,
    /// The combination whose details are shown.
    chosen: usize,
}

#[derive(Clone, Copy)]
enum Heading {
    Ranks(RankBy),
    Swept(usize),
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn cell(variant: &Variant, heading: Heading) -> String {
    let spread = |(low, high): (f64, f64)| (high - low) / 2.0;
    let text = match heading {
        Heading::Swept(field) => Some(variant.choices[field].clone()),
        Heading::Ranks(RankBy::Wins) => {
            variant.own_wins().map(|it| format!("{} ± {:.1}", percent(it.share), spread((it.low, it.high)) * 100.0))
        }
        Heading::Ranks(RankBy::Measure(measure)) => variant.measures[measure].as_ref().map(|it| {
            it.interval.map_or_else(|| short(it.mean), |ends| format!("{} ± {}", short(it.mean), short(spread(ends))))
        }),
    };
    text.unwrap_or_else(|| "–".to_owned())
}

fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).raised).stroke(Stroke::new(1.0, tokens(ui).border));
    frame.corner_radius(RADIUS + 3).inner_margin(10).show(ui, |ui| {
        ui.take_available_width();
        contents(ui);
    });
    ui.add_space(4.0);
}

impl Report {
    pub fn new(results: Results, edition: u64) -> Self {
        let (order, chosen) =
            ((0..results.variants.len()).collect(), results.variants.first().map_or(0, |it| it.index));
        Self { results, edition, order, grouped: None, chosen }
    }

    pub fn show(&mut self, ui: &mut Ui, edition: u64, deeds: &mut Vec<Deed>) {
        let is_current = edition == self.edition;
        if !self.results.swept.is_empty() {
            let height = (ui.available_height() * 0.45).min(LINE * (self.order.len() + 2) as f32);
            card(ui, |ui| {
                // A bar that hid itself would hide that there are more columns.
                ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
                ScrollArea::horizontal().id_salt("sweep").show(ui, |ui| self.sweep(ui, height));
            });
        }
        let results = &self.results;
        let Some(variant) = results.variants.iter().find(|variant| variant.index == self.chosen) else { return };
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                let watch = ui.add_enabled_ui(is_current, |ui| button(ui, Icon::Play, "Watch the first run")).inner;
                deeds.extend(watch.clicked().then_some(Deed::Watch { variant: variant.index, seed: results.seed }));
                let runs = format!("{}, seed {}", counted(results.runs as usize, "run"), results.seed);
                let title = [&variant.choices[..], &[runs]].concat().join(" · ");
                let title = Label::new(RichText::new(title).font(strong_font(13.0))).truncate();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
            });
        });
        if !is_current {
            let words = "The scenario has changed since these runs.";
            ui.label(RichText::new(words).size(12.0).color(tokens(ui).warning));
        }
        ScrollArea::vertical().id_salt("details").auto_shrink(false).show(ui, |ui| {
            for warning in &results.warnings {
                banner(ui, tokens(ui).warning_wash, |ui| problem(ui, warning));
            }
            card(ui, |ui| wins(ui, variant));
            for (index, (name, summary)) in results.measures.iter().zip(&variant.measures).enumerate() {
                let name = if index == 0 { format!("Time, in {}s", results.unit) } else { name.clone() };
                card(ui, |ui| measure(ui, &name, summary.as_ref(), results.runs));
            }
            note(ui, "Each ± and each range is a 95% confidence interval.");
        });
    }

    fn sweep(&mut self, ui: &mut Ui, height: f32) {
        let (results, tokens, mut sorted) = (&self.results, tokens(ui), None);
        let has_wins = results.variants.iter().any(|variant| !variant.wins.is_empty());
        let wins = has_wins.then(|| (Heading::Ranks(RankBy::Wins), "Wins".to_owned()));
        let measures =
            results.measures.iter().enumerate().map(|(at, it)| (Heading::Ranks(RankBy::Measure(at)), sentence(it)));
        let swept = results.swept.iter().enumerate().map(|(at, path)| (Heading::Swept(at), path.clone()));
        let mut headings: Vec<_> = wins.into_iter().chain(measures).collect();
        headings.splice(1..1, swept);
        let columns = TableBuilder::new(ui).striped(true).sense(Sense::click()).column(Column::exact(34.0));
        let columns = columns.columns(Column::initial(104.0).at_least(60.0).clip(true).resizable(true), headings.len());
        let columns = columns.cell_layout(Layout::left_to_right(Align::Center)).min_scrolled_height(0.0);
        let table = columns.max_scroll_height(height - LINE).header(LINE + 2.0, |mut row| {
            row.col(|ui| _ = ui.label(RichText::new("Rank").font(strong_font(12.0)).color(tokens.text_soft)));
            for (heading, title) in &headings {
                let arrow = match (*heading, self.grouped) {
                    (Heading::Swept(field), Some(grouped)) if field == grouped => Some(Icon::ArrowUp),
                    (Heading::Ranks(by), None) if by == results.ranking.by => {
                        Some(if results.ranking.lowest_first { Icon::ArrowUp } else { Icon::ArrowDown })
                    }
                    _ => None,
                };
                row.col(|ui| {
                    ui.spacing_mut().button_padding.x = 0.0;
                    let color = if arrow.is_some() { tokens.accent } else { tokens.text_soft };
                    let arrow = arrow.map(|arrow| theme::icon(arrow).size(12.0).color(color)).unwrap_or_default();
                    let button = Button::new((RichText::new(title).font(strong_font(12.0)).color(color), arrow));
                    let button = ui.add(button.frame_when_inactive(false).truncate());
                    sorted =
                        sorted.or(button.accessible_name(format!("Sort by {title}")).clicked().then_some(*heading));
                });
            }
        });
        table.body(|body| {
            body.rows(LINE, self.order.len(), |mut row| {
                let rank = self.order[row.index()];
                let variant = &results.variants[rank];
                row.set_selected(variant.index == self.chosen);
                row.col(|ui| _ = ui.weak((rank + 1).to_string()));
                for (heading, _) in &headings {
                    row.col(|ui| _ = ui.add(Label::new(RichText::new(cell(variant, *heading)).size(12.5)).truncate()));
                }
                if row.response().clicked() {
                    self.chosen = variant.index;
                }
            });
        });
        sorted.into_iter().for_each(|heading| self.sort(heading));
    }

    /// A number ranks anew, the other way round if it did already. A swept field only groups the lines.
    fn sort(&mut self, heading: Heading) {
        self.order.sort_unstable();
        match heading {
            Heading::Ranks(by) => {
                let (old, was_grouped) = (self.results.ranking, self.grouped.take().is_some());
                self.results.rank(Rank { by, lowest_first: by == old.by && old.lowest_first == was_grouped });
            }
            Heading::Swept(field) => {
                let choice = |rank: &usize| &self.results.variants[*rank].choices[field];
                let number = |rank: &usize| choice(rank).parse().unwrap_or(f64::INFINITY);
                self.order
                    .sort_by(|a, b| f64::total_cmp(&number(a), &number(b)).then_with(|| choice(a).cmp(choice(b))));
                self.grouped = Some(field);
            }
        }
    }
}

fn wins(ui: &mut Ui, variant: &Variant) {
    let line = |ui: &mut Ui, label: String, rate: &Rate, color| {
        let reading = format!("{}  ({} to {})", percent(rate.share), percent(rate.low), percent(rate.high));
        bar(ui, "Outcome", &Gauge { label, reading, share: Some(rate.share as f32) }, color);
    };
    for (index, (side, rate)) in variant.wins.iter().enumerate() {
        line(ui, format!("{side} wins"), rate, series(ui, index));
    }
    if !variant.wins.is_empty() {
        line(ui, "Nobody wins".to_owned(), &variant.draws, tokens(ui).text_faint);
    }
    line(ui, "Time runs out".to_owned(), &variant.timed_out, tokens(ui).text_faint);
}

fn measure(ui: &mut Ui, name: &str, summary: Option<&Summary>, runs: u64) {
    let tokens = tokens(ui);
    let title = RichText::new(name).font(strong_font(13.0)).color(tokens.text_soft);
    let Some(summary) = summary else {
        ui.label(title);
        note(ui, "It was blank in every run.");
        return;
    };
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(230.0, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(230.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(title).truncate());
            let mean = ui.label(RichText::new(short(summary.mean)).font(strong_font(22.0)));
            mean.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("{name}: mean {}", short(summary.mean)))
            });
            let interval = summary.interval.map(|(low, high)| format!(", within {} to {}", short(low), short(high)));
            note(ui, &format!("on average{}", interval.unwrap_or_default()));
            note(
                ui,
                &format!(
                    "Least {}, most {}, deviation {}",
                    short(summary.min),
                    short(summary.max),
                    short(summary.deviation)
                ),
            );
            if summary.count as u64 != runs {
                note(ui, &format!("Not blank in {}", counted(summary.count, "run")));
            }
            ui.add_space(2.0);
            ui.columns(PERCENTILES.len(), |columns| {
                for ((ui, percent), value) in columns.iter_mut().zip(PERCENTILES).zip(summary.percentiles) {
                    ui.label(RichText::new(format!("{percent}%")).size(10.5).color(tokens.text_faint));
                    ui.add(Label::new(RichText::new(short(value)).size(11.5)).truncate());
                }
            });
        });
        histogram(ui, name, summary);
    });
}

fn histogram(ui: &mut Ui, name: &str, summary: &Summary) {
    let (tokens, bins) = (tokens(ui), &summary.histogram);
    let width = if bins.width > 0.0 { bins.width } else { 1.0 };
    // A bin that holds one whole number stands on it.
    let is_whole = summary.percentiles.iter().chain([&summary.min, &summary.max]).all(|it| it.fract() == 0.0);
    let (middle, least_step) = if is_whole && width == 1.0 { (0.0, 1.0) } else { (0.5, 0.0) };
    let column = |(index, count): (usize, &u32)| {
        let start = bins.start + width * index as f64;
        let words = format!("{} to under {}: {}", short(start), short(start + width), counted(*count as usize, "run"));
        Bar::new(start + width * middle, f64::from(*count))
            .width(width * 0.9)
            .fill(tokens.accent.gamma_multiply(0.75))
            .name(words)
    };
    let chart = BarChart::new("", bins.counts.iter().enumerate().map(column).collect()).color(tokens.accent);
    let chart = chart.element_formatter(Box::new(|bar, _| bar.name.clone()));
    let plot =
        still(ui, name, least_step).height(116.0).show_axes([true, false]).show_grid(false).show_crosshair(false);
    let shown = plot.include_x(bins.start - width).include_x(summary.max + width).show(ui, |plot| {
        plot.bar_chart(chart);
        plot.vline(VLine::new("", summary.mean).color(tokens.warning).width(1.5).allow_hover(false));
    });
    shown.response.accessible_name(format!("Histogram of {name}"));
}
