//! A grid that is typed in like a spreadsheet. Its last line is blank, and typing there adds one.

mod paint;

use egui::{Event, Frame, Key, Margin, Panel, Response, ScrollArea, Ui, vec2};

use super::{SpecForm, naming::select_all};
use crate::{
    app::{
        configure::drafts::Checked,
        formula_box::{has_error, show_remarks},
        theme::ROW,
        widgets::{left_by, note},
    },
    bundle::Amendment,
    formula::same_text,
    model::{counted, first_words},
};
use paint::Lines;

pub struct Column {
    pub id: String,
    pub title: String,
    pub width: f32,
    /// It holds `yes`, `no` or nothing, and a click turns it over.
    pub is_tick: bool,
}

/// Texts for some columns of one line.
pub type Typed = Vec<(usize, String)>;

pub trait Cells {
    /// What one line is called: "entry".
    fn noun(&self) -> &str;
    fn columns(&self) -> &[Column];
    fn count(&self) -> usize;
    fn text(&self, row: usize, column: usize) -> String;
    fn is_faulty(&self, row: usize) -> bool;
    /// What these lines would change, from `row` down. Those past the end are new.
    fn write(&self, row: usize, lines: &[Typed]) -> Checked;
    fn remove(&self, row: usize) -> Vec<Amendment>;
}

#[derive(Default)]
pub struct Grid {
    pub row: usize,
    column: usize,
    /// The cursor has moved: its cell is to be scrolled to, and its text selected.
    has_moved: bool,
    wants_keys: bool,
    /// Why the last paste was refused.
    refusal: Option<Checked>,
}

enum Order {
    Go(usize, usize),
    Leave,
    Paste(String),
    Tick(usize, usize),
    Remove,
}

impl Grid {
    /// Puts the cursor at the start of a line, and gives it the keyboard.
    pub fn go_to(&mut self, row: usize) {
        (self.row, self.column, self.has_moved, self.wants_keys) = (row, 0, true, true);
    }

