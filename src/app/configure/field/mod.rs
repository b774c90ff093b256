//! The inspector of a field: all that the structure and the formulas say of it.

mod deeds;
mod formulas;
mod keys;
mod overview;

use egui::{Key, Ui};

use super::{
    drafts::{Checked, Drafts},
    form::{Faults, SpecForm, combo, form_line, heading, line, menu, menu_item},
    kind_of, palette,
};
use crate::{
    app::{
        formula_box::{Remark, Tone},
        tab::Request,
        theme::Icon,
        widgets::{button, icon_button, note},
    },
    bundle::{Amendment, Part},
    document::restructure::{self, Age, Nudge, Position, change_kind, free_id, rename, spec_path},
    engine::{FieldId, Place, Prop, State},
    formula::{same_text, slug},
    model::{FieldKind, Json},
};
pub use deeds::{Deed, Deeds};
pub use overview::{sheet_wide, strays};

const KINDS: [(&str, &str, FieldKind); 12] = [
    ("basic", "Typed in", FieldKind::Basic),
    ("summary", "Computed", FieldKind::Summary),
    ("option", "Option", FieldKind::Option),
    ("counter", "Counter", FieldKind::Counter),
    ("tracker", "Limit", FieldKind::Tracker),
    ("list", "List", FieldKind::List),
    ("container", "Container", FieldKind::Container),
    ("button", "Button", FieldKind::Button),
    ("package", "Package", FieldKind::Package),
    ("text", "Rich text", FieldKind::Text),
    ("media", "Picture or file", FieldKind::Media),
    ("alias", "Alias", FieldKind::Alias),
];

/// The menu of all that can be added next to the selection.
pub fn add_menu(button: &egui::Response, state: &State, selected: Option<FieldId>) -> Option<Deed> {
    let preset = menu(button, |ui| {
        ui.set_width(220.0);
        palette::palette(ui, "Add").inspect(|_| ui.close())
    })?;
    Some(Deed::Add(preset, Position::for_new(state.program(), selected, preset.kind)))
}

pub fn show(
    ui: &mut Ui,
    state: &State,
    place: Place,
    deeds: &mut Deeds,
    drafts: &mut Drafts,
    requests: &mut Vec<Request>,
) {
    let (program, field) = (state.program(), &state.program()[place.field]);
    let ((icon, kind), mut deed) = (kind_of(field), None);
    heading(ui, icon, &field.label, |ui| deed = tools(ui, state, place.field));
    let column = if field.list.is_some() { ", in every row" } else { "" };
    note(ui, &format!("`{}` · {kind}{column}", program.formula_path(place.field, Prop::Value)));
    ui.add_space(4.0);

    if let Some(at) = spec_path(program, place.field) {
        let faults = Faults::new(program.template.json(&Part::Structure), &program.problems);
        faults.show(ui, &at, &[at.key("fields"), at.key("columns")]);
        let mut form = SpecForm { state, part: Part::Structure, at, subject: "Field".to_owned(), drafts, requests };
        ui.push_id(form.at.clone(), |ui| {
            deed = deed.take().or(names(ui, &mut form, place.field, deeds));
            kind_line(ui, &mut form, place.field);
            keys::usual(ui, &mut form, place);
            formulas::show(ui, &mut form, place);
            keys::rest(ui, &mut form, place.field);
        });
    } else {
        note(ui, "Every list has this column. Customise it to give it a label, a formula or the like.");
        if let Some(position) = Position::before(program, place.field)
            && button(ui, Icon::Pencil, "Customise").clicked()
        {
            let amendments = vec![position.adding(Json::from(&*field.id))];
            requests.push(Request::Design { title: format!("Customise {}", field.label), amendments });
        }
    }
    deed.into_iter().for_each(|deed| deeds.start(ui, state, deed, requests));
}

fn tools(ui: &mut Ui, state: &State, field: FieldId) -> Option<Deed> {
    ui.spacing_mut().item_spacing.x = 0.0;
    let arranging = menu(&icon_button(ui, Icon::Ellipsis, "Arrange the field"), |ui| {
        let moves = [
            (Icon::ArrowUp, "Move up", Nudge::Up),
            (Icon::ArrowDown, "Move down", Nudge::Down),
            (Icon::ArrowRight, "Move into the container above", Nudge::In),
            (Icon::ArrowLeft, "Move out of its container", Nudge::Out),
        ];
        let moves = moves.map(|(icon, name, nudge)| (icon, name, Deed::nudge(state, field, nudge)));
        let others = [
            (Icon::Copy, "Duplicate the field", Deed::Duplicate(field)),
            (Icon::Trash2, "Delete the field", Deed::Delete(field)),
        ];
        let all = moves.into_iter().chain(others.map(|(icon, name, deed)| (icon, name, Some(deed))));
        let clicked = all.filter(|(icon, name, deed)| {
            ui.add_enabled_ui(deed.is_some(), |ui| menu_item(ui, *icon, name)).inner.clicked()
        });
        clicked.last().and_then(|(.., deed)| deed)
    });
    add_menu(&icon_button(ui, Icon::Plus, "Add a field"), state, Some(field)).or(arranging)
}

