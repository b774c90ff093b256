//! The bar above the sheet that searches it, going from match to match, or filters it.

use std::sync::Arc;

use egui::{
    Button, EventFilter, Frame, Id, Key, Label, Margin, Modifiers, Popup, PopupCloseBehavior, RichText, ScrollArea,
    TextEdit, Ui,
};
use rustc_hash::FxHashSet;

use super::SheetEvent;
use crate::{
    app::{
        theme::{Icon, tokens},
        widgets::{self, from_right, icon_button, segments, sentence, with_code},
    },
    engine::{Edit, Matches, Place, State},
    formula::Fault,
    layout::Presentation,
    model::SavedSearch,
};

const KEYS: EventFilter = EventFilter { tab: false, horizontal_arrows: true, vertical_arrows: true, escape: true };

#[derive(Default)]
pub(super) struct Search {
    is_open: bool,
    wants_focus: bool,
    query: String,
    is_filter: bool,
    /// The name that is being typed to save it under.
    name: String,
    /// `None` until the query is asked of this revision.
    revision: Option<u64>,
    places: Vec<Place>,
    fault: Option<Fault>,
    pub found: Found,
    /// The match that takes the keyboard's focus, now that the bar is closed.
    pub left_at: Option<Place>,
}

/// What the search makes of the sheet.
#[derive(Clone, Default)]
pub(super) struct Found {
    pub lit: Arc<FxHashSet<Place>>,
    pub hidden: Arc<FxHashSet<Place>>,
}

impl Search {
    pub fn open(&mut self) {
        (self.is_open, self.wants_focus) = (true, true);
    }

