//! The skin's named colours, and a warning of those that are hard to read.

use egui::{Label, RichText, Ui};

use super::{
    Editor,
    controls::{leaving, word_box, word_fault},
    picker::{code_box, swatch},
    words::{color_label, part_label},
};
use crate::{
    app::{
        configure::form::form_line,
        theme::{Icon, ROW, tokens},
        widgets::{glyph, icon_button, note},
    },
    formula::same_text,
    layout::{Color, Skin, skin::Faint},
    model::JsonPath,
};

/// How many pairs of colours are warned of at once.
const WARNINGS: usize = 3;

impl Editor<'_> {
    pub fn colors(&mut self, ui: &mut Ui) {
        let skin = self.skin;
        for (role, color) in skin.colors() {
            ui.push_id(role, |ui| self.color(ui, role, color));
        }
        ui.add_space(8.0);
        let fault = |word: &str| {
            let is_taken = skin.colors().any(|(role, _)| same_text(role, word));
            word_fault(word).or_else(|| is_taken.then(|| format!("There is already a colour named `{word}`")))
        };
        if let Some(role) = form_line(ui, "Add a colour", |ui| word_box(ui, "New colour", "Its name", "", fault)) {
            let code = skin.color("accent").unwrap_or_default().hex();
            self.put(format!("Add the colour {role}"), JsonPath::of("colors").key(&role), Some(code.as_str().into()));
        }
        note(ui, "Styles name these colours, so changing one here changes it all over the sheet.");
    }

    fn color(&mut self, ui: &mut Ui, role: &str, color: Color) {
        let (label, at) = (color_label(role), JsonPath::of("colors").key(role));
        let name = format!("{} colour", label.to_lowercase());
        form_line(ui, &label, |ui| {
            ui.horizontal_top(|ui| {
                let picked = swatch(ui, &name, Some(color));
                let code = |ui: &mut Ui| code_box(ui, &format!("{label} colour"), color);
                let typed = leaving(ui, ROW + 8.0, |ui| ui.vertical(code).inner);
                if let Some(color) = picked.or(typed) {
                    self.put(format!("Change the {name}"), at.clone(), Some(color.hex().as_str().into()));
                }
                let is_spare = Skin::base().find(&at).is_none() && !self.uses(role);
                if is_spare && icon_button(ui, Icon::Trash2, &format!("Remove the {name}")).clicked() {
                    self.put(format!("Remove the {name}"), at, None);
                }
            });
        });
    }
}

pub fn warnings(ui: &mut Ui, skin: &Skin, faint: &[Faint]) {
    if faint.is_empty() {
        return drop(note(ui, "All text stands out from its background."));
    }
    let name = |color: Color| {
        let role = skin.colors().find(|(_, own)| *own == color);
        role.map_or_else(|| color.hex(), |(role, _)| color_label(role))
    };
    for Faint { role, ink, ground, ratio } in faint.iter().take(WARNINGS) {
        let (ink, ground, part) = (name(*ink), name(*ground), part_label(*role).to_lowercase());
        // Rounded down, so that what falls short never reads as enough.
        let words = format!("{ink} on {ground} is hard to read ({part}): {:.1} to 1", (ratio * 10.0).floor() / 10.0);
        ui.horizontal_top(|ui| {
            glyph(ui, Icon::TriangleAlert, 13.0, tokens(ui).warning);
            ui.add(Label::new(RichText::new(words).size(12.0)).wrap());
        });
    }
    let more = faint.len().saturating_sub(WARNINGS);
    let more = if more > 0 { format!("And {more} more. ") } else { String::new() };
    note(ui, &format!("{more}Text needs a contrast of {} to 1.", Faint::ENOUGH));
}
