//! The list as a table. It is one stop for the keyboard, inside which the arrow keys move.

use egui::{
    Align, Button, Event, EventFilter, FontId, Id, Key, Label, Layout, Margin, Modifiers, RichText, Role, Sense,
    TextFormat, Ui, WidgetInfo, text::LayoutJob,
};
use egui_extras::{Column, TableBuilder, TableRow};

use super::{Pass, RulesDesk, commands::switched, inventory::Item, standing::Standing, toolbar::take_paste};
use crate::{
    app::{
        formula_box::highlighted,
        modifier_form::ModifierPart,
        tab::Request,
        theme::{self, Icon, Tokens, strong_font, tokens},
        widgets::{paint_focus, switch},
    },
    formula::{Num, fold},
    model::Json,
};

const LINE: f32 = 22.0;
/// How many lines Page Up and Page Down move.
const PAGE: isize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    On,
    Owner,
    Target,
    Operator,
    Value,
    Type,
    Condition,
    Priority,
    State,
}

/// Each with its name, its least width, and its share of what is left over.
const COLUMNS: [(Heading, &str, f32, f32); 9] = [
    (Heading::On, "On", 32.0, 0.0),
    (Heading::Owner, "Owner", 70.0, 0.22),
    (Heading::Target, "Target", 56.0, 0.14),
    (Heading::Operator, "Op", 34.0, 0.04),
    (Heading::Value, "Value", 74.0, 0.22),
    (Heading::Type, "Type", 44.0, 0.04),
    (Heading::Condition, "Condition", 66.0, 0.2),
    (Heading::Priority, "Priority", 54.0, 0.0),
    (Heading::State, "State", 74.0, 0.14),
];

impl Heading {
    fn text(self, item: &Item) -> String {
        let spec = item.spec();
        match self {
            Self::On => item.is_on.to_string(),
            Self::Owner => item.title.clone(),
            Self::Target => spec.target.value.clone(),
            Self::Operator if item.line.is_formula() => "is".to_owned(),
            Self::Operator => match spec.signed_value().0 {
                "-" => "+",
                "at least" => "≥",
                "at most" => "≤",
                sign => sign,
            }
            .to_owned(),
            Self::Value => spec.amount.formula_text(),
            Self::Type => spec.stacking_type.as_deref().cloned().unwrap_or_default(),
            Self::Condition => spec.when.as_ref().map(Json::formula_text).unwrap_or_default(),
            Self::Priority if item.line.is_formula() => String::new(),
            Self::Priority => spec.priority.to_string(),
            Self::State => format!("{} {}", item.standing.label(), item.standing.reason()),
        }
    }

    /// Numbers come first and by their size, then words, then blanks.
    pub(super) fn sort_key(self, item: &Item) -> impl Ord + use<> {
        let (text, standing) = (self.text(item), (self == Self::State).then(|| item.standing.clone()));
        let number = Num::parse(&text);
        (standing, text.is_empty(), number.is_none(), number, fold(&text).into_owned())
    }

    /// The box of the form that a double click leads to.
    fn part(self) -> ModifierPart {
        match self {
            Self::Owner => ModifierPart::Label,
            Self::Target => ModifierPart::Target,
            Self::Type => ModifierPart::Type,
            Self::Condition | Self::Priority => ModifierPart::When,
            _ => ModifierPart::Value,
        }
    }

    fn job(self, item: &Item, theme: &Tokens) -> LayoutJob {
        let words = |color| TextFormat::simple(FontId::proportional(12.5), color);
        let is_unused = !item.is_on || item.standing == Standing::Absent;
        match self {
            Self::Target | Self::Value | Self::Condition => highlighted(&self.text(item).replace('\n', " "), theme),
            Self::State => {
                let mut job =
                    LayoutJob::single_section(item.standing.label().into(), words(item.standing.color(theme)));
                job.append(item.standing.reason(), 6.0, words(theme.text_faint));
                job
            }
            _ => {
                let is_quiet = is_unused || (self == Self::Priority && item.spec().priority == 0);
                LayoutJob::single_section(self.text(item), words(if is_quiet { theme.text_faint } else { theme.text }))
            }
        }
    }
}

