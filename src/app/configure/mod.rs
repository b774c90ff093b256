//! Configure mode: the desks at which a template is changed, with the outline and the inspector of its fields.

mod actions;
mod desk;
mod drafts;
mod field;
mod form;
mod layout;
mod library;
mod outline;
pub mod palette;
mod reveal;
mod rules;
mod skin;
mod tables;
mod template;

use egui::Ui;

use super::{
    modifier_form::Slot,
    panes::modifier_line,
    tab::Request,
    theme::{Icon, tokens},
    widgets::{banner, button, empty, note, section},
};
use crate::{
    bundle::Origin,
    engine::{Field, FieldId, Place, State},
    model::{FieldKind, ModifierSpec, ValueType},
};
pub use desk::{Desk, desk_bar};
use drafts::Drafts;
use outline::Outline;
pub use reveal::Whereabouts;
pub use skin::Restyling;
pub use template::{Dialog, Errand, FileFor, preview};

#[derive(Default)]
pub struct Inspector {
    pub drafts: Drafts,
    pub outline: Outline,
    pub deeds: field::Deeds,
    pub desk: Desk,
    pub layout: layout::LayoutEditor,
    pub rules: rules::RulesDesk,
    pub tables: tables::TablesDesk,
    pub library: library::LibraryDesk,
    pub actions: actions::ActionsDesk,
    pub skin: skin::SkinDesk,
    pub template: template::TemplateDesk,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
        if let Some(place) = selected {
            field::show(ui, state, place, &mut self.deeds, &mut self.drafts, requests);
        } else if self.layout.has_pick() {
            return self.layout.inspect(ui, state, true, requests);
        } else {
            empty(ui, Icon::SquareMousePointer, "Select a field", "Click it on the sheet, or choose Edit › Find.");
            let adding =
                ui.vertical_centered(|ui| field::add_menu(&button(ui, Icon::Plus, "Add a field"), state, None));
            adding.inner.into_iter().for_each(|deed| self.deeds.start(ui, state, deed, requests));
            field::strays(ui, state, requests);
            field::sheet_wide(ui, state, &mut self.drafts, requests);
            self.layout.inspect(ui, state, true, requests);
        }
        rules(ui, state, selected.map(|place| place.field), requests);
        if selected.is_some() {
            self.layout.inspect(ui, state, false, requests);
            field::strays(ui, state, requests);
        }
        ui.add_space(8.0);
        kept_banner(ui, state, requests);
    }

    pub fn show_outline(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
        if let Some(deed) = self.outline.show(ui, state, selected.map(|place| place.field), requests) {
            self.deeds.start(ui, state, deed, requests);
        }
    }
}

/// Where a change to the template will be saved, in a sentence.
pub fn where_kept(state: &State) -> String {
    let template = &state.program().template;
    match template.amendable().map(|index| &template.layers[index].origin) {
        Some(Origin::Folder(folder)) => {
            format!("Saving writes changes to the template in {}, for every character that uses it.", folder.display())
        }
        _ => format!("Changes are kept as this character's house rules; {} itself stays as it is.", template.head.name),
    }
}

fn kept_banner(ui: &mut Ui, state: &State, requests: &mut Vec<Request>) {
    banner(ui, tokens(ui).bar, |ui| {
        note(ui, &where_kept(state));
        template::offer_to_save(ui, state, requests);
    });
}

/// The rules that name a field, by its id or a tag, as their target or owner; without a field, all rules.
fn rules(ui: &mut Ui, state: &State, field: Option<FieldId>, requests: &mut Vec<Request>) {
    section(ui, if field.is_some() { "Rules" } else { "All rules" });
    let all = state.program().template.rules.modifiers.iter();
    for rule in all.filter(|rule| field.is_none_or(|field| concerns(state, rule, field))) {
        modifier_line(ui, state, rule, &Slot::Rule(Some(Box::new((**rule).clone()))), requests);
    }
    if button(ui, Icon::Plus, "Add a rule").clicked() {
        requests.push(Request::EditModifier(Slot::Rule(None)));
    }
}

fn concerns(state: &State, rule: &ModifierSpec, field: FieldId) -> bool {
    let names_it = |path: &str| state.program().fields_aimed_at(path).contains(&field);
    names_it(&rule.target) || rule.source.as_ref().is_some_and(|source| names_it(source))
}

pub(super) fn kind_of(field: &Field) -> (Icon, &'static str) {
    match field.kind {
        FieldKind::Basic if matches!(field.value_type, Some(ValueType::Number | ValueType::Integer)) => {
            (Icon::Hash, "typed in")
        }
        FieldKind::Basic => (Icon::TextCursorInput, "typed in"),
        FieldKind::Summary => (Icon::Sigma, "computed"),
        FieldKind::Option => (Icon::ListChecks, "option"),
        FieldKind::Counter => (Icon::Diff, "counter"),
        FieldKind::Tracker => (Icon::Gauge, "limit"),
        FieldKind::List => (Icon::Table, "list"),
        FieldKind::Package => (Icon::Package, "package"),
        FieldKind::Container => (Icon::Folder, "container"),
        FieldKind::Alias => (Icon::Link, "alias"),
        FieldKind::Text => (Icon::Type, "text"),
        FieldKind::Media => (Icon::Image, "picture or file"),
        FieldKind::Button => (Icon::MousePointerClick, "button"),
    }
}
