//! The command palette: a few letters find a command, an action, a field or a tab, and dice are offered for rolling.

mod entries;

use std::cmp::Reverse;

use egui::{
    Align2, EventFilter, FontId, Frame, Id, Key, Modal, Modifiers, Rect, Role, ScrollArea, Sense, TextEdit, Ui,
    WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{
    App,
    execute::Wish,
    fuzzy,
    tab::{Request, Tab},
    theme::{self, Icon, RADIUS, icon_font, tokens},
    widgets::{empty, note, paint_state},
};
use crate::play;
use entries::{Choice, Entry};

const WIDTH: f32 = 560.0;
const LINE: f32 = 30.0;
const LINES: f32 = 11.0;

pub struct Palette {
    typed: String,
    /// The last is the roll of what is typed, if `has_roll`.
    entries: Vec<Entry>,
    has_roll: bool,
    /// The best first.
    found: Vec<Found>,
    cursor: usize,
    is_cursor_shown: bool,
}

#[derive(Default)]
struct Found {
    entry: usize,
    in_name: Vec<usize>,
    in_path: Vec<usize>,
}

impl App {
    pub(super) fn open_palette(&mut self) {
        let (typed, entries, found) = (String::new(), entries::all(self), Vec::new());
        let mut palette = Palette { typed, entries, has_roll: false, found, cursor: 0, is_cursor_shown: false };
        palette.search(None);
        self.palette = Some(palette);
    }

    pub(super) fn show_palette(&mut self, ui: &Ui) {
        let Some(mut palette) = self.palette.take() else { return };
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 84.0]);
        let frame = Frame::window(ui.style()).fill(tokens(ui).surface).inner_margin(8);
        let shown = Modal::new(id).area(area).frame(frame).show(ui.ctx(), |ui| palette.show(ui, self.current()));
        match shown.inner {
            Some(entry) => self.choose(palette.entries.swap_remove(entry).choice),
            None if shown.should_close() => {}
            None => return self.palette = Some(palette),
        }
        self.ctx.request_repaint();
    }

    fn choose(&mut self, choice: Choice) {
        let (tab, request) = match (choice, self.current_mut()) {
            (Choice::Wish(wish), _) => return self.grant(wish),
            (_, None) => return,
            (Choice::Roll(label, formula), Some(tab)) => (tab, Request::Roll { label, formula }),
            (Choice::Action(action, row), Some(tab)) => {
                let place = row.and_then(|row| row.find(tab.document.state()));
                (tab, Request::Play(play::Request::Do { action, place }))
            }
        };
        // View/Print has no Output to show the result in.
        tab.leave_print();
        tab.carry_out(vec![request]);
    }
}

impl Palette {
    fn search(&mut self, tab: Option<&Tab>) {
        self.entries.truncate(self.entries.len() - usize::from(self.has_roll));
        let find = |(index, entry): (usize, &Entry)| {
            let found = Found { entry: index, ..Found::default() };
            match (fuzzy::find(&self.typed, &entry.name), fuzzy::find(&self.typed, &entry.path)) {
                (Some(name), path) if path.as_ref().is_none_or(|path| path.score <= name.score) => {
                    Some(((Reverse(name.score), entry.name.len()), Found { in_name: name.letters, ..found }))
                }
                (_, path) => {
                    path.map(|path| ((Reverse(path.score), entry.path.len()), Found { in_path: path.letters, ..found }))
                }
            }
        };
        let mut found: Vec<_> = self.entries.iter().enumerate().filter_map(find).collect();
        if !self.typed.trim().is_empty() {
            // Between equals, the name with less left over wins.
            found.sort_by_key(|(rank, _)| *rank);
        }
        let roll = tab.and_then(|tab| entries::roll(tab, &self.typed));
        let first = roll.is_some().then(|| Found { entry: self.entries.len(), ..Found::default() });
        self.found = first.into_iter().chain(found.into_iter().map(|(_, found)| found)).collect();
        (self.has_roll, self.cursor, self.is_cursor_shown) = (roll.is_some(), 0, false);
        self.entries.extend(roll);
    }

