//! The top of the window: menus, the mode switch and the tabs.

use egui::{
    Align2, Button, Color32, CornerRadius, FontId, Frame, Margin, MenuBar, Panel, Rect, Role, ScrollArea, Sense,
    Stroke, ThemePreference, Ui, UiBuilder, WidgetInfo, text::LayoutJob, vec2,
};

use super::{
    App,
    command::Command,
    execute::Wish,
    files::file_name,
    forms::FormFile,
    tab::{Mode, Tab},
    theme::{self, Icon, strong_font, tokens},
    widgets::{glyph_button, icon_button, in_display_order, paint_focus, segments, sentence},
};
use crate::{
    engine::State,
    layout::{Paper, Presentation, Skin},
};

const TAB_HEIGHT: f32 = 32.0;
const TOOLS_WIDTH: f32 = 268.0;

pub fn show(ui: &mut Ui, app: &App, wishes: &mut Vec<Wish>) {
    let frame = Frame::new().fill(tokens(ui).bar).inner_margin(Margin { left: 8, right: 8, top: 6, bottom: 0 });
    Panel::top("bar").frame(frame).show(ui, |ui| {
        let mut bar = Bar { app, wishes };
        let line = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), 28.0));
        ui.horizontal(|ui| {
            ui.set_min_height(line.height());
            MenuBar::new().ui(ui, |ui| bar.menus(ui));
        });
        if let Some(tab) = app.current() {
            let middle = Rect::from_center_size(line.center(), vec2(292.0, line.height()));
            let modes = Mode::ALL.map(|mode| (Command::Mode(mode), Command::Mode(mode).label()));
            let mut switch = ui.new_child(UiBuilder::new().max_rect(middle));
            if tab.document.is_locked() {
                switch.disable();
            }
            let chosen = segments(&mut switch, Command::Mode(tab.mode), &modes, 96.0);
            bar.wishes.extend(chosen.map(Wish::Command));
            // From the left, as that is the order in which Tab goes through them.
            let corner = UiBuilder::new().max_rect(line.with_min_x(line.right() - TOOLS_WIDTH));
            bar.tools(&mut ui.new_child(corner.layout(egui::Layout::left_to_right(egui::Align::Center))));
        }
        ui.add_space(2.0);
        bar.tabs(ui);
    });
}

struct Bar<'a> {
    app: &'a App,
    wishes: &'a mut Vec<Wish>,
}

