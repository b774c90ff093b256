//! The one place where commands are carried out.

use std::path::PathBuf;

use egui::ViewportCommand;

use super::{
    App,
    attachment::Attachment,
    command::Command,
    configure::{Desk, Errand},
    files::{AfterSave, Purpose},
    modifier_form::Slot,
    panes::{BottomPage, SidePage},
    prompt::Prompt,
    selection::Bookmark,
    tab::{Mode, Tab, TabId},
};
use crate::{engine::Edit, export::Format, play};

/// What a bar or a page asks of the window as a whole.
pub enum Wish {
    Command(Command),
    Activate(Option<TabId>),
    /// Brings a sheet to the front, and selects a field of it.
    Reveal(TabId, Bookmark),
    Close(TabId),
    /// As it is, whichever sheet is in front.
    ShowSimulation,
    Open(PathBuf),
    Forget(PathBuf),
    OpenSample(&'static str, &'static [u8]),
    NewCharacter(PathBuf),
    RandomCharacter(PathBuf),
    Template(Errand),
    RemoveLibrary(String),
    PasteCells(super::import::Pasting, String),
    /// Opens a file dialog.
    Ask(Purpose),
    /// Asks whether to open a kept file in another program.
    Launch(Attachment),
    Layout(String),
    Skin(String),
    /// A change to the skins, as one step of the history under this title.
    Restyle(String, super::configure::Restyling),
    Play(play::Request),
    Saving(super::saving::Errand),
}

impl App {
    pub(super) fn grant(&mut self, wish: Wish) {
        match wish {
            Wish::Command(command) => self.execute(command),
            Wish::Activate(tab) => self.activate(tab),
            Wish::Reveal(tab, place) => self.reveal(tab, place),
            Wish::ShowSimulation => self.turn_to_simulation(),
            Wish::Close(tab) => self.close(tab),
            Wish::Open(path) => self.open(&path),
            Wish::Forget(path) => self.settings.forget(&path),
            Wish::OpenSample(name, bytes) => self.open_sample(name, bytes),
            Wish::NewCharacter(template) => self.new_character(&template),
            Wish::RandomCharacter(template) => self.new_random_character(&template),
            Wish::Template(errand) => self.run_errand(errand),
            Wish::Saving(errand) => self.run_saving_errand(errand),
            Wish::RemoveLibrary(name) => self.remove_library(name),
            Wish::PasteCells(pasting, text) => self.paste_cells(pasting, &text),
            Wish::Ask(purpose) => self.ask(purpose),
            Wish::Play(request) => {
                if let Some(tab) = self.current_mut()
                    && tab.settle_sheet()
                {
                    tab.leave_print();
                    tab.play(request);
                }
            }
            Wish::Launch(file) => self.prompts.push_back(Prompt::Attachment(file)),
            Wish::Layout(layout) => self.present(Some(layout), None),
            Wish::Restyle(title, restyling) => self.restyle(self.active, &title, restyling),
            Wish::Skin(skin) => self.present(None, Some(skin)),
        }
    }

    fn reveal(&mut self, id: TabId, place: Bookmark) {
        let Some(tab) = self.tab_mut(id) else { return };
        tab.leave_print();
        if let Some(found) = place.find(tab.document.state()).filter(|_| tab.mode == Mode::Use) {
            tab.view.go_to_selection(found);
        }
        tab.selection = Some(place);
        self.activate(Some(id));
    }

    /// Changes the layout or the skin, and keeps the other.
    fn present(&mut self, layout: Option<String>, skin: Option<String>) {
        let Some(tab) = self.current_mut() else { return };
        tab.settle();
        let state = tab.document.state();
        let head = &state.program().template.head;
        // What the template asks for anyway is not stored, so that the character goes on following it.
        let own = |new: Option<String>, old: Option<&str>, usual: &Option<String>| {
            new.or(old.map(str::to_owned)).filter(|name| Some(name) != usual.as_ref())
        };
        let (layout, skin) = (own(layout, state.layout(), &head.layout), own(skin, state.skin(), &head.skin));
        tab.apply(Edit::Present { layout, skin });
    }

