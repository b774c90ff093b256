//! A card for each actor. The selected one's also has all that it can do.

use egui::{
    Align2, Button, Color32, ComboBox, FontId, Frame, Label, Popup, Pos2, Rect, Response, RichText, Role, Sense,
    Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{
    Deed, Hand, Source,
    standing::{Choice, Effect, Gauge, Standing},
    table::Table,
};
use crate::{
    app::{
        bar::{item, roomy},
        theme::{Icon, RADIUS, series, strong_font, tokens},
        widgets::{
            combo_arrow, from_right, icon_button, in_display_order, note, paint_focus, section, segments, sentence,
        },
    },
    formula::Num,
    play::Request,
};

const USUAL: &str = "Nearest enemy";

pub struct Card<'a> {
    pub table: &'a Table,
    pub actor: usize,
    pub hand: &'a mut Hand,
    /// Its open sheet has changed since it was copied.
    pub is_stale: bool,
    pub deeds: &'a mut Vec<Deed>,
}

/// One line of text from `at` rightwards, cut short at `width`.
pub fn paint_line(ui: &Ui, at: Pos2, width: f32, text: &str, font: FontId, color: Color32) {
    let mut job = LayoutJob::simple_singleline(in_display_order(text), font, color);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(at - vec2(0.0, galley.size().y / 2.0), galley, color);
}

/// An actor's disc, with its initials.
pub fn paint_token(ui: &Ui, centre: Pos2, radius: f32, standing: &Standing) {
    let color = if standing.is_out { tokens(ui).text_faint } else { series(ui, standing.tint) };
    ui.painter().circle_filled(centre, radius, color);
    let mut letters = standing.name.split_whitespace().filter_map(|word| word.chars().next());
    let initials: String = letters.next().into_iter().chain(letters.next_back()).collect();
    let text = if standing.is_out { "×".to_owned() } else { initials.to_uppercase() };
    ui.painter().text(centre, Align2::CENTER_CENTER, text, strong_font(radius * 0.85), tokens(ui).on_accent);
}

/// A bar with its name and its reading inside.
pub fn bar(ui: &mut Ui, owner: &str, gauge: &Gauge, color: Color32) -> Rect {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let spoken = || format!("{owner}, {}: {}", gauge.label, gauge.reading);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, spoken()));
    let (tokens, inner) = (tokens(ui), rect.shrink2(vec2(7.0, 0.0)));
    ui.painter().rect_filled(rect, 4, tokens.bar);
    let filled = rect.with_max_x(rect.left() + rect.width() * gauge.share.unwrap_or(0.0));
    ui.painter().rect_filled(filled, 4, color.gamma_multiply(0.36));
    let reading =
        ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, &gauge.reading, strong_font(12.0), tokens.text);
    let room = reading.left() - inner.left() - 6.0;
    paint_line(ui, inner.left_center(), room, &gauge.label, FontId::proportional(12.0), tokens.text);
    rect
}

