//! Why the selected field is what it is: its base, its modifiers, and all that stands behind them.

mod branch;
mod line;

use std::rc::Rc;

use egui::{Id, Label, RichText, Ui};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    app::{
        selection::example_cell,
        tab::Request,
        theme::{Icon, strong_font, tokens},
        widgets::{self, banner, button, empty, note, section},
    },
    engine::{BaseKind, Edit, Explanation, Place, Prop, State, Subject},
    formula::Value,
    model::{Diagnostic, FieldKind, Location},
};
use branch::Branches;

#[derive(Default)]
pub struct Tree {
    /// The branches that the user has opened or closed, against their default.
    flipped: FxHashSet<Id>,
    revision: u64,
    /// Its handles are good only for `revision`.
    explained: FxHashMap<Subject, Rc<Explanation>>,
}

impl Tree {
    fn explain(&mut self, state: &State, subject: Subject) -> Rc<Explanation> {
        if std::mem::replace(&mut self.revision, state.revision()) != state.revision() {
            self.explained.clear();
        }
        self.explained.entry(subject).or_insert_with(|| state.explain(subject).into()).clone()
    }

    /// With `edits_rules`, the template's rules can be edited from their lines too.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &State,
        selected: Option<Place>,
        edits_rules: bool,
        requests: &mut Vec<Request>,
    ) {
        let Some(place) = selected else {
            empty(ui, Icon::ListTree, "Select a field", "Click anything on the sheet to see what it is made of.");
            return ui.add_space(12.0);
        };
        let Some(place) = example_cell(state, place) else {
            return empty(ui, Icon::ListTree, "This column has no cells yet", "Add a row to its list.");
        };
        let (program, root) = (state.program(), Id::unique(state.path(place, Prop::Value)));
        let field = &program[place.field];
        let value = field.kind.has_value().then(|| self.explain(state, place.into()));
        headline(ui, state, place, value.as_deref(), requests);

        // A counter's bounds matter even when nothing modifies them.
        let properties = program.properties().map(|(_, prop)| prop);
        let properties: Vec<_> = properties
            .filter(|prop| !matches!(prop, Prop::Value | Prop::Base | Prop::Choice | Prop::Text | Prop::Over))
            .map(|prop| (prop, self.explain(state, Subject::Cell(place, prop))))
            .filter(|(prop, tree)| {
                tree.base_kind != BaseKind::Default
                    || tree.modifiers.iter().any(|modifier| !branch::is_dormant(state, modifier))
                    || (*prop == Prop::Max && !tree.value.is_blank())
            })
            .collect();

        let mut branches = Branches { tree: self, state, edits_rules, requests };
        if let Some(value) = value {
            ui.add_space(6.0);
            branches.parts(ui, &value, root, 0);
        }
        if !properties.is_empty() {
            section(ui, "Properties");
        }
        for (prop, tree) in properties {
            let name = widgets::sentence(&program.property_name(prop).replace('_', " "));
            branches.subject(ui, tree.subject, Some(&name), root, 0, prop == Prop::Max);
        }
        let inside = contents(state, place);
        if !inside.is_empty() {
            section(ui, "Inside");
        }
        for part in inside {
            branches.subject(ui, part.into(), Some(&state.label(part)), root, 0, false);
        }
    }
}

/// The fields of a container or a row that hold a value.
fn contents(state: &State, place: Place) -> Vec<Place> {
    let program = state.program();
    let fields = match (program[place.field].kind, place.row) {
        (FieldKind::List, Some(_)) => program.columns(place.field),
        (FieldKind::Container, _) => program[place.field].children.clone(),
        _ => Vec::new(),
    };
    let has_value = |part: &Place| program[part.field].kind.has_value() && !state.shown(*part).is_blank();
    fields.into_iter().map(|field| Place { field, ..place }).filter(has_value).collect()
}

fn headline(ui: &mut Ui, state: &State, place: Place, tree: Option<&Explanation>, requests: &mut Vec<Request>) {
    const LONGEST_BESIDE: usize = 9;
    let (tokens, name) = (tokens(ui), state.subject_label(place.into()));
    let value = tree.map(|tree| branch::value_text(state, place.into(), &tree.value)).unwrap_or_default();
    let is_short = value.chars().count() <= LONGEST_BESIDE;
    let large = ui.painter().layout_no_wrap(
        if is_short { value.clone() } else { String::new() },
        strong_font(28.0),
        tokens.accent,
    );
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(ui.available_width() - large.size().x - 9.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add(Label::new(RichText::new(&name).heading()).wrap());
            let path = RichText::new(state.path(place, Prop::Value)).monospace().size(11.0).weak();
            ui.add(Label::new(path).wrap().selectable(true));
        });
        let response = ui.label(large);
        if tree.is_some() {
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name} is {value}")));
        }
    });
    if !is_short {
        ui.add(Label::new(RichText::new(&value).font(strong_font(14.0)).color(tokens.accent)).wrap());
    }
    let help = &state.program()[place.field].help;
    if !help.is_empty() {
        note(ui, help);
    }
    if let Some(Value::Error(fault)) = tree.map(|tree| &tree.value) {
        banner(ui, tokens.error_wash, |ui| widgets::problem(ui, &Diagnostic::from_fault(&Location::default(), fault)));
    }
    if !state.is_active(place) {
        banner(ui, tokens.bar, |ui| drop(note(ui, "It is inactive, so other formulas read it as blank.")));
    }
    if tree.is_some_and(|tree| tree.by_hand) {
        banner(ui, tokens.warning_wash, |ui| {
            ui.add(Label::new("It is set by hand, so its formula and modifiers do not count.").wrap());
            if button(ui, Icon::Undo2, "Clear the override").clicked() {
                requests.push(Request::Edit(Edit::set(place, Value::Blank)));
            }
        });
    }
}
