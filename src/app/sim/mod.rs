//! The Simulation page: copies of sheets on a table as time passes, and many runs of the same scenario.
//!
//! Its parts only draw. What they ask for is a [`Deed`], which is carried out once all have been drawn.

mod batch;
mod card;
mod cast;
mod deeds;
mod draft;
mod editor;
mod lone;
mod map;
mod orders;
mod player;
mod query;
mod record;
mod results;
mod shell;
mod stage;
mod standing;
mod table;
mod timeline;

use std::cell::OnceCell;

use egui::{Button, CentralPanel, Frame, Label, Margin, Panel, Popup, RichText, Ui};
pub use lone::clock_strip;
pub use query::Query;
pub use shell::SimFile;

use super::{
    bar::{item, roomy},
    formula_box::Remark,
    panes::Output,
    selection::Bookmark,
    sheet::SheetView,
    tab::{Tab, TabId},
    theme::{Icon, strong_font, tokens},
    widgets::{button, empty, from_right, note, primary_button, section, segments, sentence},
};
use crate::{
    formula::Num,
    play::{Ability, Request, Target},
    sim::ScenarioFile,
};
use batch::Batch;
use map::Map;
use player::Player;
use query::Next;
use standing::{Choice, Standing};
use table::Table;

#[derive(Default)]
pub struct Simulation {
    /// It takes the start page's place.
    pub is_shown: bool,
    open: Option<Box<View>>,
    /// What takes its place once it is saved.
    after_save: Option<Next>,
    /// The title and `TEMPLATE/NAME` of each scenario that comes with the program.
    shipped: OnceCell<Vec<(String, String)>>,
}

/// A table, with all that the window keeps about it.
struct View {
    table: Table,
    page: Page,
    player: Player,
    hand: Hand,
    standings: Vec<Standing>,
    choices: Vec<Choice>,
    /// In place of the map.
    shows_sheet: bool,
    map: Map,
    sheet: SheetView,
    selection: Option<Bookmark>,
    console: Output,
    plotted: String,
    notice: Option<Remark>,
    batch: Batch,
    /// What could join from the actors' templates, and their scenarios.
    offers: shell::Offers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Table,
    Runs,
}

/// Whom the user plays, and at what.
#[derive(Default)]
struct Hand {
    actor: usize,
    target: Option<usize>,
    /// It waits for a point on the map.
    armed: Option<Ability>,
    hovered: Option<Ability>,
    /// No box, button or dialog wants the keys.
    has_keyboard: bool,
}

enum Source {
    Tab(TabId),
    Sample(&'static str, &'static [u8]),
    Copy(usize),
    Blank(usize),
}

enum Deed {
    Do(usize, Request),
    Console(String),
    /// Uses an ability of the selected actor's, or arms it.
    Choose(Ability),
    Aim(Target),
    Disarm,
    Target(Option<usize>),
    Select(usize),
    Toggle,
    Pass(Num),
    Skip,
    Rewind(usize),
    Reset,
    Plot,
    Unplot(usize),
    Turn(Page),
    ShowSheet(bool),
    Control {
        actor: usize,
        is_by_hand: bool,
    },
    /// Goes to its priorities and script.
    Instruct(usize),
    /// The scenario has been edited.
    Revise,
    Watch {
        variant: usize,
        seed: u64,
    },
    Describe(usize),
    Leave(usize),
    Join(Source),
    TakeAnew(usize),
    Keep,
    Ask(SimFile),
    Replace(Next),
}

