//! The game master's page: chosen fields of all open sheets in one table, one roll for all, and initiative order.

mod cells;
mod order;
mod table;

use egui::{Button, CentralPanel, Frame, Label, Margin, RichText, Ui};

use super::{
    command::Command,
    execute::Wish,
    formula_box::{FormulaBox, Remark, Tone, assist, entered, show_remarks},
    selection::Bookmark,
    settings::Settings,
    tab::{Tab, TabId},
    theme::{Icon, strong_font, tokens},
    widgets::{banner, button, empty, from_right, in_display_order, note, primary_button},
};
use crate::formula::{Outcome, Value, dice::Roll, same_text};
use cells::{Column, Throw};
use order::Order;

/// The field by which the order is rolled while no other is typed.
const USUAL_ORDER: &str = "initiative";

#[derive(Default)]
pub struct Party {
    /// It takes the start page's place.
    pub is_shown: bool,
    pub wants_focus: bool,
    typed: String,
    /// What is wrong with what was last asked for.
    remarks: Vec<Remark>,
    view: View,
    /// The rolls that are being made.
    throw: Option<(Throw, Aim)>,
    rolled: Option<Rolled>,
    order: Option<Order>,
    /// The rolls behind the order's scores.
    order_rolls: Vec<(TabId, Outcome<Roll>)>,
}

/// All that is worked out from the sheets, with what it was worked out for.
#[derive(Default)]
struct View {
    sheets: Vec<(TabId, u64, Option<Bookmark>)>,
    typed: String,
    columns: Vec<Column>,
    suggestions: Vec<(String, String)>,
}

/// What a throw is for.
enum Aim {
    All,
    Order,
    Join(TabId),
}

/// The last roll for all.
struct Rolled {
    formula: String,
    title: String,
    rolls: Vec<(TabId, Outcome<Roll>)>,
}

/// What the page's controls ask for. It is done once all have been drawn.
enum Step {
    Add(String),
    Remove(usize),
    Swap(usize, usize),
    RollAll(String),
    ClearRoll,
    RollOrder(String),
    Join(TabId),
    Score(TabId, f64),
    EndOrder,
}

impl Party {
    pub fn show(&mut self, ui: &mut Ui, tabs: &mut [Tab], settings: &mut Settings, wishes: &mut Vec<Wish>) {
        if let Some((throw, aim)) = self.throw.take_if(|(throw, _)| throw.gather(tabs)) {
            self.land(throw, aim, tabs);
        }
        self.follow(tabs, &settings.party_columns);
        let mut steps = Vec::new();
        let frame = Frame::new().fill(tokens(ui).surface).inner_margin(Margin::symmetric(24, 16));
        CentralPanel::no_frame().frame(frame).show(ui, |ui| {
            ui.label(RichText::new("Party").font(strong_font(20.0)));
            if tabs.is_empty() {
                empty(ui, Icon::Users, "Nobody here yet", "Every open sheet gets a row in this table.");
                ui.add_space(8.0);
                let open = ui.vertical_centered(|ui| primary_button(ui, "Open characters…")).inner;
                return wishes.extend(open.clicked().then_some(Wish::Command(Command::Open)));
            }
            ui.add_space(4.0);
            self.controls(ui, tabs, &mut steps);
            ui.add_space(8.0);
            self.turns(ui, tabs, settings, &mut steps, wishes);
            table::show(ui, self, tabs, &mut steps, wishes);
        });
        for step in steps {
            self.take(step, tabs, &mut settings.party_columns);
            ui.ctx().request_repaint();
        }
    }

    pub fn has_order(&self) -> bool {
        self.order.is_some()
    }

    pub fn next_turn(&mut self) {
        self.order.iter_mut().for_each(Order::next);
    }

    pub fn previous_turn(&mut self) {
        self.order.iter_mut().for_each(Order::previous);
    }

