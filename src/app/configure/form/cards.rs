//! Objects inside an object, as cards that close to one line.

use egui::{Align2, Button, Id, Popup, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, text::TextWrapping, vec2};

use super::{Control, Kind, Line, SpecForm, card, focus_soon};
use crate::{
    app::{
        theme::{self, Icon, ROW, icon_font, tokens},
        widgets::{button, from_right, icon_button, note, paint_state, section, with_code},
    },
    bundle::Amendment,
    model::{Json, JsonPath},
};

impl SpecForm<'_> {
    /// One card of a list is open at a time: the one last clicked or added.
    pub(super) fn cards(&mut self, ui: &mut Ui, line: Line, noun: &str, kinds: &[Kind]) {
        section(ui, line.label);
        let (list, count) = (self.at.key(line.key), self.get(line.key).as_list().len());
        let memory = Id::unique(("open card", &self.part, &list));
        let was_open: Option<usize> = ui.data(|data| data.get_temp(memory)).flatten();
        let sought = (0..count).find(|&index| self.drafts.seeks_in(ui, &self.part, &list.index(index)));
        let mut open = sought.or(was_open);
        for index in 0..count {
            let mut item = self.inner(list.index(index), self.item_name(noun, index));
            let (json, is_open) = (item.json(), was_open == Some(index));
            let kind = Kind::of(kinds, &json).unwrap_or(&super::KIND);
            let contents = |ui: &mut Ui| {
                ui.horizontal(|ui| {
                    from_right(ui, |ui| {
                        let requests = item.requests.len();
                        item.item_tools(ui, count);
                        open = open.filter(|_| item.requests.len() == requests);
                        if summary_line(ui, kind, &json, &item.subject, is_open, Sense::click()).clicked() {
                            open = (!is_open).then_some(index);
                        }
                    });
                });
                if is_open {
                    item.kind(ui, kind);
                }
            };
            ui.push_id(index, |ui| card(ui, contents));
        }
        if count == 0 {
            note(ui, line.hint);
        }

        let title = format!("Add {}", noun.to_lowercase());
        let name = if self.is_item() { format!("{title} to {}", self.subject) } else { title.clone() };
        let added = match kinds {
            [kind] => self.add_button(ui, &title, &name, kind, &list).map(|json| (kind, json)),
            _ => {
                let button = button(ui, Icon::Plus, &title).accessible_name(&name);
                menu(&button, |ui| self.kind_menu(ui, kinds, &list))
            }
        };
        if let Some((kind, json)) = added {
            self.design(title, vec![Amendment::append(self.part.clone(), list, json)]);
            kind.focus_first(ui, &self.item_name(noun, count));
            open = Some(count);
        }
        if open != was_open {
            ui.data_mut(|data| data.insert_temp(memory, open));
            ui.ctx().request_repaint();
        }
    }

    fn is_item(&self) -> bool {
        self.subject.ends_with(|letter: char| letter.is_ascii_digit())
    }

    /// "Grant 2", or inside another item "Option 1 grant 2".
    fn item_name(&self, noun: &str, index: usize) -> String {
        match self.is_item() {
            true => format!("{} {} {}", self.subject, noun.to_lowercase(), index + 1),
            false => format!("{noun} {}", index + 1),
        }
    }

    pub(super) fn object(&mut self, ui: &mut Ui, line: Line, kind: &Kind) {
        section(ui, line.label);
        let (at, name) = (self.at.key(line.key), self.name(line));
        if self.get(line.key).is_null() {
            note(ui, line.hint);
            let title = format!("Add {}", line.label.to_lowercase());
            if let Some(json) = self.add_button(ui, &title, &format!("Add {name}"), kind, &at) {
                self.design(title, vec![self.amendment(line.key, Some(json))]);
            }
            return;
        }
        card(ui, |ui| {
            ui.horizontal(|ui| {
                from_right(ui, |ui| {
                    if icon_button(ui, Icon::Trash2, &format!("Remove {name}")).clicked() {
                        self.design(format!("Remove {name}"), vec![self.amendment(line.key, None)]);
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| note(ui, line.hint));
                });
            });
            self.inner(at, name).kind(ui, kind);
        });
    }

    fn add_button(&self, ui: &mut Ui, title: &str, name: &str, kind: &Kind, list: &JsonPath) -> Option<Json> {
        let fresh = self.fresh(kind.new, list);
        let row = ui.horizontal_wrapped(|ui| {
            let button = ui.add_enabled_ui(fresh.is_ok(), |ui| button(ui, Icon::Plus, title).accessible_name(name));
            if let Err(lack) = &fresh {
                note(ui, lack);
            }
            button.inner.clicked()
        });
        fresh.ok().filter(|_| row.inner)
    }

    /// A menu's line for each kind. Returns the one that is picked, with a new object of it.
    pub fn kind_menu<'k>(&self, ui: &mut Ui, kinds: &'k [Kind], list: &JsonPath) -> Option<(&'k Kind, Json)> {
        let mut picked = None;
        for kind in kinds {
            let fresh = self.fresh(kind.new, list);
            let item = ui.add_enabled_ui(fresh.is_ok(), |ui| menu_item(ui, kind.icon, kind.name)).inner;
            match fresh {
                Ok(json) if item.clicked() => picked = Some((kind, json)),
                Ok(_) => {}
                Err(lack) => drop(item.on_disabled_hover_text(lack)),
            }
        }
        picked
    }
}

