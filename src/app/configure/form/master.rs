//! The list at the left of a desk: all that it holds, searched, picked, added, duplicated and deleted.

use std::sync::{Arc, Weak};

use egui::{
    Align2, EventFilter, FontId, Frame, Key, Margin, Modifiers, Panel, Rect, Response, Role, ScrollArea, Sense, Ui,
    WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{
    Faults, SpecForm, menu,
    offers::{free_id, has_id},
};
use crate::{
    app::{
        theme::{Icon, RADIUS, icon_font, strong_font, tokens},
        widgets::{button, empty, from_right, icon_button, paint_state, search_box},
    },
    bundle::{Amendment, Part},
    engine::Program,
    formula::fold,
    model::{Json, JsonPath, JsonStep, Member},
};

const LINE: f32 = 24.0;

#[derive(Clone)]
pub struct Item {
    pub at: JsonPath,
    pub id: String,
    pub label: String,
    /// The heading that it stands under.
    pub group: String,
    pub icon: Icon,
    /// A count or a word, at the right.
    pub aside: String,
    /// It is a page of the desk, and cannot be duplicated or deleted.
    pub is_fixed: bool,
}

impl Item {
    pub fn new(at: JsonPath, id: &str, label: &str, group: &str, icon: Icon) -> Self {
        let (id, label, group) = (id.to_owned(), label.to_owned(), group.to_owned());
        Self { at, id, label, group, icon, aside: String::new(), is_fixed: false }
    }
}

/// A new item: the title of the step that adds it, its id, and its amendments.
pub struct Addition(pub String, pub String, pub Vec<Amendment>);

#[derive(Default)]
pub struct Master {
    program: Weak<Program>,
    items: Vec<Item>,
    pub faults: Faults,
    search: String,
    /// The selected item, or something in it.
    selected: Option<JsonPath>,
    /// The id of an item that is being added, to be selected once it is there.
    awaited: Option<String>,
    scrolls: bool,
}

impl Master {
    /// Lists the items anew if the template has changed, and says whether it has.
    pub fn refresh(&mut self, program: &Arc<Program>, list: impl FnOnce() -> (Vec<Item>, Faults)) -> bool {
        if self.program.as_ptr() == Arc::as_ptr(program) {
            return false;
        }
        let place = self.position();
        let before = std::mem::take(&mut self.items);
        (self.program, (self.items, self.faults)) = (Arc::downgrade(program), list());
        let find = |id: &str| self.items.iter().position(|item| item.id == id && !item.is_fixed);
        let is_new = |item: &Item| !before.iter().any(|old| old.id == item.id && old.group == item.group);
        let awaited = self.awaited.take().map(|id| self.items.iter().position(|item| item.id == id && is_new(item)));
        // What was selected is followed as it moves; if it is gone or renamed, whatever is in its place will do.
        let followed = place.map(|place| {
            let old = &before[place];
            let same = self.items.iter().position(|item| item.id == old.id && item.at == old.at);
            same.or_else(|| find(&old.id)).unwrap_or(place.min(self.items.len().saturating_sub(1)))
        });
        self.scrolls |= awaited.is_some();
        if let Some(item) = awaited.flatten().or(followed).and_then(|index| self.items.get(index)) {
            self.selected = Some(item.at.clone());
        }
        true
    }

    /// Selects the item that holds this place.
    pub fn reveal(&mut self, at: &JsonPath) {
        (self.selected, self.scrolls) = (Some(at.clone()), true);
        self.search.clear();
        self.items.clear();
        self.program = Weak::new();
    }

    fn position(&self) -> Option<usize> {
        let holding = self.items.iter().enumerate();
        let holding = holding.filter(|(_, item)| self.selected.as_ref().is_some_and(|at| at.starts_with(&item.at)));
        holding.max_by_key(|(_, item)| item.at.0.len()).map(|(index, _)| index)
    }

    /// Adds its panel, and returns the item to show beside it. `adding` fills the menu of the Add button.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        form: &mut SpecForm,
        adding: impl FnOnce(&mut Ui, &SpecForm) -> Option<Addition>,
    ) -> Option<Item> {
        // A click takes effect in the next pass, so that a box that it leaves is still drawn, and applied.
        let current = self.items.get(self.position().unwrap_or(0)).cloned();
        self.selected = current.as_ref().map(|item| item.at.clone());
        let frame = Frame::new().fill(tokens(ui).surface).inner_margin(Margin { left: 8, right: 8, top: 8, bottom: 0 });
        let width = (ui.available_width() * 0.2).clamp(200.0, 260.0);
        Panel::left("master").frame(frame).default_size(width).size_range(180.0..=380.0).show(ui, |ui| {
            let edit = search_box(ui, &mut self.search)
                .hint_text("Search")
                .event_filter(EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() })
                .desired_width(f32::INFINITY);
            let search = ui.add(edit).accessible_name(format!("Search the {}", form.subject));
            let own = current.as_ref().filter(|item| !item.is_fixed);
            ui.horizontal(|ui| {
                if let Some(addition) = menu(&button(ui, Icon::Plus, "Add…"), |ui| adding(ui, form)) {
                    self.add(form, addition);
                }
                from_right(ui, |ui| self.tools(ui, form, own));
            });
            self.list(ui, form, &search, own);
        });
        if self.selected.as_ref() != current.as_ref().map(|item| &item.at) {
            ui.ctx().request_repaint();
        }
        current
    }

    pub fn add(&mut self, form: &mut SpecForm, Addition(title, id, amendments): Addition) {
        self.search.clear();
        self.awaited = Some(id);
        form.design(title, amendments);
    }

    fn tools(&mut self, ui: &mut Ui, form: &mut SpecForm, item: Option<&Item>) {
        let Some(item) = item else { return };
        ui.spacing_mut().item_spacing.x = 0.0;
        if icon_button(ui, Icon::Trash2, &format!("Delete {}", item.label)).clicked() {
            delete(form, item);
        }
        if icon_button(ui, Icon::CopyPlus, &format!("Duplicate {}", item.label)).clicked() {
            self.add(form, duplicate(form, item));
        }
        // The order of a library means nothing, and house rules do not keep it.
        let Some((list, index)) = item.at.in_list().filter(|_| form.part != Part::Library) else { return };
        let below = (index + 1 < form.items_at(&list).len()).then_some(index + 2);
        for (icon, way, to) in [(Icon::ArrowDown, "down", below), (Icon::ArrowUp, "up", index.checked_sub(1))] {
            let title = format!("Move {} {way}", item.label);
            let button = ui.add_enabled_ui(to.is_some(), |ui| icon_button(ui, icon, &title)).inner;
            if let Some(index) = to.filter(|_| button.clicked()) {
                let (part, from, list) = (form.part.clone(), item.at.clone(), list.clone());
                form.design(title, vec![Amendment::Move { part, from, list, index }]);
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, form: &mut SpecForm, search: &Response, own: Option<&Item>) {
        let words = fold(&self.search).into_owned();
        let is_found = |item: &Item| {
            words
                .split_whitespace()
                .all(|word| [&item.label, &item.id, &item.group].iter().any(|own| fold(own).contains(word)))
        };
        let found: Vec<_> = (0..self.items.len()).filter(|&index| is_found(&self.items[index])).collect();
        if found.is_empty() {
            return match words.is_empty() {
                true => empty(ui, Icon::Plus, "Nothing yet", "Add… makes the first."),
                false => empty(ui, Icon::Search, "Nothing matches", "Try fewer letters."),
            };
        }
        // The list takes the keyboard as a whole, since most of its lines are not drawn.
        let whole = ui.interact(ui.available_rect_before_wrap(), ui.make_persistent_id("list"), Sense::FOCUSABLE);
        whole.widget_info(|| WidgetInfo::labeled(Role::ListBox, true, format!("All {}", form.subject)));
        let filter = EventFilter { vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(whole.id, filter));
        let has_keys = whole.has_focus() || search.has_focus();
        let pressed = |held, key| has_keys && ui.input_mut(|input| input.consume_key(held, key));
        let place = self.position().and_then(|index| found.iter().position(|&own| own == index));
        let wanted = match (pressed(Modifiers::NONE, Key::ArrowDown), pressed(Modifiers::NONE, Key::ArrowUp)) {
            (true, _) => Some(place.map_or(0, |place| (place + 1).min(found.len() - 1))),
            (_, true) => Some(place.unwrap_or(0).saturating_sub(1)),
            _ => (search.changed() && !words.is_empty()).then_some(0),
        };
        if let Some(wanted) = wanted {
            (self.selected, self.scrolls) = (Some(self.items[found[wanted]].at.clone()), true);
        }
        match own {
            Some(item) if whole.has_focus() && pressed(Modifiers::NONE, Key::Delete) => delete(form, item),
            Some(item) if pressed(Modifiers::COMMAND, Key::D) => self.add(form, duplicate(form, item)),
            _ => {}
        }

        let groups = found.chunk_by(|&a, &b| self.items[a].group == self.items[b].group);
        let lines = groups.flat_map(|group| [(group[0], true)].into_iter().chain(group.iter().map(|&at| (at, false))));
        let (lines, selected): (Vec<_>, _) = (lines.collect(), self.position());
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, lines.len(), |ui, shown| {
            let place = lines.iter().position(|&(index, is_heading)| Some(index) == selected && !is_heading);
            if let Some(place) = place.filter(|_| self.awaited.is_none() && std::mem::take(&mut self.scrolls)) {
                let top = ui.cursor().min + vec2(0.0, (place as f32 - 1.0 - shown.start as f32) * LINE);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, LINE * 3.0)), None);
            }
            for &(index, is_heading) in &lines[shown] {
                let (item, (_, rect)) = (&self.items[index], ui.allocate_space(vec2(ui.available_width(), LINE)));
                if is_heading {
                    let (text, font) = (item.group.to_uppercase(), strong_font(10.5));
                    let at = rect.left_bottom() + vec2(6.0, -3.0);
                    ui.painter().text(at, Align2::LEFT_BOTTOM, text, font, tokens(ui).text_faint);
                } else if self.line(ui, rect, item, selected == Some(index), whole.has_focus()).clicked() {
                    self.selected = Some(item.at.clone());
                    whole.request_focus();
                }
            }
        });
    }

    fn line(&self, ui: &Ui, rect: Rect, item: &Item, is_selected: bool, has_keys: bool) -> Response {
        let (tokens, painter, is_faulty) = (tokens(ui), ui.painter(), self.faults.any_in(&item.at));
        let response = ui.interact(rect, ui.make_persistent_id(&item.at), Sense::CLICK);
        let name = || format!("{}: {}{}", item.group, item.label, if is_faulty { ", faulty" } else { "" });
        response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_selected, name()));
        paint_state(ui, &response, is_selected);
        if is_selected && has_keys {
            painter.rect_stroke(rect, RADIUS, egui::Stroke::new(1.0, tokens.accent), egui::StrokeKind::Inside);
        }
        let (icon, tint) = match (is_faulty, is_selected) {
            (true, _) => (Icon::CircleAlert, tokens.error),
            (_, true) => (item.icon, tokens.accent),
            _ => (item.icon, tokens.text_faint),
        };
        let (left, right) = (rect.left_center(), rect.right_center() - vec2(10.0, 0.0));
        painter.text(left + vec2(6.0, 0.0), Align2::LEFT_CENTER, icon.unicode(), icon_font(13.0), tint);
        let aside =
            painter.text(right, Align2::RIGHT_CENTER, &item.aside, FontId::proportional(11.0), tokens.text_faint);
        let mut job = LayoutJob::simple_singleline(item.label.clone(), FontId::proportional(12.5), tokens.text);
        job.wrap = TextWrapping::truncate_at_width(aside.left() - left.x - 30.0);
        let text = painter.layout_job(job);
        let is_cut = text.elided;
        painter.galley(left + vec2(26.0, -text.size().y / 2.0), text, tokens.text);
        if is_cut { response.on_hover_text(&item.label) } else { response }
    }
}

