//! The entries of one list: a grid of them all, beside the form of the one at its cursor.

use std::sync::{Arc, Weak};

use egui::{Frame, Margin, Panel, Ui};

use super::{
    entries::{Entries, id_of, name_of, new_id},
    kinds::ENTRY,
};
use crate::{
    app::{
        configure::form::{
            Addition, Faults, Grid, Item, SpecForm, duplicate, heading, menu, menu_item, page, scrolled, written,
        },
        theme::{Icon, tokens},
        widgets::{button, empty, from_right, icon_button, note, search_box},
    },
    bundle::{Amendment, Part},
    engine::Program,
    formula::{RowId, fold},
    model::{Json, JsonPath, Member},
};

#[derive(Default)]
pub struct Shelf {
    at: JsonPath,
    program: Weak<Program>,
    /// The id of each entry, by which its line is followed when the library changes.
    ids: Vec<String>,
    /// The index of the entry on each line that the search leaves.
    shown: Vec<usize>,
    /// The entry to put the cursor on, once the lines are known.
    wanted: Option<Wanted>,
    search: String,
    grid: Grid,
}

enum Wanted {
    Index(usize),
    Id(String),
}

impl Shelf {
    pub fn at(at: JsonPath, entry: Option<usize>) -> Self {
        Self { at, wanted: entry.map(Wanted::Index), ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, library: &mut SpecForm, item: &Item, faults: &Faults) {
        if self.at != item.at {
            *self = Self::at(item.at.clone(), None);
            // In an empty one there is nothing to do but type.
            if library.items_at(&item.at).is_empty() && ui.memory(|memory| memory.focused().is_none()) {
                self.grid.go_to(0);
            }
        }
        let program = library.state.program();
        if self.program.as_ptr() != Arc::as_ptr(program) {
            self.program = Arc::downgrade(program);
            self.arrange(library.items_at(&item.at));
        }
        let frame =
            Frame::new().fill(tokens(ui).surface).inner_margin(Margin { left: 12, right: 2, top: 12, bottom: 0 });
        let width = (ui.available_width() * 0.38).clamp(340.0, 460.0);
        let panel = Panel::right("entry").frame(frame).default_size(width);
        panel
            .size_range(300.0..=(ui.available_width() * 0.7).max(300.0))
            .show(ui, |ui| self.detail(ui, library, faults));

        let mut form = library.inner(item.at.clone(), item.label.clone());
        page(ui, |ui| {
            heading(ui, item.icon, &item.label, |ui| self.take_row(ui, &mut form));
            let mut is_searched = false;
            ui.horizontal(|ui| {
                from_right(ui, |ui| {
                    if button(ui, Icon::Plus, "Add entry").clicked() {
                        self.grid.go_to(self.shown.len());
                    }
                    let edit = search_box(ui, &mut self.search).hint_text("Names, tags and values");
                    is_searched =
                        ui.add(edit.desired_width(f32::INFINITY)).accessible_name("Search the entries").changed();
                });
            });
            if is_searched {
                self.shown = self.matching(form.items_at(&item.at));
                self.grid = Grid::default();
            }
            let cells = Entries::new(form.state, &item.at, &self.shown, faults);
            self.grid.show(ui, &mut form, &cells);
        });
    }

    /// Follows a change to the library. A line stays where it is, and one that was shown or is new stays shown.
    fn arrange(&mut self, entries: &[Json]) {
        let ids: Vec<_> = entries.iter().map(id_of).collect();
        let is_alike = ids.len() == self.ids.len() && ids.iter().zip(&self.ids).filter(|(a, b)| a != b).count() <= 1;
        if !is_alike || self.ids.is_empty() {
            let line_of = |id: &String| self.shown.iter().position(|&index| self.ids[index] == *id);
            let is_new = |id: &String| !self.ids.contains(id);
            let mut shown: Vec<_> =
                (0..ids.len()).filter(|&at| line_of(&ids[at]).is_some() || is_new(&ids[at])).collect();
            shown.sort_by_cached_key(|&at| line_of(&ids[at]).unwrap_or(usize::MAX));
            self.shown = shown;
        }
        let wanted = self.wanted.take().and_then(|wanted| match wanted {
            Wanted::Index(index) => Some(index),
            Wanted::Id(id) => ids.iter().position(|own| *own == id),
        });
        if let Some(line) = self.shown.iter().position(|&index| Some(index) == wanted) {
            self.grid.go_to(line);
        }
        self.ids = ids;
    }

    fn matching(&self, entries: &[Json]) -> Vec<usize> {
        let words = fold(&self.search);
        let is_found = |entry: &Json| {
            let values = entry.get("values").into_iter().flat_map(Json::members).map(|member| written(&member.value));
            let tags = entry.get("tags").into_iter().flat_map(Json::as_list).map(|tag| format!("@{}", written(tag)));
            let text =
                [name_of(entry), id_of(entry)].into_iter().chain(tags).chain(values).collect::<Vec<_>>().join(" ");
            words.split_whitespace().all(|word| fold(&text).contains(word))
        };
        (0..entries.len()).filter(|&index| is_found(&entries[index])).collect()
    }

    fn detail(&mut self, ui: &mut Ui, library: &mut SpecForm, faults: &Faults) {
        let Some(&index) = self.shown.get(self.grid.row) else {
            ui.take_available_space();
            let advice =
                "Type its name in the last line of the grid. Its tags, modifiers and the rest are then set here.";
            let inset = Frame::new().inner_margin(Margin { right: 10, ..Margin::ZERO });
            return inset.show(ui, |ui| empty(ui, Icon::ListPlus, "A new entry", advice)).inner;
        };
        let mut entry = library.inner(self.at.index(index), "Entry".to_owned());
        let (json, at) = (entry.json(), entry.at.clone());
        let item = Item::new(at.clone(), &id_of(&json), &name_of(&json), "", Icon::BookOpen);
        scrolled(ui, &at, |ui| {
            heading(ui, item.icon, &item.label, |ui| {
                if icon_button(ui, Icon::CopyPlus, &format!("Duplicate the entry {}", item.label)).clicked() {
                    let Addition(title, id, amendments) = duplicate(&entry, &item);
                    self.wanted = Some(Wanted::Id(id));
                    entry.design(title, amendments);
                }
            });
            faults.show(ui, &at, &[]);
            entry.kind(ui, &ENTRY);
        });
    }

    /// The menu that makes an entry of a row on the open sheet.
    fn take_row(&mut self, ui: &mut Ui, form: &mut SpecForm) {
        let (state, Some(list)) = (form.state, form.list_concerned()) else { return };
        let name = |row: RowId| state.label(state.row_place(row));
        let button = button(ui, Icon::Import, "From the sheet…").on_hover_text("Make an entry of a row on this sheet");
        let picked = menu(&button, |ui| {
            let rows = state.rows(list);
            if rows.is_empty() {
                Frame::new().inner_margin(6).show(ui, |ui| note(ui, "This sheet has no rows in the list."));
            }
            let clicked: Vec<_> =
                rows.into_iter().filter(|&row| menu_item(ui, Icon::Rows3, &name(row)).clicked()).collect();
            clicked.first().copied()
        });
        let Some(row) = picked else { return };
        let id = new_id(&name(row), &self.ids);
        let written = Json::of(&state.row_as_entry(row));
        let entry = Json::object([&[Member::new("id", id.as_str().into())], written.members()].concat());
        self.wanted = Some(Wanted::Id(id));
        form.design(
            format!("Make an entry of {}", name(row)),
            vec![Amendment::append(Part::Library, self.at.clone(), entry)],
        );
    }
}
