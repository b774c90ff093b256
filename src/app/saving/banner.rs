//! The line above a sheet that tells of a danger to it, or of another version of its template.

use egui::{Align, Color32, Event, Frame, Label, Layout, Margin, Panel, RichText, Ui};

use super::{Errand, name_of};
use crate::{
    app::{
        command::Command,
        execute::Wish,
        settings::Settings,
        tab::Tab,
        theme::{Icon, strong_font, tokens},
        widgets::{from_right, glyph, sentence, with_code},
    },
    bundle::{Origin, Update},
    model::Diagnostic,
};

/// What the window knows of a tab's files.
#[derive(Default)]
pub struct Care {
    pub(super) autosave_problem: Option<Diagnostic>,
    pub is_changed_elsewhere: bool,
    /// Where the template was from when another version of it was looked for, and what was found.
    pub update: Option<(Origin, Option<Update>)>,
}

struct Notice {
    icon: Icon,
    is_warning: bool,
    title: String,
    text: String,
    buttons: Vec<(&'static str, Wish)>,
}

pub fn banner(ui: &mut Ui, tab: &mut Tab, settings: &Settings, wishes: &mut Vec<Wish>) {
    // Whoever changed a file most likely did so while another window was in front.
    if ui.input(|input| input.events.contains(&Event::WindowFocused(true))) {
        (tab.care.is_changed_elsewhere, tab.care.update) = (tab.document.changed_file().is_some(), None);
    }
    if let Some(top) = tab.document.template().saved_layers().last()
        && tab.care.update.as_ref().is_none_or(|(origin, _)| *origin != top.origin)
    {
        let update = tab.document.update().filter(|update| !settings.has_declined(tab.document.path(), update.stamp));
        tab.care.update = Some((top.origin.clone(), update));
    }
    for (index, notice) in notices(tab).into_iter().enumerate() {
        let tokens = tokens(ui);
        let (fill, color) =
            if notice.is_warning { (tokens.warning_wash, tokens.warning) } else { (tokens.accent_wash, tokens.accent) };
        let frame = Frame::new().fill(fill).inner_margin(Margin::symmetric(12, 8));
        Panel::top(["care", "more care", "most care", "last care"][index]).frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| from_right(ui, |ui| notice.show(ui, color, wishes)));
        });
    }
}

fn notices(tab: &Tab) -> Vec<Notice> {
    let in_words = |problem: &Diagnostic| sentence(&problem.message);
    let autosave = tab.care.autosave_problem.as_ref().map(|problem| Notice {
        icon: Icon::TriangleAlert,
        is_warning: true,
        title: "Autosave is not working, so a crash would lose your changes".to_owned(),
        text: format!("{} ({}).", in_words(problem), problem.at),
        buttons: vec![("Save now", Wish::Command(Command::Save))],
    });
    let changed = tab.document.path().filter(|_| tab.care.is_changed_elsewhere).map(|path| Notice {
        icon: Icon::Users,
        is_warning: true,
        title: format!("Someone else has changed {}", name_of(path)),
        text: "You still see it as it was, with your own changes.".to_owned(),
        buttons: vec![("Compare…", Wish::Saving(Errand::Compare))],
    });
    let missing = tab.document.template_problem().map(|problem| Notice {
        icon: Icon::TriangleAlert,
        is_warning: true,
        title: "Without its template, this shows only what was typed in. Saving loses nothing".to_owned(),
        text: format!("{}.", in_words(problem)),
        buttons: vec![
            ("Choose a template…", Wish::Command(Command::SwapLayers)),
            ("Look again", Wish::Saving(Errand::FindTemplate)),
        ],
    });
    let update = tab.care.update.as_ref().and_then(|(_, update)| update.as_ref()).map(|update| Notice {
        icon: Icon::Package,
        is_warning: false,
        title: super::update::headline(update),
        text: "This sheet still runs on the copy that it was saved with.".to_owned(),
        buttons: vec![
            ("See what would change…", Wish::Saving(Errand::PreviewUpdate)),
            ("Keep this version", Wish::Saving(Errand::DeclineUpdate)),
        ],
    });
    [autosave, changed, missing, update].into_iter().flatten().collect()
}

impl Notice {
    fn show(self, ui: &mut Ui, color: Color32, wishes: &mut Vec<Wish>) {
        ui.set_min_height(34.0);
        for (name, wish) in self.buttons.into_iter().rev() {
            wishes.extend(ui.button(name).clicked().then_some(wish));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            glyph(ui, self.icon, 18.0, color);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.add(Label::new(RichText::new(self.title).font(strong_font(13.0))).truncate());
                ui.add(Label::new(with_code(&self.text, 12.0, tokens(ui).text_soft)).truncate());
            });
        });
    }
}