/// The label and the id. Enter in a new field's label leads to a button that adds one more like it.
fn names(ui: &mut Ui, form: &mut SpecForm, field: FieldId, deeds: &mut Deeds) -> Option<Deed> {
    let (program, asked) = (form.state.program(), form.requests.len());
    let mut fresh = deeds.fresh.as_mut().filter(|fresh| fresh.field == field);
    let (is_fresh, id_follows) = (fresh.is_some(), fresh.as_ref().is_some_and(|fresh| fresh.id_follows));
    let renamed = |form: &SpecForm, id: &str| {
        let is_held = || Json::of(&form.state.content()).to_string().contains(&*program[field].id);
        rename(program, &[(field, id.to_owned())], if is_fresh && !is_held() { Age::Fresh } else { Age::Established })
    };

    form.checked(ui, line("label", "Label", &program[field].label), &form.written("label"), |form, label| {
        let is_new_id = id_follows && !slug(label).is_empty() && !same_text(&slug(label), &program[field].id);
        let id = is_new_id.then(|| free_id(program, program[field].list, label));
        let mut amendments = id.and_then(|id| renamed(form, &id).ok()).unwrap_or_default();
        amendments.push(form.amendment("label", (!label.is_empty()).then(|| label.into())));
        Checked { amendments, remarks: Vec::new() }
    });
    let is_entered = form.requests.len() > asked && ui.input(|input| input.key_pressed(Key::Enter));

    let asked = form.requests.len();
    form.checked(ui, line("id", "Id", ""), &program[field].id, |form, id| match renamed(form, id) {
        Ok(amendments) => {
            let named = |amendment: &Amendment| match amendment {
                Amendment::File { name, .. } => name.split('/').next().map(str::to_owned),
                _ => amendment.part().map(|part| part.to_string()),
            };
            let mut parts: Vec<_> = amendments.iter().filter_map(named).collect();
            parts.dedup();
            let remark =
                Remark::new(Tone::Fine, format!("Enter renames it in: {}. Characters follow.", parts.join(", ")));
            Checked { amendments, remarks: [remark].into_iter().chain(left_behind(form.state, field)).collect() }
        }
        Err(problem) => Checked::faulty(vec![Remark::of_problem(&problem)]),
    });

    let fresh = fresh.as_mut()?;
    fresh.id_follows &= form.requests.len() == asked;
    let preset = fresh.preset?;
    let (name, next) = match preset.kind {
        FieldKind::List => ("Add a column".to_owned(), &palette::PRESETS[0]),
        FieldKind::Container => ("Add a field inside".to_owned(), &palette::PRESETS[0]),
        _ => ("Add another like it".to_owned(), preset),
    };
    let another = form_line(ui, " ", |ui| button(ui, Icon::Plus, &name));
    if std::mem::replace(&mut fresh.is_named, is_entered) {
        another.request_focus();
    }
    another.clicked().then(|| Deed::Add(next, Position::for_new(program, Some(field), next.kind)))
}

/// A warning of the template's tests and scenarios that have the field's id, and that renaming leaves alone.
fn left_behind(state: &State, field: FieldId) -> Option<Remark> {
    let (files, id) = (restructure::left_behind(state.program(), field), &state.program()[field].id);
    (!files.is_empty()).then(|| Remark::new(Tone::Warning, format!("`{id}` is left as it is in {}", files.join(", "))))
}

fn kind_line(ui: &mut Ui, form: &mut SpecForm, id: FieldId) {
    let (program, field) = (form.state.program(), &form.state.program()[id]);
    // What holds fields would lose them, and a row cannot hold a list.
    let holds_fields = !form.get("fields").as_list().is_empty() || !form.get("columns").as_list().is_empty();
    let fits = |kind| kind == field.kind || !(holds_fields || (kind == FieldKind::List && field.list.is_some()));
    let choices: Vec<_> =
        KINDS.iter().filter(|(.., kind)| fits(*kind)).map(|&(word, label, _)| (word, label)).collect();
    let current = KINDS.iter().find(|(.., kind)| *kind == field.kind).map_or("", |(word, ..)| word);
    let picked = form_line(ui, "Kind", |ui| {
        ui.add_enabled_ui(!holds_fields, |ui| combo(ui, "Field kind", current, &choices)).inner
    });
    if let Some(&(.., kind)) = KINDS.iter().find(|(word, ..)| Some(*word) == picked) {
        form.design(format!("Change the kind of {}", field.label), change_kind(program, id, kind));
    }
}
