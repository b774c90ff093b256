//! An object's modifiers: a line of text for each, and the whole form a click away.

use egui::Ui;

use super::SpecForm;
use crate::{
    app::{
        configure::drafts::{Checked, Drafts, Input},
        formula_box::{Remark, has_error, in_scope},
        modifier_form::{Slot, read_lines},
        tab::Request,
        theme::{Icon, ROW},
        widgets::{button, icon_button},
    },
    engine::State,
};

impl SpecForm<'_> {
    /// The editor of the object's `modifiers`. It has no heading of its own.
    pub fn modifiers(&mut self, ui: &mut Ui) {
        let (state, part, list) = (self.state, self.part.clone(), self.at.key("modifiers"));
        let slot = |index| Slot::Held { part: part.clone(), list: list.clone(), index };
        let count = self.get("modifiers").as_list().len();
        for (index, slot) in (0..count).map(Some).chain([None]).map(|index| (index, slot(index))) {
            let name = match index {
                Some(index) => format!("{} modifier {}", self.subject, index + 1),
                None => format!("{} new modifier", self.subject),
            };
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - if index.is_some() { 2.0 * ROW + 4.0 } else { 0.0 });
                    self.requests
                        .extend(LineBox { state, slot: &slot, name: &name, at_rest: &[] }.show(ui, self.drafts));
                });
                if index.is_none() {
                    return;
                }
                ui.add_space(4.0);
                if icon_button(ui, Icon::Pencil, &format!("Edit {name}")).clicked() {
                    self.requests.push(Request::EditModifier(slot.clone()));
                }
                if icon_button(ui, Icon::Trash2, &format!("Remove {name}")).clicked() {
                    self.requests.extend(slot.write(state, None));
                }
            });
        }
        let add =
            button(ui, Icon::Plus, "Add a modifier").accessible_name(format!("Add a modifier to {}", self.subject));
        if add.clicked() {
            self.requests.push(Request::EditModifier(slot(None)));
        }
    }
}

/// A modifier's line, which is checked at each key and written on Enter or on leaving it.
pub struct LineBox<'a> {
    pub state: &'a State,
    pub slot: &'a Slot,
    pub name: &'a str,
    /// What is said while nothing has been typed.
    pub at_rest: &'a [Remark],
}

impl LineBox<'_> {
    fn key(&self) -> (String, String) {
        let place = match self.slot {
            Slot::Held { part, list, index: Some(index) } => format!("{part}: {}", list.index(*index)),
            Slot::Held { part, list, index: None } => format!("{part}: {list}"),
            slot => slot.noun().to_owned(),
        };
        (place, self.name.to_owned())
    }

    /// What has been typed and not yet entered, if it is valid.
    pub fn pending<'d>(&self, drafts: &'d Drafts) -> Option<&'d str> {
        drafts.get(&self.key()).filter(|(_, checked)| !has_error(&checked.remarks)).map(|(text, _)| &**text)
    }

    pub fn take_pending(&self, drafts: &mut Drafts) -> Option<Request> {
        let request = self.writing(self.pending(drafts)?);
        drafts.take(&self.key()).map(|_| request)
    }

    fn writing(&self, text: &str) -> Request {
        let verb = if self.slot.is_new() { "Add" } else { "Change" };
        Request::Rewrite {
            title: format!("{verb} a {}", self.slot.noun()),
            rewrite: read_lines(self.state, self.slot, text).0,
        }
    }

    pub fn show(&self, ui: &mut Ui, drafts: &mut Drafts) -> Option<Request> {
        let (&Self { state, slot, name, at_rest }, key) = (self, self.key());
        let spec = slot.read(state).map(|spec| spec.value);
        let (scope, current) = (slot.scope(state, &spec.clone().unwrap_or_default()), spec.map(|spec| slot.line(spec)));
        let current = current.map(|line| line.to_string()).unwrap_or_default();
        let typed_id = ui.make_persistent_id((&key, "typed"));
        let hint = "Type one: target + 2 as type when condition";
        let (input, ctx) = (Input { name, hint, is_code: true, current: &current }, ui.ctx().clone());
        let check = |text: &str| {
            ctx.data_mut(|data| data.insert_temp(typed_id, text.to_owned()));
            let (rewrite, remarks) = read_lines(state, slot, text);
            let writes = rewrite.writes.iter().filter(|_| !has_error(&remarks));
            let amendments = writes.flat_map(|(slot, spec)| slot.amendments(spec.as_ref())).collect();
            Checked { amendments, ..Checked::faulty(remarks) }
        };
        in_scope(ui, scope, |ui| drafts.input(ui, key, input, at_rest, check))?;
        let text: String = ui.data_mut(|data| data.remove_temp(typed_id))?;
        Some(self.writing(&text))
    }
}
