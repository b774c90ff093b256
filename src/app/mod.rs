//! The window. It draws documents and turns clicks into edits; it works nothing out by itself.

mod attachment;
mod autofill;
mod bar;
mod bulk;
mod command;
mod configure;
mod dialogs;
mod execute;
mod files;
mod forms;
mod formula_box;
mod fuzzy;
mod help;
mod import;
mod importing;
mod keymap;
mod launch;
mod libraries;
mod modifier_form;
mod odds;
#[cfg(feature = "measure")]
mod offscreen;
mod pacing;
mod palette;
mod panes;
mod party;
mod play;
mod print;
mod prompt;
mod raw;
mod reading;
mod reload;
mod saving;
mod selection;
mod serving;
mod settings;
mod sheet;
mod shortcuts;
mod sim;
mod start;
mod tab;
#[cfg(test)]
mod tests;
mod theme;
mod visit;
mod widgets;
mod workspace;

use std::collections::VecDeque;

use egui::{Align2, Context, Event, Id, Key, LayerId, Order, Stroke, StrokeKind, Ui, ViewportCommand};
pub(crate) use launch::open_window;
#[cfg(feature = "measure")]
pub(crate) use offscreen::{Offscreen, open_empty_window};

use command::Command;
use dialogs::Dialogs;
use files::OpenDialog;
use pacing::Pacing;
use palette::Palette;
use party::Party;
use prompt::Prompt;
use settings::Settings;
use shortcuts::ShortcutsDialog;
use start::StartPage;
use tab::{Tab, TabId};

struct App {
    ctx: Context,
    settings: Settings,
    tabs: Vec<Tab>,
    /// `None` is the start page, the party or the simulation.
    active: Option<TabId>,
    tabs_opened: u64,
    start: StartPage,
    party: Party,
    forms: forms::Forms,
    simulation: sim::Simulation,
    palette: Option<Palette>,
    shortcuts: Option<ShortcutsDialog>,
    mapping: Option<import::Mapping>,
    /// For how many more frames the clipboard's cells are waited for.
    awaits_cells: Option<u8>,
    bulk: Option<bulk::BulkDialog>,
    transcripts: panes::Transcripts,
    /// The first is shown, and the rest wait for it.
    prompts: VecDeque<Prompt>,
    pacing: Pacing,
    /// What gets the keyboard once the prompts are answered.
    refocus: Option<Id>,
    dialogs: Box<dyn Dialogs>,
    dialog: Option<OpenDialog>,
    /// The copies of kept files that other programs were given. They go when the window closes.
    copies: Vec<tempfile::TempDir>,
    /// The text box that has been typed in since it got the focus, with the length of the change log then.
    typing_in: Option<(Id, usize)>,
    /// Each tab's revision when linked rows were last filled.
    linked_at: Vec<(TabId, u64)>,
    title: String,
    /// Without one, files are reloaded only when a sheet is saved.
    watch: Option<reload::Watch>,
    /// Without one, nothing is autosaved.
    keeper: Option<saving::Keeper>,
}

impl App {
    fn new(ctx: &Context, settings: Settings, dialogs: Box<dyn Dialogs>) -> Self {
        theme::install(ctx);
        ctx.set_theme(settings.theme);
        ctx.options_mut(|options| {
            // These keys are commands of ours: they zoom the sheet, and ask before quitting.
            options.zoom_with_keyboard = false;
            options.quit_shortcuts.clear();
        });
        Self {
            ctx: ctx.clone(),
            settings,
            tabs: Vec::new(),
            active: None,
            tabs_opened: 0,
            start: StartPage::default(),
            party: Party::default(),
            forms: Default::default(),
            simulation: Default::default(),
            palette: None,
            shortcuts: None,
            mapping: None,
            awaits_cells: None,
            bulk: None,
            transcripts: panes::Transcripts::default(),
            prompts: VecDeque::new(),
            pacing: Pacing::default(),
            refocus: None,
            dialogs,
            dialog: None,
            copies: Vec::new(),
            typing_in: None,
            linked_at: Vec::new(),
            title: String::new(),
            watch: None,
            keeper: None,
        }
    }

