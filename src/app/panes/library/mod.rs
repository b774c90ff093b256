//! The Resource Library: all that can be added to a list or chosen as a package, searched from the keyboard.

mod line;
mod loaded;
mod shelf;

use egui::{
    ComboBox, Event, EventFilter, Frame, Id, Key, Margin, Modifiers, Panel, Rect, RichText, ScrollArea, Ui, vec2,
};
use shelf::Found;
pub use shelf::{Shelf, shelves};

use crate::{
    app::{
        execute::Wish,
        import::Pasting,
        selection::Bookmark,
        tab::Request,
        theme::{Icon, ROW, tokens},
        widgets::{
            banner, combo_arrow, empty, from_right, glyph_button, note, primary_button, search_box, select_all, switch,
        },
    },
    document::Document,
    engine::State,
    import::table::Table,
    model::FieldKind,
    play,
};

const ALL: &str = "All libraries";
const PAGE: isize = 6;

#[derive(Default)]
pub struct Library {
    query: Query,
    /// The selection that was last followed.
    followed: Option<Bookmark>,
    /// What the results are of, and the revision of the sheet that their handles belong to.
    searched: Option<(Query, u64)>,
    shelves: Vec<Shelf>,
    found: Vec<Found>,
    /// How many matches have a prerequisite that is not met, shown or not.
    unmet: usize,
    current: usize,
    /// The shelf that was last taken from. Of equal matches, its entry comes first.
    last_shelf: Option<usize>,
    wants_scroll: bool,
    pub shows_files: bool,
    pub wants_focus: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Query {
    /// `None` for all of them.
    shelf: Option<Bookmark>,
    words: String,
    hides_unmet: bool,
}

/// How the current line is to be taken.
#[derive(Clone, Copy)]
enum Taking {
    Plainly,
    /// By the action at this index among the list's ways to take.
    By(usize),
}

impl Library {
    /// Shows this list's or package field's entries, until the selection moves on from where it is.
    pub fn turn_to(&mut self, shelf: Bookmark, selection: Option<&Bookmark>) {
        if self.query.shelf.as_ref() != Some(&shelf) {
            self.query.words.clear();
        }
        (self.query.shelf, self.followed) = (Some(shelf), selection.cloned());
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        selection: Option<&Bookmark>,
        requests: &mut Vec<Request>,
        wishes: &mut Vec<Wish>,
    ) {
        let (state, search) = (document.state(), ui.make_persistent_id("library search"));
        self.refresh(state, selection);
        if ui.memory(|memory| memory.has_focus(search)) {
            wishes.extend(self.pasted_cells(ui, state));
        }
        let mut taking = ui.memory(|memory| memory.has_focus(search)).then(|| self.keys(ui)).flatten();
        Frame::new().inner_margin(Margin { left: 12, right: 12, top: 10, bottom: 4 }).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 6.0);
            self.shelf_line(ui, state);
            if self.shows_files || self.shelves.is_empty() {
                banner(ui, tokens(ui).bar, |ui| loaded::show(ui, state, wishes));
            }
            if !self.shelves.is_empty() {
                self.search_box(ui, search);
                self.refresh(state, selection);
                self.count_line(ui);
            }
        });
        if self.found.is_empty() {
            return Frame::new().inner_margin(12).show(ui, |ui| self.nothing(ui)).inner;
        }
        let frame = Frame::new().fill(tokens(ui).bar).inner_margin(Margin::symmetric(12, 8));
        let card = Panel::bottom("library details").frame(frame).exact_size((ui.available_height() * 0.34).min(210.0));
        taking = card.resizable(false).show(ui, |ui| self.card(ui, document)).inner.or(taking);
        taking = self.lines(ui).or(taking);
        requests.extend(taking.and_then(|taking| self.request(document, taking)));
    }

    /// Cells from a spreadsheet are no words to search for, but new entries.
    fn pasted_cells(&self, ui: &Ui, state: &State) -> Option<Wish> {
        let is_cells = |event: &mut Event| matches!(event, Event::Paste(text) if Table::is_cells(text));
        let Some(Event::Paste(text)) = ui.input_mut(|input| input.events.extract_if(.., is_cells).next()) else {
            return None;
        };
        let shelf = self.query.shelf.as_ref().and_then(|shelf| shelf.find(state)).map(|place| place.field);
        let list = shelf.filter(|&field| state.program()[field].kind == FieldKind::List);
        Some(Wish::PasteCells(Pasting::Library(list), text))
    }

    /// Searches again if the sheet, the selection or the query has changed.
    fn refresh(&mut self, state: &State, selection: Option<&Bookmark>) {
        if self.searched.as_ref().is_none_or(|(_, revision)| *revision != state.revision()) {
            self.shelves = shelves(state);
        }
        if self.followed.as_ref() != selection {
            self.followed = selection.cloned();
            let selected = selection.and_then(|selection| selection.find(state));
            if let Some(shelf) = selected.and_then(|place| shelf::shelf_of(state, &self.shelves, place)) {
                self.turn_to(Bookmark::new(state, shelf.place), selection);
            }
        }
        let was = match &self.searched {
            Some((query, revision)) if *query == self.query && *revision == state.revision() => return,
            Some((query, _)) if *query == self.query => self.found.get(self.current).map(|was| was.listing.id.clone()),
            _ => None,
        };
        let favoured = self.last_shelf.filter(|_| !self.query.words.trim().is_empty());
        self.found = shelf::search(state, &self.shelves, self.only(state), &self.query.words, favoured);
        self.unmet = self.found.iter().filter(|found| !found.is_met()).count();
        self.found.retain(|found| !self.query.hides_unmet || found.is_met());
        // An edit may bring or hide lines; the same entry stays current.
        let same = self.found.iter().enumerate().filter(|(_, found)| Some(&found.listing.id) == was.as_ref());
        let nearest = same.map(|(index, _)| index).min_by_key(|index| index.abs_diff(self.current));
        (self.current, self.wants_scroll) = (nearest.unwrap_or(0), nearest != Some(self.current));
        self.searched = Some((self.query.clone(), state.revision()));
    }

    /// The one shelf that is shown. One that has gone from the sheet gives way to all.
    fn only(&self, state: &State) -> Option<usize> {
        let place = self.query.shelf.as_ref()?.find(state)?;
        self.shelves.iter().position(|shelf| shelf.place == place)
    }

    fn keys(&mut self, ui: &Ui) -> Option<Taking> {
        ui.input_mut(|input| {
            for (key, by) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -PAGE), (Key::PageDown, PAGE)] {
                let presses = input.count_and_consume_key(Modifiers::NONE, key) as isize;
                let last = self.found.len().saturating_sub(1);
                self.current = self.current.saturating_add_signed(by * presses).min(last);
                self.wants_scroll |= presses > 0;
            }
            if !self.query.words.is_empty() && input.consume_key(Modifiers::NONE, Key::Escape) {
                self.query.words.clear();
            }
            // egui lets Shift+Enter pass for Enter, so it must be asked first.
            let by_action = input.consume_key(Modifiers::SHIFT, Key::Enter).then_some(Taking::By(0));
            by_action.or_else(|| input.consume_key(Modifiers::NONE, Key::Enter).then_some(Taking::Plainly))
        })
    }

    fn shelf_line(&mut self, ui: &mut Ui, state: &State) {
        let only = self.only(state);
        let mut wanted = only;
        ui.horizontal(|ui| {
            let combo = ComboBox::from_id_salt("shelf").icon(combo_arrow).width(ui.available_width() - ROW - 4.0);
            let combo =
                combo.height(480.0).truncate().selected_text(only.map_or(ALL, |index| &self.shelves[index].label));
            let shown = combo.show_ui(ui, |ui| {
                let each = self.shelves.iter().enumerate().map(|(index, shelf)| (Some(index), &*shelf.label));
                for (index, label) in [(None, ALL)].into_iter().chain(each) {
                    if ui.selectable_value(&mut wanted, index, label).accessible_name(format!("Show {label}")).clicked()
                    {
                        self.wants_focus = true;
                        ui.close();
                    }
                }
            });
            shown.response.accessible_name("Library for");
            let color = if self.shows_files { tokens(ui).accent } else { tokens(ui).text_soft };
            let files = glyph_button(ui, Icon::FolderOpen, "Library files", ROW, color);
            self.shows_files ^= files.on_hover_text("Library files").clicked();
        });
        if wanted != only {
            self.query.shelf = wanted.map(|index| Bookmark::new(state, self.shelves[index].place));
        }
    }

    fn search_box(&mut self, ui: &mut Ui, id: Id) {
        let escape = !self.query.words.is_empty();
        let edit = search_box(ui, &mut self.query.words)
            .id(id)
            .hint_text("A name, a value or a @tag")
            .desired_width(f32::INFINITY)
            .return_key(None)
            .event_filter(EventFilter { horizontal_arrows: true, vertical_arrows: true, escape, tab: false });
        let search = ui.add(edit).accessible_name("Search the library");
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
            select_all(ui, id, &self.query.words);
        }
    }

    fn count_line(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 22.0;
        ui.horizontal(|ui| {
            note(ui, &format!("{} {}", self.found.len(), if self.found.len() == 1 { "entry" } else { "entries" }));
            if self.unmet == 0 && !self.query.hides_unmet {
                return;
            }
            from_right(ui, |ui| {
                let name = "Hide what is not met";
                if switch(ui, self.query.hides_unmet, tokens(ui).accent, name).clicked() {
                    self.query.hides_unmet ^= true;
                    ui.ctx().request_repaint();
                }
                ui.label(RichText::new(format!("Hide {} not met", self.unmet)).small().color(tokens(ui).text_soft));
            });
        });
    }

    fn nothing(&mut self, ui: &mut Ui) {
        if self.shelves.is_empty() {
            let advice = "No library has anything for this sheet's lists or packages.";
            return empty(ui, Icon::LibraryBig, "Nothing on offer", advice);
        }
        let advice = match self.unmet {
            0 => "Try fewer words. Names, values, modifiers and @tags are searched.",
            _ => "All that match lack a prerequisite. Use the switch to show them.",
        };
        empty(ui, Icon::Search, "Nothing matches", advice);
        if self.query.shelf.is_some() && ui.vertical_centered(|ui| ui.button("Search all libraries")).inner.clicked() {
            (self.query.shelf, self.wants_focus) = (None, true);
            ui.ctx().request_repaint();
        }
    }

    fn lines(&mut self, ui: &mut Ui) -> Option<Taking> {
        let names_shelf = self.query.shelf.is_none();
        let mut taking = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("library").auto_shrink(false).animated(false);
        area.content_margin(Margin::symmetric(4, 0)).show_rows(ui, line::HEIGHT, self.found.len(), |ui, shown| {
            if std::mem::take(&mut self.wants_scroll) {
                let top = ui.cursor().min + vec2(0.0, (self.current as f32 - shown.start as f32) * line::HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, line::HEIGHT)), None);
                ui.ctx().request_repaint();
            }
            for index in shown {
                let found = &self.found[index];
                let (line, take) =
                    line::show(ui, found, &self.shelves[found.shelf], names_shelf, index == self.current);
                if line.clicked() || take.clicked() {
                    (self.current, self.wants_focus) = (index, true);
                    taking = (take.clicked() || line.double_clicked()).then_some(Taking::Plainly);
                    ui.ctx().request_repaint();
                }
            }
        });
        taking
    }

    fn card(&self, ui: &mut Ui, document: &Document) -> Option<Taking> {
        let found = &self.found[self.current];
        let shelf = &self.shelves[found.shelf];
        let height = (ui.available_height() - ROW - 8.0).max(0.0);
        let area = ScrollArea::vertical().id_salt(&found.listing.id).auto_shrink(false).min_scrolled_height(0.0);
        area.max_height(height).show(ui, |ui| line::details(ui, found));
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().button_padding.x = 12.0;
            ui.spacing_mut().item_spacing.x = 6.0;
            let plain = primary_button(ui, shelf.verb()).on_hover_text("Enter");
            let mut taking = plain.clicked().then_some(Taking::Plainly);
            let ways = document.actions().ways_to_take(shelf.place.field);
            for (index, way) in ways.iter().enumerate() {
                let keys = if index == 0 { "Shift+Enter" } else { "" };
                let (button, tip) = (ui.button(&way.label), format!("{}\n{keys}", way.help));
                let button = if tip.trim().is_empty() { button } else { button.on_hover_text(tip.trim()) };
                taking = taking.or(button.clicked().then_some(Taking::By(index)));
            }
            let place = format!("{} {}", if shelf.is_list { "to" } else { "as" }, shelf.label);
            ui.add(egui::Label::new(RichText::new(place).small().color(tokens(ui).text_faint)).truncate());
            taking
        };
        ui.horizontal(buttons).inner
    }

    fn request(&mut self, document: &Document, taking: Taking) -> Option<Request> {
        let found = self.found.get(self.current)?;
        let (shelf, id) = (&self.shelves[found.shelf], &found.listing.id);
        // What was typed is left selected, so that typing goes straight on to the next thing.
        self.wants_focus = true;
        self.last_shelf = Some(found.shelf);
        let list = shelf.place.field;
        let way = match taking {
            Taking::By(index) => document.actions().ways_to_take(list).get(index).copied(),
            Taking::Plainly => None,
        };
        Some(match way {
            Some(way) => Request::Play(play::Request::Take { list, entry: id.to_string(), action: way.id.clone() }),
            None => Request::Edit(shelf.take(id)),
        })
    }
}