impl Simulation {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// The clock stands still while it `is_held` by a dialog.
    fn show(&mut self, ui: &mut Ui, tabs: &[Tab], is_held: bool) -> Vec<Deed> {
        let (mut deeds, pane) = (Vec::new(), Frame::new().fill(tokens(ui).surface));
        let Some(view) = &mut self.open else {
            CentralPanel::no_frame().frame(pane.inner_margin(48)).show(ui, |ui| self.welcome(ui, &mut deeds));
            return deeds;
        };
        if view.page == Page::Table && !is_held {
            view.let_time_pass(ui.ctx());
        }
        Panel::top("simulation").frame(pane.inner_margin(Margin::symmetric(12, 6))).show(ui, |ui| {
            ui.horizontal(|ui| view.header(ui, tabs, &mut deeds));
        });
        match view.page {
            Page::Table => view.show_table(ui, tabs, is_held, &mut deeds),
            Page::Runs => view.show_runs(ui, &mut deeds),
        }
        super::formula_box::assist(ui, view.table.state(view.hand.actor), None, &mut Vec::new());
        deeds
    }

    fn welcome(&self, ui: &mut Ui, deeds: &mut Vec<Deed>) {
        let advice = "Open a sheet whose template keeps a clock and press Simulate, or start from a scenario.";
        empty(ui, Icon::Hourglass, "Nothing is being simulated", advice);
        ui.vertical_centered(|ui| {
            ui.add_space(8.0);
            deeds.extend(primary_button(ui, "Open a scenario…").clicked().then_some(Deed::Ask(SimFile::Open)));
            section(ui, "Scenarios that come with Sheetwright");
            egui::ScrollArea::vertical().show(ui, |ui| {
                for (title, name) in self.shipped.get_or_init(|| ScenarioFile::shipped_by_title().collect()) {
                    let line = ui.add(Button::new(title).min_size(egui::vec2(440.0, 0.0)));
                    deeds.extend(line.clicked().then(|| Deed::Replace(Next::Scenario(name.into()))));
                }
            });
        });
    }
}

impl View {
    fn header(&self, ui: &mut Ui, tabs: &[Tab], deeds: &mut Vec<Deed>) {
        let pages = [(Page::Table, "Table"), (Page::Runs, "Many runs")];
        deeds.extend(segments(ui, self.page, &pages, 92.0).map(Deed::Turn));
        from_right(ui, |ui| {
            let can_keep = !self.table.origins(tabs).is_empty();
            let keep = ui.add_enabled_ui(can_keep, |ui| button(ui, Icon::Check, "Keep the result")).inner;
            let keep = keep.on_hover_text("Makes each open sheet hold what its copy does now, as one undo step");
            deeds.extend(
                keep.on_disabled_hover_text("No actor is a copy of an open sheet").clicked().then_some(Deed::Keep),
            );
            Popup::menu(&button(ui, Icon::FolderOpen, "Scenario"))
                .show(|ui| roomy(ui, 230.0, |ui| self.files(ui, deeds)));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let draft = &self.table.draft;
                let title = format!("{}{}", sentence(draft.file.title()), if draft.is_unsaved { " •" } else { "" });
                ui.add(Label::new(RichText::new(title).font(strong_font(14.0))).truncate());
                let about = Some(&*draft.file.scenario.description).filter(|about| !about.is_empty());
                let about = about.unwrap_or("It runs on copies: no sheet changes until you keep the result.");
                ui.add(Label::new(RichText::new(about).size(12.0).color(tokens(ui).text_faint)).truncate());
            });
        });
    }

    fn files(&self, ui: &mut Ui, deeds: &mut Vec<Deed>) {
        let mut offer =
            |ui: &mut Ui, name: &str, deed| deeds.extend(item(ui, name, "", false).clicked().then_some(deed));
        offer(ui, "Open a scenario…", Deed::Ask(SimFile::Open));
        offer(ui, "Save the scenario…", Deed::Ask(SimFile::Save));
        ui.separator();
        for (title, path) in &self.offers.scenarios {
            offer(ui, title, Deed::Replace(Next::Scenario(path.clone())));
        }
        if self.offers.scenarios.is_empty() {
            Frame::new().inner_margin(8).show(ui, |ui| note(ui, "This template comes with no scenarios."));
        }
        ui.separator();
        offer(ui, "Close the simulation", Deed::Replace(Next::Nothing));
    }
}