impl Card<'_> {
    pub fn show(mut self, ui: &mut Ui, standing: &Standing, choices: &[Choice]) {
        let (tokens, is_selected, color) = (tokens(ui), self.hand.actor == self.actor, series(ui, standing.tint));
        let edge =
            if is_selected { Stroke::new(1.5, color) } else { Stroke::new(1.5, tokens.border.gamma_multiply(0.6)) };
        Frame::new().fill(tokens.raised).stroke(edge).corner_radius(RADIUS + 4).inner_margin(9).show(ui, |ui| {
            ui.take_available_width();
            self.heading(ui, standing);
            if self.is_stale {
                let words = "Its sheet has changed. Start again from it";
                let link = ui.link(RichText::new(words).size(12.0).color(tokens.warning));
                self.deeds.extend(link.clicked().then_some(Deed::TakeAnew(self.actor)));
            }
            for gauge in &standing.gauges {
                bar(ui, &standing.name, gauge, color);
            }
            passing(ui, standing, is_selected);
            // What comes and goes above must not take the keyboard from what is below.
            ui.scope_builder(UiBuilder::new().scope_id(ui.make_persistent_id("controls")), |ui| {
                if is_selected {
                    self.control(ui);
                    self.abilities(ui, choices);
                    self.actions(ui, standing, choices);
                }
            });
        });
    }

    fn heading(&mut self, ui: &mut Ui, standing: &Standing) {
        let (tokens, actor, name) = (tokens(ui), self.actor, &standing.name);
        ui.horizontal(|ui| {
            let (rect, face) = ui.allocate_exact_size(vec2(ui.available_width() - 34.0, 34.0), Sense::click());
            face.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, self.hand.actor == actor, format!("Select {name}"))
            });
            paint_token(ui, rect.left_center() + vec2(15.0, 0.0), 15.0, standing);
            let control = if self.is_scripted() { "by script" } else { "by hand" };
            let facts =
                [standing.is_out.then_some("out"), Some(&*standing.side).filter(|it| !it.is_empty()), Some(control)];
            let (facts, width) = (facts.into_iter().flatten().collect::<Vec<_>>().join(" · "), rect.width() - 40.0);
            paint_line(ui, rect.min + vec2(38.0, 9.0), width, name, strong_font(14.0), tokens.text);
            paint_line(
                ui,
                rect.min + vec2(38.0, 26.0),
                width,
                &sentence(&facts),
                FontId::proportional(11.5),
                tokens.text_faint,
            );
            paint_focus(ui, &face);
            let is_selected = self.hand.actor == actor;
            let was_selected =
                ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(face.id), is_selected));
            if is_selected && !was_selected {
                ui.scroll_to_rect(rect.expand(10.0).with_max_y(rect.top() + 300.0), None);
            }
            self.deeds
                .extend(face.on_hover_cursor(egui::CursorIcon::PointingHand).clicked().then_some(Deed::Select(actor)));
            let more = icon_button(ui, Icon::Ellipsis, &format!("More for {name}"));
            Popup::menu(&more).show(|ui| roomy(ui, 200.0, |ui| self.menu(ui)));
        });
    }

    fn is_scripted(&self) -> bool {
        self.table.has_orders(self.actor) && !self.table.seats[self.actor].is_by_hand
    }

    fn menu(&mut self, ui: &mut Ui) {
        let actor = self.actor;
        for (name, is_enabled, deed) in [
            ("Name and side…", true, Deed::Describe(actor)),
            ("Priorities and script…", true, Deed::Instruct(actor)),
            ("Add a copy", true, Deed::Join(Source::Copy(actor))),
            ("Remove", self.table.may_leave(actor), Deed::Leave(actor)),
        ] {
            self.deeds
                .extend(ui.add_enabled_ui(is_enabled, |ui| item(ui, name, "", false)).inner.clicked().then_some(deed));
        }
    }

    fn control(&mut self, ui: &mut Ui) {
        ui.add_space(2.0);
        let (ways, width) = ([(false, "By hand"), (true, "By script")], (ui.available_width() - 4.0) / 2.0);
        self.deeds.extend(segments(ui, self.is_scripted(), &ways, width).map(|is_scripted| {
            match is_scripted && !self.table.has_orders(self.actor) {
                true => Deed::Instruct(self.actor),
                false => Deed::Control { actor: self.actor, is_by_hand: !is_scripted },
            }
        }));
    }

    fn abilities(&mut self, ui: &mut Ui, choices: &[Choice]) {
        if choices.is_empty() {
            return;
        }
        if self.table.seats.len() > 1 {
            ui.horizontal(|ui| {
                ui.label(RichText::new("Target").size(12.5).color(tokens(ui).text_soft));
                from_right(ui, |ui| self.target(ui));
            });
        }
        let width = (ui.available_width() - 4.0) / 2.0;
        for (line, pair) in choices.chunks(2).enumerate() {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for (index, choice) in (line * 2..).zip(pair) {
                    let button = ability_button(ui, choice, index, width, self.hand.armed == Some(choice.ability));
                    if button.hovered() || button.has_focus() {
                        self.hand.hovered = Some(choice.ability);
                    }
                    self.deeds.extend(button.clicked().then_some(Deed::Choose(choice.ability)));
                }
            });
        }
    }

    fn target(&mut self, ui: &mut Ui) {
        let name = |target: Option<usize>| target.map_or(USUAL, |target| self.table.name(target));
        let list = ComboBox::from_id_salt("target").icon(combo_arrow).width(ui.available_width()).truncate();
        let shown = list.selected_text(name(self.hand.target)).show_ui(ui, |ui| {
            for target in [None].into_iter().chain((0..self.table.seats.len()).map(Some)) {
                let line = ui.selectable_label(target == self.hand.target, name(target));
                let line = line.accessible_name(format!("Aim at {}", name(target)));
                self.deeds.extend(line.clicked().then_some(Deed::Target(target)));
            }
        });
        shown.response.accessible_name("Choose the target");
    }

    fn actions(&mut self, ui: &mut Ui, standing: &Standing, choices: &[Choice]) {
        let mut offered = self.table.now().actions(self.actor).offered(self.table.state(self.actor), None);
        offered.retain(|action| !choices.iter().any(|it| it.ability.row.is_none() && it.label == action.label));
        if offered.is_empty() && standing.heading.is_none() {
            if choices.is_empty() {
                note(ui, "It has no actions. Change its sheet, and let time pass.");
            }
            return;
        }
        section(ui, "Actions");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let requests =
                offered.iter().map(|it| (&*it.label, &*it.help, Request::Do { action: it.id.clone(), place: None }));
            let halt = standing
                .heading
                .map(|_| ("Stand still", "", Request::Go { goal: Default::default(), within: Num::ZERO }));
            for (label, help, request) in requests.chain(halt) {
                let button = ui.add(Button::new(RichText::new(label).size(12.0)).wrap_mode(egui::TextWrapMode::Extend));
                let button = if help.is_empty() { button } else { button.on_hover_text(help) };
                self.deeds.extend(button.clicked().then_some(Deed::Do(self.actor, request)));
            }
        });
    }
}

