//! Never losing work: autosave and recovery, earlier versions, and the ways on from a save that fails.

mod autosave;
mod banner;
mod recovery;
mod trouble;
mod update;
mod versions;

use std::path::Path;

use egui::{
    Align, FocusDirection, Key, Label, Layout, Modifiers, Rect, Response, RichText, Role, ScrollArea, Sense, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

pub use autosave::Keeper;
pub use banner::{Care, banner};

use super::{
    App,
    configure::preview,
    prompt::{Prompt, Verdict},
    tab::TabId,
    theme::{strong_font, tokens},
    widgets::paint_state,
};
use crate::{bundle::Loaded, document::Swap};

/// What a banner's buttons ask for.
#[derive(Clone, Copy)]
pub enum Errand {
    Compare,
    FindTemplate,
    PreviewUpdate,
    DeclineUpdate,
}

pub enum Dialog {
    Versions(versions::Versions),
    Recovery(recovery::Recovery),
    Failure(trouble::Failure),
    Conflict(trouble::Conflict),
    Damage(trouble::Damage),
    Update(update::Offer),
}

impl Dialog {
    pub fn name_and_size(&self) -> (&'static str, Vec2) {
        match self {
            Self::Versions(_) | Self::Recovery(_) => ("versions", vec2(820.0, 600.0)),
            Self::Conflict(_) | Self::Update(_) => ("differences", vec2(620.0, 600.0)),
            Self::Failure(_) | Self::Damage(_) => ("trouble", vec2(500.0, 280.0)),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, app: &App) -> Option<Verdict> {
        match self {
            Self::Versions(versions) => versions.show(ui, app),
            Self::Recovery(recovery) => recovery.show(ui),
            Self::Failure(failure) => failure.show(ui),
            Self::Conflict(conflict) => conflict.show(ui),
            Self::Damage(damage) => damage.show(ui),
            Self::Update(offer) => offer.show(ui),
        }
    }
}

impl App {
    fn put_to_user(&mut self, dialog: Dialog) {
        self.prompts.push_back(Prompt::Saving(dialog.into()));
    }

    pub(super) fn follow_saving(&mut self, dialog: Dialog, verdict: Verdict) {
        match (dialog, verdict) {
            (_, Verdict::Cancel) => {}
            (Dialog::Versions(versions), _) => self.restore(versions, verdict),
            (Dialog::Recovery(recovery), _) => self.recover(recovery),
            (Dialog::Failure(failure), _) => self.save_again(failure, verdict),
            (Dialog::Conflict(conflict), _) => self.resolve(conflict),
            (Dialog::Damage(damage), _) => self.open_last_good(damage),
            (Dialog::Update(offer), _) => self.take_update(offer),
        }
    }

    pub(super) fn run_saving_errand(&mut self, errand: Errand) {
        let Some(tab) = self.current_mut().and_then(|tab| tab.settle().then_some(tab)) else { return };
        let id = tab.id;
        match errand {
            Errand::Compare => self.show_conflict(id, super::files::AfterSave::Stay),
            Errand::FindTemplate => {
                if let Err(problem) = tab.document.find_template() {
                    self.fail("The template still cannot be used".to_owned(), problem);
                }
            }
            Errand::PreviewUpdate => self.preview_update(id),
            Errand::DeclineUpdate => self.decline_update(id),
        }
    }

    /// Makes a previewed sheet the tab's, as one step of its history.
    fn take_swap(&mut self, id: TabId, swap: Loaded<Swap>, failure: &str) {
        if let Some(Err(problem)) = self.tab_mut(id).map(|tab| tab.swap(swap?)) {
            self.fail(failure.to_owned(), problem);
        }
    }
}

/// "Today, 17:02:45", "3 Dec 2026, 17:02".
fn when(time: Timestamp) -> String {
    let [then, now] = [time, Timestamp::now()].map(|time| ZonedDateTime::new(time, TimeZone::system()));
    let format = match then.date() {
        day if day == now.date() => "Today, %H:%M:%S",
        day if now.date().yesterday().is_ok_and(|yesterday| yesterday == day) => "Yesterday, %H:%M",
        _ => "%-d %b %Y, %H:%M",
    };
    then.strftime(format).to_string()
}

fn name_of(path: &Path) -> String {
    crate::model::first_words(&super::files::file_name(path), 50)
}

/// A list to choose from, and beside it what is chosen. Returns the line that was clicked, or reached by the arrow keys.
fn list_and_detail(
    ui: &mut Ui,
    lines: &[(String, String)],
    chosen: usize,
    detail: impl FnOnce(&mut Ui),
) -> Option<usize> {
    const LIST: f32 = 210.0;
    let height = (ui.ctx().content_rect().height() - 300.0).clamp(160.0, 380.0);
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (left, right) = whole.split_left_right_at_x(whole.left() + LIST);
    ui.painter().vline(right.left() + 8.0, whole.y_range(), (1.0, tokens(ui).border));
    let mut pane = |name: &str, rect: Rect| {
        ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(Layout::top_down(Align::Min)))
    };
    let (mut list, mut beside) = (pane("list", left), pane("detail", right.with_min_x(right.left() + 20.0)));
    let area = || ScrollArea::vertical().auto_shrink(false);
    // They choose wherever the keyboard is, so that Enter can stay on the main button.
    let [up, down] = [Key::ArrowUp, Key::ArrowDown].map(|key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)));
    let stepped = (up || down).then(|| (chosen + usize::from(down)).saturating_sub(up.into()).min(lines.len() - 1));
    stepped.into_iter().for_each(|_| ui.memory_mut(|memory| memory.move_focus(FocusDirection::None)));
    let picked = area().show(&mut list, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let shown = |(index, (title, remark)): (usize, &(String, String))| line(ui, title, remark, index == chosen);
        let responses: Vec<_> = lines.iter().enumerate().map(shown).collect();
        stepped.into_iter().for_each(|index| responses[index].scroll_to_me(None));
        responses.iter().position(Response::clicked).or(stepped)
    });
    area().id_salt(chosen).show(&mut beside, detail);
    picked.inner.filter(|index| *index != chosen).inspect(|_| ui.ctx().request_repaint())
}

fn line(ui: &mut Ui, title: &str, remark: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, format!("{title}: {remark}")));
    paint_state(ui, &response, is_chosen);
    let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(10.0, 6.0))));
    inside.spacing_mut().item_spacing.y = 1.0;
    let remark = RichText::new(remark).size(11.5).color(tokens(ui).text_soft);
    for text in [RichText::new(title).font(strong_font(13.0)), remark] {
        inside.add(Label::new(text).truncate().selectable(false));
    }
    response
}

/// The values that differ, then what else does.
fn differences(ui: &mut Ui, swap: &Loaded<Swap>) {
    let Ok(Swap { differences, mismatches, others, .. }) = swap else { return preview::show(ui, swap) };
    let summary = match differences.len() {
        0 => "No value differs.".to_owned(),
        1 => "1 value differs.".to_owned(),
        count => format!("{count} values differ."),
    };
    let others = if others.is_empty() { String::new() } else { format!(" Also different: {}.", others.join(", ")) };
    preview::listed(ui, &(summary + &others), differences, mismatches);
}
