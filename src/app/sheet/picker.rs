//! The pop-up list, searchable and driven by keys, that serves options, libraries and menus alike.

use egui::{
    Align2, Event, EventFilter, Id, Key, Modifiers, Popup, PopupCloseBehavior, Rect, Response, Role, ScrollArea, Sense,
    Shape, Stroke, TextEdit, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, vec2,
};

use super::{
    action::Action,
    bound::{self, Deed},
    control::Control,
    lists::{Line, List},
};
use crate::{
    app::theme::{Icon, icon_font, tokens},
    engine::State,
    layout,
    play::Actions,
};

const LINE: f32 = 24.0;
const MOST_LINES: usize = 11;
/// A menu has no search box, so more of it is shown.
const MOST_MENU_LINES: usize = 20;
/// A list of more lines than this has a search box from the start; a shorter one once a letter is typed.
const SHORT: usize = 8;
const KEEPS_KEYS: EventFilter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };

pub(super) struct Picker {
    /// The control that it was opened from.
    pub owner: Control,
    /// The owner's.
    deeds: Vec<Deed>,
    pub anchor: layout::Rect,
    list: List,
    query: String,
    is_searchable: bool,
    lines: Vec<Line>,
    revision: u64,
    current: usize,
    /// How many more frames the current line is scrolled to; a popup's first only measures it.
    scrolls: u8,
}

/// What became of a picker in one frame.
pub(super) struct Outcome {
    pub picked: Option<Action>,
    pub is_closed: bool,
    /// It was closed by a click elsewhere, which has taken the focus.
    pub is_left: bool,
}

impl Picker {
    /// `None` for a menu with nothing in it.
    pub fn new(state: &State, actions: &Actions, list: List, owner: Control, anchor: layout::Rect) -> Option<Self> {
        let deeds = bound::deeds(state, actions, &owner);
        let lines = list.lines(state, &deeds, "");
        let is_searchable = match list {
            List::Menu(_) if lines.is_empty() => return None,
            List::Menu(_) => false,
            List::Library(_) | List::Configurations(_) => true,
            _ => lines.len() > SHORT,
        };
        let current = lines.iter().position(|line| line.is_chosen == Some(true)).unwrap_or(0);
        let (query, revision) = (String::new(), state.revision());
        Some(Self { owner, deeds, anchor, list, query, is_searchable, lines, revision, current, scrolls: 2 })
    }

    pub fn is_of(&self, list: &List) -> bool {
        self.list == *list
    }

    pub fn show(&mut self, ui: &Ui, state: &State, anchor: Rect) -> Outcome {
        if self.list.row().is_some_and(|row| !state.is_present(row)) {
            return Outcome { picked: None, is_closed: true, is_left: true };
        }
        if std::mem::replace(&mut self.revision, state.revision()) != state.revision() {
            self.lines = self.list.lines(state, &self.deeds, &self.query);
        }
        let width = match self.list {
            List::Library(_) => 400.0,
            List::Menu(_) | List::Sorts(_) | List::Configurations(_) | List::Deletions(_) => 280.0,
            _ if self.lines.iter().any(|line| line.lacks.is_some()) => 360.0,
            _ => anchor.width().clamp(220.0, 340.0),
        };
        let id = self.owner.id.with("picker");
        let is_dismissed = ui.input_mut(|input| {
            input.consume_key(Modifiers::NONE, Key::Escape) | input.consume_key(Modifiers::NONE, Key::Tab)
        });
        let mut is_open = true;
        let popup = Popup::new(id, ui.ctx().clone(), anchor, ui.layer_id()).open_bool(&mut is_open);
        let popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(4.0).width(width);
        let shown = popup.show(|ui| {
            ui.set_width(width);
            self.contents(ui, state, id)
        });
        let picked = shown.and_then(|shown| self.lines.get(shown.inner?)).filter(|line| line.action.is_some());
        let adds_more = matches!(self.list, List::Library(_)) && ui.input(|input| input.modifiers.shift);
        let (picked, stays) =
            (picked.and_then(|line| line.action.clone()), picked.is_none_or(|line| line.stays || adds_more));
        if picked.is_some() && stays && !std::mem::take(&mut self.query).is_empty() {
            (self.lines, self.current, self.scrolls) = (self.list.lines(state, &self.deeds, ""), 0, 1);
        }
        Outcome { picked, is_closed: !is_open || is_dismissed || !stays, is_left: !is_open }
    }

    /// Returns the line that was picked.
    fn contents(&mut self, ui: &mut Ui, state: &State, id: Id) -> Option<usize> {
        let keys = id.with("keys");
        let is_letter = |event: &Event| matches!(event, Event::Text(text) if !text.trim().is_empty());
        self.is_searchable |=
            !matches!(self.list, List::Menu(_)) && ui.input(|input| input.events.iter().any(is_letter));
        self.walk(ui);
        let is_entered = ui.input_mut(|input| {
            input.consume_key(Modifiers::NONE, Key::Enter)
                || !self.is_searchable && input.consume_key(Modifiers::NONE, Key::Space)
        });
        if self.is_searchable {
            self.search_box(ui, state, keys);
        } else {
            let holder = ui.interact(Rect::from_min_size(ui.cursor().min, vec2(1.0, 1.0)), keys, Sense::FOCUSABLE);
            let current = self.lines.get(self.current).map(|line| line.label.clone());
            let info = WidgetInfo::labeled(Role::ListBox, true, "Choices");
            holder.widget_info(|| WidgetInfo { current_text_value: current.clone(), ..info.clone() });
        }
        ui.memory_mut(|memory| {
            if !memory.has_focus(keys) {
                memory.request_focus(keys);
            }
            memory.set_focus_lock_filter(keys, KEEPS_KEYS);
        });
        self.current = self.current.min(self.lines.len().saturating_sub(1));
        if self.lines.is_empty() {
            ui.weak(match self.list {
                List::Library(_) => "A path from this character's folder, such as owl.json",
                List::Configurations(_) => "Type a name to save how the rows are ordered, nested and switched now",
                _ if self.query.is_empty() => "There is nothing to choose from",
                _ => "Nothing matches",
            });
            return None;
        }
        self.rows(ui, id).or(is_entered.then_some(self.current))
    }

