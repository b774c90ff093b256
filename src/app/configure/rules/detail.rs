//! The pane beside the list: the form of the selected item, or of a new one.

use egui::{Label, RichText, ScrollArea, Ui};

use super::{Pass, RulesDesk, inventory::Item};
use crate::{
    app::{
        modifier_form::ModifierPart::{self, Id, Label as Name, Source, Tags, Target, Type, Value, When},
        theme::{Icon, strong_font, tokens},
        widgets::{banner, empty, note, primary_button, section, sentence, with_code},
    },
    model::counted,
};

const USUAL: [ModifierPart; 4] = [Target, Value, Type, When];
const NAMING: [ModifierPart; 4] = [Name, Source, Id, Tags];

impl RulesDesk {
    pub(super) fn detail(&mut self, ui: &mut Ui, pass: &mut Pass) {
        let area = ScrollArea::vertical().id_salt("rule form").auto_shrink(false).content_margin(12);
        area.show(ui, |ui| match self.selected.len() {
            _ if self.editor.is_some() => self.form(ui, pass),
            0 => {
                let advice = "Click a field on the sheet to see what makes it, or a line of the table to change it.";
                empty(ui, Icon::Scale, "Select a rule", advice);
            }
            count => {
                let advice = "Copy, duplicate, switch or delete them with the buttons above the table.";
                empty(ui, Icon::ListChecks, &format!("{} selected", counted(count, "line")), advice);
            }
        });
    }

    fn form(&mut self, ui: &mut Ui, pass: &mut Pass) {
        let (state, Some(mut editor)) = (pass.state, self.editor.take()) else { return };
        let (slot, id) = (editor.slot.clone(), ui.make_persistent_id("boxes"));
        let title = match (self.only(), self.inventory.owner(&slot)) {
            (Some(item), _) if slot.is_formula() => match item.fields[..] {
                [field] => format!("Formula of {}", state.label(field)),
                _ => item.title.clone(),
            },
            (Some(item), _) => item.title.clone(),
            (_, Some(owner)) if !slot.is_rule() && !slot.is_formula() => format!("New modifier of {}", owner.name),
            _ => format!("New {}", slot.noun()),
        };
        ui.add(Label::new(RichText::new(title).heading()).truncate());
        self.only().inspect(|item| standing(ui, item));
        ui.add_space(6.0);

        let usual = editor.inputs(ui, state, id, &USUAL);
        editor.show_outcome(ui);
        if !slot.is_formula() {
            section(ui, "Names");
        }
        let naming = editor.inputs(ui, state, id, &NAMING);
        let (mut is_confirmed, mut is_dropped) = (usual.is_entered || naming.is_entered, false);
        if slot.is_new() {
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.x = 14.0;
                is_confirmed |= ui.add_enabled_ui(editor.is_valid(), |ui| primary_button(ui, "Add")).inner.clicked();
                is_dropped = ui.button("Cancel").clicked();
            });
        }
        ui.add_space(6.0);
        banner(ui, tokens(ui).bar, |ui| drop(note(ui, &editor.home(state))));

        if slot.is_new() && is_confirmed && editor.is_valid() {
            pass.requests.extend(editor.apply(state));
            self.expect_more(slot);
        } else if !is_dropped {
            self.editor = Some(editor);
            if is_confirmed || usual.is_left || naming.is_left {
                pass.requests.extend(self.take_pending(state));
            }
        }
    }
}

fn standing(ui: &mut Ui, item: &Item) {
    let (theme, standing) = (tokens(ui), &item.standing);
    ui.horizontal_top(|ui| {
        ui.label(RichText::new(standing.label()).font(strong_font(12.5)).color(standing.color(theme)));
        ui.add(Label::new(with_code(&sentence(standing.reason()), 12.5, theme.text_soft)).wrap());
    });
}