impl Bar<'_> {
    fn menus(&mut self, ui: &mut Ui) {
        use Command::*;
        ui.spacing_mut().button_padding = vec2(9.0, 5.0);
        ui.spacing_mut().item_spacing.x = 0.0;
        menu(ui, "File", |ui| {
            self.items(ui, &[StartPage, NewGame, Open, OpenTemplate, Import]);
            ui.add_enabled_ui(!self.app.settings.recent.is_empty(), |ui| {
                submenu(ui, "Open recent", |ui| self.recent(ui))
            });
            ui.separator();
            self.items(ui, &[Save, SaveAs, Versions, Recover]);
            ui.separator();
            self.items(ui, &[SaveHouseRules, ApplyTemplate, SendTemplate, SwapLayers]);
            ui.separator();
            self.items(ui, &[Print, ExportPdf, ExportPng, ExportCsv, ExportMany]);
            submenu(ui, "Paper", |ui| self.items(ui, &self::Paper::ALL.map(Command::Paper)));
            ui.separator();
            self.items(ui, &[Form(FormFile::PrintOn), Form(FormFile::FillFrom)]);
            ui.separator();
            self.items(ui, &[CloseTab, Quit]);
        });
        menu(ui, "Edit", |ui| {
            self.items(ui, &[Undo, Redo]);
            ui.separator();
            self.items(ui, &[CopyMarkdown, PasteCells]);
            ui.separator();
            self.items(ui, &[Find]);
        });
        menu(ui, "View", |ui| {
            self.items(ui, &[Palette]);
            ui.separator();
            self.items(ui, &self::Mode::ALL.map(Command::Mode));
            self.items(ui, &[if self.app.is_enabled(Unlock) { Unlock } else { Lock }]);
            self.items(ui, &[RawView, ShowParty, Simulate]);
            ui.separator();
            self.items(ui, &[ZoomIn, ZoomOut, ZoomReset]);
            ui.separator();
            self.items(ui, &[ToggleOutline, ToggleSide, ToggleBottom]);
            ui.separator();
            if let Some(tab) = self.app.current() {
                ui.add_enabled_ui(!tab.document.is_locked(), |ui| self.looks(ui, tab));
            }
            let themes = [ThemePreference::System, ThemePreference::Light, ThemePreference::Dark];
            submenu(ui, "Theme", |ui| self.items(ui, &themes.map(Theme)));
            ui.separator();
            self.items(ui, &[NextTab, PreviousTab]);
        });
        menu(ui, "Sheet", |ui| {
            self.items(ui, &[ShowLibrary, LoadLibrary, AutoFill]);
            ui.separator();
            self.items(ui, &[AddModifier, LinkCharacter, ShowChoices, ShowInspector, ShowProblems, ShowChanges]);
            ui.separator();
            self.items(ui, &[Console, Chat]);
            self.items(ui, &[crate::model::Channel::Output, crate::model::Channel::Chat].map(SaveTranscript));
            ui.separator();
            self.items(ui, &[Serve]);
        });
        menu(ui, "Actions", |ui| {
            let picked = super::play::menu(ui, self.app.current(), |ui, name| item(ui, name, "", false));
            self.wishes.extend(picked.map(Wish::Play));
        });
        menu(ui, "Help", |ui| self.items(ui, &[Shortcuts, About]));
    }

    /// Undo and Redo say what they would do.
    fn name(&self, command: Command) -> String {
        let document = self.app.current().map(|tab| &tab.document);
        let step = match command {
            Command::Undo => document.and_then(|document| document.next_undo()),
            Command::Redo => document.and_then(|document| document.next_redo()),
            _ => None,
        };
        step.map_or_else(|| command.label().to_owned(), |step| format!("{} {step}", command.label()))
    }

    fn items(&mut self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            let keys = self.app.settings.keymap.text(ui.ctx(), command);
            let draw = |ui: &mut Ui| item(ui, &self.name(command), &keys, self.app.is_checked(command));
            if ui.add_enabled_ui(self.app.is_enabled(command), draw).inner.clicked() {
                self.wishes.push(Wish::Command(command));
            }
        }
    }

    fn recent(&mut self, ui: &mut Ui) {
        for path in &self.app.settings.recent {
            if item(ui, &file_name(path), "", false).on_hover_text(path.display().to_string()).clicked() {
                self.wishes.push(Wish::Open(path.clone()));
            }
        }
    }

    fn looks(&mut self, ui: &mut Ui, tab: &Tab) {
        let state = tab.document.state();
        let mut offer = |ui: &mut Ui, name: &str, title: &str, current: Option<&str>, wish: fn(String) -> Wish| {
            if item(ui, title, "", current.is_some_and(|current| current.eq_ignore_ascii_case(name))).clicked() {
                self.wishes.push(wish(name.to_owned()));
            }
        };
        submenu(ui, "Layout", |ui| {
            let current = state.layout().or(Presentation::layouts(state.program()).next());
            for name in Presentation::layouts(state.program()) {
                offer(ui, name, &layout_title(state, name), current, Wish::Layout);
            }
        });
        submenu(ui, "Skin", |ui| {
            for name in Skin::offered(state) {
                offer(ui, &name, &spelled(&name), state.skin().or(Some(Skin::DEFAULT)), Wish::Skin);
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let groups: [&[_]; 4] = [
            &[(Command::Palette, Icon::Search)],
            &[(Command::Undo, Icon::Undo2), (Command::Redo, Icon::Redo2)],
            &[(Command::Save, Icon::Save), (Command::ExportPdf, Icon::FileDown)],
            &[
                (Command::ToggleOutline, Icon::PanelLeft),
                (Command::ToggleBottom, Icon::PanelBottom),
                (Command::ToggleSide, Icon::PanelRight),
            ],
        ];
        for group in groups {
            for &(command, icon) in group {
                let name = format!("{} (toolbar)", command.label().trim_end_matches('…'));
                let color = if self.app.is_checked(command) { tokens(ui).accent } else { tokens(ui).text_soft };
                let draw = |ui: &mut Ui| glyph_button(ui, icon, &name, 28.0, color);
                let keys = self.app.settings.keymap.text(ui.ctx(), command);
                let button = ui.add_enabled_ui(self.app.is_enabled(command), draw).inner;
                let tip =
                    if keys.is_empty() { self.name(command) } else { format!("{}  ({keys})", self.name(command)) };
                if button.on_hover_text(tip).clicked() {
                    self.wishes.push(Wish::Command(command));
                }
            }
            ui.add_space(10.0);
        }
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.style_mut().always_scroll_the_only_direction = true;
        let strip = ScrollArea::horizontal().auto_shrink([false, true]).max_width(ui.available_width() - TAB_HEIGHT);
        let strip = strip.show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let on_party = self.app.party.is_shown;
                let on_table = self.app.simulation.is_shown;
                let start =
                    tab_face(ui, "Start", "Start page", self.app.active.is_none() && !on_party && !on_table, 0.0);
                self.wishes.extend(start.clicked().then_some(Wish::Activate(None)));
                if (on_party || self.app.tabs.len() > 1)
                    && ui.push_id("party", |ui| tab_face(ui, "Party", "Party page", on_party, 0.0)).inner.clicked()
                {
                    self.wishes.push(Wish::Command(Command::ShowParty));
                }
                if (on_table || self.app.simulation.is_open())
                    && ui
                        .push_id("table", |ui| tab_face(ui, "Simulation", "Simulation page", on_table, 0.0))
                        .inner
                        .clicked()
                {
                    self.wishes.push(Wish::ShowSimulation);
                }
                for tab in &self.app.tabs {
                    ui.push_id(tab.id, |ui| self.tab(ui, tab));
                    super::serving::badge(ui, tab, self.wishes);
                }
                if !self.app.tabs.is_empty() && icon_button(ui, Icon::Plus, "New tab").clicked() {
                    self.wishes.push(Wish::Command(Command::StartPage));
                }
            });
        });
        if strip.content_size.x > strip.inner_rect.width() {
            let corner = Rect::from_min_size(strip.inner_rect.right_top() + vec2(4.0, 2.0), vec2(28.0, 28.0));
            self.all_tabs(&mut ui.new_child(UiBuilder::new().max_rect(corner)));
        }
    }

    /// The menu for when they do not all fit.
    fn all_tabs(&mut self, ui: &mut Ui) {
        let mut list = |ui: &mut Ui| {
            self.items(ui, &[Command::StartPage, Command::ShowParty]);
            ui.separator();
            for tab in &self.app.tabs {
                let line =
                    ui.push_id(tab.id, |ui| item(ui, &tab.document.title(), "", self.app.active == Some(tab.id)));
                self.wishes.extend(line.inner.clicked().then_some(Wish::Activate(Some(tab.id))));
            }
        };
        let button = icon_button(ui, Icon::ChevronDown, "All tabs");
        egui::Popup::menu(&button).show(|ui| ScrollArea::vertical().show(ui, |ui| roomy(ui, 220.0, &mut list)));
    }

    fn tab(&mut self, ui: &mut Ui, tab: &Tab) {
        let (title, unsaved) = (tab.document.title(), tab.is_unsaved());
        let name = format!("Tab {title}{}", if unsaved { ", unsaved" } else { "" });
        let face = tab_face(ui, &title, &name, self.app.active == Some(tab.id), 32.0);
        if unsaved {
            ui.painter().circle_filled(face.rect.right_center() - vec2(33.0, 0.0), 3.5, tokens(ui).warning);
        }
        let corner = Rect::from_center_size(face.rect.right_center() - vec2(15.0, 0.0), vec2(20.0, 20.0));
        let (mut corner, color) = (ui.new_child(UiBuilder::new().max_rect(corner)), tokens(ui).text_faint);
        let close = glyph_button(&mut corner, Icon::X, &format!("Close {title}"), 20.0, color);
        let face = face.on_hover_text(
            tab.document
                .path()
                .or(tab.document.designed_folder())
                .map_or("Not saved yet".into(), |path| path.to_string_lossy()),
        );
        if close.clicked() || face.middle_clicked() {
            self.wishes.push(Wish::Close(tab.id));
        } else if face.clicked() {
            self.wishes.push(Wish::Activate(Some(tab.id)));
        }
    }
}