impl Kind {
    /// Gives the keyboard to the first box of a new object that is called `subject`.
    pub fn focus_first(&self, ui: &Ui, subject: &str) {
        if let Some(key) = self.usual.iter().find(|key| !matches!(key.control, Control::Mark)) {
            focus_soon(ui, &format!("{subject} {}", key.line.label.to_lowercase()));
        }
    }
}

/// The menu that a button opens. It scrolls if the window is too low for it.
pub fn menu<R>(button: &Response, contents: impl FnOnce(&mut Ui) -> Option<R>) -> Option<R> {
    let popup = Popup::menu(button).show(|ui| {
        ui.set_min_width(210.0);
        ui.spacing_mut().button_padding = vec2(6.0, 4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.ctx().content_rect().height() - 60.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents).inner
    });
    popup.and_then(|popup| popup.inner)
}

pub fn menu_item(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let item = Button::new((theme::icon(icon).color(tokens(ui).text_soft), name)).wrap_mode(egui::TextWrapMode::Extend);
    let item = ui.add(item);
    item.widget_info(|| WidgetInfo::labeled(Role::MenuItem, ui.is_enabled(), name));
    if item.gained_focus() {
        item.scroll_to_me(None);
    }
    item
}

/// An object's icon and summary, across what is left of the line. A click is meant to open or close its form.
pub fn summary_line(ui: &mut Ui, kind: &Kind, json: &Json, subject: &str, is_open: bool, sense: Sense) -> Response {
    let (tokens, summary) = (tokens(ui), kind.summary(json));
    let summary = if summary.is_empty() { subject.to_owned() } else { summary };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
    let name = || format!("{subject}: {}", summary.replace('`', ""));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, name()));
    paint_state(ui, &response, false);
    let (left, painter) = (rect.left_center(), ui.painter());
    painter.text(left + vec2(4.0, 0.0), Align2::LEFT_CENTER, kind.icon.unicode(), icon_font(14.0), tokens.accent);
    let mut job = with_code(&summary, 12.5, tokens.text_soft);
    for section in job.sections.iter_mut().filter(|part| part.format.font_id.family == egui::FontFamily::Monospace) {
        section.format.color = tokens.text;
    }
    job.wrap = TextWrapping::truncate_at_width(rect.width() - 30.0);
    let text = painter.layout_job(job);
    let is_cut = text.elided;
    painter.galley(left + vec2(26.0, -text.size().y / 2.0), text, tokens.text);
    if is_cut { response.on_hover_text(with_code(&summary, 12.5, tokens.text)) } else { response }
}
