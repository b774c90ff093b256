//! Which types of bonus stack, and how multipliers combine.

use std::collections::BTreeMap;

use egui::{Label, RichText, Ui};

use super::STACKS;
use crate::{
    app::{
        configure::{
            drafts::Checked,
            form::{SpecForm, each_text, line, scrolled},
        },
        theme::tokens,
        widgets::{from_right, note, section, switch},
    },
    bundle::Template,
    formula::{fold, same_text},
    model::{Json, JsonPath, counted},
};

/// The types that the template's modifiers have.
#[derive(Default)]
pub struct Types {
    /// With those that stack but that no modifier has yet.
    counts: BTreeMap<String, usize>,
    /// How many modifiers work their type out.
    computed: usize,
}

impl Types {
    pub fn of(template: &Template) -> Self {
        let mut types = Self::default();
        types.counts.extend(template.rules.stacks.iter().map(|word| (fold(word).into_owned(), 0)));
        for part in template.parts() {
            each_text(template.json(part), &mut JsonPath::default(), &mut |at, text| {
                let mut keys = at.keys_outward();
                match text.trim() {
                    _ if (keys.next(), keys.next()) != (Some("type"), Some("modifiers")) => {}
                    "" => {}
                    text if text.starts_with('=') => types.computed += 1,
                    text => *types.counts.entry(fold(text).into_owned()).or_default() += 1,
                }
            });
        }
        types
    }

    pub fn show(&self, ui: &mut Ui, rules: &mut SpecForm) {
        scrolled(ui, &JsonPath::of(STACKS), |ui| {
            let sum = "Add up: ×2 and ×2 make ×3";
            let product = [("product", "Multiply: ×2 and ×2 make ×4")];
            let choices = [("add", sum)].into_iter().filter(|_| rules.written("multipliers") == "add").chain(product);
            let hint = if rules.written("multipliers") == "add" { "" } else { sum };
            rules.pick(ui, line("multipliers", "Multipliers", hint), &choices.collect::<Vec<_>>());

            section(ui, "Types of bonus");
            note(
                ui,
                "Of modifiers with the same type only the best counts, unless the type stacks. Those without one always do.",
            );
            let stacks = &rules.state.program().template.rules.stacks;
            let toggled = |rules: &SpecForm, word: &str| {
                let mut words: Vec<Json> =
                    stacks.iter().filter(|own| !same_text(own, word)).map(|own| own.as_str().into()).collect();
                words.extend((words.len() == stacks.len()).then(|| word.into()));
                rules.amendment(STACKS, Some(Json::array(words)))
            };
            let is_stacking = |word: &str| stacks.iter().any(|own| same_text(own, word));
            for (word, &count) in &self.counts {
                if type_line(ui, word, count, is_stacking(word)) {
                    rules.design(format!("Change whether {word} stacks"), vec![toggled(rules, word)]);
                }
            }
            if self.computed > 0 {
                note(
                    ui,
                    &format!(
                        "A formula gives the type of {}; those are not counted.",
                        counted(self.computed, "modifier")
                    ),
                );
            }
            ui.add_space(6.0);
            rules.checked(
                ui,
                line(STACKS, "Another type", "Type one that is to stack, then Enter"),
                "",
                |rules, word| match word {
                    "" => Checked::default(),
                    _ if is_stacking(word) => Checked::refused(format!("`{word}` stacks already")),
                    _ => Checked::fine(toggled(rules, word)),
                },
            );
        });
    }
}

/// True when it is switched.
fn type_line(ui: &mut Ui, word: &str, count: usize, stacks: bool) -> bool {
    let tokens = tokens(ui);
    let cell = |ui: &mut Ui, width: f32, text: RichText| {
        ui.horizontal(|ui| {
            ui.set_width(width);
            ui.add(Label::new(text).truncate());
        });
    };
    let line = ui.horizontal(|ui| {
        ui.set_max_width(ui.available_width().min(440.0));
        cell(ui, 150.0, RichText::new(word));
        cell(ui, 100.0, RichText::new(counted(count, "modifier")).size(12.0).color(tokens.text_faint));
        from_right(ui, |ui| {
            let is_switched = switch(ui, stacks, tokens.accent, &format!("{word} stacks")).clicked();
            ui.label(
                RichText::new(if stacks { "Stacks" } else { "Does not stack" }).size(12.0).color(tokens.text_soft),
            );
            is_switched
        })
    });
    line.inner
}
