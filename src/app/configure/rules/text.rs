//! The list as lines of text, each edited where it stands.

use egui::{Label, Margin, Rect, RichText, ScrollArea, Ui, vec2};
use rustc_hash::FxHashMap;

use super::{Pass, RulesDesk};
use crate::{
    app::{
        configure::{drafts::Drafts, form::LineBox},
        modifier_form::Slot,
        tab::Request,
        theme::{ROW, tokens},
        widgets::note,
    },
    engine::State,
};

#[derive(Default)]
pub struct TextView {
    /// The height of each item's line when it was last drawn, so that those out of sight need not be.
    heights: FxHashMap<usize, f32>,
    /// What is typed in the character's own modifiers, which is no change to the template.
    own_drafts: Drafts,
    /// The slot and the name of the one of those lines that waits to be entered.
    typed_in: Option<(Slot, String)>,
}

impl TextView {
    pub(super) fn take_pending(&mut self, state: &State) -> Option<Request> {
        let (slot, name) = self.typed_in.take()?;
        LineBox { state, slot: &slot, name: &name, at_rest: &[] }.take_pending(&mut self.own_drafts)
    }
}

impl RulesDesk {
    pub(super) fn text_view(&mut self, ui: &mut Ui, pass: &mut Pass, drafts: &mut Drafts) {
        let (new, state) = (self.new_slot(), pass.state);
        let TextView { heights, own_drafts, typed_in } = &mut self.text;
        let mut line = |ui: &mut Ui, title: &str, line: LineBox| {
            let drafts = if matches!(line.slot, Slot::Own { .. }) { &mut *own_drafts } else { &mut *drafts };
            ui.horizontal_top(|ui| {
                titled(ui, title);
                pass.requests.extend(ui.vertical(|ui| line.show(ui, drafts)).inner);
            });
            if line.pending(own_drafts).is_some() {
                *typed_in = Some((line.slot.clone(), line.name.to_owned()));
            }
        };
        let area = ScrollArea::vertical().id_salt("rule lines").auto_shrink(false).min_scrolled_height(0.0);
        area.content_margin(Margin::symmetric(12, 4)).show(ui, |ui| {
            note(
                ui,
                "`target + 2 as type when condition priority 1 named \"Label\"`, or `field is formula`. Enter applies.",
            );
            line(ui, &format!("New {}", new.noun()), LineBox { state, slot: &new, name: "New line", at_rest: &[] });
            for &index in &self.shown {
                let (item, top) = (&self.inventory.items[index], ui.cursor().min);
                let height = heights.get(&index).copied().unwrap_or(ROW + 4.0);
                // A line beyond the edge is drawn too, for Tab to go to.
                if !ui.clip_rect().expand(2.0 * ROW).intersects(Rect::from_min_size(top, vec2(1.0, height))) {
                    ui.add_space(height);
                    continue;
                }
                let name = format!("{} line {}", self.inventory.owners[item.owner].name, item.position + 1);
                ui.push_id(index, |ui| {
                    line(ui, &item.title, LineBox { state, slot: &item.slot, name: &name, at_rest: &item.faults });
                });
                heights.insert(index, ui.cursor().top() - top.y);
            }
        });
    }
}

fn titled(ui: &mut Ui, title: &str) {
    let size = vec2((ui.available_width() * 0.2).clamp(90.0, 200.0), ROW - 4.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(RichText::new(title).size(12.5).color(tokens(ui).text_soft)).truncate());
    });
}
