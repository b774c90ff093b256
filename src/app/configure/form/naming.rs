//! The boxes that name an object: its title, and the id that follows from it.

use egui::{Id, TextEdit, Ui};

use super::{
    Line, SpecForm, form_line,
    offers::{free_id, has_id},
};
use crate::{
    app::{
        configure::drafts::{Checked, Input},
        widgets,
    },
    bundle::Amendment,
    formula::slug,
    model::{Json, JsonKind, JsonPath, JsonStep},
};

/// How the id of an object starts until it has been given a title.
pub(super) const UNNAMED: &str = "new_";

/// Gives the keyboard, with all its text selected, to the box that has this accessible name once the template has changed.
pub fn focus_soon(ui: &Ui, name: &str) {
    let wish = (name.to_owned(), ui.ctx().cumulative_pass_nr());
    ui.data_mut(|data| data.insert_temp(Id::unique("box to focus"), wish));
}

pub(super) fn take_focus(ui: &Ui, id: Id, input: Input) {
    /// A wish that no box has met by then is void.
    const PASSES: u64 = 6;
    let (wish, now) = (Id::unique("box to focus"), ui.ctx().cumulative_pass_nr());
    let wished = ui.data(|data| data.get_temp::<(String, u64)>(wish));
    if !wished.is_some_and(|(name, since)| name == input.name && (since + 1..since + PASSES).contains(&now)) {
        return;
    }
    // A box drops its selection until it has been drawn with the keyboard in it.
    if ui.memory(|memory| memory.has_focus(id)) {
        select_all(ui, id, input.current);
        ui.data_mut(|data| data.remove::<(String, u64)>(wish));
    } else {
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.scroll_to_cursor(Some(egui::Align::Center));
        ui.ctx().request_repaint();
    }
}

/// What is typed next replaces the text, and undoing does not reach back before it.
pub(super) fn select_all(ui: &Ui, id: Id, text: &str) {
    widgets::select_all(ui, id, text);
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.clear_undoer();
    state.store(ui.ctx(), id);
}

/// Calls `visit` with each text in `json` and the way to it.
pub fn each_text(json: &Json, at: &mut JsonPath, visit: &mut impl FnMut(&JsonPath, &str)) {
    if let JsonKind::Text(text) = &json.kind {
        return visit(at, text);
    }
    let members = json.members().iter().map(|member| (JsonStep::Key(member.key.value.clone()), &member.value));
    for (step, inner) in members.chain(json.items().iter().enumerate().map(|(at, item)| (JsonStep::Index(at), item))) {
        at.0.push(step);
        each_text(inner, at, visit);
        at.0.pop();
    }
}

impl SpecForm<'_> {
    /// A box whose trimmed text `check` turns into amendments.
    pub fn checked(&mut self, ui: &mut Ui, line: Line, current: &str, check: impl FnOnce(&Self, &str) -> Checked) {
        let (name, mut drafts) = (self.name(line), std::mem::take(self.drafts));
        let key = (format!("{}: {}", self.part, self.at.key(line.key)), name.clone());
        let input = Input { name: &name, hint: line.hint, is_code: false, current };
        let amendments = form_line(ui, line.label, |ui| {
            take_focus(ui, ui.make_persistent_id(&key), input);
            drafts.input(ui, key, input, &[], |text| check(self, text.trim()))
        });
        *self.drafts = drafts;
        if let Some(amendments) = amendments {
            self.design(format!("Change {name}"), amendments);
        }
    }

    pub(super) fn tried(&self, line: Line, value: Option<Json>) -> Checked {
        Checked::tried(vec![self.amendment(line.key, value)], self.state)
    }

    pub(super) fn text_amendment(&self, line: Line, text: &str) -> Amendment {
        self.amendment(line.key, (!text.is_empty()).then(|| text.into()))
    }

    pub(super) fn untried(&mut self, ui: &mut Ui, line: Line) {
        self.checked(ui, line, &self.written(line.key), |form, text| Checked::fine(form.text_amendment(line, text)));
    }

    pub(super) fn title(&mut self, ui: &mut Ui, line: Line) {
        self.checked(ui, line, &self.written(line.key), |form, text| Checked {
            amendments: form.retitled(line, text),
            remarks: Vec::new(),
        });
    }

    /// A new object's first title gives it its id. After that the id stays, and is written out if it came from the title.
    pub fn retitled(&self, line: Line, title: &str) -> Vec<Amendment> {
        let (json, mut amendments) = (self.json(), vec![self.text_amendment(line, title)]);
        match json.id() {
            Some(id) if id.starts_with(UNNAMED) && json.member(line.key).is_none() && !slug(title).is_empty() => {
                amendments.extend(self.renamed(&free_id(&slug(title), |id| has_id(self.siblings(), id))));
            }
            Some(_) => {}
            None => amendments.extend(self.present_id().map(|id| self.amendment("id", Some(id.as_str().into())))),
        }
        amendments
    }

    pub(super) fn siblings(&self) -> &[Json] {
        self.at.in_list().map_or(&[], |(list, _)| self.items_at(&list))
    }
}
