//! What the toolbar and the keys do to the selected items. Each is one step of the history.

use egui::{Context, ViewportCommand};
use indexmap::IndexMap;

use super::{Pass, RulesDesk, Wanted, inventory::Item};
use crate::{
    app::{
        formula_box::{Remark, Tone, has_error},
        modifier_form::{Editor, Rewrite, Slot, read_lines},
        tab::Request,
    },
    model::{ModifierSpec, counted},
};

/// An empty clipboard sends no answer, so one is waited for only this many frames.
const PATIENCE: u8 = 4;

impl RulesDesk {
    /// In the order of the list.
    fn chosen(&self) -> Vec<&Item> {
        let shown = self.shown.iter().filter(|item| self.selected.contains(item));
        self.only().map_or_else(|| shown.map(|&item| &self.inventory.items[item]).collect(), |item| vec![item])
    }

    fn title(&self, verb: &str) -> String {
        match self.only() {
            Some(item) => format!("{verb} the {} for {}", item.slot.noun(), *item.spec().target),
            None => format!("{verb} {}", counted(self.selected.len(), "modifier")),
        }
    }

    /// Where a new modifier goes: to the owner that is shown alone, else to the rules.
    pub(super) fn new_slot(&self) -> Slot {
        self.filter.owner.clone().filter(|owner| !owner.is_formula()).unwrap_or(Slot::Rule(None))
    }

    /// The same for pasted ones, which go beside the selected item if no owner is shown alone.
    pub(super) fn paste_slot(&self) -> Slot {
        let selected = self.only().filter(|item| self.filter.owner.is_none() && !item.slot.is_formula());
        selected.map_or_else(|| self.new_slot(), |item| item.slot.beside())
    }

    pub(super) fn begin(&mut self, pass: &Pass, slot: Slot) {
        self.select(pass.state, None);
        self.editor = Editor::new(pass.state, slot, pass.field);
        self.editor.iter_mut().for_each(|editor| editor.wanted = Some(editor.first_gap()));
    }

    /// Has what is about to be added to this owner selected.
    pub(super) fn expect_more(&mut self, owner: Slot) {
        self.wanted = self.inventory.owner(&owner).map(|known| known.count).map(|count| Wanted::Added(owner, count));
    }

    pub(super) fn copy(&self, ctx: &Context) {
        let lines: Vec<_> = self.chosen().into_iter().map(|item| &*item.text).collect();
        if !lines.is_empty() {
            ctx.copy_text(lines.join("\n"));
        }
    }

    pub(super) fn ask_for_paste(&mut self, ctx: &Context) {
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
        self.awaits_paste = PATIENCE;
    }

    pub(super) fn paste(&mut self, pass: &mut Pass, text: &str) {
        let (slot, text) = (self.paste_slot(), text.trim());
        let (rewrite, remarks) = read_lines(pass.state, &slot, text);
        if text.is_empty() {
            self.notice = vec![Remark::new(Tone::Warning, "There is nothing to paste. Copy some modifiers first")];
        } else if !self.is_refused("Nothing was pasted", remarks) {
            let title = format!("Paste {}", counted(rewrite.writes.len(), "modifier"));
            self.expect_more(slot);
            pass.requests.push(Request::Rewrite { title, rewrite });
        }
    }

    fn is_refused(&mut self, outcome: &str, remarks: Vec<Remark>) -> bool {
        let errors = remarks.into_iter().filter(|remark| remark.tone == Tone::Error).take(2);
        self.notice = errors.map(|error| Remark::new(Tone::Error, format!("{outcome}. {}", error.text))).collect();
        has_error(&self.notice)
    }

    pub(super) fn can_duplicate(&self) -> bool {
        self.selected.iter().any(|&item| !self.inventory.items[item].slot.is_formula())
    }

    pub(super) fn duplicate(&mut self, pass: &mut Pass) {
        let mut by_owner = IndexMap::<usize, String>::new();
        for item in self.chosen().into_iter().filter(|item| !item.slot.is_formula()) {
            *by_owner.entry(item.owner).or_default() += &format!("{}\n", item.text);
        }
        let (mut rewrite, title) = (Rewrite::default(), self.title("Duplicate"));
        for (owner, lines) in by_owner {
            let slot = self.inventory.owners[owner].slot.clone();
            let (copies, remarks) = read_lines(pass.state, &slot, &lines);
            if self.is_refused("Nothing was duplicated", remarks) {
                self.wanted = None;
                return;
            }
            rewrite.writes.extend(copies.writes);
            self.expect_more(slot);
        }
        pass.requests.push(Request::Rewrite { title, rewrite });
    }

    pub(super) fn delete(&mut self, pass: &mut Pass) {
        let writes = self.selected.iter().rev().map(|&item| (self.inventory.items[item].slot.clone(), None)).collect();
        let (title, rewrite) = (self.title("Remove"), Rewrite { writes, ..Rewrite::default() });
        pass.requests.push(Request::Rewrite { title, rewrite });
        self.select(pass.state, None);
    }

    /// Switches the selected ones off or, if they all are, on.
    pub(super) fn toggle_selected(&self, pass: &mut Pass) {
        let items = self.chosen();
        let on = !items.iter().any(|item| item.is_on && !item.slot.is_formula());
        let title = self.title(if on { "Switch on" } else { "Switch off" });
        pass.requests.push(Request::Rewrite { title, rewrite: switched(items, on) });
    }

    pub(super) fn switched_off(&self) -> impl Iterator<Item = &Item> {
        self.inventory.items.iter().filter(|item| !item.is_on)
    }

    pub(super) fn reset(&self, pass: &mut Pass) {
        let rewrite = switched(self.switched_off(), true);
        pass.requests.push(Request::Rewrite { title: "Reset rules".to_owned(), rewrite });
    }
}

/// Switches modifiers where they are written, and drops the character's own switch that would hide that.
pub fn switched<'a>(items: impl IntoIterator<Item = &'a Item>, on: bool) -> Rewrite {
    let mut rewrite = Rewrite::default();
    for item in items.into_iter().filter(|item| item.is_on != on && !item.slot.is_formula()) {
        rewrite.unswitched.extend(item.switch.clone());
        if (item.spec().active != Some(false)) != on {
            let spec = ModifierSpec { active: (!on).then_some(false), ..item.spec().clone() };
            rewrite.writes.push((item.slot.clone(), Some(spec)));
        }
    }
    rewrite
}
