//! The side pane's part of the layout editor: the keys of the selected node, or of the layout itself.

use egui::{Button, Label, RichText, Ui};

use super::{
    LayoutEditor, Step,
    node_form::NodeForm,
    tool::Tool,
    tree::{Item, parent},
};
use crate::{
    app::{
        configure::form::{SpecForm, combo, form_line, line},
        tab::Request,
        theme::{Icon, tokens},
        widgets::{glyph, note, section},
    },
    bundle::Amendment,
    engine::State,
    model::{Json, JsonPath, layout::Flow},
};

const FLOWS: [(Flow, &str, &str); 4] = [
    (Flow::Column, "column", "In a column"),
    (Flow::Row, "row", "In a row"),
    (Flow::Grid, "grid", "In a grid"),
    (Flow::Free, "free", "Placed freely"),
];

/// Where the picked nodes are in the layout's file, once those that were derived have been written to it.
pub struct StandIn {
    picked: Vec<JsonPath>,
    paths: Vec<JsonPath>,
    /// If any has to be written: the layout then, and a copy of the sheet with that, for the form to show.
    written: Option<(Json, State)>,
}

impl LayoutEditor {
    /// `is_alone` unless a field's inspector is above it.
    pub fn inspect(&mut self, ui: &mut Ui, state: &State, is_alone: bool, outer: &mut Vec<Request>) {
        self.refresh(state);
        if self.stand_in.as_ref().is_none_or(|known| known.picked != self.picked) {
            self.stand_in = Some(self.stand_in(state));
        }
        let Some(stand_in) = &self.stand_in else { return };
        let item = self.tree.all().find(|item| self.picked.iter().any(|path| item.is(path)));
        let (mut requests, part, name) = (Vec::new(), self.part(state), self.subject_name(state.program()));
        let mut form = SpecForm {
            state: stand_in.written.as_ref().map_or(state, |(_, state)| state),
            part,
            at: stand_in.paths.first().cloned().unwrap_or_default(),
            subject: if item.is_some() { "Box" } else { "Layout" }.into(),
            drafts: &mut self.drafts,
            requests: &mut requests,
        };
        let mut wanted = None;
        match item {
            Some(item) => {
                heading(ui, &name, is_alone);
                if self.picked.len() > 1 {
                    note(ui, "These are the first box's settings. A change is made to all of them.");
                } else if item.holds_nodes() && !item.has("page") {
                    self.asked = flow(ui, item).map(Tool::Reflow).or(self.asked);
                }
                let around = item.origin.as_ref().and_then(|path| self.tree.get(&parent(path))).unwrap_or(&self.tree);
                NodeForm { form: &mut form, item, around }.show(ui);
                wanted = members(ui, state, item);
            }
            None if is_alone => {
                section(ui, "Layout");
                form.text(ui, line("name", "Title", "its name in menus"));
                form.words(ui, line("omit", "Left out", "field, list.column, @tag"));
                form.words(ui, line("screen_only", "Not printed", "field, list.column, @tag"));
                form.formula(ui, line("name_field", "Named by", "name"));
                note(ui, "A field that is neither placed nor left out is shown in a last section.");
                wanted = members(ui, state, &self.tree);
            }
            None => {
                section(ui, "On the sheet");
                note(ui, "This layout has no box for it. Drag it from the outline onto the sheet to place it.");
            }
        }
        for request in requests {
            match request {
                Request::Design { title, amendments } => self.amend(state, title, amendments),
                Request::Command(_) => outer.push(request),
                _ => {}
            }
        }
        if let Some(path) = wanted {
            self.wants_reveal = true;
            self.pick(vec![path]);
        }
    }

    /// Takes what is still being typed. True if there was any.
    pub fn settle(&mut self, state: &State) -> bool {
        let amendments = self.drafts.take_valid();
        let is_typing = !amendments.is_empty();
        if is_typing {
            self.amend(state, "Change the layout".into(), amendments);
        }
        is_typing
    }

    fn stand_in(&self, state: &State) -> StandIn {
        let mut tree = self.tree.clone();
        tree.pick(&self.picked);
        let (json, paths) = tree.written();
        let is_written = self.name.is_some() && self.picked.iter().all(|path| paths.contains(path));
        let written = (!is_written).then(|| {
            let mut trial = state.clone();
            // If this is refused, so is any change, which then says why.
            let _ = trial.apply(self.rewrite(state, Vec::new(), Some(json.clone()), Vec::new()));
            (json, trial)
        });
        StandIn { picked: self.picked.clone(), paths, written }
    }

    fn amend(&mut self, state: &State, title: String, mut amendments: Vec<Amendment>) {
        let Some(StandIn { paths, written, .. }) = &self.stand_in else { return };
        if let ([first, others @ ..], [Amendment::Put { part, at, value }]) = (&paths[..], &amendments.clone()[..])
            && let Some([key]) = at.0.strip_prefix(&first.0[..])
            && ["id", "children"].iter().all(|own| first.key(own) != *at)
        {
            let ats = others.iter().map(|other| JsonPath([&other.0[..], std::slice::from_ref(key)].concat()));
            amendments.extend(ats.map(|at| Amendment::Put { part: part.clone(), at, value: value.clone() }));
        }
        let edit = self.rewrite(state, Vec::new(), written.as_ref().map(|(json, _)| json.clone()), amendments);
        self.steps.push(Step { title, edit, picked: written.as_ref().map(|_| paths.clone()) });
    }
}

fn heading(ui: &mut Ui, name: &str, is_alone: bool) {
    if !is_alone {
        return section(ui, "On the sheet");
    }
    ui.horizontal(|ui| {
        glyph(ui, Icon::LayoutTemplate, 18.0, tokens(ui).accent);
        ui.add(Label::new(RichText::new(name).heading()).truncate());
    });
    ui.add_space(4.0);
}

/// Another flow is a tool's work, since the members' places change with it.
fn flow(ui: &mut Ui, group: &Item) -> Option<Flow> {
    let current = FLOWS.iter().find(|(flow, ..)| *flow == group.flow())?.1;
    let chosen =
        form_line(ui, "Members", |ui| combo(ui, "Box flow", current, &FLOWS.map(|(_, word, label)| (word, label))))?;
    FLOWS.iter().find(|(_, word, _)| *word == chosen).map(|(flow, ..)| *flow)
}

/// The way to every member, those that the sheet does not show now included.
fn members(ui: &mut Ui, state: &State, group: &Item) -> Option<JsonPath> {
    if group.children.is_empty() {
        return None;
    }
    section(ui, "Holds");
    let mut wanted = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for member in &group.children {
            let name = member.name(state.program());
            let shown = match member.word("only") {
                Some(medium) => format!("{name} ({medium} only)"),
                None => name,
            };
            let button = Button::new(RichText::new(&shown).size(12.0)).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(button).accessible_name(format!("Go into {shown}")).clicked() {
                wanted.clone_from(&member.origin);
            }
        }
    });
    wanted
}