    pub(super) fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let tab = self.current();
        let is_locked = tab.is_some_and(|tab| tab.document.is_locked());
        match command {
            _ if is_locked && super::print::is_barred_by_lock(command) => false,
            Unlock => is_locked,
            // A template that is being designed has no character's file to keep a lock in.
            Lock => tab.is_some_and(|tab| tab.document.designed_folder().is_none()),
            StartPage | Open | OpenTemplate | Import | Paper(_) | Quit | Theme(_) | Shortcuts | About => true,
            Palette | Simulate | ShowParty | NewGame => true,
            Recover => true,
            Mode(super::tab::Mode::Configure) | Desk(_) | LoadLibrary | ApplyTemplate | SendTemplate
                if tab.is_some_and(|tab| tab.document.template_problem().is_some()) =>
            {
                false
            }
            ExportMany | PasteCells => true,
            SaveHouseRules => tab.is_some_and(|tab| tab.document.template().has_own()),
            ApplyTemplate | SendTemplate => tab.is_some_and(|tab| !tab.document.template().is_shipped()),
            NextTurn | PreviousTurn => self.party.has_order(),
            SaveTranscript(channel) => self.transcripts.has(channel),
            NextTab | PreviousTab => !self.tabs.is_empty(),
            Undo => tab.is_some_and(|tab| tab.document.next_undo().is_some()),
            Redo => tab.is_some_and(|tab| tab.document.next_redo().is_some()),
            LinkCharacter => tab.is_some_and(|tab| tab.linked_list().is_some()),
            ToggleOutline => tab.is_some_and(|tab| tab.mode == super::tab::Mode::Configure),
            ToggleSide | ToggleBottom | RawView => tab.is_some_and(|tab| tab.mode != super::tab::Mode::Print),
            _ => tab.is_some(),
        }
    }

    /// For a command that stands for a setting, whether that is on.
    pub(super) fn is_checked(&self, command: Command) -> bool {
        match command {
            Command::Paper(paper) => {
                let own = self.current().and_then(|tab| tab.document.state().print_setup().paper);
                own.unwrap_or(self.settings.paper()) == paper
            }
            Command::Theme(theme) => self.settings.theme == theme,
            Command::Mode(mode) => self.current().is_some_and(|tab| tab.mode == mode),
            Command::ToggleOutline => self.settings.is_outline_open(&self.ctx),
            Command::RawView => self.current().is_some_and(|tab| tab.raw.is_shown),
            Command::Serve => self.current().is_some_and(|tab| tab.server.is_some()),
            Command::Simulate => self.simulation.is_shown,
            Command::ShowParty => self.party.is_shown,
            Command::ToggleSide => self.settings.side_open,
            Command::ToggleBottom => self.current().is_some_and(|tab| tab.shows_bottom(&self.settings)),
            _ => false,
        }
    }

    fn execute(&mut self, command: Command) {
        if !self.current_mut().is_none_or(Tab::settle) || !self.is_enabled(command) {
            return;
        }
        match (command, self.active) {
            (Command::StartPage, _) => self.activate(None),
            (Command::Open, _) => self.ask(Purpose::Open),
            (Command::Import, _) => self.ask(Purpose::Import),
            (Command::OpenTemplate, _) => self.ask(Purpose::OpenTemplate),
            (Command::NewGame | Command::SaveHouseRules | Command::SwapLayers, _)
            | (Command::ApplyTemplate | Command::SendTemplate, _) => self.execute_on_template(command),
            (Command::Save, Some(tab)) => self.save(tab, AfterSave::Stay),
            (Command::SaveAs, Some(tab)) => self.ask(Purpose::Save(tab, AfterSave::Stay)),
            (Command::ExportPdf, Some(tab)) => self.ask(Purpose::Export(tab, Format::PDF)),
            (Command::Versions, Some(tab)) => self.show_versions(tab),
            (Command::Recover, _) => self.offer_recovery(true),
            (Command::ExportPng, Some(tab)) => self.ask(Purpose::Export(tab, Format::PNG)),
            (Command::ExportCsv, Some(tab)) => self.ask(Purpose::Export(tab, Format::Csv)),
            (Command::LinkCharacter, Some(tab)) => {
                if let Some(list) = self.tab(tab).and_then(Tab::linked_list) {
                    self.ask(Purpose::Attach(tab, list));
                }
            }
            (Command::ExportMany, _) => self.open_bulk(),
            (Command::PasteCells, _) => self.ask_for_cells(),
            (Command::CopyMarkdown, _) => self.copy_markdown(),
            (Command::LoadLibrary, Some(tab)) => self.ask(Purpose::Library(tab)),
            (Command::Form(file), Some(tab)) => self.ask(Purpose::Form(tab, file)),
            (Command::AutoFill, Some(tab)) => self.propose_fill(tab),
            (Command::SaveTranscript(channel), _) => self.ask(Purpose::Transcript(channel)),
            (Command::CloseTab, Some(tab)) => self.close(tab),
            (Command::Serve, _) => self.toggle_serving(),
            (Command::Quit, _) => self.quit(),
            (Command::Paper(paper), _) => self.choose_paper(paper),
            (Command::Print, _) => self.print(),
            (Command::Lock | Command::Unlock, _) => self.ask_password(),
            (Command::ToggleOutline, _) => self.settings.set_outline_open(!self.is_checked(command)),
            (Command::ToggleSide, _) => self.settings.side_open ^= true,

            (Command::Theme(theme), _) => {
                self.settings.theme = theme;
                self.ctx.set_theme(theme);
            }
            (Command::NextTab, _) => self.turn_tabs(1),
            (Command::PreviousTab, _) => self.turn_tabs(self.tabs.len()),
            (Command::Simulate, _) => self.simulate(),
            (Command::ShowParty, _) => self.show_party().wants_focus = true,
            (Command::NextTurn, _) => self.show_party().next_turn(),
            (Command::PreviousTurn, _) => self.show_party().previous_turn(),
            (Command::Palette, _) => self.open_palette(),
            (Command::Shortcuts, _) => self.shortcuts = Some(Default::default()),
            (Command::About, _) => self.prompts.push_back(Prompt::About),
            _ => self.execute_in_tab(command),
        }
    }

    fn execute_in_tab(&mut self, command: Command) {
        let Some(tab) = self.tabs.iter_mut().find(|tab| Some(tab.id) == self.active) else { return };
        let needs_panes = matches!(
            command,
            Command::ShowProblems | Command::ShowChanges | Command::Console | Command::Chat | Command::AddModifier
        );
        if matches!(command, Command::ShowChoices | Command::ShowLibrary | Command::ShowInspector)
            || (needs_panes && tab.mode == Mode::Print)
        {
            tab.set_mode(Mode::Use);
        }
        match command {
            Command::Undo => tab.undo(),
            Command::Redo => tab.redo(),
            Command::Mode(mode) => tab.set_mode(mode),
            Command::Desk(desk) => {
                tab.set_mode(Mode::Configure);
                tab.inspector.desk = desk;
            }
            Command::RawView => tab.raw.is_shown ^= true,
            Command::ToggleBottom => *tab.bottom_switch(&mut self.settings) ^= true,
            Command::ZoomIn => tab.view.zoom_in(),
            Command::ZoomOut => tab.view.zoom_out(),
            Command::ZoomReset => tab.view.zoom_reset(),
            Command::AddModifier => tab.edit_modifier(Slot::Own { row: None, index: None }),
            Command::Find if tab.mode != Mode::Configure => {
                tab.set_mode(Mode::Use);
                tab.raw.is_shown = false;
                tab.view.search();
            }
            Command::Find => {
                (tab.inspector.desk, tab.inspector.outline.wants_focus) = (Desk::Sheet, true);
                self.settings.set_outline_open(true);
            }
            Command::ShowLibrary => {
                (tab.side_page, self.settings.side_open) = (SidePage::Library, true);
                tab.library.wants_focus = true;
            }
            Command::ShowChoices => {
                (tab.side_page, self.settings.side_open, tab.choices.wants_focus) = (SidePage::Choices, true, true);
            }
            Command::ShowProblems => {
                tab.bottom_page = BottomPage::Problems;
                *tab.bottom_switch(&mut self.settings) = true;
            }
            Command::ShowInspector => (tab.side_page, self.settings.side_open) = (SidePage::Inspector, true),
            Command::ShowChanges => {
                tab.bottom_page = BottomPage::Changes;
                *tab.bottom_switch(&mut self.settings) = true;
            }
            Command::Console | Command::Chat => {
                tab.bottom_page = if command == Command::Chat { BottomPage::Chat } else { BottomPage::Output };
                *tab.bottom_switch(&mut self.settings) = true;
                tab.output.wants_focus = true;
            }
            _ => {}
        }
    }

    /// The start page counts as the first tab.
    fn turn_tabs(&mut self, steps: usize) {
        let ring: Vec<_> = [None].into_iter().chain(self.tabs.iter().map(|tab| Some(tab.id))).collect();
        let here = ring.iter().position(|tab| *tab == self.active).unwrap_or(0);
        self.activate(ring[(here + steps) % ring.len()]);
    }

    pub(super) fn quit(&mut self) {
        if self.may_quit() {
            self.ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    /// True if nothing would be lost; else asks about the first sheet that is unsaved.
    pub(super) fn may_quit(&mut self) -> bool {
        if self.tabs.iter_mut().map(Tab::settle).filter(|settled| !settled).count() > 0 {
            return false;
        }
        let Some(tab) = self.tabs.iter().find(|tab| tab.is_unsaved()).map(|tab| tab.id) else {
            return self.may_leave_simulation();
        };
        self.confirm_close(tab, AfterSave::Quit);
        false
    }

    fn close(&mut self, id: TabId) {
        let Some(tab) = self.tab_mut(id) else { return };
        match (tab.settle(), tab.is_unsaved()) {
            (false, _) => {}
            (true, true) => self.confirm_close(id, AfterSave::Close),
            (true, false) => self.drop_tab(id),
        }
    }

    fn confirm_close(&mut self, tab: TabId, then: AfterSave) {
        self.activate(Some(tab));
        self.prompts.retain(|prompt| !matches!(prompt, Prompt::Unsaved(..)));
        self.prompts.push_front(Prompt::Unsaved(tab, then));
    }

    pub(super) fn go_on(&mut self, tab: TabId, then: AfterSave) {
        if then != AfterSave::Stay {
            self.drop_tab(tab);
        }
        if then == AfterSave::Quit {
            self.quit();
        }
    }

    pub(super) fn drop_tab(&mut self, id: TabId) {
        let Some(index) = self.tabs.iter().position(|tab| tab.id == id) else { return };
        self.tabs.remove(index);
        if self.active == Some(id) {
            self.active = self.tabs.get(index).or(self.tabs.last()).map(|tab| tab.id);
        }
        // Rows that followed the closed sheet go back to what its file says.
        self.tabs.iter_mut().for_each(|tab| tab.document.read_links());
    }
}