    fn walk(&mut self, ui: &Ui) {
        let page = MOST_LINES as isize;
        for (key, by) in [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -page), (Key::PageDown, page)] {
            let presses = ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
            if presses > 0 {
                (self.current, self.scrolls) = (self.current.saturating_add_signed(by * presses as isize), 1);
            }
        }
    }

    fn search_box(&mut self, ui: &mut Ui, state: &State, id: Id) {
        let hint = match self.list {
            List::Library(list) if state.program()[list].linked => "The other sheet's file",
            List::Library(_) => "Search, or name a new row. Shift+Enter adds and stays",
            List::Configurations(_) => "A configuration, or a name to save as",
            _ => "Search",
        };
        let search = TextEdit::singleline(&mut self.query).id(id).hint_text(hint).desired_width(f32::INFINITY);
        let response = ui.add(search.return_key(None).event_filter(KEEPS_KEYS));
        if response.accessible_name("Search the list").changed() {
            (self.lines, self.current, self.scrolls) = (self.list.lines(state, &self.deeds, &self.query), 0, 1);
        }
    }

    fn rows(&mut self, ui: &mut Ui, id: Id) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll.fade.strength = 0.0;
        // Half a line shows that there are more.
        let most = if matches!(self.list, List::Menu(_)) { MOST_MENU_LINES } else { MOST_LINES };
        let height = LINE * (self.lines.len() as f32).min(most as f32 + 0.5);
        let area = ScrollArea::vertical().id_salt(id).max_height(height).min_scrolled_height(height).animated(false);
        let has_ticks = self.lines.iter().any(|line| line.is_chosen.is_some());
        let mut picked = None;
        area.show_rows(ui, LINE, self.lines.len(), |ui, range| {
            if self.scrolls > 0 {
                self.scrolls -= 1;
                let top = ui.cursor().min + vec2(0.0, (self.current as f32 - range.start as f32) * LINE);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, LINE)), None);
                ui.ctx().request_repaint();
            }
            for index in range {
                let response = row(ui, &self.lines[index], index == self.current, has_ticks);
                if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                    self.current = index;
                    ui.ctx().request_repaint();
                }
                picked = picked.or(response.clicked().then_some(index));
            }
        });
        picked
    }
}

fn row(ui: &mut Ui, line: &Line, is_current: bool, has_ticks: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::CLICK);
    let name = line.lacks.as_ref().map_or_else(|| line.label.clone(), |lacks| format!("{}. {lacks}", line.label));
    let info = WidgetInfo::labeled(Role::ListBoxOption, line.action.is_some(), name);
    response.widget_info(|| WidgetInfo { selected: line.is_chosen, ..info.clone() });

    let (visuals, painter) = (ui.visuals(), ui.painter());
    let color = if line.action.is_some() { visuals.strong_text_color() } else { visuals.weak_text_color() };
    if is_current {
        painter.rect_filled(rect, 4.0, tokens(ui).accent_wash);
    }
    if line.is_chosen == Some(true) {
        let corners = [vec2(7.0, 0.0), vec2(10.5, 3.5), vec2(17.0, -4.0)].map(|corner| rect.left_center() + corner);
        painter.add(Shape::line(corners.to_vec(), Stroke::new(1.6, tokens(ui).accent)));
    }
    let mut room = rect.shrink2(vec2(8.0, 0.0));
    room.min.x += if has_ticks { 16.0 } else { 0.0 };
    let aside = line.shortcut.map_or_else(|| line.detail.clone(), |shortcut| ui.ctx().format_shortcut(&shortcut));
    let (aside, tint) =
        line.lacks.clone().map_or((aside, visuals.weak_text_color()), |lacks| (lacks, tokens(ui).warning));
    if line.lacks.is_some() {
        let mark = Icon::TriangleAlert.unicode();
        room.max.x = painter.text(room.right_center(), Align2::RIGHT_CENTER, mark, icon_font(12.0), tint).left() - 4.0;
    }
    let texts = [
        (line.label.clone(), TextStyle::Body, Align2::LEFT_CENTER, color),
        (aside, TextStyle::Small, Align2::RIGHT_CENTER, tint),
    ];
    for (text, style, align, color) in texts {
        if room.width() > 24.0 {
            let galley = WidgetText::from(text).into_galley(ui, Some(TextWrapMode::Truncate), room.width(), style);
            let at = align.align_size_within_rect(galley.size(), room);
            painter.galley(at.min, galley, color);
            room.min.x = at.right() + 12.0;
        }
    }
    match &line.lacks {
        Some(lacks) => response.on_hover_text(lacks),
        None => response,
    }
}
