//! The party's table: a row for each open sheet.

use egui::{
    Align, Align2, Button, Color32, DragValue, FontId, Frame, Layout, Popup, Rect, Response, Role, ScrollArea, Sense,
    Stroke, Ui, UiBuilder, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{Party, Step, cells::Cell};
use crate::{
    app::{
        execute::Wish,
        tab::{Tab, TabId},
        theme::{Icon, RADIUS, icon_font, strong_font, tokens},
        widgets::{empty, in_display_order, paint_state},
    },
    formula::{Outcome, dice::Roll},
};

const LINE: f32 = 38.0;
const PADDING: f32 = 12.0;
const ORDER_WIDTH: f32 = 132.0;
const DASH: &str = "–";

/// What a cell says.
struct Words {
    text: String,
    /// Smaller, after the text.
    aside: String,
    color: Color32,
    tip: String,
}

struct Table<'a> {
    party: &'a Party,
    tabs: &'a [Tab],
    steps: &'a mut Vec<Step>,
    wishes: &'a mut Vec<Wish>,
}

pub(super) fn show(ui: &mut Ui, party: &Party, tabs: &[Tab], steps: &mut Vec<Step>, wishes: &mut Vec<Wish>) {
    let frame = Frame::new().fill(tokens(ui).raised).stroke(Stroke::new(1.0, tokens(ui).border));
    frame.corner_radius(RADIUS + 3).inner_margin(4).show(ui, |ui| {
        let area = ScrollArea::both().auto_shrink([false, true]);
        area.show(ui, |ui| Table { party, tabs, steps, wishes }.show(ui));
    });
    if party.view.columns.is_empty() && party.rolled.is_none() && party.order.is_none() {
        empty(ui, Icon::Table, "No columns yet", "Type the name of a field above, and press Enter.");
    }
}

