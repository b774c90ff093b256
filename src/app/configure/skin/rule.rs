//! Every key of one style rule. A key that the rule leaves out shows what its boxes have anyway.

use std::ops::RangeInclusive;

use egui::{Button, Ui};

use super::{
    Editor,
    controls::{leaving, number, number_json, number_of},
    picker::swatch,
    words::{color_label, font_label},
};
use crate::{
    app::{
        configure::form::{ALIGNS, SHAPES, combo, form_line, written},
        theme::{Icon, ROW},
        widgets::{button, icon_button, section},
    },
    layout::{
        Color, Skin,
        skin::{Drawn, Role},
    },
    model::{Json, JsonPath, skin::limits},
};

enum Control {
    Font,
    /// True if it can be `none`.
    Color(bool),
    /// With the number that holds where no rule gives one.
    Number(RangeInclusive<f32>, f32),
    /// The first holds where no rule gives one.
    Word(&'static [(&'static str, &'static str)]),
    Picture,
    Padding,
}

type Key = (&'static str, &'static str, Control);

const TEXT: [Key; 5] = [
    ("font", "Font", Control::Font),
    ("size", "Size", Control::Number(limits::SIZE, 9.0)),
    ("color", "Colour", Control::Color(false)),
    ("leading", "Line height", Control::Number(limits::LEADING, 1.25)),
    ("align", "Alignment", Control::Word(ALIGNS)),
];
const BACKGROUND: [Key; 2] = [("fill", "Fill", Control::Color(true)), ("image", "Picture", Control::Picture)];
const OUTLINE: [Key; 7] = [
    ("border", "Border", Control::Color(true)),
    ("border_width", "Thickness", Control::Number(limits::BORDER_WIDTH, 0.5)),
    ("shape", "Shape", Control::Word(SHAPES)),
    ("radius", "Corner size", Control::Number(limits::RADIUS, 0.0)),
    ("inner_border", "Inner border", Control::Color(true)),
    ("underline", "Underline", Control::Color(true)),
    ("ornament", "Ornament", Control::Color(true)),
];
const SPACE: [Key; 2] = [("padding", "Padding", Control::Padding), ("gap", "Gap", Control::Number(limits::GAP, 0.0))];
const SECTIONS: [(&str, &[Key]); 4] =
    [("Text", &TEXT), ("Background", &BACKGROUND), ("Outline", &OUTLINE), ("Space", &SPACE)];

impl<'a> Editor<'a> {
    /// `rule` is its key under `styles`; it need not be there yet. `example` is a box that it reaches.
    /// True if a picture is asked for.
    pub fn rule(&mut self, ui: &mut Ui, rule: &str, example: Option<&Drawn>) -> bool {
        let (at, mut wants_picture) = (JsonPath::of("styles").key(rule), false);
        for (title, keys) in SECTIONS {
            section(ui, title);
            for key in keys {
                form_line(ui, key.1, |ui| ui.horizontal_top(|ui| wants_picture |= self.key(ui, rule, example, key)));
            }
        }
        ui.add_space(8.0);
        if self.own(&at).is_some() && button(ui, Icon::Trash2, "Remove this rule").clicked() {
            self.put(format!("Remove the style of {rule}"), at, None);
        }
        wants_picture
    }

