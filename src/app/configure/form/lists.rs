//! A list of objects in a form: a card for each, which can be moved and removed.

use egui::{Frame, Label, Margin, RichText, Stroke, Ui};

use super::SpecForm;
use crate::{
    app::{
        tab::Request,
        theme::{Icon, RADIUS, strong_font, tokens},
        widgets::{button, from_right, icon_button},
    },
    bundle::Amendment,
    model::Json,
};

impl SpecForm<'_> {
    /// `noun` names one item, with a capital: "Grant". `new` is what "Add grant" adds.
    pub fn list(
        &mut self,
        ui: &mut Ui,
        (key, noun): (&str, &str),
        new: impl FnOnce(&Self) -> Json,
        mut each: impl FnMut(&mut Ui, &mut SpecForm),
    ) {
        let count = self.get(key).as_list().len();
        for index in 0..count {
            let mut item = self.inner(self.at.key(key).index(index), format!("{noun} {}", index + 1));
            ui.push_id((key, index), |ui| {
                card(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.add(Label::new(RichText::new(&item.subject).font(strong_font(12.5))).truncate());
                        from_right(ui, |ui| item.item_tools(ui, count));
                    });
                    each(ui, &mut item);
                });
            });
        }
        let title = format!("Add {}", noun.to_lowercase());
        if button(ui, Icon::Plus, &title).clicked() {
            let amendments = vec![Amendment::append(self.part.clone(), self.at.key(key), new(self))];
            self.requests.push(Request::Design { title, amendments });
        }
    }

    /// Remove, move down and move up, from the right, for a form that is one of `count` items.
    pub fn item_tools(&mut self, ui: &mut Ui, count: usize) {
        let Some((list, index)) = self.at.in_list() else { return };
        let (part, at, subject) = (&self.part, &self.at, &self.subject);
        let moved = |index| Amendment::Move { part: part.clone(), from: at.clone(), list: list.clone(), index };
        let removal = Amendment::Put { part: part.clone(), at: at.clone(), value: None };
        ui.spacing_mut().item_spacing.x = 0.0;
        for (icon, title, amendment) in [
            (Icon::Trash2, format!("Remove {subject}"), Some(removal)),
            (Icon::ArrowDown, format!("Move {subject} down"), (index + 1 < count).then(|| moved(index + 2))),
            (Icon::ArrowUp, format!("Move {subject} up"), index.checked_sub(1).map(moved)),
        ] {
            if let Some(amendment) = amendment
                && icon_button(ui, icon, &title).clicked()
            {
                self.requests.push(Request::Design { title, amendments: vec![amendment] });
            }
        }
    }
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().stroke(Stroke::new(1.0, tokens(ui).border)).corner_radius(RADIUS + 2);
    let card = frame.inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        ui.take_available_width();
        contents(ui)
    });
    card.inner
}