    fn tab(&self, id: TabId) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    fn tab_mut(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    fn current(&self) -> Option<&Tab> {
        self.tab(self.active?)
    }

    fn current_mut(&mut self) -> Option<&mut Tab> {
        self.tab_mut(self.active?)
    }

    fn activate(&mut self, tab: Option<TabId>) {
        (self.party.is_shown, self.simulation.is_shown) = (false, false);
        if tab != self.active {
            self.current_mut().map(Tab::settle);
            self.active = tab;
            self.start.forget_installed();
        }
    }

    fn show_party(&mut self) -> &mut Party {
        self.activate(None);
        self.party.is_shown = true;
        &mut self.party
    }

    fn shortcut(&mut self) -> Option<Command> {
        let focused = self.ctx.memory(|memory| memory.focused()).filter(|_| self.ctx.text_edit_focused());
        // Once the sheet has changed, what was typed is part of it, even if the box has kept the keyboard.
        let focused = focused.map(|id| (id, self.current().map_or(0, |tab| tab.document.changes().len())));
        self.typing_in = self.typing_in.filter(|_| self.typing_in == focused);
        for event in self.ctx.input(|input| input.events.clone()) {
            match event {
                Event::Text(_)
                | Event::Paste(_)
                | Event::Cut
                | Event::Key { key: Key::Backspace | Key::Delete, .. } => {
                    self.typing_in = focused;
                }
                Event::Key { key: Key::Enter, .. } => self.typing_in = None,
                _ => {}
            }
        }
        let is_asking = !self.prompts.is_empty() || self.current().is_some_and(|tab| tab.modifier_form.is_some());
        if is_asking
            || self.forms.is_asking()
            || self.palette.is_some()
            || self.shortcuts.is_some()
            || self.mapping.is_some()
            || self.bulk.is_some()
        {
            return None;
        }
        self.ctx.input_mut(|input| self.settings.keymap.pressed(input, self.typing_in.is_some()))
    }

    fn take_drops(&mut self, ui: &Ui) {
        for file in self.ctx.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            self.take_dropped(file.path());
        }
        if self.ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter = self.ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop")));
            let (tokens, rect) = (theme::tokens(ui), self.ctx.content_rect().shrink(12.0));
            let fill = tokens.accent_wash.gamma_multiply(0.92);
            painter.rect(rect, 12, fill, Stroke::new(2.0, tokens.accent), StrokeKind::Inside);
            let words = "Drop a character, a template, a library or a file to import";
            painter.text(rect.center(), Align2::CENTER_CENTER, words, theme::strong_font(20.0), tokens.accent);
        }
    }

    fn name_window(&mut self) {
        let title = self.current().map_or_else(
            || "Sheetwright".to_owned(),
            |tab| {
                format!("{}{} – Sheetwright", if tab.document.is_unsaved() { "• " } else { "" }, tab.document.title())
            },
        );
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// This runs even while the window is minimised, when it can still be asked to close.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.take_answer();
        self.tend_servers();
        self.autosave();
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_quit() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.pacing.pace(&mut input.events) {
            ctx.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.take_drops(ui);
        self.take_cells();
        self.follow_files();
        self.follow_links();
        let mut wishes = Vec::from_iter(self.shortcut().map(execute::Wish::Command));
        bar::show(ui, self, &mut wishes);
        self.current().into_iter().for_each(|tab| reload::banner(ui, tab));
        if let Some(tab) = self.tabs.iter_mut().find(|tab| Some(tab.id) == self.active) {
            saving::banner(ui, tab, &self.settings, &mut wishes);
        }
        match self.tabs.iter_mut().find(|tab| Some(tab.id) == self.active) {
            Some(tab) => workspace::show(ui, tab, &mut self.transcripts, &mut self.settings, &mut wishes),
            None if self.simulation.is_shown => self.show_simulation(ui),
            None if self.party.is_shown => self.party.show(ui, &mut self.tabs, &mut self.settings, &mut wishes),
            None => self.start.show(ui, &self.settings.recent, &mut wishes),
        }
        // Before the wishes, so that the key that opens one of these does not act in it as well.
        self.show_palette(ui);
        if self.shortcuts.take_if(|dialog| !dialog.show(ui, &mut self.settings.keymap)).is_some() {
            self.ctx.request_repaint();
        }
        self.show_mapping(ui);
        self.show_bulk(ui);
        for wish in wishes {
            self.grant(wish);
            self.ctx.request_repaint();
        }
        self.show_forms(ui);
        self.show_prompt(ui);
        widgets::close_list_left_behind(&self.ctx);
        self.tend_servers();
        self.gather_news();
        self.name_window();
        self.autosave();
    }

    fn save(&mut self, _: &mut dyn eframe::Storage) {
        self.settings.store();
    }
}
