//! Choosing the style rule to edit: from a field on the sheet, from lists, or among those that there are.

use std::sync::Arc;

use egui::{Button, Label, RichText, Ui};
use indexmap::IndexSet;

use super::{
    Editor,
    words::{Facet, describe, part_label},
};
use crate::{
    app::{
        configure::form::{card, combo, form_line},
        selection::Bookmark,
        theme::{strong_font, tokens},
        widgets::{note, section},
    },
    engine::{FieldId, Program, State},
    layout::{
        Layouter,
        skin::{Drawn, Role, Selector},
    },
    model::Json,
};

pub struct Styles {
    /// The key under `styles` of the rule that is being edited.
    rule: String,
    /// The sheet's selection when the desk last looked, which it has not at first.
    selection: Option<Option<Bookmark>>,
    /// The boxes of the selected field, and the program that they are of.
    boxes: Option<(Arc<Program>, Vec<Drawn>)>,
    /// The rule is to be that of the selected field, once its boxes are known.
    is_new_selection: bool,
    /// The rule was chosen from outside the desk, since it last looked.
    is_chosen: bool,
}

impl Default for Styles {
    fn default() -> Self {
        Self {
            rule: Role::Title.word().to_owned(),
            selection: None,
            boxes: None,
            is_new_selection: false,
            is_chosen: false,
        }
    }
}

impl Styles {
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Edits this rule, whatever field is selected.
    pub fn choose(&mut self, rule: &str) {
        (self.rule, self.is_chosen) = (rule.to_owned(), true);
    }

    /// A box that the rule reaches: one of the selected field if there is such, else the plainest.
    pub fn example(&self) -> Option<Drawn> {
        let selectors: Vec<_> = self.rule.split(',').filter_map(|one| Selector::parse(one).ok()).collect();
        let is_reached = |drawn: &&Drawn| {
            selectors.iter().any(|one| one.role == drawn.role && one.reaches(&drawn.words, &drawn.ids))
        };
        let selected = self.boxes.iter().flat_map(|(_, boxes)| boxes).find(is_reached);
        selected.cloned().or_else(|| selectors.first().map(Selector::example))
    }

    /// True if another field has just been selected.
    pub fn follow(&mut self, state: &State, selected: Option<FieldId>) -> bool {
        let selection = selected.map(|field| Bookmark::new(state, field.into()));
        let old = self.selection.replace(selection.clone());
        if std::mem::take(&mut self.is_chosen) {
            (self.boxes, self.is_new_selection) = (None, false);
            return false;
        } else if old.as_ref() == Some(&selection) {
            return false;
        }
        (self.boxes, self.is_new_selection) = (None, true);
        old.is_some() && selection.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, layouter: &mut Layouter, editor: &Editor) {
        match self.selection.iter().flatten().find_map(|selection| selection.find(state)) {
            Some(place) => {
                let known = self.boxes.take().filter(|(program, _)| Arc::ptr_eq(program, state.program()));
                let boxes = known.map_or_else(|| layouter.boxes_of(state, place.field), |(_, boxes)| boxes);
                card(ui, |ui| self.field(ui, &state.program()[place.field].label, &boxes, editor));
                self.boxes = Some((state.program().clone(), boxes));
            }
            None => drop(note(ui, "Click a field on the sheet to see what styles it, or choose what to style below.")),
        }
        section(ui, "What to style");
        self.rules(ui, editor);
        match Selector::parse(&self.rule).ok().filter(|_| !self.rule.contains(',')) {
            Some(selector) => self.build(ui, state, selector),
            None => self.several(ui),
        }
    }