/// Its cast and its effects. Above buttons their room only grows, so that those stay under the pointer.
fn passing(ui: &mut Ui, standing: &Standing, keeps_room: bool) {
    let id = ui.make_persistent_id("room");
    let room = ui.data(|data| data.get_temp(id)).filter(|_| keeps_room).unwrap_or(0.0);
    let shown = ui.vertical(|ui| {
        ui.set_min_height(room);
        ui.spacing_mut().interact_size.y = 20.0;
        if let Some(cast) = &standing.cast {
            bar(ui, &format!("{} casts", standing.name), cast, tokens(ui).keyword);
        }
        effects(ui, standing);
    });
    ui.data_mut(|data| data.insert_temp(id, shown.response.rect.height()));
}

fn effects(ui: &mut Ui, standing: &Standing) {
    if standing.effects.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (tokens, widest) = (tokens(ui), ui.available_width() - 16.0);
        for Effect { name, rest, brief } in &standing.effects {
            let mut job = LayoutJob::simple_singleline(name.clone(), strong_font(11.5), tokens.warning);
            if !rest.is_empty() {
                job.append(brief, 5.0, egui::TextFormat::simple(FontId::proportional(11.5), tokens.text_soft));
            }
            job.wrap = TextWrapping::truncate_at_width(widest);
            let text = ui.painter().layout_job(job);
            let (rect, chip) = ui.allocate_exact_size(vec2(text.size().x + 14.0, 20.0), Sense::hover());
            chip.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{} has {name} {rest}", standing.name)));
            chip.on_hover_text(format!("{name} {rest}"));
            ui.painter().rect_filled(rect, 10, tokens.warning_wash);
            ui.painter().galley(rect.center() - text.size() / 2.0, text, tokens.text);
        }
    });
}

/// One that is refused can still be pressed, and then says why.
fn ability_button(ui: &mut Ui, choice: &Choice, index: usize, width: f32, is_armed: bool) -> Response {
    let (tokens, (rect, response)) = (tokens(ui), ui.allocate_exact_size(vec2(width, 28.0), Sense::click()));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_armed, format!("Use {}", choice.label)));
    let (fill, ink) = match (&choice.why_not, is_armed) {
        (_, true) => (tokens.accent, tokens.on_accent),
        (None, _) => (tokens.accent_wash, tokens.text),
        (Some(_), _) => (tokens.bar, tokens.text_faint),
    };
    let edge = if response.hovered() && choice.why_not.is_none() { tokens.accent } else { fill };
    ui.painter().rect(rect, RADIUS, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
    let (mut inner, key) = (rect.shrink2(vec2(7.0, 0.0)), (index < 9).then(|| (index + 1).to_string()));
    let corner = match choice.cooldown {
        Some((left, share)) => {
            ui.painter().rect_filled(rect.with_max_x(rect.left() + width * share), RADIUS, tokens.border);
            Some((left.round(1).to_string(), strong_font(12.0), tokens.warning))
        }
        None => key.map(|key| (key, FontId::proportional(10.0), ink.gamma_multiply(0.6))),
    };
    if let Some((text, font, color)) = corner {
        inner.max.x = ui.painter().text(inner.right_center(), Align2::RIGHT_CENTER, text, font, color).left() - 3.0;
    }
    paint_line(ui, inner.left_center(), inner.width(), &choice.label, FontId::proportional(12.0), ink);
    paint_focus(ui, &response);
    response.on_hover_ui(|ui| {
        ui.label(RichText::new(&choice.label).font(strong_font(13.0)));
        if let Some(reach) = choice.reach {
            reach.range.into_iter().for_each(|range| drop(ui.label(format!("Range {range}"))));
            (reach.area > Num::ZERO).then(|| ui.label(format!("Radius {}", reach.area)));
        }
        if let Some(reason) = &choice.why_not {
            ui.add(Label::new(RichText::new(sentence(reason)).color(tokens.warning)).wrap());
        }
    })
}