    fn follow(&mut self, tabs: &[Tab], columns: &[String]) {
        let sheets: Vec<_> =
            tabs.iter().map(|tab| (tab.id, tab.document.state().revision(), tab.selection.clone())).collect();
        let (view, typed) = (&mut self.view, self.typed.trim());
        let has_changed = view.sheets != sheets;
        if has_changed || !view.columns.iter().map(|column| &column.formula).eq(columns) {
            view.columns = columns.iter().map(|formula| Column::new(tabs, formula)).collect();
        }
        if has_changed || view.typed != typed {
            (view.suggestions, view.typed) = (cells::suggestions(tabs, typed), typed.to_owned());
        }
        view.sheets = sheets;
        if let Some(order) = &mut self.order {
            order.retain(|id| tabs.iter().any(|tab| tab.id == id));
        }
        self.order.take_if(|order| order.current().is_none());
    }

    fn controls(&mut self, ui: &mut Ui, tabs: &[Tab], steps: &mut Vec<Step>) {
        let (id, mut wanted) = (ui.make_persistent_id("party formula"), None::<fn(String) -> Step>);
        ui.horizontal(|ui| {
            ui.allocate_ui(egui::vec2((ui.available_width() - 380.0).clamp(160.0, 460.0), 26.0), |ui| {
                let hint = "A field, a formula or dice";
                let input = FormulaBox { id, name: "Field or formula", hint, is_code: true, remarks: &[] };
                let input = input.show(ui, &mut self.typed);
                if let Some(first) = tabs.first() {
                    assist(ui, first.document.state(), None, &mut Vec::new());
                }
                if std::mem::take(&mut self.wants_focus) {
                    input.request_focus();
                }
                if input.changed() {
                    self.remarks.clear();
                    ui.ctx().request_repaint();
                }
                if entered(ui, &input) {
                    wanted = Some(Step::Add);
                }
            });
            for (icon, name, step) in [
                (Icon::Plus, "Add column", Step::Add as fn(String) -> Step),
                (Icon::Dices, "Roll for all", Step::RollAll),
                (Icon::ListOrdered, "Roll initiative", Step::RollOrder),
            ] {
                wanted = wanted.or(button(ui, icon, name).clicked().then_some(step));
            }
        });
        if let Some(step) = wanted {
            if self.typed.trim().is_empty() && matches!(step(String::new()), Step::RollOrder(_)) {
                self.typed.extend(cells::objection(tabs, USUAL_ORDER).is_none().then_some(USUAL_ORDER));
            }
            match self.meant(tabs) {
                Ok(formula) => {
                    steps.push(step(formula));
                    self.typed.clear();
                }
                Err(remark) => self.remarks = vec![remark],
            }
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.horizontal_wrapped(|ui| {
            ui.set_min_height(26.0);
            if !self.remarks.is_empty() {
                ui.vertical(|ui| show_remarks(ui, &self.remarks));
            } else if self.view.suggestions.is_empty() {
                note(ui, "Type part of a field's name, or any formula. A column's heading has a menu.");
            } else {
                note(ui, if self.view.typed.is_empty() { "Selected on a sheet" } else { "Fields" });
                for (label, path) in &self.view.suggestions {
                    let chip = Button::new((
                        RichText::new(label).size(12.0),
                        RichText::new(path).monospace().size(11.0).weak(),
                    ));
                    if ui.add(chip.corner_radius(13)).accessible_name(format!("Use {path}")).clicked() {
                        path.clone_into(&mut self.typed);
                        ui.memory_mut(|memory| memory.request_focus(id));
                    }
                }
            }
        });
    }

    /// What is typed if some sheet can make sense of it, else the first field that is suggested for it.
    fn meant(&self, tabs: &[Tab]) -> Result<String, Remark> {
        let typed = self.typed.trim();
        if typed.is_empty() {
            return Err(Remark::new(
                Tone::Warning,
                "Type a field or a formula in the box first: it says what is shown or rolled.",
            ));
        }
        let Some(fault) = cells::objection(tabs, typed) else { return Ok(typed.to_owned()) };
        let suggested = cells::suggestions(tabs, typed).into_iter().next();
        suggested.map(|(_, path)| path).ok_or_else(|| Remark::of_fault(Tone::Error, &fault, typed))
    }

    fn turns(&self, ui: &mut Ui, tabs: &[Tab], settings: &Settings, steps: &mut Vec<Step>, wishes: &mut Vec<Wish>) {
        let Some(order) = &self.order else { return };
        let name = tabs.iter().find(|tab| Some(tab.id) == order.current()).map(|tab| tab.document.title());
        let buttons = |ui: &mut Ui| {
            let keys = settings.keymap.text(ui.ctx(), Command::NextTurn);
            let next = primary_button(ui, Command::NextTurn.label());
            let next = if keys.is_empty() { next } else { next.on_hover_text(keys) };
            wishes.extend(next.clicked().then_some(Wish::Command(Command::NextTurn)));
            let previous = ui.add_enabled(!order.is_at_start(), Button::new(Command::PreviousTurn.label()));
            wishes.extend(previous.clicked().then_some(Wish::Command(Command::PreviousTurn)));
            ui.add_space(8.0);
            steps.extend(ui.button("End the order").clicked().then_some(Step::EndOrder));
            steps.extend(ui.button("Roll anew").clicked().then(|| Step::RollOrder(order.formula.clone())));
            let words = format!("Round {}: {}", order.round, in_display_order(&name.unwrap_or_default()));
            let words = Label::new(RichText::new(words).font(strong_font(15.0)).color(tokens(ui).accent)).truncate();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(words));
        };
        banner(ui, tokens(ui).accent_wash, |ui| {
            ui.horizontal(|ui| from_right(ui, buttons));
        });
        ui.add_space(8.0);
    }

