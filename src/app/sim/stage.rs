//! The Table page: the clock above, the cards beside the map or a sheet, and the record beneath.

use egui::{CentralPanel, Frame, Key, Margin, Modifiers, Panel, Popup, Rect, ScrollArea, Stroke, Ui, UiBuilder, vec2};

use super::{Deed, SimFile, Source, View, card::Card, map::Map, record};
use crate::app::{
    bar::{item, roomy},
    formula_box::{Remark, Tone, show_remarks},
    selection::Bookmark,
    sheet::{SheetEvent, SheetMode},
    tab::Tab,
    theme::{Icon, RADIUS, strong_font, tokens},
    widgets::{button, from_right, glyph, icon_button, page_tab},
};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

impl View {
    pub(super) fn show_table(&mut self, ui: &mut Ui, tabs: &[Tab], is_held: bool, deeds: &mut Vec<Deed>) {
        let (tokens, height) = (tokens(ui), ui.available_height());
        let is_free = ui.memory(|memory| memory.focused()).is_none_or(|id| id == Map::id());
        (self.hand.has_keyboard, self.hand.hovered) = (is_free && !is_held && !Popup::is_any_open(ui.ctx()), None);
        self.keys(ui, deeds);
        let pane = Frame::new().fill(tokens.surface);
        Panel::top("transport").frame(pane.inner_margin(Margin::symmetric(12, 4))).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 26.0;
            let line = vec2(ui.available_width(), 36.0);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(line, layout, |ui| self.player.show(ui, &self.table, deeds));
        });
        Panel::left("actors").frame(pane).resizable(true).default_size(304.0).size_range(280.0..=460.0).show(
            ui,
            |ui| {
                ScrollArea::vertical().auto_shrink(false).content_margin(10).show(ui, |ui| self.cards(ui, tabs, deeds));
            },
        );
        let record = Panel::bottom("record").frame(pane).resizable(true).default_size((height * 0.3).min(260.0));
        record.size_range(130.0..=(height * 0.6).max(130.0)).show(ui, |ui| self.record(ui, deeds));
        CentralPanel::no_frame().frame(Frame::new().fill(tokens.backdrop)).show(ui, |ui| {
            let has_map = self.standings.iter().any(|standing| standing.place.is_some());
            let shows_sheet = self.shows_sheet || !has_map;
            Panel::top("stage").frame(pane.inner_margin(Margin::symmetric(4, 0))).show(ui, |ui| {
                ui.spacing_mut().interact_size.y = 32.0;
                ui.horizontal(|ui| self.stage_tabs(ui, has_map, shows_sheet, deeds));
            });
            let room = ui.available_rect_before_wrap();
            if shows_sheet {
                self.show_sheet(ui, deeds);
            } else {
                self.map.show(ui, &self.standings, &self.choices, &self.hand, deeds);
            }
            self.show_notice(ui, room);
        });
    }

    fn keys(&self, ui: &Ui, deeds: &mut Vec<Deed>) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if self.hand.armed.is_some() && pressed(Key::Escape) {
            deeds.push(Deed::Disarm);
        }
        if !self.hand.has_keyboard {
            return;
        }
        let (count, me) = (self.standings.len(), self.hand.actor);
        let next_target = (self.hand.target.map_or(0, |target| target + 1)..count).find(|&other| other != me);
        let abilities = DIGITS.into_iter().zip(self.choices.iter().map(|choice| Deed::Choose(choice.ability)));
        let others = [
            (Key::Space, Deed::Toggle),
            (Key::N, Deed::Pass(self.table.step())),
            (Key::T, Deed::Target(next_target)),
            (Key::A, Deed::Select((me + 1) % count)),
        ];
        deeds.extend(abilities.chain(others).filter(|(key, _)| pressed(*key)).map(|(_, deed)| deed));
    }

    fn cards(&mut self, ui: &mut Ui, tabs: &[Tab], deeds: &mut Vec<Deed>) {
        let origins = self.table.origins(tabs);
        for (actor, standing) in self.standings.iter().enumerate() {
            let is_stale = origins.iter().any(|&(own, _, has_changed)| own == actor && has_changed);
            let card = Card { table: &self.table, actor, hand: &mut self.hand, is_stale, deeds };
            ui.push_id(actor, |ui| card.show(ui, standing, &self.choices));
            ui.add_space(4.0);
        }
        let add = ui.vertical_centered(|ui| button(ui, Icon::UserPlus, "Add an actor")).inner;
        Popup::menu(&add).show(|ui| roomy(ui, 240.0, |ui| self.newcomers(ui, tabs, deeds)));
    }

    fn newcomers(&self, ui: &mut Ui, tabs: &[Tab], deeds: &mut Vec<Deed>) {
        let mut offer =
            |ui: &mut Ui, name: &str, kind, deed| deeds.extend(item(ui, name, kind, false).clicked().then_some(deed));
        let (actor, seated) = (self.hand.actor, self.table.origins(tabs));
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            for (_, tab) in tabs.iter().enumerate().filter(|(index, _)| !seated.iter().any(|(_, tab, _)| tab == index))
            {
                offer(ui, &format!("Add {}", tab.document.title()), "open", Deed::Join(Source::Tab(tab.id)));
            }
            for &(ref title, file, bytes) in &self.offers.samples {
                offer(ui, &format!("Add the sample {title}"), "", Deed::Join(Source::Sample(file, bytes)));
            }
        });
        offer(ui, &format!("Add a copy of {}", self.table.name(actor)), "", Deed::Join(Source::Copy(actor)));
        offer(ui, "Add a blank sheet", "", Deed::Join(Source::Blank(actor)));
        offer(ui, "Add from a file…", "", Deed::Ask(SimFile::Actor));
    }

    fn stage_tabs(&self, ui: &mut Ui, has_map: bool, shows_sheet: bool, deeds: &mut Vec<Deed>) {
        let (tokens, sheet) = (tokens(ui), format!("Sheet of {}", self.table.name(self.hand.actor)));
        for (is_sheet, name) in [(false, "Map"), (true, sheet.as_str())].into_iter().skip(usize::from(!has_map)) {
            let tab = page_tab(ui, name, 0, tokens.accent, is_sheet == shows_sheet);
            deeds.extend(tab.clicked().then_some(Deed::ShowSheet(is_sheet)));
        }
        from_right(ui, |ui| {
            ui.add_space(8.0);
            let trial = &self.table.timeline.now;
            let Some(ending) = trial.ending() else { return };
            let outcome = match ending.winner {
                Some(side) => format!("{} wins", trial.sides()[side]),
                None if ending.is_timed_out => "Time is up".to_owned(),
                None => "The run is over".to_owned(),
            };
            let words = egui::RichText::new(format!("{outcome} after {}", self.table.span(ending.time)));
            ui.label(words.font(strong_font(13.0)).color(tokens.good))
                .on_hover_text("Time can go on, without the scripts");
            glyph(ui, Icon::Flag, 14.0, tokens.good);
        });
    }

    fn show_sheet(&mut self, ui: &mut Ui, deeds: &mut Vec<Deed>) {
        let (actor, state) = (self.hand.actor, self.table.state(self.hand.actor));
        let selected = self.selection.as_ref().and_then(|selection| selection.find(state));
        let actions = self.table.now().actions(actor);
        for event in self.sheet.show(ui, state, actions, SheetMode::Use, selected, &mut |_, _| {}) {
            match event {
                SheetEvent::Edit(edit) => deeds.push(Deed::Do(actor, crate::play::Request::Edit(edit))),
                SheetEvent::Play(request) => deeds.push(Deed::Do(actor, request)),
                SheetEvent::Select(place) => self.selection = Some(Bookmark::new(state, place)),
                SheetEvent::View(_) => {}
                SheetEvent::Situation(..)
                | SheetEvent::PasteCells(..)
                | SheetEvent::PickFile(_)
                | SheetEvent::SaveFile(_)
                | SheetEvent::OpenFile(_) => {
                    self.notice = Some(Remark::new(Tone::Warning, "That can only be done in the sheet's own tab."));
                }
            }
        }
    }

    fn record(&mut self, ui: &mut Ui, deeds: &mut Vec<Deed>) {
        let (frame, name) = (Frame::new().inner_margin(Margin::symmetric(10, 6)), self.table.name(self.hand.actor));
        let foot = |id: &'static str| Panel::bottom(id).frame(frame).show_separator_line(false);
        let half = Panel::left("log").frame(Frame::new()).resizable(false).exact_size(ui.available_width() / 2.0);
        half.show(ui, |ui| {
            let hint = format!("As {name}: use, set, do, go, wait, get…");
            deeds
                .extend(foot("actor's console").show(ui, |ui| self.console.prompt(ui, &hint)).inner.map(Deed::Console));
            CentralPanel::no_frame().frame(frame).show(ui, |ui| record::log(ui, &self.table, &self.standings));
        });
        foot("plotted").show(ui, |ui| record::plot_box(ui, name, &mut self.plotted, deeds));
        let frame = frame.inner_margin(Margin { bottom: 0, ..Margin::symmetric(10, 4) });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| record::plot(ui, &self.table, deeds));
    }

    /// It lies over the top of `room`, so that nothing moves for it.
    pub(super) fn show_notice(&mut self, ui: &mut Ui, room: Rect) {
        let Some(notice) = &self.notice else { return };
        let (tokens, width) = (tokens(ui), (room.width() - 200.0).clamp(200.0, 520.0));
        let rect = Rect::from_min_size(room.center_top() + vec2(-width / 2.0, 8.0), vec2(width, room.height()));
        let frame = Frame::new().fill(tokens.raised).stroke(Stroke::new(1.0, tokens.border)).corner_radius(RADIUS + 2);
        let contents = |ui: &mut Ui| {
            ui.vertical(|ui| {
                ui.set_width(width - 52.0);
                ui.add_space(5.0);
                ui.spacing_mut().interact_size.y = 16.0;
                show_remarks(ui, std::slice::from_ref(notice));
            });
            icon_button(ui, Icon::X, "Dismiss the notice").clicked()
        };
        let frame = frame.shadow(ui.visuals().popup_shadow).inner_margin(Margin::symmetric(8, 3));
        let mut over = ui.new_child(UiBuilder::new().id_salt("notice").max_rect(rect));
        if frame.show(&mut over, |ui| ui.horizontal_top(contents).inner).inner {
            self.notice = None;
        }
    }
}