impl RulesDesk {
    pub(super) fn table(&mut self, ui: &mut Ui, pass: &mut Pass) {
        let (rect, id) = (ui.available_rect_before_wrap(), ui.make_persistent_id("rules table"));
        let whole = ui.interact(rect, id, Sense::focusable_noninteractive());
        whole.widget_info(|| WidgetInfo::labeled(Role::Table, true, "Rules and modifiers"));
        if whole.has_focus() {
            self.keys(ui, pass, id);
        }
        match self.shown.is_empty() {
            true => self.explain_emptiness(ui, pass),
            false => self.lines(ui, pass, id),
        }
        if self.selected.is_empty() {
            paint_focus(ui, &whole);
        }
    }

    fn lines(&mut self, ui: &mut Ui, pass: &mut Pass, id: Id) {
        let (theme, ctx, margin) = (tokens(ui), ui.ctx().clone(), Margin::symmetric(4, 1));
        let least: f32 = COLUMNS.iter().map(|(_, _, least, _)| least + margin.sum().x + 1.0).sum();
        let spare = (ui.available_width() - least - 12.0).max(0.0);
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding) = (LINE, egui::Vec2::ZERO);
        ui.visuals_mut().table.row_stroke.color = theme.hover;
        let mut table = TableBuilder::new(ui).sense(Sense::CLICK).cell_margin(margin).auto_shrink(false);
        table =
            table.min_scrolled_height(0.0).animate_scrolling(false).cell_layout(Layout::left_to_right(Align::Center));
        for (_, _, least, share) in COLUMNS {
            table = table.column(Column::exact(least + (spare * share).floor()).clip(true));
        }
        if let Some(line) = self.cursor_line().filter(|_| std::mem::take(&mut self.scrolls_to_cursor)) {
            table = table.scroll_to_row(line, None);
        }
        let mut clicked = None;
        table.header(LINE, |row| self.headings(row)).body(|body| {
            body.rows(LINE, self.shown.len(), |mut row| {
                let (line, index) = (row.index(), self.shown[row.index()]);
                let (item, is_selected) = (&self.inventory.items[index], self.selected.contains(&index));
                row.set_selected(is_selected);
                for (heading, ..) in COLUMNS {
                    let (_, cell) = row.col(|ui| match heading {
                        Heading::On => pass.requests.extend(item_switch(ui, item)),
                        _ => drop(ui.add(Label::new(heading.job(item, theme)).truncate())),
                    });
                    if heading == Heading::Owner {
                        let spoken = || format!("{}: {}", item.title, item.text);
                        cell.widget_info(|| WidgetInfo::selected(Role::Row, true, is_selected, spoken()));
                    }
                    if cell.clicked() {
                        clicked = Some((line, cell.double_clicked().then(|| heading.part())));
                    }
                }
            });
        });
        if let Some((line, part)) = clicked {
            ctx.memory_mut(|memory| memory.request_focus(id));
            let held = ctx.input(|input| input.modifiers);
            self.go_to(pass, line, held);
            if held.is_none() {
                self.editor.iter_mut().for_each(|editor| editor.wanted = part);
            }
            ctx.request_repaint();
        }
    }

    fn headings(&mut self, mut row: TableRow) {
        for (heading, name, ..) in COLUMNS {
            row.col(|ui| {
                let order =
                    self.filter.order.filter(|(own, _)| *own == heading).map(|(_, is_descending)| is_descending);
                let color = if order.is_some() { tokens(ui).accent } else { tokens(ui).text_soft };
                let mut face = Button::new(RichText::new(name).font(strong_font(11.5)).color(color)).gap(1.0);
                if let Some(is_descending) = order {
                    let arrow = if is_descending { Icon::ArrowDown } else { Icon::ArrowUp };
                    face = face.right_text(theme::icon(arrow).size(11.0).color(color));
                }
                let face = ui.add(face.frame(false)).accessible_name(format!("Sort by {}", name.to_lowercase()));
                paint_focus(ui, &face);
                if face.clicked() {
                    self.filter.order = (order != Some(true)).then_some((heading, order.is_some()));
                }
            });
        }
    }

    fn cursor_line(&self) -> Option<usize> {
        self.shown.iter().position(|&item| Some(item) == self.cursor)
    }

    /// Selects a line: with Shift, all from the anchor to it; with Ctrl, it too.
    fn go_to(&mut self, pass: &mut Pass, line: usize, held: Modifiers) {
        pass.requests.extend(self.take_pending(pass.state));
        let (item, anchor) = (self.shown[line], self.shown.iter().position(|&item| Some(item) == self.anchor));
        match anchor.filter(|_| held.shift) {
            Some(anchor) => self.selected = self.shown[anchor.min(line)..=anchor.max(line)].iter().copied().collect(),
            None if held.command => {
                self.selected = &self.selected ^ &[item].into();
                self.anchor = Some(item);
            }
            None => (self.selected, self.anchor) = ([item].into(), Some(item)),
        }
        (self.cursor, self.scrolls_to_cursor) = (Some(item), true);
        self.notice.clear();
        self.open_editor(pass.state);
    }

    fn keys(&mut self, ui: &Ui, pass: &mut Pass, id: Id) {
        let arrows = EventFilter { vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let happened = |event: Event| ui.input(|input| input.events.contains(&event));
        let (held, count) = (ui.input(|input| input.modifiers), self.shown.len() as isize);
        let steps = [
            (Key::ArrowUp, -1),
            (Key::ArrowDown, 1),
            (Key::PageUp, -PAGE),
            (Key::PageDown, PAGE),
            (Key::Home, -count),
            (Key::End, count),
        ];
        if let Some((_, step)) = steps.into_iter().find(|(key, _)| count > 0 && pressed(Modifiers::NONE, *key)) {
            let line = self.cursor_line().map_or(-1, |line| line as isize) + step;
            self.go_to(pass, line.clamp(0, count - 1) as usize, held);
        } else if let Some(text) = take_paste(ui) {
            self.paste(pass, &text);
        } else if pressed(Modifiers::COMMAND, Key::A) {
            self.select(pass.state, self.shown.clone());
        } else if self.selected.is_empty() {
            return;
        } else if happened(Event::Copy) {
            self.copy(ui.ctx());
        } else if happened(Event::Cut) {
            self.copy(ui.ctx());
            self.delete(pass);
        } else if pressed(Modifiers::NONE, Key::Delete) {
            self.delete(pass);
        } else if pressed(Modifiers::COMMAND, Key::D) {
            self.duplicate(pass);
        } else if pressed(Modifiers::NONE, Key::Space) {
            self.toggle_selected(pass);
        } else if pressed(Modifiers::NONE, Key::Enter) {
            self.editor.iter_mut().for_each(|editor| editor.wanted = Some(ModifierPart::Value));
        } else {
            return;
        }
        ui.ctx().request_repaint();
    }
}

fn item_switch(ui: &mut Ui, item: &Item) -> Option<Request> {
    (!item.line.is_formula()).then_some(())?;
    let color = if matches!(item.standing, Standing::Applied(_)) { tokens(ui).accent } else { tokens(ui).text_faint };
    let name = format!("{} on {}", item.title, *item.spec().target);
    switch(ui, item.is_on, color, &format!("Switch {name}")).clicked().then(|| Request::Rewrite {
        title: format!("Switch {} {name}", if item.is_on { "off" } else { "on" }),
        rewrite: switched([item], !item.is_on),
    })
}