    fn land(&mut self, Throw { formula, rolls, .. }: Throw, aim: Aim, tabs: &[Tab]) {
        let scores: Vec<_> = rolls.iter().filter_map(score).collect();
        match (aim, &mut self.order) {
            (Aim::All, _) => self.rolled = Some(Rolled { title: cells::title(tabs, &formula), rolls, formula }),
            (Aim::Order, _) if scores.is_empty() => {
                self.remarks.push(Remark::new(Tone::Error, format!("`{formula}` gives no sheet a number.")));
            }
            (Aim::Order, _) => (self.order, self.order_rolls) = (Some(Order::new(formula, scores)), rolls),
            (Aim::Join(id), Some(order)) => {
                if let Some(tab) = tabs.iter().find(|tab| tab.id == id && scores.is_empty()) {
                    let words = format!("`{formula}` gives {} no number. Type one over the 0.", tab.document.title());
                    self.remarks.push(Remark::new(Tone::Warning, words));
                }
                order.set(id, scores.first().map_or(0.0, |(_, score)| *score));
                self.order_rolls.retain(|(tab, _)| *tab != id);
                self.order_rolls.extend(rolls);
            }
            (Aim::Join(_), None) => {}
        }
    }

    fn take(&mut self, step: Step, tabs: &mut [Tab], columns: &mut Vec<String>) {
        self.remarks.clear();
        match step {
            Step::Add(formula) if columns.iter().any(|known| same_text(known, &formula)) => {
                self.remarks.push(Remark::new(Tone::Warning, format!("`{formula}` has a column already.")));
            }
            Step::Add(formula) => columns.push(formula),
            Step::Remove(column) => drop(columns.remove(column)),
            Step::Swap(a, b) => columns.swap(a, b),
            Step::RollAll(formula) => self.throw = Some((Throw::new(tabs, formula), Aim::All)),
            Step::ClearRoll => self.rolled = None,
            Step::RollOrder(formula) => self.throw = Some((Throw::new(tabs, formula), Aim::Order)),
            Step::Join(id) => {
                if let (Some(order), Some(at)) = (&self.order, tabs.iter().position(|tab| tab.id == id)) {
                    self.throw = Some((Throw::new(&mut tabs[at..=at], order.formula.clone()), Aim::Join(id)));
                }
            }
            Step::Score(id, score) => {
                self.order.iter_mut().for_each(|order| order.set(id, score));
                self.order_rolls.retain(|(tab, _)| *tab != id);
            }
            Step::EndOrder => self.order = None,
        }
    }
}

fn score((tab, roll): &(TabId, Outcome<Roll>)) -> Option<(TabId, f64)> {
    match roll {
        Ok(Roll { total: Value::Number(total), .. }) => Some((*tab, total.to_f64())),
        _ => None,
    }
}
