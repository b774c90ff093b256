//! The Many runs page: the scenario beside its results, which are worked out on other threads.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use egui::{CentralPanel, Context, DragValue, Frame, Margin, Panel, RichText, ScrollArea, Ui};

use super::{Deed, SimFile, View, card::bar, editor, results::Report, standing::Gauge, table::Table};
use crate::{
    app::{
        theme::{Icon, tokens},
        widgets::{banner, button, empty, from_right, primary_button, problem},
    },
    bundle::Loaded,
    model::{Diagnostic, Location, counted},
    sim::{Plan, Progress, Results, pool, simulate},
};

const GLANCE: Duration = Duration::from_millis(120);

#[derive(Default)]
pub struct Batch {
    job: Option<Job>,
    report: Option<Report>,
    /// Why the last runs came to nothing.
    failure: Option<Diagnostic>,
}

struct Job {
    thread: Option<JoinHandle<Loaded<Option<Results>>>>,
    progress: Arc<Progress>,
    total: u64,
    edition: u64,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Batch {
    pub fn results(&self) -> Option<&Results> {
        self.report.as_ref().map(|report| &report.results)
    }

    fn start(&mut self, plan: &Plan, edition: u64) -> Loaded<()> {
        let (plan, progress) = (plan.clone(), Arc::<Progress>::default());
        // A seed that is shown should be short enough to type.
        let (total, seed) = (plan.total(plan.runs)?, plan.seed.unwrap_or_else(|| rand::random_range(1..1_000_000)));
        let (shared, pool) = (progress.clone(), pool(None)?);
        let thread = Some(thread::spawn(move || pool.install(move || simulate(&plan, plan.runs, seed, &shared))));
        self.job = Some(Job { thread, progress, total, edition });
        Ok(())
    }

    fn collect(&mut self, ctx: &Context) {
        let Some(job) = &mut self.job else { return };
        let Some(thread) = job.thread.take_if(|thread| thread.is_finished()) else {
            return ctx.request_repaint_after(GLANCE + Duration::from_secs_f32(ctx.input(|input| input.predicted_dt)));
        };
        match thread.join().unwrap_or_else(|_| Err(Diagnostic::error(&Location::default(), "the runs broke off"))) {
            Ok(results) => self.report = results.map(|results| Report::new(results, job.edition)),
            Err(problem) => self.failure = Some(problem),
        }
        self.job = None;
    }

    fn controls(&mut self, ui: &mut Ui, table: &mut Table, deeds: &mut Vec<Deed>) {
        if let Some(job) = &self.job {
            let done = job.progress.done();
            let (reading, share) = (format!("{done} of {}", job.total), Some(done as f32 / job.total as f32));
            let is_cancelled = from_right(ui, |ui| {
                let cancel = button(ui, Icon::Square, "Cancel the runs");
                bar(ui, "Runs", &Gauge { label: "Running".to_owned(), reading, share }, tokens(ui).accent);
                cancel.clicked()
            });
            self.job.take_if(|_| is_cancelled);
            return;
        }
        ui.spacing_mut().button_padding.x = 14.0;
        let run = ui.add_enabled_ui(table.plan.is_ok(), |ui| primary_button(ui, "Run")).inner;
        if let (true, Ok(plan)) = (run.clicked(), &table.plan) {
            self.failure = self.start(plan, table.edition).err();
            ui.ctx().request_repaint();
        }
        ui.spacing_mut().button_padding.x = 8.0;
        let (scenario, plan) = (&mut table.draft.file.scenario, table.plan.as_ref().ok());
        let mut runs = scenario.runs.as_ref().map(|runs| runs.value).or(plan.map(|plan| plan.runs)).unwrap_or(1_000);
        let count = DragValue::new(&mut runs).range(1..=1_000_000).clamp_existing_to_range(false).speed(10);
        if ui.add(count.suffix(" times")).accessible_name("Number of runs").changed() {
            scenario.runs = Some(runs.into());
            deeds.push(Deed::Revise);
        }
        if let Some(count) = plan.map(Plan::variants).filter(|count| *count > 1) {
            ui.label(
                RichText::new(format!("for each of {}", counted(count, "combination"))).color(tokens(ui).text_soft),
            );
        }
        from_right(ui, |ui| {
            let save = ui.add_enabled_ui(self.report.is_some(), |ui| button(ui, Icon::Download, "Save as CSV…")).inner;
            deeds.extend(save.clicked().then_some(Deed::Ask(SimFile::Results)));
        });
    }

    fn outcome(&mut self, ui: &mut Ui, table: &Table, deeds: &mut Vec<Deed>) {
        if let Some(fault) = table.plan.as_ref().err().or(self.failure.as_ref()) {
            banner(ui, tokens(ui).error_wash, |ui| problem(ui, fault));
            ui.add_space(6.0);
        }
        match &mut self.report {
            Some(report) => report.show(ui, table.edition, deeds),
            None if self.job.is_some() => {
                ui.add_space(40.0);
                empty(ui, Icon::Hourglass, "The runs are under way", "They go on while you look at something else.");
            }
            None => {
                ui.add_space(40.0);
                let advice = "Say on the left what each actor does and what to measure, and press Run.";
                empty(ui, Icon::ChartColumn, "No results yet", advice);
            }
        }
    }
}

impl View {
    pub(super) fn show_runs(&mut self, ui: &mut Ui, deeds: &mut Vec<Deed>) {
        self.batch.collect(ui.ctx());
        let (pane, width) = (Frame::new().fill(tokens(ui).surface), ui.available_width());
        let side = Panel::left("scenario").frame(pane).resizable(true).default_size((width * 0.36).clamp(390.0, 500.0));
        side.size_range(370.0..=(width * 0.6).max(370.0)).show(ui, |ui| {
            let area = ScrollArea::vertical().auto_shrink(false).content_margin(Margin { top: 0, ..Margin::same(12) });
            area.show(ui, |ui| editor::show(ui, &mut self.table, self.hand.actor, deeds));
        });
        Panel::top("run").frame(pane.inner_margin(Margin::symmetric(12, 8))).show(ui, |ui| {
            ui.horizontal(|ui| self.batch.controls(ui, &mut self.table, deeds));
        });
        CentralPanel::no_frame().frame(Frame::new().fill(tokens(ui).bar).inner_margin(12)).show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            self.batch.outcome(ui, &self.table, deeds);
            self.show_notice(ui, room);
        });
    }
}
