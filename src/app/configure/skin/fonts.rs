//! The skin's named fonts.

use egui::{Label, RichText, Ui};

use super::{
    Editor,
    controls::{number, number_json, number_of, word_box, word_fault},
    words::font_label,
};
use crate::{
    app::{
        configure::form::{card, combo, form_line, written},
        theme::{Icon, strong_font},
        widgets::{from_right, icon_button, note},
    },
    formula::same_text,
    layout::{Skin, installed_families},
    model::{Json, JsonPath, skin::limits},
};

const BUNDLED: [(&str, &str); 2] = [("serif", "Serif (built in)"), ("sans", "Sans (built in)")];
const CAPS: [(&str, &str); 3] = [("none", "As typed"), ("small", "Small capitals"), ("upper", "All capitals")];
const WEIGHTS: [(&str, &str); 9] = [
    ("100", "Thin"),
    ("200", "Extra light"),
    ("300", "Light"),
    ("400", "Regular"),
    ("500", "Medium"),
    ("600", "Semibold"),
    ("700", "Bold"),
    ("800", "Extra bold"),
    ("900", "Black"),
];

impl Editor<'_> {
    pub fn fonts(&mut self, ui: &mut Ui) {
        let installed = installed_families().iter().map(|family| (family.as_str(), family.as_str()));
        let (families, roles) = (BUNDLED.into_iter().chain(installed).collect::<Vec<_>>(), self.names("fonts"));
        note(
            ui,
            "Built-in families look the same on every computer. Others must be installed where a sheet is opened.",
        );
        for role in &roles {
            ui.push_id(role, |ui| card(ui, |ui| self.font(ui, role, &families)));
        }
        ui.add_space(8.0);
        let fault = |word: &str| {
            let is_taken = roles.iter().any(|role| same_text(role, word));
            word_fault(word).or_else(|| is_taken.then(|| format!("There is already a font named `{word}`")))
        };
        if let Some(role) = form_line(ui, "Add a font", |ui| word_box(ui, "New font", "Its name", "", fault)) {
            let font = self.font_json("body");
            self.put(format!("Add the font {role}"), JsonPath::of("fonts").key(&role), Some(font));
        }
    }

    fn font_json(&self, role: &str) -> Json {
        let at = JsonPath::of("fonts").key(role);
        self.own(&at).or(Skin::base().find(&at)).cloned().unwrap_or_default()
    }

    fn font(&mut self, ui: &mut Ui, role: &str, families: &[(&str, &str)]) {
        let (label, at, mut font) = (font_label(role), JsonPath::of("fonts").key(role), self.font_json(role));
        ui.horizontal(|ui| {
            ui.add(Label::new(RichText::new(&label).font(strong_font(12.5))).truncate());
            let title = format!("Remove the font {role}");
            if Skin::base().find(&at).is_none()
                && !self.uses(role)
                && from_right(ui, |ui| icon_button(ui, Icon::Trash2, &title)).clicked()
            {
                self.put(title, at.clone(), None);
            }
        });
        let pick = |ui: &mut Ui, line: &str, key: &str, usual: &str, choices: &[(&str, &str)]| {
            let (name, current) = (format!("{label} {key}"), font.get(key).map_or(usual.to_owned(), written));
            form_line(ui, line, |ui| combo(ui, &name, &current, choices).map(str::to_owned))
        };
        let text = |word: String| Json::from(word.as_str());
        let family = pick(ui, "Family", "family", "serif", families).map(text);
        let weight = pick(ui, "Weight", "weight", "400", &WEIGHTS).and_then(|word| word.parse().ok()).map(number_json);
        let caps = pick(ui, "Letters", "caps", "none", &CAPS).map(text);
        let (tracking, italic) = form_line(ui, "Spacing", |ui| {
            let line = ui.horizontal(|ui| {
                let old = font.get("tracking").and_then(number_of).unwrap_or(0.0);
                let tracking = number(ui, &format!("{label} letter spacing"), old, limits::TRACKING).map(number_json);
                let mut is_on = font.get("italic").and_then(Json::to_value).is_some_and(|value| value.truthy());
                let tick = ui.checkbox(&mut is_on, "Italic").accessible_name(format!("{label} italic"));
                (tracking, tick.changed().then(|| is_on.into()))
            });
            line.inner
        });
        let keys = [("family", family), ("weight", weight), ("caps", caps), ("tracking", tracking), ("italic", italic)];
        if let Some((key, value)) = keys.into_iter().find_map(|(key, value)| Some((key, value?))) {
            // A skin's font stands in place of the inherited one whole, so all of it is written.
            font.reach(&JsonPath::of(key)).into_iter().for_each(|old| *old = value.clone());
            self.put(format!("Change the font of {}", label.to_lowercase()), at, Some(font));
        }
    }
}