    fn key(&mut self, ui: &mut Ui, rule: &str, example: Option<&Drawn>, (key, label, control): &Key) -> bool {
        let (at, name) = (JsonPath::of("styles").key(rule).key(key), format!("Style {}", label.to_lowercase()));
        let own = self.own(&at);
        let shown = own.or_else(|| self.inherited(example?, key)).cloned().unwrap_or_default();
        let (word, mut wants_picture) = (written(&shown), false);
        let new = leaving(ui, ROW + 8.0, |ui| {
            if own.is_none() {
                ui.visuals_mut().override_text_color = Some(ui.visuals().weak_text_color());
            }
            match control {
                Control::Font => {
                    let fonts = self.names("fonts").into_iter().map(|role| (role, font_label(role)));
                    pick(ui, &name, &word, fonts.collect())
                }
                Control::Color(is_optional) => self.color_choice(ui, &name, &word, *is_optional),
                Control::Number(limits, usual) => {
                    number(ui, &name, number_of(&shown).unwrap_or(*usual), limits.clone()).map(number_json)
                }
                Control::Word(words) => {
                    combo(ui, &name, if word.is_empty() { words[0].0 } else { &word }, words).map(Json::from)
                }
                Control::Picture => {
                    let button = Button::new(if word.is_empty() { "Choose…" } else { &word }).truncate();
                    wants_picture = ui.add(button).accessible_name(&name).clicked();
                    None
                }
                Control::Padding => padding(ui, &shown),
            }
        });
        let reset = format!("Reset {}", label.to_lowercase());
        if new.is_some() {
            self.put(format!("Change the {} of {rule}", label.to_lowercase()), at, new);
        } else if own.is_some() && icon_button(ui, Icon::RotateCcw, &reset).clicked() {
            self.put(format!("{reset} of {rule}"), at, None);
        }
        wants_picture
    }

    fn color_choice(&self, ui: &mut Ui, name: &str, word: &str, is_optional: bool) -> Option<Json> {
        let picked = swatch(ui, &name.to_lowercase(), self.skin.color(word).or_else(|| Color::from_hex(word)));
        let roles = self.skin.colors().map(|(role, _)| (role, color_label(role)));
        let choices = is_optional.then(|| ("none", "None".to_owned())).into_iter().chain(roles).collect();
        let named = pick(ui, name, if word.is_empty() { "none" } else { word }, choices);
        picked.map(|color| color.hex().as_str().into()).or(named)
    }

    /// What other rules give a box.
    fn inherited(&self, drawn: &Drawn, key: &str) -> Option<&'a Json> {
        let lender = matches!(key, "font" | "size" | "leading" | "color").then_some(Role::Text);
        let mut rules = [drawn.role].into_iter().chain(lender).flat_map(|role| self.skin.rules_for(role, drawn));
        rules.find_map(|rule| {
            let file = if rule.is_own { self.style } else { Skin::base() };
            file.get("styles")?.get(&rule.key)?.get(key).filter(|value| !value.is_null())
        })
    }
}

fn pick(ui: &mut Ui, name: &str, current: &str, choices: Vec<(&str, String)>) -> Option<Json> {
    let choices: Vec<_> = choices.iter().map(|(word, label)| (*word, label.as_str())).collect();
    combo(ui, name, current, &choices).map(Json::from)
}

fn padding(ui: &mut Ui, shown: &Json) -> Option<Json> {
    let mut sides = match shown.as_list().iter().filter_map(number_of).collect::<Vec<_>>()[..] {
        [all] => [all; 4],
        [down, across] => [down, across, down, across],
        [top, right, bottom, left] => [top, right, bottom, left],
        _ => [0.0; 4],
    };
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 2.0;
    let mut is_changed = false;
    for (length, name) in sides.iter_mut().zip(["Top padding", "Right padding", "Bottom padding", "Left padding"]) {
        let part = ui.scope(|ui| number(ui, name, *length, limits::PADDING));
        part.response.on_hover_text(name);
        if let Some(new) = part.inner {
            (*length, is_changed) = (new, true);
        }
    }
    is_changed.then(|| Json::array(sides.map(number_json).into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::skin::StyleRule;

    #[test]
    fn every_key_of_a_style_rule_has_a_control() {
        let schema = schemars::schema_for!(StyleRule).to_value();
        let mut keys: Vec<_> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
        keys.retain(|key| SECTIONS.iter().flat_map(|(_, keys)| *keys).all(|(own, ..)| own != key));
        assert_eq!(keys, [""; 0]);
    }
}