    /// Fills what is left of `ui`. Only the cursor's cell is a box, so that the keyboard never changes hands.
    pub fn show(&mut self, ui: &mut Ui, form: &mut SpecForm, cells: &impl Cells) {
        (self.row, self.column) = (self.row.min(cells.count()), self.column.min(cells.columns().len() - 1));
        let (id, draft) = (ui.make_persistent_id("cell"), (format!("{}: {}", form.part, form.at), "cell".to_owned()));
        let has_keys = ui.memory(|memory| memory.has_focus(id));
        let mut order = if has_keys { self.take_key(ui, cells) } else { None };

        Panel::bottom("advice").frame(Frame::new().inner_margin(Margin::symmetric(0, 6))).show(ui, |ui| {
            match form.drafts.get(&draft).map(|(_, checked)| checked).or(self.refusal.as_ref()) {
                Some(checked) if !checked.remarks.is_empty() => show_remarks(ui, &checked.remarks),
                _ => {
                    drop(note(ui, "Tab and Enter move on, Escape takes back. Cells can be pasted from a spreadsheet."))
                }
            }
        });
        let current = self.text(cells, self.row, self.column);
        let mut text = form.drafts.get(&draft).map_or(&current, |(text, _)| text).clone();
        let scrolls = self.has_moved;
        if has_keys && std::mem::take(&mut self.has_moved) {
            select_all(ui, id, &text);
        }
        let editor = ScrollArea::both().auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let frame = Lines::new(ui, cells, viewport);
            let clicked = self.paint(ui, &frame, cells);
            order = order.take().or(clicked);
            if scrolls {
                ui.scroll_to_rect(frame.cell(self.row, self.column).expand2(vec2(ROW, ROW * 1.2)), None);
            }
            let editor = self.editor(ui, &frame, cells, id, &mut text);
            frame.paint_head(ui, cells);
            editor
        });
        let editor = editor.inner;

        let is_escaped = left_by(ui, &editor, Key::Escape);
        if is_escaped || (editor.changed() && text == current) {
            form.drafts.take(&draft);
        } else if editor.changed() {
            let checked = cells.write(self.row, &[vec![(self.column, text.trim().to_owned())]]);
            form.drafts.set(draft.clone(), text, checked);
        }
        if editor.gained_focus() && !editor.is_pointer_button_down_on() && !editor.clicked() {
            self.has_moved = true;
        }
        if editor.changed() || is_escaped || order.is_some() {
            self.refusal = None;
            ui.ctx().request_repaint();
        }
        if order.is_some() || editor.lost_focus() {
            self.obey(form, cells, &draft, order, &editor);
        }
        if std::mem::take(&mut self.wants_keys) && !editor.has_focus() {
            editor.request_focus();
            ui.ctx().request_repaint();
        }
        self.has_moved &= editor.has_focus();
    }

    fn text(&self, cells: &impl Cells, row: usize, column: usize) -> String {
        if row < cells.count() { cells.text(row, column) } else { String::new() }
    }

    /// Applies what is typed, and then does as ordered. A faulty text holds the cursor until it is mended or dropped.
    fn obey(
        &mut self,
        form: &mut SpecForm,
        cells: &impl Cells,
        draft: &(String, String),
        order: Option<Order>,
        editor: &Response,
    ) {
        let (noun, is_replaced) = (cells.noun(), matches!(order, Some(Order::Paste(_) | Order::Remove)));
        if !is_replaced && form.drafts.get(draft).is_some_and(|(_, checked)| has_error(&checked.remarks)) {
            self.wants_keys = order.is_some();
            return;
        }
        let typed = form.drafts.take(draft).filter(|_| !is_replaced);
        let count = cells.count() + usize::from(typed.is_some() && self.row == cells.count());
        if let Some(checked) = typed {
            let verb = if count > cells.count() { "Add" } else { "Change" };
            form.design(format!("{verb} {noun} in {}", form.subject), checked.amendments);
        }
        match order {
            Some(Order::Go(row, column)) => {
                self.go_to(row.min(count));
                self.column = if self.row == count { 0 } else { column };
            }
            Some(Order::Leave) => editor.surrender_focus(),
            Some(Order::Remove) => form.design(format!("Delete {}", cells.text(self.row, 0)), cells.remove(self.row)),
            Some(Order::Tick(row, column)) => {
                let word = if cells.text(row, column) == "yes" { "no" } else { "yes" };
                let checked = cells.write(row, &[vec![(column, word.to_owned())]]);
                form.design(format!("Change {noun} in {}", form.subject), checked.amendments);
            }
            Some(Order::Paste(text)) => {
                let lines = pasted(&text, cells.columns(), self.column);
                match lines.map(|lines| (cells.write(self.row, &lines), lines.len())) {
                    Ok((checked, _)) if has_error(&checked.remarks) => self.refusal = Some(checked),
                    Ok((checked, count)) => {
                        form.design(format!("Paste {}", counted(count, "line")), checked.amendments)
                    }
                    Err(cause) => self.refusal = Some(Checked::refused(cause)),
                }
                self.has_moved = true;
            }
            None => {}
        }
    }

    /// The first key or paste that is the grid's own. What follows it waits for the next pass.
    fn take_key(&mut self, ui: &Ui, cells: &impl Cells) -> Option<Order> {
        let (row, column, last) = (self.row, self.column, cells.columns().len() - 1);
        let order = |event: &Event| match event {
            Event::Paste(text) if text.trim_end_matches(['\r', '\n']).contains(['\t', '\n']) => {
                Some(Order::Paste(text.clone()))
            }
            Event::Key { key, pressed: true, modifiers, .. } => match (key, modifiers.shift) {
                (Key::Enter, false) | (Key::ArrowDown, _) => Some(Order::Go(row + 1, column)),
                (Key::Enter, true) | (Key::ArrowUp, _) => Some(Order::Go(row.saturating_sub(1), column)),
                (Key::Tab, false) if column < last => Some(Order::Go(row, column + 1)),
                (Key::Tab, false) => Some(Order::Go(row + 1, 0)),
                (Key::Tab, true) if column > 0 => Some(Order::Go(row, column - 1)),
                (Key::Tab, true) => Some(row.checked_sub(1).map_or(Order::Leave, |row| Order::Go(row, last))),
                _ => None,
            },
            _ => None,
        };
        ui.input_mut(|input| {
            let (at, order) = input.events.iter().enumerate().find_map(|(at, event)| Some((at, order(event)?)))?;
            input.events.remove(at);
            Some(order)
        })
    }
}

/// A spreadsheet's cells, from the column `first` on. A first line of titles says instead which column each is for.
fn pasted(text: &str, columns: &[Column], first: usize) -> Result<Vec<Typed>, String> {
    let lines = crate::import::table::Table::pasted_cells(text).map_err(|problem| problem.message)?;
    let find = |title: &str| {
        columns.iter().position(|own| [&own.title, &own.id].iter().any(|own| same_text(own, title.trim())))
    };
    let titles = lines.first().filter(|titles| lines.len() > 1 && titles.iter().all(|title| find(title).is_some()));
    let places: Vec<_> = titles.map_or_else(
        || (first..columns.len()).collect(),
        |titles| titles.iter().filter_map(|title| find(title)).collect(),
    );
    let line = |line: &Vec<String>| match line.iter().skip(places.len()).find(|cell| !cell.trim().is_empty()) {
        Some(extra) => {
            Err(format!("There is no column for `{}`. Paste further left, or fewer columns", first_words(extra, 30)))
        }
        None => Ok(places.iter().copied().zip(line.iter().map(|cell| cell.trim().to_owned())).collect()),
    };
    lines.iter().skip(usize::from(titles.is_some())).map(line).collect()
}