    /// Returns the entry that was chosen.
    fn show(&mut self, ui: &mut Ui, tab: Option<&Tab>) -> Option<usize> {
        ui.set_width(WIDTH);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (up, down, entered) = (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter) > 0);
        let hint = if tab.is_some() { "A command, an action, a field, or dice such as 2d6+3" } else { "A command" };
        let edit = TextEdit::singleline(&mut self.typed)
            .font(FontId::proportional(14.0))
            .prefix(theme::icon(Icon::Search).color(tokens(ui).text_faint))
            .hint_text(hint)
            .margin(8)
            .event_filter(EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() })
            .desired_width(f32::INFINITY);
        let input = ui.add(edit).accessible_name("Search the palette");
        if !input.has_focus() {
            input.request_focus();
        }
        if input.changed() {
            self.search(tab);
        }
        if self.found.is_empty() {
            empty(ui, Icon::Search, "Nothing is called that", "Try fewer letters, or a field's id.");
            ui.add_space(12.0);
            return None;
        }
        if up != down {
            let count = self.found.len();
            (self.cursor, self.is_cursor_shown) = ((self.cursor + down + count - up % count) % count, false);
        }
        let clicked = ui.scope(|ui| self.list(ui)).inner;
        ui.vertical_centered(|ui| note(ui, "Up and Down choose  ·  Enter does it  ·  Escape closes"));
        clicked.or(entered.then_some(self.cursor)).map(|index| self.found[index].entry)
    }

    fn list(&mut self, ui: &mut Ui) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = LINE * LINES.min(self.found.len() as f32);
        let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        let shown = area.show_rows(ui, LINE, self.found.len(), |ui, shown| {
            if !std::mem::replace(&mut self.is_cursor_shown, true) {
                let top = ui.cursor().min + vec2(0.0, (self.cursor as f32 - shown.start as f32) * LINE);
                let at_once = egui::style::ScrollAnimation::none();
                ui.scroll_to_rect_animation(Rect::from_min_size(top, vec2(1.0, LINE)), None, at_once);
            }
            shown.fold(None, |clicked, index| self.line(ui, index).then_some(index).or(clicked))
        });
        shown.inner
    }

    /// True when clicked.
    fn line(&self, ui: &mut Ui, index: usize) -> bool {
        let (tokens, found, is_current) = (tokens(ui), &self.found[index], index == self.cursor);
        let entry = &self.entries[found.entry];
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::CLICK);
        let keys = if entry.keys.is_empty() { String::new() } else { format!(" ({})", entry.keys) };
        let name = format!("{}: {}{keys}", entry.verb, entry.name);
        response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_current, &name));
        paint_state(ui, &response, is_current);

        let (painter, tint) = (ui.painter(), if is_current { tokens.accent } else { tokens.text_faint });
        painter.text(
            rect.left_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            entry.icon.unicode(),
            icon_font(14.0),
            tint,
        );
        let aside = if matches!(entry.choice, Choice::Wish(Wish::Command(_))) { &entry.keys } else { entry.verb };
        let aside = painter.layout_no_wrap(aside.to_owned(), FontId::proportional(11.5), tokens.text_soft);
        let at = Align2::RIGHT_CENTER.anchor_size(rect.right_center() - vec2(18.0, 0.0), aside.size());
        if !entry.keys.is_empty() {
            let edge = egui::Stroke::new(1.0, tokens.border);
            painter.rect(at.expand2(vec2(6.0, 3.0)), RADIUS, tokens.raised, edge, egui::StrokeKind::Inside);
        }
        painter.galley(at.min, aside, tokens.text_soft);

        let mut job =
            LayoutJob { wrap: TextWrapping::truncate_at_width(at.left() - rect.left() - 48.0), ..LayoutJob::default() };
        fuzzy::append_marked(&mut job, &entry.name, &found.in_name, 13.0, [tokens.text, tokens.accent]);
        fuzzy::append_marked(&mut job, "   ", &[], 11.5, [tokens.text; 2]);
        fuzzy::append_marked(&mut job, &entry.path, &found.in_path, 11.5, [tokens.text_faint, tokens.accent]);
        let text = painter.layout_job(job);
        painter.galley(rect.left_center() + vec2(34.0, -text.size().y / 2.0), text, tokens.text);
        response.clicked()
    }
}