    /// The parts of the selected field, the selectors that reach the chosen one, and the rules that do.
    fn field(&mut self, ui: &mut Ui, label: &str, boxes: &[Drawn], editor: &Editor) {
        ui.add(Label::new(RichText::new(label).font(strong_font(13.0))).truncate());
        let Some(first) = boxes.first() else {
            return drop(note(ui, "This layout does not draw it."));
        };
        if std::mem::take(&mut self.is_new_selection) {
            self.rule = reaching(first)[0].to_string();
        }
        let roles: Vec<_> = self.rule.split(',').filter_map(|one| Some(Selector::parse(one).ok()?.role)).collect();
        let drawn = boxes.iter().find(|drawn| roles.contains(&drawn.role)).unwrap_or(first);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for other in boxes {
                let part = part_label(other.role);
                if ui.selectable_label(other == drawn, part).accessible_name(format!("{label}: {part}")).clicked() {
                    self.rule = reaching(other)[0].to_string();
                }
            }
        });
        let offers: Vec<_> = reaching(drawn).iter().map(|one| (one.to_string(), describe(one))).collect();
        form_line(ui, "Restyle", |ui| self.pick(ui, "Restyle", &offers));

        note(ui, "Rules that apply, strongest first; inherited ones are grey.");
        let lender = (drawn.role != Role::Text).then_some(Role::Text);
        let rules = [drawn.role].into_iter().chain(lender).flat_map(|role| editor.skin.rules_for(role, drawn));
        let mut listed = IndexSet::new();
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for rule in rules.filter(|rule| listed.insert(rule.key.as_str())) {
                let ink = if rule.is_own { tokens(ui).text } else { tokens(ui).text_faint };
                let text = RichText::new(rule.selector.to_string()).monospace().size(11.0).color(ink);
                let button = ui.add(Button::new(text).small().selected(rule.key == self.rule));
                if button.accessible_name(format!("Edit {}", rule.key)).on_hover_text(&rule.key).clicked() {
                    self.rule = rule.key.clone();
                }
            }
        });
    }

    /// All the rules that there are, the skin's own first.
    fn rules(&mut self, ui: &mut Ui, editor: &Editor) {
        let own = editor.style.get("styles").into_iter().flat_map(Json::members).map(|rule| &**rule.key);
        let keys: IndexSet<_> = own.chain(editor.names("styles")).collect();
        let rules: Vec<_> = keys.into_iter().map(|key| (key.to_owned(), key.to_owned())).collect();
        form_line(ui, "Rule", |ui| self.pick(ui, "Style rule", &rules));
    }

    fn pick(&mut self, ui: &mut Ui, name: &str, rules: &[(String, String)]) {
        let choices: Vec<_> = rules.iter().map(|(key, label)| (key.as_str(), label.as_str())).collect();
        if let Some(key) = combo(ui, name, &self.rule, &choices) {
            self.rule = key.to_owned();
        }
    }

    fn several(&mut self, ui: &mut Ui) {
        let selectors = self.rule.split(',').filter_map(|one| Selector::parse(one).ok());
        let choices: Vec<_> = selectors.map(|one| (one.to_string(), describe(&one))).collect();
        form_line(ui, "Only one of it", |ui| self.pick(ui, "One selector of the rule", &choices));
    }

    /// A list for each thing that a selector can ask for.
    fn build(&mut self, ui: &mut Ui, state: &State, old: Selector) {
        let (mut new, names) = (old.clone(), Names::of(state));
        ui.columns(2, |columns| {
            let parts: Vec<_> = Role::ALL.iter().map(|&(role, word)| (word, part_label(role))).collect();
            if let Some(Ok(part)) = combo(&mut columns[0], "Part", old.role.word(), &parts).map(Selector::parse) {
                new.role = part.role;
            }
            for (index, facet) in (1..).zip(Facet::ALL) {
                let (name, any) = facet.labels();
                let classes = names.classes.iter().filter(|_| facet == Facet::Class).map(|class| (*class, *class));
                let choices: Vec<_> = [("", any)].into_iter().chain(facet.words().iter().copied()).collect();
                let choices: Vec<_> = choices.into_iter().chain(classes).collect();
                let at = old.words.iter().position(|word| Facet::of(word) == facet);
                if let Some(word) = combo(&mut columns[index % 2], name, at.map_or("", |at| &old.words[at]), &choices) {
                    let place = at.map_or(old.words.len()..old.words.len(), |at| at..at + 1);
                    new.words.splice(place, (!word.is_empty()).then(|| word.to_owned()));
                }
            }
            let ids: Vec<_> = [("", "Any field")].into_iter().chain(names.ids.iter().map(|id| (*id, *id))).collect();
            if let Some(id) = combo(&mut columns[1], "Field or node", old.id.as_deref().unwrap_or_default(), &ids) {
                new.id = (!id.is_empty()).then(|| id.to_owned());
            }
        });
        if new != old {
            self.rule = new.to_string();
        }
    }
}

/// The selectors that reach a box, the narrowest first.
fn reaching(Drawn { role, words, ids }: &Drawn) -> Vec<Selector> {
    let all = Selector { role: *role, words: Vec::new(), id: None };
    // A column may have the id of a field outside its list.
    let cell = Vec::from_iter(words.iter().find(|word| *word == "cell").cloned());
    let by_id = ids.iter().rev().map(|id| Selector { role: *role, words: cell.clone(), id: Some(id.clone()) });
    let words: IndexSet<_> = words.iter().rev().collect();
    let by_word = words.into_iter().map(|word| Selector { words: vec![word.clone()], ..all.clone() });
    let mut selectors: Vec<_> = by_id.chain(by_word).chain([all.clone()]).collect();
    selectors.dedup();
    selectors
}

/// What this template's layouts and fields are called.
#[derive(Default)]
struct Names<'a> {
    classes: IndexSet<&'a str>,
    ids: IndexSet<&'a str>,
}

impl<'a> Names<'a> {
    fn of(state: &'a State) -> Self {
        let (program, mut names) = (state.program(), Self::default());
        names.ids.extend(program.ids().map(|field| &*program[field].id));
        program.template.layouts.values().for_each(|layout| names.gather(layout));
        names.classes.retain(|class| Facet::Class.words().iter().all(|(word, _)| word != class));
        names.ids.sort();
        names
    }

    fn gather(&mut self, node: &'a Json) {
        self.ids.extend(node.get("id").and_then(Json::as_text));
        self.classes.extend(node.get("class").and_then(Json::as_text).into_iter().flat_map(str::split_whitespace));
        node.get("children").into_iter().flat_map(Json::as_list).for_each(|child| self.gather(child));
    }
}
