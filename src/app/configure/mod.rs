//! Configure mode: the outline of the structure, and the inspector that changes a field of the template.

mod actions;
mod desk;
mod drafts;
mod form;
mod formulas;
mod library;
mod options;
mod outline;
pub mod palette;
mod properties;
mod rules;
mod skin;
mod tables;
mod template;

use egui::{Label, RichText, Ui};

use super::{
    modifier_form::Slot,
    panes::modifier_line,
    tab::Request,
    theme::{Icon, tokens},
    widgets::{banner, button, empty, glyph, note, section},
};
use crate::{
    bundle::{Amendment, Origin},
    engine::{Field, FieldId, Place, Prop, State},
    formula::same_text,
    model::{FieldKind, FieldSpec, Json, ModifierSpec},
};
pub use desk::{Desk, desk_bar};
use drafts::Drafts;
use outline::Outline;
pub use skin::Restyling;

#[derive(Default)]
pub struct Inspector {
    pub drafts: Drafts,
    pub outline: Outline,
    pub desk: Desk,
    pub rules: rules::RulesDesk,
    pub tables: tables::TablesDesk,
    pub library: library::LibraryDesk,
    pub actions: actions::ActionsDesk,
    pub skin: skin::SkinDesk,
    pub template: template::TemplateDesk,
}

/// The field being inspected, and where its changes go.
struct Form<'a> {
    state: &'a State,
    place: Place,
    field: &'a Field,
    /// As the merged template has it.
    spec: &'a FieldSpec,
    drafts: &'a mut Drafts,
    requests: &'a mut Vec<Request>,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, state: &State, selected: Option<Place>, requests: &mut Vec<Request>) {
        let Some(place) = selected else {
            empty(ui, Icon::SquareMousePointer, "Select a field", "Click it on the sheet, or choose Edit › Find.");
            ui.add_space(8.0);
            kept_banner(ui, state);
            return rules(ui, state, None, requests);
        };
        let (field, unwritten) = (&state.program()[place.field], FieldSpec::default());
        let (icon, kind) = kind_of(field);
        ui.horizontal_top(|ui| {
            glyph(ui, icon, 18.0, tokens(ui).accent);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.add(Label::new(RichText::new(&*field.label).heading()).wrap());
                let column = if field.list.is_some() { ", in every row" } else { "" };
                note(ui, &format!("`{}` · {kind}{column}", state.program().formula_path(place.field, Prop::Value)));
            });
        });
        ui.add_space(4.0);
        kept_banner(ui, state);

        let spec = spec_of(state, place.field).unwrap_or(&unwritten);
        let mut form = Form { state, place, field, spec, drafts: &mut self.drafts, requests };
        ui.push_id(form.path(), |ui| {
            form.formulas(ui);
            rules(ui, state, Some(place.field), form.requests);
            form.properties(ui);
            form.options(ui);
        });
    }
}

impl Form<'_> {
    fn path(&self) -> String {
        self.state.program().formula_path(self.place.field, Prop::Value)
    }

    /// Sets one key of the field, or takes it away.
    fn amendment(&self, key: &'static str, value: Option<Json>) -> Amendment {
        let list = self.field.list.map(|list| self.state.program()[list].id.to_string());
        Amendment::Field { list, id: self.field.id.to_string(), key, value }
    }

    fn amend(&mut self, key: &'static str, value: Option<Json>) {
        self.requests.push(Request::Amend(self.amendment(key, value)));
    }
}

fn spec_of(state: &State, field: FieldId) -> Option<&FieldSpec> {
    fn find<'a>(specs: &'a [FieldSpec], id: &str) -> Option<&'a FieldSpec> {
        specs.iter().find_map(|spec| if same_text(&spec.id, id) { Some(spec) } else { find(&spec.fields, id) })
    }
    let program = state.program();
    let among = match program[field].list {
        Some(list) => &spec_of(state, list)?.columns,
        None => &program.template.structure.fields,
    };
    find(among, &program[field].id)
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

fn kept_banner(ui: &mut Ui, state: &State) {
    banner(ui, tokens(ui).bar, |ui| drop(note(ui, &where_kept(state))));
}

/// The rules that name a field, by its id or a tag, as their target or owner; without a field, all rules.
fn rules(ui: &mut Ui, state: &State, field: Option<FieldId>, requests: &mut Vec<Request>) {
    section(ui, if field.is_some() { "Rules" } else { "All rules" });
    let all = state.program().template.rules.modifiers.iter();
    for rule in all.filter(|rule| field.is_none_or(|field| concerns(state, rule, field))) {
        modifier_line(ui, state, rule, &Slot::Rule(Some(rule.clone().into())), requests);
    }
    if button(ui, Icon::Plus, "Add a rule").clicked() {
        requests.push(Request::EditModifier(Slot::Rule(None)));
    }
}

fn concerns(state: &State, rule: &ModifierSpec, field: FieldId) -> bool {
    let (program, field) = (state.program(), &state.program()[field]);
    let names_it = |path: &str| {
        let mut steps = path.trim().split('.').map(|step| step.split('[').next().unwrap_or_default().trim());
        let (head, member) = (steps.next().unwrap_or_default(), steps.next().unwrap_or_default());
        match (head.strip_prefix('@'), field.list) {
            (Some(tag), None) => field.tags.iter().any(|own| same_text(own, tag)),
            (Some(_), Some(_)) => same_text(member, &field.id),
            (None, Some(list)) => same_text(head, &program[list].id) && same_text(member, &field.id),
            (None, None) => same_text(head.trim_start_matches('='), &field.id),
        }
    };
    names_it(&rule.target) || rule.source.as_ref().is_some_and(|source| names_it(source))
}

pub(super) fn kind_of(field: &Field) -> (Icon, &'static str) {
    match field.kind {
        FieldKind::Basic => (Icon::TextCursorInput, "typed in"),
        FieldKind::Summary => (Icon::Sigma, "computed"),
        FieldKind::Option => (Icon::ListChecks, "option"),
        FieldKind::Counter => (Icon::Hash, "counter"),
        FieldKind::Tracker => (Icon::Gauge, "tracker"),
        FieldKind::List => (Icon::Table, "list"),
        FieldKind::Package => (Icon::Package, "package"),
        FieldKind::Container => (Icon::Folder, "container"),
        FieldKind::Alias => (Icon::Link, "alias"),
        FieldKind::Text => (Icon::Type, "text"),
        FieldKind::Media => (Icon::Image, "picture or file"),
        FieldKind::Button => (Icon::MousePointerClick, "button"),
    }
}
