//! The rules desk: every formula, rule and modifier in one list, under the sheet, with a form beside both.

mod commands;
mod detail;
mod inventory;
mod standing;
mod table;
mod text;
mod toolbar;

use std::{collections::BTreeSet, sync::Arc};

use egui::{Frame, Margin, Panel, Ui};
use inventory::{Inventory, Item};
use standing::Standing;
use table::Heading;

use crate::{
    app::{
        formula_box::{Remark, show_remarks},
        modifier_form::{Editor, ModifierPart, Slot},
        selection::Bookmark,
        tab::{Request, Tab},
        theme::{Icon, tokens},
        widgets::empty,
    },
    engine::{Place, Program, Prop, State},
    formula::{fold, same_text},
    model::Location,
};

#[derive(Default)]
pub struct RulesDesk {
    inventory: Inventory,
    /// What the inventory was taken of.
    taken_of: Option<(Arc<Program>, u64)>,
    filter: Filter,
    /// The filter that `shown` is for.
    filtered_by: Option<Filter>,
    /// The items that pass it, in order.
    shown: Vec<usize>,
    selected: BTreeSet<usize>,
    /// The item that the arrow keys move from, and the one that Shift extends from.
    cursor: Option<usize>,
    anchor: Option<usize>,
    scrolls_to_cursor: bool,
    /// What is to be selected once the inventory has it.
    wanted: Option<Wanted>,
    /// The form of the one selected item, or of a new one.
    editor: Option<Editor>,
    is_text: bool,
    text: text::TextView,
    owner_search: String,
    /// For how many more frames the clipboard's text is waited for.
    awaits_paste: u8,
    /// Why the last command did nothing.
    notice: Vec<Remark>,
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    search: String,
    /// The sheet's selection.
    field: Option<Bookmark>,
    ignores_field: bool,
    has_unused: bool,
    /// The slot of the one owner whose items are shown.
    owner: Option<Slot>,
    /// With whether it is descending.
    order: Option<(Heading, bool)>,
}

enum Wanted {
    /// Those of an owner from this position on.
    Added(Slot, usize),
    /// The one with a fault at this place.
    Fault(Location),
}

/// What one frame of the desk works with.
struct Pass<'a> {
    state: &'a State,
    /// The sheet's selection.
    field: Option<Place>,
    requests: &'a mut Vec<Request>,
}

pub fn show(ui: &mut Ui, tab: &mut Tab, requests: &mut Vec<Request>) {
    let pass = &mut Pass { field: tab.selected(), state: tab.document.state(), requests };
    let (desk, drafts) = (&mut tab.inspector.rules, &mut tab.inspector.drafts);
    desk.refresh(pass, tab.selection.as_ref());

    let (pane, room) = (Frame::new().fill(tokens(ui).surface), ui.available_size());
    let side = Panel::right("rule").frame(pane).default_size((room.x * 0.28).clamp(300.0, 400.0));
    side.size_range(280.0..=(room.x * 0.34).max(300.0)).show(ui, |ui| ui.push_id(tab.id, |ui| desk.detail(ui, pass)));
    let list = Panel::bottom("rules").frame(pane).resizable(true).default_size(room.y * 0.52);
    list.size_range(150.0..=(room.y * 0.65).max(150.0)).show(ui, |ui| {
        ui.take_available_space();
        ui.push_id(tab.id, |ui| {
            Frame::new().inner_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
                desk.toolbar(ui, pass);
                show_remarks(ui, &desk.notice);
            });
            match desk.is_text {
                true => desk.text_view(ui, pass, drafts),
                false => desk.table(ui, pass),
            }
        });
    });
    if desk.filtered_by.as_ref() != Some(&desk.filter) {
        ui.ctx().request_repaint();
    }
}