fn delete(form: &mut SpecForm, item: &Item) {
    let removal = Amendment::Put { part: form.part.clone(), at: item.at.clone(), value: None };
    form.design(format!("Delete {}", item.label), vec![removal]);
}

/// A copy under an id of its own, next to the item.
pub fn duplicate(form: &SpecForm, item: &Item) -> Addition {
    let (part, wanted) = (form.part.clone(), format!("{}_copy", item.id));
    let mut copy = form.whole().find(&item.at).cloned().unwrap_or_default();
    let (id, amendment) = match item.at.in_list() {
        Some((list, index)) => {
            let id = free_id(&wanted, |id| has_id(form.items_at(&list), id));
            *copy.entry(&Member::new("id", Json::default())) = id.as_str().into();
            copy.take(&JsonPath::of("formerly"));
            for title in copy.members_mut().iter_mut().filter(|member| matches!(&**member.key, "name" | "label")) {
                title.value = format!("{} copy", item.label).as_str().into();
            }
            (id, Amendment::Insert { part, list, index: index + 1, item: copy })
        }
        None => {
            let named = |id: &str| JsonPath([&item.at.0[..item.at.0.len() - 1], &[JsonStep::Key(id.into())]].concat());
            let id = free_id(&wanted, |id| form.whole().find(&named(id)).is_some());
            (id.clone(), Amendment::Put { part, at: named(&id), value: Some(copy) })
        }
    };
    Addition(format!("Duplicate {}", item.label), id, vec![amendment])
}