    /// Drops every place that is kept; the query is asked anew.
    pub fn forget_handles(&mut self) {
        (self.revision, self.places, self.found, self.fault, self.left_at) = Default::default();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        id: Id,
        state: &State,
        layout: &Presentation,
        selected: Option<Place>,
    ) -> Vec<SheetEvent> {
        let mut events = Vec::new();
        if self.is_open {
            self.refresh(state, layout);
            Frame::new().fill(tokens(ui).surface).inner_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
                ui.horizontal(|ui| self.line(ui, id.with("search"), state, layout, selected, &mut events));
                self.trouble(ui);
            });
        }
        events
    }

    fn refresh(&mut self, state: &State, layout: &Presentation) {
        let known = self.revision.replace(state.revision());
        if known == self.revision {
            return;
        }
        let outcome = state.search(&self.query);
        self.fault = outcome.as_ref().err().cloned();
        let Matches { mut places, visible } = outcome.unwrap_or_default();
        layout.sort(state, &mut places);
        // An edit hides nothing more, or a new row and the field being changed would vanish under the player's hands.
        let may_hide = |place: &Place| known.is_none() || self.found.hidden.contains(place);
        let judged = if self.is_filter && self.fault.is_none() { state.places() } else { Vec::new() };
        let hidden = judged.into_iter().filter(|place| !visible.contains(place) && may_hide(place)).collect();
        // Nearly all that a filter leaves is a match, so a highlight would say nothing.
        let lit = places.iter().copied().filter(|_| !self.is_filter).collect();
        self.found = Found { lit: Arc::new(lit), hidden: Arc::new(hidden) };
        self.places = places;
    }

    fn line(
        &mut self,
        ui: &mut Ui,
        id: Id,
        state: &State,
        layout: &Presentation,
        selected: Option<Place>,
        events: &mut Vec<SheetEvent>,
    ) {
        let is_typing = ui.memory(|memory| memory.has_focus(id));
        let pressed = |modifiers, key| is_typing && ui.input_mut(|input| input.consume_key(modifiers, key));
        let mut goes_back = pressed(Modifiers::SHIFT, Key::Enter) | pressed(Modifiers::NONE, Key::ArrowUp);
        let mut goes_on = pressed(Modifiers::NONE, Key::Enter) | pressed(Modifiers::NONE, Key::ArrowDown);
        let mut closes = pressed(Modifiers::NONE, Key::Escape);

        ui.spacing_mut().item_spacing.x = 4.0;
        let edit = TextEdit::singleline(&mut self.query).id(id).hint_text("Words, @tag or =formula").return_key(None);
        let width = (ui.available_width() - 360.0).clamp(90.0, 360.0);
        let response = ui.add(edit.event_filter(KEYS).desired_width(width)).accessible_name("Search the sheet");
        let chosen = segments(ui, self.is_filter, &[(false, "Search"), (true, "Filter")], 58.0);
        self.is_filter = chosen.unwrap_or(self.is_filter);
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
        }
        ui.add_enabled_ui(!self.places.is_empty(), |ui| {
            goes_back |= icon_button(ui, Icon::ChevronUp, "Previous match").clicked();
            goes_on |= icon_button(ui, Icon::ChevronDown, "Next match").clicked();
        });
        let is_recalled = self.saved(ui, state, events);
        let is_new = response.changed() || chosen.is_some() || is_recalled;
        if is_new || goes_on {
            self.revision = None;
            self.refresh(state, layout);
        }

        let (count, at) = (self.places.len(), self.places.iter().position(|place| Some(*place) == selected));
        let next = match at {
            _ if count == 0 || !(is_new || goes_on || goes_back) => None,
            _ if goes_back => Some((at.unwrap_or(0) + count - 1) % count),
            Some(at) if goes_on => Some((at + 1) % count),
            _ => Some(0),
        };
        events.extend(next.map(|index| SheetEvent::Select(self.places[index])));
        let tally = match (count, at) {
            _ if self.query.trim().is_empty() || self.fault.is_some() => String::new(),
            (0, _) => "No match".to_owned(),
            (_, Some(at)) => format!("{} of {count}", at + 1),
            (_, None) => format!("{count} found"),
        };
        ui.label(RichText::new(tally).color(tokens(ui).text_soft));
        closes |= from_right(ui, |ui| icon_button(ui, Icon::X, "Close the search").clicked());
        if closes {
            *self = Self { is_filter: self.is_filter, left_at: at.and(selected), ..Self::default() };
            ui.ctx().request_repaint();
        }
    }

    fn trouble(&self, ui: &mut Ui) {
        if let Some(fault) = &self.fault {
            let advice = fault.advice().map(|advice| format!(": {advice}")).unwrap_or_default();
            ui.add(Label::new(with_code(&(sentence(fault.message()) + &advice), 12.0, tokens(ui).error)).wrap());
        } else if self.places.is_empty() && !self.found.hidden.is_empty() {
            widgets::note(ui, "The filter hides everything. Try fewer words, or press Esc to see the whole sheet.");
        }
    }

    /// The searches kept with the character. True if one was recalled.
    fn saved(&mut self, ui: &mut Ui, state: &State, events: &mut Vec<SheetEvent>) -> bool {
        let button = icon_button(ui, Icon::Bookmark, "Saved searches");
        let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let mut is_recalled = false;
        popup.gap(4.0).width(260.0).show(|ui| {
            ui.set_width(260.0);
            ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                for (name, saved) in state.saved_searches() {
                    ui.horizontal(|ui| {
                        let recall = Button::new(name).truncate().frame_when_inactive(false);
                        if ui
                            .add_sized([222.0, 24.0], recall.right_text(""))
                            .accessible_name(name)
                            .on_hover_text(&saved.query)
                            .clicked()
                        {
                            (self.query, self.is_filter, self.wants_focus) = (saved.query.clone(), saved.filter, true);
                            is_recalled = true;
                        }
                        if icon_button(ui, Icon::X, &format!("Delete the search {name}")).clicked() {
                            events.push(SheetEvent::Edit(Edit::SaveSearch { name: name.clone(), search: None }));
                        }
                    });
                }
            });
            if is_recalled || self.save(ui, events) {
                ui.close();
            }
        });
        is_recalled
    }

    /// True once it is saved.
    fn save(&mut self, ui: &mut Ui, events: &mut Vec<SheetEvent>) -> bool {
        if self.query.trim().is_empty() || self.fault.is_some() {
            widgets::note(ui, "Type a search, then save it here to keep it with the character.");
            return false;
        }
        let line = ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut self.name).hint_text("Save this one as…").desired_width(190.0);
            let input = ui.add(edit).accessible_name("Name of the search");
            let is_entered = widgets::left_by(ui, &input, Key::Enter);
            let is_named = !self.name.trim().is_empty();
            let button = ui.add_enabled(is_named, Button::new("Save")).accessible_name("Save the search");
            is_named && (is_entered || button.clicked())
        });
        if line.inner {
            let search = SavedSearch { query: self.query.clone(), filter: self.is_filter, ..SavedSearch::default() };
            let name = std::mem::take(&mut self.name);
            events.push(SheetEvent::Edit(Edit::SaveSearch { name, search: Some(search) }));
            self.wants_focus = true;
        }
        line.inner
    }
}
