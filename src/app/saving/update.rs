//! Moving a `.sheet` from its own copy of a template to the installed one, after a look at the numbers.

use egui::Ui;

use super::{Dialog, differences};
use crate::{
    app::{
        App,
        configure::preview,
        prompt::{Verdict, body, buttons, heading},
        tab::TabId,
        widgets::section,
    },
    bundle::{Loaded, Piece, Update},
    document::Swap,
    model::first_words,
};

pub struct Offer {
    tab: TabId,
    headline: String,
    swap: Loaded<Swap>,
}

pub(super) fn headline(update: &Update) -> String {
    let head = &update.installed.head;
    let name = first_words(format!("{} {}", head.name, head.version).trim(), 60);
    match update.is_newer {
        true => format!("A newer version of its template is installed: {name}"),
        false => format!("Another version of its template is installed: {name}"),
    }
}

impl Offer {
    pub(super) fn show(&self, ui: &mut Ui) -> Option<Verdict> {
        heading(ui, &self.headline);
        body(ui, "The character keeps its house rules and all that was typed in. One undo takes the update back.");
        section(ui, "What changes");
        preview::area(ui, 320.0).show(ui, |ui| differences(ui, &self.swap));
        match self.swap {
            Ok(_) => buttons(ui, "Update", &[("Not now", Verdict::Cancel)]),
            Err(_) => buttons(ui, "Close", &[]).map(|_| Verdict::Cancel),
        }
    }
}

impl App {
    pub(super) fn preview_update(&mut self, id: TabId) {
        let Some(tab) = self.tab(id) else { return };
        let Some((_, Some(update))) = &tab.care.update else { return };
        let piece = Piece::Template(update.installed.clone(), update.reference.clone());
        let swap = preview::work_out(&tab.document, format!("Update {}", update.installed.head.name), &[&piece]);
        self.put_to_user(Dialog::Update(Offer { tab: id, headline: headline(update), swap }));
    }

    pub(super) fn take_update(&mut self, offer: Offer) {
        self.take_swap(offer.tab, offer.swap, "The template could not be updated");
    }

    pub(super) fn decline_update(&mut self, id: TabId) {
        let Some(tab) = self.tabs.iter_mut().find(|tab| tab.id == id) else { return };
        let update = tab.care.update.as_mut().and_then(|(_, update)| update.take());
        update.into_iter().for_each(|update| self.settings.decline(tab.document.path(), update.stamp));
    }
}