impl RulesDesk {
    /// For each place, whether a formula, rule or modifier is written around it.
    pub fn holds<'a>(state: &State, places: impl Iterator<Item = &'a Location>) -> Vec<bool> {
        let all = std::cell::LazyCell::new(|| Inventory::written(state));
        places.map(|place| all.items.iter().any(|item| item.is_around(place))).collect()
    }

    /// Selects what is written around a fault, with the focus in the box at fault.
    pub fn reveal(&mut self, fault: Location) {
        (self.wanted, self.is_text, self.taken_of) = (Some(Wanted::Fault(fault)), false, None);
    }

    /// What has been typed in the form, or in a line of the character's own, and not yet applied, if it can be.
    pub fn take_pending(&mut self, state: &State) -> Option<Request> {
        let is_ready = |editor: &&mut Editor| !editor.slot.is_new() && editor.is_changed() && editor.is_valid();
        self.text.take_pending(state).or_else(|| self.editor.as_mut().filter(is_ready)?.apply(state))
    }

    fn refresh(&mut self, pass: &Pass, selection: Option<&Bookmark>) {
        let (state, is_other_field) = (pass.state, self.filter.field.as_ref() != selection);
        self.filter.field = selection.cloned();
        let is_current =
            |(program, revision): &(_, u64)| Arc::ptr_eq(program, state.program()) && *revision == state.revision();
        let is_stale = !self.taken_of.as_ref().is_some_and(is_current);
        if is_stale {
            self.take_inventory(state);
        }
        if self.filtered_by.as_ref() != Some(&self.filter) {
            self.apply_filter(pass);
        }
        if let Some(wanted) = self.wanted.take_if(|_| is_stale) {
            self.select_wanted(pass, &wanted);
        } else if is_other_field && !self.filter.ignores_field && pass.field.is_some() {
            // Most often the field's own formula is what is wanted, and that comes first.
            self.select(state, self.shown.first().copied());
        }
    }

    fn take_inventory(&mut self, state: &State) {
        let old = std::mem::replace(&mut self.inventory, Inventory::of(state));
        let again = |item: &usize| self.inventory.find(old.key(*item));
        self.selected = self.selected.iter().filter_map(again).collect();
        (self.cursor, self.anchor) = (self.cursor.as_ref().and_then(again), self.anchor.as_ref().and_then(again));
        if old.items.len() != self.inventory.items.len() {
            self.text = text::TextView::default();
        }
        self.filter.owner.take_if(|owner| self.inventory.owner(owner).is_none());
        (self.taken_of, self.filtered_by) = (Some((state.program().clone(), state.revision())), None);
        self.notice.clear();
        // What is being typed stays, as long as that which it is about does.
        let is_typed_in = |editor: &Editor| {
            editor.slot.is_new() || (editor.is_changed() && self.only().is_some_and(|item| item.slot == editor.slot))
        };
        if !self.editor.as_ref().is_some_and(is_typed_in) {
            self.open_editor(state);
        }
    }

    fn apply_filter(&mut self, pass: &Pass) {
        let field = pass.field;
        let (filter, Inventory { owners, items }) = (&self.filter, &self.inventory);
        let words: Vec<_> = fold(&filter.search).split_whitespace().map(str::to_owned).collect();
        let passes = |item: &Item| {
            let is_in_reach = match &filter.owner {
                Some(owner) => owners[item.owner].slot == *owner,
                None => {
                    (filter.has_unused || item.standing != Standing::Absent)
                        && (filter.ignores_field || field.is_none_or(|field| item.concerns(pass.state, field)))
                }
            };
            is_in_reach && (words.is_empty() || item.mentions(&owners[item.owner], &words))
        };
        self.shown = (0..items.len()).filter(|&item| passes(&items[item])).collect();
        if let Some((heading, is_descending)) = filter.order {
            self.shown.sort_by_cached_key(|&item| heading.sort_key(&items[item]));
            if is_descending {
                self.shown.reverse();
            }
        } else if let Some(field) = field.filter(|_| !filter.ignores_field) {
            // What is aimed at the field's own value comes before what reaches its properties or its tags.
            let own = pass.state.program().formula_path(field.field, Prop::Value);
            self.shown.sort_by_key(|&item| !same_text(&items[item].spec().target, &own));
        }
        // Commands must not reach what cannot be seen. One item may stay, since the form shows it.
        if self.selected.len() > 1 {
            self.selected = self.shown.iter().copied().filter(|item| self.selected.contains(item)).collect();
        }
        self.filtered_by = Some(filter.clone());
    }

    fn select_wanted(&mut self, pass: &Pass, wanted: &Wanted) {
        let is_wanted = |&item: &usize| match wanted {
            Wanted::Added(owner, first) => {
                let (own, position) = self.inventory.key(item);
                position >= *first && own == owner
            }
            Wanted::Fault(place) => self.inventory.items[item].is_around(place),
        };
        let found: Vec<_> = (0..self.inventory.items.len()).filter(is_wanted).collect();
        if found.iter().any(|item| !self.shown.contains(item)) {
            let items = || found.iter().map(|&item| &self.inventory.items[item]);
            self.filter.has_unused |= items().any(|item| item.standing == Standing::Absent);
            self.filter.ignores_field |=
                pass.field.is_some_and(|field| items().any(|item| !item.concerns(pass.state, field)));
            (self.filter.search, self.filter.owner) = Default::default();
            self.apply_filter(pass);
        }
        self.select(pass.state, found);
        if let Wanted::Fault(place) = wanted
            && let Some(part) = self.only().map(|item| part_at(item, place))
            && let Some(editor) = &mut self.editor
        {
            editor.wanted = Some(part);
        }
    }

    fn select(&mut self, state: &State, items: impl IntoIterator<Item = usize>) {
        self.selected = items.into_iter().collect();
        self.cursor = self.selected.first().copied();
        (self.anchor, self.scrolls_to_cursor) = (self.cursor, true);
        self.open_editor(state);
    }

    fn open_editor(&mut self, state: &State) {
        self.editor = self.only().and_then(|item| Editor::new(state, item.slot.clone(), None));
    }

    /// The selected item, if there is just one.
    fn only(&self) -> Option<&Item> {
        self.selected.first().filter(|_| self.selected.len() == 1).map(|&item| &self.inventory.items[item])
    }

    fn explain_emptiness(&self, ui: &mut Ui, pass: &Pass) {
        let (title, advice) = match (&self.filter.owner, pass.field.filter(|_| !self.filter.ignores_field)) {
            _ if !self.filter.search.trim().is_empty() => {
                ("Nothing found".to_owned(), "Try fewer words, or untick the filters above.")
            }
            (Some(_), _) => ("This owner has no modifiers".to_owned(), "Add one, or paste some that you have copied."),
            (_, Some(field)) => {
                (format!("Nothing changes {}", pass.state.label(field)), "Add a rule, or untick “Selected field”.")
            }
            _ => ("No rules yet".to_owned(), "A formula works a field out; a rule changes it when something holds."),
        };
        empty(ui, Icon::Scale, &title, advice);
    }
}

/// The box of the form that holds a place.
fn part_at(item: &Item, place: &Location) -> ModifierPart {
    let spec = item.spec();
    let places = [
        (ModifierPart::Value, Some(&spec.amount.at)),
        (ModifierPart::When, spec.when.as_ref().map(|when| &when.at)),
        (ModifierPart::Type, spec.stacking_type.as_ref().map(|word| &word.at)),
        (ModifierPart::Source, spec.source.as_ref().map(|owner| &owner.at)),
    ];
    let found = places.into_iter().find(|(_, at)| at.is_some_and(|at| at.holds(place)));
    found.map_or(ModifierPart::Target, |(part, _)| part)
}