/// What a layout calls itself, or else its name.
pub(super) fn layout_title(state: &State, name: &str) -> String {
    let own = state.program().template.layouts.get(name).and_then(|layout| layout.get("name")?.as_text());
    own.map_or_else(|| spelled(name), str::to_owned)
}

pub(super) fn spelled(name: &str) -> String {
    sentence(&name.replace(['-', '_'], " "))
}

fn menu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let button = ui.menu_button(name, |ui| roomy(ui, 250.0, contents));
    paint_focus(ui, &button.response);
}

pub(super) fn submenu(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) -> egui::Response {
    let button = ui.menu_button((tick(false), name), |ui| roomy(ui, 170.0, contents));
    button.response.accessible_name(name)
}

pub(super) fn roomy(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.set_min_width(width);
    ui.spacing_mut().button_padding = vec2(6.0, 4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    contents(ui);
}

pub(super) fn item(ui: &mut Ui, name: &str, keys: &str, checked: bool) -> egui::Response {
    const LONGEST: usize = 56;
    let short: String = name.chars().take(LONGEST).chain(name.chars().nth(LONGEST).map(|_| '…')).collect();
    let response =
        ui.add(Button::new((tick(checked), short)).shortcut_text(keys).wrap_mode(egui::TextWrapMode::Extend));
    response.widget_info(|| WidgetInfo::selected(Role::MenuItem, ui.is_enabled(), checked, name));
    response
}

/// An unticked item keeps the room, so that the names line up.
fn tick(checked: bool) -> egui::RichText {
    let tick = theme::icon(Icon::Check);
    if checked { tick } else { tick.color(Color32::TRANSPARENT) }
}

/// A tab with `spare` room after its title.
fn tab_face(ui: &mut Ui, title: &str, name: &str, active: bool, spare: f32) -> egui::Response {
    let tokens = tokens(ui);
    let (font, color) =
        if active { (strong_font(13.0), tokens.text) } else { (FontId::proportional(13.0), tokens.text_soft) };
    let line = |font| {
        let mut job = LayoutJob::simple_singleline(in_display_order(title), font, color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(180.0);
        ui.painter().layout_job(job)
    };
    // Measured in bold either way, so that the tabs stay put.
    let (text, width) = (line(font), line(strong_font(13.0)).size().x);
    let (rect, response) = ui.allocate_exact_size(vec2(width + 26.0 + spare, TAB_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, active, name));
    if active || response.hovered() {
        let top = CornerRadius { nw: 7, ne: 7, sw: 0, se: 0 };
        ui.painter().rect_filled(rect, top, if active { tokens.raised } else { tokens.hover });
    }
    let was_active = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(response.id), active));
    if active {
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(2.0, tokens.accent));
        if !was_active {
            response.scroll_to_me(None);
        }
    }
    let at = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(13.0, 0.0), text.size());
    ui.painter().galley(at.min, text, color);
    paint_focus(ui, &response);
    response
}