impl Table<'_> {
    fn show(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let titles = self.titles();
        let words: Vec<_> = (0..self.tabs.len()).map(|tab| self.words(ui, tab)).collect();
        let width = |(column, title): (usize, &String)| {
            let heading =
                ui.painter().layout_no_wrap(title.clone(), strong_font(12.0), tokens(ui).text).size().x + 18.0;
            let cells = words.iter().map(|line| ui.painter().layout_job(job(ui, &line[column], 240.0)).size().x);
            cells.fold(heading.min(240.0), f32::max).ceil() + 2.0 * PADDING + 2.0
        };
        let widths: Vec<_> = titles.iter().enumerate().map(width).collect();
        let left = if self.party.order.is_some() { ORDER_WIDTH } else { 0.0 };
        let size = vec2((left + widths.iter().sum::<f32>()).max(ui.available_width()), LINE);
        let boxes = |line: Rect| {
            widths.iter().scan(line.left() + left, move |x, width| {
                *x += width;
                Some(Rect::from_x_y_ranges(*x - width..=*x, line.y_range().shrink(3.0)))
            })
        };

        let (_, line) = ui.allocate_space(size);
        if self.party.order.is_some() {
            let at = line.left_center() + vec2(PADDING, 0.0);
            ui.painter().text(at, Align2::LEFT_CENTER, "Order", strong_font(12.0), tokens(ui).text_soft);
        }
        boxes(line).zip(&titles).enumerate().for_each(|(column, (rect, title))| self.heading(ui, rect, column, title));

        let mut sorted: Vec<_> = (0..self.tabs.len()).collect();
        sorted.sort_by_key(|&tab| self.party.order.as_ref().map(|order| order.rank(self.tabs[tab].id)));
        for tab in sorted {
            let (id, name, (_, line)) = (self.tabs[tab].id, &words[tab][0].text, ui.allocate_space(size));
            ui.painter().hline(line.x_range(), line.top(), Stroke::new(1.0, tokens(ui).border));
            self.initiative(ui, line, id, name);
            for (column, (rect, words)) in boxes(line).zip(&words[tab]).enumerate() {
                let wish = match self.chosen(column).map(|column| &self.party.view.columns[column].cells[tab]) {
                    Some(Cell::Shown(_, Some(field))) => Some(Wish::Reveal(id, field.clone())),
                    _ => (column == 0).then_some(Wish::Activate(Some(id))),
                };
                let (sense, role) =
                    if wish.is_some() { (Sense::click(), Role::Button) } else { (Sense::hover(), Role::Label) };
                let response = ui.interact(rect, ui.make_persistent_id((id, column)), sense);
                response.widget_info(|| match column {
                    0 => WidgetInfo::labeled(role, true, format!("Go to {name}")),
                    _ => WidgetInfo::labeled(role, true, format!("{name}, {}: {}", titles[column], words.text)),
                });
                if wish.is_some() {
                    paint_state(ui, &response, false);
                }
                let text = ui.painter().layout_job(job(ui, words, rect.width() - 2.0 * PADDING));
                ui.painter().galley(rect.left_center() + vec2(PADDING, -text.size().y / 2.0), text, words.color);
                self.wishes.extend(wish.filter(|_| response.clicked()));
                with_tip(response, &words.tip);
            }
        }
    }

    /// The name, the last roll for all if there is one, and then the chosen columns.
    fn titles(&self) -> Vec<String> {
        let rolled = self.party.rolled.as_ref().map(|rolled| format!("Roll of {}", rolled.title));
        let chosen = self.party.view.columns.iter().map(|column| column.title.clone());
        ["Character".to_owned()].into_iter().chain(rolled).chain(chosen).collect()
    }

    /// Which of the chosen columns this column of the table is.
    fn chosen(&self, column: usize) -> Option<usize> {
        column.checked_sub(1 + usize::from(self.party.rolled.is_some()))
    }

    fn words(&self, ui: &Ui, tab: usize) -> Vec<Words> {
        let (tokens, document) = (tokens(ui), &self.tabs[tab].document);
        let plain =
            |text: &str, color, tip: &str| Words { text: text.into(), aside: String::new(), color, tip: tip.into() };
        let lacking = || plain(DASH, tokens.text_faint, "This sheet has no such field");
        let rolled = self.party.rolled.as_ref().map(|rolled| match roll_of(&rolled.rolls, self.tabs[tab].id) {
            None => plain(DASH, tokens.text_faint, "Nothing was rolled for this sheet"),
            Some(Err(fault)) => plain("error", tokens.error, fault.message()),
            Some(Ok(roll)) => {
                Words { aside: dice(roll), ..plain(&roll.total.to_string(), tokens.accent, &roll.to_string()) }
            }
        });
        let chosen = self.party.view.columns.iter().map(|column| match &column.cells[tab] {
            Cell::Lacking => lacking(),
            Cell::Faulty(fault) => plain("error", tokens.error, fault.message()),
            Cell::Shown(text, _) => plain(text, tokens.text, if text.len() > 24 { text } else { "" }),
        });
        let name = plain(&document.title(), tokens.text, &document.state().program().template.head.name);
        [name].into_iter().chain(rolled).chain(chosen).collect()
    }

    fn heading(&mut self, ui: &mut Ui, rect: Rect, column: usize, title: &str) {
        let color = tokens(ui).text_soft;
        if column > 0 {
            let response = ui.interact(rect, ui.make_persistent_id(("heading", column)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Column {title}")));
            paint_state(ui, &response, false);
            Popup::menu(&response).show(|ui| self.menu(ui, column));
        }
        let mut job = LayoutJob::simple_singleline(title.to_owned(), strong_font(12.0), color);
        job.wrap = TextWrapping::truncate_at_width(rect.width() - 2.0 * PADDING - 16.0);
        let (text, at) = (ui.painter().layout_job(job), rect.left_center() + vec2(PADDING, 0.0));
        if column > 0 {
            let (at, arrow) = (at + vec2(text.size().x + 4.0, 0.0), Icon::ChevronDown.unicode());
            ui.painter().text(at, Align2::LEFT_CENTER, arrow, icon_font(13.0), tokens(ui).text_faint);
        }
        ui.painter().galley(at - vec2(0.0, text.size().y / 2.0), text, color);
    }

    fn menu(&mut self, ui: &mut Ui, column: usize) {
        let (columns, mut items) = (&self.party.view.columns, Vec::new());
        if let Some(at) = self.chosen(column) {
            items.push(("Roll this for all", Step::RollAll(columns[at].formula.clone())));
            items.push(("Roll initiative with this", Step::RollOrder(columns[at].formula.clone())));
            items.extend((at > 0).then(|| ("Move left", Step::Swap(at, at - 1))));
            items.extend((at + 1 < columns.len()).then_some(("Move right", Step::Swap(at, at + 1))));
            items.push(("Remove the column", Step::Remove(at)));
        } else if let Some(rolled) = &self.party.rolled {
            items.extend([("Roll again", Step::RollAll(rolled.formula.clone())), ("Clear the roll", Step::ClearRoll)]);
        }
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        self.steps.extend(items.into_iter().filter(|(name, _)| ui.button(*name).clicked()).map(|(_, step)| step));
    }

    /// The score can be typed over, for players who throw their own dice.
    fn initiative(&mut self, ui: &mut Ui, line: Rect, id: TabId, name: &str) {
        let Some(order) = &self.party.order else { return };
        if order.current() == Some(id) {
            ui.painter().rect_filled(line.shrink2(vec2(0.0, 2.0)), RADIUS, tokens(ui).accent_wash);
            let bar = Rect::from_center_size(line.left_center() + vec2(4.0, 0.0), vec2(3.0, LINE - 14.0));
            ui.painter().rect_filled(bar, 2, tokens(ui).accent);
        }
        let rect = Rect::from_min_size(line.min, vec2(ORDER_WIDTH, LINE)).shrink2(vec2(PADDING, 6.0));
        let builder = UiBuilder::new().scope_id(ui.make_persistent_id((id, "order"))).max_rect(rect);
        let ui = &mut ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
        let Some(mut score) = order.score(id) else {
            let join = ui.add(Button::new("Join")).accessible_name(format!("Add {name} to the order"));
            return self.steps.extend(join.clicked().then_some(Step::Join(id)));
        };
        ui.spacing_mut().interact_size.x = 44.0;
        let input = DragValue::new(&mut score).speed(0.0).max_decimals(2).update_while_editing(false);
        let input = input.custom_formatter(|score, _| ((score * 100.0).round() / 100.0).to_string());
        if ui.add(input).accessible_name(format!("Initiative of {name}")).changed() && score.is_finite() {
            self.steps.push(Step::Score(id, score));
        }
        if let Some(Ok(roll)) = roll_of(&self.party.order_rolls, id) {
            let dice = egui::Label::new(egui::RichText::new(dice(roll)).size(11.5).weak()).truncate();
            with_tip(ui.add(dice.show_tooltip_when_elided(false)), &roll.to_string());
        }
    }
}

fn roll_of(rolls: &[(TabId, Outcome<Roll>)], id: TabId) -> Option<&Outcome<Roll>> {
    rolls.iter().find(|(tab, _)| *tab == id).map(|(_, roll)| roll)
}

/// The dice as they fell: `[17, (4)]`.
fn dice(roll: &Roll) -> String {
    const MOST: usize = 40;
    let dice: Vec<_> = roll.terms.iter().flat_map(|term| &term.dice).take(MOST).map(ToString::to_string).collect();
    if dice.is_empty() { String::new() } else { format!("[{}]", dice.join(", ")) }
}

fn job(ui: &Ui, words: &Words, width: f32) -> LayoutJob {
    let format = |font, color| egui::TextFormat { valign: Align::Center, ..egui::TextFormat::simple(font, color) };
    let mut job = LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..LayoutJob::default() };
    job.append(&in_display_order(&words.text), 0.0, format(strong_font(13.5), words.color));
    if !words.aside.is_empty() {
        job.append(&words.aside, 8.0, format(FontId::proportional(11.5), tokens(ui).text_faint));
    }
    job
}

fn with_tip(response: Response, tip: &str) {
    if !tip.is_empty() {
        response.on_hover_text(tip);
    }
}
